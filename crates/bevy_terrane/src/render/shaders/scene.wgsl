// What every material reads. Places are in Bevy's space, lengths in metres, and colours linear.
#define_import_path bevy_terrane::scene

struct Surface {
    // What multiplies its texture, and its repeats in a metre.
    gain: vec4<f32>,
    // Its usual colour, and its roughness.
    colour: vec4<f32>,
    // Its layer, and whether it may be shuffled.
    layer: vec4<f32>,
}

// See the library's `Scene`.
struct Scene {
    offset: vec4<f32>,
    wind: vec4<f32>,
    drift: vec4<f32>,
    eyes: array<vec4<f32>, 4>,
    look: vec4<f32>,
    drape: vec4<f32>,
    drape_kind: vec4<f32>,
    water: vec4<f32>,
    fine: vec4<f32>,
    forest: vec4<f32>,
    cover: vec4<f32>,
    land: vec4<f32>,
    land_levels: array<vec4<f32>, 8>,
    light: vec4<f32>,
    sun: vec4<f32>,
    zenith: vec4<f32>,
    horizon: array<vec4<f32>, 2>,
    glow: vec4<f32>,
    clouds: vec4<f32>,
    surfaces: array<Surface, 68>,
    kinds: array<vec4<f32>, 272>,
    impostors: array<vec4<f32>, 64>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> scene: Scene;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var repeating: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var clamping: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var chunk_planes: texture_2d_array<u32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var chunk_table: texture_2d_array<u32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var fine_planes: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var land_light: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var skyline: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(8) var noise: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(9) var drape: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var colours: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(11) var details: texture_2d_array<f32>;

const TAU: f32 = 6.2831853;

// WebGL2 has no built-in for this.
fn bytes(word: u32) -> vec4<f32> {
    return vec4<f32>((vec4(word) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
}

fn to_linear(colour: vec3<f32>) -> vec3<f32> {
    return colour * (colour * (colour * 0.305306 + 0.682171) + 0.012523);
}

// Four numbers from 0 to 1.
fn draws(seed: u32) -> vec4<f32> {
    var bits = (seed ^ (seed >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return bytes(bits ^ (bits >> 16u));
}

// From 0 to under 1 for each pixel. It has no pattern, so among leaves it passes for more of them.
fn dither(pixel: vec2<f32>) -> f32 {
    return 0.998 * draws(u32(pixel.x) + 40503u * u32(pixel.y)).y;
}

// Noise that repeats in `period` metres, which must divide 8192. See the library's `noise`.
fn noise_at(place: vec2<f32>, period: f32) -> vec4<f32> {
    return textureSampleLevel(noise, repeating, place / period, 0, 0.0);
}

// To the nearest eye. `axes` picks those that count.
fn eye_distance(place: vec3<f32>, axes: vec3<f32>) -> f32 {
    let first = min(length((scene.eyes[0].xyz - place) * axes), length((scene.eyes[1].xyz - place) * axes));
    return min(first, min(length((scene.eyes[2].xyz - place) * axes), length((scene.eyes[3].xyz - place) * axes)));
}

// A phase that goes round about `rate` times a second, and does not jump when the time starts again.
fn phase(rate: f32) -> f32 {
    return TAU * fract(scene.offset.w * round(rate * 1024.0) / 1024.0);
}

// How hard the wind blows at a place: about 1 in a stiff breeze.
fn gust(place: vec2<f32>) -> f32 {
    return min(scene.wind.z / 6.0, 2.0) * smoothstep(0.15, 0.85, noise_at(place + scene.drift.xy, 128.0).g);
}

// What a tree's leaves are multiplied by, so that no two are alike. Its impostor has the same heading.
fn tree_tint(heading: vec2<f32>) -> vec3<f32> {
    let turned = vec2(heading.x * heading.x - heading.y * heading.y, 2.0 * heading.x * heading.y);
    return (1.0 + 0.16 * turned.x) * (1.0 + turned.y * vec3(0.13, 0.02, -0.08));
}

struct Land {
    // On the ground, and at the tops of trees.
    sunlit: vec2<f32>,
    // How much of the sky it sees: 1 on a plain.
    openness: f32,
    // How much of it trees cover.
    canopy: f32,
}

// The finest level that reaches a place, with how far it is towards the next as its fraction.
fn land_level(place: vec2<f32>) -> f32 {
    let away = abs(place - scene.eyes[0].xz);
    return max(log2(max(away.x, away.y) / scene.land.y) + 1.0, 0.0);
}

fn land_uv(place: vec2<f32>, level: i32) -> vec2<f32> {
    return (place - scene.land_levels[level].xy) * scene.land_levels[level].z;
}

fn land_at(place: vec2<f32>) -> Land {
    let wanted = land_level(place);
    var sum = vec4(0.0);
    var left = 1.0;
    // A level that lags behind a fast eye leaves its share to the next.
    for (var level = i32(wanted); level < i32(scene.land.x) && left > 0.0; level++) {
        let uv = land_uv(place, level);
        let inset = 0.5 - abs(uv - 0.5);
        let share = left * saturate(2.5 * (f32(level) + 1.0 - wanted)) * saturate(80.0 * min(inset.x, inset.y));
        sum += share * textureSampleLevel(land_light, clamping, uv, level, 0.0);
        left -= share;
    }
    sum += left * vec4(1.0, 1.0, 0.8, 0.0);
    return Land(sum.xy * sum.xy * (3.0 - 2.0 * sum.xy), sum.z / 0.8, sum.w);
}
