//! One member of a crowd, and how it keeps to its path.

use std::fmt;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use terrane_base::Result;
use terrane_world::structure::Link;

use crate::mesh::{MeshPoint, closest_on_segment};
use crate::query::Aim;
use crate::search::Outcome;
use crate::search::path::{PathLink, PathStatus};
use crate::settings::{Walker, within};

/// Seconds without progress after which an agent starts to squeeze past others.
const PATIENCE: f64 = 1.0;
/// In metres. A blocked agent does not start a shorter walk.
const LEAST_WALK: f64 = 0.01;

/// Names an agent of one crowd. It is never used twice, so a stale one is detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AgentId(#[doc(hidden)] pub u64);

/// What kind of agent to add.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentSettings {
    /// Where it can stand. Its radius also keeps other agents off.
    pub walker: Walker,
    /// As seen from above, in metres a second; up to 100.
    pub speed: f64,
    /// Whether it waits at a link for the game to play that out and call
    /// [`Crowd::finish_link`](super::Crowd::finish_link). If not, it glides across in the time that it takes
    /// to walk the link's cost.
    pub waits_on_links: bool,
}

impl Default for AgentSettings {
    fn default() -> Self {
        Self { walker: Walker::default(), speed: 1.5, waits_on_links: false }
    }
}

impl AgentSettings {
    pub(crate) fn check(&self) -> Result<()> {
        within("the speed", self.speed, 0.0..=100.0, "m/s")
    }
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentState {
    /// It has nowhere to go, and only steps aside for others.
    Idle,
    /// It waits for a path.
    Planning,
    /// It follows a path.
    Moving,
    /// It is at its target, or as near as the others there let it be.
    Arrived,
    /// It is as near as the ground lets it be, and sets off again if a way opens.
    Blocked,
    /// No ground within a tile of it is walkable any more. It returns when some is.
    OffMesh,
    /// It jumps, climbs or teleports: see [`Agent::crossing`].
    OnLink,
}

/// An agent's way across a link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crossing {
    /// With its id and its kind.
    pub link: Link,
    /// Whether it is taken from its `to` to its `from`.
    pub reversed: bool,
    /// Where the agent's feet were.
    pub from: [f64; 3],
    /// And where they will be.
    pub to: [f64; 3],
    /// From 0 to 1. For an agent that waits on links, it stays 0 until the game has finished.
    pub progress: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Point(Aim),
    Agent(AgentId),
}

/// The path that an agent is on.
pub(super) struct Course {
    /// Where the target was when this was requested.
    pub aim: Aim,
    /// It is large and seldom read, and a crowd may have a million.
    pub outcome: Box<Outcome>,
    /// Those from `next` on are still ahead.
    pub corners: Vec<[f64; 2]>,
    pub next: usize,
}

/// One walker of a [`Crowd`](super::Crowd).
pub struct Agent {
    pub(super) id: AgentId,
    pub(super) settings: AgentSettings,
    pub(super) walker: u8,
    pub(super) spot: MeshPoint,
    /// Whether the tile of `spot` may have changed since it was built.
    pub(super) needs_relocating: bool,
    pub(super) position: DVec2,
    pub(super) height: f64,
    /// The cell under it, and the heights of its corners.
    pub(super) underfoot: Option<([i64; 2], [f32; 4])>,
    pub(super) velocity: DVec2,
    pub(super) state: AgentState,
    pub(super) target: Option<Target>,
    pub(super) course: Option<Course>,
    /// Where the target was when the search under way began.
    pub(super) pending_aim: Option<Aim>,
    pub(super) crossing: Option<Box<Crossing>>,
    pub(super) needs_path: bool,
    /// Whether a wall has come between it and its path.
    pub(super) is_off_path: bool,
    /// The nearest that it has been to its next corner, and the seconds since.
    pub(super) closest: f64,
    pub(super) stalled: f64,
    /// From 0 to 1: how far it ignores others, to get out of a jam.
    pub(super) squeeze: f64,
}

impl Agent {
    pub(super) fn new(
        id: AgentId,
        settings: AgentSettings,
        walker: u8,
        spot: MeshPoint,
        [x, height, z]: [f64; 3],
    ) -> Self {
        Self {
            id,
            settings,
            walker,
            spot,
            needs_relocating: false,
            position: DVec2::new(x, z),
            height,
            underfoot: None,
            velocity: DVec2::ZERO,
            state: AgentState::Idle,
            target: None,
            course: None,
            pending_aim: None,
            crossing: None,
            needs_path: false,
            is_off_path: false,
            closest: f64::INFINITY,
            stalled: 0.0,
            squeeze: 0.0,
        }
    }

    /// Its id in its crowd.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// What it was added with, and its speed now.
    pub fn settings(&self) -> AgentSettings {
        self.settings
    }

    /// Its feet, on the ground or a floor, in metres.
    pub fn position(&self) -> [f64; 3] {
        [self.position.x, self.height, self.position.y]
    }

    /// Where it stands, as `[x, z]`.
    pub fn on_map(&self) -> [f64; 2] {
        self.position.into()
    }

    /// Along x and z, in metres a second.
    pub fn velocity(&self) -> [f64; 2] {
        self.velocity.into()
    }

    /// What it is doing.
    pub fn state(&self) -> AgentState {
        self.state
    }

    /// The corners that it has yet to pass, as `[x, z]`, and the end of its path.
    pub fn path(&self) -> &[[f64; 2]] {
        self.course.as_ref().map_or(&[], |course| &course.corners[course.next..])
    }

    /// The link that it is on, while it is [`AgentState::OnLink`].
    pub fn crossing(&self) -> Option<&Crossing> {
        self.crossing.as_deref()
    }

    pub(crate) fn place(&self) -> Aim {
        self.position().into()
    }

