"""Which search takes a claim about scores, and how far it may go."""

from fractions import Fraction
from math import inf

import pytest

from npn.inspection.boxes.search import Search
from npn.model.scores import Leaf
from npn_proofs.engines.scores import search
from tests.proofs.solving.test_score_turns import STAIRS, found
from tests.proofs.solving.test_scores import amount

pytestmark = pytest.mark.trusted

LINEAR = amount(Leaf(Fraction(0), (("y", Fraction(1)),)))


@pytest.mark.parametrize(
    ("say", "models", "route"),
    [
        (lambda m, p: m(p) <= 2, [STAIRS], "leads_by_boxes"),
        (lambda m, n, p: m(p) <= n(p), [STAIRS, LINEAR], "leads_by_z3"),
        (lambda m, p: (m(p) <= 1) | (m(p) <= p["y"]), [STAIRS], "leads_by_z3"),
    ],
)
def test_boxes_take_only_sums_of_trees_against_constants(say, models, route, monkeypatch):
    taken = set()
    for name in "leads_by_boxes", "leads_by_z3":
        monkeypatch.setattr(search, name, lambda *_, name=name: taken.add(name) or iter([]))
    found(say, *models)
    assert taken == {route}


def test_a_search_for_a_plain_case_has_no_limit_on_its_splits(monkeypatch):
    limits = []
    monkeypatch.setattr(Search, "steps", lambda _, box, most: limits.append(most) or iter([]))
    found(lambda m, p: m(p) < 2, STAIRS)
    assert limits == [inf]
