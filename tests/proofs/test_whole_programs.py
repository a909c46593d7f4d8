"""No claim file that is false as plain Python comes out green.

A file is drawn with loops, helpers, names that change and derived rows. It is run twice: by the
audit, and by Python alone, where each claim is tried on concrete rows at the moment it is made.
"""

import json
import operator
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from npn_proofs.engines import arithmetic
from npn_proofs.engines.outcomes import Counterexample, Held
from npn_spec import catalog
from tests.support import solver

AGES = range(3, 9)
RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
numbers = st.integers(0, 12)
conditions = st.one_of(
    st.builds(
        lambda relation, bound: {"sum": {"age": 1}, "is": relation, "bound": bound},
        st.sampled_from(list(RELATIONS)),
        numbers,
    ),
    st.sampled_from([{"flag": "smoker"}, {"empty": "smoker"}]),
)
rules = st.one_of(
    conditions,
    st.builds(
        lambda a, b, how: {how: [a, b]}, conditions, conditions, st.sampled_from(["all", "any"])
    ),
)

READINGS = ["limit", "LIMITS['age']", "Settings.limit", "latest()", "history[-1]", "closure()"]
CHANGES = [
    "limit = {}",
    "LIMITS['age'] = {}",
    "Settings.limit = {}",
    "history.append({})",
    "move({})",
    "def latest(): return limit + {}",
]
HEAD = """
from npn_spec import claim
limit, LIMITS, history = 5, {"age": 5}, [5]
class Settings: limit = 5
def latest(): return limit
def enclose(value):
    def move(to):
        nonlocal value
        value = to
    return (lambda: value), move
closure, move = enclose(5)
is_young, is_old = (lambda row: row["age"] < limit), (lambda row: row["age"] >= LIMITS["age"])
def later(row): return row.setting("age", row["age"] + history[-1])
"""
values = st.sampled_from(READINGS)
rows = st.recursive(
    st.sampled_from("pq"),
    lambda row: st.one_of(
        st.builds("later({})".format, row),
        st.builds("{}.setting('age', {})".format, row, values),
        st.builds("{}.setting('smoker', {}['smoker'])".format, row, row),
        st.builds("{}.setting('smoker', {})".format, row, st.sampled_from([None, True])),
    ),
    max_leaves=2,
)
connectives = st.sampled_from(["==", "!=", "|"])
labels = st.builds("model({})".format, rows)
atoms = st.one_of(
    labels,
    st.builds("{}({})".format, st.sampled_from(["is_young", "is_old", "model.within"]), rows),
    st.builds("({}['age'] {} {})".format, rows, st.sampled_from(list(RELATIONS)), values),
    st.builds("{}.is_empty('smoker')".format, rows),
)


@st.composite
def programs(draw):
    lines = [HEAD]
    for number in range(draw(st.integers(1, 3))):
        turns = draw(st.lists(numbers, min_size=1, max_size=2))
        lines += [
            f"for turn, value in enumerate({turns}):",
            f"    {draw(st.sampled_from(CHANGES[:-1])).format('value')}",
            f"    @claim(f'my.{number}.{{turn}}', expect='proved')",
            "    def body(case):",
            f"        model = case.model('rule.json', within={{'age': {AGES[0], AGES[-1]}}})",
            "        p, q = case.row('p', of=model), case.row('q', of=model)",
            f"        case.given('premise', {draw(atoms)})",
            f"        return {draw(labels)} {draw(connectives)} {draw(atoms)}",
            draw(st.sampled_from(CHANGES)).format(draw(numbers)),
        ]
    return "\n".join(lines)


def holds(condition, row):
    match condition:
        case {"all": parts}:
            return all(holds(part, row) for part in parts)
        case {"any": parts}:
            return any(holds(part, row) for part in parts)
        case {"flag": column}:
            return row[column] is True
        case {"empty": column}:
            return row[column] is None
    return RELATIONS[condition["is"]](row["age"], condition["bound"])


class PlainRow(dict):
    def setting(self, column, value):
        return PlainRow(self | {column: value})

    def is_empty(self, column):
        return self[column] is None


class PlainCase:
    """It is its own model too."""

    def __init__(self, rule, **rows):
        self.rule, self.rows = rule, rows

    def model(self, path, within):
        return self

    def __call__(self, row):
        return holds(self.rule, row)

    def within(self, row):
        return row["age"] in AGES

    def row(self, name, of):
        return self.rows[name]

    def given(self, name, premise):
        self.premise = premise


def truths_in_plain_python(program, rule):
    every_row = [PlainRow(age=age, smoker=x) for age in AGES for x in (False, True, None)]
    truths = {}

    def claim(id, expect):
        def try_now(body):
            cases = [PlainCase(rule, p=p, q=q) for p, q in product(every_row, repeat=2)]
            truths[id] = all(body(case) or not case.premise for case in cases)

        return try_now

    exec(program.replace("from npn_spec import claim", ""), {"claim": claim})
    return truths


def test_a_claim_is_refuted_just_if_it_is_false_as_plain_python(tmp_path_factory):
    seen = set()

    @settings(max_examples=80)
    @given(programs(), rules)
    def check(program, rule):
        folder = tmp_path_factory.mktemp("program")
        fields = [
            {"name": "age", "type": "integer"},
            {"name": "smoker", "type": "boolean", "may_be_empty": True},
        ]
        document = {"fields": fields, "cases": [{"class": True, "when": rule}], "otherwise": False}
        (folder / "rule.json").write_text(
            json.dumps({"format": "npn-rule", "version": 1} | document)
        )
        (folder / "claims.py").write_text(program)
        outcomes = {
            claim.id: type(arithmetic.prove(claim.statement, solver()))
            for claim in catalog.claims_from([folder / "claims.py"])
        }
        is_not_refuted = {id: outcome is not Counterexample for id, outcome in outcomes.items()}
        assert is_not_refuted == truths_in_plain_python(program, rule)
        seen.update(outcomes.values())

    check()
    assert seen >= {Held, Counterexample}
