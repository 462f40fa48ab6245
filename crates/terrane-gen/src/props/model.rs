//! The built-in models: low-poly and flat-shaded, with each variant grown from a seed.

use std::f64::consts::TAU;

use terrane_base::noise::hash::Seed;
use terrane_raster::art::OwnModel;
use terrane_recipe::PropModel;

use super::{PropKind, masonry};

const BARK: [u8; 3] = [0x6b, 0x50, 0x3a];

type Point = [f64; 3];

/// A model of a prop of scale 1, in metres, with its foot at the origin.
///
/// It reaches a little below its foot, so that it shows no gap on a slope.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PropMesh {
    /// The corners of each triangle, counter-clockwise from outside.
    pub triangles: Vec<[[f32; 3]; 3]>,
    /// The colour of each triangle, in sRGB.
    pub colours: Vec<[u8; 3]>,
}

impl PropKind {
    /// The built-in model of one of its variants, of 30 to 150 triangles. If the recipe gives the kind a
    /// `mesh`, it is that, with each triangle in the mean colour of its texture.
    pub fn mesh(&self, variant: u32) -> PropMesh {
        if let Some(own) = &self.own_model {
            let (triangles, colours) = own.facets().unzip();
            return PropMesh { triangles, colours };
        }
        let mut sculptor = Sculptor::new(self, variant);
        match self.model {
            PropModel::Bush => sculptor.cluster(0.42, 0.56, 3),
            PropModel::Grass => sculptor.blades(15, 0.06, 1.0),
            PropModel::Reed => sculptor.blades(18, 0.018, 0.5),
            PropModel::Pine => sculptor.pine(),
            PropModel::Rock => sculptor.boulders(),
            PropModel::Cactus => sculptor.cactus(),
            PropModel::Palm => sculptor.palm(9, true),
            model if model.is_building() => {
                return masonry::building(self, variant, masonry::Detail::Near);
            }
            // A tree.
            _ => {
                sculptor.trunk(0.042, 0.6);
                sculptor.cluster(0.68, 0.3, 4);
            }
        }
        sculptor.mesh
    }

    /// A stand-in for [`PropKind::mesh`] of at most 12 triangles, or 14 for a building, for props a few pixels tall.
    pub fn distant_mesh(&self, variant: u32) -> PropMesh {
        let mut sculptor = Sculptor::new(self, variant);
        if let Some(own) = &self.own_model {
            sculptor.stand_in(own);
            return sculptor.mesh;
        }
        match self.model {
            PropModel::Bush => sculptor.spindle([-0.3, 0.4, 1.0], 0.9),
            PropModel::Grass => sculptor.blades(4, 0.16, 1.0),
            PropModel::Reed => sculptor.blades(5, 0.06, 0.5),
            PropModel::Pine => sculptor.spindle([0.0, 0.17, 1.0], 0.23),
            PropModel::Rock => sculptor.spindle([-0.8, 0.3, 0.95], 0.9),
            PropModel::Cactus => sculptor.spindle([-0.3, 0.55, 1.0], 0.12),
            PropModel::Palm => sculptor.palm(4, false),
            model if model.is_building() => {
                return masonry::building(self, variant, masonry::Detail::Far);
            }
            // A tree.
            _ => sculptor.spindle([0.15, 0.66, 1.0], 0.45),
        }
        sculptor.mesh
    }
}

/// Works in shares of the prop's height.
struct Sculptor {
    mesh: PropMesh,
    height: f64,
    colour: [f64; 3],
    seed: Seed,
}

impl Sculptor {
    fn new(kind: &PropKind, variant: u32) -> Self {
        let seed = Seed(kind.tag.into()).with(variant.into());
        let mut sculptor =
            Self { mesh: PropMesh::default(), height: kind.height, colour: [0.0; 3], seed };
        // Variants differ in hue as well as in shape, as the plants of one wood do.
        let spread = if kind.model == PropModel::Rock { 0.04 } else { 0.2 };
        let warmth = spread * ((f64::from(variant) * 0.618 + 0.4).fract() * 2.0 - 1.0);
        let tint = [1.0 + warmth, 1.0 + 0.4 * warmth, 1.0 - 0.2 * warmth];
        sculptor.colour = [0, 1, 2].map(|i| f64::from(kind.colour.0[i]) * tint[i]);
        sculptor
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.seed = self.seed.with(0);
        low + (high - low) * self.seed.unit_pair()[0]
    }

