/* A small game in C: it streams, digs, walks an agent, draws a map, finds a river, adds a stage
 * and a camp, builds a house and walks upstairs, digs a tunnel, floods a moat, carves a sprite
 * and saves.
 *
 *   cargo build --release -p terrane-ffi
 *   cc -I crates/terrane-ffi/include crates/terrane-ffi/examples/game.c \
 *      target/release/libterrane_ffi.a -lm -o game
 *   ./game game.terrane
 */

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "terrane.h"

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "failed: %s (last error: %s)\n", what, terrane_last_error());
        exit(1);
    }
}

#define REQUIRE(condition) require(condition, #condition)
#define TRY(call) require((call) == TERRANE_OK, #call)

/* A real game would upload these buffers. This one checks them against the world's own answers. */
static unsigned apply_changes(TerraneWorld world, TerraneStream stream, double budget) {
    TerraneChanges changes;
    unsigned chunks = 0;
    TRY(terrane_stream_update(stream, budget, &changes));
    for (uint32_t i = 0; i < changes.count; i++) {
        const TerraneChange *change = &changes.items[i];
        TerraneGround ground;
        if (change->kind == TERRANE_CHANGE_ADD_CHUNK) {
            TerraneChunk chunk;
            TRY(terrane_stream_chunk(stream, change->id, &chunk));
            const float *last = &chunk.positions[3 * (chunk.vertex_count - 1)];
            TerraneVec2 point = {chunk.origin.x + last[0], chunk.origin.z + last[2]};
            TRY(terrane_world_ground(world, point, &ground));
            REQUIRE(chunk.level > 0 || ground.height == last[1]);
            TerranePlanes planes;
            TRY(terrane_stream_chunk_planes(stream, change->id, &planes));
            REQUIRE(planes.heights[66 * 69 + 66] == last[1]);
            chunks++;
        } else if (change->kind == TERRANE_CHANGE_SHOW_CHUNK) {
            REQUIRE(change->indices[change->index_count - 1] < 65 * 65);
        } else if (change->kind == TERRANE_CHANGE_ADD_COLLIDER) {
            TerraneCollider collider;
            TRY(terrane_stream_collider(stream, change->id, &collider));
            TerraneVec2 point = {collider.origin.x + 3 * collider.spacing, collider.origin.z};
            TRY(terrane_world_ground(world, point, &ground));
            REQUIRE(ground.height == collider.heights[3]);
        } else if (change->kind == TERRANE_CHANGE_ADD_PROPS) {
            TerraneProps props;
            TRY(terrane_stream_props(stream, change->id, &props));
            REQUIRE(props.instances[props.count - 1].scale > 0);
        }
    }
    return chunks;
}

static void fly_and_dig(TerraneWorld world, TerraneVec2 start) {
    TerraneStreamSettings settings;
    TerraneStream stream;
    uint64_t camera, body;
    TerraneGround ground;
    TRY(terrane_stream_settings_init(&settings, sizeof settings));
    settings.view_range = 150;
    settings.prop_detail = 0.1;
    TRY(terrane_stream_create(world, &settings, &stream));
    TRY(terrane_world_ground(world, start, &ground));
    TerraneVec3 eye = {start.x, ground.height + 2, start.y}, velocity = {60, 0, 0};
    TRY(terrane_stream_add_observer(stream, 0, eye, &camera));
    TRY(terrane_stream_add_observer(stream, 1, eye, &body));
    unsigned chunks = apply_changes(world, stream, INFINITY);
    for (int frame = 0; frame < 60; frame++) {
        eye.x += velocity.x / 60;
        TRY(terrane_stream_move_observer(stream, camera, eye, velocity));
        chunks += apply_changes(world, stream, 0.002);
    }
    chunks += apply_changes(world, stream, INFINITY);

    TerraneEdit crater = {TERRANE_EDIT_CRATER, 0, start, 6, 0};
    TerraneEditReport report;
    TerraneHit hit;
    TRY(terrane_world_apply(world, &crater, &report));
    REQUIRE(apply_changes(world, stream, INFINITY) > 0);
    TerraneVec3 above = {start.x, ground.height + 50, start.y}, down = {0, -1, 0};
    TRY(terrane_world_raycast(world, above, down, 100, 0, &hit));
    REQUIRE(hit.is_hit && hit.position.y < ground.height - 2);
    printf("%u chunks streamed, %.0f cubic metres dug\n", chunks, report.volume_removed);
    TRY(terrane_stream_destroy(stream));
}

