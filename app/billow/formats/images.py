"""Pictures on disk."""

import io
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from billow.formats.atomic import write_atomically
from billow.model import limits
from billow.model.errors import EffectError

READABLE = ("PNG", "JPEG", "TGA", "WEBP", "DDS", "BMP", "TIFF", "GIF")
WRITABLE = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".tga": "TGA", ".bmp": "BMP"}


def read_image(path: Path) -> NDArray[np.uint8]:
    """Straight sRGB and alpha, as (height, width, 4) from the top down. Raises EffectError."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=READABLE) as image:
            if max(image.size) > limits.PICTURE_SIDE:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(image, in_place=True)
            return _rgba(image)
    except Image.DecompressionBombError:
        problem = f"too large; expected at most {limits.PICTURE_SIDE} pixels a side"
    except UnidentifiedImageError:
        problem = f"not a picture; expected one of {', '.join(READABLE)}"
    except (OSError, ValueError, SyntaxError, NotImplementedError) as error:
        problem = f"cannot be read: {getattr(error, 'strerror', None) or error}"
    raise EffectError(f"{path}: {problem}")


def _rgba(image: Image.Image) -> NDArray[np.uint8]:
    if image.mode == "F":
        image = Image.fromarray(np.rint(np.nan_to_num(np.asarray(image)).clip(0, 1) * 255).astype(np.uint8))
    if image.mode.startswith("I;16"):
        # Pillow would clip these at 255, rather than scale them.
        levels = np.asarray(image)
        grey = Image.fromarray((levels >> 8).astype(np.uint8)).convert("RGBA")
        if "transparency" in image.info:
            grey.putalpha(Image.fromarray(levels != image.info["transparency"]))
        return np.asarray(grey)
    return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))


def brightness(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The strongest of red, green and blue, so that pure blue is as bright as white."""
    return np.asarray(np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2]))


def has_alpha(pixels: NDArray[np.uint8]) -> bool:
    """Whether any of it is at least half transparent. A stray pixel of 254 does not count."""
    return bool(pixels[..., 3].min() <= 128)


def format_of(path: Path) -> str:
    if path.suffix.lower() not in WRITABLE:
        raise EffectError(f"{path}: expected a name that ends in one of {', '.join(WRITABLE)}")
    return WRITABLE[path.suffix.lower()]


def write_image(pixels: NDArray[np.uint8], path: Path) -> None:
    data = io.BytesIO()
    Image.fromarray(pixels).save(data, format_of(path), quality=95, compress_level=3)
    write_atomically(path, data.getvalue())
