"""Two models can be compared only over the same inputs."""

from __future__ import annotations

from collections.abc import Mapping

from npn.errors import InvalidInput


def check_same_types(first_types: Mapping[str, str], second_types: Mapping[str, str]) -> None:
    """Refuse inputs that differ in name or type. Each mapping gives the types by name."""
    faults = []
    for which, own in (
        ("first", first_types.keys() - second_types.keys()),
        ("second", second_types.keys() - first_types.keys()),
    ):
        if own:
            faults.append(f"only the {which} has {', '.join(map(repr, sorted(own)))}")
    if faults:
        raise InvalidInput(f"the inputs differ: {'; '.join(faults)}")
    for name in first_types:
        if first_types[name] != second_types[name]:
            raise InvalidInput(
                f"{name!r} is {first_types[name]} in the first, "
                f"but {second_types[name]} in the second"
            )
