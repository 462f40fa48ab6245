//! An entity for each site and each bridge that is in range.

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{Bridge, Site};

use super::frame::{Frame, visibility};
use super::models::{PropMaterial, built_in_material, flat_shaded};

/// A village, a camp or another site, within the stream's `site_range`. It stands at the site's
/// middle and faces its heading. Spawn buildings as its children in an observer of
/// `On<Add, TerrainSite>`, and they go when it does.
#[derive(Component, Clone, Debug, Deref)]
pub struct TerrainSite(Site);

/// A bridge within the same range, with a built-in mesh. It stands at the first of its `ends`.
#[derive(Component, Clone, Debug, Deref)]
pub struct TerrainBridge(Bridge);

pub(super) struct Sites {
    /// By the id of a site or a bridge.
    entities: FxHashMap<String, Entity>,
    material: PropMaterial,
    is_revealed: bool,
}

impl Sites {
    pub fn new(frame: &Frame) -> Self {
        Self { entities: default(), material: built_in_material(frame), is_revealed: false }
    }

    pub fn add_site(&mut self, site: Site, frame: &mut Frame) {
        let (position, transform) = frame.place(site.position);
        let turned = transform.with_rotation(Quat::from_array(site.rotation()));
        self.add(site.id.clone(), (position, turned, TerrainSite(site)), frame);
    }

    pub fn add_bridge(&mut self, bridge: Bridge, frame: &mut Frame) {
        let mesh = frame.ecs.resource_mut::<Assets<Mesh>>().add(flat_shaded(&bridge.mesh()));
        let look = (frame.place(bridge.ends[0]), Mesh3d(mesh), PropMaterial::clone(&self.material));
        self.add(bridge.id.clone(), (look, TerrainBridge(bridge)), frame);
    }

    fn add(&mut self, id: String, own: impl Bundle, frame: &mut Frame) {
        let entity = frame.ecs.spawn((own, visibility(self.is_revealed), ChildOf(frame.terrain)));
        self.entities.insert(id, entity.id());
    }

    pub fn remove(&mut self, id: &str, frame: &mut Frame) {
        self.entities.remove(id).into_iter().for_each(|entity| frame.retire(entity));
    }

    pub fn reveal(&mut self, frame: &mut Frame) {
        self.is_revealed = true;
        self.entities.values().for_each(|&entity| frame.set(entity, Visibility::Inherited));
    }

    pub fn retire(self, frame: &mut Frame) {
        self.entities.into_values().for_each(|entity| frame.retire(entity));
    }
}
