//! The structures as they are now: those that edits placed, and the recipe's bridges and buildings.

use std::sync::{Arc, Mutex};

use glam::Vec3;
use terrane_base::grid::{Area, MAX_COORDINATE, Rect, check_position};
use terrane_base::jobs::lock;
use terrane_base::{Cache, Result};
use terrane_gen::field::Bridge;
use terrane_gen::props::{Plot, Prop, PropKind};
use xxhash_rust::xxh3::xxh3_64;

use super::{Link, Marker, Model, Origin, Structure, StructureId};
use crate::ground::Sampler;
use crate::props::PropIndex;
use crate::sparse::Table;
use crate::sparse::kinds::built::Built;

/// In metres: the side of the squares whose bridges are cached.
const SIDE: f64 = 256.0;
/// In metres: how far a bridge's model stands out of its road's centre line, besides its width.
const BRIDGE_MARGIN: f64 = 4.0;
const CACHE_BYTES: usize = 2 << 20;

pub struct StructureIndex {
    ground: Arc<Sampler>,
    /// `None` if the recipe has no roads between sites.
    bridge_reach: Option<f64>,
    bridges: Mutex<Cache<[i64; 2], Arc<[Structure]>>>,
    buildings: Vec<Building>,
}

/// A kind of prop that is a structure too.
struct Building {
    kind: usize,
    name: String,
    /// One for each variant.
    models: Vec<Model>,
    /// From its foot, in metres at a scale of 1.
    reach: f64,
}

impl StructureIndex {
    /// `road_width` is that of the roads between sites, if there are any.
    pub(crate) fn new(ground: Arc<Sampler>, kinds: &[PropKind], road_width: Option<f64>) -> Self {
        let building = |(kind, own): (usize, &PropKind)| {
            let models =
                Vec::from_iter((0..own.variants).map(|at| Model::of_facets(&own.solid(at))));
            let vertices = models.iter().flat_map(Model::vertices);
            let reach =
                vertices.fold(0.0, |most, &at| Vec3::from(at).as_dvec3().length().max(most));
            Building { kind, name: own.name.clone(), models, reach }
        };
        Self {
            ground,
            bridge_reach: road_width.map(|width| width + BRIDGE_MARGIN),
            bridges: Mutex::new(Cache::new(CACHE_BYTES)),
            buildings: kinds
                .iter()
                .enumerate()
                .filter(|own| own.1.is_structure())
                .map(building)
                .collect(),
        }
    }

    pub(crate) fn table(&self) -> &Table<Built> {
        self.ground.edits.table()
    }

    /// In metres: the farthest that a building reaches from its foot, however it is turned. `None` if there
    /// can be none.
    pub fn building_reach(&self, props: &PropIndex) -> Option<f64> {
        let each =
            self.buildings.iter().map(|own| Some(own.reach * props.largest_scale(own.kind)?));
        each.flatten().reduce(f64::max)
    }

    /// All that reach into `area`, sorted by id.
    pub fn within(&self, props: &PropIndex, area: &Area) -> Result<Vec<Structure>> {
        let mut all = self.table().structures(area);
        self.add_bridges(area, &mut all)?;
        self.add_buildings(props, area, &mut all)?;
        all.sort_by_key(|own| own.id);
        all.dedup_by_key(|own| own.id);
        Ok(all)
    }

    /// The same, but it can pause.
    pub async fn within_in_steps(&self, props: &PropIndex, area: &Area) -> Result<Vec<Structure>> {
        if let Some(reach) = self.bridge_reach {
            let near = Rect::covering(&area.grown(SIDE + reach), self.ground.spacing());
            self.ground.field.plan(&near).await;
        }
        if let Some(reach) = self.building_reach(props) {
            props.plan_buildings(&area.grown(reach)).await?;
        }
        self.within(props, area)
    }

    pub(crate) fn get(&self, props: &PropIndex, id: StructureId) -> Result<Option<Structure>> {
        Ok(match id.origin() {
            Origin::Placed(number) => self.table().structure(number),
            Origin::Building(prop) => props.prop(prop)?.and_then(|prop| self.building(&prop)),
            Origin::Bridge(plot, _) if check_position(&plot.area().min).is_ok() => {
                let mut near = Vec::new();
                self.add_bridges(&plot.area(), &mut near)?;
                near.into_iter().find(|own| own.id == id)
            }
            Origin::Bridge(..) => None,
        })
    }

