## A user's first hour in the editor: a terrain, its recipe, every brush, undo, tabs, saving and closing.
@tool
extends "hands.gd"

var _terrain: Terrane3D
var _middle: Vector3
## For `exported.gd`, by path.
var _hashes: Dictionary = {}


func run() -> void:
	await start()
	expect(_threads() == 0, "no thread runs before there is a terrain")
	await _first_terrain()
	await _inspector()
	await _brushes()
	await _history()
	await _files()
	await _help()
	while EditorInterface.get_edited_scene_root():
		EditorInterface.close_scene()
		await frames()
	await until(func() -> bool: return _threads() == 0, "closing the scenes leaves no thread")
	var path := OS.get_cmdline_user_args()[0].path_join("hashes.json")
	FileAccess.open(path, FileAccess.WRITE).store_string(JSON.stringify(_hashes))


func _threads() -> int:
	var count := 0
	for id: String in DirAccess.get_directories_at("/proc/self/task"):
		var file := FileAccess.open("/proc/self/task/%s/comm" % id, FileAccess.READ)
		count += int(file != null and file.get_line().begins_with("terrane"))
	return count


func _is_unsaved() -> bool:
	var tabs := root.find_children("*", "EditorSceneTabs", true, false)[0]
	var bar: TabBar = tabs.find_children("*", "TabBar", true, false)[0]
	return bar.get_tab_title(bar.current_tab).ends_with("(*)")


func _on_ground(x: float, z: float) -> Vector3:
	var point := _middle + Vector3(x, 0, z)
	return Vector3(point.x, _terrain.get_height(point), point.z)


func _await_world(change: Callable, what: String) -> void:
	var before := _terrain.get_hash()
	await change.call()
	await until(func() -> bool: return _terrain.get_hash() != before, what)
	await frames()


func _first_terrain() -> void:
	await new_scene("res://level.tscn")
	await add_node("Terrane3D")
	_terrain = await select_terrain()
	_terrain.view_range = 200
	_terrain.quality = Terrane3D.QUALITY_LOW
	expect(_terrain.recipe.preset == "riverlands", "a new terrain has a recipe")
	expect(_threads() > 0, "its threads can be counted")
	expect(toolbar.is_visible_in_tree(), "its toolbar shows")
	expect(camera().is_position_in_frustum(_terrain.get_start()), "the camera goes to the ground")
	expect(camera().global_position.y > _terrain.get_height(camera().global_position), "it is above it")
	expect(camera().far >= 8192, "it sees as far as a terrain is drawn")


func _inspector() -> void:
	var recipe := _terrain.recipe
	await unfold(_terrain)
	var slider: Range = row(recipe, "land_peak_height").find_children("*", "EditorSpinSlider", true, false)[0]
	expect([slider.min_value, slider.value, slider.max_value] == [10.0, 1200.0, 5000.0], "a slider has the library's range")
	expect(row(recipe, "continents_size") == null and row(recipe, "like") == null, "keys with no use are hidden")
	var first := _terrain.get_hash()
	await _await_world(func() -> void: slider.value = 900, "the terrain follows a slider")
	expect(recipe.changes == {"land_peak_height": 900.0}, "only that key is stored")
	await _await_world(undo, "and follows its undo")
	expect(_terrain.get_hash() == first and recipe.changes.is_empty(), "undo gives the first world")

	var size := row(recipe, "size")
	for is_ticked: bool in [true, false]:
		size.property_checked.emit("size", is_ticked)
		await frames()
		expect((recipe.size != null) == is_ticked and recipe.get_problem() == "", "a key's box gives a valid recipe")

	await _await_world(enter.bind(recipe, "preset", "highlands"), "the terrain follows the preset")
	expect(row(recipe, "land_peak_height") == null, "the inspector follows it too")
	expect(not _terrain.is_solid(camera().global_position), "the camera is not buried")
	camera().global_position += Vector3(500, 900, 0)
	await frames()
	toolbar.get_node("Go").pressed.emit()
	await frames()
	expect(camera().global_position.distance_to(_terrain.get_start()) < 200, "a button takes it back")


