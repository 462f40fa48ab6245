## Saves are whole, open in the command, come out of a pack, and are closed with the node.
extends "support/scripts.gd"

var heard: Array[String] = []


func check() -> void:
	await check_round_trip()
	await check_background()
	check_pack()
	await check_refusals()
	await check_freeing()


func add_listened(preset: String) -> Terrane3D:
	var terrain := add_terrain(preset)
	terrain.saved.connect(func(path: String) -> void: heard.append(path))
	terrain.failed.connect(func(_message: String) -> void: heard.append("failed"))
	return terrain


## The saves that this process has open. Only Linux tells.
func open_saves() -> Array:
	var folder := DirAccess.open("/proc/self/fd")
	if folder == null:
		return []
	var targets := Array(folder.get_files()).map(folder.read_link)
	return targets.filter(func(target: String) -> bool: return ".terrane" in target)


## Digs under a wall, and finds the way through before a save and after it.
func check_round_trip() -> void:
	var terrain := add_listened("highlands")
	var m := terrain.get_start().round()
	terrain.level_polygon(square(m, 30), m.y)
	terrain.fill_box(m + Vector3.UP * 3, Vector3(6, 8, 50))
	var ends: Array[Vector3] = [m + Vector3.LEFT * 10, m + Vector3.RIGHT * 10]
	expect(terrain.query_path(ends[0], ends[1], null).length > 50, "the way is around the wall")
	terrain.dig(ends[0] + Vector3.UP * 1.75, ends[1] + Vector3.UP * 1.75, 2)
	var path := terrain.find_path(ends[0], ends[1])
	expect_near(terrain.query_path(ends[0], ends[1], null).length, 20, 0.5, "the way through the tunnel")

	var list := FileAccess.open(scratch("tunnel.jsonl"), FileAccess.WRITE)
	var corners := Array(square(m, 30)).map(func(own: Vector3) -> Array: return [own.x, own.z])
	list.store_line(JSON.stringify({level = {points = corners, polygon = true, height = m.y}}))
	list.store_line(JSON.stringify({fill_box = {at = [m.x, m.y + 3, m.z], size = [6, 8, 50]}}))
	list.store_line(JSON.stringify({dig = {from = [m.x - 10, m.y + 1.75, m.z], to = [m.x + 10, m.y + 1.75, m.z], radius = 2}}))
	list.close()
	var hash: String = command(["edit", "highlands", "--edits", scratch("tunnel.jsonl"), "-o", scratch("theirs.terrane")]).hash
	expect(terrain.get_hash() == hash, "the hash is the command's")

	var slot := "user://check-%d.terrane" % OS.get_process_id()
	terrain.set_data("player", var_to_bytes({gold = 7}))
	expect(terrain.has_unsaved_changes() and terrain.save(slot) and not terrain.has_unsaved_changes(), "it saves")
	expect(heard == [slot] and terrain.get_save_path() == slot, "and says so")
	expect(command(["info", ProjectSettings.globalize_path(slot)]).hash == hash, "the save opens in the command")
	terrain.free()

	terrain = add_listened("dunes")
	expect(terrain.open_save(slot) and terrain.get_hash() == hash, "it opens in a node with another recipe")
	await frames(3)
	expect(terrain.get_hash() == hash and terrain.find_path(ends[0], ends[1]) == path, "and stays, with the same path")
	expect(bytes_to_var(terrain.get_data("player")).gold == 7 and Array(terrain.get_data_keys()) == ["player"], "and the data")
	terrain.set_data("player", [])
	terrain.crater(m, 4)
	expect(terrain.save(), "it saves in place")
	expect(command(["info", ProjectSettings.globalize_path(slot)]).hash == terrain.get_hash(), "to the same file")
	expect(terrain.open_save(slot) and terrain.get_data_keys().is_empty(), "data can be removed")
	expect(terrain.open_save(scratch("theirs.terrane")) and terrain.get_hash() == hash, "the command's save opens")
	terrain.free()
	expect(DirAccess.remove_absolute(slot) == OK, "the save can be deleted")


