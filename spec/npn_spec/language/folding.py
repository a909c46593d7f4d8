"""A statement's terms with each named part folded into a call, for the notation to write.

A definition is made from the recorded term, and never from the helper's source. Two calls share
one only if it fits both. Otherwise the second gets its own, under the name with a prime.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from typing import Any, TypeGuard

from npn_spec.language import logic, networks
from npn_spec.language.base import NUMBERS, Symbol, Term, fresh_name, node, subterms
from npn_spec.language.naming import Part
from npn_spec.language.projections import Projection
from npn_spec.language.statement import Statement

_SYMBOLS: Mapping[type, type[Symbol]] = {
    logic.Truth: logic.TruthSymbol,
    logic.Number: logic.NumberSymbol,
    networks.Input: networks.InputSymbol,
    networks.Unit: networks.UnitSymbol,
    networks.Inputs: networks.InputsSymbol,
    networks.Assignment: networks.AssignmentSymbol,
    networks.FamilySymbol: networks.FamilySymbol,
}
"""The kinds of term that can get a name, or be a parameter."""
_CONSTANTS = (logic.TRUE, logic.FALSE, networks.ONES, networks.ZEROS)


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    head: tuple[Term, ...]
    """For each argument a parameter, or a constant for which alone this definition holds."""
    parameters: Mapping[str, str]
    """By the name of its symbol, what the helper calls each."""
    body: Term

    def takes(self, term: Term) -> TypeGuard[Symbol]:
        """Whether the term is one of its parameters."""
        return isinstance(term, Symbol) and term.name in self.parameters


@node
class Call(Symbol):
    """Stands for a named part. Without a definition, its name is the text of a plain argument."""

    arguments: tuple[Term, ...]
    definition: Definition | None

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset[str]().union(*(each.free for each in self.arguments))


@cache
def _call_of(kind: type) -> type[Call]:
    """A call must be of its part's kind, to stand where that did."""
    return type("Call", (Call, kind), {})


def _kind(term: Term) -> type | None:
    return next((kind for kind in _SYMBOLS if isinstance(term, kind)), None)


