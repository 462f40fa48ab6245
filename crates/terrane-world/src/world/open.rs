//! From a name, a file or a recipe to a world.

use std::path::Path;

use terrane_base::jobs::{Progress, Runtime};
use terrane_base::{Error, ErrorKind, Result};
use terrane_gen::field::{Field, Means, Simulated};
use terrane_gen::game::Stage;
use terrane_recipe::presets::{GEN_2, SIDE_1};
use terrane_recipe::{ByteOrder, Files, Heightmap, RawType, ReadAs, Recipe, from_default, suggest};

use super::{MemoryCaps, World};
use crate::save::Inputs;

/// How to open a world. Each value that is set overrides the recipe's.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenSettings {
    /// See [`Recipe::seed`].
    pub seed: Option<u64>,
    /// See [`Recipe::spacing`]. For a file opened by its own name, it is also the size of a pixel.
    pub spacing: Option<f64>,
    /// See [`Heightmap::height_range`].
    pub height_range: Option<[f64; 2]>,
    /// See [`Heightmap::read_as`].
    pub read_as: Option<ReadAs>,
    /// Turns on [`Heightmap::smooth`].
    pub smooth: bool,
    /// See [`Heightmap::raw_size`].
    pub raw_size: Option<[u32; 2]>,
    /// See [`Heightmap::raw_order`].
    pub raw_order: Option<ByteOrder>,
    /// See [`Heightmap::raw_type`].
    pub raw_type: Option<RawType>,
    /// See [`Heightmap::raw_channels`].
    pub raw_channels: Option<u32>,
    /// See [`Heightmap::channel`].
    pub channel: Option<String>,
    /// See [`Heightmap::nodata`].
    pub nodata: Option<f64>,
    /// See [`Heightmap::height_scale`].
    pub height_scale: Option<f64>,
    /// For elevation data opened by its own name: a preset of generator 2, whose detail, water,
    /// materials and props it gets.
    pub like: Option<String>,
    /// The files that the recipe names, to read in place of the disk. So is the one that is opened,
    /// if it is among them.
    pub files: Option<Files>,
    /// The game's own code, for the stages that the recipe names. A world does not open without them.
    pub stages: Vec<Stage>,
    /// The threads and SIMD level to work with. By default, [`Runtime::default`].
    pub runtime: Option<Runtime>,
    /// Caps on the world's memory.
    pub memory: MemoryCaps,
    /// Counts the simulation, if the recipe has one, and can cancel it.
    pub progress: Option<Progress>,
    /// A world whose simulated erosion is used again if the ground under it is the same, as it is
    /// when only roads, water, materials or props have changed.
    pub previous: Option<World>,
}

impl World {
    /// Opens a preset by its name, a recipe (`.toml`), elevation data, a picture or a save.
    pub fn open(name: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(name, &OpenSettings::default())
    }

    /// Like [`World::open`], with settings.
    pub fn open_with(name: impl AsRef<Path>, settings: &OpenSettings) -> Result<Self> {
        let path = name.as_ref();
        let held = settings.files.as_ref().and_then(|files| files.get(path)).map(|own| &**own);
        #[cfg(feature = "formats")]
        if Recipe::preset_toml(&path.to_string_lossy()).is_err()
            && terrane_base::store::file::SaveFile::is_save(path, held)
        {
            return crate::save::file::open((path, held), |inputs| {
                Self::from_inputs(inputs, settings)
            });
        }
        let recipe = find_recipe((path, held), settings)?;
        // With a preset's detail, a file's spacing is only that of its pixels.
        let spacing = settings.spacing.filter(|_| settings.like.is_none());
        Self::from_recipe_with(recipe, &OpenSettings { spacing, like: None, ..settings.clone() })
    }

    /// Makes the world of a recipe, reading the files that it names.
    pub fn from_recipe(recipe: Recipe) -> Result<Self> {
        Self::from_recipe_with(recipe, &OpenSettings::default())
    }

    /// Like [`World::from_recipe`], with settings.
    pub fn from_recipe_with(recipe: Recipe, settings: &OpenSettings) -> Result<Self> {
        if settings.like.is_some() {
            return Err(like_needs_heights());
        }
        let known =
            settings.previous.as_ref().and_then(|world| world.field().facts.simulated.as_ref());
        Self::make(recipe, settings, known)
    }

    /// The unedited world of a save.
    pub(crate) fn from_inputs(inputs: Inputs, settings: &OpenSettings) -> Result<Self> {
        let Inputs { recipe, files, simulated } = inputs;
        let fixed = [
            (settings.seed.is_some_and(|seed| seed != recipe.seed), "another seed"),
            (settings.spacing.is_some_and(|spacing| spacing != recipe.spacing), "another spacing"),
            (settings.like.is_some(), "the look of a preset"),
        ];
        if let Some(what) = fixed
            .into_iter()
            .find_map(|(differs, what)| differs.then_some(what))
            .or(settings.needs_heightmap())
        {
            return Err(Error::argument(format!(
                "a save keeps its own recipe, and cannot take {what}; leave it out"
            )));
        }
        let settings = OpenSettings { files: Some(files), ..settings.clone() };
        Self::make(recipe, &settings, simulated.as_ref())
    }

