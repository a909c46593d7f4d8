"""Small rules, all the rows that matter to them, and their classes by a plain reading."""

import operator
import random
from fractions import Fraction
from itertools import product

from npn.model.conditions import (
    Compare,
    Count,
    Field,
    Flag,
    IsEmpty,
    Not,
    OneOf,
    Switch,
    all_of,
    at_least,
    cut,
)
from npn.model.rule.rule import Rule

RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

SEX, AGE = Field("sex", "category", ("F", "M")), Field("age", "integer")
HOME = Field("home", "category", ("own", "rent", "other"))
PAO2 = Field("pao2", "real", may_be_empty=True)
ILL = Field("ill", "boolean", may_be_empty=True)
SIGNS = (OneOf("sex", ("F",)), cut("age", ">=", Fraction(65)), cut("pao2", "<", Fraction(60)))
RISK = Rule((SEX, AGE, PAO2, HOME), ((at_least(2, *SIGNS), True),), False)
TIERS = Rule(RISK.fields, ((at_least(3, *SIGNS), "high"), (at_least(1, *SIGNS), "some")), "low")
PATIENTS = "sex,age,pao2,home\nF,70,55,own\nM,40,,other\nF,52,81.5,own\nM,66,48,other\n"


def affordable(share):
    ratio = Compare((("debt", Fraction(1)),), "<=", Fraction(share), per="income")
    return Rule((Field("debt", "real"), Field("income", "real")), ((all_of(ratio), True),), False)


def random_fields(draw: random.Random):
    """Each call lists the categories in another order."""
    return (
        Field("c", "category", tuple(draw.sample("pqrs", 4)), may_be_empty=True),
        Field("n", "integer", may_be_empty=True),
        Field("b", "boolean", may_be_empty=True),
        Field("x", "real"),
    )


ROWS = [
    dict(zip("cnbx", cells, strict=True))
    for cells in product([*"pqrs", None], [-1, 0, 1, 2, None], [0, 1, None], [-1, 0, 1])
]
"""A row for each case that a random rule tells apart."""


def random_condition(draw: random.Random, depth=2):
    if depth and draw.random() < 0.4 * depth + 0.2:
        parts = [random_condition(draw, depth - 1) for _ in range(3)]
        if draw.random() < 0.2:
            return Switch(*parts)
        return Count(tuple((draw.randint(1, 2), each) for each in parts), draw.randint(2, 3))
    relation = draw.choice(list(RELATIONS))
    options = [
        OneOf("c", tuple(draw.sample("pqrs", draw.randint(1, 3)))),
        cut("n", relation, Fraction(draw.randint(0, 1))),
        cut("x", relation, Fraction(0)),
        Flag("b"),
        IsEmpty(draw.choice("cnb")),
    ]
    return draw.choice([*options, Not(draw.choice(options))])


def random_rule(draw: random.Random, kind):
    """The `kind` is "truth", "tiers" or "classes"."""
    fields, first = random_fields(draw), random_condition(draw)
    if kind == "truth":
        return Rule(fields, ((first, True),), False)
    if kind == "classes":
        return Rule(fields, ((first, "high"), (random_condition(draw, 1), "some")), "low")
    terms = tuple((1, random_condition(draw, 0)) for _ in range(4))
    return Rule(fields, ((Count(terms, 3), "high"), (Count(terms, 2), "some")), "low")


def holds(condition, row):
    match condition:
        case Flag(column):
            return row[column] == 1
        case IsEmpty(column):
            return row[column] is None
        case OneOf(column, categories):
            return row[column] in categories
        case Compare(((column, weight),), relation, bound, per):
            divisor = 1 if per is None else row[per]
            value = row[column]
            return value is not None and RELATIONS[relation](weight * value / divisor, bound)
        case Not(inner):
            return not holds(inner, row)
        case Switch(when, then, otherwise):
            return holds(then if holds(when, row) else otherwise, row)
    return sum(points for points, term in condition.terms if holds(term, row)) >= condition.least


def class_of(rule, row):
    return next((outcome for case, outcome in rule.cases if holds(case, row)), rule.otherwise)


def csv_text(rows):
    lines = [rows[0], *(["" if x is None else str(x) for x in row.values()] for row in rows)]
    return "".join(",".join(line) + "\n" for line in lines)
