"""The package as a guest: threads, signals, other packages, clusters, and the manual's examples."""

import doctest
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest
from support import RECTANGLE_TSP, ROOT, TIMEOUT_SECONDS, python, scatter

import tourloom
from tourloom import solve

# A solve that only cancelling ends before the tests give up.
LONG = {"time_limit": 2 * TIMEOUT_SECONDS}


def test_progress_comes_on_the_caller_s_thread_and_ends_at_the_result() -> None:
    reports = []
    solution = solve(scatter(500), time_limit=0.2, progress=lambda p: reports.append((p, threading.get_ident())))
    assert {thread for _, thread in reports} == {threading.get_ident()}
    last = reports[-1][0]
    assert (last.length, last.fraction) == (pytest.approx(solution.length), 1)
    assert last.seconds == pytest.approx(solution.seconds, rel=0.5)


def test_what_the_progress_function_raises_ends_the_solve() -> None:
    with pytest.raises(ZeroDivisionError):
        solve(scatter(500), progress=lambda _: 1 / 0, **LONG)
    for worker in [thread for thread in threading.enumerate() if thread.name == "tourloom"]:
        worker.join(TIMEOUT_SECONDS)
        assert not worker.is_alive()


def test_another_thread_runs_during_a_solve_and_cancels_it() -> None:
    cancel = threading.Event()
    threading.Timer(0.1, cancel.set).start()
    solution = solve(scatter(500), cancel=cancel, **LONG)
    assert (solution.ending, sorted(solution.order)) == ("cancelled", list(range(500)))
    assert solve(scatter(500), cancel=cancel).ending == "cancelled"


def test_threads_share_a_problem() -> None:
    problem = tourloom.Problem(scatter(40))

    def order(seed: int) -> list[int]:
        return solve(problem, seed=seed, **({"effort": 0.1} if seed % 2 else {})).order.tolist()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(order, range(100))) == list(map(order, range(100)))


def test_ctrl_c_ends_the_solve_and_python_lives_on() -> None:
    script = f"""
import os, signal, threading, numpy, tourloom
points = numpy.random.default_rng(0).random((500, 2))
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    tourloom.solve(points, **{LONG})
except KeyboardInterrupt:
    print(len(tourloom.solve(points).order))
"""
    assert python("-c", script) == "500\n"


@pytest.mark.parametrize("steps", ["ours(); theirs(); ours()", "theirs(); ours(); theirs()"])
def test_a_model_runs_beside_the_onnxruntime_package(steps: str, tmp_path: Path) -> None:
    script = f"""
def ours():
    import numpy, tourloom
    assert tourloom.solve(numpy.random.default_rng(0).random((30, 2)), method="gcn").method == "gcn"
def theirs():
    import numpy, onnxruntime, onnxruntime.datasets
    session = onnxruntime.InferenceSession(onnxruntime.datasets.get_example("sigmoid.onnx"))
    assert (session.run(None, {{"x": numpy.zeros((3, 4, 5), "f4")}})[0] == 0.5).all()
{steps}
print(open("/proc/self/maps").read())
"""
    assert f"{Path(tourloom.__file__).resolve().parent}/libonnxruntime.so" in python("-c", script, folder=tmp_path)


def test_the_wheel_is_typed_and_tagged_for_its_platform() -> None:
    wheel = metadata.distribution("tourloom")
    assert wheel.version == tourloom.__version__
    assert re.search(r"Root-Is-Purelib: false\nTag: py3-none-manylinux_2_\d\d_\w+\n", wheel.read_text("WHEEL"))
    assert {"py.typed", "LICENSE-MIT", "LICENSE-onnxruntime"} <= {file.name for file in wheel.files}


def test_a_dask_cluster_gives_what_one_process_does(tmp_path: Path) -> None:
    example = ROOT / "bindings/python/examples/dask_batch.py"
    mean = np.mean([solve(points).length for points in np.random.default_rng(0).random((520, 12, 2))])
    printed = python(example, "--problems", 520, "--stops", 12, folder=tmp_path)
    assert printed == f"520 tours of mean length {mean:.9f}\n"


def test_the_manual_s_examples(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("rectangle.tsp").write_text(RECTANGLE_TSP)
    pages = "".join(page.read_text() for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))])
    blocks = re.findall(r"```python\n(.*?)```", pages, re.DOTALL)
    manual = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "the manual", None, 0)
    for failed, attempted in doctest.DocTestRunner().run(manual), doctest.testmod(tourloom):
        assert failed == 0 < attempted
