"""`python -m gridproof`."""

from gridproof.cli import main

main()
