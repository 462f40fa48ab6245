//! Collision outlines in world units.

use terrane_base::grid::Chains;

use crate::ground::Ground;
use crate::types::Frame;

/// The borders of solid ground, as polylines that never cross. Reuse one to keep its buffers.
///
/// The ground is on the left of each, so islands run anticlockwise and holes clockwise. Pixels
/// that touch only at a corner are apart, and both their lines pass through that corner.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    points: Vec<[f32; 2]>,
    ends: Vec<usize>,
    scratch: Chains,
}

impl Outline {
    /// Each polyline, in world units. A closed one ends on its first point. An open one ends on
    /// its tile's border, at the very point where another tile's starts.
    pub fn polylines(&self) -> impl Iterator<Item = &[[f32; 2]]> {
        let starts = std::iter::once(0).chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.points[start..end])
    }

    /// Whether it has no polyline.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Becomes the borders of one tile, or nothing.
    pub(crate) fn set_tile(
        &mut self,
        ground: &Ground,
        index: Option<usize>,
        tolerance: f64,
        frame: Frame,
    ) {
        let mut chains = std::mem::take(&mut self.scratch);
        chains.clear();
        let origin = index.map_or([0; 2], |index| {
            ground.trace(index, tolerance, &mut chains);
            ground.origin(index)
        });
        self.set(&chains, origin, frame);
        self.scratch = chains;
    }

    pub(crate) fn set(&mut self, chains: &Chains, [left, top]: [i32; 2], frame: Frame) {
        self.points.clear();
        self.points.extend(chains.points.iter().map(|&[x, y]| frame.vertex([left + x, top + y])));
        self.ends.clone_from(&chains.ends);
    }
}

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        self.polylines().eq(other.polylines())
    }
}

impl Ground {
    fn trace(&self, index: usize, tolerance: f64, chains: &mut Chains) {
        let Some(tile) = self.tile(index) else { return chains.clear() };
        chains.trace(&tile.solid(), self.solid_beyond(index));
        chains.simplify(tolerance);
    }

    /// The chains of every tile, joined.
    pub fn loops(&self, tolerance: f64) -> Chains {
        let (mut all, mut own) = (Chains::default(), Chains::default());
        for (index, _) in self.tiles() {
            self.trace(index, tolerance, &mut own);
            all.append(&own, self.origin(index));
        }
        all.joined()
    }
}
