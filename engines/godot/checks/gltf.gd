## Imports a glTF export, and checks that each row of its tables of props is there, in its place and textured.
##
## Usage: godot --headless --path PROJECT -s checks/gltf.gd -- FOLDER [SCREENSHOT.png]
## FOLDER is from `terrane export WORLD --to gltf --prop-nodes`. A screenshot needs a display.
extends SceneTree

## In metres. The table has millimetres.
const TOLERANCE: float = 0.002
## In metres: how far a prop's foot may be from the ground, beyond the export's greatest error.
const FOOTING: float = 0.05
## In metres: about a pixel, from 30 m away.
const NEAR_LOD_ERROR: float = 0.05
## The kinds whose blades are triangles, with a colour and no texture.
const BLADES: PackedStringArray = ["grass", "reed"]

var _problems: PackedStringArray = []


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	if arguments.is_empty():
		_problems.append("give the folder of an export after --")
	else:
		# Nodes have no global transform until the tree runs.
		await process_frame
		await _check(arguments[0])
	if _problems.is_empty() and arguments.size() > 1:
		await _take_screenshot(arguments[1])
	for problem: String in _problems.slice(0, 20):
		printerr("gltf: ", problem)
	quit(0 if _problems.is_empty() else 1)


func _check(folder: String) -> void:
	var parsed: Variant = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("import.json")))
	if parsed is not Dictionary or parsed.get("target") != "gltf" or not parsed.has("prop_models"):
		_problems.append("%s is no glTF export with props" % folder)
		return
	var props: Array[MeshInstance3D] = []
	for tile: Dictionary in parsed["tiles"]:
		var scene: Node = _import(folder.path_join(tile["file"]))
		if scene != null:
			props.append_array(_check_table(scene, folder.path_join(tile["props"])))
	if props.is_empty():
		_problems.append("no prop was found")
	await physics_frame
	await physics_frame
	var reach: float = parsed["settings"]["max_error"] + FOOTING
	var standing: int = props.filter(_stands_on_ground.bind(reach)).size()
	# Buildings on slopes and props over a tunnel need not.
	if standing < 0.98 * props.size():
		_problems.append("only %d of %d props stand on the ground" % [standing, props.size()])
	print("gltf: %d props are in place, and %d stand on the ground" % [props.size(), standing])


## Adds a tile to the tree, with colliders for its ground.
func _import(path: String) -> Node:
	var document: GLTFDocument = GLTFDocument.new()
	var state: GLTFState = GLTFState.new()
	if document.append_from_file(path, state) != OK:
		_problems.append("Godot cannot read %s" % path)
		return null
	var scene: Node = document.generate_scene(state)
	root.add_child(scene)
	for chunk: MeshInstance3D in scene.find_children("chunk_*", "MeshInstance3D", false, false):
		chunk.create_trimesh_collision()
		var material: BaseMaterial3D = chunk.get_active_material(0)
		if material.albedo_texture == null and not chunk.name.contains("volume"):
			_problems.append("%s has no texture" % chunk.name)
	for mesh: GLTFMesh in state.get_meshes():
		_check_leaves(mesh.mesh)
	return scene


## The editor's importer adds LODs. Those that it shows from nearby must keep their leaves.
func _check_leaves(mesh: ImporterMesh) -> void:
	if not mesh.resource_name.contains("prop_"):
		return
	mesh.generate_lods(60.0, 0.0, [])
	for surface: int in mesh.get_surface_count():
		var material: BaseMaterial3D = mesh.get_surface_material(surface)
		if material.transparency != BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR:
			continue
		var whole: int = mesh.get_surface_arrays(surface)[Mesh.ARRAY_INDEX].size()
		for lod: int in mesh.get_surface_lod_count(surface):
			var is_near: bool = mesh.get_surface_lod_size(surface, lod) < NEAR_LOD_ERROR
			if is_near and mesh.get_surface_lod_indices(surface, lod).size() < 0.5 * whole:
				_problems.append("%s loses its leaves in LOD %d" % [mesh.resource_name, lod])


