/* Terrane's C API. Generated from crates/terrane-ffi/src; edit that, not this.
 *
 * ERRORS. Every function returns a TerraneStatus. After one that is not TERRANE_OK,
 * terrane_last_error() says why, and what the function would have written is unspecified. A null
 * pointer, a stale handle, a handle of another type and a fault inside the library are all errors,
 * never crashes. A pointer that is not null must be valid and aligned. Text is UTF-8, ended by 0.
 *
 * HANDLES AND IDS are never used twice, and 0 is none. Objects may be destroyed in any order: a stream
 * or a navmesh keeps its world's data alive, and a world its models. The ids of props, structures,
 * markers and costs are values instead: each is the same on every machine, and can come back.
 *
 * SETTINGS start with their own size, so that they can grow. Fill them with their _init function and
 * change what you need, or pass null for the defaults. Any other struct that starts with `size` can grow
 * too: set that to its sizeof before you pass it, even if it is for a result.
 *
 * THREADS. Any function may be called from any thread. Calls on one world run side by side. Calls on one
 * stream, navmesh or side-view terrain take turns. The library has workers of its own, and calls back
 * only a TerraneStage. The default workers last as long as the process, so do not unload the library.
 *
 * BUFFERS. A pointer that the library gives out is read-only, and is never freed by you:
 *   - a stream's lasts until the next terrane_stream_update on that stream, or its destruction;
 *   - a side-view terrain's lasts until the next call that gives out the same struct from that
 *     terrain, or its destruction;
 *   - a TerraneFeatures' or a TerraneKeptPath's lasts until its destruction.
 * A function that takes `buffer, capacity, count` copies up to `capacity` items into your memory, and
 * sets `count` to how many there are in all. With a capacity of 0 the buffer may be null.
 *
 * AXES. Lengths are metres, and a world's `axes` setting holds for every position, direction, rotation
 * and triangle of that world, its streams and its navmeshes. A TerraneVec2 is a point on the map: the
 * two axes that are level, in their order. */

#ifndef TERRANE_H
#define TERRANE_H

#include <stdint.h>

// The data goes when `prop` is removed.
#define TERRANE_ANCHOR_PROP 1

// The data moves with `structure`, and goes when that is removed.
#define TERRANE_ANCHOR_STRUCTURE 2

// The square metre that holds `point`. It includes its north-west corner, and is listed by that.
#define TERRANE_ANCHOR_GROUND 3

// X east, Y up, Z south, with front faces counter-clockwise: glTF, Godot, Bevy. Nothing is converted.
#define TERRANE_AXES_RIGHT_HANDED 0

// X east, Y up, Z north, with front faces clockwise: Unity.
#define TERRANE_AXES_LEFT_HANDED 1

// X east, Y south, Z up, with front faces counter-clockwise as seen: Unreal, but in metres.
#define TERRANE_AXES_LEFT_HANDED_Z_UP 2

#define TERRANE_OK 0

// A pointer that is needed is null.
#define TERRANE_ERROR_NULL 1

// A handle or an id names nothing, or something that is gone.
#define TERRANE_ERROR_STALE 2

// A value is not finite, or out of range.
#define TERRANE_ERROR_ARGUMENT 3

// A recipe is wrong.
#define TERRANE_ERROR_RECIPE 4

// The request is past a limit of size.
#define TERRANE_ERROR_LIMIT 5

// A file or a message is damaged, or of a kind that cannot be read.
#define TERRANE_ERROR_FORMAT 6

// The operating system refused a read, a write or a thread.
#define TERRANE_ERROR_IO 7

// Another program has written to the save.
#define TERRANE_ERROR_CONFLICT 8

// A fault in the library. The object that it happened in can only be destroyed.
#define TERRANE_ERROR_INTERNAL 9

// A stage of yours is missing, has failed, or has broken its rules.
#define TERRANE_ERROR_STAGE 10

// Where the material `name` is the strongest.
#define TERRANE_COST_MATERIAL 0

// Where the biome `name` is the strongest.
#define TERRANE_COST_BIOME 1

// In any zone of this `name`.
#define TERRANE_COST_ZONE 2

// On ground that is steeper than `degrees`, up or down. Of several, only the steepest applies.
#define TERRANE_COST_SLOPE 3

// On roads, pads and sites' paving, in place of the factors of the material and the biome.
#define TERRANE_COST_ROAD 4

// In water of any depth.
#define TERRANE_COST_WATER 5

// It has no target, and only steps aside for others.
#define TERRANE_AGENT_IDLE 0

// It waits for a path.
#define TERRANE_AGENT_PLANNING 1

#define TERRANE_AGENT_MOVING 2

#define TERRANE_AGENT_ARRIVED 3

// It is as near as the ground lets it be, and sets off again if a way opens.
#define TERRANE_AGENT_BLOCKED 4

// No ground near it is walkable any more.
#define TERRANE_AGENT_OFF_MESH 5

// It jumps, climbs or teleports: see `terrane_nav_agent_crossing`.
#define TERRANE_AGENT_ON_LINK 6

// `amount` is its depth; with 0 it is 0.4 radii.
#define TERRANE_EDIT_CRATER 0

// `amount` is the height at the centre.
#define TERRANE_EDIT_RAISE 1

// `amount` is the depth at the centre.
#define TERRANE_EDIT_LOWER 2

// `amount` is its strength, from 0 to 1.
#define TERRANE_EDIT_SMOOTH 3

// `amount` is the height to level to; with NaN, that of the centre.
#define TERRANE_EDIT_FLATTEN 4

// Paints `colour`. `amount` is its strength, from 0 to 1.
#define TERRANE_EDIT_PAINT 5

// Wipes off paint and scorch marks. `amount` is its strength, from 0 to 1.
#define TERRANE_EDIT_WIPE 6

#define TERRANE_EDIT_CUT_HOLE 7

#define TERRANE_EDIT_CLOSE_HOLE 8

// The kinds of feature. Those of each kind are numbered from 0, in the order of their ids.
#define TERRANE_FEATURE_REACH 0

#define TERRANE_FEATURE_LAKE 1

#define TERRANE_FEATURE_SITE 2

#define TERRANE_FEATURE_ROAD 3

#define TERRANE_FEATURE_CAVE 4

// What a reach flows into.
#define TERRANE_REACH_END_RIVER 0

#define TERRANE_REACH_END_LAKE 1

#define TERRANE_REACH_END_SEA 2

// It leaves a heightmap, or a bounded world of generator 1.
#define TERRANE_REACH_END_EDGE 3

// The ground's own materials, pictures and paint.
#define TERRANE_MAP_COLOURS_NATURAL 0

// One hue for each biome.
#define TERRANE_MAP_COLOURS_BIOMES 1

#define TERRANE_MARKER_LINK 1

#define TERRANE_MARKER_DOOR 2

#define TERRANE_MARKER_ZONE 3

// As `open_to`: every group of walkers.
#define TERRANE_ALL_GROUPS 4294967295

// It has been requested, and not planned yet.
#define TERRANE_PATH_PENDING 0

#define TERRANE_PATH_FOUND 1

// It ends at the nearest point to the goal that can be reached.
#define TERRANE_PATH_UNREACHABLE 2

#define TERRANE_PATH_START_OFF_MESH 3

#define TERRANE_PATH_GOAL_OFF_MESH 4

// It goes as far as the search got.
#define TERRANE_PATH_LIMIT_REACHED 5

// It is the first part of a long route, as `ahead` asked. Ask again from near its end.
#define TERRANE_PATH_PARTIAL 6

// The terrain's own, or else `TERRANE_ANCHORING_LARGEST`.
#define TERRANE_ANCHORING_DEFAULT 0

// After a cut, the largest side stays.
#define TERRANE_ANCHORING_LARGEST 1

// Pieces that reach the last row stay.
#define TERRANE_ANCHORING_BOTTOM 2

// Pieces that reach any border stay.
#define TERRANE_ANCHORING_BORDERS 3

// Nothing falls.
#define TERRANE_ANCHORING_EVERYTHING 4

// Removes ground from the map and its fragments. `value` is the width of a burnt rim, up to 32.
#define TERRANE_SIDE_EDIT_CARVE 0

// Adds the material numbered `value`: by default 0 ground, 1 bedrock, 2 sand and 3 water.
#define TERRANE_SIDE_EDIT_FILL 1

// Turns rock to powder.
#define TERRANE_SIDE_EDIT_CRUMBLE 2

// Removes liquid.
#define TERRANE_SIDE_EDIT_DRAIN 3

// Throws sand and water away from `from`, at `value` pixels a step, up to 32.
#define TERRANE_SIDE_EDIT_THROW 4

// Drop everything; the changes that follow describe all of it.
#define TERRANE_SIDE_CHANGE_RESET 0

// A tile is new, has changed, or is now empty.
#define TERRANE_SIDE_CHANGE_TILE 1

// Make a body of `terrane_side_fragment`.
#define TERRANE_SIDE_CHANGE_ADD_FRAGMENT 2

// Its texture, mesh, parts and mass may differ.
#define TERRANE_SIDE_CHANGE_RESHAPE_FRAGMENT 3

// It has a new pose, which you gave it unless it was restored.
#define TERRANE_SIDE_CHANGE_MOVE_FRAGMENT 4

#define TERRANE_SIDE_CHANGE_REMOVE_FRAGMENT 5

// Upload `terrane_stream_chunk`, and keep it hidden.
#define TERRANE_CHANGE_ADD_CHUNK 0

// Draw the chunk with `indices` and `morph`.
#define TERRANE_CHANGE_SHOW_CHUNK 1

// Stop drawing it, and keep it.
#define TERRANE_CHANGE_HIDE_CHUNK 2

#define TERRANE_CHANGE_REMOVE_CHUNK 3

// Draw it with other `indices`.
#define TERRANE_CHANGE_RESTITCH 4

// Blend it towards its parent's values by `morph`.
#define TERRANE_CHANGE_MORPH 5

// Draw `terrane_stream_props`.
#define TERRANE_CHANGE_ADD_PROPS 6

#define TERRANE_CHANGE_REMOVE_PROPS 7

// Make `terrane_stream_collider` solid.
#define TERRANE_CHANGE_ADD_COLLIDER 8

#define TERRANE_CHANGE_REMOVE_COLLIDER 9

// Build on `terrane_stream_site`. This and the next three come only with a `site_range`.
#define TERRANE_CHANGE_ADD_SITE 10

#define TERRANE_CHANGE_REMOVE_SITE 11

// Draw `terrane_stream_bridge`.
#define TERRANE_CHANGE_ADD_BRIDGE 12

#define TERRANE_CHANGE_REMOVE_BRIDGE 13

// Draw `terrane_stream_structure`. This and the next come only with a `structure_range`. A structure that
// moves is removed and added again.
#define TERRANE_CHANGE_ADD_STRUCTURE 14

#define TERRANE_CHANGE_REMOVE_STRUCTURE 15

// Draw `terrane_stream_volume`. This and the next come only with `volumes`. A volume is removed before its
// chunk is hidden.
#define TERRANE_CHANGE_ADD_VOLUME 16

