"""An invented tariff with two faults, for the manual to find."""


def price(weight: float, abroad: bool) -> float | None:
    if weight < 5:
        return 14 if abroad else 4.5
    if 5 < weight <= 20:
        return 31 if abroad else 7
    if weight > 20:
        return 29 if abroad else 12
    return None
