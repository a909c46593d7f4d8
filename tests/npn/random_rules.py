"""Rules of every shape, rows for them, and their meaning straight from the definition."""

import operator
from fractions import Fraction

from npn.model.conditions import Compare, Count, Field, Flag, IsEmpty, Not, OneOf, Switch
from npn.model.rule.rule import Rule

RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
NAMES = ["age", "Temp", "x", "score", "condition_1", "u1", "x is empty", "and", "label", "npn 1"]
NAMES += ['a"; --', "b'\\", "two\n  lines", "<svg>&{}", "größe $x$", "a_rather_long_name_" * 2]
TEXTS = ["F", "own", "1", "a, b}", "'); DROP TABLE input_rows; --", 'x"\n y', "empty", "<b>", "or"]
CLASSES = [[True, False], [True, False], [False, True], [2, 0, -7], [0.5, 1.0], TEXTS[3:6]]
CELLS = {"boolean": [0, 1], "integer": [-2, -1, 0, 1, 2, 3], "real": [-1, -0.5, 0, 0.25, 1, 1.5, 2]}
NUMBERS = [Fraction(each) for each in ("1", "1", "-1", "0", "2", "1/2", "-3/2", "1/3")]


def random_rule(random, depth=3):
    types = ["boolean", "boolean", "boolean", "integer", "real", "category", "integer"]
    fields = [
        Field(
            name,
            type,
            tuple(random.sample(TEXTS, random.randint(1, 5))) if type == "category" else (),
            may_be_empty=random.random() < 0.25,
        )
        for name, type in zip(random.sample(NAMES, len(types)), types, strict=True)
    ]
    *classes, otherwise = random.choice(CLASSES)
    drawn = []
    cases = [(random_condition(random, fields, depth, drawn), each) for each in classes]
    return Rule(tuple(fields), tuple(cases), otherwise)


def random_condition(random, fields, depth, drawn):
    """Some come again from those `drawn`, as they are or with another cut-off."""

    def parts(count):
        return [random_condition(random, fields, depth - 1, drawn) for _ in range(count)]

    kind = random.choice(["leaf", "not", "and", "or", "count", "card", "switch", "again"])
    if depth == 0 or kind == "leaf" or (kind == "again" and not drawn):
        leaf = random_leaf(random, fields)
        return Not(leaf) if random.random() < 0.3 else leaf
    if kind == "again":
        earlier = random.choice(drawn)
        is_tier = isinstance(earlier, Count) and random.random() < 0.5
        return Count(earlier.terms, earlier.least + 1) if is_tier else earlier
    if kind in ("not", "switch"):
        condition = Not(*parts(1)) if kind == "not" else Switch(*parts(3))
    else:
        terms = parts(random.choice([0, 1, 2, 2, 3, 3, 4, 6]))
        points = [random.randint(-2, 4) if kind == "card" else 1 for _ in terms]
        least = {"and": len(terms), "or": 1}.get(kind, sum(points) // 2 + random.randint(0, 1))
        condition = Count(tuple(zip(points, terms, strict=True)), least)
    drawn.append(condition)
    return condition


def random_leaf(random, fields):
    field = random.choice(fields)
    if random.random() < (0.3 if field.may_be_empty else 0.02):
        return IsEmpty(field.name)
    if field.type == "category":
        return OneOf(field.name, tuple(each for each in field.categories if random.random() < 0.5))
    if field.type == "boolean" and random.random() < 0.9:
        return Flag(field.name)
    numeric = [each.name for each in fields if each.type != "category"]
    names = dict.fromkeys([field.name, *random.sample(numeric, random.choice([0, 0, 0, 1, 3]))])
    weights = tuple((name, random.choice(NUMBERS)) for name in names)
    per = random.choice(numeric) if random.random() < 0.15 else None
    return Compare(weights, random.choice(list(RELATIONS)), random.choice(NUMBERS), per)


def random_rows(random, rule, count=25):
    """Their numbers have few binary digits, so that floats add them without error."""

    def cell(field):
        is_empty = field.may_be_empty and random.random() < 0.3
        return None if is_empty else random.choice(field.categories or CELLS[field.type])

    return [{field.name: cell(field) for field in rule.fields} for _ in range(count)]


def holds(condition, row):
    match condition:
        case Flag(column):
            return row[column] == 1
        case IsEmpty(column):
            return row[column] is None
        case OneOf(column, categories):
            return row[column] in categories
        case Not(inner):
            return not holds(inner, row)
        case Count(terms, least):
            return sum(points for points, term in terms if holds(term, row)) >= least
        case Switch(when, then, otherwise):
            return holds(then if holds(when, row) else otherwise, row)
    cells = [row[name] for name, _ in condition.weights]
    per = 1 if condition.per is None else row[condition.per]
    if None in [*cells, per]:
        return False
    total = sum(weight * Fraction(row[name]) for name, weight in condition.weights)
    if per == 0:
        return RELATIONS[condition.relation](total, 0)
    return RELATIONS[condition.relation](total / Fraction(per), condition.bound)


def classes(rule, rows):
    return [
        next((to for condition, to in rule.cases if holds(condition, row)), rule.otherwise)
        for row in rows
    ]
