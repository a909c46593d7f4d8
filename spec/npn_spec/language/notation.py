"""A recorded statement in ordinary notation, so that a reader sees what is really checked.

It is made from the term that the engines read, and never from the body's source.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum, auto
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from npn.data.numbers import number_text
from npn.formats.circuits import is_circuit
from npn.model.bounds import bounds_texts
from npn.model.text import caption_text
from npn_spec.language import logic, loops, networks, projections, quantifiers, rows
from npn_spec.language.base import Symbol, Term, fresh_name
from npn_spec.language.folding import Call, Definition, Folding
from npn_spec.language.given import Given
from npn_spec.language.logic import And, AtLeast, Literal, Not, Or, Product
from npn_spec.language.networks import Listed, Member, Subset, Uniform, Where
from npn_spec.language.statement import Statement

_WORTH_A_NAME = 30
"""A part that is used twice, and is longer than this, is written out only once. So is a loop."""

_OWN_WORDS = {
    *("true", "false", "not", "and", "or", "implies", "if", "else", "in", "union", "intersect"),
    *("zeros", "ones", "all", "abs", "parent", "weight", "boolean", "inputs", "children"),
    *("bounds", "lca", "toward", "threshold", "is_and", "is_or", "size", "units", "nearest"),
    *("sum", "count"),
}
"""A choice with one of these names is shown in quotes."""

_CHOICES = {
    networks.NetworkSymbol: "other network",
    networks.UnitSymbol: "unit",
    networks.InputSymbol: "input",
    networks.InputsSymbol: "set of inputs",
    networks.AssignmentSymbol: "assignment",
    networks.FamilySymbol: "assignment for each input",
    rows.RowSymbol: "row",
    rows.IntegerSymbol: "integer",
    logic.NumberSymbol: "number",
    logic.TruthSymbol: "truth",
}


class Binding(IntEnum):
    """How tightly a piece of text holds together. A looser one needs brackets inside a tighter."""

    PHRASE = auto()
    IMPLIES = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    RELATION = auto()
    SUM = auto()
    PRODUCT = auto()
    ATOM = auto()


class Text(NamedTuple):
    words: str
    binding: Binding = Binding.ATOM


def statement_text(statement: Statement, *, is_boolean: bool) -> str:
    """The choices, each premise and each clause on a line, and then the named parts."""
    notation = Notation(statement)
    network = "boolean network" if is_boolean else "network"
    choices = [f"{network} {notation.network}"] if statement.has_network else []
    for kind, word in _CHOICES.items():
        if names := [_shown(symbol) for symbol in statement.choices if type(symbol) is kind]:
            choices.append(f"{word} {', '.join(names)}")
    lines = [f"for every {'; '.join(choices)}"] if choices else []
    lines += [f"  with  {notation.of(each)}" for each in statement.within.parts]
    for name, premise in statement.premises.items():
        lines.append(f"  given {_label(name)} {notation.of_part(premise)}")
    for name, clause in statement.clauses.items():
        label = "" if name == "conclusion" else f"{_label(name)} "
        lines.append(f"  then  {label}{notation.of_part(clause)}")
    if statement.inducts_on is not None:
        lines.append(f"  by induction on {_shown(statement.inducts_on)}")
    lines += [f"  where {definition}" for definition in notation.definitions]
    for model, name in notation.models.items():
        lines += [f"  where {fact}" for fact in _facts_of(model, name)]
    return "\n".join(lines)


def _facts_of(model: Given, name: str) -> Iterator[str]:
    if model.black_box is not None:
        yield f"{name} is a black box"
        if model.tells_if_it_answers:
            yield f"{name} is true of the rows that it answers"
        elif model.signal is not None:
            yield f"{name} is true of the rows that it gives {_quoted(model.signal)}"
    elif model.signal is not None:
        part = "output" if is_circuit(model.name) else "class"
        yield f"{name} is the {part} {_quoted(model.signal)} of {caption_text(model.name)}"
    elif model.name != name:
        yield f"{name} is {caption_text(model.name)}"
    if model.bounds.ranges:
        limits = ", ".join(bounds_texts(model.bounds, model.schema))
        yield f"bounds({name}) is {limits or 'every row'}"


def _category_at(cell: Term, position: Term) -> str | None:
    """If the cell is one of categories, and this is the position of one: its name."""
    if not isinstance(cell, rows.Cell | rows.Setting) or not isinstance(position, Literal):
        return None
    field = rows.owner_of(cell.row).schema.fields.get(cell.column)
    return _quoted(field.categories[int(position.value)]) if field and field.categories else None


def _marked_by(term: rows.Bit | rows.Cell | rows.Setting) -> str | None:
    """The cell whose emptiness the term's column stands for, if it does."""
    marks = rows.owner_of(term.row).schema.marks
    return next((name for name, mark in marks.items() if mark == term.column), None)


