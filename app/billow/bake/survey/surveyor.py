"""Plays an effect, and notes what surrounds a sample of its particles at each of a few times."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack, closing

import numpy as np

from billow.bake.survey.moments import survey_times
from billow.bake.survey.overlap import OUTPUTS, Layering, shared_out
from billow.bake.survey.sightings import OVERLAPS, Sightings, Survey
from billow.gpu.device import Device
from billow.gpu.offscreen import offscreen
from billow.gpu.texture import Table, Target, TargetCache
from billow.layer_kinds import DRAWERS, SIMS
from billow.model.effect import Effect
from billow.model.flattening import own_camera
from billow.model.particles.sprites import TextureSprite
from billow.model.stage.camera import Camera
from billow.model.values.curve import Floats
from billow.particles.drawing.emitter_batch import EmitterBatch, SampledParticles
from billow.particles.drawing.pieces import measuring_pass
from billow.particles.drawing.spheres import Spheres
from billow.particles.emitter_sim import EmitterSim
from billow.particles.glsl.sheet_inputs import sheet_inputs
from billow.particles.stepping.readout import birthplaces
from billow.particles.stepping.stepper import CullParams
from billow.render.light.density import DensityMap, merged
from billow.render.options import RenderOptions
from billow.render.renderer import Frame, Renderer
from billow.render.view import View
from billow.runtime.clock import SECOND
from billow.runtime.simulation import Simulation

_SIDE = 64
# If the effect's camera sees less than this share of the particles, the survey steps back to see them.
_LEAST_IN_VIEW = 0.1


def survey(effect: Effect, order: Sequence[str], only: Collection[str] = ()) -> Survey:
    """`order` has the emitters' names as an export draws them.

    `only` names the emitters that the times are chosen for. Raises GraphicsError on a machine without OpenGL.
    """
    found = defaultdict(list)
    with offscreen() as device, ExitStack() as stack:
        surveyor = _Surveyor(device, effect, stack)
        times = survey_times(surveyor.simulation, only)
        for time in times:
            for name, seen in surveyor.look(time, order):
                found[name].append(seen)
    sightings = {name: Sightings.joined(parts) for name, parts in found.items()}
    return Survey([time / SECOND for time in times], sightings)


class _Surveyor:
    def __init__(self, device: Device, effect: Effect, stack: ExitStack) -> None:
        self.simulation = stack.enter_context(closing(Simulation(device, effect, SIMS, None)))
        self._renderer = stack.enter_context(closing(Renderer(device, DRAWERS)))
        self._target = stack.enter_context(closing(Target(_SIDE, _SIDE, OUTPUTS)))
        self._eye_smoke = stack.enter_context(closing(DensityMap(device)))
        self._spheres = stack.enter_context(closing(Table()))
        self._states = stack.enter_context(closing(TargetCache()))

    def look(self, time: int, order: Sequence[str]) -> list[tuple[str, Sightings]]:
        self.simulation.seek(time)
        frame = self._frame(own_camera(self.simulation.effect))
        if camera := _stepped_back(frame):
            frame = self._frame(camera)
        layering, found = Layering(self._target, frame.shading), []
        for each in sorted(frame.own, key=lambda each: order.index(each.layer)):
            is_blended = each in frame.shown and each.blend in ("alpha", "additive")
            excesses = layering.add(each) if is_blended else np.zeros((len(OVERLAPS), 1, 1))
            if isinstance(each, EmitterBatch) and len((sampled := each.sampled_particles()).areas):
                found.append((each.layer, self._sightings(frame, each, sampled, excesses)))
        return found

    def _frame(self, camera: Camera) -> Frame:
        return self._renderer.frame(self.simulation, _SIDE, _SIDE, RenderOptions(camera, None, "full"))

    def _sightings(
        self, frame: Frame, batch: EmitterBatch, sampled: SampledParticles, excesses: Floats
    ) -> Sightings:
        view, spheres, pool, chosen = (
            frame.context.view,
            sampled.spheres,
            sampled.pool,
            sampled.sample.indices,
        )
        steppers = (sim.stepper for sim in self.simulation.sims if isinstance(sim, EmitterSim))
        stepper = next(each for each in steppers if each.pool is pool)
        states = self._states.get(pool.width, pool.height, 4)
        stepper.run_pass("particles/stepping/readout.frag", states, CullParams(None))
        state, places = pool.read(states)[chosen].astype(float), spheres.places.astype(float)
        scales = view.nearness(places[:, 2]) * _SIDE / 2
        radii = spheres.radii * scales
        strengths = spheres.opacities * np.square(radii.clip(max=1)) * (sampled.sample.centres[:, 3] > 0)
        smoke, slopes, before_eye = self._smoke(frame, batch, spheres)
        sights = np.tile((0.0, 0, 1), (len(places), 1)) if view.orthographic else places
        now, is_left_behind = self.simulation.time, batch.emitter.placement.space == "world"
        posed = now - (state[:, 3] * SECOND * is_left_behind).astype(np.int64)
        in_world, wraps = places @ view.axes + view.eye, max(batch.emitter.visibility.follow_camera)
        return Sightings(
            times=np.full(len(places), now / SECOND),
            births=pool.birth_times()[chosen],
            ages=state[:, 3],
            offsets=state[:, :3],
            middles=state[:, :3] if wraps else in_world - birthplaces(stepper, chosen),
            rotations=np.broadcast_to(self.simulation.pose_of(batch.layer).at(posed)[1], state.shape),
            areas=sampled.areas,
            pixels=1 / scales,
            excesses=shared_out(
                excesses, places[:, :2] * scales[:, None] + _SIDE / 2, radii.clip(min=1), strengths
            ),
            sights=sights @ view.axes / np.linalg.norm(sights, axis=1, keepdims=True).clip(min=1e-9),
            visibilities=np.exp(-before_eye),
            smoke=smoke,
            slopes=slopes,
            lights=sampled.lights,
            places=in_world,
            radii=spheres.radii.astype(float),
        )

    def _smoke(self, frame: Frame, batch: EmitterBatch, spheres: Spheres) -> tuple[Floats, Floats, Floats]:
        """The `smoke` and `slopes` of its sightings, and the optical depth toward the camera."""
        look, sprite = batch.look, batch.emitter.sprite
        count = len(spheres.radii)
        hiding = (each.density("maps") for each in frame.own if isinstance(each, EmitterBatch))
        if not (look.lit and frame.light.smoke_outline is not None and (densities := merged(hiding))):
            return np.zeros((count, 2)), np.zeros((count, 2)), np.zeros(count)
        eye_map, eye_rows, _ = self._eye_smoke.along(densities, np.eye(3))
        self._spheres.write(np.column_stack([spheres.places, spheres.radii]).astype(np.float32))
        has_six_way = isinstance(sprite, TextureSprite) and sheet_inputs(sprite, True).switches["SIX_WAY"]
        uniforms = frame.light.uniforms | {
            "u_spheres": self._spheres,
            "u_eye_smoke": eye_map,
            "u_eye_smoke_rows": eye_rows,
            "u_from_outside": bool(look.mesh or has_six_way),
        }
        pending = frame.context.readback.queue(2 * count, measuring_pass("smoke_round"), uniforms)
        texels = pending.texels().reshape(count, 2, 4).astype(float)
        toward = np.array([frame.light.uniforms["u_to_sun"], frame.context.view.axes[:, 1]])[:, :2]
        # A light that is nearly along the line of sight shows no slope, and must not magnify noise.
        slopes = (texels[..., 1:3] * toward).sum(2) / np.square(toward).sum(1).clip(min=0.1)
        return texels[..., 0].clip(min=0), slopes, texels[:, 0, 3].clip(min=0)


def _stepped_back(frame: Frame) -> Camera | None:
    """A camera that faces the same way and sees the particles, or None if the frame's camera does."""
    batches = [each for each in frame.own if isinstance(each, EmitterBatch)]
    if not batches or any(max(each.emitter.visibility.follow_camera) for each in batches):
        return None
    if sum(each.pieces for each in frame.shown) >= _LEAST_IN_VIEW * sum(
        each.particle_count() for each in batches
    ):
        return None
    spheres = [each.sampled_particles().spheres for each in batches]
    places = np.concatenate([each.places for each in spheres]).astype(float)
    radii = np.concatenate([each.radii for each in spheres]).astype(float)
    return _facing(frame.context.view, places, radii) if len(places) else None


def _facing(view: View, places: Floats, radii: Floats) -> Camera:
    middle = np.median(places, 0)
    reach = 2 * np.median(np.linalg.norm(places - middle, axis=1) + radii)
    target = view.eye + middle @ view.axes
    eye = target - view.axes[2] * max(reach * view.focal[1], 0.1)
    own = {"eye": tuple(eye.tolist()), "target": tuple(target.tolist()), "follow": None}
    return view.camera.model_copy(update=own)