#define TERRANE_CHANGE_REMOVE_VOLUME 17

// Replace the water of a chunk, which may be hidden, with `terrane_stream_chunk_water`. It comes only with
// `water_updates`.
#define TERRANE_CHANGE_UPDATE_WATER 18

// Grey pictures are heightmaps, and coloured ones pictures.
#define TERRANE_READ_AS_AUTO 0

#define TERRANE_READ_AS_HEIGHTMAP 1

#define TERRANE_READ_AS_PICTURE 2

#define TERRANE_READ_AS_TERRAIN_RGB 3

#define TERRANE_READ_AS_TERRARIUM 4

#define TERRANE_READ_AS_WALKABLE 5

// Lists whose members have names and are numbered from 0.
#define TERRANE_LIST_BIOMES 0

#define TERRANE_LIST_MATERIALS 1

#define TERRANE_LIST_PROP_KINDS 2

#define TERRANE_LIST_SITE_KINDS 3

// What can be dug and filled: `TERRANE_LIST_MATERIALS` with the same numbers, and then any others.
#define TERRANE_LIST_UNDERGROUND_MATERIALS 4

// `TERRANE_OK`, or one of the `TERRANE_ERROR` codes. Later releases may add codes.
typedef int32_t TerraneStatus;

typedef struct {
  uint64_t id;
} TerraneWorld;

// Names a prop for good, on every machine.
typedef struct {
  uint64_t high;
  uint64_t low;
} TerranePropId;

// Names a structure for good, on every machine. For one that an edit added, `low` is its number.
typedef struct {
  uint64_t high;
  uint64_t low;
} TerraneStructureId;

typedef struct {
  double x;
  double y;
} TerraneVec2;

// What bytes are attached to. Only the field that `kind` names counts.
typedef struct {
  // One of `TERRANE_ANCHOR`.
  uint32_t kind;
  TerranePropId prop;
  TerraneStructureId structure;
  TerraneVec2 point;
} TerraneAnchor;

// A rectangle on the map, edges included.
typedef struct {
  TerraneVec2 min;
  TerraneVec2 max;
} TerraneArea;

typedef struct {
  uint64_t id;
} TerraneNavmesh;

// A metre of ground costs the product of the factors that apply, so 1 where none does.
typedef struct {
  // One of `TERRANE_COST`, which says whether `name` or `degrees` is read.
  uint32_t kind;
  // From 0.01 to 1000, or infinite where the walker never goes.
  double factor;
  const char *name;
  double degrees;
} TerraneCost;

// Who walks. A navmesh takes 64 different ones.
typedef struct {
  uint32_t size;
  // The steepest ground that it stands on, in degrees.
  float max_slope;
  // The distance that it keeps from whatever blocks it; 0 touches walls.
  double radius;
  // The deepest water that it wades through.
  double max_depth;
  // The headroom that it needs under a structure, from 0.2 to 64; 0 is the default, 1.8.
  double height;
  // How far it steps up or down at a structure's edge. At most half its height.
  double step;
  // What it prefers and avoids, from `terrane_nav_add_costs`. With 0 its paths are the shortest.
  uint64_t costs;
  // A bit for each group that it belongs to. It passes the doors and links that are open to any of them.
  uint32_t groups;
  // Leave it 0.
  uint32_t reserved;
} TerraneWalker;

typedef struct {
  double x;
  double y;
  double z;
} TerraneVec3;

// 0 is false, and anything else true.
typedef uint32_t TerraneBool;

// A way between two walkable places that is not walked: a jump, a ladder or a teleport.
typedef struct {
  uint64_t id;
  TerraneVec3 from;
  TerraneVec3 to;
  // In metres of plain walking. Without `has_cost`, it costs its length.
  double cost;
  TerraneBool has_cost;
  TerraneBool both_ways;
  // A bit for each group of walkers that can take it.
  uint32_t open_to;
  // Your word for how to play it out, ended by 0.
  char kind[260];
} TerraneLink;

// An agent's way across a link.
typedef struct {
  TerraneLink link;
  // Where the agent's feet were, and where they will be.
  TerraneVec3 from;
  TerraneVec3 to;
  // From 0 to 1. For an agent that waits on links, it stays 0 until you have finished the link.
  double progress;
  // Whether the link is taken from its `to` to its `from`.
  TerraneBool is_reversed;
} TerraneCrossing;

typedef struct {
  uint64_t id;
  // Its feet, on the ground or a floor.
  TerraneVec3 position;
  // On the map, in metres a second.
  TerraneVec2 velocity;
  // One of `TERRANE_AGENT`.
  uint32_t state;
  // Of its path, that it has yet to pass.
  uint32_t corners_left;
} TerraneAgent;

typedef struct {
  TerraneBool has_changed;
  uint32_t props_removed;
  // Holds all that changed.
  TerraneArea area;
  // In cubic metres.
  double volume_added;
  double volume_removed;
} TerraneEditReport;

typedef struct {
  float x;
  float y;
  float z;
  float w;
} TerraneQuat;

// A round brush. Machines that apply the same edits in the same order have the same world.
typedef struct {
  // One of `TERRANE_EDIT`.
  uint32_t kind;
  // As 0xRRGGBB.
  uint32_t colour;
  TerraneVec2 at;
  double radius;
  double amount;
} TerraneEdit;

// A list of what touches an area. What it lends stays valid until it is destroyed.
typedef struct {
  uint64_t id;
} TerraneFeatures;

typedef struct {
  // On the water, in the middle of the river.
  TerraneVec3 position;
  double width;
} TerraneRiverPoint;

// A stretch of river, from a source, a lake or a junction down to the next junction, lake or sea.
typedef struct {
  // The same from any area.
  const char *id;
  // The id of the next reach, or null if it does not end in a river.
  const char *into;
  // Downstream, and at most 50 m apart.
  const TerraneRiverPoint *points;
  uint32_t point_count;
  // One of `TERRANE_REACH_END`.
  uint32_t ends;
} TerraneReach;

typedef struct {
  // The same from any area.
  const char *id;
  // The corners of its outer shore. The last joins the first.
  const TerraneVec2 *outline;
  uint32_t corner_count;
  // The height of its surface.
  double level;
} TerraneLake;

// A place of one of the recipe's kinds, such as a village.
typedef struct {
  // Text, ended by 0. It is the same on every machine.
  char id[32];
  // Its number in `TERRANE_LIST_SITE_KINDS`.
  uint32_t kind;
  // For you to vary what you build there.
  uint32_t seed;
  // Its middle, on the unedited ground.
  TerraneVec3 position;
  // Turns north to its heading.
  TerraneQuat rotation;
  // In degrees clockwise from north.
  double heading;
  // Within this, its ground is levelled or terraced, and cleared.
  double radius;
} TerraneSite;

// A straight deck. The ground beneath is left as it is.
typedef struct {
  // Text, ended by 0. It is the same for every road that crosses it.
  char id[32];
  // What rays and bodies hit, and what to remove to tear it down.
  TerraneStructureId structure;
  // The middle of each end of its deck.
  TerraneVec3 from;
  TerraneVec3 to;
  double width;
  // The most that its deck is above the ground.
  double height;
} TerraneBridge;

// A road from one site to a neighbour.
typedef struct {
  // The same from any area.
  const char *id;
  // The ids of its sites.
  const char *from;
  const char *to;
  // The middle of its surface, at most 50 m apart. On a bridge they are on the deck.
  const TerraneVec3 *points;
  const TerraneBridge *bridges;
  uint32_t point_count;
  uint32_t bridge_count;
  double width;
} TerraneRoad;

// A natural cave.
typedef struct {
  // The same from any area.
  const char *id;
  // On the floor, in the middle of each. There is at least one.
  const TerraneVec3 *chambers;
  uint32_t chamber_count;
  // On walkable ground, just outside.
  TerraneVec3 mouth;
} TerraneCave;

// A path that is yours to destroy. It never changes.
typedef struct {
  uint64_t id;
} TerraneKeptPath;

// A leg of a path that is not walked.
typedef struct {
  TerraneLink link;
  // The number of the corner that it leaves from. It arrives at the next.
  uint32_t corner;
  // Whether it is taken from its `to` to its `from`.
  TerraneBool is_reversed;
} TerranePathLink;

typedef struct {
  // One of `TERRANE_PATH`.
  uint32_t status;
  // Whether it may not be the shortest.
  TerraneBool is_approximate;
  // As seen from above.
  double length;
  // Of a requested path: how often it has been planned.
  uint64_t revision;
} TerranePath;

typedef struct {
  // Set it to `sizeof` the struct.
  uint32_t size;
  uint32_t corner_count;
  uint32_t link_count;
  uint32_t onward_count;
  // The start, each corner and the end, on the ground or a floor.
  const TerraneVec3 *corners;
  // Those that it takes, in order.
  const TerranePathLink *links;
  // After a `TERRANE_PATH_PARTIAL` path, the rough way on to the goal. It may cross cliffs and water.
  const TerraneVec3 *onward;
  TerranePath path;
  // Its length, with each metre priced by the walker's costs and each link by its own.
  double cost;
} TerranePathDetails;

typedef struct {
  // Set it to `sizeof` the struct.
  uint32_t size;
  // Whether it added a prop, a structure and a marker.
  TerraneBool has_prop;
  TerraneBool has_structure;
  TerraneBool has_marker;
  // How many of the props and structures that it removed had data: see `terrane_last_data_removed`.
  uint32_t data_removed;
  TerraneEditReport report;
  TerranePropId prop_added;
  TerraneStructureId structure_added;
  uint64_t marker_added;
} TerraneLastEdit;

// What an edit took away of one material.
typedef struct {
  // In `TERRANE_LIST_UNDERGROUND_MATERIALS`.
  uint32_t material;
  // In cubic metres.
  double volume;
} TerraneRemoved;

typedef struct {
  uint32_t size;
  // Whether the points are a polygon, rather than a line.
  TerraneBool is_polygon;
  TerraneBool keep_props;
  // Paints it with one of `TERRANE_LIST_MATERIALS` too; -1, the default, does not.
  int32_t material;
  // At the first point. With NaN, the default, that of the ground there.
  double height;
  // Makes a ramp, which has this height at a line's last point, or at the corner of a polygon that is
  // farthest from its first. With NaN, the default, it is level.
  double end_height;
  // The width of a bank that blends into the ground outside. With 0 the edge is crisp.
  double edge;
} TerraneLevelSettings;

// What a map shows. By default every switch is on.
typedef struct {
  uint32_t size;
  // One of `TERRANE_MAP_COLOURS`.
  uint32_t colours;
  TerraneBool relief;
  TerraneBool water;
  TerraneBool props;
  // Whether to read the ground around the area too, so that neighbouring maps join.
  TerraneBool seamless;
} TerraneMapSettings;

typedef struct {
  uint32_t size;
  TerraneBool both_ways;
  // A bit for each group of walkers that can take it. By default `TERRANE_ALL_GROUPS`.
  uint32_t open_to;
  TerraneBool has_cost;
  // In metres of plain walking. Without `has_cost`, it costs its length.
  double cost;
  // A number that no marker has. With 0 it follows from the rest of the link.
  uint64_t id;
} TerraneLinkSettings;

