"""Replacing a file in one step."""

from __future__ import annotations

import os
import shutil
import tempfile
from typing import Any


class _Staged:
    """A file that takes the place of another when it is closed, unless an exception ends its block."""

    def __init__(self, path: str, mode: str) -> None:
        self._path = path
        encoding = None if "b" in mode else "utf-8"
        self._file = tempfile.NamedTemporaryFile(mode, dir=os.path.dirname(os.path.abspath(path)), encoding=encoding, delete=False)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def __enter__(self) -> _Staged:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure is None:
            self.close()
        elif not self._file.closed:
            self._file.close()
            os.remove(self._file.name)

    def close(self) -> None:
        if self._file.closed:
            return
        self._file.close()
        if os.path.isfile(self._path):
            old = os.stat(self._path)
            os.chown(self._file.name, old.st_uid, old.st_gid)
            shutil.copymode(self._path, self._file.name)
        os.replace(self._file.name, self._path)


def atomic_open(filename: str, mode: str = "w") -> _Staged:
    if "w" not in mode:
        raise TypeError("atomic_open can only write a whole file")
    return _Staged(filename, mode)
