"""Each step of the model beside the learner's code for it. A tie yields what kinds it compared."""

from itertools import combinations, permutations

import numpy as np

from npn.learner.paper import candidates, sibling_growth, sibling_tests
from npn_proofs.engines.induction.expressions import Sort, Variable, substitute
from tests.proofs.theorem_1.model import evaluator_of, posed

X_I, X_J, W = Variable("i", Sort.INPUT), Variable("j", Sort.INPUT), Variable("w", Sort.SET)
B = Variable("b", Sort.ASSIGNMENT)


class Tie:
    def __init__(self, model, run, given=None):
        self.model, self.run = model, run
        task = run.task
        self.evaluator = evaluator_of(
            model, task.sample, run.choose, target=task.target, given=given
        )

    def value(self, expression, stage, i=None, j=None, w=None, b=None):
        problem = posed(self.model, stage.variables, stage.sample)
        return self.evaluator(expression, problem | {X_I: i, X_J: j, W: w, B: b})

    def smaller(self, values, stage):
        m = self.model
        return tuple(self.value(substitute(each, values), stage) for each in m.PROBLEM[:2])


def labels(tie):
    """The learner asks for no label of a smaller problem, but they are the target's."""
    f = tie.model.f(B)
    for stage in tie.run.stages:
        for row, label in zip(stage.rows, stage.problem.labels, strict=True):
            assert tie.value(f, stage, b=row) == label
            yield f"label {int(label)}"


def elimination(tie):
    m, stages = tie.model, tie.run.stages
    for stage, following in zip(stages, [*stages[1:], None], strict=True):
        assert tie.value(m.idle.exists(), stage) == (stage.dropped is not None)
        if stage.dropped is None:
            yield "none is idle"
            continue
        assert tie.smaller(m.RESTED, stage) == (following.variables, following.sample)
        yield "a constant" if stage.sample == following.sample else "rows change"


def orientation(tie):
    m = tie.model
    for stage in tie.run.prepared:
        low, high = stage.wide(stage.prepared.low), stage.wide(stage.prepared.high)
        for position, x in enumerate(stage.columns):
            assert tie.value(m.justifying.exists(X_I), stage, x)
            assert (tie.value(m.LOW, stage)[x], tie.value(m.HIGH, stage)[x]) == (low[x], high[x])
            is_boolean = stage.prepared.is_boolean(position)
            assert tie.value(m.is_boolean(X_I), stage, x) == is_boolean
            yield "rises" if low[x] < high[x] else "falls"
            yield "boolean" if is_boolean else "not boolean"


def validity(tie):
    """Of every W that is small, or nearly whole."""
    m = tie.model
    collapsed, fails = m.collapsed(X_I, W, B), m.violation.exists(X_I, W)
    is_trivial = m.is_trivial(X_I, W)
    for stage in tie.run.prepared:
        n = len(stage.columns)
        sets = [s for k in {1, 2, max(n - 1, 0), n} for s in combinations(stage.columns, k)]
        for i, w in ((each[-1], frozenset(each)) for each in sets if each):
            found = stage.candidate(i, w)
            rows = [stage.wide(row) for row in found.collapsed(stage.prepared.sample)]
            assert [tie.value(collapsed, stage, i, w=w, b=b) for b in stage.rows] == rows
            assert tie.value(fails, stage, i, w=w) != found.is_valid()
            assert tie.value(is_trivial, stage, i, w=w) == found.is_trivial()
            yield "trivial" if found.is_trivial() else "valid" if found.is_valid() else "invalid"


def figure_6(tie):
    """From each justifying row, and a few rows of the sample."""
    m = tie.model
    others = m.start_of_a_test(X_I, X_J)[2]
    shows = {name: m.shows(getattr(m, name), X_I, X_J, B) for name in PATTERNS}
    for stage in tie.run.prepared:
        problem = stage.prepared
        for (i, x_i), (j, x_j) in permutations(enumerate(stage.columns), 2):
            starts = np.concatenate([stage.justifying[[j]], problem.sample[:2]])
            seen = sibling_tests.corner_labels(problem, i, np.full(len(starts), j), starts)
            for start, pattern in zip(starts, seen, strict=True):
                at = {"i": x_i, "j": x_j, "b": stage.wide(start)}
                for name in PATTERNS:
                    is_shown = pattern == getattr(sibling_tests, name)
                    assert tie.value(shows[name], stage, **at) == is_shown
                    if is_shown and name in ("OR", "AND"):
                        test = f"{name.lower()}_sibling_test"
                        (passes,) = getattr(sibling_tests, test)(
                            problem, i, np.array([j]), start[None]
                        )
                        assert tie.value(getattr(m, test).ends(X_I, X_J, others, B), stage, **at)
                        assert (
                            tie.value(getattr(m, test)(X_I, X_J, others, B), stage, **at) == passes
                        )
                        yield f"{name} {'passes' if passes else 'fails'}"


