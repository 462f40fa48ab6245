## What a game does to a terrain while it is in use: it frees it, shifts it, and gives it other worlds.
extends "support/scripts.gd"

var level: Node3D
var terrain: Terrane3D


func check() -> void:
	for part: Callable in [_shift, _follow, _lift, _load, _save_newcomers, _swap_sites, _join_late]:
		_begin()
		await part.call()
		level.free()
	for told: String in ["edited", "saved", "site_entered", "origin_shifted", "opened"]:
		await _free_from(told)


func _begin() -> void:
	level = _add(Node3D.new(), root)
	terrain = add_terrain("riverlands", _add(Node3D.new(), level))


func _add(node: Node3D, parent: Node, at: Vector3 = Vector3.ZERO) -> Node3D:
	if node is PhysicsBody3D:
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		node.add_child(shape)
	node.position = at
	parent.add_child(node)
	return node


func _free_from(told: String) -> void:
	_begin()
	var player := _add(CharacterBody3D.new(), level, terrain.get_start())
	terrain.connect(told, func(_a: Variant = null, _b: Variant = null) -> void: level.free(), CONNECT_ONE_SHOT)
	match told:
		"edited": terrain.crater(player.position, 3.0)
		"saved": terrain.start_save(scratch("freed.terrane"))
		"opened": terrain.recipe.seed = 4
		"origin_shifted":
			terrain.origin_follows = player
			player.position.x = 3000.0
	await until(func() -> bool: return not is_instance_valid(terrain), "a listener to %s frees the level" % told, 3000, 3)


func _shift() -> void:
	var high := Vector3(10.0, 500.0, 0.0)
	var lift := _add(AnimatableBody3D.new(), terrain.get_parent(), high)
	var fixed := _add(Node3D.new(), _add(Node3D.new(), terrain), high)
	fixed.add_to_group("terrane_fixed")
	var preview := SubViewport.new()
	preview.own_world_3d = true
	terrain.add_child(preview)
	var item := _add(Node3D.new(), preview, high)
	await frames(3)
	terrain.shift_origin(1024.0, 0.0)
	await frames(3)
	expect_at(lift.global_position, high + Vector3.LEFT * 1024.0, 0.01, "a lift after a shift")
	expect_at(fixed.global_position, high, 0.01, "a fixed node")
	expect_at(item.global_position, high, 0.01, "a node of another world")


func _follow() -> void:
	var player := _add(Node3D.new(), level, Vector3(2100.0, 0.0, 0.0))
	terrain.origin_follows = player
	await frames(5)
	expect(terrain.get_origin()[0] == 2112.0 and player.position.x == -12.0, "it follows a player in another branch")
	player.add_to_group("terrane_fixed")
	player.position.x = 3000.0
	await frames(5)
	expect_error("does not move that node")
	terrain.origin_follows = player
	player.free()
	expect(terrain.origin_follows == null, "a freed player is forgotten")


## At the corner of four tiles.
func _lift() -> void:
	var player := _add(CharacterBody3D.new(), level, Vector3.UP * (terrain.get_height(Vector3.ZERO) + 0.5))
	var held := RigidBody3D.new()
	held.freeze = true
	_add(held, player, Vector3.UP)
	terrain.finish_loading()
	terrain.raise(Vector3.ZERO, 30.0, 3.0)
	terrain.finish_loading()
	expect_near(player.position.y - terrain.get_height(Vector3.ZERO), 0.5, 0.01, "a lifted player's height")
	expect_at(held.position, Vector3.UP, 0.01, "what it holds")


func _load() -> void:
	var middle := add_field(terrain)
	terrain.save(scratch("flat.terrane"))
	terrain.level_polygon(square(middle, 40.0), middle.y + 6.0)
	terrain.save(scratch("high.terrane"))
	var crate := _add(RigidBody3D.new(), level, middle + Vector3.UP * 7.0)
	for file: String in ["high", "flat", "high"]:
		terrain.open_save(scratch(file + ".terrane"))
		await frames(200)
		expect_near(crate.position.y - terrain.get_height(middle), 0.5, 0.1, "a crate's height on the %s ground" % file)


func _save_newcomers() -> void:
	var middle := add_field(terrain)
	for index: int in 10:
		_add(TerraneAgent3D.new() if index % 2 else TerraneForager3D.new(), level, middle + Vector3.RIGHT * index)
	expect(terrain.get_saved_agents(terrain.save_agents()).size() == 10, "agents are saved before their first frame")


func _swap_sites() -> void:
	var counts: Dictionary[String, int] = {}
	terrain.site_entered.connect(func(id: String) -> void: counts[id] = counts.get(id, 0) + 1)
	terrain.site_exited.connect(func(id: String) -> void: counts[id] -= 1)
	_add(CharacterBody3D.new(), level, terrain.get_start())
	for number: int in [1, 2, 3]:
		terrain.recipe.seed = number
		terrain.finish_loading()
		expect(counts.values().max() == 1, "a site exits before another of its id enters")


func _join_late() -> void:
	var id := add_box(terrain, Vector3(1500.0, 0.0, 1500.0), Vector3.ONE)
	terrain.crater(Vector3.ZERO, 4.0)
	var client := add_terrain("riverlands", level)
	client.scene_edits = terrain.scene_edits
	terrain.remove_structure(id)
	client.scene_edits = PackedByteArray()
	for area: Rect2 in terrain.get_edited_areas():
		client.apply_region(terrain.get_region(area))
	expect(client.get_hash() == terrain.get_hash(), "one who joins late has the server's world")
