"""Whole-process time to a gap on planar TSPLIB instances, with one thread."""

from __future__ import annotations

import math
from collections.abc import Sequence

from race import Instance, Ratios, median_time, print_head, print_row, show_seconds
from solvers import PLANAR_PEERS, tourloom

INSTANCES = (
    *("kroA100", "lin318", "pcb442", "rat783", "dsj1000", "pr1002", "d1291", "fl1577"),
    *("pr2392", "fl3795", "fnl4461", "rl5915", "pla7397", "usa13509", "d15112", "pla85900"),
)


def compare(instances: Sequence[Instance], gap_percent: float, cap: float) -> None:
    ratios = {peer: Ratios(cap) for peer in PLANAR_PEERS}
    columns = [column for peer in PLANAR_PEERS for column in (peer, "Ratio")]
    print_head(f"Median seconds to {gap_percent:g}% above the optimum", "Instance", "Tourloom", *columns)
    for instance in instances:
        target = math.floor(instance.optimum * (100 + gap_percent) / 100)
        # Solvers take turns, so that a change in the machine's load falls on all alike.
        racers = [tourloom, *PLANAR_PEERS.values()]
        turns = [[racer(instance.file, seed, target, cap) for racer in racers] for seed in instance.seeds]
        ours, *theirs = (median_time(runs, target) for runs in zip(*turns))
        cells = [cell for ratio, time in zip(ratios.values(), theirs) for cell in ratio.add(ours, time)]
        print_row(instance.file.stem, show_seconds(ours, cap), *cells)
    for peer, ratio in ratios.items():
        ratio.print_mean(peer)
