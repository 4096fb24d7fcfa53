"""Minesweeper: a position as a system, the answers as cells of a board, and whole games."""
