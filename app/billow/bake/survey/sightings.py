"""What a survey finds. This module needs no OpenGL."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from billow.model.values.curve import Floats

OVERLAPS = (1.0, 3.0, 10.0, 40.0, 250.0)
"""The numbers of sprites on a pixel that a survey tries, for renderers that blend sRGB levels."""


@dataclass(frozen=True)
class Sightings:
    """Particles of one emitter, with a row for each time that one was seen. Axes are the world's."""

    times: Floats
    """When it was seen, in seconds."""
    births: Floats
    """When it was born, in seconds on the emitter's clock."""
    ages: Floats
    offsets: Floats
    """From its birthplace."""
    middles: Floats
    """From its birthplace to the middle of its sprite, which a pivot moves."""
    rotations: Floats
    """Of the emitter's axes: as they were at its birth or, if its space moves, as they are now."""
    areas: Floats
    """Its squared radius, times its opacity and the particles that it stands for."""
    pixels: Floats
    """The width of a pixel at its place, in metres."""
    excesses: Floats
    """For each of OVERLAPS, its share of the levels by which an export would be too bright."""
    sights: Floats
    """The direction in which the camera sees it."""
    visibilities: Floats
    """The share of its light that gets through smoke to the camera."""
    smoke: Floats
    """The optical depth toward the sun, and toward the sky."""
    slopes: Floats
    """How much each of those rises in a radius toward its light, as far as that lies across the picture."""
    lights: Floats
    """The light that it casts."""
    places: Floats
    radii: Floats

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(each, field.name) for each in parts]) for field in fields(cls)))


@dataclass(frozen=True)
class Survey:
    times: list[float]
    """When it looked, in seconds."""
    sightings: dict[str, Sightings]
    """Of each emitter that showed."""
