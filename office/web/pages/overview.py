"""What is spreading where: cases by week, by disease and by place."""

import time
from collections import Counter

from fastapi import APIRouter, Response

from office.health import box_health
from office.outbreak.reports import DISEASES
from office.review import MAX_COUNTED, queue_length
from office.search import Search, count_by_place, count_by_week, places, rank_places
from office.sync.releases import damaged
from office.web.charts import Chart, axis_top, stack
from office.web.fields import OptionalWeek, Words
from office.web.visit import CurrentVisit
from office.weeks import UNDATED, week_of

router = APIRouter()

CHART_WEEKS = 12
PLACE_WEEKS = 4
MAX_PLACES = 30
GROUPS = ("disease", "unsure", "healthy", "other")


@router.get("/")
def overview(visit: CurrentVisit, place: Words = "", week: OptionalWeek = None) -> Response:
    now = time.time()
    last = max(week or week_of(now), UNDATED + CHART_WEEKS)
    weeks = range(last - CHART_WEEKS + 1, last + 1)
    with visit.office.read() as connection:
        counts = count_by_week(connection, Search(place=place, week=last, weeks=CHART_WEEKS))
        lately = Search(place=place, week=last, weeks=PLACE_WEEKS)
        worst_first = rank_places(connection, lately, DISEASES)
        by_place = count_by_place(connection, lately, worst_first[:MAX_PLACES])
        notices = {
            "waiting": queue_length(connection),
            "troubled": sum(bool(box.troubles) for box in box_health(connection, now)),
            "undated": sum(count_by_week(connection, Search(place=place, week=UNDATED)).values()),
        }
        all_places = places(connection)
    return visit.page(
        "overview",
        damaged=damaged(visit.office),
        place=place,
        places=all_places,
        weeks=weeks,
        is_latest=last >= week_of(now),
        groups=GROUPS,
        all_cases=_all_cases(counts, weeks),
        by_disease=_each_disease(counts, weeks),
        by_place=by_place,
        place_count=len(worst_first),
        place_weeks=PLACE_WEEKS,
        most=max((row.get(disease, 0) for row in by_place.values() for disease in DISEASES), default=0),
        max_counted=MAX_COUNTED,
        **notices,
    )


def _all_cases(counts: dict[tuple[int, str], int], weeks: range) -> Chart:
    grouped: Counter[tuple[int, str]] = Counter()
    for (week, outcome), count in counts.items():
        group = "disease" if outcome in DISEASES else outcome if outcome in GROUPS else "other"
        grouped[week, group] += count
    top = axis_top(max(sum(grouped[week, group] for group in GROUPS) for week in weeks))
    return stack(grouped, weeks, GROUPS, top)


def _each_disease(counts: dict[tuple[int, str], int], weeks: range) -> dict[str, Chart]:
    """Commonest first, on one scale, so that the eye can compare them."""
    top = axis_top(max((count for (_, outcome), count in counts.items() if outcome in DISEASES), default=0))
    charts = {disease: stack(counts, weeks, [disease], top) for disease in DISEASES}
    return dict(sorted(charts.items(), key=lambda pair: -pair[1].total))
