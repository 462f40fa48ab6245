//! Two sample models to build with: a house of two storeys, and a footbridge.

use terrane_gen::props::PropMesh;

use super::model::{BOX_FACES, Model};

type Colour = [u8; 3];

const PLASTER: Colour = [0xe6, 0xdc, 0xc4];
const STONE: Colour = [0xa8, 0xa0, 0x90];
const TIMBER: Colour = [0x5a, 0x42, 0x30];
const BOARDS: Colour = [0xb0, 0x8a, 0x5c];
const TILES: Colour = [0x9a, 0x52, 0x3c];
const SHUTTERS: Colour = [0x3c, 0x78, 0x6e];

/// In metres: half the house's length and depth, its walls' thickness, and the heights of its floors and
/// its eaves.
const LONG: f32 = 6.0;
const DEEP: f32 = 4.0;
const WALL: f32 = 0.25;
const GROUND_FLOOR: f32 = 0.2;
const UPSTAIRS: f32 = 3.2;
const EAVES: f32 = 6.0;

#[derive(Default)]
struct Joiner(PropMesh);

impl Joiner {
    /// A box whose corners are moved by `bend`.
    fn bent(&mut self, ends: [[f32; 3]; 2], colour: Colour, bend: impl Fn([f32; 3]) -> [f32; 3]) {
        let span =
            |axis: usize| [ends[0][axis].min(ends[1][axis]), ends[0][axis].max(ends[1][axis])];
        let corner = |at: u32| bend([0, 1, 2].map(|axis| span(axis)[(at >> axis & 1) as usize]));
        for [a, b, c, d] in BOX_FACES.map(|face| face.map(corner)) {
            for triangle in [[a, b, c], [a, c, d]] {
                if (0..3).all(|at| triangle[at] != triangle[(at + 1) % 3]) {
                    self.0.triangles.push(triangle);
                    self.0.colours.push(colour);
                }
            }
        }
    }

    fn block(&mut self, ends: [[f32; 3]; 2], colour: Colour) {
        self.bent(ends, colour, |corner| corner);
    }

    /// A board on the outside of a wall (see [`Joiner::wall`]), from the middle of its foot to that of its
    /// head. It is one face, so that it adds little to the navmesh's work.
    fn board(&mut self, axis: usize, face: f32, ends: [[f32; 2]; 2], width: f32, colour: Colour) {
        let out = face + face.signum() * if colour == SHUTTERS { 0.04 } else { 0.02 };
        let half = if (axis == 0) == (face > 0.0) { width / 2.0 } else { -width / 2.0 };
        let [a, b, c, d] = [(0, -half), (0, half), (1, half), (1, -half)].map(|(end, aside)| {
            let [along, y] = ends[end];
            if axis == 0 { [along + aside, y, out] } else { [out, y, along + aside] }
        });
        self.0.triangles.extend([[a, b, c], [a, c, d]]);
        self.0.colours.extend([colour; 2]);
    }

    /// The timber frame of the upper storey, and of the gables.
    fn framing(&mut self) {
        for side in [-1.0, 1.0] {
            let mut timber = |axis, face, [foot, head]: [f32; 2], [low, high]: [f32; 2]| {
                self.board(axis, face, [[foot * side, low], [head * side, high]], 0.18, TIMBER);
            };
            let storey = [UPSTAIRS, EAVES];
            for ends in [[0.89; 2], [2.5; 2], [2.3, 1.1], [5.1; 2]] {
                timber(0, DEEP, ends, storey);
            }
            for ends in [[1.1; 2], [3.3; 2], [3.1, 1.3]] {
                timber(0, -DEEP, ends, storey);
            }
            for face in [-LONG, LONG] {
                timber(2, face, [3.6, 2.3], storey);
                timber(2, face, [2.1; 2], [UPSTAIRS, EAVES + 1.3]);
                timber(2, face, [1.9, 0.1], [EAVES, EAVES + 2.7]);
            }
            let tie = [[0.0, EAVES - 0.18], [0.0, EAVES]];
            self.board(2, side * (LONG + 0.01), tie, 2.0 * DEEP, TIMBER);
        }
    }

