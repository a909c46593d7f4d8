"""Facts about where inputs and units stand in a tree."""

from __future__ import annotations

from npn_proofs.engines.induction import aids
from npn_proofs.engines.induction import definitions as d
from npn_proofs.engines.induction.definitions import (
    G,
    X,
    Y,
    fed_by,
    for_inputs_of,
    has,
    holds,
    is_unit,
    no_negative_gain,
    parent,
    read_once,
    summand,
)
from npn_proofs.engines.induction.expressions import (
    ZERO,
    equal,
    ite,
)
from npn_proofs.engines.induction.kernel import (
    instance,
)
from npn_proofs.engines.induction.theory.proving import (
    H,
    T,
    fact_by_induction,
)

SOURCES = fact_by_induction("sources", (summand(T, X) | fed_by(T, X)).implies(has(T, X)))
"""A direct source occurs in the tree."""

PARENT = fact_by_induction(
    "parent",
    has(T, X).implies(
        (summand(T, X) & ~is_unit(T)) | (holds(T, parent(T, X)) & fed_by(parent(T, X), X))
    ),
)
"""Every input of a unit has a parent there, which it feeds."""

SUBNETWORK = fact_by_induction(
    "subnetwork",
    holds(T, G).implies(
        for_inputs_of(G, lambda z: has(T, z))
        & read_once(T).implies(read_once(G))
        & no_negative_gain(T).implies(no_negative_gain(G))
    ),
)
"""A subnetwork has only inputs of the whole, and inherits its properties."""

ITSELF = fact_by_induction(
    "itself",
    has(T, aids.first_input(T))
    & is_unit(T).implies(holds(T, T) & no_negative_gain(T).implies(d.gain(T) >= ZERO))
    & (aids.height(T) >= ZERO),
)
"""A tree has an input, and a unit holds itself."""

LOWER = fact_by_induction(
    "lower",
    holds(T, G).implies(
        is_unit(G)
        & (aids.height(G) <= aids.height(T))
        & (is_unit(T) & ~equal(T, G)).implies(~(aids.height(T) <= aids.height(G)))
    ),
)
"""What a tree holds is a unit, and is the tree itself or is lower."""

G_HAS_AN_INPUT = instance(ITSELF, {T: G})

TRANSITIVE = fact_by_induction("transitive", (holds(T, G) & holds(G, H)).implies(holds(T, H)))

_IN_G, _IN_H = SUBNETWORK, instance(SUBNETWORK, {G: H})

NESTED = fact_by_induction(
    "nested",
    (read_once(T) & holds(T, G) & holds(T, H) & has(G, X) & has(H, X)).implies(
        holds(G, H) | holds(H, G)
    ),
    _IN_G,
    _IN_H,
)
"""Two units with an input in common lie one within the other."""

SAME_PARENT = fact_by_induction(
    "same parent",
    (read_once(T) & holds(T, G) & has(G, X)).implies(
        equal(parent(T, X), parent(G, X)) & ~summand(T, X)
    ),
    SUBNETWORK,
    SOURCES,
)
"""An input has one parent, from whichever unit one looks."""

OWN_PARENT = fact_by_induction(
    "own parent", (is_unit(T) & has(T, X)).implies(fed_by(T, X).implies(equal(parent(T, X), T)))
)

FEEDS = fact_by_induction(
    "feeds",
    d.is_term(T, G).implies(holds(T, G))
    & holds(T, G).implies(
        d.is_term(T, G)
        | (holds(T, d.above(T, G)) & holds(d.above(T, G), G) & ~equal(d.above(T, G), G))
    )
    & is_unit(T).implies(equal(d.is_term(T, G), equal(T, G)) & equal(d.above(T, T), T)),
    LOWER,
)
"""Every unit but the top one has a parent, which holds it."""

LOWEST_ABOVE = fact_by_induction(
    "lowest above",
    (read_once(T) & holds(T, H) & holds(H, G) & ~equal(H, G)).implies(
        holds(H, d.above(T, G)) & ~d.is_term(T, G)
    ),
    _IN_G,
    _IN_H,
    TRANSITIVE,
    instance(TRANSITIVE, {G: H, H: G}),
    FEEDS,
    LOWER,
    instance(LOWER, {G: H}),
    instance(LOWER, {T: H}),
    G_HAS_AN_INPUT,
)
"""That parent is the lowest of the units above."""

_MEETING = d.meeting(T, X, Y)

MEETING = fact_by_induction(
    "meeting",
    (has(T, X) & has(T, Y)).implies(
        has(_MEETING, X)
        & has(_MEETING, Y)
        & is_unit(_MEETING).implies(holds(T, _MEETING))
        & is_unit(T).implies(is_unit(_MEETING))
    ),
)
"""Two inputs meet at a unit that has both."""

LOWEST_MEETING = fact_by_induction(
    "lowest meeting",
    (read_once(T) & holds(T, G) & has(G, X) & has(G, Y)).implies(
        holds(G, _MEETING) & is_unit(_MEETING)
    ),
    SUBNETWORK,
    MEETING,
)

SOURCE_OF_X, BRANCH_OF_X = d.source(T, X), d.branch(T, X)

SOURCE = fact_by_induction(
    "source",
    (read_once(T) & has(T, X)).implies(
        has(SOURCE_OF_X, X)
        & ite(summand(T, X), ~is_unit(SOURCE_OF_X), is_unit(SOURCE_OF_X) & holds(T, SOURCE_OF_X))
    ),
    SOURCES,
)

BRANCH = fact_by_induction(
    "branch",
    (read_once(T) & is_unit(T) & has(T, X)).implies(
        ite(
            fed_by(T, X),
            ~is_unit(BRANCH_OF_X),
            is_unit(BRANCH_OF_X)
            & has(BRANCH_OF_X, X)
            & holds(T, BRANCH_OF_X)
            & ~equal(BRANCH_OF_X, T),
        )
    ),
    SOURCE,
    instance(LOWER, {G: SOURCE_OF_X}),
    ITSELF,
)
"""An input feeds a unit directly, or through one lower unit."""

TOWARD = fact_by_induction(
    "toward",
    is_unit(T).implies(
        equal(d.toward(T, X), ite(has(T, X) & is_unit(BRANCH_OF_X), BRANCH_OF_X, T))
    ),
)

_WITHIN_THE_SOURCE = fact_by_induction(
    "within the source",
    (read_once(T) & holds(T, G) & has(G, X)).implies(holds(SOURCE_OF_X, G) & is_unit(SOURCE_OF_X)),
    SUBNETWORK,
)

WITHIN_THE_BRANCH = fact_by_induction(
    "within the branch",
    (read_once(T) & is_unit(T) & holds(T, G) & has(G, X) & ~equal(T, G)).implies(
        holds(BRANCH_OF_X, G) & is_unit(BRANCH_OF_X)
    ),
    _WITHIN_THE_SOURCE,
)

_HEAVIEST_TERM = fact_by_induction(
    "heaviest term",
    summand(T, X).implies(
        summand(T, aids.heaviest(T)) & (d.weight(X) <= d.weight(aids.heaviest(T)))
    ),
)

HEAVIEST = fact_by_induction(
    "heaviest",
    fed_by(T, X).implies(fed_by(T, aids.heaviest(T)) & (d.weight(X) <= d.weight(aids.heaviest(T)))),
    _HEAVIEST_TERM,
)
"""Of the inputs that a unit reads directly, one has the largest weight."""