def _shown(choice: Symbol) -> str:
    return repr(choice.name) if choice.name in _OWN_WORDS else choice.name


def _quoted(column: str) -> str:
    return json.dumps(column, ensure_ascii=not column.isprintable())


def _label(name: str) -> str:
    """In quotes if a part of the name could pass for a part of the statement."""
    return f"[{name}]" if name.isprintable() and "]" not in name else f"[{name!r}]"


class Notation:
    """It has a method for each class of term, with the name of that class.

    The language builds `==`, `-`, `implies` and the like from simpler terms. Where a term has one
    of those forms, it is written back as what it came from.
    """

    def __init__(self, statement: Statement) -> None:
        truths = [*statement.premises.values(), *statement.clauses.values()]
        self._chosen = {symbol.name for symbol in statement.choices}
        self._bound: dict[str, str] = {}
        """What each variable is called, while we are inside the term that binds it."""
        self._named: dict[tuple[object, ...], Text] = {}
        self.network = self._unused("f")
        self.definitions: list[str] = []
        self.models: dict[Given, str] = {}
        for model in statement.models:
            stem = Path(model.name).stem
            is_fit = stem.isidentifier() and stem not in _OWN_WORDS
            self.models[model] = self._unused(stem if is_fit else "model")
            self._chosen.add(self.models[model])
        self._folded = Folding(statement, {*self._chosen, self.network, *_OWN_WORDS})
        self._uses = _count_uses(map(self._folded, truths))
        self._written: set[Definition] = set()
        self._numbers = count(1)

    def of_part(self, term: Term) -> str:
        """The text of a term of the statement, with each named part under its name."""
        return self.of(self._folded(term))

    def of_part_for_each(self, term: Term, variable: Symbol) -> tuple[str, str]:
        """The same, where a quantifier around it binds the variable; and what that is called."""
        with self._binding(variable, "u" if isinstance(variable, networks.Unit) else "x") as name:
            return self.of_part(term), name

    def is_named(self, term: Term) -> bool:
        return isinstance(self._folded(term), Call)

    def sides_of(self, term: Term) -> list[Term]:
        """The operands of the term, as it is written. A "not" is looked through."""
        if isinstance(term, Not) and not self.is_named(term.operand):
            return self.sides_of(term.operand) or [term.operand]
        if sides := _sides_of_an_equation(term):
            return list(sides)
        if (sides := _sides_of_an_implication(term)) and not self.is_named(term.parts[0]):
            return list(sides)
        if isinstance(term, networks.OfOther):  # its operand is not about the claim's own network
            return []
        if not isinstance(term, And | Or):
            return list(term.parts)
        operands: list[Term] = []
        for each in term.operands:
            has_own_form = _sides_of_an_equation(each) or _sides_of_an_implication(each)
            is_alike = type(each) is type(term) and not (has_own_form or self.is_named(each))
            operands += self.sides_of(each) if is_alike else [each]
        return operands

    def of(self, term: Term, inside: Binding = Binding.PHRASE) -> str:
        """The term's text, in brackets if it would fall apart `inside` what holds it."""
        text = self._text(term)
        return text.words if text.binding >= inside else f"({text.words})"

    def _text(self, term: Term) -> Text:
        if isinstance(term, Call):
            if term.definition is not None and term.definition not in self._written:
                self._define(term.definition)
            return Text(self._applied(term.name, term.arguments))
        if isinstance(term, Symbol):
            return Text(self._bound.get(term.name, _shown(term)))
        variables = [shown for name, shown in self._bound.items() if name in term.free]
        key = (id(term), *variables)
        if key in self._named:
            return self._named[key]
        text: Text = getattr(self, type(term).__name__)(term)
        is_repeated = self._uses[id(term)] > 1 and len(text.words) > _WORTH_A_NAME
        if not is_repeated and not isinstance(term, loops.Completes):
            return text
        name = f"#{next(self._numbers)}" + (f"({', '.join(variables)})" if variables else "")
        self.definitions.append(f"{name} is {text.words}")
        self._named[key] = Text(name)
        return Text(name)

    def _applied(self, name: str, arguments: tuple[Term, ...]) -> str:
        return f"{name}({', '.join(map(self.of, arguments))})" if arguments else name

    def _define(self, definition: Definition) -> None:
        """A parameter keeps the helper's name for it, unless the body reads a choice so named."""
        self._written.add(definition)
        body, outer, self._bound = definition.body, self._bound, {}
        taken = {*body.free, self.network, *self.models.values(), *_OWN_WORDS}
        for symbol in definition.head:
            if definition.takes(symbol):
                name = definition.parameters[symbol.name]
                if name == "self":
                    name = "u" if isinstance(symbol, networks.Unit) else "x"
                is_free = name not in taken and name not in self._bound.values()
                self._bound.setdefault(symbol.name, name if is_free else self._unused(f"{name}2"))
        words = self.Completes(body).words if isinstance(body, loops.Completes) else self.of(body)
        self.definitions.append(f"{self._applied(definition.name, definition.head)} is {words}")
        self._bound = outer

    def _unused(self, letter: str) -> str:
        taken = self._chosen | set(self._bound.values())
        names = chain([letter], (f"{letter}{number}" for number in count(2)))
        return next(name for name in names if name not in taken)

    @contextmanager
    def _binding(self, symbol: Symbol, letter: str) -> Iterator[str]:
        outer = self._bound
        self._bound = {**outer, symbol.name: self._unused(letter)}
        try:
            yield self._bound[symbol.name]
        finally:
            self._bound = outer

    def _joined(self, word: str, terms: Iterable[Term], binding: Binding) -> Text:
        """An operator whose operands must all hold together more tightly than it does."""
        tighter = Binding(binding + 1)
        return Text(f" {word} ".join(self.of(term, tighter) for term in terms), binding)

    def _relation(self, left: Term, word: str, right: Term) -> Text:
        if (category := _category_at(left, right)) is not None:
            return Text(f"{self.of(left)} {word} {category}", Binding.RELATION)
        return self._joined(word, [left, right], Binding.RELATION)

    # Truths and numbers

    def And(self, term: logic.And) -> Text:
        if sides := _sides_of_an_equation(term):
            return self._relation(sides[0], "=", sides[1])
        operands = list(self._flattened(term))
        if len(operands) == 1:
            return self._text(operands[0])
        return self._joined("and", operands, Binding.AND) if operands else Text("true")

    def Or(self, term: logic.Or) -> Text:
        if sides := _sides_of_an_implication(term):
            return self._joined("implies", sides, Binding.IMPLIES)
        operands = list(self._flattened(term))
        if len(operands) == 1:
            return self._text(operands[0])
        # `and` binds more tightly than `or`, but not every reader is sure of it.
        words = " or ".join(self.of(operand, Binding.NOT) for operand in operands)
        return Text(words, Binding.OR) if operands else Text("false")

    def _flattened(self, term: logic.And | logic.Or) -> Iterator[Term]:
        for operand in term.operands:
            is_alike = type(operand) is type(term)
            has_own_form = _sides_of_an_equation(operand) or _sides_of_an_implication(operand)
            is_shared = self._uses[id(operand)] > 1
            if is_alike and operand.parts and not has_own_form and not is_shared:
                yield from self._flattened(operand)  # type: ignore[arg-type]
            else:
                yield operand

    def Not(self, term: logic.Not) -> Text:
        if sides := _sides_of_an_equation(term.operand):
            return self._relation(sides[0], "!=", sides[1])
        match term.operand:
            case AtLeast(Literal() as left, right):
                return self._relation(right, ">", left)
            case AtLeast(left, right):
                return self._relation(left, "<", right)
            case Subset(members, Where(x, Not(condition))) if self._uses[id(term.operand)] == 1:
                among = self.of(members)
                with self._binding(x, "x") as name:
                    return Text(f"for some {name} in {among}: {self.of(condition)}", Binding.PHRASE)
            case Member(x, inputs):
                return self._relation(x, "not in", inputs)
        return Text(f"not {self.of(term.operand, Binding.ATOM)}", Binding.NOT)

    def Iff(self, term: logic.Iff | networks.Same) -> Text:
        return self._relation(term.left, "=", term.right)

    Same = Iff

    def AtLeast(self, term: logic.AtLeast) -> Text:
        if isinstance(term.left, Literal):
            return self._relation(term.right, "<=", term.left)
        return self._relation(term.left, ">=", term.right)

    def Literal(self, term: logic.Literal) -> Text:
        words = number_text(term.value)
        return Text(words, Binding.SUM if "/" in words or "-" in words else Binding.ATOM)

    def Sum(self, term: logic.Sum) -> Text:
        left = self.of(term.left, Binding.SUM)
        if (subtracted := _negated_number(term.right)) is not None:
            return Text(f"{left} - {self.of(subtracted, Binding.PRODUCT)}", Binding.SUM)
        return Text(f"{left} + {self.of(term.right, Binding.PRODUCT)}", Binding.SUM)

    def Product(self, term: logic.Product) -> Text:
        if (negated := _negated_number(term)) is not None:
            return Text(f"-{self.of(negated, Binding.ATOM)}", Binding.SUM)
        factors = (self.of(factor, Binding.PRODUCT) for factor in (term.left, term.right))
        return Text("*".join(factors), Binding.PRODUCT)

    def Pick(self, term: logic.Pick) -> Text:
        match term.condition:
            case AtLeast(number, Literal(0)) if (
                number is term.if_true and number is _negated_number(term.if_false)
            ):
                return Text(f"abs({self.of(number)})")
        return self._conditional(term.if_true, term.condition, term.if_false)

    def _conditional(self, if_true: Term, condition: Term, if_false: Term) -> Text:
        parts = [self.of(part, Binding.IMPLIES) for part in (if_true, condition, if_false)]
        return Text("{} if {} else {}".format(*parts), Binding.PHRASE)

    # Given models and their rows

    def Setting(self, term: rows.Setting) -> Text:
        row, marked = self.of(term.row), _marked_by(term)
        if marked is not None and term.value is logic.TRUE:
            return Text(f"{row}[{_quoted(marked)} := empty]")
        if marked is not None:
            return Text(row)  # the cell is empty just if the value that was put there is
        value = _category_at(term, term.value) or self.of(term.value)
        return Text(f"{row}[{_quoted(term.column)} := {value}]")

    def Bit(self, term: rows.Bit | rows.Cell) -> Text:
        if (marked := _marked_by(term)) is not None:
            return Text(f"{self.of(term.row)}[{_quoted(marked)}] is empty", Binding.RELATION)
        return Text(f"{self.of(term.row)}[{_quoted(term.column)}]")

    Cell = Bit

    def BitOrEmpty(self, term: rows.BitOrEmpty) -> Text:
        return self.Bit(term.bit)

    def NumericClass(self, term: rows.NumericClass) -> Text:
        label = next(iter(term.options.values()))
        return Text(f"{self.models[label.model]}({self.of(label.row)})")

    def Label(self, term: rows.Label) -> Text:
        label = f"{self.models[term.model]}({self.of(term.row)})"
        if term.model.is_truth:
            return Text(label)
        name = _quoted(term.outcome) if isinstance(term.outcome, str) else term.outcome
        return Text(f"{label} = {name}", Binding.RELATION)

    def SameClass(self, term: rows.SameClass) -> Text:
        sides = (f"{self.models[x.model]}({self.of(x.row)})" for x in (term.left, term.right))
        return Text(" = ".join(sides), Binding.RELATION)

    def Score(self, term: rows.Score) -> Text:
        model, name, row = term.model.model, self.models[term.model], self.of(term.row)
        if model is None:
            return Text(f"{name}({row})")
        of = f", {model.read_out.classes[term.index]!r}" if len(model.scores) > 1 else ""
        return Text(f"{name}.score({row}{of})" if model.classes else f"{name}({row})")

    def Within(self, term: rows.Within) -> Text:
        return Text(f"{self.of(term.row)} in bounds({self.models[term.model]})", Binding.RELATION)

    # The parts of the network

    def Root(self, term: networks.Root) -> Text:
        return Text(self.network)

    def Parent(self, term: networks.Parent) -> Text:
        return Text(f"parent({self.of(term.child)})")

    def Meeting(self, term: networks.Meeting) -> Text:
        return self._call("lca", term)

    def Toward(self, term: networks.Toward) -> Text:
        return self._call("toward", term)

    def Threshold(self, term: networks.Threshold) -> Text:
        return self._call("threshold", term)

    def IsAnd(self, term: networks.IsAnd) -> Text:
        return self._call("is_and", term)

    def IsOr(self, term: networks.IsOr) -> Text:
        return self._call("is_or", term)

    def Size(self, term: networks.Size) -> Text:
        return self._call("size", term)

    def _call(self, word: str, term: Term) -> Text:
        return Text(f"{word}({', '.join(map(self.of, term.parts))})")

    def Holds(self, term: networks.Holds) -> Text:
        return Text(f"{self.of(term.inner)} in units({self.of(term.outer)})", Binding.RELATION)

    def EveryUnit(self, term: networks.EveryUnit) -> Text:
        top = self.of(term.top)
        with self._binding(term.g, "u") as g:
            return Text(f"for all {g} in units({top}): {self.of(term.condition)}", Binding.PHRASE)

    def Weight(self, term: networks.Weight) -> Text:
        return Text(f"weight({self.of(term.x)})")

    def Monotone(self, term: networks.Monotone) -> Text:
        return Text("no weight is negative", Binding.RELATION)

    def IsBoolean(self, term: networks.IsBoolean) -> Text:
        return Text(f"boolean({self.of(term.x)})")

    # Sets of inputs

    def Listed(self, term: networks.Listed) -> Text:
        return Text(f"{{{', '.join(map(self.of, term.members))}}}")

    def Descendants(self, term: networks.Descendants) -> Text:
        return Text(f"inputs({self.of(term.unit)})")

    def Children(self, term: networks.Children) -> Text:
        return Text(f"children({self.of(term.unit)})")

    def Where(self, term: networks.Where) -> Text:
        def is_test(*members: Member) -> bool:
            """Whether each asks if the set's own variable lies in a set that is fixed."""
            return all(m.x is term.x and term.x.name not in m.inputs.free for m in members)

        match term.condition:
            case Or((Member() as a, Member() as b)) if is_test(a, b):
                return self._joined("union", [a.inputs, b.inputs], Binding.SUM)
            case And((Member() as a, Member() as b)) if is_test(a, b):
                return self._joined("intersect", [a.inputs, b.inputs], Binding.SUM)
            case And((Member() as a, Not(Member() as b))) if is_test(a, b):
                return self._joined("-", [a.inputs, b.inputs], Binding.SUM)
        with self._binding(term.x, "x") as x:
            return Text(f"{{{x} : {self.of(term.condition)}}}")

    def Member(self, term: networks.Member) -> Text:
        return self._relation(term.x, "in", term.inputs)

    def Subset(self, term: networks.Subset) -> Text:
        if not isinstance(term.larger, Where) or self._uses[id(term.larger)] > 1:
            return self._relation(term.smaller, "subset of", term.larger)
        members = self.of(term.smaller)
        with self._binding(term.larger.x, "x") as x:
            condition = self.of(term.larger.condition)
        return Text(f"for all {x} in {members}: {condition}", Binding.PHRASE)

    # Assignments, and what the network does with them

    def Uniform(self, term: networks.Uniform) -> Text:
        level = self._level(term)
        return Text({"0": "zeros", "1": "ones"}.get(level, f"all({level})"))

    def _level(self, term: networks.Uniform) -> str:
        if isinstance(term.level, And | Or) and not term.level.operands:
            return "1" if isinstance(term.level, And) else "0"
        return self.of(term.level)

    def Mix(self, term: networks.Mix) -> Text:
        match term.inputs:
            case Where(x, condition) if x.name not in condition.free:
                return self._conditional(term.inside, condition, term.outside)
            case Listed((x,)):
                changed = self.of(x)
            case _:
                changed = self.of(term.inputs)
        outside = self.of(term.outside, Binding.ATOM)
        new = self._level(term.inside) if isinstance(term.inside, Uniform) else self.of(term.inside)
        return Text(f"{outside}[{changed} := {new}]")

    def Level(self, term: networks.Level) -> Text:
        return self._call("nearest", term)

    def Value(self, term: networks.Value) -> Text:
        return Text(f"{self.of(term.at, Binding.ATOM)}[{self.of(term.x)}]")

    def Opposite(self, term: networks.Opposite) -> Text:
        return Text(f"1 - {self.of(term.of, Binding.ATOM)}", Binding.SUM)

    def Total(self, term: networks.Total) -> Text:
        return self._call("sum", term)

    def SetWeight(self, term: networks.SetWeight) -> Text:
        return self._call("weight", term)

    def FiresChanged(self, term: networks.FiresChanged) -> Text:
        kinds = (
            ("weight", term.weighted, term.weights),
            ("threshold", term.shifted, term.thresholds),
        )
        changes = "".join(
            f"[{word}({self.of(place)}) := {self.of(number)}]"
            for word, places, numbers in kinds
            for place, number in zip(places, numbers, strict=True)
        )
        return Text(f"{self.of(term.unit)}{changes}({self.of(term.at)})")

    def OtherFires(self, term: networks.OtherFires) -> Text:
        return Text(f"{self.of(term.network)}({self.of(term.at)})")

    def OfOther(self, term: networks.OfOther) -> Text:
        own, self.network = self.network, self.of(term.network)
        words = f"in {self.network}: {self.of(term.truth)}"
        self.network = own
        return Text(words, Binding.PHRASE)

    def SomeSet(self, term: quantifiers.SomeSet) -> Text:
        with self._binding(term.members, "S") as members:
            return Text(f"for some set {members}: {self.of(term.condition)}", Binding.PHRASE)

    def Count(self, term: quantifiers.Count) -> Text:
        with self._binding(term.p, "v") as p:
            return Text(f"count(boolean {p}: {self.of(term.condition)})")

    def SomeAssignment(self, term: quantifiers.SomeAssignment) -> Text:
        with self._binding(term.p, "v") as p:
            return Text(f"for some {p}: {self.of(term.condition)}", Binding.PHRASE)

    def Chosen(self, term: networks.Chosen) -> Text:
        return Text(f"{self.of(term.family)}[{self.of(term.x)}]")

    def Coincide(self, term: networks.Coincide) -> Text:
        equation = self._relation(term.left, "=", term.right).words
        on = self.of(term.on, Binding.ATOM)
        return Text(f"{equation} on the weighted inputs of {on}", Binding.PHRASE)

    def Fires(self, term: networks.Fires) -> Text:
        return Text(f"{self.of(term.unit)}({self.of(term.at)})")

    def Agree(self, term: projections.Agree) -> Text:
        with self._binding(networks.AssignmentSymbol(fresh_name()), "v") as free:
            left, right = (self._side(side, free) for side in (term.left, term.right))
        return Text(f"for all {free}: {left} = {right}", Binding.PHRASE)

    def _side(self, side: projections.Projection | logic.Truth, free: str) -> str:
        if isinstance(side, logic.Truth):
            return self.of(side, Binding.SUM)
        unit, at = self.of(side.unit), self.of(side.at, Binding.ATOM)
        return f"{unit}({at}[{self.of(side.onto)} := {free}])"

    def Completes(self, loop: loops.Completes) -> Text:
        over, start = self.of(loop.over), self.of(loop.start)
        with self._binding(loop.p, "s") as p, self._binding(loop.k, "k") as k:
            turn = f"stop if {self.of(loop.stop)}; {p} := {self.of(loop.step)}"
        return Text(f"never_stops({p} := {start}; for {k} in {over}: {turn})")


