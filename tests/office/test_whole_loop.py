"""Press, sync, review, learn, publish, sync: real commands, a real browser and the shipped backbone."""

import io
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import requests
from PIL import Image, ImageDraw

from device.screen.display import render
from device.screen.pages import reply_pages
from device.screen.views import Aim, Verdict
from device.service.simulation import Simulation
from device.vision.decode import read_photo
from office.review import ENOUGH_A_LABEL
from rules.pack import load_pack
from tests.browser import browser, page  # noqa: F401
from tests.models import leaf_photo
from tests.office.helpers import NAME, PASSWORD, log_in_browser
from tests.office.sync.rig import Box, free_port, is_listening, office_process, start, wait_for

# Drawings that look like neither disease, so that only the officer's verdicts can teach them.
SPOTTED, BANDED = "tungro", "sheath_blight"
REPLY = "আক্রান্ত গোছা তুলে মাটিতে পুঁতে দিন।"


def drawing(label, seed):
    photo = leaf_photo(seed)
    if label == BANDED:
        draw = ImageDraw.Draw(photo)
        for x in np.random.default_rng(seed).integers(0, 30, 8) + np.arange(8) * 80:
            draw.rectangle((x, 168, x + 36, 312), fill=(235, 200, 40))
    return photo


def run(program, *words, home=None, typed=None):
    command = [Path(sys.executable).with_name(program), *map(str, words)]
    environment = os.environ | ({"DHAN_HOME": str(home)} if home else {})
    done = subprocess.run(command, env=environment, input=typed, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Panel:
    """The screen, button and /predict of a running `dhan run --simulate`."""

    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"

    def screen(self):
        png = requests.get(f"{self.url}/box/screen.png", timeout=60).content
        return Image.open(io.BytesIO(png)).convert("RGB").tobytes() if png else None

    def press(self):
        before = wait_for(self.screen)
        for move in ("down", "up"):
            requests.post(f"{self.url}/box/button/{move}", timeout=60).raise_for_status()
            time.sleep(0.1)  # longer than a switch bounces
        wait_for(lambda: self.screen() != before)

    def wait_until_it_shows(self, view):
        expected = render(view, Simulation.size, load_pack(), "bn").convert("RGB").tobytes()
        wait_for(lambda: self.screen() == expected, 30)

    def predict(self, photo):
        photo.save(jpeg := io.BytesIO(), "JPEG", quality=90)
        answer = requests.post(f"{self.url}/predict", files={"file": jpeg.getvalue()}, timeout=60)
        answer.raise_for_status()
        return answer.json()["ticket"]


@contextmanager
def switched_on(box, camera):
    port, log = free_port(), box.home / "service.log"
    service = start("dhan", "run", "--simulate", "--photos", camera, "--port", port, log=log, home=box.home)
    try:
        wait_for(lambda: is_listening(port) or service.poll() is not None)
        assert service.poll() is None, log.read_text()
        yield Panel(port)
    finally:
        service.kill()
        service.wait()


def review_the_queue(page, url, truth, ticket_to_answer):  # noqa: F811
    page.goto(f"{url}/review")
    for _ in truth:
        ticket = int(page.inner_text("h1").split()[-1])
        assert page.eval_on_selector(".photos img", "photo => photo.naturalWidth") > 0
        page.keyboard.press(page.get_attribute(f"[value={truth[ticket]}]", "data-key"))
        if ticket == ticket_to_answer:
            page.keyboard.press("R")
            page.keyboard.insert_text(REPLY)
        with page.expect_navigation():
            page.keyboard.press("Enter")


def test_a_box_learns_from_its_officer_and_shows_the_reply(tmp_path, page):  # noqa: F811
    box, port, camera, field = Box(tmp_path / "box"), free_port(), tmp_path / "camera", tmp_path / "field"
    url = f"http://127.0.0.1:{port}"
    camera.mkdir()
    field.mkdir()
    drawing(SPOTTED, 100).save(camera / "leaf.png")
    for seed, label in enumerate([SPOTTED, BANDED] * ENOUGH_A_LABEL):
        drawing(label, seed).save(field / f"{label}.{seed}.png")
    run("dhan-office", "add-user", NAME, typed=PASSWORD)
    run("dhan", "enrol", run("dhan-office", "add-device", "Kazipur 1", "--url", url), home=box.home)

    with box.journal() as journal, office_process(port, tmp_path / "office.log"):
        with switched_on(box, camera) as panel:
            panel.press()
            panel.wait_until_it_shows(Aim(read_photo(camera / "leaf.png"), 1))
            panel.press()
            wait_for(journal.recent)
        (pressed,) = journal.records()
        run("dhan", "diagnose", field, "--save", "--json", home=box.home)
        truth = {case.ticket: Path(case.result.photo).name.split(".")[0] for case in journal.records()}
        truth[pressed.ticket] = SPOTTED
        run("dhan", "sync", home=box.home)

        log_in_browser(page, url)
        review_the_queue(page, url, truth, pressed.ticket)
        learnt = json.loads(run("dhan-office", "learn", "--json"))
        assert learnt["published"], learnt
        assert learnt["after"]["answered"] >= 0.5, learnt

        with switched_on(box, camera) as panel:
            assert journal.find(panel.predict(drawing(SPOTTED, 200))).result.model == pressed.result.model
            run("dhan", "sync", home=box.home)
            for label in (SPOTTED, BANDED):
                answers = [journal.find(panel.predict(drawing(label, 200 + n))).result for n in range(4)]
                assert {answer.model for answer in answers} == {learnt["version"]} != {pressed.result.model}
                assert {answer.label for answer in answers} - {None} == {label}

            for ticket in truth.keys() - {pressed.ticket}:  # The other farmers have read theirs.
                journal.mark_read(ticket)
            panel.press()  # a reply, or a new leaf?
            panel.press()  # the reply
            verdict = journal.find(pressed.ticket).reviewed(load_pack(), "bn")
            assert (verdict.label, verdict.rests_on) == (SPOTTED, "officer")
            panel.wait_until_it_shows(Verdict(verdict))
            panel.press()
            panel.wait_until_it_shows(reply_pages(pressed.ticket, REPLY, Simulation.size, "bn")[0])
