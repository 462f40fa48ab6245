// Bevy's lights on a point, less what mountains, clouds and trees keep from it.
#define_import_path bevy_terrane::light

#import bevy_pbr::{
    clustered_forward as clustering,
    lighting,
    mesh_bindings::mesh,
    mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT,
    mesh_view_bindings::{clustered_lights, lights, view},
    mesh_view_types::{DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT, POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT},
    pbr_functions::{calculate_view, main_pass_post_lighting_processing},
    pbr_types::{STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT, pbr_input_new},
    shadow_sampling::{sample_shadow_map, sample_shadow_map_hardware},
    shadows,
}
#ifdef ENVIRONMENT_MAP
#import bevy_pbr::environment_map::environment_map_light
#endif
#ifdef IRRADIANCE_VOLUME
#import bevy_pbr::irradiance_volume::irradiance_volume_light
#endif
#import bevy_terrane::{air::{cloud_shade, to_camera}, scene::{dither, scene}}

struct Point {
    pixel: vec4<f32>,
    instance: u32,
    place: vec3<f32>,
    normal: vec3<f32>,
    // Where shadow maps are read, and which way that is moved to keep it clear of its own surface.
    shadow_place: vec3<f32>,
    shadow_normal: vec3<f32>,
    colour: vec3<f32>,
    roughness: f32,
    // Of light that strikes it squarely.
    reflectance: f32,
    // How much of the sky it sees, and of the sun past the mountains.
    openness: f32,
    sunlit: f32,
    // Stands in for the shadow maps where they end, or where there are none.
    unshaded: f32,
    // How much light it lets through.
    leafiness: f32,
    // How much of any other directional light gets to it past the ground overhead.
    outdoors: f32,
}

fn matte(pixel: vec4<f32>, instance: u32, place: vec3<f32>, normal: vec3<f32>, colour: vec3<f32>) -> Point {
    return Point(pixel, instance, place, normal, place, normal, colour, 0.9, 0.004, 1.0, 1.0, 1.0, 0.0, 1.0);
}

fn to_viewer(place: vec3<f32>) -> vec3<f32> {
    return calculate_view(vec4(place, 1.0), view.clip_from_view[3].w == 1.0);
}

// The first directional light's shadow map, with one cascade for each pixel. What is small on screen takes
// one sample of it, and the rest takes the camera's filter.
fn first_shadow(point: Point, view_z: f32) -> f32 {
#ifdef PCSS_SAMPLERS_AVAILABLE
    return shadows::fetch_directional_shadow(0u, vec4(point.shadow_place, 1.0), point.shadow_normal, view_z, point.pixel.xy);
#else
    let sun = &lights.directional_lights[0];
    let depth = -view_z / (1.0 - 0.4 * (*sun).cascades_overlap_proportion * dither(point.pixel.xy + 3.0));
    let raised = point.shadow_place + (*sun).shadow_depth_bias * (*sun).direction_to_light;
    // Its place in the cascade, and that cascade's number and texel.
    var local = vec3(0.0);
    var cascade = vec2(0.0);
    var start = -1e30;
    for (var at = 0u; at < #{MAX_CASCADES_PER_LIGHT}u; at++) {
        let own = &(*sun).cascades[at];
        let place = raised + (*sun).shadow_normal_bias * (*own).texel_size * point.shadow_normal;
        let is_reached = at < (*sun).num_cascades && depth >= start;
        local = select(local, ((*own).clip_from_world * vec4(place, 1.0)).xyz, is_reached);
        cascade = select(cascade, vec2(f32(at), (*own).texel_size), is_reached);
        start = (*own).far_bound;
    }
    let uv = local.xy * vec2(0.5, -0.5) + 0.5;
    let layer = i32((*sun).depth_texture_base_index) + i32(cascade.x);
#ifdef NEARBY
    let shadow = sample_shadow_map(uv, local.z, layer, point.pixel.xy, cascade.y);
#else
    let shadow = sample_shadow_map_hardware(uv, local.z, layer);
#endif
    return select(1.0, shadow, all(vec3(uv, local.z) == saturate(vec3(uv, local.z))));
#endif
}

