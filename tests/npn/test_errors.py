"""Errors keep what they hold on the way from a worker, and say what to do."""

import pickle
import sys
from fractions import Fraction

import pytest

from npn.deadline import OutOfTime
from npn.errors import Evidence, InternalError, NoFit, NotRepresentable
from npn.extras import MissingExtra, optional

pytestmark = pytest.mark.trusted

EVIDENCE = Evidence(names=("a",), rows=((Fraction(1),),), labels=(0,))


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (NotRepresentable("no tree", EVIDENCE, 7), "no tree"),
        (NoFit("no unit", (0, 1), (Fraction(1), Fraction(1))), "no unit"),
        (InternalError("a wrong unit"), "a wrong unit; this is a bug in npn"),
        (OutOfTime(), "the time limit was reached"),
    ],
)
def test_an_error_survives_pickling(error, message):
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), vars(copy)) == (message, vars(error))


def test_an_error_is_made_alike_by_position_and_by_keyword():
    errors = [
        NotRepresentable(message="why", evidence=EVIDENCE, queries=7),
        NoFit(message="why", rows=(0,)),
        InternalError(what="why"),
    ]
    assert all(str(error).startswith("why") for error in errors)


def test_the_parts_of_evidence_cannot_be_mixed_up_by_position():
    with pytest.raises(TypeError):
        Evidence((), (), ())


@pytest.mark.parametrize(("package", "advised"), [(None, "absent"), ("on-pip", "on-pip")])
def test_a_missing_extra_names_what_to_install(monkeypatch, package, advised):
    monkeypatch.setitem(sys.modules, "absent", None)
    assert optional("pickle") is pickle
    with pytest.raises(MissingExtra, match=f"pip install {advised}$"):
        optional("absent.part", package)
