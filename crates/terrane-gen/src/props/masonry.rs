//! The built-in models of buildings and bridges: boxes and roofs, flat-shaded like the other props.

use terrane_base::noise::hash::Seed;
use terrane_recipe::PropModel;

use super::{PropKind, PropMesh};
use crate::kernels::point::{distance, towards};
use crate::settlements::Bridge;

type Point = [f64; 3];
type Colour = [u8; 3];

const PLASTERS: [Colour; 4] =
    [[0xe6, 0xdc, 0xc4], [0xd9, 0xc3, 0x9a], [0xee, 0xe8, 0xdc], [0xb4, 0xa8, 0x94]];
const STONE: Colour = [0xa8, 0xa0, 0x90];
const TIMBER: Colour = [0x5a, 0x42, 0x30];
const PANE: Colour = [0x30, 0x38, 0x44];
const DECK: Colour = [0xa6, 0x94, 0x76];
/// In metres: how far walls go below the ground, and how far doors and windows stand out of them.
const FOOTING: f64 = 1.5;
const PROUD: f64 = 0.06;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Near,
    /// Only the walls and the roof.
    Far,
    /// Those, with floors and any shed.
    Solid,
}

/// Builds along the axes. `place` moves each corner to where it belongs in the model.
struct Mason<F> {
    mesh: PropMesh,
    /// Whether walls get a floor under them.
    is_closed: bool,
    place: F,
}

impl<F: Fn(Point) -> Point> Mason<F> {
    /// A convex face, counter-clockwise from outside.
    fn face(&mut self, corners: &[Point], colour: Colour) {
        for two in corners[1..].windows(2) {
            let triangle =
                [corners[0], two[0], two[1]].map(|own| (self.place)(own).map(|c| c as f32));
            self.mesh.triangles.push(triangle);
            self.mesh.colours.push(colour);
        }
    }

    /// Counter-clockwise from above, starting along the front.
    fn outline([x0, _, z0]: Point, [x1, _, z1]: Point) -> [[f64; 2]; 5] {
        [[x0, z1], [x1, z1], [x1, z0], [x0, z0], [x0, z1]]
    }

    fn walls(&mut self, min: Point, max: Point, colour: Colour) {
        for side in Self::outline(min, max).windows(2) {
            let ([x0, z0], [x1, z1], [low, high]) = (side[0], side[1], [min[1], max[1]]);
            self.face(&[[x0, low, z0], [x1, low, z1], [x1, high, z1], [x0, high, z0]], colour);
        }
        if self.is_closed {
            let [a, b, c, d, _] = Self::outline(min, max).map(|[x, z]| [x, min[1], z]);
            self.face(&[d, c, b, a], colour);
        }
    }

    /// Walls and a top.
    fn block(&mut self, min: Point, max: Point, [sides, top]: [Colour; 2]) {
        self.walls(min, max, sides);
        self.face(&Self::outline(min, max).map(|[x, z]| [x, max[1], z])[..4], top);
    }

    /// Two slopes from the bottom of a box up to a ridge along x, and the gables between them.
    fn roof(
        &mut self,
        [x0, y0, z0]: Point,
        [x1, y1, z1]: Point,
        eaves: f64,
        [gables, tiles]: [Colour; 2],
    ) {
        let (z, drop) = (0.5 * (z0 + z1), eaves * 2.0 * (y1 - y0) / (z1 - z0));
        self.face(&[[x1, y0, z1], [x1, y0, z0], [x1, y1, z]], gables);
        self.face(&[[x0, y0, z0], [x0, y0, z1], [x0, y1, z]], gables);
        let ([x0, x1], low) = ([x0 - eaves, x1 + eaves], y0 - drop);
        for ([left, right], edge) in [([x0, x1], z1 + eaves), ([x1, x0], z0 - eaves)] {
            let mut slope = [[left, low, edge], [right, low, edge], [right, y1, z], [left, y1, z]];
            self.face(&slope, tiles);
            if eaves > 0.0 {
                slope.reverse();
                self.face(&slope.map(|[x, y, z]| [x, y - PROUD, z]), TIMBER);
            }
        }
    }

