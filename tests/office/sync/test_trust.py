"""Who may write what, and that a refusal changes nothing."""

import http.client
import json
import stat
import uuid
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
import requests
from sqlalchemy import select

from device.sync.envelope import Identity
from device.sync.messages import Answer, Case, CasePhoto, Upload, Wants
from office.db.schema import boxes, cases
from office.review import give_verdict
from office.sync.keys import key_file
from office.sync.tls import certificate, make_certificate
from tests.office.helpers import serving
from tests.office.sync.rig import BLAST, UNSURE, Box, everything_in, held, run_office


def upload(**contents):
    return Upload(id=uuid.uuid4().hex, journal="j", number=1, **contents)


def case(**changes):
    return Case(**{"id": "a" * 32, "seq": 1, "revision": 1, "ticket": 1001, "result": BLAST} | changes)


def post(url, body):
    return requests.post(f"{url}/sync", data=body, timeout=60)


def test_forged_replayed_malformed_and_oversized_uploads_change_nothing(office, tmp_path):
    with serving(office) as url:
        key = Box(tmp_path / "box", office, url=url).credential
        Box(tmp_path / "other", office, "other", url)
        first = key.seal(upload(cases=[case()]))
        assert post(url, first).status_code == 200
        fresh = upload(cases=[case(id="b" * 32)])
        sealed, text = key.seal(fresh), fresh.model_dump_json()
        too_many = json.loads(text) | {"cases": json.loads(text)["cases"] * 501}
        refused = {
            "replayed": (first, 409),
            "made-up key": (replace(key, key=bytes(32)).seal(fresh), 401),
            "another's name": (
                replace(key, identity=Identity("other", key.identity.issued)).seal(fresh),
                401,
            ),
            "changed": (sealed[:-1] + bytes([sealed[-1] ^ 1]), 401),
            "cut": (sealed[:30], 401),
            "an answer": (key.seal(Answer(upload=fresh.id, utc=0, outcome="stored")), 401),
            "empty": (b"", 422),
            "not sealed": (text.encode(), 422),
            "too many cases": (key.seal_json(Upload, json.dumps(too_many).encode()), 422),
            "not a number": (key.seal_json(Upload, text.replace('"blast":0.9', '"blast":NaN').encode()), 422),
            "deeply nested": (key.seal_json(Upload, b"[" * 100_000), 422),
            "too large unpacked": (key.seal_json(Upload, b" " * Upload.MAX_BYTES + text.encode()), 413),
            "too large in chunks": (iter([bytes(Upload.MAX_BYTES + 1)]), 413),
        }
        before = everything_in(office)
        statuses = {name: post(url, body).status_code for name, (body, _) in refused.items()}
        assert statuses == {name: status for name, (_, status) in refused.items()}
        assert everything_in(office) == before
        assert post(url, sealed).status_code == 200


@pytest.mark.parametrize("spoil", [lambda jpeg: jpeg[:900], lambda _: b"<p>", lambda _: b""])
def test_a_photo_spoilt_on_the_card_is_left_out_and_holds_up_no_other(sqlite_office, box, spoil):
    spoilt, sound = box.save(photos=1), box.save(photos=1)
    (file,) = box.home.rglob(f"{spoilt.ticket}-0.jpg")
    file.write_bytes(spoil(file.read_bytes()))
    database = box.home / "journal.db"  # A salvage takes the photos as it finds them.
    database.write_bytes(bytes(100) + database.read_bytes()[100:])
    box.run("sync")
    assert held(sqlite_office) == {spoilt.id: 0, sound.id: 1}
    assert box.unsent() == (0, 0)


def test_an_oversized_upload_is_refused_before_it_is_sent(url):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    connection.request("POST", "/sync", headers={"Content-Length": str(10**10)})
    assert connection.getresponse().status == 413
    connection.close()


