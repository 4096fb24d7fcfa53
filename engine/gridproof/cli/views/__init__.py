"""Results as a person reads them in a terminal. Colour only repeats what the symbols say.

Each module has a function `show(screen, name, result, seconds)`, and is imported only when it is needed.
"""
