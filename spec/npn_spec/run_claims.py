"""A claim about running code: its body is run on concrete cases, and yields checks."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableSequence, Sequence, Set
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from numbers import Real
from types import ModuleType
from typing import Any, NamedTuple, Self, SupportsIndex

from npn.errors import InvalidInput
from npn.files import located
from npn.formats.python_code import load_module
from npn_spec.claims import Claim, Expectation, summary_of
from npn_spec.language.surroundings import Surroundings

CASE_SECONDS = 30
"""After this long on one case, a user's code has hung. Our own learner can take a third of it."""
MAX_LISTED_CASES = 1_000_000
_MADE = "__run_claims__"
"""Under this name a module lists the claims that its import has made."""


class _CheckFields(NamedTuple):
    holds: bool
    clause: str


_noting: list[list[Check]] = []
"""The lists that receive each new check. Not a context variable, which a thread would not see."""


class Check(_CheckFields):
    """One thing that must hold in a run of a claim's code.

    Args:
        holds: True or False.
        clause: What should hold, said so that it identifies the step or the row.
    """

    __slots__ = ()

    def __new__(cls, holds: bool, clause: str) -> Self:
        check = super().__new__(cls, holds, clause)
        for made in _noting:
            made.append(check)
        return check


@contextmanager
def checks_made() -> Iterator[list[Check]]:
    """Every check that is made inside, whether or not it is yielded."""
    made: list[Check] = []
    _noting.append(made)
    try:
        yield made
    finally:
        _noting.pop()


class _Origin(NamedTuple):
    """The module whose import makes a claim."""

    module: str
    file: str
    number: int
    """Which of the module's claims it is. In a module of tests, two may have the same id."""


@dataclass(frozen=True, kw_only=True)
class RunClaim(Claim):
    """Runs code on concrete cases. A case that yields no check did not meet the premises."""

    body: Callable[[Any], Iterable[Check]]
    over: Any = field(hash=False)
    """A Hypothesis strategy; a sequence of every case to try; or the type of our own cases."""
    case_timeout: float | None = None
    """A user's claim has one, and runs in a process of its own. Ours run as they are."""
    prepare: Callable[[], object] = field(default_factory=lambda: tuple)
    """Loads the code that is audited, so that no case is blamed for that."""
    limits: tuple[tuple[str, float], ...] = ()
    """What a user's learner is held to. Its witness keeps them."""
    raises: tuple[type[BaseException], ...] = ()
    """The exceptions that meet `expect="refuted"`, as a false check does."""
    origin: _Origin | None = None

    @property
    def is_ours(self) -> bool:
        return self.case_timeout is None

    @property
    def kept(self) -> Mapping[str, Any]:
        return {"limits": dict(self.limits)} if self.limits else {}

    def failed_clauses(self, case: Any) -> list[str]:
        return [check.clause for check in self.body(case) if not check.holds]

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """Another process imports it anew, since a body may use what cannot be pickled."""
        if self.origin is None:
            return super().__reduce_ex__(protocol)
        return _imported_from, (self.origin, self.id)


def _imported_from(origin: _Origin, id: str) -> RunClaim:
    with redirect_stdout(sys.stderr):
        module = _module_of(origin)
    made: list[RunClaim] = getattr(module, _MADE, [])
    if origin.number >= len(made) or made[origin.number].id != id:
        raise InvalidInput(f"{origin.file} does not make {id} again when it is imported again")
    return made[origin.number]


def _module_of(origin: _Origin) -> ModuleType:
    """By its name, unless that stands for another file. Another machine may keep it elsewhere."""
    with suppress(ModuleNotFoundError):
        module = importlib.import_module(origin.module)
        is_that_file = os.path.realpath(str(module.__file__)) == origin.file
        if is_that_file or _is_ours(origin.module) or not os.path.exists(origin.file):
            return module
    sys.modules[origin.module] = load_module(origin.file)  # where a case's class is looked for
    return sys.modules[origin.module]


def _is_ours(module: str) -> bool:
    return module.startswith("npn_spec.")


