"""No choice can pass for a word that the notation prints."""

import re

import pytest

from npn_spec.language.logic import TRUE, TruthSymbol
from npn_spec.language.notation import statement_text
from npn_spec.language.statement import Statement
from tests.spec.language.support import term

pytestmark = pytest.mark.trusted

TERMS = [
    "(a & True | False).implies(~b)",
    "a.pick(abs(m), ((W | V) & W).size)",
    "f(ZEROS) == f(ONES)",
    "Uniform(a)",
    "i.parent.children.has(j)",
    "g.inputs.weight + g.threshold + g.sum(p.setting(i, m))",
    "i.is_boolean() == (g.is_and() == g.is_or())",
    "i.lowest_common_ancestor(j).holds(g.toward(i))",
    "count_assignments(f)",
]


def text_of(truth, *choices):
    statement = Statement(False, choices, {}, {"conclusion": truth}, TRUE)
    return statement_text(statement, is_boolean=False).removeprefix("  then  ")


def test_a_choice_that_is_named_as_an_operator_is_in_quotes():
    words = {word for each in TERMS for word in re.findall(r"\w\w+", text_of(term(each)))}
    for word in {*words, "bounds"}:
        assert text_of(TruthSymbol(word)) == repr(word)


def test_each_choice_is_introduced_by_its_kind():
    case = term("case")
    case.another_network("o")
    case.integer("k")
    first_line = text_of(TRUE, *case._choices.values()).splitlines()[0]
    assert first_line == (
        "for every other network o; unit g; input i, j; set of inputs V, W; assignment p, q; "
        "assignment for each input A; integer k; number m, n; truth a, b, c"
    )
