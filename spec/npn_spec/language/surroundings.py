"""A claim means what its text says where it stands, though its body runs only later.

Python looks a name up when the code runs. By then a loop has ended, a constant has been set again,
or a model has been fitted anew. So a claim notes all that it can reach when it is made, and
whatever has changed since is put back for as long as its code runs.
"""

from __future__ import annotations

import dis
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from types import CodeType
from typing import Any

from npn.errors import InvalidInput
from npn_spec.language.helpers import UNSET, Attribute, Reach, Variable, is_own
from npn_spec.language.snapshots import Snapshot

_STORES = ("STORE_NAME", "STORE_GLOBAL", "STORE_DEREF")


class Surroundings:
    """What the variables held that a `body`, and the `others` that go with it, can reach."""

    def __init__(self, body: object, *others: object) -> None:
        self._then, self._others = Reach(body, *others), others
        frames = (frame for frame, _ in traceback.walk_stack(None))
        self._makers = [f.f_code for f in frames if is_own(f.f_code.co_filename, body)]
        """The user's code that was running when the claim was made, and that goes on after it."""
        self._is_restored = False
        self._used_as_they_are: list[Snapshot] = []

    @contextmanager
    def restored(self) -> Iterator[Any]:
        """Inside this context the variables hold what they held. It gives the body."""
        if self._is_restored:
            yield self._body
            return
        with _holding(self._values):
            self._is_restored = True
            try:
                yield self._body
            finally:
                self._is_restored = False
                while self._used_as_they_are:
                    self._used_as_they_are.pop().excuse_changes()

    @property
    def values(self) -> list[object]:
        """What the variables hold for the claim, in the order of their names."""
        return [self._values[each] for each in sorted(self._values, key=lambda each: each.name)]

    @cached_property
    def _values(self) -> dict[Variable, object]:
        noted = self._then.variables.values()
        values = {variable: was.as_it_was() for variable, was in noted if was.value is not UNSET}
        self._used_as_they_are = [
            was for each, was in noted if values.get(each, UNSET) is was.value
        ]
        self._refuse_a_stale_cache(values)
        return values

    def _refuse_a_stale_cache(self, values: dict[Variable, object]) -> None:
        """A cache cannot be put back, and would hand one claim's result to the next."""
        for function in set(self._then.cached) & set(self._then.functions):
            for key in Reach(function).variables.keys() & self._then.variables.keys():
                variable, _ = self._then.variables[key]
                if variable in values and values[variable] is not variable.get():
                    raise InvalidInput(
                        f"{function.__name__} is cached, but it reads {variable.name}, which "
                        "changes below the claim; pass that as an argument, or drop the cache"
                    )

    @cached_property
    def _body(self) -> object:
        """A name that had no value yet may get one further down, but only one."""
        body = self._then.body.as_it_was()
        was_set = {key for key, (_, was) in self._then.variables.items() if was.value is not UNSET}
        for key, (variable, _) in Reach(body, *self._others).variables.items():
            is_late = key not in was_set and not isinstance(variable, Attribute)
            if is_late and any(_sets_again(code, variable.name) for code in self._makers):
                raise InvalidInput(
                    f"{variable.name} has no value yet where the claim is made, and gets several "
                    "further down; give it its value above the claim"
                )
        return body

    def __getstate__(self) -> dict[str, object]:
        """Another process gets the body with today's values, so it needs only the differences."""
        with self.restored() as body:
            pass
        changed = {each: value for each, value in self._values.items() if each.get() is not value}
        return {"_body": body, "_values": changed, "_is_restored": False, "_used_as_they_are": []}


@contextmanager
def _holding(values: dict[Variable, object]) -> Iterator[None]:
    """What the code inside does to the variables is kept in `values`, for the next time."""
    outside = {each: each.get() for each, value in values.items() if each.get() is not value}
    for variable in outside:
        variable.set(values[variable])
    try:
        yield
    finally:
        values.update({variable: variable.get() for variable in values})
        for variable, value in outside.items():
            if variable.get() is not value:
                variable.set(value)


def _sets_again(code: CodeType, name: str) -> bool:
    """Whether the code may give the name more than one value: in two places, or in a loop."""
    steps = list(dis.get_instructions(code))
    stores = [step.offset for step in steps if step.opname in _STORES and step.argval == name]
    loops = [range(step.argval, step.offset) for step in steps if "JUMP_BACKWARD" in step.opname]
    return len(stores) > 1 or any(store in loop for store in stores for loop in loops)