static void walk(TerraneWorld world, TerraneVec2 start) {
    TerraneNavmesh navmesh;
    TerranePath path;
    TerraneVec3 points[64];
    TerraneAgent agent;
    uint32_t count;
    uint64_t id;
    TerraneVec2 from = {start.x - 12, start.y}, to = {start.x + 12, start.y};
    TRY(terrane_nav_create(world, NULL, &navmesh));
    TRY(terrane_nav_add_circle(navmesh, start, 8, &id));
    TRY(terrane_nav_find_path(navmesh, NULL, from, to, 3, &path, points, 64, &count));
    REQUIRE(path.status == TERRANE_PATH_FOUND && count > 2 && count <= 64);
    TRY(terrane_nav_add_agent(navmesh, NULL, from, 4, &id));
    TRY(terrane_nav_agent_go_to(navmesh, id, (TerraneVec2){points[count - 1].x, points[count - 1].z}));
    TRY(terrane_nav_update(navmesh, 0, INFINITY));
    TRY(terrane_nav_update(navmesh, 10, INFINITY));
    TRY(terrane_nav_agents(navmesh, &agent, 1, &count));
    REQUIRE(count == 1 && agent.state == TERRANE_AGENT_ARRIVED);
    printf("an agent walked %.1f m round the crater\n", path.length);
    TRY(terrane_nav_destroy(navmesh));
}

static void draw_minimap(TerraneWorld world, TerraneVec2 start) {
    TerraneMapSettings settings;
    TerraneArea area = {{start.x - 32, start.y - 16}, {start.x + 32, start.y + 16}};
    uint32_t width, height;
    TRY(terrane_map_settings_init(&settings, sizeof settings));
    settings.props = 0;
    TRY(terrane_world_draw_map(world, area, 64, &settings, NULL, 0, &width, &height));
    REQUIRE(width == 64 && height == 32);
    uint32_t size = 4 * width * height;
    uint8_t *rgba = malloc(size);
    REQUIRE(terrane_world_draw_map(world, area, 64, &settings, rgba, size - 1, &width, &height) ==
            TERRANE_ERROR_ARGUMENT);
    TRY(terrane_world_draw_map(world, area, 64, &settings, rgba, size, &width, &height));
    /* The sun is in the north-west, so that side of the crater is in shade. */
    const uint8_t *shaded = &rgba[4 * (13 * width + 29)], *lit = &rgba[4 * (18 * width + 34)];
    REQUIRE(shaded[1] < lit[1] && rgba[size - 1] == 255);
    free(rgba);
}

static void find_river(const TerraneWorldSettings *settings) {
    TerraneWorld world;
    TerraneFeatures features;
    TerraneReach reach;
    TerraneVec2 flow;
    uint32_t count;
    /* The network of the smallest country has the fewest levels to work out. */
    TRY(terrane_world_from_recipe("preset = 'riverlands'\nland.scale = 0.1\nsite = []", settings, &world));
    TRY(terrane_world_features(world, (TerraneArea){{-150, -150}, {150, 150}}, &features));
    TRY(terrane_features_count(features, TERRANE_FEATURE_REACH, &count));
    REQUIRE(count > 0 && terrane_features_reach(features, count, &reach) == TERRANE_ERROR_ARGUMENT);
    TRY(terrane_features_reach(features, 0, &reach));
    REQUIRE((reach.into != NULL) == (reach.ends == TERRANE_REACH_END_RIVER));
    TerraneVec3 source = reach.points[0].position, end = reach.points[reach.point_count - 1].position;
    TRY(terrane_world_flow(world, (TerraneVec2){source.x, source.z}, &flow));
    REQUIRE(end.y <= source.y && hypot(flow.x, flow.y) > 0);
    printf("the river %s falls %.1f m\n", reach.id, source.y - end.y);
    TRY(terrane_features_destroy(features));
    TRY(terrane_world_destroy(world));
}

/* Raises all the ground east of x = 0 by as much as `user` says. */
static int32_t raise_east(void *user, const TerraneHeightGrid *grid) {
    for (uint32_t i = 0; i < grid->places.columns * grid->places.rows; i++) {
        grid->heights[i] += grid->places.xs[i % grid->places.columns] > 0 ? *(float *)user : 0;
    }
    return 0;
}

static float only_east(void *user, const TerraneCandidate *site) {
    (void)user;
    return site->position.x > 50 ? 1 : 0;
}

