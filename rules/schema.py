"""What a pack holds, and the checks that keep a faulty one from reaching a farmer."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from rules.band import Band
from rules.labels import LABELS, NOT_RICE, OTHER_RICE, Label
from rules.stage import NEAR_HARVEST, Stage
from rules.text import Lang, Text
from rules.weather import RAIN_ANSWERS, RainAnswer

Level = Literal["LOW", "MODERATE", "HIGH"]
LEVELS: tuple[Level, ...] = get_args(Level)
# "unclear" is an officer's verdict on a photo; the box finds the others itself.
Fault = Literal["dark", "bright", "blurred", "unclear"]
Scored = Literal["temp_c", "humidity_pct", "rain_7d_mm"]
Tested = Literal[Scored, "temp_min_c", "temp_max_c", "night_humidity_pct"]
Lines = Annotated[tuple[Text, ...], Field(min_length=1)]


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Sourced(Entry):
    source: str


class Award(Band):
    points: int = Field(gt=0, le=100)


class Rule(Sourced):
    """The first of `bands` that holds the value gives its points."""

    variable: Scored
    bands: tuple[Award, ...] = Field(min_length=1, max_length=20)
    why: Text


class Pattern(Sourced):
    """A kind of day."""

    needs: dict[Tested, Band] = Field(min_length=1)
    if_known: dict[Tested, Band] = {}
    day_night_gap_c: Band | None = None


class Condition(Pattern):
    """A named warning. It leaves the score alone and lifts the advice to `advice_level`."""

    name: Text
    advice_level: Level
    why: Text


class SourcedText(Text, Sourced):
    pass


class Step(SourcedText):
    """One line of advice. A product is anything to spray."""

    levels: tuple[Level, ...] = Field(default=LEVELS, min_length=1)
    stages: tuple[Stage, ...] | None = Field(default=None, min_length=1)
    product: bool = False

    @model_validator(mode="after")
    def _not_near_harvest(self) -> Self:
        if self.product and NEAR_HARVEST in (self.stages or ()):
            raise ValueError(f"a product may not be advised at the {NEAR_HARVEST} stage")
        return self


class Question(Sourced):
    id: str
    text: Text


class Problem(Sourced):
    """All that a pack says about one label."""

    name: Text
    signs: Text
    sign_question: str
    look_alike_question: str | None = None
    rules: dict[str, Rule] = {}
    warnings: dict[str, Condition] = {}
    favoured_by: Pattern | None = None  # Only the outlook reads it.
    advice: tuple[Step, ...] = ()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if sum(max(band.points for band in rule.bands) for rule in self.rules.values()) > 100:
            raise ValueError("its rules add up to more than 100 points")
        cared_for = {
            level for step in self.advice if not (step.product or step.stages) for level in step.levels
        }
        if self.advice and (bare := [level for level in LEVELS if level not in cared_for]):
            raise ValueError(f"its advice needs a step with no product or stage at {', '.join(bare)}")
        if not self.rules and any(set(step.levels) != set(LEVELS) for step in self.advice):
            raise ValueError("its advice names risk levels, but it has no rules to give one")
        return self


class Levels(Sourced):
    moderate_from: int
    high_from: int

    @model_validator(mode="after")
    def _rising(self) -> Self:
        if not 0 < self.moderate_from < self.high_from <= 100:
            raise ValueError("needs 0 < moderate_from < high_from <= 100")
        return self

    def of(self, score: int) -> Level:
        return LEVELS[(score >= self.moderate_from) + (score >= self.high_from)]


class OutlookLimits(Sourced):
    """How many of a week's days it takes. `epirice_favour` is a share of the best infection rate."""

    favourable_days: int = Field(ge=1, le=7)
    warning_days: int = Field(ge=1, le=7)
    epirice_favour: float = Field(gt=0, le=1)


class General(Entry):
    """Lines that belong to no one label."""

    safety: tuple[SourcedText, ...] = Field(min_length=1)
    near_harvest: Text
    open_range: Text
    no_advice: Text
    unsure_opening: Text
    unsure_candidate: Text
    unsure_closing: Lines
    not_rice: Lines
    retake: dict[Fault, Lines]


class Pack(Entry):
    format: Literal[1]
    name: str = Field(max_length=60)
    version: str = Field(min_length=1, max_length=40, coerce_numbers_to_str=True)
    sources: dict[str, str]
    levels: Levels
    outlook: OutlookLimits
    rain_answers: dict[RainAnswer, Band]
    general: General
    other_names: dict[str, Text]
    questions: dict[str, Question]
    labels: dict[Label, Problem]

    @property
    def title(self) -> str:
        """How results and heartbeats name the pack."""
        return f"{self.name} {self.version}"

    def __hash__(self) -> int:
        """So that a pack can key a cache. Packs with one title still differ by their contents."""
        return hash(self.title)

    def label_name(self, label: str, lang: Lang) -> str:
        """The name of a label, or of one of the model's other classes."""
        if label in LABELS:
            return self.labels[label].name.say(lang)
        return self.other_names[label].say(lang)

    @field_validator("name")
    @classmethod
    def _plain_name(cls, name: str) -> str:
        # The Bangla block is spelled out because `\w` leaves out its vowel signs.
        if not re.fullmatch(r"\w[\w\u0980-\u09ff .-]*", name):
            raise ValueError("use only letters, digits, spaces, dots and hyphens, and start with a letter")
        return name

    @model_validator(mode="before")
    @classmethod
    def _name_questions(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(given.get("questions"), dict):
            return given
        named = {
            key: {**question, "id": key} if isinstance(question, dict) else question
            for key, question in given["questions"].items()
        }
        return {**given, "questions": named}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        _require("labels", LABELS, self.labels)
        _require("rain_answers", RAIN_ANSWERS, self.rain_answers)
        _require("other_names", (OTHER_RICE, NOT_RICE, "retake"), self.other_names)
        _require("general.retake", get_args(Fault), self.general.retake)
        general = (self.levels, self.outlook, *self.questions.values(), *self.general.safety)
        _require("sources", [entry.source for entry in general], self.sources)
        asked = []
        for problem in self.labels.values():
            patterns = filter(None, (*problem.warnings.values(), problem.favoured_by))
            entries = (*problem.rules.values(), *patterns, *problem.advice)
            _require("sources", [problem.source, *(entry.source for entry in entries)], self.sources)
            asked += [key for key in (problem.sign_question, problem.look_alike_question) if key is not None]
        _require("questions", asked, self.questions)
        if shared := {key for key in asked if asked.count(key) > 1}:
            raise ValueError(f"a question may serve only once, but {', '.join(sorted(shared))} is reused")
        return self


def _require(table: str, needed: Iterable[str], present: Iterable[str]) -> None:
    if absent := set(needed) - set(present):
        raise ValueError(f"[{table}] lacks {', '.join(sorted(absent))}")
