"""Requests by the function http.query."""

from __future__ import annotations

from brine.scope import functions

query = functions["http.query"]
