// The ground in shadow maps. All but the finest chunks are drawn there with a far coarser grid.

#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}
#import bevy_terrane::{
    passes::{NOWHERE, to_clip},
    planes::{chunk_in, height_of, morph_at},
    scene::chunk_planes,
}
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#import bevy_terrane::passes::prepass_output
#endif

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) place: vec3<f32>,
}

// See grids.rs.
@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(0) grid: vec3<f32>) -> Fragment {
#ifdef PREPASS_PIPELINE
    let chunk = chunk_in(get_tag(instance));
    let number = u32(grid.y);
    let is_coarse = number >= 4225u;
    let at = select(vec2(number % 65u * 2u, number / 65u), vec2(1u + (number - 4225u) / 4u, 65u), is_coarse);
    let texel = textureLoad(chunk_planes, chunk.corner.xy + at, chunk.corner.z, 0);
    let height = select(height_of(texel, morph_at(chunk, grid.xz)), bitcast<f32>(texel[(number - 4225u) % 4u]), is_coarse);
    let place = (get_world_from_local(instance) * vec4(grid.x * chunk.cell, height, grid.z * chunk.cell, 1.0)).xyz;
    return Fragment(to_clip(place), place);
#else
    return Fragment(NOWHERE, vec3(0.0));
#endif
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: Fragment) -> FragmentOutput {
    return prepass_output(in.place, vec3(0.0, 1.0, 0.0), 0u);
}
#else ifndef PREPASS_PIPELINE
@fragment
fn fragment() -> @location(0) vec4<f32> {
    return vec4(0.0);
}
#endif
