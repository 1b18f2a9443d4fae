"""What the clients of a server and of the Hugging Face hub share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

HUB_MIRROR_ADVICE = "Where huggingface.co is out of reach, set HF_ENDPOINT to a mirror, or HTTPS_PROXY to a proxy."

_PROXY_VARIABLES = "all_proxy", "http_proxy", "https_proxy"


@contextmanager
def naming_socks_version() -> Iterator[None]:
    """Spells the environment's `socks://` proxies as `socks5://` for a while.

    Desktops set the former, and httpx makes no client while any variable has it.
    """
    unversioned = {
        name: address
        for name, address in os.environ.items()
        if name.lower() in _PROXY_VARIABLES and address.startswith("socks://")
    }
    os.environ.update({name: address.replace("socks", "socks5", 1) for name, address in unversioned.items()})
    try:
        yield
    finally:
        os.environ.update(unversioned)
