//! Grows a cave from its mouth: a winding main passage, chambers along it, and branches that end in a
//! chamber or a crevice, or come round to another passage. Lengths are in metres.

use glam::Vec2;
use terrane_base::grid::voxel_size;
use terrane_recipe::Caves;

use super::room::Room;
use super::shape::{Draws, Floor, Node, Piece, Pillar, ROUGHNESS, turned};

/// Between the nodes of a passage.
const STEP: f32 = 7.0;
/// The half width and the height of the tightest passage. Its floor is over 3 m wide.
const TIGHTEST: [f32; 2] = [1.9, 3.0];
/// The most steps from the sill to a full roof.
const ENTRANCE: usize = 6;
/// In radians: the turns that a passage tries, from the way that it would like to go.
const SWERVES: [f32; 7] = [0.0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2];
/// The most branches that are tried.
const BRANCHES: usize = 14;
/// The least distance from the foot of a pillar to the middle of a passage.
const AISLE: f32 = 2.2;

/// A node of a passage, and the way that the passage was going.
#[derive(Clone, Copy)]
struct Joint {
    node: Node,
    way: Vec2,
}

pub(super) struct Layout<'a> {
    pub floor: Floor,
    pub pieces: Vec<Piece>,
    /// The main dome of each.
    pub chambers: Vec<Node>,
    pub pillars: Vec<Pillar>,
    /// Those of the pieces that a walker must get along.
    passages: Vec<Piece>,
    joints: Vec<Joint>,
    room: &'a Room<'a>,
    draws: Draws,
    size: f32,
    /// `TIGHTEST`, or more where voxels are over a metre wide.
    tightest: [f32; 2],
}

impl<'a> Layout<'a> {
    /// `None` if there is no room for a chamber, or for enough passage.
    pub fn grow(room: &'a Room, floor: Floor, settings: &Caves, mut draws: Draws) -> Option<Self> {
        let [shortest, longest] = settings.lengths.map(|own| own as f32);
        let wanted = draws.between(shortest, longest);
        let (pieces, chambers, pillars, passages, joints) = Default::default();
        let size = settings.scale as f32;
        let tightest = TIGHTEST.map(|own| own * voxel_size(room.field.spacing).max(1.0) as f32);
        let mut cave = Self {
            floor,
            pieces,
            chambers,
            pillars,
            passages,
            joints,
            room,
            draws,
            size,
            tightest,
        };
        let mut end = cave.enter()?;
        let inside = cave.joints.len() - 1;
        for share in [0.33, 0.62] {
            let first = cave.joints.len();
            end = cave.wind(end, share * wanted - cave.length());
            cave.chamber_behind(first - 1, 1.0);
        }
        for _ in 0..BRANCHES {
            if cave.length() < wanted {
                cave.branch(inside, wanted - cave.length());
            }
        }
        if cave.chambers.is_empty() {
            cave.chamber_behind(inside, 0.5);
        }
        (cave.length() >= shortest && !cave.chambers.is_empty()).then_some(())?;
        for chamber in cave.chambers.clone() {
            cave.add_alcoves(chamber);
            cave.add_pillars(chamber);
        }
        Some(cave)
    }

    fn length(&self) -> f32 {
        self.passages.len() as f32 * STEP
    }

    fn join(&mut self, from: Node, to: Node) {
        self.pieces.push(Piece::new(from, to));
        self.passages.push(Piece::new(from, to));
    }

    fn extend(&mut self, from: Joint, to: Joint) -> Joint {
        self.join(from.node, to.node);
        self.joints.push(to);
        to
    }

