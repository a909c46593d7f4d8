"""Each symbolic encoding against the real evaluator, on concrete networks."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from npn.data.numbers import real_text
from npn.errors import Undecided
from npn_proofs.cases.construction import instances
from npn_proofs.cases.random_networks import picker
from npn_proofs.cases.random_trees import RandomTrees
from npn_proofs.engines.bounded.encoding import ONE, ShapeEncoder
from npn_proofs.engines.bounded.shapes import Size, shapes, skeleton
from npn_proofs.engines.induction import definitions as words
from npn_proofs.engines.induction import expressions as ex
from npn_proofs.engines.induction import kernel, translation
from npn_proofs.engines.induction.assignments import level
from npn_proofs.engines.induction.printing import query_text
from npn_proofs.engines.induction.theory import proving
from npn_proofs.smt.goals import Goal, has_loop
from npn_proofs.smt.solver import NoAnswer, Tactic
from npn_proofs.smt.text import equal, text
from npn_spec.language import networks as terms
from npn_spec.language.base import NUMBERS, subterms
from npn_spec.language.logic import Number, Truth, all_of
from tests.proofs.random_statements import false_statement
from tests.support import claim_named, solver

CLAIMS = [f"hgm.lemma-{n}" for n in (4, 5, 7, 8, 10, 11, "9.repaired")]
SIZES = [Size(2, "real", 3), Size(3, "boolean", 3), Size(3, "real", 2)]
SOLVER = solver()


def draw_instance(data, id, domain):
    """One that may break any premise, since an encoding must be right there too."""
    statement = claim_named(id).statement
    dropped = data.draw(st.sets(st.sampled_from(list(statement.premises))))
    return statement, data.draw(instances(statement.without(dropped), domain))


def truths(statement):
    chosen = {NUMBERS, *(symbol.name for symbol in statement.choices)}
    every = subterms(statement.premise, statement.conclusion)
    return [term for term in every if isinstance(term, Truth) and term.free <= chosen]


def is_possible(*lines):
    return SOLVER.propose("\n".join(lines)) is not None


def test_the_shapes_without_spare_units_are_counted_by_a000669():
    counts = [len(shapes(Size(leaves, "boolean", 1))) for leaves in range(1, 11)]
    assert counts == [1, 1, 2, 5, 12, 33, 90, 261, 766, 2312]
    assert [len(skeleton(shape).inputs) for shape in shapes(Size(3, "real", 1))] == [3] * 10


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["boolean", "real"])
def test_all_shapes_of_up_to_nine_nodes_are_counted_by_a000081(domain):
    every = [shape for n in range(1, 9) for shape in shapes(Size(n, domain, 9 - n))]
    assert len(set(every)) == len(every)
    nodes = Counter(len(tree.inputs) + len(tree.units) for tree in map(skeleton, every))
    assert [nodes[count] for count in range(2, 10)] == [1, 2, 4, 9, 20, 48, 115, 286]


def test_drawn_trees_have_odd_weights_and_stacked_units():
    random, landmark = Random(0), Fraction(29, 4)
    trees = [RandomTrees("boolean", landmarks=[landmark]).build(random.choice) for _ in range(200)]
    sizes = {abs(tree.weight[x]) for tree in trees for x in tree.inputs}
    assert {0, landmark} <= sizes
    assert min(sizes - {0}) < 1e-8 < 1e8 < max(sizes)
    heights = [Counter(tree.below[unit] for unit in tree.units) for tree in trees]
    assert max(max(stacks.values()) for stacks in heights) >= 5


def assert_each_truth_has_its_exact_value(statement, instance, domain):
    tree, meaning, parts = instance.tree, instance.meaning(), truths(statement)
    goal = Goal((), all_of(part == part for part in parts))
    encoder = ShapeEncoder(goal, tree, domain, {})
    holds_values = ONE in encoder.at_one.values()
    at_one = {x: Fraction(1) if holds_values else tree.weight[x] for x in tree.inputs}
    for symbol in statement.choices:
        value = instance.choices[symbol.name]
        if isinstance(symbol, terms.Assignment):
            value = {x: real_text(v * at_one[x]) for x, v in value.items()}
        elif isinstance(symbol, terms.Inputs):
            value = {x: x in value for x in tree.inputs}
        elif isinstance(symbol, Number):
            value = real_text(value)
        encoder.values[symbol.name] = value
    encoder.at_one = {x: real_text(number) for x, number in at_one.items()}
    encoder.weight = {name: real_text(weight) for name, weight in tree.weight.items()}
    encoder.threshold = {name: real_text(unit.threshold) for name, unit in tree.units.items()}
    encoder.is_strict = {name: name in tree.strict for name in tree.units}
    encoder.is_boolean = {x: x in tree.booleans for x in tree.inputs}
    agreements = " ".join(text(equal(encoder(part), meaning(part))) for part in parts)
    assert not is_possible(str(encoder.script), f"(assert (not (and {agreements})))")


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["boolean", "real"])
@pytest.mark.parametrize("id", CLAIMS)
@settings(max_examples=15)
@given(st.data())
def test_the_shape_encoding_gives_each_truth_its_exact_value(id, domain, data):
    assert_each_truth_has_its_exact_value(*draw_instance(data, id, domain), domain)


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_so_it_does_in_random_statements(size):
    random = Random(0)
    for _ in range(40):
        statement, _, instance = false_statement(random, size)
        assert_each_truth_has_its_exact_value(statement, instance, size.domain)


class Datatype:
    """A concrete tree in the kernel's terms, with every definition unfolded at each node."""

    def __init__(self, tree):
        self.inputs = {x: ex.Variable(x, ex.Sort.INPUT) for x in tree.inputs}
        self.facts = [~ex.equal(x, y) for x, y in combinations(self.inputs.values(), 2)]
        self.nodes = {x: self._node(ex.LEAF, variable) for x, variable in self.inputs.items()}
        for name, unit in tree.units.items():
            body, *others = (self.nodes[source] for source in unit.weights)
            for other in others:
                body = self._node(ex.PLUS, body, other)
            numbers = unit.threshold, name in tree.strict, tree.weight.get(name, Fraction(1))
            self.nodes[name] = self._node(ex.UNIT, body, *map(ex.Constant, numbers))
        self.root = self.nodes[tree.network.output]

    def _node(self, constructor, *fields):
        values = dict(zip(kernel.FIELDS[constructor], fields, strict=True))
        equations = proving.unfoldings(constructor, {each.function for each in words.DEFINITIONS})
        self.facts += [kernel.instance(each, values).formula for each in equations]
        return constructor(*fields)

    def implies(self, formula, given=()):
        query = query_text([*self.facts, *given, ~formula])
        try:
            return solver(Tactic.TRIGGERS_ONLY, seconds=20).propose(query) is None
        except NoAnswer:
            return False


