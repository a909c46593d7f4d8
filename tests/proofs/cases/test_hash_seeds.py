"""The same seed draws the same cases in every process, though Python orders its sets by chance."""

import os
import subprocess
import sys

DRAW = """
from npn_proofs.cases.construction import instances
from npn_proofs.engines.drawing import draw_until
from npn_spec import catalog

def show(case):
    choices = {k: sorted(v) if isinstance(v, frozenset) else v for k, v in case.choices.items()}
    print(case.tree.network, sorted(case.tree.strict), choices)

statement = catalog.find(catalog.built_in_claims(), "hgm.lemma-10").statement
draw_until(instances(statement, "real"), show, lambda: False, seed=0, draws=30)
"""


def drawn_with(hash_seed):
    environment = os.environ | {"PYTHONHASHSEED": hash_seed}
    return subprocess.check_output([sys.executable, "-c", DRAW], env=environment, text=True)


def test_the_cases_do_not_depend_on_the_order_of_sets():
    first = drawn_with("1")
    assert first.count("output:") == 30
    assert drawn_with("2") == first
