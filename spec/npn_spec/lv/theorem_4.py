"""OptMPD, under every way in which OptP can break a tie."""

from collections.abc import Iterator, Mapping
from itertools import compress

from npn.reductions import Examples, smallest_disjunction
from npn.reductions.disjunctions import forbidden, marked_off, with_extra_negatives
from npn_spec import Case, Check, Truth, claim, run_claim
from npn_spec.lv.brute_force import rows, sparsest_signs
from npn_spec.samples import BitSample


def _disjunctions(examples: Examples) -> set[tuple[int, ...]]:
    """Each OR that fits, as a bit to a column."""
    return {
        chosen
        for chosen in rows(len(examples.rows[0]))
        if all(any(compress(row, chosen)) == label for row, label in zip(*examples, strict=True))
    }


def _answers(examples: Examples, *, loop: bool = True) -> Iterator[tuple[int, ...]]:
    """The signs of each last answer that OptP can give."""
    for signs in sorted(sparsest_signs(*examples)):
        if loop and min(signs) < 0:
            yield from _answers(marked_off(examples, signs))
        else:
            yield signs


def _counts_are_right(s: Examples, asked: Examples, *, loop: bool = True) -> Iterator[Check]:
    if disjunctions := _disjunctions(s):
        least = min(map(sum, disjunctions))
        for signs in _answers(asked, loop=loop):
            text = f"a smallest OR has {least} inputs, and so has a unit with the signs {signs}"
            yield Check(sum(map(abs, signs)) == least, text)


@run_claim(
    "lv.theorem-4", over=BitSample, place="Theorem 4", uses=["lv.theorem-4.source", "lv.lemma-1"]
)
def opt_mpd_is_right(sample: BitSample) -> Iterator[Check]:
    """OptMPD's last unit has as many non-zero weights as a smallest OR has inputs."""
    s = Examples(sample.rows, sample.labels)
    yield from _counts_are_right(s, with_extra_negatives(s))
    if (columns := smallest_disjunction(s, lambda asked: min(sparsest_signs(*asked)))) is None:
        if _disjunctions(s):
            yield Check(False, "an OR is found")
    else:
        chosen = tuple(int(k in columns) for k in range(len(s.rows[0])))
        yield Check(chosen in _disjunctions(s), f"the OR of the columns {columns} fits")


@run_claim("lv.theorem-4.without-loop", over=BitSample, place="Theorem 4, cut", expect="refuted")
def the_loop_can_go(sample: BitSample) -> Iterator[Check]:
    """OptP's first answer is enough. (The paper rightly loops.)"""
    s = Examples(sample.rows, sample.labels)
    return _counts_are_right(s, with_extra_negatives(s), loop=False)


@run_claim("lv.theorem-4.without-union", over=BitSample, place="Theorem 4, cut", expect="refuted")
def the_second_extra_example_can_go(sample: BitSample) -> Iterator[Check]:
    """The union of the negative examples need not be added as one. (The paper rightly adds it.)"""
    s = Examples(sample.rows, sample.labels)
    return _counts_are_right(s, Examples([*s.rows, (0,) * len(s.rows[0])], [*s.labels, 0]))


def _first_mark_offs(sample: BitSample) -> Iterator[tuple[Examples, Examples]]:
    if _disjunctions(s := Examples(sample.rows, sample.labels)):
        for signs in sorted(sparsest_signs(*(starred := with_extra_negatives(s)))):
            yield s, marked_off(starred, signs)


@run_claim("lv.theorem-4.vice-versa", over=BitSample, place="Theorem 4, proof", expect="refuted")
def mark_off_adds_no_disjunction(sample: BitSample) -> Iterator[Check]:
    """An OR that fits after MarkOff fits before it."""
    for before, after in _first_mark_offs(sample):
        new = sorted(_disjunctions(after) - _disjunctions(before))
        yield Check(not new, f"no OR is new, but these are: {new}")


@run_claim("lv.theorem-4.vice-versa.repaired", over=BitSample, place="Theorem 4, proof")
def mark_off_keeps_the_useful_disjunctions(sample: BitSample) -> Iterator[Check]:
    """MarkOff keeps every OR, and adds only ORs with columns of I, which it has made idle."""
    for before, after in _first_mark_offs(sample):
        banned = forbidden(before)
        trimmed = {
            tuple(int(bit > ban) for bit, ban in zip(chosen, banned, strict=True))
            for chosen in _disjunctions(after)
        }
        yield Check(trimmed == _disjunctions(before), "the ORs outside I are the same")


@claim(
    "lv.lemma-1",
    place="Lemma 1, proof",
    expect="proved",
    caveat="This is the proof's step, for one example",
)
def weights_in_i_can_go(case: Case) -> Mapping[str, Truth]:
    """The proof's step: moving a positive unit's weights off I keeps the label of each example.

    The new unit has 0 for each weight in I, and their sum W added to every other weight that is
    not 0. That the old unit was therefore not the sparsest is argued on paper.

    An example has the sums `inside` and `outside` I, and sets `count` weighted columns outside.
    """
    inside, outside, count, w, theta = map(
        case.number, ["inside", "outside", "count", "W", "theta"]
    )
    is_positive = case.bit("is_positive")
    case.given("positive-unit", (inside >= 0) & (inside <= w) & (outside >= 0))
    case.given("whole-count", (count >= 1) | ((count == 0) & (outside == 0)))
    case.given("negatives-lie-in-I", (~is_positive).implies(count == 0))
    case.given("extra-negative", w < theta)
    case.given("fits", is_positive == (inside + outside >= theta))
    return {"the new unit fits": is_positive == (outside + w * count >= theta)}
