// The ground in shadow maps, and in the depth, normal and motion prepasses.

#import bevy_pbr::{
    mesh_functions::get_previous_world_from_local,
    prepass_io::VertexOutput,
    view_transformations::position_world_to_clip,
}
#import bevy_terrane::morph::{Vertex, morphed}

@vertex
fn vertex(in: Vertex) -> VertexOutput {
    let point = morphed(in);
    var out: VertexOutput;
    out.world_position = point.world_position;
    out.position = position_world_to_clip(point.world_position.xyz);
    out.instance_index = in.instance;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
#ifdef NORMAL_PREPASS_OR_DEFERRED_PREPASS
    out.world_normal = normalize(point.normal);
#endif
#ifdef MOTION_VECTOR_PREPASS
    out.previous_world_position = get_previous_world_from_local(in.instance) * point.local_position;
#endif
    return out;
}
