## Agents walk, avoid each other and take links, whatever happens to the world and to their nodes.
extends "support/scripts.gd"

var terrain: Terrane3D
var middle: Vector3


func check() -> void:
	terrain = add_terrain("highlands")
	middle = add_field(terrain)
	await check_walking()
	await check_crowd()
	terrain.navigation_budget = INF
	for part: Callable in [check_avoiding, check_links, check_saving, check_refusals, check_changes, check_freeing]:
		await part.call()
		for node: Node in root.get_children():
			if node is TerraneAgent3D:
				node.free()


func add_agent(offset: Vector3, parent: Node = root) -> TerraneAgent3D:
	var agent := TerraneAgent3D.new()
	agent.position = middle + offset
	agent.speed = 6
	parent.add_child(agent)
	return agent


func arrival(agent: TerraneAgent3D, what: String) -> void:
	await until(func() -> bool: return agent.get_state() == TerraneAgent3D.STATE_ARRIVED, what)


func check_walking() -> void:
	var agent := add_agent(Vector3(-12, 3, 0))
	var heard: Array = []
	agent.state_changed.connect(func(state: int) -> void: heard.append(state))
	agent.target_reached.connect(func() -> void: heard.append("reached"))
	agent.go_to(middle + Vector3.RIGHT * 12)
	await until(func() -> bool: return agent.position.x > middle.x - 6, "it sets off within a budget", 3000, 2)
	var before := agent.position
	await frames(60)
	expect_at(agent.position, before + Vector3.RIGHT * 6, 0.05, "its place after a second")
	expect_at(agent.get_velocity(), Vector3.RIGHT * 6, 0.05, "its velocity")
	expect_at(-agent.basis.z, Vector3.RIGHT, 0.01, "the way that it faces")
	expect_at(agent.get_corners()[0], middle + Vector3.RIGHT * 12, 0.01, "its next corner")
	agent.process_mode = Node.PROCESS_MODE_DISABLED
	await frames(30)
	expect_at(agent.get_velocity(), Vector3.ZERO, 0.001, "its velocity while it does not process")
	agent.process_mode = Node.PROCESS_MODE_INHERIT
	await arrival(agent, "it arrives")
	expect_at(agent.position, middle + Vector3.RIGHT * 12, 0.3, "its last place")
	expect(heard.slice(-3) == [TerraneAgent3D.STATE_MOVING, TerraneAgent3D.STATE_ARRIVED, "reached"], "its signals, %s," % [heard])
	agent.go_to(middle + Vector3.RIGHT * 12)
	await until(func() -> bool: return heard.count("reached") == 2, "it says that it is there already", 3000, 2)

	agent.stop()
	agent.position = middle + Vector3(0, 2, 9)
	await frames(3)
	expect_at(agent.position, middle + Vector3(0, 0, 9), 0.01, "the place where it was put")
	expect(agent.get_state() == TerraneAgent3D.STATE_IDLE, "it has stopped")
	agent.free()


## Its nodes take longer than the budget, which must not stop its searches.
func check_crowd() -> void:
	terrain.navigation_budget = 0.5
	var all: Array[TerraneAgent3D] = []
	for index: int in 100:
		all.append(add_agent(Vector3(2 * (index % 10), 0, 2 * floori(index / 10.0))))
		all[index].go_to(all[index].position + Vector3.LEFT * 30)
	var has_path := func(own: TerraneAgent3D) -> bool: return not own.get_corners().is_empty() or own.position.x < middle.x - 5
	await until(func() -> bool: return all.all(has_path), "a crowd gets its paths")
	for agent: TerraneAgent3D in all:
		agent.free()


func check_avoiding() -> void:
	var pair: Array[TerraneAgent3D] = [add_agent(Vector3.LEFT * 6), add_agent(Vector3.RIGHT * 6)]
	var gaps: Array[float] = []
	for index: int in 2:
		pair[index].speed = 2
		pair[index].go_to(pair[1 - index].position)
	await until(func() -> bool:
		gaps.append(pair[0].position.distance_to(pair[1].position))
		return pair[0].position.x > middle.x + 5.5, "two pass each other")
	expect(gaps.min() > 0.75 and gaps.min() < 2, "they keep their radii apart, not %f" % gaps.min())

	var leader := Node3D.new()
	root.add_child(leader)
	pair[0].follow(leader)
	for offset: Vector3 in [Vector3(5, 0, 6), Vector3(-2, 0, 9)]:
		leader.position = middle + offset
		await until(func() -> bool: return pair[0].position.distance_to(leader.position) < 0.5, "it follows")
	leader.free()
	await frames(2)
	expect(pair[0].get_state() == TerraneAgent3D.STATE_IDLE, "it stops when its leader is freed")


func check_links() -> void:
	var roof := middle + Vector3(0, 6, -20)
	add_box(terrain, middle + Vector3(0, 0, -20), Vector3(8, 6, 8))
	var agent := add_agent(Vector3(-12, 0, -20))
	agent.waits_on_links = true
	agent.go_to(roof)
	await agent.navigation_finished
	expect(agent.get_state() == TerraneAgent3D.STATE_BLOCKED, "it cannot reach a roof")
	terrain.add_link(middle + Vector3(-5, 0, -20), roof + Vector3.LEFT * 3, "ladder")
	var link: Dictionary = await agent.link_reached
	expect(link.kind == "ladder" and link.from == agent.position, "it comes to a new ladder")
	agent.position = link.from.lerp(link.to, 0.5)
	await frames(10)
	expect_at(agent.position, link.from.lerp(link.to, 0.5), 0.001, "its place while the game plays the link")
	agent.finish_link()
	await arrival(agent, "it walks on")
	expect_at(agent.position, roof, 0.3, "its place on the roof")

	var glider := add_agent(Vector3(-12, 0, -20))
	glider.go_to(roof + Vector3.BACK * 2)
	await arrival(glider, "another glides up")
	expect_near(glider.position.y, roof.y, 0.01, "its height")


