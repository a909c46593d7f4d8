"""What is claimed of the model is so on real cases, is not vacuous, and could have been false."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from npn.data.containers import sample_of
from npn.model.network.network import Network
from npn.model.units import Input, Unit
from npn.separability.certificate import Conflict
from npn.separability.perceptron import fit_perceptron
from npn_proofs.engines.induction.expressions import (
    IMPLIES,
    LEAF,
    PLUS,
    UNIT,
    Sort,
    Variable,
    substitute,
)
from npn_spec.tasks import Task
from tests.proofs.theorem_1.evaluator import conjuncts, name_of, plain
from tests.proofs.theorem_1.learner import Run, run_of
from tests.proofs.theorem_1.model import (
    evaluator_of,
    fresh_model,
    posed,
    tree_and_weights,
    unit_over,
)
from tests.proofs.theorem_1.tasks import hard_tasks, random_task, random_tasks

pytestmark = pytest.mark.trusted

ROW, WEIGHTS = Variable("row", Sort.ASSIGNMENT), Variable("weights", Sort.ASSIGNMENT)
TREE = Variable("tree", Sort.TREE)
SQUARE = list(product([0, 1], repeat=2))
CUBE = list(product([0, 1], repeat=3))


def over(inputs, *units):
    return Network([Input(f"x{k}") for k in range(inputs)], units, units[-1].name)


AND_OR = over(3, Unit("g", {"x0": 1, "x1": 1}, 2), Unit("h", {"g": 1, "x2": 1}, 1))


def any_choice(model, seed=0):
    """A way to choose that is not the learner's."""
    random = Random(seed)

    def choose(evaluator, choice, given):
        if choice is model.resting:
            return (tuple(map(random.choice, evaluator.grid)),)
        if choice is model.one_unit:
            return a_unit(model, evaluator, **given)
        return random.choice([*evaluator.options(choice, given)] or [None])

    return choose


def first_choice(model):
    def choose(evaluator, choice, given):
        if choice is model.one_unit:
            return a_unit(model, evaluator, **given)
        return next(evaluator.options(choice, given), None)

    return choose


def a_unit(model, evaluator, variables, sample, spare):
    rows, columns = sorted(sample), sorted(variables) or [spare]
    table = sample_of([[row[x] for x in columns] for row in rows], list(map(str, columns))).table()
    labels = np.array([evaluator(model.f(ROW), {ROW: row}) for row in rows])
    unit = fit_perceptron(table, labels, "unit")
    if isinstance(unit, Conflict):
        return None
    weights = tuple(plain(unit.weights.get(str(x), 0)) for x in evaluator.inputs)
    return unit_over(columns, plain(unit.threshold)), weights


def test_f_is_the_label_that_the_network_gives():
    model = fresh_model()
    for task in random_tasks(20, inputs=4, rows=10):
        value = evaluator_of(model, task.sample, None, target=task.target)
        rows = list(product(*value.grid))
        expected = task.target.predict([list(row) for row in rows]).tolist()
        assert [value(model.f(ROW), {ROW: row}) for row in rows] == expected


def test_a_network_solves_a_problem_just_if_it_gives_each_row_its_label():
    model, answers = fresh_model(), Counter()
    for task in random_tasks(6, inputs=3, rows=3):
        value = evaluator_of(model, task.sample, None, target=task.target)
        rows = [list(row) for row in task.sample]
        for other in random_tasks(12, inputs=3, rows=4):
            tree, weights = tree_and_weights(other.target)
            known = posed(model, range(3), task.sample) | {TREE: tree, WEIGHTS: weights}
            fits = (other.target.predict(rows) == task.target.predict(rows)).all()
            assert value(model.solves(TREE, WEIGHTS), known) == fits
            answers[fits] += 1
    assert min(answers[True], answers[False]) >= 5


