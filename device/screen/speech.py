"""What the speaker says of each view."""

from device.screen import summary
from device.screen.asking import ANSWERS
from device.screen.summary import TEXTS
from device.screen.views import (
    Aim,
    AnotherLeaf,
    Choice,
    Page,
    Question,
    ShuttingDown,
    Ticket,
    Trouble,
    Verdict,
    View,
)
from rules.pack import Pack
from rules.text import Lang, digits


def spoken(view: View, pack: Pack, lang: Lang) -> str:
    """The view's words for a speaker; "" when there is nothing to say."""
    match view:
        case Verdict(result):
            headline, risk = summary.headline(result, pack), summary.risk_of(result)
            warnings = [warning.name for warning in risk.warnings] if risk else []
            parts = [headline.title, headline.note, risk.summary if risk else "", *warnings]
        case Page(text=text):
            parts = [text.replace("• ", "").replace("\n", " ")]
        case Question(text=text) | Trouble(text):
            parts = [text]
        case Choice(title, options):
            parts = [title, *(option.text for option in options)]
        case Ticket(ticket) if ticket is not None:
            parts = [TEXTS["ticket"].say(lang), " ".join(digits(str(ticket), lang))]
        case _:
            keys = {
                Aim: "aim",
                AnotherLeaf: "another_leaf",
                Ticket: "not_saved",
                ShuttingDown: "shutting_down",
            }
            parts = [TEXTS[keys[type(view)]].say(lang)] if type(view) in keys else []
    return "\n".join(filter(None, parts))


def spoken_mark(view: View, lang: Lang) -> str:
    """The answer that is marked; "" in a view that asks nothing."""
    if isinstance(view, Question | AnotherLeaf):
        return TEXTS[ANSWERS[view.selected][1]].say(lang)
    return view.options[view.selected].text if isinstance(view, Choice) else ""
