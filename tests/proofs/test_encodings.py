"""Each symbolic encoding against the real evaluator, on concrete networks."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from npn.formats.exports.texts import real_text
from npn_proofs.bounded.encoding import ShapeEncoder
from npn_proofs.bounded.shapes import shapes, skeleton
from npn_proofs.goals import Goal
from npn_proofs.induction.kernel import FIELDS, Theorem
from npn_proofs.induction.theory import THEORY
from npn_proofs.induction.translation import TreeEncoder
from npn_proofs.sampled.instances import build_tree, instances
from npn_proofs.sampled.networks import picker
from npn_proofs.smtlib import equal, not_, text
from npn_proofs.solver import GaveUp
from npn_spec.language import networks as terms
from npn_spec.language.base import NUMBERS, subterms
from npn_spec.language.logic import Truth, all_of
from npn_spec.language.loops import Completes
from tests.support import claim_named, solver

CLAIMS = [f"hgm.lemma-{n}" for n in (4, 5, 7, 8, 10, 11, "9.repaired")]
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
    return SOLVER.solve("\n".join(lines)) is not None


def test_the_shapes_are_counted_by_a000669():
    counts = [len(shapes(leaves, "boolean")) for leaves in range(1, 11)]
    assert counts == [1, 1, 2, 5, 12, 33, 90, 261, 766, 2312]
    assert [len(skeleton(shape).inputs) for shape in shapes(3, "real")] == [3] * 10


@pytest.mark.parametrize("domain", ["boolean", "real"])
@pytest.mark.parametrize("id", CLAIMS)
@settings(max_examples=15)
@given(st.data())
def test_the_shape_encoding_gives_each_truth_its_exact_value(id, domain, data):
    statement, instance = draw_instance(data, id, domain)
    tree, meaning, parts = instance.tree, instance.meaning(), truths(statement)
    values = {}
    for symbol in statement.choices:
        value = instance.choices[symbol.name]
        if isinstance(symbol, terms.Assignment):
            value = {x: real_text(v * tree.weight[x]) for x, v in value.items()}
        elif isinstance(symbol, terms.Inputs):
            value = {x: x in value for x in tree.inputs}
        values[symbol.name] = value
    encoder = ShapeEncoder(Goal((), all_of(part == part for part in parts)), tree, domain, values)
    encoder.weight = {name: real_text(weight) for name, weight in tree.weight.items()}
    encoder.threshold = {name: real_text(unit.threshold) for name, unit in tree.units.items()}
    encoder.is_strict = {name: name in tree.strict for name in tree.units}
    encoder.is_boolean = {x: x in tree.booleans for x in tree.inputs}
    agreements = " ".join(text(equal(encoder(part), meaning(part))) for part in parts)
    assert not is_possible(str(encoder.script), f"(assert (not (and {agreements})))")


def as_datatype(tree):
    """Commands that declare the inputs and unfold every definition; the term of each node."""
    lines = [f"(declare-const {x} Input)" for x in tree.inputs]
    lines.append(f"(assert (distinct {' '.join(tree.inputs)}))" * (len(tree.inputs) > 1))

    def node(constructor, *fields):
        named = dict(zip(FIELDS[constructor], fields, strict=True))
        lines.extend(THEORY.unfolding(constructor, named))
        return f"({constructor} {' '.join(fields)})"

    nodes = {x: node("leaf", x) for x in tree.inputs}
    for name, unit in tree.units.items():
        body, *others = (nodes[source] for source in unit.weights)
        for other in others:
            body = node("plus", body, other)
        gain = real_text(tree.weight.get(name, Fraction(1)))
        nodes[name] = node("unit", body, real_text(unit.threshold), text(name in tree.strict), gain)
    return lines, nodes


def follows(commands, formula):
    (query,) = THEORY.refutation(
        "test", [*commands, f"(assert {text(not_(formula))})"], []
    ).values()
    try:
        return solver(patterns_only=True, seconds=20).solve(query) is None
    except GaveUp:
        return False


@settings(max_examples=30)
@given(st.data())
def test_the_definitions_of_the_induction_hold_of_the_evaluator(data):
    tree = build_tree(picker(data.draw), "real", monotone=data.draw(st.booleans()))
    point = {x: Fraction(data.draw(st.integers(0, 2)), 2) for x in tree.inputs}
    lines, nodes = as_datatype(tree)
    lines.append("(declare-const p Assignment)")
    lines += [f"(assert (= (at p {x}) {real_text(v * tree.weight[x])}))" for x, v in point.items()]
    root = nodes[tree.network.output]
    is_monotone = all(tree.weight.get(unit, 0) >= 0 for unit in tree.units)
    facts = [f"(read_once {root})", equal(f"(no_negative_gain {root})", is_monotone)]
    facts += [equal(f"(parent {root} {x})", nodes[tree.parent[x]]) for x in tree.inputs]
    for unit in tree.units:
        facts.append(equal(f"(fires {nodes[unit]} p)", tree.fires(unit, point)))
        facts += [f"(holds {root} {nodes[unit]})", f"(is_unit {nodes[unit]})"]
        facts += [equal(f"(has {nodes[unit]} {x})", x in tree.below[unit]) for x in tree.inputs]
    assert follows(lines, f"(and {' '.join(facts)})")
    assert not follows(
        lines, equal(f"(fires {root} p)", not tree.fires(tree.network.output, point))
    )


@pytest.mark.parametrize("id", CLAIMS)
@settings(max_examples=6)
@given(st.data())
def test_the_induction_translation_never_rules_out_what_is_so(id, data):
    statement, instance = draw_instance(data, id, "real")
    tree, meaning = instance.tree, instance.meaning()
    parts = [t for t in truths(statement) if not any(isinstance(s, Completes) for s in subterms(t))]

    def is_ruled_out(truth):
        encoder = TreeEncoder(Goal(statement.choices, truth))
        encoder.script.require(encoder(truth))
        lines, nodes = as_datatype(tree)
        facts = [f"(= root {nodes[tree.network.output]})"]
        for x in tree.inputs:
            facts.append(f"(= (weight {x}) {real_text(tree.weight[x])})")
            facts.append(equal(f"(is_boolean {x})", x in tree.booleans))
        for symbol in statement.choices:
            name, value = encoder(symbol), instance.choices[symbol.name]
            if isinstance(symbol, terms.Assignment):
                facts += [
                    f"(= (at {name} {x}) {real_text(v * tree.weight[x])})" for x, v in value.items()
                ]
            elif isinstance(symbol, terms.Inputs):
                facts += [equal(name(x), x in value) for x in tree.inputs]
            else:
                facts.append(equal(name, value if value in tree.inputs else nodes[value]))
        return follows([*lines, *encoder.script.lines, *(f"(assert {f})" for f in facts)], False)

    assert not is_ruled_out(all_of(part if meaning(part) else ~part for part in parts))
    for part in [part for part in parts if isinstance(part, terms.Fires)][:1]:
        assert is_ruled_out(~part if meaning(part) else part)


def test_only_the_kernel_makes_theorems():
    with pytest.raises(TypeError, match="only the kernel"):
        Theorem("anything", {}, "false", {}, object())


@pytest.mark.parametrize("formula", ["false", "(is_unit t)", "(read_once t)", "(not (has t x))"])
def test_a_false_fact_leaves_an_obligation_open(formula):
    obligations = THEORY.by_induction("false", {"x": "Input"}, formula).obligations
    with pytest.raises((GaveUp, AssertionError)):
        assert all(solver(patterns_only=True).solve(q) is None for q in obligations.values())
