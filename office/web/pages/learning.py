"""The button that teaches the boxes from reviewed cases."""

import logging
import threading
from typing import TYPE_CHECKING

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from office.home import Office
from office.review import ENOUGH_A_LABEL, teaching_counts
from office.web.visit import CurrentVisit

if TYPE_CHECKING:
    from office.learning.job import Outcome

router = APIRouter()
log = logging.getLogger(__name__)


class Learning:
    """One job at a time, in a thread of its own, because it can take a minute."""

    def __init__(self, office: Office) -> None:
        self._office = office
        self._busy = threading.Lock()
        self.outcome: Outcome | None = None
        self.failure = ""

    @property
    def running(self) -> bool:
        return self._busy.locked()

    def start(self) -> None:
        if self._busy.acquire(blocking=False):
            self.outcome, self.failure = None, ""
            threading.Thread(target=self._run, name="learning", daemon=True).start()

    def _run(self) -> None:
        try:
            from office.learning import job  # Its libraries would slow the server's start.

            self.outcome = job.learn_and_publish(self._office)
        except Exception as error:  # The officer must hear of it, whatever it was.
            log.exception("Learning failed")
            self.failure = str(error) or type(error).__name__
        finally:
            self._busy.release()


@router.get("/learn")
def show_learning(visit: CurrentVisit) -> Response:
    with visit.office.read() as connection:
        counts = teaching_counts(connection)
    learning: Learning = visit.request.app.state.learning
    # `running` is read first: once it is false, the outcome is there.
    state = {"running": learning.running, "outcome": learning.outcome, "failure": learning.failure}
    return visit.page("learn", 200, counts=counts, enough=ENOUGH_A_LABEL, **state)


@router.post("/learn")
def start_learning(visit: CurrentVisit) -> Response:
    visit.request.app.state.learning.start()
    return RedirectResponse("/learn", 303)
