"""A named part is shown under its name, with a definition that is true of every call."""

import pickle

import pytest

from npn.errors import InvalidInput
from npn_spec import ONES, claim, named
from npn_spec.language.base import subterms
from npn_spec.language.case import record
from npn_spec.language.notation import statement_text

pytestmark = pytest.mark.trusted


def shown(body):
    """The lines below the choices."""
    return [line.strip() for line in claim("my")(body).formula.splitlines()[1:]]


def start(case):
    return case.network(), case.input("x"), case.assignment("p"), case.assignment("q")


def rises(f, p, q):
    return f(p).implies(f(q))


def test_naming_changes_no_term():
    def classes(helper):
        def body(case):
            f, _, p, q = start(case)
            return helper(f, p, q) & helper(f, q, ONES)

        return [type(term) for term in subterms(*record(body).terms)]

    assert classes(named(rises)) == classes(rises)


def test_calls_share_the_most_general_definition_even_after_pickling():
    def body(case):
        f, _, p, q = start(case)
        return named(rises)(f, p, p) & named(rises)(f, q, ONES) & named(rises)(f, q, p)

    assert shown(body) == [
        "then  rises(p, p) and rises(q, ones) and rises(q, p)",
        "where rises(p, q) is f(p) implies f(q)",
    ]
    copy = pickle.loads(pickle.dumps(record(body)))
    assert statement_text(copy, is_boolean=False) == claim("my")(body).formula


def test_calls_that_mean_different_things_get_different_names():
    def body(case):
        f, x, p, q = start(case)

        def lowering(at):
            @named
            def survives(y):
                return f(at.setting(y, 0))

            return survives(x)

        return lowering(p) | lowering(q)

    assert shown(body) == [
        "then  survives(x) or survives'(x)",
        "where survives(y) is f(p[y := 0])",
        "where survives'(y) is f(q[y := 0])",
    ]


def test_no_parameter_or_name_hides_a_choice():
    def body(case):
        f, _, chosen, q = start(case)

        @named
        def x(p):
            return f(p) == f(chosen)

        return x(q)

    assert shown(body) == ["then  x'(q)", "where x'(p2) is f(p2) = f(p)"]


def test_no_parameter_hides_a_word_of_the_notation():
    @named
    def below(f, ones):
        return f(ones).implies(f(ONES))

    definition = shown(lambda case: below(case.network(), case.assignment("p")))[-1]
    assert definition == "where below(ones2) is f(ones2) implies f(ones)"


def test_a_part_that_reads_a_bound_variable_unseen_is_written_out():
    def body(case):
        f, _, p, _ = start(case)

        def matters(y):
            @named
            def off(at):
                return f(at.setting(y, 0))

            return off(p)

        return f.inputs.all(matters)

    assert shown(body) == ["then  for all x2 in inputs(f): f(p[x2 := 0])"]


def test_a_plain_argument_has_a_definition_for_each_value():
    @named
    def heavy(x, least):
        return x.weight >= least

    def body(case):
        _, x, _, _ = start(case)
        return heavy(x, 1) | heavy(x, 2)

    assert shown(body)[1:] == [f"where heavy(x, {n}) is weight(x) >= {n}" for n in (1, 2)]


def test_the_languages_own_helpers_are_named():
    def body(case):
        f, x, p, _ = start(case)
        f_p = case.project(f, onto=f.inputs, at=p)
        return f_p.depends_on(x).implies(f_p.depends_on(case.input("y")))

    clause, definition = shown(body)
    assert clause == "then  depends_on(x) implies depends_on(y)"
    assert definition.startswith("where depends_on(x) is x in inputs(f) and ")


@pytest.mark.parametrize("helper", ["a name", lambda p: p])
def test_only_a_function_with_a_name_can_be_named(helper):
    with pytest.raises(InvalidInput):
        named(helper)
