"""How hard Chinese and English sentences are to translate, and what a translation did to their structure."""

import os

import lazy_loader

# onnxruntime reports its use to its maker, unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# The public names are listed in __init__.pyi. Each is imported when it is first used, so that `--help` is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
