"""The numbers that an emitter's shaders read, and where each one is kept.

A number that never changes is a constant in a uniform block. One that changes with time is kept with each
particle if it is read at birth, and in a table with a row for each step if it is read live. No number is
written into shader text, so dragging a slider or a key never recompiles.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from billow.model.curve import Floats
from billow.model.readings import Readings
from billow.model.value import Read

# Sources of change other than inputs: tuples, so that no input's name can be taken for one.
CYCLE, POSITION, ROTATION, OUTLET = ((name,) for name in ("cycle", "position", "rotation", "outlet"))
Source = str | tuple[str]


@dataclass(frozen=True)
class Moments(Readings):
    """The inputs and the emitter's pose. Each array has a row for each moment, or one for all."""

    position: Floats
    rotation: Floats
    outlet: Floats


Term = Callable[[Moments], ArrayLike]


class Store:
    """Packs terms of one to four numbers into vec4s."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self._terms: list[tuple[int, int, Term]] = []
        self._used = 0

    @property
    def vectors(self) -> int:
        return (self._used + 3) // 4

    def add(self, term: Term, width: int) -> str:
        """Returns the GLSL that reads the term."""
        if self._used % 4 + width > 4:
            self._used = self.vectors * 4
        vector, lane = divmod(self._used, 4)
        self._terms.append((self._used, width, term))
        self._used += width
        return self._pattern.format(vector) + ("" if width == 4 else "." + "xyzw"[lane : lane + width])

    def evaluate(self, moments: Moments, count: int) -> NDArray[np.float32]:
        """The shape is (count, vectors, 4)."""
        table = np.zeros((count, self.vectors * 4), np.float32)
        for start, width, term in self._terms:
            table[:, start : start + width] = np.reshape(term(moments), (-1, width))
        return table.reshape(count, self.vectors, 4)


class Terms:
    def __init__(self, varying: Collection[Source]) -> None:
        self.varying = varying
        self.constants = Store("u_values[{}]")
        self.birth = Store("p.birth{}")
        self.live = Store("p.live{}")

    def constant(self, *numbers: float) -> str:
        return self.constants.add(lambda _: numbers, len(numbers))

    def add(self, term: Term, sources: Iterable[Source | None], read: Read, width: int = 1) -> str:
        if not any(source in self.varying for source in sources):
            return self.constants.add(term, width)
        return (self.birth if read == "birth" else self.live).add(term, width)
