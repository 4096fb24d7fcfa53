"""The laboratory: studies of encodings, orders and solvers, the density sweep, and their reports."""
