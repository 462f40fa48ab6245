//! Rays, which need no collider.

use godot::prelude::*;
use terrane::Ray;

use super::convert::{text, vector};
use crate::terrain::Terrane3D;

#[godot_api(secondary)]
impl Terrane3D {
    /// The first ground, prop or structure between two points, loaded or not. It gives `position`, `normal`,
    /// `distance`, and the ids of the `prop` and the `structure`, which are empty unless it hit one. The recipe's
    /// buildings are both. A miss gives an empty dictionary.
    #[func]
    fn raycast(
        &self,
        from: Vector3,
        to: Vector3,
        #[opt(default = true)] hits_props: bool,
        #[opt(default = true)] hits_structures: bool,
    ) -> VarDictionary {
        self.ask(|world, origin| {
            let [from, to] = [from, to].map(|end| glam::DVec3::from(origin.to_world(end)));
            if from == to {
                return Ok(VarDictionary::new());
            }
            let mut ray = Ray::new(from.into(), (to - from).into(), from.distance(to));
            (ray.hits_props, ray.hits_structures) = (hits_props, hits_structures);
            let hit = world.raycast(&ray)?.map(|hit| {
                record! {
                    "position" => origin.to_local(hit.position),
                    "normal" => vector(hit.normal),
                    "distance" => hit.distance,
                    "prop" => text(hit.prop),
                    "structure" => text(hit.structure),
                }
            });
            Ok(hit.unwrap_or_default())
        })
    }

    /// Whether no ground, prop or structure is between two points. They may lie on the ground.
    #[func]
    fn has_line_of_sight(&self, from: Vector3, to: Vector3) -> bool {
        self.ask(|world, origin| {
            Ok(world.line_of_sight(origin.to_world(from), origin.to_world(to))?)
        })
    }
}
