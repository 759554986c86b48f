from pathlib import Path

import click

from train.cli.options import DATA, NEW_FOLDER, drop_option, workers_option
from train.recipe import load_recipe
from train.run import Plan


@click.command()
@click.argument("data", type=DATA)
@click.option("--out", type=NEW_FOLDER, help="[default: runs/RECIPE]")
@click.option("--recipe", default="field", show_default=True, help="A shipped recipe or a TOML file.")
@click.option("--epochs", type=click.IntRange(1), help="Epochs of each phase, in place of the recipe's.")
@click.option(
    "--leave-out", multiple=True, metavar="SOURCE", help="Score this source but do not train on it."
)
@drop_option
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@workers_option
@click.option("--bfloat16", is_flag=True, help="Mixed precision, which is faster on a recent GPU or CPU.")
def command(
    data: Path,
    out: Path | None,
    recipe: str,
    epochs: int | None,
    leave_out: tuple[str, ...],
    drop: tuple[str, ...],
    seed: int,
    workers: int,
    bfloat16: bool,
) -> None:
    """Train on DATA, a manifest or a folder of class folders. Give the same command again to resume."""
    plan = Plan(
        recipe=load_recipe(recipe).with_epochs(epochs),
        data=data.resolve(),
        seed=seed,
        left_out=sorted(leave_out),
        dropped=sorted(drop),
    )
    import keras

    from train.fit import fit

    if bfloat16:
        keras.mixed_precision.set_global_policy("mixed_bfloat16")
    out = out or Path("runs") / plan.recipe.name
    fit(plan, out, workers)
    click.echo(out)
