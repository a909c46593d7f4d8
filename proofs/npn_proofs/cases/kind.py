"""What a kind of case has to offer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

C = TypeVar("C")


class Drawing(NamedTuple):
    caption: str
    svg: str


class Kind(ABC, Generic[C]):
    """How a case goes into a witness file, comes back from one, and is shown."""

    @abstractmethod
    def to_json(self, case: C) -> dict[str, Any]: ...

    @abstractmethod
    def from_json(self, document: object) -> C:
        """Raises `InvalidInput` unless this is a case that the claim ranges over."""

    @abstractmethod
    def text(self, case: C) -> str: ...

    def changes(self, document: object) -> list[str]:
        """What a reader should know to have changed since this case was stored."""
        return []

    def kept(self, case: C) -> C:
        """What a witness holds for this case: the case itself, if it can be stored."""
        return case


class DrawnKind(Kind[C]):
    """A kind whose cases are generated for claims that run code."""

    is_shrunk_by_hypothesis: ClassVar[bool] = False

    def key(self, case: C) -> object:
        """What tells distinct cases apart. The case itself would keep too much alive."""
        return hash(case)

    @abstractmethod
    def strategy(self) -> SearchStrategy[C]: ...

    @abstractmethod
    def smaller(self, case: C) -> Iterable[C]:
        """Cases that are one step simpler, the boldest step first."""
