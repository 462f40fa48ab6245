## Terrane2D's replication, snapshots and saves.
extends "side_check.gd"


func run() -> void:
	await check_replication()
	await check_saves()


func add_client() -> Terrane2D:
	var client := add_map(table(), Transform2D(1.0, Vector2(3, 3), 0.0, Vector2(5000, 0)))
	client.simulate = false
	return client


func check_replication() -> void:
	var server := add_map(table())
	var client := add_client()
	var kinds: Dictionary[String, bool] = {}
	# The first listener edits from inside the signal, and the second must still hear the edits in order.
	server.edited.connect(func(_edit: String, report: Dictionary) -> void:
		kinds[report.kind] = true
		if report.kind == "carve":
			server.fill(block(195, 195, 10, 10), "sand")
	)
	server.edited.connect(func(edit: String, _report: Dictionary) -> void: client.apply_edit(edit))
	server.fill(block(20, 100, 30, 30), "water")
	var id: int = server.carve(TerraneShape2D.rectangle(POST.grow_side(SIDE_BOTTOM, 8))).fragments[0]
	await frames(15)
	expect(client.get_fragment_body(id).freeze, "a client's fragments do not fall by themselves")
	expect(client.set_fragment_poses(server.get_fragment_poses()), "it takes the server's poses")
	expect(client.set_fragment_poses([1, 0]), "poses start with their version")
	var sent: Vector2 = server.get_fragment(id).transform.origin
	await frames(3)
	expect_near(client.to_local(client.get_fragment_body(id).global_position).distance_to(sent), 0.0, 0.01, "their error")
	server.explode(server.get_fragment(id).transform * Vector2(45, 0), 12.0, 50.0)

	var late := add_client()
	late.carve(TerraneShape2D.circle(late.to_global(Vector2(300, 200)), 60.0))
	var changes := server.get_snapshot(true)
	expect(late.restore_snapshot(changes) and late.get_hash() == server.get_hash(), "a late player gets the changes")
	var blank := Terrane2D.new()
	expect(not blank.restore_snapshot(changes), "which need the same map")
	expect(blank.restore_snapshot(server.get_snapshot()) and blank.get_hash() == server.get_hash(), "a whole one does not")
	blank.free()
	server.edited.connect(func(edit: String, _report: Dictionary) -> void: late.apply_edit(edit))

	expect(await until(func() -> bool: return server.get_fragments().is_empty()), "the server merges the slab")
	server.crumble(block(300, 200, 20, 5))
	server.settle()
	expect(kinds.has_all(["fill", "carve", "carve_fragment", "throw", "step", "merge", "release"]), "it sent %s" % [kinds.keys()])
	for copy: Terrane2D in [client, late]:
		expect(copy.get_hash() == server.get_hash(), "a client has the server's hash")
		expect(copy.get_image().get_data() == server.get_image().get_data(), "and its pixels")
	for map: Terrane2D in [server, client, late]:
		map.free()


func open_files() -> int:
	var folder := DirAccess.open("/proc/self/fd")
	var is_ours := func(file: String) -> bool: return ".terrane" in folder.read_link(file)
	return Array(folder.get_files()).filter(is_ours).size() if folder else 0


func check_saves() -> void:
	var threads := DirAccess.get_directories_at("/proc/self/task").size()
	var path := scratch("side.terrane")
	var map := add_map(table())
	map.fill(block(20, 100, 30, 30), "water")
	map.carve(TerraneShape2D.rectangle(POST))
	await frames(15)
	map.set_data("player", var_to_bytes(Vector2(3, 4)))
	expect(map.save(path), "it saves")
	var info := command(["info", path])
	expect(info.hash == map.get_hash() and info.fragments == 1, "the command finds the same hash, and the fragment")

	var loaded := Terrane2D.new()
	root.add_child(loaded)
	loaded.position.x = 1000
	expect(loaded.open_save(path) and loaded.get_hash() == map.get_hash(), "another node opens it")
	expect(bytes_to_var(loaded.get_data("player")) == Vector2(3, 4), "with the game's data")
	expect(await until(func() -> bool: return loaded.get_fragments().is_empty()), "the fragment falls on")
	expect(loaded.is_solid(Vector2(1200, 190)), "and lands")
	loaded.free()

	map.settle()
	paused = true
	expect(map.start_save(), "a save starts")
	var wanted := map.get_hash()
	map.carve(block(300, 200, 20, 20))
	expect(await map.saved == path, "it ends while the game is paused")
	paused = false
	await process_frame
	expect(command(["info", path]).hash == wanted, "and holds the map as it was when it started")
	wanted = map.get_hash()
	map.start_save()
	map.free()
	expect(command(["info", path]).hash == wanted, "freeing the node finishes a save")
	expect(open_files() == 0, "and leaves no file open")
	expect(DirAccess.get_directories_at("/proc/self/task").size() <= threads, "and no thread")

	var sprite := scratch("side.png")
	table().save_png(sprite)
	wanted = command(["carve", sprite, "--circle", "60,210,25", "-o", path]).hash
	map = add_map(table())
	map.carve(TerraneShape2D.circle(Vector2(60.5, 210.5), 25.0))
	expect(map.get_hash() == wanted, "an edit has the same hash as the command's")
	map.reset()
	map.apply_edit('{"carve": {"shape": {"circle": {"centre": [60, 210], "radius": 25}}}}')
	expect(map.get_hash() == wanted, "and so has one in JSON")

	var packer := PCKPacker.new()
	packer.pck_start(scratch("side.pck"))
	packer.add_file("res://packed/level.terrane", path)
	packer.flush()
	ProjectSettings.load_resource_pack(scratch("side.pck"))
	map.reset()
	expect(map.open_save("res://packed/level.terrane") and map.get_hash() == wanted, "a save opens from a pack")
	expect(map.get_save_path().is_empty(), "and is only read")
	expect(not map.open_save(sprite) and map.get_hash() == wanted, "a picture is no save")
	expect(not map.save(sprite) and Image.load_from_file(sprite) != null, "a save does not replace another kind of file")
