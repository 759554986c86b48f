"""Names, numbers and dates in the officer's language."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import device
from device.clock import local
from office.weeks import UNDATED, first_day
from rules.labels import CLASSES
from rules.pack import load_pack
from rules.text import Lang, digits, load_texts

TEXTS = load_texts(Path(__file__).with_name("texts.toml"))
MONTHS = {"bn": TEXTS["months"].bn.split(), "en": TEXTS["months"].en.split()}
# A heartbeat names a fault by the key of the box's own text for it.
FAULTS = {
    key: text
    for part in ("journal", "weather", "service")
    for key, text in load_texts(Path(device.__file__).parent / part / "texts.toml").items()
} | TEXTS


@dataclass(frozen=True)
class Wording:
    lang: Lang

    def __call__(self, key: str, **values: float | str) -> str:
        return TEXTS[key].say(self.lang, **values)

    def outcome(self, outcome: str) -> str:
        return load_pack().label_name(outcome, self.lang) if outcome in CLASSES else self(f"status_{outcome}")

    def fault(self, fault: str) -> str:
        """A newer box may report a key that this office does not know."""
        text = FAULTS.get(f"{fault}_fault") or FAULTS.get(fault)
        return text.say(self.lang) if text else fault

    def digits(self, text: object) -> str:
        return digits(str(text), self.lang)

    def count(self, count: int) -> str:
        # Bangla groups digits by lakh, not by thousand, and reads well with no grouping.
        return self.digits(count) if self.lang == "bn" else f"{count:,}"

    def percent(self, share: float) -> str:
        return self.digits(f"{share:.0%}")

    def day(self, day: date, year: bool = True) -> str:
        return self.digits(f"{day.day} {MONTHS[self.lang][day.month - 1]}" + (f" {day.year}" if year else ""))

    def week(self, week: int, year: bool = True) -> str:
        return self("undated") if week == UNDATED else self.day(first_day(week), year)

    def time(self, moment: int | None) -> str:
        if moment is None:
            return self("undated")
        when = local(moment)
        return f"{self.day(when)}, {self.digits(f'{when:%H:%M}')}"
