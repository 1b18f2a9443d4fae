"""The training functions. Each reads and checks all that a run needs, and then starts or resumes it."""
