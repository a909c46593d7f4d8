"""Each definition is built afresh, and then read, and unfolded on small networks."""

import operator
from fractions import Fraction
from functools import reduce
from itertools import product
from random import Random

import pytest

from npn_proofs.engines.bounded.shapes import Size
from npn_proofs.engines.induction import definitions
from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    LEAF,
    PLUS,
    UNIT,
    Call,
    Constant,
    ForAll,
    Sort,
    Variable,
)
from npn_proofs.engines.induction.kernel import FIELDS
from npn_spec.language.networks import Root
from npn_spec.language.tree import Tree
from tests.proofs.induction.support import shown
from tests.proofs.random_statements import NUMBERS, Terms, random_instance
from tests.support import network

pytestmark = pytest.mark.trusted


def passes(total):
    return f"(ite strict (not (<= {total} threshold)) (<= threshold {total}))"


NODE, CHANGE = "(unit body threshold strict gain)", "g new_threshold new_gain"
PASSES = passes("(value body a)")
APART = "(forall ((z Input)) (! (=> (has left z) (not (has right z))) :pattern ((has left z))))"

# The value at a leaf, at a sum and at a unit.
CASES = {
    "value": ["(at a input)", "(+ (value left a) (value right a))", f"(ite {PASSES} gain 0.0)"],
    "total": ["0.0", "0.0", "(value body a)"],
    "summed": ["(at a input)", "(+ (summed left a) (summed right a))", "(summed body a)"],
    "fires": ["false", "false", PASSES],
    "is_unit": ["false", "false", "true"],
    "has": ["(= x input)", "(or (has left x) (has right x))", "(has body x)"],
    "holds": ["false", "(or (holds left g) (holds right g))", f"(or (= {NODE} g) (holds body g))"],
    "summand": ["(= x input)", "(or (summand left x) (summand right x))", "false"],
    "fed_by": ["false", "false", "(summand body x)"],
    "parent": [
        "(leaf input)",
        "(ite (has left x) (parent left x) (parent right x))",
        f"(ite (summand body x) {NODE} (parent body x))",
    ],
    "read_once": [
        "true",
        f"(and (and (read_once left) (read_once right)) {APART})",
        "(read_once body)",
    ],
    "no_negative_gain": [
        "true",
        "(and (no_negative_gain left) (no_negative_gain right))",
        "(and (no_negative_gain body) (<= 0.0 gain))",
    ],
    "threshold": ["0.0", "0.0", "threshold"],
    "gain": ["0.0", "0.0", "gain"],
    "is_term": ["false", "(or (is_term left g) (is_term right g))", f"(= {NODE} g)"],
    "above": [
        "(leaf input)",
        "(ite (holds left g) (above left g) (above right g))",
        f"(ite (or (= {NODE} g) (is_term body g)) {NODE} (above body g))",
    ],
    "meeting": [
        "(leaf input)",
        "(ite (and (has left x) (has left y)) (meeting left x y)"
        " (ite (and (has right x) (has right y)) (meeting right x y) (plus left right)))",
        f"(ite (is_unit (meeting body x y)) (meeting body x y) {NODE})",
    ],
    "source": ["(leaf input)", "(ite (has left x) (source left x) (source right x))", NODE],
    "branch": ["(leaf x)", "(leaf x)", "(source body x)"],
    "toward": [
        "(leaf input)",
        "(plus left right)",
        f"(ite (and (has body x) (is_unit (source body x))) (source body x) {NODE})",
    ],
    "reads_bits": ["(is_boolean input)", "(and (reads_bits left) (reads_bits right))", "true"],
    "lightest": [
        "(weight input)",
        "(ite (<= (lightest left) (lightest right)) (lightest left) (lightest right))",
        "gain",
    ],
    "whole_weight": ["(weight input)", "(+ (whole_weight left) (whole_weight right))", "gain"],
    "is_or": [
        "false",
        "false",
        f"(and (and (reads_bits body) (not {passes('0.0')})) {passes('(lightest body)')})",
    ],
    "is_and": [
        "false",
        "false",
        f"(and (and (reads_bits body) {passes('(whole_weight body)')})"
        f" (not {passes('(- (whole_weight body) (lightest body))')}))",
    ],
    "changed": [
        "(leaf input)",
        f"(plus (changed left {CHANGE}) (changed right {CHANGE}))",
        f"(ite (= {NODE} g) (unit body new_threshold strict new_gain)"
        f" (unit (changed body {CHANGE}) threshold strict gain))",
    ],
}

