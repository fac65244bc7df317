# Written by Billow. Exporting again replaces this file: to add to it, extend it.
# A `_ready`, `_process` or `_physics_process` of your own must call `super`.
@tool
extends $base

## Emission has ended and the last particle has died.
signal finished

const _Runtime := preload("$folder/runtime.gd")
const _SceneAdapter := preload("$folder/scene_adapter.gd")
const _PAUSE_IN_PREVIEW := 1.0

## Start when it enters the tree.
@export var autoplay := true
## Play it in the editor. Nothing of that is saved with the scene.
@export var preview_in_editor := true
## Follow the paths that stood in for the game's motion in Billow, and play the puffs along them.
## A path that has a target, or whose arrival starts a layer, is always followed.
@export var demo_path := false
## Play the effect's keys and events. An input that the game sets follows neither.
@export var use_timeline := true
## Picks other random numbers for the particles. At 0 they are those seen in Billow.
@export var variation := 0
$settings
@export_group("Inputs")
$inputs
var _player := _Runtime.BillowPlayer.new(preload("$folder/effect.tres").get_meta("tables"))
var _adapter := _SceneAdapter.new()
var _starting := false
var _busy := false
# Puffs wait until the node has moved in this frame, so that they are born at its new place.
var _puffs: Array[Callable] = []
var _preview: $base
var _idle := _PAUSE_IN_PREVIEW
var _last_seen := $transform()
var _moved_by_physics := false
var _ticked := 0.0


func _ready() -> void:
	if Engine.is_editor_hint():
		# Playing changes the nodes, so the editor plays copies, which have no owner and are not saved.
		_preview = $base.new()
		for _part in get_children():
			if _part.has_meta("billow_part"):
				_preview.add_child(_part.duplicate(0))
		add_child(_preview, false, INTERNAL_MODE_BACK)
	_adapter.attach(self, _preview if _preview else self, _player)
	_starting = _starting or autoplay


func _physics_process(delta: float) -> void:
	_ticked += delta
	_moved_by_physics = global_transform != _last_seen
	_last_seen = global_transform


func _process(delta: float) -> void:
	# A node that physics moves follows the physics clock. Otherwise its trail would bunch up between ticks.
	if _moved_by_physics and global_transform == _last_seen and not _adapter.is_interpolated():
		delta = _ticked
	_ticked = 0.0
	_last_seen = global_transform
	if _preview:
		_preview_for(delta)
		return
	var was_busy := _busy
	_advance(delta)
	if was_busy and not _busy:
		finished.emit()


# The editor's preview never emits `finished`, which may be connected to `queue_free`.
func _preview_for(delta: float) -> void:
	_preview.visible = preview_in_editor
	if preview_in_editor:
		_idle = 0.0 if _busy else _idle + delta
		_starting = _starting or _idle > _PAUSE_IN_PREVIEW
		_advance(delta)


func _advance(delta: float) -> void:
	var _place := _adapter.follow()
	_player.motion.on_paths = demo_path
	_player.readings.uses_timeline = use_timeline
	if _starting:
		_starting = false
		_player.play()
	_player.advance(delta, _place)
	for waiting in _puffs:
		waiting.call(delta)
	_puffs.clear()
	_adapter.present(variation)
	_busy = _player.is_busy()


## Starts from the beginning. Living particles stay.
func play() -> void:
	_starting = true


## Fades emission out over so many seconds. Living particles play out.
func stop(fade := 1.5) -> void:
	# One that is stopped before its first frame must still say that it has finished.
	_busy = _busy or _starting
	_starting = false
	_player.stop(fade)


func is_playing() -> bool:
	return _starting or _player.is_emitting()


## A burst on top of what is alive: at a place in the world, or else where the effect is. `on_surface` names an
## option of the surface input, and `tint` replaces the colour input, for this puff alone.
func puff(at := $vector.INF, puff_strength := 1.0, on_surface := "", tint := Color.TRANSPARENT, throw := $vector.ZERO) -> void:
	if not _is_usable():
		return
	var _readings := _player.readings.copy()
	if on_surface and _player.effect.surface >= 0 and _accepts(_player.effect.surface, on_surface):
		_readings.hold(_player.effect.surface, _encoded(_player.effect.surface, on_surface), false)
	if tint.a > 0.0 and _player.effect.tint >= 0:
		_readings.hold(_player.effect.tint, _encoded(_player.effect.tint, tint), false)
	_puffs.append(func(late: float) -> void:
		var _place: Variant = null
		if at.is_finite():
			_place = _adapter.point_in_metres(at)
		_player.puff(late, _place, puff_strength, _adapter.velocity_in_metres(throw), _readings))


## Plays one cycle of a copy that stands, and is turned, as `where` says in the world. Copies overlap.
func fire_at(where: $transform) -> void:
	if _is_usable():
		_adapter.follow()
		_player.fire(_adapter.in_metres(where))


## Call it when the node is put somewhere else, so that no trail is laid on the way.
func teleported() -> void:
	_player.jump()


func _is_usable() -> bool:
	if not is_node_ready():
		push_error("Add the effect to the tree before calling puff or fire_at.")
	return is_node_ready()


func _hold(_index: int, _value: Variant) -> bool:
	if not _accepts(_index, _value):
		return false
	_player.hold(_index, _encoded(_index, _value))
	return true


func _accepts(_index: int, _value: Variant) -> bool:
	var _input: Dictionary = _player.effect.inputs[_index]
	if _value is String and _value not in _input.options:
		push_error("%s has no option %s; expected one of %s" % [_input.name, _value, _input.options])
		return false
	if (_value is float and not is_finite(_value)) or (_value is Vector3 and not _value.is_finite()):
		push_error("%s cannot be %s" % [_input.name, _value])
		return false
	return true


func _encoded(_index: int, _value: Variant) -> Vector3:
	var _input: Dictionary = _player.effect.inputs[_index]
	if _value is Vector3:
		return _value
	if _value is Color:
		var _light: Color = _value.srgb_to_linear()
		return Vector3(_light.r, _light.g, _light.b)
	if _value is String:
		return Vector3(_input.options.find(_value), 0.0, 0.0)
	return Vector3(clampf(float(_value), _input.least, _input.most), 0.0, 0.0)
