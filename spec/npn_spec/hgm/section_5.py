from collections.abc import Iterator

from npn.learner.paper.known_tree import on_known_tree
from npn.model.network.architecture import opened
from npn_spec import Check, Task, run_claim
from npn_spec.traces import is_learned_in, run


@run_claim("hgm.section-5", over=Task, place="Section 5", uses=["hgm.lemma-4", "hgm.lemma-5"])
def a_known_tree_can_be_loaded(task: Task) -> Iterator[Check]:
    """Given the target's tree, queries find weights for that tree which fit the sample."""
    trace = run(task, on_known_tree(opened(task.target)))
    yield is_learned_in(task, trace)
    if trace.result is not None:
        same_tree = opened(trace.result.network).units == opened(task.target).units
        yield Check(same_tree, "the result has the given tree")
