"""`diff`, `--why` and the summaries of models with scores, against brute force."""

import time
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest

import npn
from npn.cli import progress
from npn.cli.explaining import Why
from npn.inspection import tree_reasons
from npn.inspection.answers import FALL, RISE
from npn.inspection.boxes.search import Need, Search, TooHard
from npn.inspection.differences import find_differences
from npn.inspection.equality import schema_read_by
from npn.inspection.reasons import Reasons
from npn.inspection.tree_rows import TreeRows
from npn.model.bounds import sample_bounds
from npn.model.conditions import Count, Field, Flag, Not, all_of, cut
from npn.model.library import TooClose
from npn.model.lowering import truth_model
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.schema import Schema
from npn.model.scorecards import as_scores
from npn.model.scores import Above, Amount, Branch, Leaf
from npn.model.written import model_text, workings_text
from tests.proofs.solving.test_scores import (
    FIELDS,
    TESTS,
    random_model,
    random_tree,
    with_library,
)

CELLS = product([None, 0, 1, 2], [0, 1, 2], [0, 1], "abc")  # one in each band
TABLE = Schema(FIELDS).table_of(
    [dict(zip(Schema(FIELDS).fields, x, strict=True)) for x in CELLS], ()
)
POINTS = [TABLE.row(k) for k in range(TABLE.height)]
SLACK, ZERO = Fraction(1, 100), Fraction(0)


def fitted(model, **options):
    """Its library breaks every tie with a cut-off upward, as the exact model does not."""
    always = Branch("bit", Leaf(ZERO), Leaf(ZERO))
    model = replace(model, scores=tuple((*score, always) for score in model.scores))
    return with_library(model, SLACK, lambda cells: 1 / 256, **options)


def retrained(model, random):
    first, *rest = model.scores
    return replace(model, scores=((random_tree(random), *first[1:]), *rest))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_a_complete_list_has_just_the_rows_that_the_libraries_tell_apart(seed):
    random = Random(seed)
    old = random_model(random)
    if seed % 3 == 0:
        old = replace(old, read_out=Amount(), scores=old.scores[:1])
    old, new = fitted(old), fitted(retrained(old, random))
    schema = schema_read_by(old, new)
    bounds = sample_bounds(schema, TABLE, "rows") if seed % 2 else Bounds()
    found = find_differences(old, new, bounds, 100)
    assert found.is_complete
    count = 0
    for row, one, other in zip(POINTS, old.labels(TABLE), new.labels(TABLE), strict=True):
        regions = [each.region for each in found.listed if row in each.region]
        labels = (one, other) if old.classes else RISE if other > one else FALL
        assert {each.labels for each in regions} == ({labels} if one != other else set())
        assert old.classes or all(x.size[0] <= abs(other - one) <= x.size[1] for x in regions)
        count += one != other
    assert found.sample_count == (count if seed % 2 else 0)
    if found.sample_count and not old.classes:
        changes = [x for x in new.labels(TABLE) - old.labels(TABLE) if x]
        assert found.sample_changes == (min(changes), max(changes))
    assert bool(npn.decide.equivalent(old, new)) == (count == 0)


@pytest.mark.parametrize("seed", range(15))
def test_a_reason_is_true_of_the_library(seed):
    random = Random(seed)
    model = fitted(random_model(random))
    reasons, labels, schema = Reasons(model), model.labels(TABLE), model.schema
    for position in random.sample(range(len(POINTS)), 3):
        reason, own = reasons.of(POINTS[position]), schema.cells(POINTS[position])
        others = [schema.cells(x) for x, y in zip(POINTS, labels, strict=True) if y != reason.label]
        changes = [{name for name in own if own[name] != each[name]} for each in others]
        assert reason.label == labels[position]
        assert all(each & reason.forcing.keys() for each in changes)
        assert all(reason.forcing.values())
        assert reason.is_smallest
        assert len(own.keys() & (reason.flip or {})) == min(map(len, changes), default=0)


def test_a_reason_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(tree_reasons, "_EFFORT", 0)
    terms = Branch("low", Leaf(Fraction(3)), Leaf(ZERO)), Branch("some", Leaf(ZERO), Leaf(SLACK))
    tangled = Branch("some", Branch("low", Leaf(Fraction(-3)), Leaf(ZERO)), Leaf(ZERO))
    model = fitted(Model(FIELDS, TESTS, (), Above(Fraction(-1), (0, 1)), ((*terms, tangled),)))
    assert set(model.labels(TABLE)) == {1}
    assert "cut short" in Why(model, TABLE).text(POINTS[0])


