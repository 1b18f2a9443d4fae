"""The comparison of groups of texts: records → observations → groups → tests and key items → tables and a page."""