    /// The next link on its path.
    pub(super) fn next_link(&self) -> Option<&PathLink> {
        let course = self.course.as_ref()?;
        course.outcome.links.iter().find(|link| link.corner >= course.next)
    }

    /// Its path, up to that link.
    pub(super) fn walk(&self) -> &[[f64; 2]] {
        let passed = self.course.as_ref().map_or(0, |course| course.next);
        self.next_link().map_or(self.path(), |link| &self.path()[..link.corner - passed])
    }

    pub(super) fn is_on_partial_path(&self) -> bool {
        self.course.as_ref().is_some_and(|course| course.outcome.status == PathStatus::Partial)
    }

    /// Whether the path that it is on ends at its target.
    pub(crate) fn can_arrive(&self) -> bool {
        self.course.as_ref().is_some_and(|course| {
            let ends_there = |end: &DVec2| {
                end.distance(course.aim.on_map()) <= self.settings.walker.margin() + 0.01
            };
            course.outcome.status == PathStatus::Found
                && course.outcome.corners.last().is_some_and(ends_there)
        })
    }

    pub(super) fn radius(&self) -> f64 {
        self.settings.walker.radius
    }

    pub(super) fn take_course(&mut self, aim: Aim, outcome: Outcome) {
        let (next, was_off_path) =
            (self.corners_behind(&outcome), std::mem::take(&mut self.is_off_path));
        let ahead = outcome.corners.get(next + 1..).unwrap_or_default();
        let goes_nowhere = outcome.links.is_empty()
            && ahead.iter().all(|corner| corner.distance(self.position) < LEAST_WALK);
        // The same path again must not reset its progress, or it would never give up or get out of
        // a jam.
        if let Some(course) = &mut self.course
            && (self.state, course.aim, was_off_path) == (AgentState::Moving, aim, false)
            && course.corners.len() - course.next == ahead.len()
            && course.outcome.corners.ends_with(ahead)
            && !outcome.corners.is_empty()
            && course.outcome.links.is_empty()
            && outcome.links.is_empty()
        {
            let passed = outcome.corners[1..=next].iter().map(DVec2::to_array);
            course.corners.splice(..course.next, passed);
            return (*course.outcome, course.next) = (outcome, next);
        }
        let corners = outcome.corners.iter().skip(1).map(DVec2::to_array).collect();
        self.course = Some(Course { aim, outcome: Box::new(outcome), corners, next });
        (self.closest, self.stalled) = (f64::INFINITY, 0.0);
        match self.state {
            AgentState::OffMesh | AgentState::OnLink => {}
            AgentState::Blocked if goes_nowhere => self.end_course(),
            _ => self.state = AgentState::Moving,
        }
    }

    /// How many corners of a new path it has passed while that was being planned.
    fn corners_behind(&self, outcome: &Outcome) -> usize {
        let Some(start) = outcome.corners.first() else { return 0 };
        // A later leg that is near only across a wall starts much farther along than it has come.
        let (mut left, mut nearest) = (2.0 * start.distance(self.position), (f64::INFINITY, 0));
        let walked = outcome.links.first().map_or(usize::MAX, |link| link.corner);
        for (passed, leg) in outcome.corners.windows(2).enumerate().take(walked) {
            let gap = closest_on_segment(leg[0], leg[1], self.position).distance(self.position);
            if gap < nearest.0 {
                nearest = (gap, passed);
            }
            left -= leg[0].distance(leg[1]);
            if left <= 0.0 {
                break;
            }
        }
        nearest.1
    }

    /// The point `distance` metres along its path, and the corners that come before that.
    pub(super) fn ahead(&self, mut distance: f64) -> (DVec2, usize) {
        let mut point = self.position;
        for (passed, &corner) in self.walk().iter().enumerate() {
            let piece = point.distance(corner.into());
            if piece > distance {
                return (point + (DVec2::from(corner) - point) * (distance / piece), passed);
            }
            (point, distance) = (corner.into(), distance - piece);
        }
        (point, self.walk().len())
    }

    pub(super) fn pass_corners(&mut self, count: usize) {
        if let Some(course) = self.course.as_mut().filter(|_| count > 0) {
            course.next = (course.next + count).min(course.corners.len());
            self.closest = f64::INFINITY;
        }
    }

    /// Puts another point in place of its next corner.
    pub(super) fn cut_corner(&mut self, point: DVec2) {
        if let Some(course) = &mut self.course {
            (course.corners[course.next], self.closest) = (point.into(), f64::INFINITY);
        }
    }

    pub(super) fn end_course(&mut self) {
        self.pass_corners(self.path().len());
        if let Some(course) = &mut self.course {
            course.outcome.links.clear();
        }
        self.state = match self.can_arrive() {
            true => AgentState::Arrived,
            false if self.is_on_partial_path() => AgentState::Planning,
            false => AgentState::Blocked,
        };
    }

    /// Updates the time for which it has come no nearer to its next corner.
    pub(super) fn track_progress(&mut self, seconds: f64) {
        let left = self
            .path()
            .first()
            .filter(|_| self.state == AgentState::Moving && self.settings.speed > 0.0);
        match left.map(|&corner| self.position.distance(corner.into())) {
            Some(left) if left > self.closest - 0.25 * self.settings.speed => {
                self.stalled += seconds
            }
            left => (self.closest, self.stalled) = (left.unwrap_or(f64::INFINITY), 0.0),
        }
        let rate = if self.stalled > PATIENCE { 0.5 } else { -0.25 };
        self.squeeze = (self.squeeze + rate * seconds).clamp(0.0, 1.0);
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, state, .. } = self;
        out.debug_struct("Agent")
            .field("id", id)
            .field("position", &self.position())
            .field("state", state)
            .finish_non_exhaustive()
    }
}
