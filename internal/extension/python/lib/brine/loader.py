"""Loads users' modules by Salt's rules."""

from __future__ import annotations

import functools
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import brine


class Module:
    """One file of _modules, _states, _grains or _utils."""

    def __init__(self, kind: str, file: str) -> None:
        self.folder, self.name = os.path.split(os.path.splitext(file)[0])
        if self.name == "__init__":
            self.folder, self.name = os.path.split(self.folder)
        self.code = self.execute(f"salt.loaded.ext.{kind}.{self.name}", file)
        self.globals = vars(self.code)
        self.supply_variables(kind)
        self.declined: str | None = None
        self.functions: dict[str, Callable[..., Any]] = {}
        self.initialised = False  # by mod_init

    def execute(self, full_name: str, file: str) -> ModuleType:
        spec = importlib.util.spec_from_file_location(full_name, file)
        assert spec and spec.loader
        code = sys.modules[full_name] = importlib.util.module_from_spec(spec)
        vars(code).update(brine.scope.variables)
        sys.path.append(self.folder)
        try:
            spec.loader.exec_module(code)
        finally:
            sys.path.remove(self.folder)
        return code

    def supply_variables(self, kind: str) -> None:
        """Replaces what a module has defined as placeholders. Its own __opts__ are defaults."""
        own = dict(self.globals)
        if own["__opts__"] is not brine.scope.options:
            default_options.update(own["__opts__"])
            brine.scope.options.update({**own["__opts__"], **brine.scope.options})
        self.globals.update(brine.scope.variables)
        if kind == "grains":  # Salt gives them none, so they make their own
            self.globals["__salt__"] = own["__salt__"]

    def export(self) -> None:
        """Asks the module whether it is for this host, and under which name."""
        if "__init__" in self.globals:
            self.globals["__init__"](brine.scope.options)
        verdict = self.globals["__virtual__"]() if "__virtual__" in self.globals else self.name
        verdict, *why = verdict if isinstance(verdict, tuple) else (verdict,)
        if not verdict:
            self.declined = ": ".join([f"__virtual__ returned {verdict}", *map(str, why)])
            return
        self.name = verdict if isinstance(verdict, str) else self.globals.get("__virtualname__", self.name)
        aliases = self.globals.get("__func_alias__", {})
        for name in self.globals.get("__load__") or sorted(self.globals):
            if not name.startswith("_") and self.defines(self.globals.get(name)):
                self.functions[aliases.get(name, name)] = self.globals[name]

    def defines(self, function: object) -> bool:
        if isinstance(function, functools.partial):
            return True
        return inspect.isfunction(function) and function.__module__.startswith("salt.loaded.")

    def describe(self) -> dict[str, Any]:
        if self.declined:
            return {"declined": self.declined}
        outputters = self.globals.get("__outputter__", {})
        functions = {
            name: {"doc": function.__doc__, "params": parameters(function), "output": outputters.get(name)}
            for name, function in self.functions.items()
        }
        return {"name": self.name, "functions": functions}


def parameters(function: Callable[..., Any]) -> list[dict[str, Any]]:
    return [
        {
            "name": p.name,
            "variadic": p.kind is p.VAR_POSITIONAL,
            "keywords": p.kind is p.VAR_KEYWORD,
            "default": None if p.default is p.empty else "null" if p.default is None else repr(p.default),
        }
        for p in inspect.signature(function).parameters.values()
    ]


loaded: dict[str, Module] = {}
default_options: dict[str, Any] = {}


def load(kind: str, file: str) -> Module:
    if file not in loaded:
        module = Module(kind, file)
        module.export()
        loaded[file] = module
    return loaded[file]
