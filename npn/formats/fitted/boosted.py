"""What XGBoost and LightGBM share: sums of trees, on columns of numbers and pandas' categories."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from npn.data.table import check_names, unused_name
from npn.errors import InvalidInput
from npn.extras import optional
from npn.files import parsing
from npn.formats.fitted.features import Feature, Unreadable, raw
from npn.formats.fitted.floats import Precision, rounding_of_sum
from npn.formats.fitted.trees import Builder, Tree
from npn.model.conditions import OTHERS, Field, Outcome
from npn.model.library import Answers, Asking, Library
from npn.model.model import Model
from npn.model.scores import Leaf, ReadOut, Term

MOST_COLUMNS = 100_000


class Columns(NamedTuple):
    """What a booster was fitted to."""

    names: Sequence[str] | None
    width: int
    categories: Mapping[int, Sequence[Any]]
    """By position, the categories of each column that had some, in the order of their codes."""
    takes_others: bool
    """Whether an unseen category counts as missing. If not, the library refuses it."""

    def fields(self) -> list[Field]:
        if not 0 < self.width <= MOST_COLUMNS:
            raise InvalidInput(f"a model must have from 1 to {MOST_COLUMNS:,} columns")
        names = self.names or [f"f{k}" for k in range(self.width)]
        check_names(names)
        if len(names) != self.width or any(k >= self.width for k in self.categories):
            raise InvalidInput("the model's lists of columns differ in length")
        return [self._field(name, self.categories.get(k)) for k, name in enumerate(names)]

    def _field(self, name: str, known: Sequence[Any] | None) -> Field:
        if known is None:
            return Field(name, "real", may_be_empty=True, is_unnamed=not self.names)
        texts = tuple(map(str, known))
        if not texts or "" in texts or len(set(texts)) < len(texts):
            raise Unreadable(f"the column {name!r}, whose categories are blank or look the same,")
        texts += (unused_name(OTHERS, texts),) * self.takes_others
        are_codes = {*map(type, known)} <= {int, float}
        return Field(name, "category", texts, True, self.takes_others, not self.names, are_codes)

    def as_given(self, cells: Mapping[str, NDArray[Any]]) -> Any:
        """The rows as a user gives them: in an array, or in a frame if some are categories."""
        columns: dict[str, Any] = {}
        for position, field in enumerate(self.fields()):
            if field.categories:
                codes = {text: code for code, text in enumerate(field.listed)}
                columns[field.name] = optional("pandas").Categorical.from_codes(
                    [codes.get(cell, -1) for cell in cells[field.name]], self.categories[position]
                )
            else:
                columns[field.name] = np.asarray(cells[field.name], np.float64)  # `None` is NaN
        if self.categories:
            return optional("pandas").DataFrame(columns)
        return np.column_stack(list(columns.values()))


@dataclass(frozen=True)
class Boosted:
    """A booster that has been read, but for the features that it is given."""

    library: str
    columns: Columns
    scores: Sequence[Sequence[Tree]]
    """The trees of each score."""
    bases: Sequence[float]
    """What each score starts from, if it starts from anything."""
    read_out: ReadOut
    precision: Precision
    slack: Fraction
    """A bound on what is lost outside the sum, as between a margin and its probability."""
    as_seen: Callable[[Feature], Feature] = lambda feature: feature
    """What the library does to each value before any tree sees it."""

    def model(self, features: Sequence[Feature], ask: Asking | None) -> Model:
        """On these features, such as those that the steps of a pipeline give."""
        if len(features) != self.columns.width:
            raise InvalidInput(f"it takes {self.columns.width} columns, and gets {len(features)}")
        builder = Builder([self.as_seen(each) for each in features])
        terms = iter(builder.terms([tree for trees in self.scores for tree in trees]))
        scores, rounding = [], []
        for position, trees in enumerate(self.scores):
            bases = [Fraction(each) for each in self.bases[position : position + 1]]
            score: list[Term] = [*map(Leaf, bases), *(next(terms) for _ in trees)]
            size = sum((*map(abs, bases), *(tree.size for tree in trees)), Fraction(0))
            scores.append(tuple(score))
            rounding.append(
                Leaf(rounding_of_sum(len(score) + 1, size, self.precision) + self.slack)
            )
        fields = tuple(dict.fromkeys(each.field for each in features))
        library = Library(self.library, tuple(rounding), ask)
        return Model(fields, builder.tests, (), self.read_out, tuple(scores), library=library)

    def alone(self, answers: Callable[[Any], Answers] | None) -> Model:
        """On its own columns. `answers` asks the library about an array or a frame."""
        features = [_coded(field) for field in self.columns.fields()]
        if answers is None or (self.columns.categories and not find_spec("pandas")):
            return self.model(features, None)
        return self.model(features, partial(_ask, answers, self.columns))


def _coded(field: Field) -> Feature:
    return raw(field).replaced({len(field.listed): np.nan}) if field.takes_others else raw(field)


def _ask(
    answers: Callable[[Any], Answers], columns: Columns, cells: Mapping[str, NDArray[Any]]
) -> Answers:
    return answers(columns.as_given(cells))


@contextmanager
def reading_file(path: str, kind: str) -> Iterator[None]:
    """Blame the file for whatever goes wrong, but let what is `Unreadable` stay that."""
    try:
        with parsing(kind):
            yield
    except Unreadable:
        raise
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from None


def is_a(model: object, library: str, kind: str) -> bool:
    """Whoever has such a model has imported its library, so we never need to."""
    return isinstance(model, getattr(sys.modules.get(library), kind, ()))


def refuse_another_predict(estimator: object, library: str) -> None:
    """A subclass may predict anything at all."""
    if not str(getattr(estimator.predict, "__module__", "")).startswith(f"{library}."):  # type: ignore[attr-defined]
        raise Unreadable(f"{type(estimator).__name__}, which has a predict of its own,")


def classes_of(estimator: object, count: int) -> tuple[Outcome, ...]:
    """Those of an estimator, or else 0, 1 and so on. Just 0 and 1 are a truth."""
    classes = np.asarray(getattr(estimator, "classes_", range(count))).tolist()
    if len(classes) != count or not all(isinstance(x, int | float | str) for x in classes):
        raise Unreadable(f"a classifier with the classes {classes}")
    return (False, True) if classes == [0, 1] else tuple(classes)


def answers_of(margins: NDArray[Any], positions: NDArray[Any] | None) -> Answers:
    """From a margin to each row, or a row of them."""
    scores = np.asarray(margins, np.float64).reshape(len(margins), -1).T
    return Answers(scores, None if positions is None else np.asarray(positions, np.intp))


def keep_to_one_thread(estimator: Any) -> None:
    """Not by `set_params`, which hands XGBoost's booster named constraints that it cannot read."""
    estimator.n_jobs = 1
    if is_a(estimator, "xgboost", "XGBModel"):
        estimator.get_booster().set_param("nthread", 1)
