//! The library's models of props as Bevy's meshes, and how far each is drawn.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::{Indices, MeshTag, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::PropKind;
use terrane_look::art::{KindArt, Model, Vertex};

use super::layouts;
use super::look::TerrainLook;
use super::material::{Paint, Painted, Prop};
use super::uniform::Scene;
use crate::parts::{TerrainBridge, TerrainProp, TerrainStructure};
use crate::terrain::{TerrainSettings, USUAL_DISTANT_PROPS};
use crate::vertices::{flat_shaded, mesh_of_model};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PropMeshes>().add_observer(restyle);
}

/// What draws a prop, besides its mesh.
pub(crate) type Styled = (MeshMaterial3d<Painted<Prop>>, MeshTag, Aabb, NoAutoAabb);

pub(super) fn mesh(model: &Model, triangles: &[[u32; 3]]) -> Mesh {
    fn each<T>(vertices: &[Vertex], field: impl Fn(&Vertex) -> T) -> Vec<T> {
        vertices.iter().map(field).collect()
    }
    let (used, indices) = model.part(triangles);
    let values = [
        each(&used, |own| own.position).into(),
        each(&used, |own| own.far_position).into(),
        each(&used, |own| own.uv).into(),
        VertexAttributeValues::Snorm8x4(each(&used, |own| own.normal)),
        VertexAttributeValues::Unorm8x4(each(&used, |own| own.colour)),
        VertexAttributeValues::Unorm8x4(each(&used, |own| own.traits)),
    ];
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    let mesh = layouts::PROP
        .into_iter()
        .zip(values)
        .fold(mesh, |mesh, (attribute, own)| mesh.with_inserted_attribute(attribute, own));
    mesh.with_inserted_indices(Indices::U32(indices))
}

/// The models of all of a world's kinds. They are made off the frame.
pub(crate) struct KindMeshes {
    kinds: Vec<PropKind>,
    /// The names of those that the game draws.
    taken: Vec<String>,
    art: Arc<[KindArt]>,
    /// By kind and model: near and far. Each is added to the assets when it is first needed.
    meshes: Vec<Vec<(Option<[Mesh; 2]>, [Handle<Mesh>; 2])>>,
    /// By kind, in metres: where its far model takes over, and where that ends.
    ranges: Vec<[f32; 2]>,
}

impl KindMeshes {
    pub fn new(world: &terrane::World, taken: Vec<String>) -> Self {
        let kinds = world.prop_kinds().to_vec();
        let art = KindArt::all(world, |kind| !taken.contains(&kinds[kind].name));
        let pair = |model: &Model| {
            (Some([&model.near, &model.far].map(|own| mesh(model, own))), default())
        };
        let meshes = art.iter().map(|kind| kind.models.iter().map(pair).collect()).collect();
        Self { kinds, taken, art: art.into(), meshes, ranges: Vec::new() }
    }

    /// Follows the settings, and says whether that changed a range.
    pub fn set_ranges(&mut self, ecs: &World, terrain: Entity, settings: &TerrainSettings) -> bool {
        let quality = ecs.get::<TerrainLook>(terrain).map(|look| look.quality).unwrap_or_default();
        let scale = settings.distant_props as f32 / USUAL_DISTANT_PROPS as f32;
        let range = |kind| quality.limits().model_ranges(kind, &settings.stream, scale);
        let ranges = Vec::from_iter(self.kinds.iter().zip(&*self.art).map(range));
        std::mem::replace(&mut self.ranges, ranges) != self.ranges
    }

    pub fn has_impostor(&self, kind: usize) -> bool {
        self.art[kind].first_impostor.is_some()
    }

    pub fn range(&self, kind: usize) -> [f32; 2] {
        self.ranges[kind]
    }