    /// From the sill to the first place that has a roof. It narrows as it goes.
    fn enter(&mut self) -> Option<Joint> {
        let (way, bend) = (self.floor.inward, self.draws.between(-0.16, 0.16));
        let flare = [self.draws.between(0.8, 2.0), self.draws.between(0.3, 1.4)];
        let tightest = self.tightest;
        let section = |at: Vec2, share: f32| Node {
            at,
            half_width: tightest[0] + flare[0] * share,
            height: tightest[1] + flare[1] * share,
        };
        let size = self.size;
        let mut end = Joint { node: section(self.floor.sill, size), way };
        let (mut is_under, room) = (false, self.room);
        (room.allows(&self.floor, &end.node) && room.may_open(end.node.at)).then_some(())?;
        for step in 0..ENTRANCE {
            let way = turned(end.way, if step == 0 { 0.0 } else { bend });
            let node = section(end.node.at + way * STEP, size * (1.0 - 0.2 * step as f32));
            (room.allows(&self.floor, &node) && room.may_open(node.at)).then_some(())?;
            // Once under the ground, it must not come out again.
            let over = room.survey.height(node.at) - self.floor.height(node.at);
            (over > if is_under { node.height + ROUGHNESS + 1.0 } else { 1.0 }).then_some(())?;
            is_under = over > node.height + ROUGHNESS + 1.0;
            end = self.extend(end, Joint { node, way });
            if room.covers(&self.floor, &node) {
                return Some(end);
            }
        }
        None
    }

    /// Whether a step keeps a wall between itself and all that it is not leaving.
    fn is_apart(&self, from: Vec2, to: &Node) -> bool {
        let others = self.joints.iter().map(|own| &own.node).chain(&self.chambers);
        others.into_iter().all(|other| {
            let distance = other.at.distance(to.at);
            distance > other.half_width + to.half_width + 2.0 * ROUGHNESS + 2.0
                || distance > other.at.distance(from) + 0.25 * STEP
        })
    }

    /// Goes on for about `length`, or as far as there is room, and gives the last joint.
    fn wind(&mut self, mut end: Joint, length: f32) -> Joint {
        let (mut bend, mut style) = (self.draws.between(-0.5, 0.5), self.draws.unit());
        for _ in 0..(length / STEP).ceil() as usize {
            // A bend lasts a few steps, and then swings the other way.
            bend = match self.draws.unit() < 0.38 {
                true => -bend.signum() * self.draws.between(0.25, 0.8),
                false => 0.85 * bend,
            };
            if self.draws.unit() < 0.3 {
                style = self.draws.unit();
            }
            // A tall rift, a tube, or a low and wide gallery.
            let [wider, taller] = match style {
                ..0.3 => [0.3, 5.5],
                ..0.7 => [0.9, 1.3],
                _ => [3.0, 0.9],
            };
            let swell = self.size * self.draws.between(0.1, 1.1);
            let roomy = [self.tightest[0] + wider * swell, self.tightest[1] + taller * swell];
            let mut tries = SWERVES.iter().flat_map(|swerve| {
                let way = turned(end.way, (bend + swerve).clamp(-1.2, 1.2));
                let at = end.node.at + way * STEP;
                [roomy, self.tightest].map(|[half_width, height]| Joint {
                    node: Node { at, half_width, height },
                    way,
                })
            });
            let Some(next) = tries.find(|own| {
                self.is_apart(end.node.at, &own.node) && self.room.fits(&self.floor, &own.node)
            }) else {
                break;
            };
            end = self.extend(end, next);
        }
        end
    }

    /// A side passage of at most about `most`, from any joint from the `first` on.
    fn branch(&mut self, first: usize, most: f32) {
        let count = self.joints.len();
        let from = first + (self.draws.unit() * (count - first) as f32) as usize;
        let Joint { node, way } = self.joints[from.min(count - 1)];
        let side = if self.draws.unit() < 0.5 { -1.0 } else { 1.0 };
        let way = turned(way, side * self.draws.between(1.0, 1.7));
        let length = self.draws.between(25.0, 70.0).min(most.max(2.0 * STEP));
        let end = self.wind(Joint { node, way }, length);
        let steps = self.joints.len() - count;
        let has_ended = steps == 0
            || steps > 3 && self.close_loop(end, count)
            || steps > 2 && self.draws.unit() < 0.65 && self.chamber_behind(count + 2, 0.55);
        if !has_ended {
            let at = end.node.at + turned(end.way, self.draws.between(-0.6, 0.6)) * STEP;
            let crevice = Node { at, half_width: 0.2, height: 1.6 };
            if self.is_apart(end.node.at, &crevice) && self.room.fits(&self.floor, &crevice) {
                self.pieces.push(Piece::new(end.node, crevice));
            }
        }
    }

