"""Which parts get a definition, what its parameters are, and when two calls share one."""

import pytest

from npn_spec import ONES, ZEROS, named
from npn_spec.language.logic import FALSE, TRUE, all_of
from npn_spec.language.loops import loop_completes
from npn_spec.language.naming import noting_parts
from npn_spec.language.notation import Notation
from npn_spec.language.rows import IntegerSymbol, ModelHandle, RowSymbol
from npn_spec.language.statement import Statement
from tests.spec.language.support import symbols
from tests.spec.small_models import given, steps

pytestmark = pytest.mark.trusted

CHOSEN = symbols()
case, f, g, i, j, W, p, q, A, m, n, a, b = (CHOSEN[x] for x in ["case", *"fgijWpqAmnab"])
EQUAL = "for all v: g(p[W := v]) = f(p[W := v])"
BOTTOM = "is_bottom_level(u) is inputs(u) subset of children(u)"
SIBLING = "is_sibling_of(x, other) is x != other and parent(x) = parent(other)"


def called(name, function):
    function.__name__ = name
    return named(function)


def h(function):
    """The function, as a named helper `h`."""
    return called("h", function)


def shown(build, choices=None):
    """The text of the term that is built, and then each definition."""
    with noting_parts() as parts:
        term = build()
    choices = case._choices.values() if choices is None else choices
    notation = Notation(Statement(True, tuple(choices), {}, {"it": term}, TRUE, parts=tuple(parts)))
    return [notation.of_part(term), *notation.definitions]


def check(table):
    for build, *lines in table:
        assert shown(build) == lines


def test_a_term_of_any_kind_can_be_a_parameter():
    check(
        [
            (lambda: h(lambda t: ~t)(a), "h(a)", "h(t) is not t"),
            (lambda: h(lambda t: t + 1)(m), "h(m)", "h(t) is t + 1"),
            (lambda: h(lambda t: t.parent)(i), "h(i)", "h(t) is parent(t)"),
            (lambda: h(lambda t: t.children)(g), "h(g)", "h(t) is children(t)"),
            (lambda: h(lambda t: t.size)(W), "h(W)", "h(t) is size(t)"),
            (lambda: h(lambda t: t[i])(p), "h(p)", "h(t) is t[i]"),
            (lambda: h(lambda t: t[i])(A), "h(A)", "h(t) is t[i]"),
        ]
    )


def test_what_the_claim_also_uses_as_itself_gets_no_name():
    check(
        [
            (lambda: h(lambda: TRUE)(), "true"),
            (lambda: h(lambda: FALSE)(), "false"),
            (lambda: h(lambda: ONES)(), "ones"),
            (lambda: h(lambda: ZEROS)(), "zeros"),
            (lambda: h(lambda: a)(), "a"),
            (lambda: h(lambda: f)(), "f"),
            (lambda: h(lambda s, t: t)(a, ~b), "not b"),
            (lambda: h(lambda: case.project(g, onto=W, at=p))().equals(f), EQUAL),
        ]
    )


def test_only_arguments_that_a_reader_needs_are_shown():
    check(
        [
            (lambda: h(lambda s, t: ~s)(a, b), "h(a)", "h(s) is not s"),
            (lambda: h(lambda s, t: ~s)(a, [1]), "h(a)", "h(s) is not s"),
            (lambda: h(lambda s, t: ~s)(a, "x"), "h(a, 'x')", "h(s, 'x') is not s"),
            (lambda: h(lambda s, t: s(t))(f, ONES), "h(ones)", "h(ones) is f(ones)"),
            (lambda: g.is_bottom_level(), "is_bottom_level(g)", BOTTOM),
            (lambda: i.is_sibling_of(j), "is_sibling_of(i, j)", SIBLING),
        ]
    )


def test_a_part_may_read_all_the_choices():
    assert shown(lambda: h(lambda: f(p))(), [p]) == ["h", "h is f(p)"]


def test_a_name_is_kept_wherever_the_part_stands():
    row, whole = RowSymbol("r", given(steps(False, True))), IntegerSymbol("n")
    inner = called("inner", lambda t: t.weight)
    loop = {"stop": lambda s, k: f(s), "step": lambda s, k: s, "invariant": lambda s, done: a}
    check(
        [
            (lambda: a & h(lambda: ~b)(), "a and h", "h is not b"),
            (lambda: row.setting("age", h(lambda: whole + 1)()), 'r["age" := h]', "h is n + 1"),
            (
                lambda: h(lambda t: inner(t) + 1)(i),
                *("h(i)", "inner(t) is weight(t)", "h(t) is inner(t) + 1"),
            ),
            (
                lambda: h(lambda t: loop_completes(over=t, start=p, **loop))(W),
                *("h(W)", "h(t) is never_stops(s := p; for k in t: stop if f(s); s := s)"),
            ),
        ]
    )


def test_a_part_inside_another_brings_its_variables_along():
    def all_heavy(inputs):
        inner = called("inner", lambda t: t.weight)
        return inputs.all(lambda x: h(lambda: inner(x) >= 1)())

    assert shown(lambda: all_heavy(W)) == ["for all x in W: inner(x) >= 1", "inner(t) is weight(t)"]


def test_what_is_said_of_another_network_is_written_out():
    other = symbols()["case"].another_network("o")
    assert shown(other.is_bottom_level) == ["in o: inputs(o) subset of children(o)"]


