"""The mutants that no test can notice. `equivalent.toml` has one reason to each."""

import tomllib
from collections import Counter
from pathlib import Path


def key_of(mutant):
    return mutant.piece.name, mutant.kind


def allowed_survivors():
    """How many may survive, by the name of the piece and the kind of change."""
    text = Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8")
    return Counter(
        (name, kind)
        for name, kinds in tomllib.loads(text).items()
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
