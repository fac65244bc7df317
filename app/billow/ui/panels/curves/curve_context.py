"""What the curve editor shows around a curve: its axis, the playhead, its drivers and related curves."""

from typing import Any

import numpy as np

from billow.editing.edit import unused
from billow.editing.layers import is_in_layer
from billow.model.labels import labels_along
from billow.model.node import Address, Node, walk
from billow.model.values.curve import Curve, Floats
from billow.runtime.sequence import real_timing
from billow.ui.document import Document

_LIFE, _CYCLE = "Lifetime", "The layer's cycle"
_AXES = {
    "over_life": _LIFE,
    "influence": _LIFE,
    "over_cycle": _CYCLE,
    "progress": _CYCLE,
    "over_burst": "From the first particle of a burst to the last",
    "profile": "From the mesh's bottom to its top",
    "pace": "From the bake's first frame to its end",
    **dict.fromkeys(("width", "opacity"), "From the ribbon's head to its tail"),
}
_SAMPLES = np.linspace(0, 1, 50)


def is_bounded(address: Address) -> bool:
    """Whether the x axis of the curve at `address` runs from 0 to 1."""
    return address[-1] in _AXES


def axis_name(document: Document, address: Address) -> str:
    if is_bounded(address):
        return "The timeline" if address[0] == "stage" else _AXES[str(address[-1])]
    signal = document.get(address[:-1])
    name = signal.input + f" to the power {signal.exponent:g}" * (signal.exponent != 1)
    return f"Logarithm of {name}" if signal.log else str(name)


def present_x(document: Document, address: Address) -> float | None:
    """The x at which the curve is read now. For a curve over life, that of the cycle's first particle."""
    if not is_bounded(address):
        raw = {"curve": None, "inverse": False, "amount": 1.0, "when": None}
        return float(document.readings().signal(document.get(address[:-1]).model_copy(update=raw))[0])
    if address[0] == "bake":
        return None
    if not is_in_layer(address):
        return min(document.time / document.effect.preview.length, 1.0)
    layer: Any = document.effect.plain.layers[document.get(address[:2]).name]
    axis = _AXES[str(address[-1])]
    timing = real_timing(document.effect, layer)
    period = timing.cycle_steps / timing.step_rate
    time = document.time + timing.prewarm - timing.delay
    time = time % period if timing.loop and time >= 0 else time
    if axis == _CYCLE:
        share = time / period
    elif axis == _LIFE and not layer.emission.trigger:
        life = document.readings().value(layer.launch.life, 0.5, (1e-9, np.inf))[0]
        share = (time - min((burst.time for burst in layer.emission.bursts), default=0.0)) / life
    else:
        return None
    return float(share) if 0 <= share <= 1 else None


def driven(document: Document, address: Address, curve: Curve) -> Floats:
    """Samples of the curve times the drivers that have an influence over life. Empty if none has."""
    drivers = document.get(address[:-1]).drivers if address[-1] == "over_life" else ()
    factors = [
        1 + (document.readings().signal(driver) - 1) * driver.influence(_SAMPLES)
        for driver in drivers
        if driver.influence and driver.op == "multiply"
    ]
    return np.asarray(curve(_SAMPLES) * np.prod(factors, axis=0)) if factors else np.empty(0)


def curve_title(document: Document, address: Address) -> str:
    """What a curve's or a gradient's tab is called, such as "Velocity over cycle"."""
    *_, owner, own = _labels(document, address)
    return f"{owner} {own.lower()}"


def _labels(document: Document, address: Address) -> list[str]:
    return [each for each in labels_along(document.effect, address) if each not in ("Drivers", "Driver")]


def others_like(document: Document, address: Address) -> dict[str, Address]:
    """The layer's other curves along the same axis, by name."""
    if not is_in_layer(address):
        return {}
    layer: Node = document.get(address[:2])
    axis, found = axis_name(document, address), dict[str, Address]()
    for other, node in walk(layer, address[:2]):
        if isinstance(node, Curve) and other != address and axis_name(document, other) == axis:
            words = _labels(document, other)
            name = words[-1] if other[-2] == "ribbon" else words[-2]
            name = f"{words[-3]} {name.lower()}" if name in ("X", "Y") else name
            found[unused(name, found)] = other
    return found