    fn spire(&mut self, min: Point, max: Point, colour: Colour) {
        let tip = [0.5 * (min[0] + max[0]), max[1], 0.5 * (min[2] + max[2])];
        for side in Self::outline(min, max).windows(2) {
            self.face(
                &[[side[0][0], min[1], side[0][1]], [side[1][0], min[1], side[1][1]], tip],
                colour,
            );
        }
    }

    /// A door or a window, from `low` to `high`, on a wall at `wall` along x (`axis` 0) or z (2).
    fn opening(
        &mut self,
        (axis, wall): (usize, f64),
        middle: f64,
        [width, low, high]: [f64; 3],
        colour: Colour,
    ) {
        let (out, half) = (wall + PROUD * wall.signum(), 0.5 * width * wall.signum());
        let corners = [(-half, low), (half, low), (half, high), (-half, high)];
        let corner = |(aside, y): (f64, f64)| match axis {
            0 => [out, y, middle - aside],
            _ => [middle + aside, y, out],
        };
        self.face(&corners.map(corner), colour);
    }

    /// It is 7 m tall, with its long side and its door to the front.
    fn house(&mut self, variant: u32, tiles: Colour, seed: Seed, is_near: bool) {
        let ([long, deep], plaster) =
            (seed.unit_pair(), PLASTERS[variant as usize % PLASTERS.len()]);
        let is_tall = variant % 4 == 2;
        let (x, z) = (3.6 + 1.2 * long, 2.6 + 0.5 * deep);
        let (eaves, ridge) = if is_tall { (4.6, 7.0) } else { (3.0, 5.9) };
        self.walls([-x, if is_near { 0.5 } else { -FOOTING }, -z], [x, eaves, z], plaster);
        self.roof(
            [-x, eaves, -z],
            [x, ridge, z],
            if is_near { 0.45 } else { 0.0 },
            [plaster, tiles],
        );
        if variant % 2 == 1 && (is_near || self.is_closed) {
            // A shed against one gable.
            let eaves = if is_near { 0.2 } else { 0.0 };
            self.walls([x, -FOOTING, -0.7 * z], [x + 1.5, 1.9, 0.5 * z], TIMBER);
            self.roof([x, 1.9, -0.7 * z], [x + 1.5, 2.8, 0.5 * z], eaves, [TIMBER, tiles]);
        }
        if !is_near {
            return;
        }
        self.walls([-x, -FOOTING, -z], [x, 0.5, z], STONE);
        let chimney = if variant.is_multiple_of(2) { 0.55 * x } else { -0.6 * x };
        self.block(
            [chimney - 0.35, eaves, -0.9],
            [chimney + 0.35, (ridge + 0.6).min(7.0), -0.2],
            [STONE, PANE],
        );
        self.opening((2, z), 0.0, [1.1, 0.0, 2.1], TIMBER);
        for sill in [1.1, 3.1].into_iter().take(1 + usize::from(is_tall)) {
            for (wall, middle) in [(z, -0.58 * x), (z, 0.58 * x), (-z, -0.5 * x), (-z, 0.5 * x)] {
                self.opening((2, wall), middle, [0.9, sill, sill + 1.0], PANE);
            }
        }
        for wall in [-x, x] {
            self.opening((0, wall), 0.0, [0.8, eaves - 0.1, eaves + 0.8], PANE);
        }
    }

    /// It is 22 m tall.
    fn tower(&mut self, tiles: Colour, seed: Seed, is_near: bool) {
        let [half, top] = [2.6 + 0.5 * seed.unit_pair()[0], 13.0 + 2.5 * seed.unit_pair()[1]];
        self.walls([-half, -FOOTING, -half], [half, top, half], STONE);
        let brim = half + if is_near { 0.35 } else { 0.0 };
        self.spire([-brim, top, -brim], [brim, 22.0, brim], tiles);
        if is_near {
            self.block([-brim, top - 0.5, -brim], [brim, top, brim], [PLASTERS[2]; 2]);
            self.block([-brim, -FOOTING, -brim], [brim, 0.8, brim], [STONE; 2]);
            self.opening((2, brim), 0.0, [1.6, 0.0, 2.8], TIMBER);
            for wall in [(0, half), (0, -half), (2, half), (2, -half)] {
                self.opening(wall, 0.0, [1.3, top - 3.6, top - 1.3], PANE);
                self.opening(wall, 0.0, [0.5, 5.5, 7.0], PANE);
            }
        }
    }

