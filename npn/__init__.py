"""Threshold networks with exact weights, and a learner for the nonoverlapping ones.

- `load_model` reads any `Model`, and `export` writes one out.
- `Network` is a net as people write it. `load` and `load_circuit` read one.
- `learn` finds a nonoverlapping network from a sample and a black box that can be asked.
- `recover` finds the `Rule` of a black box, over raw columns, and `load_rule` reads one.
- `fit` finds a net from labelled rows alone.
- `decide` compares nets and architectures, and `reductions` has Lin and Vitter's reductions.

Only the names in `__all__` are public.
"""

from npn import decide, reductions
from npn.errors import (
    Evidence,
    InternalError,
    InvalidInput,
    NoFit,
    NotRepresentable,
    NpnError,
    OracleError,
    Undecided,
)
from npn.formats.exports import export
from npn.formats.load import load_circuit, load_model
from npn.learner.evidence import check_evidence
from npn.learner.exact import learn_exactly
from npn.learner.guarantee import HeldOut
from npn.learner.pac import learn_pac, sample_size
from npn.learner.run import Result, learn
from npn.model.model import Model
from npn.model.network.architecture import Architecture, OpenUnit, load_architecture
from npn.model.network.network import Network, load
from npn.model.network.normal_form import NormalForm, monotone_normal_form
from npn.model.rule.rule import Rule, load_rule
from npn.model.units import Input, Unit
from npn.recovery.run import Recovery, recover
from npn.training.fit import fit
from npn.training.searches import Fit
from npn.training.unions import occam_sample_size

__all__ = [
    "Architecture",
    "Evidence",
    "Fit",
    "HeldOut",
    "Input",
    "InternalError",
    "InvalidInput",
    "Model",
    "Network",
    "NoFit",
    "NormalForm",
    "NotRepresentable",
    "NpnError",
    "OpenUnit",
    "OracleError",
    "Recovery",
    "Result",
    "Rule",
    "Undecided",
    "Unit",
    "check_evidence",
    "decide",
    "export",
    "fit",
    "learn",
    "learn_exactly",
    "learn_pac",
    "load",
    "load_architecture",
    "load_circuit",
    "load_model",
    "load_rule",
    "monotone_normal_form",
    "occam_sample_size",
    "recover",
    "reductions",
    "sample_size",
]
