// The textures of the ground's materials. They are projected along all three axes, so that cliffs do not
// stretch them, and shuffled, so that they do not repeat.
#define_import_path bevy_terrane::surfaces

#import bevy_terrane::scene::{colours, details, draws, noise, repeating, scene}

// They follow the world's materials, and bedrock follows them.
const FOREST_FLOOR: u32 = 64u;
const SOIL: u32 = 65u;
const CRAGS: u32 = 66u;

struct Footprint {
    place: vec3<f32>,
    // The steps to the next pixels.
    right: vec3<f32>,
    down: vec3<f32>,
    // The weight of the projection along each axis.
    axes: vec3<f32>,
    // About the metres across a pixel.
    blur: f32,
}

struct Texel {
    // Multiplies the ground's colour.
    shade: vec3<f32>,
    // To add to the normal.
    tilt: vec3<f32>,
    // Around a half.
    height: f32,
    roughness: f32,
    openness: f32,
}

fn footprint(place: vec3<f32>, normal: vec3<f32>) -> Footprint {
    let sizes = abs(normal) * vec3(1.0, 1.1, 1.0);
    let axes = max(sizes - 0.8 * max(sizes.x, max(sizes.y, sizes.z)), vec3(0.0));
    // With no anisotropic filter, the longer step is shortened, or ground would blur at a glancing angle.
    let steps = vec2(length(dpdx(place)), length(dpdy(place)));
    let shares = mix(vec2(1.0), clamp(sqrt(steps.yx / max(steps, vec2(1e-9))), vec2(0.35), vec2(1.0)), scene.fine.w);
    return Footprint(place + scene.offset.xyz, dpdx(place) * shares.x, dpdy(place) * shares.y, axes / (axes.x + axes.y + axes.z), pow(steps.x * steps.y * max(steps.x, steps.y), 1.0 / 3.0));
}

// Each whole number of `pattern` shifts the texture elsewhere. Between two, and between projections, the
// higher shows, so that nothing is blurred.
fn surface_at(at: Footprint, number: u32, pattern: f32) -> Texel {
    let gain = scene.surfaces[number].gain;
    let layer = scene.surfaces[number].layer;
    let next = smoothstep(0.3, 0.7, fract(pattern)) * layer.y;
    let axes = vec3<u32>(at.axes > vec3(0.0));
    let wanted = axes.x | (axes.y << 1u) | (axes.z << 2u);
    var colour = vec4(0.0);
    var detail = vec2(0.0);
    var tilt = vec3(0.0);
    var total = 0.0;
    // This runs over the bits of a mask, since some GPUs pay for both sides of a branch.
    for (var left = select(0u, wanted, next < 1.0) | select(0u, wanted << 3u, next > 0.0); left != 0u; left &= left - 1u) {
        let bit = left & (~left + 1u);
        let is_next = bit > 4u;
        let axis = vec3<f32>((vec3(bit) & vec3(9u, 18u, 36u)) != vec3(0u));
        let across = vec3(1.0 - axis.x, 0.0, axis.x);
        let up = vec3(0.0, 1.0 - axis.y, -axis.y);
        let to_uv = transpose(mat2x3(across, -up)) * gain.w;
        let uv = to_uv * at.place + draws(u32(pattern) + u32(is_next) + 1u).xy * layer.y;
        let own = textureSampleGrad(colours, repeating, uv, i32(layer.x), to_uv * at.right, to_uv * at.down);
        let rest = textureSampleGrad(details, repeating, uv, i32(layer.x), to_uv * at.right, to_uv * at.down);
        let share = dot(axis, at.axes) * select(1.0 - next, next, is_next) * (0.1 + own.a * own.a);
        let weight = share * share * share + 1e-9;
        colour += weight * own;
        detail += weight * rest.zw;
        tilt += weight * (across * (2.0 * rest.x - 1.0) + up * (2.0 * rest.y - 1.0));
        total += weight;
    }
    let roughness = detail.x / total * scene.surfaces[number].colour.w;
    return Texel(colour.rgb / total * gain.rgb, tilt / total, colour.a / total, roughness, detail.y / total);
}

// Noise that repeats in `period` metres, from the one mip level that suits the pixel.
fn blurred_noise(at: Footprint, place: vec2<f32>, period: f32) -> vec4<f32> {
    return textureSampleLevel(noise, repeating, place / period, 0, max(round(log2(at.blur * 256.0 / period)), 0.0));
}

