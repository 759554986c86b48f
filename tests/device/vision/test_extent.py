import numpy as np
import pytest
from PIL import Image, ImageDraw

from device.diagnosis import Advisor
from device.journal.record import Record, Reply
from device.screen.summary import headline
from device.vision.classifier import Classifier
from device.vision.extent import affected_shares, extent_of
from rules.pack import load_pack
from tests.models import bundle_saying
from tests.results import MONSOON

PAPER, GREEN, RUST, ASH, SKIN = (220, 220, 235), (70, 130, 45), (140, 75, 35), (200, 198, 190), (190, 130, 95)


def leaf(share, ground=PAPER, turn=0, extra=lambda draw: None):
    """A strip 40 pixels wide with `share` of it brown."""
    photo = Image.new("RGB", (224, 224), ground)
    draw = ImageDraw.Draw(photo)
    draw.rectangle((12, 92, 211, 131), fill=GREEN)
    draw.rectangle((60, 92, 60 + 200 * share, 131), fill=RUST)
    extra(draw)
    return np.asarray(photo.rotate(turn, Image.Resampling.BILINEAR, fillcolor=ground))


@pytest.mark.parametrize("turn", [0, 35, 90])
@pytest.mark.parametrize(("share", "word"), [(0.04, "slight"), (0.17, "moderate"), (0.5, "severe")])
def test_a_leaf_on_paper_is_measured_at_any_angle(share, word, turn):
    assert affected_shares(leaf(share, turn=turn)) == pytest.approx((share, share), rel=0.2, abs=0.015)
    assert extent_of([leaf(share, turn=turn)]) == word


def test_a_pale_lesion_counts_though_it_looks_like_paper():
    pale = leaf(0, extra=lambda draw: draw.rectangle((120, 100, 169, 123), fill=ASH))
    assert affected_shares(pale)[1] == pytest.approx(0.16, abs=0.02)


@pytest.mark.parametrize(
    "pixels",
    [
        leaf(0.04, ground=(60, 110, 40)),
        leaf(0.04, ground=SKIN),
        leaf(0.04, extra=lambda draw: draw.rectangle((150, 110, 190, 224), fill=SKIN)),
        leaf(0.04, extra=lambda draw: draw.rectangle((12, 30, 211, 60), fill=GREEN)),
        leaf(0.04, extra=lambda draw: draw.rectangle((12, 132, 211, 139), fill=(90, 70, 50))),
        np.full((224, 224, 3), 230, np.uint8),
        np.zeros((224, 224, 3), np.uint8),
    ],
    ids=["in a field", "on a palm", "under a thumb", "two leaves", "a brown shadow", "blank", "black"],
)
def test_nothing_is_said_where_the_leaf_has_no_clear_outline(pixels):
    assert extent_of([pixels]) is None
    assert extent_of([leaf(0.04), pixels]) is None


def test_only_a_disease_gets_the_estimate_and_its_risk_and_advice_ignore_it():
    def result(outcome, share):
        advisor = Advisor(Classifier(bundle_saying(outcome)), pack)
        return advisor.diagnose([advisor.look(Image.fromarray(leaf(share)))], MONSOON, lang="en")

    pack = load_pack()
    slight, severe = result("blast", 0.04), result("blast", 0.5)
    assert (slight.affected, severe.affected) == ("slight", "severe")
    assert (slight.risk, slight.advice) == (severe.risk, severe.advice)
    assert "Severe damage to the leaf (an estimate)" in headline(severe, pack).note
    assert result("healthy", 0.5).affected is result("unsure", 0.5).affected is None
    overruled = Record(
        id="a", ticket=1, boot="b", uptime=0, utc=0, seq=1, result=severe, reply=Reply(label="healthy")
    )
    assert overruled.reviewed(pack, "en").affected is None
