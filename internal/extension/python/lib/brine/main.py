"""Serves Brine's requests."""

from __future__ import annotations

import contextlib
import linecache
import logging
import os
import sys
import traceback
from collections.abc import Iterator
from typing import Any, BinaryIO

import salt
from brine import loader, scope, wire
from brine.wire import Message

under_way: list[Message] = []
environ = dict(os.environ)  # as Brine last gave it


def adopt(request: Message) -> None:
    """Lets users' code see the job as this request does."""
    scope.options.clear()
    scope.options.update({**loader.default_options, **request["opts"]})
    scope.grains.forget()
    scope.pillar.forget()
    scope.variables.update(__env__=request["env"], __low__=request.get("low"))
    for module in loader.loaded.values():
        module.globals.update(__env__=request["env"], __low__=request.get("low"))
    for name in environ.keys() - request["environ"].keys():
        os.environ.pop(name, None)
    os.environ.update(request["environ"].items() - environ.items())
    environ.clear()
    environ.update(request["environ"])
    if request["utils"] not in sys.path:
        sys.path.append(request["utils"])


@contextlib.contextmanager
def serving(request: Message) -> Iterator[None]:
    if under_way:
        under_way[-1]["opts"] = dict(scope.options)  # its code may have changed them
    under_way.append(request)
    adopt(request)
    umask = os.umask(request["umask"]) if "umask" in request else None
    try:
        yield
    finally:
        if umask is not None:
            os.umask(umask)
        under_way.pop()
        if under_way:
            adopt(under_way[-1])


def describe(request: Message) -> object:
    return loader.load(request["kind"], request["file"]).describe()


def call(request: Message) -> object:
    module = loader.load(request["kind"], request["file"])
    if "low" in request and "mod_init" in module.functions and not module.initialised:
        module.initialised = module.functions["mod_init"](request["low"])
    return module.functions[request["function"]](*request["args"], **request["kwargs"])


def render(request: Message) -> object:
    file, source = request["file"], request["source"]
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    variables: dict[str, Any] = {"__name__": "template", "__file__": file, **scope.variables, **request["vars"]}
    for name in ("salt", "grains", "pillar", "opts"):
        variables.setdefault(name, scope.variables[f"__{name}__"])
    exec(compile(source, file, "exec"), variables)
    if not callable(variables.get("run")):
        raise NameError("the file must define a function run()")
    return variables["run"]()


def failure(error: BaseException) -> Message:
    """Describes an exception, with the lines that led to it, innermost first."""
    frames = [(frame.filename, frame.lineno, frame.line) for frame in traceback.extract_tb(error.__traceback__)]
    text = str(error)
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "<>", error.lineno, (error.text or "").strip()))
        text = error.msg
    elif isinstance(error, ImportError) and "from 'salt" in text and "from 'salt.loaded" not in text:
        text = f"Brine does not supply this: {text}"
    trace = [{"file": file, "line": line, "text": code} for file, line, code in reversed(frames) if file[0] != "<"]
    deliberate = isinstance(error, salt.exceptions.SaltException)
    return {"error": text, "type": type(error).__name__, "trace": trace, "deliberate": deliberate}


def serve(request: Message) -> object:
    with serving(request):
        try:
            result = {"describe": describe, "call": call, "render": render}[request["do"]](request)
            return wire.encode({"result": result, "retcode": scope.context.get("retcode")})
        except (Exception, SystemExit) as error:
            return failure(error)
        finally:
            scope.context.pop("retcode", None)


class Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            wire.channel.send({"log": self.format(record), "level": record.levelname})
        except Exception:
            self.handleError(record)


def add_level(name: str, number: int) -> None:
    def log(logger: logging.Logger, message: object, *args: object, **kwargs: Any) -> None:
        logger.log(number, message, *args, **kwargs)

    logging.addLevelName(number, name.upper())
    setattr(logging.Logger, name, log)


def run(requests: BinaryIO, answers: BinaryIO) -> None:
    wire.channel = wire.Channel(requests, answers, serve)
    for name, number in {"garbage": 1, "trace": 5, "profile": 15}.items():
        add_level(name, number)
    logging.basicConfig(handlers=[Log()], level=1, format="%(message)s")
    wire.channel.await_answer()
