"""Proving and counting together: the functions that give probabilities and samples."""
