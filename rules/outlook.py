"""Which diseases a week's weather favours. It tells people where to look, and never what to spray."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import Literal, get_args

from rules.labels import Label
from rules.risk import fits, possible_levels
from rules.schema import Entry, Pack
from rules.season import DailyWeather, Season
from rules.text import DEFAULT_LANG, Lang
from rules.weather import LIMITS, Weather
from rules.wording import TEXTS

WEEK_DAYS = 7
_BACK = [timedelta(days) for days in reversed(range(WEEK_DAYS))]

# Most urgent first. "unknown": nothing is flagged, but the missing weather could have flagged it.
Flag = Literal["warning", "watch", "unknown", "none"]
FLAGS: tuple[Flag, ...] = get_args(Flag)
Method = Literal["rules", "published", "warning", "epirice"]
Week = Mapping[date, Weather]


class Evidence(Entry):
    """How many days one method finds favourable, and how many more it cannot judge."""

    method: Method
    days: int
    open_days: int
    reason: str


class Prospect(Entry):
    label: Label
    name: str
    flag: Flag
    look_for: str
    evidence: tuple[Evidence, ...]

    @property
    def is_flagged(self) -> bool:
        return self.flag in ("warning", "watch")


def week_ending(last: date) -> list[date]:
    return [last - back for back in _BACK]


def weather_of_week(days: Iterable[DailyWeather], last: date) -> Week:
    """What the rules would have seen at the end of each day. `days` should reach 13 days back."""
    by_date = {day.date: day for day in days}
    return {day: _weather_on(by_date, day) for day in week_ending(last)}


def prospect(
    pack: Pack, label: Label, week: Week, season: Season | None = None, lang: Lang = DEFAULT_LANG
) -> Prospect | None:
    """None when no method covers the label."""
    if not (evidence := tuple(_evidence(pack, label, week, season, lang))):
        return None
    problem = pack.labels[label]
    name, signs = problem.name.say(lang), problem.signs.say(lang)
    return Prospect(label=label, name=name, flag=_flag(pack, evidence), look_for=signs, evidence=evidence)


def prospects(
    pack: Pack, week: Week, season: Season | None = None, lang: Lang = DEFAULT_LANG
) -> list[Prospect]:
    """Most urgent first."""
    found = filter(None, (prospect(pack, label, week, season, lang) for label in pack.labels))
    return sorted(found, key=lambda one: (FLAGS.index(one.flag), -sum(each.days for each in one.evidence)))


def _weather_on(days: Mapping[date, DailyWeather], when: date) -> Weather:
    rainy = [day for each in week_ending(when) if (day := days.get(each)) and day.rain_mm is not None]
    is_whole = sum(day.rain_coverage for day in rainy) == WEEK_DAYS
    mm = min(round(sum(day.rain_mm or 0 for day in rainy), 6), LIMITS["rain_7d_mm"][1])
    today = days.get(when)
    return Weather(
        temp_c=today.temp_c if today else None,
        temp_min_c=today.temp_min_c if today else None,
        temp_max_c=today.temp_max_c if today else None,
        humidity_pct=today.humidity_mean_pct if today else None,
        night_humidity_pct=today.humidity_night_pct if today else None,
        rain_7d_mm=mm if is_whole else None,
        rain_at_least_mm=None if is_whole else mm,
    )


def _evidence(pack: Pack, label: Label, week: Week, season: Season | None, lang: Lang) -> Iterator[Evidence]:
    problem = pack.labels[label]
    for warning in problem.warnings.values():
        yield _count("warning", [fits(warning, day) for day in week.values()], lang, warning.name.say(lang))
    if problem.rules:
        days = [possible_levels(pack, label, day) for day in week.values()]
        highs = [levels == ("HIGH",) or (None if "HIGH" in levels else False) for levels in days]
        yield _count("rules", highs, lang)
    if pattern := problem.favoured_by:
        yield _count("published", [fits(pattern, day) for day in week.values()], lang)
    if season and (epidemic := season.epidemics.get(label)):
        favour = dict(zip(season.dates, epidemic.favour, strict=True))
        enough = pack.outlook.epirice_favour
        good = [None if day in season.missing else favour.get(day, 0) >= enough for day in week]
        yield _count("epirice", good, lang)


def _count(method: Method, verdicts: Sequence[bool | None], lang: Lang, name: str = "") -> Evidence:
    days = verdicts.count(True)
    reason = TEXTS[f"outlook_{method}"].say(lang, days=days, name=name)
    return Evidence(method=method, days=days, open_days=verdicts.count(None), reason=reason)


def _flag(pack: Pack, evidence: Sequence[Evidence]) -> Flag:
    """One method makes a watch. It takes two for a warning, as each alone flags much of the monsoon."""
    limits = pack.outlook
    named = [each for each in evidence if each.method == "warning"]
    others = [each for each in evidence if each.method != "warning"]
    agreeing = sum(each.days >= limits.favourable_days for each in others)
    if agreeing > 1 or any(each.days >= limits.warning_days for each in named):
        return "warning"
    if agreeing or any(each.days for each in named):
        return "watch"
    could_agree = any(each.days + each.open_days >= limits.favourable_days for each in others)
    return (
        "unknown" if could_agree or any(each.open_days >= limits.warning_days for each in named) else "none"
    )
