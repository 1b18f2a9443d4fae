"""A view is a choice of segments in the report's list, and their order. Findings and numbers link to one."""

from typing import Literal, TypedDict

BY_GLOSSARY = "glossary>followed"
AGAINST_GLOSSARY = "glossary>departed"


class View(TypedDict, total=False):
    """The settings of the list, by their names in the page's address. docs/report.md explains them."""

    search: str
    side: str
    against: str
    group: str
    flag: str  # "any", or some flags with commas between
    has: str  # the key of a topic
    sort: str
    order: Literal["lowest"]
    only: str  # "valued", "higher", or the index of a histogram's bar
    open: str


def topic_key(*parts: str | None) -> str:
    """Names something that is counted within segments, from the general to the particular."""
    return ">".join((part or "").replace(">", "＞") for part in parts)


def rendering_key(term: str, rendering: str | None, is_right: bool) -> str:
    return topic_key("term", term, rendering, "right" if is_right else "wrong")
