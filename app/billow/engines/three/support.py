"""Declares which of an effect's features three.js plays, and what to tell the user of the rest."""

from billow.engines.compiled import support
from billow.engines.compiled.features import Support
from billow.engines.compiled.prepared import Limits

# Browsers have about 30 varyings, and the runtime adds a few.
LIMITS = Limits(slots=1 << 20, lamps=8, state=64, varyings=24)

_WORKS = "haze following_lamps depth_fade depth_offset contact mesh lying_flat sorted mask_picture"


def declared_support() -> Support:
    return Support(support.carried() | set(_WORKS.split()), support.shared_gaps("WebGL", LIMITS))
