## Works the editor as a user does: by its dialogs, its inspector, its mouse and its keys.
@tool
extends EditorPlugin

var root: Window
var toolbar: Control
var _failures: int = 0


func _ready() -> void:
	# The import and the export open the editor too.
	if OS.get_cmdline_user_args().is_empty():
		return
	root = get_tree().root
	await run()
	if _failures == 0:
		print("passed")
	get_tree().quit(mini(_failures, 1))


func run() -> void:
	await frames()


func expect(is_true: bool, what: String) -> bool:
	if not is_true:
		_failures += 1
		printerr("FAILED: ", what)
	return is_true


func expect_near(value: float, wanted: float, tolerance: float, what: String) -> bool:
	return expect(absf(value - wanted) <= tolerance, "%s is %f, not %f" % [what, value, wanted])


## Ends the check if it is not so within a minute.
func until(is_so: Callable, what: String) -> void:
	var end := Time.get_ticks_msec() + 60000
	while not is_so.call() and Time.get_ticks_msec() < end:
		await get_tree().process_frame
	if not expect(is_so.call(), what):
		get_tree().quit(1)


func frames(count: int = 3) -> void:
	for _frame: int in count:
		await get_tree().process_frame


func start() -> void:
	var files := EditorInterface.get_resource_filesystem()
	await until(func() -> bool: return not files.is_scanning() and files.get_filesystem().get_file_count() > 0, "a scan")
	await frames(10)
	toolbar = root.find_child("TerraneToolbar", true, false)
	expect(toolbar != null, "the plugin adds itself")


func new_scene(path: String) -> void:
	var top := Node3D.new()
	top.name = "Level"
	var scene := PackedScene.new()
	scene.pack(top)
	top.free()
	ResourceSaver.save(scene, path)
	await open(path)


func open(path: String) -> void:
	EditorInterface.open_scene_from_path(path)
	EditorInterface.set_main_screen_editor("3D")
	await frames()


## With no thumbnail, since nothing is drawn.
func save() -> void:
	EditorInterface.save_scene_as(EditorInterface.get_edited_scene_root().scene_file_path, false)


## The scene's first node, selected and with its world.
func select_terrain() -> Terrane3D:
	var terrain: Terrane3D = EditorInterface.get_edited_scene_root().get_child(0)
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(terrain)
	await until(terrain.is_open, "the terrain opens")
	await frames()
	return terrain


## By the scene dock's dialog.
func add_node(type: String) -> void:
	var dock := root.find_children("*", "SceneTreeDock", true, false)[0]
	var dialog: ConfirmationDialog = dock.find_children("*", "CreateDialog", false, false)[0]
	EditorInterface.get_selection().add_node(EditorInterface.get_edited_scene_root())
	await frames()
	for button: Button in dock.find_children("*", "Button", true, false):
		if button.shortcut and button.shortcut.resource_name.begins_with("Add Child Node"):
			button.pressed.emit()
	await frames()
	var search: LineEdit = dialog.gui_get_focus_owner()
	search.text = type
	search.text_changed.emit(type)
	await frames()
	dialog.get_ok_button().pressed.emit()
	await frames()


## The inspector's row for a property, or null.
func row(object: Object, property: String) -> EditorProperty:
	for own: EditorProperty in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if own.get_edited_object() == object and own.get_edited_property() == property:
			return own
	return null


## Opens the recipe within the terrain's inspector.
func unfold(terrain: Terrane3D) -> void:
	if row(terrain.recipe, "seed") == null:
		var picker: EditorResourcePicker = row(terrain, "recipe").find_children("*", "EditorResourcePicker", true, false)[0]
		picker.resource_selected.emit(terrain.recipe, false)
		await frames()


func enter(object: Object, property: String, value: Variant) -> void:
	row(object, property).emit_changed(property, value)
	await frames()


func camera() -> Camera3D:
	return EditorInterface.get_editor_viewport_3d().get_camera_3d()


func pick(list: String, text: String) -> void:
	var button: OptionButton = toolbar.get_node(list)
	for index: int in button.item_count:
		if button.get_item_text(index) == text:
			button.select(index)
	expect(button.text == text, "the toolbar offers %s" % text)
	await frames(2)


func mouse(event: InputEventMouse, pixel: Vector2, has_shift: bool = false) -> void:
	event.position = pixel
	event.global_position = pixel
	event.shift_pressed = has_shift
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	await get_tree().process_frame


func press(pixel: Vector2, is_down: bool, has_shift: bool = false) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.button_mask = MOUSE_BUTTON_MASK_LEFT if is_down else 0
	event.pressed = is_down
	await mouse(event, pixel, has_shift)


func pixel_of(point: Vector3) -> Vector2:
	var view: Control = EditorInterface.get_editor_viewport_3d().get_parent()
	return view.global_position + camera().unproject_position(point)


## One stroke between two points of the ground.
func drag(from: Vector3, to: Vector3, has_shift: bool = false) -> void:
	await mouse(InputEventMouseMotion.new(), pixel_of(from), has_shift)
	await press(pixel_of(from), true, has_shift)
	if to != from:
		var motion := InputEventMouseMotion.new()
		motion.button_mask = MOUSE_BUTTON_MASK_LEFT
		await mouse(motion, pixel_of(to), has_shift)
	await press(pixel_of(to), false, has_shift)


func key(code: Key, has_control: bool = false, has_shift: bool = false) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = code
		event.pressed = is_down
		event.ctrl_pressed = has_control
		event.shift_pressed = has_shift
		Input.parse_input_event(event)
		Input.flush_buffered_events()
	await frames(2)


func undo() -> void:
	await key(KEY_Z, true)


func redo() -> void:
	await key(KEY_Z, true, true)
