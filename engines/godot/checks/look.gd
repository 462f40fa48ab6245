## Draws the terrain, keeps the pictures in the scratch folder, and checks what they show. It needs a display.
extends "check.gd"

const PLACE := Vector2(-2032.0, 1159.0)

var terrain: Terrane3D
var camera := Camera3D.new()


func run() -> void:
	RenderingServer.render_loop_enabled = false
	terrain = add_terrain("riverlands")
	terrain.sky = TerraneSky.new()
	terrain.sky.hour = 10.0
	terrain.sky.clouds = 0.0
	terrain.quality = Terrane3D.QUALITY_LOW
	terrain.view_range = 300.0
	terrain.set_origin(PLACE.x, PLACE.y)
	camera.fov = 45.0
	root.add_child(camera)

	_aim(Vector3(0.0, terrain.get_height(Vector3.ZERO) + 3.0, 0.0), Vector3(-10.0, -229.0, 0.0))
	var river := await _photograph("river")
	var sky := _mean(river, Rect2(0.0, 0.0, 0.2, 0.05))
	var water := _mean(river, Rect2(0.05, 0.8, 0.15, 0.15))
	var grass := _mean(river, Rect2(0.85, 0.65, 0.13, 0.15))
	expect(sky.b > sky.r + 0.05 and sky.b > 0.6, "the sky is %s" % sky)
	expect(water.b > water.r + 0.08, "the river is %s" % water)
	expect(grass.g > grass.b + 0.2 and grass.g > grass.r + 0.05, "the grass is %s" % grass)
	var stats := terrain.get_stats()
	expect(stats.chunks > 20 and stats.props > 100 and stats.impostors > 100, "it draws %s" % stats)

	# What is drawn after a trip has been drawn elsewhere before.
	for step: float in [100.0, 100.0, -100.0, -100.0]:
		camera.position.x += step
		terrain.finish_loading()
	terrain.shift_origin(PLACE.x + 640.0, PLACE.y - 128.0)
	var shifted := await _photograph("shifted")
	expect(_difference(river, shifted) < 0.02, "a trip and a shift change the picture by %f" % _difference(river, shifted))
	terrain.shift_origin(PLACE.x, PLACE.y)

	await _dig_a_room()
	await _use_own_art()
	await _use_own_light()
	terrain.hide()
	expect(terrain.get_stats().chunks == 0, "a hidden terrain is gone at once")


func _dig_a_room() -> void:
	var middle := Vector3(30.0, terrain.get_height(Vector3(30.0, 0.0, 0.0)) - 15.0, 0.0)
	terrain.dig(middle, middle + Vector3.FORWARD * 12.0, 3.0)
	_aim(middle, Vector3.ZERO)
	var dark := _mean(await _photograph("dark"), Rect2(0, 0, 1, 1))
	var torch := OmniLight3D.new()
	torch.light_energy = 4.0
	torch.omni_range = 20.0
	camera.add_child(torch)
	var picture := await _photograph("torch")
	var lit := _mean(picture, Rect2(0, 0, 1, 1))
	expect(dark.v < 0.08 and lit.v > 0.2, "a room is %s, and by torchlight %s" % [dark, lit])
	var white := 0
	for index: int in 2000:
		white += int(picture.get_pixel(index * 7 % picture.get_width(), index % picture.get_height()).b > 0.95)
	expect(white == 0, "%d of its pixels are white" % white)
	torch.free()


