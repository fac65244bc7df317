"""Tables of the light that an emitter's particles cast, by the time since the runtime logged their births.

A game cannot read its particles back, so runtime/crowd.py adds its light up from these tables.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from billow.bake.survey.sightings import Sightings
from billow.engines.compiled.prepared import PreparedEmitter
from billow.engines.compiled.runtime.maths import NEVER, no_pose
from billow.engines.compiled.runtime.player import Player
from billow.engines.compiled.runtime.tables import EffectTable, EmitterTable
from billow.engines.compiled.runtime.vectors import Vec
from billow.engines.compiled.surveys import Surveys
from billow.model.values.curve import Floats
from billow.runtime import quaternion
from billow.runtime.clock import SECOND
from billow.runtime.cycle import Copy
from billow.runtime.pose import Rig
from billow.runtime.timeline import Timeline

_ROWS = 32


def with_glows(tables: EffectTable, emitters: Sequence[PreparedEmitter], surveys: Surveys) -> EffectTable:
    """`emitters` are those of `tables`, in its order."""
    filled, waiting = list(tables.emitters), [n for n, each in enumerate(emitters) if each.casts_light]
    for survey in (surveys.plain, surveys.puffed):
        seen = {
            n: survey.sightings[name]
            for n in waiting
            if (name := emitters[n].emitter.name) in survey.sightings
        }
        player = _played(tables, survey.times[-1], survey is surveys.puffed) if seen else None
        for n, sightings in seen.items():
            waiting.remove(n)
            if player and (crowd := player.crowds[n]).times and sightings.lights.any():
                births = np.array(crowd.times), np.array(crowd.counts)
                filled[n] = _with_glow(filled[n], emitters[n], sightings, survey.times, *births)
    return replace(tables, emitters=filled)


def _played(tables: EffectTable, seconds: float, puffs: bool) -> Player:
    """The runtime after it has played as the survey did, with all its births still listed."""
    player = Player(replace(tables, emitters=[replace(each, glow_seconds=NEVER) for each in tables.emitters]))
    player.motion.on_paths = player.readings.uses_timeline = True
    player.play()
    if puffs:
        player.puff(0.0, None, 1.0, Vec(0, 0, 0), player.readings)
    player.advance(seconds, no_pose())
    return player


def _with_glow(
    table: EmitterTable,
    own: PreparedEmitter,
    seen: Sightings,
    times: list[float],
    logged: Floats,
    counts: Floats,
) -> EmitterTable:
    lags, places = _lags_and_places(own, seen, logged)
    born = np.subtract.outer(times, logged).ravel()
    # The light lasts until the first look that found it gone, or to the end of the oldest particle's life.
    longest = float(lags.max() + max(table.longest_life - seen.ages.max(), 0))
    seconds = max(
        float(born[born > lags.max() + 1 / own.emitter.timing.step_rate].min(initial=longest)), 1e-3
    )

    def by_row(when: Floats, values: Floats) -> Floats:
        inside = (when >= 0) & (when < seconds)
        rows = np.sqrt(when[inside] / seconds) * _ROWS - 0.5
        return np.asarray((1 - np.abs(np.arange(_ROWS)[:, None] - rows)).clip(min=0) @ values[inside])

    strengths = seen.lights.sum(1, keepdims=True)
    squares = np.square(places).sum(1) + np.square(seen.radii) / 2
    births = by_row(born, np.tile(counts, len(times)))
    totals = by_row(lags, strengths)[:, 0]
    lights = _means(by_row(lags, seen.lights), births)
    moments = _means(by_row(lags, np.column_stack([places, squares]) * strengths), totals)
    spreads = (moments[:, 3] - np.square(moments[:, :3]).sum(1)).clip(min=0)
    rows = np.nan_to_num(np.column_stack([lights, moments[:, :3], spreads]))
    return replace(
        table, glow_seconds=seconds, glows=[[float(f"{each:.4g}") for each in row] for row in rows]
    )


def _lags_and_places(own: PreparedEmitter, seen: Sightings, logged: Floats) -> tuple[Floats, Floats]:
    """Each sighting's seconds since its birth was logged, and its place in the emitter's frame then."""
    if not own.trigger:
        return seen.ages, quaternion.rotate(quaternion.inverse(seen.rotations), seen.middles)
    # A sub-emitter's births are logged with their ancestors'. All are taken to wait as long as the first.
    logged, born = np.sort(logged), seen.times - seen.ages
    nearest = np.searchsorted((logged[1:] + logged[:-1]) / 2, born - (born.min() - logged[0]))
    when = np.minimum(logged[nearest], born)
    pose = Rig(own.effect, Timeline(own.effect), Copy()).pose(own.emitter)
    position, rotation = pose.at((when * SECOND).astype(np.int64))
    return seen.times - when, quaternion.rotate(quaternion.inverse(rotation), seen.places - position)


def _means(sums: Floats, weights: Floats) -> Floats:
    """Rows that hold less than a tenth of their neighbours' weight are interpolated."""
    around = np.convolve(weights, (1, 0, 1), "same")
    known = np.flatnonzero(weights > 0.1 * around)
    if not len(known):
        return sums
    return np.column_stack(
        [np.interp(np.arange(_ROWS), known, each[known] / weights[known]) for each in sums.T]
    )
