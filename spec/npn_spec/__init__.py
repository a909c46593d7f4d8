"""What the papers claim, written so that engines can check it and people can read it."""

from npn_spec.claims import claim
from npn_spec.language.case import Case
from npn_spec.language.logic import Truth
from npn_spec.language.naming import named
from npn_spec.language.networks import ONES, ZEROS
from npn_spec.language.quantifiers import count_assignments, some_assignment, some_inputs
from npn_spec.run_claims import Check, run_claim
from npn_spec.tasks import Task

__all__ = [
    "ONES",
    "ZEROS",
    "Case",
    "Check",
    "Task",
    "Truth",
    "claim",
    "count_assignments",
    "named",
    "run_claim",
    "some_assignment",
    "some_inputs",
]
