//! A recipe as a resource.

mod compose;
mod files;
mod inspector;
mod keys;
mod register;
mod values;
mod watch;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use godot::classes::{IResource, Os, TextEdit};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use terrane::{OpenSettings, Recipe, World};
use toml::Table;

use self::compose::{Changes, NO_PRESET, compose};
use self::keys::{KEYS, Key, Kind};
pub use self::register::register;
use self::watch::Watch;
use crate::engine::{is_editor, scene_tree};
use crate::report::{log, logged};

/// Opens a world, on any thread.
pub type Opener = Box<dyn FnOnce(OpenSettings) -> terrane::Result<World> + Send>;

/// How long terrains wait for the next letter, since a list that is half typed is broken.
const TYPING_PAUSE: Duration = Duration::from_millis(900);

/// What a [Terrane3D] is made from: a preset or a file, and what you change in it.
///
/// Each key of a recipe is a property, in metres and degrees. Only those that differ from the preset or the file are
/// stored. Terrains follow each change, and keep their edits. While the recipe is broken they keep the world that they
/// have, and [method get_problem] says why.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerraneRecipe {
    base: Base<Resource>,
    /// The built-in recipe to start from, unless there is a [member file].
    #[export]
    #[var(set = set_preset)]
    #[init(val = "riverlands".into())]
    preset: GString,
    /// A `.toml` recipe, a heightmap or a picture to start from. It is read again when it changes, and is exported
    /// with the game, as are the files that it names.
    #[export]
    #[var(set = set_file)]
    file: GString,
    /// For a heightmap in [member file]: a preset whose detail, water, materials and props it gets, or `"none"`.
    #[export]
    #[var(set = set_like)]
    #[init(val = NO_PRESET.into())]
    like: GString,
    /// The properties that differ from the preset or the file, by name. This is a copy, so assign it to change them.
    #[var(get = get_changes, set = set_changes, usage_flags = [STORAGE])]
    changes: PhantomVar<VarDictionary>,

    values: Changes,
    // Godot reads a resource on other threads too.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    revision: u64,
    /// When the last letter was typed, if the revision has yet to rise for it.
    typed: Option<Instant>,
    baseline: Option<Arc<Result<Table, String>>>,
    watch: Watch,
}

#[godot_api]
impl IResource for TerraneRecipe {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if is_editor() {
            self.describe(property);
        }
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        Key::named(&property.to_string()).map(|key| self.unchanged(key))
    }
}

#[godot_api]
impl TerraneRecipe {
    /// Why no world can be made from it, or an empty string. It does not look inside heightmaps and pictures.
    #[func]
    fn get_problem(&self) -> GString {
        self.opener().err().map(|own| GString::from(&own)).unwrap_or_default()
    }

    /// The whole recipe, as the `terrane` command and Studio read it. Its paths are the project's.
    #[func]
    fn to_toml(&self) -> GString {
        let text = self.recipe().and_then(|own| own.to_toml().map_err(|error| error.to_string()));
        GString::from(&logged(text).unwrap_or_default())
    }

    /// Reads its files again. The editor, and a game that runs from it, do so whenever one changes.
    #[func]
    fn reload(&mut self) {
        self.forget_files();
        self.announce(true);
    }

    #[func]
    fn set_preset(&mut self, preset: GString) {
        self.preset = preset;
        self.reload();
    }

    #[func]
    fn set_file(&mut self, file: GString) {
        self.file = file;
        self.reload();
    }

    #[func]
    fn set_like(&mut self, like: GString) {
        self.like = like;
        self.reload();
    }

    #[func]
    fn get_changes(&self) -> VarDictionary {
        let mut all = VarDictionary::new();
        self.values.iter().for_each(|(name, value)| all.set(&name.to_variant(), value));
        all
    }

    #[func]
    fn set_changes(&mut self, changes: VarDictionary) {
        self.values =
            changes.iter_shared().map(|(name, value)| (name.to_string(), value)).collect();
        self.renew();
        self.announce(true);
    }

    #[func]
    fn _set_key(&mut self, index: i64, value: Variant) {
        let Some(key) = KEYS.get(index as usize) else { return };
        let was_left_out = self.value_of(key).is_nil();
        // Text is kept as it was written, even while it is broken.
        let value = match key.to_value(&value) {
            _ if key.kind == Kind::Text && value.get_type() == VariantType::STRING => value,
            Ok(own) => key.to_property(own.as_ref()),
            Err(error) => return log(error),
        };
        let is_ticked = is_editor() && was_left_out && !value.is_nil() && !value.booleanize();
        self.put(key, value);
        if is_ticked {
            self.start_in_range(key);
        }
        if key.kind == Kind::Text && is_typing() {
            self.state().typed = Some(Instant::now());
        } else {
            self.renew();
        }
        self.announce(key.kind == Kind::Switch);
    }
}

