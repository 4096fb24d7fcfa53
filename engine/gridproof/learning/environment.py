"""Minesweeper for Gymnasium, with exact labels. The single form is a vector of one game."""

import io
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from gridproof.learning.games import Games
from gridproof.minesweeper.labelling import TIME_LIMIT, Labelling
from gridproof.minesweeper.playing.deals import Size
from gridproof.minesweeper.position import Position
from gridproof.render.pictures.scenes import picture
from gridproof.support.errors import OptionError, check_choice, plain_seed

REWARDS = "win", "progress", "grade"
_RENDERING: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}

Boards = NDArray[np.int8]
Info = dict[str, Any]


class MinesweeperVectorEnv(VectorEnv[Boards, Any, Any]):
    """Game `i` of seed `s` is the single game of seed `s + i`. One that ends restarts at the next step."""

    metadata = _RENDERING | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        board: str = "beginner",
        *,
        rule: str | None = None,
        no_guess: bool = False,
        reward: str = "win",
        labels: bool = True,
        threads: int | None = None,
        time_limit: float | None = TIME_LIMIT,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        check_choice("reward", reward, REWARDS)
        if render_mode is not None:
            check_choice("render_mode", render_mode, _RENDERING["render_modes"])
        if num_envs < 1:
            raise OptionError(f"num_envs must be 1 or more, not {num_envs!r}")
        width, height, _ = size = Size.parse(board)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space = spaces.Box(-1, 8, (height, width), np.int8)
        self.single_action_space = spaces.Discrete(height * width)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._games, self._cells = Games(num_envs, size, rule, no_guess), height * width
        self._labelling = Labelling(-1, -2, "check", threads, time_limit)
        self._reward, self._labels, self._most_steps = reward, labels, max_episode_steps or np.inf
        self._randoms: list[np.random.Generator] = []
        self._steps, self._ended = np.zeros(num_envs, np.int64), np.zeros(num_envs, np.bool_)
        self._labelled, shape = labels or reward == "grade", self._games.boards.shape
        self._verdicts, self._chances = np.zeros(shape, np.int8), np.zeros(shape, np.float32)
        self._label(np.arange(1))
        self._at_start = self._verdicts[0].copy(), self._chances[0].copy()

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Boards, Info]:
        """With the option `reset_mask`, only the games that it marks start anew."""
        seed, count = plain_seed(seed) if np.ndim(seed) == 0 else seed, self.num_envs  # type: ignore[arg-type]
        if isinstance(seed, int):
            super().reset(seed=seed)
            seed = range(seed, seed + count)
        seeds = [None] * count if seed is None else list(map(plain_seed, seed))
        chosen = np.asarray((options or {}).get("reset_mask", [True] * count), np.bool_)
        if len(seeds) != count or chosen.shape != (count,):
            raise OptionError(
                f"a list of seeds, or a reset_mask, must have an item for each of {count} games"
            )
        self._randoms = self._randoms or [np.random.default_rng() for _ in seeds]
        for game in chosen.nonzero()[0]:
            if seeds[game] is not None:
                self._randoms[game] = np_random(seeds[game])[0]
        self._restart(chosen)
        return self._seen()

    def step(self, actions: Any) -> tuple[Boards, Any, Any, Any, Info]:
        """A click on an open cell changes nothing. That of a game which restarts is ignored."""
        games, given = self._games, np.asarray(actions)
        if not self._randoms:
            raise ResetNeeded("call reset before step")
        fits = given.shape == (self.num_envs,) and given.dtype.kind in "iu"
        if not (fits and 0 <= given.min() <= given.max() < self._cells):
            raise OptionError(
                f"each game takes one integer, row * width + column, from 0 to {self._cells - 1}; "
                f"the actions are {reprlib.repr(given.tolist())}"
            )
        cells, playing = given.astype(np.longlong), ~self._ended
        cells[self._ended] = -1
        grades = self._grades(cells) * playing if self._reward == "grade" else None
        opened = games.click(cells)
        self._label((opened > 0).nonzero()[0])
        self._steps += 1
        self._restart(self._ended)
        won = games.left == 0
        terminated = won | (opened < 0)
        truncated = self._steps >= self._most_steps
        self._ended = terminated | truncated
        paid = won.astype(np.float64) if self._reward == "win" else np.maximum(opened, 0) / games.safe_cells
        boards, info = self._seen()
        return boards, paid if grades is None else grades, terminated, truncated, info

    def render(self) -> Any:
        """A frame for each game: its rows as text, or its picture."""
        positions = (Position.from_array(board, self._games.size.mines) for board in self._games.boards)
        if self.render_mode == "ansi":
            return tuple("\n".join(position.rows) + "\n" for position in positions)
        return tuple(map(_pixels, positions)) if self.render_mode else None

    def _restart(self, chosen: NDArray[np.bool_]) -> None:
        if len(games := chosen.nonzero()[0]):
            keys = [self._randoms[game].bit_generator.random_raw() >> 1 for game in games.tolist()]
            self._games.restart(games, keys)
            self._steps[games], self._ended[games] = 0, False
            if self._labelled:
                self._verdicts[games], self._chances[games] = self._at_start

    def _label(self, games: NDArray[np.intp]) -> None:
        if self._labelled and len(games):
            verdicts, chances, _ = self._games.labels(self._labelling, games)
            bits = chances.view(np.int32)
            bits *= verdicts >= 0  # the NaN of an open cell becomes 0, and that of an unknown chance stays
            self._verdicts[games], self._chances[games] = verdicts, chances

    def _seen(self) -> tuple[Boards, Info]:
        boards = self._games.boards.copy()
        info: Info = {"action_mask": (boards < 0).view(np.int8).reshape(self.num_envs, -1)}
        info["won"] = self._games.left == 0
        if self._labels:
            info |= {"verdicts": self._verdicts.copy(), "probabilities": self._chances.copy()}
        return boards, info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}

    def _grades(self, cells: NDArray[np.longlong]) -> NDArray[np.float64]:
        """1 for a cell that was proved safe, -1 for a proved mine, -0.5 for a needless guess, or else 0."""
        verdicts = self._verdicts.reshape(self.num_envs, -1)
        verdict = verdicts[np.arange(self.num_envs), cells]
        needless = (verdict == 2) & (verdicts == 0).any(axis=1)
        return np.select([verdict == 0, verdict == 1, needless], [1.0, -1.0, -0.5])


