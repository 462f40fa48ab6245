//! The game's bytes on props, structures and the ground.

use godot::prelude::*;
use terrane::{Anchor, Edit, StructureId};

use crate::origin::Origin;
use crate::report::Outcome;
use crate::terrain::Terrane3D;

#[godot_api(secondary)]
impl Terrane3D {
    /// Keeps up to 64 KiB with `anchor`, which is the id of a prop or a structure, or a [Vector3] in a square metre of
    /// ground. Empty `data` takes away what it has. It is an edit, so it is saved, undone and sent like any other, and
    /// the edit that removes its owner reports it in `data_removed`.
    #[func]
    fn attach(&mut self, anchor: Variant, data: PackedByteArray) -> VarDictionary {
        let data = (!data.is_empty()).then(|| data.to_vec());
        self.edit_with(|origin| Ok(Edit::Attach { to: anchor_of(origin, &anchor)?, data }))
    }

    /// What [method attach] left with `anchor`. It is empty if there is nothing.
    #[func]
    fn get_attached(&self, anchor: Variant) -> PackedByteArray {
        self.ask(|world, origin| {
            Ok(world.attached(anchor_of(origin, &anchor)?)?.unwrap_or_default().into())
        })
    }

    /// The anchors that have data, within `radius` of `center` along x and z. Ground is listed by the middle of its
    /// square metre, with a y of 0.
    #[func]
    fn get_anchors(&self, center: Vector3, radius: f64) -> VarArray {
        self.ask(|world, origin| {
            let all = world.anchors(origin.square_of(center, radius)?)?;
            Ok(all.into_iter().map(|anchor| anchor_value(origin, anchor)).collect())
        })
    }
}

fn anchor_of(origin: Origin, anchor: &Variant) -> Outcome<Anchor> {
    match anchor.get_type() {
        VariantType::VECTOR3 => Ok(Anchor::Ground(origin.on_map(anchor.to()))),
        VariantType::STRING | VariantType::STRING_NAME => {
            // A prop's id reads as that of a building.
            let id = anchor.to_string().parse::<StructureId>();
            let id =
                id.map_err(|_| format!("`{anchor}` is not the id of a prop or a structure"))?;
            Ok(id.prop().map_or(Anchor::Structure(id), Anchor::Prop))
        }
        _ => Err(format!("the anchor is {anchor}; use an id's string, or a Vector3").into()),
    }
}

pub(super) fn anchor_value(origin: Origin, anchor: Anchor) -> Variant {
    match anchor {
        Anchor::Prop(id) => id.to_string().to_variant(),
        Anchor::Structure(id) => id.to_string().to_variant(),
        // Its corner could round into the next square.
        Anchor::Ground([x, z]) => origin.to_local([x + 0.5, 0.0, z + 0.5]).to_variant(),
        _ => Variant::nil(),
    }
}
