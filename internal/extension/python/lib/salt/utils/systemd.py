"""Whether systemd is the init system."""

from __future__ import annotations

import os


def booted(context: object = None) -> bool:
    """The context, in which Salt keeps the answer, is not needed for one system call."""
    return os.path.isdir("/run/systemd/system")
