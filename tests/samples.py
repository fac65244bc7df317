"""An effect that uses every kind of module."""

from itertools import cycle

from PIL import Image

from billow.model.forces import Collider, Force
from billow.model.shapes import Shape
from billow.model.sprites import Sprite
from billow.ui.inspector.blanks import kind_of, members
from tests.helpers import driven, effect, emitter, number


def everything(folder):
    Image.new("RGBA", (8, 8), "white").save(picture := folder / "picture.png")

    def each(union):
        return [
            {"kind": kind_of(node), **({"file": str(picture)} if "file" in node.model_fields else {})}
            for node in members(union)
        ]

    layers = [
        emitter(
            f"layer {index}",
            emission={"rate": 5},
            shape=shape,
            sprite=sprite,
            forces=each(Force) * (index < 2),
            colliders=each(Collider) * (index < 2),
            launch={"life": 1, "speed": driven("power"), "direction": (0, 1, 0) if index % 2 else None},
            look={"lit": index % 2 == 0, "size": driven("power", read="live"), "random_color": {}},
            placement={
                "position": (0, 2, 0),
                "space": ("world", "local")[index % 2],
                "path": {"speed": 0.1, "align": True},
            },
        )
        for index, shape, sprite in zip(
            range(max(len(each(Shape)), len(each(Sprite)))),
            cycle(each(Shape)),
            cycle(each(Sprite)),
            strict=False,
        )
    ]
    return effect(*layers, inputs=[number("power", keys=[(0, 1), (9, 2)])])
