"""An emitter's particles on the GPU: a ring of slots, in order of birth, laid out in the rows of textures."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from billow.gl.texture import Box, Target, Texture


class Pool:
    def __init__(self, capacity: int, pages: int) -> None:
        """Each particle's birth record is one texel on each of `pages`."""
        self.width = 1 << max(4, math.ceil(math.log2(max(capacity * pages, 1)) / 2))
        self.height = max(1, math.ceil(capacity / self.width))
        self.capacity = self.width * self.height
        self.pages = pages
        self.tail = self.count = 0
        self.state, self.spare = (Target(self.width, self.height, 2) for _ in range(2))
        self.records = Texture(self.width, self.height * pages, "uint")
        self._records = np.zeros((pages, self.capacity, 4), np.uint32)
        self._steps = np.zeros(self.capacity, np.int64)

    def clear(self) -> None:
        self.tail = self.count = 0

    def drop_before(self, step: int) -> None:
        dropped = self._born_before(step)
        self.tail, self.count = (self.tail + dropped) % self.capacity, self.count - dropped

    def drop_from(self, step: int) -> None:
        self.count = self._born_before(step)

    def append(self, steps: NDArray[np.int64], records: NDArray[np.uint32]) -> list[range]:
        """Stores birth records of the shape (pages, births, 4), and returns the slots that they took."""
        taken, done = self._slots(self.count, len(steps)), 0
        for slots in taken:
            self._steps[slots.start : slots.stop] = steps[done : done + len(slots)]
            self._records[:, slots.start : slots.stop] = records[:, done : done + len(slots)]
            done += len(slots)
            _, row, _, rows = self.box(slots)
            for index, page in enumerate(self._records):
                self.records.write(
                    page.reshape(-1, self.width, 4)[row : row + rows], index * self.height + row
                )
        self.count += len(steps)
        return taken

    @property
    def oldest_step(self) -> int:
        return int(self._steps[self.tail])

    @property
    def used(self) -> list[range]:
        """The slots in use, oldest first."""
        return self._slots(0, self.count)

    def boxes(self) -> Iterator[Box]:
        """Rows that cover the slots in use."""
        used = self.used
        if self.capacity - self.count < 2 * self.width and used:
            used = [range(self.capacity)]
        return map(self.box, used)

    def box(self, slots: range) -> Box:
        first, last = slots.start // self.width, (slots.stop - 1) // self.width
        return 0, first, self.width, last - first + 1

    def in_order(self, texels: NDArray[Any]) -> NDArray[Any]:
        """The texels of the slots in use, oldest first."""
        flat = texels.reshape(-1, 4)
        parts = [flat[slots.start : slots.stop] for slots in self.used] or [flat[:0]]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def close(self) -> None:
        for resource in (self.state, self.spare, self.records):
            resource.close()

    def _born_before(self, step: int) -> int:
        return bisect_left(
            range(self.count), step, key=lambda n: self._steps[(self.tail + n) % self.capacity]
        )

    def _slots(self, first: int, count: int) -> list[range]:
        start = (self.tail + first) % self.capacity
        parts = range(start, min(start + count, self.capacity)), range(start + count - self.capacity)
        return [part for part in parts if part]
