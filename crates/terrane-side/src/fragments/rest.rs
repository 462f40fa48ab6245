//! Brings fragments to rest with no physics engine.
//!
//! A fragment takes any small move that lowers its centre of mass: down, down a slope, or a roll
//! about a point that it rests on. There is no momentum, and the map's borders are walls.

use terrane_base::grid::bits::{BitTile, Bits};

use super::Fragment;
use super::shears::Shears;
use crate::ground::Ground;
use crate::types::{FragmentId, Frame, Placement, Rotation, add, dot, subtract};

/// A roll must lower the centre by this many pixels, so that rolling ends.
const LEAST_DROP: f64 = 0.1;
/// How far a roll moves the farthest pixel. The longer ones get over the bumps of the pixel grid.
const ROLLS: [f64; 6] = [1.5, 3.0, 6.0, 10.0, 16.0, 26.0];
const NUDGES: [[i32; 2]; 7] = [[0, 0], [0, 1], [0, -1], [-1, 0], [1, 0], [-1, -1], [1, -1]];

/// The map, and the rims of the fragments that are not being moved.
struct Obstacles<'a> {
    ground: &'a Ground,
    rims: Vec<Bits>,
}

impl Obstacles<'_> {
    #[inline]
    fn block(&self, at: [i32; 2]) -> bool {
        let location = self.ground.locate(at);
        location.is_none_or(|(index, cell)| {
            self.rims[index].get().get(cell) || self.ground.is_solid(at)
        })
    }

    fn mark(&mut self, body: &Body, present: bool) {
        for (index, [x, y]) in body.rim_at(body.placement).filter_map(|at| self.ground.locate(at)) {
            let row = &mut self.rims[index].get_mut().0[y];
            *row = *row & !(1 << x) | u64::from(present) << x;
        }
    }
}

pub(crate) struct Body {
    pub id: FragmentId,
    pub placement: Placement,
    /// Its outermost pixels and its centre of mass, from its origin.
    rim: Vec<[i32; 2]>,
    centre: [f64; 2],
    radius: f64,
}

impl Body {
    fn new(fragment: &Fragment, placement: Placement) -> Self {
        let (ground, origin, mut rim) = (&fragment.ground, fragment.frame.origin, Vec::new());
        for (index, tile) in ground.tiles() {
            let (solid, beyond) = (tile.solid(), ground.solid_beyond(index));
            let inner =
                (0..4).fold(BitTile::FULL, |all, side| &all & &solid.beside(side, beyond[side]));
            let corners = solid.without(&inner);
            rim.extend(corners.cells().map(|cell| {
                let [x, y] = ground.pixel_at(index, cell);
                [x - origin[0] as i32, y - origin[1] as i32]
            }));
        }
        let reach =
            rim.iter().map(|at| dot(at.map(f64::from), at.map(f64::from))).fold(1.0, f64::max);
        let centre = subtract(fragment.pixel_mass.centre, origin);
        Self { id: fragment.id, placement, rim, centre, radius: reach.sqrt() }
    }

    fn rim_at(&self, placement: Placement) -> impl Iterator<Item = [i32; 2]> + '_ {
        let (shears, [left, top]) = (Shears::new(placement.turn), placement.pixel);
        self.rim.iter().map(move |&at| shears.apply(at)).map(move |[x, y]| [x + left, y + top])
    }

    fn centre_at(&self, placement: Placement) -> [f64; 2] {
        add(Rotation::new(placement.angle()).apply(self.centre), placement.pixel.map(f64::from))
    }

    /// Takes the first of the moves that is free.
    fn try_moves(
        &mut self,
        moves: impl IntoIterator<Item = Placement>,
        around: &Obstacles,
    ) -> bool {
        for placement in moves {
            let blocked = self.rim_at(placement).position(|at| around.block(at));
            let Some(blocked) = blocked else {
                self.placement = placement;
                return true;
            };
            // What blocks one move is likely to block the next.
            self.rim[..=blocked].rotate_right(1);
        }
        false
    }

    fn rolls(&self, around: &Obstacles) -> Vec<Placement> {
        let contacts: Vec<_> =
            self.rim_at(shifted(self.placement, [0, 1])).filter(|&at| around.block(at)).collect();
        let (centre, origin) =
            (self.centre_at(self.placement), self.placement.pixel.map(f64::from));
        let mut moves = Vec::new();
        // Anticlockwise about the leftmost contact, or clockwise about the rightmost.
        for (pivot, sense) in [(contacts.iter().min(), 1.0), (contacts.iter().max(), -1.0)] {
            let Some(pivot) = pivot.map(|at| add(at.map(f64::from), [0.5, 0.0])) else { continue };
            for roll in ROLLS {
                let angle = sense * (roll / (2.0 * self.radius)).min(0.5);
                let pixel = add(Rotation::new(angle).apply(subtract(origin, pivot)), pivot);
                let turn = (angle / std::f64::consts::TAU * 65_536.0) as i16;
                let rolled = Placement {
                    pixel: pixel.map(|part| part.round() as i32),
                    turn: self.placement.turn.wrapping_add_signed(turn),
                };
                moves.extend(NUDGES.map(|nudge| shifted(rolled, nudge)));
            }
        }
        moves.retain(|&placement| self.centre_at(placement)[1] >= centre[1] + LEAST_DROP);
        moves
    }

    /// Returns whether it moved.
    fn descend(&mut self, around: &Obstacles) -> bool {
        let start = self.placement;
        loop {
            let slides = [[0, 1], [-1, 1], [1, 1]].map(|step| shifted(self.placement, step));
            if !self.try_moves(slides, around) && !self.try_moves(self.rolls(around), around) {
                return self.placement != start;
            }
        }
    }
}

fn shifted(Placement { pixel: [x, y], turn }: Placement, by: [i32; 2]) -> Placement {
    Placement { pixel: [x + by[0], y + by[1]], turn }
}

/// Where the fragments come to rest, lowest first, and whether any had to move.
pub(crate) fn resting_places<'a>(
    ground: &Ground,
    frame: Frame,
    fragments: impl Iterator<Item = &'a Fragment>,
) -> (Vec<Body>, bool) {
    let body = |fragment: &Fragment| Body::new(fragment, frame.placement(fragment.pose));
    let mut bodies: Vec<_> = fragments.map(body).collect();
    let mut around = Obstacles { ground, rims: vec![Bits::Empty; ground.tile_count()] };
    bodies.iter().for_each(|body| around.mark(body, true));
    let mut any_moved = false;
    loop {
        bodies.sort_by_cached_key(|body| {
            std::cmp::Reverse(body.rim_at(body.placement).map(|[_, y]| y).max())
        });
        let mut moved = false;
        for body in &mut bodies {
            around.mark(body, false);
            moved |= body.descend(&around);
            around.mark(body, true);
        }
        if !moved {
            return (bodies, any_moved);
        }
        any_moved = true;
    }
}
