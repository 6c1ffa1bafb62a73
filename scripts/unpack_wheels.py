"""Downloads wheels with pip and unpacks some of their files into a new folder.

The files that we take are native libraries, so any Python fetches the same wheels. The folder
appears whole or not at all, and an interrupted run can simply be repeated.
"""

from __future__ import annotations

import argparse
import fnmatch
import platform
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

WHEEL_PYTHON = "3.11"
WHEEL_PLATFORMS = ("manylinux_2_28", "manylinux_2_27", "manylinux_2_25", "manylinux2014")


def download(requirements: list[str], folder: Path) -> None:
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    command += [f"--dest={folder}", f"--python-version={WHEEL_PYTHON}", "--implementation=cp"]
    command += [f"--platform={name}_{platform.machine()}" for name in WHEEL_PLATFORMS]
    if subprocess.run(command + requirements, check=False).returncode != 0:
        sys.exit(f"error: pip could not download {', '.join(requirements)}")


def unpack(wheels: Path, patterns: list[str], folder: Path) -> None:
    unmatched = set(patterns)
    for wheel in wheels.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            for pattern in patterns:
                for name in fnmatch.filter(archive.namelist(), pattern):
                    archive.extract(name, folder)
                    unmatched.discard(pattern)
    if unmatched:
        sys.exit(f"error: the wheels hold no {', '.join(sorted(unmatched))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--wheels", nargs="+", required=True, metavar="NAME==VERSION")
    parser.add_argument("--files", nargs="+", required=True, metavar="PATTERN")
    arguments = parser.parse_args()
    if platform.system() != "Linux":
        sys.exit(f"error: only Linux is supported, not {platform.system()}")

    scratch = Path(f"{arguments.folder}.partial")
    shutil.rmtree(scratch, ignore_errors=True)
    download(arguments.wheels, scratch)
    unpack(scratch, arguments.files, scratch / "files")
    (scratch / "files").rename(arguments.folder)
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
