import pytest

from device.outlook.alerts import MOST_LETTERS, Alert
from device.outlook.lookout import alert_notices, weather_notices
from device.outlook.report import Outlook
from device.screen.display import render
from device.screen.speech import spoken
from device.screen.views import Idle
from rules.labels import LABELS
from rules.outlook import Prospect
from rules.pack import load_pack
from rules.weather import Weather

LONGEST = {
    "bn": "জমিতে পানি ধরে রাখুন এবং ইউরিয়া বন্ধ রাখুন। ",
    "en": "Keep water in the field and hold back urea. ",
}


def every_notice(pack, lang):
    message = (LONGEST[lang] * 9)[:MOST_LETTERS]
    alerts = [Alert(label=label, text="", sent_at=0, until=1) for label in LABELS[:-1]]
    diseases = [
        Prospect(
            label=label,
            name=problem.name.say(lang),
            flag="watch",
            look_for=problem.signs.say(lang),
            evidence=(),
        )
        for label, problem in pack.labels.items()
    ]
    alerts.append(Alert(label="blast", text=message, sent_at=0, until=1))
    return alert_notices(alerts, pack, lang) + weather_notices(
        Outlook(basis="past", diseases=diseases), pack, lang
    )


@pytest.mark.parametrize("lang", ["bn", "en"])
@pytest.mark.parametrize("size", [(240, 240), (320, 240)])
def test_every_notice_fits_and_is_silent(ink, size, lang):
    pack = load_pack()
    for notice in every_notice(pack, lang):
        for in_full in (True, False):
            ink.clear()
            view = Idle(Weather(), unsent=3, replies=["1234"], notice=notice, notice_in_full=in_full)
            ink.check(render(view, size, pack, lang), smallest=12)
            assert ink.holds(notice.title)
            assert not in_full or (ink.holds(notice.source) and ink.holds(notice.message or notice.look_for))
            assert spoken(view, pack, lang) == ""
