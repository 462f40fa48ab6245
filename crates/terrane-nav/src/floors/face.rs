//! One triangle of a structure, as a walker meets it.

use glam::{DVec2, DVec3, DVec4, Vec3Swizzles};

use super::buckets::{Bounds, bounds_of};

/// In metres. A triangle that is narrower from above is upright.
const UPRIGHT: f64 = 0.001;

/// What a walker stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Footing {
    Ground,
    /// One of the recipe's bridges.
    Road,
    Floor,
}

#[derive(Clone)]
pub(crate) struct Face {
    /// In metres from the tile's corner, at their true heights.
    pub corners: [DVec3; 3],
    pub bounds: Bounds,
    /// Its least and its greatest height.
    pub heights: [f64; 2],
    /// The rise for each metre along x and z; `None` if it is upright.
    pub gradient: Option<DVec2>,
    /// `None` if it only blocks.
    pub footing: Option<Footing>,
    /// It blocks a floor that it rises this far over, in metres.
    pub climb: f64,
    /// 1 on top of a solid, -1 underneath one, and otherwise 0.
    pub facing: i8,
}

impl Face {
    /// It only blocks, and is no part of a solid.
    pub fn new(corners: [DVec3; 3], climb: f64) -> Self {
        let [a, b, c] = corners;
        let (normal, bounds) = ((b - a).cross(c - a), bounds_of(corners.map(DVec3::xz)));
        let is_upright = normal.y.abs() <= UPRIGHT * bounds[0].distance(bounds[1]);
        let (heights, gradient) = (
            [a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y)],
            (!is_upright).then(|| -normal.xz() / normal.y),
        );
        Self { corners, bounds, heights, gradient, footing: None, climb, facing: 0 }
    }

    pub fn is_facing_up(&self) -> bool {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).y > 0.0
    }

    /// Of its plane, which is not upright.
    #[inline]
    pub fn height_at(&self, point: DVec2) -> f64 {
        self.corners[0].y + self.gradient.unwrap_or_default().dot(point - self.corners[0].xz())
    }

    /// As seen from above: twice the signed area between `point` and each edge, and those edges.
    #[inline(always)]
    fn edge_functions(&self, point: DVec2) -> ([f64; 3], [DVec2; 3]) {
        let [a, b, c] = self.corners.map(|corner| corner.xz() - point);
        ([a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)], [b - a, c - b, a - c])
    }

    /// `None` if it misses the square that reaches `half` each way from `point`; otherwise whether it
    /// covers the point itself.
    #[inline]
    pub fn touches(&self, point: DVec2, half: f64) -> Option<bool> {
        ((self.bounds[0] - half).cmple(point) & point.cmple(self.bounds[1] + half))
            .all()
            .then_some(())?;
        let (sides, edges) = self.edge_functions(point);
        let area: f64 = sides.iter().sum();
        let (low, high) = (area.min(0.0), area.max(0.0));
        let mut covers = true;
        for (side, edge) in sides.into_iter().zip(edges) {
            let slack = half * edge.abs().element_sum();
            (side >= low - slack && side <= high + slack).then_some(())?;
            covers &= side >= low && side <= high;
        }
        Some(covers && self.gradient.is_some())
    }

    /// The same for four points on a line, each `asides` along `across` from `point`: a bit for each that it
    /// touches, and one for each that it covers. It has few branches, which would be mispredicted.
    #[inline]
    pub fn touches_four(&self, point: DVec2, across: DVec2, asides: DVec4, half: f64) -> [u32; 2] {
        let within = |values: DVec4, low: f64, high: f64| {
            (values.cmpge(DVec4::splat(low)) & values.cmple(DVec4::splat(high))).bitmask()
        };
        let (sides, edges) = self.edge_functions(point);
        let (area, [min, max]) = (sides.iter().sum::<f64>(), self.bounds.map(|own| own - point));
        let mut touched = within(asides * across.x, min.x - half, max.x + half)
            & within(asides * across.y, min.y - half, max.y + half);
        let (low, high) = if area < 0.0 { (area, 0.0) } else { (0.0, area) };
        let mut covered = 15 * u32::from(self.gradient.is_some());
        for (side, edge) in sides.into_iter().zip(edges) {
            let (sides, slack) =
                (side + asides * edge.perp_dot(across), half * edge.abs().element_sum());
            touched &= within(sides, low - slack, high + slack);
            covered &= within(sides, low, high);
        }
        [touched, covered]
    }

    /// The least and the greatest height of its part in that square.
    pub fn heights_near(&self, point: DVec2, half: f64) -> [f64; 2] {
        let [mut given, mut kept] = [&mut [DVec3::ZERO; 8], &mut [DVec3::ZERO; 8]];
        given[..3].copy_from_slice(&self.corners);
        let mut count = 3;
        for (axis, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
            let beyond = |corner: DVec3| (corner.xz()[axis] - point[axis]) * sign - half;
            if self.bounds.iter().all(|corner| (corner[axis] - point[axis]) * sign <= half) {
                continue;
            }
            let before = std::mem::take(&mut count);
            for at in 0..before {
                let (from, to) = (given[at], given[if at + 1 == before { 0 } else { at + 1 }]);
                let (a, b) = (beyond(from), beyond(to));
                if a <= 0.0 && count < 8 {
                    (kept[count], count) = (from, count + 1);
                }
                if a * b < 0.0 && count < 8 {
                    (kept[count], count) = (from + (to - from) * (a / (a - b)), count + 1);
                }
            }
            std::mem::swap(&mut given, &mut kept);
        }
        given[..count]
            .iter()
            .fold([f64::MAX, f64::MIN], |[low, high], own| [low.min(own.y), high.max(own.y)])
    }
}
