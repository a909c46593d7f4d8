"""What to tell a user whose export adds in floating point."""

from __future__ import annotations

from collections.abc import Sequence


def rounding_warnings(language: str, sums: Sequence[str]) -> list[str]:
    """One warning that names all the sums, if there are any."""
    if not sums:
        return []
    return [
        f"the export is not exact: {language} adds in floating point, so "
        f"{', '.join(map(repr, dict.fromkeys(sums)))} may differ on a row whose sum is within "
        "rounding of the threshold"
    ]
