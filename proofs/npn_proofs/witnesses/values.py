"""The values by which a reader checks a counterexample: the sides of a clause, and named parts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from npn_proofs.cases.instances import value_text
from npn_spec.language import logic, loops, networks
from npn_spec.language.base import NUMBERS, Symbol, Term, subterms
from npn_spec.language.meaning import Instance
from npn_spec.language.notation import Notation
from npn_spec.language.statement import Statement

_DEEPEST = 5
_MOST_SIDES = 8
_MOST_PARTS = 40
_PLAIN = Symbol | networks.Listed | networks.Chosen
_SHOWN = logic.Truth | logic.Number | networks.Place | networks.Inputs | networks.Assignment


class Values:
    """Each is worked out by the exact meaning, and no term is shown twice."""

    def __init__(self, statement: Statement, case: Instance) -> None:
        self._statement, self._tree, self._meaning = statement, case.tree, case.meaning()
        self._notation = Notation(statement)
        self._chosen = {NUMBERS, *(symbol.name for symbol in statement.choices)}
        self._said: set[str] = set()

    def of_clause(self, name: str) -> list[str]:
        """The clause, and below it its sides. Nothing, if it only compares plain choices."""
        clause = self._statement.clauses[name]
        is_plain = not self._notation.is_named(clause) and not self._sides(clause)
        return [] if is_plain and not clause.reads_numbers else list(self._tree_of(clause, 1))

    def of_named_parts(self) -> list[str]:
        """Those not yet shown, and then what each name means."""
        truths = [*self._statement.clauses.values(), *self._statement.premises.values()]
        parts = [each for each in _meant_in(truths) if self._notation.is_named(each)]
        lines = [f"  {line}" for part in parts[:_MOST_PARTS] for line in self._part(part)]
        if len(parts) > _MOST_PARTS:
            lines.append(f"  and {len(parts) - _MOST_PARTS:,} more")
        lines = ["Named parts:", *lines] if lines else []
        return [*lines, *(f"where {each}" for each in self._notation.definitions)]

    def _tree_of(self, term: Term, depth: int) -> Iterator[str]:
        text = self._notation.of_part(term)
        is_new = text not in self._said
        self._said.add(text)
        yield f"{'  ' * depth}{text} is {self._text(self._meaning(term))}"
        if is_new and depth < _DEEPEST and not isinstance(term, networks.Assignment):
            sides = self._sides(term)
            # Of a long conjunction, the false operands are the ones to see.
            if len(sides) > _MOST_SIDES:
                value = self._meaning(term)
                sides = [side for side in sides if self._meaning(side) is value][:_MOST_SIDES]
            for side in sides:
                yield from self._tree_of(side, depth + 1)

    def _sides(self, term: Term) -> list[Term]:
        """Those that a reader cannot see at once."""
        sides = [side for side in self._notation.sides_of(term) if not isinstance(side, _PLAIN)]
        return [x for x in sides if isinstance(x, _SHOWN) and x.free and x.free <= self._chosen]

    def _part(self, part: Term) -> Iterator[str]:
        """One under a quantifier over inputs or units has a value for each of them."""
        bound = part.free - self._chosen
        variables = [x for x in subterms(part) if isinstance(x, Symbol) and x.name in bound]
        if not variables:
            text, value = self._notation.of_part(part), self._text(self._meaning(part))
        elif self._tree and len(variables) == 1 and isinstance(x := variables[0], networks.Place):
            places = self._tree.inputs if isinstance(x, networks.Input) else self._tree.units
            text, letter = self._notation.of_part_for_each(part, x)
            by_value: dict[str, list[str]] = {}
            for place in places:
                at_place = self._text(self._meaning.bind({x.name: place})(part))
                by_value.setdefault(at_place, []).append(value_text(place))
            value = "; ".join(f"{v} for {letter} = {', '.join(xs)}" for v, xs in by_value.items())
        else:
            return
        if text not in self._said:
            self._said.add(text)
            yield f"{text} is {value}"

    def _text(self, value: object) -> str:
        """An assignment is a row of the table above."""
        if isinstance(value, Mapping) and self._tree:
            return f"({', '.join(value_text(Fraction(value[x])) for x in self._tree.inputs)})"
        return value_text(value)


def _meant_in(truths: Sequence[Term]) -> list[Term]:
    """Their subterms, but for a loop's invariant, which only helps a proof."""
    found: dict[int, Term] = {}
    waiting = list(reversed(truths))
    while waiting:
        if id(term := waiting.pop()) not in found:
            found[id(term)] = term
            aid = term.invariant if isinstance(term, loops.Completes) else None
            if not isinstance(term, networks.OfOther):  # what it holds is about another network
                waiting += [part for part in reversed(term.parts) if part is not aid]
    return list(found.values())
