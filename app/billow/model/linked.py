"""A file's name that remembers which file named it, since that one may be a stranger's."""

from pathlib import Path
from typing import Self

from pydantic import ValidatorFunctionWrapHandler


class Linked(str):
    """It lasts through edits. A plain name was chosen by the user, or by their program."""

    named_in: Path

    @classmethod
    def of(cls, name: str, named_in: Path) -> Self:
        linked = cls(name)
        linked.named_in = named_in
        return linked


def keep_link(name: object, read: ValidatorFunctionWrapHandler) -> object:
    return name if isinstance(name, Linked) else read(name)
