"""Surrounded Regions as a textbook has it."""


def plain_fill(board: list[list[str]]) -> None:
    """Mark what the border reaches, a cell at a time, and then flip the rest.

    >>> board = [list("XXO"), list("XOX"), list("XXX")]
    >>> plain_fill(board)
    >>> ["".join(row) for row in board]
    ['XXO', 'XXX', 'XXX']
    """
    height, width = len(board), len(board[0])
    stack = [(row, column) for row in range(height) for column in (0, width - 1)]
    stack += [(row, column) for row in (0, height - 1) for column in range(width)]
    while stack:
        row, column = stack.pop()
        if 0 <= row < height and 0 <= column < width and board[row][column] == "O":
            board[row][column] = "spared"
            stack += (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
    for cells in board:
        cells[:] = ["O" if cell == "spared" else "X" for cell in cells]
