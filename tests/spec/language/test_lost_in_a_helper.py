"""The line that is blamed for a lost clause is the innermost of the user's own."""

import pytest

from npn_spec.language.case import record
from tests.spec.language.support import refused

pytestmark = pytest.mark.trusted


def clauses(first, second):
    return dict([("k", first)], k=second)


def test_a_clause_that_a_helper_loses_is_refused_at_the_helpers_line():
    line = clauses.__code__.co_firstlineno + 1
    with refused(f"two clauses are named 'k'; line {line} drops the first"):
        record(lambda case: clauses(case.bit("a"), case.bit("b")))
