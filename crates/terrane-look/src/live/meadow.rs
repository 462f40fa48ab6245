//! Chooses the squares of blades and flowers around the eyes.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles, uvec2, vec3};
use rustc_hash::FxHashMap;
use terrane_base::grid::Area;

use super::{COVER_LEVELS, LiveChunk, Scene, Stage};

/// In metres: about the side of a square. It is a chunk's, halved some number of times.
const SIDE: f64 = 8.0;
/// In metres: how far a blade may reach from its root.
const MARGIN: f32 = 1.2;
/// In metres. The squares are chosen again when an eye has moved this far.
const REPLAN: f64 = 1.0;

/// A square to draw one of the meshes of [`cover_mesh`](super::cover_mesh) on, scaled by its side.
pub struct Lawn<K> {
    /// The host's name for its chunk, and its column and row in that.
    pub chunk: K,
    pub place: [u32; 2],
    /// In the world.
    pub corner: [f64; 3],
    pub side: f32,
    /// In its sides, from its corner.
    pub bounds: [[f32; 3]; 2],
    pub level: usize,
}

struct Square<D> {
    /// The least and greatest height under it, unless nothing grows there.
    heights: Option<[f32; 2]>,
    /// With the level of its mesh.
    drawn: Option<(D, usize)>,
}

/// `D` is what draws a square.
pub struct Meadow<D> {
    /// By their chunks' serial numbers, and their places in those.
    squares: FxHashMap<(u64, UVec2), Square<D>>,
    planned_for: (Vec<[f64; 3]>, u64, bool),
}

impl<D> Default for Meadow<D> {
    fn default() -> Self {
        Self { squares: FxHashMap::default(), planned_for: Default::default() }
    }
}

impl<D> Meadow<D> {
    pub fn drawn(&self) -> impl Iterator<Item = &D> {
        self.squares.values().filter_map(|square| Some(&square.drawn.as_ref()?.0))
    }

    /// Gives what is no longer to be drawn. `revision` changes whenever the shown chunks do. `draw` is given
    /// what drew the same square at another level, if anything did.
    pub fn update<'a, K: Copy>(
        &mut self,
        (stage, scene): (&Stage, &mut Scene),
        (chunks, revision): (impl Iterator<Item = (K, &'a LiveChunk)>, u64),
        is_wanted: bool,
        mut draw: impl FnMut(Lawn<K>, Option<D>) -> D,
    ) -> Vec<D> {
        let (Some(shown), limits) = (&stage.shown, stage.quality) else { return Vec::new() };
        // A chunk has at most 256 squares along its side, and larger squares would have too few blades.
        let is_shown = is_wanted && 64.0 * shown.world.spacing() / 256.0 < 2.0 * SIDE;
        scene.cover = [limits.thick_cover, limits.cover, limits.blades as f32, is_shown.into()];
        let (eyes, known, was_shown) = &self.planned_for;
        let is_far =
            |(&then, &now): (&[f64; 3], &[f64; 3])| DVec3::from(then).distance(now.into()) > REPLAN;
        let has_moved = eyes.len() != stage.eyes.len() || eyes.iter().zip(&stage.eyes).any(is_far);
        if !has_moved && (*known, *was_shown) == (revision, is_shown) {
            return Vec::new();
        }
        self.planned_for = (stage.eyes.clone(), revision, is_shown);
        let (mut old, mut gone) = (std::mem::take(&mut self.squares), Vec::new());
        let reach = f64::from(limits.cover) + REPLAN;
        for (name, chunk) in chunks.filter(|own| is_shown && stage.distance_to(&own.1.area) < reach)
        {
            let count = (chunk.mesh.side() / SIDE).log2().round().clamp(0.0, 8.0).exp2();
            let (side, corner) = (chunk.mesh.side() / count, DVec3::from(chunk.mesh.origin()).xz());
            let near = stage.eyes.iter().flat_map(|&[x, _, z]| {
                let [low, high] = [-reach, reach + side].map(|by| {
                    let place = (DVec2::new(x, z) + by - corner) / side;
                    place.clamp(DVec2::ZERO, DVec2::splat(count)).as_uvec2()
                });
                (low.y..high.y).flat_map(move |z| (low.x..high.x).map(move |x| uvec2(x, z)))
            });
            for place in near.filter(|_| side < 2.0 * SIDE) {
                let (min, key) = (corner + place.as_dvec2() * side, (chunk.serial, place));
                let area = Area { min: min.into(), max: (min + side).into() };
                if self.squares.contains_key(&key)
                    || stage.distance_to(&area) > reach
                    || area.overlap(&chunk.area).is_none()
                {
                    continue;
                }
                let square =
                    self.squares.entry(key).or_insert(old.remove(&key).unwrap_or_else(|| {
                        let [low, high] =
                            [place, place + 1].map(|own| own.as_dvec2() * 64.0 / count);
                        let cells = [low.floor(), high.ceil()].map(|own| own.as_usizevec2().into());
                        Square {
                            heights: shown.packer.turf_heights(&chunk.mesh, cells),
                            drawn: None,
                        }
                    }));
                let Some([low, high]) = square.heights else { continue };
                let to = |&[x, y, z]: &[f64; 3]| {
                    area.distance_squared([x, z]) + (y - y.clamp(low.into(), high.into())).powi(2)
                };
                let distance = stage.eyes.iter().map(to).fold(f64::INFINITY, f64::min).sqrt();
                // Twice as far off, a quarter of the blades are left.
                let thinning = (distance - REPLAN) / f64::from(limits.thick_cover) * SIDE / side;
                let level = (thinning.max(1.0).log2() as usize).min(COVER_LEVELS - 1);
                if distance > reach {
                    gone.extend(square.drawn.take().map(|own| own.0));
                } else if square.drawn.as_ref().is_none_or(|own| own.1 != level) {
                    let side = side as f32;
                    let bounds = [vec3(0.0, low, 0.0) - MARGIN, vec3(side, high, side) + MARGIN];
                    let (bounds, corner) =
                        (bounds.map(|own| (own / side).into()), [min.x, 0.0, min.y]);
                    let lawn =
                        Lawn { chunk: name, place: place.into(), corner, side, bounds, level };
                    square.drawn = Some((draw(lawn, square.drawn.take().map(|own| own.0)), level));
                }
            }
        }
        gone.extend(old.into_values().filter_map(|square| Some(square.drawn?.0)));
        gone
    }
}