PATTERNS = ["OR", "AND", "ONLY_I", "ONLY_J"]


def figure_7(tie):
    for stage in tie.run.prepared:
        for position, i in enumerate(stage.columns):
            found = sibling_tests.find_decomp_1(stage.prepared, stage.justifying, position)
            assert tie.value(tie.model.figure_7(X_I), stage, i) == stage.inputs(found.members)
            printed, _ = sibling_tests.tested_siblings(stage.prepared, stage.justifying, position)
            if (printed != found.members).any():
                yield "the repair adds one"
            yield "siblings" if found.members.sum() > 1 else "alone"


def step_3c(tie):
    """Figure 8's inner loop, from every invalid W of one or two variables."""
    m = tie.model
    start = m.start_of_step_3c(X_I, W)
    grown, ends = m.with_a_new_sibling(*start), m.with_a_new_sibling.ends(*start)
    for stage in tie.run.prepared:
        for i in stage.columns:
            for w in (frozenset([i, j]) for j in stage.columns if j >= i):
                found = stage.candidate(i, w)
                if (row := found.first_violation()) is not None:
                    j = sibling_growth.new_sibling(found, stage.prepared.sample[row])
                    expected = w if j is None else w | {stage.columns[j]}
                    assert tie.value(ends, stage, i, w=w)
                    assert tie.value(grown, stage, i, w=w) == expected
                    yield "none is found" if j is None else "one is found"
                    if len(stage.moves(i, w)) > 1:
                        yield "several moves"


def figure_8(tie):
    m = tie.model
    for stage in tie.run.prepared:
        for position, i in enumerate(stage.columns):
            found = sibling_growth.find_decomp_2(stage.prepared, stage.justifying, position)
            assert tie.value(m.figure_8.ends(X_I, m.only(X_I)), stage, i)
            assert tie.value(m.figure_8(X_I, m.only(X_I)), stage, i) == stage.inputs(found.members)
            yield f"adds {min(found.members.sum() - 1, 2)}"
            yield "valid" if found.is_valid() else "gives up"


def figure_5(tie):
    """The model may take just those decompositions that the learner would, if they came first."""
    m = tie.model
    for stage in tie.run.prepared:
        tried = candidates.repaired_candidates(stage.prepared, stage.justifying)
        good = [each for each in tried if not each.is_trivial() and each.is_valid()]
        problem = {"variables": stage.variables, "sample": stage.sample}
        assert set(tie.evaluator.options(m.decomposition, problem)) == {
            (stage.columns[each.i], stage.inputs(each.members)) for each in good
        }
        assert tie.value(m.decomposition.exists(), stage) == bool(good)
        assert tie.value(m.the_search_ends(), stage)
        yield "splits" if good else "does not split"


def halves(tie):
    m = tie.model
    for stage in tie.run.prepared:
        if stage.split is not None:
            for values, half in ((m.INNER, stage.split.inner()), (m.OUTER, stage.split.outer("u"))):
                expected = type(stage)(half, stage.grid)
                assert tie.smaller(values, stage) == (expected.variables, expected.sample)
            yield "a lone number" if stage.split.members.sum() == 1 else "a group"
            if stage.prepared.variables[stage.split.i].is_stand_in:
                yield "on a stand-in"


def networks(tie):
    """The two networks agree on the sample, and on rows that mix its rows."""
    m, first = tie.model, tie.run.stages[0]
    assert tie.run.network is not None
    assert tie.value(m.succeeds(m.STEPS, *m.PROBLEM), first)
    learned = m.learned_tree(m.STEPS, *m.PROBLEM), m.learned_weights(m.STEPS, *m.PROBLEM)
    assert tie.value(m.solves(*learned), first)
    mixed = first.problem.shuffled_rows(20, np.random.default_rng(0))
    rows, output = [*first.rows, *map(first.wide, mixed)], m.output(*learned, B)
    expected = tie.run.network.predict([list(row) for row in rows]).tolist()
    assert [tie.value(output, first, b=row) for row in rows] == expected
    yield f"splits {min(sum(each.split is not None for each in tie.run.prepared), 2)}"
