// Water: clear in the shallows, with ripples that drift with its flow and mirror the sky.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_functions::get_world_from_local,
    mesh_view_bindings::globals,
    pbr_fragment::pbr_input_from_vertex_output,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::{STANDARD_MATERIAL_FLAGS_ALPHA_MODE_BLEND, STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT},
    view_transformations::position_world_to_clip,
}

// See material.rs.
struct Parameters {
    colour: vec3<f32>,
    layer: u32,
    sky: vec3<f32>,
    ripples: f32,
    offset: vec2<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> water: Parameters;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var normals: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var repeating: sampler;

// In metres: this much water hides two thirds of its bed.
const CLEAR_DEPTH: f32 = 1.5;
// In seconds. Two copies of the ripples take turns to drift for this long, so that neither smears.
const CYCLE: f32 = 4.0;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    // Depth, then flow along x and z.
    @location(1) state: vec3<f32>,
}

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) world_position: vec4<f32>,
    @location(1) state: vec3<f32>,
    @location(2) @interpolate(flat) instance: u32,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let world_position = get_world_from_local(in.instance) * vec4(in.position, 1.0);
    return Fragment(position_world_to_clip(world_position.xyz), world_position, in.state, in.instance);
}

fn slope(uv: vec2<f32>) -> vec2<f32> {
    return textureSample(normals, repeating, uv, water.layer).xy * 2.0 - 1.0;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let place = in.world_position.xz + water.offset;
    let drift = (in.state.yz + vec2(0.3, 0.2)) * CYCLE;
    let phase = fract(globals.time / CYCLE + vec2(0.0, 0.5));
    let first = slope((place - drift * phase.x) / 16.0);
    let second = slope((place - drift * phase.y) / 16.0 + 0.37);
    let swell = slope(place.yx / 128.0 + globals.time / 400.0);
    let tilt = (mix(first, second, abs(2.0 * phase.x - 1.0)) + 0.6 * swell) * water.ripples;

    var point: VertexOutput;
    point.position = in.position;
    point.world_position = in.world_position;
    point.world_normal = vec3(0.0, 1.0, 0.0);
    point.instance_index = in.instance;
    var pbr = pbr_input_from_vertex_output(point, true, false);
    pbr.N = normalize(vec3(tilt.x, 1.0, tilt.y));
    let depth = max(in.state.x, 0.0);
    let murk = 1.0 - exp(-depth / CLEAR_DEPTH);
    let shallows = water.colour * vec3(1.5, 3.0, 2.2) + vec3(0.0, 0.04, 0.03);
    pbr.material.base_color = vec4(mix(shallows, water.colour, 1.0 - exp(-depth / 12.0)), 1.0);
    pbr.material.perceptual_roughness = 0.2;
    pbr.material.reflectance = vec3(0.35);
    pbr.material.flags = STANDARD_MATERIAL_FLAGS_ALPHA_MODE_BLEND | STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;

    // Schlick's approximation, held below 1 as rough water is.
    let mirror = 0.02 + 0.45 * pow(1.0 - saturate(abs(dot(pbr.N, pbr.V))), 5.0);
    let alpha = mix(0.5 + 0.5 * murk, 1.0, mirror) * smoothstep(0.0, 0.15, depth);
    let colour = mix(apply_pbr_lighting(pbr).rgb, water.sky, mirror);
    return main_pass_post_lighting_processing(pbr, vec4(colour, alpha));
}
