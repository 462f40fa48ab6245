## Each edit's method does what the same edit does in the command, and another machine can follow.
extends "support/scripts.gd"

## The server's origin, which is not that of the command or the client.
const SHIFT := Vector3(128, 0, -64)

var server: Terrane3D
var client: Terrane3D
var kinds := {}


func check() -> void:
	server = add_terrain("riverlands")
	client = add_terrain("riverlands")
	server.set_origin(SHIFT.x, SHIFT.z)
	server.edited.connect(func(edit: String, _report: Dictionary) -> void:
		kinds[JSON.parse_string(edit).keys()[0]] = true
		client.apply_edit(edit))
	server.region_changed.connect(func(region: PackedByteArray, _area: Rect2) -> void: client.apply_region(region))

	var hashes := check_every_edit()
	check_kinds()
	check_history(hashes)
	check_players()
	check_order()
	check_late_joiner()
	check_refusals()


## From the world's coordinates to the server's.
func at(x: float, y: float, z: float) -> Vector3:
	return Vector3(x, y, z) - SHIFT


## Gives the hash before each step of undo.
func check_every_edit() -> PackedStringArray:
	var y := roundf(server.get_height(at(0, 0, 0)))
	var prop: String = server.get_nearest_prop(at(-90, 0, 0), 500).id
	var picture := Image.create_from_data(2, 1, false, Image.FORMAT_L8, [0, 255])
	var wedge := ArrayMesh.new()
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array([Vector3.ZERO, Vector3(2, 0, 0), Vector3(0, 1, 2)])
	wedge.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var triangle: PackedVector3Array = [at(60, 0, 0), at(70, 0, 0), at(70, 0, 9)]
	var corners := [[60, 0], [70, 0], [70, 9]]
	var turn := Quaternion(0, 0.6, 0, 0.8)
	var half_turn := Basis(Vector3.LEFT, Vector3.UP, Vector3.FORWARD)
	var kind := server.get_prop_kinds()[0]
	var calls: Array[Array] = [
		["crater", [at(0, 0, 0), 6], {crater = {at = [0, 0], radius = 6}}],
		["crater", [at(9, 0, 4), 5, 1, 2, 0.5], {crater = {at = [9, 4], radius = 5, depth = 1, rim = 2, scorch = 0.5}}],
		["raise", [at(20, 0, 1), 7, 3], {raise = {at = [20, 1], radius = 7, height = 3}}],
		["lower", [at(30, 0, 2), 6, 2], {lower = {at = [30, 2], radius = 6, depth = 2}}],
		["smooth", [at(4, 0, 2), 6, 0.5], {smooth = {at = [4, 2], radius = 6, strength = 0.5}}],
		["flatten", [at(22, 0, 3), 5], {flatten = {at = [22, 3], radius = 5}}],
		["flatten", [at(40, 0, 3), 5, y, 0.5], {flatten = {at = [40, 3], radius = 5, height = y, strength = 0.5}}],
		["stamp", [at(0, 0, 30), picture, 12, 3, PI / 2],
			{stamp = {at = [0, 30], size = 12, height = 3, angle = -90, picture = {size = [2, 1], values = [0, 65535]}}}],
		["paint", [at(9, 0, 20), 5, Color("#ff8000", 0.5)], {paint = {at = [9, 20], radius = 5, colour = "#ff8000", strength = 0.5}}],
		["wipe", [at(1, 0, 0), 3], {paint = {at = [1, 0], radius = 3, colour = null}}],
		["paint_material", [at(20, 0, 20), 4, "rock"], {paint_material = {at = [20, 20], radius = 4, material = "rock"}}],
		["paint_material", [at(21, 0, 20), 2, ""], {paint_material = {at = [21, 20], radius = 2, material = null}}],
		["level_line", [triangle, 3, y, y + 2, 2, "dirt", true],
			{level = {points = corners, width = 3, height = y, end_height = y + 2, edge = 2, material = "dirt", keep_props = true}}],
		["level_polygon", [triangle], {level = {points = corners, polygon = true}}],
		["cut_hole", [at(40, 0, 30), 4], {cut_hole = {at = [40, 30], radius = 4}}],
		["close_hole", [at(42, 0, 30), 2], {close_hole = {at = [42, 30], radius = 2}}],
		["add_prop", [kind, at(3, 0, 50), turn, 2], {add_prop = {kind = kind, at = [3, 50], scale = 2, rotation = [0, 0.6, 0, 0.8]}}],
		["add_prop", [kind, at(9, 0, 50), Quaternion.IDENTITY, 1, 0, 77],
			{add_numbered_prop = {prop = {kind = kind, at = [9, 50]}, number = 77}}],
		["remove_prop", [prop], {remove_prop = prop}],
		["restore_prop", [prop], {restore_prop = prop}],
		["attach", [prop, PackedByteArray([1, 2])], {attach = {to = {prop = prop}, data = [1, 2]}}],
		["attach", [at(5.5, 0, 7.5), PackedByteArray([3])], {attach = {to = {ground = [5.5, 7.5]}, data = [3]}}],
		["add_model", ["wedge", wedge], {add_model = {name = "wedge", model = {vertices = [[0, 0, 0], [2, 0, 0], [0, 1, 2]], triangles = [[0, 2, 1]]}}}],
		["add_structure", ["wedge", Transform3D(Basis.from_scale(Vector3(1, 2, 4)), at(300, y, 9)), false, 5],
			{add_structure = {model = "wedge", position = [300, y, 9], scale = [1, 2, 4], walkable = false, id = 5}}],
		["add_structure", ["box", Transform3D(Basis.IDENTITY, at(9, y, 60)), true, 6],
			{add_structure = {model = "box", position = [9, y, 60], id = 6}}],
		["attach", ["5", PackedByteArray([4])], {attach = {to = {structure = 5}, data = [4]}}],
		["move_structure", ["5", Transform3D(half_turn, at(20, y, 60))],
			{move_structure = {id = 5, position = [20, y, 60], rotation = [0, 1, 0, 0]}}],
		["remove_structure", ["6"], {remove_structure = 6}],
		["add_link", [at(0, y, 70), at(500, y, 70), "jump", true, 4, 6, 1],
			{add_link = {from = [0, y, 70], to = [500, y, 70], kind = "jump", both_ways = true, cost = 4, open_to = 6, id = 1}}],
		["add_link", [at(0, y, 72), at(9, y, 72), "", false, NAN, Terrane3D.ALL_GROUPS, 0], {add_link = {from = [0, y, 72], to = [9, y, 72]}}],
		["add_door", [at(9, y, 80), Vector3(2, 3, 0.25), PI / 2, 0, 2],
			{add_door = {position = [9, y, 80], size = [2, 3, 0.25], angle = -90, id = 2}}],
		["add_zone", ["fire", triangle, 0, 90], {add_zone = {name = "fire", points = corners, heights = [0, 90]}}],
		["add_zone", ["mud", triangle, -INF, INF, 3], {add_zone = {name = "mud", points = corners, id = 3}}],
		["set_open", ["2", 4], {set_open = {marker = 2, open_to = 4}}],
		["remove_marker", ["3"], {remove_marker = 3}],
		["dig", [at(-20, y, 0), at(-30, y - 6, 4), 2], {dig = {from = [-20, y, 0], to = [-30, y - 6, 4], radius = 2}}],
		["fill", [at(-20, y + 9, 9), at(-20, y + 9, 9), 2, "dirt"], {fill = {from = [-20, y + 9, 9], radius = 2, material = "dirt"}}],
		["dig_box", [at(-20, y - 9, 20), Vector3(4, 3, 6), turn], {dig_box = {at = [-20, y - 9, 20], size = [4, 3, 6], rotation = [0, 0.6, 0, 0.8]}}],
		["fill_box", [at(-20, y + 9, 30), Vector3(4, 3, 2)], {fill_box = {at = [-20, y + 9, 30], size = [4, 3, 2]}}],
		["smooth_volume", [at(-18, y + 9, 30), 3, 0.5], {smooth_volume = {at = [-18, y + 9, 30], radius = 3, strength = 0.5}}],
		["pour", [at(0, 0, 0), 9], {pour = {at = [0, 0], volume = 9}}],
		["flow_water", [0.5], {flow = {seconds = 0.5}}],
	]
	var hashes: PackedStringArray = []
	var list := FileAccess.open(scratch("edits.jsonl"), FileAccess.WRITE)
	for call: Array in calls:
		var before := server.get_hash()
		expect(not server.callv(call[0], call[1]).is_empty() and server.get_hash() != before, "%s changes the world" % call[0])
		expect(client.get_hash() == server.get_hash(), "the client follows %s" % call[0])
		list.store_line(JSON.stringify(call[2]))
		hashes.append(before)
	list.close()
	var wanted := command(["edit", "riverlands", "--edits", scratch("edits.jsonl"), "-o", scratch("edits.terrane")])
	expect(server.get_hash() == wanted.hash, "the hash is the command's for the same edits")
	# A flow is no step.
	return hashes.slice(0, -1)


