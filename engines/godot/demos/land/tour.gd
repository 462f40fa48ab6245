## Plays the demo through its own controls, and ends with status 1 if one did nothing. It needs a display, and
## overwrites the demo's save. Run it with `godot --path . --fixed-fps 60 -s tour.gd -- land.png`.
extends SceneTree

var _failures: int = 0


func _initialize() -> void:
	# Only the last frame is drawn, since a machine with no GPU is slow at it.
	RenderingServer.render_loop_enabled = false
	var game: Node3D = load("res://main.tscn").instantiate()
	root.add_child(game)
	var terrain: Terrane3D = game.get_node("Terrain")
	var player: CharacterBody3D = game.get_node("Player")
	terrain.quality = Terrane3D.QUALITY_LOW
	terrain.view_range = 400.0
	await _wait(60)

	var start := player.position
	await _hold(_key(KEY_W), 60)
	await _wait(30)
	_expect(player.is_on_floor() and player.position.distance_to(start) > 3.0, "the player walks")

	var untouched := terrain.get_hash()
	player.get_node("Camera").rotation.x = -0.3
	# The first click takes the mouse.
	for click: int in 2:
		await _hold(_button(MOUSE_BUTTON_LEFT))
	var dug := terrain.get_hash()
	_expect(dug != untouched, "a click digs")
	await _hold(_key(KEY_F5))
	await _hold(_button(MOUSE_BUTTON_RIGHT))
	_expect(terrain.get_hash() != dug, "the other button blows up")
	await _hold(_key(KEY_Z))
	await _hold(_key(KEY_Z))
	_expect(terrain.get_hash() == untouched, "both are undone")
	await _hold(_key(KEY_F9))
	await _wait(60)
	_expect(terrain.get_hash() == dug and player.is_on_floor(), "the save comes back")

	terrain.finish_loading()
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	_expect(root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0]) == OK, "the screenshot is written")
	if _failures == 0:
		print("passed")
	quit(mini(_failures, 1))


func _wait(frames: int) -> void:
	for frame: int in frames:
		await physics_frame


func _key(key: Key) -> InputEvent:
	var event := InputEventKey.new()
	event.physical_keycode = key
	return event


func _button(button: MouseButton) -> InputEvent:
	var event := InputEventMouseButton.new()
	event.button_index = button
	return event


func _hold(event: InputEvent, frames: int = 2) -> void:
	for is_pressed: bool in [true, false]:
		var own: InputEvent = event.duplicate()
		own.set("pressed", is_pressed)
		Input.parse_input_event(own)
		await _wait(frames if is_pressed else 2)


func _expect(is_true: bool, what: String) -> void:
	if not is_true:
		_failures += 1
		printerr("FAILED: ", what)
