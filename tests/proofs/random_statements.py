"""Random statements, each with a case on which it is false by the exact meaning."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import npn
from npn_proofs.engines.bounded.shapes import other_networks, shapes, skeleton
from npn_spec import ONES, ZEROS, count_assignments, some_assignment, some_inputs
from npn_spec.language import logic, networks
from npn_spec.language.loops import loop_completes
from npn_spec.language.meaning import Instance
from npn_spec.language.projections import Projection
from npn_spec.language.statement import Statement
from npn_spec.language.tree import Tree

NUMBERS = [Fraction(n, 2) for n in (-4, -2, -1, 0, 0, 1, 2, 2, 3, 4)]


class Terms:
    """Draws terms of each kind over a fixed set of choices. `depth` bounds their nesting."""

    choices = i, j, g, W, p, q, n, b = (
        networks.InputSymbol("i"),
        networks.InputSymbol("j"),
        networks.UnitSymbol("g"),
        networks.InputsSymbol("W"),
        networks.AssignmentSymbol("p"),
        networks.AssignmentSymbol("q"),
        logic.NumberSymbol("n"),
        logic.TruthSymbol("b"),
    )

    other = networks.NetworkSymbol("other")

    def __init__(self, random, *, loops=True, beyond_induction=False):
        """With `beyond_induction`, counts and another network are drawn too."""
        self.is_beyond_induction = beyond_induction
        if beyond_induction:
            self.choices = (*self.choices, self.other)
        self.random, self.has_loops = random, loops
        self.inputs, self.units, self.sets = [self.i, self.j], [self.g], [self.W]
        self.assignments, self.numbers, self.bits = [self.p, self.q], [self.n], [self.b]

    def one_of(self, depth, simple, nested):
        return self.random.choice(simple + nested * 2 if depth > 0 else simple)()

    def knowing(self, pool, symbol, draw):
        """A term in which a bound symbol may occur, and is likely to."""
        pool += [symbol, symbol]
        try:
            return draw()
        finally:
            del pool[-2:]

    def input(self):
        return self.random.choice(self.inputs)

    def unit(self):
        plain, x = self.random.choice([networks.Root(), *self.units]), self.input()
        others = [x.parent, plain.parent, plain.toward(x), x.lowest_common_ancestor(self.input())]
        return self.random.choice([plain] * 4 + others)

    def place(self):
        return self.random.choice([self.input, self.unit])()

    def condition(self, depth):
        return lambda x: self.knowing(self.inputs, x, lambda: self.truth(depth))

    def set(self, depth):
        d = depth - 1
        simple = [
            lambda: self.random.choice(self.sets),
            lambda: networks.as_inputs([self.input() for _ in range(self.random.randrange(3))]),
            lambda: self.unit().inputs,
            lambda: self.unit().children,
        ]
        nested = [
            lambda: self.set(d) | self.set(d),
            lambda: self.set(d) - self.set(d),
            lambda: self.set(d).where(self.condition(d)),
        ]
        return self.one_of(depth, simple, nested)

    def assignment(self, depth):
        d = depth - 1
        simple = [lambda: self.random.choice([ZEROS, ONES, *self.assignments * 2])]
        nested = [
            lambda: self.assignment(d).setting(self.input(), self.random.randrange(2)),
            lambda: self.assignment(d).setting(self.input(), self.truth(d)),
            lambda: self.assignment(d).taking([self.input()], networks.Level(self.number(d))),
            lambda: self.assignment(d).taking(self.set(d), self.assignment(d)),
            lambda: self.assignment(d).when(self.truth(d), otherwise=self.assignment(d)),
        ]
        return self.one_of(depth, simple, nested)

    def number(self, depth):
        d = depth - 1
        simple = [
            lambda: self.place().weight,
            lambda: self.unit().threshold,
            lambda: self.numbers[0],
            lambda: logic.as_number(self.random.choice(NUMBERS)),
        ]
        nested = [
            lambda: self.number(d) + self.number(d),
            lambda: self.random.choice(NUMBERS) * self.number(d),
            lambda: self.truth(d).pick(self.number(d), self.number(d)),
            lambda: self.assignment(d)[self.input()],
            lambda: self.set(d).size,
            lambda: self.set(d).weight,
            lambda: self.unit().sum(self.assignment(d)),
            *([lambda: self.count(d)] * 3 if self.is_beyond_induction else []),
        ]
        return self.one_of(depth, simple, nested)

    def truth(self, depth):
        d = depth - 1
        simple = [
            lambda: self.bits[0],
            networks.Monotone,
            lambda: self.input().is_boolean(),
            lambda: self.input() == self.input(),
            lambda: self.unit() == self.unit(),
            lambda: self.unit().holds(self.unit()),
            lambda: self.random.choice([self.unit().is_and(), self.unit().is_or()]),
            lambda: self.unit()(self.assignment(0)),
        ]
        nested = [
            lambda: ~self.truth(d),
            lambda: self.truth(d) & self.truth(d),
            lambda: self.truth(d) | self.truth(d),
            lambda: self.truth(d) == self.truth(d),
            lambda: self.number(d) >= self.number(d),
            lambda: self.number(depth) >= self.number(d),
            lambda: self.set(d).size >= self.random.randrange(5),
            lambda: self.set(d).has(self.input()),
            lambda: self.set(d) <= self.set(d),
            lambda: self.set(d).all(self.condition(d)),
            lambda: self.assignment(d).coincides(self.assignment(d), on=self.set(d)),
            lambda: self.unit()(self.assignment(depth)),
            lambda: self.unit()(self.assignment(depth)),
            lambda: self.about_a_projection(d),
            lambda: self.derived(d)(self.assignment(d)),
            lambda: self.derived(d)(self.assignment(d)),
            lambda: some_inputs(lambda W: self.knowing(self.sets, W, lambda: self.about(W, d))),
            *([lambda: self.about_the_other(d)] * 6 if self.is_beyond_induction else []),
            lambda: self.unit().all_units(
                lambda g: self.knowing(self.units, g, lambda: self.truth(d))
            ),
            lambda: self.about_some_assignment(d),
            *([lambda: self.loop(d)] if self.has_loops else []),
        ]
        return self.one_of(depth, simple, nested)

    def derived(self, depth):
        """Some new numbers, and then perhaps duals and fixed inputs."""
        network = self.unit()
        for _ in range(self.random.randrange(4)):
            if self.random.random() < 0.5:
                network = network.with_weight(self.place(), self.number(depth))
            else:
                network = network.with_threshold(self.unit(), self.number(depth))
        return self.turned(network)

    def turned(self, network):
        for _ in range(self.random.randrange(3)):
            fixed = network.fixing(self.input(), self.random.randrange(2))
            network = self.random.choice([network.dual(), network.dual(), fixed])
        return network

    def about(self, members, depth):
        at_it = self.unit()(self.assignment(0).taking(members, self.assignment(0)))
        own = self.random.choice([at_it, ~at_it, members.weight >= self.number(0)])
        return own & self.truth(depth)

    def count(self, depth):
        def condition(p):
            at_p = self.random.choice([self.unit(), self.other])(p)
            return at_p == self.knowing(self.assignments, p, lambda: self.truth(depth))

        return count_assignments(condition)

    def about_the_other(self, depth):
        options = [
            self.other.is_bottom_level(),
            self.other.any_unit(lambda g: g.is_or() | (g.threshold >= 1)),
            networks.OfOther(self.other, networks.Monotone()),
            self.count(0) >= self.random.randrange(5),
            *[self.turned(self.other)(self.assignment(depth))] * 3,
        ]
        return self.random.choice(options)

    def about_a_projection(self, depth):
        onto = self.set(depth)
        first, second = (Projection(self.unit(), onto, self.assignment(depth)) for _ in range(2))
        options = [first.is_constant(), first.equals(second), first.depends_on(self.input())]
        return self.random.choice(options)

    def about_some_assignment(self, depth):
        def condition(p):
            at_p = self.random.choice([self.unit()(p), p[self.input()] >= self.number(0)])
            other = self.knowing(self.assignments, p, lambda: self.truth(depth))
            return self.random.choice([at_p, ~at_p]) & other

        while True:
            with suppress(npn.InvalidInput):  # the condition is one that the language refuses
                return some_assignment(condition)

    def loop(self, depth):
        def in_a_turn(draw):
            return lambda p, k: self.knowing(
                self.assignments, p, lambda: self.knowing(self.inputs, k, draw)
            )

        def invariant(p, done):
            draw = self.random.choice([lambda: self.truth(0), lambda: self.unit()(p)])
            return self.knowing(self.assignments, p, lambda: self.knowing(self.sets, done, draw))

        return loop_completes(
            over=self.set(0),
            start=self.assignment(0),
            stop=in_a_turn(lambda: self.truth(depth)),
            step=in_a_turn(lambda: self.assignment(1)),
            invariant=invariant,
        )


def random_instance(random, terms, size):
    """On one of the shapes of this size, which is returned too."""
    shape = random.choice(shapes(size))
    bare, is_real = skeleton(shape).network, size.domain == "real"
    types = ["real", "real", "boolean"] if is_real else ["boolean"]
    inputs = [npn.Input(name, random.choice(types)) for name in bare.names]
    weights = [n for n in NUMBERS if n >= 0] if random.random() < 0.6 else NUMBERS

    def with_numbers(bare):
        units = [
            npn.Unit(u.name, {s: random.choice(weights) for s in u.weights}, random.choice(NUMBERS))
            for u in bare.units
        ]
        strict = frozenset(unit.name for unit in units if is_real and random.random() < 0.3)
        return Tree(npn.Network(inputs, units, bare.output), strict)

    tree = with_numbers(bare)

    def value(symbol):
        match symbol:
            case networks.Input():
                return random.choice(tree.inputs)
            case networks.Unit():
                return random.choice(list(tree.units))
            case networks.Inputs():
                return frozenset(x for x in tree.inputs if random.random() < 0.5)
            case networks.Assignment():
                steps = {x: 1 if x in tree.booleans else 2 for x in tree.inputs}
                return {x: Fraction(random.randint(0, n), n) for x, n in steps.items()}
            case networks.NetworkSymbol():
                others = list(other_networks(size.leaves, size.domain).values())
                return with_numbers(random.choice(others).network)
            case logic.Number():
                return random.choice(NUMBERS)
        return random.random() < 0.5

    return shape, Instance(tree, {symbol.name: value(symbol) for symbol in terms.choices})


def false_statement(random, size, **kinds):
    """A statement, a shape, and a counterexample on that shape.

    The statement denies several things at once that are all so in the counterexample. It has few
    others, so an engine that misreads any one of them is likely to call it true.
    """
    terms = Terms(random, **kinds)
    shape, instance = random_instance(random, terms, size)
    truths = [terms.truth(random.randint(1, 2)) for _ in range(random.randint(3, 8))]
    *premises, last = [truth if instance.meaning()(truth) else ~truth for truth in truths]
    statement = Statement(
        has_network=True,
        choices=terms.choices,
        premises={str(number): premise for number, premise in enumerate(premises)},
        clauses={"conclusion": ~last},
        lively=logic.TRUE,
    )
    return statement, shape, instance


def with_help(random, statement):
    """The same claim, with an induction and with terms to consider. Neither can make it true."""
    terms = Terms(random, loops=False)
    draws = [terms.unit, lambda: terms.set(0), lambda: terms.assignment(1), lambda: terms.number(0)]
    considered = tuple(draw() for draw in random.sample(draws, 2))
    return replace(statement, inducts_on=random.choice([terms.g, terms.W]), considered=considered)
