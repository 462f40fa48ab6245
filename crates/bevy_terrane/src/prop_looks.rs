//! The models and materials of props.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::schedule::TerraneSystems;
use crate::terrain::{Request, Terrain};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, follow_prop_looks.in_set(TerraneSystems::Edit));
}

/// The game's own models for kinds of prop, by name. Put it beside a [`Terrain`]. Other kinds keep
/// their built-in models.
#[derive(Component, Clone, Debug, Default)]
pub struct PropLooks(pub(crate) HashMap<String, Vec<PropLook>>);

impl PropLooks {
    /// Gives a kind a look for each variant, in turn. With none, its entities have no mesh, and
    /// you can give them a whole scene in an observer of `On<Add, TerrainProp>`.
    pub fn with(mut self, kind: &str, variants: impl IntoIterator<Item = PropLook>) -> Self {
        self.0.insert(kind.into(), variants.into_iter().collect());
        self
    }
}

/// A model of a prop of scale 1, in metres, with its foot at the origin.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PropLook {
    /// Its shape.
    pub mesh: Handle<Mesh>,
    /// A simpler one; see [`TerrainSettings::distant_props`](crate::TerrainSettings::distant_props).
    pub distant_mesh: Option<Handle<Mesh>>,
    /// Of both.
    pub material: Handle<StandardMaterial>,
}

impl PropLook {
    /// A look that is the same at any distance.
    pub fn new(mesh: Handle<Mesh>, material: Handle<StandardMaterial>) -> Self {
        Self { mesh, distant_mesh: None, material }
    }
}

fn follow_prop_looks(
    mut terrains: Query<(Entity, &mut Terrain, Option<Ref<PropLooks>>)>,
    mut removed: RemovedComponents<PropLooks>,
) {
    let removed: Vec<Entity> = removed.read().collect();
    for (entity, mut terrain, looks) in &mut terrains {
        let has_changed = looks.map_or(removed.contains(&entity), |looks| looks.is_changed());
        if has_changed && terrain.world.is_some() {
            terrain.request.get_or_insert(Request::Restream);
        }
    }
}
