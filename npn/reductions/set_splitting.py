"""Theorem 1, which is Blum and Rivest's: from set splitting to QUADRANT, and back.

Set splitting asks for two colours for the elements, such that each of some sets has both.
`lv.theorem-1.reduction` is stated with the labels and numbers below.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from numbers import Integral

from npn.data.table import require_columns
from npn.errors import InvalidInput
from npn.model.units import Unit
from npn.reductions.cascades import Examples, Quadrant, input_names

LABEL_OF_THE_ORIGIN, LABEL_OF_AN_ELEMENT, LABEL_OF_A_SET = True, False, True

# Each colour has a halfspace, which cuts off the elements of that colour. One element of the other
# colour outweighs them all, since its weight is multiplied by the number of elements.
OWN_WEIGHT, OTHER_WEIGHT, THRESHOLD = -1, 1, 0


def quadrant_examples(sets: Sequence[Collection[int]], elements: int) -> Examples:
    """Reduce set splitting to QUADRANT: a quadrant fits the result just if the sets can be split.

    Args:
        sets: Each holds some of the elements, and at least two: a smaller one cannot be split.
        elements: How many there are. They are numbered from 0.

    Returns:
        Rows with a bit for each element. The origin is positive, each element alone is negative,
        and each set is positive.

    Raises:
        InvalidInput: A set is too small, or holds something that is no element.

    Example:
        >>> import npn
        >>> examples = npn.reductions.quadrant_examples([{0, 1}], elements=2)
        >>> examples.rows, examples.labels
        ([(0, 0), (1, 0), (0, 1), (1, 1)], [1, 0, 0, 1])
    """
    _check_elements(elements, *sets)
    if any(len(set(members)) < 2 for members in sets):
        raise InvalidInput("a set to be split needs at least two elements")
    labelled: list[tuple[Collection[int], bool]] = [((), LABEL_OF_THE_ORIGIN)]
    labelled += [([element], LABEL_OF_AN_ELEMENT) for element in range(elements)]
    labelled += [(members, LABEL_OF_A_SET) for members in sets]
    rows = [tuple(int(k in members) for k in range(elements)) for members, _ in labelled]
    return Examples(rows, [int(label) for _, label in labelled])


def quadrant_from_splitting(colour: Collection[int], elements: int) -> Quadrant:
    """The way forward: from colours that split some sets to a quadrant for their examples.

    Args:
        colour: The elements of one colour. The rest have the other.
        elements: How many there are.

    Raises:
        InvalidInput: `colour` holds something that is no element.
    """
    _check_elements(elements, colour)

    def half(name: str, own: Collection[int]) -> Unit:
        weights = {
            x: OWN_WEIGHT if k in own else OTHER_WEIGHT * elements
            for k, x in enumerate(input_names(elements))
        }
        return Unit(name, weights, THRESHOLD)

    return half("n1", colour), half("n2", set(range(elements)) - set(colour))


def splitting_from_quadrant(
    quadrant: Quadrant, sets: Sequence[Collection[int]], elements: int
) -> frozenset[int]:
    """The way back: from any quadrant that fits the `quadrant_examples` to colours.

    Args:
        quadrant: Two units over x0, x1, ..., which both fire on just the positive rows.
        sets: The sets to be split.
        elements: How many elements there are.

    Returns:
        The elements of one colour: those that the first unit cuts off.

    Raises:
        InvalidInput: The quadrant does not fit, or `quadrant_examples` refuses the sets.
    """
    examples, names = quadrant_examples(sets, elements), input_names(elements)
    first, second = quadrant
    require_columns(names, [*first.weights, *second.weights])
    points = [dict(zip(names, row, strict=True)) for row in examples.rows]
    if [first.fires(point) and second.fires(point) for point in points] != examples.labels:
        raise InvalidInput("this quadrant does not fit the reduction's examples")
    return frozenset(k for k, x in enumerate(names) if first.weights.get(x, 0) < first.threshold)


def _check_elements(elements: int, *sets: Collection[int]) -> None:
    if not isinstance(elements, Integral) or elements < 1:
        raise InvalidInput(f"the number of elements must be a positive integer, not {elements!r}")
    for members in sets:
        if not isinstance(members, Collection) or any(k not in range(elements) for k in members):
            raise InvalidInput(f"{members!r} is no set of elements from 0 to {elements - 1}")
