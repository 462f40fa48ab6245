// The ground: one grid lifted by each chunk's planes, and shaded for each pixel from finer ones.
// With VOLUME it is a piece of a tunnel or a cave, which is shaded the same as far as it is open ground.

#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}
#import bevy_terrane::{
    passes::to_clip,
    planes::{Chunk, blend, chunk_in, height_of, morph_at, normal_of, texel_of},
    scene::{bytes, clamping, drape, eye_distance, fine_planes, land_at, phase, scene, to_linear},
}
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#import bevy_terrane::passes::prepass_output
#else ifndef PREPASS_PIPELINE
#import bevy_terrane::{
    air::{absorption, clear_sky, to_camera},
    light::{graded, lit, matte, seen, to_viewer},
    surfaces::{FOREST_FLOOR, Ranking, SOIL, blended, blurred_noise, crags_at, footprint, litter, mottle, ranked},
}
#endif

struct Fragment {
    @builtin(position) @invariant pixel: vec4<f32>,
    // With the depth of the water over it.
    @location(0) place: vec4<f32>,
    // With how craggy it is.
    @location(1) normal: vec4<f32>,
    // In sRGB, with how much of it is turf.
    @location(2) @interpolate(perspective, centroid) colour: vec4<f32>,
    // In texels: its place in its own page, and in its parent's.
    @location(3) pages: vec4<f32>,
    // Its place in cells, how much its parent's page counts, and how much of the drape may show.
    @location(4) cells: vec4<f32>,
    // Its instance, the layer of each page plus one, and its level.
    @location(5) @interpolate(flat) numbers: vec4<u32>,
#ifdef NEARBY
    @location(6) first_weights: vec4<f32>,
    @location(7) last_weights: vec4<f32>,
    // How bare edits left it, how much textures show, and how sharply materials part.
    @location(8) near: vec3<f32>,
    // A byte for each slot of the chunk, and then for each of a wall.
    @location(9) @interpolate(flat) materials: vec3<u32>,
#endif
#ifdef VOLUME
    // In sRGB, with its share of the open ground.
    @location(10) @interpolate(perspective, centroid) wall_colour: vec4<f32>,
    // With how craggy it is.
    @location(11) wall_normal: vec4<f32>,
    @location(12) daylight: f32,
#ifdef NEARBY
    @location(13) wall_weights: vec4<f32>,
#endif
#endif
}

fn drape_uv(place: vec3<f32>) -> vec2<f32> {
    return (place.xz - scene.drape.xy) * scene.drape.zw;
}

// A place of a chunk in texels of a page, and the page's layer plus one. See fine.rs.
fn in_page(page: u32, cells: vec2<f32>) -> vec3<f32> {
    let counts = vec2<u32>(scene.fine.yz);
    let slot = (page & 1023u) - 1u;
    let within = (vec2<f32>(vec2(page >> 14u, page >> 23u) & vec2(511u)) + cells / 64.0) / f32(1u << ((page >> 10u) & 15u));
    let corner = vec2<f32>(vec2(slot % counts.x * 2u, slot / counts.x % counts.y)) * scene.fine.x;
    return select(vec3(0.0), vec3(corner + 0.5 + within * (scene.fine.x - 1.0), f32(slot / (counts.x * counts.y) + 1u)), page != 0u);
}

// What a chunk has at a vertex, or between three.
struct Sample {
    // Its own height, and that of the water over it less that.
    heights: vec2<f32>,
    normal: vec4<f32>,
    colour: vec4<f32>,
    first_weights: vec4<f32>,
    last_weights: vec4<f32>,
    bare: f32,
}

// A parent's page has all the detail of the finest chunks, which then have nothing to blur towards.
fn blur_of(chunk: Chunk, share: f32) -> f32 {
    return select(share, 0.0, chunk.level == 0u && chunk.row.z != 0u);
}

fn sample_of(chunk: Chunk, at: vec2<u32>, share: f32) -> Sample {
    let first = texel_of(chunk, at, 0u);
    let second = texel_of(chunk, at, 1u);
    let height = height_of(first, share);
    let blur = blur_of(chunk, share);
    let colour = bytes(second.z);
    let rest = bytes(second.w);
    let depth = f32(bitcast<i32>(first.w) >> 16u) / 256.0;
    return Sample(
        vec2(height, depth + select(0.0, bitcast<f32>(first.x) - height, depth > -128.0)),
        vec4(mix(normal_of(bytes(first.w).xy), normal_of(rest.xy), blur), colour.a),
        vec4(mix(bytes(first.z).rgb, colour.rgb, blur), rest.w),
        bytes(second.x),
        bytes(second.y),
        rest.z,
    );
}