    /// Makes these the kinds that the shaders, the skins and the forest are for.
    pub fn publish(&self, ecs: &mut World) {
        ecs.resource_mut::<Scene>().set_kinds(&self.art, &self.ranges);
        let mut shared = ecs.resource_mut::<PropMeshes>();
        let layers = |art: &[KindArt]| {
            Vec::from_iter(art.iter().map(|own| (own.first_impostor, own.models.len())))
        };
        let has_moved = layers(&shared.art) != layers(&self.art);
        shared.taken.clone_from(&self.taken);
        if has_moved || shared.kinds != self.kinds {
            (shared.kinds, shared.art, shared.plain) =
                (self.kinds.clone(), Arc::clone(&self.art), default());
            shared.revision += 1;
            shared.numbering += u64::from(has_moved);
        }
    }

    pub fn get(
        &mut self,
        ecs: &mut World,
        kind: usize,
        variant: u32,
        is_far: bool,
    ) -> (Mesh3d, Styled) {
        let (art, models) = (&self.art[kind], &mut self.meshes[kind]);
        let (waiting, handles) = &mut models[variant as usize % art.models.len()];
        if let Some(meshes) = waiting.take() {
            *handles = meshes.map(|mesh| ecs.add_asset(mesh));
        }
        let [min, max] = art.bounds();
        let bounds = Aabb::from_min_max(min.into(), max.into());
        let paint = ecs.resource::<Paint<Prop>>().get(is_far);
        (
            Mesh3d(handles[usize::from(is_far)].clone()),
            (paint, MeshTag(kind as u32 + 1), bounds, NoAutoAabb),
        )
    }
}

/// The kinds that are on screen.
#[derive(Resource, Default)]
pub(crate) struct PropMeshes {
    kinds: Vec<PropKind>,
    /// The names of those that the game draws.
    taken: Vec<String>,
    pub(super) art: Arc<[KindArt]>,
    /// Rises when they change.
    pub(super) revision: u64,
    /// Rises when the numbers of kinds and of impostors come to mean others.
    pub(super) numbering: u64,
    /// By kind and variant.
    plain: FxHashMap<(usize, u32), Handle<Mesh>>,
    /// By the hash of a structure's model. Each lasts as long as an entity has it.
    plain_structures: FxHashMap<u64, AssetId<Mesh>>,
}

/// A prop, a bridge or a structure that a game gives a standard material takes its untextured model.
fn restyle(
    added: On<Insert, MeshMaterial3d<StandardMaterial>>,
    parts: Query<(AnyOf<(&TerrainProp, &TerrainBridge, &TerrainStructure)>, Option<&Mesh3d>)>,
    (mut shared, mut meshes): (ResMut<PropMeshes>, ResMut<Assets<Mesh>>),
    mut commands: Commands,
) {
    let Ok((part, present)) = parts.get(added.entity) else { return };
    let PropMeshes { kinds, taken, plain, plain_structures, .. } = &mut *shared;
    let is_textured = |mesh: &Mesh| mesh.contains_attribute(layouts::PROP[1]);
    // A distant tree has no mesh at all.
    let needs_mesh = present.is_none_or(|own| meshes.get(own).is_some_and(is_textured));
    let mesh = match part {
        _ if !needs_mesh => None,
        (Some(&TerrainProp { kind, variant, .. }), ..) => {
            kinds.get(kind).filter(|own| !taken.contains(&own.name)).map(|own| {
                plain
                    .entry((kind, variant))
                    .or_insert_with(|| meshes.add(flat_shaded(&own.mesh(variant))))
                    .clone()
            })
        }
        (.., Some(structure)) => {
            let hash = structure.model.hash();
            let known = plain_structures.get(&hash).and_then(|&id| meshes.get_strong_handle(id));
            let mesh = known.unwrap_or_else(|| meshes.add(mesh_of_model(&structure.model)));
            plain_structures.insert(hash, mesh.id());
            Some(mesh)
        }
        (_, bridge, _) => bridge.map(|bridge| meshes.add(flat_shaded(&bridge.mesh()))),
    };
    let mut entity = commands.entity(added.entity);
    entity.try_remove::<MeshMaterial3d<Painted<Prop>>>();
    if let Some(mesh) = mesh {
        entity.try_insert(Mesh3d(mesh));
    }
}
