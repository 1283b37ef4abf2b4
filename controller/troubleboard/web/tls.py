"""Keeping aiohttp from setting up TLS, which the page never uses.

As it is imported, aiohttp loads every certificate that the system trusts, for the sake of its
client. That costs nearly 3 MiB. It does without if it cannot import `ssl`.
"""

import sys
from importlib import import_module
from typing import Any, Final

# aiohttp imports these, and they must keep their TLS for everybody else.
_KEEP_TLS: Final = ("ssl", "asyncio", "http.client", "urllib.request")


def import_aiohttp_without_tls() -> None:
    """Import aiohttp as a server only. Meanwhile, no other thread can import `ssl` either."""
    for name in _KEEP_TLS:
        import_module(name)
    modules: dict[str, Any] = sys.modules
    ssl, modules["ssl"] = modules["ssl"], None
    try:
        import_module("aiohttp")
    finally:
        modules["ssl"] = ssl
