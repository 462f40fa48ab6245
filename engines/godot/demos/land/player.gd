## A first-person walker, who can fly. Nothing here knows of the terrain, which finds bodies by itself.
extends CharacterBody3D

## In metres a second.
const WALK: float = 5.0
const FLY: float = 50.0
const JUMP: float = 5.5

var is_flying: bool = false

@onready var camera: Camera3D = $Camera


func _physics_process(delta: float) -> void:
	var wish := Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).normalized()
	wish *= 4.0 if Input.is_physical_key_pressed(KEY_SHIFT) else 1.0
	if is_flying:
		velocity = camera.global_basis * wish * FLY
	else:
		var is_jumping := is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE)
		var rise := JUMP if is_jumping else velocity.y + get_gravity().y * delta
		velocity = global_basis * wish * WALK + Vector3.UP * rise
	move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-0.003 * motion.relative.x)
		camera.rotation.x = clampf(camera.rotation.x - 0.003 * motion.relative.y, -1.5, 1.5)


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
