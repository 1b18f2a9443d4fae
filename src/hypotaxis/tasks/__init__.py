"""The jobs that stand on the pipeline."""
