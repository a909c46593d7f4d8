"""What was edited between two versions of a model: units, whatever their names, or cut-offs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from npn.deadline import check_time
from npn.inspection.inequalities import Types, inequality, signals_on_top
from npn.model.conditions import Compare, Elementary, columns_of
from npn.model.model import Model
from npn.model.smt import Session, Unfinished
from npn.model.units import Unit, without_zeros
from npn.model.written import named_units

_EFFORT_FOR_A_UNIT = 200_000


@dataclass(frozen=True)
class Changes:
    """A reader's guide to a difference. No verdict rests on it."""

    edits: Sequence[tuple[Unit, Unit]] = ()
    """A unit of the first network, and its counterpart, with the first network's names."""
    is_rewired: bool = False
    """Whether some units have no counterpart. Then `edits` has only the cut-offs that moved."""
    moved: Sequence[tuple[Elementary, Elementary]] = ()
    """A condition that only the first has, and its counterpart in the second."""


def changes_between(first: Model, second: Model) -> Changes:
    if named_units(first) and named_units(second):
        types = {each.name: each.type for each in first.schema.inputs}
        return _edited_units(first, second, types)
    if first.library is not None or second.library is not None:  # nobody edited those
        return Changes()
    olds, news = list(first.tests.values()), list(second.tests.values())
    gone, come = _by_kind(olds, but=news), _by_kind(news, but=olds)
    pairs = [(each, come[kind]) for kind, each in gone.items()]
    return Changes(moved=[(old[0], new[0]) for old, new in pairs if len(old) == len(new) == 1])


def _by_kind(
    conditions: Sequence[Elementary], but: Sequence[Elementary]
) -> dict[Hashable, list[Elementary]]:
    """Comparisons of one kind read the same cells, and are true on the same side."""
    kinds = defaultdict(list)
    for each in conditions:
        if isinstance(each, Compare) and each not in but:
            kinds[columns_of(each), each.relation[0]].append(each)
    return kinds  # type: ignore[return-value]


def _edited_units(first: Model, second: Model, types: Types) -> Changes:
    """Two units are counterparts if they read the same things, with weights of the same signs."""
    old_levels, new_levels = _levels(first), _levels(second)
    all_types: Types = {**types, **{unit.name: "boolean" for unit in first.units}}
    old_names = {name: name for name in types}
    edits = []

    def meaning(unit: Unit) -> Hashable:
        return inequality(unit.weights, unit.threshold, all_types)

    for olds, level in zip(old_levels, new_levels, strict=False):
        check_time()
        news = [
            Unit(
                unit.name, {old_names[name]: w for name, w in unit.weights.items()}, unit.threshold
            )
            for unit in level
            if unit.weights.keys() <= old_names.keys()
        ]
        unchanged = _take_pairs(olds, news, meaning)
        changed = _take_pairs(olds, news, _signs)
        old_names |= {new.name: old.name for old, new in unchanged + changed}
        edits += [(old, _in_the_order_of(old, new)) for old, new in changed]

    counts = {len(first.units), len(second.units), len(old_names) - len(types)}
    outputs = [old_names.get(name) for name in signals_on_top(second)]
    is_rewired = len(counts) > 1 or outputs != signals_on_top(first)
    if is_rewired:  # gates that read the same bits may have nothing to do with each other
        edits = [(old, new) for old, new in edits if _is_cut_off(old, all_types)]
    session = Session()
    return Changes([pair for pair in edits if _may_differ(*pair, all_types, session)], is_rewired)


def _levels(model: Model) -> list[list[Unit]]:
    """The units that read only inputs, then those that also read these, and so on."""
    depths: dict[str, int] = {}
    levels = defaultdict(list)
    for unit in map(without_zeros, model.units):
        depths[unit.name] = 1 + max((depths.get(name, 0) for name in unit.weights), default=0)
        levels[depths[unit.name]].append(unit)
    return [levels[depth] for depth in sorted(levels)]


def _take_pairs(
    olds: list[Unit], news: list[Unit], key: Callable[[Unit], Hashable]
) -> list[tuple[Unit, Unit]]:
    """Units that have the same key, which are taken out of both lists."""
    waiting = defaultdict(list)
    for new in news:
        waiting[key(new)].append(new)
    pairs = [(old, rivals.pop(0)) for old in olds if (rivals := waiting[key(old)])]
    taken = {old.name for old, _ in pairs}
    olds[:] = [old for old in olds if old.name not in taken]
    news[:] = [new for rest in waiting.values() for new in rest]
    return pairs


def _signs(unit: Unit) -> Hashable:
    return frozenset((name, weight > 0) for name, weight in unit.weights.items())


def _in_the_order_of(old: Unit, new: Unit) -> Unit:
    return Unit(old.name, {name: new.weights[name] for name in old.weights}, new.threshold)


def _is_cut_off(unit: Unit, types: Types) -> bool:
    return [types[name] for name in unit.weights] in (["integer"], ["real"])


def _may_differ(old: Unit, new: Unit, types: Types, session: Session) -> bool:
    """Learning twice often gives other weights for the very same function."""
    sources = {name: session.fresh(types[name]) for name in old.weights}
    with session.supposing(session.fires(old, sources) != session.fires(new, sources)):
        try:
            return session.solve(effort=_EFFORT_FOR_A_UNIT) is not None
        except Unfinished:
            return True
