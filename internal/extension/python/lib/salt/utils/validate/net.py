"""Whether a text is an address, which may have the length of a prefix after it."""

from __future__ import annotations

import re

from salt.utils import network


def _without_prefix(addr: str, bits: int) -> str:
    address, slash, length = str(addr).partition("/")
    return address if not slash or length.isdecimal() and 0 < int(length) <= bits else ""


def ipv4_addr(addr: str) -> bool:
    return network.is_ipv4(_without_prefix(addr, 32))


def ipv6_addr(addr: str) -> bool:
    return network.is_ipv6(_without_prefix(addr, 128))


def ip_addr(addr: str) -> bool:
    return ipv4_addr(addr) or ipv6_addr(addr)


def netmask(mask: str) -> bool:
    return mask in ["0.0.0.0", *map(network.cidr_to_ipv4_netmask, range(1, 33))]


def mac(addr: str) -> bool:
    return bool(re.fullmatch(r"(?i)[0-9a-f]{1,2}([-:.])[0-9a-f]{1,2}(\1[0-9a-f]{1,2}){4}", addr))
