"""The mutants that no test can notice. The files of `equivalent/` have one reason to each.

An entry is ["function or constant"], then "kind of change" = ["why"], as `make mutants` prints
them. Each survivor needs a reason of its own, so that one hides no other.
"""

import tomllib
from collections import Counter
from pathlib import Path


def key_of(mutant):
    return mutant.piece.name, mutant.kind


def allowed_survivors():
    """How many may survive, by the name of the piece and the kind of change."""
    files = Path(__file__).with_name("equivalent").glob("*.toml")
    return Counter(
        (name, kind)
        for file in files
        for name, kinds in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for kind, reasons in kinds.items()
        for reason in reasons
        if reason
    )


def unexplained(survivors, allowed):
    """Where more of a kind survive than have a reason, all of them: any may be the new one."""
    counts = Counter(map(key_of, survivors))
    return [each for each in survivors if counts[key_of(each)] > allowed[key_of(each)]]


def outdated(survivors, allowed, untried_names):
    """The keys with more reasons than survivors. Of a piece that was not tried, none is known."""
    spare = allowed - Counter(map(key_of, survivors))
    return [(name, kind) for name, kind in spare if name not in untried_names]
