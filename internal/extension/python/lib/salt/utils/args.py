"""Handling a function's arguments."""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from typing import Any

from salt.exceptions import SaltInvocationError

shlex_split = shlex.split


def clean_kwargs(**kwargs: Any) -> dict[str, Any]:
    return {name: item for name, item in kwargs.items() if not name.startswith("__")}


def invalid_kwargs(names: Iterable[str]) -> None:
    raise SaltInvocationError(f"The following keyword arguments are not valid: {', '.join(names)}")


def split_input(val: object) -> list[Any]:
    return val if isinstance(val, list) else [part.strip() for part in str(val).split(",")]
