//! Edits as bytes that suit any recipe of their spacing.
//!
//! A region is refused by every world but its own, and a recipe may change while its scene is closed. So edits pass
//! through a carrier: a flat world with no threads, which is the same in every release.
//!
//! The bytes are `MAGIC`, the spacing, and the length of the rest before Zstandard. That holds the carrier's regions,
//! each after its length. Numbers are little-endian, and lengths have 32 bits.

use godot::classes::file_access::CompressionMode;
use godot::prelude::*;
use terrane::{Area, OpenSettings, Recipe, Runtime, Simd, World};

use crate::report::Outcome;

const MAGIC: &[u8; 4] = b"TSE1";
const MOST_BYTES: usize = 1 << 30;
const DAMAGED: &str = "the scene's edits are damaged, or from a newer release";

fn settings() -> terrane::Result<OpenSettings> {
    let mut settings = OpenSettings::default();
    settings.runtime = Some(Runtime::new(0, Simd::Auto)?);
    Ok(settings)
}

pub fn new(spacing: f64) -> terrane::Result<World> {
    let mut recipe = Recipe::default();
    recipe.spacing = spacing;
    World::from_recipe_with(recipe, &settings()?)
}

/// The edits of a carrier in some areas.
pub fn pack(carrier: &World, areas: &[Area]) -> Outcome<PackedByteArray> {
    let mut body = Vec::new();
    for &area in areas {
        let region = carrier.region(area)?;
        if body.len() + 4 + region.len() > MOST_BYTES {
            return Err("the edits are past a scene's limit of 1 GiB; write them to a save".into());
        }
        body.extend((region.len() as u32).to_le_bytes());
        body.extend(region);
    }
    if body.is_empty() {
        return Ok(PackedByteArray::new());
    }
    let packed = PackedByteArray::from(&body[..]).compress(CompressionMode::ZSTD);
    let packed = packed.map_err(|()| "the edits cannot be compressed")?;
    let (spacing, length) = (carrier.spacing().to_le_bytes(), (body.len() as u32).to_le_bytes());
    Ok([&MAGIC[..], &spacing, &length, packed.as_slice()].concat().into())
}

fn split(bytes: &[u8]) -> Option<(f64, usize, &[u8])> {
    let (spacing, rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let length = u32::from_le_bytes(*length) as usize;
    let is_sound = (1..=MOST_BYTES).contains(&length) && !rest.is_empty();
    is_sound.then_some((f64::from_le_bytes(*spacing), length, rest))
}

pub fn spacing_of(bytes: &[u8]) -> Outcome<f64> {
    Ok(split(bytes).ok_or(DAMAGED)?.0)
}

/// Makes the areas that were packed as they were then.
pub fn unpack(carrier: &World, bytes: &[u8]) -> Outcome<()> {
    let (_, length, packed) = split(bytes).ok_or(DAMAGED)?;
    let body = PackedByteArray::from(packed).decompress(length, CompressionMode::ZSTD);
    let body = body.map_err(|()| DAMAGED)?;
    let mut rest = body.as_slice();
    while !rest.is_empty() {
        let (length, after) = rest.split_first_chunk().ok_or(DAMAGED)?;
        let region;
        (region, rest) =
            after.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or(DAMAGED)?;
        carrier.apply_region(region)?;
    }
    Ok(())
}

/// Gives `world` the edits of a carrier, with nothing to undo, so that no player can take a level's ground back.
///
/// Only a world that was opened from a save has edits and no history.
pub fn hand_over(carrier: World, world: &World) -> Outcome<()> {
    let folder = tempfile::tempdir().or_else(|_| {
        tempfile::tempdir_in(godot::classes::Os::singleton().get_user_data_dir().to_string())
    })?;
    let path = folder.path().join("edits.terrane");
    carrier.save_as(&path)?;
    // Windows cannot delete a file that is open.
    drop(carrier);
    let saved = World::open_with(&path, &settings()?)?;
    Ok(world.take_over_from(&saved)?)
}
