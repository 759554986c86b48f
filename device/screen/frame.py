"""What every display view shares: its scale, and the hint at the bottom."""

from device.screen.canvas import Box, Canvas
from device.screen.palette import INK, WHITE
from device.screen.views import Size

# Layouts are written for a shorter side of this many units.
SIDE = 240
FOOTER = 30
MARGIN = 8
PAGE_HEADER = 34


def scale_for(size: Size) -> float:
    return min(size) / SIDE


def _cut_footer(box: Box) -> tuple[Box, Box]:
    return box.cut_top(box.height - FOOTER)


def page_body(size: Size) -> Box:
    whole = Box(0, 0, size[0] / scale_for(size), size[1] / scale_for(size))
    return _cut_footer(whole)[0].cut_top(PAGE_HEADER)[1].inset(MARGIN, 2)


def strip(canvas: Canvas, box: Box, icon: str, text: str, ground: str) -> None:
    """A band of colour with an icon and a few words."""
    canvas.fill(box, ground)
    mark, words = box.inset(4).cut_left(28)
    canvas.icon(mark, icon, WHITE, 24)
    canvas.text(words.inset(2), text, 19, WHITE, align="left")


def footer(canvas: Canvas, hint: str) -> Box:
    """Say what the button does, and return the room above."""
    body, bottom = _cut_footer(canvas.box)
    strip(canvas, bottom, "press", hint, INK)
    return body