// A vertex at a place in cells, which has morphed by `share`.
fn placed(instance: u32, chunk: Chunk, cells: vec2<f32>, share: f32, ground: Sample) -> Fragment {
    let place = (get_world_from_local(instance) * vec4(cells.x * chunk.cell, ground.heights.x, cells.y * chunk.cell, 1.0)).xyz;
    let within = clamp(cells, vec2(0.0), vec2(64.0));
    let own = in_page(chunk.row.y, within);
    let parent = in_page(chunk.row.z, within);

    var out: Fragment;
    out.pixel = to_clip(place);
    out.place = vec4(place, ground.heights.y);
    out.normal = ground.normal;
    out.colour = ground.colour;
    out.pages = vec4(own.xy, parent.xy);
    out.cells = vec4(cells, select(max(share, 1.0 - bytes(chunk.row.w).x), 0.0, chunk.row.y == chunk.row.z), 1.0);
    out.numbers = vec4(instance, u32(own.z), u32(parent.z), chunk.level);
#ifdef NEARBY
    out.first_weights = ground.first_weights;
    out.last_weights = ground.last_weights;
    out.near = vec3(ground.bare, 1.0 - share * f32((chunk.row.w >> 8u) & 1u), select(0.0, 1.0 - share, chunk.level == 0u));
    out.materials = vec3(chunk.materials, 0u);
#endif
#ifdef DRAPE
    if scene.drape_kind.y > 0.0 {
        // Blurred as the vertex's colour is. Where the two still differ, the ground was painted.
        let level = log2(f32(textureDimensions(drape).x) * scene.drape.z * chunk.cell) + blur_of(chunk, share);
        let picture = textureSampleLevel(drape, clamping, drape_uv(place), 0, level);
        out.cells.w = 1.0 - smoothstep(0.1, 0.25, distance(sqrt(picture.rgb), sqrt(to_linear(out.colour.rgb))));
    }
#endif
    return out;
}

#ifdef VOLUME
// On the chunk's triangles.
fn sample_between(chunk: Chunk, cells: vec2<f32>, share: f32) -> Sample {
    let cell = vec2<u32>(clamp(cells, vec2(0.0), vec2(63.0)));
    let offset = saturate(cells - vec2<f32>(cell));
    let is_far = offset.x + offset.y > 1.0;
    let shares = select(vec3(offset, 1.0 - offset.x - offset.y), vec3(1.0 - offset.yx, offset.x + offset.y - 1.0), is_far);
    let east = sample_of(chunk, cell + vec2(1u, 0u), share);
    let south = sample_of(chunk, cell + vec2(0u, 1u), share);
    let third = sample_of(chunk, cell + u32(is_far), share);
    return Sample(
        mat3x2(east.heights, south.heights, third.heights) * shares,
        mat3x4(east.normal, south.normal, third.normal) * shares,
        mat3x4(east.colour, south.colour, third.colour) * shares,
        mat3x4(east.first_weights, south.first_weights, third.first_weights) * shares,
        mat3x4(east.last_weights, south.last_weights, third.last_weights) * shares,
        dot(vec3(east.bare, south.bare, third.bare), shares),
    );
}

// See volumes.rs, and the library's `WallVertices`.
@vertex
fn vertex(
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) parent_height: f32,
    @location(3) colour: vec4<f32>,
    @location(4) surfaces: u32,
    @location(5) weights: vec4<f32>,
    @location(6) traits: vec4<f32>,
) -> Fragment {
    let chunk = chunk_in(get_tag(instance));
    // The rim must have the very bits of the chunk's own vertices.
    let rough = position.xz / chunk.cell;
    let cells = select(rough, round(rough), abs(rough - round(rough)) < vec2(1e-4));
    let share = morph_at(chunk, cells);
    var ground = sample_between(chunk, cells, share);
    // Water soaks only what lies open to it.
    let is_open = traits.x > 0.5 || (ground.heights.y > 0.0 && traits.y > 0.5);
    ground.heights = vec2(blend(position.y, parent_height, share), select(-2.0, ground.heights.y, is_open));
    var out = placed(instance, chunk, cells, share, ground);
    out.wall_colour = vec4(colour.rgb, traits.x);
    out.wall_normal = vec4(normal, traits.z);
    out.daylight = traits.y;
#ifdef NEARBY
    out.wall_weights = weights;
    out.materials.z = surfaces;
#endif
    return out;
}
#else
// See grids.rs.
@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(0) grid: vec3<f32>) -> Fragment {
    let chunk = chunk_in(get_tag(instance));
    let share = morph_at(chunk, grid.xz);
    return placed(instance, chunk, grid.xz, share, sample_of(chunk, vec2(u32(grid.y) % 65u, u32(grid.y) / 65u), share));
}
#endif

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: Fragment) -> FragmentOutput {
#ifdef VOLUME
    return prepass_output(in.place.xyz, in.wall_normal.xyz, in.numbers.x);
#else
    return prepass_output(in.place.xyz, in.normal.xyz, in.numbers.x);
#endif
}
#else ifndef PREPASS_PIPELINE

