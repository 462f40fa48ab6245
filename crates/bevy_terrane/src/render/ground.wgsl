// The ground: the library's vertex colours, with a texture for each material that is projected
// along all three axes, so that cliffs do not stretch it.

#import bevy_pbr::{
    forward_io::VertexOutput,
    pbr_fragment::pbr_input_from_vertex_output,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT,
    view_transformations::position_world_to_clip,
}
#import bevy_terrane::morph::{Vertex, morphed}

// These, and both structs, are explained in material.rs.
const TEXTURED: u32 = 1u;
const BY_SLOPE: u32 = 2u;
const DRAPED: u32 = 4u;
const DRAPE_YIELDS: u32 = 8u;
const WIREFRAME: u32 = 16u;

struct Surface {
    gain: vec3<f32>,
    frequency: f32,
    reference: vec3<f32>,
    roughness: f32,
    mean: vec3<f32>,
    layer: u32,
}

struct Parameters {
    surfaces: array<Surface, 64>,
    offset: vec3<f32>,
    detail: f32,
    drape: vec4<f32>,
    flags: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> ground: Parameters;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var colours: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var repeating: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var normals: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var drape: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var drape_sampler: sampler;

// Each texture is laid on again this many times larger, which hides its repeats.
const BROAD: f32 = 8.0;
const CELLS: f32 = 64.0;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) world_position: vec4<f32>,
    @location(1) normal: vec3<f32>,
    // In sRGB. Its alpha is how much of the drape may show.
    @location(2) colour: vec4<f32>,
    @location(3) first_weights: vec4<f32>,
    @location(4) last_weights: vec4<f32>,
    @location(5) cell: vec2<f32>,
    @location(6) @interpolate(flat) materials: vec2<u32>,
    @location(7) @interpolate(flat) instance: u32,
}

fn has(flag: u32) -> bool {
    return (ground.flags & flag) != 0u;
}

fn to_linear(colour: vec3<f32>) -> vec3<f32> {
    return select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour <= vec3(0.04045));
}

fn drape_uv(position: vec4<f32>) -> vec2<f32> {
    return (position.xz - ground.drape.xy) * ground.drape.zw;
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let point = morphed(in);
    var out: Fragment;
    out.world_position = point.world_position;
    out.position = position_world_to_clip(point.world_position.xyz);
    out.normal = point.normal;
    out.colour = vec4(mix(in.colour.rgb, in.parent_colour.rgb, point.share), 1.0);
    out.first_weights = mix(unpack4x8unorm(in.weights.x), unpack4x8unorm(in.weights.z), point.share);
    out.last_weights = mix(unpack4x8unorm(in.weights.y), unpack4x8unorm(in.weights.w), point.share);
    out.cell = point.across * CELLS;
    out.materials = in.chunk.xy;
    out.instance = in.instance;
    if has(BY_SLOPE) {
        let level = smoothstep(0.72, 0.85, point.normal.y);
        out.first_weights = vec4(level, 1.0 - level, 0.0, 0.0);
        out.materials = vec2(0x0100u, 0u);
    }
    if has(DRAPE_YIELDS) {
        // Blurred as the vertex's colour is. Where the two still differ, the ground was painted.
        let texels = f32(textureDimensions(drape).x) * ground.drape.z * point.side / CELLS;
        let level = log2(texels) + point.share;
        let picture = textureSampleLevel(drape, drape_sampler, drape_uv(point.world_position), level);
        let difference = distance(sqrt(picture.rgb), sqrt(to_linear(out.colour.rgb)));
        out.colour.a = 1.0 - smoothstep(0.1, 0.25, difference);
    }
    return out;
}

// A point, and the steps to the next pixels.
struct Footprint {
    point: vec3<f32>,
    right: vec3<f32>,
    down: vec3<f32>,
}

// What a material's texture is at a point.
struct Texel {
    fine: vec3<f32>,
    broad: vec3<f32>,
    // To add to the normal.
    tilt: vec3<f32>,
}

fn bits_of(flags: vec4<bool>) -> u32 {
    return dot(vec4<u32>(flags), vec4(1u, 2u, 4u, 8u));
}

