## Paths on a level field, whose lengths geometry gives, and over hills against the command.
extends "support/scripts.gd"

var terrain: Terrane3D
var middle: Vector3
var west: Vector3
var east: Vector3


func check() -> void:
	terrain = add_terrain("highlands")
	await frames(2)
	expect(terrain.get_navigation_stats().tiles_built == 0, "nothing is built until it is asked for")
	check_hills()
	middle = add_field(terrain)
	west = middle + Vector3.LEFT * 12
	east = middle + Vector3.RIGHT * 12
	check_obstacles()
	check_costs()
	check_markers()
	await check_requests()
	await check_refusals()


func length(walker: TerraneWalker = null) -> float:
	return terrain.query_path(west, east, walker).length


func expect_straight(points: PackedVector3Array) -> void:
	expect(points.size() == 2, "an open field gives a straight line")
	expect_at(points[0], west, 0.001, "its start")
	expect_at(points[-1], east, 0.001, "its end")


func check_hills() -> void:
	var from := terrain.get_start().round()
	var to := terrain.get_random_point(from, 120, 3, null).round()
	var ends: PackedStringArray = ["--from=%f,%f" % [from.x, from.z], "--to=%f,%f" % [to.x, to.z]]
	var wanted: Dictionary = command(PackedStringArray(["path", "highlands", "--snap=2"]) + ends).paths[0]
	terrain.shift_origin(64, 0)
	var path := terrain.query_path(from - Vector3(64, 0, 0), to - Vector3(64, 0, 0), null)
	expect(wanted.status == "found" and path.status == TerranePath.STATUS_FOUND and wanted.length > 20, "a path is found")
	expect_near(path.length, wanted.length, 0.001, "its length")
	expect(path.corners.size() == wanted.corners.size(), "its corners")
	for index: int in path.points.size() - 1:
		var between: Vector3 = path.points[index].lerp(path.points[index + 1], 0.5)
		expect_near(between.y, terrain.get_height(between), 0.3, "a line through its points")


func check_obstacles() -> void:
	expect_straight(terrain.find_path(west, east))
	var thin := TerraneWalker.new()
	thin.radius = 0
	var wall := TerraneObstacle3D.new()
	wall.size = Vector2(10, 2)
	wall.position = middle
	wall.rotation.y = PI / 2
	root.add_child(wall)
	expect_near(length(thin), 2 + 2 * Vector2(11, 5).length(), 0.01, "the way around a wall")
	expect_at(terrain.walk_straight(west, east, thin), middle + Vector3.LEFT, 0.01, "a straight walk's end")
	expect_at(terrain.get_nearest_point(middle + Vector3.RIGHT * 0.5, 5, null), middle + Vector3.RIGHT * 1.4, 0.01, "the nearest point")
	expect(terrain.get_nearest_point(middle, 0.5, null) == Vector3.INF, "none is in reach")
	var faces := terrain.get_walkable_faces(Rect2(middle.x - 10, middle.z - 10, 20, 20), thin)
	var area := 0.0
	for index: int in range(0, faces.size(), 3):
		area += (faces[index + 2] - faces[index]).cross(faces[index + 1] - faces[index]).y / 2
	expect_near(area, 400 - 20, 0.1, "the walkable area, clockwise from above,")
	wall.vertices = [Vector3(-5, 0, 0), Vector3(5, 0, 0), Vector3(0, 0, 1)]
	expect_near(length(thin), 2 * 13, 0.01, "the way around a triangle")
	wall.vertices = []
	wall.size = Vector2.ZERO
	wall.radius = 15
	expect(terrain.find_path(west, east).is_empty(), "a blocked path is empty")
	expect(terrain.query_path(west, east, null).status == TerranePath.STATUS_START_OFF_MESH, "and says why")
	wall.enabled = false
	expect_near(length(), 24, 0.01, "the way past one that is disabled")
	wall.enabled = true
	length()
	wall.free()
	expect_near(length(), 24, 0.01, "the way past one that was freed")