@pytest.mark.parametrize(
    ("tree", "weights", "is_solved", "is_one_unit"),
    [
        (unit_over([0, 1], 2), (1, 1, 0, 0), True, True),
        (unit_over([0, 1, 2], 2), (1, 1, 0, 0), True, True),  # the spare input, unweighted
        (unit_over([0, 1, 2], 2), (1, 1, 5, 0), False, False),
        (unit_over([0, 1, 3], 2), (1, 1, 0, 0), False, False),  # neither a variable nor spare
        (unit_over([0, 1, 1], 3), (1, 1, 0, 0), False, False),  # it overlaps
        (unit_over([0, 1], 1), (1, 1, 0, 0), False, False),
        ((UNIT, (PLUS, unit_over([0], 1), (LEAF, 1)), 2, False, 1), (1, 1, 0, 0), True, False),
    ],
)
def test_a_network_that_fits_may_still_be_no_solution(tree, weights, is_solved, is_one_unit):
    model, rows = fresh_model(), [(*row, 0, 0) for row in SQUARE]
    value = evaluator_of(model, rows, None, target=over(4, Unit("g", {"x0": 1, "x1": 1}, 2)))
    known = posed(model, [0, 1], rows, spare=2) | {TREE: tree, WEIGHTS: weights}
    assert value(model.solves(TREE, WEIGHTS), known) == is_solved
    given = {each.name: known[each] for each in model.PROBLEM}
    assert value.meets(model.one_unit, given, (tree, weights)) == is_one_unit


def test_only_a_unit_is_a_solution():
    model = fresh_model()
    value = evaluator_of(model, [(0,), (1,)], None, target=over(1, Unit("g", {"x0": 1}, 2)))
    known = posed(model, [0], [(0,), (1,)]) | {WEIGHTS: (1,)}
    assert value(model.solves(TREE, WEIGHTS), known | {TREE: unit_over([0], 2)})
    assert not value(model.solves(TREE, WEIGHTS), known | {TREE: (LEAF, 0)})


def test_each_premise_of_the_theorem_can_fail():
    model = fresh_model()

    def is_posed(variables=range(3), rows=CUBE, steps=7, **symbols):
        given = {getattr(model, name).function: lambda v=v: v for name, v in symbols.items()}
        value = evaluator_of(model, CUBE, None, target=AND_OR, steps=steps, given=given)
        return value(model.IS_POSED, posed(model, variables, rows))

    assert is_posed()
    assert is_posed(rows=[(0, Fraction(1, 2), 1)])
    assert is_posed(variables=[1, 2], rows=CUBE[4:])
    assert not is_posed(variables=[1, 2])
    assert not is_posed(steps=6)
    assert not is_posed(rows=[(0, 2, 0)])
    assert not is_posed(rows=[(0, -1, 0)])
    assert not is_posed(variables=[], rows=CUBE[:1], LEAST=(0, 2, 0))
    assert not is_posed(TARGET=unit_over([0, 1], 1))
    assert not is_posed(TARGET=unit_over([0, 1, 2, 2], 1), steps=9)
    assert not is_posed(TARGET=unit_over([0, 1, 2], 1)[1])


def outcome(model, value, variables, rows):
    """Whether the algorithm succeeds, and whether what it gives is a solution."""
    claims = conjuncts(model.THEOREM_1.arguments[1])
    return [value(each, posed(model, variables, rows)) for each in claims]


@pytest.mark.parametrize("steps", range(5))
def test_with_too_few_steps_the_algorithm_does_not_succeed(steps):
    model, run = fresh_model(), run_of(Task(AND_OR, tuple(CUBE)))
    value = evaluator_of(model, CUBE, run.choose, target=AND_OR, steps=steps)
    assert outcome(model, value, range(3), CUBE)[0] == (steps >= 3)


@pytest.mark.parametrize(
    ("label", "rows", "is_learned"),
    [
        (lambda row: sum(row) == 1, SQUARE, False),
        (lambda row: sum(row) == 2, SQUARE, True),
        (lambda row: row[0] == 1, [(0,), (1,), (2,)], False),
    ],
)
def test_the_algorithm_knows_only_the_oracle_and_fails_outside_the_class(label, rows, is_learned):
    """There is no target here: to ask for it would raise an error."""
    model = fresh_model()
    value = evaluator_of(model, rows, first_choice(model), given={model.f.function: label})
    assert outcome(model, value, range(len(rows[0])), rows) == [is_learned, is_learned]


