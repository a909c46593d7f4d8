"""The learner as a scikit-learn classifier."""

from __future__ import annotations

import warnings
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from npn.data.containers import exact_array
from npn.data.forms import written
from npn.data.labels import as_bits, as_labels, two_classes
from npn.data.table import Table
from npn.extras import optional
from npn.learner.frugal.loop import Frugal
from npn.learner.run import Limits, learn_table
from npn.oracles.binding import bind_given
from npn.oracles.black_box import checked
from npn.oracles.classes import Classes
from npn.oracles.fitted import model_classes

if not TYPE_CHECKING:
    optional("sklearn", "scikit-learn")  # if it is missing, say how to install it

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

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

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.target_tags.required = False  # the oracle gives the labels
        return tags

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
        rows = self._checked(X, reset=True)
        found = Classes()
        warn = partial(warnings.warn, stacklevel=2)
        binding = bind_given(rows, self.oracle, warn, classes=found, for_learning=True)

        def predict(cells: Table) -> NDArray[Any]:
            positions = binding.black_box(cells)
            return np.asarray(np.array(found.found)[positions])

        labels = predict(written(binding.table, binding.handover.forms)) if y is None else y
        labels = column_or_1d(labels, warn=y is not None)
        check_classification_targets(labels)
        classes = model_classes(self.oracle)
        if classes is None:
            classes = two_classes(labels)
        self.result_ = learn_table(
            binding.table,
            lambda cells: checked(as_bits(predict(cells), classes), cells, None),
            as_labels(as_bits(labels, classes), binding.sample.height),
            identity=binding.identity,
            handover=binding.handover,
            method=Frugal(refine=bool(self.refine)),
            limits=Limits(max_queries=self.max_queries, timeout=self.timeout),
        )
        self.classes_, self.network_ = classes, self.result_.network
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Classify rows by the network alone, without the oracle.

        Args:
            X: Rows with the columns that `fit` was given.

        Returns:
            One of `classes_` for each row.
        """
        check_is_fitted(self)
        return np.asarray(self.classes_[self.network_.predict(self._checked(X, reset=False))])

    def _checked(self, X: Any, *, reset: bool) -> Any:
        """The rows in their own types, once scikit-learn has noted or compared their columns."""
        is_frame = hasattr(X, "columns")
        rows = validate_data(self, X, reset=reset, skip_check_array=is_frame)
        if is_frame and not hasattr(self, "feature_names_in_") and not reset:
            return np.asarray(rows, object)  # the network's inputs go by position
        # Its conversion to floats would change a `Decimal` or a large integer.
        own = exact_array(X) if isinstance(X, list | tuple) else X
        return own if getattr(own, "dtype", None) == np.object_ else rows
