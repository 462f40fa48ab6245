//! Rivers: the drainage of the coarse ground, smoothed into curves that only ever fall.

use terrane_base::noise::hash::Seed;
use terrane_base::noise::value_noise;
use terrane_base::{Error, Result};

use super::lakes::{FREEBOARD, Lakes};
use crate::kernels::coarse::{Frame, bilinear};
use crate::kernels::corridor::{Corridor, Measures, Node};
use crate::kernels::priority_flood::Flow;
use crate::kernels::ramp::{greater, lesser, smooth, unit};

const MAX_SEGMENTS: usize = 1 << 20;
/// In metres.
pub(super) const DEEPEST: f32 = 3.0;
/// How far the banks rise above the water.
pub(super) const BANK: f32 = 0.7;

/// What rivers are traced on.
pub(super) struct Basin<'a> {
    pub frame: Frame,
    pub spacing: f64,
    pub ground: &'a [f32],
    pub flow: &'a Flow,
    /// In nodes.
    pub catchments: &'a [u32],
    pub lakes: &'a Lakes,
    pub sea: f32,
}

/// One node of a river. Links are places in the list of reaches, which runs from sources to mouths.
struct Reach {
    node: Node,
    /// On the coarse grid.
    number: usize,
    /// Its largest tributary, and where it flows.
    above: Option<usize>,
    below: Option<usize>,
    /// Whether it is in a lake or the sea, which sets its level.
    is_still: bool,
}

pub(super) struct Rivers {
    pub corridor: Corridor,
    /// In metres from the water's edge: how far the bank is sure to hold it, and where it ends.
    held: f32,
    pub reach: f32,
}

