//! The mesh and material of each kind and variant of prop.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{PropKind, PropMesh};

use super::frame::Frame;

#[cfg(feature = "render")]
pub(super) type PropMaterial = MeshMaterial3d<StandardMaterial>;
#[cfg(not(feature = "render"))]
pub(super) type PropMaterial = ();

pub(super) struct Model {
    near: Handle<Mesh>,
    distant: Handle<Mesh>,
    material: PropMaterial,
}

impl Model {
    pub fn mesh(&self, is_distant: bool) -> Mesh3d {
        Mesh3d(if is_distant { &self.distant } else { &self.near }.clone())
    }

    pub fn bundle(&self, is_distant: bool) -> (Mesh3d, PropMaterial) {
        (self.mesh(is_distant), PropMaterial::clone(&self.material))
    }
}

pub(super) struct Models {
    kinds: Vec<PropKind>,
    /// The game's own, by kind. With an empty list, it draws that kind itself.
    own: FxHashMap<usize, Vec<Model>>,
    /// By kind and variant, made when first needed.
    built_in: FxHashMap<(usize, u32), Model>,
    material: PropMaterial,
}

impl Models {
    pub fn new(world: &terrane::World, frame: &Frame) -> Self {
        let (own, material) = (looks(world, frame), built_in_material(frame));
        Self { kinds: world.prop_kinds().to_vec(), own, built_in: default(), material }
    }

    pub fn height(&self, kind: usize) -> f64 {
        self.kinds[kind].height
    }

    pub fn get(&mut self, kind: usize, variant: u32, ecs: &mut World) -> Option<&Model> {
        if let Some(own) = self.own.get(&kind) {
            return own.get((variant as usize).checked_rem(own.len())?);
        }
        Some(self.built_in.entry((kind, variant)).or_insert_with(|| {
            let (kind, mut assets) = (&self.kinds[kind], ecs.resource_mut::<Assets<Mesh>>());
            Model {
                near: assets.add(flat_shaded(&kind.mesh(variant))),
                distant: assets.add(flat_shaded(&kind.distant_mesh(variant))),
                material: PropMaterial::clone(&self.material),
            }
        }))
    }
}

#[cfg(feature = "render")]
fn looks(world: &terrane::World, frame: &Frame) -> FxHashMap<usize, Vec<Model>> {
    use crate::prop_looks::{PropLook, PropLooks};

    let model = |look: &PropLook| Model {
        near: look.mesh.clone(),
        distant: look.distant_mesh.as_ref().unwrap_or(&look.mesh).clone(),
        material: MeshMaterial3d(look.material.clone()),
    };
    let mut own = FxHashMap::default();
    for (name, looks) in frame.ecs.get::<PropLooks>(frame.terrain).iter().flat_map(|all| &all.0) {
        match world.prop_kinds().iter().position(|kind| kind.name == *name) {
            Some(kind) => drop(own.insert(kind, looks.iter().map(model).collect())),
            None => warn!("`PropLooks` names `{name}`, which is no kind of prop in this world"),
        }
    }
    own
}

#[cfg(feature = "render")]
pub(super) fn built_in_material(frame: &Frame) -> PropMaterial {
    let built_in = frame.ecs.get_resource::<crate::prop_looks::BuiltInMaterial>();
    MeshMaterial3d(built_in.map(|own| own.0.clone()).unwrap_or_default())
}

#[cfg(not(feature = "render"))]
pub(super) fn built_in_material(_: &Frame) -> PropMaterial {}

#[cfg(not(feature = "render"))]
fn looks(_: &terrane::World, _: &Frame) -> FxHashMap<usize, Vec<Model>> {
    default()
}

pub(super) fn flat_shaded(model: &PropMesh) -> Mesh {
    let linear = |&[red, green, blue]: &[u8; 3]| {
        [LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_f32_array(); 3]
    };
    let colours: Vec<[f32; 4]> = model.colours.iter().flat_map(linear).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, model.triangles.as_flattened().to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_computed_flat_normals()
}
