//! The broad ground of a tile, on an even lattice twice as fine as the network.
//!
//! Each link proposes a valley: its own height, plus a slope from the edge of its floor. A node takes
//! the mean of these, weighted by nearness, so ridges lie between streams in any direction.

use terrane_base::grid::{Axes, Rect};
use terrane_base::jobs::{lanes, pause, vectorised};

use super::{Plans, Source};
use crate::gen2::network::{Frame, Node, TILE, Window};
use crate::kernels::planes::{RUN, run};
use crate::kernels::ramp::{greater, lesser, mix, smooth, unit};
use crate::samples::{NO_WATER, Samples, Scratch};

/// Nodes along the side of a tile.
pub(in crate::gen2) const SIDE: usize = 2 * TILE;
/// In metres. Water that is further off counts as this far.
pub(in crate::gen2) const FARTHEST_WATER: f32 = 500.0;
/// In nodes: how far a link shapes the ground, how far a shore is measured, and how far water is.
const REACH: f32 = 4.4;
pub(in crate::gen2) const SHORE_REACH: f32 = 6.0;
const WATER_REACH: f32 = 24.0;
/// In nodes, along an axis.
const LONGEST_LINK: f32 = 7.0;
/// Nodes around the tile, for its curvature.
const APRON: usize = 2;
const ROWS: usize = SIDE + 2 * APRON;
const PITCH: usize = ROWS + RUN;
/// Links between two pauses.
const BATCH: usize = 64;
/// How far floodplains stand above their rivers, in model metres.
const FREEBOARD: f32 = 0.9;

pub(in crate::gen2) struct Relief {
    /// The height in metres, its Laplacian, the wetness, and the distance from water in metres.
    pub ground: Vec<[f32; 4]>,
    /// Metres into the nearest lake, which is below 0 on land, and that lake's level. It is empty if
    /// none is near.
    pub lakes: Vec<[f32; 4]>,
}

/// From a node of the network to its receiver, in nodes of the relief.
#[derive(Clone, Copy)]
struct Link<'a> {
    from: [f32; 2],
    span: [f32; 2],
    ends: [&'a Node; 2],
    /// Of the first, in its window.
    index: usize,
}

impl<'a> Link<'a> {
    /// `margin` is the window's, in cells.
    fn all(window: &'a Window, margin: usize) -> impl Iterator<Item = Self> + Clone {
        let side = window.frame.side;
        let places =
            (1..side - 1).flat_map(move |row| (1..side - 1).map(move |column| [column, row]));
        places.map(move |place| {
            let at = place[1] * side + place[0];
            let node = &window.nodes[at];
            let from =
                [0, 1].map(|i| 2.0 * (place[i] as f32 - margin as f32 + node.at[i]) + APRON as f32);
            match node.is_sink() {
                true => Self { from, span: [0.0; 2], ends: [node; 2], index: at },
                false => {
                    let (way, span) = (node.way.into(), window.span(at, node.way.into()));
                    Self {
                        from,
                        span: span.map(|c| 2.0 * c),
                        ends: [node, window.neighbour(at, way)],
                        index: at,
                    }
                }
            }
        })
    }

    /// Only its first end, unless `is_kept` holds of the other too.
    fn cut_unless(self, is_kept: impl Fn(&Node) -> bool) -> Self {
        if is_kept(self.ends[1]) { self } else { Self { span: [0.0; 2], ..self } }
    }

    /// Visits runs of nodes that cover all within `reach`: the first one's index, and for each the
    /// square of its distance and the share of the link at which it lies.
    #[inline(always)]
    fn visit(&self, reach: f32, mut visit: impl FnMut(usize, &[f32; RUN], &[f32; RUN])) {
        let ([x, z], [east, south]) = (self.from, self.span);
        let lines = |from: f32, span: f32| {
            let first = greater(from + lesser(span, 0.0) - reach + 1.0, 0.0) as usize;
            first..(greater(from + greater(span, 0.0) + reach + 1.0, 0.0) as usize).min(ROWS)
        };
        let per_square = 1.0 / (east * east + south * south + 1e-6);
        for left in lines(x, east).step_by(RUN) {
            let xs: [f32; RUN] = std::array::from_fn(|at| at as f32 + (left as f32 - x));
            for row in lines(z, south) {
                let (z, mut squares, mut shares) = (row as f32 - z, [0.0; RUN], [0.0; RUN]);
                for at in 0..RUN {
                    let t = lesser(greater((xs[at] * east + z * south) * per_square, 0.0), 1.0);
                    let (x, z) = (xs[at] - t * east, z - t * south);
                    (squares[at], shares[at]) = (x * x + z * z, t);
                }
                visit(row * PITCH + left, &squares, &shares);
            }
        }
    }
}

