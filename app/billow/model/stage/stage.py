"""The stage: the environment, ground and weather around an effect, and the post-processing settings."""

from typing import Literal, Self

from billow.model import limits, smokescreen
from billow.model.node import Node, Number, field
from billow.model.stage.backdrops import Backdrop, SkyBackdrop
from billow.model.stage.camera import Camera
from billow.model.stage.lights import Lamp, Light
from billow.model.stage.props import Prop
from billow.model.values.driven_number import driven_field
from billow.model.values.value import Color

Environment = Literal["overcast", "sunny", "dusk", "night", "industrial"]


class GroundPicture(Node):
    """A picture on the ground, with its top toward −z. The ground's colour shows where it is transparent."""

    file: str = field("", "The picture file.", role="file", kinds=("picture",), most=4096)
    width: Number = driven_field(
        4.0, "Its width along x.", "frame", unit="m", soft=(0.5, 50), limits=(0.001, 1e6)
    )
    centre: tuple[Number, Number] = field((0.0, 0.0), "The x and z of its centre.", unit="m", soft=(-20, 20))
    repeat: bool = field(True, "Tile the whole ground with it.")


class Ground(Node):
    """An endless, level plane."""

    color: Color = field((0.42, 0.42, 0.41), "Its colour.")
    mottle: Number = driven_field(
        0.3, "How much patches and grains vary that colour.", "frame", limits=(0, 1)
    )
    bumps: Number = driven_field(0.3, "How uneven it looks in the sun.", "frame", limits=(0, 1))
    scale: Number = driven_field(
        1.0, "The size of its patches and bumps.", "frame", unit="×", soft=(0.2, 5), limits=(0.01, 1000)
    )
    gloss: Number = driven_field(0.0, "How much it mirrors the sky: 1 is water.", "frame", limits=(0, 1))
    grid: Number = driven_field(0.15, "How clearly lines a metre apart show.", "frame", limits=(0, 1))
    picture: GroundPicture | None = field(None, "A picture to lay on the ground.")
    height: Number = driven_field(
        0.0,
        "Lower it to put the effect on a roof. Ground colliders stay at 0.",
        "start",
        unit="m",
        soft=(-10, 2),
        limits=(-1e5, 1e5),
    )


class Weather(Node):
    """Rain or snow around the camera. It belongs to the stage, not to the effect."""

    falls: Literal["rain", "snow"] = field("rain", "Whether it rains or snows.")
    intensity: Number = driven_field(
        1.0, "How heavily it falls.", "start", unit="×", soft=(0, 3), limits=(0, 10)
    )


class Stage(Node):
    """What surrounds the effect."""

    environment: Environment = field("overcast", "Sets the sky, sun, fog and time of day.")
    time_of_day: Number | None = driven_field(
        None,
        "Overrides the environment's time: 0 is midnight, 0.25 dawn, 0.5 noon and 0.75 dusk.",
        "frame",
        limits=(0, 1),
    )
    day_length: Number = driven_field(
        0.0,
        "How long a full day takes. 0 holds the time of day still.",
        "start",
        unit="s",
        soft=(0, 120),
        limits=(0, limits.TIME),
    )
    sun_heading: Number = driven_field(
        0.0,
        "Turns the sun's course across the sky. At 0 it rises at +x, and stands toward +z at noon.",
        "frame",
        unit="°",
        soft=(-180, 180),
        limits=(-360, 360),
    )
    light: Light | None = field(None, "A sun and sky set by hand, which override the time of day.")
    fog: Number | None = driven_field(
        None,
        "Overrides the environment's fog: 0.1 hides two thirds at 11 m.",
        "frame",
        unit="/m",
        soft=(0, 0.3),
        limits=(0, 100),
    )
    shadows: bool = field(True, "Props and smoke cast shadows in the sun.")
    ambient_occlusion: bool = field(False, "Darken the corners of props, and the ground near them.")
    exposure: Number = driven_field(
        0.0, "Each stop doubles the light.", "frame", unit="stops", soft=(-3, 3), limits=(-16, 16)
    )
    tone_mapping: bool = field(True, "Highlights roll off toward white, rather than clip.")
    blend_space: Literal["linear", "srgb"] = smokescreen.BLEND_SPACE
    bloom: Number = driven_field(
        0.3, "The glow around particles that are brighter than white.", "frame", soft=(0, 1), limits=(0, 10)
    )
    weather: Weather | None = field(None, "Rain or snow.")
    backdrop: Backdrop = field(SkyBackdrop(), "What is behind everything.", also="background, skybox")
    ground: Ground | None = field(Ground(), "The ground plane. Particles fade into it.")
    props: tuple[Prop, ...] = field((), "Models that show the effect's scale.", most=limits.PROPS)
    lamps: tuple[Lamp, ...] = field((), "Point and spot lights.", most=limits.LAMPS)
    camera: Camera = field(Camera(), "The camera that the effect opens and renders with.")

    def moved_to(self, environment: Environment) -> Self:
        """This stage in another environment, without the settings that would override it."""
        backdrop = SkyBackdrop() if self.backdrop.kind == "gradient" else self.backdrop
        own = {"time_of_day": None, "light": None, "fog": None, "backdrop": backdrop}
        return self.model_copy(update={"environment": environment, **own})
