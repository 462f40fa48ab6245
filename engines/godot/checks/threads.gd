## Godot makes and reads resources on other threads: for a loading screen, and for the editor's thumbnails.
extends "support/scripts.gd"


func check() -> void:
	var level := Node3D.new()
	var terrain := add_terrain("highlands", level)
	terrain.owner = level
	terrain.recipe.seed = 5
	terrain.recipe.water_sea_level = -3.0
	terrain.sky = TerraneSky.new()
	terrain.sky.hour = 9.0
	terrain.navigation_walker = TerraneWalker.new()
	terrain.prop_scenes = [TerraneProp.new()]
	terrain.textures = [TerraneTexture.new()]
	root.add_child(level)
	terrain.crater(Vector3.ZERO, 8.0)
	var wanted := terrain.get_hash()
	var scene := PackedScene.new()
	scene.pack(level)
	var path := scratch("threaded.tscn")
	ResourceSaver.save(scene, path)

	# The terrain's frames read the same resources meanwhile.
	var reader := Thread.new()
	reader.start(_read_often.bind([terrain.recipe, terrain.sky, terrain.navigation_walker]))
	await until(func() -> bool: return not reader.is_alive(), "the thread ends", 30000, 1)
	expect(reader.wait_to_finish() > 1000, "another thread reads the properties")
	level.free()

	ResourceLoader.load_threaded_request(path, "", true)
	var is_loaded := func() -> bool: return ResourceLoader.load_threaded_get_status(path) != ResourceLoader.THREAD_LOAD_IN_PROGRESS
	await until(is_loaded, "the scene loads", 30000, 1)
	var loaded: PackedScene = ResourceLoader.load_threaded_get(path)
	var maker := Thread.new()
	maker.start(loaded.instantiate)
	level = maker.wait_to_finish()
	root.add_child(level)
	terrain = level.get_child(0)
	expect(terrain.get_hash() == wanted and terrain.sky.hour == 9.0, "a scene from other threads is the same")
	terrain.recipe.seed = 6
	await until(func() -> bool: return terrain.get_hash() != wanted, "the terrain follows that recipe", 30000, 1)


func _read_often(resources: Array) -> int:
	var count := 0
	for _round: int in 50:
		for resource: Resource in resources:
			for property: Dictionary in resource.get_property_list():
				if property.usage & PROPERTY_USAGE_STORAGE:
					count += int(resource.get(property.name) != null)
	return count
