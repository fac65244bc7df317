# Written by Billow. Connects the effect to a 3D scene: it reads the camera and lights, and sets bounds and lamps.
@tool
extends RefCounted

const Lights := preload("lights.gd")
const WorldScale := preload("world_scale.gd")
const Resources := preload("resources.gd")
const Runtime := preload("runtime.gd")
const Slots := preload("slots.gd")

## One for each of the player's emitters.
var all_slots := []

var _root: Node3D
var _parts: Node
var _player: Runtime.BillowPlayer
var _lights: Lights
var _world_scale := WorldScale.new()
var _presented_scale := Vector4.INF


## `parts` has the emitters' nodes as its children.
func attach(root: Node3D, parts: Node, player: Runtime.BillowPlayer) -> void:
	_root = root
	_parts = parts
	_player = player
	all_slots = Slots.all_of(player, parts)
	var halves := RenderingServer.get_current_rendering_method() == "mobile" and not root.get_viewport().use_hdr_2d
	for slots: Slots in all_slots:
		slots.drawing.set_shader_parameter("u_headroom", 2.0 if halves else 1.0)
		# The Compatibility renderer draws sorted particles two frames late, and waits for the GPU to sort them.
		if RenderingServer.get_rendering_device() == null:
			slots.node.draw_order = GPUParticles3D.DRAW_ORDER_INDEX
		# Godot steps only what it saw in the last frame, which would lose the first frame of a flash.
		RenderingServer.particles_request_process(slots.node.get_base())
		if slots.emitter.picture_width:
			var picture := _picture_of(slots)
			picture.material_override = picture.material_override.duplicate()
			picture.material_override.set("shader_parameter/u_picture", Resources.texture(picture.get_meta("picture")))
			picture.show()
	for lamp: Dictionary in player.effect.lamps:
		parts.get_node(NodePath(lamp.node)).show()
	if player.effect.lit:
		_lights = Lights.new(root)


## Whether `follow` says where the node is seen between two ticks of physics.
func is_interpolated() -> bool:
	return _root.is_physics_interpolated_and_enabled()


## Adopts the node's scale, and returns its transform in metres.
func follow() -> Transform3D:
	var place := _root.get_global_transform_interpolated() if is_interpolated() else _root.global_transform
	_world_scale.rescale(place.basis.y.length(), place.origin)
	return in_metres(place)


## A mirrored basis keeps its x and its y, and one without size counts as unrotated.
func in_metres(place: Transform3D) -> Transform3D:
	var up := place.basis.y.normalized()
	var back := place.basis.x.normalized().cross(up).normalized()
	return Transform3D(Basis(up.cross(back), up, back) if back else Basis(), point_in_metres(place.origin))


func point_in_metres(point: Vector3) -> Vector3:
	return _world_scale.in_metres(point)


func velocity_in_metres(velocity: Vector3) -> Vector3:
	return velocity / _world_scale.scale


func present(variation: int) -> void:
	var view: Viewport = Engine.get_singleton("EditorInterface").get_editor_viewport_3d(0) if Engine.is_editor_hint() else _root.get_viewport()
	var camera := view.get_camera_3d()
	var seen_from := camera.global_transform if camera else _root.global_transform
	var eye := point_in_metres(seen_from.origin)
	var view_direction := -seen_from.basis.z.normalized()
	var budget := _player.count()
	# Nothing can be placed within a node that has no size.
	var has_size := absf(_root.global_basis.determinant()) > 0.0
	var lit: Array[Slots] = []
	for slots: Slots in all_slots:
		var was_busy := slots.is_busy
		var is_busy := slots.present(_player, budget, eye, view_direction, variation)
		if has_size and (is_busy or was_busy):
			_place_emitter(slots, eye)
		if has_size and slots.emitter.picture_width:
			_place_picture(slots)
		if is_busy and slots.emitter.lit:
			lit.append(slots)
	for lamp: Dictionary in _player.effect.lamps if has_size else []:
		_place_lamp(lamp)
	if lit:
		var middle := eye if lit[0].emitter.wraps else _player.emitter_pose(lit[0].index).origin
		var light := _lights.uniforms(_player.time, _world_scale.to_world() * middle, lit[0].node.layers, _world_scale)
		for slots in lit:
			for uniform: String in light:
				slots.drawing.set_shader_parameter(uniform, light[uniform])
	var scaling := Vector4(_world_scale.zero.x, _world_scale.zero.y, _world_scale.zero.z, _world_scale.scale)
	if scaling != _presented_scale:
		_presented_scale = scaling
		for slots: Slots in all_slots:
			slots.drawing.set_shader_parameter("u_scale", _world_scale.scale)
			slots.drawing.set_shader_parameter("u_zero", _world_scale.zero)


