## Terrane2D in Godot's physics: characters walk on it, and its pieces fall and merge.
extends "side_check.gd"


func run() -> void:
	await check_seams()
	check_shapes()
	await check_colliders()
	await check_fall(Transform2D.IDENTITY)
	await check_fall(Transform2D(0.0, Vector2(-2, 2), 0.0, Vector2(900, -70)))
	await check_bodies()
	await check_long_fall()
	await check_sand()
	await check_moved_map()


func check_moved_map() -> void:
	var map := add_map(table())
	map.fragment_merging = false
	map.carve(own_block(map, POST))
	await frames(120)
	var body := map.get_fragment_body(map.get_fragments()[0])
	var before := body.position
	map.position.x -= 2048.0
	await frames(60)
	expect(map.get_fragments().size() == 1, "a piece outlives a move of its map")
	expect_near(body.position.distance_to(before + Vector2(-2048.0, 0.0)), 0.0, 1.0, "its error")

	var level := Node2D.new()
	root.add_child(level)
	map.reparent(level)
	map.saved.connect(func(_path: String) -> void: level.free())
	map.save(scratch("freed_side.terrane"))
	await frames(2)
	expect(not is_instance_valid(map), "a listener may free its level")


func add_body(body: PhysicsBody2D, shape: Shape2D, at: Vector2) -> PhysicsBody2D:
	var collision := CollisionShape2D.new()
	collision.shape = shape
	body.add_child(collision)
	body.position = at
	body.collision_layer = 0
	root.add_child(body)
	return body


func box() -> RectangleShape2D:
	return RectangleShape2D.new()


func ray(from: Vector2, to: Vector2, mask: int = 1) -> Dictionary:
	return root.world_2d.direct_space_state.intersect_ray(PhysicsRayQueryParameters2D.create(from, to, mask))


## A floor on a border between tiles, with a bump and a dip of one pixel, then a slope of 1 in 3 and another floor.
func check_seams() -> void:
	var image := picture(Vector2i(1024, 256), [])
	for x: int in 1024:
		image.fill_rect(Rect2i(x, 192 - clampi(floori((x - 330) / 3.0), 0, 90), 1, 256), BROWN)
	image.fill_rect(Rect2i(136, 191, 40, 1), BROWN)
	image.fill_rect(Rect2i(200, 192, 40, 1), Color.TRANSPARENT)
	var map := add_map(image)
	for shape: Shape2D in [box(), CapsuleShape2D.new()]:
		var walker: CharacterBody2D = add_body(CharacterBody2D.new(), shape, Vector2(20, 170))
		walker.floor_constant_speed = true
		walker.floor_snap_length = 4.0
		for way: float in [1.0, -1.0]:
			var stumbles := 0
			for frame: int in 240:
				await physics_frame
				var before := walker.position
				walker.velocity = Vector2(240.0 * way, walker.velocity.y + 16.0)
				walker.move_and_slide()
				var is_smooth := walker.is_on_floor() and not walker.is_on_wall() and (walker.position.x - before.x) * way > 3.0
				stumbles += int(frame > 15 and not is_smooth)
			expect(stumbles == 0, "a %s stumbles %d times going %d" % [shape.get_class(), stumbles, way])
			var ground := 102.0 if way > 0.0 else 192.0
			expect_near(walker.position.y + shape.get_rect().end.y, ground, 0.5, "the height of its feet")
		walker.free()
	map.free()


