"""A second network in a claim, and the terms that range over all sets or all assignments."""

from dataclasses import replace

import pytest

from npn_spec import ONES, count_assignments, some_assignment, some_inputs
from npn_spec.language.case import record
from npn_spec.language.meaning import Instance, Meaning
from npn_spec.language.networks import Fires, reads_values
from npn_spec.language.notation import statement_text
from tests.refusals import refused_naming
from tests.spec.language.support import NAMES, symbols, term, tree

pytestmark = pytest.mark.trusted

BITS = {"x": "boolean", "y": "boolean"}
BOTH = tree(("u", {"x": 1, "y": 1}, 2), **BITS)
EITHER = tree(("not", {"x": -1}, 0), ("u", {"not": 1, "y": 1}, 1), **BITS)


def about_another(expression):
    names = NAMES | symbols()
    return eval(expression, names | {"o": names["case"].another_network("o")})


@pytest.mark.parametrize(
    ("expression", "of_both", "of_either"),
    [
        ("o(ZEROS)", False, True),
        ("o.is_and()", True, False),
        ("o.is_or()", False, True),
        ("o.is_bottom_level()", True, False),
        ("o.all_units(lambda u: u.threshold >= 1)", True, False),
        ("o.any_unit(lambda u: u.threshold == 0)", False, True),
        ("o.inputs.size == 2", True, True),
    ],
)
def test_a_term_about_another_network_is_read_on_that_one(expression, of_both, of_either):
    truth = about_another(expression)
    assert Meaning(EITHER, {"o": BOTH})(truth) == of_both
    assert Meaning(BOTH, {"o": EITHER})(truth) == of_either


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("o.with_weight(i, 2)(p)", "own network"),
        ("f.dual().with_threshold(g, 2)(p)", "dual"),
        ("o.all_units(lambda u: u(p))", "only of those"),
        ("o.all_units(lambda u: u == f)", "only of those"),
        ("some_assignment(lambda v: f.with_weight(i, 1).with_weight(j, v[i])(p))", "weight"),
    ],
)
def test_what_no_engine_could_read_is_refused(expression, reason):
    with refused_naming(reason):
        about_another(expression)


def test_each_network_has_its_own_premise_of_being_monotone():
    def body(case):
        case.network(given="monotone")
        case.another_network("free")
        case.bit("a")
        return case.another_network("o", given="monotone")(ONES)

    statement = record(body)
    assert [each.name for each in statement.other_networks] == ["free", "o"]
    assert Instance(BOTH, {"o": EITHER}).failed_premises(statement) == ["o-monotone"]
    assert Instance(EITHER, {"o": BOTH}).failed_premises(statement) == ["monotone"]
    assert statement_text(statement, is_boolean=False).endswith("then  o(ones)")
    assert not record(lambda case: case.network()(ONES)).premises


@pytest.mark.parametrize(
    ("expression", "reads"),
    [
        ("p[i]", True),
        ("p.setting(i, m).inside", True),
        ("o(p)", True),
        ("o.is_and()", True),
        ("f.with_weight(i, 2)(p)", True),
        ("f.with_threshold(g, 2)(p)", False),
        ("f(p)", False),
    ],
)
def test_only_some_terms_need_more_of_an_input_than_its_part_in_a_sum(expression, reads):
    assert reads_values(about_another(expression)) is reads


def test_an_unchanged_network_is_a_term_that_induction_can_read():
    assert type(term("f(p)")) is Fires


def test_every_set_and_every_corner_is_tried():
    meaning = Meaning(BOTH, {})
    has_size = [some_inputs(lambda s, size=size: s.size == size) for size in range(4)]
    assert list(map(meaning, has_size)) == [True, True, True, False]
    assert has_size[0].free == frozenset()
    assert meaning(some_assignment(term("f")))


def test_assignments_are_counted_only_on_a_small_network(monkeypatch):
    count = count_assignments(term("f"))
    monkeypatch.setattr("npn_spec.language.quantifiers.MAX_COUNTED_INPUTS", 2)
    assert Meaning(EITHER, {})(count) == 3
    three = tree(("u", dict.fromkeys("xyz", 1), 1), **BITS, z="boolean")
    with refused_naming("at most 2"):
        Meaning(three, {})(count)


def test_a_statement_knows_if_it_has_a_count():
    plain = record(lambda case: case.network()(ONES))
    counting = replace(plain, clauses={"it": count_assignments(term("f")) >= 1})
    assert (plain.has_a_count, counting.has_a_count) == (False, True)
