// Blades and flowers, stood on a chunk's triangles. See cover.rs, and the library's `cover_mesh`.

#import bevy_pbr::{mesh_functions::{get_tag, get_world_from_local}, mesh_view_bindings::view}
#import bevy_terrane::{
    passes::{NOWHERE, to_clip},
    planes::{chunk_in, height_of, morph_at, normal_of, texel_of},
    scene::{TAU, bytes, draws, eye_distance, gust, land_at, noise_at, phase, scene, to_linear},
    surfaces::{litter, mottle},
}
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#import bevy_terrane::passes::prepass_output
#else ifndef PREPASS_PIPELINE
#import bevy_terrane::light::{lit, matte, seen}
#endif

// In metres: the usual height of a blade, and half its width where there are 100 on a square metre.
const HEIGHT: f32 = 0.4;
const WIDTH: f32 = 0.0105;

struct Fragment {
    @builtin(position) @invariant pixel: vec4<f32>,
    // With how much of the sun it sees past the mountains.
    @location(0) place: vec4<f32>,
    // With how much of it past trees.
    @location(1) normal: vec4<f32>,
    // With how much of the sky it sees.
    @location(2) @interpolate(perspective, centroid) colour: vec4<f32>,
    @location(3) @interpolate(flat) instance: u32,
}

fn petals(choice: f32) -> vec3<f32> {
    let warm = select(vec3(0.8, 0.55, 0.02), vec3(0.62, 0.05, 0.03), choice > 0.66);
    return select(select(vec3(0.8, 0.8, 0.74), vec3(0.26, 0.18, 0.62), choice < 0.36), warm, choice > 0.52);
}