    /// One storey of a wall along x (`axis` 0) or z (2), whose outer face is at `face`. Each opening is
    /// its middle, its width, and the heights of its sill and its lintel over the floor.
    fn wall(&mut self, axis: usize, face: f32, [floor, top]: [f32; 2], openings: &[[f32; 4]]) {
        for &[middle, width, sill, lintel] in openings.iter().filter(|own| own[2] > 0.0) {
            for along in [-1.0, 1.0].map(|side| middle + side * (width / 2.0 + 0.28)) {
                self.board(axis, face, [sill, lintel].map(|y| [along, floor + y]), 0.56, SHUTTERS);
            }
        }
        let (inner, filling) =
            (face - WALL * face.signum(), if floor < UPSTAIRS { STONE } else { PLASTER });
        let mut piece = |[from, to]: [f32; 2], [low, high]: [f32; 2], proud: f32, colour| {
            let corner = |along, y, out| if axis == 0 { [along, y, out] } else { [out, y, along] };
            let outer = face + proud * face.signum();
            if high > low {
                self.block([corner(from, low, inner), corner(to, high, outer)], colour);
            }
        };
        let half = if axis == 0 { LONG } else { DEEP - WALL };
        let mut reached = -half;
        for &[middle, width, sill, lintel] in openings {
            let span = [middle - width / 2.0, middle + width / 2.0];
            piece([reached, span[0]], [floor, top], 0.0, filling);
            piece(span, [floor, floor + sill], 0.0, filling);
            piece(span, [floor + lintel, floor + lintel + 0.18], 0.06, TIMBER);
            piece(span, [floor + lintel + 0.18, top], 0.0, filling);
            reached = span[1];
        }
        piece([reached, half], [floor, top], 0.0, filling);
    }

    /// Posts and a rail on the line between two points of a floor. It runs along x or along z.
    fn railing(&mut self, from: [f32; 3], to: [f32; 3]) {
        let axis = if from[0] == to[0] { 2 } else { 0 };
        let (length, rise) = (to[axis] - from[axis], to[1] - from[1]);
        let sloped =
            |[x, y, z]: [f32; 3]| [x, y + rise * ([x, y, z][axis] - from[axis]) / length, z];
        let (low, high) = (from[1] + 0.9, from[1] + 1.0);
        let rail = [[from[0] - 0.05, low, from[2] - 0.05], [to[0] + 0.05, high, to[2] + 0.05]];
        self.bent(rail, TIMBER, sloped);
        let posts = (length.abs() / 1.5).ceil();
        for post in 0..=posts as u32 {
            let [x, y, z] = [0, 1, 2].map(|i| from[i] + (to[i] - from[i]) * post as f32 / posts);
            self.block([[x - 0.04, y - 0.1, z - 0.04], [x + 0.04, y + 0.92, z + 0.04]], TIMBER);
        }
    }

    fn walls(&mut self) {
        let (window, door) = (|at| [at, 1.2, 1.0, 2.1], |at| [at, 1.6, 0.0, 2.3]);
        for storey in [[GROUND_FLOOR, UPSTAIRS - 0.2], [UPSTAIRS, EAVES]] {
            self.wall(0, DEEP, storey, &[window(-3.8), door(0.0), window(3.8)]);
            self.wall(0, -DEEP, storey, &[window(-4.6), window(4.6)]);
            for face in [-LONG, LONG] {
                self.wall(2, face, storey, &[window(0.8)]);
            }
        }
        for (x, z) in [(-LONG, -DEEP), (LONG, -DEEP), (LONG, DEEP), (-LONG, DEEP)] {
            let [inner, outer] =
                [-0.2, 0.05].map(|out| [x + out * x.signum(), z + out * z.signum()]);
            self.block([[inner[0], GROUND_FLOOR, inner[1]], [outer[0], EAVES, outer[1]]], TIMBER);
        }
    }

    /// The stairs rise eastwards along the back wall, through a well in the upper floor.
    fn stairs_and_upper_floor(&mut self) {
        const STEPS: u32 = 15;
        let ([foot, head], [back, front]) = ([-2.5, 2.0], [WALL - DEEP, -2.0]);
        for step in 0..STEPS {
            let [near, far] = [step, step + 1].map(|own| own as f32 / STEPS as f32);
            let [west, east] = [near, far].map(|share| foot + (head - foot) * share);
            let top = GROUND_FLOOR + (UPSTAIRS - GROUND_FLOOR) * far;
            self.block([[west, GROUND_FLOOR, back], [east, top, front]], BOARDS);
        }
        let (low, [x, z]) = (UPSTAIRS - 0.2, [LONG + 0.04, DEEP + 0.04]);
        for [west, north, east, south] in [
            [-x, front, x, z],
            [-x, -z, foot, front],
            [head, -z, x, front],
            [foot, -z, head, back],
            [-4.5, z, 4.5, z + 2.2],
        ] {
            self.block([[west, low, north], [east, UPSTAIRS, south]], BOARDS);
        }
        let edge = z + 2.1;
        for [west, north, east, south] in [
            [foot, front + 0.05, head, front + 0.05],
            [-4.4, edge, 4.4, edge],
            [-4.4, z, -4.4, edge],
            [4.4, z, 4.4, edge],
        ] {
            self.railing([west, UPSTAIRS, north], [east, UPSTAIRS, south]);
        }
        for x in [-4.4, 4.4] {
            self.block([[x - 0.1, -1.5, edge - 0.1], [x + 0.1, low, edge + 0.1]], TIMBER);
        }
    }

