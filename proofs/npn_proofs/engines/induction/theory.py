"""Facts about all trees. Nothing here is trusted: the kernel makes each, and z3 has to agree."""

from __future__ import annotations

from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from npn_proofs.engines.induction import aids, kernel
from npn_proofs.engines.induction import definitions as d
from npn_proofs.engines.induction.definitions import (
    NEW_GAIN,
    NEW_THRESHOLD,
    A,
    G,
    X,
    Y,
    at,
    fed_by,
    fires,
    for_inputs_of,
    has,
    holds,
    is_unit,
    no_negative_gain,
    parent,
    read_once,
    summand,
    total,
    value,
)
from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    LEAF,
    PLUS,
    UNIT,
    ZERO,
    Call,
    Expression,
    ForAll,
    Function,
    Sort,
    Variable,
    all_of,
    any_of,
    equal,
    ite,
)
from npn_proofs.engines.induction.kernel import (
    BODY,
    LEFT,
    RIGHT,
    Definition,
    Theorem,
    by_induction,
    by_solver,
    generalised,
    induction_case,
    instance,
    node,
)

T, H = Variable("t", Sort.TREE), Variable("h", Sort.TREE)
B, C = Variable("b", Sort.ASSIGNMENT), Variable("c", Sort.ASSIGNMENT)
THREE_INPUTS = tuple(Variable("x", Sort.INPUT) for _ in range(3))

Property: TypeAlias = Callable[[Expression], Expression]
Every: TypeAlias = Callable[[Property], Expression]
"""A way to say that each input of `T` has a property."""


@dataclass(frozen=True, eq=False)
class TreeFact:
    theorem: Theorem
    trigger: Expression | None = None
    """With one, a solver chooses the instances of its last argument, wherever it meets this."""
    needs: tuple[Definition, ...] = ()
    """If there are any, it is offered only to a goal that uses one of these words."""
    is_basic: bool = False
    """It is offered even at the narrowest reach."""
    is_for_signs: bool = False
    """In a monotone network, another fact says the same more cheaply."""
    is_about_the_root: bool = False
    """Nothing is gained by taking a lower unit for `T`."""
    is_symmetric: bool = False
    """Nothing is gained by swapping `A` and `B`."""
    compares_any_two: bool = False
    """It can help even where one of two assignments is made of constants alone."""
    says: Callable[[Every], Expression] | None = None
    """For a fact about two assignments: its formula, whichever way "each input" is said."""

    @property
    def variables(self) -> frozenset[Variable]:
        """Those for which instances are to be chosen."""
        return self.offered.formula.free

    @cached_property
    def offered(self) -> Theorem:
        if not isinstance(self.trigger, Call):
            return self.theorem
        (variable,) = self.trigger.arguments[-1].free
        return generalised(self.theorem, variable, self.trigger)

    def is_relevant_to(self, words: Set[Function]) -> bool:
        return not self.needs or any(each.function in words for each in self.needs)

    @cached_property
    def nearby(self) -> Theorem:
        """The same, for assignments that differ from `C` at three inputs at most.

        It says nothing new. But its quantifiers each concern one assignment, and not a pair, so a
        solver has far fewer inputs to invent.
        """
        if self.says is None:
            return self.offered
        at_three = self.says(lambda p: all_of(has(T, x).implies(p(x)) for x in THREE_INPUTS))
        formula = (_is_near_c(A) & _is_near_c(B)).implies(at_three)
        return by_solver("a fact, for nearby assignments", formula, [self.theorem])


def _is_near_c(assignment: Expression) -> Expression:
    is_listed = any_of(equal(_Z, x) for x in THREE_INPUTS)
    return ForAll(_Z, is_listed | equal(at(assignment, _Z), at(C, _Z)), (at(assignment, _Z),))


_Z = Variable("z", Sort.INPUT)


def words_in(*expressions: Expression) -> set[Function]:
    words, seen, waiting = set(), set(), list(expressions)
    while waiting:
        expression = waiting.pop()
        if id(expression) not in seen:
            seen.add(id(expression))
            if isinstance(expression, Call):
                words.add(expression.function)
                waiting += expression.arguments
            elif isinstance(expression, ForAll):
                waiting.append(expression.body)
    return words


