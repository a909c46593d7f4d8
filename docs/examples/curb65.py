"""CURB-65, the pneumonia severity score, as a black box. Test material, not medical guidance.

The cut-offs are those of healthcare.uiowa.edu/familymedicine/fpinfo/curb65.htm.
"""


def severe(
    confusion: bool, bun: int, respiratory_rate: int, systolic: int, diastolic: int, age: int
) -> bool:
    """Three points or more. `bun` is blood urea nitrogen in mg/dL; pressures are in mmHg."""
    points = [
        confusion,
        bun > 20,
        respiratory_rate >= 30,
        systolic < 90 or diastolic <= 60,
        age >= 65,
    ]
    return sum(points) >= 3
