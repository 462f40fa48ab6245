//! A recipe as a resource.

use godot::prelude::*;
use terrane::{OpenSettings, World};

/// Opens a world, on any thread.
pub type Opener = Box<dyn FnOnce(OpenSettings) -> terrane::Result<World> + Send>;

/// What a [Terrane3D] is made from.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerraneRecipe {
    base: Base<Resource>,
    #[export]
    #[init(val = "riverlands".into())]
    preset: GString,
}

impl TerraneRecipe {
    /// Changes whenever the world that it describes does.
    pub fn revision(&self) -> u64 {
        self.preset.hash_u32().into()
    }

    /// Reads what it needs of the project's files now.
    pub fn opener(&self) -> Result<Opener, String> {
        let name = self.preset.to_string();
        Ok(Box::new(move |settings| World::open_with(name, &settings)))
    }
}
