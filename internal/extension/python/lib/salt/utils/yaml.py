"""YAML by Brine's own reader and writer, so that the host needs no PyYAML."""

from __future__ import annotations

from typing import IO, Any

from brine.scope import functions
from salt.exceptions import CommandExecutionError

YAMLError = CommandExecutionError


def safe_load(stream: str | bytes | IO[Any]) -> Any:
    return functions["slsutil.deserialize"]("yaml", stream if isinstance(stream, (str, bytes)) else stream.read())


def safe_dump(data: object, stream: IO[str] | None = None, **options: Any) -> str | None:
    text: str = functions["slsutil.serialize"]("yaml", data, **options) + "\n"
    if stream is None:
        return text
    stream.write(text)
    return None


load, dump = safe_load, safe_dump
