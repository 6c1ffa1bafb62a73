"""Each feature from Python, against brute force and figures whose answers are known."""

import copy
import itertools
import math
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest
from support import RECTANGLE, RECTANGLE_TSP, ROOT, scatter

import tourloom
from tourloom import Diagram, Problem, solve


def tour_length(costs: np.ndarray, order: object) -> float:
    return costs[order, np.roll(order, -1)].sum()


def distances(points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points[:, None] - points, axis=2)


def test_small_tours_are_those_of_brute_force() -> None:
    random = np.random.default_rng(1)
    plane, space, matrix = random.random((7, 2)), random.random((7, 3)), random.random((7, 7))
    # The transposed view is in Fortran order.
    cases = [(plane, distances(plane)), (space, distances(space)), (Problem.from_matrix(matrix.T), matrix.T)]
    for problem, costs in cases:
        best = min(tour_length(costs, [0, *rest]) for rest in itertools.permutations(range(1, 7)))
        solution = solve(problem)
        assert solution.length == pytest.approx(best) == tour_length(costs, solution.order)
        assert (solution.order.dtype, solution.flights, solution.prize) == (np.int64, [], None)


def test_each_kind_of_cost() -> None:
    assert Problem.from_places([(0, 0), (0, 1)]).leg(0, 1) == pytest.approx(6378137 * math.pi / 180)
    assert Problem.from_places([(5, 5, 10), (5, 5, 60)]).leg(0, 1) == pytest.approx(50)
    assert Problem.from_tsplib_coordinates([(0, 0, 0), (1, 2, 3)], "MAN_3D").leg(0, 1) == 6
    assert Problem.from_tsplib_coordinates([(0, 0), (1, 1)], "CEIL_2D").leg(0, 1) == 2
    assert Problem.from_tsplib_text(RECTANGLE_TSP).length([0, 1, 2, 3]) == 16
    assert Problem(RECTANGLE, wind=tourloom.Wind(3, 1, from_degrees=270)).leg(0, 2) == pytest.approx(1)
    assert Problem(RECTANGLE, exits={0: (3, 0)}).leg(0, 2) == 1
    assert Problem(RECTANGLE, exits=np.add(RECTANGLE, (1, 0))).leg(0, 2) == 3
    assert Problem([(0, 0, 0), (0, 0, 9)], exits={0: (0, 0, 7)}).leg(0, 1) == 2
    assert Problem(RECTANGLE).plane_points().tolist() == list(map(list, RECTANGLE))


@pytest.mark.parametrize(
    ("route", "length", "order"),
    [
        ({"open": True}, 10, None),
        ({"end": 1, "start": 0}, 11, [0, 3, 2, 1]),
        ({"stop_costs": {1: 6}}, 20, None),
        ({"stop_costs": [1, 2, 3, 4]}, 24, None),
        ({"forbidden_legs": {(0, 2)}}, 14, [0, 3, 1, 2]),
        ({"forbidden_legs": [(0, 3)]}, 14, [0, 2, 1, 3]),
        ({"required_legs": np.array([[0, 1]])}, 16, [0, 1, 2, 3]),
        ({"required_edges": zip([0], [1])}, 16, None),
        ({"budget": 8, "prizes": {3: 5}}, 6, [0, 3]),
        ({"budget": 8, "prizes": [1, 1, 1, 5], "required_stops": {2}}, 8, [0, 2]),
        ({"start": None, "seed": None, "forbidden_legs": [], "prizes": {}, "required_stops": ()}, 14, None),
    ],
)
def test_the_route_obeys(route: dict, length: float, order: list) -> None:
    solution = solve(RECTANGLE, **route)
    assert solution.length == length
    assert order is None or solution.order.tolist() == order


def test_keywords_replace_a_problem_s_own_and_leave_it_alone() -> None:
    problem = Problem(RECTANGLE, start=0, end=1)
    assert solve(problem, end=2).order.tolist() == [0, 3, 1, 2]
    assert not problem.replace(end=None).open
    assert (len(problem), problem.open, problem.start, problem.end) == (4, True, 0, 1)


def test_ranges_and_budgets() -> None:
    problem = Problem(RECTANGLE, range=12)
    flights = solve(problem).flights
    assert sorted((problem.flight_length(order), length) for order, length in flights) == [(6, 6), (12, 12)]
    best = solve(RECTANGLE, budget=8, prizes={3: 5})
    assert (best.prize, best.left_out.tolist()) == (6, [1, 2])
    with pytest.raises(tourloom.InfeasibleError) as raised:
        solve(problem, range=9)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.stops, error.needed, str(error)) == ((1,), 10, str(raised.value))


