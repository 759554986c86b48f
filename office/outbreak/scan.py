"""Clusters, by an expectation-based space-time scan of counts.

Each zone's last few days are compared with what its boxes usually report. While a box has little history,
"usually" leans on the rest of the district, so the scan works from the first week.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from office.outbreak.grid import Cell
from office.outbreak.reports import DISEASES, Reports
from rules.labels import Label

WINDOWS = (3, 7)
BASELINE_DAYS = 28
DAYS_NEEDED = BASELINE_DAYS + max(WINDOWS)
# For one zone, window and disease. Set on a simulated district: see benchmarks/outbreak_alerts.py.
MOST_CHANCE = 1e-4
# Boxes' own rates are taken to scatter around the district's as a gamma distribution of this shape.
SHAPE = 2.0
# Before anything is known, a disease is expected on 1 box-day in 20.
PRIOR_REPORTS, PRIOR_DAYS = 1, 20

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Cluster:
    """`chance` is that of so many reports on ordinary days, with the busiest box left out."""

    disease: Label
    cells: frozenset[Cell]
    since: date
    boxes: int
    reports: int
    expected: float
    chance: float


def find_clusters(reports: Reports) -> list[Cluster]:
    """As of the last day, surest first. Two clusters of one disease never share a cell."""
    reports = reports.up_to(reports.last, DAYS_NEEDED)
    found = [cluster for window in WINDOWS for cluster in _scan(reports, window)]
    kept: list[Cluster] = []
    for cluster in sorted(found, key=lambda cluster: cluster.chance):
        if not any(other.disease == cluster.disease and other.cells & cluster.cells for other in kept):
            kept.append(cluster)
    return kept


def _scan(reports: Reports, window: int) -> Iterator[Cluster]:
    grid, in_use = reports.grid, reports.in_use()
    recent, recent_days = reports.seen[-window:].sum(0), in_use[-window:].sum(0)
    usual, usual_days = reports.seen[: -max(WINDOWS)].sum(0), in_use[: -max(WINDOWS)].sum(0)
    # A box that has yet to find anything could have, and its silence counts against a cluster.
    stands = np.array([site.revoked is None or site.revoked > reports.last for site in grid.sites], bool)
    exposure = np.where(stands, window, recent_days)
    for number, disease in enumerate(DISEASES):
        now, before = recent[:, number], usual[:, number]
        zones = grid.zones[np.flatnonzero(grid.zones @ (now > 0) > 1)]
        if not zones.shape[0]:
            continue
        zone, site = zones.tocoo().coords
        others = int(recent.sum() - now.sum()), int(usual.sum() - before.sum())
        past_days = usual_days / _traffic(*others, int(recent_days.sum()), int(usual_days.sum()))
        # The district's rate, from all but the days and the zone that are being tested.
        evidence = PRIOR_REPORTS + before.sum() + now.sum() - zones @ now
        district = evidence / (PRIOR_DAYS + past_days.sum() + recent_days.sum() - zones @ recent_days)
        shape = SHAPE + before[site]
        mean = exposure[site] * shape / (SHAPE / district[zone] + past_days[site])

        rest = np.ones(len(site))  # 0 for each zone's busiest box.
        rest[np.lexsort((mean, -now[site], zone))[zones.indptr[:-1]]] = 0
        count, expected, spread = (
            np.bincount(zone, rest * each).astype(float) for each in (now[site], mean, mean**2 / shape)
        )
        chances = _tail(count, expected, spread + expected**2 / evidence)
        for hit in np.flatnonzero(chances < MOST_CHANCE):
            members = site[zone == hit]
            reporting = members[now[members] > 0]
            yield Cluster(
                disease=disease,
                cells=frozenset(grid.sites[each].cell for each in reporting),
                since=reports.last - timedelta(window - 1),
                boxes=len(reporting),
                reports=int(now[members].sum()),
                expected=float(mean[zone == hit].sum()),
                chance=float(chances[hit]),
            )


def _traffic(recent: int, usual: int, recent_days: int, usual_days: int) -> float:
    """How far the other diseases have risen. A field day or a surer model lifts all, and is no outbreak."""
    expected = usual * recent_days / usual_days if usual_days else recent
    beyond_luck = recent - 2 * math.sqrt(recent)
    return max(1.0, beyond_luck / max(1, expected))


def _tail(count: Numbers, mean: Numbers, spread: Numbers) -> Numbers:
    """P(at least `count`), for a negative binomial whose variance is `mean + spread`."""
    mean, spread = np.maximum(mean, 1e-9), np.maximum(spread, 1e-12)
    return np.asarray(betainc(count, mean**2 / spread, spread / (mean + spread)))