    /// It is 2.4 m tall, and open to the front once it has been turned.
    fn tent(&mut self, canvas: Colour, seed: Seed, is_near: bool) {
        let (x, z) = (1.5 + 0.5 * seed.unit_pair()[0], 1.5);
        self.roof([-x, 0.4, -z], [x, 2.2, z], 0.0, [canvas; 2]);
        self.walls([-x, -0.5, -z], [x, 0.4, z], canvas);
        if is_near {
            let out = x + PROUD;
            self.face(&[[out, 0.0, 0.6], [out, 0.0, -0.6], [out, 1.8, 0.0]], PANE);
            for pole in [-out, out] {
                self.block([pole - 0.05, -0.5, -0.05], [pole + 0.05, 2.4, 0.05], [TIMBER; 2]);
            }
        }
    }
}

pub(super) fn building(kind: &PropKind, variant: u32, detail: Detail) -> PropMesh {
    let is_near = detail == Detail::Near;
    let seed = Seed(kind.tag.into()).with(variant.into());
    // Roofs weather, each in its own way.
    let [dark, faded] = seed.with(0).unit_pair();
    let grey = kind.colour.0.map(f64::from).iter().sum::<f64>() / 3.0;
    let roof = kind
        .colour
        .0
        .map(f64::from)
        .map(|own| ((own + 0.4 * faded * (grey - own)) * (1.1 - 0.3 * dark)) as u8);
    let (height, is_turned) = match kind.model {
        PropModel::Tower => (22.0, false),
        PropModel::Tent => (2.4, true),
        _ => (7.0, false),
    };
    let place = |[x, y, z]: Point| {
        if is_turned { [-z, y, x] } else { [x, y, z] }.map(|c| c * kind.height / height)
    };
    let mut mason = Mason { mesh: PropMesh::default(), is_closed: detail == Detail::Solid, place };
    match kind.model {
        PropModel::Tower => mason.tower(roof, seed, is_near),
        PropModel::Tent => mason.tent(roof, seed, is_near),
        _ => mason.house(variant, roof, seed, is_near),
    }
    mason.mesh
}

impl Bridge {
    /// A built-in model of it in stone, in metres from the first of its `ends`.
    pub fn mesh(&self) -> PropMesh {
        /// In metres: about the length of a span, the depth of the deck, and the width of a parapet.
        const SPAN: f64 = 12.0;
        const BEAM: f64 = 0.7;
        const PARAPET: f64 = 0.35;
        let [from, to] = self.ends.map(|[x, _, z]| [x, z]);
        let (length, [east, south]) = (distance(from, to).max(0.1), towards(from, to));
        let grade = (self.ends[1][1] - self.ends[0][1]) / length;
        let place = |[x, y, z]: Point| [x * east - z * south, y + x * grade, x * south + z * east];
        let (mut mason, half) =
            (Mason { mesh: PropMesh::default(), is_closed: false, place }, 0.5 * self.width);
        let ([start, end], side, foot) =
            ([-1.0, length + 1.0], half + PARAPET, -self.height - FOOTING);
        // The deck stands a little proud, so that the ground does not show through its ends.
        mason.block([start, -BEAM, -half], [end, 0.04, half], [STONE, DECK]);
        mason.face(
            &[[start, -BEAM, -side], [end, -BEAM, -side], [end, -BEAM, side], [start, -BEAM, side]],
            STONE,
        );
        for near in [-side, half] {
            mason.block([start, -BEAM, near], [end, 0.9, near + PARAPET], [STONE, PLASTERS[3]]);
        }
        let spans = (length / SPAN).round().max(1.0);
        for pier in 0..=spans as usize {
            let is_end = pier == 0 || pier == spans as usize;
            let (x, thick) = (length * pier as f64 / spans, if is_end { 2.2 } else { 0.7 });
            let [near, far] = [(x - thick).max(start), (x + thick).min(end)];
            mason.block([near, foot, -side - 0.15], [far, -0.1, side + 0.15], [STONE; 2]);
        }
        mason.mesh
    }
}

impl PropKind {
    /// A closed mesh of a building's walls and its roof, for bodies, rays and paths.
    #[doc(hidden)]
    pub fn solid(&self, variant: u32) -> PropMesh {
        building(self, variant, Detail::Solid)
    }
}
