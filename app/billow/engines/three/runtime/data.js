// The data in an effect's module, which module.py writes.

/**
 * @typedef {object} TextureData Texels of four floats or half floats, deflated.
 * @property {number} file An index into the effect's files.
 * @property {number[]} size The width, the height and, for an array, the layers.
 * @property {boolean} exact
 * @property {"nearest" | "linear" | "linear_mipmap"} filter
 * @property {boolean} repeats
 */

/**
 * @typedef {object} MeshData What is drawn for each slot. The vertices themselves are in a texture.
 * @property {number} vertices
 * @property {number} file Its triangles, as 32-bit indices.
 */

/**
 * @typedef {object} PictureData A mask's own picture.
 * @property {TextureData} texture
 * @property {number[]} up Half of its height, for a width of 1.
 * @property {number} rank
 */

/**
 * @typedef {object} EmitterData Shaders are lists of indices into the effect's GLSL.
 * @property {string} name
 * @property {number[]} step
 * @property {number[]} vertex
 * @property {number[]} fragment
 * @property {number} statePages
 * @property {MeshData} mesh
 * @property {number} widestPoint The most metres that a point must span to stand for a sprite, or 0 if none can.
 * @property {Record<string, TextureData>} textures
 * @property {Record<string, number[]>} uniforms
 * @property {"alpha" | "additive" | "multiply" | "haze"} blend
 * @property {number} rank Its place in the order of drawing.
 * @property {boolean} sorts
 * @property {boolean} hides Whether it writes depth.
 * @property {boolean} culls Whether its back faces are left out.
 * @property {boolean} projects Whether it is a decal, which is drawn without a depth test.
 * @property {boolean} readsDepth
 * @property {PictureData | null} picture
 */

/**
 * @typedef {object} EffectData
 * @property {string} name
 * @property {string[]} layers Their names.
 * @property {EffectTable} tables
 * @property {string[]} inputKinds
 * @property {EmitterData[]} emitters In the order of the tables.
 * @property {{color: number[], cone: number[] | null}[]} lamps A cone is an angle and its soft share.
 * @property {boolean} blendsLevels Whether the effect was made to blend sRGB levels, and not light.
 * @property {string[]} glsl
 * @property {URL[]} files
 */
