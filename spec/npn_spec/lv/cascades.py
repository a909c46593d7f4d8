"""Cascades on the reductions' examples. Each dot product is one real, which covers every n."""

from collections.abc import Iterable, Sequence
from itertools import product

from npn.reductions.numbers import Link, label_of_copy
from npn_spec import Case, Truth
from npn_spec.language.logic import FALSE, Number, all_of, as_number


def output(
    links: Sequence[Link], sums: Sequence[Number], added: Sequence[int], below: Truth = FALSE
) -> Truth:
    """On an example with these dot products and added bits. The lowest link reads `below`."""
    fired = below
    for link in links:
        total = _sum_of_inputs(link, sums, added)
        fired = (fired & (total + link.chain >= link.threshold)) | (
            ~fired & (total >= link.threshold)
        )
    return fired


def margin(link: Link, sums: Sequence[Number], added: Sequence[int], below: Truth) -> Number:
    """How far one unit's whole sum is above its threshold."""
    return _sum_of_inputs(link, sums, added) + below.pick(link.chain, 0) - as_number(link.threshold)


def _sum_of_inputs(link: Link, sums: Sequence[Number], added: Sequence[int]) -> Number:
    weights = (weight for weight, bit in zip(link.extra, added, strict=True) if bit)
    total: Number = sum(weights, link.own * sums[link.half])
    return total


def fits_copies(
    links: Sequence[Link],
    sums: Sequence[Number],
    label: Truth,
    patterns: Iterable[Sequence[int]] | None = None,
) -> Truth:
    """The cascade is right on each copy that the reduction makes of one example."""
    return all_of(
        output(links, sums, added) == (label if (own := label_of_copy(added)) is None else own)
        for added in patterns or product((0, 1), repeat=len(links[0].extra))
    )


def any_cascade(case: Case, size: int) -> list[Link]:
    """Unit k reads its own dot product, the added bits, and unit k - 1."""
    return [
        Link(
            half=k,
            own=1,
            extra=[case.number(f"w{k + 1}_{bit + 1}") for bit in range(2 * size - 2)],
            chain=case.number(f"g{k}") if k else 0,
            threshold=case.number(f"t{k + 1}"),
        )
        for k in range(size)
    ]
