"""Which of a library's classes an object works as."""

from __future__ import annotations

from collections.abc import Collection

from npn.formats.fitted.features import Unreadable

_FOR_FITTING = ("__init__", "fit", "partial_fit", "get_params", "set_params", "__repr__", "score")


def known_class(given: object, known: Collection[str], role: str) -> str:
    """The name of its class; or that of a base class, if it differs only in how it is fitted.

    Raises:
        Unreadable: Neither is among the `known`.
    """
    own, classes = type(given).__name__, type(given).__mro__
    base = next((x for x in classes if x.__module__.startswith("sklearn.")), None)
    if base is None or base.__name__ not in known:
        raise Unreadable(f"the {role} {own}")
    for holder in (given, *(each for each in classes if each not in base.__mro__)):
        for name, value in vars(holder).items():
            is_code = callable(value) or isinstance(value, property | classmethod)
            if is_code and hasattr(base, name) and name not in _FOR_FITTING:
                raise Unreadable(f"the {role} {own}, which has its own {name},")
    return base.__name__
