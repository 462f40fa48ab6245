// Water: clear in the shallows, with ripples and foam that drift with its flow, and a mirror of land and sky.

#import bevy_pbr::{mesh_functions::get_world_from_local, mesh_view_bindings::{lights, view}}
#import bevy_terrane::{
    air::{absorption, clear_sky, clouds, daylight, flood_level, through_air, through_water},
    light::{lit, matte, seen, to_viewer},
    passes::to_clip,
    scene::{TAU, clamping, land_at, land_level, land_uv, noise, phase, repeating, scene, skyline},
}

// In seconds. Two copies of the ripples take turns to drift for this long, so that neither smears.
const CYCLE: f32 = 2.0;

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) place: vec3<f32>,
    // Depth, then flow along x and z.
    @location(1) @interpolate(perspective, centroid) state: vec3<f32>,
    @location(2) @interpolate(flat) instance: u32,
}

@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(0) position: vec3<f32>, @location(1) state: vec3<f32>) -> Fragment {
    let place = (get_world_from_local(instance) * vec4(position, 1.0)).xyz;
    return Fragment(to_clip(place), place, state, instance);
}

// Noise around 0 that is carried along at `flow`.
fn carried(place: vec2<f32>, flow: vec2<f32>, period: f32) -> vec4<f32> {
    let ages = fract(scene.offset.w / CYCLE + vec2(0.0, 0.5));
    let first = textureSample(noise, repeating, (place - flow * CYCLE * (ages.x - 0.5)) / period, 0) - 0.5;
    let second = textureSample(noise, repeating, (place - flow * CYCLE * (ages.y - 0.5)) / period + 0.37, 0) - 0.5;
    let share = abs(2.0 * ages.x - 1.0);
    return mix(first, second, share) / length(vec2(share, 1.0 - share));
}

