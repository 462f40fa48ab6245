//! The cheapest line through a corridor of polygons.
//!
//! Between two changes of cost it is a taut string, found by a funnel (Lee and Preparata, 1984). At each
//! change it bends by Snell's law. The two are improved in turn.

use glam::DVec2;

const ROUNDS: usize = 6;
/// In metres. It ends when no bend moves farther.
const SETTLED: f64 = 0.02;

/// An edge between two polygons.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    /// The right and the left.
    pub ends: [DVec2; 2],
    /// Where the line crosses it at first.
    pub crossing: DVec2,
    /// Of a metre beyond it.
    pub cost: f64,
}

/// `gates` start with one at the start and end with one at the goal, which have no width. Gives each corner
/// with the number of its gate.
pub(super) fn pull(gates: &mut [Gate]) -> Vec<(DVec2, usize)> {
    let last = gates.len() - 1;
    let changes = Vec::from_iter(
        (0..=last).filter(|&at| at == 0 || at == last || gates[at].cost != gates[at - 1].cost),
    );
    let (mut corners, mut rounds) = (Vec::new(), if changes.len() > 2 { ROUNDS } else { 0 });
    loop {
        corners.splice(.., [(gates[0].crossing, 0)]);
        changes.windows(2).for_each(|ends| add_taut(gates, ends[0], ends[1], &mut corners));
        if rounds == 0 {
            return corners;
        }
        let mut farthest = 0.0_f64;
        for at in 1..corners.len() - 1 {
            let (before, number) = corners[at];
            if gates[number].cost != gates[number - 1].cost {
                let costs = [gates[number - 1].cost, gates[number].cost];
                let bend =
                    refract([corners[at - 1].0, corners[at + 1].0], gates[number].ends, costs);
                (corners[at].0, gates[number].crossing, farthest) =
                    (bend, bend, farthest.max(bend.distance(before)));
            }
        }
        rounds = if farthest < SETTLED { 0 } else { rounds - 1 };
    }
}

/// Adds the corners after the crossing of one gate, up to that of another.
fn add_taut(gates: &[Gate], first: usize, last: usize, corners: &mut Vec<(DVec2, usize)>) {
    let mut apex = gates[first].crossing;
    let (mut sides, mut at) = ([(apex, first); 2], first + 1);
    'gates: while at <= last {
        let ends = if at == last { [gates[last].crossing; 2] } else { gates[at].ends };
        for (hand, inwards) in [(0, 1.0), (1, -1.0)] {
            let turn = |side: usize| inwards * (sides[side].0 - apex).perp_dot(ends[hand] - apex);
            if turn(hand) < 0.0 {
                continue;
            }
            if turn(1 - hand) > 1e-9 {
                // It has passed the other side, which is so a corner.
                corners.push(sides[1 - hand]);
                (apex, at, sides) =
                    (sides[1 - hand].0, sides[1 - hand].1 + 1, [sides[1 - hand]; 2]);
                continue 'gates;
            }
            sides[hand] = (ends[hand], at);
        }
        at += 1;
    }
    corners.push((gates[last].crossing, last));
}

/// The point of an edge at which a way between two others costs least.
fn refract([from, to]: [DVec2; 2], [right, left]: [DVec2; 2], costs: [f64; 2]) -> DVec2 {
    let (along, mut span) = (left - right, [0.0_f64, 1.0]);
    for _ in 0..12 {
        let share = span[0].midpoint(span[1]);
        let point = right + along * share;
        let pull = costs[0] * (point - from).normalize_or_zero()
            + costs[1] * (point - to).normalize_or_zero();
        span[usize::from(pull.dot(along) > 0.0)] = share;
    }
    right + along * span[0].midpoint(span[1])
}
