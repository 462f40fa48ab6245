## What every check shares. A check overrides `run`, and ends with status 1 if an expectation failed.
extends SceneTree

var _failures: int = 0


func _initialize() -> void:
	await process_frame
	await run()
	for child: Node in root.get_children():
		child.free()
	if _failures == 0:
		print("passed")
	quit(mini(_failures, 1))


func run() -> void:
	expect(false, "the check has no run()")
	await process_frame


func expect(is_true: bool, what: String) -> bool:
	if not is_true:
		_failures += 1
		printerr("FAILED: ", what)
	return is_true


func expect_near(value: float, wanted: float, tolerance: float, what: String) -> bool:
	return expect(absf(value - wanted) <= tolerance, "%s is %f, not %f" % [what, value, wanted])


## A terrain in the tree, whose world is open.
func add_terrain(preset: String, parent: Node = root) -> Terrane3D:
	var terrain := Terrane3D.new()
	terrain.recipe = TerraneRecipe.new()
	terrain.recipe.preset = preset
	parent.add_child(terrain)
	return terrain


## A path in the folder that is the first argument after `--`.
func scratch(file: String) -> String:
	return OS.get_cmdline_user_args()[0].path_join(file)


## What the `terrane` command prints with `--json`. Its path is the second argument after `--`.
func command(arguments: PackedStringArray) -> Dictionary:
	var output: Array = []
	var status := OS.execute(OS.get_cmdline_user_args()[1], arguments + PackedStringArray(["--json"]), output)
	expect(status == 0, "terrane %s" % " ".join(arguments))
	return JSON.parse_string(output[0])


## Removes the props within `radius` of a place.
func clear_props(terrain: Terrane3D, place: Vector3, radius: float) -> void:
	for prop: Dictionary in terrain.get_props(place, radius):
		terrain.remove_prop(prop.id)
