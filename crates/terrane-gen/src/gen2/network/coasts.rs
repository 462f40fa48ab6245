//! Decides which nodes are sinks in the sea, so that every river ends in open water.

use terrane_base::jobs::{finish, pause};
use terrane_base::noise::hash::Seed;

use super::{Frame, Node, Pyramid, SINK, UNREACHED, Window, draws};
use crate::gen2::country::Terrain;

/// In model metres out from the coast: where the sea is deep, and where a strait is sure to hold water.
const DEEP: f32 = 250.0;
const STRAIT: f32 = 90.0;
/// In cells of the level above: how far from a cell the sea and the rivers are looked for.
pub(super) const MARGIN: usize = 2;
/// The level whose cells are fine enough to find a strait.
const STRAIT_LEVEL: u8 = 4;

/// A node somewhere in each cell: a sink at sea, and unreached on land. `parents` covers `frame` and
/// the margin.
pub(super) async fn scatter(
    pyramid: &Pyramid,
    frame: Frame,
    terrain: &Terrain,
    parents: Option<&Window>,
    seed: Seed,
) -> Window {
    let own = frame.cell() * frame.cell() * 1e-6;
    // Finer levels move a sink a little, and must not strand it, or its river would end on land.
    let offshore = 0.25 * frame.cell();
    let node = |at: usize, cell: [i64; 2]| {
        let ([east, south, ..], inland) = (draws(seed, cell), terrain.inland[at]);
        let is_sea = inland < -offshore
            && parents.is_none_or(|parents| may_flood(pyramid, parents, frame.place(at), inland));
        // A sink stays where the sea was found.
        let spread = if is_sea { 0.1 } else { 0.84 };
        Node {
            at: [east, south].map(|share| 0.5 + spread * (share - 0.5)),
            height: if is_sea { pyramid.mouth } else { UNREACHED },
            catchment: own,
            way: SINK,
            is_held: is_sea,
            ..Node::default()
        }
    };
    let mut nodes = Vec::with_capacity(frame.len());
    for row in (frame.origin[1]..).take(frame.side) {
        let columns = (frame.origin[0]..).take(frame.side);
        columns.for_each(|column| nodes.push(node(nodes.len(), [column, row])));
        pause().await;
    }
    let mut window = Window { frame, nodes };
    if frame.level < STRAIT_LEVEL && frame.level + 2 <= pyramid.finest {
        find_straits(pyramid, &mut window);
    }
    window
}

/// Whether the sea may take a cell of the level below `parents`.
fn may_flood(pyramid: &Pyramid, parents: &Window, child: [usize; 2], inland: f32) -> bool {
    let frame = parents.frame;
    let [columns, rows] = child.map(|c| [0, 1].map(|next| c.div_ceil(2) + MARGIN - 1 + next));
    let nearest = [0, 1, 2, 3].map(|corner| rows[corner / 2] * frame.side + columns[corner % 2]);
    // A speck of sea holds no water, so each has two levels or more in which to grow.
    let is_deep = inland < -DEEP;
    let is_new = is_deep && frame.level + 3 <= pyramid.finest;
    // A shallow bay must not cut a high river, and leave its lower part on a pillar.
    let passes_by = |&at: &usize| {
        let node = &parents.nodes[at];
        (node.catchment >= pyramid.river || node.is_lake())
            && node.height - pyramid.mouth > 0.075 * frame.cell()
            && parents.receiver(at).is_some_and(|below| !parents.nodes[below].is_sink())
    };
    (is_new || nearest.iter().any(|&at| parents.nodes[at].is_sink()))
        && (is_deep || !nearest.iter().any(passes_by))
}

/// A guide's sea may be narrower than a cell, and rivers would then be laid across it. So there, a
/// cell with any sea in it is a sink.
fn find_straits(pyramid: &Pyramid, window: &mut Window) {
    /// Cells along the side of what is looked at together.
    const BLOCK: usize = 8;
    let (frame, levels) = (window.frame, (STRAIT_LEVEL - window.frame.level).min(3));
    let (parts, starts) = (1_usize << levels, (0..frame.side).step_by(BLOCK));
    for [left, top] in starts.clone().flat_map(|top| starts.clone().map(move |left| [left, top])) {
        let origin = [frame.origin[0] + left as i64, frame.origin[1] + top as i64];
        let block = Frame { origin, side: BLOCK, ..frame };
        if !pyramid.country.has_guided_sea(&block) {
            continue;
        }
        let (origin, mut terrain) = (origin.map(|c| c << levels), None);
        let fine = Frame { level: frame.level + levels, origin, side: BLOCK * parts };
        for [column, row] in (0..block.len()).map(|at| block.place(at)) {
            let at = (top + row) * frame.side + left + column;
            // Each cell is asked about alone too, since blocks differ from window to window.
            if (left + column).max(top + row) >= frame.side
                || window.nodes[at].is_held
                || !pyramid.country.has_guided_sea(&Frame {
                    origin: frame.cell_of(at),
                    side: 1,
                    ..frame
                })
            {
                continue;
            }
            let inland =
                &terrain.get_or_insert_with(|| finish(pyramid.country.terrain(&fine))).inland;
            let wet =
                (0..parts * parts).map(|part| [part % parts, part / parts]).filter(|[x, z]| {
                    inland[(row * parts + z) * fine.side + column * parts + x] < -STRAIT
                });
            let off_middle = |part: &[usize; 2]| part.map(|c| (2 * c + 1).abs_diff(parts).pow(2));
            if let Some(part) = wet.min_by_key(|part| off_middle(part).iter().sum::<usize>()) {
                let node = &mut window.nodes[at];
                node.at = part.map(|c| (c as f32 + 0.5) / parts as f32);
                (node.height, node.is_held) = (pyramid.mouth, true);
            }
        }
    }
}

/// Carries each river one link further out to sea, since a beach may still lie over its sink. It
/// cuts through any land in the way, unless that holds other water.
pub(super) fn open_mouths(pyramid: &Pyramid, window: &mut Window, terrain: &Terrain) {
    let frame = window.frame;
    let opened = frame.inner(1).filter(|&at| window.nodes[at].is_sink()).filter_map(|at| {
        let catchment = window.neighbour(at, window.main_donor(at)?).catchment;
        let inland = |way: usize| terrain.inland[at.wrapping_add_signed(frame.offset(way))];
        let is_open =
            |node: &Node| node.is_sink() || node.catchment < pyramid.river && !node.is_lake();
        let sides = [0, 2, 4, 6].into_iter().filter(|&way| is_open(window.neighbour(at, way)));
        let way = sides.min_by(|&a, &b| inland(a).total_cmp(&inland(b)))?;
        (catchment >= pyramid.river && inland(way) < terrain.inland[at])
            .then_some((at, way, catchment))
    });
    let opened = Vec::from_iter(opened);
    for &(at, way, _) in &opened {
        let below = at.wrapping_add_signed(frame.offset(way));
        let height = pyramid.mouth - pyramid.country.seabed(terrain.inland[below]);
        (window.nodes[below].way, window.nodes[below].height) = (SINK, height);
    }
    for (at, way, catchment) in opened {
        (window.nodes[at].way, window.nodes[at].catchment) = (way as u8, catchment);
    }
}
