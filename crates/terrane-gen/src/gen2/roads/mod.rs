//! The roads between sites. `links` pairs the sites, `route` finds each pair's way over the `lattice`,
//! `line` rounds it, and `profile` settles it on the ground.
//!
//! A road depends on the sites and the ground near it, and on no other road. So it is the same from
//! whichever side it is approached.

mod lattice;
mod line;
mod links;
mod profile;
mod route;
mod stage;

use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::Rect;
use terrane_base::jobs::finish;
use terrane_base::noise::hash::Seed;
use terrane_recipe::RoadNetwork;

use self::profile::{Laid, Span};
use super::plans::cache::{Caps, Plan, PlanCache};
use super::sites::{Key, Placed, Sites};
use super::units::Units;
use crate::kernels::corridor::Node;
use crate::kernels::near_lines::Crossings;
use crate::kernels::point::{Point, distance, nearest_on};
use crate::pipeline::{Pipeline, Setup};
use crate::samples::CHANNELS;
use crate::settlements::{Bridge, SiteRoad};
use crate::surface::Paving;

/// How far the deck of a bridge stands above the water, in metres.
const HEADROOM: f32 = 1.6;
/// The most routes that are tried for one road.
const ATTEMPTS: usize = 5;
/// The most legs in a piece.
const PIECE: usize = 12;
/// In metres: how far a road may lie outside its route's ellipse, and a piece from its first point.
const BULGE: f32 = 16.0;
const LONGEST_PIECE: f32 = 1.1 * PIECE as f32 * line::STEP as f32;

/// Some legs of a road, all on the ground or all on a bridge.
pub(super) struct Piece {
    nodes: Vec<Node>,
    /// Around its middle line.
    rect: Rect,
    is_bridge: bool,
}

pub(super) struct Roads {
    sites: Arc<Sites>,
    /// What they are laid on, with every channel.
    ground: Pipeline,
    settings: RoadNetwork,
    /// In steps.
    reach: f64,
    pub paving: Paving,
    seed: Seed,
    units: Units,
    blocks: PlanCache<[i64; 2], Vec<lattice::Node>>,
    /// `None` for two sites that are not joined.
    roads: PlanCache<[Key; 2], Option<Laid>>,
    /// The pieces that start in each tile.
    tiles: PlanCache<[i64; 2], Vec<Piece>>,
}

pub(super) fn add(setup: &mut Setup) -> Result<()> {
    let has_roads = |sites: &Arc<Sites>| sites.kinds.iter().any(|kind| kind.settings.roads);
    let Some(sites) = setup.ground.find().find(has_roads) else { return Ok(()) };
    let (recipe, caps) = (setup.inputs.recipe, Caps::sharing(setup.inputs.plan_bytes));
    let (settings, mut ground) =
        (recipe.road_network.clone().unwrap_or_default(), setup.ground.clone());
    ground.kept = [true; CHANNELS];
    setup.add([Roads {
        ground,
        reach: recipe.road_reach() / recipe.spacing,
        paving: Paving::new(setup, settings.material.as_deref(), settings.colour),
        settings,
        seed: setup.seed.named("roads"),
        units: sites.units,
        sites,
        blocks: PlanCache::new(caps.lattice),
        roads: PlanCache::new(caps.roads),
        tiles: PlanCache::new(caps.roads),
    }])
}

impl Roads {
    /// The lattice cannot see every spur and cliff, so a route that meets one is found again.
    async fn find(&self, ends: &[Placed; 2]) -> Option<Laid> {
        let mut router = self.router(ends).await;
        for _ in 0..ATTEMPTS {
            let line = line::rounded(&router.route().await?, self.units.spacing);
            match self.lay(&line, ends).await {
                Ok(laid) => return Some(laid),
                Err(faults) if faults.is_empty() => break,
                Err(faults) => faults.into_iter().for_each(|point| router.avoid(point)),
            }
        }
        None
    }

    async fn road(&self, ends: &[Placed; 2]) -> Plan<Option<Laid>> {
        let make = || async {
            let laid = if self.are_neighbours(ends).await { self.find(ends).await } else { None };
            let heap =
                laid.as_ref().map_or(0, |own| size_of_val(&*own.nodes) + size_of_val(&*own.spans));
            (laid, size_of::<Option<Laid>>() + heap)
        };
        self.roads.get_in_steps(ends.map(|end| end.key), make).await
    }

    /// Visits, in order, at least those whose middle lines cross `rect`.
    async fn crossing(&self, rect: &Rect, mut visit: impl FnMut(&[Placed; 2], &Laid)) {
        for ends in self.pairs_near(&rect.grown(self.units.steps(BULGE))).await {
            let road = self.road(&ends).await;
            if let Some(road) = road.as_ref().filter(|own| own.rect.shared(rect).is_some()) {
                visit(&ends, road);
            }
        }
    }

