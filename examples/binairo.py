"""Binairo as a system: each line is half 0 and half 1, and never has three alike in a row."""

import gridproof
from gridproof import Not, System, at_least, exactly

PUZZLE = ["1..0..", "..00.1", ".00..1", "......", "00.1..", ".1..00"]
SIDE = len(PUZZLE)

cells = [(row, column) for row in range(SIDE) for column in range(SIDE)]  # a mine stands for a 1
lines = {f"row {at}": cells[SIDE * at : SIDE * (at + 1)] for at in range(SIDE)}
lines |= {f"column {at}": cells[at::SIDE] for at in range(SIDE)}

rules = [exactly(SIDE // 2, line, f"half of {name}") for name, line in lines.items()]
for name, line in lines.items():
    for start in range(SIDE - 2):
        three = line[start : start + 3]
        rules.append(at_least(1, three, f"not 000 in {name}, from {start}"))
        rules.append(at_least(1, map(Not, three), f"not 111 in {name}, from {start}"))
for row, column in cells:
    if PUZZLE[row][column] != ".":
        rules.append(exactly(int(PUZZLE[row][column]), [(row, column)], f"given at {row},{column}"))

system = System(cells, rules)
verdicts = gridproof.prove(system)
print("The solution is unique." if not verdicts.undecided else f"{len(verdicts.undecided)} cells are open.")
for row in range(SIDE):
    print(*(int((row, column) in verdicts.mined) for column in range(SIDE)))

print("\nWhy (3, 2) is what it is, where a mine is a 1:")
for step in gridproof.explain(system, (3, 2)).steps:
    print("-", step.text)
