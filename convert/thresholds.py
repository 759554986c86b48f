"""Sets how sure the model must be, from how models like it fared on sources that they never saw."""

from collections.abc import Mapping, Sequence

from device.vision.bundle import NEVER, Thresholds
from device.vision.scoring import Trial, threshold_for_refused, threshold_for_wrong, thresholds_from

# The promise is 5%. The rest is margin, since the next new place is not one of these.
MOST_WRONG = 0.03
MOST_OF_A_SOURCE_REFUSED = 0.045

UNSET = thresholds_from([NEVER], [], "no left-out source, so it never diagnoses")


def set_thresholds(left_out: Mapping[str, Sequence[Trial]]) -> Thresholds:
    if not left_out:
        return UNSET
    pooled = [trial for trials in left_out.values() for trial in trials]
    needs = [threshold_for_wrong(trials, MOST_WRONG) for trials in left_out.values()]
    not_rice = max(threshold_for_refused(trials, MOST_OF_A_SOURCE_REFUSED) for trials in left_out.values())
    set_on = f"sources left out of training: {', '.join(sorted(left_out))}"
    return thresholds_from(needs, pooled, set_on, not_rice)
