## A recipe's properties give the world that the command makes of the same recipe in a file.
extends "check.gd"

var _messages: PackedStringArray = []


func run() -> void:
	var terrain := add_terrain("highlands")
	terrain.failed.connect(func(message: String) -> void: _messages.append(message))
	_keys(terrain)
	_broken(terrain)
	await _files(terrain)
	# Leaves the signal that woke it.
	await process_frame
	_storage()
	_scene_edits(terrain)


func _write(file: String, text: String) -> String:
	FileAccess.open(scratch(file), FileAccess.WRITE).store_string(text)
	return scratch(file)


func _expect_world(terrain: Terrane3D, arguments: PackedStringArray, what: String) -> void:
	expect(terrain.apply_recipe(), "%s opens: %s" % [what, terrain.recipe.get_problem()])
	var wanted: String = command(PackedStringArray(["info"]) + arguments)["hash"]
	expect(terrain.get_hash() == wanted, "%s has the command's hash" % what)


func _keys(terrain: Terrane3D) -> void:
	var recipe := terrain.recipe
	for preset: String in ["alpine", "canyon", "dunes", "sierra", "badlands", "fjords", "riverlands"]:
		recipe.preset = preset
		_expect_world(terrain, [preset], preset)

	var signals: Array[int] = [0]
	recipe.changed.connect(func() -> void: signals[0] += 1)
	recipe.seed = -2
	recipe.land_peak_height = 700
	recipe.land_start = "anywhere"
	recipe.water_colour = Color("#102030")
	recipe.caves_lengths = Vector2(100.1, 200)
	recipe.terraces_enabled = true
	recipe.terraces_step = 9
	recipe.size = Vector2(512, 256)
	recipe.list_guide = "[[guide]]\nkind = 'Sea'\npoints = [[900, 0]]"
	expect(signals[0] == 9, "each change is signalled")
	var text := """preset = "riverlands"
		seed = 18446744073709551614
		size = [512, 256]
		land = { peak_height = 700, start = "anywhere" }
		water.colour = "#102030"
		caves.lengths = [100.1, 200]
		terraces.step = 9
		guide = [{ kind = "sea", points = [[900, 0]] }]"""
	_expect_world(terrain, [_write("keys.toml", text)], "a recipe with changed keys")
	_expect_world(terrain, [_write("whole.toml", recipe.to_toml())], "its TOML")

	recipe.changes = {}
	recipe.land_peak_height = 700
	recipe.preset = "dunes"
	_expect_world(terrain, ["dunes"], "a preset with no use for a changed key")
	recipe.preset = "riverlands"
	recipe.land_peak_height = recipe.property_get_revert("land_peak_height")
	expect(recipe.land_peak_height == 1200 and recipe.changes.is_empty(), "a key that is reverted is not stored")
	recipe.caves_enabled = false
	recipe.water_lakes = null
	expect(not "[caves]" in recipe.to_toml() and not "\nlakes =" in recipe.to_toml(), "keys can be left out")
	recipe.changes = {}
	recipe.list_biome += "\n# The same.\n"
	_expect_world(terrain, ["riverlands"], "a list that is written back")
	recipe.changes = {}


func _broken(terrain: Terrane3D) -> void:
	var recipe := terrain.recipe
	var before := terrain.get_hash()
	for case: Array in [
		["preset", "riverland", "riverlands"],
		["caves_spacing", 5, "[caves]: `spacing` is 5; use a value from 250"],
		["land_peak_height", NAN, "`peak_height` is NaN"],
		["land_start", "moon", "unknown choice"],
		["list_biome", "[[biome]\n", "list_biome"],
		["list_biome", "seed = 3", "write only `biome`"],
		["list_prop", "[[prop]]\nnaem = 'a'", "naem"],
		["file", "res://absent.png", "no file res://absent.png"],
		["file", _write("junk.png", "no picture"), "junk.png"],
		["file", _write("bad.toml", "\nsead = 2"), "bad.toml: line 2"],
		["changes", {"land_height": 3}, "no key `land_height`"],
		["changes", {"list_stage": ""}, "no key `list_stage`"],
		["changes", {"seed": "many"}, "`seed` takes"],
	]:
		var old: Variant = recipe.get(case[0])
		recipe.set(case[0], case[1])
		_messages.clear()
		expect(not terrain.apply_recipe() and terrain.get_hash() == before, "%s leaves the world" % [case])
		expect(_messages.size() == 1 and case[2] in _messages[0], "%s is explained by %s" % [case, _messages])
		recipe.set(case[0], old)
	recipe.set("land_peak_height", [1, 2])
	expect(recipe.changes.is_empty() and terrain.apply_recipe(), "a value of another type changes nothing")


