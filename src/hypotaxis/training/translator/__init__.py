"""Trains translators: four architectures on one data pipeline and one loop."""
