"""The mutants that earlier runs have seen noticed, which need not be tried again."""

import hashlib
import json
import os
from collections import Counter

from tests.mutants.pieces import code_of
from tests.mutants.trust import ROOT

KEPT = ROOT / ".mutants"
NOTICED = KEPT / "noticed.json"


def digest(content):
    return hashlib.sha256(content).hexdigest()[:20]


def identities(mutants):
    """For each, a text that stays the same for as long as its piece does."""
    seen, codes = Counter(), {}
    for mutant in mutants:
        piece = mutant.piece
        if piece not in codes:
            codes[piece] = digest(f"{mutant.module} {piece.name} {code_of(piece)}".encode())
        seen[codes[piece]] += 1
        yield f"{codes[piece]} {seen[codes[piece]]} {mutant.kind}"


def digests_of_tests():
    files = (ROOT / "tests").rglob("test_*.py")
    return {str(path.relative_to(ROOT)): digest(path.read_bytes()) for path in files}


def noticed_before():
    """The mutants that were noticed by a file of tests which has not changed since."""
    kept = json.loads(NOTICED.read_text()) if NOTICED.exists() else {}
    tests = set(digests_of_tests().values())
    return {mutant: test for mutant, test in kept.items() if test in tests}


def keep(identities, tests, noticed_by):
    """Add to what is kept, which a run on other files may have written meanwhile."""
    noticed = {identities[k]: tests[test.partition("::")[0]] for k, test in noticed_by.items()}
    draft = NOTICED.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(noticed_before() | noticed))
    draft.replace(NOTICED)
