"""Default settings on real, clustered places, beside LKH on GeographicLib's costs."""

from __future__ import annotations

import itertools
import math
import random
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import airportsdata
from geographiclib.geodesic import Geodesic
from race import print_head, print_row
from solvers import Matrix, Run, lkh, solve, tour_length

# Airports with an IATA code, by country. No countries means all.
REGIONS = {
    "japan": "JP",
    "nordic": "DK FI FO GL IS NO SE",
    "indonesia": "ID",
    "pacific": "CK FJ KI NC NZ PF TO TV VU WF WS",
    "canada": "CA",
    "brazil": "BR",
    "russia": "RU",
    "world": "",
}
MOST_PLACES = 250
# LKH takes whole numbers, and multiplies them by 100 within 32 bits.
LKH_LARGEST_COST = 1_000_000
LKH_RUNS = 10
LENGTH_TOLERANCE = 1e-9

Places = Sequence[tuple[float, float]]


def places_in(region: str) -> Places:
    countries = REGIONS[region].split()
    airports = [airport for _, airport in sorted(airportsdata.load("IATA").items())]
    places = [
        (airport["lat"], airport["lon"]) for airport in airports if not countries or airport["country"] in countries
    ]
    return random.Random(0).sample(places, min(len(places), MOST_PLACES))


def geodesics(places: Places) -> Matrix:
    costs = [[0.0] * len(places) for _ in places]
    for a, b in itertools.combinations(range(len(places)), 2):
        costs[a][b] = costs[b][a] = Geodesic.WGS84.Inverse(*places[a], *places[b], Geodesic.DISTANCE)["s12"]
    return costs


def run_tourloom(places: Places) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "airports.csv"
        file.write_text("lat,lon\n" + "".join(f"{lat},{lon}\n" for lat, lon in places))
        return solve(file)


def run_lkh(costs: Matrix) -> Run:
    scale = LKH_LARGEST_COST / max(map(max, costs))
    rows = "".join(" ".join(str(round(cost * scale)) for cost in row) + "\n" for row in costs)
    header = f"TYPE: TSP\nDIMENSION: {len(costs)}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
    return lkh(f"{header}EDGE_WEIGHT_SECTION\n{rows}", costs, RUNS=LKH_RUNS)


def compare(regions: Sequence[str]) -> None:
    columns = ("Places", "Tourloom, km", "LKH, km", "Gap", "Tourloom, s", "LKH, s", "Off GeographicLib by")
    print_head(f"Default settings beside the best of {LKH_RUNS} runs of LKH", "Airports", *columns)
    for region in regions:
        places = places_in(region)
        costs = geodesics(places)
        ours, theirs = run_tourloom(places), run_lkh(costs)
        true_length = tour_length(costs, ours.order)
        if not math.isclose(ours.length, true_length, rel_tol=LENGTH_TOLERANCE):
            sys.exit(f"error: Tourloom reports {ours.length} m for {region}, and GeographicLib gives {true_length} m")
        print_row(
            region,
            len(places),
            *(f"{run.length / 1000:.1f}" for run in (ours, theirs)),
            f"{true_length / theirs.length - 1:.3%}",
            *(f"{run.seconds:.3f}" for run in (ours, theirs)),
            f"{abs(ours.length / true_length - 1):.0e}",
        )
