"""Moves one emitter's particles to any time.

Particles are independent, so a seek starts each one that could still be alive at its birth and steps it in
a loop. Playing runs the same two shaders over one step, which is why the results are equal to the bit.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from billow.gl.device import Device
from billow.gl.texture import Target, Texture
from billow.sim.plan import Plan, fixed_point, off_grid
from billow.sim.pool import Pool
from billow.sim.schedule import Births, check_size

# llvmpipe ends a shader's loops after 65,535 rounds, and desktop drivers reset after 2 s in one draw.
_MOST_STEPS_IN_A_PASS = 1024
_MOST_WORK_IN_A_PASS = 250_000_000


class Stepper:
    def __init__(self, device: Device, plan: Plan) -> None:
        self.plan, self._device = plan, device
        self.pool = Pool(0, plan.pages)
        self._table = Texture(1, 1)
        self._step: int | None = None
        """The step at whose start the stored state is."""
        self._scheduled = 0
        """Births before this step are in the pool."""
        self.time, self._partial = 0, 0.0

    def seek(self, time: int) -> None:
        step, partial = self.plan.clock.split(time)
        oldest, end = step - self.plan.life_steps, step + (partial > 0)
        before, self._step = self._step, None
        if before is None or not oldest <= before <= step or not self._extend(oldest, end):
            self._refill(oldest, end)
            before = oldest
        self._advance(max(before, self.pool.oldest_step), step)
        self._step, self.time, self._partial = step, time, partial

    def forget_from(self, time: int) -> None:
        """To be called before an event at `time` is added."""
        self.plan.forget_from(time)
        if self._step is None or self._step > self.plan.clock.step_at(time):
            self._step = None
        else:
            self.pool.drop_from(self._step)
            self._scheduled = self._step

    def refresh(self) -> None:
        """To be called after an event is added."""
        if self.plan.refresh():
            self._step = None

    def show(self, shader: str, defines: Mapping[str, int], target: Target, view: Mapping[str, Any]) -> None:
        """Runs a shader over the particles as they are now. `view` has the camera's position as `eye`."""
        assert self._step is not None, "seek first"
        plan, eye = self.plan, view["eye"]
        # Particles are placed relative to the camera, so that 32-bit floats suffice anywhere.
        anchor = -off_grid(eye) if plan.code.moving_births else self.anchor()[0] - eye
        self._write_table(self._step, self._step + 1, self.time)
        uniforms = {
            "u_step": self._step,
            "u_partial": self._partial,
            "u_anchor": anchor,
            "u_eye": fixed_point(eye),
        }
        self._use(shader, {**view, **uniforms}, defines)
        for box in self.pool.boxes():
            target.select(box)
            self._device.fill()

    def anchor(self) -> NDArray[np.float64]:
        """Where the emitter is now, as one row."""
        return self.plan.pose.at(np.array([self.time]))[0]

    def births(self) -> Births:
        """The births in the pool."""
        return self.plan.schedule.births(self.pool.oldest_step, self._scheduled)

    def close(self) -> None:
        self.pool.close()
        self._table.close()

    def _extend(self, oldest: int, end: int) -> bool:
        """Carries on from the stored state. Returns False if the pool is too small for that."""
        self.pool.drop_before(oldest)
        if self._scheduled < end:
            births = self.plan.schedule.births(self._scheduled, end)
            if self.pool.count + len(births) > self.pool.capacity:
                return False
            self._add(births, end)
        return True

    def _refill(self, oldest: int, end: int) -> None:
        plan = self.plan
        births = plan.schedule.births(oldest, end)
        check_size(plan.emitter, len(births))
        if len(births) > self.pool.capacity or plan.pages != self.pool.pages:
            # Room for the whole emitter, and the steps either side of a life, saves growing while it fills.
            expected = min(plan.most_alive, 8 * max(len(births), 200_000)) * (1 + 3 / plan.life_steps)
            capacity = expected if expected >= len(births) else len(births) * 1.3
            self.pool.close()
            self.pool = Pool(int(capacity) + 1, plan.pages)
        self.pool.clear()
        self._add(births, end)

    def _add(self, births: Births, end: int) -> None:
        self._scheduled = end
        if not len(births):
            return
        for slots in self.pool.append(births.step, self.plan.records(births)):
            self._use("sim/birth.frag", {"u_slots": (slots.start, slots.stop)})
            self.pool.state.select(self.pool.box(slots))
            self._device.fill()

    def _advance(self, begin: int, end: int) -> None:
        pool = self.pool
        if not pool.count:
            return
        stride = min(_MOST_STEPS_IN_A_PASS, _MOST_WORK_IN_A_PASS // pool.count)
        for first in range(begin, end, stride):
            steps = min(stride, end - first)
            self._write_table(first, first + steps)
            self._use("sim/step.frag", {"u_step": first, "u_steps": steps})
            for box in pool.boxes():
                pool.spare.select(box)
                self._device.fill()
            pool.state, pool.spare = pool.spare, pool.state
            self._device.flush()

    def _write_table(self, begin: int, end: int, now: int | None = None) -> None:
        if self.plan.code.terms.live.vectors:
            table = self.plan.live_table(begin, end, now)
            if table.shape[0] > self._table.height or table.shape[1] > self._table.width:
                self._table.close()
                self._table = Texture(table.shape[1], _MOST_STEPS_IN_A_PASS)
            self._table.write(table)

    def _use(self, shader: str, uniforms: Mapping[str, Any], defines: Mapping[str, int] = {}) -> None:
        plan, pool = self.plan, self.pool
        shared = {
            "u_records": pool.records,
            "u_places": pool.state.textures[0],
            "u_motions": pool.state.textures[1],
            "u_live": self._table,
            "u_pool": (pool.width, pool.height),
            "u_seed": plan.cycle.seed,
            "u_rate": plan.clock.rate,
        }
        self._device.set_block(plan.constants)
        self._device.use(plan.code.program(shader, defines), {**shared, **uniforms})
