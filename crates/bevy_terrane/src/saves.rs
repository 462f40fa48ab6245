//! Saves as messages, written off the frame.

use std::path::PathBuf;

use bevy::prelude::*;
use terrane::{Area, Saving};

use crate::edits::apply_edits;
use crate::schedule::TerraneSystems;
use crate::terrain::{Terrain, TerrainFailed};

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<SaveTerrain>()
        .add_message::<TerrainSaved>()
        .add_systems(PostUpdate, save.after(apply_edits).in_set(TerraneSystems::Edit));
}

/// Saves the terrain with this frame's edits, and answers with [`TerrainSaved`] or
/// [`TerrainFailed`]. An app that exits meanwhile waits for it. Open the file with [`Terrain::open`].
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SaveTerrain {
    /// To a `.terrane` file, which the terrain belongs to from then on.
    To(PathBuf),
    /// To the file that it was opened from or last saved to. Only what changed is written.
    InPlace,
}

/// A save is whole on disk.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct TerrainSaved {
    /// The file.
    pub path: PathBuf,
    /// Where this save had to give up edits of the ground, which another program had overwritten in
    /// the old file. See [`terrane::World::lost_areas`].
    pub lost_areas: Vec<Area>,
}

pub(crate) struct UnderWay {
    path: PathBuf,
    saving: Saving,
    world: terrane::World,
    lost_before: Vec<Area>,
}

pub(crate) fn save(
    mut terrain: Option<Single<&mut Terrain>>,
    mut requests: MessageReader<SaveTerrain>,
    mut under_way: Local<Vec<UnderWay>>,
    mut saved: MessageWriter<TerrainSaved>,
    mut failures: MessageWriter<TerrainFailed>,
) {
    for request in requests.read() {
        let terrain = terrain.as_mut().map(|terrain| &mut ***terrain);
        match start(terrain, request) {
            Ok(saving) => under_way.push(saving),
            Err(reason) => drop(failures.write(TerrainFailed::logged(reason))),
        }
    }
    for UnderWay { path, saving, world, lost_before } in
        under_way.extract_if(.., |own| own.saving.is_done())
    {
        let mut lost_areas = world.lost_areas();
        lost_areas.retain(|area| !lost_before.contains(area));
        if !lost_areas.is_empty() {
            warn!("another program overwrote edits of the ground in {} places", lost_areas.len());
        }
        match saving.wait() {
            Ok(()) => drop(saved.write(TerrainSaved { path, lost_areas })),
            Err(error) => drop(failures.write(TerrainFailed::logged(error))),
        }
    }
}

fn start(terrain: Option<&mut Terrain>, request: &SaveTerrain) -> Result<UnderWay, String> {
    let Some(Terrain { world: Some(world), save_path, .. }) = terrain else {
        return Err("there is no open terrain to save".into());
    };
    let path = match request {
        SaveTerrain::To(path) => Some(path.clone()),
        SaveTerrain::InPlace => save_path.clone().or_else(|| world.save_path()),
    };
    let path = path.ok_or("the terrain has no save yet; send `SaveTerrain::To` first")?;
    let lost_before = world.lost_areas();
    // To a world's own file, this too writes only what changed.
    let saving = world.start_save_as(&path).map_err(|error| error.to_string())?;
    *save_path = Some(path.clone());
    Ok(UnderWay { path, saving, world: world.clone(), lost_before })
}
