## Measures the main thread's time in a flight at 200 m/s, with colliders.
## It needs a display and a release build, and is no check.
## The camera sees no layer, so all is uploaded and nothing is drawn.
extends "check.gd"

const SPEED: float = 200.0
const FRAMES: int = 1800


func run() -> void:
	Engine.max_fps = 60
	var scene := Node3D.new()
	root.add_child(scene)
	var terrain := add_terrain("riverlands", scene)
	var camera := Camera3D.new()
	camera.far = 9000.0
	camera.cull_mask = 0
	scene.add_child(camera)
	camera.add_child(CharacterBody3D.new())
	terrain.origin_follows = camera
	# The game's own queries are not what is measured, so they come first.
	var heights: Array[float] = []
	for frame: int in FRAMES:
		heights.append(terrain.get_height(Vector3(frame * SPEED / 60.0, 0.0, 0.0)) + 30.0)
	camera.position.y = heights[0]
	terrain.finish_loading()
	await process_frame

	var times: Array[float] = []
	var setups: Array[float] = []
	var fewest := INF
	for height: float in heights:
		camera.position = Vector3(camera.position.x + SPEED / 60.0, height, 0.0)
		await process_frame
		var stats := terrain.get_stats()
		times.append(stats.update_time)
		setups.append(RenderingServer.get_frame_setup_time_cpu())
		fewest = minf(fewest, stats.chunks)
	times.sort()
	setups.sort()
	print(JSON.stringify({
		"median_ms": times[floori(FRAMES * 0.5)],
		"p99_ms": times[floori(FRAMES * 0.99)],
		"worst_ms": times[-1],
		"within_budget": times.bsearch(terrain.budget, false) / float(FRAMES),
		"godot_setup_ms": [setups[floori(FRAMES * 0.5)], setups[floori(FRAMES * 0.99)]],
		"fewest_chunks": fewest,
		"at_the_end": terrain.get_stats(),
	}))
