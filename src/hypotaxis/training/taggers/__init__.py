"""The recogniser's networks. They differ in their encoders, and share all else."""
