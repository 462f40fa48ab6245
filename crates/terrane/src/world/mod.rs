//! A world, and the questions that can be asked of it anywhere.

mod ground;
mod patch;
mod props;
mod rasters;

use std::fmt;
use std::sync::{Arc, Mutex};

pub use ground::Ground;
pub use patch::Patch;
pub use props::NewProp;

use crate::field::Field;
use crate::field::layers::Layers;
use crate::grid::{Area, Rect};
use crate::jobs::Runtime;
use crate::props::{Changes, Props};
use crate::recipe::Recipe;

struct Inner {
    recipe: Recipe,
    field: Field,
    props: Props,
    prop_changes: Mutex<Changes>,
    runtime: Runtime,
}

/// A terrain. This is a cheap handle: clones share one world, and any thread may use it.
#[derive(Clone)]
pub struct World(Arc<Inner>);

impl World {
    /// `recipe` must be valid, and `rasters` read from its files.
    pub(crate) fn assemble(recipe: Recipe, rasters: Layers, runtime: Runtime) -> Self {
        let field = Field::new(&recipe, rasters, runtime.level());
        let props = Props::new(&recipe, &field);
        Self(Arc::new(Inner { recipe, field, props, prop_changes: Mutex::default(), runtime }))
    }

    /// The settings that it was made from.
    pub fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    /// Metres between samples at the finest level.
    pub fn spacing(&self) -> f64 {
        self.0.field.spacing
    }

    /// Where there is ground; `None` if the world is endless.
    pub fn bounds(&self) -> Option<Area> {
        self.0.field.extent.map(|extent| extent.area(self.spacing()))
    }

    /// The biomes' names, sorted. Weights refer to a biome by its place in this list.
    pub fn biome_names(&self) -> &[String] {
        &self.0.field.biome_names
    }

    pub(crate) fn field(&self) -> &Field {
        &self.0.field
    }

    pub(crate) fn runtime(&self) -> &Runtime {
        &self.0.runtime
    }

    /// The samples that have ground.
    pub(crate) fn extent(&self) -> Rect {
        self.0.field.extent.unwrap_or(Rect::ENDLESS)
    }

    /// The samples that cover the part of `area` that has ground.
    pub(crate) fn cover(&self, area: &Area) -> crate::Result<Rect> {
        area.check()?;
        Rect::covering(area, self.spacing()).overlap(&self.extent()).ok_or_else(|| {
            let bounds = self.extent().area(self.spacing());
            crate::Error::argument(format!(
                "the area from {:?} to {:?} is outside the world, which runs from {:?} to {:?}",
                area.min, area.max, bounds.min, bounds.max
            ))
        })
    }
}

impl fmt::Debug for World {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("World")
            .field("spacing", &self.spacing())
            .field("bounds", &self.bounds())
            .field("biomes", &self.biome_names())
            .finish_non_exhaustive()
    }
}
