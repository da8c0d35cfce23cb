"""Comparing versions."""

from __future__ import annotations

import functools
import itertools
import logging
import operator
import re
from typing import Any

_OPERATORS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, ">=": operator.ge, ">": operator.gt}


@functools.total_ordering
class LooseVersion:
    """Orders by runs of digits and of letters. A number comes before a word."""

    def __init__(self, vstring: object) -> None:
        self.vstring = str(vstring)
        self.version = [int(part) if part.isdigit() else part for part in re.findall("[0-9]+|[A-Za-z]+", self.vstring)]

    def _key(self) -> list[Any]:
        return [(isinstance(part, str), part) for part in self.version]

    def __eq__(self, other: object) -> bool:
        return self._key() == type(self)(other)._key()

    def __lt__(self, other: object) -> bool:
        return self._key() < type(self)(other)._key()

    def __hash__(self) -> int:
        return hash(str(self._key()))

    def __str__(self) -> str:
        return self.vstring


class Version(LooseVersion):
    """Orders releases: 1.0 equals 1.0.0, and comes after 1.0rc1 and before 1.0.post1."""

    def _key(self) -> list[Any]:
        release = list(itertools.takewhile(lambda part: isinstance(part, int), self.version))
        rest = self.version[len(release) :]
        while release and release[-1] == 0:
            release.pop()
        stages = {"dev": -4, "a": -3, "alpha": -3, "b": -2, "beta": -2, "c": -1, "rc": -1}
        return [release, [(stages.get(part.lower(), 1), 0) if isinstance(part, str) else (0, part) for part in rest] + [(0, -1)]]


StrictVersion = Version


def warn_until(version: object, message: str, **_: object) -> None:
    """Salt stops once it has reached that version. Brine follows one release of Salt, so it only warns."""
    logging.getLogger(__name__).warning(message.replace("{version}", str(version)))


def version_cmp(pkg1: str, pkg2: str) -> int:
    return (LooseVersion(pkg1) > pkg2) - (LooseVersion(pkg1) < pkg2)


def compare(ver1: str = "", oper: str = "==", ver2: str = "") -> bool:
    return bool(_OPERATORS[oper](version_cmp(ver1, ver2), 0))