def test_a_search_stops_when_its_effort_is_spent():
    model = fitted(Model(FIELDS, TESTS, (), Amount(), ((Branch("low", Leaf(SLACK), Leaf(ZERO)),),)))
    rows = TreeRows([model], model.schema, Bounds())
    search = Search(rows.space, [Need(rows.terms(model, 0), SLACK)])
    assert len(list(search.boxes(rows.whole, 1))) == 1
    with pytest.raises(TooHard):
        list(search.boxes(rows.whole, 0))
    two = Search(
        rows.space,
        [Need(rows.merged([[(((k, 1),), SLACK), (((k, -2),), ZERO)] for k in (0, 1)]), 2 * SLACK)],
    )
    with pytest.raises(TooHard):
        list(two.boxes(rows.whole, 1))


@pytest.mark.parametrize("read_out", [Above(ZERO, (0, 1)), Amount()])
@pytest.mark.parametrize(
    "term", [Branch("low", Leaf(ZERO), Leaf(Fraction(1))), Leaf(ZERO, (("y", Fraction(1)),))]
)
def test_two_libraries_are_never_the_same_where_rounding_decides(read_out, term):
    model = fitted(Model(FIELDS, TESTS, (), read_out, ((term,),)), at_hand=False)
    export = replace(model, library=replace(model.library, name="Other"))
    assert npn.decide.equivalent(model, replace(model))
    with pytest.raises(TooClose):
        npn.decide.equivalent(model, export)


def test_a_linear_models_flip_clears_its_rounding():
    score = (Leaf(ZERO, (("y", Fraction(1)),)),)
    model = fitted(Model(FIELDS, TESTS, (), Above(Fraction(5), (0, 1)), (score,)), at_hand=False)
    assert Reasons(model).of(POINTS[0]).flip == {"y": 6}


@pytest.mark.parametrize("seed", range(10))
def test_a_rule_as_scores_is_above_zero_just_where_it_holds(seed):
    random = Random(seed)
    parts = [*TESTS.values(), Flag("bit")]
    parts += [Not(random.choice(parts)), *(all_of(*x) for x in combinations(parts[:3], 2))]
    lines = tuple((random.randint(-3, 3), each) for each in random.sample(parts, 6))
    rule = truth_model(FIELDS, Count(lines, random.randint(-1, 2)))
    assert all((as_scores(rule).scores_at(x)[0] > 0) == rule.outcome_at(x) for x in POINTS)


def card(first_cut_off):
    cuts = [cut(f"x{k}", ">=", Fraction(40 if k else first_cut_off)) for k in range(60)]
    lines = tuple((1 + k % 3, each) for k, each in enumerate(cuts))
    return truth_model([Field(f"x{k}", "integer") for k in range(60)], Count(lines, 61))


def test_a_long_scorecard_is_settled():
    found = find_differences(card(35), card(38), Bounds(), 3)
    assert found.texts(found.shared)[0] == "35 <= x0 <= 37"
    reason = Reasons(card(35)).of({f"x{k}": Fraction(0) for k in range(60)})
    assert (len(reason.flip), reason.is_smallest, all(reason.forcing.values())) == (21, True, True)


def test_many_trees_are_told_in_a_few_lines():
    random = Random(0)
    heavy = Branch("many", Leaf(ZERO), Leaf(Fraction(777)))
    model = Model(
        FIELDS, TESTS, (), Amount(), ((heavy, *(random_tree(random) for _ in range(300))),)
    )
    lines = workings_text(model, POINTS[0]).splitlines()
    assert len(lines) < 10
    assert lines[1].split() == ["777", "y=0"]
    assert "301 terms" in model_text(model)
    assert len(model_text(model).splitlines()) < 10


def test_long_work_shows_in_a_log(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_FIRST_WAIT", 0.001)
    calls = []
    with progress.progress_lines(lambda: calls.append(1) or "row 7"):
        while len(calls) < 2:
            time.sleep(0.001)
    assert "row 7" in capsys.readouterr().err
