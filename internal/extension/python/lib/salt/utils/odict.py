"""Ordered maps."""

from __future__ import annotations

import collections

OrderedDict = collections.OrderedDict
