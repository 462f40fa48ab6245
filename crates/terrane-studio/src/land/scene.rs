//! The sun, the sky, the haze, and how much is drawn.

use std::time::Duration;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use bevy_terrane::prelude::*;

use super::camera::Rig;
use crate::args::{Args, Quality};
use crate::document::{DocumentScoped, WorldCamera};
use crate::gpu::Adapter;

const HORIZON: Color = Color::srgb(0.75, 0.83, 0.92);
const ZENITH: Color = Color::srgb(0.3, 0.5, 0.85);
/// Towards the sun, as the camera starts: on its left and a little behind, which shows relief best.
const SUN: Vec3 = vec3(-0.8, 0.52, 0.3);
/// Beyond any ground. The depth buffer has no far plane to lose precision to.
const SKY_RADIUS: f32 = 1e8;

const MAX_BUDGET: Duration = Duration::from_millis(400);

#[derive(Resource, Clone, PartialEq)]
pub struct Graphics {
    pub shadows: bool,
    pub smooth_edges: bool,
    pub textures: bool,
    /// These multiply the distances of LODs and of props.
    pub detail: f64,
    pub prop_detail: f64,
    /// In metres; `None` shows all of a bounded world.
    pub view_range: Option<f64>,
    /// Each LOD's distance, if the user has set them.
    pub distances: Option<Vec<f64>>,
    /// In pixels; `None` chooses LODs by distance alone.
    pub screen_error: Option<f64>,
    is_low: bool,
}

impl FromWorld for Graphics {
    fn from_world(ecs: &mut World) -> Self {
        let (asked, adapter) = (ecs.resource::<Args>().quality, ecs.resource::<Adapter>());
        let is_low = asked.map_or(adapter.is_software, |quality| quality == Quality::Low);
        Self {
            shadows: !is_low,
            smooth_edges: !is_low,
            textures: true,
            detail: if is_low { 0.3 } else { 1.0 },
            prop_detail: if is_low { 0.3 } else { 1.0 },
            view_range: None,
            distances: None,
            screen_error: None,
            is_low,
        }
    }
}

impl Graphics {
    fn apply(&self, settings: &mut TerrainSettings) {
        settings.stream.detail = self.detail;
        settings.stream.screen_error = self.screen_error;
        settings.stream.prop_detail = self.prop_detail;
        settings.stream.view_range = self.view_range;
        settings.stream.lod_distances.clone_from(&self.distances);
        settings.distant_props = if self.is_low { 12.0 } else { 40.0 };
    }
}

#[derive(Component)]
pub struct Sky;

/// Spawns all but the terrain, and gives the settings for that.
pub fn spawn(
    ecs: &mut World,
    world: &terrane::World,
    camera: impl Bundle,
    heading: f32,
) -> TerrainSettings {
    let (mut graphics, mut settings) = (ecs.resource_mut::<Graphics>(), TerrainSettings::default());
    let spacings = if graphics.is_low { 4000.0 } else { 8192.0 };
    graphics.view_range = world.bounds().is_none().then(|| spacings * world.spacing());
    graphics.distances = None;
    graphics.apply(&mut settings);
    let lens = PerspectiveProjection { fov: 0.9, far: 2.0 * SKY_RADIUS, near: 0.2, ..default() };
    ecs.spawn((
        camera,
        (Camera3d::default(), Projection::Perspective(lens), Tonemapping::None),
        Camera { clear_color: HORIZON.into(), ..default() },
        AmbientLight { color: Color::srgb(0.75, 0.85, 1.0), brightness: 560.0, ..default() },
        DistanceFog { color: HORIZON, ..default() },
        (WorldCamera, TerrainObserver, FloatingOrigin::default()),
    ));
    let scale = world.spacing().max(1.0) as f32;
    let cascades = CascadeShadowConfigBuilder {
        first_cascade_far_bound: 45.0 * scale,
        maximum_distance: 2500.0 * scale,
        ..default()
    };
    ecs.spawn((
        DirectionalLight { color: Color::srgb(1.0, 0.96, 0.88), illuminance: 4200.0, ..default() },
        cascades.build(),
        Transform::default().looking_to(Quat::from_rotation_y(-heading) * -SUN, Vec3::Y),
        DocumentScoped,
    ));
    let air = StandardMaterial { unlit: true, fog_enabled: false, cull_mode: None, ..default() };
    let sky =
        (Mesh3d(ecs.add_asset(sky())), MeshMaterial3d::<StandardMaterial>(ecs.add_asset(air)));
    ecs.spawn((sky, Sky, NotShadowCaster, DocumentScoped));
    settings
}

fn sky() -> Mesh {
    let mesh = Sphere::new(SKY_RADIUS)
        .mesh()
        .uv(24, 48)
        .rotated_by(Quat::from_rotation_arc(Vec3::Z, Vec3::Y));
    let positions =
        mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(VertexAttributeValues::as_float3);
    let colour = |point: &[f32; 3]| {
        let share = 1.0 - (1.0 - (point[1] / SKY_RADIUS - 0.03).max(0.0)).powi(4);
        HORIZON.to_linear().mix(&ZENITH.to_linear(), share).to_f32_array()
    };
    let colours: Vec<[f32; 4]> = positions.unwrap_or_default().iter().map(colour).collect();
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}

pub fn follow_graphics(
    (graphics, args, time): (Res<Graphics>, Res<Args>, Res<Time<Real>>),
    mut navigation: ResMut<bevy_terrane::NavigationSettings>,
    terrain: Single<(&Terrain, &mut TerrainSettings, &mut TerrainLook)>,
    camera: Single<(&Transform, &mut Msaa, &mut DistanceFog), With<Rig>>,
    mut sky: Single<&mut Transform, (With<Sky>, Without<Rig>)>,
    mut sun: Single<&mut DirectionalLight>,
) {
    let (terrain, mut settings, mut look) = terrain.into_inner();
    let (eye, mut msaa, mut fog) = camera.into_inner();
    sky.translation = eye.translation;
    // When frames are slow anyway, a fixed budget would take minutes to fill the view.
    let share = (time.delta() / 3).clamp(Duration::from_millis(3), MAX_BUDGET);
    settings.budget = if args.screenshot.is_some() { MAX_BUDGET } else { share };
    navigation.budget = share / 2;
    let bounds = terrain.world().and_then(terrane::World::bounds);
    fog.falloff = match (graphics.view_range, bounds) {
        // Thick enough to soften where the ground ends.
        (Some(range), _) => FogFalloff::ExponentialSquared { density: 1.15 / range as f32 },
        (None, bounds) => {
            let side = bounds.map_or(8192.0, |bounds| bounds.size()[0].max(bounds.size()[1]));
            FogFalloff::ExponentialSquared { density: 0.22 / side as f32 }
        }
    };
    if graphics.is_changed() {
        graphics.apply(&mut settings);
        (look.detail, look.sky) = (graphics.textures.into(), HORIZON.mix(&ZENITH, 0.25));
        sun.shadow_maps_enabled = graphics.shadows;
        *msaa = if graphics.smooth_edges { Msaa::Sample4 } else { Msaa::Off };
    }
}
