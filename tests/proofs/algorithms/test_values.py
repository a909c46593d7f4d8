"""A case of a user's own data is stored as JSON and read back, or is said not to be storable."""

import json
import sys
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import ModuleType, SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from npn import InvalidInput
from npn_proofs.cases.tasks import Tasks
from npn_proofs.cases.values import Unstorable, Values
from tests.proofs.cases.examples import NETWORK, network_document, task
from tests.refusals import refused, refused_naming

pytestmark = pytest.mark.trusted

TASK = task(NETWORK, (1, 2))


@dataclass
class Order:
    size: object


@dataclass
class Derived:
    total: int = field(init=False, default=0)


class Point(NamedTuple):
    x: object


class Colour(Enum):
    RED = "red"


class Plain:
    def __init__(self):
        self.z, self.a = 1, 2


def kind(**named):
    """That of a claim whose file has these names."""
    return Values(SimpleNamespace(over="its strategy", body=SimpleNamespace(__globals__=named)))


@pytest.fixture(scope="module")
def values():
    return kind(**globals())


def as_read(document):
    """From a file, numbers come as decimals."""
    return json.loads(json.dumps(document, allow_nan=False), parse_int=Decimal, parse_float=Decimal)


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        ([None, True, "1", -(2**53) + 1], [None, True, "1", -(2**53) + 1]),
        (-(2**53), {"int": "-9007199254740992"}),
        (-0.0, {"float": "-0.0"}),
        (float("nan"), {"float": "nan"}),
        (1j, {"complex": "1j"}),
        (Fraction(1, 3), {"Fraction": "1/3"}),
        (Decimal("1.50"), {"Decimal": "1.50"}),
        (b"\xff", {"bytes": "ff"}),
        (date(2000, 1, 2), {"date": "2000-01-02"}),
        (datetime.fromisoformat("2000-01-02T03:04"), {"datetime": "2000-01-02T03:04:00"}),
        (time(3, 4), {"time": "03:04:00"}),
        ((2, 1), {"tuple": [2, 1]}),
        ({9, 10}, {"set": [10, 9]}),
        (frozenset([()]), {"frozenset": [{"tuple": []}]}),
        ({(1,): (), "a": 2}, {"dict": [[{"tuple": [1]}, {"tuple": []}], ["a", 2]]}),
        (np.array([[1], [2]], np.uint8), {"array": ["uint8", [2, 1], [1, 2]]}),
        (np.array([0.5]), {"array": ["float64", [1], [{"float": "0.5"}]]}),
        (np.array(True), {"array": ["bool", [], [True]]}),
        (NETWORK, {"network": network_document()}),
        (TASK, {"task": Tasks().to_json(TASK)}),
        (Order((1,)), {"record": ["Order", {"size": {"tuple": [1]}}]}),
        (Point(Colour.RED), {"record": ["Point", {"x": {"record": ["Colour", {"value": "red"}]}}]}),
    ],
)
def test_each_type_has_its_form_and_comes_back_as_that_type(values, value, stored):
    assert values.to_json(value) == {"value": stored}
    back = values.from_json(as_read({"value": stored}))
    assert repr(back) == repr(value) or (isinstance(back, set) and back == value)
    assert values.kept(value) is value


def described(value):
    """Equal only for the same types throughout, and even where a value is not a number."""
    if isinstance(value, Order | dict):
        return type(value), described(list((value if type(value) is dict else vars(value)).items()))
    if isinstance(value, set | frozenset):
        return type(value), sorted(map(repr, value))
    if isinstance(value, list | tuple):
        return type(value), list(map(described, value))
    return repr(value)


KEYS = st.none() | st.booleans() | st.integers() | st.binary() | st.dates() | st.fractions()
LEAVES = KEYS | st.floats() | st.decimals() | st.complex_numbers() | st.text('a"\\\n é\ud800')
TIMES = (st.datetimes() | st.times()).map(lambda each: each.replace(fold=0))


@given(
    st.recursive(
        LEAVES | st.sets(KEYS) | st.frozensets(KEYS) | TIMES,
        lambda inner: st.one_of(
            st.lists(inner),
            st.tuples(inner, inner),
            st.dictionaries(KEYS, inner),
            st.builds(Order, inner),
            st.builds(Point, inner),
        ),
        max_leaves=6,
    )
)
def test_any_value_comes_back_from_its_file_as_it_was(values, value):
    assert described(values.from_json(as_read(values.to_json(value)))) == described(value)


def in_itself():
    (cells := []).append(cells)
    return cells


