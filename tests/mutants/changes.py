"""The small changes that make the mutants of a piece. Wording and annotations are left alone."""

import ast
import copy
from typing import NamedTuple

from tests.mutants.pieces import Piece, is_wording

_SIGNS = dict(
    [
        *[(ast.Lt, "<"), (ast.LtE, "<="), (ast.Gt, ">"), (ast.GtE, ">="), (ast.Eq, "==")],
        *[(ast.NotEq, "!="), (ast.In, "in"), (ast.NotIn, "not in"), (ast.Is, "is")],
        *[(ast.IsNot, "is not"), (ast.Add, "+"), (ast.Sub, "-"), (ast.Mult, "*"), (ast.Div, "/")],
        *[(ast.FloorDiv, "//"), (ast.Mod, "%"), (ast.Pow, "**"), (ast.LShift, "<<")],
        *[(ast.RShift, ">>"), (ast.BitXor, "^"), (ast.BitAnd, "&"), (ast.BitOr, "|")],
        *[(ast.And, "and"), (ast.Or, "or"), (ast.Not, "not"), (ast.Invert, "~")],
        *[(ast.USub, "-"), (ast.UAdd, "+")],
    ]
)
_PAIRS = [
    *[(ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq), (ast.In, ast.NotIn)],
    *[(ast.Is, ast.IsNot), (ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.FloorDiv, ast.Mod)],
    *[(ast.LShift, ast.RShift), (ast.BitAnd, ast.BitOr)],
    *[("min", "max"), ("any", "all"), ("any_of", "all_of"), ("or_", "and_"), ("TRUE", "FALSE")],
]
_OTHER = {**dict(_PAIRS), **{b: a for a, b in _PAIRS}, ast.Pow: ast.Mult, ast.BitXor: ast.BitOr}


class Mutant(NamedTuple):
    module: str
    piece: Piece
    kind: str
    """Such as `< to <=`. It has no name or text of the source, so that an exemption can use it."""
    node: ast.AST
    becomes: str
    lines: range
    """A test can meet the change only if it runs one of these."""

    def applied_to(self, source):
        """The source with this change, and every line at its old number."""
        node, lines = self.node, source.encode().splitlines(keepends=True)
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = lines[node.end_lineno - 1][node.end_col_offset :]
        new = self.becomes + "\n" * (node.end_lineno - node.lineno)
        new = f"({new})" if isinstance(node, ast.expr) else new
        return before.decode() + new + b"".join([after, *lines[node.end_lineno :]]).decode()


def mutants_of(module, piece):
    is_constant = not isinstance(piece.node, ast.FunctionDef)
    for statement in ast.walk(piece.node):
        if isinstance(statement, ast.stmt):
            changes = list(_statement_changes(statement, is_constant))
            own = [each for part in _parts(statement) for each in ast.walk(part)]
            numbers = [each.lineno for each in (statement, *own) if hasattr(each, "lineno")]
            for kind, node, new in changes:
                lines = range(min(numbers), max(numbers) + 1)
                yield Mutant(module, piece, kind, node, ast.unparse(new), lines)


def _parts(node):
    """Those that may change. A statement within it has its own turn."""
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns", "pattern"):
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, ast.AST) and not isinstance(part, ast.stmt):
                    yield part


def _statement_changes(node, is_constant):
    match node:
        case ast.Assert() | ast.AnnAssign(annotation=ast.Name("TypeAlias")):
            return
        case ast.Expr(ast.Constant()):
            return
        case ast.Raise() | ast.Expr(ast.Call(ast.Attribute(attr="warn"))):
            yield "statement dropped", node, ast.Pass()
            return  # the rest is its message
        case ast.Expr(ast.Call()) | ast.Break() | ast.Continue() | ast.Delete():
            yield "statement dropped", node, ast.Pass()
        case ast.AugAssign() | ast.Assign(targets=[ast.Subscript()]):
            yield "statement dropped", node, ast.Pass()
    inner = [each for part in _parts(node) for each in _changes_within(part, is_constant)]
    yield from inner
    match node:  # so that no branch and no result goes without a mutant
        case ast.If(test) if not inner:
            yield from ((f"test to {bit}", test, ast.Constant(bit)) for bit in (True, False))
        case ast.Return(value) | ast.Expr(ast.Yield(value)) if value and not inner:
            if not is_wording(value) and ast.unparse(value) != "None":
                yield "result to None", value, ast.Constant(None)


