"""Merging maps, by the code that merges pillar."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from brine.scope import functions

merge = functions["slsutil.merge"]


def update(dest: Any, upd: Mapping[Any, Any], recursive_update: bool = True, merge_lists: bool = False) -> Any:
    """Changes dest itself, which a function outside Python cannot."""
    for key, new in upd.items():
        old = dest.get(key) if recursive_update else None
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            new = update(old, new, merge_lists=merge_lists)
        elif merge_lists and isinstance(old, list) and isinstance(new, list):
            new = old + [item for item in new if item not in old]
        dest[key] = new
    return dest


def set_dict_key_value(in_dict: Any, keys: str, value: object, delimiter: str = ":") -> Any:
    *steps, last = keys.split(delimiter)
    holder = in_dict
    for step in steps:
        if not isinstance(holder.get(step), dict):
            holder[step] = {}
        holder = holder[step]
    holder[last] = value
    return in_dict
