// Recast and Detour on a square of ground with props, a mesh on it, and areas of other costs.
//
// The first line names a job, `rebuild` or `paths`, and then has numbers:
// - the side in metres, the apron, the side of a tile and of a cell, and the numbers of props, triangles,
//   costs and queries;
// - the heights 1 m apart with that apron, and then the number of the cost at each of them;
// - each prop's x, y, z, radius and height, each triangle's corners, each cost, and each query's two ends.
//
// For each later line it prints the seconds that the job took, and the first time the ends of each leg too.
// `rebuild` builds again the tiles that the triangles touch and then answers the queries; `paths` only answers them.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

namespace {

// In metres.
constexpr float RADIUS = 0.4f, HEIGHT = 1.8f, STEP = 0.5f, CELL_HEIGHT = 0.1f;
constexpr int MAX_NODES = 65535, MAX_PATH = 4096;

struct Prop {
    float foot[3], radius, height;
};

struct Scene {
    int side, apron, tile;
    float cell;
    std::vector<float> heights, corners, costs, queries;
    std::vector<int> areas;
    std::vector<Prop> props;

    int sample(int x, int z) const { return (z + apron) * (side + 2 * apron + 1) + x + apron; }
};

void require(bool holds, const char* what) {
    if (!holds) {
        std::cerr << "Detour's side failed: " << what << "\n";
        std::exit(1);
    }
}

void rasterise(rcContext& context, const std::vector<float>& vertices, const std::vector<int>& triangles,
               rcHeightfield& field, int climb) {
    const int count = static_cast<int>(triangles.size() / 3), vertex_count = static_cast<int>(vertices.size() / 3);
    std::vector<unsigned char> areas(count);
    rcMarkWalkableTriangles(&context, 45, vertices.data(), vertex_count, triangles.data(), count, areas.data());
    require(rcRasterizeTriangles(&context, vertices.data(), vertex_count, triangles.data(), areas.data(), count, field,
                                 climb),
            "rasterising");
}

void build_tile(const Scene& scene, int column, int row, dtNavMesh& nav) {
    const int west = column * scene.tile, north = row * scene.tile;
    const int erosion = static_cast<int>(std::ceil(RADIUS / scene.cell)), border = erosion + 3;
    const int margin = static_cast<int>(std::ceil(border * scene.cell)), samples = scene.tile + 2 * margin + 1;
    const int headroom = static_cast<int>(std::lround(HEIGHT / CELL_HEIGHT));
    const int climb = static_cast<int>(std::lround(STEP / CELL_HEIGHT));
    require(margin < scene.apron, "the apron");
    std::vector<float> vertices;
    std::vector<int> triangles;
    for (int z = 0; z < samples; z++) {
        for (int x = 0; x < samples; x++) {
            const int at = z * samples + x, own_x = west - margin + x, own_z = north - margin + z;
            const float height = scene.heights[scene.sample(own_x, own_z)];
            vertices.insert(vertices.end(), {static_cast<float>(own_x), height, static_cast<float>(own_z)});
            if (x + 1 < samples && z + 1 < samples) {
                triangles.insert(triangles.end(), {at, at + samples, at + 1, at + 1, at + samples, at + samples + 1});
            }
        }
    }
    const int cells = static_cast<int>(scene.tile / scene.cell) + 2 * border;
    float low[3], high[3];
    rcCalcBounds(vertices.data(), samples * samples, low, high);
    low[0] = west - border * scene.cell, low[1] -= 3, low[2] = north - border * scene.cell;
    high[0] = low[0] + cells * scene.cell, high[1] += 12, high[2] = low[2] + cells * scene.cell;

    rcContext context(false);
    rcHeightfield field;
    require(rcCreateHeightfield(&context, field, cells, cells, low, high, scene.cell, CELL_HEIGHT), "the field");
    rasterise(context, vertices, triangles, field, climb);
    if (!scene.corners.empty()) {
        triangles.resize(scene.corners.size() / 3);
        for (size_t at = 0; at < triangles.size(); at++) triangles[at] = static_cast<int>(at);
        rasterise(context, scene.corners, triangles, field, climb);
        rcFilterLowHangingWalkableObstacles(&context, climb, field);
        rcFilterWalkableLowHeightSpans(&context, headroom, field);
    }
    rcCompactHeightfield compact;
    require(rcBuildCompactHeightfield(&context, headroom, climb, field, compact), "compacting");
    for (const Prop& prop : scene.props) {
        const float base[3] = {prop.foot[0], prop.foot[1] - 1, prop.foot[2]};
        if (base[0] > low[0] - 3 && base[0] < high[0] + 3 && base[2] > low[2] - 3 && base[2] < high[2] + 3) {
            rcMarkCylinderArea(&context, base, std::max(prop.radius, 0.75f * scene.cell), prop.height + 1, RC_NULL_AREA,
                               compact);
        }
    }
    require(rcErodeWalkableArea(&context, erosion, compact), "eroding");
    for (int at = 0; at < cells * cells; at++) {
        const int x = static_cast<int>(std::lround(low[0] + (at % cells + 0.5f) * scene.cell));
        const int z = static_cast<int>(std::lround(low[2] + (at / cells + 0.5f) * scene.cell));
        const rcCompactCell& own = compact.cells[at];
        for (int span = own.index; span < own.index + own.count; span++) {
            if (compact.areas[span] != RC_NULL_AREA) compact.areas[span] = 1 + scene.areas[scene.sample(x, z)];
        }
    }
    require(rcBuildDistanceField(&context, compact) && rcBuildRegions(&context, compact, border, 8, 400), "regions");
    rcContourSet contours;
    rcPolyMesh mesh;
    const int longest_edge = static_cast<int>(12 / scene.cell);
    require(rcBuildContours(&context, compact, 1.3f, longest_edge, contours), "contours");
    require(rcBuildPolyMesh(&context, contours, 6, mesh), "polygons");
    rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
    require(rcBuildPolyMeshDetail(&context, mesh, compact, 6 * scene.cell, 2 * CELL_HEIGHT, *detail), "detail");
    std::fill_n(mesh.flags, mesh.npolys, 1);

    dtNavMeshCreateParams made = {};
    made.verts = mesh.verts, made.vertCount = mesh.nverts, made.nvp = mesh.nvp;
    made.polys = mesh.polys, made.polyAreas = mesh.areas, made.polyFlags = mesh.flags, made.polyCount = mesh.npolys;
    made.detailMeshes = detail->meshes, made.detailVerts = detail->verts, made.detailVertsCount = detail->nverts;
    made.detailTris = detail->tris, made.detailTriCount = detail->ntris;
    made.walkableHeight = HEIGHT, made.walkableRadius = RADIUS, made.walkableClimb = STEP;
    made.tileX = column, made.tileY = row, made.cs = scene.cell, made.ch = CELL_HEIGHT, made.buildBvTree = true;
    rcVcopy(made.bmin, mesh.bmin);
    rcVcopy(made.bmax, mesh.bmax);
    unsigned char* data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&made, &data, &size), "the tile's data");
    rcFreePolyMeshDetail(detail);
    nav.removeTile(nav.getTileRefAt(column, row, 0), nullptr, nullptr);
    require(dtStatusSucceed(nav.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr)), "adding a tile");
}

