"""The numbers that a function's code names, since its cut-offs are likely to be among them."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import islice
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

_MOST_OBJECTS = 20_000
_MOST_OF_ONE = 500  # a long list is data, and no table of cut-offs


def constants_in(oracle: object, libraries: tuple[str, ...]) -> list[float]:
    """Those of its code, its helpers and the tables that they read; the nearest to it first.

    Code in the folders of `libraries` is not looked into.
    """
    waiting, found = deque([oracle]), []
    seen: dict[int, object] = {}
    while waiting and len(seen) < _MOST_OBJECTS:
        each = waiting.popleft()
        if id(each) in seen:
            continue
        seen[id(each)] = each  # kept, so that no other object gets its id
        with suppress(Exception):  # a user's object may do anything when it is looked at
            if not isinstance(each, int | float | Decimal | Fraction):
                waiting.extend(islice(_parts(each, libraries), _MOST_OF_ONE))
            elif math.isfinite(each):
                found.append(float(each))
    return list(dict.fromkeys(found))


def _parts(found: Any, libraries: tuple[str, ...]) -> Iterable[object]:
    match found:
        case CodeType():
            return found.co_consts
        case dict():
            return [*found, *found.values()]
        case list() | tuple() | set() | frozenset():
            return found
        case range():
            return found.start, found.stop
        case str():
            return [float(found)]  # as in Decimal("9.5")
        case partial():
            return found.func, found.args, found.keywords
        case MethodType():
            return found.__func__, found.__self__
        case FunctionType() if not found.__code__.co_filename.startswith(libraries):
            read = [found.__globals__.get(name) for name in _names(found.__code__)]
            cells = [cell.cell_contents for cell in found.__closure__ or ()]
            return found.__code__, found.__defaults__, found.__kwdefaults__, *cells, *read
        case ModuleType():
            return () if str(found.__file__).startswith(libraries) else vars(found).values()
    return [*vars(found).values(), *vars(type(found)).values()]


def _names(code: CodeType) -> list[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names(each))]
