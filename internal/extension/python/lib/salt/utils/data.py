"""Looking into nested data."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def is_true(value: Any = None) -> bool:
    with contextlib.suppress(TypeError, ValueError):
        return float(value) > 0
    return value.lower() == "true" if isinstance(value, str) else bool(value)


def decode(data: Any, encoding: str | None = None, errors: str = "strict") -> Any:
    if isinstance(data, Mapping):
        return {decode(key, encoding, errors): decode(item, encoding, errors) for key, item in data.items()}
    if isinstance(data, (list, tuple)):
        return [decode(item, encoding, errors) for item in data]
    return data.decode(encoding or "utf-8", errors) if isinstance(data, bytes) else data


def compare_dicts(old: Mapping[Any, Any] | None = None, new: Mapping[Any, Any] | None = None) -> dict[Any, Any]:
    old, new = old or {}, new or {}
    differing = [key for key in {**old, **new} if key not in old or key not in new or old[key] != new[key]]
    return {key: {"old": old.get(key, ""), "new": new.get(key, "")} for key in differing}


def traverse_dict_and_list(data: Any, key: str, default: Any = None, delimiter: str = ":") -> Any:
    for step in key.split(delimiter):
        if isinstance(data, list):
            holders = [item for item in data if isinstance(item, Mapping) and step in item]
            data = holders[0] if holders else {str(index): item for index, item in enumerate(data)}
        if not isinstance(data, Mapping) or step not in data:
            return default
        data = data[step]
    return data


traverse_dict = traverse_dict_and_list


def exactly_n(iterable: Iterable[object], amount: int = 1) -> bool:
    return sum(map(bool, iterable)) == amount


def exactly_one(iterable: Iterable[object]) -> bool:
    return exactly_n(iterable)


def compare_lists(old: Sequence[Any] = (), new: Sequence[Any] = ()) -> dict[str, list[Any]]:
    sides = {"new": [item for item in new if item not in old], "old": [item for item in old if item not in new]}
    return {side: items for side, items in sides.items() if items}


def stringify(data: Iterable[object]) -> list[str]:
    return [str(item) for item in data]
