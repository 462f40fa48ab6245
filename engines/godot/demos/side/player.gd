## Walks, jumps and swims.
extends CharacterBody2D

const SPEED: float = 130.0
const JUMP: float = 390.0
const RADIUS: float = 7.0

@export var terrain: Terrane2D

var _facing: float = 1.0
var _stride: float = 0.0


func _physics_process(delta: float) -> void:
	# Godot does not push out a body that is buried.
	if terrain.overlaps_circle(global_position, RADIUS / 2.0):
		var free: Variant = terrain.get_nearest_free(global_position, RADIUS * 2.0, 200.0)
		if free != null:
			global_position = free

	var way := Input.get_axis("ui_left", "ui_right") + _key(KEY_D) - _key(KEY_A)
	var jumps := Input.is_action_pressed("ui_accept") or Input.is_action_pressed("ui_up") or _key(KEY_W) > 0.0
	var swims := terrain.is_liquid(global_position)
	velocity.x = signf(way) * SPEED * (0.6 if swims else 1.0)
	if swims:
		velocity.y = move_toward(velocity.y, -JUMP * 0.6 if jumps else 40.0, 1500.0 * delta)
	elif jumps and is_on_floor():
		velocity.y = -JUMP
	else:
		velocity += get_gravity() * delta
	move_and_slide()
	global_position.x = clampf(global_position.x, RADIUS, terrain.get_size().x - RADIUS)

	_facing = signf(way) if way != 0.0 else _facing
	_stride = _stride + delta * 16.0 if way != 0.0 else 0.0
	queue_redraw()


func _draw() -> void:
	var ink := Color("2b2438")
	draw_set_transform(Vector2.ZERO, 0.0, Vector2(_facing, 1.0))
	for side: float in [-1.0, 1.0]:
		draw_line(Vector2(side * 2.5, 5), Vector2(side * (2.5 - 5.0 * sin(_stride)), 13), ink, 3.0)
	draw_rect(Rect2(-9, -4, 5, 9), ink)
	draw_rect(Rect2(-5, -4, 10, 11), Color("e2483d"))
	draw_circle(Vector2(0, -8), 5.5, Color("ffd9b3"))
	draw_rect(Rect2(-5.5, -14, 11, 4), Color("ffc531"))
	draw_rect(Rect2(-6, -11, 14, 1.5), Color("e09a12"))
	draw_rect(Rect2(2, -9, 1.5, 2.5), ink)


func _key(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))
