"""LightGBM's models: boosters, their scikit-learn estimators, and their text files."""

from __future__ import annotations

import copy
import re
import warnings
from fractions import Fraction
from functools import cached_property, partial
from importlib.util import find_spec
from typing import Any

from npn.errors import InvalidInput
from npn.extras import optional
from npn.files import parsing
from npn.formats.fitted.boosted import (
    Boosted,
    answers_of,
    classes_of,
    is_a,
    reading_file,
    refuse_another_predict,
)
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.lightgbm_text import Text
from npn.formats.source import Source
from npn.model.library import Answers
from npn.model.model import Model
from npn.model.scores import Above, Amount, Greatest, ReadOut

_KIND = "a LightGBM model"
_START = re.compile(rb"tree\r?\nversion=")
_WITHOUT_A_LINK = re.compile("regression(_l1)?|huber|fair|quantile|mape|lambdarank|rank_xendcg")
_LINK_SLACK = Fraction(1, 2**48)
"""Arguments this far apart have different probabilities in float64."""


def read_lightgbm(source: Source) -> Model | None:
    """The `Reader` of a booster, an estimator or a file."""
    if source.path is not None:
        if not _START.match(source.content):
            return None
        with reading_file(source.path, _KIND):
            text = Text(source.content.decode())
            saved = _Saved(text.clean(_objective(text))) if find_spec("lightgbm") else None
            ask = None if saved is None else partial(_saved_answers, saved, text.objective)
            return _boosted(text).alone(ask)
    if is_a(source.given, "lightgbm", "Booster"):
        refuse_another_predict(source.given, "lightgbm")
        own = source.given.model_to_string()  # type: ignore[attr-defined]
        text = _text_of(own)
        return _boosted(text).alone(partial(_saved_answers, _Saved(own), text.objective))
    if (boosted := lightgbm_estimator(source.given)) is not None:
        return boosted.alone(partial(lightgbm_answers, copy.deepcopy(source.given)))
    return None


def lightgbm_estimator(estimator: Any, *, is_sparse: bool = False) -> Boosted | None:
    """`None` if it is none of LightGBM's. `Boosted.model` puts it at the end of a pipeline."""
    if not is_a(estimator, "lightgbm", "LGBMModel"):
        return None
    refuse_another_predict(estimator, "lightgbm")
    if not estimator.__sklearn_is_fitted__():
        raise InvalidInput(f"this {type(estimator).__name__} has not been fitted")
    if estimator.get_params().get("pred_early_stop"):
        raise Unreadable("LightGBM's pred_early_stop")
    text = _text_of(
        estimator.booster_.model_to_string()
    )  # up to the best iteration, as it predicts
    boosted = _boosted(text, estimator, is_sparse=is_sparse)
    if bool(boosted.read_out.classes) != hasattr(estimator, "predict_proba"):
        raise Unreadable(f"LightGBM's objective {text.objective} in {type(estimator).__name__}")
    return boosted


def lightgbm_answers(estimator: Any, rows: Any) -> Answers:
    """What an estimator gives an array or a frame."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "X does not have valid feature names")
        given = estimator.predict(rows, num_threads=1)
        if not hasattr(estimator, "predict_proba"):
            return answers_of(given, None)
        margins = estimator.predict(rows, raw_score=True, num_threads=1)
    return answers_of(margins, (given[:, None] == estimator.classes_).argmax(axis=1))


def _text_of(content: str) -> Text:
    with parsing(_KIND):
        return Text(content)


def _boosted(text: Text, estimator: object = None, *, is_sparse: bool = False) -> Boosted:
    """A random forest divides its sum only on the way to a prediction, so not in a raw margin."""
    read_out, trees = _read_out(text, estimator), text.trees(is_sparse=is_sparse)
    rounds = len(trees) // text.scores if text.is_averaged else 1
    slack = _LINK_SLACK * rounds / Fraction(_steepness(text)) if read_out.classes else Fraction(0)
    if rounds > 1 and not read_out.classes:
        trees = [x._replace(values=[Fraction(value) / rounds for value in x.values]) for x in trees]
    scores = [trees[position :: text.scores] for position in range(text.scores)]
    return Boosted("LightGBM", text.columns, scores, (), read_out, "float64", slack)


def _read_out(text: Text, estimator: object) -> ReadOut:
    if text.objective == "multiclass" and text.options == [f"num_class:{text.scores}"]:
        return Greatest(classes_of(estimator, text.scores))
    if text.objective == "binary" and text.scores == 1:
        return Above(Fraction(0), classes_of(estimator, 2))
    if _WITHOUT_A_LINK.fullmatch(text.objective) and text.scores == 1 and not text.options:
        return Amount()
    raise Unreadable(f"LightGBM's objective {' '.join([text.objective, *text.options])}")


def _steepness(text: Text) -> float:
    """The factor by which a margin goes into its probability."""
    if text.objective != "binary":
        return 1.0
    (option,) = text.options
    sigmoid = float(option.removeprefix("sigmoid:"))
    if not 1e-30 < sigmoid < 1e30:
        raise Unreadable(f"LightGBM's sigmoid {sigmoid}")
    return sigmoid


def _objective(text: Text) -> str:
    """One that predicts as the text's does."""
    if text.objective == "binary":
        return f"binary sigmoid:{_steepness(text)}"
    return f"multiclass num_class:{text.scores}" if text.objective == "multiclass" else "regression"


class _Saved:
    """The booster of a text, which each process loads when it first needs it."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __reduce__(self) -> tuple[Any, ...]:
        return _Saved, (self._text,)

    @cached_property
    def booster(self) -> Any:
        return optional("lightgbm").Booster(model_str=self._text)


def _saved_answers(saved: _Saved, objective: str, rows: Any) -> Answers:
    predict = partial(saved.booster.predict, rows, num_threads=1, verbose=-1)
    given = predict()
    if _WITHOUT_A_LINK.fullmatch(objective):
        return answers_of(given, None)
    positions = given > 0.5 if objective == "binary" else given.argmax(axis=1)
    return answers_of(predict(raw_score=True), positions)
