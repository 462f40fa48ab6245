//! A walker's size and costs, as a resource.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use terrane::nav::{Costs, Navmesh, Walker};

use crate::report::Outcome;

/// Who walks a path: what it fits through, and what it prefers.
///
/// Each different size has its own navmesh, so share a few among your agents. A world takes 64 different walkers.
///
/// A metre costs the product of the factors that apply. Each is from 0.01 to 1000, or INF for never.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerraneWalker {
    /// The distance that it keeps from whatever blocks it, and from other agents.
    #[export(range = (0.0, 8.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.4)]
    radius: f64,
    /// The headroom that it needs.
    #[export(range = (0.2, 16.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.8)]
    height: f64,
    /// How far it steps up or down at a structure's edge. At most half its height.
    #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    step: f64,
    /// The steepest ground that it stands on, in degrees.
    #[export(range = (0.0, 90.0, degrees))]
    #[init(val = 45.0)]
    max_slope: f64,
    /// The deepest water that it wades through.
    #[export(range = (0.0, 8.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    max_depth: f64,
    /// It passes the doors and links that are open to any of these.
    #[export(flags_3d_navigation)]
    #[init(val = 1)]
    groups: u32,
    /// An end of a path that is blocked is moved onto walkable ground by up to this.
    #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 2.0)]
    snap: f64,

    /// The factor on roads and paving, in place of those of the material and the biome, unless it is 1.
    #[export_group(name = "Costs")]
    #[export(range = (0.01, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    road_cost: f64,
    /// The factor in water of any depth.
    #[export(range = (0.01, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    water_cost: f64,
    /// The factor where each of these materials is the strongest.
    #[export]
    material_costs: Dictionary<GString, f64>,
    /// The factor where each of these biomes is the strongest.
    #[export]
    biome_costs: Dictionary<GString, f64>,
    /// The factor in the zones of each of these names. See [method Terrane3D.add_zone].
    #[export]
    zone_costs: Dictionary<GString, f64>,
    /// The factor on ground that is steeper than each of these angles, in degrees. Only the steepest applies.
    #[export]
    slope_costs: Dictionary<f64, f64>,
}

/// A walker as plain values, which fit any navmesh.
#[derive(Clone)]
pub(super) struct Profile {
    walker: Walker,
    costs: Costs,
    pub snap: f64,
}

impl Default for Profile {
    fn default() -> Self {
        Self { walker: Walker::default(), costs: Costs::new(), snap: 2.0 }
    }
}

impl Profile {
    pub fn on(&self, navmesh: &mut Navmesh) -> Outcome<Walker> {
        let mut walker = self.walker;
        // Without costs the search is quicker, and exact.
        if self.costs != Costs::new() {
            walker.costs = Some(navmesh.add_costs(&self.costs)?);
        }
        Ok(walker)
    }
}

impl TerraneWalker {
    fn profile(&self) -> Profile {
        let mut walker = Walker::with_radius(self.radius);
        (walker.height, walker.step, walker.groups) = (self.height, self.step, self.groups);
        (walker.max_slope, walker.max_depth) = (self.max_slope, self.max_depth);
        let mut costs = Costs::new();
        if self.road_cost != 1.0 {
            costs = costs.road(self.road_cost);
        }
        if self.water_cost != 1.0 {
            costs = costs.water(self.water_cost);
        }
        let with = |costs, all: &Dictionary<GString, f64>, add: fn(Costs, &str, f64) -> Costs| {
            all.iter_shared().fold(costs, |own, (name, factor)| add(own, &name.to_string(), factor))
        };
        costs = with(costs, &self.material_costs, Costs::material);
        costs = with(costs, &self.biome_costs, Costs::biome);
        costs = with(costs, &self.zone_costs, Costs::zone);
        costs =
            self.slope_costs.iter_shared().fold(costs, |own, (at, factor)| own.slope(at, factor));
        Profile { walker, costs, snap: self.snap }
    }
}

/// Reads each resource once in a frame, however many agents share it.
pub(super) struct Profiles {
    /// It stands in for null.
    usual: Option<Gd<TerraneWalker>>,
    priced: FxHashMap<Option<InstanceId>, Result<Walker, String>>,
}

impl Profiles {
    pub fn new(usual: Option<Gd<TerraneWalker>>) -> Self {
        Self { usual, priced: FxHashMap::default() }
    }

    pub fn of(&self, resource: Option<&Gd<TerraneWalker>>) -> Profile {
        resource.or(self.usual.as_ref()).map(|own| own.bind().profile()).unwrap_or_default()
    }

    pub fn walker(
        &mut self,
        resource: Option<&Gd<TerraneWalker>>,
        navmesh: &mut Navmesh,
    ) -> Result<Walker, String> {
        let id = resource.map(Gd::instance_id);
        if !self.priced.contains_key(&id) {
            self.priced
                .insert(id, self.of(resource).on(navmesh).map_err(|error| error.to_string()));
        }
        self.priced[&id].clone()
    }
}
