//! The project's own textures and scenes.

use glam::Affine3A;
use godot::classes::image::Format;
use godot::classes::{Mesh, MeshInstance3D, Texture2D};
use godot::prelude::*;
use terrane_look::art::{GameTexture, Texels, Texture};

use crate::image;
use crate::report::logged;

/// In texels. Larger textures are shrunk to this.
const MAX_SIDE: u32 = 2048;

/// A repeating texture for one of a terrain's materials.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerraneTexture {
    /// The material's name, such as `grass` or `rock`. A world that has no materials has `ground` and `cliff`.
    #[export]
    material: GString,
    /// Patches, paint and scorch marks tint it. One of over 2048 pixels a side is shrunk.
    #[export]
    albedo: Option<Gd<Texture2D>>,
    /// A normal map with green up, as Godot's materials take.
    #[export]
    normal: Option<Gd<Texture2D>>,
    /// The distance over which it repeats.
    #[export(range = (0.1, 64.0, or_greater, suffix = "m"))]
    #[init(val = 4.0)]
    size: f32,
}

/// Scenes that stand for one kind of prop, or for the structures of one model.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerraneProp {
    /// The name of the kind, such as `pine`, or of the model.
    #[export]
    kind: GString,
    /// A prop's variant picks among them. With none, nothing is drawn.
    #[export]
    scenes: Array<Option<Gd<PackedScene>>>,
    /// Makes a node of each prop, with its scripts, and its id as the metadata `terrane_id`. Otherwise only the
    /// scenes' meshes are drawn, as instances, which suits thousands. Structures are always nodes.
    #[export]
    as_nodes: bool,
}

#[derive(Clone, PartialEq)]
pub struct OwnTexture {
    pub material: String,
    pictures: (Gd<Texture2D>, Option<Gd<Texture2D>>),
    size_bits: u32,
}

#[derive(Clone, PartialEq)]
pub struct OwnProp {
    pub kind: String,
    pub scenes: Vec<Gd<PackedScene>>,
    pub as_nodes: bool,
}

impl TerraneTexture {
    /// `None` until it is filled in.
    pub fn settings(&self) -> Option<OwnTexture> {
        let pictures = (self.albedo.clone()?, self.normal.clone());
        let material = Some(self.material.to_string()).filter(|own| !own.is_empty())?;
        Some(OwnTexture { material, pictures, size_bits: self.size.to_bits() })
    }
}

impl TerraneProp {
    pub fn settings(&self) -> OwnProp {
        let scenes = self.scenes.iter_shared().flatten().collect();
        OwnProp { kind: self.kind.to_string(), scenes, as_nodes: self.as_nodes }
    }
}

impl OwnTexture {
    /// Logs a picture that cannot be read.
    pub fn read(&self) -> Option<GameTexture> {
        let (albedo, normal) = &self.pictures;
        let longest = albedo.get_width().max(albedo.get_height()).max(1).unsigned_abs();
        let side = longest.next_power_of_two().min(MAX_SIDE);
        let read = |picture: &Gd<Texture2D>| {
            let problem =
                || format!("a texture of `{}` has no pixels that can be read", self.material);
            logged(texels(picture, side as i32).ok_or_else(problem))
        };
        let texture = Texture::of_pictures(read(albedo)?, normal.as_ref().and_then(read));
        Some(GameTexture {
            material: self.material.clone(),
            texture,
            size: f32::from_bits(self.size_bits),
        })
    }
}

fn texels(picture: &Gd<Texture2D>, side: i32) -> Option<Texels> {
    let shared = picture.get_image().filter(|own| !own.is_empty())?;
    let mut image = image::converted(&shared, Format::RGBA8)?;
    image.resize(side, side);
    Some(Texels { side: side as usize, rgba: image.get_data().as_slice().as_chunks().0.to_vec() })
}

/// A scene's visible meshes with their materials, each with its place in the scene.
pub fn meshes_of(scene: &Gd<PackedScene>) -> Vec<(Gd<Mesh>, Affine3A)> {
    let mut all = Vec::new();
    if let Some(root) = scene.instantiate() {
        gather(&root, Transform3D::IDENTITY, &mut all);
        root.free();
    }
    all
}

fn gather(node: &Gd<Node>, mut place: Transform3D, all: &mut Vec<(Gd<Mesh>, Affine3A)>) {
    if let Ok(spatial) = node.clone().try_cast::<Node3D>() {
        if !spatial.is_visible() {
            return;
        }
        place = place * spatial.get_transform();
    }
    let drawn = node.clone().try_cast::<MeshInstance3D>().ok();
    if let Some((node, mesh)) = drawn.and_then(|own| own.get_mesh().map(|mesh| (own, mesh))) {
        // A multimesh has only its mesh's own materials.
        let mut mesh = mesh.duplicate_resource();
        for surface in 0..mesh.get_surface_count() {
            mesh.surface_set_material(surface, node.get_active_material(surface).as_ref());
        }
        let [x, y, z] = place.basis.to_cols().map(|own| own.to_array());
        all.push((mesh, Affine3A::from_cols_array_2d(&[x, y, z, place.origin.to_array()])));
    }
    node.get_children().iter_shared().for_each(|child| gather(&child, place, all));
}
