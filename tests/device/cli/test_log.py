import csv
import json

import pytest
from click.testing import CliRunner

from device.cli import main
from device.journal import Journal, Reply
from device.result import Result
from tests.clock import SimulatedClock
from tests.journals import BLAST, UNSURE


def dhan(*args):
    return CliRunner().invoke(main, ["log", *map(str, args)], catch_exceptions=False)


@pytest.fixture
def records(dhan_home):
    clock = SimulatedClock()
    with Journal(dhan_home, clock=clock) as journal:
        first = journal.save(BLAST.model_copy(update={"photo": "=1+1.jpg"}))
        clock.reboot(trusted=False)
        second = journal.save(UNSURE)
        journal.add_reply(second.id, Reply(text='ক্ষেতে পানি রাখুন,\n"জরুরি"', label="blast"))
    return first, second


def test_an_empty_journal_prints_no_data():
    assert [(done.exit_code, done.stdout) for done in (dhan(), dhan("--json"))] == [(0, "")] * 2


def test_the_list_shows_dhaka_time_or_says_undated(records):
    first, second = dhan("--lang", "en").stdout.splitlines()
    assert first.startswith(f"{records[0].ticket}  2027-01-01 00:00")
    assert "undated" in second
    assert "২০২৭-০১-০১" in dhan().stdout
    assert len(dhan("--last", 1).stdout.splitlines()) == 1


def test_json_is_a_result_a_line(records):
    lines = [json.loads(line) for line in dhan("--json").stdout.splitlines()]
    assert [Result.model_validate(line) for line in lines] == [record.result for record in records]
    assert [line["time"] for line in lines] == ["2027-01-01T00:00:00+06:00", None]


def test_a_ticket_shows_the_officers_reply(records):
    assert "ক্ষেতে পানি রাখুন" in dhan(records[1].ticket).stdout
    assert dhan(1).exit_code == 1


def test_csv_keeps_bangla_and_runs_no_formula(records, tmp_path):
    dhan("--csv", path := tmp_path / "cases.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfticket,")
    assert dhan("--csv", "-").stdout_bytes == path.read_bytes()
    with path.open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["photo"], first["risk"], first["time_dhaka"]) == (
        "'=1+1.jpg",
        "HIGH",
        "2027-01-01 00:00:00",
    )
    assert first["advice"] == " ".join(BLAST.advice)
    assert second["officer_reply"] == 'ক্ষেতে পানি রাখুন,\n"জরুরি"'


def test_an_export_overwrites_no_journal(records, dhan_home):
    assert dhan("--csv", dhan_home / "journal.db").exit_code == 2
    assert dhan("--csv", dhan_home / "no folder" / "cases.csv").exit_code == 1
    assert len(dhan().stdout.splitlines()) == 2
