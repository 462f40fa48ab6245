//! What an area holds, and its rivers and lakes as a game reads them.

use rustc_hash::FxHashMap;
use terrane_base::grid::{Area, Rect};

use crate::caves::Cave;
use crate::generator::RiverPoint;
use crate::kernels::coarse::Frame;
use crate::kernels::contour;
use crate::kernels::corridor::Node;
use crate::pipeline::Pipeline;
use crate::settlements::{Site, SiteRoad};

/// In metres.
const LONGEST_STEP: f64 = 45.0;

/// What touches an area, each sorted by id. Lines are whole, and so may run far outside it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Features {
    /// The reaches of its rivers.
    pub rivers: Vec<Reach>,
    /// Its lakes.
    pub lakes: Vec<Lake>,
    /// Its sites.
    pub sites: Vec<Site>,
    /// The roads between sites. `World::roads` gives the recipe's own.
    pub roads: Vec<SiteRoad>,
    /// The natural caves that have a part under it.
    pub caves: Vec<Cave>,
}

/// A stretch of river, from a source, a lake or a junction down to the next junction, lake or sea.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reach {
    /// The same from any area.
    pub id: String,
    /// Its middle, downstream and at most 50 m apart. No point is higher than the one before.
    pub points: Vec<RiverPoint>,
    /// What it flows into.
    pub ends: ReachEnd,
    /// The id of the next reach, if it ends in a river.
    pub into: Option<String>,
}

/// What a reach flows into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReachEnd {
    /// Another reach.
    River,
    /// A lake.
    Lake,
    /// The sea.
    Sea,
    /// It leaves a heightmap, or a bounded world of generator 1.
    Edge,
}

impl ReachEnd {
    /// In lower case, as in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::River => "river",
            Self::Lake => "lake",
            Self::Sea => "sea",
            Self::Edge => "edge",
        }
    }
}

/// Level water above the sea.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lake {
    /// The same from any area.
    pub id: String,
    /// The height of its surface, in metres.
    pub level: f64,
    /// The corners of its outer shore, as `[x, z]`. The last joins the first.
    pub outline: Vec<[f64; 2]>,
}

impl Features {
    pub(crate) fn joined(mut self, other: Self) -> Self {
        self.rivers.extend(other.rivers);
        self.lakes.extend(other.lakes);
        self.sites.extend(other.sites);
        self.roads.extend(other.roads);
        self.caves.extend(other.caves);
        self
    }

