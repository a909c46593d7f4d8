"""Dependencies that are too heavy to install for everyone."""

from __future__ import annotations

import importlib
from typing import Any

from npn.errors import InvalidInput


class MissingExtra(InvalidInput, ImportError):
    """A package that is needed for this, but not for everything, is not installed."""


def optional(module: str, package: str | None = None) -> Any:
    """Import a module, or say how to install it. `package` is its name for pip, if that differs."""
    try:
        return importlib.import_module(module)
    except ImportError:
        package = package or module.partition(".")[0]
        raise MissingExtra(
            f"this needs {package}; install it with: pip install {package}"
        ) from None
