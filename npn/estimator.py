"""The learner as a scikit-learn classifier."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from npn.data.table import Bits
from npn.errors import InvalidInput
from npn.extras import optional
from npn.learner.run import learn

if not TYPE_CHECKING:
    optional("sklearn", "scikit-learn")  # if it is missing, say how to install it

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

__all__ = ["NetworkClassifier"]


class NetworkClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier that imitates another one with a nonoverlapping network.

    Args:
        oracle: A fitted classifier of two classes, or a function that labels a batch of rows. It is
            given rows as `fit` receives them, so in a pipeline it sees transformed ones.
        refine: Whether to ask about values between those seen, as in `npn.learn`.
        max_queries: The most rows that the learner may ask the oracle about.
        timeout: The most seconds to spend on learning.

    Attributes:
        classes_: After `fit`, the two classes. The network's 1 is the second.
        network_: After `fit`, the network.
        result_: After `fit`, all that `npn.learn` returned.

    Example:
        >>> import numpy as np
        >>> from npn.estimator import NetworkClassifier
        >>> def verdict(batch):
        ...     return np.where(batch[:, 0] >= 18, "adult", "child")
        >>> model = NetworkClassifier(verdict, refine=True).fit([[5], [12], [30], [70]])
        >>> print(model.network_)
        u1 = x0 <= 17
        output: u1
        >>> model.predict([[17], [18]]).tolist()
        ['child', 'adult']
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
        """Learn a network that agrees with the oracle on a sample.

        Args:
            X: The sample: a 2-D array-like or a data frame.
            y: The oracle's own labels for it, if they are known; not those that it was trained on.

        Returns:
            This estimator.

        Raises:
            InvalidInput: There is no oracle, or there are not two classes. Whatever `npn.learn`
                raises is raised here too.
        """
        checked = validate_data(self, X)
        rows = X if hasattr(self, "feature_names_in_") else checked  # a frame keeps its names
        predict = getattr(self.oracle, "predict", self.oracle)
        if not callable(predict):
            raise InvalidInput("the oracle must be a fitted classifier, or a function of a batch")
        labels = np.asarray(predict(rows) if y is None else y)
        classes = _two_classes(predict, labels)
        self.result_ = learn(
            rows,
            lambda batch: _is_second_class(predict(batch), classes),
            _is_second_class(labels, classes),
            refine=self.refine,
            max_queries=self.max_queries,
            timeout=self.timeout,
        )
        self.classes_ = classes
        self.network_ = self.result_.network
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Classify rows by the network alone, without the oracle.

        Args:
            X: Rows with the columns that `fit` was given.

        Returns:
            One of `classes_` for each row.
        """
        check_is_fitted(self)
        checked = validate_data(self, X, reset=False)
        is_named = hasattr(self, "feature_names_in_") and hasattr(X, "columns")
        bits = self.network_.predict(X if is_named else checked)
        return np.asarray(self.classes_[bits])


def _two_classes(predict: Callable[[Any], Any], labels: NDArray[Any]) -> NDArray[Any]:
    """Those of the classifier that `predict` is a method of, or else those among the labels."""
    classifier = getattr(predict, "__self__", None)
    classes = np.unique(getattr(classifier, "classes_", labels))
    if set(classes.tolist()) <= {0, 1}:  # a sample may show only one of them
        classes = np.array([0, 1], classes.dtype)
    if len(classes) != 2:
        raise InvalidInput(f"a network tells two classes apart, but there are {len(classes)}")
    return np.asarray(classes)


def _is_second_class(labels: object, classes: NDArray[Any]) -> Bits:
    array = np.asarray(labels)
    if not np.isin(array, classes).all():
        raise InvalidInput(f"a label is neither of the classes {classes.tolist()}")
    return np.asarray(array == classes[1])
