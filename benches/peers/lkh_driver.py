"""Runs LKH on a TSPLIB file: lkh_driver.py FILE "NAME = VALUE"... It prints "start", then each better tour's cost."""

import sys
from pathlib import Path

from elkai import _elkai

problem = Path(sys.argv[1]).read_text()
print("start", flush=True)
_elkai.solve_problem("\n".join([*sys.argv[2:], "TRACE_LEVEL = 1", "PROBLEM_FILE = :stdin:\n"]), problem)
