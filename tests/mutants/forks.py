"""Running jobs in copies of this process, which have all its imports and cost milliseconds."""

import fcntl
import os
import pickle
import signal
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

_FAR_DESCRIPTOR = 200
"""A fork sends its values by one from here on, since a mutant may write to any low one."""


def in_forks(job, inputs, workers):
    """Each input with the values that `job(input, send)` sent, even if it then crashed.

    An input is taken only when a worker is free, so it may depend on the results so far.
    """
    running = {}
    try:
        for each in inputs:
            scratch = tempfile.TemporaryDirectory(prefix="mutant", ignore_cleanup_errors=True)
            sys.stdout.flush()
            if (pid := os.fork()) == 0:
                _work(job, each, Path(scratch.name))
            running[pid] = each, scratch
            if len(running) == workers:
                yield _next_result(running)
        while running:
            yield _next_result(running)
    finally:
        for pid in running:
            _end_group(pid)


def _work(job, input, scratch):
    try:
        os.setpgid(0, 0)  # so that whatever it starts can be ended with it
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.chdir(scratch)
        os.environ["PYTEST_DEBUG_TEMPROOT"] = str(scratch)
        with (scratch / "sent").open("wb", buffering=0) as near:
            descriptor = fcntl.fcntl(near, fcntl.F_DUPFD_CLOEXEC, _FAR_DESCRIPTOR)
        with open(descriptor, "wb", buffering=0) as file:
            job(input, lambda value: file.write(pickle.dumps(value)))
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _next_result(running):
    while (pid := os.wait()[0]) not in running:
        pass
    _end_group(pid)
    input, scratch = running.pop(pid)
    sent = []
    with scratch, Path(scratch.name, "sent").open("rb") as file, suppress(EOFError):
        while True:
            sent.append(pickle.load(file))
    return input, sent


def _end_group(pid):
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
