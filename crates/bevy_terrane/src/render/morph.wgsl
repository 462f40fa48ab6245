// Blends a chunk towards its parent. Every pass uses this, so shadows and depth match the ground.
#define_import_path bevy_terrane::morph

#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}

// See view/vertices.rs.
struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) parent_height: f32,
    @location(4) parent_normal: vec3<f32>,
    @location(5) parent_colour: vec4<f32>,
    @location(6) weights: vec4<u32>,
    @location(7) chunk: vec3<u32>,
}

struct Morphed {
    local_position: vec4<f32>,
    world_position: vec4<f32>,
    normal: vec3<f32>,
    // From 0 (its own values) to 1 (its parent's).
    share: f32,
    // From 0 to 1 across the chunk.
    across: vec2<f32>,
    side: f32,
}

// Exact at 0 and 1, which the built-in `mix` need not be. Shared vertices must match to the bit.
fn blend(start: f32, end: f32, share: f32) -> f32 {
    return select(select(start + (end - start) * share, end, share >= 1.0), start, share <= 0.0);
}

fn morphed(vertex: Vertex) -> Morphed {
    var out: Morphed;
    let factors = unpack4x8unorm(get_tag(vertex.instance));
    out.side = bitcast<f32>(vertex.chunk.z);
    out.across = round(vertex.position.xz / out.side * 4096.0) / 4096.0;
    let north = blend(factors.x, factors.y, out.across.x);
    out.share = blend(north, blend(factors.z, factors.w, out.across.x), out.across.y);
    let height = blend(vertex.position.y, vertex.parent_height, out.share);
    out.local_position = vec4(vertex.position.x, height, vertex.position.z, 1.0);
    out.world_position = get_world_from_local(vertex.instance) * out.local_position;
    out.normal = mix(vertex.normal, vertex.parent_normal, out.share);
    return out;
}
