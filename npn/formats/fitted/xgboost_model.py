"""XGBoost's models: boosters, their scikit-learn estimators, and their JSON files."""

from __future__ import annotations

import copy
import json
import math
import re
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np

from npn.errors import InvalidInput
from npn.extras import MissingExtra, optional
from npn.files import parsing
from npn.formats.fitted.boosted import (
    Boosted,
    answers_of,
    classes_of,
    is_a,
    keep_to_one_thread,
    reading_file,
    refuse_another_predict,
)
from npn.formats.fitted.features import Feature, Unreadable
from npn.formats.fitted.xgboost_document import Document
from npn.formats.source import Source
from npn.model.library import Answers
from npn.model.model import Model
from npn.model.scores import Above, Amount, Greatest, ReadOut

_KIND = "an XGBoost model"
_JSON = re.compile(rb'"gradient_booster"\s*:\s*\{')
_BINARY = b"{L\0"
_LOGISTIC = ("binary:logistic", "reg:logistic")
_WITHOUT_A_LINK = re.compile(
    r"reg:(linear|(squared|squaredlog|absolute|pseudohuber|quantile)error)|rank:(pairwise|ndcg|map)"
)
_LINK_SLACK = Fraction(1, 2**20)
"""Margins this far apart have different probabilities in float32. The logarithm that gives a base
margin is off by less than this share of it."""


def read_xgboost(source: Source) -> Model | None:
    """The `Reader` of a booster, an estimator or a file."""
    if source.path is not None:
        if not (source.content.startswith(_BINARY) or _JSON.search(source.content)):
            return None
        with reading_file(source.path, _KIND):
            return _of_file(source)
    if is_a(source.given, "xgboost", "Booster"):
        refuse_another_predict(source.given, "xgboost")
        booster = copy.copy(source.given)
        booster.set_param("nthread", 1)  # type: ignore[attr-defined]
        document = _document_of(booster)
        boosted = _boosted(document, None, None, math.nan)
        return boosted.alone(partial(_booster_answers, booster, document.objective, None, 0.0))
    if (boosted_estimator := xgboost_estimator(source.given)) is not None:
        estimator = copy.deepcopy(source.given)  # the user may fit it anew
        keep_to_one_thread(estimator)
        return boosted_estimator.alone(partial(xgboost_answers, estimator))
    return None


def xgboost_estimator(estimator: Any) -> Boosted | None:
    """`None` if it is none of XGBoost's. `Boosted.model` puts it at the end of a pipeline."""
    if not is_a(estimator, "xgboost", "XGBModel"):
        return None
    refuse_another_predict(estimator, "xgboost")
    if not estimator.__sklearn_is_fitted__():
        raise InvalidInput(f"this {type(estimator).__name__} has not been fitted")
    document = _document_of(estimator.get_booster())
    kind = "classifier" if hasattr(estimator, "predict_proba") else "regressor"
    missing = math.nan if estimator.missing is None else float(estimator.missing)
    return _boosted(document, kind, _best_rounds(document), missing, estimator)


def xgboost_answers(estimator: Any, rows: Any) -> Answers:
    """What an estimator gives an array or a frame. Its classes are their own positions."""
    margins = estimator.predict(rows, output_margin=True, validate_features=False)
    if not hasattr(estimator, "predict_proba"):
        return answers_of(margins, None)
    classes = estimator.predict(rows, validate_features=False)
    return answers_of(margins, classes.argmax(axis=1) if classes.ndim == 2 else classes)


def _document_of(booster: Any) -> Document:
    with parsing(_KIND):
        return Document(booster.save_raw("json"))


def _of_file(source: Source) -> Model:
    """It predicts as that which has saved it: an estimator, or a booster."""
    if source.content.startswith(_BINARY):
        raise InvalidInput('this is in XGBoost\'s binary format; use save_model("model.json")')
    document = Document(source.content)
    saver = json.loads(document.attributes.get("scikit_learn", "{}"))
    kind, best = saver.get("_estimator_type"), _best_rounds(document)
    rounds = best if saver else None
    boosted = _boosted(document, kind, rounds, math.nan)
    if best is not None:
        source.warn(
            f"{source.path}: XGBoost's estimators stop at the best iteration, and its boosters do "
            f"not; this is read as the {'estimator' if saver else 'booster'} that saved it"
        )
    if not _can_load(document):
        return boosted.alone(None)
    cut_off = float(getattr(boosted.read_out, "cut_off", 0))
    return boosted.alone(_Saved(document.clean(), document.objective, rounds, cut_off))


