"""Lemmas 4, 5, 7 and 10 written a second time, as whole truth tables in z3's own terms.

It cross-checks the bounded engine, with which it shares only the list of shapes.
"""

from functools import cache
from itertools import combinations, permutations, product

import z3

from npn_proofs.engines.bounded.shapes import shapes, skeleton


class Tables:
    """A point is the set of inputs that are 1."""

    def __init__(self, shape):
        self.tree = tree = skeleton(shape)
        self.weight = {name: z3.Real(f"w_{name}") for name in tree.parent}
        self.monotone = z3.And([weight >= 0 for weight in self.weight.values()])
        self.inputs = frozenset(tree.inputs)
        self.fires = cache(self._fires)

    def _fires(self, unit, point):
        terms = [
            z3.If(self.fires(s, point) if s in self.tree.units else s in point, self.weight[s], 0)
            for s in self.tree.units[unit].weights
        ]
        return z3.Sum(terms) >= z3.Real(f"t_{unit}")

    def f(self, point):
        return self.fires(self.tree.network.output, frozenset(point))

    def varies(self, w, p):
        return z3.Or([self.f(p | b) != self.f(p) for b in subsets(w)])


def subsets(inputs):
    inputs = sorted(inputs)
    return [frozenset(c) for size in range(len(inputs) + 1) for c in combinations(inputs, size)]


def lemma_4(t):
    for g in t.tree.units:
        w = t.tree.below[g]
        for p in subsets(t.inputs - w):
            equal = z3.And([t.f(p | b) == t.fires(g, b) for b in subsets(w)])
            yield {}, z3.Or(z3.Not(t.varies(w, p)), equal)


def lemma_5(t):
    for g in t.tree.units:
        w = t.tree.below[g]
        for i, a, b in product(sorted(w), subsets(t.inputs), subsets(t.inputs)):
            rest = (b - w) | (a & w)
            collapsed = z3.If(t.f((a - w) | (b & w)), t.f(rest | {i}), t.f(rest - {i}))
            yield {"justifying": t.f(a | {i}) != t.f(a - {i})}, t.f(b) == collapsed


def lemma_7(t):
    for i, j in permutations(t.tree.inputs, 2):
        for p in subsets(t.inputs - {i, j}):
            on_i, on_j = (
                z3.Or([t.varies({x}, p | rest) for rest in subsets({i, j} - {x})]) for x in (i, j)
            )
            premises = {
                "siblings": t.tree.parent[i] == t.tree.parent[j],
                "influence": t.weight[i] >= t.weight[j],
                "depends-on-j": on_j,
            }
            yield premises, on_i


def lemma_10(t):
    for i, j in permutations(t.tree.inputs, 2):
        family = t.tree.units[t.tree.parent[i]].weights.keys()
        if not family <= t.inputs:
            continue
        for w in (others | {i} for others in subsets(family - {i, j})):
            for q in subsets(t.inputs - w - {j}):
                premises = {
                    "most-influential": z3.And([t.weight[i] >= t.weight[x] for x in family]),
                    "non-constant": z3.And(t.varies(w, q), t.varies(w, q | {j})),
                    "different": z3.Or([t.f(q | b) != t.f(q | b | {j}) for b in subsets(w)]),
                }
                yield premises, j in family


LEMMAS = {
    "hgm.lemma-4": lemma_4,
    "hgm.lemma-5": lemma_5,
    "hgm.lemma-7": lemma_7,
    "hgm.lemma-10": lemma_10,
}


def refuted_shapes(id, size, dropped=None):
    refuted = []
    for shape in shapes(size):
        tables, solver = Tables(shape), z3.Solver()
        solver.add(dropped == "monotone" or tables.monotone)
        failures = [
            z3.And(*(p for name, p in premises.items() if name != dropped), z3.Not(conclusion))
            for premises, conclusion in LEMMAS[id](tables)
        ]
        solver.add(z3.Or(failures))
        answer = solver.check()
        assert answer != z3.unknown
        refuted += [shape] * (answer == z3.sat)
    return refuted