## The command names every kind of edit when it refuses an unknown one.
func check_kinds() -> void:
	FileAccess.open(scratch("unknown.jsonl"), FileAccess.WRITE).store_line('{"unknown": 1}')
	var output: Array = []
	var arguments := ["edit", "highlands", "--edits", scratch("unknown.jsonl"), "-o", scratch("unknown.terrane")]
	OS.execute(OS.get_cmdline_user_args()[1], arguments, output, true)
	var names := RegEx.create_from_string("`(\\w+)`").search_all(output[0].get_slice("expected one of", 1))
	expect(names.size() >= kinds.size(), "the command lists the edits: %s" % output[0])
	for name: RegExMatch in names:
		expect(name.get_string(1) in kinds, "a method makes the edit %s" % name.get_string())


func check_history(hashes: PackedStringArray) -> void:
	var last := server.get_hash()
	expect(server.get_undo_steps() == hashes.size(), "each edit is a step")
	for step: int in range(hashes.size() - 1, -1, -1):
		expect(server.undo() and server.get_hash() == hashes[step], "undo goes back to step %d" % step)
		expect(client.get_hash() == hashes[step], "the client follows the undo of step %d" % step)
	expect(not server.undo() and server.get_redo_steps() == hashes.size(), "nothing is left to undo")
	while server.redo():
		pass
	expect(server.get_hash() == last and client.get_hash() == last, "redo brings all back")


