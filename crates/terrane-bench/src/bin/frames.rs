//! Whole frames of the Bevy plugin, on whatever adapter there is.

#[path = "../census.rs"]
mod census;
#[path = "../screen.rs"]
mod screen;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy_terrane::Quality;
use bevy_terrane::prelude::*;
use clap::{Parser, ValueEnum};

use self::census::Census;
use self::screen::Screen;

/// In metres a second, and metres above the ground.
const SPEED: f32 = 200.0;
const ALTITUDE: f32 = 30.0;
const HEADING: Vec3 = vec3(0.8, 0.0, 0.6);
const CRATERS_A_SECOND: f32 = 10.0;
/// Enough for shaders to compile.
const WARMING_FRAMES: u32 = 4;
/// However slow they are.
const LEAST_FRAMES: usize = 5;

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
    #[arg(long, value_delimiter = ',', default_value = "low,medium,high", value_parser = screen::quality)]
    quality: Vec<Quality>,
    #[arg(long, value_delimiter = ',', default_value = "hover,blast,fly")]
    doing: Vec<Doing>,
    /// Draw no props, ground cover or sky, under a sun with four cascades out to 2500 m
    #[arg(long)]
    ground_alone: bool,
    /// Write the last frame of each to this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Presets or files
    #[arg(value_name = "WORLD", default_value = "highlands")]
    worlds: Vec<String>,
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Doing {
    Hover,
    Blast,
    Fly,
}

#[derive(Resource, Default)]
struct FramesReady(u32);

fn main() -> Result<()> {
    let cli = Cli::parse();
    let mut screen = scene(&cli);
    let adapter = screen.app.world().resource::<RenderAdapterInfo>();
    println!("{} ({:?})", adapter.name, adapter.device_type);
    let length = Duration::from_secs(cli.seconds);
    let plane = lay_plane(&mut screen);
    measure(&mut screen, "a bare plane", Doing::Hover, length)?;
    screen.app.world_mut().despawn(plane);
    for (name, &quality) in
        cli.worlds.iter().flat_map(|name| cli.quality.iter().map(move |own| (name, own)))
    {
        let terrain = open(&mut screen, name, quality, cli.ground_alone)?;
        for &doing in &cli.doing {
            let stem = std::path::Path::new(name).file_stem().unwrap_or_default().display();
            let label = format!("{stem}-{quality:?}-{doing:?}").to_lowercase();
            measure(&mut screen, &label, doing, length)?;
            println!("{:<26}{}", "", Census::take(&mut screen.app));
            if let Some(folder) = &cli.pictures {
                screen.app.insert_resource(Doing::Hover);
                screen.photograph()?.save(folder.join(format!("{label}.png")))?;
            }
        }
        screen.app.world_mut().despawn(terrain);
    }
    Ok(())
}

fn scene(cli: &Cli) -> Screen {
    let mut screen = Screen::new([cli.width, cli.height], |app| {
        app.insert_resource(ClearColor(Color::srgb(0.66, 0.78, 0.92)))
            .insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() })
            .insert_resource(Doing::Hover)
            .init_resource::<FramesReady>()
            .add_plugins(census::plugin)
            .add_systems(Update, (steer, blast.run_if(resource_equals(Doing::Blast))));
    });
    let ecs = screen.app.world_mut();
    ecs.entity_mut(screen.camera).insert((CollisionObserver, FloatingOrigin::default()));
    if cli.ground_alone {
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
    } else {
        ecs.entity_mut(screen.camera).insert(TerrainSky::default());
    }
    screen
}

/// What any ground costs on this adapter: two triangles in Bevy's standard material.
fn lay_plane(screen: &mut Screen) -> Entity {
    stand_over(screen, Vec3::ZERO);
    let ecs = screen.app.world_mut();
    let mesh = Mesh3d(ecs.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(10_000.0))));
    let material = MeshMaterial3d::<StandardMaterial>(ecs.add_asset(Color::WHITE));
    ecs.spawn((mesh, material)).id()
}

fn stand_over(screen: &mut Screen, ground: Vec3) {
    let eye = Transform::from_translation(ground + Vec3::Y * ALTITUDE);
    let ecs = screen.app.world_mut();
    ecs.insert_resource(Doing::Hover);
    ecs.insert_resource(TerrainOrigin::default());
    ecs.entity_mut(screen.camera).insert(eye.looking_to(HEADING.with_y(-0.2), Vec3::Y));
}

/// Returns the terrain once all of its view is there.
fn open(screen: &mut Screen, name: &str, quality: Quality, is_bare: bool) -> Result<Entity> {
    let started = Instant::now();
    let world = terrane::World::open(name)?;
    let [x, z] = world.start()?;
    let height = world.height([x, z])?.context("there is no ground to start on")?;
    stand_over(screen, Vec3::from([x, height, z].map(|metres| metres as f32)));
    let (mut settings, mut look) = (TerrainSettings::default(), TerrainLook::default());
    (settings.stream.prop_detail, look.ground_cover, look.quality) =
        ((!is_bare).into(), !is_bare, quality);
    let terrain = screen.app.world_mut().spawn((Terrain::from_world(world), settings, look)).id();
    screen.refine(terrain)?;
    let stats = screen.app.world().get(terrain).map(Terrain::stats).unwrap_or_default();
    println!(
        "{name}: a refined view in {:.2?}, with {} triangles of ground, {} props and {} impostors",
        started.elapsed(),
        stats.triangles,
        stats.props,
        stats.impostors
    );
    Ok(terrain)
}

fn measure(screen: &mut Screen, label: &str, doing: Doing, length: Duration) -> Result<()> {
    screen.set_drawing(true);
    (0..WARMING_FRAMES).try_for_each(|_| screen.update())?;
    screen.app.insert_resource(doing).insert_resource(FramesReady(0));
    let (began, mut frames) = (Instant::now(), Vec::new());
    while frames.len() < LEAST_FRAMES || began.elapsed() < length {
        let started = Instant::now();
        screen.update()?;
        frames.push(started.elapsed());
    }
    let count = frames.len() as f64;
    let rate = count / began.elapsed().as_secs_f64();
    frames.sort();
    let [median, high, worst] =
        [0.5, 0.99, 1.0].map(|share| frames[(share * (count - 1.0)).ceil() as usize]);
    let ready = 100.0 * f64::from(screen.app.world().resource::<FramesReady>().0) / count;
    println!(
        "{label:<26}{rate:.1} a second, median {median:.2?}, 99% {high:.2?}, worst {worst:.2?}, \
         ground ready in {ready:.1}%"
    );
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
