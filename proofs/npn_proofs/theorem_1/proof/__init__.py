"""The proof of the statements. The kernel makes each theorem, and a solver has to agree.

In the order of reading: `tools`, `sums`, `preparation`, `loops`, `unit`, `fitting`, `structure`,
`figure_7`, `figure_8`, `splitting`, `halves` and `whole`.
"""

from npn_proofs.theorem_1.proof.halves import ARE_PROJECTIONS, HALVES_JOIN
from npn_proofs.theorem_1.proof.loops import LOOPS_END
from npn_proofs.theorem_1.proof.splitting import FITS_OR_SPLITS
from npn_proofs.theorem_1.proof.structure import HAS_A_BOTTOM_UNIT
from npn_proofs.theorem_1.proof.unit import AN_OVERRULING_BIT_CAN_GO
from npn_proofs.theorem_1.proof.whole import THE_ALGORITHM_IS_RIGHT

THEOREMS = {
    "hgm.theorem-1.repaired.proof": THE_ALGORITHM_IS_RIGHT,
    "hgm.theorem-1.step.projection": ARE_PROJECTIONS,
    "hgm.theorem-1.step.bottom": HAS_A_BOTTOM_UNIT,
    "hgm.theorem-1.step.overruling": AN_OVERRULING_BIT_CAN_GO,
    "hgm.theorem-1.step.decomposition": FITS_OR_SPLITS,
    "hgm.theorem-1.step.loops": LOOPS_END,
    "hgm.theorem-1.step.halves": HALVES_JOIN,
}