// A box that walkers pass only while it is open to them. Rays and bodies pass it always.
typedef struct {
  // To add one, a number that no marker has; with 0 it follows from the other fields.
  uint64_t id;
  // The middle of its threshold.
  TerraneVec3 position;
  // Each from 0.01 to 1024.
  double width;
  double height;
  double thickness;
  // In degrees, clockwise as seen from above. At 0 its width runs from west to east.
  double angle;
  // A bit for each group of walkers that can pass. With 0 it is shut.
  uint32_t open_to;
} TerraneDoor;

// A marked area, which each kind of walker can price by its name.
typedef struct {
  // To add one, a number that no marker has; with 0 it follows from the other fields.
  uint64_t id;
  // With `has_heights`, it marks only the floors between these.
  double lowest;
  double highest;
  TerraneBool has_heights;
  // Text of 1 to 256 bytes, ended by 0. Any number of zones can share one.
  char name[260];
} TerraneZone;

typedef struct {
  uint64_t id;
  // One of `TERRANE_MARKER`.
  uint32_t kind;
} TerraneMarker;

typedef struct {
  uint64_t id;
} TerraneStream;

// Vertices come row by row, from the chunk's north-west corner. Arrays of vectors are tightly packed.
typedef struct {
  // What positions are relative to. Its height is 0.
  TerraneVec3 origin;
  // The ground that it covers.
  TerraneArea area;
  // Of its square, whether or not all of that has ground.
  double side;
  float lowest;
  float highest;
  // 0 is the finest.
  uint32_t level;
  uint32_t vertex_count;
  // How many `terrane_stream_chunk_material` has.
  uint32_t material_count;
  TerraneBool has_water;
  // Three floats each.
  const float *positions;
  const float *normals;
  // Two floats each.
  const float *uvs;
  // sRGB and alpha: four bytes each.
  const uint8_t *colours;
  // For morphing: the next coarser level's values under each vertex.
  const float *parent_heights;
  const float *parent_normals;
  const uint8_t *parent_colours;
} TerraneChunk;

typedef struct {
  // One byte a vertex. At each, all materials sum to about 255.
  const uint8_t *weights;
  const uint8_t *parent_weights;
  uint32_t material;
  uint32_t vertex_count;
} TerraneWeights;

typedef struct {
  // Three floats each, from the chunk's origin.
  const float *positions;
  // In metres; negative on the bank.
  const float *depths;
  // On the map, in metres a second: two floats each.
  const float *flows;
  const uint16_t *indices;
  uint32_t vertex_count;
  uint32_t index_count;
} TerraneWater;

// The upright cylinder with which a prop blocks bodies.
typedef struct {
  TerranePropId prop;
  TerraneVec3 foot;
  double radius;
  double height;
} TerraneFootprint;

// A heightfield. Columns run along x and rows along the other level axis, both rising from `origin`.
// Each cell is cut from its north-east corner to its south-west one.
typedef struct {
  // Its height is 0.
  TerraneVec3 origin;
  double spacing;
  uint32_t columns;
  uint32_t rows;
  uint32_t hole_count;
  uint32_t footprint_count;
  // Row by row.
  const float *heights;
  // The column and row of each cell that has no ground, or whose ground is in its volumes.
  const uint16_t *holes;
  const TerraneFootprint *footprints;
} TerraneCollider;

typedef struct {
  // Three floats each, from the collider's origin.
  const float *positions;
  const uint32_t *indices;
  uint32_t vertex_count;
  uint32_t index_count;
} TerraneTriangles;

// The triangles of one structure that reach over a collider. One that crosses its edge is in the
// neighbour too.
typedef struct {
  TerraneStructureId structure;
  TerraneTriangles triangles;
} TerraneStructurePart;

typedef struct {
  const TerraneStructurePart *items;
  uint32_t count;
} TerraneStructureParts;

// Laid out for an instance buffer.
typedef struct {
  // From the batch's origin.
  float position[3];
  float scale;
  // x, y, z and w.
  float rotation[4];
  uint32_t variant;
} TerraneInstance;

typedef struct {
  TerraneVec3 origin;
  uint32_t kind;
  uint32_t count;
  // Sorted by variant.
  const TerraneInstance *instances;
  const TerranePropId *ids;
} TerraneProps;

// A mesh of up to 100,000 triangles, which is yours to destroy. It belongs to no world, so a function that
// takes or gives its coordinates has an `axes`, which is one of `TERRANE_AXES`.
//
// Both sides of a triangle block, and either can be walked on. A part with no open edge is solid, if its
// front faces are outside.
typedef struct {
  uint64_t id;
} TerraneModel;

typedef struct {
  // The same on every machine and in any axes. Key your own meshes by it.
  uint64_t hash;
  // The least and the greatest corner of the box around its triangles.
  TerraneVec3 min;
  TerraneVec3 max;
  uint32_t vertex_count;
  uint32_t index_count;
  TerraneBool has_colours;
} TerraneModelInfo;

// A corner of a model. Three in a row make a triangle.
typedef struct {
  float x;
  float y;
  float z;
  // As 0xRRGGBB.
  uint32_t colour;
} TerraneModelVertex;

typedef struct {
  uint32_t size;
  // A search for a path gives up after this many tiles.
  uint32_t max_tiles;
  // Caps on memory, in bytes: for built tiles, and for one search.
  uint64_t cache_bytes;
  uint64_t search_bytes;
  // Longer routes, in metres, are approximate; 0 is 32 tiles, or none in a small world.
  double exact_range;
} TerraneNavSettings;

// In any axes, columns run east and rows south from the north-west corner, with no padding. A vertex is
// `side / 64` from the next, and clamped to `area`.
typedef struct {
  // The north-west corner of its square. Its height is 0.
  TerraneVec3 origin;
  TerraneArea area;
  double side;
  float lowest;
  float highest;
  // 0 is the finest.
  uint32_t level;
  // How many `terrane_stream_chunk_material_planes` has.
  uint32_t material_count;
  TerraneBool has_water;
  // 69 x 69: the vertices, and two more samples beyond each edge. The parent's heights are those of the
  // even columns and rows.
  const float *heights;
  // 65 x 65, of two bytes each: the east and the south parts over 127. The up part is what their sizes
  // leave of 1. Normalise the three.
  const int8_t *normals;
  // 65 x 65, of sRGB and alpha.
  const uint8_t *colours;
  // 33 x 33: the morph targets at the even columns and rows.
  const int8_t *parent_normals;
  const uint8_t *parent_colours;
} TerranePlanes;

typedef struct {
  // 65 x 65, out of 255.
  const uint8_t *weights;
  // 65 x 65: the morph target.
  const uint8_t *parent_weights;
  uint32_t material;
} TerraneMaterialPlanes;

// Lengths are for a prop of scale 1.
typedef struct {
  double height;
  // The radius that blocks bodies and paths; 0 if it does not.
  double footprint;
  double draw_distance;
  uint32_t variants;
  // As 0xRRGGBB.
  uint32_t colour;
} TerranePropKind;

typedef struct {
  TerranePropId id;
  // Its foot, on the ground.
  TerraneVec3 position;
  TerraneQuat rotation;
  double scale;
  uint32_t kind;
  // Which of its kind's shapes it has.
  uint32_t variant;
} TerraneProp;

typedef struct {
  TerraneBool is_hit;
  // Whether it was `prop` that was hit, not the ground.
  TerraneBool is_prop;
  double distance;
  TerraneVec3 position;
  TerraneVec3 normal;
  TerranePropId prop;
} TerraneHit;

typedef struct {
  TerraneHit hit;
  // Whether it was `structure` that was hit. One of the recipe's buildings is a prop too.
  TerraneBool is_structure;
  TerraneStructureId structure;
} TerraneStructureHit;

typedef struct {
  uint32_t size;
  // Whether triangles are clockwise, as Unity wants them.
  TerraneBool is_clockwise;
  // One of `TERRANE_ANCHORING`.
  uint32_t anchoring;
  // Whether `seed` replaces a recipe's.
  TerraneBool has_seed;
  uint64_t seed;
  // 0 keeps the terrain's own, which is 100 at first.
  double pixels_per_unit;
  // The world's origin, from 0, 0 at the bottom left to 1, 1. NaN keeps the terrain's own: the middle.
  TerraneVec2 pivot;
  // How far outlines and convex parts may stray from the pixels; 1 turns staircases into slopes.
  double tolerance;
  // Whether a sprite's pixels of the colour `key`, as 0xRRGGBB, are empty.
  TerraneBool has_key;
  uint32_t key;
} TerraneSideSettings;

// Ground that is seen from the side. Edits and regions count in pixels, with x right and y down.
// Meshes, outlines, rays and poses are in world units, with y up.
typedef struct {
  uint64_t id;
} TerraneSide;

typedef struct {
  // In pixels.
  uint32_t width;
  uint32_t height;
  double pixels_per_unit;
  // The middle of the top left pixel, in world units.
  TerraneVec2 first_pixel;
  uint32_t fragment_count;
  // Whether no sand or water moves.
  TerraneBool is_at_rest;
} TerraneSideInfo;

typedef struct {
  TerraneBool is_hit;
  uint32_t material;
  double distance;
  TerraneVec2 point;
  TerraneVec2 normal;
} TerraneSideHit;

// It covers the pixels within `radius` of a line; a circle has both ends alike.
typedef struct {
  // One of `TERRANE_SIDE_EDIT`.
  uint32_t kind;
  uint32_t value;
  TerraneVec2 from;
  TerraneVec2 to;
  double radius;
} TerraneSideEdit;

typedef struct {
  // Pixels.
  uint64_t removed;
  uint64_t added;
  // That came loose.
  uint64_t fragments;
} TerraneSideEditReport;

// Pixels, from the top left.
typedef struct {
  uint32_t left;
  uint32_t top;
  uint32_t width;
  uint32_t height;
} TerraneRegion;

typedef struct {
  // One of `TERRANE_SIDE_CHANGE`.
  uint32_t kind;
  // Of a tile: its place, its pixels, and what to fetch again.
  uint32_t column;
  uint32_t row;
  TerraneRegion region;
  TerraneBool has_new_pixels;
  TerraneBool has_new_mesh;
  TerraneBool has_new_outline;
  uint64_t fragment;
} TerraneSideChange;

typedef struct {
  const TerraneSideChange *items;
  uint32_t count;
} TerraneSideChanges;

typedef struct {
  // Two floats each. UVs run from 0, 0 at the top left of the texture to 1, 1.
  const float *positions;
  const float *uvs;
  const uint32_t *indices;
  uint32_t vertex_count;
  uint32_t index_count;
} TerraneSideMesh;

// Lists of points. List `i` runs from point `starts[i]` up to `starts[i + 1]`.
typedef struct {
  // Two floats each.
  const float *points;
  const uint32_t *starts;
  uint32_t count;
} TerranePolylines;