impl TerraneRecipe {
    /// Changes whenever the world that it describes does.
    pub fn revision(&self) -> u64 {
        if self.state().typed.take_if(|own| own.elapsed() > TYPING_PAUSE).is_some() {
            self.renew();
        }
        if self.state().watch.has_changed() {
            self.forget_files();
            let mut own = self.base().clone();
            own.call_deferred("notify_property_list_changed", &[]);
            own.call_deferred("emit_changed", &[]);
        }
        self.state().revision
    }

    /// Makes its terrains try it again.
    pub fn renew(&self) {
        self.state().revision += 1;
    }

    /// Reads what it needs of the project's files now.
    pub fn opener(&self) -> Result<Opener, String> {
        let recipe = self.recipe()?;
        files::paths_of(&recipe).iter().for_each(|path| self.watch(path));
        let files = files::read_all(&recipe)?;
        Ok(Box::new(move |mut settings| {
            settings.files = Some(files);
            World::from_recipe_with(recipe, &settings)
        }))
    }

    /// Those that an exported game needs, and sidecar files that may not exist.
    pub fn files(&self) -> Result<Vec<String>, String> {
        let own = Some(self.path()).filter(|path| compose::is_toml(path));
        Ok(own.into_iter().chain(files::paths_of(&self.recipe()?)).collect())
    }

    /// One that starts from a file.
    pub fn of_file(file: &GString) -> Gd<Self> {
        let mut own = Self::new_gd();
        own.bind_mut().file = file.clone();
        own
    }

    /// What Godot gives a key whose box is ticked.
    pub fn zero_of(property: &StringName) -> Variant {
        let kind = Key::named(&property.to_string()).map_or(VariantType::NIL, Key::variant_type);
        let from = if kind == VariantType::STRING { "".to_variant() } else { Variant::nil() };
        godot::global::type_convert(&from, kind.ord().into())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn recipe(&self) -> Result<Recipe, String> {
        compose((*self.baseline()).as_ref()?, &self.values)
    }

    fn path(&self) -> String {
        if self.file.is_empty() {
            String::new()
        } else {
            files::resolve(&self.file.to_string(), "res://")
        }
    }

    fn baseline(&self) -> Arc<Result<Table, String>> {
        if let Some(known) = self.state().baseline.clone() {
            return known;
        }
        let path = self.path();
        self.watch(&path);
        let made = compose::baseline(&self.preset.to_string(), &path, &self.like.to_string());
        Arc::clone(self.state().baseline.insert(Arc::new(made)))
    }

    fn watch(&self, path: &str) {
        if !path.is_empty() && Os::singleton().has_feature("editor") {
            self.state().watch.add(path);
        }
    }

    fn forget_files(&self) {
        let mut state = self.state();
        *state = State { revision: state.revision + 1, ..State::default() };
    }

    fn unchanged(&self, key: &Key) -> Variant {
        let baseline = self.baseline();
        key.to_property((*baseline).as_ref().map_or(key.default.as_ref(), |own| key.value_in(own)))
    }

    fn value_of(&self, key: &Key) -> Variant {
        self.values.get(&key.name).cloned().unwrap_or_else(|| self.unchanged(key))
    }

    fn put(&mut self, key: &Key, value: Variant) {
        if self.baseline().is_ok() && value == self.unchanged(key) {
            self.values.remove(&key.name);
        } else {
            self.values.insert(key.name.clone(), value);
        }
    }

    /// Ticking a key's box in the inspector gives it 0, which many refuse.
    fn start_in_range(&mut self, key: &Key) {
        let zero = self.value_of(key);
        let number = key.range().map(|[least, greatest]| 100_f64.clamp(least, greatest));
        let others = [number.unwrap_or(1.0).to_variant(), Vector2::splat(2048.0).to_variant()];
        let others = others.iter().filter_map(|own| key.to_value(own).ok());
        let others = Vec::from_iter(others.map(|own| key.to_property(own.as_ref())));
        for value in [self.unchanged(key), zero.clone()].into_iter().chain(others) {
            let is_given = !value.is_nil();
            self.put(key, value);
            if is_given && self.recipe().is_ok() {
                return;
            }
        }
        self.put(key, zero);
    }

    fn announce(&mut self, has_other_keys: bool) {
        let mut base = self.base_mut();
        if has_other_keys {
            base.notify_property_list_changed();
        }
        base.emit_changed();
    }
}

fn is_typing() -> bool {
    let focused = || scene_tree()?.get_root()?.gui_get_focus_owner()?.try_cast::<TextEdit>().ok();
    is_editor() && focused().is_some()
}
