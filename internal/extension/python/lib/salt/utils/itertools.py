"""Splitting text."""

from __future__ import annotations

from collections.abc import Iterator


def split(orig: str, sep: str | None = None) -> Iterator[str]:
    return iter(orig.split(sep) if orig else [])
