"""A witness as a pytest file. Whatever came from the user enters it as a Python literal."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from pprint import pformat
from textwrap import indent

from npn_proofs.witnesses.witness import Witness

_TEST = '''"""A counterexample that npn-audit found."""

from pathlib import Path

from npn_proofs.testing import failed_clauses

HERE = Path(__file__).parent
WITNESS = (
{witness}
)


def test_{name}():
    assert failed_clauses({arguments}) {comparison} []
'''


def pytest_text(
    witness: Witness,
    folder: Path,
    claims: Sequence[str],
    learner: str | None,
    models: Sequence[str] = (),
) -> str:
    """A witness that should refute is kept refuting. Any other fails until its cause is mended."""

    def nearby(place: str) -> str:
        file, colon, name = place.rpartition(".py")
        return f"str(HERE / {os.path.relpath(file + colon, folder) + name!r})"

    arguments = ["WITNESS"]
    if claims:
        files = (nearby(each) if each.endswith(".py") else repr(each) for each in claims)
        arguments.append(f"claims=[{', '.join(files)}]")
    if learner is not None:
        arguments.append(f"learner={nearby(learner) if '.py:' in learner else repr(learner)}")
    if models:
        places = (f"HERE / {os.path.relpath(each, folder)!r}" for each in models)
        arguments.append(f"models=[{', '.join(places)}]")
    should_refute = bool(witness.dropped) or witness.claim.expect == "refuted"
    return _TEST.format(
        witness=indent(pformat(witness.to_json(), width=96, sort_dicts=False), "    "),
        name="the_witness_still_refutes" if should_refute else "the_counterexample_is_gone",
        arguments=", ".join(arguments),
        comparison="!=" if should_refute else "==",
    )
