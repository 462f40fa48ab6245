## What the checks of Terrane2D share.
extends "check.gd"

const BROWN := Color8(140, 100, 60)


## A transparent picture with these rectangles of ground.
func picture(size: Vector2i, blocks: Array[Rect2i]) -> Image:
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	for block: Rect2i in blocks:
		image.fill_rect(block, BROWN)
	return image


func add_map(image: Image, placed: Transform2D = Transform2D.IDENTITY) -> Terrane2D:
	var map := Terrane2D.new()
	map.texture = ImageTexture.create_from_image(image)
	map.transform = placed
	root.add_child(map)
	return map


## A floor from y = 200, and a slab of 100 × 20 pixels on a post. Carving POST lets the slab fall.
func table() -> Image:
	return picture(Vector2i(400, 256), [Rect2i(0, 200, 400, 56), Rect2i(196, 60, 8, 140), Rect2i(150, 40, 100, 20)])


const POST := Rect2(190, 60, 20, 140)


func block(x: float, y: float, width: float, height: float) -> TerraneShape2D:
	return TerraneShape2D.rectangle(Rect2(x, y, width, height))


## A rectangle of a map's own pixels, wherever the map is.
func own_block(map: Terrane2D, rect: Rect2) -> TerraneShape2D:
	var corners: PackedVector2Array = [
		rect.position, Vector2(rect.end.x, rect.position.y), rect.end, Vector2(rect.position.x, rect.end.y)
	]
	return TerraneShape2D.polygon(map.global_transform * corners)


func frames(count: int) -> void:
	for frame: int in count:
		await physics_frame


## Whether it became true within so many physics frames.
func until(is_done: Callable, limit: int = 600) -> bool:
	for frame: int in limit:
		if is_done.call():
			return true
		await physics_frame
	return false
