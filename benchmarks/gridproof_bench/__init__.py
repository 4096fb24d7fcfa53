"""Benchmarks for gridproof. The `gridproof-bench` command is their public face."""
