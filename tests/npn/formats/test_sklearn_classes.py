"""A subclass is read as the library's class only if it predicts as that does."""

import pytest

from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.sklearn_classes import known_class

pytestmark = pytest.mark.trusted


class Ridge:
    __module__ = "sklearn.linear_model"
    alpha = 1

    def predict(self): ...
    def fit(self): ...
    def partial_fit(self): ...
    def get_params(self): ...
    def set_params(self): ...
    def score(self): ...


def subclass(**members):
    return type("Mine", (Ridge,), members)()


def test_a_subclass_may_fit_and_show_itself_otherwise_and_have_more():
    class Mine(Ridge):
        alpha = 2

        def __init__(self): ...
        def __repr__(self): ...
        def fit(self): ...
        def partial_fit(self): ...
        def get_params(self): ...
        def set_params(self): ...
        def score(self): ...
        def plot(self): ...

    assert known_class(Mine(), ["Ridge"], "step") == "Ridge"


@pytest.mark.parametrize("code", [abs, property(abs), classmethod(abs)])
def test_a_subclass_may_not_predict_otherwise(code):
    with pytest.raises(Unreadable, match="its own predict"):
        known_class(subclass(predict=code), ["Ridge"], "step")


def test_nor_may_one_object():
    patched = Ridge()
    patched.predict = abs
    with pytest.raises(Unreadable, match="its own predict"):
        known_class(patched, ["Ridge"], "step")


def test_a_class_must_be_known_and_be_the_librarys():
    for given, known in [(Ridge(), ["Lasso"]), (type("Ridge", (), {})(), ["Ridge"])]:
        with pytest.raises(Unreadable, match="the step Ridge"):
            known_class(given, known, "step")
