//! The navmesh and its paths.

mod crowd;
mod mind;

use std::collections::BTreeMap;

use serde::Deserialize;
use terrane::nav::{
    Costs, NavSettings, Navmesh, Obstacle, ObstacleId, Path, PathId, PathQuery, Walker,
};
use wasm_bindgen::prelude::*;

use crate::given::{self, Place, overlay, point, read};
use crate::host::Outcome;
use crate::value::{Js, list, object};
use crate::world::RawWorld;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Settings {
    cache_bytes: Option<usize>,
    search_bytes: Option<usize>,
    exact_range: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct GivenWalker {
    radius: Option<f64>,
    max_slope: Option<f64>,
    max_depth: Option<f64>,
    height: Option<f64>,
    step: Option<f64>,
    groups: Option<u32>,
    costs: Option<GivenCosts>,
}

/// A null is never, since only finite numbers are read.
type Factor = Option<f64>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct GivenCosts {
    materials: BTreeMap<String, Factor>,
    biomes: BTreeMap<String, Factor>,
    zones: BTreeMap<String, Factor>,
    slopes: Vec<(f64, Factor)>,
    #[serde(deserialize_with = "present")]
    road: Option<Factor>,
    #[serde(deserialize_with = "present")]
    water: Option<Factor>,
}

fn present<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Factor>, D::Error> {
    Factor::deserialize(from).map(Some)
}

impl GivenWalker {
    fn on(self, nav: &mut Navmesh) -> terrane::Result<Walker> {
        let mut walker = Walker::default();
        overlay!(walker, self, radius, max_slope, max_depth, height, step, groups);
        let Some(given) = self.costs else { return Ok(walker) };
        let factor = |own: Factor| own.unwrap_or(f64::INFINITY);
        let mut costs = given.road.into_iter().map(factor).fold(Costs::new(), Costs::road);
        costs = given.water.into_iter().map(factor).fold(costs, Costs::water);
        costs =
            given.slopes.into_iter().fold(costs, |all, (angle, own)| all.slope(angle, factor(own)));
        let setters = [Costs::material, Costs::biome, Costs::zone];
        for (named, set) in [given.materials, given.biomes, given.zones].into_iter().zip(setters) {
            costs = named.into_iter().fold(costs, |all, (name, own)| set(all, &name, factor(own)));
        }
        walker.costs = Some(nav.add_costs(&costs)?);
        Ok(walker)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct PathOptions {
    #[serde(default)]
    walker: GivenWalker,
    snap: Option<f64>,
    max_tiles: Option<usize>,
    ahead: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
enum GivenObstacle {
    Circle { centre: [f64; 2], radius: f64 },
    Rectangle { centre: [f64; 2], size: [f64; 2], angle: Option<f64> },
    Polygon { points: Vec<[f64; 2]> },
}

crate::records::records! {
    Path: |own| object! {
        "status": own.status.name(), "corners": own.corners, "length": own.length, "cost": own.cost,
        "approximate": own.approximate, "onward": own.onward,
        "links": list(own.links.iter().map(|leg| object! { "corner": leg.corner, "link": leg.link, "reversed": leg.reversed })),
    };
}

#[wasm_bindgen]
pub struct RawNavmesh(Navmesh);

impl RawNavmesh {
    fn walker(&mut self, value: &JsValue) -> terrane::Result<Walker> {
        read::<GivenWalker>("the walker", value)?.on(&mut self.0)
    }

    fn query(&mut self, ends: [&JsValue; 2], options: &JsValue) -> terrane::Result<PathQuery> {
        let given: PathOptions = read("the options", options)?;
        let (from, to) = (Place::read(ends[0])?.split(), Place::read(ends[1])?.split());
        let mut query = PathQuery::new(from.0, to.0).walked_by(given.walker.on(&mut self.0)?);
        query.heights = [from.1, to.1];
        overlay!(query, given, snap, max_tiles, ahead);
        Ok(query)
    }
}

#[wasm_bindgen]
impl RawNavmesh {
    #[wasm_bindgen(constructor)]
    pub fn new(world: &RawWorld, options: &JsValue) -> Outcome<Self> {
        let given: Settings = read("the options", options)?;
        let mut settings = NavSettings::default();
        overlay!(settings, given, cache_bytes, search_bytes, exact_range);
        Ok(Self(Navmesh::new(&world.0, settings)?))
    }

    pub fn tile_size(&self) -> f64 {
        self.0.tile_size()
    }

    pub fn find_path(&mut self, from: &JsValue, to: &JsValue, options: &JsValue) -> Outcome {
        let query = self.query([from, to], options)?;
        Ok(self.0.find_path(query)?.js())
    }

    pub fn request_path(
        &mut self,
        from: &JsValue,
        to: &JsValue,
        options: &JsValue,
    ) -> Outcome<f64> {
        let query = self.query([from, to], options)?;
        Ok(self.0.request_path(query)?.0 as f64)
    }

    pub fn path(&self, id: f64) -> Outcome {
        Ok(self.0.path(PathId(given::id(id)?))?.js())
    }

    pub fn drop_path(&mut self, id: f64) -> Outcome<()> {
        Ok(self.0.drop_path(PathId(given::id(id)?))?)
    }

    pub fn update(&mut self, budget: f64) -> Outcome {
        Ok(list(self.0.update(given::budget(budget)?).iter().map(|id| id.0)))
    }

    pub fn add_obstacle(&mut self, obstacle: &JsValue) -> Outcome<f64> {
        let obstacle = match read("the obstacle", obstacle)? {
            GivenObstacle::Circle { centre, radius } => Obstacle::circle(centre, radius),
            GivenObstacle::Rectangle { centre, size, angle } => {
                Obstacle::rectangle(centre, size, angle.unwrap_or(0.0))
            }
            GivenObstacle::Polygon { points } => Obstacle::polygon(points),
        };
        Ok(self.0.add_obstacle(obstacle)?.0 as f64)
    }

    pub fn remove_obstacle(&mut self, id: f64) -> Outcome<()> {
        Ok(self.0.remove_obstacle(ObstacleId(given::id(id)?))?)
    }

    pub fn nearest_point(&mut self, place: &JsValue, reach: f64, walker: &JsValue) -> Outcome {
        let walker = self.walker(walker)?;
        let found = match Place::read(place)? {
            Place::Point(own) => self.0.nearest_point(walker, own, reach),
            Place::Position(own) => self.0.nearest_position(walker, own, reach),
        };
        Ok(found?.js())
    }

    pub fn random_point(
        &mut self,
        from: &JsValue,
        reach: f64,
        seed: &JsValue,
        walker: &JsValue,
    ) -> Outcome {
        let walker = self.walker(walker)?;
        Ok(self.0.random_point(walker, point(from)?, reach, read("the seed", seed)?)?.js())
    }

    pub fn walk_straight(&mut self, from: &JsValue, to: &JsValue, walker: &JsValue) -> Outcome {
        let walker = self.walker(walker)?;
        let walk = self.0.walk_straight(walker, point(from)?, point(to)?)?;
        Ok(walk.map(|own| object! { "reached": own.reached, "end": own.end }).js())
    }

    pub fn polygons(
        &mut self,
        area: &JsValue,
        tolerance: Option<f64>,
        walker: &JsValue,
    ) -> Outcome {
        let (walker, area) = (self.walker(walker)?, given::area(area)?);
        let found = match tolerance {
            Some(tolerance) => self.0.polygons_on_ground(walker, area, tolerance),
            None => self.0.polygons(walker, area),
        };
        Ok(found?.js())
    }
}
