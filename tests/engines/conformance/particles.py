"""Compares the particles that a target simulates with Billow's, one by one.

A particle agrees if both have its id, and its position, size and colour are within the tolerances below. An
emitter agrees if 98% of its particles do, or all but one. The rest allows for births and deaths at the very
moment compared, and for bounces, which turn the last bit of a float into a visible distance.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

import billow
from billow.model.flattening import flattened
from billow.model.values.color_space import to_linear

FPS = 24
"""Two and a half of the usual steps, so that frames end both between steps and within them."""
FRAMES = (5, 18, 41, 70)
CAMERA = billow.Camera(eye=(0, 2, 6), target=(0, 2, 0))
PARTICLE = np.dtype([("id", np.uint32), ("position", float, 3), ("size", float), ("color", float, 4)])
"""The colour is straight and in linear light."""
_LEAST_AGREEING = 0.98
# A position may be off by a millimetre, and by this share of the size of the emitter's cloud.
_MILLIMETRE, _SHARE_OF_CLOUD = 1e-3, 0.005
# Sizes and colours may be off by this share of the emitter's largest.
_SHARE_OF_LARGEST = 0.01


@dataclass(frozen=True)
class Play:
    """An effect to play from its start at FPS, along its own paths and timeline, as CAMERA sees it."""

    effect: billow.Effect
    actions: tuple[tuple, ...] = ()
    """What the game does after a frame: (frame, "set", input, value), (frame, "puff", position, strength),
    (frame, "fire_at", position, normal) or (frame, "stop", fade)."""


class Simulator(Protocol):
    """An engine that plays exports. `targets.py` lists them."""

    def missing(self) -> str | None:
        """What it needs and this machine lacks."""

    def particles(self, plays: list[Play], folder: Path) -> list[list[dict[str, np.ndarray]]]:
        """For each play and each of FRAMES, the shown particles of each emitter by its name, as PARTICLEs."""


def in_billow(play):
    frames, layers = [], flattened(play.effect.plain).layers
    with billow.Player(play.effect) as player:
        for frame, method, *arguments in sorted(play.actions, key=lambda action: action[0]):
            player.seek(frame / FPS)
            getattr(player, method)(*arguments)
        for frame in FRAMES:
            player.seek(frame / FPS)
            table = player.particles(CAMERA)
            table["color"][:, :3] = to_linear(table["color"][:, :3])
            own = {str(name): table[table["emitter"] == name] for name in set(table["emitter"])}
            frames.append({name: _faded(each, layers[name]) for name, each in own.items()})
    return frames


def _faded(table, emitter):
    """Particles fade in the outer tenth of a box that follows the camera, which the table omits."""
    for axis, side in enumerate(emitter.visibility.follow_camera):
        if side:
            inside = 0.5 - np.abs(table["position"][:, axis] - CAMERA.eye[axis]) / side
            table["color"][:, 3] *= (10 * inside).clip(0, 1)
    return table


def differences(ours, theirs):
    """A line for each emitter that does not agree in one of the frames."""
    nothing = np.empty(0, PARTICLE)
    return [
        f"frame {frame}, emitter {name!r}: {fault}"
        for frame, first, second in zip(FRAMES, ours, theirs, strict=True)
        for name in sorted(first.keys() | second.keys())
        if (fault := _fault(first.get(name, nothing), second.get(name, nothing)))
    ]


def _fault(ours, theirs):
    _, first, second = np.intersect1d(ours["id"], theirs["id"], return_indices=True)
    # Ids of different sub-emitter events may coincide, and then cannot be paired.
    is_single = _is_single(ours["id"])[first] & _is_single(theirs["id"])[second]
    unpaired = len(set(ours["id"]) ^ set(theirs["id"]))
    counts = {"ids": max(unpaired, abs(len(ours) - len(theirs)))}
    ours, theirs, total = ours[first][is_single], theirs[second][is_single], max(len(ours), len(theirs))
    is_wrong = np.zeros(len(ours), bool)
    if len(ours):
        cloud = np.linalg.norm(np.ptp(ours["position"], axis=0)) + ours["size"].max()
        tolerances = {
            "position": _MILLIMETRE + _SHARE_OF_CLOUD * cloud,
            "size": _SHARE_OF_LARGEST * ours["size"].max(),
            "color": _SHARE_OF_LARGEST * np.array([*[ours["color"][:, :3].max()] * 3, 1]) + 1e-4,
        }
        for name, tolerance in tolerances.items():
            error = np.abs(ours[name] - theirs[name]).reshape(len(ours), -1)
            is_off = ~(error <= tolerance).all(1)
            counts[f"{name} (by up to {error.max():.3g})"] = int(is_off.sum())
            is_wrong |= is_off
    if counts["ids"] + is_wrong.sum() <= max((1 - _LEAST_AGREEING) * total, total > 2):
        return None
    return f"of {total}, " + ", ".join(f"{count} differ in {name}" for name, count in counts.items() if count)


def _is_single(ids):
    _, inverse, counts = np.unique(ids, return_inverse=True, return_counts=True)
    return counts[inverse] == 1
