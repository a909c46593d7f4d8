"""Finding the claims, and choosing among them by id."""

from __future__ import annotations

import difflib
import importlib
import pkgutil
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType

from npn.errors import InvalidInput
from npn.files import FilePath, located
from npn.formats.python_code import load_module
from npn_spec.claims import DEFINED, Claim, SymbolicClaim


def claims_in(module: ModuleType) -> list[Claim]:
    return claims_among(vars(module).values())


def claims_among(values: Iterable[object]) -> list[Claim]:
    return [value for value in values if isinstance(value, Claim)]


@cache
def built_in_claims() -> tuple[Claim, ...]:
    """Every claim that a module of this package defines."""
    found: dict[str, Claim] = {}
    for module in pkgutil.walk_packages([str(Path(__file__).parent)], "npn_spec."):
        _add(claims_in(importlib.import_module(module.name)), found)
    return tuple(found[id] for id in sorted(found, key=_natural_order))


def claims_from(paths: Iterable[FilePath]) -> list[Claim]:
    """The claims that these Python files define."""
    known = {each.id: each for each in built_in_claims()}
    own: list[Claim] = []
    for path in dict.fromkeys(map(str, paths)):
        new = [each for each in _claims_of_file(path) if known.get(each.id) is not each]
        with located(path):
            if not new:
                raise InvalidInput("it defines no claim; mark a function with @npn_spec.claim")
            _add(new, known)
        own += new
    for each in own:
        _FELLOWS[id(each)] = each, list(known.values())
    for each in own:
        _refuse_a_circle([each])
    return own


_FELLOWS: dict[int, tuple[Claim, Sequence[Claim]]] = {}
"""For each claim from a file, by its identity: itself, and those that were loaded with it."""


def used_by(claim: Claim) -> list[Claim]:
    """The claims that its `uses` names. A circle among them is refused."""
    _refuse_a_circle([claim])
    return _used_directly(claim)


def with_what_they_use(claims: Iterable[Claim]) -> list[Claim]:
    """These claims, and after them all that the papers' proofs by arithmetic among them rest on.

    A proof by induction proves its lemmas again. One by arithmetic has no place for them.
    """
    chosen = {each.id: each for each in claims}
    waiting = [each for each in chosen.values() if each.uses and _is_ours_by_arithmetic(each)]
    while waiting:
        for used in used_by(waiting.pop(0)):
            chosen.setdefault(used.id, used)
            waiting.append(used)
    return list(chosen.values())


def _is_ours_by_arithmetic(claim: Claim) -> bool:
    return (
        isinstance(claim, SymbolicClaim)
        and claim.expect == "proved"
        and any(claim is each for each in built_in_claims())
        and not claim.statement.has_network
    )


def _used_directly(claim: Claim) -> list[Claim]:
    if not claim.uses:
        return []
    beside = getattr(vars(claim).get("body"), "__globals__", {}).values()
    _, known = _FELLOWS.get(id(claim), (claim, [*built_in_claims(), *claims_among(beside)]))
    with located(f"{claim.location}: {claim.id} uses another"):
        return [find(known, each) for each in claim.uses]


def _refuse_a_circle(path: list[Claim], cleared: set[str] | None = None) -> None:
    cleared = set() if cleared is None else cleared
    for used in _used_directly(path[-1]):
        ids = [each.id for each in path]
        if used.id in ids:
            circle = " uses ".join([*ids[ids.index(used.id) :], used.id])
            raise InvalidInput(f"{used.location}: no claim can rest on itself, but {circle}")
        if used.id not in cleared:
            _refuse_a_circle([*path, used], cleared)
            cleared.add(used.id)


def record_all(claims: Iterable[Claim]) -> None:
    """Run each body now, so that one error names all the claims that cannot be recorded."""
    faults = []
    for claim in claims:
        try:
            claim.premises  # noqa: B018
            with located(f"{claim.location}: {claim.id}"), claim.as_it_was_made():
                pass
        except InvalidInput as error:
            faults.append(str(error))
    if faults:
        raise InvalidInput("\n".join(faults))


def _add(claims: Iterable[Claim], known: dict[str, Claim]) -> None:
    for each in claims:
        if known.setdefault(each.id, each) is not each:
            raise InvalidInput(f"there are two claims with the id {each.id!r}")


def _claims_of_file(path: str) -> list[Claim]:
    """Those that it makes while it is imported, and those that it imports by name."""
    made: list[Claim] = []
    token = DEFINED.set(made)
    try:
        module = load_module(path)
    finally:
        DEFINED.reset(token)
    return list(dict.fromkeys([*made, *claims_in(module)]))


def _natural_order(id: str) -> list[int | str]:
    """A key by which lemma-9 stands before lemma-10."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", id)]


def select(claims: Sequence[Claim], patterns: Iterable[str]) -> list[Claim]:
    """The claims with these ids. A pattern that is no id, such as `hgm`, takes all under it.

    Without patterns, all the claims.
    """
    ids = [each.id for each in claims]
    chosen: set[str] = set()
    for pattern in patterns:
        matches = [pattern] if pattern in ids else [i for i in ids if i.startswith(f"{pattern}.")]
        if not matches:
            raise unknown("claim", pattern, ids)
        chosen.update(matches)
    return [each for each in claims if each.id in chosen or not chosen]


def find(claims: Sequence[Claim], id: str) -> Claim:
    by_id = {each.id: each for each in claims}
    if id not in by_id:
        raise unknown("claim", id, by_id)
    return by_id[id]


def unknown(kind: str, name: str, names: Collection[str]) -> InvalidInput:
    """The error for a name that is not among `names`, which offers the nearest."""
    nearest = difflib.get_close_matches(name, list(names), cutoff=0)
    hint = f"the nearest are {', '.join(nearest)}" if nearest else "there are none"
    return InvalidInput(f"there is no {kind} {name!r}; {hint}")
