"""A value that is one of a few names: a cell of categories, or the class that a rule gives."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

from npn.errors import InvalidInput
from npn.model.conditions import OTHERS
from npn_spec.language.base import Term, node
from npn_spec.language.logic import FALSE, Number, Pick, Truth, any_of, as_number


@node
class Category(Term):
    """Compare it by `==`, `!=` and `is_in`. Each of those is a truth, which is all that is kept."""

    called: str
    """For messages."""
    options: Mapping  # type: ignore[type-arg]  # a term checks its fields by isinstance
    """For each name, the truth that this is the one. At most one holds."""
    is_empty: Truth
    """Whether it is an empty cell, and so none of them."""
    position: Number | None
    """A cell's place among the `options`."""

    def __eq__(self, other: object) -> Truth:  # type: ignore[override]
        """Two are compared by their names. An empty cell equals only another."""
        if isinstance(other, NumericClass):
            other = other.category
        if not isinstance(other, Category):
            return self._is(other)
        if OTHERS in (*self.options, *other.options) and {*self.options} != {*other.options}:
            raise InvalidInput(
                f"{self.called} and {other.called} list different categories, and may be any "
                "other text too; compare each with a name"
            )
        shared = [name for name in self.options if name in other.options]
        if not shared:
            raise InvalidInput(f"{self.called} and {other.called} have no value in common")
        ways = [self.options[name] & other.options[name] for name in shared]
        if self.is_empty is not FALSE and other.is_empty is not FALSE:
            ways.append(self.is_empty & other.is_empty)
        return any_of(ways)

    def __ne__(self, other: object) -> Truth:  # type: ignore[override]
        return ~(self == other)

    def is_in(self, names: Iterable[object]) -> Truth:
        """Whether it is one of these `names`."""
        if isinstance(names, str):
            raise InvalidInput(f"is_in takes a list, as in is_in([{names!r}])")
        return any_of(map(self._is, names))

    def _is(self, name: object) -> Truth:
        """A misspelt name is refused, since a comparison with it would be false without a word."""
        if not isinstance(name, str | int | float) or name not in self.options:
            listed = ", ".join(map(repr, self.options))
            raise InvalidInput(f"{self.called} is one of {listed}, and never {name!r}")
        truth: Truth = self.options[name]
        return truth

    def _refuse(self, *other: object) -> NoReturn:
        """Refused, with any `other` operand: a category is neither a truth nor a number."""
        raise InvalidInput(
            f"{self.called} is neither a truth nor a number; "
            f"compare it, as in == {next(iter(self.options))!r}"
        )

    __lt__ = __le__ = __gt__ = __ge__ = __invert__ = __and__ = __or__ = implies = _refuse


@node
class NumericClass(Number):
    """The class of a rule whose classes are numbers. It is a number, and also has `is_in`."""

    value: Number
    called: str
    options: Mapping  # type: ignore[type-arg]
    """As in a `Category`. Exactly one holds."""

    @property
    def category(self) -> Category:
        return Category(self.called, self.options, FALSE, None)

    def __eq__(self, other: object) -> Truth:  # type: ignore[override]
        if isinstance(other, Number) and not isinstance(other, NumericClass):
            return Number.__eq__(self, other)
        return self.category == other

    def is_in(self, names: Iterable[object]) -> Truth:
        """Whether it is one of the classes with these `names`."""
        return self.category.is_in(names)


def numeric_class(category: Category) -> NumericClass:
    options = list(category.options.items())
    if len(options) == 1:  # or the value would not speak of the model
        options *= 2
    return NumericClass(_value(options), category.called, category.options)


def _value(options: Sequence[tuple[Any, Truth]]) -> Number:
    """That of the option which holds. They are halved, so that many make no deep term."""
    if len(options) == 1:
        return as_number(options[0][0])
    first, second = options[: len(options) // 2], options[len(options) // 2 :]
    return Pick(any_of(holds for _, holds in first), _value(first), _value(second))