@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(0) blade: vec3<f32>, @location(1) corner: f32) -> Fragment {
    let model = get_world_from_local(instance);
    let tag = get_tag(instance);
    let chunk = chunk_in(tag & 65535u);
    let side = model[0].x;
    // Each square shifts the same blades by its own amount.
    let square = vec2<u32>(round(model[3].xz + scene.offset.xz + 8192.0)) & vec2(8191u);
    let seed = square.x + 8192u * square.y;
    let within = fract(blade.xz + draws(seed).xy);
    let own = draws(seed + 7919u * u32(blade.y * 65536.0));
    let more = draws(seed + 104729u * u32(blade.y * 65536.0) + 1u);

    let cells = (vec2<f32>(vec2(tag >> 16u, tag >> 24u) & vec2(255u)) + within) * side / chunk.cell;
    let cell = min(vec2<u32>(cells), vec2(63u));
    let offset = cells - vec2<f32>(cell);
    // The triangle's corners: north-east, south-west, and one of the other two.
    let is_far = offset.x + offset.y > 1.0;
    let shares = select(vec3(offset, 1.0 - offset.x - offset.y), vec3(1.0 - offset.yx, offset.x + offset.y - 1.0), is_far);
    let east = texel_of(chunk, cell + vec2(1u, 0u), 0u);
    let south = texel_of(chunk, cell + vec2(0u, 1u), 0u);
    let third = texel_of(chunk, cell + u32(is_far), 0u);
    let morph = morph_at(chunk, cells);
    let ground = mat3x4(bytes(east.z), bytes(south.z), bytes(third.z)) * shares;
    let height = dot(shares, vec3(height_of(east, morph), height_of(south, morph), height_of(third, morph)));
    let root = (model * vec4(within.x, height / side, within.y, 1.0)).xyz;

    let on_map = root.xz + scene.offset.xz + vec2(1.0, -1.0) * (root.y + scene.offset.y);
    let small = noise_at(on_map, 64.0);
    let clump = noise_at(on_map, 8.0);
    let land = land_at(root.xz);
    let away = eye_distance(root, vec3(1.0));
    // The share of the blades that are left at this distance. Those are wider, to cover as much.
    let left = pow(scene.cover.x / away * side / 8.0, 2.0);
    let kept = min(left, 1.0);
    let leaves = litter(land.canopy, small);
    let thick = smoothstep(0.3, 1.0, ground.a) * (1.0 - 0.97 * leaves + leaves * smoothstep(0.56, 0.66, clump.g));
    let size = (1.0 - smoothstep(0.7, 1.0, blade.y / left)) * (1.0 - smoothstep(0.55, 1.0, away / scene.cover.y)) * smoothstep(0.0, 0.1, thick - 0.9 * own.x);
    let spacing = side / sqrt(scene.cover.z * kept);
    let is_flower = more.x < 0.06 * smoothstep(0.52, 0.68, noise_at(on_map.yx, 128.0).r) * ground.a * ground.a * sqrt(kept) * (1.0 - leaves) + 0.002 * kept;

    let row = u32(corner) / 2u;
    let row_mask = vec4<f32>(vec4(row) == vec4(0u, 1u, 2u, 3u));
    let along = dot(row_mask, select(vec4(0.0, 0.42, 0.76, 1.0), vec4(0.0, 0.945, 0.975, 1.0), is_flower));
    let width = dot(row_mask, select(vec4(0.9, 1.0, 0.65, 0.0), vec4(0.3, 0.25, 1.5, 0.0), is_flower)) * WIDTH * spacing * 10.0 * (1.0 + leaves * f32(!is_flower));
    let vigour = (0.7 + 0.6 * smoothstep(0.3, 0.7, small.g)) * (0.4 + 1.2 * clump.g) * (0.6 + 0.4 * thick);
    let tall = HEIGHT * vigour * select(0.45 + 0.85 * own.y * own.y, 1.15 + 0.3 * own.y, is_flower) * size;
    let heading = vec2(cos(TAU * own.z), sin(TAU * own.z));
    let blown = gust(root.xz) * (1.0 + 0.35 * sin(phase(0.9) + TAU * own.w - 0.8 * dot(root.xz, scene.wind.xy)));
    let lean = (heading * (0.15 + (0.7 + 1.3 * leaves) * more.y) + 3.0 * (clump.zw - 0.5)) * select(1.0, 0.25, is_flower) + scene.wind.xy * blown * 0.8;
    let spine = normalize(vec3(lean.x * along, 1.0, lean.y * along)) * along * tall;
    // Turned partly to the camera, so that none is seen edge on.
    let facing = normalize(view.world_position.xz - root.xz + vec2(1e-4, 0.0));
    let front = normalize(facing + heading * select(0.8, 0.2, is_flower));
    let place = root + spine + vec3(front.y, 0.0, -front.x) * width * size * (2.0 * (corner % 2.0) - 1.0) - vec3(0.0, 0.01, 0.0);

    // Far blades have the ground's own colour and normal, so that they leave no edge where they end.
    let near = 1.0 - smoothstep(0.15, 1.0, away / scene.cover.y);
    let tone = mix(vec3(0.4, 0.47, 0.35), vec3(1.3, 1.24, 0.9), along) * (0.8 + 0.4 * more.z);
    let straw = select(vec3(1.0), vec3(1.65, 1.2, 1.5), more.w > 0.95);
    let colour = to_linear(ground.rgb) * mottle(small, noise_at(on_map.yx, 1024.0), 1.0) * mix(vec3(1.0), tone * straw, near);
    let normal = normal_of(bytes(third.w).xy) + vec3(heading.x, 0.0, heading.y) * 0.45 * near;

    var out: Fragment;
    out.pixel = select(to_clip(place), NOWHERE, size <= 0.0);
    out.place = vec4(place, land.sunlit.x);
    out.normal = vec4(normal, pow(1.0 - 0.95 * land.canopy, 1.0 / max(scene.light.y, 0.3)));
    let openness = land.openness * (1.0 - 0.1 * land.canopy) * mix(1.0, 0.55 + 0.45 * along, near);
    out.colour = vec4(select(colour, petals(noise_at(on_map, 256.0).g + 0.25 * (own.w - 0.5)), is_flower && row > 1u), openness);
    out.instance = instance;
    return out;
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: Fragment) -> FragmentOutput {
    return prepass_output(in.place.xyz, in.normal.xyz, in.instance);
}
#else ifndef PREPASS_PIPELINE
@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    var point = matte(in.pixel, in.instance, in.place.xyz, normalize(in.normal.xyz), saturate(in.colour.rgb));
    point.openness = in.colour.a;
    point.sunlit = saturate(in.place.w);
    point.unshaded = saturate(in.normal.w);
    point.leafiness = 0.6;
    return seen(vec4(lit(point), 1.0), in.place.xyz, in.pixel);
}
#endif
