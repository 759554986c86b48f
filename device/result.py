"""A finding with its weather, risk and advice: what is shown, printed and logged."""

from pydantic import Field

from device.vision.extent import Extent
from device.vision.finding import Finding
from rules.advice import advise, advise_not_rice, advise_retake, advise_unsure
from rules.pack import Pack
from rules.risk import Risk, assess
from rules.stage import Stage
from rules.text import DEFAULT_LANG, Lang
from rules.weather import Weather


class Result(Finding):
    photo: str = ""
    affected: Extent | None = None  # An estimate, which neither the risk nor the advice uses.
    weather: Weather = Weather()
    stage: Stage | None = None
    risk: Risk | None = None
    advice: list[str] = Field(default_factory=list)
    error: str | None = None
    lang: Lang = DEFAULT_LANG
    model: str = ""
    pack: str = ""


def explain(result: Result, pack: Pack, lang: Lang) -> Result:
    """Fill in the risk and advice, or word them anew in another language."""
    risk = None
    advice: list[str] = []
    if result.label:
        risk = assess(pack, result.label, result.weather, lang)
        advice = advise(pack, result.label, risk, result.stage, lang)
    elif result.fault:
        advice = advise_retake(pack, result.fault, lang)
    elif result.status == "not_rice":
        advice = advise_not_rice(pack, lang)
    elif result.status == "unsure":
        advice = advise_unsure(pack, result.shortlist, lang)
    worded = {"risk": risk, "advice": advice, "lang": lang, "pack": pack.title}
    return result.model_copy(update=worded)
