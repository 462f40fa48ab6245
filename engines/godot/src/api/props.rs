//! Finding, adding and removing props.

use godot::prelude::*;
use terrane::{Edit, NewProp, Prop, World};

use super::convert::{named, nearest_first, numbered, quaternion, strings, whole};
use crate::origin::Origin;
use crate::terrain::Terrane3D;

#[godot_api(secondary)]
impl Terrane3D {
    /// The names of the world's kinds of prop, such as `pine` and `rock`.
    #[func]
    fn get_prop_kinds(&self) -> PackedStringArray {
        self.ask(|world, _| Ok(strings(world.prop_kinds().iter().map(|kind| &kind.name))))
    }

    /// The prop with this id: its `id`, `kind`, `variant`, the `position` of its foot, its `transform`, its `height`,
    /// and the `radius` that blocks. It is empty if the prop was removed.
    #[func]
    fn get_prop(&self, id: GString) -> VarDictionary {
        self.ask(|world, origin| {
            let prop = world.prop(id.to_string().parse()?)?;
            Ok(prop.map(|own| prop_record(world, origin, &own)).unwrap_or_default())
        })
    }

    /// The props within `radius` of `center` as seen from above, loaded or not, nearest first. They are of one kind
    /// or of all, and each is as [method get_prop] gives it.
    #[func]
    fn get_props(
        &self,
        center: Vector3,
        radius: f64,
        #[opt(default = "")] kind: GString,
    ) -> Array<VarDictionary> {
        self.ask(|world, origin| {
            let mut all =
                world.props(origin.square_of(center, radius)?, named(&kind).as_deref())?;
            let [x, z] = origin.on_map(center);
            all.retain(|own| (own.position[0] - x).hypot(own.position[2] - z) <= radius);
            let sorted = nearest_first(all, [x, z], |own| [own.position]);
            Ok(sorted.map(|own| prop_record(world, origin, &own)).collect())
        })
    }

    /// The first that [method get_props] would give, found more quickly. `reach` is at most 10 km.
    #[func]
    fn get_nearest_prop(
        &self,
        position: Vector3,
        reach: f64,
        #[opt(default = "")] kind: GString,
    ) -> VarDictionary {
        self.ask(|world, origin| {
            let prop =
                world.nearest_prop(origin.on_map(position), reach, named(&kind).as_deref())?;
            Ok(prop.map(|own| prop_record(world, origin, &own)).unwrap_or_default())
        })
    }

    /// Stands one of [method get_prop_kinds] on the ground. The report has its `id`. With a `number`, below 2²⁹, that
    /// id does not depend on earlier edits, so a client can predict it.
    #[func]
    fn add_prop(
        &mut self,
        kind: GString,
        at: Vector3,
        #[opt(default = Quaternion::IDENTITY)] rotation: Quaternion,
        #[opt(default = 1.0)] scale: f64,
        #[opt(default = 0)] variant: i64,
        #[opt(default = -1)] number: i64,
    ) -> VarDictionary {
        self.edit_with(|origin| {
            let mut prop = NewProp::new(&kind.to_string(), origin.on_map(at));
            (prop.scale, prop.rotation) = (scale as f32, quaternion(rotation));
            prop.variant = whole("the variant", variant)?;
            Ok(match numbered("the prop's number", number)? {
                Some(number) => Edit::AddNumberedProp { prop, number },
                None => Edit::AddProp(prop),
            })
        })
    }

    /// Removes a prop and its data.
    #[func]
    fn remove_prop(&mut self, id: GString) -> VarDictionary {
        self.edit_with(|_| Ok(Edit::RemoveProp(id.to_string().parse()?)))
    }

    /// Brings back one of the recipe's props that was removed.
    #[func]
    fn restore_prop(&mut self, id: GString) -> VarDictionary {
        self.edit_with(|_| Ok(Edit::RestoreProp(id.to_string().parse()?)))
    }
}

pub(super) fn prop_record(world: &World, origin: Origin, prop: &Prop) -> VarDictionary {
    let (kind, scale) = (&world.prop_kinds()[prop.kind], f64::from(prop.scale));
    record! {
        "id" => prop.id.to_string(),
        "kind" => kind.name,
        "variant" => prop.variant,
        "position" => origin.to_local(prop.position),
        "transform" => origin.transform_of(prop.position, prop.rotation, [prop.scale; 3]),
        "height" => (kind.height * scale),
        "radius" => (kind.footprint * scale),
    }
}