func check_background() -> void:
	var terrain := add_listened("highlands")
	var slots: Array[String] = [scratch("first.terrane"), scratch("second.terrane")]
	var hashes: Array[String] = []
	heard.clear()
	for slot: String in slots:
		terrain.raise(Vector3.ZERO, 30, 2)
		hashes.append(terrain.get_hash())
		expect(terrain.start_save(slot) and terrain.is_saving(), "a save starts")
	terrain.crater(Vector3.ZERO, 9)
	paused = true
	await until(func() -> bool: return not terrain.is_saving(), "saves end in a paused game", 3000, 5)
	paused = false
	expect(heard == slots and terrain.has_unsaved_changes(), "each signals, in order")
	for index: int in 2:
		expect(command(["info", slots[index]]).hash == hashes[index], "each holds the world as it was")
	var latest := terrain.get_hash()
	expect(terrain.start_save() and terrain.open_save(slots[1]) and terrain.get_hash() == latest, "opening waits for a save")
	terrain.start_save()
	terrain.recipe.preset = "dunes"
	expect(terrain.apply_recipe() and not terrain.is_saving() and terrain.save(), "and so does another recipe")
	expect(command(["info", slots[1]]).hash == terrain.get_hash(), "whose world then takes the save's place")
	terrain.free()


## A file in a pack is not on disk, as in an exported game.
func check_pack() -> void:
	var packer := PCKPacker.new()
	packer.pck_start(scratch("level.pck"))
	packer.add_file("res://packed/level.terrane", scratch("theirs.terrane"))
	packer.flush()
	ProjectSettings.load_resource_pack(scratch("level.pck"))
	var terrain := add_listened("dunes")
	expect(terrain.open_save("res://packed/level.terrane"), "a save opens from a pack")
	expect(terrain.get_hash() == command(["info", scratch("theirs.terrane")]).hash, "with its world")
	var copies := open_saves()
	expect_refusal(terrain.save(), "no save yet")
	terrain.crater(Vector3.ZERO, 5)
	expect(terrain.save(scratch("played.terrane")), "it saves elsewhere")
	expect(command(["info", scratch("played.terrane")]).hash == terrain.get_hash(), "whole")
	terrain.free()
	expect(not copies.any(FileAccess.file_exists), "its copy goes with the node")


func check_refusals() -> void:
	var terrain := add_listened("highlands")
	terrain.crater(Vector3.ZERO, 5)
	terrain.save(scratch("good.terrane"))
	var hash := terrain.get_hash()
	var bytes := FileAccess.get_file_as_bytes(scratch("good.terrane"))
	FileAccess.open(scratch("cut.terrane"), FileAccess.WRITE).store_buffer(bytes.slice(0, bytes.size() >> 1))
	heard.clear()
	expect_refusal(terrain.open_save("user://missing.terrane"), "does not exist")
	expect_refusal(terrain.open_save(""), "Terrane")
	expect_refusal(terrain.open_save("res://project.godot"), "not a save")
	expect_refusal(terrain.open_save(scratch("cut.terrane")), "cut.terrane")
	expect_refusal(terrain.save(scratch("tunnel.jsonl")), "tunnel.jsonl")
	expect(terrain.get_save_path() == scratch("good.terrane"), "a failed save leaves the path")
	expect(terrain.start_save(scratch("tunnel.jsonl")), "a save that will fail starts")
	await until(func() -> bool: return not terrain.is_saving(), "it fails", 3000, 5)
	expect_error("tunnel.jsonl")
	expect(terrain.get_save_path() == scratch("good.terrane"), "and so does one in the background")
	expect(heard.count("failed") == 6 and heard.size() == 6, "each failure signals")
	expect(terrain.get_hash() == hash and "dig" in FileAccess.get_file_as_string(scratch("tunnel.jsonl")), "nothing is lost")
	expect_refusal(terrain.set_data("k".repeat(2000), [1]), "limit")
	terrain.free()


func check_freeing() -> void:
	var terrain := add_terrain("highlands")
	terrain.open_save(scratch("good.terrane"))
	var start := terrain.get_start()
	var walkers: Array[Node3D] = [TerraneAgent3D.new(), TerraneForager3D.new()]
	for walker: Node3D in walkers:
		walker.position = start
		root.add_child(walker)
	var path := terrain.request_path(start, start + Vector3(900, 0, 0), null)
	await frames(3)
	expect(open_saves().size() > 0 or OS.get_name() != "Linux", "a save is open while the node lives")
	terrain.raise(Vector3.ZERO, 200, 2)
	terrain.request_map(Rect2(0, 0, 500, 500), 128)
	terrain.start_save(scratch("last.terrane"))
	var hash := terrain.get_hash()
	terrain.free()
	expect(open_saves().is_empty(), "freeing closes %s, though a path and agents live on" % [open_saves()])
	expect(command(["info", scratch("last.terrane")]).hash == hash, "and ends the save that was under way")
	await frames(3)
	expect(path.get_status() != TerranePath.STATUS_FAILED, "the path is left as it was")