func check_players() -> void:
	var place := at(-200, 0, 200)
	var ground := server.get_height(place)
	for player: int in [1, 2]:
		server.editing_player = player
		expect(server.raise(place, 8, player).player == player, "a report has its player")
	server.editing_player = -1
	var areas: Array[Rect2] = []
	server.region_changed.connect(func(_region: PackedByteArray, area: Rect2) -> void: areas.append(area))
	expect(server.undo_as(1).area.has_point(Vector2(place.x, place.z)), "a player's undo has its area")
	expect_near(server.get_height(place), ground + 2, 0.01, "the other's mound")
	expect(server.undo_as(1).is_empty() and client.get_hash() == server.get_hash(), "the client follows a player's undo")
	expect(areas.size() == 1 and areas[0].size.x <= 256, "and is sent only that part of the world")
	server.redo_as(1)
	expect_near(server.get_height(place), ground + 3, 0.01, "both mounds")


## A listener that edits must not overtake the edit that it heard of.
func check_order() -> void:
	var heard: PackedStringArray = []
	var listen := func(edit: String, _report: Dictionary) -> void: heard.append(JSON.parse_string(edit).keys()[0])
	server.edited.connect(func(_edit: String, _report: Dictionary) -> void: server.smooth(at(0, 0, -60), 6), CONNECT_ONE_SHOT)
	server.edited.connect(listen)
	server.crater(at(0, 0, -60), 4)
	server.edited.disconnect(listen)
	expect(Array(heard) == ["crater", "smooth"], "edits are heard in order, not as %s" % heard)


