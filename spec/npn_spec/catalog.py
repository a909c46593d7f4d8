"""Finding the claims, and choosing among them by id."""

from __future__ import annotations

import difflib
import importlib
import pkgutil
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from types import ModuleType

import npn_spec
from npn.errors import InvalidInput
from npn.files import FilePath, located
from npn.oracles.python_code import load_module
from npn_spec.claims import DEFINED, Claim


def claims_in(module: ModuleType) -> list[Claim]:
    return [value for value in vars(module).values() if isinstance(value, Claim)]


@cache
def built_in_claims() -> tuple[Claim, ...]:
    """Every claim that a module of this package defines."""
    modules = pkgutil.walk_packages(npn_spec.__path__, "npn_spec.")
    found = {c.id: c for each in modules for c in claims_in(importlib.import_module(each.name))}
    return tuple(found[id] for id in sorted(found, key=_natural_order))


def claims_from(paths: Iterable[FilePath]) -> list[Claim]:
    """The claims that these Python files define."""
    known = {each.id: each for each in built_in_claims()}
    own: list[Claim] = []
    for path in dict.fromkeys(map(str, paths)):
        token = DEFINED.set(defined := [])
        try:
            defined += claims_in(load_module(path))
        finally:
            DEFINED.reset(token)
        with located(path):
            new = [each for each in dict.fromkeys(defined) if known.get(each.id) is not each]
            if not new:
                raise InvalidInput("it defines no claim; mark a function with @npn_spec.claim")
            for each in new:
                if known.setdefault(each.id, each) is not each:
                    raise InvalidInput(f"there are two claims with the id {each.id!r}")
        own += new
    for each in own:
        each.premises  # noqa: B018  (runs the body, so that a fault in it is reported at once)
        for id in each.uses:
            with located(f"{each.location}: {each.id} uses another"):
                find(list(known.values()), id)
    return own


def _natural_order(id: str) -> list[str]:
    return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", id)]


def select(claims: Sequence[Claim], patterns: Iterable[str]) -> list[Claim]:
    """The claims with these ids. A pattern that is no id, such as `hgm`, takes all under it."""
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
    nearest = difflib.get_close_matches(name, list(names), n=3, cutoff=0)
    hint = f"the nearest are {', '.join(nearest)}" if nearest else "there are none"
    return InvalidInput(f"there is no {kind} {name!r}; {hint}")
