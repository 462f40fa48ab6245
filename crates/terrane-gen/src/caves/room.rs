//! Where a cave has room: under enough rock, and clear of water, roads, sites and the world's floor.
//! Places are in metres from the cave's anchor.

use glam::Vec2;
use terrane_base::grid::Rect;

use super::shape::{Floor, Node, ROUGHNESS};
use super::survey::{Survey, spread};
use crate::field::Field;

/// In metres: the least rock over a ceiling and beside a wall, but at the mouth.
const ROOF: f32 = 5.0;
const WALL: f32 = 2.0;
/// In metres. This near to water, a floor is over its level.
const WATERSIDE: f32 = 14.0;
/// In metres: how far a floor is over that level, the sea's and the world's floor.
const CLEARANCE: f32 = 1.5;
/// In metres from a road, a pad or a site.
const VERGE: f32 = 6.0;
/// Rise over run of a floor: 22°.
const STEEPEST: f32 = 0.4;

pub(super) struct Room<'a> {
    pub field: &'a Field,
    pub survey: &'a Survey,
    /// In steps.
    anchor: [i64; 2],
    sea_level: f32,
    /// False only if no road, pad or site is in the survey.
    may_be_built: bool,
}

impl<'a> Room<'a> {
    /// `rect` is the survey's, in steps.
    pub fn new(
        field: &'a Field,
        anchor: [i64; 2],
        rect: &Rect,
        survey: &'a Survey,
        sea_level: f32,
    ) -> Self {
        let may_be_built = field.may_be_cleared(&rect.grown(-((10.0 / field.spacing) as i64)));
        Self { field, survey, anchor, sea_level, may_be_built }
    }

    fn in_steps(&self, at: Vec2) -> [f64; 2] {
        [0, 1].map(|i| self.anchor[i] as f64 + f64::from(at[i]) / self.field.spacing)
    }

    pub fn in_world(&self, at: Vec2) -> [f64; 2] {
        [0, 1].map(|i| self.anchor[i] as f64 * self.field.spacing + f64::from(at[i]))
    }

    /// Whether a section may be at a place, with or without a roof.
    pub fn allows(&self, floor: &Floor, node: &Node) -> bool {
        let (radius, height) = (node.half_width + ROUGHNESS, floor.height(node.at));
        let lowest = height - STEEPEST * radius - CLEARANCE;
        let around = |reach: f32| [node.at - reach, node.at + reach];
        let is_over_floor = |at: Vec2| {
            let least = self.field.underground.floor(self.survey.height(at));
            least.is_none_or(|least| f64::from(floor.height(at) - 2.0 * CLEARANCE) > least)
        };
        let is_built = || self.field.may_be_built_near(self.in_steps(node.at), radius + VERGE);
        self.survey.holds(node.at, radius + WATERSIDE)
            && lowest > self.sea_level
            && floor.steepness(node.at) < STEEPEST
            && self.survey.is_dry(node.at, radius + WATERSIDE, lowest)
            && (!self.field.underground.has_floor()
                || spread(around(radius), 5.0).all(is_over_floor))
            && !(self.may_be_built && is_built())
    }

    /// Whether it is well under the ground.
    pub fn covers(&self, floor: &Floor, node: &Node) -> bool {
        let (reach, top) = (node.half_width + ROUGHNESS + WALL, node.height + ROUGHNESS + ROOF);
        let places = spread([node.at - reach, node.at + reach], 4.5);
        let mut near = places.filter(|at| at.distance_squared(node.at) < 1.3 * reach * reach);
        let height = floor.height(node.at);
        // The floor is worked out only where it could matter.
        near.all(|at| {
            let spare = self.survey.height(at) - top;
            spare > height + reach || spare > floor.height(at)
        })
    }

    pub fn fits(&self, floor: &Floor, node: &Node) -> bool {
        self.covers(floor, node) && self.allows(floor, node)
    }

    /// Whether a mouth may break the ground at a place.
    pub fn may_open(&self, at: Vec2) -> bool {
        !self.field.rasters.is_no_go(self.in_steps(at))
    }
}