static void add_stage_and_camp(TerraneWorldSettings settings) {
    const char *recipe = "preset = 'riverlands'\nland = { scale = 0.1, sea = 0 }\n"
                         "stage = [{ name = 'scarp', after = 'water' }]\n"
                         "site = [{ name = 'camp', spacing = 300, radius = 6, slopes = [0, 30] }]";
    float *rise = malloc(sizeof *rise);
    *rise = 500;
    TerraneStage scarp = {.size = sizeof scarp, .name = "scarp", .version = 1, .most_move = *rise,
                          .user = rise, .heights = raise_east, .site_score = only_east, .release = free};
    TerraneStages stages;
    TerraneWorld world;
    TerraneSite camp;
    TerraneBool is_found;
    REQUIRE(terrane_world_from_recipe(recipe, &settings, &world) == TERRANE_ERROR_STAGE);
    TRY(terrane_stages_create(&scarp, 1, &stages));
    settings.stages = stages.id;
    TRY(terrane_world_from_recipe(recipe, &settings, &world));
    TRY(terrane_stages_destroy(stages));
    TRY(terrane_world_nearest_site(world, (TerraneVec2){0, 0}, 600, -1, &is_found, &camp));
    REQUIRE(is_found && camp.position.x > 50 && camp.position.y > 500);
    printf("the camp %s is at a height of %.0f m\n", camp.id, camp.position.y);
    TRY(terrane_world_destroy(world));
}

static void serve_late_joiner(TerraneWorld server, const TerraneWorldSettings *settings) {
    TerraneWorld joiner;
    TerraneArea areas[16];
    uint32_t count, size, steps;
    uint64_t hashes[2];
    TRY(terrane_world_open("highlands", settings, &joiner));
    TRY(terrane_world_edited_areas(server, areas, 16, &count));
    REQUIRE(count > 0 && count <= 16);
    for (uint32_t i = 0; i < count; i++) {
        TRY(terrane_world_region(server, areas[i], NULL, 0, &size));
        uint8_t *bytes = malloc(size);
        TRY(terrane_world_region(server, areas[i], bytes, size, &size));
        TRY(terrane_world_apply_region(joiner, bytes, size));
        free(bytes);
        TRY(terrane_world_region_hash(server, areas[i], &hashes[0]));
        TRY(terrane_world_region_hash(joiner, areas[i], &hashes[1]));
        REQUIRE(hashes[0] == hashes[1]);
    }
    TRY(terrane_world_try_hash(server, &hashes[0]));
    TRY(terrane_world_try_hash(joiner, &hashes[1]));
    TRY(terrane_world_undo_steps(joiner, &steps, NULL));
    REQUIRE(hashes[0] == hashes[1] && steps == count);
    TRY(terrane_world_destroy(joiner));
}

static void fell_and_regrow(TerraneWorld world, TerraneVec2 start) {
    TerraneProp prop, again;
    TerraneBool is_found;
    TRY(terrane_world_nearest_prop(world, start, 500, -1, &is_found, &prop));
    REQUIRE(is_found);
    TRY(terrane_world_remove_prop(world, prop.id));
    TRY(terrane_world_prop(world, prop.id, &is_found, &again));
    REQUIRE(!is_found);
    TRY(terrane_world_restore_prop(world, prop.id));
    TRY(terrane_world_prop(world, prop.id, &is_found, &again));
    REQUIRE(is_found && again.position.x == prop.position.x);
}

#define NEAR(a, b) (fabs((a) - (b)) < 0.02)

/* From here to `build`, the axes are Unreal's: x east, y south and z up. The house is at 32, 32. */
static const TerraneVec3 yard = {32, 44, 0}, upstairs = {32, 33, 3.2};

static TerraneStructureId place_house(TerraneWorld world) {
    TerraneModel model;
    TerraneModelInfo info;
    TerraneStructureSettings settings;
    TerraneStructureId house, predicted;
    TerraneStructure listed;
    TerraneStructureHit found;
    TerraneBool is_clear[2];
    uint32_t count;
    TRY(terrane_model_house(&model));
    TRY(terrane_model_info(model, TERRANE_AXES_LEFT_HANDED_Z_UP, &info));
    REQUIRE(info.has_colours && NEAR(info.min.z, -2) && NEAR(info.max.x, 6.5));
    TRY(terrane_world_add_model(world, "house", model));
    TRY(terrane_model_destroy(model));
    REQUIRE(terrane_world_add_model(world, "again", model) == TERRANE_ERROR_STALE);

    TerraneVec3 plot = {32, 32, 0}, down = {0, 0, -1}, indoors = {32, 33, 5};
    TRY(terrane_structure_settings_init(&settings, sizeof settings));
    settings.number = 7;
    TRY(terrane_structure_id(7, &predicted));
    TRY(terrane_world_add_structure(world, "house", plot, &settings, &house));
    REQUIRE(house.high == predicted.high && house.low == 7);
    REQUIRE(terrane_world_add_structure(world, "box", yard, &settings, NULL) == TERRANE_ERROR_ARGUMENT);
    TRY(terrane_world_structures(world, (TerraneArea){{0, 0}, {64, 64}}, &listed, 1, &count));
    REQUIRE(count == 1 && !strcmp(listed.model_name, "house") && listed.model_hash == info.hash);
    TRY(terrane_world_raycast_structures(world, indoors, down, 10, 1, 1, &found));
    REQUIRE(found.is_structure && found.structure.low == 7 && NEAR(found.hit.position.z, 3.2));
    TRY(terrane_world_raycast_structures(world, indoors, down, 10, 1, 0, &found));
    REQUIRE(found.hit.is_hit && !found.is_structure && NEAR(found.hit.position.z, 0));
    TRY(terrane_world_line_of_sight(world, indoors, (TerraneVec3){32, 33, 4}, &is_clear[0]));
    TRY(terrane_world_line_of_sight(world, indoors, (TerraneVec3){32, 33, 1}, &is_clear[1]));
    REQUIRE(is_clear[0] && !is_clear[1]);
    return house;
}

