"""A 5x5 game with MinesFinder: the same clues leave nothing safe with 5 mines, and 17 cells with 4."""

import numpy as np

from gridproof import MinesFinder

grid = np.zeros((5, 5), dtype=int)  # 0 is an unopened cell
grid[0, 0] = 1
grid[0, 1] = 2
grid[1, 0] = 3

for mines in (5, 4):
    finder = MinesFinder(grid, num_mines=mines)
    flagged, safe = finder.flag_mines(), finder.reveal_cells()
    print(f"With {mines} mines: {len(flagged)} flagged, {len(safe)} safe")
    finder.display_grid()
    print(f"Chances: {finder.probability(0, 2):.3f} at (0, 2), {finder.probability(4, 4):.3f} at (4, 4)")
    print(finder.explain(4, 4), end="\n\n")

finder.open_cell(0, 3, 1)
finder.open_cell(2, 2, 2)
print("After opening (0, 3) and (2, 2):")
finder.flag_mines()
finder.reveal_cells()
finder.display_grid()
