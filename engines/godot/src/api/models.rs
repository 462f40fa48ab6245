//! The meshes that structures are instances of. Godot's front faces are clockwise, and the library's are not.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, BaseMaterial3D, Mesh};
use godot::obj::IndexEnum;
use godot::prelude::*;
use terrane::{Edit, Model};

use super::convert::{colour, strings};
use super::files;
use crate::report::Outcome;
use crate::terrain::Terrane3D;

/// In sRGB, for a surface with no colour among those that have one.
const PLAIN: [u8; 3] = [200; 3];

#[godot_api(secondary)]
impl Terrane3D {
    /// Gives a name to the triangles of `mesh` and the albedo colours of its materials, for [method add_structure].
    /// Use a simple mesh that is made for collision: the limit is 100,000 triangles. Saves and regions hold it.
    #[func]
    fn add_model(&mut self, name: GString, mesh: Option<Gd<Mesh>>) -> VarDictionary {
        self.edit_with(|_| {
            let model = model_of(&mesh.ok_or("the model's mesh is null")?)?;
            Ok(Edit::AddModel { name: name.to_string(), model })
        })
    }

    /// The same from an `.obj`, `.glb` or `.gltf` file that Godot has not imported, such as a player's.
    #[func]
    fn add_model_file(&mut self, name: GString, path: GString) -> VarDictionary {
        self.edit_with(|_| {
            let model = match files::on_disk(&path).ok().filter(|own| own.exists()) {
                Some(file) => Model::from_file(file)?,
                None => Model::from_bytes(path.to_string(), files::read(&path)?.as_slice())?,
            };
            Ok(Edit::AddModel { name: name.to_string(), model })
        })
    }

    /// The same with a sample house of 12 by 8 m. Its door and a balcony face +Z, and stairs lead to its upper floor,
    /// which is 3.2 m up. Put its origin on the ground: its footing goes 2 m deeper.
    #[func]
    fn add_model_house(&mut self, name: GString) -> VarDictionary {
        self.edit_with(|_| Ok(Edit::AddModel { name: name.to_string(), model: Model::house() }))
    }

    /// The same with a sample footbridge, 3 m wide and 4 to 200 m long. It runs along x, with its origin halfway
    /// between its ends, and arches by a sixteenth of its length.
    #[func]
    fn add_model_footbridge(&mut self, name: GString, length: f32) -> VarDictionary {
        self.edit_with(|_| {
            if !(4.0..=200.0).contains(&length) {
                return Err(format!("the footbridge's length is {length}; use 4 to 200 m").into());
            }
            Ok(Edit::AddModel { name: name.to_string(), model: Model::footbridge(length) })
        })
    }

    /// The names that [method add_structure] takes.
    #[func]
    fn get_model_names(&self) -> PackedStringArray {
        self.ask(|world, _| Ok(strings(world.model_names())))
    }

    /// A model's triangles, as [method Mesh.get_faces] gives them, for a preview. It is empty if none has that name.
    #[func]
    fn get_model_faces(&self, name: GString) -> PackedVector3Array {
        self.ask(|world, _| {
            let Some(model) = world.model(&name.to_string()) else { return Ok(Default::default()) };
            let corners = model.triangles().iter().flat_map(|&[a, b, c]| [a, c, b]);
            Ok(corners.map(|at| Vector3::from_array(model.vertices()[at as usize])).collect())
        })
    }
}

fn model_of(mesh: &Gd<Mesh>) -> Outcome<Model> {
    let (mut vertices, mut triangles, mut colours) = (Vec::new(), Vec::new(), Vec::new());
    let has_triangles = |&surface: &i32| {
        let own = mesh.clone().try_cast::<ArrayMesh>().ok();
        own.is_none_or(|own| own.surface_get_primitive_type(surface) == PrimitiveType::TRIANGLES)
    };
    for surface in (0..mesh.get_surface_count()).filter(has_triangles) {
        let arrays = mesh.surface_get_arrays(surface);
        let array = |which: ArrayType| arrays.get(which.to_index()).unwrap_or_default();
        let points = array(ArrayType::VERTEX).try_to::<PackedVector3Array>().unwrap_or_default();
        let mut corners = array(ArrayType::INDEX).try_to::<PackedInt32Array>().unwrap_or_default();
        if corners.is_empty() {
            corners = (0..points.len() as i32).collect();
        }
        let first = vertices.len() as u32;
        let flipped = corners.as_slice().as_chunks().0.iter().map(|&[a, b, c]| [a, c, b]);
        triangles.extend(flipped.map(|own| own.map(|at| first.saturating_add(at as u32))));
        vertices.extend(points.as_slice().iter().map(|point| point.to_array()));

        let material = mesh.surface_get_material(surface);
        let albedo = material.and_then(|own| own.try_cast::<BaseMaterial3D>().ok());
        colours.resize(triangles.len(), albedo.map(|own| colour(own.get_albedo())).transpose()?);
    }
    let model = Model::new(vertices, triangles)?;
    if colours.iter().all(Option::is_none) {
        return Ok(model);
    }
    Ok(model.with_colours(colours.iter().map(|own| own.map_or(PLAIN, |own| own.0)).collect())?)
}
