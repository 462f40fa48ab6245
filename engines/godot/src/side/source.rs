//! Makes the map from the node's properties, and again when they change.

use godot::classes::Texture2D;
use godot::classes::image::Format;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use terrane::side::{Anchoring, Recipe, Settings, Sprite, Terrain};

use super::Terrane2D;
use crate::engine::is_editor;
use crate::image;
use crate::report::Outcome;
use crate::workers::Workers;

/// The properties that decide the map.
#[derive(PartialEq)]
struct Source {
    texture: Option<Gd<Texture2D>>,
    material_texture: Option<Gd<Texture2D>>,
    alpha_threshold: i64,
    preset: GString,
    recipe: GString,
    seed: i64,
    size: Vector2i,
    anchoring: i32,
}

impl Source {
    fn is_empty(&self) -> bool {
        self.texture.is_none() && self.preset.is_empty() && self.recipe.is_empty()
    }

    fn anchoring(&self, own: Anchoring) -> Outcome<Anchoring> {
        Ok(match self.anchoring {
            Terrane2D::ANCHORING_DEFAULT => own,
            Terrane2D::ANCHORING_LARGEST => Anchoring::Largest,
            Terrane2D::ANCHORING_BOTTOM => Anchoring::Bottom,
            Terrane2D::ANCHORING_BORDERS => Anchoring::Borders,
            Terrane2D::ANCHORING_EVERYTHING => Anchoring::Everything,
            other => Err(format!("the anchoring is {other}; use an ANCHORING constant"))?,
        })
    }

    fn make(&self) -> Outcome<Terrain> {
        let text = self.recipe.to_string();
        let recipe = (!text.is_empty()).then(|| Recipe::from_toml(&text)).transpose()?;
        match (&self.texture, recipe) {
            (Some(texture), recipe) => {
                self.convert(texture, recipe.map(|own| own.settings).unwrap_or_default())
            }
            (None, Some(recipe)) => self.generate(recipe),
            (None, None) if self.is_empty() => Err(NO_SOURCE.into()),
            (None, None) => self.generate(Recipe::preset(&self.preset.to_string())?),
        }
    }

    fn convert(&self, texture: &Gd<Texture2D>, mut settings: Settings) -> Outcome<Terrain> {
        settings.anchoring = self.anchoring(settings.anchoring)?;
        let threshold = self.alpha_threshold;
        if threshold != 0 {
            settings.alpha_threshold = u8::try_from(threshold)
                .map_err(|_| format!("the alpha threshold is {threshold}; use 0 to 255"))?;
        }
        let sprite = sprite_of(texture)?;
        Ok(match &self.material_texture {
            Some(keys) => Terrain::from_sprites(&sprite, &sprite_of(keys)?, settings)?,
            None => Terrain::from_sprite(&sprite, settings)?,
        })
    }

    fn generate(&self, mut recipe: Recipe) -> Outcome<Terrain> {
        recipe.settings.anchoring = self.anchoring(recipe.settings.anchoring)?;
        recipe.seed = u64::try_from(self.seed).unwrap_or(recipe.seed);
        for (side, wanted) in recipe.size.iter_mut().zip([self.size.x, self.size.y]) {
            match u32::try_from(wanted) {
                Ok(0) => {}
                Ok(wanted) => *side = wanted,
                Err(_) => Err(format!("the map's size is {}; use 0 or more", self.size))?,
            }
        }
        // The default runtime's threads never end. These end with this call.
        let workers = Workers::new()?;
        let runtime = workers.runtime().ok_or("the threads have ended")?;
        Ok(Terrain::from_recipe_with(&recipe, &runtime)?)
    }
}

const NO_SOURCE: &str = "it has no map; give it a texture, a preset or a recipe";

pub fn sprite_of(texture: &Gd<Texture2D>) -> Outcome<Sprite> {
    let name = || format!("the texture {} {}", texture.get_class(), texture.get_path());
    let shared = texture.get_image().filter(|image| !image.is_empty());
    let shared = shared.ok_or_else(|| format!("{} has no pixels to read", name().trim()))?;
    let image = image::converted(&shared, Format::RGBA8).ok_or_else(|| {
        format!("{} cannot be decompressed; import it as lossless", name().trim())
    })?;
    let size = [image.get_width(), image.get_height()].map(i32::unsigned_abs);
    Ok(Sprite::new(size, image.get_data().as_slice().as_chunks().0.to_vec())?)
}