def unfoldings(constructor: Function, words: Set[Function]) -> list[Theorem]:
    """The equations at one kind of node of these definitions, and of those that they use in turn.

    Each is for all values of its first parameter. Any others keep their names in every fact.
    """
    equations, words = [], set(words)
    for definition in reversed([*d.DEFINITIONS, *aids.AIDS]):
        if definition.function in words:
            equation = definition.equations[constructor]
            words |= words_in(equation.formula)
            if definition.parameters:
                first, *others = definition.parameters
                own = Variable(first.name, first.sort)  # so that it can capture no other
                triggers = [definition(tree, own, *others) for tree in _at(constructor)]
                equation = generalised(instance(equation, {first: own}), own, *triggers)
            equations.append(equation)
    return equations


def _at(constructor: Function) -> list[Expression]:
    """The node that the constructor builds, and its subtrees."""
    return [node(constructor), *{LEAF: (), PLUS: (LEFT, RIGHT), UNIT: (BODY,)}[constructor]]


_NEW_FIELDS: list[dict[Variable, Expression]] = [
    {each: d.changed(each, G, NEW_THRESHOLD, NEW_GAIN) for each in (LEFT, RIGHT, BODY)},
    {kernel.THRESHOLD: NEW_THRESHOLD, kernel.GAIN: NEW_GAIN},
]
"""Those of the nodes that `changed` builds."""


def _by_induction(name: str, formula: Expression, *using: Theorem) -> Theorem:
    """`formula` for every tree `T`. The facts that it is `using` are known at each node."""
    cases = {}
    for constructor in CONSTRUCTORS:
        facts = [instance(fact, {T: tree}) for fact in using for tree in _at(constructor)]
        case = induction_case(T, formula, constructor)
        words = words_in(case, *(fact.formula for fact in facts))
        equations = unfoldings(constructor, words)
        new_nodes = _NEW_FIELDS if d.changed.function in words else []
        of_new_nodes = [instance(each, fields) for each in equations for fields in new_nodes]
        shows = f"the fact {name!r}, for a {constructor.name} node"
        cases[constructor] = by_solver(shows, case, [*equations, *of_new_nodes, *facts])
    return by_induction(T, formula, cases)


def _for_every_input(fact: Theorem, trigger: Expression) -> Theorem:
    return generalised(fact, X, trigger)


def _of_two(
    name: str, says: Callable[[Every], Expression], *using: Theorem, **how: object
) -> TreeFact:
    formula = says(lambda holds_of: for_inputs_of(T, holds_of, A))
    return TreeFact(_by_induction(name, formula, *using), says=says, **how)  # type: ignore[arg-type]


# The shape of a tree

SOURCES = _by_induction("sources", (summand(T, X) | fed_by(T, X)).implies(has(T, X)))
"""A direct source occurs in the tree."""

PARENT = _by_induction(
    "parent",
    has(T, X).implies(
        (summand(T, X) & ~is_unit(T)) | (holds(T, parent(T, X)) & fed_by(parent(T, X), X))
    ),
)
"""Every input of a unit has a parent there, which it feeds."""

SUBNETWORK = _by_induction(
    "subnetwork",
    holds(T, G).implies(
        for_inputs_of(G, lambda z: has(T, z))
        & read_once(T).implies(read_once(G))
        & no_negative_gain(T).implies(no_negative_gain(G))
    ),
)
"""A subnetwork has only inputs of the whole, and inherits its properties."""

ITSELF = _by_induction(
    "itself",
    has(T, aids.first_input(T))
    & is_unit(T).implies(holds(T, T) & no_negative_gain(T).implies(d.gain(T) >= ZERO))
    & (aids.height(T) >= ZERO),
)
"""A tree has an input, and a unit holds itself."""

LOWER = _by_induction(
    "lower",
    holds(T, G).implies(
        is_unit(G)
        & (aids.height(G) <= aids.height(T))
        & (is_unit(T) & ~equal(T, G)).implies(~(aids.height(T) <= aids.height(G)))
    ),
)
"""What a tree holds is a unit, and is the tree itself or is lower."""

_ITS_FIRST = instance(ITSELF, {T: G})

TRANSITIVE = _by_induction("transitive", (holds(T, G) & holds(G, H)).implies(holds(T, H)))

_IN_G, _IN_H = SUBNETWORK, instance(SUBNETWORK, {G: H})

