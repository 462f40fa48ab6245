//! The Bevy plugin's time on the main thread, in a flight with the whole look and no adapter.

use std::time::{Duration, Instant};

use anyhow::Result;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_terrane::TerraneSystems;
use bevy_terrane::prelude::*;
use terrane::Recipe;

use super::{Outcome, Setup};
use crate::timing::Times;

const FRAME: Duration = Duration::from_nanos(16_666_667);
const FRAMES: u32 = 1200;
/// In metres a second, and metres above the ground.
const SPEED: f32 = 200.0;
const ALTITUDE: f32 = 30.0;

#[derive(Resource, Default)]
struct Record {
    started: Option<Instant>,
    plugin_seconds: Vec<f64>,
    frames_ready: u32,
}

/// `highlands` with default settings and one worker, at 60 frames a second. The camera has
/// colliders, a sky and a floating origin too. It times all of the plugin's systems against their budget.
pub fn flight(setup: &Setup) -> Result<Outcome> {
    let mut app = App::new();
    let start = |mut record: ResMut<Record>| record.started = Some(Instant::now());
    let stop = |mut record: ResMut<Record>| {
        let seconds = record.started.take().map(|started| started.elapsed().as_secs_f64());
        record.plugin_seconds.extend(seconds);
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: WgpuSettings { backends: None, ..default() }.into(),
            ..default()
        })
        .disable::<LogPlugin>()
        .disable::<WinitPlugin>();
    app.add_plugins((plugins, TerranePlugin))
        .init_resource::<Record>()
        .add_systems(PostUpdate, start.before(TerraneSystems::ShiftOrigin))
        .add_systems(
            PostUpdate,
            stop.after(TerraneSystems::Dress).before(TransformSystems::Propagate),
        );
    // So that all of the plugin's work is on the thread that is timed.
    app.edit_schedule(PostUpdate, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    });
    app.finish();

    let world = setup.world(Recipe::preset("highlands")?, 2)?;
    let eye = Transform::from_xyz(
        0.0,
        world.height([0.0; 2])?.unwrap_or_default() as f32 + ALTITUDE,
        0.0,
    );
    let terrain = app.world_mut().spawn(Terrain::from_world(world)).id();
    app.world_mut().spawn((
        TerrainObserver,
        CollisionObserver,
        FloatingOrigin::default(),
        (Camera3d::default(), TerrainSky::default()),
        eye,
    ));
    let (began, mut frames) = (Instant::now(), 0);
    let [first_view, refined] = [Terrain::is_complete, Terrain::is_refined].map(|is_there| {
        while !app.world().get(terrain).is_some_and(is_there) {
            app.update();
            frames += 1;
            std::thread::sleep((FRAME * frames).saturating_sub(began.elapsed()));
        }
        f64::from(frames)
    });
    app.add_systems(Update, fly).update();
    app.insert_resource(Record::default());
    let (began, mut whole_seconds) = (Instant::now(), Vec::new());
    for frame in 1..=FRAMES {
        let started = Instant::now();
        app.update();
        whole_seconds.push(started.elapsed().as_secs_f64());
        std::thread::sleep((FRAME * frame).saturating_sub(began.elapsed()));
    }

    let (record, budget) =
        (app.world().resource::<Record>(), TerrainSettings::default().budget.as_secs_f64());
    let quantile = |seconds: &[f64], share: f64| {
        let mut sorted = seconds.to_vec();
        sorted.sort_by(f64::total_cmp);
        sorted[(share * (sorted.len() - 1) as f64).ceil() as usize]
    };
    let own = &record.plugin_seconds;
    let percent = |frames: usize| 100.0 * frames as f64 / f64::from(FRAMES);
    let stats = app.world().get(terrain).map(Terrain::stats).unwrap_or_default();
    let details = vec![
        ("plugin_ms_p50", 1e3 * quantile(own, 0.5)),
        ("plugin_ms_max", 1e3 * quantile(own, 1.0)),
        (
            "percent_within_budget",
            percent(own.iter().filter(|&&seconds| seconds <= budget).count()),
        ),
        ("percent_ground_ready", percent(record.frames_ready as usize)),
        ("whole_frame_ms_p50", 1e3 * quantile(&whole_seconds, 0.5)),
        ("whole_frame_ms_p99", 1e3 * quantile(&whole_seconds, 0.99)),
        ("first_view_frames", first_view),
        ("refined_view_frames", refined),
        ("chunks_built", stats.stream.chunks_built as f64),
        ("props_shown", stats.props as f64),
    ];
    Ok(Outcome { times: Times { ours: quantile(own, 0.99), peer: budget }, details })
}

fn fly(
    mut camera: Single<&mut Transform, With<TerrainObserver>>,
    ground: TerrainQuery,
    mut record: ResMut<Record>,
) {
    let eye = &mut camera.translation;
    record.frames_ready += u32::from(ground.is_ready_at(*eye) && ground.is_solid_at(*eye));
    *eye += vec3(0.8, 0.0, 0.6) * SPEED * FRAME.as_secs_f32();
    eye.y = ground.height(*eye).unwrap_or_default() + ALTITUDE;
}