    /// Faces are darker low down, where less of the sky reaches.
    fn face(&mut self, corners: [Point; 3], colour: [f64; 3]) {
        let level = corners.iter().map(|corner| corner[1]).sum::<f64>() / 3.0;
        let shade = (0.84 + 0.28 * level) * self.between(0.95, 1.05);
        self.mesh.triangles.push(corners.map(|corner| corner.map(|c| (c * self.height) as f32)));
        self.mesh.colours.push(colour.map(|channel| (channel * shade) as u8));
    }

    /// Points around `centre`, counter-clockwise from above, each moved by up to `rough` radii.
    fn ring(
        &mut self,
        centre: Point,
        radius: f64,
        sides: u32,
        turn: f64,
        rough: f64,
    ) -> Vec<Point> {
        let point = |side: u32| {
            let (sin, cos) = libm::sincos(TAU * (f64::from(side) + turn) / f64::from(sides));
            let reach = radius * (1.0 + self.between(-rough, rough));
            let lift = radius * self.between(-rough, rough);
            [centre[0] + reach * cos, centre[1] + lift, centre[2] - reach * sin]
        };
        (0..sides).map(point).collect()
    }

    /// Closes a ring with a point above it, and with one below.
    fn cap(&mut self, ring: &[Point], above: Option<Point>, below: Option<Point>) {
        for (index, &from) in ring.iter().enumerate() {
            let to = ring[(index + 1) % ring.len()];
            let faces = above.map(|top| [from, to, top]).into_iter();
            for face in faces.chain(below.map(|bottom| [to, from, bottom])) {
                self.face(face, self.colour);
            }
        }
    }

    /// Joins two rings, of which the upper is half a side further round.
    fn band(&mut self, lower: &[Point], upper: &[Point], colour: [f64; 3]) {
        for index in 0..lower.len() {
            let next = (index + 1) % lower.len();
            self.face([lower[index], lower[next], upper[index]], colour);
            self.face([upper[index], lower[next], upper[next]], colour);
        }
    }

    /// A dented ball, `squash` times as tall as it is wide.
    fn lump(&mut self, [x, y, z]: Point, radius: f64, squash: f64, rough: f64) {
        let (turn, rise) = (self.between(0.0, 1.0), radius * squash);
        let lower = self.ring([x, y - 0.42 * rise, z], 0.95 * radius, 6, turn, rough);
        let upper = self.ring([x, y + 0.52 * rise, z], 0.82 * radius, 6, turn + 0.5, rough);
        self.cap(&lower, None, Some([x, y - 0.85 * rise, z]));
        self.band(&lower, &upper, self.colour);
        self.cap(&upper, Some([x, y + rise, z]), None);
    }

    fn trunk(&mut self, radius: f64, top: f64) {
        let foot = self.ring([0.0, -0.08, 0.0], 1.2 * radius, 5, 0.0, 0.1);
        let crown = self.ring([0.0, top, 0.0], 0.5 * radius, 5, 0.5, 0.1);
        self.band(&foot, &crown, BARK.map(f64::from));
    }

    /// A lump of foliage at `level`, and `count` smaller ones around it.
    fn cluster(&mut self, level: f64, radius: f64, count: u32) {
        self.lump([0.0, level, 0.0], radius, (1.0 - level) / radius, 0.14);
        let turn = self.between(0.0, 1.0);
        for centre in self.ring([0.0, level - 0.42 * radius, 0.0], 0.8 * radius, count, turn, 0.3) {
            let size = radius * self.between(0.55, 0.8);
            self.lump(centre, size, 0.85, 0.14);
        }
    }

    fn pine(&mut self) {
        const TIERS: u32 = 5;
        self.trunk(0.024, 0.3);
        let (skirt, width) = (self.between(0.13, 0.22), self.between(0.2, 0.25));
        for tier in 0..TIERS {
            let share = f64::from(tier) / f64::from(TIERS);
            let (level, turn) = (skirt + (0.95 - skirt) * share, self.between(0.0, 1.0));
            let ring = self.ring([0.0, level, 0.0], width * (1.0 - 0.82 * share), 7, turn, 0.13);
            let top = if tier + 1 == TIERS { 1.0 } else { level + 0.34 - 0.1 * share };
            self.cap(&ring, Some([0.0, top, 0.0]), Some([0.0, level + 0.04, 0.0]));
        }
    }

