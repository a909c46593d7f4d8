"""Mutate the trusted modules, and fail if a mutant survives that has no stated reason."""

import argparse
import ast
import os
import signal
import sys
from functools import partial
from pathlib import Path

from tests.mutants.changes import mutants_of
from tests.mutants.exemptions import allowed_survivors, key_of, outdated, unexplained
from tests.mutants.forks import in_forks
from tests.mutants.noticed import KEPT, digests_of_tests, identities, keep, noticed_before
from tests.mutants.pieces import code_at, code_of, pieces_of
from tests.mutants.trials import Trials
from tests.mutants.trust import ROOT, path_of, trusted_modules

PATIENCE = 5


def options():
    parser = argparse.ArgumentParser(prog="python -m tests.mutants", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="files or folders; by default, all")
    parser.add_argument("--since", metavar="COMMIT", help="only code that has changed since")
    parser.add_argument("--tests", default="tests", help="where to look for the marked tests")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--seconds", type=float, default=2, help="of tests, to each mutant")
    parser.add_argument("--count", action="store_true", help="only count the mutants")
    return parser.parse_args()


def chosen_mutants(files, since):
    """The mutants, and the names of the pieces that were left out."""
    # grimp starts threads, and a later fork that used it again would wait for them for ever.
    ((_, [modules]),) = in_forks(lambda _, send: send(trusted_modules()), [None], 1)
    within = [file.resolve() for file in files] or [ROOT]
    for place in within:
        if not any(path_of(module).is_relative_to(place) for module in modules):
            sys.exit(f"{place} has no trusted module")
    old = code_at(since) if since else set()
    mutants, left_out = [], set()
    for module in modules:
        is_asked_for = any(map(path_of(module).is_relative_to, within))
        for piece in pieces_of(path_of(module).read_bytes()):
            if is_asked_for and not (old and code_of(piece) in old):
                mutants += mutants_of(module, piece)
            else:
                left_out.add(piece.name)
    return mutants, left_out


def prepare_for_forks():
    KEPT.mkdir(exist_ok=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the forks are ended too
    signal.signal(signal.SIGINT, signal.default_int_handler)  # even in a shell's background job
    sys.dont_write_bytecode, sys.pycache_prefix = False, str(KEPT / "bytecode")
    os.environ |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}


def seconds_for(allowed, usual, mutant):
    """One that should not survive gets longer, so that a slow test is not passed over."""
    return usual * (1 if allowed[key_of(mutant)] else PATIENCE)


def main():
    asked = options()
    mutants, left_out = chosen_mutants(asked.files, asked.since)
    noticed = noticed_before()
    every = zip(identities(mutants), mutants, strict=True)
    new = {identity: mutant for identity, mutant in every if identity not in noticed}
    print(f"{len(mutants)} mutants, of which {len(new)} are still to be tried", flush=True)
    if asked.count or not mutants:
        return 0
    prepare_for_forks()
    allowed = allowed_survivors()
    seconds = partial(seconds_for, allowed, asked.seconds)
    keeping = partial(keep, list(new), digests_of_tests())
    trials = Trials(list(new.values()), asked.tests.split(), asked.jobs, seconds, keeping)
    if new:
        trials.run()

    survivors = [mutant for k, mutant in enumerate(new.values()) if k not in trials.noticed_by]
    faults = [f"fails with no mutant: {test}" for test in trials.broken]
    for each in unexplained(survivors, allowed):
        place = f"{path_of(each.module).relative_to(ROOT)}:{each.node.lineno}"
        change = f"{ast.unparse(each.node)[:70]}  ->  {each.becomes[:70]}"
        faults.append(f"survives: {place}: [{each.piece.name}] {each.kind}: {change}")
    for name, kind in outdated(survivors, allowed, left_out):
        faults.append(f"has a reason, but does not survive: [{name}] {kind}")
    print(*faults, f"{len(survivors)} survive; {len(faults)} to be mended", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