static void place_ramp(TerraneWorld world) {
    const char *obj = "v 0 0 0\nv 0 0 4\nv 4 2 0\nf 1 2 3\n";
    const float positions[] = {0, 0, 0, 0, 4, 0, 4, 0, 2};
    uint32_t indices[] = {0, 1, 3}, count;
    TerraneModel models[2];
    TerraneModelVertex corners[2][3];
    const uint32_t axes = TERRANE_AXES_LEFT_HANDED_Z_UP;
    REQUIRE(terrane_model_create(axes, positions, 3, indices, 3, NULL, models) == TERRANE_ERROR_ARGUMENT);
    indices[2] = 2;
    TRY(terrane_model_create(axes, positions, 3, indices, 3, NULL, &models[0]));
    TRY(terrane_model_from_bytes("ramp.obj", (const uint8_t *)obj, strlen(obj), &models[1]));
    TRY(terrane_world_add_model(world, "ramp", models[0]));
    for (int i = 0; i < 2; i++) {
        TRY(terrane_model_corners(models[i], axes, corners[i], 3, &count));
        TRY(terrane_model_destroy(models[i]));
    }
    REQUIRE(count == 3 && !memcmp(corners[0], corners[1], sizeof corners[0]));

    /* Twice as high, and turned from x to y: it now rises to the south, by 1 m in 1. */
    TerraneStructureSettings settings;
    TerraneHit hit;
    TRY(terrane_structure_settings_init(&settings, sizeof settings));
    settings.rotation = (TerraneQuat){0, 0, 1, 1};
    settings.scale.z = 2;
    TRY(terrane_world_add_structure(world, "ramp", (TerraneVec3){56, 8, 0}, &settings, NULL));
    TRY(terrane_world_raycast(world, (TerraneVec3){55.5, 11, 9}, (TerraneVec3){0, 0, -1}, 10, 0, &hit));
    REQUIRE(hit.is_hit && NEAR(hit.position.z, 3));
}

static void stream_structures(TerraneWorld world) {
    TerraneStreamSettings settings;
    TerraneStream stream;
    TerraneChanges changes;
    uint64_t body;
    unsigned drawn = 0;
    double top = 0;
    TRY(terrane_stream_settings_init(&settings, sizeof settings));
    settings.structure_range = 100;
    TRY(terrane_stream_create(world, &settings, &stream));
    TRY(terrane_stream_add_observer(stream, 1, yard, &body));
    TRY(terrane_stream_update(stream, INFINITY, &changes));
    for (const TerraneChange *change = changes.items; change < changes.items + changes.count; change++) {
        if (change->kind == TERRANE_CHANGE_ADD_STRUCTURE) {
            TerraneStructure structure;
            TRY(terrane_stream_structure(stream, change->id, &structure));
            drawn += !strcmp(structure.model_name, structure.id.low == 7 ? "house" : "ramp");
        } else if (change->kind == TERRANE_CHANGE_ADD_COLLIDER) {
            TerraneStructureParts parts;
            TRY(terrane_stream_collider_structures(stream, change->id, &parts));
            for (uint32_t part = 0; part < parts.count; part++) {
                const TerraneTriangles *mesh = &parts.items[part].triangles;
                for (uint32_t i = 0; i < mesh->index_count; i++) {
                    top = fmax(top, mesh->positions[3 * mesh->indices[i] + 2]);
                }
            }
        }
    }
    /* The top of the chimney. */
    REQUIRE(drawn == 2 && NEAR(top, 9.6));
    TRY(terrane_stream_destroy(stream));
}

