//! The line or the polygon that an edit follows, and the edit tiles that it reaches. Lengths are in steps.

use glam::DVec2;
use terrane_base::grid::Rect;
use terrane_base::{Error, Result};

use crate::sparse::kinds::ground::SIDE;

/// 8 million samples, as many as the largest crater changes.
const MAX_TILES: usize = 8192;
/// Of tiles times the segments near each, since every sample is measured against those.
const MAX_WORK: usize = 1 << 17;
/// The corners of the six triangles around a sample.
const STAR: [[f64; 2]; 6] =
    [[1.0, 0.0], [0.0, 1.0], [-1.0, 1.0], [-1.0, 0.0], [0.0, -1.0], [1.0, -1.0]];
/// The star is this much of its size, so that a triangle which only touches the outline is left alone.
const STAR_SCALE: f64 = 1.0 - 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Segment {
    from: DVec2,
    way: DVec2,
    pub length: f64,
    /// Along the line, at `from`.
    start: f64,
}

impl Segment {
    fn between(from: DVec2, to: DVec2, start: f64) -> Self {
        let length = from.distance(to);
        Self {
            from,
            way: if length > 0.0 { (to - from) / length } else { DVec2::X },
            length,
            start,
        }
    }

    fn to(&self) -> DVec2 {
        self.from + self.way * self.length
    }

    pub fn distance(&self, point: DVec2) -> f64 {
        let offset = point - self.from;
        (offset - self.way * offset.dot(self.way).clamp(0.0, self.length)).length()
    }

    /// How far along the whole line a point is, if this segment ran on past its ends.
    pub fn along(&self, point: DVec2) -> f64 {
        self.start + (point - self.from).dot(self.way)
    }

    /// Whether it comes within `reach` of the triangles around a sample.
    pub fn reaches_star(&self, sample: DVec2, reach: f64) -> bool {
        let offset = self.from - sample;
        if offset.abs().max_element().max(offset.element_sum().abs()) < STAR_SCALE {
            return true;
        }
        // Small numbers keep the star's margin far from the origin.
        let own = Self { from: offset, ..*self };
        let corner = |at: usize| DVec2::from(STAR[at % 6]) * STAR_SCALE;
        (0..6).map(|at| Self::between(corner(at), corner(at + 1), 0.0)).any(|side| {
            own.straddles(&side) && side.straddles(&own)
                || own.distance(side.from).min(side.distance(own.from)).min(side.distance(own.to()))
                    <= reach
        })
    }

    /// Whether the other's ends are on opposite sides of its line.
    fn straddles(&self, other: &Self) -> bool {
        let side = |point: DVec2| self.way.perp_dot(point - self.from);
        side(other.from) * side(other.to()) < 0.0
    }
}

pub(super) struct Outline {
    corners: Vec<DVec2>,
    segments: Vec<Segment>,
    pub is_closed: bool,
}

/// The samples of one edit tile, and what of an outline is near them.
pub(super) struct Piece {
    pub rect: Rect,
    /// Those within twice the reach. With none, the whole piece is inside the polygon.
    pub segments: Vec<Segment>,
}

impl Outline {
    /// There is at least one corner.
    pub fn new(corners: Vec<DVec2>, is_closed: bool) -> Self {
        let count = if is_closed { corners.len() } else { (corners.len() - 1).max(1) };
        let mut segments = Vec::<Segment>::with_capacity(count);
        for at in 0..count {
            let start = segments.last().map_or(0.0, |last| last.start + last.length);
            let new = Segment::between(corners[at], corners[(at + 1) % corners.len()], start);
            segments.extend((new.length > 0.0).then_some(new));
        }
        if segments.is_empty() {
            segments.push(Segment::between(corners[0], corners[0], 0.0));
        }
        Self { corners, segments, is_closed }
    }

    pub fn length(&self) -> f64 {
        self.segments.last().map_or(0.0, |last| last.start + last.length)
    }

    /// From the first corner to the one that is farthest from it.
    pub fn diameter(&self) -> Segment {
        let each = self.corners.iter().map(|&to| Segment::between(self.corners[0], to, 0.0));
        each.fold(self.segments[0], |best, own| if own.length > best.length { own } else { best })
    }

    /// Where a polygon's sides cross the row at `z`, in any order.
    pub fn crossings(&self, z: f64) -> impl Iterator<Item = f64> {
        let next = self.corners.iter().cycle().skip(1);
        let sides = self.corners.iter().zip(next).take(if self.is_closed { usize::MAX } else { 0 });
        (sides.filter(move |(a, b)| (a.y > z) != (b.y > z)))
            .map(move |(a, b)| a.x + (z - a.y) / (b.y - a.y) * (b.x - a.x))
    }

    /// By the even-odd rule. A line holds nothing.
    pub fn contains(&self, point: DVec2) -> bool {
        self.crossings(point.y).filter(|&x| x > point.x).count() % 2 == 1
    }

    /// The edit tiles in `extent` that may have a sample inside it or within `reach` of it. Halving its
    /// bounds finds them at a cost that follows their number.
    pub fn pieces(&self, reach: f64, extent: &Rect) -> Result<Vec<Piece>> {
        let corners = Vec::from_iter(self.corners.iter().map(|own| own.to_array()));
        let bounds = Rect::around(&corners).grown(reach.ceil() as i64).shared(extent);
        let mut open =
            Vec::from_iter(bounds.map(|rect| Piece { rect, segments: self.segments.clone() }));
        let (mut pieces, mut work) = (Vec::new(), 0);
        while let Some(Piece { rect, mut segments }) = open.pop() {
            let [min, max] =
                [rect.min, rect.max].map(|own| DVec2::new(own[0] as f64, own[1] as f64));
            // A cell further holds the props of the last samples too.
            let (centre, radius) = ((min + max) / 2.0, min.distance(max) / 2.0 + 1.5);
            segments.retain(|own| own.distance(centre) <= radius + 2.0 * reach);
            if segments.iter().all(|own| own.distance(centre) > radius + reach) {
                if !self.contains(centre) {
                    continue;
                }
                segments.clear();
            }
            let tiles = [0, 1].map(|i| [rect.min[i], rect.max[i]].map(|c| c.div_euclid(SIDE)));
            let axis = usize::from(tiles[1][1] - tiles[1][0] > tiles[0][1] - tiles[0][0]);
            let [first, last] = tiles[axis];
            if first < last {
                let (mut low, mut high, cut) =
                    (rect, rect, (first + (last - first + 1) / 2) * SIDE);
                (low.max[axis], high.min[axis]) = (cut - 1, cut);
                open.extend([
                    Piece { rect: high, segments: segments.clone() },
                    Piece { rect: low, segments },
                ]);
                continue;
            }
            work += segments.len();
            pieces.push(Piece { rect, segments });
            if pieces.len() > MAX_TILES || work > MAX_WORK {
                let limit = match work > MAX_WORK {
                    true => "has too many points for its width and its edge".into(),
                    false => {
                        format!("reaches past the limit of {MAX_TILES} squares of {SIDE} spacings")
                    }
                };
                return Err(Error::limit(format!("the edit {limit}; use several smaller edits")));
            }
        }
        Ok(pieces)
    }
}
