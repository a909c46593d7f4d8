"""Conjecture 1 for every k: from training a cascade to training one with a unit more, and back."""

from __future__ import annotations

from fractions import Fraction

from npn.data.numbers import common_denominator
from npn.data.table import require_columns
from npn.errors import InvalidInput
from npn.model.network.network import Network
from npn.model.units import Unit, without_zeros
from npn.reductions import five_bits
from npn.reductions.cascades import (
    Examples,
    cascade_of,
    chain_weights,
    checked,
    input_names,
    largest_sum,
)
from npn.reductions.numbers import Link

MAX_CELLS = 50_000_000


def longer_cascade_examples(examples: Examples) -> Examples:
    """Reduce training a cascade of k units to training one of k + 1, for any k.

    A cascade of k + 1 units fits the result just if one of k units fits `examples`.

    Args:
        examples: Labelled rows of bits.

    Returns:
        31 copies of each row: one for each way to append five bits and set at most four. With two
        set, a copy keeps its label. With none or three it is positive, and otherwise negative.

    Raises:
        InvalidInput: The examples are not rows of bits, or the result is over 50 million bits.

    Example:
        One unit fits AND, so two fit its copies. XOR needs two, so its copies need three:

        >>> import npn
        >>> from npn.reductions import Examples, longer_cascade_examples
        >>> rows = [[0, 0], [0, 1], [1, 0], [1, 1]]
        >>> copies = longer_cascade_examples(Examples(rows, [0, 0, 0, 1]))
        >>> len(copies.rows), len(npn.fit(*copies, "cascade", units=2).network.units)
        (124, 2)
        >>> npn.fit(*longer_cascade_examples(Examples(rows, [0, 1, 1, 0])), "cascade", units=2)
        Traceback (most recent call last):
        npn.errors.NoFit: ...
    """
    rows, labels = checked(examples)
    copies = five_bits.copies()
    if len(rows) * len(copies) * (len(rows[0]) + five_bits.BITS) > MAX_CELLS:
        raise InvalidInput(f"the copies of these examples would have more than {MAX_CELLS:,} bits")
    return Examples(
        [(*row, *added) for row in rows for added in copies],
        [own if label is None else int(label) for own in labels for label in copies.values()],
    )


def longer_cascade(cascade: Network, examples: Examples) -> Network:
    """The way forward: from a cascade for some examples to one for their `longer_cascade_examples`.

    Args:
        cascade: A network over x0, x1, ..., in which each unit reads only inputs and the unit
            before. Its last unit is its output.
        examples: The original examples, which it fits.

    Returns:
        A cascade with one unit more, and five inputs more.

    Raises:
        InvalidInput: The network is no cascade, or does not fit.

    Example:
        >>> import npn
        >>> both = npn.reductions.Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
        >>> inputs = [npn.Input("x0", "boolean"), npn.Input("x1", "boolean")]
        >>> cascade = npn.Network(inputs, [npn.Unit("u", {"x0": 1, "x1": 1}, 2)], "u")
        >>> print(npn.reductions.longer_cascade(cascade, both))
        u1 = x0 + x1 + 5*x2 + 5*x3 + 5*x4 + 5*x5 + 5*x6 >= 12
        u2 = -x2 - x3 - x4 - x5 - x6 + 3*u1 >= 0
        output: u2
    """
    examples = checked(examples)
    inputs = len(examples.rows[0])
    links, halves = _taken_apart(cascade, inputs, added=0)
    if not _fits(cascade_of(links, halves, inputs), examples):
        raise InvalidInput("this cascade does not fit the examples")
    longer = cascade_of(five_bits.longer_links(links, largest_sum(halves[-1])), halves, inputs)
    return Network(longer.inputs, [without_zeros(unit) for unit in longer.units], longer.output)


def shorter_cascade(cascade: Network, examples: Examples) -> Network:
    """The way back: from any cascade for the `longer_cascade_examples` to one for the originals.

    Args:
        cascade: A network over x0, x1, ..., in which each unit reads only inputs and the unit
            before. Its last unit is its output, and its weights may have any signs.
        examples: The original examples, without the added bits.

    Returns:
        A cascade with one unit fewer, which fits `examples`.

    Raises:
        InvalidInput: The network is no cascade, or does not fit the copies of the examples.

    Example:
        >>> import npn
        >>> both = npn.reductions.Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
        >>> trained = npn.fit(*npn.reductions.longer_cascade_examples(both), "cascade").network
        >>> shorter = npn.reductions.shorter_cascade(trained, both)
        >>> len(shorter.units), shorter.predict(both.rows).tolist()
        (1, [0, 0, 0, 1])
    """
    examples = checked(examples)
    inputs = len(examples.rows[0])
    links, halves = _taken_apart(cascade, inputs, added=five_bits.BITS)
    if not _fits(cascade_of(links, halves, inputs), longer_cascade_examples(examples)):
        raise InvalidInput("this cascade does not fit the reduction's examples")
    # No one unit fits the copies, so there is a hidden one. Its sums are multiples of the gap.
    hidden = cascade.units[-2]
    gap = Fraction(1, common_denominator([*hidden.weights.values(), hidden.threshold]))
    ways = (way for pair in five_bits.pairs() for way in five_bits.ways_back(links, pair, gap))
    return cascade_of(next(shorter for applies, shorter in ways if applies), halves, inputs)


def _taken_apart(cascade: Network, inputs: int, added: int) -> tuple[list[Link], list[Unit]]:
    """Each unit as a link, and each with only its weights on the original inputs."""
    if not isinstance(cascade, Network):
        raise InvalidInput(f"expected a network, but got {type(cascade).__name__}")
    if not cascade.units or cascade.output != cascade.units[-1].name:
        raise InvalidInput("the output of a cascade is its last unit")
    names = input_names(inputs + added)
    require_columns(names, cascade.names)
    links: list[Link] = []
    halves, own_inputs = [], set(cascade.names)
    for unit, chain in zip(cascade.units, chain_weights(cascade), strict=True):
        # A unit may have the name of an input that the cascade leaves out.
        weights = {x: w for x, w in unit.weights.items() if x in own_inputs}
        extra = [weights.pop(x, 0) for x in names[inputs:]]
        links.append(Link(len(links), own=1, extra=extra, chain=chain, threshold=unit.threshold))
        halves.append(Unit(unit.name, weights, unit.threshold))
    return links, halves


def _fits(cascade: Network, examples: Examples) -> bool:
    return bool(cascade.predict(examples.rows).tolist() == examples.labels)