func check_costs() -> void:
	var zone: String = terrain.add_zone("mud", square(middle, 5)).id
	var wary := TerraneWalker.new()
	wary.radius = 0
	wary.zone_costs = {"mud": 1.1}
	expect_near(terrain.query_path(west, east, wary).cost, 14 + 11, 0.1, "the cost of a little mud")
	wary.zone_costs["mud"] = INF
	expect_near(length(wary), 10 + 2 * Vector2(7, 5).length(), 0.2, "the way around it")
	terrain.navigation_walker = wary
	expect(terrain.find_path(west, east).size() > 2, "the terrain's walker is the default")
	terrain.navigation_walker = null
	terrain.remove_marker(zone)


func check_markers() -> void:
	var door: String = terrain.add_door(middle, Vector3(10, 3, 0.5), PI / 2).id
	var guard := TerraneWalker.new()
	guard.groups = 2
	expect(length(guard) > 26, "a shut door blocks")
	terrain.set_open(door, 2)
	expect(length(guard) < 24.01 and length() > 26, "it opens to one group")
	terrain.remove_marker(door)

	var roof := middle + Vector3.UP * 6
	var tower := add_box(terrain, middle, Vector3(6, 6, 6))
	expect(terrain.query_path(west, roof, null).status == TerranePath.STATUS_UNREACHABLE, "a roof is out of reach")
	var ladder: String = terrain.add_link(roof + Vector3.LEFT * 2, middle + Vector3.LEFT * 4, "ladder", true).id
	var path := terrain.query_path(west, roof, null)
	var link: Dictionary = path.links[0]
	expect(link.id == ladder and link.kind == "ladder" and link.from == path.corners[link.corner], "a ladder leads there")
	expect_at(link.to, roof + Vector3.LEFT * 2, 0.01, "its top")
	terrain.remove_marker(ladder)
	terrain.remove_structure(tower)


func check_requests() -> void:
	var path := terrain.request_path(west, east, null)
	var changes: Array[int] = []
	path.changed.connect(func() -> void: changes.append(0))
	expect(path.get_status() == TerranePath.STATUS_PENDING and path.get_points().is_empty(), "a request waits")
	await until(func() -> bool: return changes.size() == 1, "it is answered", 3000, 2)
	expect_straight(path.get_points())
	add_box(terrain, middle, Vector3(2, 3, 10), false)
	await until(func() -> bool: return changes.size() == 2, "an edit changes it", 3000, 2)
	expect_near(path.get_result().length, length(), 0.001, "the new path")

	terrain.shift_origin(128, 0)
	expect_at(path.get_points()[-1], east + Vector3.LEFT * 64, 0.001, "its end after a shift")
	terrain.shift_origin(64, 0)
	terrain.recipe.preset = "dunes"
	terrain.apply_recipe()
	await until(func() -> bool: return changes.size() == 3, "another recipe changes it", 3000, 2)
	expect(path.get_result() == terrain.query_path(west, east, null), "to that of the new ground")

	terrain.request_path(west, west + Vector3(3000, 0, 0), null)
	await frames(2)
	expect(terrain.get_navigation_stats().pending == 0, "a path that nobody holds is not planned")


func check_refusals() -> void:
	var odd := TerraneWalker.new()
	odd.material_costs = {"cheese": 2.0}
	expect_refusal(terrain.query_path(west, east, odd), "cheese")
	odd.material_costs = {}
	odd.radius = -1
	expect_refusal(terrain.query_path(west, east, odd), "radius")
	expect_refusal(terrain.find_path(west, Vector3.INF), "not finite")
	expect_refusal(terrain.get_walkable_faces(Rect2(0, 0, 1e6, 1e6), null), "limit")
	var path := terrain.request_path(west, east, odd)
	await path.changed
	expect(path.get_status() == TerranePath.STATUS_FAILED, "a bad request fails")
	expect_error("radius")
	var obstacle := TerraneObstacle3D.new()
	obstacle.radius = NAN
	root.add_child(obstacle)
	await frames(5)
	expect_error("radius")
