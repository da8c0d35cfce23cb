"""What kind of host this is. Brine runs on Linux alone."""

from __future__ import annotations


def is_linux() -> bool:
    return True


def _never() -> bool:
    return False


is_windows = is_darwin = is_proxy = is_junos = is_aix = is_sunos = is_smartos = _never
is_freebsd = is_netbsd = is_openbsd = _never