    fn make(
        mut recipe: Recipe,
        settings: &OpenSettings,
        known: Option<&Simulated>,
    ) -> Result<Self> {
        recipe.seed = settings.seed.unwrap_or(recipe.seed);
        recipe.spacing = settings.spacing.unwrap_or(recipe.spacing);
        if let Some(heightmap) = &mut recipe.heightmap {
            heightmap.height_range = settings.height_range.or(heightmap.height_range);
            heightmap.read_as = settings.read_as.or(heightmap.read_as);
            heightmap.smooth |= settings.smooth;
            heightmap.raw_size = settings.raw_size.or(heightmap.raw_size);
            heightmap.raw_order = settings.raw_order.or(heightmap.raw_order);
            heightmap.raw_type = settings.raw_type.or(heightmap.raw_type);
            heightmap.raw_channels = settings.raw_channels.or(heightmap.raw_channels);
            heightmap.channel = settings.channel.clone().or(heightmap.channel.take());
            heightmap.nodata = settings.nodata.or(heightmap.nodata);
            heightmap.height_scale = settings.height_scale.unwrap_or(heightmap.height_scale);
        } else if let Some(what) = settings.needs_heightmap() {
            let problem =
                format!("{what} needs a heightmap, and this world has none; leave it out");
            return Err(Error::argument(problem));
        }
        if let Some(spacing) =
            settings.spacing.filter(|spacing| !(0.01..=10_000.0).contains(spacing))
        {
            let problem = format!("`spacing` is {spacing}; use a value from 0.01 to 10000");
            return Err(Error::new(ErrorKind::Recipe, problem));
        }
        recipe.validate()?;
        let rasters = read_rasters(&mut recipe, settings.files.as_ref())?;
        // The heightmap may have settled the spacing, which other settings must suit.
        recipe.validate()?;
        let runtime = settings.runtime.clone().unwrap_or_default();
        let progress = settings.progress.clone().unwrap_or_default();
        let (stages, plan_bytes) = (&settings.stages, settings.memory.plans);
        let means = Means { known, stages, plan_bytes, runtime: &runtime, progress: &progress };
        let field = Field::new(&rasters.art.coloured(&recipe), rasters, means)?;
        Ok(Self::assemble(recipe, field, runtime, settings.memory))
    }
}

impl OpenSettings {
    fn needs_heightmap(&self) -> Option<&'static str> {
        let given = [
            (self.height_range.is_some(), "a height range"),
            (self.read_as.is_some(), "a way to read an image"),
            (self.smooth, "smoothing"),
            (self.raw_size.is_some() || self.raw_order.is_some(), "a raw layout"),
            (self.raw_type.is_some() || self.raw_channels.is_some(), "a raw layout"),
            (self.channel.is_some(), "a channel"),
            (self.nodata.is_some(), "a value for missing data"),
            (self.height_scale.is_some(), "a height scale"),
        ];
        given.into_iter().find_map(|(is_set, what)| is_set.then_some(what))
    }
}

fn find_recipe((path, held): (&Path, Option<&[u8]>), settings: &OpenSettings) -> Result<Recipe> {
    let name = path.to_string_lossy();
    let unlike = |recipe| if settings.like.is_some() { Err(like_needs_heights()) } else { recipe };
    if let Ok(text) = Recipe::preset_toml(&name) {
        return unlike(Recipe::from_toml(text));
    }
    if held.is_none() && path.extension().is_none() && !path.exists() {
        let hint = match SIDE_1.iter().find(|(side, _)| side.eq_ignore_ascii_case(&name)) {
            Some(_) => "it is a side-view preset, so open it as a side view".into(),
            None => suggest(&name, &Recipe::preset_names()),
        };
        return Err(Error::new(
            ErrorKind::Io,
            format!("`{name}` is neither a file nor a 3D preset; {hint}"),
        ));
    }
    if Recipe::is_in_file(path, held) {
        return unlike(Recipe::read(path, held));
    }
    let heightmap = from_default!(Heightmap { file: path.into(), pixel_size: settings.spacing });
    let Some(like) = &settings.like else {
        return Ok(from_default!(Recipe { heightmap: Some(heightmap), spacing: 0.0 }));
    };
    let names = GEN_2.iter().map(|&(name, _)| name).collect::<Vec<_>>();
    if !names.iter().any(|name| name.eq_ignore_ascii_case(like)) {
        let problem = format!("`{like}` is not a preset of generator 2; {}", suggest(like, &names));
        return Err(Error::argument(problem));
    }
    let mut recipe = Recipe::preset(like)?;
    recipe.spacing = settings.spacing.map_or(recipe.spacing, |pixel| pixel.min(recipe.spacing));
    // Beds of rock, dunes and sites would change its true shape.
    (recipe.heightmap, recipe.terraces, recipe.dunes) = (Some(heightmap), None, Vec::new());
    (recipe.sites, recipe.road_network) = (Vec::new(), None);
    Ok(recipe)
}

fn like_needs_heights() -> Error {
    Error::argument(
        "only elevation data can be made like a preset; in a recipe, write preset = \"sierra\" \
         above its [heightmap]",
    )
}

#[cfg(feature = "formats")]
use terrane_raster::read_rasters;

#[cfg(not(feature = "formats"))]
fn read_rasters(recipe: &mut Recipe, files: Option<&Files>) -> Result<terrane_raster::Rasters> {
    let first_layer = recipe.layers.first().map(|layer| layer.file.as_path());
    let picture = first_layer.or(recipe.sites.iter().find_map(|kind| kind.stamp.as_deref()));
    let Some(path) = recipe.heightmap.as_ref().map(Heightmap::name).or(picture) else {
        // With no files, the readers agree.
        recipe.reader = None;
        let mut rasters = terrane_raster::Rasters::default();
        if recipe.without_art() != *recipe {
            rasters.warnings.push("reading textures and meshes needs the `formats` feature".into());
        }
        return Ok(rasters);
    };
    terrane_recipe::Source::find(path, files)?;
    Err(Error::new(ErrorKind::Format, "reading pictures needs the `formats` feature").in_file(path))
}
