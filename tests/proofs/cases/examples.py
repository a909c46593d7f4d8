"""Small claims, cases and documents that the tests of this folder share."""

from contextlib import contextmanager
from fractions import Fraction

import pytest

from npn import Input, Network, Unit
from npn.errors import InvalidInput
from npn_spec.run_claims import Check, RunClaim
from npn_spec.tasks import Task

NETWORK = Network(
    [Input("a", "boolean"), Input("b", "real")],
    [Unit("low", {"b": 2}, 1), Unit("top", {"a": 1, "low": 1}, 1)],
    "top",
)


def network_document(**changes):
    """`NETWORK`, as it is stored."""
    return {
        "format": "npn-network",
        "version": 1,
        "inputs": typed(a="boolean", b="real"),
        "units": [
            {"name": "low", "weights": {"b": 2}, "threshold": 1},
            {"name": "top", "weights": {"a": 1, "low": 1}, "threshold": 1},
        ],
        "output": "top",
    } | changes


def typed(**types):
    return [{"name": name, "type": kind} for name, kind in types.items()]


def task(target, *rows):
    return Task(target, tuple(tuple(map(Fraction, row)) for row in rows))


def claim_that(holds, over, **more):
    """A claim that runs code. Where `holds` gives `None`, its premises are not met."""

    def body(case):
        if (answer := holds(case)) is not None:
            yield Check(True, "this always holds")
            yield Check(answer, "it holds")

    return RunClaim(id="runs", place="", summary="", expect="tested", body=body, over=over, **more)


@contextmanager
def refused(message):
    """The code inside must raise `InvalidInput`, with just this message."""
    with pytest.raises(InvalidInput) as raised:
        yield
    assert str(raised.value) == message
