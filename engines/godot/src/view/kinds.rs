//! What draws each kind of prop.

use std::sync::Arc;

use glam::Affine3A;
use godot::classes::Mesh;
use godot::prelude::*;
use terrane::{StreamSettings, World};
use terrane_look::art::KindArt;
use terrane_look::live::{Limits, Scene};

use super::canvas::{Handle, Material};
use super::mesh::MeshData;
use super::own_art::{OwnProp, meshes_of};
use super::shaders::Shaders;

/// The built-in models, and the near and far mesh of each. They are made off the frame.
pub struct Models(Arc<[KindArt]>, Vec<Vec<[MeshData; 2]>>);

impl Models {
    /// `taken` names the kinds that the project draws.
    pub fn new(world: &World, taken: &[String]) -> Self {
        let art = KindArt::all(world, |kind| !taken.contains(&world.prop_kinds()[kind].name));
        let of_kind = |own: &KindArt| {
            own.models
                .iter()
                .map(|own| [&own.near, &own.far].map(|part| MeshData::prop(own, part)))
                .collect()
        };
        let meshes = art.iter().map(of_kind).collect();
        Self(art.into(), meshes)
    }
}

pub enum Kind {
    BuiltIn {
        material: Material,
        /// Near and far, by model. Each is uploaded when it is first needed.
        meshes: Vec<[(MeshData, std::cell::OnceCell<Handle>); 2]>,
        /// In metres: where its far model takes over, and where that ends.
        ranges: [f32; 2],
    },
    /// By variant.
    Meshes(Vec<Vec<(Gd<Mesh>, Affine3A)>>),
    Nodes(Vec<Gd<PackedScene>>),
}

pub struct Kinds {
    pub art: Arc<[KindArt]>,
    pub all: Vec<Kind>,
}

impl Kinds {
    pub fn new(
        (world, Models(art, meshes)): (&World, Models),
        (stream, limits, owns): (&StreamSettings, Limits, &[OwnProp]),
        (shaders, scene): (&Shaders, &mut Scene),
    ) -> Self {
        let each = world.prop_kinds().iter().zip(&*art);
        let ranges = Vec::from_iter(each.map(|own| limits.model_ranges(own, stream, 1.0)));
        scene.set_kinds(&art, &ranges);
        let kind = |(at, meshes): (usize, Vec<[MeshData; 2]>)| match owns
            .iter()
            .find(|own| own.kind == world.prop_kinds()[at].name)
        {
            Some(own) if own.as_nodes => Kind::Nodes(own.scenes.clone()),
            Some(own) => Kind::Meshes(own.scenes.iter().map(meshes_of).collect()),
            None => {
                let material = Material::new(shaders.prop.get_rid());
                material.set("u_kind", at as i32 + 1);
                let meshes =
                    meshes.into_iter().map(|own| own.map(|data| (data, Default::default())));
                Kind::BuiltIn { material, meshes: meshes.collect(), ranges: ranges[at] }
            }
        };
        Self { all: meshes.into_iter().enumerate().map(kind).collect(), art }
    }
}
