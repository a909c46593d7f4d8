"""scikit-learn's own checks of the estimator."""

import numpy as np
import pytest
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

from npn.estimator import NetworkClassifier

CANNOT_APPLY = {
    "check_classifiers_train": "it scores against invented labels, and the oracle gives others",
    "check_classifiers_one_label": "it expects one invented label back, and the oracle gives two",
}


class IsLarge:
    def __call__(self, rows):
        return (np.asarray(rows)[:, 0] > 0.5) * 1

    def __repr__(self):
        return "is_large"  # it is part of each test's id, which an address would keep changing


is_large = IsLarge()


class GivenTrueLabels(NetworkClassifier):
    """`y` must be the oracle's labels, so these replace the bits that a check invents."""

    def fit(self, X, y=None):
        rows = np.asarray(self._checked(X, reset=True))
        are_bits = y is not None and set(np.asarray(y).ravel().tolist()) <= {0, 1, 2}
        if are_bits and len(np.unique(np.asarray(y))) <= 2 and len(np.asarray(y)) == len(rows):
            y = is_large(rows).reshape(np.asarray(y).shape)
        return super().fit(X, y)


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [GivenTrueLabels(is_large)], expected_failed_checks=lambda _: CANNOT_APPLY, xfail_strict=True
)
def test_the_estimator_passes(estimator, check):
    check(estimator)


def test_the_tags_say_two_classes_and_no_need_of_labels():
    tags = get_tags(NetworkClassifier())
    assert (tags.classifier_tags.multi_class, tags.target_tags.required) == (False, False)
