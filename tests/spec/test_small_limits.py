"""Where the counting of effects stops, and how wide a sample on a grid is."""

import pytest
from hypothesis import strategies as st

import npn
from npn_proofs.cases.samples import Samples
from npn_spec.samples import GridSample
from npn_spec.structure import effects

pytestmark = pytest.mark.trusted


def test_more_than_two_effects_count_as_three():
    inputs = [npn.Input(name, "integer") for name in "xy"]
    target = npn.Network(inputs, [npn.Unit("u", {"x": 1, "y": 1}, 4)], "u")
    assert effects(target, ["x"], dict.fromkeys("xy", range(5))) == 3


def test_a_witness_on_a_grid_lies_in_the_plane():
    with pytest.raises(npn.InvalidInput):
        Samples(GridSample, st.nothing).from_json({"rows": [[0, 1, 2]], "labels": [0]})