// Whether a directional light's shadow maps count at a point.
fn has_shadow_maps(point: Point, id: u32) -> bool {
    let receives = (mesh[point.instance].flags & MESH_FLAGS_SHADOW_RECEIVER_BIT) != 0u;
    return receives && (lights.directional_lights[id].flags & DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u;
}

// How much of a directional light the mountains and clouds let past.
fn past_land(point: Point, id: u32) -> f32 {
    let is_sun = dot(lights.directional_lights[id].direction_to_light, scene.light.xyz) > 0.999;
    return select(point.outdoors, point.sunlit * cloud_shade(point.place), is_sun);
}

// What the walls of a cave throw back of a lamp's light. Without it, all that faces away would be black.
fn bounced(id: u32, place: vec3<f32>) -> vec3<f32> {
    let lamp = clustered_lights.data[id].color_inverse_square_range;
    let away = clustered_lights.data[id].position_radius.xyz - place;
    let left = saturate(1.0 - dot(away, away) * lamp.w);
    return 0.1 * lamp.rgb * left * left / (dot(away, away) + 40.0);
}

fn lit(point: Point) -> vec3<f32> {
    var surface: lighting::LightingInput;
    let way = to_viewer(point.place);
    let facing = max(dot(point.normal, way), 1e-4);
    surface.layers[0] = lighting::LayerLightingInput(
        point.normal,
        reflect(-way, point.normal),
        facing,
        point.roughness,
        lighting::perceptualRoughnessToRoughness(point.roughness),
    );
    surface.P = point.place;
    surface.V = way;
    surface.diffuse_color = point.colour;
    surface.F0_dielectric = vec3(point.reflectance);
    surface.F_ab = lighting::F_AB(point.roughness, facing);

    let place = vec4(point.shadow_place, 1.0);
    let view_z = (view.view_from_world * place).z;
    let sun = &lights.directional_lights[0];
    let share = past_land(point, 0u) * f32(lights.n_directional_lights > 0u);
    var shadow = point.unshaded;
    if share > 0.0 && has_shadow_maps(point, 0u) {
        let end = (*sun).cascades[(*sun).num_cascades - 1u].far_bound;
        shadow = mix(first_shadow(point, view_z), shadow, smoothstep(0.7 * end, end, -view_z));
    }
    // Leaves scatter light round their crown, and glow with the sun behind them.
    let behind = pow(saturate(dot(-way, (*sun).direction_to_light)), 3.0);
    let scattered = point.leafiness * (0.1 + 0.6 * behind) * point.colour * vec3(1.15, 1.1, 0.6) * (*sun).color.rgb / 3.1416;
    var light = shadow * lighting::directional_light(0u, &surface, true) + mix(shadow, point.openness, 0.3) * scattered;
    light = select(vec3(0.0), share * light, share > 0.0);

    let cluster = clustering::view_fragment_cluster_index(point.pixel.xy, view_z, view.clip_from_view[3].w == 1.0);
    var ranges = clustering::unpack_clusterable_object_index_ranges(cluster);
#ifdef MANY_LIGHTS
    let receives = (mesh[point.instance].flags & MESH_FLAGS_SHADOW_RECEIVER_BIT) != 0u;
    for (var id = 1u; id < lights.n_directional_lights; id++) {
        var shadow = 1.0;
        if has_shadow_maps(point, id) {
            shadow = shadows::fetch_directional_shadow(id, place, point.shadow_normal, view_z, point.pixel.xy);
        }
        light += past_land(point, id) * shadow * lighting::directional_light(id, &surface, true);
    }
    for (var at = ranges.first_point_light_index_offset; at < ranges.first_spot_light_index_offset; at++) {
        let id = clustering::get_clusterable_object_id(at);
        var shadow = 1.0;
        if receives && (clustered_lights.data[id].flags & POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u {
            shadow = shadows::fetch_point_shadow(id, place, point.shadow_normal, point.pixel.xy);
        }
        light += shadow * lighting::point_light(id, &surface, true, true);
#ifdef VOLUME
        light += (1.0 - point.outdoors) * (0.5 + 0.5 * shadow) * point.colour * bounced(id, point.place);
#endif
    }
    for (var at = ranges.first_spot_light_index_offset; at < ranges.first_reflection_probe_index_offset; at++) {
        let id = clustering::get_clusterable_object_id(at);
        var shadow = 1.0;
        if receives && (clustered_lights.data[id].flags & POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u {
            let near = clustered_lights.data[id].shadow_map_near_z;
            shadow = shadows::fetch_spot_shadow(id, place, point.shadow_normal, near, point.pixel.xy);
        }
        light += shadow * lighting::spot_light(id, &surface, true);
    }
#endif
#ifdef AREA_LIGHT_LUTS
    for (var id = 0u; id < lights.n_rect_lights; id++) {
        light += lighting::rect_light(id, &surface, true);
    }
#endif

    // What faces down has its light from the ground, which is dimmer and warmer than the sky.
    var around = point.colour * lights.ambient_color.rgb * mix(vec3(0.68, 0.54, 0.4), vec3(1.0), 0.5 + 0.5 * point.normal.y);
    // Sunlit ground nearby warms the shade. And the sky is brighter on the sun's side, which keeps relief there.
    let bounce = vec3(0.013, 0.013, 0.007) * share + 0.03 * point.colour;
    around += point.colour * bounce * (*sun).color.rgb * saturate(3.0 * scene.light.y) * f32(lights.n_directional_lights > 0u);
    around *= 1.0 + 0.5 * dot(point.normal.xz, scene.light.xz) + 0.25 * (point.normal.y - 1.0);
    var has_volume = false;
#ifdef IRRADIANCE_VOLUME
    around += point.colour * irradiance_volume_light(point.place, point.normal, &ranges);
    has_volume = true;
#endif
#ifdef ENVIRONMENT_MAP
    let environment = environment_map_light(&surface, &ranges, has_volume);
    around += environment.diffuse + environment.specular;
#endif
    return (light + around * point.openness) * view.exposure;
}

// Bevy's tone mapping, and its fog unless the sky has put that there for the game's own meshes.
fn graded(colour: vec4<f32>, place: vec3<f32>, pixel: vec4<f32>) -> vec4<f32> {
    var input = pbr_input_new();
    input.frag_coord = pixel;
    input.world_position = vec4(place, 1.0);
    input.material.flags = select(STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT, 0u, scene.sun.w > 0.0);
    return main_pass_post_lighting_processing(input, colour);
}

// What the camera shows of the light that leaves a place.
fn seen(colour: vec4<f32>, place: vec3<f32>, pixel: vec4<f32>) -> vec4<f32> {
    return graded(vec4(to_camera(colour.rgb, place), colour.a), place, pixel);
}
