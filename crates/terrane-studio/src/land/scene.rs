//! The camera, its sky, and how much is drawn.

use std::time::Duration;

use bevy::prelude::*;
use bevy_terrane::prelude::*;

use super::camera::Rig;
use crate::args::{Args, Quality};
use crate::document::WorldCamera;
use crate::gpu::Adapter;

/// In degrees. At the usual hour, this turn puts the sun to the left of north and a little behind, which
/// shows relief best.
const SUN_TURN: f32 = 12.0;
const MAX_BUDGET: Duration = Duration::from_millis(400);

#[derive(Resource, Clone, PartialEq)]
pub struct Graphics {
    quality: Quality,
    pub sky: TerrainSky,
    /// In metres a second.
    pub wind: f32,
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
}

impl FromWorld for Graphics {
    fn from_world(ecs: &mut World) -> Self {
        let (args, adapter) = (ecs.resource::<Args>(), ecs.resource::<Adapter>());
        let mut graphics = Self {
            quality: Quality::High,
            sky: args.hour.map(TerrainSky::at).unwrap_or_default(),
            wind: TerrainLook::default().wind.length(),
            smooth_edges: true,
            textures: true,
            detail: 1.0,
            prop_detail: 1.0,
            view_range: None,
            distances: None,
            screen_error: None,
        };
        graphics.set_quality(args.quality.unwrap_or(if adapter.is_software {
            Quality::Low
        } else {
            Quality::High
        }));
        graphics
    }
}

/// How far an endless world is seen.
fn spacings(quality: Quality) -> f64 {
    if quality == Quality::Low { 4000.0 } else { 8192.0 }
}

impl Graphics {
    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// Also sets what goes with it, which the user may then change.
    pub fn set_quality(&mut self, quality: Quality) {
        self.view_range =
            self.view_range.map(|range| range * spacings(quality) / spacings(self.quality));
        (self.quality, self.sky.shadows, self.smooth_edges) =
            (quality, quality != Quality::Low, quality != Quality::Low);
        self.detail = [0.3, 0.7, 1.0][quality as usize];
        self.prop_detail = self.detail;
    }

    fn apply(&self, settings: &mut TerrainSettings, look: &mut TerrainLook) {
        settings.stream.volumes = true;
        settings.stream.detail = self.detail;
        settings.stream.screen_error = self.screen_error;
        settings.stream.prop_detail = self.prop_detail;
        settings.stream.view_range = self.view_range;
        settings.stream.lod_distances.clone_from(&self.distances);
        (look.detail, look.wind) =
            (self.textures.into(), TerrainLook::default().wind.normalize() * self.wind);
        look.quality = match self.quality {
            Quality::Low => bevy_terrane::Quality::Low,
            Quality::Medium => bevy_terrane::Quality::Medium,
            Quality::High => bevy_terrane::Quality::High,
        };
    }
}

/// Spawns the camera, and gives the settings for the terrain. `heading` is in radians.
pub fn spawn(
    ecs: &mut World,
    world: &terrane::World,
    camera: impl Bundle,
    heading: f32,
) -> (TerrainSettings, TerrainLook) {
    let has_hour = ecs.resource::<Args>().hour.is_some();
    let (mut graphics, (mut settings, mut look)) = (ecs.resource_mut::<Graphics>(), default());
    let spacings = spacings(graphics.quality);
    graphics.view_range = world.bounds().is_none().then(|| spacings * world.spacing());
    graphics.distances = None;
    graphics.sky.turn =
        if has_hour { 0.0 } else { (heading.to_degrees() + SUN_TURN).rem_euclid(360.0) };
    graphics.apply(&mut settings, &mut look);
    let (sky, lens) =
        (graphics.sky, PerspectiveProjection { fov: 0.9, far: 1e8, near: 0.2, ..default() });
    ecs.spawn((
        camera,
        (Camera3d::default(), Projection::Perspective(lens), sky),
        (WorldCamera, TerrainObserver, FloatingOrigin::default()),
    ));
    (settings, look)
}

pub fn follow_graphics(
    (graphics, args, time): (Res<Graphics>, Res<Args>, Res<Time<Real>>),
    mut navigation: ResMut<bevy_terrane::NavigationSettings>,
    terrain: Single<(&mut TerrainSettings, &mut TerrainLook)>,
    camera: Single<(&mut Msaa, &mut TerrainSky), With<Rig>>,
) {
    let ((mut settings, mut look), (mut msaa, mut sky)) =
        (terrain.into_inner(), camera.into_inner());
    // When frames are slow anyway, a fixed budget would take minutes to fill the view.
    let share = (time.delta() / 3).clamp(Duration::from_millis(3), MAX_BUDGET);
    settings.budget = if args.screenshot.is_some() { MAX_BUDGET } else { share };
    navigation.budget = share / 2;
    if graphics.is_changed() {
        graphics.apply(&mut settings, &mut look);
        *sky = graphics.sky;
        *msaa = if graphics.smooth_edges { Msaa::Sample4 } else { Msaa::Off };
    }
}
