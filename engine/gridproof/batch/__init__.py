"""Many boards: the job on each, and the files that take the results."""
