"""Decorators for a module's functions."""

from __future__ import annotations

import functools
import sys
from typing import Any, Callable

Function = Callable[..., Any]


def depends(*needs: bool | str, fallback_function: Function | None = None) -> Callable[[Function], Function | None]:
    """Leaves a function out unless each need is true, or names something that its module has imported."""

    def decorate(function: Function) -> Function | None:
        imported = vars(sys.modules[function.__module__])
        met = all(need in imported if isinstance(need, str) else need for need in needs)
        return function if met else fallback_function

    return decorate


def memoize(function: Function) -> Function:
    results: dict[str, Any] = {}

    @functools.wraps(function)
    def remembering(*args: Any, **kwargs: Any) -> Any:
        key = repr((args, kwargs))
        if key not in results:
            results[key] = function(*args, **kwargs)
        return results[key]

    return remembering