impl Basin<'_> {
    fn still_level(&self, node: usize) -> Option<f32> {
        self.lakes.level(node).or((self.ground[node] <= self.sea).then_some(self.sea))
    }

    /// `fewest` nodes must drain into a river. It is `width` metres wide at a square kilometre.
    pub fn rivers(&self, fewest: u32, width: f64, seed: Seed) -> Result<Rivers> {
        let cell = self.frame.cell as f64 * self.spacing;
        let mut reaches = self.trace(fewest, width * cell / 1000.0)?;
        self.bend(&mut reaches, seed);
        self.grade(&mut reaches);
        // Along each stem, so that neighbours in the list are neighbours on the ground.
        let mut segments = Vec::new();
        for source in (0..reaches.len()).filter(|&at| reaches[at].above.is_none()) {
            let mut at = source;
            while let Some(below) = reaches[at].below {
                if !(reaches[at].is_still && reaches[below].is_still) {
                    segments.push([reaches[at].node, reaches[below].node]);
                }
                if reaches[below].above != Some(at) {
                    break;
                }
                at = below;
            }
        }
        let held = 1.0 + 1.5 * self.spacing as f32;
        let reach = held + (1.5 * cell as f32).clamp(8.0, 40.0).max(self.spacing as f32);
        Ok(Rivers { corridor: Corridor::new(segments, self.spacing, 0.0), held, reach })
    }

    /// `width` is that of a stream which drains one node.
    fn trace(&self, fewest: u32, width: f64) -> Result<Vec<Reach>> {
        let order = self.flow.order.iter().map(|&node| node as usize);
        let numbers: Vec<usize> = order.filter(|&node| self.catchments[node] >= fewest).collect();
        if numbers.len() > MAX_SEGMENTS {
            return Err(Error::limit(format!(
                "rivers would cross {} cells, past the limit of {MAX_SEGMENTS}; raise `rivers`",
                numbers.len()
            )));
        }
        let places: rustc_hash::FxHashMap<usize, usize> =
            numbers.iter().copied().zip(0..).collect();
        let reach = |&number: &usize| {
            let receiver = self.flow.receivers[number] as usize;
            // A narrower stream would fall between the samples.
            let half_width = (0.5 * width * f64::from(self.catchments[number]).sqrt())
                .clamp(0.8 * self.spacing, 1e4);
            let still = self.still_level(number);
            let at = self.frame.position(number);
            Reach {
                node: Node { at, level: still.unwrap_or(f32::MAX), half_width: half_width as f32 },
                number,
                above: None,
                below: places.get(&receiver).copied().filter(|_| receiver != number),
                is_still: still.is_some(),
            }
        };
        let mut reaches: Vec<Reach> = numbers.iter().map(reach).collect();
        for at in 0..reaches.len() {
            let Some(below) = reaches[at].below else { continue };
            let size = |at: usize| self.catchments[numbers[at]];
            if reaches[below].above.is_none_or(|other| size(other) < size(at)) {
                reaches[below].above = Some(at);
            }
        }
        Ok(reaches)
    }

    /// Lets rivers wander where the ground is flat, and rounds off the grid's corners.
    fn bend(&self, reaches: &mut [Reach], seed: Seed) {
        let cell = self.frame.cell as f64;
        for reach in reaches.iter_mut().filter(|reach| !reach.is_still && reach.below.is_some()) {
            let at = reach.node.at;
            let push =
                |axis: usize| value_noise(seed.with(axis as u64), at.map(|c| c / (5.0 * cell)));
            let moved = [0, 1].map(|axis| at[axis] + 2.2 * cell * push(axis));
            let climb = (self.height(moved) - self.ground[reach.number]).abs();
            let share = f64::from(1.0 / (1.0 + 0.3 * climb * climb));
            reach.node.at = [0, 1].map(|axis| at[axis] + (moved[axis] - at[axis]) * share);
        }
        for _ in 0..3 {
            let mean = |reach: &Reach| match (reach.above, reach.below) {
                (Some(above), Some(below)) if !reach.is_still => {
                    let [a, b, c] =
                        [&reaches[above], reach, &reaches[below]].map(|reach| reach.node.at);
                    [0, 1].map(|axis| 0.25 * (a[axis] + c[axis]) + 0.5 * b[axis])
                }
                _ => reach.node.at,
            };
            let means: Vec<_> = reaches.iter().map(mean).collect();
            reaches.iter_mut().zip(means).for_each(|(reach, at)| reach.node.at = at);
        }
    }

    fn height(&self, point: [f64; 2]) -> f32 {
        let (corners, within) = self.frame.corners(point);
        bilinear(corners.map(|node| self.ground[node]), within)
    }

    /// A river lies just below its ground, and cuts through whatever rises in its way. It leaves
    /// a lake at that lake's level, and never sinks under the water that it flows into.
    fn grade(&self, reaches: &mut [Reach]) {
        for at in 0..reaches.len() {
            let is_spill = reaches[at].above.is_some_and(|above| reaches[above].is_still);
            if !reaches[at].is_still && !is_spill {
                let ground = self.height(reaches[at].node.at) - BANK;
                reaches[at].node.level = reaches[at].node.level.min(ground);
            }
            if let Some(below) = reaches[at].below.filter(|&below| !reaches[below].is_still) {
                reaches[below].node.level = reaches[below].node.level.min(reaches[at].node.level);
            }
        }
        for at in (0..reaches.len()).rev() {
            let below = reaches[at].below.map_or(self.sea, |below| reaches[below].node.level);
            if !reaches[at].is_still {
                reaches[at].node.level = reaches[at].node.level.max(below);
            }
        }
    }
}

impl Rivers {
    /// Cuts beds and builds banks, though none out in still water.
    #[inline(always)]
    pub fn carve(
        &self,
        near: &Measures,
        heights: &mut [f32],
        water: &mut [f32],
        wetness: &mut [f32],
    ) {
        let inputs = near.edges.iter().zip(&*near.levels).zip(&*near.half_widths);
        let per_metre = 1.0 / (self.reach - self.held);
        for (((height, water), wetness), ((&edge, &level), &half_width)) in
            heights.iter_mut().zip(water).zip(wetness).zip(inputs)
        {
            let (out, inward) = (greater(edge, 0.0), unit(-edge / greater(half_width, 0.01)));
            let depth = lesser(0.2 + 0.11 * half_width, DEEPEST) * inward * (2.0 - inward);
            let profile = level - depth + BANK * out / (out + 1.5);
            let share = 1.0 - smooth((edge - self.held) * per_metre);
            let change = (profile - *height) * share;
            let ashore = unit((*height - *water) * (1.0 / FREEBOARD));
            *height += lesser(change, change * ashore);
            *water = if edge < self.held { greater(*water, level) } else { *water };
            let nearness = 1.0 - out / self.reach;
            *wetness = greater(*wetness, nearness * nearness);
        }
    }
}
