import json
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

import click
import numpy as np
from PIL import Image

from device.vision.bundle import Bundle
from device.vision.classifier import Classifier
from train.cli.options import FOLDER
from train.run import WEIGHTS_FILE, Run


@click.command()
@click.argument("runs", type=FOLDER, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the table as one JSON object.")
def command(runs: tuple[Path, ...], as_json: bool) -> None:
    """Put RUNS side by side. `evaluate --leave-out` and `convert` fill a run's further columns."""
    from train.evaluation.tables import cells, print_table

    rows = {str(folder): _row(folder) for folder in runs}
    if as_json:
        click.echo(json.dumps(rows))
    else:
        print_table(cells("run", rows))


def _row(folder: Path) -> dict[str, Any]:
    from train.evaluation.repeats import left_out_scores
    from train.evaluation.scores import Selection, evaluate

    run, same, left_out = (
        Run.load_finished(folder),
        evaluate(folder, None, Selection()).summary(),
        left_out_scores(folder),
    )
    bundle = Bundle.load(folder / "bundle") if (folder / "bundle").exists() else None
    return {
        "recipe": run.plan.recipe.name,
        "classes": len(run.labels),
        "epochs": len(run.history),
        "test_accuracy": same["accuracy"],
        "test_f1": same["macro_f1"],
        "left_out_f1": fmean(scores["macro_f1"] for scores in left_out.values()) if left_out else None,
        "left_out": " ".join(left_out) or None,
        "float_mb": (folder / WEIGHTS_FILE).stat().st_size / 1e6,
        "float_ms": _float_milliseconds(folder, run.plan.recipe.input_size),
        "int8_mb": bundle and len(bundle.backbone) / 1e6,
        "int8_ms": bundle and _int8_milliseconds(bundle),
    }


def _float_milliseconds(folder: Path, size: int) -> float:
    from train.fit import load_network

    network, pixels = load_network(folder), np.zeros((1, size, size, 3), np.uint8)
    return _milliseconds(lambda: network.embed(pixels))


def _int8_milliseconds(bundle: Bundle) -> float:
    classifier, photo = Classifier(bundle, threads=1), Image.new("RGB", (bundle.about.input_size,) * 2)
    return _milliseconds(lambda: classifier.look(photo))


def _milliseconds(work: Callable[[], object]) -> float:
    return 1000 * min(timeit.repeat(work, number=1, repeat=20))