## Gives the nodes of the table's rows.
func _check_table(scene: Node, path: String) -> Array[MeshInstance3D]:
	var unlisted: Dictionary[String, MeshInstance3D] = {}
	for group: Node in scene.find_children("prop_*", "", false, false):
		for node: MeshInstance3D in group.get_children():
			unlisted[node.name] = node
	var found: Array[MeshInstance3D] = []
	var table: FileAccess = FileAccess.open(path, FileAccess.READ)
	if table == null:
		_problems.append("cannot read %s" % path)
		return found
	table.get_csv_line()
	while table.get_position() < table.get_length():
		var cells: PackedStringArray = table.get_csv_line()
		var node: MeshInstance3D = unlisted.get(cells[0])
		if node == null:
			_problems.append("%s %s is missing" % [cells[1], cells[0]])
			continue
		unlisted.erase(cells[0])
		found.append(node)
		_check_prop(node, cells)
	for id: String in unlisted:
		_problems.append("%s is in the scene, and not in the table" % id)
	return found


## `cells` are id, kind, x, y, z, scale, qx, qy, qz, qw and variant.
func _check_prop(node: MeshInstance3D, cells: PackedStringArray) -> void:
	var label: String = "%s %s" % [cells[1], cells[0]]
	var turn: Quaternion = Quaternion(float(cells[6]), float(cells[7]), float(cells[8]), float(cells[9]))
	var wanted: Transform3D = Transform3D(
		Basis(turn.normalized()) * float(cells[5]), Vector3(float(cells[2]), float(cells[3]), float(cells[4]))
	)
	for point: Vector3 in [Vector3.ZERO, Vector3.RIGHT, Vector3.UP]:
		if (node.global_transform * point).distance_to(wanted * point) > TOLERANCE:
			_problems.append("%s is at %s, not %s" % [label, node.global_transform, wanted])
			break
	if not node.mesh.resource_name.ends_with("%s_%s" % [cells[1].trim_prefix("'"), cells[10]]):
		_problems.append("%s has the mesh %s" % [label, node.mesh.resource_name])
	var is_textured: bool = false
	for surface: int in node.mesh.get_surface_count():
		var material: BaseMaterial3D = node.get_active_material(surface)
		var is_blade: bool = cells[1] in BLADES and material.albedo_color != Color.WHITE
		is_textured = is_textured or is_blade or material.albedo_texture != null
	if not is_textured:
		_problems.append("%s has no texture" % label)


func _stands_on_ground(node: MeshInstance3D, reach: float) -> bool:
	var foot: Vector3 = node.global_position
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
		foot + Vector3.UP * reach, foot + Vector3.DOWN * reach
	)
	return not root.world_3d.direct_space_state.intersect_ray(ray).is_empty()


## Looks at the tallest prop, in daylight.
func _take_screenshot(path: String) -> void:
	var tallest: AABB = AABB()
	for group: Node in root.find_children("prop_*", "", true, false):
		for node: MeshInstance3D in group.get_children():
			var bounds: AABB = node.global_transform * node.get_aabb()
			tallest = bounds if bounds.size.y > tallest.size.y else tallest
	var sun: DirectionalLight3D = DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-45.0, -20.0, 0.0)
	sun.shadow_enabled = true
	root.add_child(sun)
	var camera: Camera3D = Camera3D.new()
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_SKY
	camera.environment.sky = Sky.new()
	camera.environment.sky.sky_material = ProceduralSkyMaterial.new()
	root.add_child(camera)
	var target: Vector3 = tallest.get_center()
	camera.look_at_from_position(target + Vector3(1.0, 0.7, 1.2) * tallest.size.y, target)
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	if root.get_texture().get_image().save_png(path) != OK:
		_problems.append("cannot write %s" % path)
