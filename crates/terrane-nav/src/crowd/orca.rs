//! Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011).
//!
//! `dodgy_2d` does the same, but draws random numbers when two agents coincide.

use glam::DVec2;
use terrane_base::noise::hash::Seed;

/// Collisions are avoided this many seconds ahead.
pub(super) const HORIZON: f64 = 1.0;

#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub id: u64,
    pub position: DVec2,
    pub velocity: DVec2,
    pub radius: f64,
    pub squeeze: f64,
    /// Whether it takes its half of each dodge.
    pub gives_way: bool,
    /// Of its feet and its head; infinite on a tile with one storey.
    pub heights: [f32; 2],
}

/// The velocities `v` with `v · normal >= least`.
#[derive(Clone, Copy)]
pub(super) struct HalfPlane {
    normal: DVec2,
    least: f64,
}

impl HalfPlane {
    pub fn allows(&self, velocity: DVec2) -> bool {
        velocity.dot(self.normal) >= self.least
    }
}

impl Body {
    /// `crowd` is the number of its crowd on the navmesh.
    pub fn id_of(agent: u64, crowd: usize) -> u64 {
        agent ^ (crowd as u64) << 48
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        self.heights[0] < other.heights[1] && other.heights[0] < self.heights[1]
    }

    /// The velocities that keep it clear of `other`, in steps of `seconds`.
    pub(super) fn dodge(&self, other: &Self, seconds: f64) -> Option<HalfPlane> {
        let radius = (self.radius + other.radius) * (1.0 - self.squeeze.max(other.squeeze));
        if radius <= 0.0 {
            return None;
        }
        let (apart, closing) = (other.position - self.position, self.velocity - other.velocity);
        let gap = apart.length_squared() - radius * radius;
        // The closing velocities that collide form a cone, cut off by a circle. Bodies that overlap
        // have only the circle, and part within a step.
        let time = if gap > 0.0 { HORIZON } else { seconds };
        let from_centre = closing - apart / time;
        let along = from_centre.dot(apart);
        let (normal, push) = if gap <= 0.0
            || along < 0.0 && along * along > radius * radius * from_centre.length_squared()
        {
            let normal = (apart != DVec2::ZERO)
                .then(|| from_centre.try_normalize())
                .flatten()
                .unwrap_or_else(|| self.way_from(other));
            (normal, radius / time - from_centre.dot(normal))
        } else {
            let hand = if apart.perp_dot(from_centre) > 0.0 { 1.0 } else { -1.0 };
            let flank =
                apart.rotate(DVec2::new(gap.sqrt(), hand * radius)) / apart.length_squared();
            let normal = flank.perp() * hand;
            (normal, -closing.dot(normal))
        };
        let share = if other.gives_way { 0.5 } else { 1.0 };
        Some(HalfPlane { normal, least: self.velocity.dot(normal) + push * share })
    }

    /// For two on one spot: a direction that follows from their ids, and is opposite for the other.
    fn way_from(&self, other: &Self) -> DVec2 {
        let draw = Seed(self.id.min(other.id)).with(self.id.max(other.id)).unit_pair();
        (DVec2::from(draw) - 0.5).normalize_or(DVec2::X)
            * if self.id < other.id { 1.0 } else { -1.0 }
    }
}

/// The velocity nearest to `wanted` that is within `speed` and every half-plane. If there is none,
/// all are eased alike, by as little as will do.
pub(super) fn choose(planes: &[HalfPlane], wanted: DVec2, speed: f64) -> DVec2 {
    if let Some(velocity) = nearest_allowed(planes, wanted, speed, 0.0) {
        return velocity;
    }
    // Eased by `enough`, every one allows standing still.
    let mut enough = planes.iter().fold(0.0, |most, plane| plane.least.max(most));
    let (mut too_little, mut best) = ((enough - speed).max(0.0), DVec2::ZERO);
    for _ in 0..5 {
        let ease = (too_little + enough) / 2.0;
        match nearest_allowed(planes, wanted, speed, ease) {
            Some(velocity) => (best, enough) = (velocity, ease),
            None => too_little = ease,
        }
    }
    best
}

/// Incremental linear programming: a half-plane that rules out the best so far holds the new best
/// on its edge.
fn nearest_allowed(planes: &[HalfPlane], wanted: DVec2, speed: f64, ease: f64) -> Option<DVec2> {
    let mut best = wanted.clamp_length_max(speed);
    for (done, plane) in planes.iter().enumerate() {
        let least = plane.least - ease;
        if best.dot(plane.normal) >= least {
            continue;
        }
        let (foot, along, room) =
            (plane.normal * least, plane.normal.perp(), speed * speed - least * least);
        (room >= 0.0).then_some(())?;
        let (mut from, mut to) = (-room.sqrt(), room.sqrt());
        for earlier in &planes[..done] {
            let (rate, needed) =
                (along.dot(earlier.normal), earlier.least - ease - foot.dot(earlier.normal));
            if rate > 1e-9 {
                from = from.max(needed / rate);
            } else if rate < -1e-9 {
                to = to.min(needed / rate);
            } else if needed > 0.0 {
                return None;
            }
        }
        (from <= to).then_some(())?;
        best = foot + along * wanted.dot(along).clamp(from, to);
    }
    Some(best)
}
