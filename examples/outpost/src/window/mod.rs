//! The game in a window. The plugin draws the client's world, and follows the edits that are made to it.

mod controls;
mod figures;
mod hud;

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiPlugin;
use bevy_terrane::Quality;
use bevy_terrane::prelude::*;
use outpost::client::Client;

#[derive(clap::Args)]
pub struct Display {
    /// Draws less, for a slow GPU.
    #[arg(long)]
    low: bool,
}

/// Plays until the window is closed, or the server has gone.
pub fn play(client: Client, display: Display) -> anyhow::Result<()> {
    let window = Window { title: "Outpost".into(), ..default() };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((
            EguiPlugin::default(),
            TerranePlugin,
            controls::plugin,
            figures::plugin,
            hud::plugin,
        ))
        .add_systems(PreUpdate, (follow_server, hurry_first_view));

    let mut look = TerrainLook::default();
    look.quality = if display.low { Quality::Low } else { Quality::High };
    let lantern = PointLight {
        color: Color::srgb(1.0, 0.8, 0.55),
        intensity: 150_000.0,
        range: 25.0,
        ..default()
    };
    let eye =
        (Camera3d::default(), TerrainObserver, FloatingOrigin::default(), TerrainSky::default());
    app.world_mut().spawn((Terrain::from_world(client.world.clone()), look));
    app.world_mut().spawn(eye).with_child(lantern);
    anyhow::ensure!(app.insert_non_send(client).run().is_success(), "the game has stopped");
    Ok(())
}

fn follow_server(
    mut client: NonSendMut<Client>,
    mut sky: Single<&mut TerrainSky>,
    mut exit: MessageWriter<AppExit>,
) {
    if let Err(error) = client.catch_up() {
        error!("{error}");
        exit.write(AppExit::error());
    }
    sky.hour = client.view.hour as f32;
}

/// Until the first view is whole, the ground matters more than the frame rate.
fn hurry_first_view(
    terrain: Single<(&Terrain, &mut TerrainSettings)>,
    mut has_loaded: Local<bool>,
) {
    let (terrain, mut settings) = terrain.into_inner();
    if !*has_loaded {
        *has_loaded = terrain.is_complete();
        settings.budget = if *has_loaded {
            TerrainSettings::default().budget
        } else {
            Duration::from_millis(500)
        };
    }
}
