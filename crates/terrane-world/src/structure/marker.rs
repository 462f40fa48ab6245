//! Links, doors and zones: what only walkers notice.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use terrane_base::grid::{Area, check_position};
use terrane_base::{Error, Result};

use super::{MAX_WIDTH, MarkerId, check_name};

const MAX_CORNERS: usize = 256;

fn everyone() -> u32 {
    Link::ALL_GROUPS
}

/// A way between two walkable places that is not walked: a jump, a ladder or a teleport.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Link {
    /// Where it is entered. Each end must be within about a metre of where the walker can stand.
    pub from: [f64; 3],
    /// Where it is left, at any distance.
    pub to: [f64; 3],
    /// Whether it can be taken backwards too.
    #[serde(default)]
    pub both_ways: bool,
    /// The game's word for how to play it out, of up to 256 bytes.
    #[serde(default)]
    pub kind: String,
    /// In metres of plain walking. By default its length.
    #[serde(default)]
    pub cost: Option<f64>,
    /// A bit for each group of walkers that can take it. By default all.
    #[serde(default = "everyone")]
    pub open_to: u32,
    /// By default it follows from the other fields. In the world it always has one.
    #[serde(default)]
    pub id: Option<MarkerId>,
}

impl Link {
    /// The `open_to` of a link or a door that every walker can pass.
    pub const ALL_GROUPS: u32 = u32::MAX;

    /// One way, for every walker.
    pub fn new(from: [f64; 3], to: [f64; 3]) -> Self {
        let (kind, open_to) = (String::new(), everyone());
        Self { from, to, both_ways: false, kind, cost: None, open_to, id: None }
    }

    /// Its `cost`, or its length.
    pub fn price(&self) -> f64 {
        self.cost.unwrap_or(DVec3::from(self.from).distance(self.to.into()))
    }

    /// Whether it costs less than walking between its ends in a straight line.
    pub(crate) fn is_shortcut(&self) -> bool {
        self.price() < DVec3::from(self.from).xz().distance(DVec3::from(self.to).xz())
    }
}

/// A box that walkers pass only while it is open to them. Rays and bodies pass it always.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Door {
    /// The middle of its threshold.
    pub position: [f64; 3],
    /// Its width along x, its height, and its thickness along z, before it is turned.
    pub size: [f64; 3],
    /// In degrees, clockwise as seen from above.
    #[serde(default)]
    pub angle: f64,
    /// A bit for each group of walkers that can pass. With 0, which is the default, it is shut.
    #[serde(default)]
    pub open_to: u32,
    /// By default it follows from the other fields. In the world it always has one.
    #[serde(default)]
    pub id: Option<MarkerId>,
}

impl Door {
    /// Shut, and 0.1 m thick.
    pub fn new(position: [f64; 3], width: f64, height: f64, angle: f64) -> Self {
        Self { position, size: [width, height, 0.1], angle, open_to: 0, id: None }
    }

    /// The corners of its threshold, as `[x, z]`.
    pub fn outline(&self) -> [[f64; 2]; 4] {
        let (sine, cosine) = libm::sincos(self.angle.to_radians());
        [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|signs| {
            let corner = DVec3::from(self.size).xz() * DVec2::from(signs);
            (DVec3::from(self.position).xz() + DVec2::new(cosine, sine).rotate(corner)).into()
        })
    }
}

/// A marked area, which each kind of walker can price by its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Zone {
    /// Such as `fire`. Any number of zones can share one.
    pub name: String,
    /// 3 to 256 corners, as `[x, z]`, in either direction.
    pub points: Vec<[f64; 2]>,
    /// It marks only the floors between these heights. By default all.
    #[serde(default)]
    pub heights: Option<[f64; 2]>,
    /// By default it follows from the other fields. In the world it always has one.
    #[serde(default)]
    pub id: Option<MarkerId>,
}

impl Zone {
    /// On every storey.
    pub fn new(name: &str, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), heights: None, id: None }
    }
}

