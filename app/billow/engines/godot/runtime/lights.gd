# Written by Billow. Finds the scene's lights, and hands them to the shaders of lit particles.
@tool
extends RefCounted

const WorldScale := preload("world_scale.gd")

## The group of all lights in the tree. It is never saved with a scene.
const GROUP := &"_billow_lights"
const MOST_LAMPS := $most_lamps
const SECONDS_BETWEEN_SEARCHES := 0.25
const BULB_RADIUS := 0.1

var _root: Node3D
var _sun: DirectionalLight3D
var _lamps := []
var _known := -1
var _searched := 0.0


func _init(root: Node3D) -> void:
	_root = root
	_watch(root.get_tree())


## Searches the tree for lights once, however many instances of this effect there are.
static func _watch(tree: SceneTree) -> void:
	if not tree.node_added.is_connected(_note):
		tree.node_added.connect(_note)
		for light in tree.root.find_children("*", "Light3D", true, false):
			_note(light)


static func _note(node: Node) -> void:
	if node is Light3D:
		node.add_to_group(GROUP)


## The lighting uniforms, by name. The lamps are those nearest to `middle`, in the world.
func uniforms(time: float, middle: Vector3, layers: int, world_scale: WorldScale) -> Dictionary:
	var count := _root.get_tree().get_node_count_in_group(GROUP)
	if count != _known or time > _searched + SECONDS_BETWEEN_SEARCHES:
		_known = count
		_searched = time
		_search(middle, layers)
	var found := _of_lamps(world_scale)
	found["u_sky"] = _linear(_root.get("sky_light"))
	var sun: Variant = _root.get("sun") if is_instance_valid(_root.get("sun")) else _sun
	if is_instance_valid(sun) and sun.is_inside_tree():
		found["u_sun_in_world"] = sun.global_basis.z.normalized()
		found["u_sun"] = _light_of(sun) * float(sun.is_visible_in_tree())
	return found


func _search(middle: Vector3, layers: int) -> void:
	var ranked := []
	_sun = null
	for light: Light3D in _root.get_tree().get_nodes_in_group(GROUP):
		if light.get_world_3d() != _root.get_world_3d() or not light.light_cull_mask & layers:
			continue
		if light is DirectionalLight3D:
			var shines: bool = light.sky_mode != DirectionalLight3D.SKY_MODE_SKY_ONLY
			if shines and not (_sun and _sun.is_visible_in_tree()):
				_sun = light
		elif not light.light_negative:
			# A hidden lamp is ranked too, since it may flash before the next search.
			var ranges := middle.distance_to(light.global_position) / maxf(light.get_param(Light3D.PARAM_RANGE), 1e-3)
			ranked.append([ranges + float(not light.is_visible_in_tree()), light])
	ranked.sort_custom(func(first: Array, second: Array) -> bool: return first[0] < second[0])
	_lamps = ranked.slice(0, MOST_LAMPS).map(func(pair: Array) -> Light3D: return pair[1])


func _of_lamps(world_scale: WorldScale) -> Dictionary:
	var places := PackedVector4Array()
	var colors := PackedVector3Array()
	var cones := PackedVector4Array()
	var falloffs := PackedVector3Array()
	for each: Variant in _lamps:
		if not (is_instance_valid(each) and each.is_visible_in_tree() and each.is_inside_tree()):
			continue
		var lamp: Light3D = each
		var place := world_scale.in_metres(lamp.get_meta("billow_place", lamp.global_position))
		var size: float = lamp.get_meta("billow_size", BULB_RADIUS) / world_scale.scale
		var decay := lamp.get_param(Light3D.PARAM_ATTENUATION)
		var axis := lamp.global_basis.z.normalized()
		var opening := 1.0 - cos(deg_to_rad(lamp.get_param(Light3D.PARAM_SPOT_ANGLE)))
		var sharpness := 1.0 / maxf(lamp.get_param(Light3D.PARAM_SPOT_ATTENUATION), 1e-3)
		places.append(Vector4(place.x, place.y, place.z, size * size))
		colors.append(_light_of(lamp) / pow(world_scale.scale, decay))
		cones.append(Vector4(axis.x, axis.y, axis.z, 1.0 / maxf(opening, 1e-6)) if lamp is SpotLight3D else Vector4.ZERO)
		# An effect's own lights have a range only for the scene's sake. On particles they reach as far as in Billow.
		var reach := INF if lamp.has_meta("billow_size") else maxf(lamp.get_param(Light3D.PARAM_RANGE), 1e-3)
		falloffs.append(Vector3(world_scale.scale / reach, decay, sharpness))
	return {"u_lamp_count": places.size(), "u_lamp_places": places, "u_lamp_colors": colors, "u_lamp_cones": cones, "u_lamp_falloffs": falloffs}


static func _light_of(light: Light3D) -> Vector3:
	return _linear(light.light_color) * light.light_energy


static func _linear(color: Color) -> Vector3:
	var light := color.srgb_to_linear()
	return Vector3(light.r, light.g, light.b)
