"""Puts the libraries into the wheel, and tags it with the glibc that they need."""

from __future__ import annotations

import os
import platform
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

CHECKOUT = Path(__file__).resolve().parents[2]
LIBRARIES = ("libtourloom.so", "libonnxruntime.so")


def glibc_minor(libraries: list[Path]) -> int:
    needs = subprocess.check_output(["readelf", "--version-info", *libraries], text=True)
    return max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", needs)))


def built() -> Path:
    """The folder of the libraries: that of TOURLOOM_BUILD, or else what `make` builds, as for a git URL."""
    if "TOURLOOM_BUILD" in os.environ:
        return Path(os.environ["TOURLOOM_BUILD"])
    # Through PYTHONPATH an isolated build hides pip, with which make fetches ONNX Runtime.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(["make", f"PYTHON={sys.executable}"], cwd=CHECKOUT, env=environment, check=True)
    return CHECKOUT / "target/release"


class AddLibraries(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        folder = built()
        libraries = [folder / name for name in LIBRARIES]
        files = {str(library): f"tourloom/{library.name}" for library in libraries}
        licence = max(CHECKOUT.glob(".deps/onnxruntime-*/onnxruntime/LICENSE"))
        files[str(licence)] = "tourloom/licenses/LICENSE-onnxruntime"
        build_data["force_include"].update(files)
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-manylinux_2_{glibc_minor(libraries)}_{platform.machine()}"