struct Shading {
    // In sRGB, with how much water shows that is too narrow for the mesh.
    colour: vec4<f32>,
    // With how much of the sky it sees.
    normal: vec4<f32>,
}

// From the pages where there are any, and where their texels are not too small for the pixels.
fn shading(in: Fragment) -> Shading {
    let coarse = Shading(vec4(in.colour.rgb, 0.0), vec4(in.normal.xyz, 1.0));
    let texel = 1.0 / vec2<f32>(textureDimensions(fine_planes));
    let spans = sqrt(length(dpdx(in.pages.xy)) * length(dpdy(in.pages.xy)));
    let sharp = 1.0 - smoothstep(2.0, 5.0, spans);
    let shares = vec2(1.0 - in.cells.z, in.cells.z) * vec2<f32>(in.numbers.yz > vec2(0u)) * sharp;
    var sum = Shading(coarse.colour * (1.0 - shares.x - shares.y), coarse.normal * (1.0 - shares.x - shares.y));
    for (var page = u32(shares.x <= 0.0); page < 1u + u32(shares.y > 0.0); page++) {
        let uv = select(in.pages.xy, in.pages.zw, page == 1u) * texel;
        let layer = i32(select(in.numbers.y, in.numbers.z, page == 1u)) - 1;
        let share = select(shares.x, shares.y, page == 1u);
        let relief = textureSampleLevel(fine_planes, clamping, uv + vec2(scene.fine.x * texel.x, 0.0), layer, 0.0);
        sum.colour += share * textureSampleLevel(fine_planes, clamping, uv, layer, 0.0);
        sum.normal += share * vec4(normal_of(relief.xy), clamp(2.0 * relief.z, 0.65, 1.12));
    }
    return sum;
}

