//! Questions about the world, and its ground at a point.

use godot::prelude::*;

use super::convert::{strings, vector};
use crate::terrain::Terrane3D;

#[godot_api(secondary)]
impl Terrane3D {
    /// The y of the top of the ground straight above or below `position`, loaded or not. It is NAN in a hole and
    /// outside a bounded world. Tunnels and arches do not count: see [method get_floor].
    #[func]
    fn get_height(&self, position: Vector3) -> f64 {
        self.ask(|world, origin| Ok(world.height(origin.on_map(position))?)).unwrap_or(f64::NAN)
    }

    /// The unit normal of the top of the ground there, or zero where there is none.
    #[func]
    fn get_normal(&self, position: Vector3) -> Vector3 {
        self.ask(|world, origin| Ok(world.normal(origin.on_map(position))?.map(vector)))
            .unwrap_or_default()
    }

    /// All about the top of the ground there: `position`, `normal`, `slope` in degrees, `water_depth`, the names of
    /// the strongest `biome` and `material`, and `biomes` and `materials` from name to weight. It is empty where
    /// there is no ground.
    #[func]
    fn get_ground(&self, position: Vector3) -> VarDictionary {
        self.ask(|world, origin| {
            let Some(ground) = world.ground(origin.on_map(position))? else {
                return Ok(VarDictionary::new());
            };
            let (biome, biomes) = weights(&ground.biomes, |at| &world.biome_names()[at]);
            let (material, materials) =
                weights(&ground.materials, |at| &world.materials()[at].name);
            Ok(record! {
                "position" => Vector3::new(position.x, ground.height as f32, position.z),
                "normal" => vector(ground.normal),
                "slope" => ground.slope(),
                "water_depth" => ground.water_depth,
                "biome" => biome,
                "biomes" => biomes,
                "material" => material,
                "materials" => materials,
            })
        })
    }

    /// Dry, gentle and open ground near the middle of the world, to put a player on.
    #[func]
    fn get_start(&self) -> Vector3 {
        self.ask(|world, origin| {
            let [x, z] = world.start()?;
            Ok(origin.to_local([x, world.height([x, z])?.unwrap_or_default(), z]))
        })
    }

    /// Where a bounded world has ground, along x and z. An endless one gives a rectangle with no area.
    #[func]
    fn get_bounds(&self) -> Rect2 {
        self.ask(|world, origin| Ok(world.bounds().map(|area| origin.rect_of(area))))
            .unwrap_or_default()
    }

    /// The metres between the ground's finest samples.
    #[func]
    fn get_spacing(&self) -> f64 {
        self.ask(|world, _| Ok(world.spacing()))
    }

    /// The names of the world's biomes.
    #[func]
    fn get_biome_names(&self) -> PackedStringArray {
        self.ask(|world, _| Ok(strings(world.biome_names())))
    }

    /// The names of the materials of its surface.
    #[func]
    fn get_material_names(&self) -> PackedStringArray {
        self.ask(|world, _| Ok(strings(world.materials().iter().map(|own| &own.name))))
    }

    /// The names of what can be dug and filled: those of [method get_material_names], and then `dirt` and `rock` if
    /// it lacks them.
    #[func]
    fn get_underground_material_names(&self) -> PackedStringArray {
        self.ask(|world, _| Ok(strings(world.underground_materials().iter().map(|own| &own.name))))
    }
}

/// The name of the strongest, and each one's weight by its name.
fn weights<'a>(all: &[(usize, f64)], name: impl Fn(usize) -> &'a str) -> (&'a str, VarDictionary) {
    let strongest = all.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    let named = all.iter().map(|&(at, weight)| (name(at).to_variant(), weight.to_variant()));
    (strongest.map_or("", |own| name(own.0)), named.collect())
}
