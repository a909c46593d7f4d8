import inspect

from tests import reference, surface


def test_the_page_is_what_the_docstrings_say():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run `make reference`"


def test_the_page_has_one_entry_to_each_public_name():
    public = surface.public_objects()
    names = [name for name in public if name[0] != "<" and not inspect.ismodule(public[name])]
    assert reference.page().count("\n- `") == len(names)


def test_an_entry_has_the_parameters_and_the_first_sentence():
    def learn(rows, *more, seed=0):
        """Learn from `rows`, as
        `npn.learn` does. It may fail.

        Args:
            rows: A table.
        """

    assert reference.entry("learn", learn) == (
        "- `learn(rows, *more, seed)`: Learn from `rows`, as `npn.learn` does."
    )