/// Notices when the editor imports a texture again.
#[derive(GodotClass)]
#[class(tool, init, internal)]
struct TerraneTextureWatch {
    has_changed: bool,
}

#[godot_api]
impl TerraneTextureWatch {
    #[func]
    fn notice(&mut self) {
        self.has_changed = true;
    }

    /// The import may be on another thread, so the call is deferred. Godot disconnects it as it is freed.
    fn of(mut texture: Gd<Texture2D>) -> Gd<Self> {
        let watch = Self::new_gd();
        texture.connect_flags("changed", &watch.callable("notice"), ConnectFlags::DEFERRED);
        watch
    }
}

#[derive(Default)]
pub(super) struct Opening {
    tried: Option<Source>,
    /// Why that failed.
    problem: Option<String>,
    watches: Vec<Gd<TerraneTextureWatch>>,
    /// The map of `tried` with no edits, once a snapshot has needed it.
    untouched: Option<Terrain>,
}

#[godot_api(secondary)]
impl Terrane2D {
    /// Whether it has a map.
    #[func]
    fn is_open(&mut self) -> bool {
        self.follow_source();
        self.map.is_some()
    }

    /// Makes the map again from its properties, with no edits and no save. Gives false if that failed.
    #[func]
    fn reset(&mut self) -> bool {
        self.accept_source();
        let made = self.source().make();
        self.opening.problem = made.as_ref().err().map(ToString::to_string);
        let succeeded = made.is_ok();
        match made {
            Ok(map) => self.install(Some(map)),
            // The node shows the warning. A recipe that is being typed would flood the log.
            Err(_) if is_editor() => {}
            Err(error) => self.fail(error),
        }
        self.base_mut().update_configuration_warnings();
        self.emit_queued();
        succeeded
    }
}

impl Terrane2D {
    fn source(&self) -> Source {
        Source {
            texture: self.texture.clone(),
            material_texture: self.material_texture.clone(),
            alpha_threshold: self.alpha_threshold,
            preset: self.preset.clone(),
            recipe: self.recipe.clone(),
            seed: self.seed,
            size: self.map_size,
            anchoring: self.anchoring,
        }
    }

    /// No map is made from the properties as they are now, until one of them changes.
    pub(super) fn accept_source(&mut self) {
        let textures = [&self.texture, &self.material_texture].into_iter().flatten();
        let watches =
            textures.filter(|_| is_editor()).cloned().map(TerraneTextureWatch::of).collect();
        self.opening = Opening { tried: Some(self.source()), watches, ..Opening::default() };
    }

    /// Every call begins with this, so a script may set a property and use the new map at once.
    pub(super) fn follow_source(&mut self) {
        let (source, Opening { tried, watches, .. }) = (self.source(), &self.opening);
        if tried.as_ref() == Some(&source) && !watches.iter().any(|own| own.bind().has_changed) {
            return;
        }
        if !source.is_empty() {
            self.reset();
        } else if tried.as_ref().is_some_and(|old| !old.is_empty()) {
            self.accept_source();
            self.install(None);
            self.base_mut().update_configuration_warnings();
        }
    }

    pub(super) fn source_warning(&self) -> Option<&str> {
        let missing =
            self.source().is_empty().then_some("Give it a texture, a preset or a recipe.");
        missing.or(self.opening.problem.as_deref())
    }

    pub(super) fn map(&mut self) -> Outcome<&mut Terrain> {
        self.follow_source();
        self.map_as_it_is()
    }

    pub(super) fn map_as_it_is(&mut self) -> Outcome<&mut Terrain> {
        Ok(self.map.as_mut().ok_or(self.opening.problem.as_deref().unwrap_or(NO_SOURCE))?)
    }

    /// The map, and the one that its properties make.
    pub(super) fn map_and_untouched(&mut self) -> Outcome<(&mut Terrain, &Terrain)> {
        self.map()?;
        let untouched = self.opening.untouched.take().map_or_else(|| self.source().make(), Ok)?;
        Ok((self.map.as_mut().ok_or(NO_SOURCE)?, self.opening.untouched.insert(untouched)))
    }

    pub(super) fn install(&mut self, map: Option<Terrain>) {
        self.collect_saves(true);
        self.map = map;
        if self.map.is_some() {
            self.outbox.queue("opened", []);
        }
    }
}
