"""What the display, the report and the kiosk all say about a result."""

from dataclasses import dataclass
from pathlib import Path

from device.result import Result
from device.screen.palette import AMBER, BLUE, GREEN, RED, SLATE
from rules.pack import Pack
from rules.risk import Level, Risk, RuleOutcome
from rules.stage import STAGE_NAMES
from rules.text import load_texts, number
from rules.weather import describe, source_name

TEXTS = load_texts(Path(__file__).with_name("texts.toml"))
LEVEL_COLOURS: dict[Level, str] = {"LOW": GREEN, "MODERATE": AMBER, "HIGH": RED}
# Red and green are kept for answers, so that nothing else can be taken for one.
_NO_ANSWER = {
    "unsure": (SLATE, "unsure"),
    "not_rice": (BLUE, "no_rice"),
    "retake": (BLUE, "camera"),
    "error": (SLATE, "error"),
}
BARS = 4


@dataclass(frozen=True)
class Headline:
    colour: str
    icon: str
    title: str
    note: str


@dataclass(frozen=True)
class Bar:
    name: str
    share: float
    figure: str
    colour: str


def headline(result: Result, pack: Pack) -> Headline:
    lang = result.lang
    if result.label is None:
        note = result.error or TEXTS[f"{result.status}_note"].say(lang)
        return Headline(*_NO_ANSWER[result.status], TEXTS[result.status].say(lang), note)
    note = TEXTS[f"rests_on_{result.rests_on}"].say(lang)
    if result.leaves > 1:
        note += " · " + TEXTS["leaves"].say(lang, count=result.leaves)
    if result.affected:
        note += " · " + TEXTS[f"affected_{result.affected}"].say(lang)
    # A disease is red at any spread risk: calm weather does not cure it.
    colour, icon = (GREEN, "healthy") if result.label == "healthy" else (RED, "warning")
    return Headline(colour, icon, pack.label_name(result.label, lang), note)


def bars(result: Result, pack: Pack) -> tuple[str, list[Bar]]:
    """A title and the likeliest classes. There are none for a spoilt photo, or once an officer has judged."""
    lang, stands = result.lang, result.label is not None and result.rests_on == "photo"
    ranked = sorted(result.probabilities.items(), key=lambda pair: -pair[1])
    shown = [
        Bar(
            pack.label_name(name, lang),
            share,
            # A photo is never certain, so rounding may not say that it is.
            f"{number(min(share * 100, 99), lang, 0)}%",
            headline(result, pack).colour if stands and name == result.label else SLATE,
        )
        for name, share in ranked[:BARS]
        if result.status in ("diagnosed", "unsure") and result.rests_on != "officer"
    ]
    return TEXTS["confidence" if stands else "guesses"].say(lang), shown


def risk_of(result: Result) -> Risk | None:
    """The risk, where there is a disease that could spread."""
    return None if result.label in (None, "healthy") else result.risk


def risk_colour(risk: Risk) -> str:
    return LEVEL_COLOURS[risk.level] if risk.level else SLATE


def rule_mark(rule: RuleOutcome) -> tuple[str, str]:
    """Icon and colour for a rule that fired, did not, or lacks its weather."""
    if rule.points is None:
        return "unsure", SLATE
    return ("tick", AMBER) if rule.points else ("dash", SLATE)


def conditions(result: Result) -> list[tuple[str, str]]:
    rows = describe(result.weather, result.lang)
    if result.stage:
        rows.append((TEXTS["stage"].say(result.lang), STAGE_NAMES[result.stage].say(result.lang)))
    return rows


def weather_sources(result: Result) -> str:
    names = dict.fromkeys(source_name(each.source, result.lang) for each in result.weather.origins.values())
    return TEXTS["weather_sources"].say(result.lang, sources=", ".join(names)) if names else ""


def answers(result: Result, pack: Pack) -> list[tuple[str, str]]:
    return [
        (pack.questions[key].text.say(result.lang), TEXTS["yes" if answer else "no"].say(result.lang))
        for key, answer in result.answers.items()
        if key in pack.questions
    ]