// As seen from above. The corners go to `out`, if there is one.
double find_paths(const Scene& scene, const dtNavMeshQuery& query, const dtQueryFilter& filter, std::ostream* out) {
    static dtPolyRef corridor[MAX_PATH];
    static float corners[3 * MAX_PATH];
    const float reach[3] = {2, 1.5f, 2};
    double length = 0;
    for (size_t at = 0; at < scene.queries.size(); at += 6) {
        dtPolyRef ends[2];
        float points[2][3];
        for (int end = 0; end < 2; end++) {
            query.findNearestPoly(&scene.queries[at + 3 * end], reach, &filter, &ends[end], points[end]);
        }
        int count = 0, corner_count = 0;
        query.findPath(ends[0], ends[1], points[0], points[1], &filter, corridor, &count, MAX_PATH);
        // Its cells may close a door, which takes no time off a rebuild.
        require(count > 0 && (corridor[count - 1] == ends[1] || !scene.corners.empty()), "a goal was not reached");
        // Without the crossings between areas, the path would cut across dear ground.
        query.findStraightPath(points[0], points[1], corridor, count, corners, nullptr, nullptr, &corner_count, MAX_PATH,
                               DT_STRAIGHTPATH_AREA_CROSSINGS);
        for (int corner = 1; corner < corner_count; corner++) {
            const float *from = &corners[3 * corner - 3], *to = &corners[3 * corner];
            length += dtVdist2D(from, to);
            if (out) *out << ' ' << from[0] << ' ' << from[2] << ' ' << to[0] << ' ' << to[2];
        }
    }
    return length;
}

template <typename T> void read(std::vector<T>& values, size_t count) {
    values.resize(count);
    for (T& value : values) std::cin >> value;
}

}  // namespace

int main() {
    Scene scene;
    std::string job, line;
    size_t props, triangles, costs, queries;
    std::cin >> job >> scene.side >> scene.apron >> scene.tile >> scene.cell >> props >> triangles >> costs >> queries;
    const size_t pitch = scene.side + 2 * scene.apron + 1;
    read(scene.heights, pitch * pitch);
    read(scene.areas, pitch * pitch);
    scene.props.resize(props);
    for (Prop& own : scene.props) std::cin >> own.foot[0] >> own.foot[1] >> own.foot[2] >> own.radius >> own.height;
    read(scene.corners, 9 * triangles);
    read(scene.costs, costs);
    read(scene.queries, 6 * queries);
    require(static_cast<bool>(std::getline(std::cin, line)), "reading");

    const int tiles = scene.side / scene.tile;
    const float side = static_cast<float>(scene.tile);
    const dtNavMeshParams layout = {{0, 0, 0}, side, side, tiles * tiles, 4096};
    dtNavMesh nav;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    require(dtStatusSucceed(nav.init(&layout)) && dtStatusSucceed(query.init(&nav, MAX_NODES)), "starting");
    for (int at = 0; at < tiles * tiles; at++) build_tile(scene, at % tiles, at / tiles, nav);
    for (size_t area = 0; area < costs; area++) filter.setAreaCost(static_cast<int>(area) + 1, scene.costs[area]);
    float low[3] = {0, 0, 0}, high[3] = {-side, 0, -side};
    if (job == "rebuild") rcCalcBounds(scene.corners.data(), static_cast<int>(3 * triangles), low, high);

    // The first answer has the legs of its paths too.
    for (bool is_first = true; std::getline(std::cin, line); is_first = false) {
        const auto started = std::chrono::steady_clock::now();
        for (int row = static_cast<int>(low[2] / side); row * side <= high[2]; row++) {
            for (int column = static_cast<int>(low[0] / side); column * side <= high[0]; column++) {
                build_tile(scene, column, row, nav);
            }
        }
        require(find_paths(scene, query, filter, nullptr) > 0, "the paths' length");
        std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
        if (is_first) find_paths(scene, query, filter, &std::cout);
        std::cout << std::endl;
    }
}