OPERATORS = {
    "not": operator.not_,
    "and": operator.and_,
    "or": operator.or_,
    "=>": lambda premise, conclusion: conclusion or not premise,
    "+": operator.add,
    "-": operator.sub,
    "<=": operator.le,
    "=": operator.eq,
    "ite": lambda condition, if_true, if_false: if_true if condition else if_false,
    "at": operator.getitem,
}

INPUTS = ("x", "y", "z")
TYPES = dict.fromkeys(INPUTS, "real")
CHAIN = [("u", {"x": 2, "y": -1}, 1), ("v", {"u": 0}, 0), ("f", {"z": 1, "v": 1}, 2)]
FORK = [("u", {"x": 2}, 1), ("v", {"y": 1, "z": 1}, 1), ("f", {"u": -1, "v": 2}, 1)]
TREES = [
    Tree(network(*CHAIN, **TYPES)),
    Tree(network(*FORK, **TYPES)),
    Tree(network(*FORK, **TYPES), strict=frozenset("uv")),
]


def built(name):
    return getattr(definitions, f"define_{name}")()


def case_for(constructor, definition):
    return definition.equations[constructor].formula.arguments[1]


def unfolded(name, tree=None):
    """The definition as a Python function. A tree is a tuple of a constructor and its fields."""
    fresh, operators = built(name), OPERATORS
    if tree is not None:
        operators = operators | {
            "weight": tree.weight.get,
            "is_boolean": tree.booleans.__contains__,
        }
    defined = {each.function: each for each in (*definitions.DEFINITIONS, fresh)}

    def apply(function, *arguments):
        if function in CONSTRUCTORS:
            return (function, *arguments)
        if function not in defined:
            return operators[function.name](*arguments)
        (constructor, *fields), *others = arguments
        variables = (*FIELDS[constructor], *defined[function].parameters)
        values = dict(zip(variables, (*fields, *others), strict=True))
        return evaluate(case_for(constructor, defined[function]), values)

    def evaluate(expression, values):
        match expression:
            case Constant(value):
                return value
            case Call(function, arguments):
                return apply(function, *(evaluate(each, values) for each in arguments))
            case ForAll(variable, body):
                return all(evaluate(body, values | {variable: x}) for x in INPUTS)
        return values[expression]

    return lambda *arguments: apply(fresh.function, *arguments)


def nodes_of(tree):
    nodes = {x: (LEAF, x) for x in tree.inputs}
    for name, unit in tree.units.items():
        body = reduce(lambda left, right: (PLUS, left, right), map(nodes.get, unit.weights))
        nodes[name] = (UNIT, body, unit.threshold, name in tree.strict, tree.weight.get(name, 1))
    return nodes


@pytest.mark.parametrize("name", CASES)
def test_a_definition_reads_as_it_should(name):
    for definition in (built(name), getattr(definitions, name)):
        assert definition.function.name == name
        assert shown(*(case_for(each, definition) for each in CONSTRUCTORS)) == CASES[name]


def test_every_definition_is_listed():
    assert list(definitions.DEFINITIONS) == [getattr(definitions, name) for name in CASES]


@pytest.mark.parametrize("tree", TREES)
def test_units_sum_and_fire_as_in_the_evaluator(tree):
    value, total, fires = map(unfolded, ["value", "total", "fires"])
    nodes = nodes_of(tree)
    for levels in product([0, Fraction(1, 2), 1], repeat=len(INPUTS)):
        point = dict(zip(INPUTS, levels, strict=True))
        shares = {x: point[x] * tree.weight[x] for x in INPUTS}
        outputs = point | {name: tree.fires(name, point) for name in tree.units}
        for name, unit in tree.units.items():
            terms = [weight * outputs[source] for source, weight in unit.weights.items()]
            assert total(nodes[name], shares) == sum(terms)
            assert fires(nodes[name], shares) == outputs[name]
            assert value(nodes[name], shares) == outputs[name] * tree.weight.get(name, 1)


