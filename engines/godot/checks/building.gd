## Reports, structures, markers, attached data and flowing water, against what geometry says.
extends "support/scripts.gd"

var terrain: Terrane3D
var middle: Vector3


func check() -> void:
	terrain = add_terrain("highlands")
	terrain.shift_origin(-192, 64)
	middle = add_field(terrain)
	check_digging()
	check_stamp()
	check_structures()
	check_samples()
	check_markers()
	await check_water()


func check_digging() -> void:
	var cellar := middle + Vector3(-20, -10, -20)
	var report := terrain.dig(cellar, cellar, 4)
	expect_near(report.volume_removed, 4.0 / 3 * PI * 64, 15, "a ball's volume")
	expect_near(report.removed.values().reduce(func(a: float, b: float) -> float: return a + b), report.volume_removed, 0.01, "its materials")
	expect(report.changed and report.area.encloses(Rect2(cellar.x - 4, cellar.z - 4, 8, 8)), "its area")
	expect(not terrain.is_solid(cellar) and terrain.is_solid(cellar + Vector3.UP * 6), "it is hollow under a roof")
	expect_near(terrain.get_floor(cellar), cellar.y - 4, 0.2, "its floor")
	expect(terrain.get_material_at(cellar) == "" and is_nan(terrain.get_floor(cellar + Vector3.DOWN * 9)), "air and rock")
	expect(not terrain.dig(cellar + Vector3.UP * 90, cellar + Vector3.UP * 90, 1).is_empty(), "digging air is no error")
	terrain.cut_hole(cellar + Vector3.RIGHT * 12, 2)
	expect(is_nan(terrain.get_height(cellar + Vector3.RIGHT * 12)), "a hole has no height")
	expect(terrain.get_ground(cellar + Vector3.RIGHT * 12).is_empty(), "and no ground")

	var place := middle + Vector3(-20, 0, 20)
	var id: String = terrain.add_prop("pine", place, Quaternion.IDENTITY, 2).id
	terrain.attach(id, "loot".to_utf8_buffer())
	expect_at(terrain.get_prop(id).transform * Vector3.UP, place + Vector3.UP * 2, 0.01, "an added prop")
	expect(terrain.get_anchors(place, 2) == [id], "its anchor is listed")
	report = terrain.crater(place, 3)
	expect(report.props_removed[0].id == id and terrain.get_prop(id).is_empty(), "a crater reports its props")
	expect(report.data_removed == [{"anchor": id, "data": "loot".to_utf8_buffer()}], "and their data")
	terrain.attach(place, [7])
	expect(Array(terrain.get_attached(terrain.get_anchors(place, 2)[0])) == [7], "data on the ground")
	terrain.attach(place, [])
	expect(terrain.get_attached(place).is_empty(), "it can be taken away")


## A picture whose right half is white, too large to be used as it is.
func check_stamp() -> void:
	var picture := Image.create_empty(600, 600, true, Image.FORMAT_RGB8)
	picture.fill_rect(Rect2i(300, 0, 300, 600), Color.WHITE)
	terrain.stamp(middle, picture, 20, 3, PI / 2)
	var white := Vector3(5, 0, 0).rotated(Vector3.UP, PI / 2)
	expect_near(terrain.get_height(middle + white), middle.y + 3, 0.01, "the white side of a stamp")
	expect_near(terrain.get_height(middle - white), middle.y, 0.01, "the black side")
	expect(picture.get_width() == 600 and picture.has_mipmaps(), "the image is left as it was")
	terrain.undo()


