"""The size of a network. The formula is in npn_proofs/counting/statements.py."""

from npn_spec.claims import KernelClaim

units_are_few = KernelClaim(
    id="hgm.section-3.units",
    place="Section 3",
    summary="A nonoverlapping network of n inputs has at most 2n - 1 units, if none of them reads "
    "just one other unit.",
    caveat="On paper: a unit that reads just one other unit can be merged with it",
    slow=False,
)
