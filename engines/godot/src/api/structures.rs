//! Placing and finding structures.

use godot::prelude::*;
use terrane::{Edit, NewStructure, Structure};

use super::convert::{chosen, nearest_first, rotation_and_scale};
use crate::origin::Origin;
use crate::terrain::Terrane3D;

#[godot_api(secondary)]
impl Terrane3D {
    /// Places an instance of a model, for rays, bodies and paths. The model is one from [method add_model], or `box`,
    /// a cube of 1 m that stands on its origin. Unless it is `walkable`, it only blocks walkers. It neither levels
    /// the ground nor clears props.
    ///
    /// The report has its `id`, which is `number` unless that is 0, and is the same on every machine.
    #[func]
    fn add_structure(
        &mut self,
        model: GString,
        transform: Transform3D,
        #[opt(default = true)] walkable: bool,
        #[opt(default = 0)] number: i64,
    ) -> VarDictionary {
        self.edit_with(|origin| {
            let mut new = NewStructure::new(&model.to_string(), origin.to_world(transform.origin));
            (new.rotation, new.scale) = rotation_and_scale(transform.basis)?;
            (new.walkable, new.id) = (walkable, chosen(number)?);
            Ok(Edit::AddStructure(new))
        })
    }

    /// Moves and turns a structure that an edit placed, with its data. It keeps its scale.
    #[func]
    fn move_structure(&mut self, id: GString, transform: Transform3D) -> VarDictionary {
        self.edit_with(|origin| {
            Ok(Edit::MoveStructure {
                id: id.to_string().parse()?,
                position: origin.to_world(transform.origin),
                rotation: Some(rotation_and_scale(transform.basis)?.0),
            })
        })
    }

    /// Removes a structure and its data. It may be one of the recipe's bridges or buildings.
    #[func]
    fn remove_structure(&mut self, id: GString) -> VarDictionary {
        self.edit_with(|_| Ok(Edit::RemoveStructure(id.to_string().parse()?)))
    }

    /// The structure with this id: its `id`, the name of its `model`, its `position`, `transform` and `aabb`, and
    /// whether it is `walkable`. It is empty if the structure was removed.
    #[func]
    fn get_structure(&self, id: GString) -> VarDictionary {
        self.ask(|world, origin| {
            let found = world.structure(id.to_string().parse()?)?;
            Ok(found.map(|own| structure_record(origin, &own)).unwrap_or_default())
        })
    }

    /// The structures that come within `radius` of `center` along x and z, nearest first, with the recipe's bridges
    /// and buildings. Each is as [method get_structure] gives it.
    #[func]
    fn get_structures(&self, center: Vector3, radius: f64) -> Array<VarDictionary> {
        self.ask(|world, origin| {
            let all = world.structures(origin.square_of(center, radius)?)?;
            let sorted = nearest_first(all, origin.on_map(center), |own| [own.position]);
            Ok(sorted.map(|own| structure_record(origin, &own)).collect())
        })
    }
}

fn structure_record(origin: Origin, own: &Structure) -> VarDictionary {
    let [least, greatest] = own.bounds.map(|corner| origin.to_local(corner));
    record! {
        "id" => own.id.to_string(),
        "model" => (&*own.model_name),
        "position" => origin.to_local(own.position),
        "transform" => origin.transform_of(own.position, own.rotation, own.scale),
        "aabb" => Aabb::new(least, greatest - least),
        "walkable" => own.walkable,
    }
}
