//! Opening a world, and what is fixed about it.

mod editing;
mod queries;

use serde::Deserialize;
use terrane::{ByteOrder, Model, OpenSettings, RawType, ReadAs, Recipe, Stitch, World, side};
use terrane_recipe::parse::recipe_text;
use terrane_recipe::presets::{GEN_1, GEN_2, SIDE_1};
use wasm_bindgen::prelude::*;

use crate::given::{self, overlay, read};
use crate::host::{Outcome, progress};
use crate::value::{Js, list, object, typed};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Settings {
    seed: Option<u64>,
    spacing: Option<f64>,
    height_range: Option<[f64; 2]>,
    read_as: Option<ReadAs>,
    smooth: Option<bool>,
    raw_size: Option<[u32; 2]>,
    raw_order: Option<ByteOrder>,
    raw_type: Option<RawType>,
    raw_channels: Option<u32>,
    channel: Option<String>,
    nodata: Option<f64>,
    height_scale: Option<f64>,
    like: Option<String>,
    #[serde(default)]
    memory: Memory,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Memory {
    edits: Option<usize>,
    undo: Option<usize>,
    ground: Option<usize>,
    plans: Option<usize>,
    data: Option<usize>,
    volumes: Option<usize>,
}

fn settings(value: &JsValue) -> terrane::Result<OpenSettings> {
    let given: Settings = read("the options", value)?;
    let mut settings = OpenSettings::default();
    overlay!(settings, given, seed, spacing, height_range, read_as, smooth, raw_size, raw_order);
    overlay!(settings, given, raw_type, raw_channels, channel, nodata, height_scale, like);
    overlay!(settings.memory, given.memory, edits, undo, ground, plans, data, volumes);
    settings.progress = Some(progress());
    Ok(settings)
}

#[wasm_bindgen]
pub struct RawWorld(pub(crate) World);

#[wasm_bindgen]
impl RawWorld {
    /// `name` is a preset's, or that of one of `files`.
    #[wasm_bindgen(constructor)]
    pub fn open(name: &str, files: &js_sys::Map, options: &JsValue) -> Outcome<Self> {
        let mut settings = settings(options)?;
        settings.files = Some(given::files(files));
        Ok(Self(World::open_with(name, &settings)?))
    }

    pub fn unpack(packed: &[u8], options: &JsValue) -> Outcome<Self> {
        Ok(Self(World::unpack(packed, &settings(options)?)?))
    }

    pub fn facts(&self) -> JsValue {
        let own = &self.0;
        object! {
            "seed": JsValue::from(own.recipe().seed), "spacing": own.spacing(), "bounds": own.bounds(),
            "seaLevel": own.sea_level(), "biomes": own.biome_names(), "materials": own.materials(),
            "undergroundMaterials": own.underground_materials(), "propKinds": own.prop_kinds(),
            "warnings": own.warnings(), "assumptions": own.assumptions(),
        }
    }

    pub fn recipe(&self) -> Outcome<String> {
        Ok(self.0.recipe().to_toml()?)
    }

    /// Each with its name and its bytes.
    pub fn sources(&self) -> Outcome {
        let source =
            |own: &terrane::Source| Ok([own.path().to_string_lossy().js(), typed(&own.bytes()?)]);
        Ok(self.0.sources().iter().map(source).collect::<Outcome<Vec<_>>>()?.js())
    }

    pub fn stats(&self) -> JsValue {
        let own = self.0.stats();
        object! {
            "undoSteps": own.undo_steps, "redoSteps": own.redo_steps, "editBytes": own.edit_bytes,
            "undoBytes": own.undo_bytes, "groundBytes": own.ground_bytes, "planBytes": own.plan_bytes,
            "volumeBytes": own.volume_bytes,
        }
    }

    /// `None` if the kind has no such name.
    pub fn prop_mesh(&self, kind: &str, variant: u32) -> JsValue {
        let mesh =
            self.0.prop_kinds().iter().find(|own| own.name == kind).map(|own| own.mesh(variant));
        mesh.map(
            |own| object! { "positions": typed(&own.triangles), "colours": typed(&own.colours) },
        )
        .js()
    }
}

/// What opening a preset, or the bytes of a recipe, would take.
#[wasm_bindgen]
pub fn survey(name: &str, bytes: Option<Vec<u8>>) -> JsValue {
    let text = bytes.as_deref().and_then(|own| recipe_text(own).ok());
    let recipe = text.as_deref().map_or_else(|| Recipe::preset(name), Recipe::from_toml).ok();
    object! {
        "isSideView": text.map_or(side::Recipe::preset_toml(name).is_ok(), |own| side::Recipe::is_meant_by(&own)),
        "isSimulated": recipe.as_ref().is_some_and(|own| own.simulation.is_some()),
        "namesFiles": recipe.is_some_and(|mut own| own.paths_mut().next().is_some()),
    }
}

#[wasm_bindgen]
pub fn presets() -> JsValue {
    let kinds = [(GEN_2, false), (GEN_1, false), (SIDE_1, true)];
    list(kinds.into_iter().flat_map(|(all, is_side)| {
        all.iter().map(
            move |(name, text)| object! { "name": name, "recipe": text, "isSideView": is_side },
        )
    }))
}

#[wasm_bindgen]
pub fn house() -> JsValue {
    Model::house().js()
}

#[wasm_bindgen]
pub fn footbridge(length: f32) -> JsValue {
    Model::footbridge(length).js()
}

/// The indices that chunks share, by the number of their stitch.
#[wasm_bindgen]
pub fn stitches() -> JsValue {
    list(Stitch::all().map(|own| typed(own.indices())))
}