    fn roof(&mut self) {
        const PITCH: f32 = 0.7;
        let lift = |z: f32| PITCH * (DEEP - z.abs());
        for side in [-1.0, 1.0] {
            let slope = [[-LONG - 0.5, EAVES, 0.0], [LONG + 0.5, EAVES + 0.2, side * (DEEP + 0.6)]];
            self.bent(slope, TILES, |[x, y, z]| [x, y + lift(z), z]);
            for face in [-LONG, LONG] {
                let gable = [[face, 0.0, 0.0], [face - WALL * face.signum(), 1.0, side * DEEP]];
                self.bent(gable, PLASTER, |[x, y, z]| [x, EAVES + y * lift(z), z]);
            }
        }
        self.block([[3.2, EAVES + 1.6, -1.5], [4.0, EAVES + 3.6, -0.7]], STONE);
    }
}

impl Model {
    /// A sample house of 12 by 8 m, with its door and a balcony to the south (+Z), and stairs to its upper
    /// floor, which is 3.2 m up. Put its origin on the ground: its footing goes 2 m deeper.
    pub fn house() -> Self {
        let mut joiner = Joiner::default();
        joiner.block(
            [[-LONG - 0.1, -2.0, -DEEP - 0.1], [LONG + 0.1, GROUND_FLOOR, DEEP + 0.1]],
            STONE,
        );
        // Steps lead down to ground that falls away in front.
        for step in 0..6 {
            let (near, top) = (DEEP + 0.1 + 0.4 * step as f32, -0.25 * step as f32);
            joiner.block([[-1.4, -2.0, near], [1.4, top, near + 0.4]], STONE);
        }
        joiner.walls();
        joiner.framing();
        joiner.stairs_and_upper_floor();
        joiner.roof();
        Self::of_facets(&joiner.0)
    }

    /// A sample footbridge, 3 m wide and 4 to 200 m long. It runs along x, with its origin halfway between
    /// its ends, and arches by a sixteenth of its length.
    pub fn footbridge(length: f32) -> Self {
        let length = if length >= 4.0 { length.min(200.0) } else { 4.0 };
        let (mut joiner, bays) = (Joiner::default(), (length / 3.0).ceil());
        let place = |bay: f32| {
            let along = 2.0 * bay / bays - 1.0;
            [along * length / 2.0, (1.0 - along * along) * length / 16.0]
        };
        // A ramp dips from each end, to meet ground that is lower.
        let ramp = |side: f32| [[side * length / 2.0, 0.0], [side * (length / 2.0 + 2.0), -0.8]];
        let decks = (0..bays as u32).map(|bay| [place(bay as f32), place(bay as f32 + 1.0)]);
        for (bay, [[x0, y0], [x1, y1]]) in decks.chain([ramp(-1.0), ramp(1.0)]).enumerate() {
            let laid = |[x, y, z]: [f32; 3]| [x, y + y0 + (y1 - y0) * (x - x0) / (x1 - x0), z];
            let boards = BOARDS.map(|own| own - 10 * (bay % 2) as u8);
            joiner.bent([[x0, -0.2, -1.5], [x1, 0.0, 1.5]], boards, laid);
            for side in [-1.0, 1.0].into_iter().filter(|_| bay < bays as usize) {
                joiner.bent([[x0, -0.55, 1.35 * side], [x1, -0.05, 1.6 * side]], TIMBER, laid);
                joiner.railing([x0, y0, 1.45 * side], [x1, y1, 1.45 * side]);
                if bay % 2 == 1 {
                    let pile = [[x0 - 0.15, -6.0, 1.3 * side], [x0 + 0.15, y0 - 0.3, 1.6 * side]];
                    joiner.block(pile, TIMBER);
                }
            }
        }
        Self::of_facets(&joiner.0)
    }
}
