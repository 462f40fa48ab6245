//! From a name or a file to a side-view terrain.

use std::path::{Path, PathBuf};

use terrane_base::jobs::Runtime;
use terrane_base::store::file::SaveFile;
use terrane_base::{Error, ErrorKind, Result};
use terrane_raster::decode_picture;
use terrane_recipe::parse::read_text;
use terrane_recipe::{Colour, Files, suggest};

use super::save;
use crate::generate::recipe::Recipe;
use crate::terrain::Terrain;
use crate::types::{Anchoring, Settings, Sprite};

/// How to open a side-view terrain. Each value that is set overrides the recipe's or the default.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenSettings {
    /// See [`Settings::pixels_per_unit`].
    pub pixels_per_unit: Option<f64>,
    /// See [`Settings::pivot`].
    pub pivot: Option<[f64; 2]>,
    /// See [`Settings::anchoring`]. A save keeps its own.
    pub anchoring: Option<Anchoring>,
    /// For a sprite: see [`Settings::alpha_threshold`].
    pub alpha_threshold: Option<u8>,
    /// For a sprite: pixels of this colour are empty; see [`Sprite::without_colour`].
    pub key: Option<Colour>,
    /// For a sprite: a picture of its materials; see [`Terrain::from_sprites`].
    pub materials: Option<PathBuf>,
    /// For a recipe: see [`Recipe::seed`].
    pub seed: Option<u64>,
    /// For a recipe: see [`Recipe::size`].
    pub size: Option<[u32; 2]>,
    /// The threads and SIMD level to generate with. By default, [`Runtime::default`].
    pub runtime: Option<Runtime>,
    /// Files to read in place of the disk.
    pub files: Option<Files>,
}

impl OpenSettings {
    fn held(&self, path: &Path) -> Option<&[u8]> {
        self.files.as_ref()?.get(path).map(|own| &**own)
    }

    fn sprite(&self, path: &Path) -> Result<Sprite> {
        match &self.files {
            Some(files) => Sprite::decode(&terrane_recipe::Source::find(path, Some(files))?),
            None => Sprite::from_file(path),
        }
    }

    fn over(&self, settings: Settings) -> Settings {
        Settings {
            pixels_per_unit: self.pixels_per_unit.unwrap_or(settings.pixels_per_unit),
            pivot: self.pivot.unwrap_or(settings.pivot),
            anchoring: self.anchoring.unwrap_or(settings.anchoring),
            alpha_threshold: self.alpha_threshold.unwrap_or(settings.alpha_threshold),
            ..settings
        }
    }

    /// Refuses a setting that would do nothing to this kind of source.
    fn check_for(&self, source: Source, path: &Path) -> Result<()> {
        let (is_sprite, is_recipe) = (source == Source::Sprite, source == Source::Recipe);
        let unused = [
            (self.seed.is_some() && !is_recipe, "a seed needs a preset or a recipe"),
            (self.size.is_some() && !is_recipe, "a size needs a preset or a recipe"),
            (self.materials.is_some() && !is_sprite, "a material picture needs a sprite"),
            (self.alpha_threshold.is_some() && !is_sprite, "an alpha threshold needs a sprite"),
            (self.key.is_some() && !is_sprite, "a colour key needs a sprite"),
            (self.anchoring.is_some() && source == Source::Save, "a save keeps its own anchoring"),
        ];
        let problem = unused.into_iter().find(|(is_unused, _)| *is_unused);
        problem.map_or(Ok(()), |(_, why)| {
            Err(Error::argument(format!("{why}; leave it out")).in_file(path))
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Recipe,
    Save,
    Sprite,
}

fn is_preset(name: &Path) -> bool {
    Recipe::preset_toml(&name.to_string_lossy()).is_ok()
}

fn source_of(name: &Path, held: Option<&[u8]>) -> Source {
    if is_preset(name) || name.extension().is_some_and(|own| own.eq_ignore_ascii_case("toml")) {
        Source::Recipe
    } else if SaveFile::is_save(name, held) {
        Source::Save
    } else {
        Source::Sprite
    }
}

impl Sprite {
    /// Reads a picture in any format that Terrane reads.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::decode(&terrane_recipe::Source::on_disk(path.as_ref())?)
    }

    fn decode(file: &terrane_recipe::Source) -> Result<Self> {
        let (path, picture) = (file.path(), decode_picture(file)?);
        let size = [picture.width(), picture.height()];
        let pixels = if picture.color().bytes_per_pixel() > picture.color().channel_count() {
            // The faintest alpha of a deep picture must not round to none.
            let narrow = |value: u16| ((u32::from(value) + 128) / 257) as u8;
            let pixel = |&[r, g, b, a]: &[u16; 4]| {
                [narrow(r), narrow(g), narrow(b), narrow(a).max((a > 0).into())]
            };
            picture.into_rgba16().as_chunks().0.iter().map(pixel).collect()
        } else {
            let bytes = picture.into_rgba8().into_raw();
            bytemuck::try_cast_vec(bytes).unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.to_vec())
        };
        Self::new(size, pixels).map_err(|error| error.in_file(path))
    }
}

impl Terrain {
    /// Opens a preset by its name, a recipe (`.toml`), a save (`.terrane`) or a sprite.
    pub fn open(name: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(name, &OpenSettings::default())
    }

