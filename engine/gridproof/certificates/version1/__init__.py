"""The checker of version 1, whose proofs are in DRAT. Such certificates are no longer written."""
