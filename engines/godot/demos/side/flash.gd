## The fireball of a blast, which frees itself.
extends Node2D

const SECONDS: float = 0.35

var radius: float = 0.0
var _age: float = 0.0


func _process(delta: float) -> void:
	_age += delta / SECONDS
	queue_redraw()
	if _age >= 1.0:
		queue_free()


func _draw() -> void:
	var grown := radius * (0.5 + 0.6 * sqrt(_age))
	for puff: int in 9:
		var at := Vector2.from_angle(puff * 2.4) * grown * 0.6
		draw_circle(at, grown * (0.35 + 0.05 * (puff % 3)) * (1.0 - _age * _age), Color("ff8a2a"))
	draw_circle(Vector2.ZERO, grown * 0.75 * (1.0 - _age), Color("ffd75e"))
	draw_circle(Vector2.ZERO, grown * 0.5 * (1.0 - _age), Color("fffbe6"))
