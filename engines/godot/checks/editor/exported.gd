## The pack alone has the worlds that the editor had.
extends "check.gd"


func run() -> void:
	var hashes: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(scratch("hashes.json")))
	expect(hashes.size() == 4, "the editor left its hashes")
	for path: String in hashes:
		var scene: Node
		if path.ends_with(".tscn"):
			scene = (load(path) as PackedScene).instantiate()
		else:
			var own := Terrane3D.new()
			own.recipe = load(path) if path.ends_with(".tres") else TerraneRecipe.new()
			if path.ends_with(".toml"):
				own.recipe.file = path
			scene = Node.new()
			scene.add_child(own)
		root.add_child(scene)
		var terrain: Terrane3D = scene.get_child(0)
		expect(terrain.is_open() and terrain.get_hash() == hashes[path], "%s is as it was in the editor" % path)
		scene.free()