## With no tolerance, Godot finds a collider at exactly the solid pixels of a ragged map.
func check_shapes() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.04
	var image := picture(Vector2i(200, 200), [Rect2i(60, 60, 72, 72)])
	for at: int in 200 * 200:
		var pixel := Vector2i(at % 200, floori(at / 200.0))
		if noise.get_noise_2dv(pixel) > 0.0 or at * at % 97 == 1:
			image.set_pixelv(pixel, BROWN)
	var map := add_map(image)
	map.anchoring = Terrane2D.ANCHORING_EVERYTHING
	map.collision_tolerance = 0.0
	map.flush()
	map.carve(TerraneShape2D.circle(Vector2(96, 96), 9.0))
	map.carve(block(128, 0, 5, 64))
	map.flush()
	var wrong := 0
	var query := PhysicsPointQueryParameters2D.new()
	for at: int in 200 * 200:
		query.position = Vector2(at % 200 + 0.4871, floori(at / 200.0) + 0.5313)
		wrong += int(root.world_2d.direct_space_state.intersect_point(query, 1).is_empty() == map.is_solid(query.position))
	expect(wrong == 0, "the colliders are wrong at %d pixels" % wrong)
	map.free()


func check_colliders() -> void:
	var map := add_map(table(), Transform2D(0.0, Vector2(1000, 0)))
	var other := add_map(table())
	await frames(1)
	var hit := ray(Vector2(1050, 0), Vector2(1050, 300))
	expect(hit.collider == map and hit.position.is_equal_approx(Vector2(1050, 200)), "a ray of Godot's hits the node")
	expect(ray(Vector2(50, 0), Vector2(50, 300)).collider == other, "each node has its own ground")
	other.free()
	expect(ray(Vector2(50, 0), Vector2(50, 300)).is_empty(), "which goes with it")

	var crate: RigidBody2D = add_body(RigidBody2D.new(), box(), Vector2(1064, 180))
	expect(await until(func() -> bool: return crate.sleeping), "a crate falls asleep")
	map.carve(block(1030, 200, 70, 30))
	await frames(60)
	expect_near(crate.position.y, 220.0, 1.0, "its height once the ground under it is carved")
	crate.free()

	map.position = Vector2(0, 100)
	map.collision_layer = 4
	await frames(2)
	expect(ray(Vector2(10, 0), Vector2(10, 400)).is_empty(), "it has left layer 1")
	expect_near(ray(Vector2(10, 0), Vector2(10, 400), 4).position.y, 300.0, 0.01, "the ground of a moved node")
	root.remove_child(map)
	expect(ray(Vector2(10, 0), Vector2(10, 400), 4).is_empty(), "it is not solid outside the tree")
	root.add_child(map)
	map.collision_layer = 1
	map.collision_material = PhysicsMaterial.new()
	map.collision_material.bounce = 0.9
	var ball: RigidBody2D = add_body(RigidBody2D.new(), CircleShape2D.new(), Vector2(330, 200))
	expect(await until(func() -> bool: return ball.linear_velocity.y < -250.0, 60), "a ball bounces off its material")
	ball.free()
	map.collision_enabled = false
	await frames(2)
	expect(ray(Vector2(10, 0), Vector2(10, 400)).is_empty(), "collision can be turned off")
	map.free()


func check_fall(placed: Transform2D) -> void:
	var map := add_map(table(), placed)
	map.collision_layer = 2
	var heard: Array[String] = []
	map.fragment_added.connect(func(id: int, body: RigidBody2D) -> void:
		heard.append("added")
		expect(body.is_inside_tree() and map.get_fragment_body(id) == body, "the body is ready in the signal")
		expect(body.global_position.is_equal_approx(placed * Vector2(200, 50)), "it starts where the slab was")
		expect_near(body.mass, 0.2, 0.001, "the mass of 2000 pixels")
	)
	map.fragment_removed.connect(func(_id: int) -> void: heard.append("removed"))
	map.carve(own_block(map, POST))
	expect(await until(func() -> bool: return heard.size() == 2), "the slab falls and merges")
	expect(heard == ["added", "removed"], "scripts hear of both")
	var slab := map.get_image(Rect2i(0, 0, 400, 200)).get_used_rect()
	expect(slab.position.distance_to(Vector2i(150, 180)) < 3.0 and slab.size.y <= 21, "it lies at %s" % slab)
	expect_near(map.get_material_counts().ground, 400 * 56 + 2000, 50, "the count of ground")
	await frames(2)
	expect(map.get_child_count(true) == 0, "its body is freed")
	var hit := ray(placed * Vector2(200, 0), placed * Vector2(200, 256), 2)
	expect_near(map.to_local(hit.position).y, 180.0, 1.0, "the top of its collider")
	map.free()


