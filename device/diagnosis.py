"""Photos plus weather in, a result out. The button, the command line and the kiosk all come here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PIL import Image

from device.result import Result, explain
from device.vision.classifier import Classifier, Sighting
from device.vision.extent import extent_of
from device.vision.finding import pool, usable
from rules.pack import Pack
from rules.questions import settle
from rules.stage import Stage
from rules.text import DEFAULT_LANG, Lang
from rules.weather import Weather


@dataclass(frozen=True)
class Advisor:
    classifier: Classifier
    pack: Pack

    def look(self, photo: Image.Image) -> Sighting:
        """The slow step, done once a leaf; `diagnose` can then be repeated as answers come in."""
        return self.classifier.look(photo)

    def diagnose(
        self,
        leaves: Sequence[Sighting],
        weather: Weather,
        *,
        stage: Stage | None = None,
        answers: Mapping[str, bool] | None = None,
        lang: Lang = DEFAULT_LANG,
        photo: str = "",
    ) -> Result:
        about = self.classifier.bundle.about
        finding = pool(leaves, about.thresholds)
        if answers and finding.status == "unsure":
            finding = finding.model_copy(update={"answers": dict(answers)})
            if label := settle(self.pack, finding.shortlist, finding.answers):
                settled = {"label": label, "confidence": finding.probabilities[label], "rests_on": "answers"}
                finding = finding.model_copy(update={"status": "diagnosed", **settled})
        result = Result(**dict(finding), photo=photo, weather=weather, stage=stage, model=about.version)
        if finding.label not in (None, "healthy"):
            affected = extent_of([leaf.pixels for leaf in usable(leaves, about.thresholds)])
            result = result.model_copy(update={"affected": affected})
        return explain(result, self.pack, lang)