class MinesweeperEnv(Env[Boards, Any]):
    """One game. It takes the options of the vector form."""

    metadata = _RENDERING

    def __init__(self, board: str = "beginner", *, render_mode: str | None = None, **options: Any) -> None:
        self._vector = MinesweeperVectorEnv(1, board, render_mode=render_mode, **options)
        self.render_mode = render_mode
        self.observation_space = self._vector.single_observation_space
        self.action_space = self._vector.single_action_space

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Boards, Info]:
        super().reset(seed=plain_seed(seed))
        self._vector._randoms = [self.np_random]
        boards, info = self._vector.reset()
        return boards[0], _of_first(info)

    def step(self, action: Any) -> tuple[Boards, float, bool, bool, Info]:
        if self._vector._ended[0]:
            raise ResetNeeded("the game is over; call reset")
        boards, rewards, terminated, truncated, info = self._vector.step([action])
        return boards[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), _of_first(info)

    def render(self) -> Any:
        return self._vector.render()[0] if self.render_mode else None


def _of_first(info: Info) -> Info:
    return {key: each[0] if each.ndim > 1 else each.item() for key, each in info.items() if key[0] != "_"}


def _pixels(position: Position) -> NDArray[np.uint8]:
    from PIL import Image  # slow to import

    return np.array(Image.open(io.BytesIO(picture(position).png())).convert("RGB"))