func check_saving() -> void:
	var guide := add_agent(Vector3(-20, 0, 20))
	var tourist := add_agent(Vector3(-24, 0, 22))
	guide.name = "Guide"
	tourist.save_key = "tourist"
	guide.go_to(middle + Vector3(20, 0, 25))
	tourist.follow(guide)
	add_agent(Vector3(30, 0, 30)).save_key = "forgotten"
	await frames(60)
	terrain.set_data("agents", terrain.save_agents())
	terrain.save(scratch("agents.terrane"))
	var saved := guide.transform
	await frames(60)
	var later: Array[Vector3] = [guide.position, tourist.position]
	for node: Node in root.get_children():
		node.free()

	terrain = add_terrain("highlands")
	terrain.navigation_budget = INF
	terrain.open_save(scratch("agents.terrane"))
	var bytes := terrain.get_data("agents")
	expect(terrain.get_saved_agents(bytes).keys() == ["/root/Guide", "tourist", "forgotten"], "the saved keys")
	guide = add_agent(Vector3.ZERO)
	tourist = add_agent(Vector3.ZERO)
	guide.name = "Guide"
	tourist.save_key = "tourist"
	expect(terrain.restore_agents(bytes) and guide.transform.is_equal_approx(saved), "an agent is put back")
	await frames(60)
	expect_at(guide.position, later[0], 0.001, "a second later, the guide")
	expect_at(tourist.position, later[1], 0.001, "and its follower")

	# Games' saves hold such bytes, so never write that file again. It has these agents, and a forager.
	var stored := FileAccess.get_file_as_bytes("res://stored/agents.bin")
	var scenes := {"/root/Guide": "", "tourist": "", "forgotten": "", "deer": "res://deer.tscn"}
	expect(terrain.get_saved_agents(stored) == scenes and terrain.restore_agents(stored), "stored agents are read")
	expect_at(guide.position, middle + Vector3(-14.14, 0, 20.73), 0.02, "the stored guide")
	var goal := middle + Vector3(20, 0, 25)
	await until(func() -> bool: return tourist.position.distance_to(goal) < 4, "both keep their stored orders")

	expect_refusal(terrain.restore_agents(terrain.get_region(Rect2(0, 0, 9, 9))), "not from `save_agents`")
	expect_refusal(terrain.restore_agents(bytes.slice(0, 40)), "damaged")
	expect_refusal(terrain.get_saved_agents([1]), "damaged")
	guide.save_key = "tourist"
	expect_refusal(terrain.save_agents(), "two agents")


func check_refusals() -> void:
	var agent := add_agent(Vector3.ZERO)
	agent.go_to(Vector3(NAN, 0, 0))
	expect_error("finite")
	agent.follow(agent)
	expect_error("itself")
	await frames(2)
	agent.speed = -1
	await frames(130)
	expect_error("speed")
	expect(agent.get_state() == TerraneAgent3D.STATE_OFF_MESH, "one with bad settings is off the mesh")
	agent.speed = 6
	agent.go_to(middle + Vector3.BACK * 3)
	await arrival(agent, "it walks once they are put right")


func check_changes() -> void:
	# The terrain moves its siblings, but not the nodes of this group.
	var fixed := Node3D.new()
	fixed.add_to_group("terrane_fixed")
	root.add_child(fixed)
	var pair: Array[TerraneAgent3D] = [add_agent(Vector3(-20, 0, 0)), add_agent(Vector3(-20, 0, 8), fixed)]
	await frames(2)
	for index: int in 2:
		pair[index].go_to(middle + Vector3(0, 0, 8 * index))
	terrain.shift_origin(4096, -1024)
	middle -= Vector3(4096, 0, -1024)
	for index: int in 2:
		await arrival(pair[index], "it arrives after a shift")
		expect_at(pair[index].position, middle + Vector3(0, 0, 8 * index), 0.3, "its place")
	fixed.free()

	pair[0].go_to(middle + Vector3.RIGHT * 20)
	await frames(30)
	terrain.recipe.preset = "dunes"
	terrain.apply_recipe()
	middle.y += 40
	terrain.level_polygon(square(middle, 40), middle.y)
	await arrival(pair[0], "it arrives on another recipe's ground")
	expect_at(pair[0].position, middle + Vector3.RIGHT * 20, 0.3, "its place")


func check_freeing() -> void:
	var all: Array[TerraneAgent3D] = []
	for index: int in 3:
		all.append(add_agent(Vector3(0, 0, 4 * index)))
		all[index].go_to(all[index].position + Vector3.RIGHT * 3)
	# All three arrive in one frame, and the first frees the second and the terrain.
	all[0].target_reached.connect(func() -> void:
		all[1].free()
		terrain.free())
	await all[2].target_reached
	await frames(2)
	expect(not is_instance_valid(terrain) and all[2].get_corners().is_empty(), "agents outlive their terrain")
	all[2].go_to(middle)
	terrain = add_terrain("highlands")
	terrain.navigation_budget = INF
	terrain.level_polygon(square(middle, 20), middle.y)
	await arrival(all[2], "it walks on the next terrain")
