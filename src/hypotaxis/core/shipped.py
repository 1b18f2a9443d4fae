"""Where the shipped weights are."""

from pathlib import Path

SHIPPED = Path(__file__).parents[1] / "models"
