"""How a fact about all trees is put to the kernel: one obligation for each kind of node."""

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
    for_inputs_of,
    has,
)
from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    LEAF,
    PLUS,
    UNIT,
    Call,
    Expression,
    ForAll,
    Function,
    Sort,
    Variable,
    all_of,
    any_of,
    at,
    equal,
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
"""Each fact is about every tree `T`. `G` and `H` are units that may lie in it."""
B, C = Variable("b", Sort.ASSIGNMENT), Variable("c", Sort.ASSIGNMENT)
_Z = Variable("z", Sort.INPUT)
THREE_INPUTS = tuple(Variable("x", Sort.INPUT) for _ in range(3))

Property: TypeAlias = Callable[[Expression], Expression]
Every: TypeAlias = Callable[[Property], Expression]
"""A way to say that each input of `T` has a property."""


@dataclass(frozen=True, eq=False)
class TreeFact:
    """A theorem about all trees, with advice on when its instances are worth offering."""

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

    Each is for all values of its first parameter, and again for those of a second input. The
    other parameters keep their names in every fact.
    """
    equations, words = [], set(words)
    for definition in reversed([*d.DEFINITIONS, *aids.AIDS]):
        if definition.function in words:
            equation = definition.equations[constructor]
            words |= words_in(equation.formula)
            if not definition.parameters:
                equations.append(equation)
            for position, each in enumerate(definition.parameters):
                if position == 0 or each.sort is Sort.INPUT:
                    own = Variable(each.name, each.sort)  # so that it can capture no other
                    given = [own if x is each else x for x in definition.parameters]
                    triggers = [definition(tree, *given) for tree in _at(constructor)]
                    equations.append(generalised(instance(equation, {each: own}), own, *triggers))
    return equations


def _at(constructor: Function) -> list[Expression]:
    """The node that the constructor builds, and its subtrees."""
    return [node(constructor), *{LEAF: (), PLUS: (LEFT, RIGHT), UNIT: (BODY,)}[constructor]]


_NEW_FIELDS: list[dict[Variable, Expression]] = [
    {each: d.changed(each, G, NEW_THRESHOLD, NEW_GAIN) for each in (LEFT, RIGHT, BODY)},
    {kernel.THRESHOLD: NEW_THRESHOLD, kernel.GAIN: NEW_GAIN},
]
"""Those of the nodes that `changed` builds."""


def fact_by_induction(name: str, formula: Expression, *using: Theorem) -> Theorem:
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


def fact_of_two_assignments(
    name: str, says: Callable[[Every], Expression], *using: Theorem, **how: object
) -> TreeFact:
    """A fact that compares `A` and `B` at each input. `how` has the advice of `TreeFact`."""
    formula = says(lambda holds_of: for_inputs_of(T, holds_of, A))
    return TreeFact(fact_by_induction(name, formula, *using), says=says, **how)  # type: ignore[arg-type]
