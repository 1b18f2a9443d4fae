"""A comparison in sentences, for the terminal and the page."""

from hypotaxis.core.display import format_count
from hypotaxis.results.comparisons import LEVEL, vanishes_at_equal_length
from hypotaxis.results.findings import format_p
from hypotaxis.tasks.comparison.summary import GroupComparison, GroupContrast, KeyItem, significant

MAX_FINDINGS = 12


def format_value(value: float | None, digits: int, signed: bool = False) -> str:
    return "–" if value is None else f"{value:{'+' if signed else ''}z,.{digits}f}".replace("-", "−")


def is_significant(item: KeyItem) -> bool:
    return item["adjusted_p"] is not None and item["adjusted_p"] < LEVEL


def _finding(comparison: GroupComparison, contrast: GroupContrast) -> str:
    measure = comparison["measures"][contrast["measure"]]
    higher, lower = (contrast["a"], contrast["b"]) if contrast["difference"] > 0 else (contrast["b"], contrast["a"])
    size = format_value(abs(contrast["difference"]), measure["digits"])
    unit = " per 1,000 words" if measure["section"] == "constructions" else ""
    effect = "" if contrast["effect"] is None else f"d = {abs(contrast['effect']):.2f}, "
    sentence = (
        f"{measure['title']}: higher in {higher} than in {lower}, by {size}{unit} "
        f"({effect}p {format_p(contrast['adjusted_p'])})"
    )
    if contrast["at_equal_length"] is None:
        return f"{sentence}."
    return f"{sentence}, {'but not shown' if vanishes_at_equal_length(contrast) else 'also'} at equal sentence length."


def findings(comparison: GroupComparison) -> tuple[str, list[str]]:
    """Returns how many tests are significant, and a sentence for each of the largest effects."""
    tests = format_count(len(comparison["comparisons"]), "test")
    contrasts = significant(comparison)
    if not comparison["comparisons"]:
        return "There is too little text for any test.", []
    if not contrasts:
        return f"No difference holds after Holm's correction for {tests}.", []
    largest = " The largest:" if len(contrasts) > MAX_FINDINGS else ""
    lead = f"Significant after Holm's correction: {len(contrasts):,} of {tests}.{largest}"
    return lead, [_finding(comparison, contrast) for contrast in contrasts[:MAX_FINDINGS]]
