"""What a run needs of a way to learn."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from npn.learner.problem import Problem
from npn.model.network.network import Network
from npn.model.units import Input


class Method(ABC):
    """A way to get from the first problem of a run to a network."""

    @property
    def asks_between_values(self) -> bool:
        """Whether it may ask about values between those that the sample has.

        If so, the run puts a grid of such values into the codebook.
        """
        return False

    @abstractmethod
    def __call__(self, first: Problem, inputs: Sequence[Input]) -> Network:
        """A nonoverlapping network over `inputs` that gives each row of the sample its label."""