def test_the_learner_and_the_model_both_fail_on_a_network_that_overlaps():
    units = [Unit("g", {"x0": 1, "x1": 1}, 2), Unit("h", {"x0": 1, "x1": 1, "g": -2}, 1)]
    model, run = fresh_model(), Run(Task(over(2, *units), tuple(SQUARE)))
    value = evaluator_of(model, SQUARE, run.choose, given={model.f.function: lambda b: sum(b) == 1})
    assert run.network is None
    assert outcome(model, value, range(2), SQUARE) == [False, False]


def test_the_model_does_not_succeed_where_the_learner_finds_no_justifying_row():
    """The label is on only in the middle of x0, though on this sample x1 alone would give it."""
    middle = [Unit("g", {"x0": 1}, 1), Unit("h", {"x0": 1}, 2)]
    network = over(2, *middle, Unit("k", {"g": 1, "h": -1, "x1": 1}, 2))
    model, rows = fresh_model(), [(0, 0), (2, 0), (1, 1)]
    assert Run(Task(network, tuple(rows))).network is None
    given = {model.f.function: lambda row: row == (1, 1)}
    value = evaluator_of(model, rows, first_choice(model), given=given)
    assert not outcome(model, value, range(2), rows)[0]


def test_the_theorem_holds_for_choices_that_are_not_the_learners():
    model = fresh_model()
    for seed in range(12):
        task = random_task(seed, inputs=4, rows=10)
        value = evaluator_of(model, task.sample, any_choice(model, seed), target=task.target)
        rows = [tuple(map(plain, row)) for row in task.sample]
        assert value(model.IS_POSED, posed(model, range(4), rows))
        assert outcome(model, value, range(4), rows) == [True, True]


def groups_of(task, stage):
    """For each unit of the target, the variables below it as one sum; and that sum negated."""
    network = task.target
    low, high = stage.wide(stage.prepared.low), stage.wide(stage.prepared.high)

    def received(unit, row):
        signals = dict(zip(network.names, row, strict=True))
        for each in network.units:
            signals[each.name] = each.fires(signals)
        return sum(weight * signals[source] for source, weight in unit.weights.items())

    below = {name: {x} & stage.variables for x, name in enumerate(network.names)}
    for unit in network.units:
        group = below[unit.name] = frozenset().union(*(below[each] for each in unit.weights))
        slopes = [0] * len(low)
        for x in group:
            rise = received(unit, (*low[:x], high[x], *low[x + 1 :])) - received(unit, low)
            slopes[x] = rise / (high[x] - low[x])
        bar = unit.threshold - received(unit, low) + sum(slopes[x] * low[x] for x in group)
        for sign in (1, -1):
            yield group, tuple(plain(sign * each) for each in slopes), plain(sign * bar), sign < 0


def situations(model, task, other_choice=None):
    """An evaluator, with values for the statements' variables, at each stage of the learner."""
    run = run_of(task)

    def choose(evaluator, choice, given):
        if name_of(choice) != "bottom_unit":
            return run.choose(evaluator, choice, given)
        stage = next(each for each in run.prepared if each.sample == given["sample"])
        proposed = ((*unit, i) for unit in groups_of(task, stage) for i in unit[0])
        return next((each for each in proposed if evaluator.meets(choice, given, each)), None)

    value = evaluator_of(model, task.sample, other_choice or choose, target=task.target)
    for stage in run.stages:
        yield value, stage, posed(model, stage.variables, stage.sample)


