"""Running a command on today's code, and on the latest release.

cpu_seconds(BIN / "npn", "--help")
cpu_seconds(*at_release(BIN / "npn", "--help"))
"""

import atexit
import io
import os
import resource
import shutil
import subprocess
import sys
import tarfile
import tempfile
from functools import cache
from pathlib import Path

RELEASE = "504dbb4"
ROOT = Path(__file__).parents[2]


def at_release(*command):
    """The same command, importing the release's three packages."""
    folder = release_folder()
    path = os.pathsep.join(map(str, [folder, folder / "spec", folder / "proofs"]))
    # Without PYTHONSAFEPATH, `python -c` and `python -m` would find today's `npn` first.
    return ["env", f"PYTHONPATH={path}", "PYTHONSAFEPATH=1", *map(str, command)]


def cpu_seconds(*command):
    """Of a command that must succeed, with the children that it waits for."""
    before = children_seconds()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
    return children_seconds() - before


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@cache
def release_folder():
    folder = Path(tempfile.mkdtemp(prefix="npn-baseline-"))
    atexit.register(shutil.rmtree, folder)
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    # Or the first command would pay for compiling, which today's code has behind it.
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
    return folder