@pytest.mark.parametrize("tree", TREES[:2])
def test_inputs_and_units_stand_where_the_network_has_them(tree):
    has, holds, fed_by, parent = map(unfolded, ["has", "holds", "fed_by", "parent"])
    nodes = nodes_of(tree)

    def is_within(lower, upper):
        return lower == upper or (lower in tree.parent and is_within(tree.parent[lower], upper))

    for unit, x in product(tree.units, INPUTS):
        assert has(nodes[unit], x) == (x in tree.below[unit])
        assert fed_by(nodes[unit], x) == (tree.parent[x] == unit)
        assert parent(nodes["f"], x) == nodes[tree.parent[x]]
    for unit, other in product(tree.units, nodes):
        assert holds(nodes[unit], nodes[other]) == (other in tree.units and is_within(other, unit))


@pytest.mark.parametrize("seed", range(4))
def test_each_word_about_structure_says_what_the_evaluator_does(seed):
    random, gates = Random(seed), set()
    words = [
        "above",
        "meeting",
        "toward",
        "threshold",
        "gain",
        "is_and",
        "is_or",
        "changed",
        "fires",
    ]
    for size in [Size(2, "boolean", 4), Size(3, "boolean", 4), Size(3, "real", 3)] * 10:
        terms = Terms(random)
        instance = random_instance(random, terms, size)[1]
        tree, meaning = instance.tree, instance.meaning()
        (x, y), [g], f, p = terms.inputs, terms.units, Root(), terms.assignments[0]
        nodes = nodes_of(tree)
        root, unit = nodes[meaning(f)], nodes[meaning(g)]
        word = {name: unfolded(name, tree) for name in words}

        assert word["above"](root, unit) == nodes[meaning(g.parent)]
        lowest = nodes[meaning(x.lowest_common_ancestor(y))]
        assert word["meeting"](root, meaning(x), meaning(y)) == lowest
        assert word["toward"](unit, meaning(x)) == nodes[meaning(g.toward(x))]
        assert word["threshold"](unit) == meaning(g.threshold)
        assert word["gain"](unit) == meaning(g.weight)
        kind = word["is_and"](unit), word["is_or"](unit)
        assert kind == (meaning(g.is_and()), meaning(g.is_or()))
        gates.add(kind)

        shares = {name: value * tree.weight[name] for name, value in meaning(p).items()}
        new = random.choice(NUMBERS)
        for changed, numbers in [
            (f.with_threshold(g, new), (new, meaning(g.weight))),
            (f.with_weight(g, new), (meaning(g.threshold), new)),
        ]:
            assert word["fires"](word["changed"](root, unit, *numbers), shares) == meaning(
                changed(p)
            )
    assert len(gates) >= 2


def test_an_input_that_occurs_twice_is_found_at_any_depth():
    read_once, nodes = unfolded("read_once"), nodes_of(TREES[1])
    twice = (UNIT, (PLUS, nodes["v"], nodes["z"]), 0, False, 1)
    assert read_once(nodes["f"])
    for tree in (twice, (PLUS, twice, nodes["x"]), (PLUS, nodes["x"], twice)):
        assert not read_once(tree)


def test_only_the_weight_of_a_unit_is_a_gain():
    no_negative_gain = unfolded("no_negative_gain")
    assert [no_negative_gain(nodes_of(tree)["f"]) for tree in TREES[:2]] == [True, False]


def test_a_watched_assignment_adds_a_trigger_and_nothing_else():
    t, a = Variable("t", Sort.TREE), Variable("a", Sort.ASSIGNMENT)
    assert shown(definitions.for_inputs_of(t, lambda z: definitions.fed_by(t, z), a)) == [
        "(forall ((z Input)) (! (=> (has t z) (fed_by t z))"
        " :pattern ((has t z)) :pattern ((at a z))))"
    ]
