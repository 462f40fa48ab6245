//! Props as a table in the target's axes and units, and their kinds and models.

use std::path::Path;

use serde_json::{Value, json};
use terrane_base::glb::Glb;
use terrane_base::grid::Area;
use terrane_base::{Error, Result, write_whole};
use terrane_gen::props::{Prop, PropKind};
use terrane_look::art::is_tree;

use crate::Export;
use crate::models::{GltfModels, Pictures};
use crate::prop_table::{PROP_COLUMNS, csv_text, guarded, prop_squares};
use crate::tiling::Tile;

pub(super) const MODELS: &str = "prop_models.glb";
/// The most props in one file of meshes. They take 100 MB.
const MAX_IN_SCENE: usize = 1_000_000;

/// Passes the props of a tile to `take`. One on a border belongs to the tile east or south of it.
fn for_each_batch(
    export: &Export,
    tile: &Tile,
    mut take: impl FnMut(Vec<Prop>) -> Result<()>,
) -> Result<()> {
    let (world, area) = (export.world(), export.area_of(tile));
    if (0..world.prop_kinds().len()).all(|kind| !world.prop_index().may_have_props(kind)) {
        return Ok(());
    }
    let (bounds, mut own) = (
        world.bounds().unwrap_or(Area::around([0.0; 2], terrane_base::grid::MAX_COORDINATE)),
        area,
    );
    for axis in (0..2).filter(|&axis| !export.tiling.is_last(tile, axis)) {
        own.max[axis] = own.max[axis].next_down();
    }
    let mut squares = own.overlap(&bounds).into_iter().flat_map(|own| prop_squares(&own));
    squares.try_for_each(|square| take(world.props(square, None)?))
}

pub(super) fn of_tile(
    export: &Export,
    tile: &Tile,
    wanted: impl Fn(&PropKind) -> bool,
) -> Result<Vec<Prop>> {
    let mut all = Vec::new();
    for_each_batch(export, tile, |props| {
        all.extend(
            props.into_iter().filter(|prop| wanted(&export.world().prop_kinds()[prop.kind])),
        );
        if all.len() > MAX_IN_SCENE {
            return Err(Error::limit(
                "a tile has more than the limit of a million props; use smaller tiles, or leave the props out",
            ));
        }
        Ok(())
    })?;
    Ok(all)
}

pub(super) fn write_table(export: &Export, tile: &Tile, path: &Path) -> Result<()> {
    let kinds = Vec::from_iter(export.world().prop_kinds().iter().map(|kind| csv_text(&kind.name)));
    let row = |&Prop { id, kind, position, scale, rotation, variant, .. }: &Prop| {
        let ([x, y, z], [i, j, k, w]) = export.in_target_axes(position, rotation);
        format!("{id},{},{x:.3},{y:.3},{z:.3},{scale},{i},{j},{k},{w},{variant}\n", kinds[kind])
    };
    let mut failure = Ok(());
    let written = write_whole(path, |file| {
        writeln!(file, "{PROP_COLUMNS}")?;
        failure = for_each_batch(export, tile, |props| {
            let texts = export.in_parallel(props.chunks(1024).collect(), |props| {
                Ok(String::from_iter(props.iter().map(row)))
            })?;
            texts
                .iter()
                .try_for_each(|text| file.write_all(text.as_bytes()))
                .map_err(|cause| Error::io(path, &cause))
        });
        failure.clone().map_err(std::io::Error::other)
    });
    failure.and(written)
}

/// For `import.json`: those that the world has props of.
pub(super) fn list_kinds(export: &Export) -> Value {
    let entry = |(number, kind): (usize, &PropKind)| {
        let mut entry = json!({
            "name": kind.name,
            "csv_name": guarded(&kind.name),
            "variants": kind.variants,
            "height": kind.height,
            "footprint": kind.footprint,
            "draw_distance": kind.draw_distance,
            "is_tree": is_tree(kind),
            "is_building": kind.model.is_building(),
        });
        if export.has_obj_models() {
            entry["models"] = export.models.list_shapes(number);
        }
        entry
    };
    let kinds = export.world().prop_kinds().iter().enumerate();
    kinds.filter(|&(number, _)| export.models.has_kind(number)).map(entry).collect()
}

/// Each variant of each kind, at the origin.
pub(super) fn write_models(export: &Export, pictures: &Pictures, path: &Path) -> Result<()> {
    let (mut glb, mut models) = (Glb::default(), GltfModels::new(export, pictures));
    for (number, kind) in export.world().prop_kinds().iter().enumerate() {
        for variant in 0..kind.variants {
            models.add(&mut glb, number, variant)?;
        }
    }
    glb.write(path)
}