// The land or the sky that lies along `way`.
fn mirrored(start: vec3<f32>, way: vec3<f32>) -> vec3<f32> {
    let cloud = clouds(way, false);
    let sky = mix(clear_sky(way), cloud.rgb, cloud.a);
    let growth = pow(2500.0, 1.0 / scene.water.w);
    var clear = 1.0;
    // Its colour, and how far away it is.
    var land = vec4(0.0);
    for (var far = 3.0; far < 7600.0 && clear > 0.02; far *= growth) {
        let place = start + way * far;
        let level = i32(land_level(place.xz));
        if level >= i32(scene.land.x) {
            break;
        }
        let there = textureSampleLevel(skyline, clamping, land_uv(place.xz, level), level, 0.0);
        // Waves smear the skyline. Heights are coarse, so the water's own must not count.
        let rise = there.a - scene.wind.w - start.y - 0.5;
        let left = min(clear, 1.0 - smoothstep(-0.025, 0.025, rise / far - way.y) * saturate(rise));
        land += (clear - left) * vec4(there.rgb, far);
        clear = left;
    }
    land /= max(1.0 - clear, 1e-4);
    let light = (lights.directional_lights[0].color.rgb / 3.1416 + lights.ambient_color.rgb) * view.exposure;
    return mix(through_air(land.rgb * light, start, start + way * land.a), sky, clear);
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_above: bool) -> @location(0) vec4<f32> {
    let on_map = in.place.xz + scene.offset.xz;
    let depth = max(in.state.x, 0.0);
    let speed = length(in.state.yz);
    let rapids = smoothstep(1.3, 3.2, speed);
    let way = to_viewer(in.place);
    let land = land_at(in.place.xz);

    // The wind ruffles it in patches, and more where it is deep.
    let broad = textureSample(noise, repeating, (on_map + scene.drift.xy - scene.offset.xz) / 512.0, 0);
    let ruffle = (0.3 + min(scene.wind.z, 15.0) / 6.0) * (0.25 + smoothstep(0.35, 0.65, broad.r));
    let flow = in.state.yz + scene.wind.xy * 0.25;
    let fine = carried(on_map, flow, 4.0);
    let middling = carried(on_map.yx, flow.yx, 16.0);
    let swell = textureSample(noise, repeating, on_map / 128.0 + scene.offset.w / 256.0, 0) - 0.5;
    var tilt = (0.2 * fine.zw + 0.2 * middling.wz) * (ruffle + 0.7 * speed) + 0.14 * swell.zw * ruffle * saturate(depth / 4.0);
    tilt = tilt / max(1.0, 2.0 * length(tilt));
    let face = normalize(cross(dpdy(in.place), dpdx(in.place)));
    let normal = normalize(vec3(-tilt.x, 1.0, -tilt.y) + 0.8 * face * sign(face.y) * rapids);

    // Waves lap at a shore in bands, and rapids churn.
    let lap = pow(saturate(0.5 + 0.5 * sin(depth * 9.0 + phase(0.16) + 9.0 * swell.g)), 3.0);
    let shore = (0.1 + 0.34 * lap) * (1.0 - smoothstep(0.02, 0.1 + 0.5 * lap, depth)) * (1.0 - 0.6 * saturate(2.0 * speed));
    let bubbles = carried(on_map, flow, 1.0);
    let froth = shore + 0.2 * saturate(speed) + 0.26 * rapids + 0.6 * fine.r + 0.5 * middling.r + 0.55 * bubbles.r - 0.36;
    // It opens into a net before it is gone.
    let foam = smoothstep(0.0, 0.4, froth) * (1.0 - 0.6 * smoothstep(0.0, 0.2, abs(bubbles.g)) * saturate(1.0 - 1.5 * froth));

    let metres = depth * (1.0 + 1.0 / sqrt(0.44 + 0.56 * way.y * way.y));
    let murk = 1.0 - exp(-metres * (0.7 * absorption().g + 0.07));
    let hue = mix(scene.water.rgb * vec3(1.2, 1.9, 1.2) + vec3(0.0, 0.015, 0.0), scene.water.rgb * 0.6, 1.0 - exp(-depth / 7.0));
    let edge = smoothstep(0.0, 0.04, depth);
    // Schlick's approximation. Ripples too small to see turn their near sides to the eye.
    let mirror = 0.025 + 0.8 * pow(1.0 - saturate(dot(normal, way)), 5.0);
    let hidden = mix(mix(murk, 1.0, mirror), 1.0, foam);

    var point = matte(in.pixel, in.instance, in.place, normal, mix(hue * murk * (1.0 - mirror), vec3(0.7), foam));
    point.roughness = mix(0.1 + 0.12 * saturate(length(fwidth(on_map))), 0.9, foam);
    point.reflectance = 0.02;
    point.sunlit = land.sunlit.x;
    point.shadow_normal = vec3(0.0, 1.0, 0.0);
    var ray = reflect(-way, normal);
    ray = normalize(vec3(ray.x, abs(ray.y) + 0.01, ray.z));
    let light = min(lit(point), vec3(12.0)) + mirrored(in.place, ray) * mirror * (1.0 - foam);
    var colour = vec4(light / max(hidden, 0.01), hidden * edge);
    if !is_above {
        // The sky shows within 48 degrees of overhead, and the rest is a mirror of the depths.
        let window = smoothstep(0.5, 0.75, -dot(normalize(normal * vec3(5.0, 1.0, 5.0)), way));
        let depths = through_water(vec3(0.0), vec3(0.0, clamp(14.0 * tilt.x + 0.4, -0.6, 2.0), 0.0), 1e3);
        colour = vec4(mix(depths, clear_sky(-way) + 0.3 * daylight(), max(window, 0.5 * foam)), (1.0 - 0.5 * window) * edge);
        // A camera that is under it but not in it is in a tunnel.
        colour.a *= f32(flood_level() > -1e8);
    }
    return seen(colour, in.place, in.pixel);
}
