## Terrane2D's sources, edits and queries, and what it does with bad input.
extends "side_check.gd"


class Errors:
	extends Logger
	var count: int = 0

	func _log_error(
		_function: String, _file: String, _line: int, code: String, _why: String, _notify: bool, _type: int,
		_traces: Array[ScriptBacktrace]
	) -> void:
		count += int(code.begins_with("Terrane: "))


func run() -> void:
	check_textures()
	check_recipes()
	check_shapes(Transform2D.IDENTITY)
	check_shapes(Transform2D(0.7, Vector2(2, 2), 0.0, Vector2(-300, 90)))
	check_shapes(Transform2D(-2.0, Vector2(0.5, -0.5), 0.0, Vector2(40, 10)))
	check_queries()
	check_loose_material()
	check_fragments()
	check_bad_input()


func check_textures() -> void:
	var image := picture(Vector2i(130, 70), [Rect2i(3, 20, 120, 50)])
	image.set_pixel(64, 30, Color8(1, 2, 3, 40))
	var map := add_map(image)
	expect(map.get_image().get_data() == image.get_data(), "the map has the texture's pixels")
	map.alpha_threshold = 40
	expect(not map.is_solid(Vector2(64.5, 30.5)), "a property takes effect at once")

	var keys := picture(Vector2i(130, 70), [])
	keys.fill_rect(Rect2i(3, 60, 120, 10), Color.RED)
	map.material_texture = ImageTexture.create_from_image(keys)
	map.carve(block(0, 0, 130, 70))
	expect(map.get_material_counts() == {"bedrock": 1200}, "red is bedrock, which stays")

	# One white block of DXT5 that is opaque, and one that is clear.
	var blocks := "ffff000000000000ffffffff00000000" + "0000000000000000ffffffff00000000"
	var packed := Image.create_from_data(8, 4, false, Image.FORMAT_DXT5, blocks.hex_decode())
	map = add_map(packed)
	expect(map.get_material_counts() == {"ground": 16}, "a compressed texture is read")
	expect(map.is_solid(Vector2(3.5, 1)) and not map.is_solid(Vector2(4.5, 1)), "its left half is ground")
	expect(map.texture.get_image().is_compressed(), "and it stays compressed")

	image = picture(Vector2i(64, 64), [Rect2i(0, 32, 64, 32)])
	image.generate_mipmaps()
	expect(add_map(image).get_material_counts() == {"ground": 2048}, "mipmaps are left out")


func check_recipes() -> void:
	var threads := DirAccess.get_directories_at("/proc/self/task").size()
	var map := Terrane2D.new()
	map.simulate = false
	map.preset = "caves"
	map.seed = 7
	map.map_size = Vector2i(384, 256)
	root.add_child(map)
	var wanted: String = command(["carve", "caves", "--seed", "7", "--size", "384,256"]).hash
	expect(map.get_hash() == wanted, "a preset has the command's hash")
	expect(DirAccess.get_directories_at("/proc/self/task").size() <= threads, "generating leaves no thread")

	map.preset = ""
	expect(not map.is_open(), "with no source there is no map")
	map.seed = -1
	map.map_size = Vector2i.ZERO
	map.recipe = 'preset = "caves"\nseed = 7\nsize = [384, 256]'
	expect(map.get_hash() == wanted, "so has a recipe")
	map.carve(block(0, 0, 384, 256))
	expect(map.get_hash() != wanted and map.reset() and map.get_hash() == wanted, "reset forgets the edits")

	map.recipe = 'view = "side"\n[settings]\nmaterial = [{ name = "cheese" }]'
	map.texture = ImageTexture.create_from_image(table())
	expect(map.get_material_at(Vector2(5, 220)) == "cheese", "a recipe gives a texture its materials")
	map.free()


