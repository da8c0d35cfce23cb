"""Digests and base64, by the hashutil functions."""

from __future__ import annotations

from brine.scope import functions

md5_digest = functions["hashutil.md5_digest"]
sha256_digest = functions["hashutil.sha256_digest"]
sha512_digest = functions["hashutil.sha512_digest"]
base64_b64encode = functions["hashutil.base64_b64encode"]
base64_b64decode = functions["hashutil.base64_b64decode"]
base64_encodestring = functions["hashutil.base64_encodestring"]
base64_decodestring = functions["hashutil.base64_decodestring"]
hmac_signature = functions["hashutil.hmac_signature"]
get_hash = functions["file.get_hash"]
