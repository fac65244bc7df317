"""Spells names and numbers so that GLSL and engines' languages all accept them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np

WORD = re.compile(r"\b[A-Za-z_]\w*")
_LONGEST_NAME = 60


def identifier(text: str, otherwise: str) -> str:
    """A lower-case ASCII name for a variable, node or file. If it lacks a first letter, `otherwise` leads."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    name = "_".join(re.findall("[a-z0-9]+", plain))[:_LONGEST_NAME].rstrip("_")
    return name if name[:1].isalpha() else f"{otherwise}_{name}".rstrip("_")


def identifiers(names: Iterable[str], otherwise: str, reserved: Iterable[str] = ()) -> list[str]:
    """A different identifier for each name. One that is reserved gets `otherwise` as a suffix."""
    taken, made = set(reserved), list[str]()
    for text in names:
        name = base = identifier(text, otherwise)
        base = name = f"{base}_{otherwise}" if name in taken else name
        count = 1
        while name in taken or name in made:
            count += 1
            name = f"{base}_{count}"
        made.append(name)
    return made


def one_line(text: str) -> str:
    """The text on a single line, for a comment or a title."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def number(value: float) -> str:
    """A float literal. It always has a decimal point, without which some languages read an integer."""
    text = f"{value:.9g}"
    return text if "." in text else text.replace("e", ".0e") if "e" in text else f"{text}.0"


def numbers(kind: str, values: Any) -> str:
    """A call to a constructor, such as `Vector3(0.0, 1.0, 0.0)`."""
    return f"{kind}({', '.join(map(number, np.ravel(values)))})"


def shader_value(values: Any) -> str:
    """A GLSL float or vector."""
    count = np.size(values)
    return numbers(f"vec{count}" if count > 1 else "", values)