func _use_own_art() -> void:
	var magenta := Image.create_empty(8, 8, false, Image.FORMAT_RGB8)
	magenta.fill(Color.MAGENTA)
	var textures: Array[TerraneTexture] = []
	for material: String in ["grass", "meadow"]:
		if material in terrain.get_material_names():
			textures.append(TerraneTexture.new())
			textures[-1].material = material
			textures[-1].albedo = ImageTexture.create_from_image(magenta)
	terrain.textures = textures
	terrain.ground_cover = false
	var owns: Array[TerraneProp] = [_own_prop("rock", Color.YELLOW, false), _own_prop("tower", Color.CYAN, true)]
	terrain.prop_scenes = owns
	var middle := Vector3(-12.0, 0.0, 30.0)
	middle.y = terrain.get_height(middle)
	clear_props(terrain, middle, 20.0)
	terrain.add_prop("rock", middle + Vector3.LEFT * 6.0)
	terrain.add_prop("tower", middle + Vector3.RIGHT * 6.0)
	_aim(middle + Vector3.UP * 20.0, Vector3(-90.0, 0.0, 0.0))
	var picture := await _photograph("own-art")
	var ground := _mean(picture, Rect2(0.47, 0.47, 0.06, 0.06))
	var rock := _mean(picture, Rect2(0.27, 0.49, 0.01, 0.02))
	var tower := _mean(picture, Rect2(0.72, 0.49, 0.01, 0.02))
	expect(ground.r > ground.g + 0.2, "the project's grass is %s" % ground)
	expect(rock.g > rock.b + 0.3 and rock.r > rock.b + 0.3, "its instanced rock is %s" % rock)
	expect(tower.b > tower.r + 0.3, "its tower is %s" % tower)
	expect(_nodes_near(middle).size() == 1, "the tower is a node")
	var nodes := _nodes_near(middle)
	terrain.detail = 0.9
	# Godot leaks the textures of a sky that is freed before it was ever drawn.
	await _photograph("less-detail")
	expect(_nodes_near(middle) == nodes, "which outlives a change of settings")
	terrain.undo()
	terrain.finish_loading()
	await process_frame
	await process_frame
	expect(_nodes_near(middle).is_empty(), "which goes with its prop")


## With a structure, and the project's sun in place of the sky.
func _use_own_light() -> void:
	var sun := DirectionalLight3D.new()
	sun.light_color = Color.RED
	sun.rotation_degrees.x = -70.0
	root.add_child(sun)
	terrain.sky = null
	terrain.add_model("crate", BoxMesh.new())
	terrain.add_structure("crate", Transform3D(Basis.from_scale(Vector3.ONE * 4.0), camera.position + Vector3.DOWN * 10.0))
	var picture := await _photograph("own-light")
	var box := _mean(picture, Rect2(0.47, 0.47, 0.06, 0.06))
	expect(box.r > box.g + 0.25 and box.g < 0.55, "a structure in red light is %s" % box)
	expect(absf(box.r - _mean(picture, Rect2(0.2, 0.8, 0.1, 0.1)).r) > 0.03, "and stands out from the ground")
	expect(root.world_3d.environment == null, "the sky has gone")


func _nodes_near(place: Vector3) -> Array:
	var is_near := func(node: Node) -> bool:
		return node.has_meta("terrane_id") and (node as Node3D).global_position.distance_to(place) < 10.0
	return terrain.get_children(true).filter(is_near)


func _own_prop(kind: String, colour: Color, as_nodes: bool) -> TerraneProp:
	var node := MeshInstance3D.new()
	var box := BoxMesh.new()
	var material := StandardMaterial3D.new()
	box.size = Vector3.ONE * 3.0
	material.albedo_color = colour
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	node.mesh = box
	node.material_override = material
	var scenes: Array[PackedScene] = [PackedScene.new()]
	scenes[0].pack(node)
	node.free()
	var prop := TerraneProp.new()
	prop.kind = kind
	prop.scenes = scenes
	prop.as_nodes = as_nodes
	return prop


func _aim(position: Vector3, degrees: Vector3) -> void:
	camera.position = position
	camera.rotation_degrees = degrees


func _photograph(title: String) -> Image:
	terrain.finish_loading()
	expect(terrain.is_view_loaded(), "the view of %s has loaded" % title)
	await process_frame
	RenderingServer.force_draw()
	var picture := root.get_texture().get_image()
	picture.save_png(scratch("%s-%s.png" % [RenderingServer.get_current_rendering_method(), title]))
	return picture


## `part` is in shares of the picture.
func _mean(picture: Image, part: Rect2) -> Color:
	var size := Vector2(picture.get_size())
	var region := picture.get_region(Rect2(part.position * size, part.size * size))
	region.resize(1, 1, Image.INTERPOLATE_TRILINEAR)
	return region.get_pixel(0, 0)


func _difference(first: Image, second: Image) -> float:
	var sum := 0.0
	for index: int in 64:
		var part := Rect2(Vector2(index % 8, floori(index / 8.0)) / 8.0, Vector2.ONE / 8.0)
		sum += absf(_mean(first, part).get_luminance() - _mean(second, part).get_luminance())
	return sum / 64.0