def test_of_a_projection_only_what_differs_between_the_calls_is_an_argument():
    def at(values):
        return case.project(g, onto=W, at=values)

    top, low = h(lambda s: s(ONES)), called("low", lambda s: s(ZEROS))
    check(
        [
            (lambda: top(at(p)) | top(at(q)), "h(p) or h(q)", "h(at) is g(at[W := 1])"),
            (
                lambda: top(at(p)) | low(at(q)),
                *("h or low", "h is g(p[W := 1])", "low is g(q[W := 0])"),
            ),
            (
                lambda: W.all(lambda x: top(at(A[x]))),
                *("for all x in W: h(A[x])", "h(at) is g(at[W := 1])"),
            ),
            (
                lambda: h(lambda s, t: s(t))(at(p.setting(i, 1)), p),
                *("h(p)", "h(t) is g(p[i := 1][W := t])"),
            ),
        ]
    )
    reads_all = case.project(f, onto=[], at=p.when(f(p), otherwise=ONES))
    assert shown(lambda: top(reads_all), [p])[0] == "h"


def test_calls_share_a_definition_only_if_they_have_one_name_and_one_body():
    ending_in_x, both = called("aX", lambda t: t >= 2), h(lambda s, t: f(s) & f(t))
    check(
        [
            (lambda: ending_in_x(m) | ending_in_x(n), "aX(m) or aX(n)", "aX(t) is t >= 2"),
            (
                lambda: h(lambda t: ~t)(a) | called("k", lambda t: ~t)(b),
                *("h(a) or k(b)", "h(t) is not t", "k(t) is not t"),
            ),
            (
                lambda: h(lambda t: ~t)(a) | h(lambda s, t: s & t)(a, b),
                *("h(a) or h(a, b)", "h(t) is not t", "h(s, t) is s and t"),
            ),
            (
                lambda: h(lambda: all_of([a]))() | h(lambda: a & b)(),
                *("h or h'", "h is a", "h' is a and b"),
            ),
            (
                lambda: h(lambda: a | b)() | h(lambda: a & b)(),
                *("h or h'", "h is a or b", "h' is a and b"),
            ),
            (
                lambda: h(lambda t: f(t))(ONES) | h(lambda t: g(t))(ONES),
                *("h(ones) or h'(ones)", "h(ones) is f(ones)", "h'(ones) is g(ones)"),
            ),
            (
                lambda: both(p, ONES) | both(ONES, q),
                "h(p, ones) or h'(ones, q)",
                *("h(s, ones) is f(s) and f(ones)", "h'(ones, t) is f(ones) and f(t)"),
            ),
        ]
    )


def test_the_first_call_that_is_shown_gets_the_plain_name():
    def backwards():
        first, second = h(lambda: ~a)(), h(lambda: ~b)()
        return second & first

    assert shown(backwards) == ["h and h'", "h is not b", "h' is not a"]


def test_a_call_that_a_helper_makes_of_itself_keeps_its_name():
    def both():
        inner = []

        @h
        def helper(s, t):
            if s is t:
                return ~s
            inner.append(helper(s, s))
            return inner[0] & t

        outer = helper(a, b)
        return inner[0] | outer

    assert shown(both) == ["h(a, a) or h'(a, b)", "h(s, s) is not s", "h'(s, t) is h(s, s) and t"]


def test_parts_about_a_numeric_class_are_told_apart():
    handle = ModelHandle(model := given(steps(1, 2), name="tier"))
    rows = RowSymbol("r", model), RowSymbol("s", model)
    tier, fresh = handle(rows[0]), h(lambda row: handle(rows[0]) + 1)
    above = h(lambda t: tier >= t)
    choices = [*rows, m, n]
    assert shown(lambda: above(m) | above(n), choices) == ["h(m) or h(n)", "h(t) is tier(r) >= t"]
    text, *definitions = shown(lambda: fresh(0) + fresh(0), choices)
    assert {each.partition(" is ")[2] for each in definitions} == {"tier(r) + 1"}
    assert text.startswith("h(0) + h")


def test_only_a_term_is_noted_and_only_while_a_body_is_recorded():
    with noting_parts() as parts:
        h(lambda: [a])()
    h(lambda: ~a)()
    assert parts == []


def test_the_operands_of_a_term_are_those_that_are_written():
    both, other = h(lambda: a & b), symbols()["case"].another_network("o")
    with noting_parts() as parts:
        pair, negation, of_other = both(), h(lambda: ~a)(), other.is_and()
    equation, implication, either, first = m == n, a.implies(b), a | b, f(p)
    notation = Notation(Statement(True, (a, b), {}, {}, TRUE, parts=tuple(parts)))
    for term, sides in [
        (~a, [a]),
        (~(a & b), [a, b]),
        (~pair, [pair]),
        (equation, [m, n]),
        (implication, [a, b]),
        (negation | b, [negation, b]),
        (first, [f, p]),
        (of_other, []),
        (first & (a & b), [first, a, b]),
        (first & pair & equation, [first, pair, equation]),
        (first | implication, [first, implication]),
        (first & either, [first, either]),
    ]:
        assert list(map(id, notation.sides_of(term))) == list(map(id, sides))


def test_a_variable_from_around_a_part_gets_a_letter_of_its_kind():
    notation = Notation(Statement(True, (), {}, {}, TRUE))
    assert notation.of_part_for_each(g.weight, g) == ("weight(u)", "u")
    assert notation.of_part_for_each(i.weight, i) == ("weight(x)", "x")