def further_values(model, task, value, stage, known, needed):
    if model.GROUP in needed:
        names = model.GROUP, model.SLOPES, model.BAR, model.IS_STRICT, model.X
        for unit in groups_of(task, stage) if stage.prepared is not None else []:
            yield from (dict(zip(names, (*unit, x), strict=True)) for x in unit[0])
    elif model.INNER_TREE in needed and stage.split is not None:
        learned = {
            model.INNER_TREE: (model.learned_tree, model.INNER),
            model.INNER_WEIGHTS: (model.learned_weights, model.INNER),
            model.OUTER_TREE: (model.learned_tree, model.OUTER),
            model.OUTER_WEIGHTS: (model.learned_weights, model.OUTER),
        }
        yield {
            name: value(substitute(of(model.STEPS, *model.PROBLEM), half), known)
            for name, (of, half) in learned.items()
        }
    else:
        yield {}


def clauses(formula, premises=()):
    """Each conclusion, with all the premises that stand before it."""
    for part in conjuncts(formula):
        if part.function is IMPLIES:
            yield from clauses(part.arguments[1], (*premises, part.arguments[0]))
        else:
            yield premises, part


# For each claim, how many conclusions it has.
CLAIMS = {
    "hgm.theorem-1.repaired.proof": 2,
    "hgm.theorem-1.step.projection": 3,
    "hgm.theorem-1.step.bottom": 1,
    "hgm.theorem-1.step.overruling": 1,
    "hgm.theorem-1.step.decomposition": 1,
    "hgm.theorem-1.step.loops": 1,
    "hgm.theorem-1.step.halves": 3,
}


def small_tasks():
    few_inputs = [task for task in hard_tasks() if len(task.target.names) <= 4]
    return [*few_inputs, *random_tasks(14, inputs=4, rows=12)]


@pytest.mark.parametrize("claim", CLAIMS)
def test_the_premises_of_each_statement_hold_often_and_its_conclusions_with_them(claim):
    model, held = fresh_model(), Counter()
    assert model.STATEMENTS.keys() == CLAIMS.keys()
    statement = model.STATEMENTS[claim]
    # The learner searches only prepared problems, but the loops are said to end on all.
    choose = any_choice(model) if statement is model.LOOPS else None
    for task in small_tasks():
        for value, stage, known in situations(model, task, choose):
            for more in further_values(model, task, value, stage, known, statement.free):
                for number, (premises, conclusion) in enumerate(clauses(statement)):
                    if all(value(each, known | more) for each in premises):
                        assert value(conclusion, known | more)
                        held[number] += 1
    assert len(held) == CLAIMS[claim]
    assert min(held.values()) >= 8


def test_a_bottom_unit_and_a_decomposition_are_found_where_no_one_unit_fits():
    """So the statements that they exist do not hold by their other case alone."""
    model, needed = fresh_model(), 0
    for task in small_tasks():
        for value, _, known in situations(model, task):
            if value(model.IS_PREPARED & ~model.one_unit.exists(), known):
                assert value(model.bottom_unit.exists() & model.decomposition.exists(), known)
                needed += 1
    assert needed >= 3


@pytest.mark.parametrize(
    ("group", "slopes", "bar", "is_strict", "is_one"),
    [
        ({0, 1}, (1, 1, 0), 2, False, True),
        ({0, 1}, (1, 1, 9), 1, True, True),
        ({0, 1}, (1, 1, 0), 1, False, False),
        ({0, 1}, (1, 1, 0), 2, True, False),
        ({0, 1}, (-1, -1, 0), -2, True, False),
        ({1, 2}, (0, 1, 1), 1, False, False),
        ({2}, (0, 0, 1), 1, False, False),
        ({0, 1, 2}, (1, 1, 2), 2, False, False),
    ],
)
def test_a_bottom_unit_is_a_proper_group_of_more_than_a_bit(group, slopes, bar, is_strict, is_one):
    model = fresh_model()
    value = evaluator_of(model, CUBE, None, target=AND_OR)
    unit = {model.GROUP: frozenset(group), model.SLOPES: slopes, model.BAR: bar}
    known = posed(model, range(3), CUBE) | unit | {model.IS_STRICT: is_strict}
    assert value(model.is_a_bottom_unit(), known) == is_one
