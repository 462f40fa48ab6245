## The mouse's tools, and the keys that save, load and start again.
extends Node2D

const Flash := preload("flash.gd")
const SAVE: String = "user://side.terrane"
const BLAST: float = 32.0

var _mouse := Vector2.ZERO

@onready var terrain: Terrane2D = $Terrain
@onready var player: CharacterBody2D = $Player
@onready var camera: Camera2D = $Player/Camera
@onready var sky: ShaderMaterial = $Backdrop/Sky.material


func _ready() -> void:
	_start()


func _process(_delta: float) -> void:
	sky.set_shader_parameter("camera", camera.get_screen_center_position())


func _physics_process(_delta: float) -> void:
	if Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT):
		_pour("water" if Input.is_key_pressed(KEY_SHIFT) else "sand")
	elif Input.is_mouse_button_pressed(MOUSE_BUTTON_MIDDLE):
		_pour("water")


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_mouse = event.position
	if not event.is_pressed() or event.is_echo():
		return
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		_blow_up(_pointer())
	elif event is InputEventKey:
		match event.keycode:
			KEY_R:
				terrain.seed += 1
				_start()
			KEY_K:
				terrain.set_data("player", var_to_bytes(player.position))
				terrain.start_save(SAVE)
			KEY_L when FileAccess.file_exists(SAVE) and terrain.open_save(SAVE):
				player.position = bytes_to_var(terrain.get_data("player"))


## Stands the player on the first dry ground from the middle, below the islands in the sky.
func _start() -> void:
	var size := Vector2(terrain.get_size())
	camera.limit_right = int(size.x)
	camera.limit_bottom = int(size.y)
	for x: float in range(int(size.x * 0.38), int(size.x), 16):
		var hit := terrain.sweep_circle(Vector2(x, size.y * 0.4), Vector2(x, size.y * 0.75), 16.0)
		if hit and hit.distance > 0.0 and terrain.get_normal(hit.position, 12.0).y < -0.9:
			player.position = Vector2(x, size.y * 0.4 + hit.distance)
			break
	camera.reset_smoothing()


func _pointer() -> Vector2:
	return get_canvas_transform().affine_inverse() * _mouse


func _blow_up(at: Vector2) -> void:
	# What crumbles at the rim is left for the blast to throw.
	terrain.crumble(TerraneShape2D.circle(at, BLAST + 4.0))
	terrain.explode(at, BLAST, 600.0, 12)
	var flash := Flash.new()
	flash.position = at
	flash.radius = BLAST
	add_child(flash)


func _pour(what: String) -> void:
	for drop: int in 6:
		var spot := TerraneShape2D.circle(_pointer() + Vector2(randf_range(-6, 6), randf_range(-3, 3)), 1.6)
		var shade := Color("f0cf7e").darkened(randf() * 0.18) if what == "sand" else Color.TRANSPARENT
		terrain.fill(spot, what, shade)