## Each shape removes the pixels whose centres Godot's own geometry puts inside it.
func check_shapes(placed: Transform2D) -> void:
	var map := add_map(picture(Vector2i(80, 80), [Rect2i(0, 0, 80, 80)]), placed)
	map.anchoring = Terrane2D.ANCHORING_EVERYTHING
	var unit := placed.x.length()
	var middle := placed * Vector2(41.3, 39.1)
	var end := middle + Vector2(17.2, -9.4) * unit
	var rect := Rect2(middle - Vector2(20.2, 6.1) * unit, Vector2(40.4, 12.2) * unit)
	var points: PackedVector2Array = [middle, end, middle + Vector2(-8.3, -21.7) * unit]
	var letter := picture(Vector2i(10, 7), [Rect2i(0, 0, 3, 7), Rect2i(0, 5, 10, 2)])
	var in_circle := func(at: Vector2) -> bool: return at.distance_to(middle) < 20.3 * unit
	var in_rectangle := func(at: Vector2) -> bool: return rect.has_point(middle + (at - middle).rotated(-0.4))
	var in_capsule := func(at: Vector2) -> bool:
		return at.distance_to(Geometry2D.get_closest_point_to_segment(at, middle, end)) < 5.2 * unit
	var in_polygon := func(at: Vector2) -> bool: return Geometry2D.is_point_in_polygon(at, points)
	var in_stencil := func(at: Vector2) -> bool:
		var texel := Vector2i(((at - middle).rotated(-0.5) / (3.0 * unit) + Vector2(5, 3.5)).floor())
		return Rect2i(0, 0, 10, 7).has_point(texel) and letter.get_pixelv(texel).a > 0.0
	var cases: Dictionary[String, Array] = {
		"circle": [TerraneShape2D.circle(middle, 20.3 * unit), in_circle],
		"rectangle": [TerraneShape2D.rectangle(rect, 0.4), in_rectangle],
		"capsule": [TerraneShape2D.capsule(middle, end, 5.2 * unit), in_capsule],
		"polygon": [TerraneShape2D.polygon(points), in_polygon],
		"stencil": [TerraneShape2D.stencil(ImageTexture.create_from_image(letter), middle, 0.5, 3.0 * unit), in_stencil],
	}
	for kind: String in cases:
		map.reset()
		var report := map.carve(cases[kind][0])
		var image := map.get_image()
		var inside := 0
		var wrong := 0
		for at: int in 80 * 80:
			var pixel := Vector2i(at % 80, floori(at / 80.0))
			var is_inside: bool = cases[kind][1].call(placed * (Vector2(pixel) + Vector2(0.5, 0.5)))
			inside += int(is_inside)
			wrong += int(is_inside != (image.get_pixelv(pixel).a == 0.0))
		expect(inside > 100 and wrong == 0, "%d pixels of a %s are wrong at %s" % [wrong, kind, placed])
		expect(report.removed == {"ground": inside}, "the report counts the %s" % kind)
	map.free()


func check_queries() -> void:
	var placed := Transform2D(0.5, Vector2(2, 2), 0.0, Vector2(100, -50))
	var map := add_map(table(), placed)
	var up := -placed.y.normalized()
	var hit := map.raycast(placed * Vector2(50.5, 100), placed * Vector2(50.5, 250))
	expect_near(hit.position.distance_to(placed * Vector2(50.5, 200)), 0.0, 0.01, "a ray's error")
	expect_near(hit.distance, 200.0, 0.01, "its distance")
	expect(hit.normal.is_equal_approx(up) and hit.pixel == Vector2i(50, 200) and hit.material == "ground", "its hit")
	expect(map.raycast(placed * Vector2(50, 100), placed * Vector2(50, 199)).is_empty(), "a short ray misses")
	hit = map.sweep_circle(placed * Vector2(50, 100), placed * Vector2(50, 250), 20.0)
	expect_near(hit.distance, 180.0, 0.01, "a circle's way")
	expect(map.overlaps_circle(placed * Vector2(50, 195), 10.5), "a circle overlaps")
	expect(not map.overlaps_circle(placed * Vector2(50, 195), 9.5), "a smaller one does not")
	expect_near(map.get_normal(placed * Vector2(50, 200), 8.0).dot(up), 1.0, 0.001, "the normal")
	var free: Vector2 = map.get_nearest_free(placed * Vector2(50, 210), 10.0, 100.0)
	expect_near(map.to_local(free).y, 194.5, 0.6, "the height of a free place")
	expect(map.get_nearest_free(placed * Vector2(50, 230), 10.0, 8.0) == null, "there is none in reach")
	expect(map.get_color_at(placed * Vector2(50, 210)) == BROWN, "the colour")
	expect(map.get_size() == Vector2i(400, 256), "the size")
	var rings := map.get_outlines(0.0)
	expect(rings.size() == 1 and rings[0].has(Vector2(150, 40)), "the outline has the slab's corner")
	map.free()


func check_loose_material() -> void:
	var basin := picture(Vector2i(128, 128), [Rect2i(0, 100, 128, 28), Rect2i(0, 40, 14, 60), Rect2i(114, 40, 14, 60)])
	var map := add_map(basin)
	expect(map.fill(block(50, 0, 20, 50), "water").added == {"water": 1000}, "water is added")
	map.step(5000)
	expect(map.is_at_rest() and map.is_liquid(Vector2(15, 90.5)) and not map.is_liquid(Vector2(60, 89.5)), "it levels")
	expect(map.get_image(Rect2i(20, 95, 1, 1), false).get_pixel(0, 0).a == 0.0, "a picture can leave it out")
	map.gust(block(50, 80, 20, 20), Vector2(0, -3))
	expect(map.get_grain_count() > 0, "a gust lifts grains")
	map.step(5000)
	map.throw(Vector2(64, 99), 8.0, 2.0)
	expect(map.get_grain_count() > 0, "so does a throw")
	map.step(5000)
	expect(map.drain(block(0, 0, 128, 128)).removed == {"water": 1000}, "none is lost")
	expect(map.crumble(block(0, 40, 14, 10)).added == {"sand": 140}, "rock crumbles")

	map.reset()
	map.set_wind(0.5)
	map.fill(block(30, 0, 1, 1), "sand", Color.RED)
	map.step(5000)
	var heap := map.get_image(Rect2i(14, 99, 100, 1)).get_used_rect()
	expect(heap.size.x == 1 and heap.position.x + 14 > 35, "wind carries sand")
	expect(map.get_color_at(Vector2(heap.position.x + 14.5, 99.5)) == Color.RED, "a fill takes a colour")
	map.carve(TerraneShape2D.circle(Vector2(20, 110), 5.0), 8, false, Color.BLUE)
	expect(map.get_color_at(Vector2(20, 115.5)).b > BROWN.b, "a rim is scorched")
	map.free()


