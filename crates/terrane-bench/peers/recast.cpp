// Recast's usual steps for each 32 m tile of a square of ground, with cells of 0.5 m.
//
// The first line has the side in metres, the apron, the walker's radius and the number of props, then
// the heights 1 m apart with that apron, then each prop's x, y, z, radius and height. For each later
// line it builds all the tiles, and prints the seconds that took.

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include <recastnavigation/Recast.h>

namespace {

constexpr int TILE_METRES = 32;
constexpr float CELL = 0.5f, CELL_HEIGHT = 0.2f;
// In cell heights: 2 m of headroom, and a step that takes a slope of 45 degrees along a diagonal.
constexpr int HEADROOM = 10, CLIMB = 4;

struct Prop {
    float foot[3], radius, height;
};

struct Ground {
    int side, apron;
    float radius;
    std::vector<float> heights;
    std::vector<Prop> props;
};

void require(bool holds) {
    if (!holds) {
        std::cerr << "Recast failed\n";
        std::exit(1);
    }
}

// Gives the number of polygons.
int build_tile(const Ground& ground, int west, int north) {
    const int erosion = static_cast<int>(std::ceil(ground.radius / CELL)), border = erosion + 3;
    const int margin = static_cast<int>(std::ceil(border * CELL)), samples = TILE_METRES + 2 * margin + 1;
    require(margin <= ground.apron);
    std::vector<float> vertices;
    std::vector<int> triangles;
    for (int row = 0; row < samples; row++) {
        for (int column = 0; column < samples; column++) {
            const int x = west - margin + column, z = north - margin + row, at = row * samples + column;
            const int pitch = ground.side + 2 * ground.apron + 1;
            const float height = ground.heights[(z + ground.apron) * pitch + x + ground.apron];
            vertices.insert(vertices.end(), {static_cast<float>(x), height, static_cast<float>(z)});
            if (column + 1 < samples && row + 1 < samples) {
                triangles.insert(triangles.end(), {at, at + samples, at + 1, at + 1, at + samples, at + samples + 1});
            }
        }
    }
    const int vertex_count = samples * samples, count = static_cast<int>(triangles.size() / 3);
    const int cells = static_cast<int>(TILE_METRES / CELL) + 2 * border;
    float low[3], high[3];
    rcCalcBounds(vertices.data(), vertex_count, low, high);
    low[0] = west - border * CELL, low[2] = north - border * CELL;
    high[0] = low[0] + cells * CELL, high[1] += 2, high[2] = low[2] + cells * CELL;

    rcContext context(false);
    rcHeightfield field;
    std::vector<unsigned char> areas(count);
    require(rcCreateHeightfield(&context, field, cells, cells, low, high, CELL, CELL_HEIGHT));
    rcMarkWalkableTriangles(&context, 45, vertices.data(), vertex_count, triangles.data(), count, areas.data());
    require(rcRasterizeTriangles(&context, vertices.data(), vertex_count, triangles.data(), areas.data(), count, field, CLIMB));

    rcCompactHeightfield compact;
    require(rcBuildCompactHeightfield(&context, HEADROOM, CLIMB, field, compact));
    for (const Prop& prop : ground.props) {
        const float base[3] = {prop.foot[0], prop.foot[1] - 1, prop.foot[2]};
        if (base[0] > low[0] - 3 && base[0] < high[0] + 3 && base[2] > low[2] - 3 && base[2] < high[2] + 3) {
            rcMarkCylinderArea(&context, base, prop.radius, prop.height + 1, RC_NULL_AREA, compact);
        }
    }
    require(rcErodeWalkableArea(&context, erosion, compact));
    require(rcBuildDistanceField(&context, compact) && rcBuildRegions(&context, compact, border, 64, 400));

    rcContourSet contours;
    rcPolyMesh mesh;
    require(rcBuildContours(&context, compact, 1.3f, 24, contours) && rcBuildPolyMesh(&context, contours, 6, mesh));
    rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
    require(rcBuildPolyMeshDetail(&context, mesh, compact, 6 * CELL, CELL_HEIGHT, *detail));
    rcFreePolyMeshDetail(detail);
    return mesh.npolys;
}

}  // namespace

int main() {
    Ground ground;
    size_t prop_count;
    std::cin >> ground.side >> ground.apron >> ground.radius >> prop_count;
    const size_t pitch = ground.side + 2 * ground.apron + 1;
    ground.heights.resize(pitch * pitch);
    ground.props.resize(prop_count);
    for (float& height : ground.heights) std::cin >> height;
    for (Prop& own : ground.props) std::cin >> own.foot[0] >> own.foot[1] >> own.foot[2] >> own.radius >> own.height;
    std::string line;
    require(static_cast<bool>(std::getline(std::cin, line)));
    while (std::getline(std::cin, line)) {
        const auto started = std::chrono::steady_clock::now();
        int polygons = 0;
        for (int north = 0; north < ground.side; north += TILE_METRES) {
            for (int west = 0; west < ground.side; west += TILE_METRES) polygons += build_tile(ground, west, north);
        }
        require(polygons > 0);
        std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count() << std::endl;
    }
}
