//! Props as a table in the target's axes and units, and their built-in models.

use std::path::Path;

use super::tiling::Tile;
use super::{Export, Target};
use crate::error::{Error, Result};
use crate::formats::glb::Glb;
use crate::formats::scene::flat_shaded;
use crate::formats::{csv_text, write_whole};
use crate::grid::Area;
use crate::props::{Prop, PropKind};
use crate::world::World;

pub(super) const MODELS: &str = "prop_models.glb";
/// Props are fetched a square of this many metres at a time.
const PIECE: f64 = 512.0;
/// In one file of meshes. They take 100 MB.
const MAX_IN_SCENE: usize = 1_000_000;

/// The parts of `area` in each square of a grid through the origin.
pub(super) fn squares(area: &Area, side: f64) -> Vec<Area> {
    let [columns, rows] = [0, 1].map(|axis| {
        let (from, to) = (area.min[axis], area.max[axis]);
        let starts = ((from / side).floor() as i64..(to / side).ceil() as i64)
            .map(|number| number as f64 * side);
        Vec::from_iter(starts.map(|start| [start.max(from), (start + side).min(to)]))
    });
    rows.iter()
        .flat_map(|z| columns.iter().map(|x| Area::new([x[0], z[0]], [x[1], z[1]])))
        .collect()
}

/// Hands over each prop of a tile. One on a border goes with the tile east or south of it, if any is.
fn each_piece(
    export: &Export,
    tile: &Tile,
    mut take: impl FnMut(Vec<Prop>) -> Result<()>,
) -> Result<()> {
    let (world, area) = (export.world(), export.area_of(tile));
    if (0..world.prop_kinds().len()).all(|kind| !world.may_have_props(kind)) {
        return Ok(());
    }
    let (bounds, mut open) =
        (world.bounds().unwrap_or(Area::around([0.0; 2], crate::MAX_COORDINATE)), area);
    for axis in (0..2)
        .filter(|&axis| tile.first[axis] as usize + tile.size[axis] == export.tiling.samples[axis])
    {
        open.max[axis] = open.max[axis].next_up();
    }
    for piece in open.overlap(&bounds.grown(1.0)).iter().flat_map(|open| squares(open, PIECE)) {
        let closed = Area { max: piece.max.map(f64::next_down), ..piece };
        closed.overlap(&bounds).map_or(Ok(()), |closed| take(world.props(closed, None)?))?;
    }
    Ok(())
}

pub(super) fn for_scene(
    export: &Export,
    tile: &Tile,
    wanted: impl Fn(&PropKind) -> bool,
) -> Result<Vec<Prop>> {
    let mut all = Vec::new();
    each_piece(export, tile, |props| {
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
    let row =
        |&Prop {
             id, kind, position: [x, y, z], scale, rotation: [i, j, k, w], variant, ..
         }: &Prop| {
            let [east, south] = [x - export.scene_origin[0], z - export.scene_origin[1]];
            // A mirror of the axes also turns rotations the other way. Adding 0 leaves no -0.
            let ([x, y, z], [i, j, k]) = match export.settings.target {
                Target::Unity => ([east, y, 0.0 - south], [-i, -j, k].map(|part| part + 0.0)),
                Target::Unreal => (
                    [east, south, y].map(|metres| 100.0 * metres),
                    [-i, -k, -j].map(|part| part + 0.0),
                ),
                _ => ([east, y, south], [i, j, k]),
            };
            format!("{id},{},{x:.3},{y:.3},{z:.3},{scale},{i},{j},{k},{w},{variant}\n", kinds[kind])
        };
    let mut failure = Ok(());
    let written = write_whole(path, |file| {
        writeln!(file, "id,kind,x,y,z,scale,qx,qy,qz,qw,variant")?;
        failure = each_piece(export, tile, |props| {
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

/// Each variant of each kind, at the origin.
pub(super) fn write_models(world: &World, path: &Path) -> Result<()> {
    let mut glb = Glb::default();
    let material = glb.add_material("props");
    for kind in world.prop_kinds() {
        for variant in 0..kind.variants {
            glb.add_surface(
                format!("prop_{}_{variant}", kind.name),
                &flat_shaded(&kind.mesh(variant)),
                material,
            );
        }
    }
    glb.write(path)
}
