//! Fragments for scripts.

use godot::classes::RigidBody2D;
use godot::prelude::*;
use terrane::side::{Edit, FragmentId};

use super::Terrane2D;
use super::bodies::Push;
use super::edits::{SOOT, by_material, scorch_of};
use super::shape::{TerraneShape2D, on_map};
use super::space::transform_of;
use crate::report::log;

#[godot_api(secondary)]
impl Terrane2D {
    /// The ids of the pieces that are loose, oldest first. They are the same on every machine.
    #[func]
    fn get_fragments(&mut self) -> PackedInt64Array {
        self.query(|map, _| Ok(map.fragments().map(|own| own.id().0.cast_signed()).collect()))
            .unwrap_or_default()
    }

    /// A fragment's global `transform`, its `mass`, its pixels by material as `materials`, and the id of the `parent`
    /// that it broke from, or 0.
    #[func]
    fn get_fragment(&mut self, id: i64) -> VarDictionary {
        self.query(|map, space| {
            let fragment = map.fragment(id_of(id))?;
            Ok(vdict! {
                "transform" => space.to_global * transform_of(map, fragment.pose()),
                "mass" => fragment.mass().mass,
                "materials" => &by_material(map, &fragment.material_counts()),
                "parent" => fragment.parent().map_or(0, |own| own.0.cast_signed()),
            })
        })
        .unwrap_or_default()
    }

    /// A fragment's body, or null before [signal fragment_added]. Its meta `fragment` is the id. A body that you freeze
    /// does not merge, and one that you free is discarded.
    #[func]
    fn get_fragment_body(&self, id: i64) -> Option<Gd<RigidBody2D>> {
        self.bodies.node(id_of(id))
    }

    /// Pushes the fragments within `radius` away, in the next physics frame. They gain `speed` at the center, fading
    /// to nothing.
    #[func]
    pub(super) fn push_fragments(&mut self, center: Vector2, radius: f64, speed: f64) {
        let (radius, speed) = (radius as f32, speed as f32);
        if !(center.is_finite() && (0.0..f32::MAX).contains(&radius) && speed.abs() <= 1e6) {
            log("a push needs a finite center, a radius from 0 up, and a speed of at most 1000000");
        } else if self.simulate && self.collision_enabled && self.base().is_inside_tree() {
            self.bodies.push(Push { centre: center, radius, speed });
        }
    }

    /// Carves one fragment, and neither the ground nor the others. See [method carve].
    #[func]
    fn carve_fragment(
        &mut self,
        id: i64,
        shape: Option<Gd<TerraneShape2D>>,
        #[opt(default = 0)] scorch: i64,
        #[opt(default = SOOT)] scorch_color: Color,
    ) -> VarDictionary {
        self.edit_with(|map, space| {
            let (fragment, shape) = (id_of(id), on_map(shape, space)?);
            let placement = map.placement(map.fragment(fragment)?.pose());
            let scorch = scorch_of(scorch, scorch_color)?;
            Ok(vec![Edit::CarveFragment { fragment, placement, shape, scorch }])
        })
    }

    /// Makes a fragment part of the ground, where it is now.
    #[func]
    fn merge_fragment(&mut self, id: i64) -> VarDictionary {
        self.edit_with(|map, _| {
            let placement = map.placement(map.fragment(id_of(id))?.pose());
            Ok(vec![Edit::Merge { fragment: id_of(id), placement }])
        })
    }

    /// Removes a fragment.
    #[func]
    fn discard_fragment(&mut self, id: i64) -> VarDictionary {
        self.edit_with(|_, _| Ok(vec![Edit::Discard { fragment: id_of(id) }]))
    }
}

fn id_of(id: i64) -> FragmentId {
    FragmentId(id.cast_unsigned())
}
