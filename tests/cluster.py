"""A real Dask cluster on loopback, whose processes a test may end."""

import json
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from npn.processes import kill_all
from tests.support import BIN


class Cluster(NamedTuple):
    address: str
    scheduler: psutil.Popen
    workers: list[psutil.Popen]


@contextmanager
def loopback_cluster(workers, *, nannies=False):
    processes = []

    def start(*args):
        command = [BIN / "dask", *args, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        processes.append(psutil.Popen(command, stderr=subprocess.DEVNULL))
        return processes[-1]

    with TemporaryDirectory() as folder:
        try:
            file = Path(folder, "scheduler.json")
            scheduler = start("scheduler", "--port", "0", "--scheduler-file", file)
            while not (file.exists() and file.read_text().endswith("}")):
                assert scheduler.poll() is None
                time.sleep(0.05)
            address = json.loads(file.read_text())["address"]
            options = ["--nthreads", "1", "--local-directory", folder]
            options.append("--nanny" if nannies else "--no-nanny")
            started = [start("worker", address, *options) for _ in range(workers)]
            yield Cluster(address, scheduler, started)
        finally:
            for process in processes:
                if process.poll() is None:
                    kill_all([process, *process.children(recursive=True)])
                process.wait()
