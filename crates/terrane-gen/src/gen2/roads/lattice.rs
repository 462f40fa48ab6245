//! The nodes that all roads are routed over, and what it costs to pass each.

use terrane_base::grid::Rect;
use terrane_base::jobs::lanes;
use terrane_base::noise::value_noise;

use super::{HEADROOM, Roads};
use crate::gen2::buffers::Buffers;
use crate::gen2::network::length;
use crate::gen2::plans::cache::Plan;
use crate::gen2::stages::waterside::Waterside;
use crate::kernels::near_lines::Crossings;
use crate::kernels::point::distance;
use crate::kernels::ramp::{greater, lesser, unit};
use crate::samples::{Channel, FREEBOARD};

/// Nodes along the side of a block. With their apron, they fill whole vectors.
pub(super) const BLOCK: i64 = 30;
/// In nodes: the width of the patches of cheaper ground that draw roads together.
const PATCHES: f64 = 7.3;

/// What each of these adds to the toll: open water, each metre of its depth, its shore, a swamp, and
/// ground that has another use.
const WATER: f32 = 22.0;
const DEEP: f32 = 5.0;
const SHORE: f32 = 9.0;
const SWAMP: f32 = 4.0;
const TAKEN: f32 = 80.0;

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Of a road that passes it.
    pub level: f32,
    /// The cost of a metre of level road there. It is at least 1.
    pub toll: f32,
}

impl Node {
    pub const BARRED: Self = Self { level: 0.0, toll: f32::INFINITY };
}

impl Roads {
    /// Row by row.
    pub(super) async fn block(&self, block: [i64; 2]) -> Plan<Vec<Node>> {
        let make = || async {
            let (first, cell) = (block.map(|c| c * BLOCK), self.units.road_cell());
            let [xs, zs] =
                first.map(|c| [(c - 1) * cell, (c + BLOCK / 2) * cell, (c + BLOCK) * cell]);
            self.sites.land.plans.plan(Crossings([&xs, &zs])).await;
            self.sites.plan(Crossings([&xs, &zs]), cell).await;
            let nodes = Buffers::with(|buffers| self.survey(first, buffers));
            let bytes = size_of_val(&*nodes);
            (nodes, bytes)
        };
        self.blocks.get_in_steps(block, make).await
    }

    fn survey(
        &self,
        first: [i64; 2],
        Buffers { axes, scratch, samples, .. }: &mut Buffers,
    ) -> Vec<Node> {
        let (sites, cell) = (&*self.sites, self.units.road_cell());
        let (corner, count) = (first.map(|c| (c - 1) * cell), [BLOCK as usize + 2; 2]);
        axes.lay_out(corner, cell, count, &sites.extent, lanes(self.ground.simd));
        let (grid, pitch) = (axes.grid(), axes.grid().pitch());
        self.ground.fill(grid, scratch, samples);
        let (inside, mut avoided, mut stamped) =
            (sites.extent.grown(-cell / 2), Vec::new(), Vec::new());
        sites.visit(Crossings::of(grid), cell, |kind, site| {
            avoided.extend((!kind.settings.roads).then_some((site.point(), kind.reach + cell)));
            stamped.extend(kind.is_stamped().then_some(*site));
        });
        let (heights, metres) = (&*samples.heights, (cell as f64 * self.units.spacing) as f32);
        let wetness = &*samples.channels[Channel::Wetness as usize];
        Waterside::with(&self.units, scratch, |water, _| {
            let node = |place: [i64; 2]| {
                let steps = [0, 1].map(|i| (first[i] + place[i]) * cell);
                if !inside.contains(steps) {
                    return Node::BARRED;
                }
                let at = (place[1] as usize + 1) * pitch + place[0] as usize + 1;
                let (point, height, flood) =
                    (steps.map(|c| c as f64), heights[at], samples.water_level(at));
                let under_stamp = stamped.iter().find_map(|site| {
                    let (kind, offset) = (sites.kind(site.key), sites.offset(site, point));
                    (length(offset) < kind.settings.radius as f32)
                        .then(|| site.terrace(kind, offset))
                });
                let (gap, beside) = water.to_water(at);
                let is_sea = flood == self.units.sea.level && height < flood;
                let (gap, beside) = if is_sea { (-1.0, flood) } else { (gap, beside) };
                let slopes = [1, pitch]
                    .map(|step| (heights[at + step] - heights[at - step]) * (0.5 / metres));
                let is_taken = under_stamp.is_some()
                    || sites.is_taken(point, 0.5 * metres)
                    || avoided
                        .iter()
                        .any(|&(middle, reach)| distance(middle, point) < reach as f64);
                let patches = point.map(|c| c / (PATCHES * cell as f64));
                let patches = value_noise(
                    self.seed,
                    [0.8 * patches[0] + 0.6 * patches[1], 0.8 * patches[1] - 0.6 * patches[0]],
                );
                let toll = 1.0
                    + 1.1 * patches.abs() as f32
                    + 0.6 * (1.0 - unit(2.0 * wetness[at]))
                    + lesser(6.0 * (slopes[0] * slopes[0] + slopes[1] * slopes[1]), 30.0)
                    + if gap < 0.0 {
                        WATER + DEEP * greater(beside - height, 0.0)
                    } else {
                        SHORE * unit(1.0 - gap / metres)
                    }
                    + if flood + 0.2 > height { SWAMP } else { 0.0 }
                    + if is_taken { TAKEN } else { 0.0 };
                let floor = if gap < 0.5 * metres { beside + HEADROOM } else { flood + FREEBOARD };
                Node { level: greater(under_stamp.unwrap_or(height), floor), toll }
            };
            Rect { min: [0; 2], max: [BLOCK - 1; 2] }.points().map(node).collect()
        })
    }
}