@pytest.mark.parametrize(
    "make",
    [
        lambda: [range(3)],
        lambda: time(3, tzinfo=UTC),
        lambda: datetime.min.replace(fold=1),
        lambda: np.array(["a"]),
        lambda: np.array([1], np.longdouble),
        lambda: np.array([], np.longdouble),
        lambda: np.int64(1),
        lambda: NamedTuple("Point", [("x", int)])(1),
        Derived,
        in_itself,
    ],
)
def test_a_case_without_a_form_is_kept_as_its_text(values, make):
    case = make()
    kept = values.kept(case)
    assert kept == Unstorable(values.text(case))
    assert values.to_json(case) == values.to_json(kept) == {"unstorable": kept.text}
    assert values.text(kept) == (
        f"{kept.text}\n\nThis case cannot be stored as JSON, so it cannot be replayed."
    )
    with refused_naming("--seed"):
        values.from_json(values.to_json(kept))


@pytest.mark.parametrize(
    ("stored", "why"),
    [
        ({"pickle": "80"}, "'pickle' is no kind of value"),
        ({"dict": "ab"}, "'dict' is no kind of value"),
        ({"array": ["object", [1], [1]]}, "'array' is no kind of value"),
        ({"record": ["Order", []]}, "'record' is no kind of value"),
        ({"record": ["Plain", {}]}, "'Plain'"),
    ],
)
def test_a_file_cannot_name_a_type_of_its_own(values, stored, why):
    with refused(f"its case cannot be read: {why}"):
        values.from_json(as_read({"value": stored}))


@pytest.mark.parametrize(
    "document",
    [
        ["unstorable"],
        {},
        {"value": 1, "more": 2},
        *(
            {"value": stored}
            for stored in [
                1.5,
                {},
                {"set": [], "tuple": []},
                {"int": 1},
                {"float": "many"},
                {"Fraction": "1/0"},
                {"Decimal": "many"},
                {"date": "2000-13-01"},
                {"set": [[]]},
                {"tuple": 1},
                {"dict": [[1]]},
                {"array": ["int8", [1], [300]]},
                {"array": ["int8", [2], [1]]},
                {"array": ["no type", [1], [1]]},
                {"network": {}},
                {"task": {}},
                {"record": ["Order", {"other": 1}]},
                {"record": ["Colour", {"value": "blue"}]},
            ]
        ),
    ],
)
def test_a_damaged_case_is_refused(values, document):
    with pytest.raises(InvalidInput) as raised:
        values.from_json(as_read(document))
    assert "could not be stored" not in str(raised.value)


def test_a_record_is_one_that_the_file_or_one_of_its_modules_names():
    module = ModuleType("shop")
    module.Order, module.Point = Order, NamedTuple("Point", [("y", int)])
    named = kind(shop=module, Point=Point, an_order=Order(1), space=SimpleNamespace(C=Colour))
    forms = [next(iter(named.to_json(each))) for each in (Order(1), Point(1), Colour.RED)]
    assert forms == ["value", "value", "unstorable"]
    assert "unstorable" in Values(SimpleNamespace(over=None, body=len)).to_json(Order(1))


def test_cases_are_distinct_unless_they_are_stored_alike(values):
    keys = [values.key(case) for case in ([1], [1], [True], [1.0], range(1), range(1))]
    assert [keys.index(key) for key in keys] == [0, 0, 2, 3, 4, 5]


def test_the_cases_are_drawn_and_shrunk_by_the_claims_own_strategy(values):
    assert (values.strategy(), list(values.smaller([1, 2]))) == ("its strategy", [])


@pytest.mark.parametrize(
    ("case", "text"),
    [
        (TASK, Tasks().text(TASK)),
        (Plain(), "Plain with {'z': 1, 'a': 2}"),
        (Order(1), "Order(size=1)"),
        ([0] * 32, str([0] * 32)),
        ([10] + [0] * 31, "[10," + " 0," * 30 + "\n 0]"),
        ("a" * 9998, repr("a" * 9998)),
        ("a" * 9999, f"'{'a' * 9999} ..."),
    ],
    ids=range(7),
)
def test_a_case_is_shown_in_a_few_lines(values, case, text):
    assert values.text(case) == text


def test_an_object_without_parts_is_shown_as_python_shows_it(values):
    assert values.text(case := object()) == repr(case)


def test_a_number_too_long_to_write_cannot_be_stored_and_is_no_crash(values):
    too_long = 10 ** (sys.get_int_max_str_digits() + 1)
    assert values.kept([too_long]) == Unstorable("a list that cannot be printed")
