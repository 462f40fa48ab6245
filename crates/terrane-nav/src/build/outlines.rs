//! Outlines of what blocks, widened by a walker's radius, and the ground that they leave.
//!
//! An outline is offset edge by edge, and the non-zero rule sorts out where it crosses itself
//! (Chen and McMains, 2005).

use glam::{DVec2, IVec2};
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::i_overlay::i_shape::int::shape::IntShapes;
use terrane_base::Result;

use super::complexity;
use crate::mesh::{CORNERS, Layout, SIDE, around};

/// Corners are rounded to this many units, so that one is either on a border or clear of it.
const ROUNDING: f64 = 16.0;
/// Far outside any tile, and well inside the clipper's range.
const FARTHEST: f64 = (1 << 28) as f64;
/// In metres. A wider arc gets a corner every 22.5° rather than every 45°.
const WIDEST_OCTAGON: f64 = 2.0;

pub(super) struct Outlines {
    overlay: Overlay<i32>,
    /// Of all that was added, until they are past the limit.
    edges: Vec<[IVec2; 2]>,
    units_per_metre: f64,
    given: Vec<DVec2>,
    widened: Vec<DVec2>,
}

impl Outlines {
    pub fn new(layout: &Layout) -> Self {
        // The triangulator needs a corner wherever one outline touches another.
        let overlay =
            Overlay::new_custom(0, IntOverlayOptions::keep_output_points(), Default::default());
        Self {
            overlay,
            edges: Vec::new(),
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

    /// The corners of the tangents around an arc between two unit normals, so that none cuts into
    /// it.
    fn arc(&mut self, centre: DVec2, from: DVec2, to: DVec2, radius: f64) {
        let least_cosine = if radius > WIDEST_OCTAGON { 0.923 } else { 0.707 };
        if from.dot(to) >= least_cosine || from == DVec2::ZERO || to == DVec2::ZERO {
            return self.widened.push(centre + mitre(from, to) * radius * self.units_per_metre);
        }
        let middle = (from - to).perp().normalize();
        self.arc(centre, from, middle, radius);
        self.arc(centre, middle, to, radius);
    }

    fn close(&mut self) {
        if self.edges.len() > complexity::MAX_EDGES {
            return self.widened.clear();
        }
        let corners = Vec::from_iter(self.widened.drain(..).map(|corner| {
            let rounded = ((corner / ROUNDING).round() * ROUNDING)
                .clamp(DVec2::splat(-FARTHEST), DVec2::splat(FARTHEST));
            rounded.as_ivec2()
        }));
        self.edges.extend(around(&corners).map(<[_; 2]>::from));
        self.overlay.add_path_iter(corners.into_iter().map(to_point), ShapeType::Clip);
    }

    /// The tile, less all that was added.
    pub fn free_ground(mut self) -> Result<IntShapes<i32>> {
        let square = CORNERS.map(to_point);
        if self.edges.is_empty() {
            return Ok(vec![vec![square.to_vec()]]);
        }
        complexity::check(self.edges)?;
        self.overlay.add_contour(&square, ShapeType::Subject);
        let mut free = self.overlay.overlay(OverlayRule::Difference, FillRule::NonZero);
        for _ in 0..4 {
            if !straighten_borders(&mut free) {
                break;
            }
            self.overlay.reinit_with_subj(&free);
            free = self.overlay.overlay(OverlayRule::Subject, FillRule::NonZero);
        }
        Ok(free)
    }
}

/// Where the tangents with two unit normals cross, on a circle of radius 1.
fn mitre(from: DVec2, to: DVec2) -> DVec2 {
    (from + to) / (1.0 + from.dot(to))
}

fn to_point(point: IVec2) -> IntPoint<i32> {
    IntPoint::new(point.x, point.y)
}

/// The clipper rounds crossings, and may bend a border by a unit or two, which would make a wall of
/// it. Says whether any corner was moved back.
fn straighten_borders(shapes: &mut IntShapes<i32>) -> bool {
    const NEAR: i32 = 4;
    let mut moved = false;
    for coordinate in
        shapes.iter_mut().flatten().flatten().flat_map(|point| [&mut point.x, &mut point.y])
    {
        let straight = match *coordinate {
            low if low <= NEAR => 0,
            high if high >= SIDE - NEAR => SIDE,
            other => other,
        };
        moved |= std::mem::replace(coordinate, straight) != straight;
    }
    moved
}