NESTED = _by_induction(
    "nested",
    (read_once(T) & holds(T, G) & holds(T, H) & has(G, X) & has(H, X)).implies(
        holds(G, H) | holds(H, G)
    ),
    _IN_G,
    _IN_H,
)
"""Two units with an input in common lie one within the other."""

SAME_PARENT = _by_induction(
    "same parent",
    (read_once(T) & holds(T, G) & has(G, X)).implies(
        equal(parent(T, X), parent(G, X)) & ~summand(T, X)
    ),
    SUBNETWORK,
    SOURCES,
)
"""An input has one parent, from whichever unit one looks."""

_OWN_PARENT = _by_induction(
    "own parent", (is_unit(T) & has(T, X)).implies(fed_by(T, X).implies(equal(parent(T, X), T)))
)

FEEDS = _by_induction(
    "feeds",
    d.is_term(T, G).implies(holds(T, G))
    & holds(T, G).implies(
        d.is_term(T, G)
        | (holds(T, d.above(T, G)) & holds(d.above(T, G), G) & ~equal(d.above(T, G), G))
    )
    & is_unit(T).implies(equal(d.is_term(T, G), equal(T, G)) & equal(d.above(T, T), T)),
    LOWER,
)
"""Every unit but the top one has a parent, which holds it."""

LOWEST_ABOVE = _by_induction(
    "lowest above",
    (read_once(T) & holds(T, H) & holds(H, G) & ~equal(H, G)).implies(
        holds(H, d.above(T, G)) & ~d.is_term(T, G)
    ),
    _IN_G,
    _IN_H,
    TRANSITIVE,
    instance(TRANSITIVE, {G: H, H: G}),
    FEEDS,
    LOWER,
    instance(LOWER, {G: H}),
    instance(LOWER, {T: H}),
    _ITS_FIRST,
)
"""That parent is the lowest of the units above."""

_MEETING = d.meeting(T, X, Y)

MEETING = _by_induction(
    "meeting",
    (has(T, X) & has(T, Y)).implies(
        has(_MEETING, X)
        & has(_MEETING, Y)
        & is_unit(_MEETING).implies(holds(T, _MEETING))
        & is_unit(T).implies(is_unit(_MEETING))
    ),
)
"""Two inputs meet at a unit that has both."""

LOWEST_MEETING = _by_induction(
    "lowest meeting",
    (read_once(T) & holds(T, G) & has(G, X) & has(G, Y)).implies(
        holds(G, _MEETING) & is_unit(_MEETING)
    ),
    SUBNETWORK,
    MEETING,
)

_SOURCE, _BRANCH = d.source(T, X), d.branch(T, X)

SOURCE = _by_induction(
    "source",
    (read_once(T) & has(T, X)).implies(
        has(_SOURCE, X)
        & ite(summand(T, X), ~is_unit(_SOURCE), is_unit(_SOURCE) & holds(T, _SOURCE))
    ),
    SOURCES,
)

BRANCH = _by_induction(
    "branch",
    (read_once(T) & is_unit(T) & has(T, X)).implies(
        ite(
            fed_by(T, X),
            ~is_unit(_BRANCH),
            is_unit(_BRANCH) & has(_BRANCH, X) & holds(T, _BRANCH) & ~equal(_BRANCH, T),
        )
    ),
    SOURCE,
    instance(LOWER, {G: _SOURCE}),
    ITSELF,
)
"""An input feeds a unit directly, or through one lower unit."""

_TOWARD = _by_induction(
    "toward",
    is_unit(T).implies(equal(d.toward(T, X), ite(has(T, X) & is_unit(_BRANCH), _BRANCH, T))),
)

_WITHIN_THE_SOURCE = _by_induction(
    "within the source",
    (read_once(T) & holds(T, G) & has(G, X)).implies(holds(_SOURCE, G) & is_unit(_SOURCE)),
    SUBNETWORK,
)

WITHIN_THE_BRANCH = _by_induction(
    "within the branch",
    (read_once(T) & is_unit(T) & holds(T, G) & has(G, X) & ~equal(T, G)).implies(
        holds(_BRANCH, G) & is_unit(_BRANCH)
    ),
    _WITHIN_THE_SOURCE,
)

