// What lets one vertex shader serve the main pass, shadow maps and the prepasses.
#define_import_path bevy_terrane::passes

#import bevy_pbr::{
    mesh_functions::{get_previous_world_from_local, get_world_from_local},
    mesh_view_bindings::view,
}
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::{prepass_bindings::previous_view_uniforms, prepass_io::FragmentOutput}
#endif

// Outside every view.
const NOWHERE: vec4<f32> = vec4(2.0, 2.0, 2.0, 1.0);

fn to_clip(place: vec3<f32>) -> vec4<f32> {
    var clip = view.clip_from_world * vec4(place, 1.0);
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    clip.z = min(clip.z, 1.0);
#endif
    return clip;
}

// How much of a pixel a cut-out covers, with an edge one pixel wide. With 0 it is to be discarded.
fn coverage(alpha: f32) -> f32 {
#ifdef SOFT_EDGES
    return saturate((alpha - 0.5) / max(fwidth(alpha), 1e-3) + 0.5);
#else
    return f32(alpha >= 0.5);
#endif
}

#ifdef PREPASS_FRAGMENT
fn prepass_output(place: vec3<f32>, normal: vec3<f32>, instance: u32) -> FragmentOutput {
    var out: FragmentOutput;
#ifdef NORMAL_PREPASS
    out.normal = vec4(0.5 + 0.5 * normalize(normal), 1.0);
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = (view.clip_from_world * vec4(place, 1.0)).z;
#endif
#ifdef MOTION_VECTOR_PREPASS
    // The wind moves nothing far enough in a frame to count.
    let moved = get_world_from_local(instance)[3] - get_previous_world_from_local(instance)[3];
    let now = view.unjittered_clip_from_world * vec4(place, 1.0);
    let before = previous_view_uniforms.clip_from_world * (vec4(place, 1.0) - moved);
    out.motion_vector = (now.xy / now.w - before.xy / before.w) * vec2(0.5, -0.5);
#endif
    return out;
}
#endif
