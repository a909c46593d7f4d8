"""The trusted kernel: eight rules, and no other way to make a `Theorem`.

A theorem says that its formula is true for all values of its free variables. It holds the theorems
that it was made from. One that `by_solver` made also holds an obligation: a query that has to be
`unsat`. So nothing is proved at import, and any solver can check the queries. A theorem is
established once `obligations` of it have all been answered `unsat`.

| Rule           | From                               | To                                    |
|----------------|------------------------------------|---------------------------------------|
| `define`       | a value for each constructor       | a new function, with its equations    |
| `abbreviate`   | an expression                      | a new function, with that value       |
| `collect`      | a value at each element            | a new assignment, set or sample       |
| `choose`       | a condition on some unknowns       | new functions that meet it if any can |
| `instance`     | a theorem                          | the same, for particular values       |
| `generalised`  | a theorem                          | the same, with a variable quantified  |
| `by_solver`    | any theorems, and an obligation    | what follows from them                |
| `by_induction` | a theorem for each constructor     | the same, for every tree              |
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple, NoReturn, TypeAlias, final
from weakref import WeakKeyDictionary

from npn_proofs.engines.induction.expressions import (
    CONSTRUCTORS,
    IMPLIES,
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
    at,
    contains,
    equal,
    member,
    sort_of,
    substitute,
)
from npn_proofs.engines.induction.printing import query_text

# The fields of a node, in the cases of a definition or of an induction.
INPUT = Variable("input", Sort.INPUT)
LEFT, RIGHT, BODY = (Variable(name, Sort.TREE) for name in ("left", "right", "body"))
THRESHOLD, GAIN = Variable("threshold", Sort.REAL), Variable("gain", Sort.REAL)
STRICT = Variable("strict", Sort.BOOL)

FIELDS: Mapping[Function, tuple[Variable, ...]] = MappingProxyType(
    {LEAF: (INPUT,), PLUS: (LEFT, RIGHT), UNIT: (BODY, THRESHOLD, STRICT, GAIN)}
)
_ALL_FIELDS = frozenset(field for fields in FIELDS.values() for field in fields)

Values: TypeAlias = Mapping[Variable, Expression]


class _Content(NamedTuple):
    formula: Expression
    premises: tuple[Theorem, ...]
    shows: str | None
    """For a reader of its obligation. A theorem that needs no solver has `None`."""


_CONTENTS: WeakKeyDictionary[Theorem, _Content] = WeakKeyDictionary()


@final
class Theorem:
    """A handle on what the kernel has recorded. It has no field that could be set or copied."""

    __slots__ = ("__weakref__",)

    def __init__(self) -> None:
        raise TypeError("only the kernel makes theorems")

    def __init_subclass__(cls) -> None:
        raise TypeError("only the kernel makes theorems")

    def __reduce__(self) -> NoReturn:
        raise TypeError("a theorem cannot be copied or pickled")

    @property
    def formula(self) -> Expression:
        return _content(self).formula

    @property
    def premises(self) -> tuple[Theorem, ...]:
        return _content(self).premises


def _content(theorem: Theorem) -> _Content:
    if type(theorem) is not Theorem or theorem not in _CONTENTS:
        raise TypeError("only the kernel makes theorems")
    return _CONTENTS[theorem]


def _theorem(
    formula: Expression, premises: Iterable[Theorem] = (), shows: str | None = None
) -> Theorem:
    if sort_of(formula) is not Sort.BOOL:
        raise TypeError("a theorem states a truth")
    premises = tuple(premises)
    for premise in premises:
        _content(premise)
    theorem = object.__new__(Theorem)
    _CONTENTS[theorem] = _Content(formula, premises, shows)
    return theorem


@dataclass(frozen=True)
class Definition:
    """A function of a tree and further parameters. Call it to apply the function."""

    function: Function
    parameters: tuple[Variable, ...]
    equations: Mapping[Function, Theorem]
    """For each constructor, the function's value at a node that it builds from its `FIELDS`."""

    def __call__(self, tree: Expression, *arguments: Expression) -> Expression:
        return self.function(tree, *arguments)


def define(
    name: str,
    parameters: Sequence[Variable],
    *,
    leaf: Expression,
    plus: Callable[[Expression, Expression], Expression],
    unit: Callable[..., Expression],
    also_at: Sequence[Values] = (),
) -> Definition:
    """A new function of a tree, by structural recursion.

    Each case may use its node's `FIELDS` and the parameters. `plus` and `unit` are handed the
    function's values on the subtrees. `unit` is also handed its value on the body for each entry of
    `also_at`, which gives new values to some parameters. The function is made only after its cases,
    so they can recurse in no other way, and exactly one function meets the equations.
    """
    parameters = _distinct(name, parameters)
    recursions: dict[Function, list[tuple[Expression, ...]]] = {
        LEAF: [],
        PLUS: [(LEFT, *parameters), (RIGHT, *parameters)],
        UNIT: [(BODY, *(new.get(each, each) for each in parameters)) for new in ({}, *also_at)],
    }
    results = {each: [Variable(name, leaf.sort) for _ in recursions[each]] for each in CONSTRUCTORS}
    cases = {LEAF: leaf, PLUS: plus(*results[PLUS]), UNIT: unit(*results[UNIT])}
    function = Function(name, (Sort.TREE, *(each.sort for each in parameters)), leaf.sort)
    equations = {}
    for constructor, case in cases.items():
        calls = (function(*arguments) for arguments in recursions[constructor])
        value = substitute(case, dict(zip(results[constructor], calls, strict=True)))
        if not value.free <= {*FIELDS[constructor], *parameters}:
            raise ValueError(f"{name}: the case for {constructor.name} has a stray variable")
        equations[constructor] = _theorem(equal(function(node(constructor), *parameters), value))
    return Definition(function, parameters, equations)