_HEAVIEST_TERM = _by_induction(
    "heaviest term",
    summand(T, X).implies(
        summand(T, aids.heaviest(T)) & (d.weight(X) <= d.weight(aids.heaviest(T)))
    ),
)

HEAVIEST = _by_induction(
    "heaviest",
    fed_by(T, X).implies(fed_by(T, aids.heaviest(T)) & (d.weight(X) <= d.weight(aids.heaviest(T)))),
    _HEAVIEST_TERM,
)
"""Of the inputs that a unit reads directly, one has the largest weight."""


# What a tree computes


def _same(z: Expression) -> Expression:
    return equal(at(A, z), at(B, z))


def _at_most(z: Expression) -> Expression:
    return at(A, z) <= at(B, z)


def _moves(is_up: Expression, z: Expression) -> Expression:
    return ite(is_up, at(A, z) <= at(B, z), at(A, z) >= at(B, z))


def _keeps_firing(unit: Expression) -> Expression:
    return fires(unit, A).implies(fires(unit, B))


def _moves_with(amount: Property, x: Expression) -> Expression:
    """From `A` to `B`, the amount changes by just what the contribution of `x` does."""
    return equal(amount(A) - at(A, x), amount(B) - at(B, x))


_RISES = (value(T, A) <= value(T, B)) & _keeps_firing(T)
_STAYS = equal(value(T, A), value(T, B)) & equal(fires(T, A), fires(T, B))
_HOLDS_G = read_once(T) & holds(T, G)

LOCAL = _of_two("local", lambda every: every(_same).implies(_STAYS), is_symmetric=True)
"""A tree depends on its own inputs alone."""

THROUGH_ONE_BIT = _of_two(
    "through one bit",
    lambda every: (
        _HOLDS_G & equal(fires(G, A), fires(G, B)) & every(lambda z: has(G, z) | _same(z))
    ).implies(_STAYS),
    LOCAL.theorem,
    SUBNETWORK,
    is_symmetric=True,
)
"""The rest of a network sees a subnetwork only through its output."""

MONOTONE = _of_two(
    "monotone",
    lambda every: (no_negative_gain(T) & every(_at_most)).implies(_RISES),
    needs=(no_negative_gain,),
    is_basic=True,
    compares_any_two=True,
)
"""Raising contributions cannot lower the output."""

CONTEXT = _of_two(
    "context",
    lambda every: (
        _HOLDS_G & no_negative_gain(T) & _keeps_firing(G) & every(lambda z: has(G, z) | _at_most(z))
    ).implies(_RISES),
    MONOTONE.theorem,
    SUBNETWORK,
    needs=(no_negative_gain,),
    is_basic=True,
)
"""Nor can turning a subnetwork on, whatever happens inside it."""


def _either_way(of_the_value: Callable[[Property], Expression]) -> Expression:
    """A unit of negative weight turns things round, so induction needs both directions."""
    return of_the_value(lambda is_up: is_up).implies(value(T, A) <= value(T, B)) & of_the_value(
        lambda is_up: ~is_up
    ).implies(value(T, A) >= value(T, B))


_SIGNED_VALUE = _by_induction(
    "signed value",
    read_once(T).implies(
        _either_way(lambda way: for_inputs_of(T, lambda z: _moves(way(aids.adds_to(T, z)), z), A))
    ),
)

SIGNED = _of_two(
    "signed",
    lambda every: (read_once(T) & every(lambda z: _moves(aids.excites(T, z), z))).implies(
        _keeps_firing(T)
    ),
    _SIGNED_VALUE,
    is_for_signs=True,
)
"""Each input has one direction in which it cannot turn a unit off, whatever the signs."""


def _turns(is_up: Expression) -> Expression:
    return ite(is_up, _keeps_firing(G), fires(G, B).implies(fires(G, A)))


_SIGNED_CONTEXT_VALUE = _by_induction(
    "signed context, for values",
    _HOLDS_G.implies(
        _either_way(
            lambda way: (
                _turns(way(aids.unit_adds_to(T, G)))
                & for_inputs_of(T, lambda z: has(G, z) | _moves(way(aids.adds_to(T, z)), z), A)
            )
        )
    ),
    _SIGNED_VALUE,
    SUBNETWORK,
    _ITS_FIRST,
)

