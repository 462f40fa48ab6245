//! An entity for each site and each bridge that is in range.

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{Bridge, Site};

use super::frame::{Frame, visibility};
use super::models::PropMaterial;
use crate::parts::TerrainBridge;
use crate::vertices::flat_shaded;

/// A village, a camp or another site, within the stream's `site_range`. It stands at the site's
/// middle and faces its heading. Spawn buildings as its children in an observer of
/// `On<Add, TerrainSite>`, and they go when it does.
#[derive(Component, Clone, Debug, Deref)]
pub struct TerrainSite(Site);

#[derive(Default)]
pub(super) struct Sites {
    /// By the id of a site or a bridge.
    entities: FxHashMap<String, Entity>,
    is_revealed: bool,
}

impl Sites {
    pub fn add_site(&mut self, site: Site, frame: &mut Frame) {
        let (position, transform) = frame.place(site.position);
        let turned = transform.with_rotation(Quat::from_array(site.rotation()));
        self.add(site.id.clone(), (position, turned, TerrainSite(site)), frame);
    }

    pub fn add_bridge(&mut self, bridge: Bridge, frame: &mut Frame) {
        let (id, place) = (bridge.id.clone(), frame.place(bridge.ends[0]));
        #[cfg(feature = "render")]
        if let Some(look) = crate::render::styled_bridge(frame.ecs, &bridge) {
            return self.add(id, (place, look, TerrainBridge(bridge)), frame);
        }
        let look =
            (Mesh3d(frame.ecs.add_asset(flat_shaded(&bridge.mesh()))), PropMaterial::default());
        self.add(id, (place, look, TerrainBridge(bridge)), frame);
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
