"""Ratios that are None, never 0, where there is nothing to divide by."""


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def percent(part: float, whole: float) -> float | None:
    return ratio(100 * part, whole)


def f1_percent(correct: int, gold_and_predicted: int) -> float | None:
    """Returns F1 from the number of correct items, and that of the gold and the predicted items together."""
    return percent(2 * correct, gold_and_predicted)
