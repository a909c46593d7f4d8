"""The figures that the lemmas speak of are the routines that the learner runs."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from npn.data.codes import encode
from npn.data.containers import sample_of
from npn.learner.decomposition import Decomposition
from npn.learner.events import ignore
from npn.learner.paper.printed import printed_decomp_1
from npn.learner.paper.sibling_growth import new_sibling
from npn.learner.paper.sibling_tests import find_decomp_1
from npn.learner.run import first_problem
from npn.model.network.network import evaluate
from npn.oracles.membership import MembershipOracle
from npn_proofs.cases.random_networks import VALUES, build_network
from npn_spec import claim
from npn_spec.hgm.figures import joins_as_printed, joins_repaired
from npn_spec.hgm.lemma_5 import is_valid_on
from npn_spec.language.meaning import Instance
from npn_spec.language.tree import Tree
from tests.support import claim_named


@st.composite
def situations(draw):
    """A monotone tree, its problem over [0, 1], and a row of codes for each input."""
    random = draw(st.randoms(use_true_random=True))
    net = build_network(
        random.choice, 6, ["real", "boolean"], monotone=True, with_vote=random.random() < 0.5
    )
    rows = [[random.choice(VALUES[x.type]) for x in net.inputs] for _ in range(40)]
    table = sample_of([*rows, [0] * 6, [1] * 6]).table()
    codebook, codes = encode(table)
    oracle = MembershipOracle(lambda asked: evaluate(net, asked), codebook)
    problem = first_problem(oracle, codes, ignore)
    return Tree(net), problem, problem.sample[random.choices(range(len(problem.sample)), k=6)]


def point(problem, codes):
    return problem.values(codes[None]).row(0)


def holds(body, tree, **choices):
    return not Instance(tree, choices).failed_clauses(claim("test")(body).statement)


@pytest.mark.parametrize(
    ("routine", "joins"), [(find_decomp_1, joins_repaired), (printed_decomp_1, joins_as_printed)]
)
@given(situations(), st.integers(0, 5))
def test_figure_7(routine, joins, situation, i):
    def body(case):
        return joins(case.network(), case.input("i"), case.input("j"), case.assignment("a"))

    tree, problem, starts = situation
    members = routine(problem, starts, i).members
    for j in set(range(6)) - {i}:
        a = point(problem, starts[j])
        assert members[j] == holds(body, tree, i=f"x{i}", j=f"x{j}", a=a)


@given(situations(), st.sets(st.integers(0, 5), min_size=1))
def test_equation_2(situation, w):
    def body(case):
        f, i, a = case.network(), case.input("i"), case.assignment("a")
        return is_valid_on(f, i, a, case.inputs("W"), case.assignment("b"))

    tree, problem, (a, *rows) = situation
    found = Decomposition(problem, min(w), a, np.isin(range(6), list(w)))
    choices = {"i": f"x{min(w)}", "a": point(problem, a), "W": frozenset(f"x{k}" for k in w)}
    for b in rows:
        is_valid = problem.f(found.collapsed(b[None])) == problem.f(b[None])
        assert is_valid[0] == holds(body, tree, b=point(problem, b), **choices)


@pytest.mark.slow
@given(situations())
def test_figure_8_adds_a_sibling_wherever_lemma_11_says_so(situation):
    tree, problem, starts = situation
    statement, checked = claim_named("hgm.lemma-11").statement, 0
    for i, a in enumerate(starts):
        choices = {"i": f"x{i}", "a": point(problem, a), "W": frozenset([f"x{i}"])}
        found = Decomposition(problem, i, a, np.arange(6) == i)
        unmet = set(Instance(tree, choices).failed_premises(statement)) - {"most-influential"}
        if not unmet and (row := found.first_violation()) is not None:
            j = new_sibling(found, problem.sample[row])
            assert tree.parent[f"x{j}"] == tree.parent[f"x{i}"]
            checked += 1
    assume(checked)