/* Its pointers went with the path. */
static TerranePathDetails find_way(TerraneNavmesh navmesh, const TerraneWalker *walker,
                                   TerraneVec3 from, TerraneVec3 to, uint64_t link) {
    TerraneKeptPath path;
    TerranePathDetails details = {.size = sizeof details};
    TRY(terrane_nav_find_path_between(navmesh, walker, from, to, 0, 0, &path));
    TRY(terrane_kept_path_details(path, &details));
    REQUIRE(details.path.status != TERRANE_PATH_FOUND || NEAR(details.corners[details.corner_count - 1].z, to.z));
    REQUIRE((details.link_count > 0 ? details.links[0].link.id : 0) == link);
    TRY(terrane_kept_path_destroy(path));
    return details;
}

/* Moves the one agent on until it is in a state, for at most 20 s. */
static TerraneAgent walk_until(TerraneNavmesh navmesh, uint32_t state) {
    TerraneAgent agent;
    uint32_t count, steps = 0;
    do {
        REQUIRE(steps++ < 200);
        TRY(terrane_nav_update(navmesh, 0.1, INFINITY));
        TRY(terrane_nav_agents(navmesh, &agent, 1, &count));
    } while (agent.state != state);
    return agent;
}

static void walk_upstairs(TerraneWorld world, TerraneNavmesh navmesh) {
    uint64_t door, jump, id;
    TerraneDoor front = {.position = {32, 35.9, 0.2}, .width = 1.6, .height = 2.3, .thickness = 0.1};
    TRY(terrane_world_add_door(world, &front, &door));
    REQUIRE(find_way(navmesh, NULL, yard, upstairs, 0).path.status == TERRANE_PATH_UNREACHABLE);
    TRY(terrane_world_set_open(world, door, TERRANE_ALL_GROUPS));
    REQUIRE(find_way(navmesh, NULL, yard, upstairs, 0).path.status == TERRANE_PATH_FOUND);
    TRY(terrane_nav_add_agent_at(navmesh, NULL, yard, 3, 1, &id));
    TRY(terrane_nav_agent_go_to_position(navmesh, id, upstairs));
    REQUIRE(NEAR(walk_until(navmesh, TERRANE_AGENT_ARRIVED).position.z, 3.2));
    REQUIRE(terrane_nav_agent_finish_link(navmesh, id) == TERRANE_ERROR_ARGUMENT);

    TerraneVec3 balcony = {32, 37.2, 3.2}, garden = {32, 41, 0};
    TerraneCrossing crossing;
    TerraneBool is_found;
    TRY(terrane_world_add_link(world, balcony, garden, "jump", NULL, &jump));
    REQUIRE(NEAR(find_way(navmesh, NULL, upstairs, yard, jump).path.length, 11));
    TRY(terrane_nav_agent_go_to_position(navmesh, id, yard));
    walk_until(navmesh, TERRANE_AGENT_ON_LINK);

    /* It is saved and restored while it waits to jump. */
    uint32_t size;
    TRY(terrane_nav_save_agents(navmesh, NULL, 0, &size));
    uint8_t *saved = malloc(size);
    TRY(terrane_nav_save_agents(navmesh, saved, size, &size));
    REQUIRE(terrane_nav_restore_agents(navmesh, saved, size / 2) == TERRANE_ERROR_FORMAT);
    TRY(terrane_nav_restore_agents(navmesh, saved, size));
    free(saved);
    REQUIRE(terrane_nav_agent_stop(navmesh, id) == TERRANE_ERROR_STALE);
    id = walk_until(navmesh, TERRANE_AGENT_ON_LINK).id;
    TRY(terrane_nav_agent_crossing(navmesh, id, &is_found, &crossing));
    REQUIRE(is_found && !strcmp(crossing.link.kind, "jump") && NEAR(crossing.to.y, 41));
    REQUIRE(crossing.link.open_to == TERRANE_ALL_GROUPS && !crossing.link.has_cost);
    TRY(terrane_nav_agent_finish_link(navmesh, id));
    REQUIRE(NEAR(walk_until(navmesh, TERRANE_AGENT_ARRIVED).position.z, 0));
    puts("an agent went upstairs, and jumped from the balcony");
}

