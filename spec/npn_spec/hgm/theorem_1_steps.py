"""The repaired Theorem 1 and its six steps. docs/hancock-golea-marchand.md argues them in words.

They speak of an algorithm and of the networks that it builds, which the language cannot. So each is
a formula of the kernel, in npn_proofs/theorem_1/statements.py.
"""

from npn_spec.claims import KernelClaim


def _step(name: str, summary: str, *uses: KernelClaim) -> KernelClaim:
    return KernelClaim(
        id=f"hgm.theorem-1.step.{name}",
        place="Theorem 1, proof",
        summary=summary,
        uses=tuple(each.id for each in uses),
    )


projection = _step(
    "projection",
    "Dropping an idle variable from a projection of the target gives another. So does each half "
    "of a decomposition that the search finds.",
)
bottom = _step(
    "bottom",
    "If no variable is idle, then one unit fits the sample, or there is a bottom unit with a most "
    "influential input: a group of variables that acts through one weighted sum, and is neither "
    "all of them nor at most one bit.",
)
overruling = _step(
    "overruling",
    "If no variable is idle and a boolean one overrules a bottom unit, then the rest of that unit "
    "acts through one weighted sum too.",
)
loops = _step("loops", "Every loop of Figures 6 to 8 that Figure 5 could start ends.")
decomposition = _step(
    "decomposition",
    "If no variable is idle, then one unit fits the sample, or a candidate of the repaired "
    "Figure 5 is valid and non-trivial.",
    bottom,
    overruling,
    loops,
)
halves = _step(
    "halves",
    "Both halves of a decomposition that the search finds are smaller, and networks that fit them "
    "join into a nonoverlapping one that fits the sample.",
)

proof = KernelClaim(
    id="hgm.theorem-1.repaired.proof",
    place="Theorem 1",
    summary="On every sample of every nonoverlapping network, the repaired algorithm ends with a "
    "nonoverlapping network that fits the sample.",
    uses=tuple(each.id for each in (projection, bottom, overruling, loops, decomposition, halves)),
    caveat="This is about a model of Section 4 and Figures 4 to 8, not the learner's code",
)