class Folding:
    """Call it with a term of the statement. One that holds no named part comes back as it is."""

    def __init__(self, statement: Statement, taken: Collection[str]) -> None:
        self._taken = taken
        self._chosen = {NUMBERS, *(symbol.name for symbol in statement.choices)}
        # Where one helper only calls another, the outer name is the later, and so the one kept.
        self._parts = {id(part.term): part for part in statement.parts if _can_be_named(part)}
        self._definitions: list[Definition] = []
        self._defined: dict[Part, Definition | None] = {}
        self._done: dict[int, tuple[Term, Term]] = {}

    def __call__(self, term: Term) -> Term:
        return self._folded(term, self._done) if self._parts else term

    def _folded(self, term: Term, done: dict[int, tuple[Term, Term]]) -> Term:
        """`done` holds each term with what it became, and at the start any parameters."""
        if id(term) not in done:
            part, kind = self._parts.get(id(term)), _kind(term)
            if part and kind and (definition := self._definition(part)):
                arguments = tuple(self._folded(each, done) for _, each in self._arguments(part))
                done[id(term)] = term, _call_of(kind)(definition.name, arguments, definition)
            else:
                done[id(term)] = term, self._inside(term, done)
        return done[id(term)][1]

    def _inside(self, term: Term, done: dict[int, tuple[Term, Term]]) -> Term:
        def folded(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(folded, value))
            return self._folded(value, done) if isinstance(value, Term) else value

        if isinstance(term, networks.OfOther):  # a definition speaks of the claim's own network
            return term
        if all(folded(part) is part for part in term.parts):
            return term
        return replace(term, **{f.name: folded(getattr(term, f.name)) for f in fields(term)})

    def _arguments(self, part: Part) -> Iterator[tuple[str, Term]]:
        """Those worth showing: not the network, nor what all calls' projections have in common."""
        inside = set(map(id, subterms(part.term)))
        for name, value in part.arguments.items():
            if not isinstance(value, Term):
                yield name, Call(repr(value), (), None)
            elif isinstance(value, Projection):
                others = [each.arguments.get(name) for each in self._namesakes(part)]
                for field in ("unit", "onto", "at"):
                    own = getattr(value, field)
                    is_common = all(getattr(other, field, None) is own for other in others)
                    if not (is_common and own.free <= self._chosen):
                        yield field, own
            elif id(value) in inside and not isinstance(value, networks.Root):
                yield name, value

    def _namesakes(self, part: Part) -> list[Part]:
        return [each for each in self._parts.values() if each.name == part.name]

    def _definition(self, part: Part) -> Definition | None:
        """`None` if the part reads a quantifier's variable that is not among its arguments."""
        if part not in self._defined:
            self._defined[part] = None
            general = max(self._namesakes(part), key=_generality)
            is_around = any(each is part.term for each in subterms(general.term))
            if _generality(general) > _generality(part) and not is_around:
                self._definition(general)  # it may fit this call too, but not the other way round
            own = self._own_definition(part)
            if own.body.free <= self._chosen.union(own.parameters):
                self._defined[part] = self._shared(own)
        return self._defined[part]

    def _own_definition(self, part: Part) -> Definition:
        done: dict[int, tuple[Term, Term]] = {}
        head, parameters, arguments = [], {}, list(self._arguments(part))
        for projection in part.arguments.values():
            for field in projection.parts if isinstance(projection, Projection) else ():
                if not any(field is value for _, value in arguments):
                    done[id(field)] = field, self(field)  # it may hold an argument, by chance
        for name, value in arguments:
            if id(value) not in done and value.free and (kind := _kind(value)):
                symbol = _SYMBOLS[kind](fresh_name())
                done[id(value)], parameters[symbol.name] = (value, symbol), name
            head.append(done[id(value)][1] if id(value) in done else self(value))
        return Definition(part.name, tuple(head), parameters, self._inside(part.term, done))

    def _shared(self, own: Definition) -> Definition:
        """An earlier definition that says the same; or else this one, under a name that is free."""
        rivals = set(self._taken)
        for other in self._definitions:
            if other.name.rstrip("'") != own.name or len(other.head) != len(own.head):
                continue
            pairs = list(zip(other.head, own.head, strict=True))
            values = {a.name: b for a, b in pairs if other.takes(a)}
            if _is_same((*other.head, other.body), (*own.head, own.body), values):
                return other
            if all(other.takes(a) or own.takes(b) or _is_same(a, b, {}) for a, b in pairs):
                rivals.add(other.name)
        while own.name in rivals:
            own = replace(own, name=own.name + "'")
        self._definitions.append(own)
        return own


def _can_be_named(part: Part) -> bool:
    """Not a choice, a constant or an argument, which the claim may also use as itself."""
    is_given = any(each is part.term for each in part.arguments.values())
    is_shared = any(part.term is each for each in _CONSTANTS)
    return not (is_given or is_shared or isinstance(part.term, Symbol | networks.Root))


def _generality(part: Part) -> int:
    """How many different parameters its own definition would have."""
    return len({id(x) for x in part.arguments.values() if isinstance(x, Term) and x.free})


def _is_same(left: object, right: object, values: Mapping[str, Term]) -> bool:
    """Whether `left` becomes `right` with these values, but for the names of bound variables."""
    renamed, alike = dict(values), set()

    def is_same(a: Any, b: Any) -> bool:
        if isinstance(a, tuple):
            return len(a) == len(b) and all(map(is_same, a, b))
        if not isinstance(a, Term):
            return a is b or (not isinstance(a, Mapping) and bool(a == b))
        if isinstance(a, Symbol) and a.name in renamed:
            return _is_same(renamed[a.name], b, {})
        if (id(a), id(b)) in alike:
            return True
        if type(a) is not type(b):
            return False
        pairs = [(getattr(a, each.name), getattr(b, each.name)) for each in fields(a)]
        renamed.update({x.name: y for x, y in pairs if isinstance(x, Symbol) and x.name in a.binds})
        alike.add((id(a), id(b)))  # if they are not, the whole comparison ends here
        return all(is_same(x, y) for x, y in pairs)

    return is_same(left, right)