typedef struct {
  // Four bytes each, with the top row first.
  const uint8_t *rgba;
  uint32_t width;
  uint32_t height;
} TerranePixels;

// A loose piece. Its mesh, parts and centre of mass are about its own origin.
typedef struct {
  TerraneVec2 position;
  double angle;
  double mass;
  TerraneVec2 centre_of_mass;
  double inertia;
  // The fragment that it broke from, whose motion it should take on, if `has_parent`.
  uint64_t parent;
  TerraneBool has_parent;
  TerranePixels texture;
  TerraneSideMesh mesh;
  // Convex and anticlockwise, with at most 8 points each.
  TerranePolylines parts;
} TerraneFragment;

// A loose pixel in flight.
typedef struct {
  // In world units.
  float x;
  float y;
  uint8_t rgba[4];
} TerraneGrain;

// Samples lie at each crossing of a column and a row, row by row. Those may be any distance apart,
// and may repeat, so a sample's neighbours mean nothing.
typedef struct {
  // The first coordinate on the map of each column, from west to east.
  const double *xs;
  // The second of each row, from north to south.
  const double *ys;
  uint32_t columns;
  uint32_t rows;
  // The world's.
  uint64_t seed;
} TerranePlaces;

typedef struct {
  TerranePlaces places;
  // For you to change.
  float *heights;
  // From a river, a lake or the sea, up to 500.
  const float *water_distances;
} TerraneHeightGrid;

typedef struct {
  TerranePlaces places;
  const float *heights;
  // For you to change: the first material's weight at each sample, then the second's, and so on.
  // None may be below 0, and each sample needs some. Afterwards they are scaled to sum to one.
  float *weights;
  const char *const *material_names;
  uint32_t material_count;
} TerraneMaterialGrid;

// A site or a prop that the recipe would place.
typedef struct {
  // The name of its kind.
  const char *kind;
  TerraneVec3 position;
  // The world's.
  uint64_t seed;
} TerraneCandidate;

// Code of yours that a `[[stage]]` of a recipe names. Leave null what you do not need.
//
// Each function gets `user`. It is called from any thread, several at once, and any number of times
// for one place, and what it gives for a sample must depend on that sample alone. It must not call
// the library, throw or jump out. What it is given lasts until it returns.
//
// If one returns NaN or an error, or breaks its bounds, all later work on that world's ground fails
// with `TERRANE_ERROR_STAGE`.
typedef struct {
  // Set it to `sizeof` the struct.
  uint32_t size;
  // Raise it whenever its results change.
  uint32_t version;
  const char *name;
  // The names of its fields, which the recipe's conditions can test.
  const char *const *field_names;
  uint32_t field_count;
  // The least and the most that `heights` adds to any height.
  float least_move;
  float most_move;
  void *user;
  // These two return 0, or else an error of your own.
  int32_t (*heights)(void *user, const TerraneHeightGrid *grid);
  int32_t (*materials)(void *user, const TerraneMaterialGrid *grid);
  // The value of a field, by its place in `field_names`.
  float (*field)(void *user, uint32_t field, double x, double y, uint64_t seed);
  // 0 is a veto, 1 changes nothing, and more draws a site there.
  float (*site_score)(void *user, const TerraneCandidate *site);
  // The chance that a prop stays.
  float (*prop_score)(void *user, const TerraneCandidate *prop);
  // Called once, from any thread, when the list and all that was made from it are destroyed.
  void (*release)(void *user);
} TerraneStage;

// Stages to open worlds with: put its `id` in `TerraneWorldSettings`.
typedef struct {
  uint64_t id;
} TerraneStages;

typedef struct {
  uint32_t size;
  // Whether to send `TERRANE_CHANGE_MORPH`. It is off by default, since it needs a shader.
  TerraneBool morph;
  // Multiplies every distance of the levels of detail.
  double detail;
  // In metres; 0 is 8192 spacings, or all of a bounded world.
  double view_range;
  // Multiplies every prop's draw distance; 0 streams none.
  double prop_detail;
  // A body has colliders within this share of the finest level's distance,
  double collision_reach;
  // and along its velocity for this many seconds.
  double look_ahead;
  // Caps on memory, in bytes: for meshes that are no longer shown, and for props that are.
  uint64_t cache_bytes;
  uint64_t prop_bytes;
  // An update ends once it has added this many chunks, volumes, colliders and batches of props, since the
  // time that you spend on them is outside its budget. 16 by default; 0 is no limit.
  uint64_t uploads_per_update;
  // Sites and bridges are sent within this many metres of any observer. 0, the default, sends none.
  double site_range;
  // In pixels. Above 0, levels of detail are chosen by how wrong they would look.
  double screen_error;
  // For that: half the picture's rows, over the tangent of half its vertical field of view.
  double focal_length;
  // Structures that edits have placed are sent within about this many metres of any observer, up to
  // 4000. 0, the default, sends none. Colliders have them in any case.
  double structure_range;
  // Whether you take tunnels, arches and caves, as changes and in colliders. If not, which is the default,
  // you get the uncut top of the ground.
  TerraneBool volumes;
  // Whether you take `TERRANE_CHANGE_UPDATE_WATER`. If not, a chunk whose water has moved is replaced.
  TerraneBool water_updates;
} TerraneStreamSettings;

// One thing for the host to do. Skip a kind that you do not know.
typedef struct {
  // One of `TERRANE_CHANGE`.
  uint32_t kind;
  // Which of the 16 tables `indices` is, so that each need be uploaded only once; -1 if the chunk has
  // holes or the mouth of a volume, and so indices of its own.
  int32_t table;
  // Of the chunk, the collider, the batch of props, the site, the bridge, the structure or the volume.
  uint64_t id;
  // From 0 to 1, at the chunk's first vertex, the end of its first row, the start of its last row and
  // its last vertex.
  float morph[4];
  const uint16_t *indices;
  uint32_t index_count;
} TerraneChange;

typedef struct {
  const TerraneChange *items;
  uint32_t count;
  // Whether the host now has all that the observers want.
  TerraneBool is_complete;
} TerraneChanges;

typedef struct {
  uint32_t size;
  // If not, it only blocks walkers. It is by default.
  TerraneBool is_walkable;
  // For its id: one that no structure has. With 0 it follows from the model's name and where it is put.
  uint64_t number;
  // It is normalised for you.
  TerraneQuat rotation;
  // Along the model's own axes, each from 0.001 to 1000. For the model "box" it is the size.
  TerraneVec3 scale;
} TerraneStructureSettings;

// An instance of a model. To draw it, scale the model, then rotate it, then move it.
typedef struct {
  TerraneStructureId id;
  // Of its model's origin.
  TerraneVec3 position;
  TerraneQuat rotation;
  TerraneVec3 scale;
  // The least and the greatest corner of a box around it.
  TerraneVec3 min;
  TerraneVec3 max;
  // The `hash` of its model. Ask for the model only if you have no mesh with this hash yet.
  uint64_t model_hash;
  // With `is_prop`, it is one of the recipe's buildings, and this prop too.
  TerranePropId prop;
  TerraneBool is_prop;
  TerraneBool is_walkable;
  // Text, ended by 0. For the recipe's own it is "bridge", or the kind of the prop.
  char model_name[264];
} TerraneStructure;

// A piece of a tunnel, an arch or a cave, with the ground around its mouth. Arrays of vectors are tightly
// packed.
typedef struct {
  // What positions are relative to: its chunk's origin.
  TerraneVec3 origin;
  // The id of the shown chunk that it belongs to, and morphs with.
  uint64_t chunk;
  uint32_t vertex_count;
  uint32_t index_count;
  // Three floats each.
  const float *positions;
  const float *normals;
  // sRGB and alpha: four bytes each. They are not darkened.
  const uint8_t *colours;
  // One byte each: a number in `TERRANE_LIST_UNDERGROUND_MATERIALS`.
  const uint8_t *materials;
  // One byte each: how much of it is the open ground, out of 255. Shade that share as you shade the chunk.
  const uint8_t *ground_shares;
  // One byte each: how much of the light of the sun and the sky reaches it, out of 255.
  const uint8_t *daylight;
  // For morphing. Only the vertices that it shares with its chunk move.
  const float *parent_heights;
  const float *parent_normals;
  const uint8_t *parent_colours;
  // Front faces are towards the air.
  const uint16_t *indices;
} TerraneVolume;

// The walls, floors and ceilings in a cube of 16 voxels a side.
typedef struct {
  // Parts with the same id have the same triangles. Most outlive an edit, so keep the shapes that you
  // have made of them.
  uint64_t id;
  TerraneTriangles triangles;
} TerraneVolumePart;

typedef struct {
  const TerraneVolumePart *items;
  uint32_t count;
} TerraneVolumeParts;

typedef struct {
  uint32_t size;
  // One of `TERRANE_AXES`.
  uint32_t axes;
  // Background threads. With -1, the default, all worlds share one fewer than there are cores.
  int32_t workers;
  // Whether `seed` replaces the recipe's.
  TerraneBool has_seed;
  uint64_t seed;
  // Metres between samples; 0 keeps the world's own.
  double spacing;
  // For a heightmap without units, the heights of 0 and of full scale; equal values leave it to us.
  double lowest;
  double highest;
  // For a picture, one of `TERRANE_READ_AS`.
  uint32_t read_as;
  // Whether to remove the terraces of an 8-bit heightmap.
  TerraneBool smooth;
  // Caps on memory, in bytes: for edited ground, for undo, and for the finest ground in use.
  uint64_t edit_bytes;
  uint64_t undo_bytes;
  uint64_t ground_bytes;
  // And for the rivers, valleys, sites and roads that generator 2 has worked out. It takes at least 16 MiB.
  uint64_t plan_bytes;
  // The `id` of a `TerraneStages`, for the stages that the recipe names; 0 is none.
  uint64_t stages;
  // The cap on memory, in bytes, for attached data. The rest is paged out, as edits are.
  uint64_t data_bytes;
  // And for volumes: half for what was dug and filled, which pages too, and half for their triangles.
  uint64_t volume_bytes;
} TerraneWorldSettings;

typedef struct {
  // Metres between the finest samples.
  double spacing;
  // Where there is ground, unless it is endless.
  TerraneArea bounds;
  TerraneBool is_endless;
  TerraneBool has_water;
  // Of deep water, as 0xRRGGBB.
  uint32_t water_colour;
  uint32_t biome_count;
  uint32_t material_count;
  uint32_t prop_kind_count;
} TerraneWorldInfo;

typedef struct {
  // False outside a bounded world, and in a hole. Then the rest is 0.
  TerraneBool is_found;
  // The strongest there. `material` is -1 in a world that has none.
  uint32_t biome;
  int32_t material;
  float slope_degrees;
  double height;
  double water_depth;
  TerraneVec3 normal;
} TerraneGround;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Keeps up to 64 KiB with something, in place of any that it has, as an edit. So they are in undo, regions,
// hashes and saves. A count of 0 removes them.
TerraneStatus terrane_world_attach(TerraneWorld world,
                                   const TerraneAnchor *anchor,
                                   const uint8_t *bytes,
                                   uint32_t count);

