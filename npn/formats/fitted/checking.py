"""Holding a model that has been read against the library that fitted it."""

from __future__ import annotations

from itertools import islice

import numpy as np

from npn.data.table import cell_text, first_true
from npn.errors import NpnError
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.probes import probes_of
from npn.model.model import Model

ROWS = 600


def check_against_library(model: Model, rows: int = ROWS) -> None:
    """Refuse the model if its library, where that is at hand, answers one of some rows otherwise.

    The rows reach a split, and there lie at its cut-off, at the doubles beside it, are empty, or
    have an unseen category. They are the same at each load.
    """
    library = model.library
    if library is None or library.ask is None:
        return
    probes = list(islice(probes_of(model), rows))
    cells = {name: np.array([row[name] for row in probes], object) for name in model.names}
    table = model.schema.table(cells, len(probes))
    try:
        answers = library.ask(cells)
    except (NpnError, MemoryError):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise Unreadable(f"a model on which {library.name} fails ({cause})") from error
    scores, errors = model.evaluator.scores(table)
    is_wrong = np.ones(table.height, np.bool_)
    if answers.scores.shape == scores.shape:
        is_near = abs(answers.scores - scores) <= errors + library.errors(table)
        is_wrong[:] = ~is_near.all(axis=0)
    if model.classes:
        positions, is_close = model.likely_positions(table, scores, errors)
        is_wrong |= ~is_close & (positions != answers.positions)
    if (wrong := first_true(is_wrong)) is not None:
        row = ", ".join(f"{name}={cell_text(cell)}" for name, cell in probes[wrong].items())
        raise Unreadable(f"a model to which {library.name} gives another answer than npn at {row}")
