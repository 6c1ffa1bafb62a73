"""Many small problems in one process: beside linkern, on two threads, and a million in a stream."""

from __future__ import annotations

import cmath
import random
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import uniform
from race import print_head, print_row
from solvers import BUILT, TOURLOOM
from uniform import Batch, Points

RACE_COUNT = 10_000
# For each stop, which is linkern's own default.
KICKS = 1
# Each method is timed on as many problems as take one thread about this long, and the best of the rounds counts.
SCALING_SECONDS = 1.0
SCALING_ROUNDS = 3
SCALING_FLAGS = {
    "classic": "",
    "gcn": "",
    **dict.fromkeys(("am", "am-p", "am-d"), "--no-improve --width 1"),
}
STREAM_COUNT = 1_000_000


def turned(points: Points, rng: random.Random) -> Points:
    """The same problem at another angle and in another order, so with the same shortest tour."""
    turn = cmath.exp(1j * rng.uniform(0, cmath.tau))
    places = [(complex(*point) - (0.5 + 0.5j)) * turn + (1 + 1j) for point in rng.sample(points, len(points))]
    return [(place.real, place.imag) for place in places]


def linkern(instances: Sequence[Points], kicks: float = KICKS) -> Batch:
    with uniform.written(instances) as folder:
        return uniform.measured(
            instances, *uniform.run_all([BUILT / "peers/linkern_batch", uniform.SET, kicks], folder)
        )


def processor_seconds() -> float:
    """What this program's children have used so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def race(count: int | None) -> None:
    count, rng = count or RACE_COUNT, random.Random(1)
    published, lengths = uniform.published(100, count)
    instances = [turned(published[index % len(published)], rng) for index in range(count)]
    optima = [lengths[index % len(published)] for index in range(count)]
    solvers: dict[str, Callable[[Sequence[Points]], Batch]] = {
        "Tourloom, default": uniform.tourloom,
        "linkern": linkern,
    }
    print_head(f"{count} problems of 100 stops, on one thread", "Solver", "Processor seconds", "Mean gap")
    for name, solver in solvers.items():
        before = processor_seconds()
        gap = statistics.fmean(length / optimum - 1 for length, optimum in zip(solver(instances).lengths, optima))
        print_row(name, f"{processor_seconds() - before:.1f}", f"{gap:.4%}")


def scaling() -> None:
    print_head("Problems of 100 stops a second", "Method", "One thread", "Two threads", "Ratio")
    for method, more in SCALING_FLAGS.items():
        flags = ["--method", method, *more.split()]
        trial = uniform.generated(100, 50)
        instances = uniform.generated(
            100, round(SCALING_SECONDS * len(trial) / uniform.tourloom(trial, *flags).seconds)
        )
        rounds = [[uniform.tourloom(instances, *flags, threads=n) for n in (1, 2)] for _ in range(SCALING_ROUNDS)]
        if any(batch.lengths != rounds[0][0].lengths for pair in rounds for batch in pair):
            raise ValueError(f"the threads change the tours of {method}")
        one, two = (len(instances) / min(batch.seconds for batch in runs) for runs in zip(*rounds))
        print_row(" ".join([method, more]).strip(), f"{one:.0f}", f"{two:.0f}", f"{two / one:.2f}")


def stream(count: int | None) -> None:
    count, rng = count or STREAM_COUNT, random.Random(20)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, uniform.SET)
        with file.open("w") as lines:
            lines.writelines(" ".join([f"{rng.random():.6f}" for _ in range(40)]) + "\n" for _ in range(count))
        start, solved, peak = time.perf_counter(), 0, "0"
        with subprocess.Popen([TOURLOOM, "solve", file, "--json"], stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            while results := process.stdout.read(1 << 20):
                solved += results.count(b"\n")
                # The rusage of a child would count this program's own peak, from before the exec.
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = next((line.split()[1] for line in status.splitlines() if line.startswith("VmHWM")), peak)
        seconds = time.perf_counter() - start
    if process.returncode != 0 or solved != count:
        raise ValueError(f"{solved} of {count} problems were solved")
    print_head("Problems of 20 stops from one file, on all cores", "Problems", "Seconds", "Peak MiB")
    print_row(count, f"{seconds:.1f}", f"{int(peak) / 1024:.0f}")
