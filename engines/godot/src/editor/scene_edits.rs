//! The edits that a scene stores, and the steps that Godot's history keeps of them.
//!
//! A step is the edited state of the ground that a stroke touched. So it needs nothing of the library's own history,
//! which has a cap, and holds for whatever recipe the terrain has by then.

use std::cell::RefCell;

use godot::prelude::*;
use terrane::{Area, Files, World};

use super::carrier;
use crate::report::{Outcome, logged};
use crate::terrain::Terrane3D;

#[derive(Default)]
pub struct SceneEdits {
    /// A carrier with the edits as they were when the last stroke began or ended. Catching up copies only what differs.
    mirror: Option<World>,
    /// With the world's hash then. Godot asks several times for each save.
    packed: RefCell<Option<(u64, PackedByteArray)>>,
}

#[godot_api(secondary)]
impl Terrane3D {
    #[func]
    fn _restore_stroke(&mut self, bytes: PackedByteArray) {
        if let Err(error) = self.restore(bytes.as_slice()) {
            self.fail(format!("the stroke cannot be restored: {error}"));
        }
    }
}

impl Terrane3D {
    /// What the scene stores of the open world's edits. `None` leaves it as it was.
    pub(crate) fn pack_scene_edits(&self) -> Option<PackedByteArray> {
        let world = self.world().ok()?;
        let areas = world.edited_areas();
        if areas.is_empty() {
            return Some(PackedByteArray::new());
        }
        let (hash, mut packed) = (world.hash(), self.edits.packed.borrow_mut());
        if packed.as_ref().is_none_or(|(known, _)| *known != hash) {
            let pack = || {
                let own = carrier::new(world.spacing())?;
                own.take_over_from(world)?;
                carrier::pack(&own, &areas)
            };
            *packed = Some((hash, logged(pack())?));
        }
        packed.as_ref().map(|(_, bytes)| bytes.clone())
    }

    /// Gives a world that was just made from the recipe the edits that the scene stored.
    pub(crate) fn unpack_scene_edits(world: &World, bytes: &[u8]) -> Result<(), String> {
        if bytes.is_empty() {
            Ok(())
        } else {
            unpack(world, bytes).map_err(|error| error.to_string())
        }
    }

    pub(crate) fn replace_scene_edits(&mut self, bytes: PackedByteArray) {
        if let Ok(world) = self.world().cloned() {
            let outcome = match bytes.as_slice() {
                [] => clear(&world),
                all => self.at_spacing_of(all, unpack),
            };
            if let Err(error) = outcome {
                return self.fail(error);
            }
        }
        // The old edits may be all that kept the recipe from opening.
        if self.base().is_inside_tree() && (bytes.is_empty() || self.world().is_err()) {
            self.retry_recipe();
        }
        self.scene_edits = bytes;
    }

    pub(super) fn begin_stroke(&mut self) -> Outcome<()> {
        self.mirror().map(drop)
    }

    /// The steps that undo and redo what has changed in `areas` since `begin_stroke`.
    pub(super) fn end_stroke(&mut self, areas: &[Area]) -> Outcome<[PackedByteArray; 2]> {
        let before =
            carrier::pack(self.edits.mirror.as_ref().ok_or("no stroke has begun")?, areas)?;
        Ok([before, carrier::pack(&self.mirror()?, areas)?])
    }

    /// Brings it up to date.
    fn mirror(&mut self) -> Outcome<World> {
        let world = self.world()?.clone();
        let known = self.edits.mirror.take().filter(|own| own.spacing() == world.spacing());
        let mirror = known.map_or_else(|| carrier::new(world.spacing()), Ok)?;
        mirror.take_over_from(&world)?;
        Ok(self.edits.mirror.insert(mirror).clone())
    }

    fn restore(&mut self, step: &[u8]) -> Outcome<()> {
        if self.world()?.edited_areas().is_empty() {
            self.at_spacing_of(step, |_, _| Ok(()))?;
        }
        let mirror = self.mirror()?;
        carrier::unpack(&mirror, step)?;
        Ok(self.world()?.take_over_from(&mirror)?)
    }

    /// Calls `apply` with a world that can hold `bytes`. Edits that come back after the spacing has changed bring back
    /// their own, and the recipe is then refused as it would have been.
    fn at_spacing_of(
        &mut self,
        bytes: &[u8],
        apply: fn(&World, &[u8]) -> Outcome<()>,
    ) -> Outcome<()> {
        let (old, spacing) = (self.world()?.clone(), carrier::spacing_of(bytes)?);
        if spacing == old.spacing() {
            return apply(&old, bytes);
        }
        let files = old.sources().iter().map(|own| Ok((own.path().into(), own.bytes()?)));
        let mut settings = self.open_settings()?;
        settings.files = Some(files.collect::<terrane::Result<Files>>()?);
        settings.spacing = Some(spacing);
        let world = World::from_recipe_with(old.recipe().clone(), &settings)?;
        apply(&world, bytes)?;
        self.replace_world(world);
        self.retry_recipe();
        Ok(())
    }

    fn retry_recipe(&self) {
        self.recipe.iter().for_each(|recipe| recipe.bind().renew());
    }
}

fn unpack(world: &World, bytes: &[u8]) -> Outcome<()> {
    let own = carrier::new(carrier::spacing_of(bytes)?)?;
    carrier::unpack(&own, bytes)?;
    carrier::hand_over(own, world)
}

fn clear(world: &World) -> Outcome<()> {
    Ok(world.take_over_from(&carrier::new(world.spacing())?)?)
}
