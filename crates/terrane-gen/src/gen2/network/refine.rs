//! Hands the streams of one level down to the next.
//!
//! A parent keeps its place, in one of its four children. Its link leaves through a child on the
//! border of its own block, and arrives through one on the border of its receiver's. So streams meet
//! only where their parents did.

use terrane_base::jobs::pause;
use terrane_base::noise::hash::Seed;

use super::{Node, Pyramid, SINK, UNREACHED, WAYS, Window, draws, length};
use crate::gen2::country::Terrain;
use crate::kernels::ramp::{greater, mix};

/// The cells at the edge of a window that are left wrong: two parents' worth.
pub(super) const SPOILT: usize = 4;

/// A stream that drains this many cells keeps its course, and so does any river.
const HELD: f32 = 24.0;

/// In cells: the range over which the middle of a link is moved aside.
const BEND: f32 = 0.8;

/// A place, in the children's cells from the corner of a parent's block.
type Point = [f32; 2];

/// One of a link's four nodes: the parent, its exit, the receiver's entry, and the receiver.
#[derive(Clone, Copy)]
struct Stop {
    /// From the corner of the parent's block.
    cell: [isize; 2],
    point: Point,
}

impl Stop {
    fn of(node: &Node, block: [isize; 2]) -> Self {
        let point = [0, 1].map(|axis| 2.0 * (block[axis] as f32 + node.at[axis]));
        Self { cell: [0, 1].map(|i| 2 * block[i] + isize::from(node.at[i] >= 0.5)), point }
    }

    fn place_in_cell(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.point[axis] - self.cell[axis] as f32).clamp(0.08, 0.92))
    }

    fn way_to(&self, next: &Self) -> u8 {
        let step = [0, 1].map(|axis| next.cell[axis] - self.cell[axis]);
        WAYS.iter().position(|&way| way == step).map_or(SINK, |way| way as u8)
    }
}

/// The stops of a link. The first two may be the same, and so may the last two. `bend` moves the
/// middle sideways, in cells.
fn route(from: &Node, to: &Node, bend: f32) -> [Stop; 4] {
    let way = WAYS[usize::from(from.way)];
    let (first, last) = (Stop::of(from, [0; 2]), Stop::of(to, way));
    // It passes from block to block through their corner, or somewhere along their side.
    let border = way.map(|c| (c + 1) as f32);
    let ahead = usize::from(way[0] == 0);
    let t = (border[ahead] - first.point[ahead]) / (last.point[ahead] - first.point[ahead]);
    let gate = [0, 1].map(|i| match way[i] {
        0 => (mix(first.point[i], last.point[i], t) + bend).clamp(0.25, 1.75),
        _ => border[i],
    });
    let on_border = |own: Stop, block: [isize; 2], towards: [isize; 2]| {
        let line = |i: usize| 2 * block[i] + isize::from(towards[i] > 0);
        if (0..2).all(|axis| towards[axis] == 0 || own.cell[axis] == line(axis)) {
            return own;
        }
        // Half a cell before the gate, on the way from the node.
        let back = |i: usize| (own.point[i] - gate[i]).abs() * towards[i].abs() as f32;
        let point = [0, 1].map(|i| {
            mix(gate[i], own.point[i], 0.5 / greater(back(0), back(1)))
                + 0.3 * bend * (towards[1 - i] * (1 - 2 * i as isize)) as f32
        });
        let cell =
            [0, 1].map(|i| if towards[i] == 0 { isize::from(point[i] >= 1.0) } else { line(i) });
        Stop { cell, point }
    };
    [first, on_border(first, [0; 2], way), on_border(last, way, way.map(|c| -c)), last]
}

/// A link's arrival in its receiver's block.
struct Arrival {
    /// Of the entry, and of the receiver.
    children: [usize; 2],
    node: Node,
    /// Whether it ends at a sink on its way.
    stops_in_bays: bool,
}

