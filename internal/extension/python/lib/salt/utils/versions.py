"""Comparing versions."""

from __future__ import annotations

import functools
import operator
import re

_OPERATORS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, ">=": operator.ge, ">": operator.gt}


@functools.total_ordering
class LooseVersion:
    """Orders by runs of digits and of letters. A number comes before a word."""

    def __init__(self, vstring: object) -> None:
        self.vstring = str(vstring)
        self.version = [int(part) if part.isdigit() else part for part in re.findall("[0-9]+|[A-Za-z]+", self.vstring)]

    def _key(self) -> list[tuple[bool, int | str]]:
        return [(isinstance(part, str), part) for part in self.version]

    def __eq__(self, other: object) -> bool:
        return self._key() == LooseVersion(other)._key()

    def __lt__(self, other: object) -> bool:
        return self._key() < LooseVersion(other)._key()

    def __hash__(self) -> int:
        return hash(tuple(self.version))

    def __str__(self) -> str:
        return self.vstring


def version_cmp(pkg1: str, pkg2: str) -> int:
    return (LooseVersion(pkg1) > pkg2) - (LooseVersion(pkg1) < pkg2)


def compare(ver1: str = "", oper: str = "==", ver2: str = "") -> bool:
    return bool(_OPERATORS[oper](version_cmp(ver1, ver2), 0))
