"""Runs Tourloom beside other solvers, and prints Markdown tables. Start it with `make bench-peers ARGS=...`."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Collection, Sequence

import airports
import asymmetric
import batches
import defaults
import ladder
import proofs
import quality
import scale
from race import Instance, tsplib_instances

DEFAULT_CAP_SECONDS = 20.0
MODES = {
    "ladder": "time to three gaps beside linkern, LKH and GA-EAX (default)",
    "optima": "the TSPLIB optima that a minute finds",
    "threads": "time to 0.1% on one thread and on two",
    "defaults": "default settings beside the peers",
    "scale": "millions of stops, and degenerate layouts",
    "limits": "how well a time limit and a cancel hold",
    "asymmetric": "beside LKH",
    "airports": "beside LKH",
    "persistence": "beside GUDHI and Ripser",
    "range": "several flights beside PyVRP",
    "budget": "the most prize beside OR-Tools, and beside proved optima",
    "batch": "10,000 problems of 100 stops beside linkern",
    "batch-threads": "each method on one thread and on two",
    "batch-stream": "the memory that a million problems take",
    "proofs": "uniform instances beside Concorde",
    "published-proofs": "every published uniform instance",
    "tsplib-proofs": "beside Concorde",
    "bounds": "the Held-Karp bound on TSPLIB",
    "slides": "our methods, Concorde and OR-Tools on uniform instances",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    modes = "; ".join(f"{mode}: {about}" for mode, about in MODES.items())
    parser.add_argument("mode", nargs="?", choices=MODES, default="ladder", help=modes)
    parser.add_argument("--count", type=int, metavar="N", help="uniform instances of each size")
    parser.add_argument("--instances", nargs="+", metavar="NAME", help="these in place of the mode's own list")
    parser.add_argument("--gaps", nargs="+", type=float, default=ladder.GAPS, metavar="PERCENT", help="of the ladder")
    parser.add_argument("--afresh", action="store_true", help="forget the ladder's earlier runs")
    cap = "the most that one timed run takes (default: %(default)g)"
    parser.add_argument("--cap", type=float, default=DEFAULT_CAP_SECONDS, metavar="SECONDS", help=cap)
    arguments = parser.parse_args()

    def chosen(known: Collection[str], default: Collection[str]) -> Sequence[str]:
        names = list(arguments.instances or default)
        if unknown := [name for name in names if name not in known]:
            parser.error(f"{', '.join(unknown)} is not among {', '.join(known)}")
        return names

    def tsplib(default: Callable[[Instance], bool], suffixes: Collection[str] = (".tsp",)) -> list[Instance]:
        known = {name: instance for name, instance in tsplib_instances().items() if instance.file.suffix in suffixes}
        return [known[name] for name in chosen(known, [name for name in known if default(known[name])])]

    # Some peers take seconds to load, so only their own mode imports them.
    if arguments.mode == "persistence":
        import persistence

        persistence.compare()
    elif arguments.mode == "range":
        import ranges

        ranges.compare()
    elif arguments.mode == "budget":
        import budgets

        budgets.compare()
    elif arguments.mode == "slides":
        import slides

        slides.compare(arguments.count)
    elif arguments.mode == "batch":
        batches.race(arguments.count)
    elif arguments.mode == "batch-threads":
        batches.scaling()
    elif arguments.mode == "batch-stream":
        batches.stream(arguments.count)
    elif arguments.mode == "optima":
        quality.find_optima(tsplib(lambda instance: instance.stops <= quality.MOST_STOPS_SOLVED))
    elif arguments.mode == "threads":
        quality.compare_threads(tsplib(lambda instance: instance.stops in quality.THREADED_STOPS), arguments.cap)
    elif arguments.mode == "defaults":
        defaults.compare(arguments.count)
    elif arguments.mode == "scale":
        scale.compare()
    elif arguments.mode == "limits":
        scale.check_limits()
    elif arguments.mode == "proofs":
        proofs.race_uniform(arguments.count)
    elif arguments.mode == "published-proofs":
        proofs.prove_published(arguments.count)
    elif arguments.mode == "tsplib-proofs":
        proofs.race_tsplib(tsplib(lambda instance: instance.stops <= proofs.MOST_STOPS_PROVED), arguments.cap)
    elif arguments.mode == "bounds":
        proofs.bound_tsplib(tsplib(lambda _: True, (".tsp", ".atsp")))
    elif arguments.mode == "airports":
        airports.compare(chosen(airports.REGIONS, airports.REGIONS))
    elif arguments.mode == "asymmetric":
        asymmetric.compare(tsplib(lambda _: True, (".atsp",)), arguments.cap)
    else:
        instances = tsplib(lambda instance: instance.file.stem in ladder.INSTANCES)
        ladder.compare(instances, arguments.gaps, arguments.cap, arguments.afresh)


if __name__ == "__main__":
    main()
