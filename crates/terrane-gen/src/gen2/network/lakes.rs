//! Lakes. Each starts as one link of a river that is made level, and spreads at every finer level.

use terrane_base::noise::hash::Seed;

use super::{Node, Pyramid, Window, draws, length};
use crate::gen2::country::Terrain;

/// The cells that a lake may spread by at each level.
const SPREAD: usize = 2;
/// The cells at the edge of a window that spreading leaves wrong.
pub(super) const SPOILT: usize = 2 * SPREAD;
/// No lake starts within this many cells of another.
const APART: usize = 2;
/// The levels at which lakes start, and the share of all lakes that each has.
const SIZES: [(u8, f32); 3] = [(2, 0.2), (3, 0.4), (4, 0.4)];
/// In model metres. Nearer the sea, a finer level might find a bay beside a lake.
const COAST: f32 = 300.0;
/// A lake's usual area, in cells of the level that it starts at.
const USUAL_AREA: f32 = 0.6;

pub(in crate::gen2) struct Settings {
    /// For each square kilometre.
    pub density: f32,
    /// In square kilometres.
    pub smallest: f32,
}

/// The cells at the edge of a window that `place` leaves wrong.
pub(super) fn apron(level: u8) -> usize {
    if SIZES.iter().any(|size| size.0 == level) { APART + 3 } else { 0 }
}

pub(super) fn place(pyramid: &Pyramid, terrain: &Terrain, window: &mut Window, seed: Seed) {
    let (frame, seed) = (window.frame, seed.named("lakes"));
    let own = frame.cell() * frame.cell() * 1e-6;
    let Some(&(_, share)) = SIZES.iter().find(|size| size.0 == frame.level) else { return };
    if USUAL_AREA * own < pyramid.lakes.smallest {
        return;
    }
    // About this share of the cells have a river.
    let wet = (own / pyramid.river).sqrt().min(1.0);
    // Over half of the places that are drawn do not suit.
    let chance = 2.5 * pyramid.lakes.density * share * own / wet;
    let rank = |at: usize| {
        let node = &window.nodes[at];
        let [draw, ..] =
            (node.catchment >= pyramid.river).then(|| draws(seed, frame.cell_of(at)))?;
        let outlet = window.receiver(at)?;
        let (below, beyond) =
            (&window.nodes[outlet], window.receiver(outlet).map(|at| &window.nodes[at]));
        let is_suited = !below.is_sink()
            && terrain.inland[at].min(terrain.inland[outlet]) > COAST + 0.8 * frame.cell()
            && below.height > 4.0
            && node.height - below.height < 0.2 * frame.cell()
            && beyond.is_some_and(|beyond| {
                beyond.height > (below.height - 0.14 * frame.cell()).max(1.0)
            })
            && node.catchment < 150.0 * own;
        (draw < chance && is_suited).then_some(draw)
    };
    let is_chosen = |&at: &usize| {
        let Some(draw) = rank(at) else { return false };
        let rows = (0..=2 * APART).map(|row| at + row * frame.side - APART * frame.side);
        let mut around = rows.flat_map(|middle| middle - APART..=middle + APART);
        around.all(|other| {
            !window.nodes[other].is_lake()
                && (other == at || rank(other).is_none_or(|own| own > draw))
        })
    };
    for at in Vec::from_iter(frame.inner(APART + 1).filter(is_chosen)) {
        let Some(outlet) = window.receiver(at) else { continue };
        let size = draws(seed, frame.cell_of(at))[1];
        window.nodes[at].height = window.nodes[outlet].height;
        window.nodes[at].lake = frame.cell() * 0.9 * (0.6 + 0.8 * size);
        window.nodes[outlet].lake = 0.25 * frame.cell();
    }
}

/// A lake spreads furthest up the valleys that drain into it, and never to lower ground.
pub(super) fn spread(pyramid: &Pyramid, window: &mut Window, seed: Seed) {
    let (frame, seed) = (window.frame, seed.named("shores"));
    let own = frame.cell() * frame.cell() * 1e-6;
    let mut shore = Vec::from_iter(frame.inner(2).filter(|&at| window.nodes[at].is_lake()));
    for _ in 0..SPREAD {
        let beside = shore
            .iter()
            .flat_map(|&at| (0..8).map(move |way| at.wrapping_add_signed(frame.offset(way))));
        let is_inner =
            |&at: &usize| frame.place(at).iter().all(|c| (2..frame.side - 2).contains(c));
        let mut beside = Vec::from_iter(beside.filter(is_inner));
        beside.sort_unstable();
        beside.dedup();
        let flooded = beside.into_iter().filter_map(|at| {
            let node = window.nodes[at];
            let cost = match node.catchment > 5.0 * own {
                true => 1.3,
                false => 1.8 + 2.4 * draws(seed, frame.cell_of(at))[0],
            };
            // Only a link that is there already may be diagonal, so that none crosses another.
            let is_open =
                |&way: &usize| way == usize::from(node.way) || !node.is_held && way % 2 == 0;
            let from = (0..8).filter(is_open).map(|way| {
                (
                    window.neighbour(at, way).lake
                        - cost * frame.cell() * length(window.span(at, way)),
                    way,
                )
            });
            let (lake, way) = from.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|own| own.0 > 0.0)?;
            let height = window.neighbour(at, way).height;
            let is_contained =
                node.height >= height && is_contained(window, at, height, pyramid.river);
            // A stream that it takes over brings no river with it.
            let catchment = if node.is_held {
                node.catchment
            } else {
                node.catchment.min(own).min(window.neighbour(at, way).catchment)
            };
            let flooded = Node { height, lake, catchment, way: way as u8, is_held: true, ..node };
            (!node.is_lake() && is_contained).then_some((at, flooded))
        });
        let flooded = Vec::from_iter(flooded);
        flooded.iter().for_each(|&(at, node)| window.nodes[at] = node);
        shore = flooded.into_iter().map(|(at, _)| at).collect();
    }
}

/// Whether water at `level` would be held at a node: not on the brink of a deep valley, and not
/// beside a higher river, which it would leave on a dyke.
fn is_contained(window: &Window, at: usize, level: f32, river: f32) -> bool {
    let (frame, is_free) = (window.frame, window.nodes[at].catchment < river);
    let holds = |other: &Node| match other.is_lake() {
        true => other.height == level,
        false if is_free && other.catchment >= river => {
            (0.0..0.03 * frame.cell()).contains(&(other.height - level))
        }
        false => other.height >= level,
    };
    let rows = (0..5).map(|row| &window.nodes[at + row * frame.side - 2 * frame.side - 2..][..5]);
    (0..8).all(|way| holds(window.neighbour(at, way)))
        && rows.flatten().all(|other| other.height > level - 0.25 * frame.cell())
}