    /// Joins the end of a branch to one of the first `older` joints, if one lies a little way ahead.
    fn close_loop(&mut self, end: Joint, older: usize) -> bool {
        let ways = self.joints[..older].iter().filter_map(|other| {
            let span = other.node.at - end.node.at;
            let at = end.node.at + span * 0.5 + span.perp() * 0.12;
            let middle = Node { at, half_width: self.tightest[0], height: self.tightest[1] };
            (span.length() < 3.0 * STEP && span.dot(end.way) > 0.2 * span.length())
                .then_some((middle, other.node))
        });
        let fits = |node: &Node| self.room.fits(&self.floor, node);
        let Some((middle, other)) = { ways }.find(|(middle, other)| fits(middle) && fits(other))
        else {
            return false;
        };
        self.join(end.node, middle);
        self.join(middle, other);
        true
    }

    /// Opens a chamber at the latest joint that has room, back to the `first`. `grandeur` is at most 1.
    fn chamber_behind(&mut self, first: usize, grandeur: f32) -> bool {
        let radius = 4.5 + self.size * grandeur * self.draws.between(3.0, 8.0);
        let height = 4.0 + (radius - 4.0) * self.draws.between(0.5, 1.1);
        let latest = self.joints[first..].iter().rev().take(5);
        let tries = [(1.0, 1.0), (0.9, 0.6), (0.6, 0.4)].into_iter().flat_map(|(wide, tall)| {
            let (half_width, height) = ((wide * radius).max(4.5), (tall * height).max(4.5));
            latest.clone().map(move |own| Node { at: own.node.at, half_width, height })
        });
        let found = { tries }.find(|dome| {
            let is_apart = |other: &Node| {
                other.at.distance(dome.at) > other.half_width + dome.half_width + 2.0 * STEP
            };
            self.chambers.iter().all(is_apart) && self.room.fits(&self.floor, dome)
        });
        self.pieces.extend(found.map(|dome| Piece::new(dome, dome)));
        self.chambers.extend(found);
        found.is_some()
    }

    /// Low bays round the rim, and sometimes a chimney.
    fn add_alcoves(&mut self, dome: Node) {
        let mut way = self.draws.way();
        for _ in 0..2 + (dome.half_width / 4.0) as usize {
            way = turned(way, self.draws.between(1.0, 2.0));
            let [inner, outer] = [0.5, self.draws.between(1.0, 1.5)].map(|by| by * dome.half_width);
            let half_width = dome.half_width * self.draws.between(0.2, 0.45);
            let end = Node {
                at: dome.at + way * outer,
                half_width,
                height: self.draws.between(2.0, 0.7 * dome.height),
            };
            let at = dome.at + turned(way, self.draws.between(-0.5, 0.5)) * inner;
            let start = Node { at, half_width: 0.45 * dome.half_width, height: 0.8 * dome.height };
            if self.room.fits(&self.floor, &end) {
                self.pieces.push(Piece::new(start, end));
            }
        }
        let at = dome.at + way.perp() * (0.35 * dome.half_width);
        let height = dome.height + self.size * self.draws.between(3.0, 7.0);
        let chimney = Node { at, half_width: 1.6, height };
        if self.draws.unit() < 0.5 && self.room.fits(&self.floor, &chimney) {
            self.pieces.push(Piece::new(chimney, chimney));
        }
    }

    fn add_pillars(&mut self, dome: Node) {
        for _ in 0..dome.half_width as usize {
            let at = dome.at + self.draws.way() * (dome.half_width * self.draws.between(0.4, 0.85));
            let foot = self.draws.between(1.7, 2.0 + 0.08 * dome.half_width);
            let waist = if self.draws.unit() < 0.7 { 0.68 * foot } else { -0.2 };
            let is_off = |piece: &Piece| piece.nearest(at).at.distance(at) > foot + AISLE;
            let is_apart = |other: &Pillar| other.at.distance(at) > other.foot + foot + 1.5;
            if self.passages.iter().all(is_off) && self.pillars.iter().all(is_apart) {
                let height = dome.height * self.draws.between(0.4, 0.55);
                self.pillars.push(Pillar { at, waist, foot, height });
            }
        }
    }
}