func check_bodies() -> void:
	var map := add_map(table())
	var report := map.explode(Vector2(185, 75), 25.0, 400.0)
	await frames(3)
	var body := map.get_fragment_body(report.fragments[0])
	expect(body.linear_velocity.y < -50.0 and body.linear_velocity.x > 30.0, "a blast throws what it cuts loose")
	expect(map.get_fragment(report.fragments[0]).transform.origin.y < 49.0, "and the map has its pose")
	var part: int = map.carve(TerraneShape2D.capsule(body.to_global(Vector2(20, -50)), body.to_global(Vector2(20, 50)), 3.0)).fragments[0]
	map.flush()
	expect(map.get_fragment_body(part).linear_velocity.x > 20.0, "a part of it flies on")
	body.queue_free()
	await frames(3)
	expect(map.get_fragments() == PackedInt64Array([part]), "a body that is freed is discarded")

	map.reset()
	map.fragment_merging = false
	var id: int = map.carve(TerraneShape2D.rectangle(POST)).fragments[0]
	await frames(150)
	expect_near(map.get_fragment(id).transform.origin.y, 190.0, 1.0, "the height of a piece that may not merge")
	map.fragment_merging = true
	map.get_fragment_body(id).position = Vector2(-200, 100)
	expect(await until(func() -> bool: return map.get_fragments().is_empty()), "a piece that leaves the map is discarded")
	expect(map.get_material_counts() == {"ground": 400 * 56}, "and not merged")

	var shelf := RectangleShape2D.new()
	shelf.size = Vector2(200, 20)
	var platform := add_body(StaticBody2D.new(), shelf, Vector2(200, 120))
	platform.collision_layer = 1
	map.reset()
	id = map.carve(TerraneShape2D.rectangle(POST)).fragments[0]
	await frames(150)
	expect(map.get_fragments().has(id), "a piece that lies on another body stays loose")
	platform.free()
	expect(await until(func() -> bool: return map.get_fragments().is_empty()), "and merges once it reaches the ground")
	map.free()


## These pieces are far thinner than their way in one frame.
func check_long_fall() -> void:
	var map := add_map(picture(Vector2i(640, 1280), [Rect2i(0, 1200, 640, 80), Rect2i(0, 0, 640, 10)]))
	for x: float in [0.0, 630.0]:
		map.fill(block(x, 600, 10, 600))
	map.anchoring = Terrane2D.ANCHORING_BOTTOM
	map.fragment_merging = false
	for at: int in 12:
		var middle := Vector2(35 + at * 52, 40 + at * 7)
		map.fill(TerraneShape2D.capsule(Vector2(middle.x, 5), middle, 1.5))
		map.fill(TerraneShape2D.circle(middle, 4.0 + at) if at % 2 == 0 else TerraneShape2D.rectangle(Rect2(middle - Vector2(15, 3), Vector2(30, 6)), at))
	map.carve(block(0, 0, 640, 25))
	await frames(240)
	expect(map.get_fragments().size() == 12, "%d of 12 pieces are left" % map.get_fragments().size())
	for id: int in map.get_fragments():
		var at: Vector2 = map.get_fragment(id).transform.origin
		expect(at.y > 1100.0 and at.y < 1200.0, "piece %d lies on the floor, and is at %s" % [id, at])
	map.free()


func check_sand() -> void:
	var map := add_map(table())
	map.steps = 0
	map.fill(block(60, 100, 20, 20), "sand")
	await frames(5)
	expect(map.is_solid(Vector2(70, 100.5)), "with no steps sand hangs")
	map.steps = 3
	expect(await until(map.is_at_rest), "it comes to rest in physics frames")
	await frames(4)
	expect_near(ray(Vector2(70, 0), Vector2(70, 256)).position.y, 180.0, 3.0, "the top of a heap of 400 pixels at 45°")
	map.free()
