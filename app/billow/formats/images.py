"""Pictures on disk."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from billow.formats.alpha import to_levels
from billow.formats.atomic import write_atomically
from billow.formats.exr import encoded_exr, is_exr, read_exr
from billow.model import limits
from billow.model.errors import EffectError

READABLE = ("PNG", "JPEG", "TGA", "WEBP", "DDS", "BMP", "TIFF", "GIF")
WRITABLE = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".webp": "WEBP",
    ".tga": "TGA",
    ".bmp": "BMP",
    ".exr": "EXR",
}
WITH_ALPHA = ("PNG", "WEBP", "TGA", "EXR")

_OPTIONS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 3},
    "JPEG": {"quality": 95},
    "WEBP": {"quality": 95, "exact": True},
}

FloatsAs = Literal["straight", "color", "data"]


def read_image(path: Path, floats_as: FloatsAs = "straight") -> NDArray[np.uint8]:
    """Straight sRGB and alpha, as (height, width, 4) from the top down. Raises EffectError.

    An EXR is clipped to 0..1 and brought down to 8 bits. `straight` takes it for premultiplied linear light,
    as the format says; `color` encodes it as sRGB, premultiplied or not as it was; `data` only rounds it.
    """
    with _explaining(f"{path}: "):
        return _eight_bits(read_exr(path), floats_as) if is_exr(path) else _decoded(path)


def decode_image(file: IO[bytes]) -> NDArray[np.uint8]:
    """As `read_image`, but not an EXR."""
    with _explaining(""):
        return _decoded(file)


def _decoded(file: Path | IO[bytes]) -> NDArray[np.uint8]:
    with warnings.catch_warnings(action="ignore"), Image.open(file, formats=READABLE) as image:
        if max(image.size) > limits.PICTURE_SIDE:
            raise Image.DecompressionBombError
        ImageOps.exif_transpose(image, in_place=True)
        return _rgba(image)


@contextmanager
def _explaining(prefix: str) -> Iterator[None]:
    try:
        yield
        return
    except Image.DecompressionBombError:
        problem = f"too large; expected at most {limits.PICTURE_SIDE} pixels a side"
    except UnidentifiedImageError:
        problem = f"not a picture; expected one of {', '.join(READABLE)}, EXR"
    except (OSError, ValueError, SyntaxError, NotImplementedError) as error:
        problem = f"cannot be read: {getattr(error, 'strerror', None) or error}"
    raise EffectError(prefix + problem)


def _eight_bits(floats: NDArray[Any], floats_as: FloatsAs) -> NDArray[np.uint8]:
    if floats_as == "data":
        return _rounded(floats)
    return to_levels(floats, "straight" if floats_as == "straight" else "premultiplied", "linear")


def _rounded(floats: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(np.rint(np.nan_to_num(floats).clip(0, 1) * np.float32(255)), np.uint8)


def _rgba(image: Image.Image) -> NDArray[np.uint8]:
    if image.mode == "F":
        image = Image.fromarray(_rounded(np.asarray(image)))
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


def encoded(pixels: NDArray[Any], path: Path, lossless: bool = False) -> bytes:
    """RGB or RGBA as a file of the format that `path` names: floats for EXR, and otherwise uint8."""
    kind = format_of(path)
    if (kind == "EXR") != (pixels.dtype.kind == "f"):
        raise TypeError(f"{kind} cannot be written from {pixels.dtype}")
    if pixels.shape[2:] == (4,) and kind not in WITH_ALPHA:
        raise EffectError(f"{path}: {kind} has no transparency; expected one of {', '.join(WITH_ALPHA)}")
    if kind == "EXR":
        return encoded_exr(pixels)
    data = io.BytesIO()
    Image.fromarray(pixels).save(data, kind, lossless=lossless, **_OPTIONS.get(kind, {}))
    return data.getvalue()


def write_image(pixels: NDArray[Any], path: Path) -> None:
    write_atomically(path, encoded(pixels, path))
