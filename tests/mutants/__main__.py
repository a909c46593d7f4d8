"""Mutate the trusted files, and fail if a mutant survives that has no stated reason.

`python -m tests.mutants [PART ...]` takes the parts of `parts.py`; by default, all. Results for
unchanged code and tests are kept in `.mutants`, so a second run is quick.
"""

import signal
import subprocess
import sys
import tomllib
from collections import Counter
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from mutmut.configuration import reset_config
from mutmut.mutation.data import SourceFileMutationData
from mutmut.mutation.diff_apply import get_diff_for_mutant
from mutmut.stats import status_by_exit_code

from tests.mutants.parts import PREFIXES, ROOT
from tests.mutants.workspace import prepare

NOTICED = {"killed", "timeout", "segfault", "aborted"}


class Survivor(NamedTuple):
    """A mutant by what it changes, since mutmut's numbers shift with every edit."""

    function: str
    becomes: str


def survivor_of(name, path):
    module, _, mangled = name.partition("__mutmut_")[0].rpartition(".")
    function = mangled.removeprefix("x_").removeprefix("xǁ").replace("ǁ", ".")
    lines = get_diff_for_mutant(name, path=path).splitlines()[2:]
    added = [line[1:].strip() for line in lines if line.startswith("+")]
    removed = [line[1:].strip() for line in lines if line.startswith("-")]
    becomes = " ".join(added) or f"without {' '.join(removed)}"
    return Survivor(f"{module.partition('.')[2]}.{function}", becomes)


def results(folder):
    """How many mutants ended in each way, and those that no test noticed."""
    counts, survivors = Counter(), []
    with chdir(folder):
        reset_config()
        for meta in sorted(Path("mutants").rglob("*.py.meta")):
            data = SourceFileMutationData(path=meta.relative_to("mutants").with_suffix(""))
            data.load()
            for name, exit_code in data.exit_code_by_key.items():
                is_aborted = exit_code == -signal.SIGABRT  # as z3 is, by a query that is None
                status = "aborted" if is_aborted else status_by_exit_code[exit_code]
                counts[status] += 1
                if status not in NOTICED:
                    survivors.append(survivor_of(name, data.path))
    return counts, survivors


def explained(part):
    """The survivors that `equivalent.toml` gives a reason for."""
    text = (ROOT / "tests/trusted" / part / "equivalent.toml").read_text(encoding="utf-8")
    return {
        Survivor(function, becomes)
        for function, reasons in tomllib.loads(text).items()
        for becomes, reason in reasons.items()
        if reason
    }


def is_clean(part):
    folder = prepare(part)
    with (folder / "log").open("w") as log:
        run = subprocess.run([sys.executable, "-m", "mutmut", "run"], cwd=folder, stdout=log)
    if run.returncode != 0:
        print(f"{part}: mutmut failed; see {folder / 'log'}")
        return False
    counts, survivors = results(folder)
    reasons = explained(part)
    unexplained = [each for each in survivors if each not in reasons]
    outdated = sorted(reasons - set(survivors))
    for each in unexplained:
        print(f"survives: {each.function}: {each.becomes}")
    for each in outdated:
        print(f"has a reason, but does not survive: {each.function}: {each.becomes}")
    ends = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    print(f"{part}: {counts.total()} mutants: {ends}; {len(unexplained)} unexplained", flush=True)
    return counts.total() > 0 and not unexplained and not outdated


if __name__ == "__main__":
    verdicts = [is_clean(part) for part in sys.argv[1:] or PREFIXES]
    sys.exit(0 if all(verdicts) else 1)
