"""Running a command on today's code, and on the release that it is compared with.

cpu_seconds(BIN / "npn", "--help")
cpu_seconds(*at_release(BIN / "npn", "--help"))
value_at_release("tests.benchmarks.learner", "some_function", 100)
"""

import atexit
import io
import json
import os
import resource
import shutil
import subprocess
import sys
import tarfile
import tempfile
from functools import cache
from pathlib import Path

RELEASE = "a34589a"
ROOT = Path(__file__).parents[2]
_CALL = """
import importlib, json, sys
module, function, args = json.loads(sys.argv[1])
print(json.dumps(getattr(importlib.import_module(module), function)(*args)))
"""


def at_release(*command, release=RELEASE):
    """The same command, importing the release's three packages and today's `tests`."""
    folder = _checkout(release)
    path = os.pathsep.join(map(str, [folder, folder / "spec", folder / "proofs", ROOT]))
    # Without PYTHONSAFEPATH, `python -c` and `python -m` would find today's `npn` first.
    return ["env", f"PYTHONPATH={path}", "PYTHONSAFEPATH=1", *map(str, command)]


def value_at_release(module, function, *args):
    """What a function of today's benchmarks returns there. It takes and returns JSON values."""
    command = at_release(sys.executable, "-c", _CALL, json.dumps([module, function, args]))
    return json.loads(subprocess.check_output(command).splitlines()[-1])


def cpu_seconds(*command):
    """Of a command that must succeed, with the children that it waits for."""
    before = children_seconds()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
    return children_seconds() - before


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@cache
def _checkout(release):
    folder = Path(tempfile.mkdtemp(prefix="npn-baseline-"))
    atexit.register(shutil.rmtree, folder)
    archive = subprocess.check_output(
        ["git", "archive", release, "npn", "spec", "proofs"], cwd=ROOT
    )
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    # Or the first command would pay for compiling, which today's code has behind it.
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
    return folder
