"""Reads the campaigns in the data folder's errors/, in which people rated translations."""

import json
import re
from collections.abc import Iterable

from hypotaxis.core.hashing import stable_hash
from hypotaxis.evaluation.ratings import MarkedError, RatedPair

POINTS_PER_PENALTY = 5  # of a score from 0 to 100, so that the worst is near MQM's worst, 25
_HUMAN = re.compile(r"ref|Human-|Transperfect")
_NO_ERROR = "neutral", "undecided"


def _error(record: dict) -> MarkedError:
    category = (record.get("category") or "").lower()
    kinds = [kind for kind in ("omission", "addition", "punctuation") if kind in category]
    return MarkedError(
        side=None if record["start"] is None else record["side"],
        start=record["start"] or 0,
        end=record["end"] or 0,
        is_major=record["severity"] != "minor",
        kind=kinds[0] if kinds else "other",
    )


def _marked_errors(record: dict) -> list[MarkedError]:
    """Leaves out remarks, and the source's own errors."""
    return [
        _error(error)
        for error in record["errors"]
        if error["severity"] not in _NO_ERROR and not (error.get("category") or "").startswith("Source")
    ]


def _edited_words(side: str, text: str, tokens: str, tags: str) -> list[MarkedError]:
    """Returns the words that a post-editor changed, as minor errors."""
    errors = []
    end = 0
    for token, tag in zip(tokens.split(), tags, strict=False):
        start = text.find(token, end)
        if start < 0:
            continue
        end = start + len(token)
        if tag == "1":
            errors.append(MarkedError(side, start, end, is_major=False, kind="other"))
    return errors


def _rated_pair(campaign: str, record: dict) -> RatedPair:
    raters = len(record.get("scores") or [None])
    errors = None
    if "errors" in record:
        errors = _marked_errors(record)
    elif "source_tags" in record:
        raters = 1
        errors = _edited_words("translation", record["translation"], record["tokens"], record["tags"])
    is_mqm = campaign.startswith("mqm")
    system = record.get("system", "")
    return RatedPair(
        campaign=campaign,
        document=record.get("doc") or record["split"],
        system=system,
        source=record["source"],
        translation=record["translation"],
        penalty=abs(record["score"]) if is_mqm else (100 - record["score"]) / POINTS_PER_PENALTY,
        raters=raters,
        errors=errors,
        is_human=bool(_HUMAN.match(system)),
    )


def read_campaign(data, name: str) -> list[RatedPair]:
    """Takes a name such as `errors/mqm-2020-zhen.jsonl`. Leaves out records without a score or with doubtful marks."""
    campaign = name.removeprefix("errors/").removesuffix(".jsonl")
    records = map(json.loads, data.lines(name))
    return [_rated_pair(campaign, record) for record in records if "score" in record and not record.get("suspect")]


def halves(pairs: Iterable[RatedPair]) -> tuple[list[RatedPair], list[RatedPair]]:
    """Splits by document into a development half and a test half."""
    split = [], []
    for pair in pairs:
        split[stable_hash(pair.document) % 2].append(pair)
    return split
