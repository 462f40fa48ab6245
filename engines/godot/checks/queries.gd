## Queries give what the command gives, wherever the origin is.
extends "support/scripts.gd"

const SHIFT := Vector3(640, 0, -320)
## It is near a site, a bridge, a cave and a lake.
const CENTER := Vector3(-1000, 0, 400) - SHIFT


func check() -> void:
	var lone := Terrane3D.new()
	expect_refusal(lone.get_height(Vector3.ZERO), "has no world")
	expect_refusal(lone.crater(Vector3.ZERO, 3.0), "has no world")
	expect_refusal(lone.find_path(Vector3.ZERO, Vector3.ONE), "has no world")
	lone.free()

	var terrain := add_terrain("fjords")
	terrain.shift_origin(SHIFT.x, SHIFT.z)
	var info := command(["info", "fjords"])
	var start := terrain.get_start()
	expect(terrain.get_hash() == info.hash, "the hash is the command's")
	expect_at(start + SHIFT, Vector3(info.start[0], start.y, info.start[1]), 0.001, "the start")
	expect(Array(terrain.get_prop_kinds()) == info.prop_kinds, "the kinds of prop")
	expect(Array(terrain.get_material_names()) == info.materials, "the materials")
	var underground := Array(terrain.get_underground_material_names())
	expect(underground.slice(0, info.materials.size()) == info.materials and "dirt" in underground, "and those underground")
	expect(Array(terrain.get_biome_names()) == info.biomes, "the biomes")
	expect(terrain.get_spacing() == info.spacing and not terrain.get_bounds().has_area(), "it is endless")

	var river := check_features(terrain)
	check_points(terrain, [start.round() + Vector3(0.25, 0, 0.5), river])
	check_rays(terrain, start)
	await check_maps(terrain, start.round())
	check_refusals(terrain)


## Gives a point on a river.
func check_features(terrain: Terrane3D) -> Vector3:
	var all := command(["features", "fjords", "--area=-1400,0,-600,800"])
	var lists := {
		sites = terrain.get_sites(CENTER, 400), roads = terrain.get_site_roads(CENTER, 400),
		rivers = terrain.get_rivers(CENTER, 400), lakes = terrain.get_lakes(CENTER, 400),
		caves = terrain.get_caves(CENTER, 400),
	}
	var by_id := {}
	for name: String in lists:
		expect(lists[name].size() == all[name].size() and all[name].size() > 0, "the count of " + name)
		for own: Dictionary in lists[name]:
			by_id[own.id] = own
	for site: Dictionary in all.sites:
		var own := terrain.get_site(site.id)
		expect(own == by_id[site.id] and own.kind == site.kind and own.seed == site.seed, "a site by its id")
		expect_at(own.position + SHIFT, vector(site.position), 0.001, "a site")
		expect_at(-own.transform.basis.z, Vector3.FORWARD.rotated(Vector3.DOWN, deg_to_rad(site.heading)), 0.001, "its way")
	expect(terrain.get_nearest_site(CENTER, 900) == lists.sites[0], "the nearest site is first")
	for cave: Dictionary in all.caves:
		expect_at(by_id[cave.id].mouth + SHIFT, vector(cave.mouth), 0.001, "a cave's mouth")
	var chamber: Vector3 = lists.caves[0].chambers[0]
	expect(not terrain.is_solid(chamber + Vector3.UP), "a chamber is hollow")
	expect(terrain.get_height(chamber) > chamber.y + 2, "and under the ground")
	expect_near(terrain.get_floor(chamber + Vector3.UP), chamber.y, 0.3, "its floor")
	for line: Dictionary in all.rivers + all.roads:
		expect_at(by_id[line.id].points[-1] + SHIFT, vector(line.points[-1]), 0.001, "the end of a line")
	for lake: Dictionary in all.lakes:
		expect_near(by_id[lake.id].outline[0].y, lake.level, 0.001, "a lake's shore")

	var bridge := terrain.get_bridges(CENTER, 400)[0]
	var deck: Vector3 = (bridge.ends[0] + bridge.ends[1]) / 2
	var hit := terrain.raycast(deck + Vector3.UP * 5, deck + Vector3.DOWN * 5)
	expect(hit.structure == bridge.structure, "a ray meets the bridge")
	terrain.remove_structure(bridge.structure)
	expect(bridge not in terrain.get_bridges(CENTER, 400), "a bridge that was removed is not listed")
	terrain.undo()
	var reach: PackedVector3Array = lists.rivers[0].points
	return reach[reach.size() >> 1].round()


