//! Outlines of what blocks, widened by a walker's radius, and the ground that they leave.
//!
//! An outline is offset edge by edge, and the non-zero rule sorts out where it crosses itself
//! (Chen and McMains, 2005).

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec2, IVec2};
use terrane_base::Result;
use terrane_base::jobs::pause;

use super::triangulation::{FARTHEST, Triangulation, Winding};
use super::{complexity, convex};
use crate::mesh::{CORNERS, Layout, Tile, around};

/// Corners are rounded to this many units, so that one is either on a border or clear of it.
pub(super) const ROUNDING: f64 = 16.0;
/// The winding of the tile's border: more than all other outlines can add up to.
const INSIDE: i32 = 1 << 28;
/// In metres. A wider arc gets a corner every 22.5° rather than every 45°.
const WIDEST_OCTAGON: f64 = 2.0;

pub(super) struct Outlines<W = i32> {
    /// Of the tile, and of all that was added until they are past the limit.
    corners: Vec<IVec2>,
    /// Where each ring's corners end, and its winding.
    rings: Vec<(usize, W)>,
    /// How many of them are closed. The rest are open chains.
    closed: usize,
    units_per_metre: f64,
    given: Vec<DVec2>,
    widened: Vec<DVec2>,
}

impl Outlines {
    pub fn new(layout: &Layout) -> Self {
        Self {
            corners: CORNERS.to_vec(),
            rings: vec![(CORNERS.len(), INSIDE)],
            closed: usize::MAX,
            units_per_metre: layout.units_per_metre(),
            given: Vec::new(),
            widened: Vec::new(),
        }
    }

    /// `corners` are in units, with what blocks on their left. `radius` is in metres.
    pub fn add_ring(&mut self, corners: impl Iterator<Item = DVec2>, radius: f64) {
        if radius == 0.0 {
            self.widened.extend(corners);
            return self.close();
        }
        let mut given = std::mem::take(&mut self.given);
        given.extend(corners);
        given.dedup();
        let units = radius * self.units_per_metre;
        for (at, (corner, after)) in around(&given).enumerate() {
            let edges = [corner - given[(at + given.len() - 1) % given.len()], after - corner];
            let [from, to] = edges.map(|edge| -edge.normalize_or_zero().perp());
            let (turn, alike) = (from.perp_dot(to), from.dot(to));
            let shortest = edges[0].length().min(edges[1].length());
            if turn >= 0.0 {
                self.arc(corner, from, to, radius);
            } else if alike >= 0.0 && -turn / (1.0 + alike) * units <= shortest / 2.0 {
                // The two offset edges cross in the halves nearest to the corner, and can end
                // there.
                self.widened.push(corner + mitre(from, to) * units);
            } else {
                self.widened.extend([corner + from * units, corner, corner + to * units]);
            }
        }
        given.clear();
        self.given = given;
        self.close();
    }

    /// `centre` is in units, and `radius` in metres.
    pub fn add_disc(&mut self, centre: DVec2, radius: f64) {
        for from in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            self.arc(centre, from, from.perp(), radius);
        }
        self.close();
    }

    fn arc(&mut self, centre: DVec2, from: DVec2, to: DVec2, radius: f64) {
        arc(centre, [from, to], radius, self.units_per_metre, &mut self.widened);
    }

    fn close(&mut self) {
        self.finish(1);
    }

    /// The tile, less all that was added, as polygons.
    pub async fn free_ground(self) -> Result<Tile> {
        let mesh = self.triangulate().await?;
        let is_free = mesh.with_winding(INSIDE);
        pause().await;
        Ok(convex::polygons(&mesh, &is_free))
    }

    /// The same, with other windings for the tile's border and for each ring. Only chains can follow.
    pub fn with_windings<W: Winding>(self, border: W, ring: W) -> Outlines<W> {
        let Self { corners, rings, units_per_metre, given, widened, .. } = self;
        let rings = Vec::from_iter(
            rings.into_iter().map(|(end, own)| (end, if own == INSIDE { border } else { ring })),
        );
        Outlines { corners, closed: rings.len(), rings, units_per_metre, given, widened }
    }
}

impl<W: Winding> Outlines<W> {
    /// `corners` are in units.
    pub fn add_chain(&mut self, corners: impl Iterator<Item = DVec2>, winding: W) {
        self.widened.extend(corners);
        self.finish(winding);
    }

    fn finish(&mut self, winding: W) {
        if self.corners.len() > complexity::MAX_EDGES {
            return self.widened.clear();
        }
        let limit = DVec2::splat(f64::from(FARTHEST));
        self.corners.extend(self.widened.drain(..).map(|corner| {
            // Lifted above zero, where a cast rounds down.
            let steps = (corner.clamp(-limit, limit) + limit) / ROUNDING + 0.5;
            steps.as_ivec2() * ROUNDING as i32 - FARTHEST
        }));
        self.rings.push((self.corners.len(), winding));
    }

    pub async fn triangulate(self) -> Result<Triangulation<W>> {
        complexity::check(&self.corners, &self.rings)?;
        let mesh =
            Triangulation::of(&self.corners, &self.rings, self.closed, complexity::MAX_CROSSINGS);
        mesh.await.ok_or_else(complexity::too_many_crossings)
    }
}

/// A point, a segment or a counter-clockwise convex polygon, widened by `radius`. All are in metres.
pub(super) fn widen_convex(points: &[DVec2], radius: f64) -> Vec<DVec2> {
    let (mut points, mut widened) = (points.to_vec(), Vec::with_capacity(8));
    points.dedup_by(|a, b| a.distance_squared(*b) < 1e-12);
    if let [centre] = points[..] {
        [DVec2::X, DVec2::NEG_X]
            .into_iter()
            .for_each(|from| arc(centre, [from, -from], radius, 1.0, &mut widened));
        return widened;
    }
    for (at, (corner, after)) in around(&points).enumerate() {
        let edges = [corner - points[(at + points.len() - 1) % points.len()], after - corner];
        arc(corner, edges.map(|edge| -edge.normalize().perp()), radius, 1.0, &mut widened);
    }
    widened
}

/// Adds the corners of the tangents around an arc between two unit normals, so that none cuts into it.
/// `radius` is in metres, each of which is `scale` long.
fn arc(centre: DVec2, [from, to]: [DVec2; 2], radius: f64, scale: f64, out: &mut Vec<DVec2>) {
    let least_cosine = if radius > WIDEST_OCTAGON { 0.923 } else { 0.707 };
    if from.dot(to) >= least_cosine || from == DVec2::ZERO || to == DVec2::ZERO {
        return out.push(centre + mitre(from, to) * radius * scale);
    }
    // A turn of over 90° and up to 135° is cut at 45°, which saves a quarter of the corners that halving gives.
    let middle = match (-0.7072..-0.001).contains(&from.dot(to)) {
        true => (from + from.perp()) * FRAC_1_SQRT_2,
        false => (from - to).perp().normalize(),
    };
    arc(centre, [from, middle], radius, scale, out);
    arc(centre, [middle, to], radius, scale, out);
}

/// Where the tangents with two unit normals cross, on a circle of radius 1.
fn mitre(from: DVec2, to: DVec2) -> DVec2 {
    (from + to) / (1.0 + from.dot(to))
}
