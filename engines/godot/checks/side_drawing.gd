## What Terrane2D draws. It needs a display.
extends "side_check.gd"

var screen := SubViewport.new()


func run() -> void:
	screen.size = Vector2i(400, 256)
	screen.transparent_bg = true
	screen.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(screen)
	var image := table()
	for at: int in 400 * 256:
		var pixel := Vector2i(at % 400, floori(at / 400.0))
		if image.get_pixelv(pixel).a > 0.0:
			image.set_pixelv(pixel, Color8(at * 7 % 256, at * 13 % 251, at % 241))
	var map := Terrane2D.new()
	map.texture = ImageTexture.create_from_image(image)
	map.simulate = false
	map.budget = 0.0
	screen.add_child(map)

	await shot()
	var waiting := map.get_waiting_tile_count()
	await shot()
	expect(waiting > 0 and map.get_waiting_tile_count() == waiting - 1, "with no budget a frame draws one tile")
	map.flush()
	expect(await shows(image), "the screen has the texture's pixels")

	var id: int = map.carve(TerraneShape2D.rectangle(POST)).fragments[0]
	map.flush()
	image.fill_rect(POST, Color(0, 0, 0, 0))
	expect(await shows(image), "a fragment is drawn where it was cut")
	map.merge_fragment(id)
	for frame: int in 4:
		expect(await shows(image), "it does not blink when it merges")

	map.budget = 1000.0
	map.fill(block(40, 190, 10, 10), "sand", Color.RED)
	map.throw(Vector2(45, 200), 30.0, 2.0)
	map.step(4)
	var grains := (await shot()).get_region(Rect2i(0, 100, 140, 100))
	expect(map.get_grain_count() > 50 and grains.get_used_rect().size.x > 12, "flying grains are drawn")

	map.reset()
	map.position = Vector2(-200, -60)
	map.scale = Vector2(2, 2)
	var zoomed := map.get_image(Rect2i(100, 30, 200, 128))
	zoomed.resize(400, 256, Image.INTERPOLATE_NEAREST)
	expect(await shows(zoomed), "a scaled map has sharp pixels and no seams")
	map.hide()
	expect((await shot()).is_invisible(), "it hides")
	map.show()
	map.texture = null
	expect((await shot()).is_invisible(), "with no map nothing is drawn")


func shot() -> Image:
	await process_frame
	await RenderingServer.frame_post_draw
	return screen.get_texture().get_image()


func shows(image: Image) -> bool:
	return (await shot()).get_data() == image.get_data()
