"""From a user's file to its statement, and from each class of term to each interpreter."""

import functools
import inspect
import re

import pytest

import npn
from npn_proofs.engines.bounded.encoding import ShapeEncoder
from npn_proofs.engines.induction.translation import TreeEncoder
from npn_spec import catalog, claim
from npn_spec.language import networks
from npn_spec.language.base import Symbol, Term
from npn_spec.language.categories import Category
from npn_spec.language.folding import Call
from npn_spec.language.meaning import Meaning
from npn_spec.language.notation import Notation
from npn_spec.language.projections import Projection
from tests.support import write

HEAD = """
from npn_spec import ONES, ZEROS, claim

def same(first, second):
    return first == second

class Helper:
    @staticmethod
    def is_it(first, second):
        return first is second

@claim("my.c")
def body(case):
    f, p, i, j = case.network(), case.assignment("p"), case.input("i"), case.input("j")
"""


def recorded(folder, *lines):
    file = write(folder / "mine.py", HEAD + "".join(f"    {line}\n" for line in lines))
    return catalog.claims_from([file])[0].formula


@pytest.mark.parametrize(
    ("lines", "at", "message"),
    [
        (["return (i != j) | ([i] != [i, j])"], 15, "compares two lists"),
        (["both = (i, j)", "return f(p) | (both > (i,))"], 16, "compares two lists"),
        (["return f(p) | ([i] not in [[i, j]])"], 15, "compares two lists"),
        (["return f(p) | (1 < 2 and [i] != [i, j] != [j])"], 15, "compares two lists"),
        (["return f(p) | ~same([i], [i, j])"], 5, "compares two lists"),
        (["return (i == j).implies(i is not j)"], 15, "decides `is`"),
        (["return f(p) | (f(p) is not True)"], 15, "decides `is`"),
        (["return f(p) if i.parent is f else f(p) | ~f(p)"], 15, "decides `is`"),
        (["return f.inputs.all(lambda x: (x != i) | (x is not i))"], 15, "decides `is`"),
        (["return f(p) | Helper.is_it(i, j)"], 10, "decides `is`"),
        (
            ["a, b = map(case.assignment_for_each_input, 'ab')", "return f(p) | (a != b)"],
            16,
            "cannot be compared",
        ),
    ],
)
def test_the_line_that_python_would_decide_is_named(tmp_path, lines, at, message):
    with pytest.raises(npn.InvalidInput, match=f"mine.py, line {at}: my.c: .*{message}"):
        recorded(tmp_path, *lines)


def test_a_helper_in_another_file_is_watched_too(tmp_path):
    write(tmp_path / "my_helpers.py", "def differ(a, b):\n    return a is not b\n")
    text = "import my_helpers\n" + HEAD + "    return f(p) | my_helpers.differ(i, j)\n"
    with pytest.raises(npn.InvalidInput, match=r"my_helpers\.py, line 2: my\.c: .*decides `is`"):
        catalog.record_all(catalog.claims_from([write(tmp_path / "mine.py", text)]))


def test_a_body_is_watched_through_a_decorator_and_left_as_it_was():
    def logged(function):
        return functools.wraps(function)(lambda case: function(case))

    def body(case):
        return case.bit("a") | (case.bit("b") is not case.bit("c"))

    code = body.__code__
    with pytest.raises(npn.InvalidInput, match="decides `is`"):
        _ = claim("decorated")(logged(body)).statement
    assert body.__code__ is code


def test_a_part_that_repeats_is_written_once():
    @claim("doubling")
    def body(case):
        total = case.number("a_long_name") + case.number("another_long_name")
        for _ in range(40):
            total = total + total
        return total >= 0

    assert len(body.formula) < 2000
    assert re.search(r"where #1 is a_long_name \+ another_long_name", body.formula)


def classes_of_terms(cls=Term):
    """Those of which there are instances: the ones that have no subclass."""
    below = [each for each in cls.__subclasses__() if each.__module__.startswith("npn_spec")]
    return {leaf for each in below for leaf in classes_of_terms(each)} if below else {cls}


@pytest.mark.parametrize(
    ("interpreter", "given"),
    [
        (Meaning, Symbol),
        (Notation, Symbol),
        (ShapeEncoder, networks.InputSymbol | networks.UnitSymbol | networks.NetworkSymbol),
        (TreeEncoder, ()),
    ],
)
def test_each_interpreter_handles_each_term_or_refuses_it_by_name(interpreter, given):
    """`given` are the symbols whose values it is handed.

    A projection is only a part of `Agree`. A category only builds truths, and is no part of them.
    A call stands for a named part in the notation alone.
    """
    terms = {each for each in classes_of_terms() if not issubclass(each, Call | Category)}
    terms -= {Projection}
    wanted = {each for each in terms if not issubclass(each, given)}
    refused = set(getattr(interpreter, "refuses", ()))
    methods = {name for name, _ in inspect.getmembers(interpreter) if name[0].isupper()}
    assert methods == {each.__name__ for each in wanted - refused}
