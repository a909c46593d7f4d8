"""Terms and choices that the papers' own claims do not use."""

import pytest

from npn_spec import count_assignments
from npn_spec.language.logic import TRUE
from npn_spec.language.meaning import Meaning
from npn_spec.language.projections import Agree
from npn_spec.language.regions import holds_somewhere
from tests.spec.language.support import symbols, term, tree

pytestmark = pytest.mark.trusted


def test_a_proof_may_consider_an_input_a_set_or_a_number():
    chosen = symbols()
    chosen["case"].consider(*(chosen[name] for name in "iWm"))


def test_a_count_binds_its_assignment():
    f = term("f")
    assert count_assignments(f).free == f(term("ONES")).free


def test_a_projection_may_be_held_against_any_truth():
    always = Agree(term("case.project(f, onto=f.inputs, at=ZEROS)"), TRUE)
    trees = [tree(("u", {"x": 1}, threshold), x="real") for threshold in (0, 1)]
    assert [Meaning(each, {})(always) for each in trees] == [True, False]


def test_two_unknowns_add_with_their_constants():
    assert holds_somewhere("xy", lambda values: (values["x"] + 1) + (values["y"] + 1) >= 4)
