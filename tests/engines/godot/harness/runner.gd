extends Node

# Stands in for the editor's import step, so that scenes can name image files directly.
class Images extends ResourceFormatLoader:
	func _get_recognized_extensions() -> PackedStringArray:
		return PackedStringArray(["png", "jpg", "jpeg", "webp", "svg", "tga", "bmp"])
	func _handles_type(type: StringName) -> bool:
		return ClassDB.is_parent_class("ImageTexture", type)
	func _get_resource_type(path: String) -> String:
		return "ImageTexture" if path.get_extension().to_lower() in _get_recognized_extensions() else ""
	func _load(path: String, _original: String, _threads: bool, _cache: int) -> Variant:
		if not FileAccess.file_exists(path):
			return ERR_FILE_NOT_FOUND
		var kind := path.get_extension().to_lower().replace("jpeg", "jpg")
		var image := Image.new()
		if image.call("load_%s_from_buffer" % kind, FileAccess.get_file_as_bytes(path)) != OK:
			return ERR_FILE_CORRUPT
		if image.get_format() == Image.FORMAT_RGBA8:
			image.fix_alpha_edges()
		return ImageTexture.create_from_image(image)

var images := Images.new()
var uses_images := false
var is_finished := false
var page: JavaScriptObject = JavaScriptBridge.get_interface("window") if OS.has_feature("web") else null

func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://__harness/job.json"))
	uses_images = job.images
	if uses_images:
		ResourceLoader.add_resource_format_loader(images, true)
	var packed := load(job.scene) as PackedScene
	var scene := packed.instantiate() if packed else null
	if scene == null:
		push_error("harness: cannot load " + job.scene)
		_end()
		return
	add_child(scene)
	var view := get_viewport()
	if view.get_camera_3d() == null and scene is Node3D:
		var camera := Camera3D.new()
		add_child(camera)
		camera.look_at_from_position(Vector3(0, 1.5, 4), Vector3(0, 1.5, 0))
	if view.get_camera_2d() == null and scene is Node2D:
		add_child(Camera2D.new())
	for frame in range(1, int(job.frames) + 1):
		await RenderingServer.frame_post_draw
		if float(frame) in job.shots:
			_keep(frame, view.get_texture().get_image())
		if is_finished:
			break
	_end()

func _keep(frame: int, picture: Image) -> void:
	if page:
		page.harnessShot(frame, Marshalls.raw_to_base64(picture.save_png_to_buffer()))
	else:
		picture.save_png(OS.get_cmdline_user_args()[0].path_join("%d.png" % frame))

# A scene may call this to end the run early.
func finish() -> void:
	# Quitting while _ready still waits would leak the scene.
	is_finished = true

func _end() -> void:
	if page:
		page.harnessDone()
	else:
		get_tree().quit()

func _exit_tree() -> void:
	if uses_images:
		ResourceLoader.remove_resource_format_loader(images)
