"""Reading expressions as text, and asking z3 about a theorem."""

import re
from functools import cache

import pytest

from npn_proofs.engines.induction.kernel import obligations
from npn_proofs.engines.induction.printing import query_text
from npn_proofs.smt.solver import NoAnswer, Tactic
from tests.support import solver


def assertions_in(query):
    """As they are printed, but that the first symbol of each name has no number."""
    return re.findall(r"^\(assert (.*)\)$", re.sub(r"\.1\b", "", query), re.MULTILINE)


def shown(*expressions):
    return assertions_in(query_text(expressions))


def refused(error, message):
    return pytest.raises(error, match=f"^{re.escape(message)}$")


@cache
def _z3():
    return solver(Tactic.TRIGGERS_ONLY, seconds=10)


def open_steps(theorem):
    def is_unsat(query):
        try:
            return _z3().propose(query) is None
        except NoAnswer:
            return False

    return [step.shows for step in obligations(theorem) if not is_unsat(step.query)]