## Makes a stroke, and checks that it is one step of undo.
func _stroke(brush: String, from: Vector3, to: Vector3, has_shift: bool = false) -> void:
	var before := _terrain.get_hash()
	await pick("Brush", brush)
	await drag(from, to, has_shift)
	var after := _terrain.get_hash()
	expect(after != before, "%s changes the world" % brush)
	await undo()
	expect(_terrain.get_hash() == before, "%s is undone in one step" % brush)
	await redo()
	expect(_terrain.get_hash() == after, "%s is redone" % brush)


func _brushes() -> void:
	save()
	await frames()
	expect(not _is_unsaved(), "the scene is saved")
	_middle = _terrain.get_start()
	var middle := _on_ground(0, 0)
	camera().look_at_from_position(middle + Vector3(0, 90, 10), middle)
	await frames()
	await _stroke("Raise", middle, middle)
	expect(_is_unsaved(), "a stroke marks the scene")
	expect(_terrain.get_height(middle) > middle.y + 0.3, "Raise raises")
	middle = _on_ground(0, 0)
	await _stroke("Lower", middle, middle)
	expect(_terrain.get_height(middle) < middle.y - 0.3, "Lower lowers")
	await key(KEY_BRACKETLEFT)
	expect(toolbar.get_node("Radius").value < 12, "a key shrinks the brush")
	toolbar.get_node("Radius").value = 5
	toolbar.get_node("Strength").value = 1

	var west := _on_ground(-20, 0)
	await _stroke("Level", west, _on_ground(20, 0))
	expect_near(_on_ground(18, 0).y, west.y, 0.02, "the far end of a level strip")
	var north := _on_ground(0, -20)
	await _stroke("Level", _on_ground(0, 0), north, true)
	expect_near(_on_ground(0, -10).y, (west.y + north.y) / 2, 0.05, "the middle of a ramp")
	await _stroke("Crater", _on_ground(10, 0), _on_ground(10, 0))
	expect_near(_on_ground(10, 0).y, west.y - 4, 0.2, "the floor of a crater")
	await _stroke("Smooth", _on_ground(10, -4), _on_ground(10, -4))
	await _stroke("Flatten", _on_ground(-2, 0), _on_ground(14, 0))
	expect_near(_on_ground(10, 0).y, west.y, 0.02, "a crater that was flattened")
	await _stroke("Paint Color", _on_ground(-10, 0), _on_ground(0, 0))
	await pick("Brush", "Paint Material")
	await pick("Choice", "snow")
	await _stroke("Paint Material", _on_ground(-10, 0), _on_ground(-10, 0))

	var spot := _on_ground(-10, 0)
	await pick("Brush", "Add Props")
	await pick("Choice", "pine")
	await _stroke("Add Props", spot, _on_ground(1, 0))
	expect(_terrain.get_props(_on_ground(-5, 0), 5.5, "pine").size() == 3, "props are a radius apart")
	await _stroke("Clear Props", spot, _on_ground(1, 0))
	expect(_terrain.get_props(_on_ground(-5, 0), 5.5, "pine").is_empty(), "they are cleared")
	await _stroke("Cut Hole", spot, spot)
	expect(is_nan(_terrain.get_height(spot)), "a hole has no ground")
	await _stroke("Cut Hole", spot, spot, true)
	expect_near(_terrain.get_height(spot), spot.y, 0.001, "the ground in a closed hole")
	await _stroke("Dig", spot, spot)
	expect(not _terrain.is_solid(spot + Vector3.DOWN * 2), "Dig digs")
	spot = _on_ground(10, 0)
	await _stroke("Fill", spot, spot)
	expect(_terrain.is_solid(spot + Vector3.UP * 2), "Fill fills")
	await _stroke("Round Off", spot + Vector3.UP, spot + Vector3.UP)
	await key(KEY_ESCAPE)
	expect(toolbar.get_node("Brush").selected == 0, "Escape puts the brush down")


