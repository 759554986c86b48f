"""The map of cells, its clusters, and the alerts that officers send from it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Query, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from device.clock import local
from device.outlook.alerts import MOST_LETTERS
from office.outbreak import TEXTS, forecast
from office.outbreak.alerts import LIFE_DAYS, alerts_in_force, one_line, send_alert, withdraw_alert
from office.outbreak.grid import Cell, Grid, Site
from office.outbreak.picture import most_pressing, recent_reports, tiles_of
from office.outbreak.position import parse_position, place_box
from office.outbreak.reports import DISEASE_NUMBERS, DISEASES
from office.outbreak.scan import Cluster, find_clusters
from office.web.fields import MAX_ID, CaseId, OptionalId, OptionalWeek
from office.web.packs import pack_for
from office.web.visit import CurrentVisit, Visit, link
from office.weeks import first_day, week_of
from rules.labels import Label

router = APIRouter()

NEARBY_CELLS = 2
_DISEASE = "|".join(DISEASES)


@dataclass
class View:
    """`box` picks the cell that it stands in."""

    disease: Annotated[str, Query(pattern=f"^({_DISEASE})?$")] = ""
    week: OptionalWeek = None
    box: OptionalId = None

    def back(self, anchor: str = "") -> Response:
        return RedirectResponse(link("/map", **vars(self)) + anchor, 303)


CurrentView = Annotated[View, Depends(View)]


@router.get("/map")
def show_map(visit: CurrentVisit, view: CurrentView) -> Response:
    return _map_page(visit, view)


@router.get("/map/count")
def count_clusters(visit: CurrentVisit) -> dict[str, int | str]:
    with visit.office.read() as connection:
        count = len(find_clusters(recent_reports(connection, local(time.time()).date())))
    return {"count": count, "shown": visit.say.count(count)}


@router.post("/map/alerts")
def send(
    visit: CurrentVisit,
    view: CurrentView,
    label: Annotated[str, Form(pattern=f"^({_DISEASE})$")],
    to: Annotated[list[Annotated[int, Field(ge=1, le=MAX_ID)]], Form(default_factory=list)],
    text: Annotated[str, Form()] = "",
) -> Response:
    text, problem = one_line(text), "long_message"
    if len(text) <= MOST_LETTERS:
        with visit.office.write() as connection:
            if send_alert(connection, to, _disease(label), text, visit.officer, int(time.time())):
                return view.back("#alerts")
        problem = "no_recipient"
    return _map_page(visit, view, 422, problem=problem, typed=text, ticked=to)


@router.post("/map/alerts/{alert_id}/withdraw")
def withdraw(visit: CurrentVisit, view: CurrentView, alert_id: CaseId) -> Response:
    with visit.office.write() as connection:
        withdraw_alert(connection, alert_id, int(time.time()))
    return view.back()


@router.post("/map/boxes/{box_id}")
def move(
    visit: CurrentVisit, view: CurrentView, box_id: CaseId, position: Annotated[str, Form()] = ""
) -> Response:
    try:
        parsed = parse_position(position)
    except ValueError:
        return _map_page(visit, view, 422, problem="bad_position", positions={box_id: position[:100]})
    with visit.office.write() as connection:
        place_box(connection, box_id, parsed)
    return view.back()


def _disease(name: str) -> Label:
    return DISEASES[DISEASE_NUMBERS[name]]


def _map_page(visit: Visit, view: View, status: int = 200, **extra: Any) -> Response:
    now = int(time.time())
    today, week = local(now).date(), min(view.week or week_of(now), week_of(now))
    last = min(today, first_day(week) + timedelta(6))
    forecaster = forecast.load(visit.office, today)
    in_use = forecaster.verdict == "used" and last == today
    pack = pack_for(visit.office, "")
    with visit.office.read() as connection:
        reports = recent_reports(connection, last)
        clusters = find_clusters(reports)
        disease = _disease(view.disease) if view.disease else most_pressing(reports, clusters)
        tiles = tiles_of(connection, reports, disease, clusters, forecaster if in_use else None, pack, today)
        alerts = alerts_in_force(connection, now)
    chosen = next((tile for tile in tiles if any(site.id == view.box for site in tile.sites)), None)
    own = [cluster for cluster in clusters if cluster.disease == disease]
    values = {
        "t": lambda key, **values: TEXTS[key].say(visit.lang, **values),
        "diseases": DISEASES,
        "disease": disease,
        "week": week,
        "is_latest": last == today,
        "asked_week": None if last == today else week,
        "days": (last - timedelta(6), last),
        "placed": [tile for tile in tiles if not tile.cell.place],
        "unplaced": [tile for tile in tiles if tile.cell.place],
        "most": max([4, *(tile.reports for tile in tiles)]),
        "clusters": [(cluster, _sites_of(reports.grid, cluster)) for cluster in clusters],
        "chosen": chosen,
        "nearby": _nearby(reports.grid, chosen.cell, own) if chosen else [],
        "alerts": alerts,
        "forecaster": forecaster,
        "shows_forecast": in_use,
        "threshold": forecast.THRESHOLD,
        "limit": MOST_LETTERS,
        "life_days": LIFE_DAYS,
    }
    typed: dict[str, Any] = {"problem": "", "typed": "", "ticked": None, "positions": {}}
    return visit.page("map", status, **values | typed | extra)


def _sites_of(grid: Grid, cluster: Cluster) -> list[Site]:
    return [site for cell in sorted(cluster.cells) for site in grid.sites_near(cell)]


def _nearby(grid: Grid, cell: Cell, clusters: Sequence[Cluster]) -> list[Site]:
    """Those within about 10 km, and those in or beside the cell's cluster."""
    around = [each for cluster in clusters if cell in cluster.cells for each in sorted(cluster.cells)]
    sites = grid.sites_near(cell, NEARBY_CELLS) + [
        site for each in around for site in grid.sites_near(each, 1)
    ]
    return [site for site in dict.fromkeys(sites) if site.revoked is None]
