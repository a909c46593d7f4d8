"""Targets and samples on which the premises of the paper's lemmas often hold."""

from __future__ import annotations

from hypothesis import strategies as st

from npn.data.numbers import exact
from npn_proofs.cases.random_networks import build_network, networks, rarely, samples
from npn_spec.tasks import Task


@st.composite
def tasks(draw: st.DrawFn) -> Task:
    """Mostly targets that meet the premises of the paper's lemmas, with enough rows to show it."""
    random = draw(st.randoms(use_true_random=True))
    is_tiny = rarely(random.choice, 15)
    if is_tiny or rarely(random.choice, 5):
        target = draw(networks(min_inputs=1 if is_tiny else 5, max_inputs=7))
    else:
        target = build_network(random.choice, 5, ("real", "real", "boolean"), with_vote=True)
    rows = draw(samples(target, min_rows=1 if is_tiny else 40, max_rows=8 if is_tiny else 60))
    return Task(target, tuple(tuple(map(exact, row)) for row in rows))
