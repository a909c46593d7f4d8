"""The terms of a score as values, and the bound on a library's rounding of them."""

import gc
import pickle
from fractions import Fraction

import numpy as np
import pytest

from npn.data.table import Table
from npn.model.garbage import without_collecting
from npn.model.library import Library
from npn.model.same_inputs import check_same_types
from npn.model.scores import Branch, Leaf, names_read_by, renamed_term, term_at
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

THIRD, SLOPE = Leaf(Fraction(1, 3)), Leaf(Fraction(2), (("x", Fraction(5)),))


def tree(first=THIRD, last=SLOPE, signal="b"):
    return Branch("a", first, Branch(signal, Leaf(Fraction(7)), last))


def test_trees_are_equal_just_if_all_their_nodes_are():
    others = [tree(SLOPE, THIRD), tree(signal="c"), tree(last=Leaf(Fraction(2))), THIRD]
    assert tree() not in [*others, None]
    assert len({tree(), tree(), *others}) == 5


def test_a_tree_deeper_than_python_can_recurse_is_pickled_and_renamed():
    deep = tree()
    for _ in range(1100):
        deep = Branch("c", THIRD, deep)
    assert pickle.loads(pickle.dumps(deep)) == deep
    renamed = renamed_term(deep, str.upper)
    assert list(dict.fromkeys(names_read_by(renamed))) == ["C", "A", "B", "X"]
    assert term_at(renamed, {"A": 0, "B": 0, "C": 0, "X": 3}) == 17


ROUNDING = (THIRD, Leaf(Fraction(1), (("x", Fraction(2)), ("unread", Fraction(9)))))


def test_a_librarys_error_grows_with_the_sizes_of_the_cells_and_is_rounded_up():
    errors = Library("it", ROUNDING).errors(Table({"x": np.array([-3, 0.5])}, 2))
    exact = [Fraction(1, 3), Fraction(1, 3), 7, 2]
    for error, bound in zip(errors.ravel().tolist(), exact, strict=True):
        assert bound * (1 + 1e-10) < error < bound * (1 + 1e-8)


def test_a_renamed_library_is_asked_by_its_own_names():
    names = {"x": "y", "unread": "x"}
    library = Library("it", ROUNDING, ask=dict).renamed(names)
    assert library.ask({"x": 1, "y": 2}) == {"x": 2, "unread": 1}
    assert library.rounding[1].weights == (("y", 2), ("x", 9))
    absent = Library("it", ROUNDING).renamed(names)
    assert (absent, absent.ask) == (library, None)


@pytest.mark.parametrize(
    ("second", "fault"),
    [
        ({"a": "real"}, "first has 'b'"),
        ({"a": "real", "b": "real", "c": "real"}, "second has 'c'"),
        ({"c": "real"}, "first has 'a', 'b'; only the second has 'c'"),
        ({"a": "real", "b": "integer"}, "'b' is real"),
    ],
)
def test_inputs_that_differ_in_name_or_type_are_refused(second, fault):
    first = {"a": "real", "b": "real"}
    check_same_types(first, first)
    with refused_naming(fault):
        check_same_types(first, second)


@pytest.mark.parametrize("was_on", [False, True])
def test_the_collector_is_left_as_it_was_found(was_on):
    with without_collecting():
        if was_on:
            gc.enable()
        with without_collecting():
            assert not gc.isenabled()
        assert gc.isenabled() == was_on
