"""How to train, as data. The shipped recipes lie in `recipes/`."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)

SHIPPED = Path(__file__).with_name("recipes")
Share = Annotated[float, Field(ge=0, le=1)]


class RecipeError(ValueError):
    """The recipe cannot be read."""


class _Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Augmentation(_Settings):
    turn: NonNegativeFloat = 0  # degrees either way
    shift: Share = 0
    zoom: tuple[PositiveFloat, PositiveFloat] = (1, 1)
    brightness: tuple[PositiveFloat, PositiveFloat] = (1, 1)
    restyle: bool = False
    rand_augment: int = Field(0, ge=0, le=30)  # magnitude
    # How often each is done, of the photos that allow it.
    leaf_from_paper: Share = 0
    leaf_from_field: Share = 0
    painted_sign: Share = 0
    empty_scene: Share = 0
    thumb: Share = 0
    in_stand: Share = 0  # of the staged leaves


class Backbone(_Settings):
    name: str = "EfficientNetB0"  # any of `keras.applications`, or "DINOv2Small"
    pretrained: str | None = None  # "imagenet" for Keras's own, a name on huggingface.co, or a file
    activation_bound: PositiveFloat | None = None
    quantization_aware: bool = False


class Head(_Settings):
    separable_conv: PositiveInt | None = None  # filters, before pooling
    batch_norm: bool = False
    unit_length: bool = False
    dropout: Share = 0
    dense: list[tuple[PositiveInt, Share]] = []  # units, then the dropout behind them
    activation: Literal["relu", "prelu"] = "relu"


class Phase(_Settings):
    free_layers: NonNegativeInt | Literal["all"]  # counted from the backbone's end
    free_depthwise: bool = True  # These kernels hold few weights, but their gradients take half a CPU's time.
    epochs: PositiveInt
    rate: PositiveFloat
    cosine: bool = False
    halve_rate_after: PositiveInt | None = None  # epochs without a better validation loss
    stop_after: PositiveInt | None = None
    # These stand in for the recipe's own, for progressive resizing.
    input_size: int | None = Field(None, ge=32)
    dropout: Share | None = None
    rand_augment: int | None = Field(None, ge=0, le=30)


class Recipe(_Settings):
    name: str
    task: Literal["labels", "rice_or_not"] = "labels"
    input_size: int = Field(224, ge=32)
    batch_size: PositiveInt
    balance: Literal["none", "class_weights", "sampling"]
    label_smoothing: Share = 0
    keep: Literal["best", "last"]
    last_layer: Literal["trained", "ridge"] = "trained"
    both_ways: bool = False  # The finished model also looks at each photo upside down.
    second_zoom: float = Field(1, ge=1, le=4)  # of that second view
    backbone: Backbone = Backbone()
    head: Head = Head()
    augmentation: Augmentation = Augmentation()
    phases: list[Phase] = Field(min_length=1)

    def with_epochs(self, epochs: int | None) -> "Recipe":
        phases = [phase.model_copy(update={"epochs": epochs or phase.epochs}) for phase in self.phases]
        return self.model_copy(update={"phases": phases})


def load_recipe(name_or_path: str) -> Recipe:
    shipped = {path.stem: path for path in SHIPPED.glob("*.toml")}
    path = shipped.get(name_or_path, Path(name_or_path))
    try:
        return Recipe.model_validate(
            {"name": path.stem, **tomllib.loads(path.read_text(encoding="utf-8-sig"))}
        )
    except FileNotFoundError:
        raise RecipeError(f"{path} is neither a file nor one of {', '.join(sorted(shipped))}") from None
    except (OSError, ValueError) as error:
        raise RecipeError(f"{path}: {error}") from error
