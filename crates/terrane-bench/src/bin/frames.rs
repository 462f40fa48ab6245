//! Whole frames of the Bevy plugin on a real GPU, drawn into a picture so that no screen sets the pace.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bevy::app::PluginsState;
use bevy::camera::RenderTarget;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_terrane::prelude::*;
use clap::Parser;

/// In metres a second, and metres above the ground.
const SPEED: f32 = 200.0;
const ALTITUDE: f32 = 30.0;
const HEADING: Vec3 = vec3(0.8, 0.0, 0.6);
const CRATERS_A_SECOND: f32 = 10.0;
/// Enough for shaders to compile and for morphing to ease in.
const SETTLING_FRAMES: u32 = 20;

/// Frame times with shadows and 4× MSAA: hovering, among explosions, and in flight.
#[derive(Parser)]
struct Cli {
    /// The length of each of the three
    #[arg(long, default_value_t = 10)]
    seconds: u64,
    #[arg(long, default_value_t = 1920)]
    width: u32,
    #[arg(long, default_value_t = 1080)]
    height: u32,
    /// Write the last frame of each to this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Presets or files
    #[arg(value_name = "WORLD", default_value = "highlands")]
    worlds: Vec<String>,
}

#[derive(Resource, Clone, Copy, PartialEq)]
enum Doing {
    Hover,
    Blast,
    Fly,
}

#[derive(Resource, Default)]
struct FramesReady(u32);

fn main() -> Result<()> {
    let cli = Cli::parse();
    let mut scene = Scene::new(&cli);
    println!("{}", scene.app.world().resource::<RenderAdapterInfo>().name);
    let length = Duration::from_secs(cli.seconds);
    let plane = scene.lay_plane();
    scene.measure("a bare plane", Doing::Hover, length);
    scene.app.world_mut().despawn(plane);
    for name in &cli.worlds {
        let terrain = scene.open(name)?;
        for (doing, verb) in [(Doing::Hover, "hover"), (Doing::Blast, "blast"), (Doing::Fly, "fly")]
        {
            scene.measure(&format!("{name} {verb}"), doing, length);
            if let Some(folder) = &cli.pictures {
                let stem = std::path::Path::new(name).file_stem().unwrap_or_default().display();
                scene.photograph(folder.join(format!("{stem}-{verb}.png")));
            }
        }
        scene.app.world_mut().despawn(terrain);
    }
    Ok(())
}

struct Scene {
    app: App,
    camera: Entity,
    target: Handle<Image>,
}

