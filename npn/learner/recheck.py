"""The last check of a learned network."""

from npn.errors import InternalError
from npn.learner.problem import Problem
from npn.model.network.network import Network, evaluate


def recheck(network: Network, problem: Problem) -> None:
    """The promise to the user rests on this check alone, and on nothing that a method does."""
    predicted = evaluate(network, problem.values(problem.sample))
    if not network.is_nonoverlapping or (predicted != problem.labels).any():
        raise InternalError("the learned network failed its final check")