SIGNED_CONTEXT = _of_two(
    "signed context",
    lambda every: (
        _HOLDS_G
        & _turns(aids.unit_excites(T, G))
        & every(lambda z: has(G, z) | _moves(aids.excites(T, z), z))
    ).implies(_keeps_firing(T)),
    _SIGNED_CONTEXT_VALUE,
    is_for_signs=True,
)
"""So has each subnetwork."""

LINEAR = _of_two(
    "linear",
    lambda every: (read_once(T) & every(lambda z: equal(z, X) | _same(z))).implies(
        summand(T, X).implies(_moves_with(lambda a: value(T, a), X))
        & fed_by(T, X).implies(_moves_with(lambda a: total(T, a), X))
    ),
    LOCAL.theorem,
    SOURCES,
    is_basic=True,
    is_symmetric=True,
)
"""A direct source moves its unit's sum by just its own change."""

THRESHOLD = _by_induction("threshold", (total(T, A) <= total(T, B)).implies(_keeps_firing(T)))
"""A unit that fires still does with a larger sum."""

FIRING = _by_induction(
    "firing",
    is_unit(T).implies(
        (~(total(T, A) <= d.threshold(T))).implies(fires(T, A))
        & fires(T, A).implies(total(T, A) >= d.threshold(T))
        & equal(value(T, A), ite(fires(T, A), d.gain(T), ZERO))
    ),
)
"""How a unit's output hangs on its threshold and its weight."""

_AT_ZERO = _by_induction(
    "at zero",
    for_inputs_of(T, lambda z: summand(T, z) & equal(at(A, z), ZERO), A).implies(
        read_once(T).implies(equal(value(T, A), ZERO))
    ),
    _for_every_input(SOURCES, summand(T, X)),
    ITSELF,
)

AT_ZERO = _by_induction(
    "a sum at zero",
    (read_once(T) & for_inputs_of(T, lambda z: fed_by(T, z) & equal(at(A, z), ZERO), A)).implies(
        equal(total(T, A), ZERO)
    ),
    _AT_ZERO,
)


# Gates

_IS_POSSIBLE = read_once(T) & for_inputs_of(T, lambda z: d.is_possible(A, z), A)


def _is_on(branch: Expression, x: Expression) -> Expression:
    return ite(is_unit(branch), fires(branch, A), ~(at(A, x) <= ZERO))


_OFF, _ON = aids.first_off(T, A), aids.first_on(T, A)
_HAS_BOTH = _by_induction("first off and on", has(T, _OFF) & has(T, _ON))

_SUM_OF_BITS = _by_induction(
    "a sum of bits",
    (_IS_POSSIBLE & d.reads_bits(T) & ~(d.lightest(T) <= ZERO)).implies(
        (value(T, A) >= ZERO)
        & (value(T, A) <= d.whole_weight(T))
        & (d.lightest(T) <= d.whole_weight(T))
        & summand(T, X).implies(d.is_boolean(X) & (d.lightest(T) <= d.weight(X)))
        & has(T, X).implies(
            ite(
                _is_on(_SOURCE, X),
                value(T, A) >= d.lightest(T),
                value(T, A) <= d.whole_weight(T) - d.lightest(T),
            )
        )
        & _is_on(d.source(T, _OFF), _OFF).implies(equal(value(T, A), d.whole_weight(T)))
        & (~_is_on(d.source(T, _ON), _ON)).implies(equal(value(T, A), ZERO))
    ),
    _HAS_BOTH,
)

GATES = _by_induction(
    "gates",
    (_IS_POSSIBLE & (d.is_or(T) | d.is_and(T))).implies(
        (has(T, _OFF) & has(T, _ON))
        & fed_by(T, X).implies(d.is_boolean(X) & ~(d.weight(X) <= ZERO))
        & (has(T, X) & d.is_or(T) & _is_on(_BRANCH, X)).implies(fires(T, A))
        & (has(T, X) & d.is_and(T) & fires(T, A)).implies(_is_on(_BRANCH, X))
        & _is_on(d.branch(T, _OFF), _OFF).implies(fires(T, A))
        & fires(T, A).implies(_is_on(d.branch(T, _ON), _ON))
    ),
    _SUM_OF_BITS,
    _HAS_BOTH,
)
"""An OR fires just if some source is on, and an AND just if all are."""


