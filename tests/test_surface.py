"""A program written against a release keeps working. No data/frozen/surface-N.json ever changes."""

import json

import pytest

from tests import surface
from tests.support import DATA

NEEDS_NO_ARGUMENT = ("VAR_POSITIONAL", "VAR_KEYWORD")


@pytest.fixture(params=sorted(DATA.glob("frozen/surface-*.json")), ids=lambda path: path.stem)
def release(request):
    return json.loads(request.param.read_text())


def accepts_every_call(today, released):
    """Whether each call that fitted the released parameters fits today's, and means the same."""
    positional = [each for each in released if each[1] != "KEYWORD_ONLY"]
    added = [each for each in today if each not in released]
    return (
        today[: len(positional)] == positional
        and all(each in today for each in released)
        and all(len(each) == 3 or each[1] in NEEDS_NO_ARGUMENT for each in added)
    )


def test_every_released_name_takes_its_released_arguments(release):
    today = surface.python_surface()
    assert release["python"].keys() - today.keys() == set()
    called = {name: released for name, released in release["python"].items() if released}
    assert [name for name in called if not accepts_every_call(today[name], called[name])] == []


@pytest.mark.parametrize(
    ("changed", "is_compatible"),
    [
        (lambda rows, seed=0, *, names=None, more=1: None, True),
        (lambda rows, seed=0, more=1, *, names=None: None, True),
        (lambda table, seed=0, *, names=None: None, False),
        (lambda rows, more=1, seed=0, *, names=None: None, False),
        (lambda rows, seed=1, *, names=None: None, False),
        (lambda rows, *, seed=0, names=None: None, False),
        (lambda rows, seed=0: None, False),
        (lambda rows, seed=0, *, names=None, more: None, False),
    ],
)
def test_a_change_that_breaks_a_call_is_noticed(changed, is_compatible):
    released = surface.parameters(lambda rows, seed=0, *, names=None: None)
    assert accepts_every_call(surface.parameters(changed), released) == is_compatible


def test_every_released_command_line_is_accepted(release):
    today, released = surface.command_surface(), release["commands"]
    assert released.keys() - today.keys() == set()
    for name, then in released.items():
        assert today[name].get("flag") == then.get("flag"), name
        assert set(today[name].get("choices", [])) >= set(then.get("choices", [])), name
    commands = {name.rpartition(" ")[0] for name in released}
    for name, now in today.items():
        if now["required"] and name.rpartition(" ")[0] in commands:
            assert released[name]["required"], name


def test_every_released_claim_has_its_premises(release):
    today = surface.claim_surface()
    assert {id: today.get(id) for id in release["claims"]} == release["claims"]