// How much of a pixel the edges of the cells' triangles cover.
fn wire(cell: vec2<f32>) -> f32 {
    let lines = vec3(cell, cell.x + cell.y);
    let width = max(fwidth(lines), vec3(1e-6));
    let pixels = abs(lines - round(lines)) / width;
    let rim = (32.0 - abs(cell - 32.0)) / width.xy;
    let inner = saturate(1.0 - min(pixels.x, min(pixels.y, pixels.z)));
    // Cells of under a few pixels would be all edge. A chunk's rim is drawn at any distance.
    let fade = 1.0 - smoothstep(0.2, 0.7, min(width.x, width.y));
    return max(0.7 * inner * fade, saturate(1.5 - min(rim.x, rim.y)));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let place = in.place.xyz;
    var base = shading(in);
    // The normal of its triangles, with how craggy it is.
    var face = in.normal;
#ifdef VOLUME
    // A wall's colour and normal are already blended into the ground's, by that share.
    let ground_share = saturate(in.wall_colour.a);
    let exact = ground_share * ground_share;
    let wall = (1.0 - ground_share) * (1.0 - exact);
    let daylight = saturate(in.daylight);
    base.colour = mix(vec4(in.wall_colour.rgb, 0.0), base.colour, max(exact, 1.0 - scene.look.z));
    base.normal = mix(vec4(in.wall_normal.xyz, 1.0), base.normal, exact);
    // Grit settles on the floor of a cave.
    let gritty = smoothstep(0.75, 0.93, normalize(in.wall_normal.xyz).y) * (1.0 - smoothstep(0.5, 1.0, daylight));
    face = vec4(mix(in.wall_normal.xyz, face.xyz, exact), mix(face.w, in.wall_normal.w * (1.0 - 0.85 * gritty), wall));
#else
    let wall = 0.0;
#endif
    let normal = normalize(base.normal.xyz);
    let land = land_at(place.xz);
    let at = footprint(place, normal);
    // Sheared by height, so that it does not streak down a cliff.
    let on_map = at.place.xz + vec2(1.0, -1.0) * at.place.y;
    let small = blurred_noise(at, on_map, 64.0);
    let large = blurred_noise(at, on_map.yx, 1024.0);
#ifdef NEARBY
    let tiny = (blurred_noise(at, on_map.yx, 16.0) - 0.5) * saturate(in.near.y);
#else
    let tiny = vec4(0.0);
#endif
    var colour = to_linear(saturate(base.colour.rgb));
    var detail = scene.look.x * scene.look.w;
#ifdef DRAPE
    if scene.drape_kind.x > 0.0 {
        let uv = drape_uv(place);
        let picture = textureSample(drape, clamping, uv, 0);
        let cover = picture.a * in.cells.w * (1.0 - wall) * f32(all(uv == saturate(uv)));
        colour = mix(colour, picture.rgb, cover);
        detail *= 1.0 - 0.6 * cover;
    }
#endif
    let turf = saturate(in.colour.a) * (1.0 - wall);
    let leaves = litter(land.canopy, small) * turf * scene.look.w * scene.look.z;
    // Snow is left as white as it is.
    colour *= mix(vec3(1.0), mix(mottle(small, large, turf), vec3(1.1), colour.b) * (1.0 + (0.2 + 0.5 * turf) * tiny.r), detail);
    colour = mix(colour, vec3(0.75, 0.85, 0.78) * scene.surfaces[FOREST_FLOOR].colour.rgb, leaves * detail);

    let craggy = saturate(face.w) * detail;
    var crags = vec4(0.0);
    if craggy > 0.0 {
        crags = crags_at(at, 1.0, vec2(0.55, 0.1) * large.g);
    }
    colour *= mix(1.0, 1.25 * crags.w * crags.w, smoothstep(0.2, 0.8, craggy));
#ifdef VOLUME
    // A wall is seen from a few metres, so it has ledges and cracks of that size too.
    let hewn = craggy * wall;
    var ledges = vec4(0.0);
    if hewn > 0.0 {
        ledges = crags_at(at, 12.0, 0.25 * small.gg);
    }
    colour *= mix(1.0, 1.25 * ledges.w * ledges.w, 0.8 * hewn);
    crags = vec4(crags.xyz * (1.0 - 0.6 * wall) + 0.55 * ledges.xyz * wall, crags.w);
#endif
    // Tussocks and hummocks, for the distance at which textures are too fine to see.
    let lumps = (0.55 * tiny.zw + 0.4 * (small.zw - 0.5)) * (0.12 + 0.88 * turf) * detail;
    var tilt = 1.5 * crags.xyz * craggy + vec3(lumps.x, 0.0, lumps.y);
    var point = matte(in.pixel, in.numbers.x, place, normalize(face.xyz), colour);
    point.openness = land.openness * base.normal.w;
    var height = 0.5;
#ifdef NEARBY
    let bare = saturate(in.near.x);
    var best = ranked(Ranking(vec3(leaves, 0.0, 0.0), vec2(FOREST_FLOOR)), bare * (1.0 - wall), SOIL);
    let first = in.first_weights * (1.0 - leaves) * (1.0 - bare) * (1.0 - wall);
    let last = in.last_weights * (1.0 - leaves) * (1.0 - bare) * (1.0 - wall);
    best = ranked(ranked(best, first.x, in.materials.x & 63u), first.y, (in.materials.x >> 8u) & 63u);
    best = ranked(ranked(best, first.z, (in.materials.x >> 16u) & 63u), first.w, (in.materials.x >> 24u) & 63u);
    best = ranked(ranked(best, last.x, in.materials.y & 63u), last.y, (in.materials.y >> 8u) & 63u);
    best = ranked(ranked(best, last.z, (in.materials.y >> 16u) & 63u), last.w, (in.materials.y >> 24u) & 63u);
#ifdef VOLUME
    let walls = in.wall_weights * wall * (1.0 - 0.7 * gritty);
    best = ranked(best, 0.7 * gritty * wall, SOIL);
    best = ranked(ranked(best, walls.x, in.materials.z & 127u), walls.y, (in.materials.z >> 8u) & 127u);
    best = ranked(ranked(best, walls.z, (in.materials.z >> 16u) & 127u), walls.w, (in.materials.z >> 24u) & 127u);
#endif
    let texel = blended(at, best, 9.0 * small.g, saturate(in.near.z) * (1.0 - 0.4 * wall));
    let near = saturate(in.near.y) * detail;
    colour *= mix(vec3(1.0), texel.shade, near);
    // Blades shade the ground between them.
    colour *= 1.0 - 0.4 * (turf - leaves) * scene.cover.w * (1.0 - smoothstep(0.1, 0.6, eye_distance(place, vec3(1.0)) / scene.cover.y));
    // Grain, for where a texel is larger than a pixel. Under water it is the nets of light that ripples throw.
    let own = saturate(in.near.z) * scene.surfaces[best.numbers.x].layer.y * f32(in.place.w <= 0.0);
    let swirl = 0.12 * sin(phase(0.2) + 9.0 * tiny.zw + 2.0 * at.place.zx);
    let grain = blurred_noise(at, on_map + swirl * f32(in.place.w > 0.0), select(0.5, 4.0, in.place.w > 0.0)) - 0.5;
    colour *= 1.0 + saturate(in.place.w * 3.0) * saturate(in.near.z) * (pow(saturate(1.0 - 7.0 * abs(grain.g)), 3.0) - 0.25);
    colour *= 1.0 + 0.5 * grain.r * near * own * (1.0 - colour.b);
    tilt += (texel.tilt + 0.4 * vec3(grain.z, 0.0, grain.w) * own) * near;
    // Within reach, rock has the same faces again in small.
    let chipped = craggy * own * (1.0 - smoothstep(0.004, 0.02, at.blur));
    if chipped > 0.0 {
        let chips = crags_at(at, 112.0, 0.3 * tiny.yy);
        colour *= mix(1.0, 1.3 * chips.w * chips.w, chipped);
        tilt += 0.7 * chips.xyz * chipped;
    }
    height = mix(height, texel.height, near);
    point.roughness = mix(point.roughness, texel.roughness, near);
    point.openness *= mix(1.0, texel.openness, 0.6 * near);
#endif

    // Water soaks its banks, and takes the red from its bed.
    let depth = in.place.w;
    let wet = smoothstep(-0.3, -0.08, depth + 0.25 * (0.5 - height) + 0.3 * (small.r - 0.5)) * (1.0 - 0.8 * turf) * scene.look.z;
    colour *= (1.0 - 0.42 * wet) * exp(-absorption() * max(depth, 0.0) * 1.6);
    point.reflectance = mix(0.02, 0.003, turf);
    point.roughness = mix(point.roughness, 0.52, wet * f32(depth < 0.0));
    if scene.look.y > 0.0 {
        colour *= 1.0 - 0.92 * wire(in.cells.xy);
    }

    let narrows = base.colour.a * (1.0 - smoothstep(-0.05, 0.15, depth)) * f32(in.numbers.w > 0u);
    let canopy = land.canopy * scene.look.z;
    // From afar and from the side, a wood shows its shade and little of its floor.
    colour *= 1.0 - 0.6 * sqrt(canopy) * smoothstep(0.15, 0.8, eye_distance(place, vec3(1.0)) / scene.forest.x);
    point.colour = saturate(mix(colour, 0.7 * scene.water.rgb, narrows));
    point.normal = normalize(normal + tilt - normal * dot(normal, tilt));
    // Hollows also light each other.
    point.openness = mix(1.0, point.openness, 0.75) * (1.0 - 0.1 * canopy);
    point.sunlit = land.sunlit.x;
    // A low sun throws longer shadows.
    point.unshaded = pow(1.0 - 0.95 * canopy, 1.0 / max(scene.light.y, 0.3));
#ifdef VOLUME
    // Where there are shadow maps, they say how far in the sun shines.
    point.sunlit *= smoothstep(0.02, 0.25, daylight);
    point.unshaded *= daylight * daylight;
    point.openness *= daylight * (0.4 + 0.6 * daylight);
    point.outdoors = daylight * daylight;
#endif
    let mirrored = reflect(-to_viewer(place), vec3(0.0, 1.0, 0.0));
    let light = mix(lit(point), clear_sky(mirrored), narrows * 0.5 * pow(1.0 - saturate(mirrored.y), 4.0));
#ifdef VOLUME
    // No sun lights the haze in a cave.
    let hazy = max(daylight, smoothstep(60.0, 150.0, eye_distance(place, vec3(1.0))));
    return graded(vec4(mix(light, to_camera(light, place), hazy), 1.0), place, in.pixel);
#else
    return seen(vec4(light, 1.0), place, in.pixel);
#endif
}
#endif
