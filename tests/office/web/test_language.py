import re

import pytest
from bs4 import BeautifulSoup

from tests.office.helpers import NAME, PASSWORD, csrf_of, put_box, put_case

pytestmark = pytest.mark.parametrize("office", ["sqlite"], indirect=True)


def in_other_language(client, response):
    link = BeautifulSoup(response.text, "html.parser").select_one("header a[lang]")
    return client.get(response.url.join(link["href"]), follow_redirects=True)


def test_the_language_can_be_changed_on_every_refused_form(officer, office):
    put_case(office, put_box(office))
    paths = officer.app.routes[-1].app.openapi()["paths"]
    reached = {}
    for form in (re.sub("{.*}", "1", path) for path, methods in paths.items() if "post" in methods):
        refused = officer.post(f"{form}?box=1&lang=en", data={"csrf": "out of date"})
        changed = in_other_language(officer, refused)
        assert (refused.status_code, changed.status_code) == (403, 200), form
        assert changed.url.query == b"box=1&lang=bn"
        reached[form] = changed.url.path
    assert (reached["/logout"], reached["/map/alerts/1/withdraw"], reached["/cases/1"]) == (
        "/",
        "/map",
        "/cases/1",
    )


def test_logging_in_again_from_a_form_leads_to_its_page_in_the_language_last_chosen(stranger):
    asked = stranger.post("/map/alerts?box=1&lang=bn", follow_redirects=True)
    english = in_other_language(stranger, asked)
    form = {"name": NAME, "password": PASSWORD, "csrf": csrf_of(english)}
    shown = stranger.post(english.url, data=form, follow_redirects=True)
    assert (shown.status_code, shown.url.raw_path) == (200, b"/map?box=1")
    assert '<html lang="en">' in shown.text