    async fn pieces(&self, tile: [i64; 2]) -> (Vec<Piece>, usize) {
        let (rect, mut pieces) = (self.units.index_rect(tile), Vec::new());
        self.crossing(&rect, |_, Laid { nodes, spans, .. }| {
            let joints = spans.iter().flat_map(|span| span.ends);
            let joints = Vec::from_iter([0].into_iter().chain(joints).chain([nodes.len() - 1]));
            for (index, ends) in joints.windows(2).enumerate() {
                for first in (ends[0]..ends[1]).step_by(PIECE) {
                    let start = nodes[first].at.map(|c| c.floor() as i64);
                    if rect.contains(start) {
                        let nodes = nodes[first..=ends[1].min(first + PIECE)].to_vec();
                        let rect = Rect::around(&Vec::from_iter(nodes.iter().map(|own| own.at)));
                        pieces.push(Piece { nodes, rect, is_bridge: index % 2 == 1 });
                    }
                }
            }
        })
        .await;
        let bytes = pieces.iter().map(|own| size_of::<Piece>() + size_of_val(&*own.nodes)).sum();
        (pieces, bytes)
    }

    /// In steps: how far from a sample a piece's middle line may be, if its edge is within `reach` metres.
    fn margin(&self, reach: f32) -> i64 {
        self.units.steps(reach + 0.5 * self.settings.width as f32) + 1
    }

    fn tiles_near<'a>(
        &self,
        samples: Crossings<'a>,
        reach: f32,
    ) -> impl Iterator<Item = [i64; 2]> + use<'a> {
        samples.tiles(self.units.index_side(), self.margin(reach) + self.units.steps(LONGEST_PIECE))
    }

    /// Finds the roads that may move or pave some samples, whose paving is blurred over `blur` steps.
    pub async fn plan(&self, samples: Crossings<'_>, blur: i64) {
        let reach = self.widest_shoulder().max((blur as f64 * self.units.spacing) as f32);
        for tile in Vec::from_iter(self.tiles_near(samples, reach)) {
            self.tiles.get_in_steps(tile, || self.pieces(tile)).await;
        }
    }

    /// Visits the pieces whose edges may come within `reach` metres of some samples. Their order is
    /// the same for any samples.
    pub fn visit(&self, samples: Crossings, reach: f32, mut visit: impl FnMut(&Piece)) {
        let margin = self.margin(reach);
        for tile in self.tiles_near(samples, reach) {
            self.tiles
                .get(tile, || finish(self.pieces(tile)))
                .iter()
                .filter(|own| samples.is_near(&own.rect, margin))
                .for_each(&mut visit);
        }
    }

    /// The nearest point of any road's middle line, if its edge is within `reach` metres, and the
    /// metres to that edge. Points are in steps.
    pub fn nearest(&self, point: Point, reach: f32) -> Option<(Point, f32)> {
        let ([x, z], mut best) = (point.map(|c| [c as i64]), None);
        self.visit(Crossings([&x, &z]), reach, |piece| {
            for ends in piece.nodes.windows(2) {
                let near = nearest_on([ends[0].at, ends[1].at], point);
                let edge = (distance(near, point) * self.units.spacing) as f32 - ends[0].half_width;
                if edge < best.map_or(reach, |(_, least)| least) {
                    best = Some((near, edge));
                }
            }
        });
        best
    }

    /// At least those that touch `rect`.
    pub fn list(&self, rect: &Rect) -> Vec<SiteRoad> {
        let (mut all, spacing) = (Vec::new(), self.units.spacing);
        let rect = rect.grown(self.units.steps(self.settings.width as f32));
        finish(self.crossing(&rect, |ends, road| {
            let [from, to] = ends.map(|end| self.sites.id(end.key));
            all.push(SiteRoad {
                id: format!("{from}+{to}"),
                from,
                to,
                points: road.nodes.iter().map(|node| node.position(spacing)).collect(),
                width: self.settings.width,
                bridges: road.spans.iter().map(|span| self.bridge(road, span)).collect(),
            });
        }));
        all
    }

    fn bridge(&self, road: &Laid, span: &Span) -> Bridge {
        let ends = span.ends.map(|at| road.nodes[at].position(self.units.spacing));
        // The shift keeps the sum, which is often a round number, from lying on the edge of two.
        let [x, z] = [0, 2].map(|axis| (0.5 * (ends[0][axis] + ends[1][axis]) + 0.123).floor());
        Bridge {
            id: format!("b{x}_{z}"),
            ends,
            width: self.settings.width,
            height: span.height.into(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.blocks.bytes() + self.roads.bytes() + self.tiles.bytes()
    }
}
