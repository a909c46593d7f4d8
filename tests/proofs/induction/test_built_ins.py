"""What is built in keeps its meaning in a query, and no sort can be claimed for an expression."""

import pytest

from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    FALSE,
    TRUE,
    ForAll,
    Function,
    Sort,
    Variable,
    equal,
    ite,
)
from npn_proofs.engines.induction.kernel import by_solver, node
from npn_proofs.engines.induction.printing import query_text
from tests.proofs.induction.support import open_steps, shown

pytestmark = pytest.mark.trusted

m, n = Variable("m", Sort.REAL), Variable("n", Sort.REAL)


def test_z3_knows_what_is_built_in_and_every_sort():
    leaf, plus, _ = map(node, CONSTRUCTORS)
    truths = [~(TRUE & FALSE), equal(ite(TRUE, m, n), m), ~equal(leaf, plus)]
    for truth in truths:
        assert "declare-fun" not in query_text([truth])
    for sort in Sort:
        one = Variable("one", sort)
        truths.append(equal(one, one))
    assert [open_steps(by_solver("it", truth)) for truth in truths] == [[]] * len(truths)


def test_a_quantifier_cannot_pass_for_a_number():
    with pytest.raises(TypeError):
        ForAll(m, m <= n, sort=Sort.REAL)


def test_a_trigger_may_join_a_call_to_a_variable():
    f = Function("f", (Sort.REAL,), Sort.REAL)
    assert shown(ForAll(m, m <= n, (f(m) + n,))) == [
        "(forall ((m Real)) (! (<= m n) :pattern ((f m) n)))"
    ]