func check_structures() -> void:
	var mesh := BoxMesh.new()
	mesh.size = Vector3(8, 6, 4)
	mesh.material = StandardMaterial3D.new()
	terrain.add_model("shed", mesh)
	expect(terrain.get_model_faces("shed") == mesh.get_faces(), "a model keeps Godot's winding")
	var place := Transform3D(Basis(Vector3.UP, 0.5).scaled_local(Vector3(2, 1, 1)), middle + Vector3(20, 2, 0))
	var id: String = terrain.add_structure("shed", place).id
	var own := terrain.get_structure(id)
	expect(own.model == "shed" and own.transform.is_equal_approx(place), "a structure keeps its transform")
	expect(own.aabb.grow(0.01).encloses(place * mesh.get_aabb()), "and has its box")
	expect(terrain.get_structures(middle, 30) == [own], "it is listed")
	var hit := terrain.raycast(place * Vector3(6, 0, 0), place.origin)
	expect(hit.structure == id, "a ray meets it")
	expect_at(hit.position, place * Vector3(4, 0, 0), 0.001, "its wall")
	expect(terrain.raycast(place * Vector3(6, 0, 0), place.origin, true, false).is_empty(), "unless it passes structures")
	# With the wrong winding it would be a room, with a floor to stand on.
	var inside := middle + Vector3(20, 0, 0)
	expect_near(terrain.get_nearest_point(inside, 1, null).y, middle.y + 5, 0.01, "a closed mesh is solid up to its roof")
	terrain.remove_structure(id)
	expect(terrain.get_structure(id).is_empty(), "it can be removed")

	FileAccess.open(scratch("sail.obj"), FileAccess.WRITE).store_string("v 0 0 0\nv 3 0 0\nv 0 4 0\nf 1 2 3\n")
	terrain.add_model_file("sail", scratch("sail.obj"))
	expect(Array(terrain.get_model_faces("sail")) == [Vector3.ZERO, Vector3(0, 4, 0), Vector3(3, 0, 0)], "a model from a file")
	expect(Array(terrain.get_model_names()) == ["box", "sail", "shed"], "the models' names")


func check_samples() -> void:
	var place := Transform3D(Basis.IDENTITY, middle + Vector3(20, 0, 0))
	terrain.add_model_house("home")
	var id: String = terrain.add_structure("home", place).id
	var size: Vector3 = terrain.get_structure(id).aabb.size
	expect(size.x > 12 and size.x < 16 and size.y > 8, "the sample house has two floors, in a box of %s" % size)
	terrain.remove_structure(id)
	terrain.add_model_footbridge("span", 16)
	id = terrain.add_structure("span", place).id
	var hit := terrain.raycast(place * Vector3(0.1, 9, 0.2), place * Vector3(0.1, -1, 0.2))
	expect(hit.structure == id, "a ray meets the sample footbridge")
	expect_near(hit.position.y, middle.y + 1, 0.1, "the top of its arch")
	terrain.remove_structure(id)


func check_markers() -> void:
	var door := terrain.get_marker(terrain.add_door(middle, Vector3(2, 3, 0.5), 0.25).id)
	expect(door.type == "door" and door.position == middle and door.size == Vector3(2, 3, 0.5) and door.open_to == 0, "a door")
	expect_near(door.angle, 0.25, 1e-9, "its angle")
	var link := terrain.get_marker(terrain.add_link(middle, middle + Vector3(3, 0, 4), "jump").id)
	expect(link.to == middle + Vector3(3, 0, 4) and link.cost == 5 and link.open_to == Terrane3D.ALL_GROUPS, "a link")
	var zone := terrain.get_marker(terrain.add_zone("fire", square(middle, 2)).id)
	expect(zone.name == "fire" and zone.points.size() == 4 and zone.lowest == -INF and zone.highest == INF, "a zone")
	expect(terrain.get_markers(middle, 5).size() == 3, "they are listed")
	terrain.apply_edit(JSON.stringify({set_open = {marker = door.id, open_to = 2}}))
	expect(terrain.get_marker(door.id).open_to == 2, "an edit in JSON takes an id as it was given")
	terrain.remove_marker(door.id)
	expect(terrain.get_marker(door.id).is_empty(), "one can be removed")


func check_water() -> void:
	var client := add_terrain("highlands")
	for area: Rect2 in terrain.get_edited_areas():
		client.apply_region(terrain.get_region(area))
	var sent: Array[String] = []
	terrain.edited.connect(func(edit: String, _report: Dictionary) -> void:
		sent.append(edit)
		client.apply_edit(edit))
	terrain.water_speed = 4
	await frames(3)
	expect(sent.is_empty(), "still water sends nothing")

	terrain.water_speed = 0
	var pit := middle + Vector3(20, 0, 24)
	terrain.lower(pit, 10, 4)
	terrain.pour(pit + Vector3.RIGHT * 6, 12)
	await frames(3)
	expect(terrain.get_water_depth(pit) == 0, "water stands still by default")
	terrain.water_speed = 4
	await until(func() -> bool: return terrain.get_water_depth(pit) > 0.3, "water runs into the pit")
	expect(client.get_hash() == terrain.get_hash(), "a client follows the flow")
	terrain.water_speed = NAN
	await frames(3)
	expect_error("seconds")
