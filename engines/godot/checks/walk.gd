## Bodies on the terrain's colliders. It is run with Godot Physics and with Jolt.
extends "check.gd"

const SPEED: float = 8.0

var scene := Node3D.new()
var terrain: Terrane3D
var walker := CharacterBody3D.new()


func run() -> void:
	var threads := _thread_count()
	root.add_child(scene)
	terrain = add_terrain("riverlands", scene)
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.7
	_give_shape(walker, capsule, 0.85)
	walker.floor_snap_length = 0.6
	walker.floor_max_angle = 1.1
	walker.collision_layer = 2
	walker.position = terrain.get_start()
	scene.add_child(walker)

	await _cross_a_bridge()
	await _cross_hills()
	await _rest_on_round_coordinates()
	await _pass_a_tunnel()
	terrain.set_origin(1e9, -1e9)
	await _cross_hills()
	var stats := terrain.get_stats()
	expect(stats.colliders > 0 and stats.chunks == 0, "a server has colliders and no meshes")

	expect(_thread_count() > threads, "the terrain has threads")
	terrain.free()
	expect(_thread_count() == threads, "freeing the terrain ends its threads")
	expect(_ray(walker.position + Vector3.UP * 50.0, 100.0).is_empty(), "and frees its colliders")


func _cross_a_bridge() -> void:
	var bridges := terrain.get_bridges(Vector3.ZERO, 4000.0)
	if not expect(not bridges.is_empty(), "there is a bridge"):
		return
	var ends: PackedVector3Array = bridges[0].ends
	var middle := ends[0].lerp(ends[1], 0.5)
	walker.position = ends[0] + Vector3.UP * 0.3
	await _walk_to(middle)
	expect(walker.position.y > terrain.get_height(walker.position) + 0.5, "it is on the deck, over the bed")
	await _walk_to(ends[1])
	expect_near(walker.position.y, ends[1].y, 0.5, "its height at the far end")


## It goes 400 m, which shifts the origin twice or more.
func _cross_hills() -> void:
	walker.position = _on_ground(Vector3(37.0, 0.0, -61.0))
	terrain.origin_distance = 100.0
	terrain.origin_follows = walker
	var shifts: Array[Vector3] = []
	terrain.origin_shifted.connect(shifts.append)
	terrain.clear_props(walker.position + Vector3.RIGHT * 200.0, 210.0)
	var worst := 0.0
	var heights: Array[float] = []
	for frame: int in 1200:
		await _step(Vector3.RIGHT * 20.0)
		var gap := walker.position.y - terrain.get_height(walker.position)
		worst = minf(worst, gap)
		heights.append(walker.position.y)
	expect(worst > -0.05, "it never sinks, but was %f m under" % worst)
	expect(shifts.size() >= 2 and absf(walker.position.x) < 140.0, "the origin followed it: %s" % [shifts])
	expect(heights.max() - heights.min() > 3.0, "it went over hills")
	terrain.origin_shifted.disconnect(shifts.append)
	terrain.origin_follows = null
	_compare_rays()


func _compare_rays() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for index: int in 400:
		var place := walker.position + Vector3(random.randf_range(-12, 12), 0.0, random.randf_range(-12, 12))
		place = _on_ground(place.round() if index % 2 == 0 else place)
		var hit := _ray(place + Vector3.UP * 0.5, 1.0)
		if not (expect(hit.get("collider") == terrain, "a ray hits at %s" % place)
				and expect_near(hit.position.y, place.y, 0.01, "its height")):
			return


func _rest_on_round_coordinates() -> void:
	var middle := _on_ground(walker.position.snappedf(64.0))
	walker.position = middle + Vector3(9.0, 20.0, 9.0)
	terrain.flatten(middle, 30.0)
	var balls: Array[RigidBody3D] = []
	for index: int in 25:
		var ball := RigidBody3D.new()
		_give_shape(ball, SphereShape3D.new(), 0.0)
		ball.position = _on_ground(middle + 2.0 * Vector3(index % 5 - 2, 0, floori(index / 5.0) - 2)) + Vector3.UP
		scene.add_child(ball)
		balls.append(ball)
	for change: float in [0.0, 3.0, -5.0]:
		if change != 0.0:
			terrain.flatten(_on_ground(middle) + Vector3.UP * change, 30.0)
		for frame: int in 150:
			await physics_frame
			OS.delay_usec(300)
		for ball: RigidBody3D in balls:
			var gap := ball.position.y - terrain.get_height(ball.position)
			if not expect_near(gap, 0.5, 0.1, "a ball's height once the ground has moved by %f" % change):
				break
	for ball: RigidBody3D in balls:
		ball.free()


## Down a ramp, across a tile's border 8 m under the ground, and up again.
func _pass_a_tunnel() -> void:
	var middle := _on_ground(walker.position.snappedf(64.0) + Vector3(128.0, 0.0, 20.0))
	terrain.flatten(middle, 90.0)
	terrain.clear_props(middle, 50.0)
	var way: Array[Vector3] = []
	for offset: Vector2 in [Vector2(-32, 2), Vector2(-8, -6), Vector2(8, -6), Vector2(32, 2)]:
		way.append(middle + Vector3(offset.x, offset.y, 0.0))
	walker.position = _on_ground(way[0] + Vector3.LEFT * 4.0)
	await _step(Vector3.ZERO)
	for index: int in 3:
		terrain.dig(way[index], way[index + 1], 2.0)
	terrain.finish_loading()
	await _walk_to(middle)
	expect_near(walker.position.y, terrain.get_floor(walker.position + Vector3.UP), 0.15, "its height in the tunnel")
	expect(walker.position.y < terrain.get_height(walker.position) - 6.0, "it is under the ground")
	expect(not _ray(_on_ground(middle) + Vector3.UP, 1.1).is_empty(), "the ground over it is still solid")
	await _walk_to(way[3] + Vector3.RIGHT * 4.0)
	expect_near(walker.position.y, terrain.get_height(walker.position), 0.15, "its height when it is out")


func _walk_to(goal: Vector3) -> void:
	for frame: int in 1500:
		var way := (goal - walker.position) * Vector3(1, 0, 1)
		if way.length() < 0.3:
			return
		await _step(way.normalized() * SPEED)
	expect(false, "it reaches %s, but stopped at %s" % [goal, walker.position])


func _step(velocity: Vector3) -> void:
	await physics_frame
	walker.velocity = velocity + Vector3.UP * (0.0 if walker.is_on_floor() else walker.velocity.y - 0.4)
	walker.move_and_slide()


func _ray(from: Vector3, length: float) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, from + Vector3.DOWN * length, 1)
	return root.world_3d.direct_space_state.intersect_ray(query)


func _on_ground(place: Vector3) -> Vector3:
	return Vector3(place.x, terrain.get_height(place), place.z)


func _give_shape(body: Node3D, shape: Shape3D, height: float) -> void:
	var node := CollisionShape3D.new()
	node.shape = shape
	node.position.y = height
	body.add_child(node)


func _thread_count() -> int:
	var names := Array(DirAccess.get_directories_at("/proc/self/task"))
	var is_ours := func(task: String) -> bool:
		var file := FileAccess.open("/proc/self/task/%s/comm" % task, FileAccess.READ)
		return file != null and file.get_line().begins_with("terrane")
	return names.filter(is_ours).size()
