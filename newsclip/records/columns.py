"""The columns of a table of records: the fields of `Article`, with their types."""

from collections.abc import Callable, Iterable, Mapping
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    TypedDict,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import msgspec

from newsclip.article import Article

COLUMNS: dict[str, Any] = get_type_hints(Article) | {"markdown": str | None}

# Past this, a number would lose digits in a column of floats.
_EXACT_INT = Annotated[int, msgspec.Meta(gt=-(2**53), lt=2**53)]
_typed_dict: Callable[..., Any] = TypedDict  # type: ignore[assignment]


def without_none(hint: Any) -> Any:
    """Return `str` for `str | None`."""
    if get_origin(hint) is not UnionType:
        return hint
    return next(one for one in get_args(hint) if one is not NoneType)


def stored_type(hints: Mapping[str, Any]) -> Any:
    """Return the type of a stored object, in which any field may be absent or null."""
    fields = {name: _stored_hint(hint) | None for name, hint in hints.items()}
    return _typed_dict("Stored", fields, total=False)


def _stored_hint(hint: Any) -> Any:
    hint = without_none(hint)
    if is_typeddict(hint):
        return stored_type(get_type_hints(hint))
    if get_origin(hint) is list:
        return list[_stored_hint(get_args(hint)[0])]  # type: ignore[misc]
    if get_origin(hint) is dict:
        return dict[str, str | None]
    return _EXACT_INT if hint is int else hint


_RECORD = stored_type(COLUMNS)


def conform(record: dict[str, Any]) -> str | None:
    """Give each field its column's type, or return the name of one that cannot have it.

    Other tools write back a whole number as `1.0` or `"1"`.
    """
    if _fits(record, _RECORD):
        return None
    for name, value in record.items():
        if not _fits({name: value}, _RECORD):
            try:
                record |= msgspec.convert({name: value}, _RECORD, strict=False)
            except msgspec.ValidationError:
                return name
    return None


class OwnColumns:
    """Finds the fields that a host's items or a user's pipeline added to records."""

    _TYPES = (bool, _EXACT_INT, str, list[str])

    def __init__(self) -> None:
        self._seen: dict[str, set[Any]] = {}

    def note(self, record: Mapping[str, Any]) -> None:
        for name in record.keys() - COLUMNS.keys():
            seen = self._seen.setdefault(name, set())
            if (value := record[name]) is not None:
                fitting = (one for one in self._TYPES if _fits(value, one))
                seen.add(float if type(value) is float else next(fitting, Any))

    def hints(self) -> dict[str, Any]:
        """Return each field's type, or `Any` if only JSON can hold all its values."""
        return {name: _common_type(self._seen[name]) for name in sorted(self._seen)}


def _common_type(hints: Iterable[Any]) -> Any:
    types = {int if hint is _EXACT_INT else hint for hint in hints} or {str}
    return float if types == {int, float} else types.pop() if len(types) == 1 else Any


def _fits(value: object, hint: Any) -> bool:
    try:
        msgspec.convert(value, hint)
    except msgspec.ValidationError:
        return False
    return True
