"""The trusted kernel: recursive definitions over trees, and the rule of structural induction.

Only this module makes a `Theorem`. A theorem is a formula together with every query that must be
`unsat` for it to hold, so nothing is proved at import, and any solver can check the queries.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

# A unit's sources hang from a tree of `plus`. `gain` is its weight in its parent. An `Assignment`
# holds each input's contribution to its parent: its weight times its value.
_SORTS = """(declare-sort Input 0)
(declare-sort Assignment 0)
(declare-fun at (Assignment Input) Real)
(declare-datatypes ((Tree 0)) (((leaf (leaf.y Input)) (plus (plus.l Tree) (plus.r Tree))
  (unit (unit.body Tree) (unit.threshold Real) (unit.strict Bool) (unit.gain Real)))))"""

FIELDS: Mapping[str, Mapping[str, str]] = {
    "leaf": {"y": "Input"},
    "plus": {"l": "Tree", "r": "Tree"},
    "unit": {"body": "Tree", "threshold": "Real", "strict": "Bool", "gain": "Real"},
}
_SUBTREES = {"leaf": [], "plus": ["l", "r"], "unit": ["body"]}
_KERNEL = object()


def _sorted(variables: Mapping[str, str]) -> str:
    return " ".join(f"({name} {sort})" for name, sort in variables.items())


def _forall(variables: Mapping[str, str], formula: str, pattern: str) -> str:
    return (
        f"(forall ({_sorted(variables)}) (! {formula} :pattern ({pattern})))"
        if variables
        else formula
    )


@dataclass(frozen=True)
class Theorem:
    """`formula` holds for all values of `variables`, provided that each obligation is `unsat`."""

    name: str
    variables: Mapping[str, str]
    formula: str
    obligations: Mapping[str, str]
    _maker: object = field(repr=False)

    def __post_init__(self) -> None:
        if self._maker is not _KERNEL:
            raise TypeError("only the kernel makes theorems")

    def at(self, pattern: str = "", **terms: str) -> Theorem:
        """An instance. The variables left over stay universal, to be instantiated at `pattern`."""
        bindings = " ".join(f"({name} {terms[name]})" for name in self.variables if name in terms)
        rest = {name: sort for name, sort in self.variables.items() if name not in terms}
        formula = _forall(rest, f"(let ({bindings}) {self.formula})", pattern)
        return Theorem(self.name, {}, formula, self.obligations, _KERNEL)


class Theory:
    def __init__(self) -> None:
        self._declarations = [_SORTS]
        self._functions: dict[str, Mapping[str, str]] = {}

    def define(self, name: str, parameters: Mapping[str, str], sort: str, **cases: str) -> None:
        """A function of a tree `t`, by one case to each constructor.

        A case sees the constructor's fields, and the results on its subtrees as `on.l`, `on.r`
        and `on.body`. It stands before the function is declared, so it can recurse in no other
        way, and the definition cannot be inconsistent.
        """
        for constructor, own in FIELDS.items():
            results = {f"on.{subtree}": sort for subtree in _SUBTREES[constructor]}
            seen = _sorted({"t": "Tree", **own, **parameters, **results})
            self._declarations.append(
                f"(define-fun {name}.{constructor} ({seen}) {sort} {cases[constructor]})"
            )
        self._declarations.append(
            f"(declare-fun {name} ({' '.join(['Tree', *parameters.values()])}) {sort})"
        )
        self._functions[name] = parameters

    def unfolding(self, constructor: str, fields: Mapping[str, str]) -> list[str]:
        """The defining equations at one node, whose fields are these terms."""
        own = " ".join(fields[name] for name in FIELDS[constructor])
        node, equations = f"({constructor} {own})", []
        for name, parameters in self._functions.items():
            call, *results = (
                f"({' '.join([name, tree, *parameters])})"
                for tree in [node, *(fields[subtree] for subtree in _SUBTREES[constructor])]
            )
            case = f"({' '.join([f'{name}.{constructor}', node, own, *parameters, *results])})"
            equations.append(f"(assert {_forall(parameters, f'(= {call} {case})', call)})")
        return equations

    def by_induction(
        self, name: str, variables: Mapping[str, str], formula: str, **hints: Sequence[Theorem]
    ) -> Theorem:
        """`formula` for every tree `t`. `hints` are the instances that each case needs."""
        obligations: dict[str, str] = {}
        for constructor, own in FIELDS.items():
            if own.keys() & variables.keys() or "t" in variables:
                raise ValueError(f"{name}: a variable has the name of a constructor's field")
            commands = [f"(declare-const {v} {sort})" for v, sort in {**variables, **own}.items()]
            commands += self.unfolding(constructor, {each: each for each in own})
            commands += [
                f"(assert (let ((t {part})) {formula}))" for part in _SUBTREES[constructor]
            ]
            commands.append(f"(assert (not (let ((t ({constructor} {' '.join(own)}))) {formula})))")
            obligations |= self.refutation(
                f"{name}.{constructor}", commands, hints.get(constructor, ())
            )
        return Theorem(name, {"t": "Tree", **variables}, formula, obligations, _KERNEL)

    def corollary(
        self, name: str, variables: Mapping[str, str], formula: str, *facts: Theorem
    ) -> Theorem:
        """`formula`, from instances of earlier theorems alone."""
        commands = [f"(declare-const {v} {sort})" for v, sort in variables.items()]
        obligations = self.refutation(name, [*commands, f"(assert (not {formula}))"], facts)
        return Theorem(name, variables, formula, obligations, _KERNEL)

    def refutation(
        self, name: str, commands: Sequence[str], facts: Sequence[Theorem]
    ) -> dict[str, str]:
        """The obligations that show `commands` to contradict the definitions."""
        if any(fact.variables for fact in facts):
            raise ValueError(f"{name}: a theorem must be instantiated before it is used")
        query = [*self._declarations, *commands, *(f"(assert {fact.formula})" for fact in facts)]
        used = {key: text for fact in facts for key, text in fact.obligations.items()}
        return used | {name: "\n".join(query)}