def _with_origin(claim: Callable[..., RunClaim]) -> RunClaim:
    """Make the claim, and list it in the innermost module that is being imported, if one is."""
    frames = (frame for frame, _ in traceback.walk_stack(None))
    names = next((f.f_globals for f in frames if f.f_code.co_name == "<module>"), {})
    name, file = names.get("__name__", "__main__"), names.get("__file__")
    is_imported = getattr(sys.modules.get(name), "__dict__", None) is names
    if not is_imported or name == "__main__" or not file:  # as in a script, or a notebook
        return claim(origin=None)
    made: list[RunClaim] = names.setdefault(_MADE, [])
    made.append(claim(origin=_Origin(name, os.path.realpath(file), len(made))))
    return made[-1]


def run_claim(
    id: str,
    *,
    over: Any,
    place: str = "",
    expect: Expectation = "tested",
    uses: Sequence[str] = (),
    slow: bool = False,
    case_timeout: float = CASE_SECONDS,
    caveat: str = "",
    raises: type[BaseException] | tuple[type[BaseException], ...] = (),
) -> Callable[[Callable[[Any], Iterable[Check]]], RunClaim]:
    """Make a claim of a function that takes one case, runs some code on it, and yields checks.

    It fails on a case if a `Check` is false, or if it raises, hangs or ends its process. A case
    that `hypothesis.assume` skips, or that gives no check, is not counted.

    Args:
        id: The claim's name on the command line: letters, digits, dots and dashes.
        over: The cases. From a Hypothesis strategy, such as `tasks(...)`, 200 are drawn, for the
            verdict "tested". Of a list, such as `every_task(...)`, all are tried, for "bounded".
        place: Where it comes from. It is only shown.
        expect: The weakest verdict that passes: "tested", "bounded" or "refuted".
        uses: The ids of the claims that it rests on.
        slow: Check it only when it is named, or with `--slow`.
        case_timeout: After so many seconds on one case, the code has hung.
        caveat: Printed with the verdict.
        raises: The exception, or a tuple of them, that meets `expect="refuted"`. Without it, only a
            false `Check` does.

    Example:
        >>> from hypothesis import strategies as st
        >>> from npn_spec import Check, run_claim
        >>> @run_claim("my.sort", over=st.lists(st.integers()))
        ... def sorting_keeps_the_length(numbers):
        ...     yield Check(len(sorted(numbers)) == len(numbers), "no number is lost")
    """
    if not isinstance(id, str):
        raise InvalidInput('a claim needs an id, as in @run_claim("my.claim", over=...)')
    if not (isinstance(case_timeout, Real) and case_timeout > 0):
        raise InvalidInput(f"{id}: case_timeout is a positive number of seconds")
    errors = raises if isinstance(raises, tuple) else (raises,)
    if not all(isinstance(each, type) and issubclass(each, BaseException) for each in errors):
        raise InvalidInput(f"{id}: raises takes a class of exceptions, as in raises=ValueError")
    if errors and expect != "refuted":
        raise InvalidInput(f'{id}: raises goes with expect="refuted"; to allow an error, catch it')
    with located(id):
        over = _cases(over)

    def decorate(body: Callable[[Any], Iterable[Check]]) -> RunClaim:
        is_ours = _is_ours(str(getattr(body, "__module__", None)))
        if isinstance(over, type) and not is_ours:
            raise InvalidInput(f"{id}: over takes a strategy, such as tasks(), or a list")
        claim = partial(
            RunClaim,
            id=id,
            place=str(place),
            summary=summary_of(body),
            expect=expect,
            uses=tuple(uses),
            slow=slow,
            caveat=caveat,
            body=body,
            surroundings=None if is_ours else Surroundings(body, over),
            over=over,
            raises=errors,
            case_timeout=None if is_ours else case_timeout,
        )
        return _with_origin(claim)

    return decorate


def _cases(over: Any) -> Any:
    """A strategy is known by its methods, since this package does not import Hypothesis."""
    if isinstance(over, type) or hasattr(over, "flatmap"):
        return over
    if isinstance(over, str | Set | Mapping) or not isinstance(over, Iterable):
        raise InvalidInput("over takes a Hypothesis strategy, such as tasks(), or a list of cases")
    is_fixed = isinstance(over, Sequence) and not isinstance(over, MutableSequence)
    cases = over if is_fixed else list(islice(over, MAX_LISTED_CASES + 1))
    if isinstance(cases, list | tuple | range) and not 0 < len(cases) <= MAX_LISTED_CASES:
        raise InvalidInput(f"a list has from 1 to {MAX_LISTED_CASES:,} cases")
    return cases
