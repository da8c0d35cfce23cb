"""What modules import from here instead of from the standard library."""

import ipaddress

__all__ = ["ipaddress"]
