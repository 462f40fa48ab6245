//! Keeps what was dug in a build, although only the two finest LODs have volumes.

use anyhow::Result;
use terrane::internals::{dug_tiles, has_volumes};
use terrane::{Area, Observer, Stream, StreamSettings};

use crate::output::note;

/// Each adds about a hundred chunks.
const MAX_OBSERVERS: usize = 8;
/// The coarsest LOD that has volumes.
const TOP_LEVEL: u8 = 1;
/// In spacings: where that ends by default.
const USUAL_DISTANCE: f64 = 384.0;

/// Adds a camera over each dug place that a loaded `stream` shows too coarsely, nearest to `viewer` first, and
/// calls `load` after each.
pub fn refine(
    stream: &mut Stream,
    settings: &StreamSettings,
    viewer: [f64; 2],
    mut load: impl FnMut(&mut Stream) -> terrane::Result<()>,
) -> Result<()> {
    let (world, Some(shown)) = (stream.world().clone(), stream.shown_area()) else { return Ok(()) };
    let mut tiles = Vec::from_iter(
        dug_tiles(&world, &shown)
            .into_iter()
            .filter_map(|key| Some((key, key.rect().area(world.spacing()).overlap(&shown)?))),
    );
    tiles.sort_by(|a, b| a.1.distance_squared(viewer).total_cmp(&b.1.distance_squared(viewer)));
    // From this high it refines no more than it must.
    let distance =
        settings.lod_distances.as_ref().map_or(Some(USUAL_DISTANCE * world.spacing()), |all| {
            all.get(usize::from(TOP_LEVEL)).copied()
        });
    let lift = distance
        .filter(|_| settings.screen_error.is_none())
        .map_or(0.0, |own| 0.6 * own * settings.detail);
    let (mut coarse, mut added) = (coarse_areas(stream), 0);
    for (key, area) in tiles {
        // Volumes close towards a coarser neighbour, which the tiles' margin allows for.
        if !coarse.iter().any(|own| own.contains(area.centre())) {
            continue;
        }
        if added == MAX_OBSERVERS {
            if !has_volumes(&world, key)? {
                continue;
            }
            let [x, z] = area.centre();
            note(format_args!(
                "warning: terrain.glb has what was dug near the viewer and at {MAX_OBSERVERS} other places, but not \
                 at {x}, {z}; move --viewer there, or use `terrane export --to gltf`"
            ));
            break;
        }
        let [x, y, z] = crate::commands::build::eye(&world, area.centre())?;
        stream.add_observer(Observer::camera([x, y + lift, z]))?;
        load(stream)?;
        (coarse, added) = (coarse_areas(stream), added + 1);
    }
    Ok(())
}

fn coarse_areas(stream: &Stream) -> Vec<Area> {
    stream
        .shown()
        .iter()
        .filter(|own| own.mesh.level() > TOP_LEVEL)
        .map(|own| own.mesh.area())
        .collect()
}
