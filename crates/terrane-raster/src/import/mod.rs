//! From decoded files to [`Rasters`](crate::Rasters): joining tiles, filling voids and scaling
//! heights.

mod art;
mod gaps;
mod guide;
mod heightmap;
mod layer;
mod model;
mod mosaic;
mod painted;
mod stamp;
mod terraces;
mod voids;

use terrane_base::Result;
use terrane_recipe::{Files, Recipe};

use crate::decode::Context;
use crate::{Rasters, Stamp};

/// Reads every file of a valid recipe, and fills in the settings that the files decide.
pub fn read_rasters(recipe: &mut Recipe, files: Option<&Files>) -> Result<Rasters> {
    let mut context = Context { files, ..Context::default() };
    context.reader.is_1 = recipe.reader == Some(1);
    let mut rasters = Rasters::default();
    if let Some(settings) = &mut recipe.heightmap {
        let spacing = (recipe.spacing > 0.0).then_some(recipe.spacing);
        recipe.spacing = heightmap::read(&mut context, settings, spacing, &mut rasters)?;
        settings.read_as = rasters.info.map(|info| info.read_as);
    }
    for layer in &recipe.layers {
        layer::read(&mut context, recipe, layer, &mut rasters)?;
    }
    for kind in &recipe.sites {
        let stamp = kind.stamp.as_ref().map(|path| Stamp::read(&context.find(path)?));
        rasters.stamps.push(stamp.transpose()?);
    }
    let Context { reader, sources, mut warnings, assumptions, .. } = context;
    // Where the readers agree, the recipe is the same whichever was asked for.
    recipe.reader = recipe.reader.filter(|_| reader.is_1 && reader.differs);
    if recipe.reader.is_some() {
        warnings.push("this world keeps the ground that Terrane 0.1 made of its files (`reader = 1` in its recipe); the files themselves are now read differently".into());
    }
    rasters.art = art::read(recipe, files);
    warnings.extend_from_slice(&rasters.art.problems);
    rasters.differs_from_reader_1 = reader.differs && !reader.is_1;
    (rasters.sources, rasters.warnings, rasters.assumptions) = (sources, warnings, assumptions);
    Ok(rasters)
}
