"""Brine runs users' Python here. The first line of input holds the sources of brine and salt."""

from __future__ import annotations

import sys

# Anyone may have put a module in the working folder.
sys.path[:] = filter(None, sys.path)

import json
import os
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# Users' code and its commands get neither end of the channel.
requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
sources: dict[str, str] = json.loads(requests.readline())


class Importer:
    """Serves those sources, even on a host where Salt is installed."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name.partition(".")[0] not in ("brine", "salt") or name.startswith("salt.loaded."):
            return None
        if not any(f"{known}.".startswith(f"{name}.") for known in sources):
            raise ModuleNotFoundError(f"Brine does not supply {name}", name=name)
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        # Code for Salt counts on submodules that Salt itself has imported.
        def submodule(name: str) -> ModuleType:
            try:
                return import_module(f"{module.__name__}.{name}")
            except ModuleNotFoundError as missing:
                raise AttributeError(str(missing)) from None

        vars(module)["__getattr__"] = submodule
        exec(compile(sources.get(module.__name__, ""), f"<{module.__name__}>", "exec"), vars(module))


sys.meta_path.insert(0, Importer())
import_module("brine.main").run(requests, answers)