    /// Like [`Terrain::open`], with settings.
    pub fn open_with(name: impl AsRef<Path>, settings: &OpenSettings) -> Result<Self> {
        let (path, text) = (name.as_ref(), name.as_ref().to_string_lossy());
        let held = settings.held(path);
        if !is_preset(path) && held.is_none() && path.extension().is_none() && !path.exists() {
            let hint = match terrane_recipe::Recipe::preset_toml(&text) {
                Ok(_) => {
                    "it is a 3D preset, so open it as a 3D world, as `terrane build` does".into()
                }
                Err(_) => suggest(&text, &Recipe::preset_names()),
            };
            let problem = format!("`{text}` is neither a file nor a side-view preset; {hint}");
            return Err(Error::new(ErrorKind::Io, problem));
        }
        let source = source_of(path, held);
        settings.check_for(source, path)?;
        match source {
            Source::Recipe => {
                let mut recipe = if is_preset(path) {
                    Recipe::preset(&text)?
                } else {
                    Recipe::read(path, held)?
                };
                recipe.seed = settings.seed.unwrap_or(recipe.seed);
                recipe.size = settings.size.unwrap_or(recipe.size);
                recipe.settings = settings.over(recipe.settings);
                Self::from_recipe_with(&recipe, &settings.runtime.clone().unwrap_or_default())
            }
            Source::Save => {
                let mut terrain = save::open(path, held)?;
                let Settings { pixels_per_unit, pivot, .. } =
                    settings.over(terrain.settings().clone());
                terrain.rescale(pixels_per_unit, pivot).map(|()| terrain)
            }
            Source::Sprite => {
                let (sprite, own) = (settings.sprite(path)?, settings.over(Settings::default()));
                let sprite = match settings.key {
                    Some(key) => sprite.without_colour(key),
                    None => sprite,
                };
                match &settings.materials {
                    None => Self::from_sprite(&sprite, own),
                    Some(keys) => Self::from_sprites(&sprite, &settings.sprite(keys)?, own),
                }
            }
        }
    }

    /// Whether a name is a side-view preset, recipe or save, and not a 3D world's. A picture can
    /// be either, so it is not.
    pub fn is_side_view(name: impl AsRef<Path>) -> bool {
        Self::is_side_view_in(name.as_ref(), None)
    }

    /// `held` is the file's contents, if they are to be read in place of the disk.
    #[doc(hidden)]
    pub fn is_side_view_in(name: &Path, held: Option<&[u8]>) -> bool {
        match source_of(name, held) {
            Source::Recipe => {
                is_preset(name)
                    || read_text(name, held).is_ok_and(|text| Recipe::is_meant_by(&text))
            }
            Source::Save => save::is_side_view(name, held),
            Source::Sprite => false,
        }
    }
}
