# Written by Billow. Builds textures and meshes from resources of plain numbers, which Godot's importer leaves alone.
@tool
extends RefCounted


static func texture(source: Resource) -> Texture:
	return _once(source, _texture)


static func mesh(source: Resource) -> Mesh:
	return _once(source, _strip if source.has_meta("uvs") else _mesh)


static func _once(source: Resource, make: Callable) -> Resource:
	# In the editor nothing is cached, because metadata would be saved with the resource.
	if Engine.is_editor_hint():
		return make.call(source)
	if not source.has_meta("made"):
		source.set_meta("made", make.call(source))
	return source.get_meta("made")


static func _texture(source: Resource) -> Texture:
	var size: Vector3i = source.get_meta("size")
	var format := Image.FORMAT_RGBAF if source.get_meta("exact") else Image.FORMAT_RGBAH
	var bytes := _bytes(source)
	var stride := size.x * size.y * (16 if source.get_meta("exact") else 8)
	var layers: Array[Image] = []
	for layer in size.z:
		layers.append(Image.create_from_data(size.x, size.y, false, format, bytes.slice(layer * stride, (layer + 1) * stride)))
		if source.get_meta("mipmaps"):
			layers[layer].generate_mipmaps()
	if not source.get_meta("layered"):
		return ImageTexture.create_from_image(layers[0])
	var sheet := Texture2DArray.new()
	sheet.create_from_images(layers)
	return sheet


## Each corner is twelve floats: its place and u, its normal and v, then its colour and glow.
## A textured model has eight more: the UVs of its two maps, and its material. A displaced one then has
## eight for the gradients of u and v. Last, if there is room, come four for the normals of its face and their neighbours.
static func _mesh(source: Resource) -> Mesh:
	var numbers := _bytes(source).to_float32_array()
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	var size: Vector3i = source.get_meta("size")
	var customs := roundi(size.x / 3.0) - 3
	for channel in customs:
		surface.set_custom_format(channel, SurfaceTool.CUSTOM_RGBA_FLOAT)
	for n in range(0, numbers.size(), 12 + 4 * customs):
		for channel in customs:
			var first := n + 12 + 4 * channel
			surface.set_custom(channel, Color(numbers[first], numbers[first + 1], numbers[first + 2], numbers[first + 3]))
		surface.set_uv(Vector2(numbers[n + 3], numbers[n + 7]))
		surface.set_uv2(Vector2(numbers[n + 8], numbers[n + 9]))
		surface.set_normal(Vector3(numbers[n + 4], numbers[n + 5], numbers[n + 6]))
		surface.add_vertex(Vector3(numbers[n], numbers[n + 1], numbers[n + 2]))
	if source.get_meta("far_side_first"):
		for corner in 3 * size.y:
			surface.add_index(corner + 2 - 2 * (corner % 3))
		for corner in 3 * size.y:
			surface.add_index(corner)
	return surface.commit()


## A ribbon's mesh. Its shader places the vertices by their UVs alone.
static func _strip(source: Resource) -> Mesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = source.get_meta("uvs")
	arrays[Mesh.ARRAY_TEX_UV] = source.get_meta("uvs")
	arrays[Mesh.ARRAY_INDEX] = source.get_meta("indices")
	var strip := ArrayMesh.new()
	strip.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return strip


static func _bytes(source: Resource) -> PackedByteArray:
	var size: Vector3i = source.get_meta("size")
	var count := size.x * size.y * size.z * (16 if source.get_meta("exact") else 8)
	return Marshalls.base64_to_raw(source.get_meta("deflated")).decompress(count, FileAccess.COMPRESSION_DEFLATE)