// The faces of a cliff: what to add to its normal, and how much of the sky they see. They are `times`
// as many as usual, and `warp` hides their repeats.
fn crags_at(at: Footprint, times: f32, warp: vec2<f32>) -> vec4<f32> {
    let frequency = times * scene.surfaces[CRAGS].gain.w;
    let level = max(round(log2(at.blur * frequency * f32(textureDimensions(details).x))), 0.0);
    let axes = vec3<u32>(at.axes > vec3(0.0));
    var sum = vec4(0.0);
    for (var left = axes.x | (axes.y << 1u) | (axes.z << 2u); left != 0u; left &= left - 1u) {
        let axis = vec3<f32>(vec3(left & (~left + 1u)) == vec3(1u, 2u, 4u));
        let across = vec3(1.0 - axis.x, 0.0, axis.x);
        let up = vec3(0.0, 1.0 - axis.y, -axis.y);
        let uv = vec2(dot(across, at.place), -dot(up, at.place)) * frequency + warp;
        let own = textureSampleLevel(details, repeating, uv, i32(scene.surfaces[CRAGS].layer.x), level);
        sum += dot(axis, at.axes) * vec4(across * (2.0 * own.x - 1.0) + up * (2.0 * own.y - 1.0), own.w);
    }
    return sum;
}

// The three greatest weights, and the numbers of the first two.
struct Ranking {
    weights: vec3<f32>,
    numbers: vec2<u32>,
}

fn ranked(best: Ranking, weight: f32, number: u32) -> Ranking {
    let beats = vec3(weight) > best.weights;
    let weights = select(best.weights, min(vec3(weight), vec3(2.0, best.weights.xy)), beats);
    return Ranking(weights, select(best.numbers, vec2(number, select(number, best.numbers.x, beats.x)), beats.xy));
}

// Of the two strongest materials, the higher shows. `sharpness` is how much their colours part there too.
fn blended(at: Footprint, best: Ranking, pattern: f32, sharpness: f32) -> Texel {
    // Less the third, so that nothing jumps where that takes the second's place.
    let second = (best.weights.y - best.weights.z) / max(best.weights.x + best.weights.y - 2.0 * best.weights.z, 1e-4);
    var one: Texel;
    var other: Texel;
    for (var turn = 0u; turn < 1u + u32(second > 0.04); turn++) {
        other = surface_at(at, select(best.numbers.x, best.numbers.y, turn == 1u), pattern);
        if turn == 0u {
            one = other;
        }
    }
    let lead = 2.0 * second - 1.0 + (other.height - one.height) * 1.3;
    let share = smoothstep(-0.12, 0.12, lead) * smoothstep(0.04, 0.14, second);
    // The ground's colour is a soft blend of the two, which this sharpens. Soil and bedrock have no colour of their own.
    let first_colour = scene.surfaces[best.numbers.x].colour.rgb;
    let second_colour = scene.surfaces[best.numbers.y].colour.rgb;
    let parted = mix(first_colour, second_colour, share) / max(mix(first_colour, second_colour, second), vec3(1e-4));
    let parting = mix(vec3(1.0), clamp(parted, vec3(0.12), vec3(4.0)), sharpness * f32(all(best.numbers < vec2(SOIL))));
    return Texel(
        mix(one.shade, other.shade, share) * parting,
        mix(one.tilt, other.tilt, share),
        mix(one.height, other.height, share),
        mix(one.roughness, other.roughness, share),
        mix(one.openness, other.openness, share),
    );
}

// Patches of a few metres and of tens, from two samples of noise: lusher and drier where it is turf.
fn mottle(small: vec4<f32>, large: vec4<f32>, turf: f32) -> vec3<f32> {
    let dry = (large.r - 0.5) + 0.6 * (small.r - 0.5);
    let tone = 1.0 + (0.2 + 0.2 * turf) * (small.g - 0.5) + 0.2 * (large.g - 0.5);
    return tone * mix(vec3(0.88 + 0.25 * dry), vec3(0.62, 0.68, 0.48) * (1.0 + dry * vec3(1.1, 0.5, 0.5)), turf);
}

// How much of the turf has given way to fallen leaves.
fn litter(canopy: f32, small: vec4<f32>) -> f32 {
    return smoothstep(0.26, 0.62, canopy * (0.2 + 1.3 * small.r));
}
