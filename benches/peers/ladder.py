"""The ladder: time to 1%, 0.1% and 0.01% above the optimum on one thread, beside the best peer for each.

Every run goes into a journal. So the ladder resumes, and after a rebuild it runs only Tourloom again.
"""

from __future__ import annotations

import hashlib
import json
import math
import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import ladder_plot
from planar import PEERS, Racer
from race import Instance, print_head, print_row
from solvers import BUILT, TOURLOOM, Run, tourloom

INSTANCES = (
    *("kroA100", "lin318", "pcb442", "rat783", "dsj1000", "pr1002", "d1291", "fl1577"),
    *("pr2392", "fl3795", "fnl4461", "rl5915", "pla7397", "usa13509", "d15112", "pla85900"),
)
GAPS = (1.0, 0.1, 0.01)
JOURNAL = BUILT / "peers/ladder.jsonl"
PLOT = BUILT / "peers/ladder.svg"
# A peer is stopped once it has taken this many times as long as the leading peer.
BEHIND = 1.25
# Large instances vary little, so a peer whose run ends at this many times the gap gets no more seeds.
HOPELESS = 2
DROPPED_FROM_STOPS = 4000


@dataclass(frozen=True)
class Entry:
    solver: str
    instance: str
    seed: int
    target: int
    limit: float
    seconds: float
    length: float

    def settles(self, target: int, limit: float) -> bool:
        """Whether this run shows what one with the same seed, and this `target` and `limit`, would do."""
        if self.length <= self.target:
            return self.target == target
        return self.length > target and self.limit >= limit


@dataclass(frozen=True)
class Cell:
    ours: float
    theirs: float
    peer: str
    cap: float

    @property
    def ratio(self) -> float | None:
        """A miss counts as the cap for the peers and as twice the cap for us. None if nobody gets there."""
        if math.isinf(self.ours) and math.isinf(self.theirs):
            return None
        return min(self.theirs, self.cap) / min(self.ours, 2 * self.cap)

    def words(self) -> list[str]:
        ours, theirs = (f"{time:.3g}" if math.isfinite(time) else f">{self.cap:g}" for time in (self.ours, self.theirs))
        return [ours, theirs, self.peer, f"{self.ratio:.3g}" if self.ratio else "-"]


class Ladder:
    def __init__(self, cap: float) -> None:
        self.cap = cap
        self.build = "Tourloom " + hashlib.sha256(TOURLOOM.read_bytes()).hexdigest()[:12]
        self.leaders: dict[Instance, str] = {}
        JOURNAL.touch()
        self.entries = [Entry(**json.loads(line)) for line in JOURNAL.read_text().splitlines()]

    def cell(self, instance: Instance, gap: float) -> Cell:
        times = {"-": math.inf}
        # The sooner the leader runs, the sooner the others are stopped. The leader at the last gap is a good guess.
        for peer in sorted(
            PEERS, key=lambda peer: (peer != self.leaders.get(instance), (peer == "linkern") == (gap < 1))
        ):
            times[peer] = self.median(peer, PEERS[peer], instance, gap, min(self.cap, BEHIND * min(times.values())))
        leader = min(times, key=times.__getitem__)
        self.leaders[instance] = leader if leader != "linkern" else "LKH, POPMUSIC"
        ours = self.median(self.build, lambda instance, *rest: tourloom(instance.file, *rest), instance, gap, self.cap)
        return Cell(ours, times[leader], leader, self.cap)

    def median(self, solver: str, racer: Racer, instance: Instance, gap: float, limit: float) -> float:
        """The median seconds over the seeds, infinite as soon as most have missed the `limit`."""
        target = math.floor(instance.optimum * (1 + gap / 100))
        may_be_dropped = solver in PEERS and instance.stops >= DROPPED_FROM_STOPS
        times = []
        for seed in instance.seeds:
            run = self.run(solver, racer, instance, seed, target, limit)
            times.append(run.seconds if run.length <= target and run.seconds <= limit else math.inf)
            is_hopeless = HOPELESS * gap / 100 < run.length / instance.optimum - 1
            if 2 * times.count(math.inf) > len(instance.seeds) or (may_be_dropped and is_hopeless and seed == 1):
                return math.inf
        return statistics.median(times)

    def run(self, solver: str, racer: Racer, instance: Instance, seed: int, target: int, limit: float) -> Run:
        key = (solver, instance.file.stem, seed)
        for entry in self.entries:
            if (entry.solver, entry.instance, entry.seed) == key and entry.settles(target, limit):
                return Run(entry.seconds, entry.length)
        run = racer(instance, seed, target, limit)
        self.entries.append(Entry(*key, target, limit, run.seconds, run.length))
        with JOURNAL.open("a") as journal:
            print(json.dumps(asdict(self.entries[-1])), file=journal)
        return run


def compare(instances: Sequence[Instance], gaps: Sequence[float], cap: float, afresh: bool) -> None:
    if afresh:
        JOURNAL.unlink(missing_ok=True)
    ladder, times = Ladder(cap), {}
    for gap in gaps:
        print_head(f"Median seconds to {gap:g}%", "Instance", "Tourloom", "Best peer", "Which", "Times as fast")
        cells = {}
        for instance in instances:
            cells[instance] = ladder.cell(instance, gap)
            print_row(instance.file.stem, *cells[instance].words())
        ratios = [cell.ratio for cell in cells.values() if cell.ratio]
        if ratios:
            print(f"\nGeometric mean {statistics.geometric_mean(ratios):.3g}, lowest {min(ratios):.3g}.")
        if unreached := [instance.file.stem for instance, cell in cells.items() if not cell.ratio]:
            print(f"Nobody gets there on {', '.join(unreached)}.")
        times[gap] = [(instance.stops, cell.ours, cell.theirs) for instance, cell in cells.items()]
    ladder_plot.draw(times, PLOT)
    print(f"\nThe plot is in {PLOT}.")
