"""Importing a user's code, with its own neighbours and no one else's."""

import pickle
import sys
from pathlib import Path

import pytest

from npn.deadline import OutOfTime
from npn.formats.python_code import OwnImports, error_text, load_object
from tests.refusals import refused, refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each])
    before = set(sys.modules)
    yield
    for name in sys.modules.keys() - before:
        if name.startswith(("users_", "_npn_user_")):
            del sys.modules[name]


def write(name, text=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def test_a_file_finds_its_neighbours_after_the_real_modules(here):
    write("in/users_rates.py", "RATE = 5")
    write("in/a.py", "from users_rates import RATE\nclass Card:\n def rate(): return RATE")
    rates = [load_object("in/a.py:Card.rate") for _ in range(2)]
    assert pickle.loads(pickle.dumps(rates[1]))() == 5
    assert sys.path.index(str(here.resolve() / "in")) == len(sys.path) - 1


def test_a_module_is_found_from_the_working_folder():
    write("users_package/rules.py", "class Model:\n predict = 5\nmodel = Model()")
    write("elsewhere/package/__init__.py", "model = abs")
    Path("users_link").symlink_to("elsewhere/package")
    assert load_object("users_link:model") is abs
    assert load_object("users_package.rules:model").predict == 5


@pytest.mark.parametrize(
    ("reference", "code", "cause"),
    [
        ("a.py", "", "name the function"),
        ("a.py:", "", "name the function"),
        ("b.py:f", "", "b.py: No such file"),
        ("a.py:f", "", "no 'f'"),
        ("a.py:f", "f = 1", "not a function"),
        ("a.py:f", "raise SystemExit(0)", "SystemExit: 0"),
    ],
)
def test_what_names_no_function_is_refused(reference, code, cause):
    write("a.py", code)
    with refused_naming(cause):
        load_object(reference)


def test_an_error_has_the_last_line_of_the_users_file():
    write("a.py", "import json\ndef f():\n json.dumps(f)\ndef g(): f()\ng()")
    with refused_naming("TypeError: ", "serializable (line 3)"):
        load_object("a.py:f")
    write("a.py", "raise KeyError")
    with refused("importing a.py raised KeyError (line 1)"):
        load_object("a.py:f")
    assert error_text(ValueError("bad"), "a.py") == "ValueError: bad"


def test_an_import_that_runs_out_of_time_is_not_blamed():
    write("a.py", "from npn.deadline import OutOfTime\nraise OutOfTime")
    with pytest.raises(OutOfTime):
        load_object("a.py:f")


VERSION = """
import users_library, users_rates, users_tables.limits
import sys, types
sys.modules["users_without_a_file"] = types.ModuleType("users_without_a_file")

def numbers():
    import users_late, users_rates, users_tables.limits
    users_rates.calls += 1
    return users_rates.calls, users_tables.limits.LIMIT, users_late.LATE
"""


def test_two_versions_keep_their_own_neighbours_and_share_the_libraries(here):
    write("site/users_library.py")
    write("site/users_tables/shared.py")  # a package may lie in several folders
    sys.path.append(str(here / "site"))
    path, versions = list(sys.path), []
    for number in (10, 20):
        write(f"{number}/a.py", VERSION)
        write(f"{number}/users_rates.py", f"calls = {number}")
        write(f"{number}/users_late.py", f"LATE = {number}")
        write(f"{number}/users_tables/limits.py", f"LIMIT = {number}")
        with (own := OwnImports())():
            versions.append((number, own, load_object(f"{number}/a.py:numbers")))
    library = sys.modules["users_library"]
    for calls in (1, 2):
        for number, own, numbers in versions:
            with own():
                assert numbers() == (number + calls, number, number)
    assert sys.path == path
    assert sys.modules["users_library"] is library
    left = {name for name in sys.modules if name.startswith("users_")}
    assert left == {"users_library", "users_without_a_file"}
