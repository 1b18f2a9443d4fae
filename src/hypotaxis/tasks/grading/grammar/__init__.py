"""Grammar points by level: those of HSK 3.0 for Chinese, and the main ones of the CEFR for English."""
