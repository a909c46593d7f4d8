"""Reads a printed rule as the manual says to, and knows nothing of how it was printed."""

import json
import re
from fractions import Fraction

from tests.npn.random_rules import RELATIONS

TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|-?\d+(?:[./]\d+)?|\w+|[<>!]=|\S')
COMPARISONS = {**RELATIONS, "=": lambda a, b: a == b}


def read(text):
    """The function from a row to its class."""
    main, *definitions = re.split(r"\n+where ", text)
    defined = {}
    for definition in definitions:
        name = TOKEN.match(definition)[0]
        body = definition[len(name) :]
        if body.startswith(" means"):
            defined[unquoted(name)] = Reader(body.removeprefix(" means"), defined).whole()
        else:
            lines = [line.rpartition(" ") for line in body.split("\n")[1:]]
            card = [(int(points), Reader(line, defined).whole()) for line, _, points in lines]
            defined[name] = lambda row, card=card: sum(each for each, part in card if part(row))
    return Reader(main, defined).whole()


def unquoted(token):
    return json.loads(token) if token[0] == '"' else token


def is_number(token):
    return bool(re.match(r"-?\d", token))


def tokens_of(text):
    """With `;` before each item of a count, and `]` after the last, by their indentation."""
    tokens, lists = [], []
    for line in [*text.split("\n"), ""]:
        indent, words = len(line) - len(line.lstrip()), TOKEN.findall(line)
        while lists and indent < lists[-1]:
            tokens.append("]")
            lists.pop()
        if lists and indent == lists[-1] and words[0] != ")":
            tokens.append(";")
        tokens += words
        if words[-2:] == ["of", ":"]:
            lists.append(indent + 2)
    return tokens


class Reader:
    def __init__(self, text, defined):
        self.tokens, self.defined = [*tokens_of(text), "", ""], defined

    def takes(self, *words):
        if self.tokens[: len(words)] != list(words):
            return False
        del self.tokens[: len(words)]
        return True

    def whole(self):
        meaning = self.condition()
        assert self.tokens == ["", ""]
        return meaning

    def condition(self):
        if self.takes("if"):
            return self.branches()
        parts = [self.operand()]
        joiner = self.tokens[0]  # `and` and `or` never mix without brackets
        while joiner in ("and", "or") and self.takes(joiner):
            parts.append(self.operand())
        gate = all if joiner == "and" else any
        return parts[0] if len(parts) == 1 else lambda row: gate(part(row) for part in parts)

    def branches(self):
        when = self.condition()
        assert self.takes("then")
        then = self.condition()
        self.takes(",")
        assert self.takes("else") or self.takes("otherwise")
        otherwise = self.condition()
        return lambda row: then(row) if when(row) else otherwise(row)

    def operand(self):
        if self.takes("not"):
            inner = self.operand()
            return lambda row: not inner(row)
        if self.takes("at", "least"):
            least, items = int(self.tokens.pop(0)), []
            assert self.takes("of", ":")
            while self.takes(";"):
                items.append(self.condition())
            assert self.takes("]")
            return lambda row: sum(bool(item(row)) for item in items) >= least
        if self.tokens[0] == "(" and not self.starts_a_ratio():
            self.takes("(")
            inner = self.condition()
            assert self.takes(")")
            return inner
        if self.tokens[0] in ("always", "never", "true", "false"):
            truth = self.tokens.pop(0) in ("always", "true")
            return lambda row: truth
        return self.elementary()

    def starts_a_ratio(self):
        closing = self.tokens.index(")")
        return self.tokens[closing + 1] == "/" and "(" not in self.tokens[1:closing]

    def elementary(self):
        name, sign, after = unquoted(self.tokens[0]), self.tokens[1], self.tokens[2]
        if sign == "is":
            del self.tokens[:2]
            is_empty = not self.takes("not")
            assert self.takes("empty")
            return lambda row: (row[name] is None) == is_empty
        if sign in ("in", "not", "!=") or (sign == "=" and not is_number(after)):
            del self.tokens[: 3 if sign == "not" else 2]
            listed = self.categories()
            return lambda row: (row[name] in listed) == (sign in ("in", "="))
        if sign not in [*COMPARISONS, *"+-*/"] and name != "(":
            token = self.tokens.pop(0)
            value = Fraction(token) if is_number(token) else name
            return lambda row: self.flag_or_class(value, row)
        return self.comparison()

    def categories(self):
        if not self.takes("{"):
            return [unquoted(self.tokens.pop(0))]
        listed = []
        while not self.takes("}"):
            listed.append(unquoted(self.tokens.pop(0)))
            self.takes(",")
        return listed

    def comparison(self):
        sides, relations = [self.sum()], []
        per = unquoted(self.tokens.pop(0)) if self.takes("/") else None
        while self.tokens[0] in COMPARISONS:
            relations.append(COMPARISONS[self.tokens.pop(0)])
            sides.append(self.sum())

        def holds(row):
            names = [name for side in sides for _, name in side] + [per]
            cells = {name: 1 if name is None else self.cell(name, row) for name in names}
            if None in cells.values():
                return False
            totals = [sum(k * Fraction(cells[name]) for k, name in side) for side in sides]
            if cells[per]:
                totals[0] /= Fraction(cells[per])
            else:
                totals[1] = 0
            return all(each(*totals[k : k + 2]) for k, each in enumerate(relations))

        return holds

    def sum(self):
        if self.takes("("):
            terms = self.sum()
            assert self.takes(")")
            return terms
        terms = [self.term(1)]
        while self.tokens[0] in ("+", "-"):
            terms.append(self.term(1 if self.tokens.pop(0) == "+" else -1))
        return terms

    def term(self, sign):
        token = self.tokens.pop(0)
        if not is_number(token):
            return sign, unquoted(token)
        return sign * Fraction(token), unquoted(self.tokens.pop(0)) if self.takes("*") else None

    def flag_or_class(self, value, row):
        return self.cell(value, row) == 1 if value in row or value in self.defined else value

    def cell(self, name, row):
        return row[name] if name in row else self.defined[name](row)