def _can_load(document: Document) -> bool:
    """Before 3.1, XGBoost misreads the base scores of later files."""
    try:
        installed = [int(each) for each in optional("xgboost").__version__.split(".")[:2]]
    except MissingExtra:
        return False
    return installed >= max(min(document.version[:2], [3, 1]), [2, 0])


def _best_rounds(document: Document) -> int | None:
    """How many rounds early stopping has kept, if that is not all."""
    if "best_iteration" not in document.attributes:
        return None
    rounds = int(document.attributes["best_iteration"]) + 1
    spare = len(document.score_of_tree) - rounds * document.trees_per_round
    if rounds < 1 or spare < 0:
        raise InvalidInput("the best iteration is none of the model's")
    return rounds if spare else None


def _boosted(
    document: Document,
    kind: str | None,
    rounds: int | None,
    missing: float,
    estimator: object = None,
) -> Boosted:
    """`kind` is that of the estimator, if there is one."""
    read_out, bases = _read_out(document, kind, estimator), document.bases
    if document.objective in _LOGISTIC:
        if not 1e-6 < bases[0] < 1 - 1e-6:  # some versions clip it
            raise Unreadable(f"XGBoost's base_score {bases[0]}")
        one = np.float32(1)
        bases = [float(np.float32(-math.log(one / np.float32(bases[0]) - one)))]
    slack = _LINK_SLACK * (1 + abs(Fraction(bases[0]))) if read_out.classes else Fraction(0)
    scores: list[list[Any]] = [[] for _ in range(document.scores)]
    trees = zip(document.trees(), document.score_of_tree, strict=True)
    for tree, score in [*trees][: rounds and rounds * document.trees_per_round]:
        scores[score].append(tree)
    if document.has_codes and not math.isnan(missing):
        raise Unreadable(f"XGBoost's missing={missing} beside categories")
    as_seen = partial(_as_seen, float(np.float32(missing)))
    return Boosted("XGBoost", document.columns, scores, bases, read_out, "float32", slack, as_seen)


def _as_seen(missing: float, feature: Feature) -> Feature:
    rounded = feature.as_float32()
    return rounded if math.isnan(missing) else rounded.replaced({missing: math.nan})


def _read_out(document: Document, kind: str | None, estimator: object) -> ReadOut:
    objective, classifies = document.objective, kind in (None, "classifier")
    if document.scores > 1:
        if objective in ("multi:softprob", "multi:softmax") and classifies:
            return Greatest(classes_of(estimator, document.scores))
    elif _WITHOUT_A_LINK.fullmatch(objective) and kind != "classifier":
        return Amount()
    elif objective == "binary:logitraw" and classifies:
        # The estimator takes this margin for a probability.
        return Above(Fraction(1, 2) if kind else Fraction(0), classes_of(estimator, 2))
    elif (objective in ("binary:logistic", "binary:hinge") and classifies) or (
        objective == "reg:logistic" and kind == "classifier"
    ):
        return Above(Fraction(0), classes_of(estimator, 2))
    raise Unreadable(f"XGBoost's objective {objective}" + (f" in a {kind}" if kind else ""))


def _booster_answers(
    booster: Any, objective: str, rounds: int | None, cut_off: float, rows: Any
) -> Answers:
    predict = partial(
        booster.inplace_predict, rows, iteration_range=(0, rounds or 0), validate_features=False
    )
    margins = predict(predict_type="margin")
    if _WITHOUT_A_LINK.fullmatch(objective):
        return answers_of(margins, None)
    values = predict()
    if objective.startswith("multi:"):
        return answers_of(margins, values.argmax(axis=1) if values.ndim == 2 else values)
    return answers_of(margins, values > (cut_off if objective == "binary:logitraw" else 0.5))


class _Saved:
    """It asks the booster of a file, which each process loads when it first needs it."""

    def __init__(
        self, clean: bytearray, objective: str, rounds: int | None, cut_off: float
    ) -> None:
        self._clean, self._settings = clean, (objective, rounds, cut_off)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Saved, (self._clean, *self._settings)

    @cached_property
    def _booster(self) -> Any:
        return optional("xgboost").Booster({"nthread": 1}, model_file=self._clean)

    def __call__(self, rows: Any) -> Answers:
        return _booster_answers(self._booster, *self._settings, rows)
