"""QUADRANT is hard, by Blum and Rivest's reduction from set splitting.

The reduction adds up over sets of any size. So it is a formula of the kernel, in
npn_proofs/counting/statements.py.
"""

from npn_spec.claims import KernelClaim, cited

set_splitting_is_hard = cited(
    "lv.theorem-1.source",
    place="Theorem 1, proof",
    summary="Whether two colours can split each of some sets is NP-complete.",
    reason='Lovász, "Coverings and Colorings of Hypergraphs"',
)

a_quadrant_fits_just_if_the_sets_split = KernelClaim(
    id="lv.theorem-1.reduction",
    place="Theorem 1, proof",
    summary="Colours that split some sets give a quadrant that holds the origin and each set, and "
    "no element alone. Any such quadrant gives such colours.",
    slow=False,
)

quadrant_is_hard = cited(
    "lv.theorem-1",
    place="Theorem 1",
    summary="QUADRANT is NP-complete.",
    reason='Blum and Rivest, "Training a 3-Node Neural Network is NP-Complete"; '
    "their reduction is lv.theorem-1.reduction",
)
