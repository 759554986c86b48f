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
from office.home import DATABASE_VARIABLE
from office.officers import log_in, officer_names
from office.sync.keys import key_file
from office.sync.tls import certificate
from tests.office.helpers import PASSWORD, csrf_of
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


def test_a_damaged_secret_is_named(sqlite_office):
    key_file(sqlite_office, "secret", lambda: b"cut short")
    answer = run("serve", "--port", "0")
    assert (answer.exit_code, "secret is damaged" in answer.stderr) == (1, True)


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