impl Relief {
    pub(super) async fn new(plans: &Plans, tile: Frame) -> Self {
        let (units, cell) = (plans.units, plans.units.cell_metres());
        let water_reach = (FARTHEST_WATER / cell).clamp(SHORE_REACH, WATER_REACH);
        let margin = (water_reach / 2.0) as usize + 4 + units.drift;
        let window = plans.window(tile.grown(margin)).await;
        let within = |reach: f32| {
            move |link: &Link| link.from.iter().all(|c| (-reach..ROWS as f32 + reach).contains(c))
        };
        let all =
            Vec::from_iter(Link::all(&window, margin).filter(within(water_reach + LONGEST_LINK)));
        pause().await;
        let mut near = all.clone();
        near.retain(within(SHORE_REACH + LONGEST_LINK));
        pause().await;
        let [mut heights, wetness] = valleys(plans, &near).await;
        match &plans.source {
            Source::Country(_) => {
                heights.iter_mut().for_each(|height| *height = units.height(*height))
            }
            Source::Survey(_, ground) => {
                let (mut axes, mut samples) = (Axes::default(), Samples::default());
                let first = tile.origin.map(|c| (2 * c - APRON as i64) * units.cell);
                axes.lay_out(first, units.cell, [ROWS; 2], &Rect::ENDLESS, lanes(plans.simd));
                ground.fill_in_steps(axes.grid(), &mut Scratch::default(), &mut samples).await;
                for (to, from) in
                    heights.chunks_mut(PITCH).zip(samples.heights.chunks(axes.grid().pitch()))
                {
                    to[..ROWS].copy_from_slice(&from[..ROWS]);
                }
            }
        }
        let is_water = |node: &Node| node.is_lake() || node.height <= 0.0;
        pause().await;
        let mut waters = Vec::new();
        for link in &all {
            if is_water(link.ends[0]) || plans.settings.is_river(link.ends[0]) {
                // Open water needs to reach only the nodes between its own.
                let is_open = (0..8).all(|way| is_water(window.neighbour(link.index, way)));
                waters.push((*link, if is_open { REACH } else { water_reach }));
            }
        }
        let distances = nearest(plans, &waters, water_reach).await;

        pause().await;
        let inner = || {
            (APRON..APRON + SIDE).flat_map(|row| row * PITCH + APRON..row * PITCH + APRON + SIDE)
        };
        let node = |at: usize| {
            let around: f32 =
                [2, 2 * PITCH].map(|step| heights[at - step] + heights[at + step]).iter().sum();
            let (bend, share) =
                ((around - 4.0 * heights[at]) / (4.0 * cell * cell), distances[at] / water_reach);
            // Where nodes are too close to reach that far, the last of the distance is stretched.
            let stretch =
                greater(FARTHEST_WATER - water_reach * cell, 0.0) * share * share * share * share;
            [heights[at], bend, wetness[at], distances[at] * cell + stretch]
        };
        let ground = inner().map(node).collect();
        pause().await;
        let lakes = shores(plans, &near).await.map(|[shores, levels]| {
            inner().map(|at| [shores[at] * cell, levels[at], 0.0, 0.0]).collect()
        });
        Self { ground, lakes: lakes.unwrap_or_default() }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.ground) + size_of_val(&*self.lakes)
    }
}