/// `window` covers `parents`, and holds new nodes.
pub(super) async fn inherit(
    pyramid: &Pyramid,
    parents: &Window,
    terrain: &Terrain,
    seed: Seed,
    window: &mut Window,
) {
    let (frame, seed) = (window.frame, seed.named("links"));
    let (cell, own) = (frame.cell(), frame.cell() * frame.cell() * 1e-6);
    // The top level is too coarse to see a range, so only its largest rivers are kept.
    let least_held = if frame.level == 1 { 12.0 * own } else { pyramid.river.min(HELD * own) };
    // By node: what passes it by, and the largest stream that reaches it.
    let mut inflows = vec![[0.0_f32; 2]; window.nodes.len()];
    let mut arrivals = Vec::with_capacity(parents.nodes.len());
    for at in Vec::from_iter(parents.frame.inner(1)) {
        let (parent, [column, row]) = (parents.nodes[at], parents.frame.place(at));
        if column == 1 {
            pause().await;
        }
        let corner = 2 * (row * frame.side + column);
        let child = |stop: &Stop| {
            corner.wrapping_add_signed(stop.cell[0] + stop.cell[1] * frame.side as isize)
        };
        if parent.is_sink() {
            let stop = Stop::of(&parent, [0; 2]);
            window.nodes[child(&stop)] = Node { at: stop.place_in_cell(), is_held: true, ..parent };
            continue;
        }
        let receiver = parents.neighbour(at, parent.way.into());
        let [bend, swell, ..] = draws(seed, parents.frame.cell_of(at));
        let stops = route(&parent, receiver, BEND * (bend - 0.5));
        let children = stops.each_ref().map(child);

        // The fall is shared out by the steepness on the way, and spares the receiver's floodplain.
        let mut level = greater(receiver.floor - parent.floor, 0.5 * receiver.lake);
        let (mut rises, mut runs) = ([0.0; 4], [0.0; 4]);
        for leg in (0..3).rev() {
            let run = cell * length([0, 1].map(|i| stops[leg + 1].point[i] - stops[leg].point[i]));
            let sloping = run - 0.97 * level.clamp(0.0, run);
            rises[leg] = rises[leg + 1] + sloping * (terrain.steepness[children[leg]] + 1e-4);
            (runs[leg], level) = (runs[leg + 1] + run, level - run);
        }
        let is_still = parent.is_lake() && receiver.is_lake() && parent.height == receiver.height;
        let node = |stop: usize| {
            let share = rises[stop] / greater(rises[0], 1e-9);
            let along = runs[stop] / greater(runs[0], 1e-9);
            let is_first = children[stop] == children[0];
            let height = mix(receiver.height, parent.height, share)
                .clamp(receiver.height.min(parent.height), parent.height);
            let lake = match is_still && !is_first {
                true => mix(receiver.lake, parent.lake, along) * (0.7 + 0.8 * swell),
                false if is_first => parent.lake,
                false => 0.0,
            };
            let next = stops[stop..].iter().find(|next| next.cell != stops[stop].cell);
            Node {
                at: stops[stop].place_in_cell(),
                height: if is_first { parent.height } else { height },
                floor: greater(parent.floor, receiver.floor - runs[stop]),
                lake,
                way: next.map_or(SINK, |next| stops[stop].way_to(next)),
                ..parent
            }
        };
        // What only the finest level sees is too small to hold water.
        let stops_in_bays =
            !parent.is_lake() && (frame.level < pyramid.finest || receiver.is_sink());
        window.nodes[children[0]] = node(0);
        if children[1] != children[0] {
            if window.nodes[children[1]].height < UNREACHED && stops_in_bays {
                // It has met a bay that the level above did not see.
                continue;
            }
            window.nodes[children[1]] = node(1);
            if !parent.is_lake() {
                // The rest of its block drains to the exit, so a source moves downstream.
                inflows[children[0]][0] = 2.5 * own;
            }
        }
        arrivals.push(Arrival {
            children: [children[2], children[3]],
            node: node(2),
            stops_in_bays,
        });
    }
    pause().await;
    join(&arrivals, inflows, own, window);
    for node in window.nodes.iter_mut().filter(|node| !node.is_sink()) {
        node.is_held = node.catchment >= least_held || node.is_lake();
    }
}

/// Lays the entries, which several links may share.
fn join(arrivals: &[Arrival], mut inflows: Vec<[f32; 2]>, own: f32, window: &mut Window) {
    for &Arrival { children: [entry, receiver], node, stops_in_bays } in arrivals {
        let most = if window.nodes[receiver].is_sink() {
            f32::MAX
        } else {
            window.nodes[receiver].catchment
        };
        let is_exit = window.receiver(receiver) == Some(entry);
        let there = &mut window.nodes[entry];
        if is_exit {
            inflows[receiver][0] += node.catchment;
            if node.is_lake() && !there.is_lake() {
                // An arm of a lake must not come in below its outflow.
                (there.height, there.lake) = (node.height, 1.0);
            }
        } else if entry == receiver {
            inflows[receiver][1] = inflows[receiver][1].max(node.catchment);
        } else {
            if there.height == UNREACHED || there.is_sink() && !stops_in_bays {
                *there = node;
            } else if !there.is_sink() {
                there.catchment = (there.catchment + node.catchment).min(most);
                (there.height, there.lake) =
                    (there.height.min(node.height), there.lake.max(node.lake));
            }
            inflows[receiver][1] = inflows[receiver][1].max(there.catchment);
        }
    }
    for (node, [passing, largest]) in window.nodes.iter_mut().zip(inflows) {
        if passing > 0.0 {
            node.catchment = (node.catchment - passing).max(largest).max(own).min(node.catchment);
        }
    }
}
