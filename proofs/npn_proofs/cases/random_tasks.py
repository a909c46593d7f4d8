"""Targets and samples on which the premises of the paper's lemmas often hold."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from hypothesis import strategies as st

from npn.data.numbers import exact
from npn_proofs.cases.random_networks import VALUES, build_network, networks, rarely
from npn_spec.tasks import Task

_FEW_ROWS, _MANY_ROWS = range(1, 9), range(40, 61)


@st.composite
def tasks(draw: st.DrawFn, may_have_rows: Callable[[int], bool] = lambda count: True) -> Task:
    """Mostly targets that meet the premises of the paper's lemmas, with enough rows to show it."""
    random = Random(draw(st.randoms(use_true_random=True)).random())  # a plain one is far quicker
    is_tiny = rarely(random.choice, 15)
    if is_tiny or rarely(random.choice, 5):
        target = draw(networks(min_inputs=1 if is_tiny else 5, max_inputs=7))
    else:
        target = build_network(random.choice, 5, ("real", "real", "boolean"), with_vote=True)
    count = random.choice(list(filter(may_have_rows, _FEW_ROWS if is_tiny else _MANY_ROWS)))
    values = [list(map(exact, VALUES[each.type])) for each in target.inputs]
    return Task(target, tuple(tuple(map(random.choice, values)) for _ in range(count)))