func check_late_joiner() -> void:
	var joiner := add_terrain("riverlands")
	var area := Rect2(-SHIFT.x, -SHIFT.z, 9, 9)
	expect(joiner.get_region_hash(Rect2(0, 0, 9, 9)) != server.get_region_hash(area), "a joiner differs")
	# So far away, a rectangle's corners are rounded.
	server.set_origin(3e8 + 0.5, -7e8)
	for own: Rect2 in server.get_edited_areas():
		expect(joiner.apply_region(server.get_region(own)), "a region applies")
	server.set_origin(SHIFT.x, SHIFT.z)
	expect(joiner.get_hash() == server.get_hash(), "a late joiner catches up")
	expect(joiner.get_region_hash(Rect2(0, 0, 9, 9)) == server.get_region_hash(area), "in each region too")
	expect_refusal(add_terrain("highlands").apply_region(server.get_region(area)), "Terrane")


func check_refusals() -> void:
	var before := server.get_hash()
	var here := at(0, 0, 0)
	expect_refusal(server.crater(Vector3(NAN, 0, 0), 3), "not finite")
	expect_refusal(server.raise(here, -1, 1), "radius")
	expect_refusal(server.dig(here, here, 1e6), "limit")
	expect_refusal(server.dig_box(here, Vector3.ONE, Quaternion(0, 0, 0, 0)), "quaternion")
	expect_refusal(server.fill(here, here, 2, "cheese"), "cheese")
	expect_refusal(server.paint(here, 2, Color(NAN, 0, 0)), "not finite")
	expect_refusal(server.stamp(here, null, 9, 1), "null")
	expect_refusal(server.level_polygon([]), "Terrane")
	expect_refusal(server.add_prop("dragon", here), "dragon")
	expect_refusal(server.add_prop(server.get_prop_kinds()[0], here, Quaternion.IDENTITY, 1, -3), "out of range")
	expect_refusal(server.add_model("none", null), "null")
	expect_refusal(server.add_model("point", PointMesh.new()), "no triangle")
	expect_refusal(server.add_model_file("none", "res://none.obj"), "does not exist")
	for scale: Vector3 in [Vector3(-1, 1, 1), Vector3(1, 0, 1), Vector3(NAN, 1, 1), Vector3.INF]:
		expect_refusal(server.add_structure("box", Transform3D(Basis.from_scale(scale), here)), "mirrored")
	expect_refusal(server.add_model_footbridge("plank", 3), "4 to 200 m")
	expect_refusal(server.add_structure("box", Transform3D(Basis.IDENTITY, here), true, -1), "out of range")
	expect_refusal(server.apply_edit('{"add_link": {"from": [0, 0, 0], "to": [5, 0, 0], "id": 0}}'), "the id is 0")
	expect_refusal(server.remove_structure("6"), "was removed")
	expect_refusal(server.set_open("door", 1), "not the id")
	expect_refusal(server.set_open("2", -1), "out of range")
	expect_refusal(server.add_zone("fire", square(here, 3), NAN), "not finite")
	expect_refusal(server.attach(7, [1]), "the anchor is 7")
	expect_refusal(server.apply_edit("{"), "cannot be read")
	expect_refusal(server.apply_region([1, 2, 3]), "Terrane")
	expect_refusal(server.undo_as(-5), "out of range")
	expect(server.get_hash() == before and client.get_hash() == before, "refused edits change nothing")
