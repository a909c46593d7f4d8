"""Learns a monotone read-once formula of ANDs and ORs, by queries alone.

A minterm is a smallest set of inputs whose ones make the formula true, and a maxterm one whose
zeros make it false. Any minterm and maxterm share just one input. Two inputs meet at an AND exactly
if some minterm holds both, and from those pairs the formula is rebuilt from the top down.
"""

from itertools import combinations

import npn


def smallest(works, members):
    """A subset that still works, and from which no member can be dropped."""
    for x in sorted(members):
        if works(members - {x}):
            members = members - {x}
    return members


def terms(is_true, everything):
    """For each input that matters, a minterm and a maxterm that meet in it."""

    def is_false(zeros):
        return not is_true(everything - zeros)

    if is_true(frozenset()) or not is_true(everything):
        return {}
    minterms, maxterms, waiting = {}, {}, []

    def note(term, own, is_minterm):
        for x in sorted(term - own.keys()):
            own[x] = term
            waiting.append((x, term, is_minterm))

    note(smallest(is_true, everything), minterms, True)
    while waiting:
        x, term, is_minterm = waiting.pop()
        if is_minterm:
            note(smallest(is_false, (everything - term) | {x}), maxterms, False)
        else:
            note(smallest(is_true, (everything - term) | {x}), minterms, True)
    return {x: (minterms[x], maxterms[x]) for x in sorted(minterms)}


def and_pairs(is_true, everything, found):
    """The pairs of inputs that meet at an AND. Those at an OR lie in a maxterm together."""
    pairs = set()
    for x, y in combinations(found, 2):
        ones = (everything - found[x][1] - found[y][1]) | {x, y}
        if is_true(ones) and not is_true(ones - {x}) and not is_true(ones - {y}):
            pairs |= {(x, y), (y, x)}
    return pairs


def parts(inputs, are_joined):
    """The connected parts of a graph."""
    found = []
    for x in inputs:
        joined = [part for part in found if any(are_joined(x, y) for y in part)]
        merged = sorted([x, *(y for part in joined for y in part)])
        found = [part for part in found if part not in joined] + [merged]
    return found


def formula(inputs, pairs):
    """An input's column, or a gate as ("and" or "or", its branches, all the inputs below it)."""
    if len(inputs) == 1:
        return inputs[0]
    kind, branches = "or", parts(inputs, lambda x, y: (x, y) in pairs)
    if len(branches) == 1:
        kind, branches = "and", parts(inputs, lambda x, y: (x, y) not in pairs)
    return kind, [formula(branch, pairs) for branch in branches], inputs


def gates(rows, oracle):
    """Each gate of the learned formula, after those below it; or the formula, if it has none."""
    width = rows.shape[1]
    everything = frozenset(range(width))

    def is_true(ones):
        return bool(oracle([[int(x in ones) for x in range(width)]])[0])

    def walk(node):
        if isinstance(node, int):
            return []
        return [*(gate for branch in node[1] for gate in walk(branch)), node]

    found = terms(is_true, everything)
    if len(found) < 2:
        return [("or" if found or not is_true(everything) else "and", list(found), list(found))]
    return walk(formula(list(found), and_pairs(is_true, everything, found)))


def learn(rows, oracle):
    units, names = [], {}
    for kind, branches, below in gates(rows, oracle):
        sources = [f"x{b}" if isinstance(b, int) else names[tuple(b[2])] for b in branches]
        names[tuple(below)] = name = f"u{len(units) + 1}"
        units.append(
            npn.Unit(name, dict.fromkeys(sources, 1), len(sources) if kind == "and" else 1)
        )
    inputs = [npn.Input(f"x{k}", "boolean") for k in range(rows.shape[1])]
    return npn.Network(inputs, units, units[-1].name)
