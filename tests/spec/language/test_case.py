"""A body's choices, premises and clauses all reach its statement."""

import pytest

from npn_spec.language.case import record
from npn_spec.language.logic import conjuncts
from npn_spec.language.projections import Agree
from tests.spec.language.support import NAMES, refused, symbols

pytestmark = pytest.mark.trusted

NO_TRUTH = "a claim must return a truth built from its choices, or a dict of named ones"
NO_NAME = 'a premise needs a name, as in case.given("fires", f(p))'
FOREIGN = "it uses a value from another claim, or from inside .all() or .where()"


def recorded(source):
    return record(eval(f"lambda case: ({source})", NAMES | {"other": symbols()}))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            "case.network(), case.network()",
            "a claim has one network(); for a second, call another_network(name)",
        ),
        ("case.network(given='flat')", "a network can be given=\"monotone\", but not 'flat'"),
        ("case.input('i')", "call case.network() before choosing any part of it"),
        ("case.bit('a b')", "the name of a choice must be one word, not 'a b'"),
        ("case.bit('a'), case.number('a')", "two choices are named 'a'"),
        ("case.given('', True)", NO_NAME),
        ("case.given(1, True)", NO_NAME),
        ("case.given('x', True), case.given('x', True)", "two premises are named 'x'"),
        ("case.given('x', None)", "expected something true or false, but got NoneType"),
        ("case.mostly(2)", "expected something true or false, but got int"),
        ("True", NO_TRUTH),
        ("{}", NO_TRUTH),
        ("{'a': case.bit('a'), 'm': case.number('m')}", NO_TRUTH),
        ("{1: case.bit('a'), '1': case.bit('b')}", "two clauses are named '1'"),
        ("other['a']", FOREIGN),
        ("case.given('x', other['a']) or case.bit('b')", FOREIGN),
        ("case.mostly(other['a']) or case.bit('b')", FOREIGN),
        ("(case.number('a') >= 0) | other['a']", FOREIGN),
        ("case.network().inputs.all(lambda x: case.mostly(x.is_boolean()) or True)", FOREIGN),
    ],
)
def test_a_faulty_body_is_refused(source, message):
    with refused(message):
        recorded(source)


def test_a_statement_holds_all_that_the_body_said():
    statement = recorded(
        "[a := case.bit('a'), b := case.bit('b'), c := case.bit('c'), case.given('x', a),"
        " case.given('y', b), case.mostly(c), case.mostly(b), {1: c, 'two': a}][-1]"
    )

    def names(truth):
        return [symbol.name for symbol in conjuncts(truth)]

    assert statement.has_network is False
    assert [symbol.name for symbol in statement.choices] == ["a", "b", "c"]
    assert (list(statement.premises), names(statement.premise)) == (["x", "y"], ["a", "b"])
    assert (list(statement.clauses), names(statement.conclusion)) == (["1", "two"], ["c", "a"])
    assert names(statement.lively) == ["c", "b"]
    stronger = statement.without(["x"])
    assert (names(stronger.premise), names(stronger.conclusion)) == (["b"], ["c", "a"])


def test_a_projection_must_mostly_vary():
    statement = recorded("case.project(case.network(), onto=[], at=ONES)(ZEROS)")
    (lively,) = conjuncts(statement.lively)
    assert isinstance(lively.operand, Agree)
    assert (statement.has_network, statement.premises) == (True, {})
    assert list(statement.clauses) == ["conclusion"]