func _place_emitter(slots: Slots, eye: Vector3) -> void:
	var node: GPUParticles3D = slots.node
	var emitter := slots.emitter
	var crowd: Runtime.BillowCrowd = _player.crowds[slots.index]
	var bounds := crowd.bounds(_player.time, _player.logs[slots.index].busy_until)
	var box := AABB(bounds.low, bounds.high - bounds.low)
	if emitter.wraps:
		box = box.expand(eye).grow(emitter.wraps)
	box = node.global_transform.affine_inverse() * _world_scale.to_world() * box
	if box != node.visibility_aabb:
		node.visibility_aabb = box
	if emitter.glows:
		_glow(node.get_node(^"Light"), crowd)


func _picture_of(slots: Slots) -> MeshInstance3D:
	return _parts.get_node(NodePath(slots.emitter.node + "-picture"))


func _place_picture(slots: Slots) -> void:
	var pose := _player.layer_pose(slots.emitter.layer)
	var width := _player.readings.value(slots.emitter.picture_width, 0.5, -1.0)
	var picture := _picture_of(slots)
	picture.global_transform = _world_scale.to_world() * pose.scaled_local(Vector3.ONE * maxf(width, 1e-3))
	# Godot sorts it by the middle of its bounds, and the emitters by the effect's own place.
	var middle := picture.to_local(slots.node.global_position)
	picture.custom_aabb = AABB(middle, Vector3.ZERO).grow(middle.length() + picture.mesh.get_aabb().size.length())


func _place_lamp(lamp: Dictionary) -> void:
	var light: Light3D = _parts.get_node(NodePath(lamp.node))
	var way := Runtime.BillowMaths.vector(lamp.direction)
	var own := Transform3D(Basis(Quaternion(Vector3.FORWARD, way.normalized())), Runtime.BillowMaths.vector(lamp.position))
	var placed := _player.layer_pose(lamp.follow) * own
	light.global_transform = Transform3D(placed.basis, _world_scale.to_world() * placed.origin)
	light.set_meta("billow_size", Lights.BULB_RADIUS * _world_scale.scale)
	var wavering := 0.0
	for wave: Array in _player.effect.flicker:
		wavering += wave[1] * sin(wave[0] * (_player.time + lamp.phase))
	_shine(light, lamp.intensity * (1.0 + lamp.flicker * wavering))


func _glow(light: OmniLight3D, crowd: Runtime.BillowCrowd) -> void:
	var glow := crowd.glow
	var energy := maxf(glow.x, maxf(glow.y, glow.z))
	light.visible = energy > 1e-4
	if not light.visible:
		return
	# A wide glow lights the ground that it lies on, which a point could not. Lit particles take its true place.
	light.global_position = _world_scale.to_world() * (crowd.glow_place + Vector3.UP * 0.25 * crowd.glow_size)
	light.set_meta("billow_place", _world_scale.to_world() * crowd.glow_place)
	light.light_color = Color(glow.x / energy, glow.y / energy, glow.z / energy).linear_to_srgb()
	light.set_meta("billow_size", crowd.glow_size * _world_scale.scale)
	_shine(light, energy)


func _shine(light: Light3D, intensity: float) -> void:
	light.light_energy = intensity * _world_scale.scale * _world_scale.scale
	# The light ends where it has fallen to a two-hundredth of daylight.
	light.set_param(Light3D.PARAM_RANGE, sqrt(200.0 * maxf(light.light_energy, 0.0)))
