"""Models of one column, `age`, of each kind that a claim can be about."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import npn
from npn.model.conditions import Field, cut
from npn.model.library import Library
from npn.model.model import Model
from npn.model.scores import Above, Amount, Greatest, Leaf
from npn_spec.language.given import point_of
from npn_spec.language.meaning import Instance
from npn_spec.language.models import given_model

AGE = Field("age", "integer")
AGES = range(4)
SAMPLE = [{"age": age} for age in AGES]


def linear(read_out, *lines):
    """Each score is a line: its value at the age 0, and its slope."""
    scores = [(Leaf(Fraction(start), (("age", Fraction(slope)),)),) for start, slope in lines]
    return Model((AGE,), {}, (), read_out, tuple(scores))


def amount(start, slope):
    return linear(Amount(), (start, slope))


def two_classes(start, slope, classes=(False, True)):
    return linear(Above(Fraction(0), classes), (start, slope))


def three_classes(*lines, classes=("a", "b", "c")):
    return linear(Greatest(classes), *lines)


def rounded(model, *errors):
    """As if a library had fitted it. An error is a constant, and perhaps a share of the age."""
    bounds = [Leaf(Fraction(c), tuple(("age", Fraction(x)) for x in more)) for c, *more in errors]
    return replace(model, library=Library("Rough", tuple(bounds)))


def steps(*classes):
    """The rule that gives the first class at the age 0, the second at 1, and so on."""
    cases = [(cut("age", "<=", Fraction(age)), each) for age, each in enumerate(classes[:-1])]
    return npn.Rule([AGE], cases, classes[-1])


def given(source, within=None, signal=None, name=None):
    """A function is a black box, whose sample is the `SAMPLE` unless another is given."""
    if within is None and callable(source):
        within = SAMPLE
    model = given_model(source, within, signal, Path())
    return model if name is None else replace(model, name=name)


def at(age):
    return {"age": Fraction(age)}


def case_of(model, **choices):
    """A dict is a row of the model, by its cells. Anything else is a number."""
    values = {
        name: point_of(value, model.schema) if isinstance(value, dict) else Fraction(value)
        for name, value in choices.items()
    }
    return Instance(None, values)


def is_refuted_by(statement, case):
    return case.meaning()(statement.premise & ~statement.conclusion)
