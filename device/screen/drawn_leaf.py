"""A rice leaf with blast lesions, drawn by code. `python -m device.screen.drawn_leaf FILE`."""

from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from device.screen.canvas import Box, Canvas
from device.screen.fonts import can_shape
from device.screen.palette import INK, WHITE

Field = NDArray[np.floating]
WIDTH, HEIGHT = 960, 720
# Along the leaf, across it, half length and half width, in pixels.
LESIONS = (
    (-15, -22, 128, 33),
    (235, 40, 78, 21),
    (-270, 38, 88, 24),
    (-365, -42, 40, 12),
    (345, -30, 44, 12),
    (85, 62, 26, 8),
    (-165, -66, 20, 7),
)


def draw_leaf() -> Image.Image:
    rng = np.random.default_rng(0)
    y, x = np.mgrid[-HEIGHT / 2 : HEIGHT / 2, -WIDTH / 2 : WIDTH / 2].astype(np.float32)
    along = x * 0.9 - y * 0.436
    across = x * 0.436 + y * 0.9 - along**2 / 7000 + 10
    half_width = 104 - along * 0.03 - along**2 / 14000

    leaf = _blade(rng, across / half_width)
    ragged = 0.09 * _noise(rng, 16) + 0.05 * _noise(rng, 5)
    specks = [(*rng.uniform((-520, -75), (520, 75)), *rng.uniform((4, 2), (10, 4))) for _ in range(14)]
    for at, off, length, width in (*specks, *LESIONS):
        near = (np.abs(along - at) < 2 * length) & (np.abs(across - off) < 2 * width)
        lengthwise, sideways = np.abs(along[near] - at) / length, np.abs(across[near] - off) / width
        reach = lengthwise**1.35 + sideways**1.35 + ragged[near]  # Below 1 inside a pointed spindle.
        lesion = _mix(leaf[near], (196, 184, 62), 0.75 * np.clip((1.9 - reach) / 0.9, 0, 1) ** 1.5)
        lesion = _mix(lesion, (112, 58, 30), (1.08 - reach) * 5)
        leaf[near] = _mix(lesion, (206, 200, 180), (0.64 - reach) * 4) if length > 24 else lesion
    veins = np.cos(across / half_width * 44) * 0.045 + np.cos(across / half_width * 132) * 0.02
    leaf *= (1 + veins + 0.025 * _noise(rng, 2) + 0.03 * _noise(rng, 90))[..., None]

    cover = np.clip((half_width - np.abs(across)) / 2, 0, 1)[..., None]
    pixels = np.asarray(_paddy(rng), np.float32) * (1 - cover) + leaf * cover
    canvas = Canvas((WIDTH, HEIGHT))
    canvas.image.paste(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)))
    label = Box(WIDTH - 292, HEIGHT - 60, 278, 46)
    canvas.fill(label, WHITE, 8)
    canvas.text(label.inset(8), "আঁকা ছবি · Drawing" if can_shape() else "Drawing", 28, INK)
    return canvas.image


def _noise(rng: np.random.Generator, grain: int) -> Field:
    coarse = rng.standard_normal((HEIGHT // grain + 1, WIDTH // grain + 1), np.float32)
    return np.asarray(Image.fromarray(coarse).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))


def _mix(base: Field, colour: tuple[int, int, int], share: Field) -> Field:
    mixed: Field = base + (np.array(colour, np.float32) - base) * np.clip(share, 0, 1)[..., None]
    return mixed


def _blade(rng: np.random.Generator, side: Field) -> Field:
    """`side` runs from -1 at one edge to 1 at the other."""
    blade: Field = np.full((HEIGHT, WIDTH, 3), (82, 142, 56), np.float32)
    blade = _mix(blade, (126, 176, 78), 0.3 + 0.1 * _noise(rng, 140) - 0.3 * np.tanh(side * 6))
    blade = _mix(blade, (176, 204, 128), 0.75 * np.exp(-((side * 22) ** 2)))
    return _mix(blade, (150, 180, 84), (np.abs(side) - 0.93) * 10)


def _paddy(rng: np.random.Generator) -> Image.Image:
    """Other leaves, out of focus."""
    paddy = Image.new("RGB", (WIDTH, HEIGHT), (34, 54, 30))
    draw = ImageDraw.Draw(paddy)
    for _ in range(70):
        foot, lean, width, light = rng.uniform((-150, -350, 10, 0.45), (WIDTH + 150, 350, 34, 1.15))
        colour = (int(84 * light), int(126 * light), int(52 * light))
        draw.polygon([(foot - width, HEIGHT + 40), (foot + width, HEIGHT + 40), (foot + lean, -300)], colour)
    return paddy.filter(ImageFilter.GaussianBlur(11))


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def main(file: Path) -> None:
    """Write the drawn leaf to FILE."""
    try:
        draw_leaf().save(file, quality=92)
    except (OSError, ValueError) as error:
        raise click.ClickException(f"cannot write {file}: {error}") from error


if __name__ == "__main__":
    main()