def test_a_box_can_neither_change_nor_read_anothers_case(office, tmp_path):
    with serving(office) as url:
        box, other = Box(tmp_path / "box", office, url=url), Box(tmp_path / "other", office, "other", url)
        record, own = box.save(), other.save(photos=1)
        box.run("sync")
        with office.write() as connection:
            give_verdict(connection, connection.scalar(select(cases.c.id)), "blast", "private", "Rahima")
        with other.journal() as journal:
            photo = CasePhoto(
                case=record.id, number=0, jpeg=journal.read_photo(journal.photos(own.ticket)[0])
            )
        before = everything_in(office)
        sent = upload(
            cases=[case(id=record.id, revision=9, result=UNSURE)], photos=[photo], wants=Wants(room=9999)
        )
        answer = other.credential.open(Answer, post(url, other.credential.seal(sent)).content)
    after = everything_in(office)
    assert (after[0]["cases"], after[1]) == (before[0]["cases"], before[1])
    assert answer.replies is None


def test_an_older_revision_that_arrives_late_is_ignored(office, tmp_path):
    with serving(office) as url:
        key = Box(tmp_path / "box", office, url=url).credential
        for sent in ([case(revision=3), case(revision=2, result=UNSURE)], [case(revision=1, result=UNSURE)]):
            assert post(url, key.seal(upload(cases=sent))).status_code == 200
    with office.read() as connection:
        assert connection.execute(select(cases.c.revision, cases.c.label)).all() == [(3, "blast")]


def test_a_revoked_key_stays_refused_after_the_box_gets_a_new_one(office, tmp_path):
    with serving(office) as url:
        box = Box(tmp_path / "box", office, url=url)
        records = [box.save()]
        box.run("sync")
        run_office("revoke-device", "Kazipur 1")
        records.append(box.save())
        before = everything_in(office)
        assert "revoked" in box.run("sync", status=1)
        assert everything_in(office) == before

        code = run_office("add-device", " Kazipur  1 ", "--url", url).stdout
        assert "revoked" in box.run("sync", status=1)
        box.run("enrol", code)
        assert "received 1 cases" in box.run("sync")
        assert held(office).keys() == {record.id for record in records}
        run_office("revoke-device", "Kazipur 1")
        assert "revoked" in box.run("sync", status=1)


def test_add_device_prints_one_code_and_the_same_one_again(sqlite_office):
    code = run_office("add-device", "Box", "--place", "চর গিরিশ").stdout
    assert len(code.split()) == 1
    again = run_office("add-device", "Box")
    assert again.stdout == code and "here already" in again.stderr
    with sqlite_office.read() as connection:
        assert connection.execute(select(boxes.c.name, boxes.c.place)).all() == [("Box", "চর গিরিশ")]
    assert "no box named" in run_office("revoke-device", "Bx", status=1).stderr


@pytest.mark.parametrize(
    "words", [[" "], ["x" * 61], ["a\x1b[2J"], ["Box", "--url", "http://office.invalid"]]
)
def test_add_device_refuses_bad_input_and_adds_nothing(sqlite_office, words):
    assert run_office("add-device", *words, status=2).stdout == ""
    assert not everything_in(sqlite_office)[0]["boxes"]


def test_keys_are_private(sqlite_office, usb_box):
    secrets = [*(sqlite_office.folder / "keys").iterdir(), usb_box.home / "enrolment"]
    assert [stat.S_IMODE(path.stat().st_mode) for path in secrets] == [0o600] * 3


@pytest.mark.parametrize("years", [(2020, 2120), (2001, 2002), (2090, 2091)])
def test_tls_needs_no_domain_name_and_no_right_clock(sqlite_office, tmp_path, years, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:1")
    key_file(
        sqlite_office, "tls.pem", lambda: make_certificate(*(datetime(y, 1, 1, tzinfo=UTC) for y in years))
    )
    with serving(sqlite_office, tls=True) as url:
        box = Box(tmp_path / "box", sqlite_office, url=url)
        record = box.save()
        assert "Warning" not in box.run("sync")
    assert held(sqlite_office).keys() == {record.id}


def test_a_server_with_another_certificate_is_sent_nothing(sqlite_office, tmp_path):
    box = Box(tmp_path / "box", sqlite_office)
    certificate(sqlite_office).write_bytes(make_certificate())
    with serving(sqlite_office, tls=True) as url:
        box.run("enrol", box.code, "--url", url)
        box.save()
        assert "certificate differs" in box.run("sync", status=1)
    assert held(sqlite_office) == {}