// `planes` has the weight of the projection along each axis. Loops here run over the bits of a mask,
// since some GPUs pay for both sides of a branch.
fn triplanar(at: Footprint, surface: Surface, planes: vec3<f32>) -> Texel {
    // Once a pixel spans much of the texture, only its average is left.
    let spanned = min(length(at.right), length(at.down)) * surface.frequency;
    let axes = bits_of(vec4(planes > vec3(0.0), false));
    var left = select(0u, axes, spanned < 0.125) | select(0u, axes << 3u, spanned < 0.125 * BROAD);
    var texel = Texel(surface.mean, surface.mean, vec3(0.0));
    for (; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let axis = bit % 3u;
        let is_broad = bit >= 3u;
        let across = select(vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0), axis == 0u);
        let up = select(vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, -1.0), axis == 1u);
        let to_uv = transpose(mat2x3(across, -up)) * (surface.frequency / select(1.0, BROAD, is_broad));
        let uv = to_uv * at.point;
        let right = to_uv * at.right;
        let down = to_uv * at.down;
        let colour = textureSampleGrad(colours, repeating, uv, surface.layer, right, down).rgb;
        let normal = textureSampleGrad(normals, repeating, uv, surface.layer, right, down).xy * 2.0 - 1.0;
        let change = (colour - surface.mean) * planes[axis];
        texel.fine += change * f32(!is_broad);
        texel.broad += change * f32(is_broad);
        texel.tilt += (across * normal.x + up * normal.y) * planes[axis] * select(1.0, 0.6, is_broad);
    }
    return texel;
}

struct Finish {
    // Multiplies the vertex colour.
    shade: vec3<f32>,
    tilt: vec3<f32>,
    roughness: f32,
}

fn blend_materials(in: Fragment, at: Footprint, normal: vec3<f32>) -> Finish {
    var planes = max(pow(abs(normal), vec3(4.0)) - 0.03, vec3(0.0));
    planes /= planes.x + planes.y + planes.z;
    var sum = Finish();
    var reference = vec3(0.0);
    var total = 0.0;
    // Less a little, so that skipping the faintest leaves no edge.
    let first = in.first_weights - 0.02;
    let last = in.last_weights - 0.02;
    let slots = bits_of(first > vec4(0.0)) | (bits_of(last > vec4(0.0)) << 4u);
    for (var left = select(0u, slots, has(TEXTURED)); left != 0u; left &= left - 1u) {
        let slot = firstTrailingBit(left);
        let weight = select(first, last, slot >= 4u)[slot % 4u];
        let surface = ground.surfaces[extractBits(in.materials[slot / 4u], slot % 4u * 8u, 6u)];
        let texel = triplanar(at, surface, planes);
        let mottle = dot(texel.broad, vec3(1.0)) / dot(surface.mean, vec3(1.0));
        sum.shade += texel.fine * surface.gain * mix(1.0, mottle, 0.6) * weight;
        sum.tilt += texel.tilt * weight;
        sum.roughness += surface.roughness * weight;
        reference += surface.reference * weight;
        total += weight;
    }
    if total <= 0.0 {
        return Finish(vec3(1.0), vec3(0.0), 0.9);
    }
    return Finish(sum.shade / reference, sum.tilt / total, sum.roughness / total);
}

// How much of a pixel the edges of the cells' triangles cover.
fn wire(cell: vec2<f32>) -> f32 {
    let lines = vec3(cell, cell.x + cell.y);
    let width = max(fwidth(lines), vec3(1e-6));
    let pixels = abs(lines - round(lines)) / width;
    let rim = (CELLS / 2.0 - abs(cell - CELLS / 2.0)) / width.xy;
    let inner = saturate(1.0 - min(pixels.x, min(pixels.y, pixels.z)));
    // Cells of under a few pixels would be all edge. A chunk's rim is drawn at any distance.
    let fade = 1.0 - smoothstep(0.2, 0.7, min(width.x, width.y));
    return max(0.7 * inner * fade, saturate(1.5 - min(rim.x, rim.y)));
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let normal = normalize(in.normal);
    let place = in.world_position.xyz;
    let at = Footprint(place + ground.offset, dpdx(place), dpdy(place));
    var colour = to_linear(in.colour.rgb);
    let finish = blend_materials(in, at, normal);
    var detail = ground.detail;
    if has(DRAPED) {
        let uv = drape_uv(in.world_position);
        let picture = textureSample(drape, drape_sampler, uv);
        let cover = picture.a * in.colour.a * f32(all(uv == saturate(uv)));
        colour = mix(colour, picture.rgb, cover);
        detail *= 1.0 - 0.6 * cover;
    }
    colour = saturate(colour * mix(vec3(1.0), finish.shade, detail));
    if has(WIREFRAME) {
        colour *= 1.0 - 0.92 * wire(in.cell);
    }

    var point: VertexOutput;
    point.position = in.position;
    point.world_position = in.world_position;
    point.world_normal = normal;
    point.instance_index = in.instance;
    var pbr = pbr_input_from_vertex_output(point, is_front, false);
    let tilt = finish.tilt * detail;
    pbr.N = normalize(normal + tilt - normal * dot(normal, tilt));
    pbr.material.base_color = vec4(colour, 1.0);
    pbr.material.perceptual_roughness = finish.roughness;
    pbr.material.reflectance = vec3(0.25);
    pbr.material.flags |= STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;
    return main_pass_post_lighting_processing(pbr, apply_pbr_lighting(pbr));
}