def _count_uses(truths: Iterable[Term]) -> Counter[int]:
    """By id, in how many places each term is shown."""
    uses: Counter[int] = Counter()
    waiting, defined = list(truths), set()
    while waiting:
        term = waiting.pop()
        uses[id(term)] += 1
        if uses[id(term)] == 1:
            waiting += _sides_of_an_equation(term) or term.parts  # `==` holds each side twice
        if isinstance(term, Call) and term.definition and term.definition not in defined:
            defined.add(term.definition)
            waiting.append(term.definition.body)
    return uses


def _sides_of_an_equation(term: Term) -> tuple[Term, Term] | None:
    match term:
        case logic.Iff(left, right) | networks.Same(left, right):
            return left, right
        case And((AtLeast(a, b), AtLeast(c, d))) if a is d and b is c:
            return a, b
        case And((Subset(a, b), Subset(c, d))) if a is d and b is c:
            return a, b
    return None


def _sides_of_an_implication(term: Term) -> tuple[Term, Term] | None:
    """`a.implies(b)` and `~a | b` are the same term."""
    match term:
        case Or((Not(premise), conclusion)):
            return premise, conclusion
    return None


def _negated_number(term: Term) -> Term | None:
    match term:
        case Product(Literal(-1), number):
            return number
    return None
