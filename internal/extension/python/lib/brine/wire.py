"""Messages to and from Brine, one line of JSON each."""

from __future__ import annotations

import base64
import json
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, BinaryIO, Dict

Message = Dict[str, Any]


def encode(value: object) -> object:
    """Returns value in the types that JSON has."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (bytes, bytearray)):
        return {"$bytes": base64.b64encode(value).decode()}
    if isinstance(value, tuple):
        return {"$tuple": [encode(item) for item in value]}
    if isinstance(value, Mapping):
        if all(isinstance(key, str) and not key.startswith("$") for key in value):
            return {key: encode(item) for key, item in value.items()}
        return {"$map": [[encode(key), encode(item)] for key, item in value.items()]}
    if type(value).__str__ is not object.__str__:  # a date, a path, an address, an exception
        return str(value)
    if isinstance(value, Iterable):
        return [encode(item) for item in value]
    raise TypeError(f"a value of type {type(value).__name__} cannot leave Python; give plain data")


def untag(mapping: Message) -> object:
    if len(mapping) != 1:
        return mapping
    if "$bytes" in mapping:
        return base64.b64decode(mapping["$bytes"])
    if "$tuple" in mapping:
        return tuple(mapping["$tuple"])
    return dict(mapping.get("$map", mapping))


class Refusal(Exception):
    """Brine has answered a request with an error."""


class Channel:
    """Whoever waits for a message holds the turn, so users' threads may ask too."""

    def __init__(self, requests: BinaryIO, answers: BinaryIO, serve: Callable[[Message], object]) -> None:
        self.requests, self.answers, self.serve = requests, answers, serve
        self.turn = threading.RLock()

    def send(self, encoded: object) -> None:
        self.answers.write(json.dumps(encoded).encode() + b"\n")
        self.answers.flush()

    def exchange(self, encoded: object) -> Message:
        with self.turn:
            if encoded is not None:
                self.send(encoded)
            line = self.requests.readline()
        if not line:
            raise SystemExit
        message: Message = json.loads(line, object_hook=untag)
        return message

    def await_answer(self, encoded: object = None) -> Message:
        """Sends a message, if any, and serves Brine's requests until an answer comes."""
        message = self.exchange(encoded)
        while "do" in message:
            message = self.exchange(self.serve(message))
        return message

    def ask(self, do: str, **request: object) -> Any:
        with self.turn:
            answer = self.await_answer(encode({"do": do, **request}))
        if "error" in answer:
            raise Refusal(answer["error"])
        return answer["result"]


channel: Channel  # set by main
