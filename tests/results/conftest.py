import pytest

import hypotaxis


@pytest.fixture(scope="session")
def texts():
    """A source and two translations. The second changes a number in line 2, and lacks line 4."""
    return {
        "source": ["门开了。", "涂层厚0.35毫米。", "如果木料没有干透，做好的椅子到了春天就会开裂。", "灯灭了。"],
        "good": [
            "The door opened.",
            "The coating is 0.35 mm thick.",
            "If the wood is not dry, the chairs will crack in spring.",
            "The light went out.",
        ],
        "bad": [
            "The door opened.",
            "The coating is 3.5 mm thick.",
            "If the wood is wet, the finished chairs crack in spring.",
            "",
        ],
    }


@pytest.fixture(scope="session")
def scored_result(texts):
    systems = {"Online-A": texts["good"], "my system": texts["bad"]}
    return hypotaxis.analyze(texts["source"], systems, reference=texts["good"])


@pytest.fixture
def example_result(examples):
    return hypotaxis.analyze(examples / "zh.txt", examples / "literal.txt", examples / "free.txt")
