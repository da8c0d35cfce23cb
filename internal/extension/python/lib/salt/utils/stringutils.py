"""Between text, bytes and numbers."""

from __future__ import annotations

import contextlib


def to_str(s: str | bytes, encoding: str | None = None, errors: str = "strict") -> str:
    return s if isinstance(s, str) else str(s, encoding or "utf-8", errors)


def to_bytes(s: str | bytes, encoding: str | None = None, errors: str = "strict") -> bytes:
    return bytes(s) if isinstance(s, (bytes, bytearray)) else bytes(s, encoding or "utf-8", errors)


def to_num(text: str) -> int | float | str:
    for number in (int, float):
        with contextlib.suppress(ValueError):
            return number(text)
    return text


def dequote(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"" else value


to_unicode = to_str
