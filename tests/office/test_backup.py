import stat

import pytest
from click.testing import CliRunner
from sqlalchemy import select

from office.backup import is_new
from office.cli import main
from office.db.schema import metadata
from office.demo import simulate
from office.home import DATABASE_VARIABLE, SQLITE_FILE, Office
from office.officers import add_officer, log_in, logged_in_as
from office.sync.boxes import add_box
from office.sync.keys import Keys
from office.sync.tls import certificate, fingerprint
from tests.office.helpers import NAME, PASSWORD, put_box, put_case


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def contents(office):
    with office.read() as connection:
        rows = {
            table.name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for table in metadata.sorted_tables
        }
    files = [path for path in office.folder.rglob("*") if path.is_file() and SQLITE_FILE not in path.name]
    return rows, {path.relative_to(office.folder): path.read_bytes() for path in files}


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_a_backup_restores_whole_onto_either_database(office, target, tmp_path, monkeypatch, request):
    simulate(office, case_count=100)
    add_box(office, "Kiosk", "https://127.0.0.1:8470", "Tarash")
    add_officer(office, NAME, PASSWORD)
    before = contents(office)
    token = log_in(office, NAME, PASSWORD)
    backup = tmp_path / "backup.zip"
    assert run("backup", backup).exit_code == 0

    monkeypatch.setenv("DHAN_HOME", str(tmp_path / "new laptop"))
    url = request.getfixturevalue("new_postgres_database")() if target == "postgresql" else ""
    monkeypatch.setenv(DATABASE_VARIABLE, url)
    assert run("restore", backup).exit_code == 0
    with Office.open() as restored:
        assert restored.engine.dialect.name == target
        assert contents(restored) == before
        assert logged_in_as(restored, token) is None
        assert put_case(restored, put_box(restored)) == 101
        assert {stat.S_IMODE(path.stat().st_mode) for path in (backup, certificate(restored))} == {0o600}


def test_a_backup_from_before_the_first_box_knows_its_key(sqlite_office, tmp_path, monkeypatch):
    add_officer(sqlite_office, NAME, PASSWORD)
    run("backup", tmp_path / "backup.zip")
    add_box(sqlite_office, "Kiosk")
    monkeypatch.setenv("DHAN_HOME", str(tmp_path / "new laptop"))
    run("restore", tmp_path / "backup.zip")
    with Office.open() as restored:
        assert (Keys.of(restored), fingerprint(restored)) == (
            Keys.of(sqlite_office),
            fingerprint(sqlite_office),
        )


@pytest.mark.parametrize("name", ["secret", "tls.pem"])
def test_a_backup_with_a_damaged_key_is_written_and_says_so(sqlite_office, tmp_path, name):
    add_box(sqlite_office, "Kiosk")
    (sqlite_office.folder / "keys" / name).write_bytes(b"cut short")
    answer = run("backup", tmp_path / "backup.zip")
    assert (answer.exit_code, f"{name} is damaged" in answer.stderr) == (1, True)
    assert (tmp_path / "backup.zip").exists()


def test_nothing_in_use_is_overwritten(office, tmp_path):
    backup = tmp_path / "backup.zip"
    assert "no boxes or officers" in run("backup", backup).stderr
    box_id = put_box(office)
    run("backup", backup)
    put_case(office, box_id, photos=1)
    before = contents(office), backup.read_bytes()
    assert "already has boxes" in run("restore", backup).stderr
    assert "exists" in run("backup", backup).stderr
    assert (contents(office), backup.read_bytes()) == before


@pytest.mark.parametrize("damage", ["cut", "flipped", "empty"])
def test_a_damaged_backup_changes_nothing(sqlite_office, tmp_path, monkeypatch, damage):
    put_case(sqlite_office, put_box(sqlite_office), photos=3)
    backup = tmp_path / "backup.zip"
    run("backup", backup)
    whole = backup.read_bytes()
    damaged = {"cut": whole[:-100], "flipped": whole[:-900] + b"flip" + whole[-896:], "empty": b""}
    backup.write_bytes(damaged[damage])
    monkeypatch.setenv("DHAN_HOME", str(tmp_path / "new"))
    answer = run("restore", backup)
    assert (answer.exit_code, "is damaged" in answer.stderr) == (1, True)
    with Office.open() as office:
        assert is_new(office)
        assert contents(office)[1] == {}
