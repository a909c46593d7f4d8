"""Dependencies that are too heavy to install for everyone."""

from __future__ import annotations

import importlib
from typing import Any

from npn.errors import InvalidInput


class MissingExtra(InvalidInput, ImportError):
    pass


def optional(module: str, package: str | None = None) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        package = package or module.partition(".")[0]
        raise MissingExtra(
            f"this needs {package}; install it with: pip install {package}"
        ) from None