def has_value(expression, value):
    return ex.equal(expression, ex.Constant(value if isinstance(value, bool) else Fraction(value)))


@pytest.mark.slow
@settings(max_examples=30)
@given(st.data())
def test_the_definitions_of_the_induction_hold_of_the_evaluator(data):
    tree = RandomTrees("real", monotone=data.draw(st.booleans())).build(picker(data.draw))
    point = {x: Fraction(data.draw(st.integers(0, 2)), 2) for x in tree.inputs}
    known, p = Datatype(tree), ex.Variable("p", ex.Sort.ASSIGNMENT)
    given = [has_value(words.at(p, known.inputs[x]), v * tree.weight[x]) for x, v in point.items()]
    root, nodes, inputs = known.root, known.nodes, known.inputs
    is_monotone = all(tree.weight.get(unit, 0) >= 0 for unit in tree.units)
    facts = [words.read_once(root), has_value(words.no_negative_gain(root), is_monotone)]
    facts += [ex.equal(words.parent(root, inputs[x]), nodes[tree.parent[x]]) for x in inputs]
    for unit in tree.units:
        facts.append(has_value(words.fires(nodes[unit], p), tree.fires(unit, point)))
        facts += [words.holds(root, nodes[unit]), words.is_unit(nodes[unit])]
        facts += [
            has_value(words.has(nodes[unit], inputs[x]), x in tree.below[unit]) for x in inputs
        ]
    assert known.implies(ex.all_of(facts), given)
    wrong = has_value(words.fires(root, p), not tree.fires(tree.network.output, point))
    assert not known.implies(wrong, given)


def is_ruled_out(truth, statement, instance):
    """By the translation, with instances of each "for all", in this very case."""
    tree = instance.tree
    encoder, known = translation.TreeEncoder(Goal(statement.choices, truth)), Datatype(tree)
    for universal in list(encoder.universals):
        for value in encoder.known[universal.kinds[0]][:4]:
            with suppress(Undecided):
                encoder.assume_instance(universal, [value])
    given = [ex.equal(translation.ROOT, known.root)]
    for x, variable in known.inputs.items():
        given.append(has_value(words.weight(variable), tree.weight[x]))
        given.append(has_value(words.is_boolean(variable), x in tree.booleans))
    for symbol in statement.choices:
        encoded, value = encoder(symbol), instance.choices[symbol.name]
        for x, variable in known.inputs.items():
            if isinstance(symbol, terms.Assignment):
                given.append(has_value(words.at(encoded, variable), value[x] * tree.weight[x]))
                given.append(has_value(level(encoded, variable), value[x]))
            elif isinstance(symbol, terms.Inputs):
                given.append(has_value(encoded(variable), x in value))
        if isinstance(symbol, terms.Place):
            given.append(ex.equal(encoded, (known.nodes | known.inputs)[value]))
        elif isinstance(symbol, Number | Truth):
            given.append(has_value(encoded, value))
    return known.implies(encoder.impossibility(), given)


@pytest.mark.slow
@pytest.mark.parametrize("id", CLAIMS)
@settings(max_examples=6)
@given(st.data())
def test_the_induction_translation_never_rules_out_what_is_so(id, data):
    statement, instance = draw_instance(data, id, "real")
    meaning, parts = instance.meaning(), [t for t in truths(statement) if not has_loop(t)]
    is_so = all_of(part if meaning(part) else ~part for part in parts)
    assert not is_ruled_out(is_so, statement, instance)
    for part in [part for part in parts if isinstance(part, terms.Fires)][:1]:
        assert is_ruled_out(~part if meaning(part) else part, statement, instance)


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_nor_does_it_in_random_statements(size):
    random, so, not_so = Random(0), [], []
    for _ in range(12):
        statement, _, instance = false_statement(random, size, loops=False)
        is_so = statement.premise & ~statement.conclusion
        with suppress(Undecided):  # for a term that this engine does not take
            so.append(is_ruled_out(is_so, statement, instance))
            not_so.append(is_ruled_out(statement.conclusion, statement, instance))
    assert so.count(False) == len(so) >= 8
    assert not_so.count(True) >= 5
