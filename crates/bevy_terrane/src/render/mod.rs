//! Materials for the ground, water and props.

mod detail;
mod drape;
mod layers;
mod look;
mod material;
mod wardrobe;

use bevy::asset::embedded_asset;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::shader::load_shader_library;

pub use look::{Drape, GroundTexture, TerrainLook};

use self::material::{GroundMaterial, WaterMaterial};
use crate::opening::Request;
use crate::{Terrain, TerrainChunk, TerrainWater, TerraneSystems};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, follow_prop_looks.in_set(TerraneSystems::Edit));
    // A server may be built with the same features as its game.
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    load_shader_library!(app, "morph.wgsl");
    embedded_asset!(app, "ground.wgsl");
    embedded_asset!(app, "prepass.wgsl");
    embedded_asset!(app, "water.wgsl");
    app.add_plugins((
        MaterialPlugin::<GroundMaterial>::default(),
        MaterialPlugin::<WaterMaterial>::default(),
    ))
    .init_resource::<Materials>()
    .register_required_components::<Terrain, TerrainLook>()
    .add_systems(PostUpdate, look::follow_look.in_set(TerraneSystems::Dress))
    .add_observer(|add: On<Add, TerrainChunk>, all: Res<Materials>, mut commands: Commands| {
        commands.entity(add.entity).insert_if_new(MeshMaterial3d(all.ground.clone()));
    })
    .add_observer(
        |add: On<Add, TerrainWater>, all: Res<Materials>, mut commands: Commands| {
            commands.entity(add.entity).insert(MeshMaterial3d(all.water.clone()));
        },
    );
}

/// One of each, so that all chunks are drawn in one batch.
#[derive(Resource)]
pub(crate) struct Materials {
    ground: Handle<GroundMaterial>,
    water: Handle<WaterMaterial>,
    pub props: Handle<StandardMaterial>,
}

impl FromWorld for Materials {
    fn from_world(ecs: &mut World) -> Self {
        Self {
            ground: ecs.add_asset(GroundMaterial::default()),
            water: ecs.add_asset(WaterMaterial::default()),
            props: ecs.add_asset(StandardMaterial {
                perceptual_roughness: 1.0,
                reflectance: 0.1,
                ..default()
            }),
        }
    }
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
