import importlib
import pickle

import pytest
import regex

from hypotaxis.core.lazy_pattern import _LazyPattern, lazy_pattern
from hypotaxis.core.shipped import SHIPPED


def test_a_pattern_is_compiled_only_when_it_is_used():
    unclosed = lazy_pattern("(")
    assert unclosed.pattern == "("
    with pytest.raises(regex.error):
        unclosed.search("")


def test_it_keeps_its_flags_in_a_worker():
    pattern = lazy_pattern("pump", regex.IGNORECASE)
    assert pattern.findall("Pump") == pickle.loads(pickle.dumps(pattern)).findall("Pump") == ["Pump"]


def test_the_packages_lazy_patterns_compile():
    package = SHIPPED.parent
    users = [path for path in package.rglob("*.py") if "import lazy_pattern" in path.read_text("utf-8")]
    names = [".".join(path.relative_to(package.parent).with_suffix("").parts) for path in users]
    members = [member for name in names for member in vars(importlib.import_module(name)).values()]
    compiled = [member._compiled for member in members if isinstance(member, _LazyPattern)]
    assert len(compiled) >= len(users) > 0
