"""Tidying keeps what a network gives, and faults in its file are found where they are."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from npn.errors import Evidence, InvalidInput
from npn.model.fast_units import FastUnit
from npn.model.network.document import evidence_document, from_document, to_document
from npn.model.network.network import Network
from npn.model.network.tidy import tidy
from npn.model.origin import Origin
from npn.model.units import Input, Unit

pytestmark = pytest.mark.trusted

INPUTS = [Input("a", "boolean"), Input("n", "integer"), Input("x")]
ROWS = list(product([0, 1], [-1, 0, 1, 2], [0]))


@pytest.mark.parametrize("source", ["a", "n"])
@pytest.mark.parametrize("threshold", [0, 1, 2, 3])
def test_only_a_unit_that_copies_a_bit_is_left_out(source, threshold):
    units = [Unit("unused", {"x": 1}, 1), Unit("p", {source: 2}, threshold)]
    units.append(Unit("q", {"p": 3, "n": -1}, 2))
    tidied = tidy(INPUTS, units)
    assert len(tidied.units) == (1 if source == "a" and threshold in (1, 2) else 2)
    assert tidied.predict(ROWS).tolist() == Network(INPUTS, units, "q").predict(ROWS).tolist()


def test_an_output_that_copies_an_input_is_that_input():
    units = [Unit("p", {"x": 1}, 1), Unit("q", {"x": 1}, 2), Unit("copy", {"a": 1}, 1)]
    assert tidy(INPUTS, units) == Network(INPUTS, [], "a")


@pytest.mark.parametrize("entry", [7, {"name": ""}, {"name": 7}])
@pytest.mark.parametrize("kind", ["input", "unit"])
def test_a_bad_entry_without_a_name_is_found_by_its_position(kind, entry):
    with pytest.raises(InvalidInput, match=rf"^{kind} 1\b"):
        from_document(to_document([], [], "a") | {f"{kind}s": [entry]})


def test_a_list_is_no_network():
    with pytest.raises(InvalidInput):
        from_document([])


def test_evidence_is_written_with_its_names_rows_and_labels():
    evidence = Evidence(names=("x",), rows=((Fraction(2),),), labels=(1,))
    assert evidence_document(evidence) == {"names": ("x",), "rows": [[2]], "labels": (1,)}


def test_a_stand_in_is_fixed_at_a_fraction_only_in_a_real_input():
    plain = Network(INPUTS, [Unit("u", {"n": 1, "x": 2}, 3)], "u")
    learned = replace(plain, origin=Origin("learned", "f"))
    assert (learned, repr(learned)) == (plain, repr(plain))
    assert learned.project({"x": 0.5}).units == (Unit("u", {"n": 1}, 2),)
    with pytest.raises(InvalidInput, match="whole numbers"):
        learned.project({"n": 0.5})


def test_a_float_among_bits_and_integers_still_means_its_decimal():
    signals = {"a": np.array([False]), "n": np.array([0]), "x": np.array([0.57])}
    assert FastUnit(Unit("u", {"a": 1, "n": 1, "x": 100}, 57)).fires(signals, 1).tolist() == [True]