    /// An upright column with a blunt top.
    fn column(&mut self, [x, bottom, z]: Point, top: f64, radius: f64) {
        let foot = self.ring([x, bottom, z], radius, 5, 0.0, 0.05);
        let crown = self.ring([x, top - radius, z], radius, 5, 0.5, 0.05);
        self.band(&foot, &crown, self.colour);
        self.cap(&crown, Some([x, top, z]), None);
    }

    fn cactus(&mut self) {
        self.column([0.0, -0.08, 0.0], 1.0, 0.065);
        let turn = self.between(0.0, 1.0);
        for [x, _, z] in self.ring([0.0; 3], 0.18, 2, turn, 0.15) {
            let (elbow, length) = (self.between(0.3, 0.55), self.between(0.22, 0.36));
            self.lump([0.6 * x, elbow, 0.6 * z], 0.1, 0.5, 0.05);
            self.column([x, elbow - 0.02, z], elbow + length, 0.048);
        }
    }

    /// Without `detail`, the trunk is a spike and each frond is flat.
    fn palm(&mut self, fronds: u32, detail: bool) {
        const CROWN: Point = [0.0, 0.88, 0.0];
        if detail {
            self.trunk(0.022, CROWN[1]);
        } else {
            let foot = self.ring([0.0, -0.08, 0.0], 0.04, 3, 0.0, 0.0);
            (0..3).for_each(|side| {
                self.face([foot[side], foot[(side + 1) % 3], CROWN], BARK.map(f64::from))
            });
        }
        for [east, _, south] in self.ring([0.0; 3], 1.0, fronds, 0.0, 0.12) {
            let (arch, width) = (self.between(0.9, 1.0), if detail { 0.055 } else { 0.13 });
            let out = if detail { 0.2 } else { 0.34 };
            let [left, right] = [-width, width].map(|side| {
                [east * out - south * side, arch - 0.4 * out + 0.08, south * out + east * side]
            });
            let tip = [east * 0.4, arch - 0.19, south * 0.4];
            for [a, b, c] in
                [[CROWN, right, left], [left, right, tip]].into_iter().take(1 + usize::from(detail))
            {
                self.face([a, b, c], self.colour);
                self.face([b, a, c], self.colour);
            }
        }
    }

    fn boulders(&mut self) {
        self.lump([0.0, 0.28, 0.0], 0.76, 0.9, 0.26);
        let (turn, size) = (self.between(0.0, 1.0), self.between(0.25, 0.42));
        let beside = self.ring([0.0, 0.08, 0.0], 0.62, 1, turn, 0.0)[0];
        self.lump(beside, size, 0.85, 0.26);
    }

    /// Each blade has a face on either side. `spread` multiplies how far they lean.
    fn blades(&mut self, count: u32, width: f64, spread: f64) {
        for [east, _, south] in self.ring([0.0; 3], 1.0, count, 0.0, 0.1) {
            let (root, reach) =
                (self.between(0.02, 0.3), spread * spread * self.between(0.15, 0.6));
            let tip = [east * (root + reach), self.between(0.55, 1.0), south * (root + reach)];
            let [left, right] = [-width, width]
                .map(|side| [east * root - south * side, -0.1, south * root + east * side]);
            self.face([left, right, tip], self.colour);
            self.face([right, left, tip], self.colour);
        }
    }

    /// A spindle of the size and the mean colour of a team's own model, widest where that is.
    fn stand_in(&mut self, own: &OwnModel) {
        let (mut sums, mut count, mut widest) = ([0.0; 3], 0.0_f64, [0.0, 0.0]);
        for (corners, colour) in own.facets() {
            (sums, count) = ([0, 1, 2].map(|i| sums[i] + f64::from(colour[i])), count + 1.0);
            let reaches = corners.map(|[x, y, z]| [(x * x + z * z).sqrt(), y].map(f64::from));
            widest = reaches
                .into_iter()
                .fold(widest, |most, own| if own[0] > most[0] { own } else { most });
        }
        (self.height, self.colour) = (own.height().into(), sums.map(|sum| sum / count.max(1.0)));
        self.spindle(
            [0.0, (widest[1] / self.height).clamp(0.1, 0.8), 1.0],
            0.8 * widest[0] / self.height,
        );
    }

    /// Two pyramids, base to base.
    fn spindle(&mut self, [bottom, widest, top]: [f64; 3], radius: f64) {
        let ring = self.ring([0.0, widest, 0.0], radius, 5, 0.0, 0.15);
        self.cap(&ring, Some([0.0, top, 0.0]), Some([0.0, bottom, 0.0]));
    }
}
