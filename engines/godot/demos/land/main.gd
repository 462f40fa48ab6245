## Digs, blows up, undoes and saves.
extends Node3D

const Player := preload("player.gd")
const SAVE: String = "user://land.terrane"

@onready var terrain: Terrane3D = $Terrain
@onready var player: Player = $Player
@onready var torch: OmniLight3D = $Player/Camera/Torch


func _ready() -> void:
	player.global_position = terrain.get_start() + Vector3.UP


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	var click := event as InputEventMouseButton
	var key := event as InputEventKey
	if click and Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif click:
		_strike(click.button_index)
	elif key:
		_press(key.physical_keycode)


func _strike(button: MouseButton) -> void:
	var eye := player.camera.global_position
	var hit := terrain.raycast(eye, eye - 300.0 * player.camera.global_basis.z)
	if hit.is_empty():
		return
	var place: Vector3 = hit.position
	if button == MOUSE_BUTTON_LEFT:
		terrain.dig(place, place, 1.6)
	elif button == MOUSE_BUTTON_RIGHT:
		terrain.crater(place, 6.0)


func _press(key: Key) -> void:
	match key:
		KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		KEY_F:
			player.is_flying = not player.is_flying
		KEY_T:
			torch.visible = not torch.visible
		KEY_Z:
			terrain.undo()
		KEY_F5:
			terrain.save(SAVE)
		KEY_F9:
			if terrain.open_save(SAVE) and terrain.is_solid(player.global_position + Vector3.UP):
				player.global_position.y = terrain.get_height(player.global_position)
