## Plays the demo through its own controls, and writes a screenshot to the path after `--`. It ends with status 1 if a
## control did nothing. Run it with `godot --path . --fixed-fps 60 -s tour.gd -- side.png`.
extends SceneTree

const SAND := Vector2(1180, 380)
const WATER := Vector2(600, 410)
const BLASTS: Array[Vector2] = [Vector2(880, 185), Vector2(865, 235)]
const LAST_BLAST := Vector2(965, 415)

var _failures: int = 0


func _initialize() -> void:
	seed(1)
	# Only the last frames are drawn, since a machine with no GPU is slow at it.
	RenderingServer.render_loop_enabled = false
	var game: Node2D = load("res://main.tscn").instantiate()
	root.add_child(game)
	await _wait(30)
	var terrain: Terrane2D = game.terrain
	var player: CharacterBody2D = game.player

	var start := player.position
	Input.action_press("ui_right")
	await _wait(20)
	Input.action_release("ui_right")
	await _wait(60)
	_expect(player.is_on_floor() and player.position.x > start.x + 20.0, "the player walks")

	var before := terrain.get_material_counts()
	await _hold(MOUSE_BUTTON_MIDDLE, WATER, 50)
	await _hold(MOUSE_BUTTON_RIGHT, SAND, 120)
	await _wait(90)
	var after := terrain.get_material_counts()
	_expect(after.sand > before.sand + 1000 and after.water > before.water + 1000, "sand and water pour")

	for at: Vector2 in BLASTS:
		await _hold(MOUSE_BUTTON_LEFT, at, 3)
	_expect(not terrain.get_fragments().is_empty(), "blasts cut a piece loose")
	await _hold(MOUSE_BUTTON_MIDDLE, WATER, 28)
	await _hold(MOUSE_BUTTON_LEFT, LAST_BLAST, 5)

	terrain.flush()
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	_expect(root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0]) == OK, "the screenshot is written")

	RenderingServer.render_loop_enabled = false
	for second: int in 20:
		if not terrain.get_fragments().is_empty():
			await _wait(60)
	_expect(terrain.get_fragments().is_empty(), "the pieces merge")
	if _failures == 0:
		print("passed")
	quit(mini(_failures, 1))


func _wait(frames: int) -> void:
	for frame: int in frames:
		await physics_frame


## Holds a button of the mouse over a point of the map.
func _hold(button: MouseButton, at: Vector2, frames: int) -> void:
	for is_pressed: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = button
		event.pressed = is_pressed
		event.position = root.get_final_transform() * root.canvas_transform * at
		Input.parse_input_event(event)
		await _wait(frames if is_pressed else 1)


func _expect(is_true: bool, what: String) -> void:
	if not is_true:
		_failures += 1
		printerr("FAILED: ", what)
