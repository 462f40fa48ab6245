//! Draws pictures with the Bevy plugin, with no window: one for each line of standard input.

#[path = "../screen.rs"]
mod screen;

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_terrane::Quality;
use bevy_terrane::prelude::*;
use clap::Parser;
use image::codecs::jpeg::JpegEncoder;
use terrane::internals::flags;

use self::screen::Screen;

/// Each line has the arguments of one picture, which `--help` on a line lists. `#` starts a comment.
#[derive(Parser)]
struct Cli {
    /// Where the pictures go
    folder: PathBuf,
    #[arg(long, value_name = "W,H", default_value = "1400,788", value_parser = flags::pixels)]
    size: [u32; 2],
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Shot {
    /// A .jpg or a .png
    name: PathBuf,
    /// A preset or a file
    world: String,
    /// Where the camera is, in metres
    #[arg(long, value_name = "X,Z", value_parser = flags::numbers::<2>, allow_hyphen_values = true)]
    at: [f64; 2],
    /// Its heading from north and its pitch, in degrees, and its height above the ground
    #[arg(long, value_name = "HEADING,PITCH,M", value_parser = flags::numbers::<3>, allow_hyphen_values = true)]
    look: [f64; 3],
    #[arg(long, default_value_t = 15.0)]
    hour: f32,
    #[arg(long, default_value_t = 0.4)]
    clouds: f32,
    /// Blast a crater, for this picture only
    #[arg(long, value_name = "X,Z,RADIUS", value_parser = flags::numbers::<3>, allow_hyphen_values = true)]
    crater: Option<[f64; 3]>,
    /// Apply an edit, in JSON with no spaces, for this picture only. It may be repeated
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Edit>(text))]
    edit: Vec<Edit>,
    /// Put a torch there, in the world's metres. It may be repeated
    #[arg(long, value_name = "X,Y,Z", value_parser = flags::numbers::<3>, allow_hyphen_values = true)]
    torch: Vec<[f64; 3]>,
    #[arg(long, default_value = "high", value_parser = screen::quality)]
    quality: Quality,
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    // Time stands still, so that the same line gives the same picture.
    let mut screen = Screen::new(cli.size, |app| {
        _ = app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
    });
    let mut open: Option<(String, terrane::World, Entity)> = None;
    for line in std::io::stdin().lines() {
        let line = line?;
        let words =
            Vec::from_iter(line.split_whitespace().take_while(|word| !word.starts_with('#')));
        if words.is_empty() {
            continue;
        }
        let shot = Shot::try_parse_from(words)?;
        let ecs = screen.app.world_mut();
        open.take_if(|(name, ..)| *name != shot.world)
            .into_iter()
            .for_each(|(.., old)| _ = ecs.despawn(old));
        let (_, world, terrain) = match &open {
            Some(known) => known,
            None => {
                let (world, mut settings) =
                    (terrane::World::open(&shot.world)?, TerrainSettings::default());
                settings.budget = Duration::from_millis(200);
                open.insert((
                    shot.world.clone(),
                    world.clone(),
                    ecs.spawn((Terrain::from_world(world), settings)).id(),
                ))
            }
        };
        aim(ecs, screen.camera, world, &shot)?;
        ecs.get_mut::<TerrainLook>(*terrain)
            .into_iter()
            .for_each(|mut look| look.quality = shot.quality);
        let torches = Vec::from_iter(shot.torch.iter().map(|&at| light_torch(ecs, at)));
        let crater = shot.crater.map(|[x, z, radius]| Edit::crater([x, z], radius));
        for edit in crater.iter().chain(&shot.edit) {
            world.apply(edit)?;
        }
        screen.refine(*terrain)?;
        let (picture, path) = (screen.photograph()?, cli.folder.join(&shot.name));
        let written = match path.extension().is_some_and(|own| own == "jpg") {
            true => File::create(&path).map_err(Into::into).and_then(|file| {
                JpegEncoder::new_with_quality(BufWriter::new(file), 85).encode_image(&picture)
            }),
            false => picture.save(&path),
        };
        written.with_context(|| path.display().to_string())?;
        while world.undo()? {}
        torches.into_iter().for_each(|torch| _ = screen.app.world_mut().despawn(torch));
        println!("{}", path.display());
    }
    Ok(())
}

fn light_torch(ecs: &mut World, position: [f64; 3]) -> Entity {
    let place = Transform::from_translation(ecs.resource::<TerrainOrigin>().to_local(position));
    let color = Color::srgb(1.0, 0.9, 0.76);
    ecs.spawn((PointLight { color, intensity: 9e5, range: 50.0, ..default() }, place)).id()
}

fn aim(ecs: &mut World, camera: Entity, world: &terrane::World, shot: &Shot) -> Result<()> {
    let ([x, z], [heading, pitch, height]) = (shot.at, shot.look);
    let ground = world.height(shot.at)?.unwrap_or_default() + world.water_depth(shot.at)?;
    let origin = TerrainOrigin(DVec3::new(x, 0.0, z).round());
    let rotation = Quat::from_euler(
        EulerRot::YXZ,
        -heading.to_radians() as f32,
        pitch.to_radians() as f32,
        0.0,
    );
    let mut sky = TerrainSky::at(shot.hour);
    sky.clouds = shot.clouds;
    ecs.insert_resource(origin);
    ecs.entity_mut(camera).insert((
        Transform::from_translation(origin.to_local([x, ground + height, z]))
            .with_rotation(rotation),
        sky,
    ));
    Ok(())
}
