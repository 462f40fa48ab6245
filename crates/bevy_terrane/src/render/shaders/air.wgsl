// The sky, its clouds, and what air or water does to the light on its way to the camera.
#define_import_path bevy_terrane::air

#import bevy_pbr::mesh_view_bindings::{lights, view}
#import bevy_terrane::scene::{noise, repeating, scene}

// Above the camera, so that it never flies into them.
const CLOUD_HEIGHT: f32 = 2200.0;
const CLOUD_PERIOD: f32 = 16384.0;
// The haze thins to a third in this much height.
const HAZE_HEIGHT: f32 = 1700.0;

// The sky's colours are for Bevy's usual exposure.
fn exposure() -> f32 {
    return select(1.0, view.exposure * 1000.0, scene.sun.w > 0.0);
}

// The light on level ground in the open, as a share of white.
fn daylight() -> vec3<f32> {
    let sun = lights.directional_lights[0].color.rgb * f32(lights.n_directional_lights > 0u);
    return (sun * saturate(scene.light.y) / 3.1416 + lights.ambient_color.rgb) * view.exposure;
}

// With no clouds. Below the horizon it stays as it is there.
fn clear_sky(way: vec3<f32>) -> vec3<f32> {
    let facing = dot(way, scene.sun.xyz);
    let towards = saturate(0.5 + 0.5 * facing);
    let horizon = mix(scene.horizon[1].rgb, scene.horizon[0].rgb, towards * towards * towards);
    // Red gives out first, so dusk runs through yellow and pale green into blue.
    let low = exp(-saturate(way.y) * vec3(5.6, 4.6, 3.6) * mix(1.7, 1.0, saturate(3.0 * scene.sun.y)));
    let glow = 0.55 * pow(towards, 14.0) + 0.9 * pow(towards, 160.0);
    return (mix(scene.zenith.rgb, horizon, low) + scene.glow.rgb * glow) * exposure();
}

// Positive inside a cloud. `blur` is a mip level.
fn cloud_depth(place: vec2<f32>, blur: f32) -> f32 {
    let shape = textureSampleLevel(noise, repeating, (place + scene.drift.zw) / CLOUD_PERIOD, 0, blur).r;
    return shape - mix(0.8, 0.24, scene.clouds.w) - f32(scene.clouds.w <= 0.0);
}

// How much of the sun the clouds let through to a place.
fn cloud_shade(place: vec3<f32>) -> f32 {
    let up = CLOUD_HEIGHT / max(scene.light.y, 0.25);
    let cover = smoothstep(0.0, 0.09, cloud_depth(place.xz + scene.light.xz * up, 0.0));
    // Its rays pass under them when it is low.
    return 1.0 - 0.6 * cover * smoothstep(0.15, 0.4, scene.light.y);
}

// Their colour, and how much they hide. `is_sharp` gives them their finest wisps.
fn clouds(way: vec3<f32>, is_sharp: bool) -> vec4<f32> {
    // The layer curves down to the horizon, as the earth does.
    let reach = CLOUD_HEIGHT * 1.1 / (max(way.y, 0.0) + 0.1);
    let place = view.world_position.xz + way.xz * reach;
    var depth = cloud_depth(place, select(2.0, 0.0, is_sharp));
    var wisps = 0.0;
    if is_sharp {
        let uv = (place + scene.drift.zw) / CLOUD_PERIOD;
        wisps = textureSample(noise, repeating, uv * 7.0 + 0.3, 0).r - 0.5;
        wisps += 0.4 * (textureSample(noise, repeating, uv.yx * 19.0, 0).r - 0.5);
        depth += 0.22 * wisps;
    }
    // A cloud has height. Its near side shows its lit top, and its far side its shaded base.
    let lit_from = normalize(scene.light.xz + vec2(1e-4, 0.0)) * (1.0 - 0.6 * scene.light.y) - 0.8 * way.xz;
    let slope = cloud_depth(place, 1.0) - cloud_depth(place + 200.0 * lit_from, 1.0);
    let lit = saturate(0.8 + 4.2 * slope - 2.4 * depth - 0.7 * wisps);
    let lining = pow(saturate(dot(way, scene.sun.xyz)), 10.0) * (1.0 - smoothstep(0.0, 0.14, depth));
    let shaded = 0.42 * mix(scene.horizon[1].rgb, scene.zenith.rgb, 0.35) + 0.14 * scene.clouds.rgb;
    let colour = (mix(shaded, scene.clouds.rgb, lit * lit) + 1.5 * scene.glow.rgb * lining) * exposure();
    return vec4(colour, smoothstep(0.0, 0.11, select(0.35 * depth + 0.015, depth, is_sharp)) * smoothstep(0.005, 0.16, way.y));
}

// The level of the water that the camera is in, or a level far below it.
fn flood_level() -> f32 {
    var level = -1e9;
    for (var at = 0; at < 4; at++) {
        let eye = scene.eyes[at];
        level = max(level, select(-1e9, eye.w, distance(eye.xyz, view.world_position) < 2.0));
    }
    return level;
}

// For each metre of water. Darker water is murkier.
fn absorption() -> vec3<f32> {
    return vec3(0.36, 0.1, 0.075) * clamp(0.12 / max(scene.water.g, 0.01), 0.7, 3.0);
}

// What is seen along `way`, after `metres` of water.
fn through_water(colour: vec3<f32>, way: vec3<f32>, metres: f32) -> vec3<f32> {
    let murk = (scene.water.rgb + vec3(0.0, 0.025, 0.01)) * daylight() * (0.5 + 0.5 * way.y);
    return mix(murk, colour, exp(-metres * (0.5 * absorption() + 0.015)));
}

fn through_air(colour: vec3<f32>, start: vec3<f32>, end: vec3<f32>) -> vec3<f32> {
    let metres = distance(start, end);
    let way = (end - start) / max(metres, 1e-3);
    // The mean thickness along the way, by Simpson's rule.
    let thickness = exp(-max(vec3(start.y, 0.5 * (start.y + end.y), end.y) + scene.wind.w, vec3(0.0)) / HAZE_HEIGHT);
    let depth = scene.horizon[0].w * metres * dot(thickness, vec3(1.0, 4.0, 1.0) / 6.0);
    // Air scatters blue most, so hills turn blue before they turn pale.
    let clear = exp(-depth * vec3(0.55, 0.72, 1.0));
    let sky = clear_sky(way);
    let ending = smoothstep(0.7, 1.0, distance(start.xz, end.xz) / scene.horizon[1].w);
    // Near air is partly in the land's shadow, and has little of the glow around the sun.
    let near = 0.55 * min(sky, 1.2 * scene.horizon[1].rgb * exposure());
    return mix(mix(mix(near, sky, saturate(0.9 * depth)), colour, clear), sky, ending * ending);
}

fn to_camera(colour: vec3<f32>, place: vec3<f32>) -> vec3<f32> {
    let eye = view.world_position;
    let level = flood_level();
    if eye.y < level {
        let share = saturate((level - eye.y) / max(place.y - eye.y, 1e-3));
        return through_water(colour, normalize(place - eye), distance(place, eye) * select(1.0, share, place.y > level));
    }
    return select(colour, through_air(colour, eye, place), scene.sun.w > 0.0);
}