# A network with one unit changed


def _changed(tree: Expression) -> Expression:
    return d.changed(tree, G, NEW_THRESHOLD, NEW_GAIN)


def _at_g(holds_of: Callable[[Expression, Expression], Expression]) -> Expression:
    return holds_of(_changed(G), G)


def _is_higher(new: Expression, old: Expression) -> Expression:
    return value(new, A) >= value(old, A)


def _is_lower(new: Expression, old: Expression) -> Expression:
    return value(new, A) <= value(old, A)


_NEW, _IS_G = _changed(T), equal(T, G)
_FIRES_STILL = fires(T, A).implies(fires(_NEW, A))
_RESTS_STILL = fires(_NEW, A).implies(fires(T, A))

CHANGE = _by_induction(
    "change",
    (no_negative_gain(T) & _at_g(_is_higher)).implies(_is_higher(_NEW, T) & (_IS_G | _FIRES_STILL))
    & (no_negative_gain(T) & _at_g(_is_lower)).implies(_is_lower(_NEW, T) & (_IS_G | _RESTS_STILL))
    & (~holds(T, G)).implies(equal(_NEW, T))
    & (_at_g(_is_higher) & _at_g(_is_lower)).implies(
        equal(value(_NEW, A), value(T, A)) & (_IS_G | (_FIRES_STILL & _RESTS_STILL))
    ),
)

_ITSELF_CHANGED = d.changed(T, T, NEW_THRESHOLD, NEW_GAIN)
_CHANGED_UNIT = _by_induction(
    "changed unit",
    is_unit(T).implies(
        (d.threshold(T) >= NEW_THRESHOLD).implies(fires(T, A).implies(fires(_ITSELF_CHANGED, A)))
        & (d.threshold(T) <= NEW_THRESHOLD).implies(fires(_ITSELF_CHANGED, A).implies(fires(T, A)))
        & equal(value(_ITSELF_CHANGED, A), ite(fires(_ITSELF_CHANGED, A), NEW_GAIN, ZERO))
        & equal(value(T, A), ite(fires(T, A), d.gain(T), ZERO))
    ),
)
CHANGED_UNIT = instance(_CHANGED_UNIT, {T: G})


_GATE_WORDS = (d.is_and, d.is_or)
_BRANCH_WORDS = (d.toward, *_GATE_WORDS)

FACTS = (
    TreeFact(PARENT, parent(T, X), is_basic=True, is_about_the_root=True),
    TreeFact(SUBNETWORK, is_basic=True),
    TreeFact(SOURCES, fed_by(T, X), is_basic=True),
    TreeFact(ITSELF),
    TreeFact(LOWER),
    TreeFact(TRANSITIVE, holds(G, H)),
    TreeFact(NESTED, has(G, X), is_about_the_root=True),
    TreeFact(SAME_PARENT, has(G, X), needs=(parent,), is_about_the_root=True),
    TreeFact(_OWN_PARENT, has(T, X), needs=(parent,)),
    TreeFact(FEEDS, needs=(d.above,), is_about_the_root=True),
    TreeFact(LOWEST_ABOVE, needs=(d.above,), is_about_the_root=True),
    TreeFact(MEETING, needs=(d.meeting,), is_about_the_root=True),
    TreeFact(LOWEST_MEETING, needs=(d.meeting,), is_about_the_root=True),
    TreeFact(_TOWARD, needs=_BRANCH_WORDS),
    TreeFact(BRANCH, needs=_BRANCH_WORDS),
    TreeFact(WITHIN_THE_BRANCH, needs=_BRANCH_WORDS),
    TreeFact(HEAVIEST, fed_by(T, X)),
    TreeFact(FIRING, needs=(d.threshold, d.gain)),
    TreeFact(AT_ZERO, needs=(d.threshold,)),
    TreeFact(GATES, needs=_GATE_WORDS),
    TreeFact(CHANGE, needs=(d.changed,)),
    TreeFact(CHANGED_UNIT, needs=(d.changed,)),
    TreeFact(THRESHOLD, is_basic=True),
    LOCAL,
    THROUGH_ONE_BIT,
    MONOTONE,
    CONTEXT,
    SIGNED,
    SIGNED_CONTEXT,
    LINEAR,
)
