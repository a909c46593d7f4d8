"""A module as pieces: each function or method, and each other statement outside them."""

import ast
import copy
import io
import re
import subprocess
import tarfile
from typing import NamedTuple

from tests.mutants.trust import FOLDERS, ROOT

_TWO_WORDS = re.compile(r"[A-Za-z{}']{2}[,.:;]? [A-Za-z]{2}|[A-Za-z]{2}[,.:;]? [A-Za-z{]")
_MESSAGE_KEYWORDS = {"help", "short_help", "metavar", "stacklevel"}


class Piece(NamedTuple):
    name: str
    """As `Class.method` or `CONSTANT`. It has no module, so that a move does not change it."""
    node: ast.stmt


def pieces_of(source):
    return list(_pieces(ast.parse(source).body, ""))


def _pieces(statements, prefix):
    for node in statements:
        if isinstance(node, ast.ClassDef):
            for decorator in node.decorator_list:
                yield Piece(prefix + node.name, ast.copy_location(ast.Assign([], decorator), node))
            yield from _pieces(node.body, f"{prefix}{node.name}.")
        elif isinstance(node, ast.FunctionDef):
            yield Piece(prefix + node.name, node)
        elif not isinstance(node, ast.Import | ast.ImportFrom) and not is_wording(node):
            name = next((each.id for each in ast.walk(node) if isinstance(each, ast.Name)), "")
            if name not in ("__all__", "TYPE_CHECKING"):
                yield Piece(prefix + name, node)


def is_wording(node):
    """A docstring, a help text, or a string of words. SMT-LIB, which opens a bracket, is none."""
    match node:
        case ast.Expr(ast.Constant()):
            return True
        case ast.keyword(name):
            return name in _MESSAGE_KEYWORDS
        case ast.Constant(str(text)):
            return not text.startswith("(") and bool(_TWO_WORDS.search(text))
        case ast.JoinedStr(parts):
            texts = (each.value if isinstance(each, ast.Constant) else "{}" for each in parts)
            return is_wording(ast.Constant("".join(texts)))
    return False


class _CodeAlone(ast.NodeTransformer):
    def visit(self, node):
        if isinstance(node, ast.Import | ast.ImportFrom) or is_wording(node):
            return ast.Constant("") if isinstance(node, ast.expr) else None
        for field in {"annotation", "returns"}.intersection(node._fields):
            setattr(node, field, None)
        return self.generic_visit(node)


def code_of(piece):
    """Equal for pieces that differ only in place, layout, wording, imports and annotations."""
    return ast.dump(_CodeAlone().visit(copy.deepcopy(piece.node)))


def code_at(commit):
    """The code of every piece that the source had then, in whichever file."""
    folders = [str((folder / name).relative_to(ROOT)) for name, folder in FOLDERS.items()]
    archive = subprocess.check_output(["git", "archive", commit, *folders], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        sources = [files.extractfile(each).read() for each in files if each.name.endswith(".py")]
    return {code_of(piece) for source in sources for piece in pieces_of(source)}