// Something that has none, or is gone, gives a count of 0.
TerraneStatus terrane_world_attached(TerraneWorld world,
                                     const TerraneAnchor *anchor,
                                     uint8_t *buffer,
                                     uint32_t capacity,
                                     uint32_t *count);

// Whatever in an area has bytes attached, always in the same order. A prop counts where its foot is, a
// structure where its origin is, and one of the recipe's buildings is listed as a prop.
TerraneStatus terrane_world_anchors(TerraneWorld world,
                                    TerraneArea area,
                                    TerraneAnchor *buffer,
                                    uint32_t capacity,
                                    uint32_t *count);

// Why the last call that failed on this thread did. It is never null, and lasts until the next does.
const char *terrane_last_error(void);

// The library's version, such as "0.1.0".
const char *terrane_version(void);

// Checks up to 256 factors, and gives the id that goes in a walker's `costs`. A navmesh takes 64 different
// sets. Equal ones have the same id, on every navmesh that they were added to.
TerraneStatus terrane_nav_add_costs(TerraneNavmesh navmesh,
                                    const TerraneCost *costs,
                                    uint32_t count,
                                    uint64_t *id);

// Adds an agent at the nearest walkable point, within a tile. `speed` is in metres a second.
TerraneStatus terrane_nav_add_agent(TerraneNavmesh navmesh,
                                    const TerraneWalker *walker,
                                    TerraneVec2 point,
                                    double speed,
                                    uint64_t *agent);

// The same on the storey nearest to `position`. With `waits_on_links` it stops at each link, for you to
// play that out and call `terrane_nav_agent_finish_link`. Without, it glides across in the time that it
// takes to walk the link's cost.
TerraneStatus terrane_nav_add_agent_at(TerraneNavmesh navmesh,
                                       const TerraneWalker *walker,
                                       TerraneVec3 position,
                                       double speed,
                                       TerraneBool waits_on_links,
                                       uint64_t *agent);

TerraneStatus terrane_nav_remove_agent(TerraneNavmesh navmesh, uint64_t agent);

// Sends an agent to a point, or as near as it can get. For a moving target, call it every frame.
TerraneStatus terrane_nav_agent_go_to(TerraneNavmesh navmesh, uint64_t agent, TerraneVec2 point);

// The same on the storey nearest to `position`.
TerraneStatus terrane_nav_agent_go_to_position(TerraneNavmesh navmesh,
                                               uint64_t agent,
                                               TerraneVec3 position);

// The link that an agent is on, while it is `TERRANE_AGENT_ON_LINK`.
TerraneStatus terrane_nav_agent_crossing(TerraneNavmesh navmesh,
                                         uint64_t agent,
                                         TerraneBool *is_found,
                                         TerraneCrossing *crossing);

// Puts an agent at the far end of the link that it is on. It walks on from there.
TerraneStatus terrane_nav_agent_finish_link(TerraneNavmesh navmesh, uint64_t agent);

TerraneStatus terrane_nav_agent_follow(TerraneNavmesh navmesh, uint64_t agent, uint64_t leader);

TerraneStatus terrane_nav_agent_stop(TerraneNavmesh navmesh, uint64_t agent);

TerraneStatus terrane_nav_agent_set_speed(TerraneNavmesh navmesh, uint64_t agent, double speed);

// Every agent, oldest first.
TerraneStatus terrane_nav_agents(TerraneNavmesh navmesh,
                                 TerraneAgent *buffer,
                                 uint32_t capacity,
                                 uint32_t *count);

// Every agent as bytes, with its walker, costs, target and path. Keep them with `terrane_world_set_data`,
// or send them to a late joiner. They are the same in any axes.
TerraneStatus terrane_nav_save_agents(TerraneNavmesh navmesh,
                                      uint8_t *buffer,
                                      uint32_t capacity,
                                      uint32_t *count);

// Puts the agents that gave `bytes` in place of all that the navmesh has. They get new ids, and
// `terrane_nav_agents` lists them in the order that they had. After a failure the old ones are still there.
TerraneStatus terrane_nav_restore_agents(TerraneNavmesh navmesh,
                                         const uint8_t *bytes,
                                         uint32_t count);

// Takes away a capsule of ground, or a ball if its ends are the same. Here and in the edits that follow,
// `report` may be null.
TerraneStatus terrane_world_dig(TerraneWorld world,
                                TerraneVec3 from,
                                TerraneVec3 to,
                                double radius,
                                TerraneEditReport *report);

// Makes a capsule or a ball solid. `material` is in `TERRANE_LIST_UNDERGROUND_MATERIALS`, or -1 for rock.
// What is solid already keeps its own.
TerraneStatus terrane_world_fill(TerraneWorld world,
                                 TerraneVec3 from,
                                 TerraneVec3 to,
                                 double radius,
                                 int32_t material,
                                 TerraneEditReport *report);

// Takes away a box of ground. `size` is along its own axes. With a null `rotation` it is not turned.
TerraneStatus terrane_world_dig_box(TerraneWorld world,
                                    TerraneVec3 centre,
                                    TerraneVec3 size,
                                    const TerraneQuat *rotation,
                                    TerraneEditReport *report);

// Makes such a box solid. `material` is as for `terrane_world_fill`.
TerraneStatus terrane_world_fill_box(TerraneWorld world,
                                     TerraneVec3 centre,
                                     TerraneVec3 size,
                                     const TerraneQuat *rotation,
                                     int32_t material,
                                     TerraneEditReport *report);

// Rounds off what was dug or filled within a ball, and the walls of caves. `strength` is from 0 to 1.
TerraneStatus terrane_world_smooth_volume(TerraneWorld world,
                                          TerraneVec3 centre,
                                          double radius,
                                          double strength,
                                          TerraneEditReport *report);

// The length of `TERRANE_LIST_UNDERGROUND_MATERIALS`.
TerraneStatus terrane_world_underground_material_count(TerraneWorld world, uint32_t *count);

// Whether a position is inside the ground, with its tunnels, arches and caves. Props and structures do
// not count.
TerraneStatus terrane_world_is_solid(TerraneWorld world,
                                     TerraneVec3 position,
                                     TerraneBool *is_solid);

// The height of the first ground at or under a position that faces up: the floor of a tunnel, the top of
// an arch, or the open ground. NaN if there is none, as deep in solid rock.
TerraneStatus terrane_world_floor(TerraneWorld world,
                                  TerraneVec3 position,
                                  double *height);

// What the ground at a position is made of, in `TERRANE_LIST_UNDERGROUND_MATERIALS`; -1 in the air.
TerraneStatus terrane_world_material_at(TerraneWorld world,
                                        TerraneVec3 position,
                                        int32_t *material);

// Queries see it at once, and streams and navmeshes at their next updates. `report` may be null.
TerraneStatus terrane_world_apply(TerraneWorld world,
                                  const TerraneEdit *edit,
                                  TerraneEditReport *report);

// Applies any edit, written as a line of `terrane edit --edits` without the command's shorter forms, such
// as an `angle` for a `rotation`, a file for a model, `true` for `open_to` or text for `data`. Its points
// are in Terrane's own axes, whatever the world's setting, so that every machine reads it alike. `report`
// may be null.
TerraneStatus terrane_world_apply_json(TerraneWorld world,
                                       const char *json,
                                       TerraneEditReport *report);

// `has_changed`, which may be null, says whether there was an edit to take back. On a player's handle it
// takes back that player's last edit, and leaves what others have done since.
TerraneStatus terrane_world_undo(TerraneWorld world,
                                 TerraneBool *has_changed);

// `has_changed`, which may be null, says whether there was an edit to apply again.
TerraneStatus terrane_world_redo(TerraneWorld world, TerraneBool *has_changed);

// How many edits can be taken back, and how many applied again, in the history of the whole world.
// Either may be null.
TerraneStatus terrane_world_undo_steps(TerraneWorld world,
                                       uint32_t *undo_steps,
                                       uint32_t *redo_steps);

// Takes the edits, the undo history and the data of `old`, which may have another recipe.
TerraneStatus terrane_world_take_over_from(TerraneWorld world, TerraneWorld old);

// Areas that between them hold every edit. Their regions serve a late joiner in parts.
TerraneStatus terrane_world_edited_areas(TerraneWorld world,
                                         TerraneArea *buffer,
                                         uint32_t capacity,
                                         uint32_t *count);

// The edited state of an area as compact bytes, for a player who joins late.
TerraneStatus terrane_world_region(TerraneWorld world,
                                   TerraneArea area,
                                   uint8_t *buffer,
                                   uint32_t capacity,
                                   uint32_t *count);

// A hash of what that region would hold, without reading it. Where two machines' differ, send the region.
TerraneStatus terrane_world_region_hash(TerraneWorld world,
                                        TerraneArea area,
                                        uint64_t *hash);

// Makes a region exactly as it was in the world that gave the bytes. Those of a world with another
// recipe, seed or source files are refused.
TerraneStatus terrane_world_apply_region(TerraneWorld world, const uint8_t *bytes, uint32_t count);

// The current on the map, in metres a second; 0 in still water and on dry land.
TerraneStatus terrane_world_flow(TerraneWorld world, TerraneVec2 point, TerraneVec2 *flow);

// Lists the rivers, lakes, sites, roads and caves that touch `area`, whole, and as they were before any edit.
// Far from what is loaded it takes longer than a frame.
TerraneStatus terrane_world_features(TerraneWorld world,
                                     TerraneArea area,
                                     TerraneFeatures *features);

// The same, with only the roads.
TerraneStatus terrane_world_site_roads(TerraneWorld world,
                                       TerraneArea area,
                                       TerraneFeatures *features);

TerraneStatus terrane_features_destroy(TerraneFeatures features);

// `kind` is one of `TERRANE_FEATURE`.
TerraneStatus terrane_features_count(TerraneFeatures features, uint32_t kind, uint32_t *count);

TerraneStatus terrane_features_reach(TerraneFeatures features,
                                     uint32_t number,
                                     TerraneReach *reach);

TerraneStatus terrane_features_lake(TerraneFeatures features, uint32_t number, TerraneLake *lake);

TerraneStatus terrane_features_site(TerraneFeatures features, uint32_t number, TerraneSite *site);

TerraneStatus terrane_features_road(TerraneFeatures features, uint32_t number, TerraneRoad *road);

TerraneStatus terrane_features_cave(TerraneFeatures features, uint32_t number, TerraneCave *cave);

// Like `terrane_nav_find_path`, but the height of each end chooses its storey; with NaN, that nearest to
// the ground. With an `ahead` above 0, of a route that is longer than `exact_range` it finds only about
// so many metres, and the rest roughly.
TerraneStatus terrane_nav_find_path_between(TerraneNavmesh navmesh,
                                            const TerraneWalker *walker,
                                            TerraneVec3 from,
                                            TerraneVec3 to,
                                            double snap,
                                            double ahead,
                                            TerraneKeptPath *path);

// The same as a request, like that of `terrane_nav_request_path`.
TerraneStatus terrane_nav_request_path_between(TerraneNavmesh navmesh,
                                               const TerraneWalker *walker,
                                               TerraneVec3 from,
                                               TerraneVec3 to,
                                               double snap,
                                               double ahead,
                                               uint64_t *request);

