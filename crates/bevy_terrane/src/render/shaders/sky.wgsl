// The sky, as one triangle over the whole view and behind all else.

#import bevy_pbr::mesh_view_bindings::view
#import bevy_terrane::{
    air::{clear_sky, clouds, exposure, flood_level, through_water},
    light::graded,
    scene::{draws, noise, repeating, scene},
}

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) way: vec3<f32>,
}

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Fragment {
    let near = view.view_from_clip * vec4(corner.xy, 1.0, 1.0);
    let way = select(near.xyz / near.w, vec3(0.0, 0.0, -1.0), view.clip_from_view[3].w == 1.0);
    return Fragment(vec4(corner.xy, 0.0, 1.0), (view.world_from_view * vec4(way, 0.0)).xyz);
}

// One at most in each cell of a cube around the eye.
fn stars(way: vec3<f32>) -> f32 {
    let place = way * 110.0;
    let own = draws(dot(vec3<u32>(place + 128.0), vec3(1u, 256u, 65536u)));
    let star = normalize(floor(place) + 0.25 + 0.5 * own.xyz);
    let size = max(length(fwidth(way)) * 0.7, 5e-4);
    return pow(own.w, 20.0) * own.x * own.x * own.y * (1.0 - smoothstep(0.0, size, distance(way, star))) * 2.0 * saturate(4.0 * way.y);
}

// A little larger than life.
fn disc(way: vec3<f32>, towards: vec3<f32>, radius: f32) -> f32 {
    return 1.0 - smoothstep(0.85 * radius, radius, distance(way, towards));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let way = normalize(in.way);
    let seas = 0.4 + 1.2 * textureSampleLevel(noise, repeating, (way + scene.sun.xyz).xy * 9.0, 0, 0.0).r;
    let night = (stars(way) + seas * disc(way, -scene.sun.xyz, 0.016)) * scene.zenith.w * vec3(0.9, 0.95, 1.1);
    let lights = (night + disc(way, scene.sun.xyz, 0.011) * scene.glow.rgb * 60.0) * smoothstep(-0.005, 0.03, way.y);
    let cloud = clouds(way, true);
    var colour = mix(clear_sky(way) + lights * exposure() * (1.0 - cloud.a), cloud.rgb, cloud.a);
    // Under water, a ray that rises meets the surface, which has its own murk.
    let depth = flood_level() - view.world_position.y;
    colour = select(colour, through_water(colour, way, depth / max(way.y, 1e-4)), depth > 0.0);
    return graded(vec4(colour, 1.0), view.world_position + way, in.pixel);
}
