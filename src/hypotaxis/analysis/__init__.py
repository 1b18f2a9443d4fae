"""From parsed segments to records of their measures, and those records' totals."""