impl Scene {
    fn new(cli: &Cli) -> Self {
        let no_window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let plugins = DefaultPlugins
            .set(no_window)
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
            .set(LogPlugin { level: Level::WARN, ..default() })
            .disable::<WinitPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, TerranePlugin))
            .insert_resource(ClearColor(Color::srgb(0.66, 0.78, 0.92)))
            .insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() })
            .insert_resource(Doing::Hover)
            .init_resource::<FramesReady>()
            .add_systems(Update, (steer, blast.run_if(resource_equals(Doing::Blast))));
        app.sub_app_mut(RenderApp).add_systems(Render, wait_for_gpu.in_set(RenderSystems::Cleanup));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let ecs = app.world_mut();
        let format = TextureFormat::Rgba8UnormSrgb;
        let target: Handle<Image> =
            ecs.add_asset(Image::new_target_texture(cli.width, cli.height, format, None));
        let lens = PerspectiveProjection { far: 10_000.0, ..default() };
        let view = (Camera3d::default(), Projection::Perspective(lens), Msaa::Sample4);
        let observers = (TerrainObserver, CollisionObserver, FloatingOrigin::default());
        let camera = ecs.spawn((view, RenderTarget::from(target.clone()), observers)).id();
        let cascades = CascadeShadowConfigBuilder {
            first_cascade_far_bound: 45.0,
            maximum_distance: 2500.0,
            ..default()
        };
        ecs.spawn((
            DirectionalLight { illuminance: 5000.0, shadow_maps_enabled: true, ..default() },
            cascades.build(),
            Transform::default().looking_to(vec3(1.0, -0.8, -0.5), Vec3::Y),
        ));
        Self { app, camera, target }
    }

    /// What any ground costs on this GPU: two triangles in Bevy's standard material.
    fn lay_plane(&mut self) -> Entity {
        self.stand_over(Vec3::ZERO);
        let ecs = self.app.world_mut();
        let mesh = Mesh3d(ecs.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(10_000.0))));
        let material = MeshMaterial3d::<StandardMaterial>(ecs.add_asset(Color::WHITE));
        let plane = ecs.spawn((mesh, material)).id();
        self.settle();
        plane
    }

    fn stand_over(&mut self, ground: Vec3) {
        let eye = Transform::from_translation(ground + Vec3::Y * ALTITUDE);
        let ecs = self.app.world_mut();
        ecs.insert_resource(Doing::Hover);
        ecs.insert_resource(TerrainOrigin::default());
        ecs.entity_mut(self.camera).insert(eye.looking_to(HEADING.with_y(-0.2), Vec3::Y));
    }

    /// Returns the terrain once its view is complete.
    fn open(&mut self, name: &str) -> Result<Entity> {
        let started = Instant::now();
        let world = terrane::World::open(name)?;
        let [x, z] = world.start()?;
        let height = world.height([x, z])?.context("there is no ground to start on")?;
        self.stand_over(Vec3::from([x, height, z].map(|metres| metres as f32)));
        let terrain = self.app.world_mut().spawn(Terrain::from_world(world)).id();
        while !self.app.world().get(terrain).is_some_and(Terrain::is_complete) {
            self.app.update();
            ensure!(self.app.should_exit().is_none(), "the renderer stopped");
        }
        let stats = self.app.world().get(terrain).map(Terrain::stats).unwrap_or_default();
        println!(
            "{name}: a full view in {:.2?}, with {} triangles of ground and {} props",
            started.elapsed(),
            stats.triangles,
            stats.props
        );
        self.settle();
        Ok(terrain)
    }

    fn settle(&mut self) {
        (0..SETTLING_FRAMES).for_each(|_| self.app.update());
    }

    fn measure(&mut self, label: &str, doing: Doing, length: Duration) {
        self.app.insert_resource(doing).insert_resource(FramesReady(0));
        let (began, mut frames) = (Instant::now(), Vec::new());
        while frames.is_empty() || began.elapsed() < length {
            let started = Instant::now();
            self.app.update();
            frames.push(started.elapsed());
        }
        let count = frames.len() as f64;
        let rate = count / began.elapsed().as_secs_f64();
        frames.sort();
        let [median, high, worst] =
            [0.5, 0.99, 1.0].map(|share| frames[(share * (count - 1.0)).ceil() as usize]);
        let ready = 100.0 * f64::from(self.app.world().resource::<FramesReady>().0) / count;
        println!(
            "{label:<20}{rate:>5.0} a second, median {median:.1?}, 99% {high:.1?}, worst {worst:.1?}, \
             ground ready in {ready:.1}%"
        );
    }

    fn photograph(&mut self, path: PathBuf) {
        self.app.insert_resource(Doing::Hover);
        let ecs = self.app.world_mut();
        let shot =
            ecs.spawn(Screenshot::image(self.target.clone())).observe(save_to_disk(path)).id();
        while self.app.world().get_entity(shot).is_ok() {
            self.app.update();
        }
    }
}

/// With no screen to wait for, frames would otherwise queue up and seem quick.
fn wait_for_gpu(device: Res<RenderDevice>) -> bevy::prelude::Result {
    device.poll(PollType::wait_indefinitely())?;
    Ok(())
}

fn steer(
    mut camera: Single<&mut Transform, With<TerrainObserver>>,
    (doing, time, mut ready): (Res<Doing>, Res<Time<Real>>, ResMut<FramesReady>),
    ground: TerrainQuery,
) {
    let eye = &mut camera.translation;
    ready.0 += u32::from(ground.is_ready_at(*eye) && ground.is_solid_at(*eye));
    if *doing == Doing::Fly {
        *eye += HEADING * SPEED * time.delta_secs();
        eye.y = ground.height(*eye).unwrap_or_default() + ALTITUDE;
    }
}

/// Craters of radius 8 m, strewn over the ground ahead.
fn blast(
    camera: Single<&Transform, With<TerrainObserver>>,
    (origin, time): (Res<TerrainOrigin>, Res<Time<Real>>),
    mut edits: MessageWriter<EditTerrain>,
    mut last: Local<u32>,
) {
    let number = (time.elapsed_secs() * CRATERS_A_SECOND) as u32;
    if std::mem::replace(&mut *last, number) != number {
        let across = HEADING.cross(Vec3::Y) * ((number * 37 % 101) as f32 - 50.0);
        let place = camera.translation + HEADING * (60 + number * 53 % 127) as f32 + across;
        edits.write(Edit::crater(origin.on_map(place), 8.0).into());
    }
}
