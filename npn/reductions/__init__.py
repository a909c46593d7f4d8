"""Lin and Vitter's reductions, as repaired in docs/lin-vitter.md, each with its map back.

Each turns an instance of a problem that is known to be hard into one for `npn.fit` or `npn.decide`.
The map back turns their answer into a solution of the original instance.
"""

from npn.reductions.cascades import (
    Examples,
    cascade_examples,
    cascade_from_quadrant,
    quadrant_from_cascade,
    restricted_cascade_from_slab,
    slab_from_restricted_cascade,
)
from npn.reductions.disjunctions import smallest_disjunction
from npn.reductions.gadgets import (
    assignment_in,
    formula_net,
    membership_gadget,
    noncontainment_gadget,
    shrinking_gadget,
    union_gadget,
)
from npn.reductions.longer_cascades import longer_cascade, longer_cascade_examples, shorter_cascade
from npn.reductions.rectangles import rectangle_architecture, rectangles_in
from npn.reductions.set_splitting import (
    quadrant_examples,
    quadrant_from_splitting,
    splitting_from_quadrant,
)

__all__ = [
    "Examples",
    "assignment_in",
    "cascade_examples",
    "cascade_from_quadrant",
    "formula_net",
    "longer_cascade",
    "longer_cascade_examples",
    "membership_gadget",
    "noncontainment_gadget",
    "quadrant_examples",
    "quadrant_from_cascade",
    "quadrant_from_splitting",
    "rectangle_architecture",
    "rectangles_in",
    "restricted_cascade_from_slab",
    "shorter_cascade",
    "shrinking_gadget",
    "slab_from_restricted_cascade",
    "smallest_disjunction",
    "splitting_from_quadrant",
    "union_gadget",
]