def test_bounds_proofs_and_endings() -> None:
    points = scatter(60)
    proved = solve(points, exact=True)
    assert (proved.optimal, proved.ending, proved.lower_bound) == (True, "proved", pytest.approx(proved.length))
    assert 0.97 * proved.length < solve(points, bound="always").lower_bound <= proved.length * (1 + 1e-9)
    assert solve(points, bound="never").lower_bound is None
    assert solve(scatter(500), time_limit=0).ending == "time-limit"
    assert solve(scatter(500), stop_at=100).ending == "target-reached"


def test_the_search_s_options_take_effect() -> None:
    def length(**options: object) -> float:
        return solve(scatter(2000), **{"effort": 0.02, **options}).length

    assert length(seed=2**64 - 1, threads=2) == length(seed=2**64 - 1, threads=2) != length(seed=1, threads=2)
    assert length(improve=False) > length(effort=0) > length()
    given = solve(scatter(2000), effort=0.02)
    assert length(improve=False, initial_order=given.order) == pytest.approx(given.length)


@pytest.mark.parametrize("method", ["classic", "gcn", "am", "am-p", "am-d"])
def test_each_method_runs(method: str) -> None:
    solution = tourloom.Solver().solve(scatter(30), method=method, device="cpu")
    assert (solution.method, solution.device) == (method, "cpu")
    assert solution.length == pytest.approx(tour_length(distances(scatter(30)), solution.order))


def test_the_models_options_take_effect() -> None:
    def lengths(**options: object) -> float:
        return sum(solve(scatter(count), improve=False, **options).length for count in range(50, 55))

    wide = lengths(method="gcn", width=64)
    assert wide < lengths(method="gcn", width=1)
    assert wide < lengths(method="gcn", width=64, beam_pick="most-probable")
    assert wide == lengths(method="gcn", width=64, model=ROOT / "models/gcn.onnx")
    assert lengths(method="am", width=8, sample=True) != lengths(method="am", width=8, sample=False)


def test_the_heat_map_favours_the_sides_of_a_polygon() -> None:
    angles = np.random.default_rng(0).uniform(0, 0.1, 30) + np.arange(30) * 2 * math.pi / 30
    edges, probabilities = tourloom.heat_map(np.c_[np.cos(angles), np.sin(angles)])
    is_side = np.isin((edges[:, 0] - edges[:, 1]) % 30, (1, 29))
    assert is_side.sum() == 30
    assert probabilities[is_side].mean() > 0.5 > probabilities[~is_side].mean()


def test_persistence() -> None:
    diagram = pickle.loads(pickle.dumps(Diagram(RECTANGLE)))
    assert (diagram.h0.tolist(), diagram.h1.tolist()) == ([[0, 3], [0, 3], [0, 4]], [[4, 5]])
    assert diagram.landscapes(1, 2, 3, 4, 5).tolist() == [[0, 0.5, 0], [0, 0, 0]]
    assert Diagram(Problem(RECTANGLE), "cech").h1.tolist() == [[2, pytest.approx(2.5)]]
    raised = threading.Event()
    raised.set()
    for ending in {"time_limit": 0}, {"cancel": raised}:
        with pytest.raises(tourloom.UnfinishedError):
            Diagram(RECTANGLE, **ending)
    assert Diagram([]).h1.shape == (0, 2)
    assert len(Diagram(scatter(10_001)).h0) == 10_000


def test_pickles_outlive_the_input(tmp_path: Path) -> None:
    points, file = np.array(RECTANGLE, float), tmp_path / "é.tsp"
    file.write_text(RECTANGLE_TSP, encoding="utf-8-sig")
    route = {"start": 0, "end": 1, "stop_costs": {2: 1}, "initial_order": [0, 2, 3, 1]}
    problems = [Problem(points, **route), Problem.from_tsplib_file(file, **route)]
    points[:] = 0
    file.unlink()
    for problem in problems:
        solver, restored = pickle.loads(pickle.dumps((solve, copy.deepcopy(problem))))
        solution = pickle.loads(pickle.dumps(solver(restored)))
        assert (solution.order.tolist(), solution.length) == ([0, 3, 2, 1], 12)