static void wade_through_mud(TerraneWorld world, TerraneNavmesh navmesh) {
    TerraneZone mud = {.name = "mud"};
    TerraneVec2 strip[] = {{8, 0}, {12, 0}, {12, 64}, {8, 64}};
    TerraneCost costs[] = {{.kind = TERRANE_COST_ZONE, .name = "mud", .factor = 3},
                           {.kind = TERRANE_COST_BIOME, .name = "moon", .factor = 2}};
    TerraneWalker walker;
    TRY(terrane_world_add_zone(world, &mud, strip, 4, NULL));
    TRY(terrane_walker_init(&walker, sizeof walker));
    REQUIRE(terrane_nav_add_costs(navmesh, costs, 2, &walker.costs) == TERRANE_ERROR_ARGUMENT);
    TRY(terrane_nav_add_costs(navmesh, costs, 1, &walker.costs));
    TerranePathDetails way = find_way(navmesh, &walker, (TerraneVec3){4, 9, 0}, (TerraneVec3){16, 9, 0}, 0);
    /* The walker's radius widens the mud by 0.4 m on either side. */
    REQUIRE(fabs(way.cost - (7.2 + 4.8 * 3)) < 0.2);
}

static void play_as_two(TerraneWorld world, TerraneStructureId house) {
    TerraneWorld ada, ben;
    TerraneAnchor chest = {.kind = TERRANE_ANCHOR_STRUCTURE, .structure = house}, owner;
    TerraneAnchor tree = {.kind = TERRANE_ANCHOR_PROP};
    TerraneLastEdit last = {.size = 0};
    TerraneBool has_changed;
    uint8_t data[4];
    uint32_t count;
    TRY(terrane_world_as_player(world, 1, &ada));
    TRY(terrane_world_as_player(world, 2, &ben));
    TRY(terrane_world_attach(world, &chest, (const uint8_t *)"gold", 4));
    TRY(terrane_world_remove_structure(ada, house));
    REQUIRE(terrane_last_edit(&last) == TERRANE_ERROR_ARGUMENT);
    last.size = sizeof last;
    TRY(terrane_last_edit(&last));
    TRY(terrane_last_data_removed(0, &owner, data, 4, &count));
    REQUIRE(last.data_removed == 1 && owner.structure.low == house.low && !memcmp(data, "gold", 4));
    REQUIRE(terrane_world_attach(world, &chest, data, 4) == TERRANE_ERROR_STALE);
    TRY(terrane_world_add_numbered_prop(ben, 5, 0, (TerraneVec2){20, 20}, (TerraneQuat){0, 0, 0, 1}, 1, 0, &tree.prop));
    TRY(terrane_world_attach(ben, &tree, (const uint8_t *)"mine", 4));

    /* The house comes back with its gold, and what Ben did since stays. */
    TRY(terrane_world_undo(ada, &has_changed));
    TRY(terrane_world_attached(world, &chest, data, 4, &count));
    REQUIRE(has_changed && count == 4 && !memcmp(data, "gold", 4));
    TRY(terrane_world_anchors(world, (TerraneArea){{0, 0}, {64, 64}}, NULL, 0, &count));
    TRY(terrane_world_undo(ada, &has_changed));
    REQUIRE(count == 2 && !has_changed);
    TRY(terrane_world_destroy(ada));
    TRY(terrane_world_destroy(ben));
}

static void build(TerraneWorldSettings settings) {
    TerraneWorld world;
    TerraneNavmesh navmesh;
    settings.axes = TERRANE_AXES_LEFT_HANDED_Z_UP;
    TRY(terrane_world_from_recipe("size = [64, 64]\nbiome = [{ name = 'plain', noise = [] }]", &settings, &world));
    TRY(terrane_nav_create(world, NULL, &navmesh));
    TerraneStructureId house = place_house(world);
    place_ramp(world);
    stream_structures(world);
    walk_upstairs(world, navmesh);
    wade_through_mud(world, navmesh);
    play_as_two(world, house);
    TRY(terrane_nav_destroy(navmesh));
    TRY(terrane_world_destroy(world));
}

/* In Unreal's axes again. The tunnel runs south, 5 m down, from a shaft at 16, 10. */
static void dig_tunnel(TerraneWorld world) {
    const TerraneVec3 top = {16, 10, 1}, from = {16, 10, -5}, to = {16, 40, -5}, inside = {16, 30, -5};
    TerraneEditReport report;
    TerraneRemoved removed[8];
    TerraneBool is_solid;
    uint32_t count;
    int32_t material;
    double floor_height, sum = 0;
    char name[16];
    TRY(terrane_world_material_at(world, inside, &material));
    TRY(terrane_world_name(world, TERRANE_LIST_UNDERGROUND_MATERIALS, material, name, sizeof name, &count));
    REQUIRE(!strcmp(name, "rock"));
    TRY(terrane_world_dig(world, from, to, 2, &report));
    TRY(terrane_last_materials_removed(removed, 8, &count));
    REQUIRE(count > 0 && count <= 8);
    for (uint32_t i = 0; i < count; i++) {
        sum += removed[i].volume;
    }
    /* A cylinder and a ball hold 410 cubic metres. */
    REQUIRE(NEAR(sum, report.volume_removed) && fabs(sum - 410) < 40);
    TRY(terrane_world_dig(world, top, from, 2, NULL));
    TRY(terrane_world_is_solid(world, inside, &is_solid));
    TRY(terrane_world_floor(world, inside, &floor_height));
    TRY(terrane_world_material_at(world, inside, &material));
    REQUIRE(!is_solid && material == -1 && fabs(floor_height + 7) < 0.3);
    TRY(terrane_world_is_solid(world, (TerraneVec3){16, 30, -1}, &is_solid));
    REQUIRE(is_solid);
    REQUIRE(terrane_world_dig(world, from, to, 1e6, NULL) == TERRANE_ERROR_LIMIT);
    REQUIRE(terrane_world_fill(world, from, to, 2, 99, NULL) == TERRANE_ERROR_ARGUMENT);
    printf("a tunnel gave %.0f cubic metres of %s\n", sum, name);
}