// A copy of the latest answer to a request. Take one when the `revision` of `terrane_nav_path` rises.
TerraneStatus terrane_nav_keep_path(TerraneNavmesh navmesh,
                                    uint64_t request,
                                    TerraneKeptPath *path);

TerraneStatus terrane_kept_path_details(TerraneKeptPath path, TerranePathDetails *details);

TerraneStatus terrane_kept_path_destroy(TerraneKeptPath path);

// What the last edit of a world that succeeded on this thread did, whichever function made it. A player's
// undo or redo counts, and gives its area. The whole world's does not, nor does a region.
TerraneStatus terrane_last_edit(TerraneLastEdit *edit);

// That edit's `volume_removed`, by material, in the order of their names.
TerraneStatus terrane_last_materials_removed(TerraneRemoved *buffer,
                                             uint32_t capacity,
                                             uint32_t *count);

// Data that went with something that the edit removed, such as a chest's contents, for a `number` below
// its `data_removed`. `owner` may be null.
TerraneStatus terrane_last_data_removed(uint32_t number,
                                        TerraneAnchor *owner,
                                        uint8_t *buffer,
                                        uint32_t capacity,
                                        uint32_t *count);

// `size` is `sizeof` the struct.
TerraneStatus terrane_level_settings_init(TerraneLevelSettings *settings, uint32_t size);

// Levels or ramps a strip of `width` along a line, or a polygon grown by half of that, and clears its
// props. `report` may be null.
TerraneStatus terrane_world_level(TerraneWorld world,
                                  const TerraneVec2 *points,
                                  uint32_t count,
                                  double width,
                                  const TerraneLevelSettings *settings,
                                  TerraneEditReport *report);

// Covers a circle with one of `TERRANE_LIST_MATERIALS`, or with -1 brings back the recipe's. Queries and the
// costs of paths follow. `strength` is from 0 to 1, and `report` may be null.
TerraneStatus terrane_world_paint_material(TerraneWorld world,
                                           TerraneVec2 at,
                                           double radius,
                                           int32_t material,
                                           double strength,
                                           TerraneEditReport *report);

// `size` is `sizeof` the struct.
TerraneStatus terrane_map_settings_init(TerraneMapSettings *settings, uint32_t size);

// Draws `area` from above, with `pixels` (1 to 4096) along its longer side. It takes longer than a
// frame, so call it from another thread.
//
// `rgba` gets `4 * width * height` bytes of sRGB and alpha, row by row from the north-west corner
// in any axes. It is clear outside a bounded world. `capacity` is in bytes: with 0, only `width`
// and `height` are set, and any other that is too small is an error.
TerraneStatus terrane_world_draw_map(TerraneWorld world,
                                     TerraneArea area,
                                     uint32_t pixels,
                                     const TerraneMapSettings *settings,
                                     uint8_t *rgba,
                                     uint32_t capacity,
                                     uint32_t *width,
                                     uint32_t *height);

// `size` is `sizeof` the struct.
TerraneStatus terrane_link_settings_init(TerraneLinkSettings *settings, uint32_t size);

// Adds a link, as an edit. Each end must be within about a metre of where the walker can stand. `kind` is
// your word for how to play it out, of up to 256 bytes. It and `id` may be null.
TerraneStatus terrane_world_add_link(TerraneWorld world,
                                     TerraneVec3 from,
                                     TerraneVec3 to,
                                     const char *kind,
                                     const TerraneLinkSettings *settings,
                                     uint64_t *id);

// Adds a door, as an edit. `id` may be null.
TerraneStatus terrane_world_add_door(TerraneWorld world, const TerraneDoor *door, uint64_t *id);

// Adds a zone of 3 to 256 points, in either order, as an edit. `id` may be null.
TerraneStatus terrane_world_add_zone(TerraneWorld world,
                                     const TerraneZone *zone,
                                     const TerraneVec2 *points,
                                     uint32_t count,
                                     uint64_t *id);

// Opens a door or a link to the groups whose bits are set, and shuts it to the others, as an edit.
TerraneStatus terrane_world_set_open(TerraneWorld world, uint64_t marker, uint32_t open_to);

// Removes a link, a door or a zone, as an edit.
TerraneStatus terrane_world_remove_marker(TerraneWorld world, uint64_t marker);

// The doors and zones that reach into an area, and the links that have an end there, sorted by id. Skip a
// kind that you do not know.
TerraneStatus terrane_world_markers(TerraneWorld world,
                                    TerraneArea area,
                                    TerraneMarker *buffer,
                                    uint32_t capacity,
                                    uint32_t *count);

// The link with an id. A marker of another kind is not found.
TerraneStatus terrane_world_link(TerraneWorld world,
                                 uint64_t id,
                                 TerraneBool *is_found,
                                 TerraneLink *link);

// The door with an id. A marker of another kind is not found.
TerraneStatus terrane_world_door(TerraneWorld world,
                                 uint64_t id,
                                 TerraneBool *is_found,
                                 TerraneDoor *door);

// The zone with an id, and its points. A marker of another kind is not found.
TerraneStatus terrane_world_zone(TerraneWorld world,
                                 uint64_t id,
                                 TerraneBool *is_found,
                                 TerraneZone *zone,
                                 TerraneVec2 *buffer,
                                 uint32_t capacity,
                                 uint32_t *count);

// The vertices of a chunk that the last update added.
TerraneStatus terrane_stream_chunk(TerraneStream stream, uint64_t id, TerraneChunk *chunk);

// One of the materials that reach that chunk, for a `number` below its `material_count`.
TerraneStatus terrane_stream_chunk_material(TerraneStream stream,
                                            uint64_t id,
                                            uint32_t number,
                                            TerraneWeights *weights);

// The water over that chunk, or over one whose water the last update moved, to show and hide with it.
// With none, the counts are 0.
TerraneStatus terrane_stream_chunk_water(TerraneStream stream,
                                         uint64_t id,
                                         TerraneWater *water);

// A collider that the last update added.
TerraneStatus terrane_stream_collider(TerraneStream stream, uint64_t id, TerraneCollider *collider);

// The same ground as triangles, for a physics engine whose heightfields have the other diagonal.
TerraneStatus terrane_stream_collider_triangles(TerraneStream stream,
                                                uint64_t id,
                                                TerraneTriangles *triangles);

// The triangles of the structures that reach over that collider, to make solid with it. They include the
// recipe's bridges and buildings, which have no footprints.
TerraneStatus terrane_stream_collider_structures(TerraneStream stream,
                                                 uint64_t id,
                                                 TerraneStructureParts *parts);

// A batch of props that the last update added.
TerraneStatus terrane_stream_props(TerraneStream stream, uint64_t id, TerraneProps *props);

// Copies `vertex_count` positions of three floats each, and three indices for each triangle. `colours`
// is null, or has one for each triangle, as 0xRRGGBB.
TerraneStatus terrane_model_create(uint32_t axes,
                                   const float *positions,
                                   uint32_t vertex_count,
                                   const uint32_t *indices,
                                   uint32_t index_count,
                                   const uint32_t *colours,
                                   TerraneModel *model);

// Reads an OBJ or glTF file. Whatever your axes, the file is in metres and right-handed, with Y up.
TerraneStatus terrane_model_from_file(const char *path, TerraneModel *model);

// The same from a file's bytes. `name` is for messages. No other file is read, so an OBJ has no colours, and
// a `.gltf` must hold its own data.
TerraneStatus terrane_model_from_bytes(const char *name,
                                       const uint8_t *bytes,
                                       uint32_t count,
                                       TerraneModel *model);

// A sample house of 12 by 8 m, with its door and a balcony to the south, and stairs to its upper floor,
// which is 3.2 m up. Put its origin on the ground.
TerraneStatus terrane_model_house(TerraneModel *model);

// A sample footbridge, 3 m wide and 4 to 200 m long. It runs along x, with its origin halfway between its
// ends, and arches by a sixteenth of its length.
TerraneStatus terrane_model_footbridge(float length,
                                       TerraneModel *model);

// A world that it was added to keeps it.
TerraneStatus terrane_model_destroy(TerraneModel model);

TerraneStatus terrane_model_info(TerraneModel model, uint32_t axes, TerraneModelInfo *info);

// Three floats for each vertex. `capacity` and `count` are in floats.
TerraneStatus terrane_model_positions(TerraneModel model,
                                      uint32_t axes,
                                      float *buffer,
                                      uint32_t capacity,
                                      uint32_t *count);

// Three for each triangle.
TerraneStatus terrane_model_indices(TerraneModel model,
                                    uint32_t axes,
                                    uint32_t *buffer,
                                    uint32_t capacity,
                                    uint32_t *count);

// The same mesh to draw as a prop's is drawn: three coloured corners for each triangle. One that has no
// colours is white.
TerraneStatus terrane_model_corners(TerraneModel model,
                                    uint32_t axes,
                                    TerraneModelVertex *buffer,
                                    uint32_t capacity,
                                    uint32_t *count);

// Gives a model a name of 1 to 256 bytes, as an edit, so saves and regions hold it. Structures that were
// added under that name before keep the mesh that they have.
TerraneStatus terrane_world_add_model(TerraneWorld world,
                                      const char *name,
                                      TerraneModel model);

// A new handle to the model that was last added under a name.
TerraneStatus terrane_world_model(TerraneWorld world,
                                  const char *name,
                                  TerraneBool *is_found,
                                  TerraneModel *model);

// The names of a world's models, sorted, and each ended by 0. `count` is in bytes. Every world has "box":
// a cube of 1 m, with the middle of its base at the origin.
TerraneStatus terrane_world_model_names(TerraneWorld world,
                                        uint8_t *buffer,
                                        uint32_t capacity,
                                        uint32_t *count);

// `size` is `sizeof` the struct.
TerraneStatus terrane_nav_settings_init(TerraneNavSettings *settings, uint32_t size);

// `size` is `sizeof` the struct.
TerraneStatus terrane_walker_init(TerraneWalker *walker, uint32_t size);

// A navmesh builds its tiles where they are needed, and follows the world's edits.
TerraneStatus terrane_nav_create(TerraneWorld world,
                                 const TerraneNavSettings *settings,
                                 TerraneNavmesh *navmesh);

TerraneStatus terrane_nav_destroy(TerraneNavmesh navmesh);

// Moves the agents on by `seconds`, and plans their paths and the requested ones within
// `budget_seconds`. With an infinite budget nothing waits, and a run is the same on every machine.
TerraneStatus terrane_nav_update(TerraneNavmesh navmesh, double seconds, double budget_seconds);

// Finds the shortest or cheapest path now, however long that takes, and lists its start, corners and
// end. An end that is off the mesh is moved onto it by up to `snap` metres; 0 is 1.5 radii.
TerraneStatus terrane_nav_find_path(TerraneNavmesh navmesh,
                                    const TerraneWalker *walker,
                                    TerraneVec2 from,
                                    TerraneVec2 to,
                                    double snap,
                                    TerranePath *path,
                                    TerraneVec3 *buffer,
                                    uint32_t capacity,
                                    uint32_t *count);

