//! Digging and filling in three dimensions, and asking what is there.

use godot::prelude::*;
use terrane::Edit;

use super::convert::{named, parts, quaternion, text};
use crate::terrain::Terrane3D;

#[godot_api(secondary)]
impl Terrane3D {
    /// The y of the first ground at or under `position` that faces up: the floor of a tunnel, the top of an arch,
    /// or the open ground. It is NAN if there is none, as deep in rock.
    #[func]
    fn get_floor(&self, position: Vector3) -> f64 {
        self.ask(|world, origin| Ok(world.floor(origin.to_world(position))?)).unwrap_or(f64::NAN)
    }

    /// Whether `position` is inside the ground, with its tunnels, arches and caves. Props and structures do not
    /// count.
    #[func]
    fn is_solid(&self, position: Vector3) -> bool {
        self.ask(|world, origin| Ok(world.is_solid(origin.to_world(position))?))
    }

    /// The name of what the ground is made of at `position`. It is empty in the air. For the surface, see
    /// [method get_ground].
    #[func]
    fn get_material_at(&self, position: Vector3) -> String {
        self.ask(|world, origin| {
            Ok(text(world.material_at(origin.to_world(position))?.map(|own| &own.name)))
        })
    }

    /// Takes away the ground that a ball sweeps between two points, which may be the same. The report's `removed`
    /// says what was dug: see [method apply_edit].
    #[func]
    fn dig(&mut self, from: Vector3, to: Vector3, radius: f64) -> VarDictionary {
        self.edit_with(|origin| {
            let to = (to != from).then(|| origin.to_world(to));
            Ok(Edit::Dig { from: origin.to_world(from), to, radius })
        })
    }

    /// Makes solid what a ball sweeps between two points, as for an arch. By default it is of `rock`.
    #[func]
    fn fill(
        &mut self,
        from: Vector3,
        to: Vector3,
        radius: f64,
        #[opt(default = "")] material: GString,
    ) -> VarDictionary {
        self.edit_with(|origin| {
            let to = (to != from).then(|| origin.to_world(to));
            Ok(Edit::Fill { from: origin.to_world(from), to, radius, material: named(&material) })
        })
    }

    /// Takes away a box of ground around `center`, as for a cellar.
    #[func]
    fn dig_box(
        &mut self,
        center: Vector3,
        size: Vector3,
        #[opt(default = Quaternion::IDENTITY)] rotation: Quaternion,
    ) -> VarDictionary {
        let (size, rotation) = (parts(size), Some(quaternion(rotation)));
        self.edit_with(|origin| Ok(Edit::DigBox { at: origin.to_world(center), size, rotation }))
    }

    /// Makes a box around `center` solid. By default it is of `rock`.
    #[func]
    fn fill_box(
        &mut self,
        center: Vector3,
        size: Vector3,
        #[opt(default = Quaternion::IDENTITY)] rotation: Quaternion,
        #[opt(default = "")] material: GString,
    ) -> VarDictionary {
        let (size, rotation, material) =
            (parts(size), Some(quaternion(rotation)), named(&material));
        self.edit_with(|origin| {
            Ok(Edit::FillBox { at: origin.to_world(center), size, rotation, material })
        })
    }

    /// Rounds off what was dug or filled within a ball, and the walls of caves. `strength` is from 0 to 1.
    #[func]
    fn smooth_volume(
        &mut self,
        at: Vector3,
        radius: f64,
        #[opt(default = 1.0)] strength: f64,
    ) -> VarDictionary {
        self.edit_with(|origin| {
            Ok(Edit::SmoothVolume { at: origin.to_world(at), radius, strength })
        })
    }
}