func check_fragments() -> void:
	var map := add_map(table())
	expect(map.carve(TerraneShape2D.rectangle(POST), 0, true).fragments.is_empty(), "a piece is held")
	var id: int = map.release().fragments[0]
	var fragment := map.get_fragment(id)
	expect(fragment.materials == {"ground": 2000} and fragment.transform.origin == Vector2(200, 50), "it is the slab")
	expect(map.carve(block(150, 40, 10, 20)).removed == {"ground": 200}, "a carve cuts fragments too")
	var half: int = map.carve_fragment(id, block(190, 0, 4, 100)).fragments[0]
	expect(map.get_fragment(half).parent == id, "a fragment splits")
	expect(map.discard_fragment(half).removed == {"ground": 600}, "one part is discarded")
	expect(map.settle() and map.get_fragments().is_empty(), "the other settles")
	expect(map.get_image(Rect2i(0, 0, 400, 200)).get_used_rect() == Rect2i(194, 180, 56, 20), "on the floor")
	map.reset()
	map.merge_fragment(map.carve(TerraneShape2D.rectangle(POST)).fragments[0])
	expect(map.is_solid(Vector2(151, 41)), "a fragment merges where it is")
	map.free()


func check_bad_input() -> void:
	var errors := Errors.new()
	OS.add_logger(errors)
	var map := add_map(table())
	var blank := Terrane2D.new()
	var before := map.get_hash()
	var dot := TerraneShape2D.circle(Vector2(50, 220), 5.0)
	var calls: Array[Callable] = [
		blank.carve.bind(dot), blank.get_hash, blank.settle, blank.reset, blank.save.bind(scratch("none.terrane")),
		map.carve.bind(null), map.carve.bind(dot, 33), map.carve.bind(dot, -1),
		map.carve.bind(TerraneShape2D.circle(Vector2(NAN, 0), 5.0)),
		map.carve.bind(TerraneShape2D.circle(Vector2.ZERO, -5.0)),
		map.carve.bind(TerraneShape2D.rectangle(Rect2(0, 0, 9, 9), NAN)),
		map.carve.bind(TerraneShape2D.polygon([Vector2.ZERO])),
		map.carve.bind(TerraneShape2D.stencil(map.texture, Vector2.ZERO, INF, 0.0)),
		map.fill.bind(dot, "snad"), map.step.bind(-1), map.step.bind(1 << 40), map.set_wind.bind(99.0),
		map.throw.bind(Vector2.ZERO, INF, 1.0), map.gust.bind(dot, Vector2(NAN, 0)),
		map.explode.bind(Vector2(50, 220), 20.0, NAN), map.explode.bind(Vector2(50, 220), 9e8),
		map.push_fragments.bind(Vector2.INF, 1.0, 1.0),
		map.merge_fragment.bind(5), map.discard_fragment.bind(-1), map.get_fragment.bind(0),
		map.raycast.bind(Vector2.ZERO, Vector2.INF), map.is_solid.bind(Vector2(NAN, NAN)),
		map.get_normal.bind(Vector2.ZERO, 1e6), map.overlaps_circle.bind(Vector2.ZERO, -1.0),
		map.get_image.bind(Rect2i(-1, 0, 5, 5)), map.get_image.bind(Rect2i(0, 0, 401, 5)), map.get_outlines.bind(NAN),
		map.apply_edit.bind(""), map.apply_edit.bind('{"carve": 1}'), map.set_fragment_poses.bind(PackedByteArray([2, 0])),
		map.restore_snapshot.bind(map.get_snapshot().slice(0, 40)), map.set_fragment_poses.bind(PackedByteArray([1, 9])),
		map.save, map.open_save.bind(scratch("missing.terrane")), map.open_save.bind("res://project.godot"),
		func() -> Object: return TerraneShape2D.stencil(null, Vector2.ZERO),
		func() -> Object: return TerraneShape2D.stencil(PlaceholderTexture2D.new(), Vector2.ZERO),
	]
	for at: int in calls.size():
		var logged := errors.count
		expect(not calls[at].call() and errors.count == logged + 1, "bad call %d gives one error and no answer" % at)
	blank.free()

	var failures: Array[String] = []
	map.failed.connect(func(message: String) -> void: failures.append(message))
	map.recipe = 'preset = "caves"\nsead = 3'
	expect(map.get_hash() == before, "bad input leaves the map as it was")
	expect(failures.size() == 1 and "seed" in failures[0], "a broken recipe is explained")
	map.scale = Vector2.ZERO
	expect(map.carve(dot).is_empty(), "a node of no size refuses edits")
	OS.remove_logger(errors)
