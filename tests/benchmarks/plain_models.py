"""What one would write first for z3, and for CBC with big-M, with a time limit."""

import time

import numpy as np
import pulp
import z3

from tests.support import cube

LIMIT = 30
_WEIGHT = 100


class TooSlow(Exception):
    pass


def _z3_answer(solver, *assumptions):
    solver.set("timeout", 1000 * LIMIT)
    if (answer := solver.check(*assumptions)) == z3.unknown:
        raise TooSlow
    return answer == z3.sat


def _dot(weights, row):
    return z3.Sum([w * z3.RealVal(str(x)) for w, x in zip(weights, [*row, 1], strict=True) if x])


def _z3_two_units(rows, name, is_cascade):
    first, second = (z3.RealVector(f"{name}{k}", rows.shape[1] + 1) for k in "12")
    chain = z3.Real(name)
    outputs = [
        _dot(second, row) + z3.If(_dot(first, row) >= 0, chain, 0) >= 0
        if is_cascade
        else z3.And(_dot(first, row) >= 0, _dot(second, row) >= 0)
        for row in rows
    ]
    return outputs, [*first, *second, chain]


def z3_cascade(rows, labels):
    solver, (outputs, _) = z3.Solver(), _z3_two_units(rows, "c", True)
    solver.add([y == bool(label) for y, label in zip(outputs, labels, strict=True)])
    return _z3_answer(solver)


def z3_sparse(rows, labels):
    solver, weights = z3.Optimize(), z3.RealVector("w", rows.shape[1] + 1)
    solver.add([(_dot(weights, r) >= 0) == bool(y) for r, y in zip(rows, labels, strict=True)])
    for weight in weights[:-1]:
        solver.add_soft(weight == 0)
    _z3_answer(solver)
    return sum(z3.is_true(solver.model().eval(weight != 0, True)) for weight in weights[:-1])


def z3_nonzero(net):
    solver, values = z3.Solver(), {name: z3.Bool(name) for name in net.names}
    for unit in net.units:
        total = z3.Sum([z3.If(values[s], int(w), 0) for s, w in unit.weights.items()])
        values[unit.name] = total >= int(unit.threshold)
    return _z3_answer(solver, values[net.output])


def z3_cascade_contains_quadrant(inputs):
    ours, numbers = _z3_two_units(cube(inputs), "c", True)
    theirs, _ = _z3_two_units(cube(inputs), "q", False)
    solver = z3.Solver()
    solver.add(z3.ForAll(numbers, z3.Or([a != b for a, b in zip(ours, theirs, strict=True)])))
    return not _z3_answer(solver)


def _cbc_answer(problem):
    problem.solve(pulp.COIN_CMD(path=pulp.PULP_CBC_CMD.pulp_cbc_path, msg=False, timeLimit=LIMIT))
    if problem.sol_status == pulp.LpSolutionOptimal or problem.status == pulp.LpStatusInfeasible:
        return problem.sol_status == pulp.LpSolutionOptimal
    raise TooSlow


def _sums(problem, name, rows):
    weights = [
        problem.add_variable(f"{name}{k}", -_WEIGHT, _WEIGHT) for k in range(rows.shape[1] + 1)
    ]
    return weights[:-1], [pulp.lpDot(weights, [*row, 1]) for row in rows.tolist()]


def big_m_cascade(rows, labels, is_cascade=True):
    problem, big = pulp.LpProblem(), _WEIGHT * (rows.shape[1] + 3)
    (_, first), (_, second) = (_sums(problem, name, rows) for name in "ab")
    chain = problem.add_variable("g", -_WEIGHT, _WEIGHT)
    for k, label in enumerate(labels):
        fires, sign = problem.add_variable(f"h{k}", cat="Binary"), 2 * int(label) - 1
        problem += first[k] >= 1 - big * (1 - fires)
        problem += first[k] <= big * fires - 1
        problem += sign * (second[k] + chain) >= 1 - big * (1 - fires)
        problem += sign * second[k] >= 1 - big * fires if is_cascade else fires >= int(label)
    return _cbc_answer(problem)


def big_m_sparse(rows, labels):
    problem = pulp.LpProblem()
    weights, sums = _sums(problem, "w", rows)
    used = [problem.add_variable(f"used{k}", cat="Binary") for k in range(len(weights))]
    problem += pulp.lpSum(used)
    for weight, is_used in zip(weights, used, strict=True):
        problem += weight <= _WEIGHT * is_used
        problem += weight >= -_WEIGHT * is_used
    for total, label in zip(sums, labels, strict=True):
        problem += (2 * int(label) - 1) * total >= 1
    _cbc_answer(problem)
    return round(problem.objective.value())


def big_m_nonzero(net):
    problem = pulp.LpProblem()
    names = [*net.names, *(unit.name for unit in net.units)]
    bits = {name: problem.add_variable(name, cat="Binary") for name in names}
    for unit in net.units:
        margin = pulp.lpSum(int(w) * bits[s] for s, w in unit.weights.items()) - int(unit.threshold)
        big = len(unit.weights) + 1
        problem += margin >= -big * (1 - bits[unit.name])
        problem += margin <= big * bits[unit.name] - 1
    problem += bits[net.output] == 1
    return _cbc_answer(problem)


def big_m_cascade_contains_quadrant(inputs):
    rows, start = cube(inputs), time.perf_counter()
    for labels in np.asarray(cube(2**inputs)):
        if time.perf_counter() - start > LIMIT:
            raise TooSlow
        if big_m_cascade(rows, labels, is_cascade=False) and not big_m_cascade(rows, labels):
            return False
    return True
