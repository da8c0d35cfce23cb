"""Addresses of this host, by the network functions, and tests of addresses."""

from __future__ import annotations

import ipaddress
import random
import re
import socket
from collections.abc import Callable, Iterable

from brine.scope import functions

interfaces, interface = functions["network.interfaces"], functions["network.interface"]
interface_ip, hw_addr = functions["network.interface_ip"], functions["network.hw_addr"]
ip_addrs, ip_addrs6 = functions["network.ip_addrs"], functions["network.ip_addrs6"]
subnets, subnets6 = functions["network.subnets"], functions["network.subnets6"]
calc_net = functions["network.calc_net"]
get_fqhostname = socket.getfqdn


def _parses(kind: Callable[[str], object], text: str) -> bool:
    try:
        kind(text)
    except ValueError:
        return False
    return True


def is_ip(ip_addr: str) -> bool:
    return _parses(ipaddress.ip_address, ip_addr)


def is_ipv4(ip_addr: str) -> bool:
    return _parses(ipaddress.IPv4Address, ip_addr)


def is_ipv6(ip_addr: str) -> bool:
    return _parses(ipaddress.IPv6Address, ip_addr)


def is_subnet(cidr: str) -> bool:
    return "/" in str(cidr) and _parses(ipaddress.ip_network, cidr)


def is_ipv4_subnet(cidr: str) -> bool:
    return is_subnet(cidr) and ":" not in cidr


def is_ipv6_subnet(cidr: str) -> bool:
    return is_subnet(cidr) and ":" in cidr


def in_subnet(cidr: str, addr: str | Iterable[str] | None = None) -> bool:
    """Says whether a network holds one of some addresses, or of this host's."""
    if not _parses(ipaddress.ip_network, cidr):
        return False
    candidates = ip_addrs() + ip_addrs6() if addr is None else [addr] if isinstance(addr, str) else addr
    return any(ipaddress.ip_address(each) in ipaddress.ip_network(cidr) for each in candidates)


def cidr_to_ipv4_netmask(cidr_bits: int | str) -> str:
    known = str(cidr_bits) in map(str, range(1, 33))
    return str(ipaddress.IPv4Network(f"0.0.0.0/{cidr_bits}").netmask) if known else ""


def get_net_size(mask: str) -> int:
    return ipaddress.IPv4Network(f"0.0.0.0/{mask}").prefixlen


def host_to_ips(host: str) -> list[str] | None:
    try:
        return [str(place[0]) for *_, place in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        return None


def ip_to_host(ip: str) -> str | None:
    try:
        return socket.gethostbyaddr(ip)[0]
    except (OSError, UnicodeError):
        return None


def sanitize_host(host: str) -> str:
    return re.sub("[^A-Za-z0-9._-]", "", host[:255])


def gen_mac(prefix: str = "AC:DE:48") -> str:
    return ":".join([prefix, *(f"{random.getrandbits(8):02X}" for _ in range(3))])
