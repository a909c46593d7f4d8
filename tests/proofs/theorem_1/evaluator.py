"""The value of a kernel expression in a small universe, by the kernel's own equations.

An input is a number, a row is a tuple, a set or a sample is a frozenset, and a tree is a tuple of
its constructor and its fields. Nothing here knows what any word of the model means.
"""

import operator
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from npn_proofs.engines.induction import expressions as e
from npn_proofs.engines.induction.expressions import Call, Constant, ForAll, Sort, Variable
from npn_proofs.engines.induction.kernel import FIELDS

OPERATIONS = {
    e.NOT: operator.not_,
    e.ADD: operator.add,
    e.SUBTRACT: operator.sub,
    e.MULTIPLY: operator.mul,
    e.DIVIDE: Fraction,
    e.AT_MOST: operator.le,
    e.at: operator.getitem,
    e.member: operator.contains,
    e.contains: operator.contains,
    **{each: lambda *fields, each=each: (each, *fields) for each in e.CONSTRUCTORS},
}


def plain(number):
    """An int if it is whole, since a Fraction is slow."""
    return int(number) if number.denominator == 1 else number


class Evaluator:
    """`grid` has the values of each input, over which a quantifier ranges if no sample bounds it.

    `given` has a Python function for each symbol without an equation, and overrules an equation.
    `choose(evaluator, choice, parameters by name)` gives a choice's values, or `None` if none do.
    """

    def __init__(self, equations, choices, grid, given, choose):
        self.inputs, self.grid = range(len(grid)), grid
        self._given, self._choose = given, choose
        self._choices = {function: each for each in choices for function in each.functions}
        self._equations = defaultdict(list)
        for theorem in equations:
            left, right = theorem.formula.arguments
            is_pointwise = left.function in (e.at, e.member, e.contains)
            call = left.arguments[0] if is_pointwise else left
            self._equations[call.function].append((left, right))
        self._compiled, self._meaning = cache(self._compile), cache(self._find_meaning)
        self._chosen = cache(self._make_choice)

    def __call__(self, expression, values=None):
        return self._compiled(expression)(values or {})

    def meets(self, choice, parameters, values):
        known = {each: parameters[each.name] for each in _parameters_of(choice)}
        return self(choice.condition, known | dict(zip(choice.unknowns, values, strict=True)))

    def options(self, choice, parameters):
        """All values in the universe that meet the condition."""
        known = {each: parameters[each.name] for each in _parameters_of(choice)}
        ranges = [self._range(each, choice.condition)(known) for each in choice.unknowns]
        return (values for values in product(*ranges) if self.meets(choice, parameters, values))

    def _compile(self, expression):
        """A function from the values of the free variables to the value of the expression."""
        match expression:
            case Variable():
                return operator.itemgetter(expression)
            case Constant(value):
                number = value if isinstance(value, bool) else plain(value)
                return lambda _: number
            case ForAll(variable, body):
                guard = body.arguments[0] if _is_call(body, e.IMPLIES) else e.TRUE
                every, holds = self._range(variable, guard), self._compiled(body)
                return lambda known: all(holds({**known, variable: v}) for v in every(known))
        function, parts = expression.function, [*map(self._compiled, expression.arguments)]
        match function.name if function in e.BUILT_IN else None, parts:
            case "and", [left, right]:
                return lambda known: left(known) and right(known)
            case "or", [left, right]:
                return lambda known: left(known) or right(known)
            case "=>", [left, right]:
                return lambda known: not left(known) or right(known)
            case "=", [left, right]:
                return lambda known: left(known) == right(known)
            case "ite", [condition, yes, no]:
                return lambda known: yes(known) if condition(known) else no(known)
        meaning = OPERATIONS.get(function) or self._meaning(function)
        return lambda known: meaning(*[part(known) for part in parts])

    def _range(self, variable, condition):
        """A function that lists values, among them all at which the condition holds."""
        for part in conjuncts(condition):
            if _is_call(part, e.contains) and part.arguments[1] is variable:
                sample = self._compiled(part.arguments[0])
                return lambda known, sample=sample: sorted(sample(known))
        match variable.sort, condition:
            case Sort.INPUT, _:
                return lambda _: self.inputs
            case Sort.SET, _:
                sizes = range(len(self.inputs) + 1)
                return lambda _: (frozenset(s) for k in sizes for s in combinations(self.inputs, k))
            case Sort.ASSIGNMENT, Call(
                e.NOT, (ForAll(b, Call(e.IMPLIES, (guard, Call(e.NOT, (equation,))))),)
            ) if equation == e.equal(variable, equation.arguments[-1]):
                # "Some b has variable = g(b)" holds only at the values of g.
                every, image = self._range(b, guard), self._compiled(equation.arguments[1])
                return lambda known: {image({**known, b: row}) for row in every(known)}
            case Sort.ASSIGNMENT, _:
                return lambda _: product(*self.grid)
        raise NotImplementedError(f"there is no end to the sort {variable.sort}")

    def _find_meaning(self, function):
        if function in self._given:
            return cache(self._given[function])
        if function in self._choices:
            choice = self._choices[function]
            return lambda *given: self._chosen(choice, given)[choice.functions.index(function)]
        match self._equations[function]:
            case []:
                return lambda *_: _undefined(function)
            case [(left, right)] if left.function is function:
                return cache(self._abbreviated(left.arguments, right))
            case [(left, right)]:
                return cache(self._collected(*left.arguments, right))
        return cache(self._by_cases(self._equations[function]))

    def _abbreviated(self, parameters, value):
        compiled = cache(lambda: self._compiled(value))  # later, since it may call itself
        return lambda *given: compiled()(dict(zip(parameters, given, strict=True)))

    def _collected(self, call, element, value):
        every, value_at = self._range(element, value), self._compiled(value)

        def whole(*given):
            known = dict(zip(call.arguments, given, strict=True))
            if call.sort is Sort.ASSIGNMENT:
                return tuple(value_at({**known, element: z}) for z in self.inputs)
            return frozenset(each for each in every(known) if value_at({**known, element: each}))

        return whole

    def _by_cases(self, equations):
        cases = {}
        for left, right in equations:
            node, *parameters = left.arguments
            cases[node.function] = self._abbreviated([*FIELDS[node.function], *parameters], right)
        return lambda tree, *given: cases[tree[0]](*tree[1:], *given)

    def _make_choice(self, choice, given):
        names = [each.name for each in _parameters_of(choice)]
        parameters = dict(zip(names, given, strict=True))
        values = self._choose(self, choice, parameters)
        if values is None:
            return [self._anything(each.sort) for each in choice.unknowns]
        assert self.meets(choice, parameters, values), f"{name_of(choice)} cannot be {values}"
        return values

    def _anything(self, sort):
        return {
            Sort.BOOL: False,
            Sort.REAL: 0,
            Sort.INPUT: 0,
            Sort.SET: frozenset(),
            Sort.ASSIGNMENT: tuple(values[0] for values in self.grid),
            Sort.TREE: (e.LEAF, 0),
        }[sort]


def name_of(choice):
    return choice.functions[0].name


def conjuncts(formula):
    if _is_call(formula, e.AND):
        return [part for half in formula.arguments for part in conjuncts(half)]
    return [formula]


def _is_call(expression, function):
    return isinstance(expression, Call) and expression.function is function


def _parameters_of(choice):
    return [*choice.own, *choice.exists.implicit]


def _undefined(function):
    raise LookupError(f"{function.name} has no equation, and was not given")
