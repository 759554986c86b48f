"""One refit, from cases to a bundle, with the evidence on whether boxes should get it."""

import hashlib
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel
from threadpoolctl import threadpool_limits

from device.vision.bundle import SHIPPED, Bundle
from device.vision.classifier import Classifier
from device.vision.memory import MEMORY_FILE, Memory
from device.vision.scoring import Scores, score
from office.home import Office
from office.learning.calibration import calibrate
from office.learning.lessons import KEY_LENGTH, Case, LearningError, Lesson, study
from office.learning.refit import Refit, try_on
from office.review import ENOUGH_A_LABEL, reviewed_cases
from office.sync.releases import publish_model, published_bundle_folder
from rules.labels import NOT_RICE
from rules.text import Text, load_texts

TEXTS = load_texts(Path(__file__).with_name("texts.toml"))
LEAST_GAIN = 0.02


class Outcome(BaseModel):
    published: bool = False
    reason: Text
    version: str | None = None
    cases: dict[str, int]
    before: Scores | None = None
    after: Scores | None = None


@dataclass(frozen=True)
class Learnt:
    bundle: Bundle
    memory: bytes
    outcome: Outcome
    worth_publishing: bool

    def save(self, folder: Path) -> None:
        self.bundle.save(folder)
        (folder / MEMORY_FILE).write_bytes(self.memory)

    def publish(self, office: Office) -> Outcome:
        if self.worth_publishing:
            publish_model(office, self.bundle, self.memory)
        return self.outcome.model_copy(update={"published": self.worth_publishing})


def learn_and_publish(office: Office) -> Outcome:
    return learn_best(office_cases(office), published_bundle_folder(office)).publish(office)


def learn_best(cases: Sequence[Case], running: Path) -> Learnt:
    """An upgrade may have brought a new backbone. It costs each box megabytes, so it has to beat a refit."""
    refitted = learn(cases, running)
    if Bundle.load(SHIPPED).backbone == refitted.bundle.backbone:
        return refitted
    upgraded = learn(cases, running, SHIPPED, refitted.outcome.before)
    old, new = refitted.outcome.after, upgraded.outcome.after
    return upgraded if upgraded.worth_publishing and old and new and _is_better(old, new) else refitted


def office_cases(office: Office) -> list[Case]:
    """Newest first."""
    return [Case(case.label, case.photos, stored=True) for case in reversed(reviewed_cases(office))]


def learn(
    cases: Sequence[Case], running_folder: Path, base_folder: Path | None = None, before: Scores | None = None
) -> Learnt:
    """Refit the bundle in `base_folder`, or else the running one. `before` is the running one's, if known."""
    # On a busy machine BLAS threads spend far longer waiting for each other than working.
    with threadpool_limits(1, "blas"):
        return _learn(cases, running_folder, base_folder or running_folder, before)


def _learn(cases: Sequence[Case], running_folder: Path, base_folder: Path, before: Scores | None) -> Learnt:
    base = Bundle.load(base_folder)
    memory, memory_bytes = Memory.load(base_folder, base), (base_folder / MEMORY_FILE).read_bytes()
    lessons = study(cases, Classifier(base))
    counts = dict(sorted(Counter(lesson.label for lesson in lessons).items()))
    if not lessons:
        return Learnt(base, memory_bytes, Outcome(reason=_reason("too_few"), cases={}), False)
    if strangers := counts.keys() - set(base.about.labels):
        raise LearningError(f"the model {base.about.version} has no class {', '.join(sorted(strangers))}")

    refitted = calibrate(Refit(memory, base.about.labels), lessons, base.about.thresholds.not_rice)
    layer, thresholds = refitted.layer, refitted.thresholds
    if before is None:
        running = Bundle.load(running_folder)
        as_running_sees = lessons if running.backbone == base.backbone else study(cases, Classifier(running))
        before = _before(running, running_folder, as_running_sees)
    after = score(refitted.held_out, thresholds)
    trained_as = base.about.version.partition("+")[0]
    changes = {
        "version": f"{trained_as}+{hashlib.sha256(layer.weights.tobytes()).hexdigest()[:6]}",
        "thresholds": thresholds,
        "training": {
            "sources": base.about.training.get("sources", {}),
            "local_cases": counts,
            "local_keys": "".join(lesson.key for lesson in lessons),
        },
        "scores": {"local_before": before.model_dump(), "local_after": after.model_dump()},
    }
    about = base.about.model_copy(update=changes)
    enough = sum(count >= ENOUGH_A_LABEL for label, count in counts.items() if label != NOT_RICE) >= 2
    verdict = "too_few" if not enough else "better" if _is_better(before, after) else "no_better"
    outcome = Outcome(
        reason=_reason(verdict), version=about.version, cases=counts, before=before, after=after
    )
    return Learnt(Bundle(about, base.backbone, layer), memory_bytes, outcome, verdict == "better")


def _before(running: Bundle, folder: Path, lessons: Sequence[Lesson]) -> Scores:
    """Cases that the running model was itself taught are cross-validated too, or it could never be beaten."""
    keys = set(textwrap.wrap(running.about.training.get("local_keys", ""), KEY_LENGTH))
    taught = [lesson for lesson in lessons if lesson.key in keys]
    fresh = [lesson for lesson in lessons if lesson.key not in keys]
    labels, thresholds = running.about.labels, running.about.thresholds
    trials = try_on(running.last_layer, labels, fresh)
    if taught:
        trials += calibrate(Refit(Memory.load(folder, running), labels), taught, thresholds.not_rice).held_out
    return score(trials, thresholds)


def _is_better(before: Scores, after: Scores) -> bool:
    """It names more photos rightly, or as many and dares to say so more often."""
    helped = [(scores.answered or 0) * (scores.right or 0) for scores in (before, after)]
    gain = after.macro_f1 - before.macro_f1
    return gain >= LEAST_GAIN or (gain >= 0 and helped[1] - helped[0] >= LEAST_GAIN)


def _reason(key: str) -> Text:
    text = TEXTS[key]
    return Text(bn=text.say("bn", enough=ENOUGH_A_LABEL), en=text.say("en", enough=ENOUGH_A_LABEL))
