// A tree as a picture that faces the camera. See forest.rs, and the library's `Impostor`.

#import bevy_pbr::{mesh_functions::{get_tag, get_world_from_local}, mesh_view_bindings::view}
#import bevy_terrane::{
    passes::{NOWHERE, coverage, to_clip},
    scene::{TAU, clamping, colours, details, dither, eye_distance, land_at, scene, tree_tint},
}
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#import bevy_terrane::passes::prepass_output
#endif
#ifndef PREPASS_PIPELINE
#import bevy_terrane::light::{lit, matte, seen}
#endif

// The library's `IMPOSTOR_VIEWS`, `ROW_ANGLE` and `HANDOVER`.
const VIEWS: vec2<f32> = vec2(8.0, 3.0);
const ROW_ANGLE: f32 = 0.6;
const HANDOVER: f32 = 0.72;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) foot: vec3<f32>,
    @location(1) pose: vec4<u32>,
    @location(2) turn: vec4<f32>,
}

struct Fragment {
    @builtin(position) @invariant pixel: vec4<f32>,
    // With how far it has taken over from the mesh.
    @location(0) place: vec4<f32>,
    // Its place in a view, and the column and row of that view.
    @location(1) uv: vec4<f32>,
    // Its heading, how much of the sun it sees, and how much of the sky.
    @location(2) light: vec4<f32>,
    // Just clear of its own picture in the shadow maps.
    @location(3) shadow_place: vec3<f32>,
    // Its instance and its layer.
    @location(4) @interpolate(flat) numbers: vec2<u32>,
}

// From 0 to 1, as a level of the forest hands over at `reach`. Each tree takes its own turn.
fn handed_over(away: f32, reach: f32, turn: f32) -> f32 {
    let start = reach * mix(HANDOVER, 0.9, turn);
    return smoothstep(start, start + 0.1 * reach, away);
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let foot = (get_world_from_local(in.instance) * vec4(in.foot, 1.0)).xyz;
    let level = get_tag(in.instance);
    let layer = in.pose.w / 4u;
    let corner = vec2<f32>(vec2(in.pose.w & 1u, (in.pose.w >> 1u) & 1u));
    let end = scene.kinds[in.pose.z].y;
    let shown = smoothstep(0.82 * end, end, eye_distance(foot, vec3(1.0)));
    let away = eye_distance(foot, vec3(1.0, 0.0, 1.0));
    let reach = scene.forest.x * f32(1u << level);
    let turn = fract(0.37 * (in.foot.x + in.foot.z));
    let grown = select(handed_over(away, 0.5 * reach, turn), 1.0, level == 0u) * (1.0 - handed_over(away, reach, turn));
    let scale = vec2<f32>(in.pose.xy) / 1024.0 * sqrt(grown) * (1.0 - smoothstep(0.95, 1.0, away / scene.forest.y));

    let shape = scene.impostors[layer] * scale.xyyx;
    let upright = normalize(vec3(in.turn.z, 1.0, in.turn.w));
    let middle = foot + upright * shape.z;
    let back = select(normalize(view.world_position - middle), view.world_from_view[2].xyz, view.clip_from_view[3].w == 1.0);
    let right = normalize(cross(upright, back) + 1e-4 * view.world_from_view[0].xyz);
    let rise = clamp(dot(back, upright), -1.0, 1.0);
    let tall = length(vec2(shape.y * sqrt(1.0 - rise * rise), shape.w * rise));
    var place = middle + right * shape.x * (2.0 * corner.x - 1.0) + cross(back, right) * tall * (1.0 - 2.0 * corner.y);
    let heading = normalize(in.turn.xy);
    let facing = cross(right, upright).xz;
    let column = atan2(dot(facing, heading), dot(facing, vec2(-heading.y, heading.x))) / TAU * VIEWS.x + VIEWS.x;

    var out: Fragment;
    out.shadow_place = place + scene.light.xyz * (dot(middle - place, scene.light.xyz) + 0.6 * shape.x);
    // Seen from above, it is brought forward, or the ground would cut it.
    place += back * 0.5 * shape.x * saturate(rise) * f32(view.clip_from_view[3].w != 1.0);
    out.pixel = select(to_clip(place), NOWHERE, shown * scale.x * scene.forest.w <= 0.0);
    out.place = vec4(place, shown);
    out.uv = vec4(corner, column, clamp(asin(rise) / ROW_ANGLE, 0.0, VIEWS.y - 1.0));
    out.numbers = vec2(in.instance, layer);
#ifndef PREPASS_PIPELINE
    let land = land_at(foot.xz);
    let sunlit = mix(land.sunlit.x, land.sunlit.y, (1.0 - corner.y) * saturate(shape.y / 6.0));
    out.light = vec4(heading, sunlit, min(land.openness, 1.0) * (1.0 - 0.3 * land.canopy * corner.y));
#endif
    return out;
}

// Where to read its layer. One view dissolves into the next in patches, which pass for leaves.
fn view_uv(in: Fragment) -> vec2<f32> {
    let patches = saturate(in.uv.xy) * 28.0;
    let picked = floor(in.uv.zw + vec2(dither(patches), dither(patches.yx + 5.0)) * 0.98 + 0.01);
    return (vec2(picked.x % VIEWS.x, picked.y) + saturate(in.uv.xy)) / VIEWS;
}

// Its colour, and how much of the pixel it covers.
fn picture(in: Fragment) -> vec4<f32> {
    let texel = textureSampleGrad(colours, clamping, view_uv(in), i32(in.numbers.y), dpdx(in.uv.xy) / VIEWS, dpdy(in.uv.xy) / VIEWS);
    return vec4(texel.rgb, coverage(texel.a) * f32(dither(in.pixel.xy) < in.place.w));
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: Fragment) -> FragmentOutput {
    if picture(in).a <= 0.0 {
        discard;
    }
    return prepass_output(in.place.xyz, vec3(0.0, 1.0, 0.0), in.numbers.x);
}
#else ifdef PREPASS_PIPELINE
@fragment
fn fragment(in: Fragment) {
    if picture(in).a <= 0.0 {
        discard;
    }
}
#else
@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let texel = picture(in);
    let detail = textureSampleGrad(details, clamping, view_uv(in), i32(in.numbers.y), dpdx(in.uv.xy) / VIEWS, dpdy(in.uv.xy) / VIEWS);
    if texel.a <= 0.0 {
        discard;
    }
    let own = 2.0 * detail.xyz - 1.0;
    let level = own.x * in.light.xy + own.z * vec2(-in.light.y, in.light.x);
    let normal = normalize(vec3(level.x, own.y + 1e-3, level.y));
    var point = matte(in.pixel, in.numbers.x, in.place.xyz, normal, saturate(texel.rgb * tree_tint(in.light.xy)));
    point.shadow_place = in.shadow_place;
    point.shadow_normal = scene.light.xyz;
    point.leafiness = 0.75;
    point.openness = detail.a * saturate(in.light.w);
    // It casts no shadow on itself, so its inner leaves are darkened instead.
    point.sunlit = saturate(in.light.z) * smoothstep(0.1, 0.95, detail.a);
    return seen(vec4(lit(point), texel.a), in.place.xyz, in.pixel);
}
#endif
