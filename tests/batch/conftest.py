import json
import random

import pytest

import brute_force


@pytest.fixture
def boards(tmp_path):
    """Writes so many boards to boards.jsonl. Ids repeat, and some boards are broken or inconsistent."""

    def write(number, side=6):
        lines = []
        for index in range(number):
            rows, mines = brute_force.random_position(
                random.Random(index % 50), side, side, side * side * 2 // 3, 0.3
            )
            record = {
                "id": f"b{index // 2}",
                "meta": index,
                "rows": rows,
                "mines": 0 if index % 17 == 5 else mines,
            }
            lines.append("{broken" if index % 23 == 7 else json.dumps(record))
        (path := tmp_path / "boards.jsonl").write_text("\n".join(lines) + "\n")
        return path

    return write


@pytest.fixture
def timeless():
    """Reads a file of results, without their times."""
    return lambda path: [json.loads(line) | {"seconds": 0} for line in path.read_text().splitlines()]
