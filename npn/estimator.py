"""The learner as a scikit-learn classifier."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from npn.errors import InvalidInput
from npn.extras import optional
from npn.learner.run import learn

if not TYPE_CHECKING:
    optional("sklearn", "scikit-learn")

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

__all__ = ["NetworkClassifier"]


class NetworkClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A nonoverlapping network that imitates `oracle`: a fitted classifier, or a batch function.

    The oracle is given rows as `fit` receives them, so in a pipeline it sees transformed ones.
    `y` is optional, and must be the oracle's own labels. The other parameters are `npn.learn`'s.
    After fitting, `network_` and `result_` hold the outcome; the network's 1 is `classes_[1]`.
    """

    def __init__(
        self,
        oracle: Any = None,
        *,
        refine: bool = False,
        max_queries: int | None = None,
        timeout: float | None = None,
    ) -> None:
        self.oracle = oracle
        self.refine = refine
        self.max_queries = max_queries
        self.timeout = timeout

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params(deep=False))  # a cloned oracle would be unfitted

    def fit(self, X: Any, y: Any = None) -> Self:
        checked = validate_data(self, X)
        rows = X if hasattr(self, "feature_names_in_") else checked
        predict = getattr(self.oracle, "predict", self.oracle)
        if not callable(predict):
            raise InvalidInput("the oracle must be a fitted classifier, or a function of a batch")
        seen = np.asarray(predict(rows) if y is None else y)
        classes = np.unique(getattr(getattr(predict, "__self__", None), "classes_", seen))
        if set(classes.tolist()) <= {0, 1}:
            classes = np.array([0, 1], classes.dtype)
        if len(classes) != 2:
            raise InvalidInput(f"a network tells two classes apart, but there are {len(classes)}")

        def as_bits(labels: object) -> NDArray[np.bool_]:
            if not np.isin(array := np.asarray(labels), classes).all():
                raise InvalidInput(f"a label is neither of the classes {classes.tolist()}")
            return np.asarray(array == classes[1])

        self.result_ = learn(
            rows,
            lambda batch: as_bits(predict(batch)),
            as_bits(seen),
            refine=self.refine,
            max_queries=self.max_queries,
            timeout=self.timeout,
        )
        self.classes_, self.network_ = classes, self.result_.network
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        checked = validate_data(self, X, reset=False)
        is_named = hasattr(self, "feature_names_in_") and hasattr(X, "columns")
        return np.asarray(self.classes_[self.network_.predict(X if is_named else checked)])
