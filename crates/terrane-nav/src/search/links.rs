//! The ways in which links can be taken, and where their ends meet the mesh.

use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use terrane_base::grid::Area;
use terrane_world::structure::Link;
use terrane_world::world::World;

use crate::cache::{TileError, TileReader};
use crate::mesh::MeshPoint;
use crate::query::Nearest;

/// In metres, besides a step: how far over or under its floor a link's end can be.
const HEIGHT_REACH: f64 = 1.0;

/// A link in one direction.
#[derive(Clone, Copy)]
pub(super) struct Hop<'a> {
    pub link: &'a Link,
    pub reversed: bool,
}

impl<'a> Hop<'a> {
    pub fn all(links: &'a [Link]) -> impl Iterator<Item = Self> {
        let both =
            links.iter().flat_map(|link| [false, true].map(|reversed| Self { link, reversed }));
        both.filter(|hop| !hop.reversed || hop.link.both_ways)
    }

    /// Where it is entered, and where it is left.
    pub fn ends(self) -> [[f64; 3]; 2] {
        let Link { from, to, .. } = *self.link;
        if self.reversed { [to, from] } else { [from, to] }
    }

    pub fn on_map(self) -> [DVec2; 2] {
        self.ends().map(|end| DVec3::from(end).xz())
    }
}

/// `None` if the walker cannot stand near that end.
pub(super) fn landing(
    reader: &mut TileReader,
    end: [f64; 3],
) -> Result<Option<MeshPoint>, TileError> {
    let walker = reader.settings();
    let Some(spot) = Nearest::find(reader, end.into(), walker.link_reach())? else {
        return Ok(None);
    };
    let (feet, end) = (DVec3::from(reader.tiles.position(&spot)?), DVec3::from(end));
    let is_level = (feet.y - end.y).abs() <= HEIGHT_REACH + walker.step + walker.radius;
    let eyes = feet + DVec3::Y * 0.9 * walker.height;
    Ok((is_level && !is_behind_a_wall(reader.tiles.world(), eyes, end.xz())?).then_some(spot))
}

/// Whether a structure stands between `eyes` and a point at their height.
fn is_behind_a_wall(world: &World, eyes: DVec3, point: DVec2) -> terrane_base::Result<bool> {
    /// In metres. A ladder's foot may be this far into its wall.
    const SUNK: f64 = 0.15;
    let (along, length) = (point - eyes.xz()).normalize_and_length();
    if length <= SUNK {
        return Ok(false);
    }
    let between = Area::new(eyes.xz().into(), point.into());
    let near = world.structure_index().within(world.prop_index(), &between)?;
    Ok(near.iter().any(|own| own.hit(eyes, along.extend(0.0).xzy(), length - SUNK).is_some()))
}

/// The same, but only if that is on the tile at `at`. It reads no tile for an end that is far from there.
pub(super) fn landing_on(
    reader: &mut TileReader,
    at: I64Vec2,
    end: [f64; 3],
) -> Result<Option<MeshPoint>, TileError> {
    let (layout, reach) = (reader.layout(), reader.settings().link_reach());
    if !layout.rect(at).area(layout.spacing).grown(reach).contains([end[0], end[2]]) {
        return Ok(None);
    }
    Ok(landing(reader, end)?.filter(|spot| spot.at == at))
}
