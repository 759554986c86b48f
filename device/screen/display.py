"""The box's display: a view in, a picture of any size out."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PIL import Image

from device.result import Result
from device.screen import asking, notice, summary
from device.screen.canvas import Box, Canvas
from device.screen.frame import MARGIN, PAGE_HEADER, footer, page_body, scale_for, strip
from device.screen.palette import AMBER, BLUE, FIELD, INK, PAPER, RULE, SLATE, WHITE, YELLOW
from device.screen.summary import TEXTS
from device.screen.views import (
    Aim,
    AnotherLeaf,
    Choice,
    Idle,
    Page,
    Question,
    ShuttingDown,
    Size,
    Ticket,
    Trouble,
    Verdict,
    View,
    Working,
)
from rules.pack import Pack
from rules.risk import LEVELS, Risk
from rules.text import Lang, digits, number
from rules.weather import Measure, with_unit

_READINGS: dict[Measure, str] = {"temp_c": "heat", "humidity_pct": "humidity", "rain_7d_mm": "rain"}


def render(view: View, size: Size, pack: Pack, lang: Lang) -> Image.Image:
    """Raises `ShapingError` where Bangla cannot be drawn."""
    canvas = Canvas(size, scale_for(size))
    if isinstance(view, Verdict):
        _verdict(canvas, view.result, pack)
    else:
        _PAINTERS[type(view)](canvas, view, lang)
    return canvas.image


def _idle(canvas: Canvas, view: Idle, lang: Lang) -> None:
    notices = []
    if view.notice and view.notice_in_full:
        notice.draw_notice(canvas, view.notice, lang)
        return
    if view.notice and not view.faults:  # There is no room for both, and the notice has its own turn.
        kind = view.notice.kind
        notices.append((notice.ICONS[kind], view.notice.title, notice.COLOURS[kind], 44))
    if view.replies:
        tickets = _first_of([digits(str(ticket), lang) for ticket in view.replies], lang)
        notices.append(("officer", TEXTS["idle_reply"].say(lang, tickets=tickets), BLUE, 30))
    if view.faults:
        notices.append(("mend", _first_of(list(view.faults), lang), AMBER, 44))
    if view.unsent:
        notices.append(("unsent", TEXTS["unsent"].say(lang, count=view.unsent), SLATE, 26))
    weather, rest = canvas.box.cut_top(52)
    canvas.fill(weather, PAPER)
    for box, (measure, icon) in zip(weather.inset(2, 2).columns(3), _READINGS.items(), strict=True):
        value = getattr(view.weather, measure)
        reading = "?" if value is None else with_unit(measure, value, lang, 0)
        if measure == "rain_7d_mm" and value is None and view.weather.rain_at_least_mm:
            reading = with_unit(measure, int(view.weather.rain_at_least_mm), lang, 0) + "+"
        top, bottom = box.cut_top(22)
        canvas.icon(top, icon, BLUE)
        canvas.text(bottom.inset(2), reading, 19)
    call, rest = rest.cut_top(rest.height - sum(height for *_, height in notices))
    _notice(canvas, call, "press", TEXTS["idle"].say(lang), FIELD)
    for icon, text, colour, height in notices:
        box, rest = rest.cut_top(height)
        strip(canvas, box, icon, text, colour)


def _first_of(items: list[str], lang: Lang) -> str:
    return TEXTS["more"].say(lang, text=items[0], count=len(items) - 1) if items[1:] else items[0]


def _notice(canvas: Canvas, box: Box, icon: str, text: str, colour: str, size: int = 30) -> None:
    """A large icon and a few words: one above the other where there is room, or else side by side."""
    canvas.fill(box, colour)
    box = box.inset(MARGIN, 4)
    mark, words = box.cut_top(box.height * 0.45) if box.height > 145 else box.cut_left(min(box.width / 4, 72))
    canvas.icon(mark, icon, WHITE, min(mark.width, mark.height, 80))
    canvas.text(words.inset(4), text, size, WHITE)


def _aim(canvas: Canvas, view: Aim, lang: Lang) -> None:
    body = footer(canvas, TEXTS["aim"].say(lang))
    canvas.fill(body, "black")
    canvas.paste(body, view.preview)
    x, y = body.centre
    canvas.fill(Box(x - 100, y - 70, 200, 140), None, 10, YELLOW)
    if view.leaf > 1:
        strip(canvas, Box(0, 0, 110, 30), "leaf", TEXTS["aim_leaf"].say(lang, count=view.leaf), INK)


def _verdict(canvas: Canvas, result: Result, pack: Pack) -> None:
    lang, headline = result.lang, summary.headline(result, pack)
    body = footer(canvas, TEXTS["next"].say(lang))
    top, rest = body.cut_top(body.height * (0.34 if result.status == "unsure" else 0.48))
    _notice(canvas, top, headline.icon, headline.title, headline.colour, 38)
    rest = rest.inset(MARGIN, 2)
    if result.status == "unsure" and result.shortlist:
        # Small, alike and each with a question mark: none of them may pass for the answer.
        guesses = [f"{pack.label_name(label, lang)}?" for label in result.shortlist]
        canvas.text(rest, "\n".join([TEXTS["maybe"].say(lang), *guesses]), 20, SLATE)
    elif result.label is None:
        canvas.text(rest, result.advice[0] if result.fault else headline.note, 24)
    else:
        note, rest = rest.cut_top(24)
        # There is room for one remark, and that the answers or an officer decided matters more.
        measured = result.affected and result.rests_on == "photo"
        remark = f"affected_{result.affected}" if measured else f"rests_on_{result.rests_on}"
        canvas.text(note, TEXTS[remark].say(lang), 17, SLATE)
        if risk := summary.risk_of(result):
            _risk(canvas, rest, risk)
        else:
            canvas.text(rest, TEXTS["leaves_only"].say(lang), 22)


def _risk(canvas: Canvas, box: Box, risk: Risk) -> None:
    if risk.warnings:
        box, band = box.cut_top(box.height - 30)
        whole = band._replace(x=0, width=canvas.box.width, height=32)
        strip(canvas, whole, "warning", risk.warnings[0].name, AMBER)
    if risk.levels:
        # Three steps, like a phone's signal: filled up to the sure level, outlined up to the possible one.
        meter, box = box.cut_left(54)
        foot = meter.centre[1] + 21
        sure, possible = LEVELS.index(risk.levels[0]), LEVELS.index(risk.levels[-1])
        for index, step in enumerate(meter.columns(3, 3)):
            bar = step._replace(y=foot - 14 * (index + 1), height=14 * (index + 1))
            colour = summary.risk_colour(risk)
            if sure < index <= possible:
                canvas.fill(bar, WHITE, 2, colour)
            else:
                canvas.fill(bar, colour if index <= sure else RULE, 2)
    canvas.text(box.inset(4), risk.summary, 22, summary.risk_colour(risk))


def _page(canvas: Canvas, view: Page, lang: Lang) -> None:
    header = footer(canvas, TEXTS["next"].say(lang)).cut_top(PAGE_HEADER)[0]
    title, count = header.cut_left(header.width - 58)
    canvas.fill(header, view.tone)
    strip(canvas, title, "advice", view.title, view.tone)
    place = f"{number(view.number, lang)}/{number(view.total, lang)}"
    canvas.text(count.inset(4), place, 18, WHITE, align="right")
    canvas.text(page_body(canvas.image.size), view.text, 26, align="left")


def _ticket(canvas: Canvas, view: Ticket, lang: Lang) -> None:
    body = footer(canvas, TEXTS["finish"].say(lang))
    if view.ticket is None:
        _notice(canvas, body, "error", TEXTS["not_saved"].say(lang), AMBER)
        return
    header, rest = body.cut_top(40)
    strip(canvas, header, "ticket", TEXTS["ticket"].say(lang), FIELD)
    figure, note = rest.inset(MARGIN).cut_top(rest.height - 44)
    if view.code:
        figure, code = figure.cut_top(figure.height - 38)
        canvas.text(code, TEXTS["code"].say(lang, code=digits(view.code, lang)), 27, BLUE)
    canvas.text(figure, digits(str(view.ticket), lang), 84)
    canvas.text(note, TEXTS["ticket_note"].say(lang), 22)


def _trouble(canvas: Canvas, view: Trouble, lang: Lang) -> None:
    _notice(canvas, canvas.box, "mend", view.text, AMBER)


def _plain(icon: str, key: str, colour: str, canvas: Canvas, view: View, lang: Lang) -> None:
    _notice(canvas, canvas.box, icon, TEXTS[key].say(lang), colour)


_PAINTERS: dict[type, Callable[[Canvas, Any, Lang], None]] = {
    Idle: _idle,
    Aim: _aim,
    Working: partial(_plain, "wait", "working", FIELD),
    Page: _page,
    Question: asking.draw_question,
    Choice: asking.draw_choice,
    AnotherLeaf: asking.draw_another_leaf,
    Ticket: _ticket,
    Trouble: _trouble,
    ShuttingDown: partial(_plain, "power", "shutting_down", INK),
}
