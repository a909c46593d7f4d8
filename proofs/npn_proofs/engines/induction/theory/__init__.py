"""Facts about all trees. Nothing here is trusted: the kernel makes each, and z3 has to agree."""

from npn_proofs.engines.induction import definitions as d
from npn_proofs.engines.induction.definitions import G, X, fed_by, has, holds, parent
from npn_proofs.engines.induction.theory import changes, gates, outputs, shape
from npn_proofs.engines.induction.theory.proving import H, T, TreeFact

_GATE_WORDS = (d.is_and, d.is_or)
_BRANCH_WORDS = (d.toward, *_GATE_WORDS)

FACTS = (
    TreeFact(shape.PARENT, parent(T, X), is_basic=True, is_about_the_root=True),
    TreeFact(shape.SUBNETWORK, is_basic=True),
    TreeFact(shape.SOURCES, fed_by(T, X), is_basic=True),
    TreeFact(shape.ITSELF),
    TreeFact(shape.LOWER),
    TreeFact(shape.TRANSITIVE, holds(G, H)),
    TreeFact(shape.NESTED, has(G, X), is_about_the_root=True),
    TreeFact(shape.SAME_PARENT, has(G, X), needs=(parent,), is_about_the_root=True),
    TreeFact(shape.OWN_PARENT, has(T, X), needs=(parent,)),
    TreeFact(shape.FEEDS, needs=(d.above,), is_about_the_root=True),
    TreeFact(shape.LOWEST_ABOVE, needs=(d.above,), is_about_the_root=True),
    TreeFact(shape.MEETING, needs=(d.meeting,), is_about_the_root=True),
    TreeFact(shape.LOWEST_MEETING, needs=(d.meeting,), is_about_the_root=True),
    TreeFact(shape.TOWARD, needs=_BRANCH_WORDS),
    TreeFact(shape.BRANCH, needs=_BRANCH_WORDS),
    TreeFact(shape.WITHIN_THE_BRANCH, needs=_BRANCH_WORDS),
    TreeFact(shape.HEAVIEST, fed_by(T, X)),
    TreeFact(outputs.FIRING, needs=(d.threshold, d.gain)),
    TreeFact(outputs.AT_ZERO, needs=(d.threshold,)),
    TreeFact(gates.GATES, needs=_GATE_WORDS),
    TreeFact(changes.CHANGE, needs=(d.changed,)),
    TreeFact(changes.CHANGED_UNIT, needs=(d.changed,)),
    changes.MAKES_UP,
    TreeFact(outputs.THRESHOLD, is_basic=True),
    outputs.LOCAL,
    outputs.THROUGH_ONE_BIT,
    outputs.WEIGHTLESS,
    outputs.MONOTONE,
    outputs.CONTEXT,
    outputs.SIGNED,
    outputs.SIGNED_CONTEXT,
    outputs.LINEAR,
)
