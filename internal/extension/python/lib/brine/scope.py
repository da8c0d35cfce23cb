"""The variables that users' code finds, such as __salt__ and __grains__."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import salt
from brine import loader, wire


def ask(do: str, **request: object) -> Any:
    try:
        return wire.channel.ask(do, **request)
    except wire.Refusal as refusal:
        raise salt.exceptions.CommandExecutionError(str(refusal)) from None


class Facts(MutableMapping):  # type: ignore[type-arg]
    """The grains or the pillar. Each key is fetched when it is first read, as some cost time."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.forget()

    def forget(self) -> None:
        self._known: dict[Any, Any] = {}
        self._whole = False

    def value(self) -> dict[Any, Any]:
        if not self._whole:
            self._known, self._whole = {**ask(self._name), **self._known}, True
        return self._known

    def __getitem__(self, key: Any) -> Any:
        if key not in self._known and not self._whole:
            self._known.update(ask(self._name, key=key))
        return self._known[key]

    def __setitem__(self, key: Any, item: Any) -> None:
        self._known[key] = item

    def __delitem__(self, key: Any) -> None:
        del self.value()[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.value())

    def __len__(self) -> int:
        return len(self.value())

    def __repr__(self) -> str:
        return repr(self.value())

    def __deepcopy__(self, memo: dict[int, Any]) -> dict[Any, Any]:
        return copy.deepcopy(self.value(), memo)

    def copy(self) -> dict[Any, Any]:
        return self.value().copy()


class Options(dict):  # type: ignore[type-arg]
    """The settings, which in Salt also hold the grains and the pillar."""

    def __missing__(self, key: str) -> Facts:
        return {"grains": grains, "pillar": pillar}[key]


class Functions(Mapping):  # type: ignore[type-arg]
    """The functions of a kind. Brine says which there are; those in Python are called directly."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def __getitem__(self, name: str) -> Callable[..., Any]:
        try:
            place = wire.channel.ask("find", kind=self._kind, function=name)
        except wire.Refusal as refusal:
            return self._otherwise(name, str(refusal))
        if place:
            return loader.load(self._kind, place["file"]).functions[place["function"]]
        return lambda *args, **kwargs: self._call(name, args, kwargs)

    def _otherwise(self, name: str, why: str) -> Callable[..., Any]:
        raise KeyError(why)

    def _call(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if name.startswith(("grains.", "saltutil.")):
            grains.forget()
        return ask("call", kind=self._kind, function=name, args=list(args), kwargs=kwargs, test=options.get("test"))

    def __getattr__(self, module: str) -> SimpleNamespace:
        """Gives __salt__.cmd, whose attribute run is __salt__['cmd.run']."""
        names = [] if module.startswith("_") else [name for name in self if name.startswith(f"{module}.")]
        if not names:
            raise AttributeError(f"there is no module {module}")
        return SimpleNamespace(**{name.partition(".")[2]: self[name] for name in names})

    def __iter__(self) -> Iterator[str]:
        return iter(ask("list", kind=self._kind))

    def __len__(self) -> int:
        return len(ask("list", kind=self._kind))

    def __bool__(self) -> bool:
        return True


class Utilities(Functions):
    """The functions in _utils, and those of salt.utils."""

    def _otherwise(self, name: str, why: str) -> Callable[..., Any]:
        module, _, function = name.rpartition(".")
        try:
            found: Callable[..., Any] = getattr(import_module(f"salt.utils.{module}"), function)
        except (ImportError, AttributeError) as missing:
            raise KeyError(f"{why}, and {missing}") from None
        return found


grains, pillar, options, functions = Facts("grains"), Facts("pillar"), Options(), Functions("modules")
context: dict[Any, Any] = {}
variables: dict[str, Any] = {
    "__salt__": functions,
    "__states__": Functions("states"),
    "__utils__": Utilities("utils"),
    "__grains__": grains,
    "__pillar__": pillar,
    "__opts__": options,
    "__context__": context,
}
