"""The columns of a table of records: the fields of `Article`, with their types."""

from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from newsclip.article import Article

COLUMNS: dict[str, Any] = get_type_hints(Article) | {"markdown": str | None}

_Test = Callable[[Any], bool]


def without_none(hint: Any) -> Any:
    """Return `str` for `str | None`."""
    if get_origin(hint) is not UnionType:
        return hint
    return next(one for one in get_args(hint) if one is not NoneType)


def misfit(record: Mapping[str, Any]) -> str | None:
    """Return the name of a field whose value its column cannot hold."""
    for name, fits in _TESTS.items():
        if (value := record.get(name)) is not None and not fits(value):
            return name
    return None


def _test_for(hint: Any) -> _Test:
    hint = without_none(hint)
    if is_typeddict(hint):
        keys = get_type_hints(hint)  # every nested field is text
        return lambda value: type(value) is dict and _are_text(map(value.get, keys))
    if get_origin(hint) is list:
        fits = _test_for(get_args(hint)[0])
        return lambda value: type(value) is list and all(map(fits, value))
    if get_origin(hint) is dict:
        return lambda value: type(value) is dict and _are_text(value.values())
    if hint in (int, float):
        # Past this, a number would lose digits in a column of floats.
        return lambda value: type(value) in (int, hint) and abs(value) < 2**53
    return lambda value: type(value) is hint


def _are_text(values: Any) -> bool:
    return {str, NoneType}.issuperset(map(type, values))


_TESTS = {name: _test_for(hint) for name, hint in COLUMNS.items()}
