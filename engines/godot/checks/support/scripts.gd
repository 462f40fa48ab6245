## What the checks of the scripts' API share. They fail on any error in the log that they did not ask for.
extends "../check.gd"


class Errors extends Logger:
	var messages: PackedStringArray = []

	func _log_error(
		_function: String, _file: String, _line: int, code: String, rationale: String,
		_notifies: bool, _type: int, _traces: Array[ScriptBacktrace]
	) -> void:
		messages.append(code + rationale)


var _errors := Errors.new()


func run() -> void:
	OS.add_logger(_errors)
	await check()
	OS.remove_logger(_errors)
	expect(_errors.messages.is_empty(), "the log has %s" % _errors.messages)


func check() -> void:
	expect(false, "the check has no check()")
	await process_frame


## Expects that one error was logged since the last call, and that it has `words` in it.
func expect_error(words: String) -> void:
	var logged := _errors.messages
	expect(logged.size() == 1 and words in logged[0], "one error with '%s', not %s" % [words, logged])
	_errors.messages = []


## Expects the empty answer, and such an error.
func expect_refusal(answer: Variant, words: String) -> void:
	expect(not answer or (answer is float and is_nan(answer)), "'%s' gives %s" % [words, answer])
	expect_error(words)


func expect_at(value: Vector3, wanted: Vector3, tolerance: float, what: String) -> bool:
	return expect(value.distance_to(wanted) <= tolerance, "%s is %s, not %s" % [what, value, wanted])


func vector(parts: Array) -> Vector3:
	return Vector3(parts[0], parts[1], parts[2])


## Levels and clears a square near the start, and gives its middle, which is at whole metres.
func add_field(terrain: Terrane3D, reach: float = 40.0) -> Vector3:
	var middle := terrain.get_start().round()
	terrain.level_polygon(square(middle, reach), middle.y)
	return middle


func square(middle: Vector3, reach: float) -> PackedVector3Array:
	var corners: PackedVector3Array = []
	for way: Vector3 in [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 1), Vector3(-1, 0, 1)]:
		corners.append(middle + way * reach)
	return corners


func add_box(terrain: Terrane3D, base: Vector3, size: Vector3, walkable: bool = true) -> String:
	return terrain.add_structure("box", Transform3D(Basis.from_scale(size), base), walkable).id


func frames(count: int) -> void:
	for _frame: int in count:
		await physics_frame


## Waits for up to `most` frames. Each sleeps for `pause_ms`, to give other threads a turn.
func until(is_done: Callable, what: String, most: int = 3000, pause_ms: int = 0) -> bool:
	for _frame: int in most:
		if is_done.call():
			return true
		OS.delay_msec(pause_ms)
		await physics_frame
	return expect(false, "waited in vain until " + what)