    fn building(&self, prop: &Prop) -> Option<Structure> {
        let Building { name, models, .. } =
            self.buildings.iter().find(|own| own.kind == prop.kind)?;
        let model = models.get(prop.variant as usize)?.clone();
        let (id, place) =
            (StructureId::from_bits(prop.id.to_bits()), (prop.position, prop.rotation, prop.scale));
        Some(Structure::generated(id, name, model, place))
    }

    pub(crate) fn add_buildings(
        &self,
        props: &PropIndex,
        area: &Area,
        out: &mut Vec<Structure>,
    ) -> Result<()> {
        let Some(reach) = self.building_reach(props) else { return Ok(()) };
        let near = area.grown(reach).overlap(&self.ground.reachable.area(self.ground.spacing()));
        let mut found = Vec::new();
        for plot in near.iter().flat_map(Plot::covering) {
            self.buildings.iter().try_for_each(|own| props.props_on(plot, own.kind, &mut found))?;
        }
        let all = found.iter().filter_map(|prop| self.building(prop));
        out.extend(all.filter(|own| own.area().overlap(area).is_some()));
        Ok(())
    }

    pub(crate) fn has_bridges(&self) -> bool {
        self.bridge_reach.is_some()
    }

    /// One that lies in several squares is added once for each.
    pub(crate) fn add_bridges(&self, area: &Area, out: &mut Vec<Structure>) -> Result<()> {
        let Some(reach) = self.bridge_reach else { return Ok(()) };
        let [[west, north], [east, south]] =
            [area.min, area.max].map(|corner| corner.map(|c| (c / SIDE).floor() as i64));
        for key in (north..=south).flat_map(|z| (west..=east).map(move |x| [x, z])) {
            let cached = lock(&self.bridges).get(&key);
            let bridges = cached.map_or_else(|| self.list_bridges(key, reach), Ok)?;
            let is_here = |own: &&Structure| {
                own.area().overlap(area).is_some() && !self.table().is_removed(own.id)
            };
            out.extend(bridges.iter().filter(is_here).cloned());
        }
        Ok(())
    }

    fn list_bridges(&self, key: [i64; 2], reach: f64) -> Result<Arc<[Structure]>> {
        let square = Area::around(key.map(|c| (c as f64 + 0.5) * SIDE), SIDE / 2.0);
        let near = square.grown(reach).overlap(&Area::around([0.0; 2], MAX_COORDINATE));
        let roads = near.map_or(Ok(Vec::new()), |near| self.ground.field.site_roads(&near))?;
        let mut all = Vec::from_iter(roads.into_iter().flat_map(|road| road.bridges));
        all.retain(|own| {
            let [from, to] = own.ends.map(|[x, _, z]| [x, z]);
            Area::new(from, to).grown(reach).overlap(&square).is_some()
        });
        all.sort_by(|a, b| a.id.cmp(&b.id));
        all.dedup_by(|a, b| a.id == b.id);
        let all: Arc<[Structure]> = all.iter().map(Structure::of_bridge).collect();
        let bytes = all.iter().map(|own| size_of::<Structure>() + own.model.bytes()).sum();
        lock(&self.bridges).put(key, Arc::clone(&all), bytes);
        Ok(all)
    }

    /// False only if nothing that can be walked on reaches into `area`.
    pub fn may_reach(&self, area: &Area) -> bool {
        self.has_bridges() || !self.table().plots_in_use(area).is_empty()
    }

    /// Those that touch `area`, sorted by id.
    pub fn markers(&self, area: &Area) -> Vec<Marker> {
        self.table().markers(area)
    }

    /// Every link that costs less than the distance between its ends, sorted by id.
    pub fn shortcuts(&self) -> Vec<Link> {
        self.table().shortcuts()
    }

    /// Whether a link has an end in `area`.
    pub fn has_link_in(&self, area: &Area) -> bool {
        self.table().has_link_in(area)
    }
}

impl StructureId {
    /// Of one of the recipe's bridges.
    pub fn of(bridge: &Bridge) -> Self {
        Self::of_bridge(Plot::containing(bridge.on_map()), xxh3_64(bridge.id.as_bytes()) as u32)
    }
}

impl Structure {
    fn of_bridge(bridge: &Bridge) -> Self {
        let (model, place) =
            (Model::of_facets(&bridge.mesh()), (bridge.ends[0], [0.0, 0.0, 0.0, 1.0], 1.0));
        Self::generated(StructureId::of(bridge), "bridge", model, place)
    }
}
