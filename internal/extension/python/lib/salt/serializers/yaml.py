"""YAML without the last line break, by Brine's own reader and writer."""

from __future__ import annotations

from typing import Any

from brine.scope import functions
from salt.utils.yaml import safe_load as deserialize

__all__ = ["available", "deserialize", "serialize"]

available = True


def serialize(obj: object, **options: Any) -> str:
    return str(functions["slsutil.serialize"]("yaml", obj, **options))
