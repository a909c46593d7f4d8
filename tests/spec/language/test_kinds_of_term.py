"""What each kind of term depends on, and what a reader is told that it is."""

import pytest

from npn_spec import count_assignments
from npn_spec.language import rows
from npn_spec.language.base import NUMBERS, Term
from npn_spec.language.logic import TRUE
from npn_spec.language.meaning import Meaning
from npn_spec.language.networks import Parent
from npn_spec.language.notation import statement_text
from npn_spec.language.statement import Statement
from tests.refusals import refused_naming
from tests.spec.language.support import term, tree
from tests.spec.small_models import given, steps

pytestmark = pytest.mark.trusted


def test_a_term_that_the_shape_does_not_decide_reads_the_numbers():
    for expression in [
        *("i.weight", "W.weight", "g.threshold", "g.sum(p)", "g.is_and()", "g.is_or()"),
        *("Monotone()", "i.is_boolean()", "p.setting(i, m)", "f.with_weight(i, 2)(p)"),
        *("p.coincides(q, on=W)", "case.project(g, onto=W, at=p).equals(f)"),
        "some_assignment(lambda v: v[i] >= 1)",
    ]:
        assert NUMBERS in term(expression).free, expression


def test_a_choice_is_called_by_its_kind():
    row = rows.RowSymbol("r", given(steps(1, 2)))
    for choice, kind in [(term("W"), "Inputs"), (term("a"), "Truth"), (row, "Row")]:
        with pytest.raises(ValueError, match=f"but got {kind}$"):
            Parent(choice)
    statement = Statement(False, (row,), {}, {"it": TRUE}, TRUE)
    assert statement_text(statement, is_boolean=False).startswith("for every row r\n")
    assert "choices" not in repr(statement)  # its terms may be far too long to show


def test_the_engines_for_trees_know_every_term_about_a_given_model():
    kinds = {x for x in vars(rows).values() if isinstance(x, type) and issubclass(x, Term)}
    own = {x for x in kinds if x.__module__ == rows.__name__}
    assert own - set(rows.TERMS) == {rows.Row, rows.ClassOf}  # no statement holds these


def test_assignments_of_thirteen_inputs_are_not_counted():
    names = "abcdefghijklm"
    wide = tree(("u", dict.fromkeys(names, 1), 1), **dict.fromkeys(names, "boolean"))
    with refused_naming("at most 12"):
        Meaning(wide, {})(count_assignments(term("f")))
