//! The floors of tunnels, arches and caves.
//!
//! Like the heightfield, they are judged triangle by triangle. Their walls and ceilings are then needed only
//! where they come close to other floors, which leaves a third of the triangles and few contours.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use terrane_base::Result;
use terrane_base::grid::{Area, Rect, TileKey};
use terrane_base::jobs::pause;
use terrane_world::structure::Structure;
use terrane_world::volume::{TileVolume, VolumePart};
use terrane_world::world::World;

use super::{Bounds, Face, Footing, Terrain, meet};
use crate::settings::Walker;

/// In metres over a floor: where the search for its ceiling starts.
const LIFT: f64 = 0.05;

/// Those of the tiles around an area.
pub(crate) struct Volumes {
    tiles: Vec<Arc<TileVolume>>,
    area: Area,
    spacing: f64,
}

impl Volumes {
    pub async fn around(world: &World, area: Area) -> Result<Self> {
        let (spacing, index) = (world.spacing(), world.volume_index());
        let mut volumes = Self { tiles: Vec::new(), area, spacing };
        // Triangles reach a little past their tile.
        let rect = Rect::covering(&area, spacing)
            .grown(1)
            .overlap(&world.reachable())
            .filter(|_| index.may_exist());
        for key in Vec::from_iter(rect.iter().flat_map(|own| TileKey::covering(own, 0))) {
            volumes.tiles.extend(index.tile_in_steps(key, None).await?);
        }
        Ok(volumes)
    }

    pub fn is_empty(&self) -> bool {
        self.parts().next().is_none()
    }

    /// Those that reach into the area, each with the corner of its tile.
    fn parts(&self) -> impl Iterator<Item = (&VolumePart, DVec2)> {
        let all = self.tiles.iter().flat_map(|tile| {
            let corner = DVec2::from(tile.key.rect().area(self.spacing).min);
            tile.parts.iter().map(move |part| (part, corner))
        });
        let limits = [self.area.min, self.area.max].map(DVec2::from);
        all.filter(move |(part, corner)| meet(&part.bounds().map(|own| own.xz() + corner), &limits))
    }

    /// The cells of `window` that they draw in place of the heightfield.
    pub fn cut_cells(&self, window: Rect) -> impl Iterator<Item = [i64; 2]> {
        self.tiles
            .iter()
            .flat_map(|tile| tile.cut_cells())
            .filter(move |cell| (0..2).all(|i| (window.min[i]..window.max[i]).contains(&cell[i])))
    }

    /// In metres from `origin`, which is the corner of `terrain`'s tile.
    pub async fn faces(
        &self,
        terrain: &Terrain,
        structures: &[Structure],
        origin: DVec2,
        walker: &Walker,
    ) -> Vec<Face> {
        let local =
            |Area { min, max }: Area| -> Bounds { [min, max].map(|own| DVec2::from(own) - origin) };
        let (limits, built) =
            (local(self.area), Vec::from_iter(structures.iter().map(|own| local(own.area()))));
        let mut faces = Vec::new();
        for (part, corner) in Vec::from_iter(self.parts()) {
            let points = Vec::from_iter(
                part.positions().map(|own| own + (corner - origin).extend(0.0).xzy()),
            );
            let mut fits = vec![None; points.len()];
            for corners in part.triangles().iter().map(|own| own.map(usize::from)) {
                let mut face = Face::new(corners.map(|at| points[at]), walker.step);
                if !meet(&face.bounds, &limits) {
                    continue;
                }
                let is_gentle = face.is_facing_up()
                    && face.gradient.is_some_and(|own| own.length() <= walker.grade());
                let mut has_room = |at: usize| {
                    *fits[at]
                        .get_or_insert_with(|| self.has_room(points[at], terrain, origin, walker))
                };
                face.footing =
                    (is_gentle && corners.into_iter().all(&mut has_room)).then_some(Footing::Floor);
                let is_low = |own: &DVec3| {
                    terrain.uncut_height(own.xz()).is_some_and(|ground| {
                        (0.01..walker.height + self.spacing).contains(&(own.y - ground))
                    })
                };
                if face.footing.is_some()
                    || face.corners.iter().any(is_low)
                    || built.iter().any(|own| meet(own, &face.bounds))
                {
                    faces.push(face);
                }
            }
            pause().await;
        }
        faces
    }

    /// Whether a walker can stand at a point of a floor, under its ceiling and over its water.
    fn has_room(&self, point: DVec3, terrain: &Terrain, origin: DVec2, walker: &Walker) -> bool {
        // Water lies only on the heightfield.
        let (ground, depth) = terrain.sounding(point.xz());
        let is_drowned = depth > 0.0
            && point.y > ground - walker.height
            && ground + depth - point.y > walker.max_depth;
        let start = point + origin.extend(LIFT).xzy();
        let is_low = |tile: &Arc<TileVolume>| {
            tile.hit(start, DVec3::Y, walker.height - LIFT, self.spacing).is_some()
        };
        !is_drowned && !self.tiles.iter().any(is_low)
    }
}