    /// Sorted, with each once, and without those that miss `area`. The caves all touch it already.
    pub(crate) fn touching(mut self, area: &Area) -> Self {
        fn sort<T>(list: &mut Vec<T>, id: fn(&T) -> &str) {
            list.sort_by(|a, b| id(a).cmp(id(b)));
            list.dedup_by(|a, b| id(a) == id(b));
        }
        sort(&mut self.rivers, |own| &own.id);
        sort(&mut self.lakes, |own| &own.id);
        sort(&mut self.sites, |own| &own.id);
        sort(&mut self.roads, |own| &own.id);
        sort(&mut self.caves, |own| &own.id);
        self.sites.retain(|own| area.distance_squared(own.on_map()) <= own.radius * own.radius);
        self.roads.retain(|SiteRoad { points, width, .. }| {
            let area = area.grown(0.5 * width);
            points
                .windows(2)
                .any(|ends| crosses(&area, [ends[0][0], ends[0][2]], [ends[1][0], ends[1][2]]))
        });
        self.rivers.retain(|reach| {
            reach.points.windows(2).any(|ends| {
                let [from, to] = [ends[0], ends[1]].map(|end| [end.position[0], end.position[2]]);
                crosses(&area.grown(0.5 * ends[1].width), from, to)
            })
        });
        self.lakes.retain(|Lake { outline, .. }| {
            let sides = || outline.iter().copied().zip(outline.iter().copied().cycle().skip(1));
            let [x, z] = area.min;
            let is_east = |&(a, b): &([f64; 2], [f64; 2])| {
                (a[1] <= z) != (b[1] <= z) && x < a[0] + (z - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
            };
            sides().any(|(from, to)| crosses(area, from, to))
                || sides().filter(is_east).count() % 2 == 1
        });
        self
    }
}

/// Whether a segment has a point in `area`.
fn crosses(area: &Area, from: [f64; 2], to: [f64; 2]) -> bool {
    let side =
        |[x, z]: [f64; 2]| (to[0] - from[0]) * (z - from[1]) - (to[1] - from[1]) * (x - from[0]);
    let sides =
        [area.min, area.max, [area.min[0], area.max[1]], [area.max[0], area.min[1]]].map(side);
    Area::new(from, to).overlap(area).is_some()
        && sides.iter().any(|&own| own <= 0.0)
        && sides.iter().any(|&own| own >= 0.0)
}

impl Reach {
    pub(crate) fn new(
        id: String,
        nodes: &[Node],
        spacing: f64,
        ends: ReachEnd,
        into: Option<String>,
    ) -> Self {
        let values = |node: &Node| {
            [
                node.at[0] * spacing,
                node.level.into(),
                node.at[1] * spacing,
                2.0 * f64::from(node.half_width),
            ]
        };
        let point = |[x, y, z, width]: [f64; 4]| RiverPoint { position: [x, y, z], width };
        let mut points = Vec::with_capacity(nodes.len());
        for (from, to) in nodes.windows(2).map(|two| (values(&two[0]), values(&two[1]))) {
            let fall = to[1] - from[1];
            let length = libm::hypot(libm::hypot(to[0] - from[0], to[2] - from[2]), fall);
            let count = (length / LONGEST_STEP).ceil().max(1.0);
            let between = |index: usize| {
                point([0, 1, 2, 3].map(|i| from[i] + (to[i] - from[i]) * index as f64 / count))
            };
            points.extend((0..count as usize).map(between));
        }
        points.extend(nodes.last().map(|last| point(values(last))));
        Self { id, points, ends, into }
    }
}

impl Lake {
    /// Follows the longest shore of the water at `level` within `rect`. `None` if it has none.
    pub(crate) fn trace(
        id: String,
        level: f32,
        ground: &Pipeline,
        rect: &Rect,
        spacing: f64,
    ) -> Option<Self> {
        /// In metres, and in cells along the longer side.
        const CELL: f64 = 4.0;
        const MOST_CELLS: i64 = 512;
        let longest = rect.cells()[0].max(rect.cells()[1]);
        let cell = ((CELL / spacing) as i64).max(longest / MOST_CELLS).max(1);
        let frame = Frame {
            origin: rect.min,
            cell,
            size: rect.cells().map(|cells| (cells / cell) as usize + 2),
        };
        let depths = ground.survey(&frame).into_iter().map(|spot| {
            let depth = level - spot.height;
            // A river that meets it differs by a little.
            if (spot.water - level).abs() < 0.01 { depth } else { -depth.abs() - 0.01 }
        });
        let corners = contour::longest(&Vec::from_iter(depths), frame.size)?;
        let metres = |corner: [f64; 2]| {
            [0, 1].map(|i| (rect.min[i] as f64 + corner[i] * cell as f64) * spacing)
        };
        Some(Self { id, level: level.into(), outline: corners.into_iter().map(metres).collect() })
    }
}

/// Joins each reach to the next, unless a wider one flows into that too.
pub(crate) fn whole_rivers(mut reaches: Vec<Reach>) -> Vec<Vec<RiverPoint>> {
    reaches.sort_by(|a, b| a.id.cmp(&b.id));
    let (numbers, mut main): (FxHashMap<_, _>, _) =
        (reaches.iter().map(|own| &own.id).zip(0..).collect(), vec![None; reaches.len()]);
    let next = |at: usize| reaches[at].into.as_ref().and_then(|into| numbers.get(into)).copied();
    let width = |at: usize| reaches[at].points.last().map_or(0.0, |point| point.width);
    for (at, below) in (0..reaches.len()).filter_map(|at| Some((at, next(at)?))) {
        let widest: &mut Option<usize> = &mut main[below];
        *widest = widest.filter(|&other| width(other) >= width(at)).or(Some(at));
    }
    let river = |source: usize| {
        let stem = std::iter::successors(Some(source), |&at| {
            next(at).filter(|&below| main[below] == Some(at))
        });
        stem.flat_map(|at| &reaches[at].points[usize::from(at != source)..]).copied().collect()
    };
    (0..reaches.len()).filter(|&at| main[at].is_none()).map(river).collect()
}
