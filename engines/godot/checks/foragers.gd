## Foragers feed themselves, and what they graze is never lost for good.
extends "support/scripts.gd"

var terrain: Terrane3D
var middle: Vector3


func check() -> void:
	terrain = add_terrain("highlands")
	terrain.navigation_budget = INF
	middle = add_field(terrain)
	for index: int in 12:
		terrain.add_prop("bush", middle + Vector3(8, 0, 0).rotated(Vector3.UP, index * TAU / 12))
	Engine.time_scale = 6
	var sheep := add_forager()
	sheep.grazed_foods = ["bush"]
	var meals: Array[int] = []
	sheep.ate.connect(func() -> void: meals.append(0))

	await meal(sheep)
	expect(meals.size() == sheep.get_meals() and sheep.is_alive(), "each meal signals")
	expect_near(sheep.position.y, terrain.get_height(sheep.position), 0.01, "its feet")
	terrain.save(scratch("grazed.terrane"))
	expect(bushes() == 12, "a save regrows what was grazed")

	await meal(sheep)
	var bytes := terrain.save_agents()
	var saved := [sheep.position, sheep.get_hunger(), sheep.get_meals(), sheep.get_goal(), sheep.get_plan()]
	sheep.free()
	sheep = add_forager()
	sheep.grazed_foods = ["bush"]
	terrain.restore_agents(bytes)
	expect([sheep.position, sheep.get_hunger(), sheep.get_meals(), sheep.get_goal(), sheep.get_plan()] == saved, "it is restored")

	await meal(sheep)
	var count := sheep.get_meals()
	terrain.recipe.preset = "alpine"
	terrain.apply_recipe()
	await frames(2)
	expect(sheep.get_meals() == count and count > saved[2], "it keeps its needs under another recipe")
	expect_near(sheep.position.y, terrain.get_height(sheep.position), 0.01, "its feet there")
	sheep.free()
	await frames(2)
	expect(added_bushes() == 12, "all grows back when the last forager goes")
	await check_starving()


func add_forager() -> TerraneForager3D:
	var forager := TerraneForager3D.new()
	forager.position = middle
	forager.save_key = "sheep"
	forager.hungers_in = 15
	forager.sight = 20
	root.add_child(forager)
	return forager


func bushes() -> int:
	return terrain.get_props(middle, 9, "bush").size()


## Another recipe has bushes of its own.
func added_bushes() -> int:
	var is_added := func(own: Dictionary) -> bool: return own.transform.basis == Basis.IDENTITY
	return terrain.get_props(middle, 9, "bush").filter(is_added).size()


func meal(forager: TerraneForager3D) -> void:
	await until(func() -> bool: return bushes() < 12, "it grazes a bush")
	expect(forager.get_meals() > 0, "and counts the meal")


func check_starving() -> void:
	var doomed := add_forager()
	doomed.picked_foods = ["cake"]
	await frames(3)
	expect_error("cake")
	doomed.picked_foods = []
	doomed.speed = 0
	doomed.hungers_in = 0.5
	doomed.starves_in = 0.5
	await doomed.died
	doomed.position += Vector3.DOWN
	var grave := doomed.position
	await frames(3)
	expect(not doomed.is_alive() and doomed.position == grave, "one that has starved is the game's to move")