func _history() -> void:
	var recipe := _terrain.recipe
	var before := _terrain.get_hash()
	await pick("Brush", "Crater")
	await drag(_on_ground(0, 20), _on_ground(0, 20))
	var after := _terrain.get_hash()

	# Outside the history, as when a file is saved.
	await _await_world(recipe.set.bind("seed", 9), "another seed opens")
	await undo()
	await _await_world(recipe.set.bind("seed", 1), "the first seed opens")
	expect(_terrain.get_hash() == before, "a stroke is undone under another recipe")
	await new_scene("res://other.tscn")
	expect(not toolbar.visible, "the toolbar goes with its scene")
	await open("res://level.tscn")
	await select_terrain()
	# This also leaves the library with no history of its own.
	_terrain.scene_edits = _terrain.scene_edits
	expect(_terrain.get_undo_steps() == 0, "the library has forgotten the strokes")
	await redo()
	expect(_terrain.get_hash() == after, "it is redone after a change of tabs")

	await unfold(_terrain)
	await enter(recipe, "spacing", 2.0)
	await _await_world(toolbar.get_node("Clear").emit_signal.bind("pressed"), "the edits are cleared")
	await until(func() -> bool: return _terrain.get_spacing() == 2, "the spacing then changes")
	await undo()
	expect(_terrain.get_hash() == after, "cleared edits come back, with their spacing")

	# The recipe is still refused.
	save()
	EditorInterface.reload_scene_from_path("res://level.tscn")
	await frames()
	_terrain = EditorInterface.get_edited_scene_root().get_child(0)
	var problems: Array[String] = []
	_terrain.failed.connect(problems.append)
	_terrain.recipe.reload()
	await until(func() -> bool: return not problems.is_empty(), "the reloaded scene says what is wrong")
	save()
	EditorInterface.reload_scene_from_path("res://level.tscn")
	await frames()
	EditorInterface.get_edited_scene_root().get_child(0).recipe.spacing = 1
	_terrain = await select_terrain()
	expect(_terrain.get_hash() == after, "no stroke is lost while the recipe is broken")
	save()
	_hashes["res://level.tscn"] = after


func _files() -> void:
	DirAccess.make_dir_absolute("res://maps")
	var picture := Image.create_empty(33, 33, false, Image.FORMAT_L8)
	for name: String in ["own", "named", "listed"]:
		picture.fill_rect(Rect2i(name.length(), 9, 9, 9), Color.WHITE)
		picture.save_png("res://maps/%s.png" % name)
	FileAccess.open("res://maps/own.pgw", FileAccess.WRITE).store_string("3\n0\n0\n-3\n500000\n4000000\n")
	FileAccess.open("res://maps/named.toml", FileAccess.WRITE).store_string("heightmap.file = 'named.png'")
	FileAccess.open("res://listed.toml", FileAccess.WRITE).store_string("heightmap.file = 'maps/listed.png'")

	await open("res://other.tscn")
	await add_node("Terrane3D")
	_terrain = await select_terrain()
	var recipe := _terrain.recipe
	await _await_world(recipe.set.bind("file", "res://listed.toml"), "a recipe file opens")
	_hashes["res://listed.toml"] = _terrain.get_hash()
	await _await_world(recipe.set.bind("file", "res://maps/named.toml"), "one in a folder opens")
	ResourceSaver.save(recipe.duplicate(), "res://shared.tres")
	_hashes["res://shared.tres"] = _terrain.get_hash()
	await _await_world(recipe.set.bind("file", "res://maps/own.png"), "a heightmap opens")
	expect(_terrain.get_spacing() == 3, "its world file is read")
	save()
	_hashes["res://other.tscn"] = _terrain.get_hash()


func _help() -> void:
	for page: Array in [
		["Terrane3D", "An endless terrain"],
		["TerraneRecipe", "Each key of a recipe is a property"],
		["TerraneRecipe", "About the height of the highest summits, above the sea. Its range is 10 to 5000."],
	]:
		EditorInterface.get_script_editor().goto_help("class_name:%s" % page[0])
		var has_it := func(label: RichTextLabel) -> bool: return page[1] in label.get_parsed_text()
		var labels := EditorInterface.get_script_editor().find_children.bind("*", "RichTextLabel", true, false)
		await until(func() -> bool: return labels.call().any(has_it), "the help has %s" % [page])