def _changes_within(node, is_constant):
    match node:
        case _ if is_wording(node):
            return
        case ast.keyword("strict" | "frozen", ast.Constant(True)):
            return  # of `zip` and `dataclass`, where they only guard against a fault elsewhere
        case ast.Call(ast.Name("TypeVar" | "ParamSpec")):
            return
        case ast.Call(ast.Name("cast"), [_, value]):
            yield from _changes_within(value, is_constant)
            return
        case ast.JoinedStr():
            yield from _changes_of_format(node)
            return
        case ast.Compare(_, [ast.In() | ast.NotIn()], [members]) if not is_constant:
            yield from ((kind, members, new) for kind, new in _without_a_member(members))
        case ast.comprehension(ifs=tests):
            yield from (("filter dropped", test, ast.Constant(True)) for test in tests)
    yield from ((kind, node, new) for kind, new in _replacements(node))
    if is_constant:
        yield from ((kind, node, new) for kind, new in _without_a_member(node))
    for part in _parts(node):
        yield from _changes_within(part, is_constant)


def _changes_of_format(node):
    """The whole f-string is written anew, since Python 3.11 does not say where its parts are."""
    yield "text changed", node, ast.BinOp(node, ast.Add(), ast.Constant("XX"))
    for field in node.values:
        if isinstance(field, ast.FormattedValue):
            for kind, old, new in _changes_within(field.value, False):
                yield kind, node, copy.deepcopy(node, {id(old): new})


def _replacements(node):
    match node:
        case ast.Constant(bool(bit)):
            yield f"{bit} to {not bit}", ast.Constant(not bit)
        case ast.Constant(int(number) | float(number)):
            moved = number + 1 if number + 1 != number else number * 2
            yield f"{number} to {moved}", ast.Constant(moved)
        case ast.Constant(str(text)):
            yield "text changed", ast.Constant(f"{text}XX")
        case ast.Name(name, ast.Load()) if name in _OTHER:
            yield f"{name} to {_OTHER[name]}", ast.Name(_OTHER[name])
        case ast.UnaryOp(operator, operand):
            yield f"{_SIGNS[type(operator)]} dropped", operand
        case ast.IfExp(_, yes, no):
            yield from (("always the first branch", yes), ("always the second branch", no))
        case ast.BoolOp(operator, operands):
            for rest in _each_without_one(operands):
                yield f"operand of {_SIGNS[type(operator)]} dropped", ast.BoolOp(operator, rest)
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr() as operator, right):
            for rest in (left, right):
                yield f"operand of {_SIGNS[type(operator)]} dropped", rest
            yield _swap(operator), ast.BinOp(left, _OTHER[type(operator)](), right)
        case ast.BinOp(left, operator, right) if type(operator) in _OTHER:
            yield _swap(operator), ast.BinOp(left, _OTHER[type(operator)](), right)
        case ast.Compare(left, operators, rights):
            for k, operator in enumerate(operators):
                changed = [*operators[:k], _OTHER[type(operator)](), *operators[k + 1 :]]
                yield _swap(operator), ast.Compare(left, changed, rights)
            if [type(each) for each in operators] in ([ast.LtE], [ast.GtE]):
                # A formula of the kernel has no `<`, so the change above only breaks it.
                yield "sides swapped", ast.Compare(rights[0], operators, [left])
        case ast.Call(ast.Attribute(premise, "implies"), [conclusion]):
            yield "premise dropped", conclusion
            yield "sides swapped", ast.Call(ast.Attribute(conclusion, "implies"), [premise], [])


def _without_a_member(node):
    match node:
        case ast.Tuple(members, ast.Load()) | ast.List(members, ast.Load()) | ast.Set(members):
            for rest in _each_without_one(members):
                yield "member dropped", type(node)(rest)
        case ast.Dict(keys, values):
            for rest in zip(_each_without_one(keys), _each_without_one(values), strict=True):
                yield "member dropped", ast.Dict(*rest)


def _each_without_one(items):
    return [items[:k] + items[k + 1 :] for k in range(len(items))]


def _swap(operator):
    return f"{_SIGNS[type(operator)]} to {_SIGNS[_OTHER[type(operator)]]}"