/// The height in model metres, and the wetness.
async fn valleys(plans: &Plans, links: &[Link<'_>]) -> [Vec<f32>; 2] {
    let cell = plans.units.cell_metres() / plans.units.scale;
    let [mut totals, mut heights, mut wetness] = [(); 3].map(|()| vec![0.0; ROWS * PITCH]);
    for links in links.chunks(BATCH) {
        pause().await;
        vectorised!(plans.simd, {
            for link in links {
                let [node, receiver] = link.ends;
                let is_still = node.is_lake() || node.is_sink();
                let sides = if is_still { 0.0 } else { node.sides * cell };
                // A river needs a floor that the spline will not round away.
                let least = if plans.settings.is_river(node) { 0.9 } else { 0.0 };
                let floors = link.ends.map(|end| greater(end.floor / cell, least));
                let floors = [floors[0], greater(floors[0], floors[1] - 2.0)];
                let damp = 0.75 * node.catchment / (node.catchment + 0.25);
                let damp = greater(damp, 0.7 * smooth(0.5 * floors[0]));
                link.visit(
                    REACH,
                    #[inline(always)]
                    |start, squares, shares| {
                        let (totals, heights) = (run(&mut totals, start), run(&mut heights, start));
                        let wetness = run(&mut wetness, start);
                        for at in 0..RUN {
                            let nearness =
                                greater(REACH * REACH - squares[at], 0.0) / (squares[at] + 0.25);
                            let (weight, t) = (nearness * nearness, shares[at]);
                            let out =
                                greater(squares[at].sqrt() - mix(floors[0], floors[1], t), 0.0);
                            totals[at] += weight;
                            heights[at] +=
                                weight * (mix(node.height, receiver.height, t) + sides * out);
                            wetness[at] += weight * damp * greater(1.0 - 0.5 * out, 0.0);
                        }
                    },
                );
            }
        });
    }
    for ((height, wetness), total) in heights.iter_mut().zip(&mut wetness).zip(totals) {
        let share = 1.0 / greater(total, 1e-12);
        (*height, *wetness) = (*height * share + FREEBOARD, unit(*wetness * share));
    }
    [heights, wetness]
}

/// Each node's distance from some links, up to `farthest`. Each link comes with its own reach.
async fn nearest(plans: &Plans, links: &[(Link<'_>, f32)], farthest: f32) -> Vec<f32> {
    let mut least = vec![farthest * farthest; ROWS * PITCH];
    for links in links.chunks(BATCH / 4) {
        pause().await;
        vectorised!(plans.simd, {
            for (link, reach) in links {
                link.visit(
                    *reach,
                    #[inline(always)]
                    |start, squares, _| {
                        let least = run(&mut least, start);
                        (0..RUN).for_each(|at| least[at] = lesser(least[at], squares[at]));
                    },
                );
            }
        });
    }
    vectorised!(plans.simd, least.iter_mut().for_each(|square| *square = square.sqrt()));
    least
}

/// How far each node is into a lake, and the level of the nearest. `None` if there is no lake.
async fn shores(plans: &Plans, links: &[Link<'_>]) -> Option<[Vec<f32>; 2]> {
    let (mut least, mut levels) =
        (vec![SHORE_REACH * SHORE_REACH; ROWS * PITCH], vec![NO_WATER; ROWS * PITCH]);
    let mut is_near = false;
    let (wet, dry): (Vec<Link>, Vec<Link>) = links.iter().partition(|link| link.ends[0].is_lake());
    for link in wet {
        pause().await;
        let level = plans.units.water_level(link.ends[0].height);
        link.cut_unless(Node::is_lake).visit(SHORE_REACH, |start, squares, _| {
            let (least, levels) = (run(&mut least, start), run(&mut levels, start));
            for at in 0..RUN {
                levels[at] = if squares[at] < least[at] { level } else { levels[at] };
                least[at] = lesser(least[at], squares[at]);
            }
            is_near = true;
        });
    }
    is_near.then_some(())?;
    let dry =
        Vec::from_iter(dry.iter().map(|link| (link.cut_unless(|end| !end.is_lake()), SHORE_REACH)));
    let mut shores = nearest(plans, &dry, SHORE_REACH).await;
    for (shore, square) in shores.iter_mut().zip(least) {
        // Out of a lake's reach it is the same as in a tile that has none.
        let to_lake = square.sqrt();
        *shore = 0.5 * (*shore * unit(SHORE_REACH - to_lake) - to_lake);
    }
    Some([shores, levels])
}