/* The triangles that are drawn are those that are solid, and the deep ones are dark. */
static void stream_tunnel(TerraneStream stream) {
    TerraneChanges changes;
    uint32_t drawn = 0, solid = 0, dark = 0, holes = 0;
    TRY(terrane_stream_update(stream, INFINITY, &changes));
    for (const TerraneChange *change = changes.items; change < changes.items + changes.count; change++) {
        if (change->kind == TERRANE_CHANGE_ADD_VOLUME) {
            TerraneVolume volume;
            TRY(terrane_stream_volume(stream, change->id, &volume));
            drawn += volume.index_count;
            for (uint32_t i = 0; i < volume.index_count; i++) {
                const float *position = &volume.positions[3 * volume.indices[i]];
                REQUIRE(position[2] > -7.3 && position[2] < 0.3);
                dark += position[1] > 35 && volume.daylight[volume.indices[i]] < 64;
            }
        } else if (change->kind == TERRANE_CHANGE_ADD_COLLIDER) {
            TerraneCollider collider;
            TerraneVolumeParts parts;
            TRY(terrane_stream_collider(stream, change->id, &collider));
            TRY(terrane_stream_collider_volumes(stream, change->id, &parts));
            holes += collider.hole_count;
            for (uint32_t part = 0; part < parts.count; part++) {
                solid += parts.items[part].triangles.index_count;
            }
        }
    }
    REQUIRE(drawn > 1000 && solid == drawn && dark > 100 && holes > 12);
}

static void flood_moat(TerraneWorld world, TerraneStream stream) {
    const TerraneVec2 ring[] = {{36, 20}, {52, 20}, {52, 36}, {36, 36}, {36, 20}};
    TerraneLevelSettings trench;
    TerraneChanges changes;
    TerraneGround near_side, far_side, keep;
    TerraneWater water = {0};
    TRY(terrane_level_settings_init(&trench, sizeof trench));
    trench.height = -2;
    TRY(terrane_world_level(world, ring, 5, 4, &trench, NULL));
    TRY(terrane_stream_update(stream, INFINITY, &changes));
    TRY(terrane_world_pour(world, ring[0], 150, NULL));
    TRY(terrane_world_flow_water(world, 120, NULL));
    TRY(terrane_world_ground(world, ring[0], &near_side));
    TRY(terrane_world_ground(world, ring[2], &far_side));
    TRY(terrane_world_ground(world, (TerraneVec2){44, 28}, &keep));
    REQUIRE(far_side.water_depth > 0.3 && fabs(far_side.water_depth - near_side.water_depth) < 0.05);
    REQUIRE(keep.water_depth == 0 && keep.height == 0);
    TRY(terrane_stream_update(stream, INFINITY, &changes));
    for (const TerraneChange *change = changes.items; change < changes.items + changes.count; change++) {
        REQUIRE(change->kind != TERRANE_CHANGE_ADD_CHUNK);
        if (change->kind == TERRANE_CHANGE_UPDATE_WATER) {
            TRY(terrane_stream_chunk_water(stream, change->id, &water));
        }
    }
    REQUIRE(water.index_count > 0);
    printf("the moat is %.2f m deep\n", far_side.water_depth);
}

static void dig_and_flood(TerraneWorldSettings settings) {
    TerraneWorld world;
    TerraneStreamSettings wanted;
    TerraneStream stream;
    uint64_t observer;
    settings.axes = TERRANE_AXES_LEFT_HANDED_Z_UP;
    TRY(terrane_world_from_recipe("size = [64, 64]\nbiome = [{ name = 'plain', noise = [] }]", &settings, &world));
    TRY(terrane_stream_settings_init(&wanted, sizeof wanted));
    wanted.volumes = wanted.water_updates = 1;
    wanted.prop_detail = 0;
    TRY(terrane_stream_create(world, &wanted, &stream));
    TRY(terrane_stream_add_observer(stream, 0, yard, &observer));
    TRY(terrane_stream_add_observer(stream, 1, yard, &observer));
    dig_tunnel(world);
    stream_tunnel(stream);
    flood_moat(world, stream);
    TRY(terrane_stream_destroy(stream));
    TRY(terrane_world_destroy(world));
}