// Asks for a path that updates will plan, and plan again whenever its ground changes.
TerraneStatus terrane_nav_request_path(TerraneNavmesh navmesh,
                                       const TerraneWalker *walker,
                                       TerraneVec2 from,
                                       TerraneVec2 to,
                                       double snap,
                                       uint64_t *request);

// The latest answer to a request.
TerraneStatus terrane_nav_path(TerraneNavmesh navmesh,
                               uint64_t request,
                               TerranePath *path,
                               TerraneVec3 *buffer,
                               uint32_t capacity,
                               uint32_t *count);

TerraneStatus terrane_nav_drop_path(TerraneNavmesh navmesh, uint64_t request);

// The nearest walkable point within `reach` metres.
TerraneStatus terrane_nav_nearest_point(TerraneNavmesh navmesh,
                                        const TerraneWalker *walker,
                                        TerraneVec2 point,
                                        double reach,
                                        TerraneBool *is_found,
                                        TerraneVec3 *found);

// The same, but of several storeys it prefers the one nearest to `position`.
TerraneStatus terrane_nav_nearest_position(TerraneNavmesh navmesh,
                                           const TerraneWalker *walker,
                                           TerraneVec3 position,
                                           double reach,
                                           TerraneBool *is_found,
                                           TerraneVec3 *found);

// A point within `reach` metres that can be walked to. A seed always gives the same.
TerraneStatus terrane_nav_random_point(TerraneNavmesh navmesh,
                                       const TerraneWalker *walker,
                                       TerraneVec2 from,
                                       double reach,
                                       uint64_t seed,
                                       TerraneBool *is_found,
                                       TerraneVec3 *found);

// Whether all of a straight line can be walked.
TerraneStatus terrane_nav_walk_straight(TerraneNavmesh navmesh,
                                        const TerraneWalker *walker,
                                        TerraneVec2 from,
                                        TerraneVec2 to,
                                        TerraneBool *is_clear);

// Blocks a circle for every walker.
TerraneStatus terrane_nav_add_circle(TerraneNavmesh navmesh,
                                     TerraneVec2 centre,
                                     double radius,
                                     uint64_t *obstacle);

// Blocks a polygon of up to 256 corners, in either order, that does not cross itself.
TerraneStatus terrane_nav_add_polygon(TerraneNavmesh navmesh,
                                      const TerraneVec2 *corners,
                                      uint32_t count,
                                      uint64_t *obstacle);

TerraneStatus terrane_nav_remove_obstacle(TerraneNavmesh navmesh, uint64_t obstacle);

// The planes of a chunk that the last update added. They take a third of the memory of
// `terrane_stream_chunk`'s arrays, which are not made unless you call that.
TerraneStatus terrane_stream_chunk_planes(TerraneStream stream, uint64_t id, TerranePlanes *planes);

// One of the materials that reach that chunk, for a `number` below its `material_count`.
TerraneStatus terrane_stream_chunk_material_planes(TerraneStream stream,
                                                   uint64_t id,
                                                   uint32_t number,
                                                   TerraneMaterialPlanes *planes);

TerraneStatus terrane_world_prop_kind(TerraneWorld world, uint32_t kind, TerranePropKind *info);

// The untextured model of a variant: the recipe's own mesh, or else the built-in one.
TerraneStatus terrane_world_prop_model(TerraneWorld world,
                                       uint32_t kind,
                                       uint32_t variant,
                                       TerraneModelVertex *buffer,
                                       uint32_t capacity,
                                       uint32_t *count);

// The props in an area, loaded or not, of one kind or, with -1, of all.
TerraneStatus terrane_world_props(TerraneWorld world,
                                  TerraneArea area,
                                  int32_t kind,
                                  TerraneProp *buffer,
                                  uint32_t capacity,
                                  uint32_t *count);

// The nearest prop within `reach` metres, of one kind or, with -1, of any.
TerraneStatus terrane_world_nearest_prop(TerraneWorld world,
                                         TerraneVec2 point,
                                         double reach,
                                         int32_t kind,
                                         TerraneBool *is_found,
                                         TerraneProp *prop);

// The prop with an id. One that was removed is not found.
TerraneStatus terrane_world_prop(TerraneWorld world,
                                 TerranePropId id,
                                 TerraneBool *is_found,
                                 TerraneProp *prop);

// Stands a new prop on the ground, as an edit. `id` may be null.
TerraneStatus terrane_world_add_prop(TerraneWorld world,
                                     uint32_t kind,
                                     TerraneVec2 point,
                                     TerraneQuat rotation,
                                     float scale,
                                     uint32_t variant,
                                     TerranePropId *id);

// The same, but its id follows from its kind, its place and `number` alone, so a client that predicts
// the edit has the server's id. `number` is below 2^29, and no prop that stands in the same square of
// 64 m may have it.
TerraneStatus terrane_world_add_numbered_prop(TerraneWorld world,
                                              uint32_t number,
                                              uint32_t kind,
                                              TerraneVec2 point,
                                              TerraneQuat rotation,
                                              float scale,
                                              uint32_t variant,
                                              TerranePropId *id);

// Removes a prop, as an edit.
TerraneStatus terrane_world_remove_prop(TerraneWorld world, TerranePropId id);

// Brings back one of the recipe's props that was removed, as an edit. Any other id is stale.
TerraneStatus terrane_world_restore_prop(TerraneWorld world, TerranePropId id);

// The first ground or structure on a ray, loaded or not. `length` may be infinite.
TerraneStatus terrane_world_raycast(TerraneWorld world,
                                    TerraneVec3 origin,
                                    TerraneVec3 direction,
                                    double length,
                                    TerraneBool hits_props,
                                    TerraneHit *hit);

// The same, but it says which structure it hit, or passes through them. The recipe's buildings stop
// only a ray that hits both props and structures.
TerraneStatus terrane_world_raycast_structures(TerraneWorld world,
                                               TerraneVec3 origin,
                                               TerraneVec3 direction,
                                               double length,
                                               TerraneBool hits_props,
                                               TerraneBool hits_structures,
                                               TerraneStructureHit *hit);

// Whether no ground, prop or structure is between two positions. They may lie on the ground.
TerraneStatus terrane_world_line_of_sight(TerraneWorld world,
                                          TerraneVec3 from,
                                          TerraneVec3 to,
                                          TerraneBool *is_clear);

// Saves to `path`, or with null to the save that the world has. A save is whole or absent.
TerraneStatus terrane_world_save(TerraneWorld world, const char *path);

// The same on another thread. It first waits for an earlier one, and fails if that did.
TerraneStatus terrane_world_start_save(TerraneWorld world, const char *path);

// Says whether no save is under way any more, and fails once if the last one did.
TerraneStatus terrane_world_poll_save(TerraneWorld world, TerraneBool *is_done);

// Whether there are edits or data that no finished save holds.
TerraneStatus terrane_world_has_unsaved_changes(TerraneWorld world, TerraneBool *has_changes);

// Where saving to a new path has had to give up edits of the ground, since the world was opened.
// That happens only where another program overwrote ground that was paged out to the old save.
TerraneStatus terrane_world_lost_areas(TerraneWorld world,
                                       TerraneArea *buffer,
                                       uint32_t capacity,
                                       uint32_t *count);

// Keeps bytes of the game's own with the world, in the same transaction. A count of 0 removes them.
TerraneStatus terrane_world_set_data(TerraneWorld world,
                                     const char *key,
                                     const uint8_t *bytes,
                                     uint32_t count);

// A key that has none gives a count of 0.
TerraneStatus terrane_world_data(TerraneWorld world,
                                 const char *key,
                                 uint8_t *buffer,
                                 uint32_t capacity,
                                 uint32_t *count);

// The keys that have data, sorted, and each ended by 0. `count` is in bytes.
TerraneStatus terrane_world_data_keys(TerraneWorld world,
                                      uint8_t *buffer,
                                      uint32_t capacity,
                                      uint32_t *count);

// `size` is `sizeof` the struct.
TerraneStatus terrane_side_settings_init(TerraneSideSettings *settings, uint32_t size);

// Opens a side-view preset by its name, or a recipe, a sprite or a save by its path.
TerraneStatus terrane_side_open(const char *name,
                                const TerraneSideSettings *settings,
                                TerraneSide *side);

// Makes ground of the pixels that are not clear. `rgba` has four bytes a pixel, with the top row first.
TerraneStatus terrane_side_from_pixels(const uint8_t *rgba,
                                       uint32_t width,
                                       uint32_t height,
                                       const TerraneSideSettings *settings,
                                       TerraneSide *side);

// It does not save.
TerraneStatus terrane_side_destroy(TerraneSide side);

TerraneStatus terrane_side_info(TerraneSide side, TerraneSideInfo *info);

// From world units to pixels.
TerraneStatus terrane_side_to_pixels(TerraneSide side, TerraneVec2 point, TerraneVec2 *pixels);

// Terrains with the same hash have the same pixels and fragments.
TerraneStatus terrane_side_hash(TerraneSide side, uint64_t *hash);

// Moves a circle, or with a radius of 0 a point, until it meets the map's solid pixels.
TerraneStatus terrane_side_sweep_circle(TerraneSide side,
                                        TerraneVec2 start,
                                        double radius,
                                        TerraneVec2 direction,
                                        double length,
                                        TerraneSideHit *hit);

// Saves to `path`, or with null only what has changed to the save that the terrain has.
TerraneStatus terrane_side_save(TerraneSide side, const char *path);

// Keeps bytes of the game's own with the terrain, in the same transaction. A count of 0 removes them.
TerraneStatus terrane_side_set_data(TerraneSide side,
                                    const char *key,
                                    const uint8_t *bytes,
                                    uint32_t count);

// A key that has none gives a count of 0.
TerraneStatus terrane_side_data(TerraneSide side,
                                const char *key,
                                uint8_t *buffer,
                                uint32_t capacity,
                                uint32_t *count);

// All of it as compact bytes, for a player who joins late.
TerraneStatus terrane_side_snapshot(TerraneSide side,
                                    uint8_t *buffer,
                                    uint32_t capacity,
                                    uint32_t *count);

// Makes it as it was in a snapshot.
TerraneStatus terrane_side_restore(TerraneSide side, const uint8_t *bytes, uint32_t count);

// `report` may be null.
TerraneStatus terrane_side_apply(TerraneSide side,
                                 const TerraneSideEdit *edit,
                                 TerraneSideEditReport *report);

// Applies any edit, of any shape, written as a line of `terrane carve --edits`. `report` may be null.
TerraneStatus terrane_side_apply_json(TerraneSide side,
                                      const char *json,
                                      TerraneSideEditReport *report);

// Advances sand and water, by about a pixel a step. 2 to 4 steps a frame look right.
TerraneStatus terrane_side_step(TerraneSide side, uint32_t count);

// Tells where your physics has moved a fragment's origin. `angle` is in radians, anticlockwise.
TerraneStatus terrane_side_move_fragment(TerraneSide side,
                                         uint64_t fragment,
                                         TerraneVec2 position,
                                         double angle);

