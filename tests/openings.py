"""Positions of a deal, by a plain recursion. It is the twin of `Minefield`."""

import brute_force
from gridproof import Position


def position_after(deal, cells):
    """What a player sees after opening these safe cells."""
    grid = [["H"] * deal.width for _ in range(deal.height)]

    def reveal(row, column):
        if grid[row][column] == "H":
            around = brute_force.neighbours(row, column, deal.height, deal.width)
            grid[row][column] = str(len(deal.mines.intersection(around)))
            for cell in around if grid[row][column] == "0" else ():
                reveal(*cell)

    for cell in cells:
        reveal(*cell)
    return Position(map("".join, grid), len(deal.mines))
