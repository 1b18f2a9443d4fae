"""Extracts terms and bilingual glossaries."""