def abbreviate(
    name: str, parameters: Sequence[Variable], value: Expression
) -> tuple[Function, Theorem]:
    """A new function of the parameters, and the equation that gives it this value."""
    call = _new_call(name, parameters, sort_of(value), value.free)
    return call.function, _theorem(equal(call, value))


def collect(
    name: str, parameters: Sequence[Variable], element: Variable, value: Expression
) -> tuple[Function, Theorem]:
    """A new function that gives the assignment, set or sample with this value at each `element`."""
    *parameters, element = _distinct(name, [*parameters, element])
    for read in (at, member, contains):
        whole, part = read.takes
        if (part, read.gives) == (element.sort, sort_of(value)):
            call = _new_call(name, parameters, whole, value.free - {element})
            return call.function, _theorem(equal(read(call, element), value))
    raise TypeError(f"{name}: that is no assignment, set or sample")


def choose(
    name: str, parameters: Sequence[Variable], unknowns: Sequence[Variable], condition: Expression
) -> tuple[list[Function], Theorem]:
    """A new function for each unknown. If any values meet the condition, then theirs do.

    Nothing else is known of them, so what is proved holds of every such choice that depends on
    the parameters alone.
    """
    parameters, unknowns = tuple(parameters), tuple(unknowns)
    _distinct(name, [*parameters, *unknowns])
    needed = condition.free - set(unknowns)
    chosen = {each: _new_call(name, parameters, each.sort, needed) for each in unknowns}
    is_met = IMPLIES(condition, substitute(condition, chosen))
    return [call.function for call in chosen.values()], _theorem(is_met)


def _new_call(
    name: str, parameters: Sequence[Variable], gives: Sort, needed: Set[Variable]
) -> Call:
    """A new function at its parameters, which must hold all that its value depends on."""
    parameters = _distinct(name, parameters)
    if not needed <= set(parameters):
        raise ValueError(f"{name} has a stray variable")
    return Call(Function(name, tuple(each.sort for each in parameters), gives), parameters)


def _distinct(name: str, parameters: Sequence[Variable]) -> tuple[Variable, ...]:
    parameters = tuple(parameters)
    own = {each for each in parameters if type(each) is Variable} - _ALL_FIELDS
    if len(own) != len(parameters):
        raise ValueError(f"{name}: the parameters must be distinct variables, and not fields")
    return parameters


def instance(theorem: Theorem, values: Values) -> Theorem:
    """What holds for all values of the free variables holds for these."""
    return _theorem(substitute(theorem.formula, values), [theorem])


def generalised(theorem: Theorem, variable: Variable, *triggers: Expression) -> Theorem:
    """With "for all" said in the formula, so that a solver can choose the instances itself."""
    return _theorem(ForAll(variable, theorem.formula, triggers), [theorem])


def by_solver(shows: str, formula: Expression, premises: Iterable[Theorem] = ()) -> Theorem:
    """`formula`, with the obligation that its negation contradicts the premises."""
    return _theorem(formula, premises, str(shows))


def by_induction(
    tree: Variable,
    formula: Expression,
    cases: Mapping[Function, Theorem],
    also_at: Sequence[Values] = (),
) -> Theorem:
    """`formula` for every `tree`, from a theorem of `induction_case` for each constructor."""
    if type(tree) is not Variable or tree.sort is not Sort.TREE:
        raise TypeError("induction is over a variable for a tree")
    if formula.free & _ALL_FIELDS:
        raise ValueError("the formula of an induction cannot mention a field")
    premises = {constructor: cases[constructor] for constructor in CONSTRUCTORS}
    for constructor, premise in premises.items():
        if _content(premise).formula != induction_case(tree, formula, constructor, also_at):
            raise ValueError(f"that is not the case for {constructor.name}")
    return _theorem(formula, premises.values())


def induction_case(
    tree: Variable, formula: Expression, constructor: Function, also_at: Sequence[Values] = ()
) -> Expression:
    """If `formula` holds of each subtree of a node, it holds of the node.

    Of a subtree it holds for all values of its other variables, so also for those in `also_at`.
    """
    hypotheses = [
        substitute(formula, {**values, tree: subtree})
        for subtree in _subtrees(constructor)
        for values in ({}, *also_at)
    ]
    return all_of(hypotheses).implies(substitute(formula, {tree: node(constructor)}))


def node(constructor: Function) -> Expression:
    """The node that the constructor builds from its `FIELDS`."""
    return constructor(*FIELDS[constructor])


def _subtrees(constructor: Function) -> list[Variable]:
    return [field for field in FIELDS[constructor] if field.sort is Sort.TREE]


@dataclass(frozen=True, eq=False)
class Step:
    """One obligation of a proof."""

    shows: str
    query: str
    after: tuple[Step, ...]
    """The steps behind the facts that the query assumes."""


def obligations(*theorems: Theorem) -> list[Step]:
    """Every query that these theorems rest on, each after those that it rests on in turn."""
    steps: list[Step] = []
    nearest: dict[Theorem, tuple[Step, ...]] = {}

    def visit(theorem: Theorem) -> tuple[Step, ...]:
        formula, premises, shows = _content(theorem)
        if theorem not in nearest:
            nearest[theorem] = tuple(step for premise in premises for step in visit(premise))
            if shows is not None:
                query = query_text([~formula, *(premise.formula for premise in premises)])
                steps.append(Step(shows, query, nearest[theorem]))
                nearest[theorem] = (steps[-1],)
        return nearest[theorem]

    for theorem in theorems:
        visit(theorem)
    return steps
