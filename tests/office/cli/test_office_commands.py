import os
import re
import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from click.testing import CliRunner

from office.cli import main
from office.home import DATABASE_VARIABLE, SQLITE_FILE
from office.officers import log_in, officer_names
from office.sync.boxes import has_box
from office.sync.keys import key_file
from office.sync.tls import certificate
from tests.office.helpers import PASSWORD, csrf_of, put_box, put_case
from tests.office.postgres import free_port


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, arguments, input=stdin)


@contextmanager
def started(*arguments, **environment):
    command = [Path(sys.executable).with_name("dhan-office"), *arguments, "--port", "0"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "env": os.environ | environment}
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            said = ""
            while "The office is at" not in said:
                line = process.stdout.readline()
                assert line, said
                said += line
            yield re.search(r"http\S+", said)[0], said
        finally:
            process.terminate()


def test_officers_are_added_reset_and_removed(sqlite_office):
    assert run("add-user", "রহিমা", stdin=f"\ufeff{PASSWORD}\r\n").exit_code == 0
    assert "--reset" in run("add-user", "রহিমা", stdin="another password").stderr
    assert log_in(sqlite_office, "রহিমা", PASSWORD)
    assert run("add-user", "রহিমা", "--reset", stdin="another password").exit_code == 0
    assert not log_in(sqlite_office, "রহিমা", PASSWORD)
    assert "10 to 256" in run("add-user", "karim", stdin="short").stderr
    assert [run("remove-user", "রহিমা").exit_code for _ in range(2)] == [0, 2]
    assert officer_names(sqlite_office) == []


def test_serve_starts_with_nobody_able_to_log_in(office):
    with started("serve") as (url, said):
        assert url.startswith("http://127.0.0.1:")
        assert "add-user" in said
        assert "add-user" in requests.get(url).text


def test_tls_shows_the_certificate_that_boxes_pin(sqlite_office):
    with started("serve", "--tls") as (url, _said):
        shown = ssl.get_server_certificate(("127.0.0.1", int(url.rpartition(":")[2])))
    assert shown in certificate(sqlite_office).read_text()


def test_the_demo_is_marked_and_leaves_nothing_behind(tmp_path, dhan_home):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with started("demo", TMPDIR=str(scratch), **{DATABASE_VARIABLE: "never opened"}) as (url, said):
        session = requests.Session()
        form = dict(re.findall(r"(name|password): (\w+)", said)) | {"csrf": csrf_of(session.get(url))}
        page = session.post(f"{url}/login?then=/boxes", form).text
        assert "SIMULATED-01" in page
        assert 'class="simulated"' in page
    assert not dhan_home.exists()
    assert list(scratch.iterdir()) == []


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        answer = run("serve", "--port", str(busy.getsockname()[1]))
    assert (answer.exit_code, "Address already in use" in answer.stderr) == (1, True)


@pytest.mark.parametrize("name", ["secret", "tls.pem"])
def test_a_damaged_key_is_named(sqlite_office, name):
    key_file(sqlite_office, name, lambda: b"cut short")
    answer = run("serve", "--tls", "--port", "0")
    assert (answer.exit_code, f"{name} is damaged" in answer.stderr) == (1, True)
    assert f"{name} is damaged" in run("add-device", "Kazipur 1").stderr
    assert not has_box(sqlite_office, "Kazipur 1")


@pytest.mark.parametrize("name", ["secret", "tls.pem"])
def test_a_lost_key_is_not_replaced_while_a_box_relies_on_it(sqlite_office, name):
    run("add-device", "Kazipur 1")
    key = sqlite_office.folder / "keys" / name
    key.unlink()
    for words in (["serve", "--tls", "--port", "0"], ["add-device", "Kazipur 2"]):
        assert f"{name} is missing" in run(*words).stderr
    assert not key.exists()
    run("revoke-device", "Kazipur 1")
    assert run("add-device", "Kazipur 1").exit_code == 0


def test_a_database_that_opens_but_is_damaged_is_named(sqlite_office, tmp_path):
    put_case(sqlite_office, put_box(sqlite_office))
    with sqlite_office.read() as connection:
        page = connection.exec_driver_sql("SELECT rootpage FROM sqlite_master WHERE name = 'cases'").scalar()
        size = connection.exec_driver_sql("PRAGMA page_size").scalar()
    sqlite_office.close()
    with (sqlite_office.folder / SQLITE_FILE).open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    for words in (["export", "--csv", "-"], ["backup", str(tmp_path / "office.zip")]):
        assert "Cannot use the office's database: database disk image is malformed" in run(*words).stderr
    assert not (tmp_path / "office.zip").exists()


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("secret", "must look like"),
        ("mysql://dhan:secret@127.0.0.1/office", "must look like"),
        ("postgres://dhan:secret@127.0.0.1:{port}/office", "Connection refused"),
    ],
)
def test_a_bad_database_is_named_without_its_password(monkeypatch, url, cause):
    monkeypatch.setenv(DATABASE_VARIABLE, url.format(port=free_port()))
    answer = run("export", "--csv", "-")
    assert cause in answer.stderr
    assert "secret" not in answer.output
