"""Matching the columns of a sample to the parameters of a user's function."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from npn.data.table import simple_name
from npn.errors import InvalidInput

BATCH_ADVICE = ". If the function takes one array of rows, add --batch"


def keywords_for(function: Callable[..., Any], reference: str, columns: Sequence[str]) -> list[str]:
    """The keywords with which to call the function, each of which will be given one column.

    A column goes to the parameter of its name, however that is spelled, and is left out if there is
    none and no `**kwargs` either. Columns without a header go to the parameters in order. With no
    columns at all, the parameters are the inputs. `reference` is what an error calls the function.
    """
    try:
        signature = inspect.signature(function)
    except ValueError:  # a built-in function may not tell
        return list(columns)
    parameters = [p.name for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    takes_any_keyword = len(parameters) < len(signature.parameters)
    keywords = [_spelled_as_in(parameters, column) for column in columns or parameters]
    have_no_header = all(_is_numbered(each) and each not in parameters for each in keywords)
    if have_no_header and len(columns) == len(parameters):
        keywords = parameters
    elif not takes_any_keyword:
        keywords = [keyword for keyword in keywords if keyword in parameters]
    try:
        signature.bind(**dict.fromkeys(keywords))
    except TypeError as error:
        raise InvalidInput(
            f"{reference} is called with one keyword argument to each column, and that fails: "
            f"{error}, given the columns {', '.join(map(repr, columns))}{BATCH_ADVICE}"
        ) from None
    return keywords


def _spelled_as_in(parameters: Sequence[str], column: str) -> str:
    """The parameter that has the column's name, or else the column's own name."""
    if column in parameters:
        return column
    spellings = {simple_name(parameter): parameter for parameter in parameters}
    return spellings.get(simple_name(column), column)


def _is_numbered(name: str) -> bool:
    """Whether it is a name such as x0, which the columns of a file without a header get."""
    return name[1:].isdigit()
