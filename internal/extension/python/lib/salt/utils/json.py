"""JSON that keeps Unicode as it is."""

from __future__ import annotations

import functools
import json

load, loads = json.load, json.loads
dump = functools.partial(json.dump, ensure_ascii=False)
dumps = functools.partial(json.dumps, ensure_ascii=False)
