// A prop's mesh. It turns into its far model by degrees, and then dissolves into its impostor or shrinks away.

#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}
#import bevy_terrane::{
    passes::{NOWHERE, coverage, to_clip},
    scene::{colours, details, dither, eye_distance, gust, land_at, phase, repeating, scene, to_linear, tree_tint},
}
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#import bevy_terrane::passes::prepass_output
#endif
#ifndef PREPASS_PIPELINE
#import bevy_terrane::light::{lit, matte, seen, to_viewer}
#endif

// The library's `BUILT_IN_SKINS` and `SKIN_GAIN`.
const BUILT_IN_SKINS: u32 = 13u;
const SKIN_GAIN: f32 = 3.0;

// See the library's `Vertex`.
struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) far_position: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) normal: vec4<f32>,
    @location(4) colour: vec4<f32>,
    @location(5) traits: vec4<f32>,
}

struct Fragment {
    @builtin(position) @invariant pixel: vec4<f32>,
    // With how far it has dissolved.
    @location(0) place: vec4<f32>,
    // With how much light it lets through.
    @location(1) normal: vec4<f32>,
    // With how much of the sky it sees.
    @location(2) colour: vec4<f32>,
    // With how much of the sun it sees past the mountains, and past its own leaves.
    @location(3) uv: vec4<f32>,
    // Its instance and its layer.
    @location(4) @interpolate(flat) numbers: vec2<u32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let model = get_world_from_local(in.instance);
    let foot = model[3].xyz;
    let kind = scene.kinds[min(get_tag(in.instance), 271u)];
    let away = eye_distance(foot, vec3(1.0));
    // What has no impostor goes by the map, as the stream does, so that a high camera still sees it.
    let ending = smoothstep(0.82 * kind.y, kind.y, eye_distance(foot, vec3(1.0, kind.w, 1.0)));
    let local = mix(in.position, in.far_position, smoothstep(0.45 * kind.x, kind.x, away)) * (1.0 - ending * (1.0 - kind.w));
    var place = (model * vec4(local, 1.0)).xyz;

    // It leans with each gust and swings about that, and its leaves flutter. An impostor is still.
    let heading = normalize(model[0].xz + vec2(1e-6, 0.0));
    let strength = (gust(foot.xz) + 0.03 * min(scene.wind.z, 12.0)) * (1.0 - smoothstep(0.4 * kind.y, 0.82 * kind.y, away));
    let height = kind.z * length(model[1].xyz);
    let swing = sin(select(phase(0.31), phase(0.83), kind.z < 3.0) + 9.0 * heading.x + 0.25 * dot(in.far_position, vec3(1.0)));
    let bend = (scene.wind.xy * (1.0 + 0.45 * swing) + 0.2 * swing * heading) * in.traits.y * (0.035 * height + 0.13 * min(height, 1.0));
    let flutter = sin(phase(1.37) + dot(in.position, vec3(2.9, 3.7, 4.3))) * in.traits.z * 0.05;
    place += strength * (vec3(bend.x, 0.0, bend.y) + flutter * vec3(0.6, 1.0, 0.6));

    var out: Fragment;
    out.pixel = select(to_clip(place), NOWHERE, ending >= 1.0 || scene.forest.z == 0.0);
    out.place = vec4(place, ending * kind.w);
    // A structure may be stretched along its own axes.
    let stretch = vec3(dot(model[0], model[0]), dot(model[1], model[1]), dot(model[2], model[2]));
    out.normal = vec4(normalize((model * vec4(in.normal.xyz / stretch, 0.0)).xyz), in.traits.w);
    out.uv = vec4(in.uv, 1.0, 1.0);
    out.numbers = vec2(in.instance, u32(round(in.traits.x * 255.0)));
#ifndef PREPASS_PIPELINE
    let land = land_at(foot.xz);
    let tint = mix(vec3(1.0), tree_tint(heading), f32(in.traits.w > 0.0)) * select(1.0, SKIN_GAIN, out.numbers.y < BUILT_IN_SKINS);
    let up = saturate((place.y - foot.y) / 12.0);
    let canopy = land.canopy * (1.0 - saturate(2.0 * up));
    out.colour = vec4(to_linear(in.colour.rgb) * tint, in.colour.a * min(land.openness, 1.0) * (1.0 - 0.1 * canopy));
    out.uv = vec4(in.uv, mix(land.sunlit.x, land.sunlit.y, up), smoothstep(0.15, 0.85, in.colour.a) * (1.0 - 0.7 * canopy));
#endif
    return out;
}

// Its colour, and how much of the pixel it covers.
fn skin(in: Fragment) -> vec4<f32> {
    let texel = textureSample(colours, repeating, in.uv.xy, i32(in.numbers.y));
    return vec4(texel.rgb, coverage(texel.a) * f32(dither(in.pixel.xy) >= in.place.w));
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: Fragment) -> FragmentOutput {
    if skin(in).a <= 0.0 {
        discard;
    }
    return prepass_output(in.place.xyz, in.normal.xyz, in.numbers.x);
}
#else ifdef PREPASS_PIPELINE
@fragment
fn fragment(in: Fragment) {
    if skin(in).a <= 0.0 {
        discard;
    }
}
#else
@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let texel = skin(in);
    let place = in.place.xyz;
    var point = matte(in.pixel, in.numbers.x, place, normalize(in.normal.xyz), saturate(texel.rgb * in.colour.rgb));
    // The directions in which u and v grow, from how they change between pixels.
    let steps = mat2x3(cross(dpdy(place), point.normal), cross(point.normal, dpdx(place)));
    let side = sign(dot(dpdx(place), steps[0]));
    let across = steps * vec2(dpdx(in.uv.x), dpdy(in.uv.x));
    let down = steps * vec2(dpdx(in.uv.y), dpdy(in.uv.y));
    let relief = 2.0 * textureSample(details, repeating, in.uv.xy, i32(in.numbers.y)).xy - 1.0;
    let scale = side * inverseSqrt(max(max(dot(across, across), dot(down, down)), 1e-30));
    if texel.a <= 0.0 {
        discard;
    }
    point.normal = normalize(point.normal + (across * relief.x - down * relief.y) * scale);
    point.leafiness = in.normal.w;
    point.openness = saturate(in.colour.a);
    point.sunlit = saturate(in.uv.z);
    point.unshaded = saturate(in.uv.w);
    // Leaves let some light through, so those just behind others are not in full shadow.
    point.shadow_place += scene.light.xyz * 0.35 * in.normal.w;
    return seen(vec4(lit(point), texel.a), place, in.pixel);
}
#endif