static void carve(void) {
    static uint8_t rgba[100 * 40 * 4];
    TerraneSide side;
    TerraneSideChanges changes;
    TerraneSideEditReport report;
    memset(rgba, 200, sizeof rgba);
    TRY(terrane_side_from_pixels(rgba, 100, 40, NULL, &side));
    TerraneSideEdit cut = {TERRANE_SIDE_EDIT_CARVE, 0, {80, -5}, {80, 45}, 3};
    TRY(terrane_side_apply(side, &cut, &report));
    REQUIRE(report.removed == 5 * 40 && report.fragments == 1);
    TRY(terrane_side_changes(side, &changes));
    for (uint32_t i = 0; i < changes.count; i++) {
        const TerraneSideChange *change = &changes.items[i];
        if (change->kind == TERRANE_SIDE_CHANGE_TILE) {
            TerraneSideMesh mesh;
            TRY(terrane_side_mesh(side, change->column, change->row, &mesh));
            REQUIRE(mesh.index_count > 0 && mesh.indices[mesh.index_count - 1] < mesh.vertex_count);
        } else if (change->kind == TERRANE_SIDE_CHANGE_ADD_FRAGMENT) {
            /* A real game would make a body of its parts, and report where its physics takes it. */
            TerraneFragment piece;
            TRY(terrane_side_fragment(side, change->fragment, &piece));
            REQUIRE(piece.texture.width == 17 && piece.parts.count == 1);
            piece.position.x -= 0.05;
            TRY(terrane_side_move_fragment(side, change->fragment, piece.position, piece.angle));
            TRY(terrane_side_merge_fragment(side, change->fragment));
            printf("a piece of mass %.3f came loose, and slid back\n", piece.mass);
        }
    }
    uint8_t score = 12;
    uint32_t count = 0;
    TRY(terrane_side_set_data(side, "score", &score, 1));
    score = 0;
    TRY(terrane_side_data(side, "score", &score, 1, &count));
    REQUIRE(count == 1 && score == 12);
    TRY(terrane_side_destroy(side));
}

int main(int count, char **arguments) {
    require(count == 2, "give the path of a save to write");
    TerraneWorldSettings settings;
    TerraneWorld world, reopened;
    TerraneVec2 start;
    uint64_t hash, saved;
    uint32_t lost, size;
    uint8_t keys[16];
    TerraneBool is_unsaved[2];
    TRY(terrane_world_settings_init(&settings, sizeof settings));
    settings.workers = 1;
    TRY(terrane_world_open("highlands", &settings, &world));
    TRY(terrane_world_start(world, &start));
    fly_and_dig(world, start);
    walk(world, start);
    draw_minimap(world, start);
    find_river(&settings);
    add_stage_and_camp(settings);
    serve_late_joiner(world, &settings);
    fell_and_regrow(world, start);
    build(settings);
    dig_and_flood(settings);
    carve();

    TRY(terrane_world_set_data(world, "score", (const uint8_t *)"12", 2));
    TRY(terrane_world_has_unsaved_changes(world, &is_unsaved[0]));
    TRY(terrane_world_save(world, arguments[1]));
    TRY(terrane_world_has_unsaved_changes(world, &is_unsaved[1]));
    REQUIRE(is_unsaved[0] && !is_unsaved[1]);
    TRY(terrane_world_lost_areas(world, NULL, 0, &lost));
    REQUIRE(lost == 0);
    TRY(terrane_world_hash(world, &hash));
    TRY(terrane_world_destroy(world));
    REQUIRE(terrane_world_hash(world, &hash) == TERRANE_ERROR_STALE);
    TRY(terrane_world_open(arguments[1], &settings, &reopened));
    REQUIRE(terrane_world_hash(reopened, NULL) == TERRANE_ERROR_NULL);
    TRY(terrane_world_hash(reopened, &saved));
    TRY(terrane_world_data_keys(reopened, keys, sizeof keys, &size));
    REQUIRE(saved == hash && size == 6 && !memcmp(keys, "score", 6));
    printf("saved and opened again, with hash %016" PRIx64 "\n", hash);
    TRY(terrane_world_destroy(reopened));
    return 0;
}
