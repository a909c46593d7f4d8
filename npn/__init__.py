"""Threshold networks with exact weights, and a learner for the nonoverlapping ones."""

from npn.errors import Evidence, InvalidInput, NotRepresentable, NpnError, OracleError, Undecided
from npn.fitting.evidence import check_evidence
from npn.formats.circuits import load_circuit
from npn.formats.exports import export
from npn.learner.exact import learn_exactly
from npn.learner.guarantee import HeldOut
from npn.learner.pac import learn_pac, sample_size
from npn.learner.run import Result, learn
from npn.network.model import Network, load
from npn.network.normal_form import NormalForm, monotone_normal_form
from npn.network.parts import Input, Unit

__all__ = [
    "Evidence",
    "HeldOut",
    "Input",
    "InvalidInput",
    "Network",
    "NormalForm",
    "NotRepresentable",
    "NpnError",
    "OracleError",
    "Result",
    "Undecided",
    "Unit",
    "check_evidence",
    "export",
    "learn",
    "learn_exactly",
    "learn_pac",
    "load",
    "load_circuit",
    "monotone_normal_form",
    "sample_size",
]
