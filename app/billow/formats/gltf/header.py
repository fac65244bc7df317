"""The parts of a glTF's JSON that Billow reads."""

from typing import Annotated, Literal, TypeVar

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from billow.model.errors import EffectError

Item = TypeVar("Item")
Items = Annotated[list[Item], Field(fail_fast=True)]
Count = Annotated[int, Field(ge=0, lt=2**32)]
Vec3 = tuple[float, float, float]
Vec4 = tuple[float, float, float, float]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
TRIANGLES, STRIP, FAN = 4, 5, 6
_OLDER_MATERIAL = "extensions", "KHR_materials_pbrSpecularGlossiness"


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False, defer_build=True)


class Source(_Part):
    """A buffer or an image."""

    uri: str | None = None
    buffer_view: Count | None = None


class View(_Part):
    buffer: Count
    byte_offset: Count = 0
    byte_length: Count
    byte_stride: Count = 0


class Stored(_Part):
    buffer_view: Count | None = None
    byte_offset: Count = 0
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126] = 5126


class Sparse(_Part):
    count: Count
    indices: Stored
    values: Stored


class Accessor(Stored):
    count: Count
    type: str
    normalized: bool = False
    sparse: Sparse | None = None


class Primitive(_Part):
    attributes: dict[str, Count]
    indices: Count | None = None
    material: Count | None = None
    mode: int = TRIANGLES


class Mesh(_Part):
    primitives: Items[Primitive]


class Node(_Part):
    mesh: Count | None = None
    children: Items[Count] = Field([])
    matrix: Annotated[Items[float], Field(min_length=16, max_length=16)] | None = None
    translation: Vec3 = (0, 0, 0)
    rotation: Vec4 = (0, 0, 0, 1)
    scale: Vec3 = (1, 1, 1)


class Scene(_Part):
    nodes: Items[Count] = Field([])


class Material(_Part):
    color: Annotated[Items[float], Field(min_length=3)] = Field(
        [1, 1, 1],
        validation_alias=AliasChoices(
            AliasPath(*_OLDER_MATERIAL, "diffuseFactor"), AliasPath("pbrMetallicRoughness", "baseColorFactor")
        ),
    )
    texture: Count | None = Field(
        None,
        validation_alias=AliasChoices(
            AliasPath(*_OLDER_MATERIAL, "diffuseTexture", "index"),
            AliasPath("pbrMetallicRoughness", "baseColorTexture", "index"),
        ),
    )
    emissive_factor: Vec3 = (0, 0, 0)
    emissive_texture: Count | None = Field(None, validation_alias=AliasPath("emissiveTexture", "index"))


class Texture(_Part):
    source: Count | None = Field(
        None, validation_alias=AliasChoices(AliasPath("extensions", "EXT_texture_webp", "source"), "source")
    )


class Header(_Part):
    scene: Count = 0
    scenes: Items[Scene] = Field([])
    nodes: Items[Node] = Field([])
    meshes: Items[Mesh] = Field([])
    accessors: Items[Accessor] = Field([])
    buffer_views: Items[View] = Field([])
    buffers: Items[Source] = Field([])
    materials: Items[Material] = Field([])
    textures: Items[Texture] = Field([])
    images: Items[Source] = Field([])


def item(items: list[Item], index: int, kind: str) -> Item:
    if index >= len(items):
        raise EffectError(f"it names {kind} {index}, which is not there")
    return items[index]
