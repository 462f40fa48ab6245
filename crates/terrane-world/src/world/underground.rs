//! Asking what is at a position in three dimensions.

use terrane_base::Result;
use terrane_base::grid::{TileKey, check_position};
use terrane_base::jobs::finish;
use terrane_gen::field::Material;

use super::World;
use crate::edit::material_of;
use crate::ray::{Hit, Ray};

/// In metres. A position this near under a surface is on it.
const LEEWAY: f64 = 0.001;

impl World {
    /// Whether `[x, y, z]` is inside the ground, with its tunnels, arches and caves. Props and structures
    /// do not count.
    pub fn is_solid(&self, position: [f64; 3]) -> Result<bool> {
        /// In metres. At round coordinates a ray would graze the very edge of a wall.
        const ASIDE: [f64; 3] = [1.3e-5, LEEWAY, 2.9e-5];

        check_position(&position)?;
        // Towards the middle, so that it stays in the world.
        let middle = self.bounds().map_or([0.0; 2], |own| own.centre());
        let ways = [middle[0] - position[0], 1.0, middle[1] - position[2]].map(f64::signum);
        let origin = [0, 1, 2].map(|i| position[i] + ASIDE[i] * ways[i]);
        Ok(self.first_surface(origin, 1.0)?.is_some_and(|hit| hit.normal[1] > 0.0))
    }

    /// The height of the first ground at or under `[x, y, z]` that faces up: the floor of a tunnel, the top
    /// of an arch, or the open ground. `None` if there is none, as deep in solid rock.
    pub fn floor(&self, position: [f64; 3]) -> Result<Option<f64>> {
        check_position(&position)?;
        let [x, mut y, z] = [position[0], position[1] + LEEWAY, position[2]];
        while let Some(hit) = self.first_surface([x, y, z], -1.0)? {
            if hit.normal[1] > 0.0 {
                // The ray's rounding would make level ground differ in its last digits.
                return Ok(Some((hit.position[1] * 1e9).round() / 1e9));
            }
            y = hit.position[1] - LEEWAY;
        }
        Ok(None)
    }

    /// What the ground at `[x, y, z]` is made of, from [`World::underground_materials`]; `None` in the air.
    pub fn material_at(&self, position: [f64; 3]) -> Result<Option<&Material>> {
        let (ground, underground) = (self.sampler(), &self.field().underground);
        let (true, Some((cell, within))) =
            (self.is_solid(position)?, ground.locate([position[0], position[2]])?)
        else {
            return Ok(None);
        };
        let tile = TileKey::containing(cell, 0);
        let overhead = finish(ground.overheads(tile))?
            .at([0, 1].map(|i| (cell[i] - tile.rect().min[i]) as f64 + within[i]));
        let filling = self.volume_index().filling(position)?;
        Ok(underground.materials.get(material_of(underground, filling, position, overhead)))
    }

    /// Straight up, or with a `way` of -1 down.
    fn first_surface(&self, mut origin: [f64; 3], way: f64) -> Result<Option<Hit>> {
        /// In metres. No ground is this high or this low.
        const FARTHEST: f64 = 1e7;

        origin[1] = origin[1].clamp(-FARTHEST, FARTHEST);
        self.raycast(&Ray {
            hits_props: false,
            hits_structures: false,
            ..Ray::new(origin, [0.0, way, 0.0], 2.0 * FARTHEST)
        })
    }
}