func check_points(terrain: Terrane3D, points: Array[Vector3]) -> void:
	var arguments: PackedStringArray = ["sample", "fjords"]
	for at: Vector3 in points:
		var place := at + SHIFT
		arguments.append_array(["--at=%f,%f" % [place.x, place.z], "--inside=%f,%f,%f" % [place.x, place.y - 30, place.z]])
	var sample := command(arguments)
	for index: int in points.size():
		var at := points[index]
		var wanted: Dictionary = sample.points[index]
		var ground := terrain.get_ground(at)
		expect_near(terrain.get_height(at), wanted.height, 1e-4, "the height")
		expect_at(ground.position, Vector3(at.x, wanted.height, at.z), 1e-4, "the ground")
		expect_at(terrain.get_normal(at), vector(wanted.normal), 1e-4, "the normal")
		expect_near(ground.slope, rad_to_deg(acos(wanted.normal[1])), 0.01, "the slope")
		expect_near(ground.materials[ground.material], wanted.materials.values().max(), 1e-4, "the strongest material")
		expect_near(ground.biomes[ground.biome], wanted.biomes[ground.biome], 1e-4, "the biome")
		expect_near(terrain.get_water_depth(at), wanted.water_depth, 1e-4, "the water's depth")
		expect_at(terrain.get_flow(at), Vector3(wanted.flow[0], 0, wanted.flow[1]), 1e-4, "the current")
		expect(terrain.get_material_at(at + Vector3.DOWN * 30) == sample.inside[index].material, "what is under it")
	expect(is_nan(terrain.get_water_level(points[0])), "the start is dry")
	var surface := terrain.get_height(points[1]) + terrain.get_water_depth(points[1])
	expect_near(terrain.get_water_level(points[1]), surface, 1e-3, "a river's level")


func check_rays(terrain: Terrane3D, start: Vector3) -> void:
	var hit := terrain.raycast(start + Vector3.UP * 50, start + Vector3.DOWN * 50)
	expect_at(hit.position, start, 0.001, "a ray's hit")
	expect_near(hit.distance, 50, 0.001, "its distance")
	expect(hit.prop == "" and hit.structure == "", "it is on the ground")
	expect(terrain.raycast(start + Vector3.UP * 50, start + Vector3.UP).is_empty(), "a short ray misses")
	expect(terrain.raycast(start, start).is_empty(), "and so does one of no length")
	expect(terrain.has_line_of_sight(start, start + Vector3.UP * 9), "the sky is in sight")
	expect(not terrain.has_line_of_sight(start + Vector3.UP, start + Vector3.DOWN), "the rock is not")

	var props := terrain.get_props(start, 120)
	var distances := props.map(func(own: Dictionary) -> float: return ((own.position - start) * Vector3(1, 0, 1)).length())
	expect(props.size() > 10 and distances[0] == distances.min() and distances[-1] <= 120, "props are nearest first")
	expect(terrain.get_nearest_prop(start, 120) == props[0], "the nearest prop")
	var tree: Dictionary = props.filter(func(own: Dictionary) -> bool: return own.radius > 0 and own.height > 2)[0]
	expect(terrain.get_prop(tree.id) == tree, "a prop by its id")
	var from: Vector3 = tree.position + Vector3(tree.radius + 0.5, 1.5, 0)
	expect(terrain.raycast(from, tree.position + Vector3.UP * 1.5).prop == tree.id, "a ray meets a trunk")
	expect(terrain.raycast(from, tree.position + Vector3.UP * 1.5, false).is_empty(), "unless it passes props")


func check_maps(terrain: Terrane3D, middle: Vector3) -> void:
	var area := Rect2(middle.x - 32, middle.z - 16, 64, 32)
	terrain.paint(middle + Vector3(16, 0, -8), 6, Color.BLUE)
	var map := terrain.get_map(area, 64, 0)
	expect(map.get_size() == Vector2i(64, 32), "a map's size")
	expect(map.get_pixel(48, 8).b > 0.9 and map.get_pixel(48, 24).b < 0.8, "paint shows in the north-east")
	expect(terrain.get_map(area, 64).get_data() != map.get_data(), "relief shows")
	var drawn: Array = []
	terrain.map_drawn.connect(func(image: Image, shown: Rect2) -> void: drawn.assign([image.get_data(), shown]))
	terrain.request_map(area, 64, 0)
	await until(func() -> bool: return not drawn.is_empty(), "a map is drawn", 3000, 5)
	expect(drawn == [map.get_data(), area], "a map from the background is the same")
	# The node is freed while this one is drawn.
	terrain.request_map(area, 256)


func check_refusals(terrain: Terrane3D) -> void:
	var nowhere := Vector3(NAN, 0, 0)
	expect_refusal(terrain.get_height(nowhere), "not finite")
	expect_refusal(terrain.get_floor(Vector3.INF), "not finite")
	expect_refusal(terrain.raycast(Vector3.ZERO, nowhere), "Terrane")
	expect_refusal(terrain.get_props(Vector3.ZERO, -1), "the radius is -1")
	expect_refusal(terrain.get_props(Vector3.ZERO, 9, "dragon"), "dragon")
	expect_refusal(terrain.get_prop("nonsense"), "nonsense")
	expect_refusal(terrain.get_caves(Vector3.ZERO, 1e7), "limit")
	expect_refusal(terrain.get_bridges(nowhere, 9), "not finite")
	expect_refusal(terrain.get_map(Rect2(0, 0, 9, 9), -4), "out of range")
	expect_refusal(terrain.request_map(Rect2(), 64), "Terrane")
	expect(terrain.get_site("nonsense").is_empty(), "an unknown site is empty")
