"""Finding programs and files."""

from __future__ import annotations

import os
from collections.abc import Iterable

from brine.scope import functions

os_walk, islink, readlink = os.walk, os.path.islink, os.readlink


def which(exe: str | None = None) -> str | None:
    return functions["cmd.which"](exe) if exe else None


def which_bin(exes: Iterable[str]) -> str | None:
    return next(filter(None, map(which, exes)), None)


def join(first: str, *rest: str) -> str:
    return os.path.normpath(os.path.join(first, *(part.lstrip("/") for part in rest)))


def expand(path: str) -> str:
    return os.path.realpath(os.path.expandvars(os.path.expanduser(path)))