func _files(terrain: Terrane3D) -> void:
	var recipe := terrain.recipe
	var picture := Image.create_empty(33, 33, false, Image.FORMAT_L8)
	for x: int in 33:
		picture.fill_rect(Rect2i(x, 0, 1, 33), Color8(4 * x, 4 * x, 4 * x))
	DirAccess.make_dir_absolute(scratch("maps"))
	picture.save_png(scratch("maps/ramp.png"))
	recipe.file = scratch("maps/ramp.png")
	_expect_world(terrain, [recipe.file], "a heightmap")
	recipe.like = "sierra"
	_expect_world(terrain, [recipe.file, "--like", "sierra"], "a heightmap that is like a preset")
	recipe.like = "none"
	recipe.heightmap_height_range = Vector2(0, 255)
	terrain.apply_recipe()
	expect_near(terrain.get_height(Vector3(10, 0, 5)), 40, 0.01, "the height of a pixel of 40")

	recipe.changes = {}
	recipe.file = _write("ramp.toml", "[heightmap]\nfile = 'maps\\ramp.png'\nheight_range = [0, 510]")
	_expect_world(terrain, [recipe.file], "a recipe that names a picture")
	picture.flip_x()
	picture.save_png(scratch("maps/ramp.png"))
	await terrain.opened
	expect_near(terrain.get_height(Vector3(10, 0, 5)), 176, 0.01, "the height once the picture is saved again")
	_write("ramp.toml", "preset = 'dunes'")
	await terrain.opened
	expect(terrain.get_hash() == command(["info", "dunes"])["hash"], "a recipe that is saved again is followed")


func _storage() -> void:
	var recipe := TerraneRecipe.new()
	var peaks := recipe.land_peak_height
	recipe.preset = "sierra"
	recipe.land_peak_height = peaks
	recipe.water_lakes = null
	ResourceSaver.save(recipe, scratch("own.tres"))
	expect(FileAccess.get_file_as_string(scratch("own.tres")).length() < 200, "only the changes are stored")
	for copy: TerraneRecipe in [load(scratch("own.tres")), recipe.duplicate()]:
		expect(copy.land_peak_height == peaks and copy.to_toml() == recipe.to_toml(), "a copy has the same keys")


## Gives a copy by way of a text scene, outside the tree.
func _reload(terrain: Terrane3D) -> Terrane3D:
	var scene := PackedScene.new()
	scene.pack(terrain)
	ResourceSaver.save(scene, scratch("edits.tscn"))
	terrain.free()
	scene = ResourceLoader.load(scratch("edits.tscn"), "", ResourceLoader.CACHE_MODE_IGNORE)
	return scene.instantiate()


func _scene_edits(terrain: Terrane3D) -> void:
	terrain.recipe = TerraneRecipe.new()
	terrain.recipe.preset = "highlands"
	terrain.apply_recipe()
	expect(terrain.scene_edits.is_empty(), "an unedited terrain stores nothing")
	for at: Array in [[0, 0], [-9e8, 3e4], [1023, 9.9e9]]:
		var edit := JSON.stringify({"crater": {"at": at, "radius": 9}})
		expect(not terrain.apply_edit(edit).is_empty(), "a crater is made at %s" % [at])
	var ground := Vector3(40, terrain.get_height(Vector3(40, 0, 0)), 0)
	terrain.dig(ground, ground + Vector3(5, -6, 0), 2)
	terrain.apply_edit('{"add_prop": {"kind": "rock", "at": [5000, 5]}}')
	var edited := terrain.get_hash()

	var copy: Terrane3D = terrain.duplicate()
	terrain.free()
	root.add_child(copy)
	expect(copy.get_hash() == edited, "a duplicate has the edits")
	expect(not copy.undo() and copy.get_hash() == edited, "a game cannot undo the scene's edits")
	copy.raise(ground, 5, 1)
	expect(copy.undo() and copy.get_hash() == edited, "it can undo its own")

	# Saved twice while the recipe is refused: with the old world, and then with none.
	copy.recipe.spacing = 2
	expect(not copy.apply_recipe(), "edits keep their spacing")
	terrain = _reload(copy)
	root.add_child(terrain)
	expect(not terrain.is_open(), "nothing opens with a spacing that would lose the edits")
	terrain = _reload(terrain)
	terrain.recipe.spacing = 1
	terrain.recipe.seed = 5
	root.add_child(terrain)
	expect(terrain.is_open() and terrain.get_hash() != edited, "edits ride on a recipe that changed meanwhile")
	terrain.recipe.seed = 1
	expect(terrain.apply_recipe() and terrain.get_hash() == edited, "no edit was lost")

	var bytes := terrain.scene_edits
	var flipped := bytes.duplicate()
	flipped[flipped.size() / 2] ^= 1
	for damaged: PackedByteArray in [bytes.slice(0, 9), bytes.slice(0, -9), flipped]:
		terrain.scene_edits = damaged
		expect(terrain.get_hash() == edited, "damaged bytes change nothing")
	terrain.scene_edits = []
	expect(terrain.get_hash() == command(["info", "highlands"])["hash"], "no bytes clear the edits")
	# Scenes hold such bytes, so never write that file again.
	terrain.scene_edits = FileAccess.get_file_as_bytes("res://stored/scene_edits.bin")
	expect(terrain.get_hash() == edited, "the same edits are read from a stored scene")
