//! 3D recipes from and to TOML, and from presets.

use std::path::{Path, PathBuf};

use terrane_base::{Error, ErrorKind, Result};
use toml::de::DeTable;

use crate::generators::Rules;
use crate::parse::{self, Dialect};
use crate::text::{MAX_RECIPE_BYTES, read_text, recipe_text};
use crate::{Heightmap, PropModel, Recipe, TextureSet, presets};

/// A recipe with any of these has ground of its own, and needs no preset.
const GROUND_KEYS: [&str; 3] = ["biome", "noise", "heightmap"];

impl Dialect for Recipe {
    const GENERATORS: &[Rules<Self>] = &[
        Rules {
            presets: presets::GEN_1,
            implied_preset: |written| {
                (!GROUND_KEYS.iter().any(|&key| written.contains_key(key))).then_some("highlands")
            },
            defaults: "",
            check: Self::check_gen_1,
        },
        Rules {
            presets: presets::GEN_2,
            implied_preset: |written| (!written.contains_key("biome")).then_some("riverlands"),
            defaults: "",
            check: Self::check_gen_2,
        },
    ];
    const PRESET_NOUN: &str = "preset";

    fn finish(&mut self, generator: u32, written: &DeTable) {
        self.generator = generator;
        // Generator 2 adds ground finer than the pixels.
        if generator == 1 && self.heightmap.is_some() && !written.contains_key("spacing") {
            self.spacing = 0.0;
        }
        self.drop_orphaned_strata(written);
    }
}

impl Recipe {
    /// The names that [`Recipe::preset`] knows.
    pub fn preset_names() -> Vec<&'static str> {
        parse::preset_names::<Self>()
    }

    /// A built-in recipe.
    pub fn preset(name: &str) -> Result<Self> {
        Self::from_toml(Self::preset_toml(name)?)
    }

    /// The commented text of a built-in recipe.
    pub fn preset_toml(name: &str) -> Result<&'static str> {
        Ok(parse::find_preset::<Self>(name)?.1)
    }

    /// Reads a recipe file. The paths in it are taken as relative to the file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), None)
    }

    /// `held` is the file's contents, if they are to be read in place of the disk.
    #[doc(hidden)]
    pub fn read(path: &Path, held: Option<&[u8]>) -> Result<Self> {
        let mut recipe =
            Self::from_toml(&read_text(path, held)?).map_err(|error| error.in_file(path))?;
        for named in recipe.paths_mut() {
            // A recipe from Windows may separate folders with backslashes.
            let portable = named.to_string_lossy().replace('\\', "/");
            *named = path.parent().unwrap_or(path).join(portable);
        }
        Ok(recipe)
    }

    /// Every path that it holds.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let ground = self
            .heightmap
            .iter_mut()
            .flat_map(|map| map.tiles.iter_mut().flatten().chain([&mut map.file]));
        let layers =
            self.layers.iter_mut().flat_map(|layer| layer.mask.iter_mut().chain([&mut layer.file]));
        let stamps = self.sites.iter_mut().filter_map(|kind| kind.stamp.as_mut());
        let meshes = self.props.iter_mut().filter_map(|kind| kind.mesh.as_mut());
        let sets = self.materials.iter_mut().filter_map(|rule| rule.texture.as_mut());
        let art = meshes.chain(sets.flat_map(TextureSet::paths_mut));
        ground.chain(layers).chain(stamps).chain(art).filter(|path| !path.as_os_str().is_empty())
    }

    /// Like [`Recipe::from_toml`], for the bytes of a file in UTF-8 or UTF-16.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_toml(&recipe_text(bytes)?)
    }

    /// Whether a file is TOML, even under another extension, such as the `.txt` that Notepad adds.
    #[doc(hidden)]
    pub fn is_in_file(path: &Path, held: Option<&[u8]>) -> bool {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            return true;
        }
        let is_small = path
            .metadata()
            .is_ok_and(|facts| facts.is_file() && facts.len() <= MAX_RECIPE_BYTES as u64);
        let text = (is_small || held.is_some()).then(|| read_text(path, held).ok()).flatten();
        text.is_some_and(|text| {
            text.contains('=') && parse::with_table(&text, |table| table.is_empty()) == Some(false)
        })
    }

    /// Reads and checks the text of a recipe, of at most 4 MiB.
    ///
    /// Keys that it leaves out come from its `preset`. One with no preset, biome, noise or
    /// heightmap starts from `highlands`; in generator 2, one with no biome from `riverlands`.
    pub fn from_toml(text: &str) -> Result<Self> {
        parse::parse(text)
    }

    /// Whether it has a value that a reader of save format 1 would not know.
    #[doc(hidden)]
    pub fn needs_format_2(&self) -> bool {
        self.generator > 1
            || self.has_art()
            || self.underground.is_some()
            || self.heightmap.as_ref().is_some_and(Heightmap::needs_format_2)
            || (self.props.iter().filter_map(|kind| kind.model))
                .any(|model| model == PropModel::Reed || model.is_building())
    }

    /// The recipe in full, with no preset left to expand.
    pub fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(|cause| Error::new(ErrorKind::Recipe, cause.to_string()))
    }
}