// Makes a fragment that has come to rest part of the map again, where it now is.
TerraneStatus terrane_side_merge_fragment(TerraneSide side, uint64_t fragment);

// Removes a fragment, as when it has fallen out of the world.
TerraneStatus terrane_side_discard_fragment(TerraneSide side, uint64_t fragment);

// What has changed since the last call; the first names every tile.
TerraneStatus terrane_side_changes(TerraneSide side, TerraneSideChanges *changes);

// Triangles that cover a tile's solid pixels exactly. The UVs span the whole map.
TerraneStatus terrane_side_mesh(TerraneSide side,
                                uint32_t column,
                                uint32_t row,
                                TerraneSideMesh *mesh);

// A tile's outlines, with the ground on their left. An open one ends where a neighbour's starts.
TerraneStatus terrane_side_outline(TerraneSide side,
                                   uint32_t column,
                                   uint32_t row,
                                   TerranePolylines *polylines);

// A region's colours, for a texture: its solids, and its liquids too if `with_liquids`.
TerraneStatus terrane_side_draw(TerraneSide side,
                                TerraneRegion region,
                                TerraneBool with_liquids,
                                TerranePixels *pixels);

TerraneStatus terrane_side_fragment(TerraneSide side, uint64_t id, TerraneFragment *fragment);

// The loose pixels in flight, to draw as particles.
TerraneStatus terrane_side_grains(TerraneSide side,
                                  TerraneGrain *buffer,
                                  uint32_t capacity,
                                  uint32_t *count);

// The length of `TERRANE_LIST_SITE_KINDS`.
TerraneStatus terrane_world_site_kind_count(TerraneWorld world, uint32_t *count);

// The sites that touch an area, loaded or not, of one kind or, with -1, of all. Far from what is
// loaded it takes longer than a frame.
TerraneStatus terrane_world_sites(TerraneWorld world,
                                  TerraneArea area,
                                  int32_t kind,
                                  TerraneSite *buffer,
                                  uint32_t capacity,
                                  uint32_t *count);

// The nearest within `reach`, of one kind or, with -1, of any. The reach is at most 65 km, unless the
// kind is unique.
TerraneStatus terrane_world_nearest_site(TerraneWorld world,
                                         TerraneVec2 point,
                                         double reach,
                                         int32_t kind,
                                         TerraneBool *is_found,
                                         TerraneSite *site);

// The site with an id.
TerraneStatus terrane_world_site(TerraneWorld world,
                                 const char *id,
                                 TerraneBool *is_found,
                                 TerraneSite *site);

// A site that the last update added.
TerraneStatus terrane_stream_site(TerraneStream stream, uint64_t id, TerraneSite *site);

// A bridge that the last update added.
TerraneStatus terrane_stream_bridge(TerraneStream stream, uint64_t id, TerraneBridge *bridge);

// A built-in model of that bridge, from its `from` end, with three vertices to a triangle.
TerraneStatus terrane_stream_bridge_model(TerraneStream stream,
                                          uint64_t id,
                                          TerraneModelVertex *buffer,
                                          uint32_t capacity,
                                          uint32_t *count);

// Copies some stages. The list may be destroyed as soon as a world has opened with it. If this fails,
// no `release` is called.
TerraneStatus terrane_stages_create(const TerraneStage *list,
                                    uint32_t count,
                                    TerraneStages *stages);

TerraneStatus terrane_stages_destroy(TerraneStages stages);

// Tests that the world's stages depend on position alone, over an area that they change. It fails
// with `TERRANE_ERROR_STAGE`, and names the stage and a place.
TerraneStatus terrane_world_check_stages(TerraneWorld world, TerraneArea area);

// `size` is `sizeof` the struct.
TerraneStatus terrane_stream_settings_init(TerraneStreamSettings *settings, uint32_t size);

// A stream shows nothing until it has an observer.
TerraneStatus terrane_stream_create(TerraneWorld world,
                                    const TerraneStreamSettings *settings,
                                    TerraneStream *stream);

TerraneStatus terrane_stream_destroy(TerraneStream stream);

// A camera gets meshes and props around it, and a body gets colliders.
TerraneStatus terrane_stream_add_observer(TerraneStream stream,
                                          TerraneBool is_body,
                                          TerraneVec3 position,
                                          uint64_t *observer);

// With its `velocity`, in metres a second, a body has its ground before it gets there.
TerraneStatus terrane_stream_move_observer(TerraneStream stream,
                                           uint64_t observer,
                                           TerraneVec3 position,
                                           TerraneVec3 velocity);

TerraneStatus terrane_stream_remove_observer(TerraneStream stream, uint64_t observer);

// Works for `budget_seconds`, and lists what the host must do, in order, before it next draws. With an
// infinite budget it waits until all is loaded. If it fails there is nothing to do, what is shown
// stays whole, and the next update tries again.
TerraneStatus terrane_stream_update(TerraneStream stream,
                                    double budget_seconds,
                                    TerraneChanges *changes);

// `size` is `sizeof` the struct.
TerraneStatus terrane_structure_settings_init(TerraneStructureSettings *settings, uint32_t size);

// The id of the structure that was, or will be, added with a `number`.
TerraneStatus terrane_structure_id(uint64_t number, TerraneStructureId *id);

// Places an instance of the model that has this name, or of "box", as an edit. It stays where it is when
// the ground is edited. `id` may be null.
TerraneStatus terrane_world_add_structure(TerraneWorld world,
                                          const char *model,
                                          TerraneVec3 position,
                                          const TerraneStructureSettings *settings,
                                          TerraneStructureId *id);

// Moves a structure that an edit added, with its data, as an edit. With a null `rotation` it keeps its own.
TerraneStatus terrane_world_move_structure(TerraneWorld world,
                                           TerraneStructureId id,
                                           TerraneVec3 position,
                                           const TerraneQuat *rotation);

// Removes a structure and its data, as an edit. It may be one of the recipe's bridges or buildings.
TerraneStatus terrane_world_remove_structure(TerraneWorld world, TerraneStructureId id);

// The structures that reach into an area, loaded or not, sorted by id: those that edits added, and the
// recipe's bridges and buildings. In a world that has the latter, the limit is 32 km square.
TerraneStatus terrane_world_structures(TerraneWorld world,
                                       TerraneArea area,
                                       TerraneStructure *buffer,
                                       uint32_t capacity,
                                       uint32_t *count);

// The structure with an id.
TerraneStatus terrane_world_structure(TerraneWorld world,
                                      TerraneStructureId id,
                                      TerraneBool *is_found,
                                      TerraneStructure *structure);

// A new handle to a structure's model, as that was when the structure was added.
TerraneStatus terrane_world_structure_model(TerraneWorld world,
                                            TerraneStructureId id,
                                            TerraneModel *model);

// A structure that the last update added.
TerraneStatus terrane_stream_structure(TerraneStream stream,
                                       uint64_t id,
                                       TerraneStructure *structure);

// A new handle to the model of that structure.
TerraneStatus terrane_stream_structure_model(TerraneStream stream,
                                             uint64_t id,
                                             TerraneModel *model);

// A piece of a volume that the last update added.
TerraneStatus terrane_stream_volume(TerraneStream stream, uint64_t id, TerraneVolume *volume);

// The triangles of the volumes of a collider that the last update added, to make solid with it. Its
// `holes` include the cells that these replace. There are none unless the stream has `volumes`.
TerraneStatus terrane_stream_collider_volumes(TerraneStream stream,
                                              uint64_t id,
                                              TerraneVolumeParts *parts);

// Heaps `volume` cubic metres of water on the ground, for `terrane_world_flow_water` to move. `report`
// may be null.
TerraneStatus terrane_world_pour(TerraneWorld world,
                                 TerraneVec2 at,
                                 double volume,
                                 TerraneEditReport *report);

// The edit `flow`: lets poured water run, and rivers, lakes and the sea fill what was dug beside them, for
// up to 3600 `seconds`. It is no step of undo, so call it in every frame. `report` may be null.
TerraneStatus terrane_world_flow_water(TerraneWorld world,
                                       double seconds,
                                       TerraneEditReport *report);

// `size` is `sizeof` the struct.
TerraneStatus terrane_world_settings_init(TerraneWorldSettings *settings, uint32_t size);

// Opens a preset by its name, or a recipe, elevation data, a picture or a save by its path.
TerraneStatus terrane_world_open(const char *name,
                                 const TerraneWorldSettings *settings,
                                 TerraneWorld *world);

// Opens elevation data with the detail, water, materials and props of a preset of generator 2.
TerraneStatus terrane_world_open_like(const char *path,
                                      const char *preset,
                                      const TerraneWorldSettings *settings,
                                      TerraneWorld *world);

// Makes a world from the text of a recipe.
TerraneStatus terrane_world_from_recipe(const char *toml,
                                        const TerraneWorldSettings *settings,
                                        TerraneWorld *world);

// Another handle to the same world, for one player. Every edit through it also joins that player's own
// history, and `terrane_world_undo` and `terrane_world_redo` on it step through that history alone. A
// region is no player's edit, and a save is polled on the handle that started it. Destroy the handle like
// any world; the history stays.
TerraneStatus terrane_world_as_player(TerraneWorld world,
                                      uint32_t player,
                                      TerraneWorld *players_world);

// Waits for a save that is under way. It does not save.
TerraneStatus terrane_world_destroy(TerraneWorld world);

TerraneStatus terrane_world_info(TerraneWorld world, TerraneWorldInfo *info);

// Dry, gentle ground near the middle of the world, to put a player on.
TerraneStatus terrane_world_start(TerraneWorld world, TerraneVec2 *point);

// The name of a member of one of `TERRANE_LIST`. `count` includes the 0 that ends it.
TerraneStatus terrane_world_name(TerraneWorld world,
                                 uint32_t list,
                                 uint32_t number,
                                 char *buffer,
                                 uint32_t capacity,
                                 uint32_t *count);

// What its files left open and what was odd about them or its recipe, to show to whoever chose
// them. Each line starts with `note: ` or `warning: `, and names the recipe's key that settles it.
// `count` includes the 0 that ends the text.
TerraneStatus terrane_world_notes(TerraneWorld world,
                                  char *buffer,
                                  uint32_t capacity,
                                  uint32_t *count);

// Worlds with the same hash have the same ground and props, whatever their axes.
TerraneStatus terrane_world_hash(TerraneWorld world, uint64_t *hash);

// The same, but it fails if a source file of over 64 MiB has changed or gone, rather than leave it out.
TerraneStatus terrane_world_try_hash(TerraneWorld world,
                                     uint64_t *hash);

// The height at each of `count` points, loaded or not; NaN where there is no ground.
TerraneStatus terrane_world_heights(TerraneWorld world,
                                    const TerraneVec2 *points,
                                    uint32_t count,
                                    double *heights);

// All that is known of the ground at a point.
TerraneStatus terrane_world_ground(TerraneWorld world, TerraneVec2 point, TerraneGround *ground);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TERRANE_H */