/// A link, a door or a zone that is in the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Marker {
    /// See [`Link`].
    Link(Link),
    /// See [`Door`].
    Door(Door),
    /// See [`Zone`].
    Zone(Zone),
}

impl Marker {
    /// The same on every machine.
    pub fn id(&self) -> MarkerId {
        self.chosen_id().unwrap_or(MarkerId(0))
    }

    pub(crate) fn chosen_id(&self) -> Option<MarkerId> {
        let (Self::Link(Link { id, .. })
        | Self::Door(Door { id, .. })
        | Self::Zone(Zone { id, .. })) = self;
        *id
    }

    pub(crate) fn set_id(&mut self, new: MarkerId) {
        let (Self::Link(Link { id, .. })
        | Self::Door(Door { id, .. })
        | Self::Zone(Zone { id, .. })) = self;
        *id = Some(new);
    }

    /// Turns each -0 into 0, which would have another hash.
    pub(crate) fn drop_signs_of_zeros(&mut self) {
        let numbers: Vec<&mut f64> = match self {
            Self::Link(Link { from, to, cost, .. }) => {
                from.iter_mut().chain(to).chain(cost).collect()
            }
            Self::Door(Door { position, angle, .. }) => {
                position.iter_mut().chain([angle]).collect()
            }
            Self::Zone(Zone { points, heights, .. }) => {
                points.iter_mut().chain(heights).flatten().collect()
            }
        };
        numbers.into_iter().for_each(|number| *number += 0.0);
    }

    /// Where it is on the map: a link's two ends, or for the others one rectangle twice.
    pub(crate) fn areas(&self) -> [Area; 2] {
        let around = |points: &[[f64; 2]]| {
            let each = points.iter().map(|&point| Area::around(point, 0.0));
            [each.reduce(|a, b| a.joined(&b)).unwrap_or(Area::around([0.0; 2], 0.0)); 2]
        };
        match self {
            Self::Link(link) => [link.from, link.to].map(|[x, _, z]| Area::around([x, z], 0.0)),
            Self::Door(door) => around(&door.outline()),
            Self::Zone(zone) => around(&zone.points),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let refuse = |problem: String| Err(Error::argument(problem));
        match self {
            Self::Link(link) => {
                check_position(&link.from).and(check_position(&link.to))?;
                if !link.kind.is_empty() {
                    check_name("the link's kind", &link.kind)?;
                }
                if let Some(cost) = link.cost.filter(|cost| !(0.0..=1e12).contains(cost)) {
                    return refuse(format!("the link's cost is {cost}; use 0 to 1e12 m"));
                }
            }
            Self::Door(Door { position, size, angle, .. }) => {
                check_position(position)?;
                if !size.iter().all(|side| (0.01..=MAX_WIDTH).contains(side)) {
                    return refuse(format!(
                        "the door's size is {size:?}; use 0.01 to {MAX_WIDTH} m"
                    ));
                }
                if !(-1e6..=1e6).contains(angle) {
                    return refuse(format!("the door's angle is {angle}; use degrees"));
                }
            }
            Self::Zone(Zone { name, points, heights, .. }) => {
                check_name("the zone's name", name)?;
                if !(3..=MAX_CORNERS).contains(&points.len()) {
                    let count = points.len();
                    return refuse(format!(
                        "the zone has {count} corners; give 3 to {MAX_CORNERS}"
                    ));
                }
                points.iter().chain(heights).try_for_each(|pair| check_position(pair))?;
                if heights.is_some_and(|[low, high]| low > high) {
                    return refuse("the zone's heights are the wrong way round; swap them".into());
                }
            }
        }
        if self.areas()[0].size().iter().any(|&side| side > MAX_WIDTH) {
            return Err(Error::limit(format!(
                "it is past the limit of {MAX_WIDTH} m across; split it"
            )));
        }
        Ok(())
    }
}
