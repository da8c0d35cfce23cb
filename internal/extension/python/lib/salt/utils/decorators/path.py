"""Decorators for functions that need a program."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import salt.utils.path
from salt.exceptions import CommandNotFoundError
from salt.utils.decorators import Function


def which_bin(exes: Sequence[str]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def checking(*args: Any, **kwargs: Any) -> Any:
            if not salt.utils.path.which_bin(exes):
                raise CommandNotFoundError(f"{' or '.join(exes)} is not installed, or is not on the PATH")
            return function(*args, **kwargs)

        return checking

    return decorate


def which(exe: str) -> Callable[[Function], Function]:
    return which_bin([exe])
