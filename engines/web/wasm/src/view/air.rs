//! The numbers of the scene that change in every frame, which the page's own thread works out.

use std::mem::offset_of;

use terrane::{StreamSettings, World};
use terrane_look::art::{BUILT_IN_SKINS, IMPOSTOR_VIEWS, SKIN_GAIN};
use terrane_look::live::{Air, CHUNK_TEXELS, Drape, Grid, Limits, Scene, Spawner, Stage, Weather};
use wasm_bindgen::prelude::*;

use super::geometry;
use crate::given::read;
use crate::host::Outcome;
use crate::stream;
use crate::value::{Js, list, object, object_of};
use crate::world::RawWorld;

/// The numbers that `follow` in globals.ts gives [`RawAir::step`].
const INPUTS: usize = 13;

#[wasm_bindgen]
pub struct RawAir {
    world: World,
    settings: StreamSettings,
    stage: Stage,
    scene: Box<Scene>,
    air: Air,
}

#[wasm_bindgen]
impl RawAir {
    #[wasm_bindgen(constructor)]
    pub fn new(world: &RawWorld, options: &JsValue, quality: &JsValue) -> Outcome<Self> {
        let (world, settings) = (world.0.clone(), stream::settings(options)?);
        // It refuses what a worker's would, and sooner.
        terrane::Stream::new(&world, settings.clone())?;
        let mut stage =
            Stage::new(Spawner::new(|work| work()), Limits::of(read("the quality", quality)?));
        stage.advance(&world, &settings, &[[0.0; 3]], true);
        Ok(Self { world, settings, stage, scene: bytemuck::zeroed_box(), air: Air::default() })
    }

    /// What does not change from frame to frame.
    pub fn facts(&self) -> JsValue {
        let grids = terrane::Stitch::all().map(|own| geometry::grid(&Grid::whole(own)));
        object! {
            "range": self.stage.shown.as_ref().map(|own| own.range), "grids": list(grids),
            "hasDrape": Drape::exists(&self.world),
        }
    }

    /// Gives the first rows of the scene, and then a row each for the sun's light, the sky's, and the fog.
    pub fn step(&mut self, inputs: &[f64]) -> Vec<f32> {
        let [x, y, z, level, east, south, hour, turn, clouds, haze, wind_x, wind_z, seconds] =
            <[f64; INPUTS]>::try_from(inputs).unwrap_or_default();
        self.stage.advance(&self.world, &self.settings, &[[x, y, z]], true);
        self.air.blow([wind_x, wind_z].map(|own| own as f32), seconds);
        let [hour, turn, clouds, haze] = [hour, turn, clouds, haze].map(|own| own as f32);
        let (stage, scene) = (&self.stage, &mut *self.scene);
        let day = scene.set_sky(stage, Weather { hour, turn, clouds, haze });
        let with = |[x, y, z]: [f32; 3], last: f32| [x, y, z, last];
        scene.light = with(day.towards_light, 0.0);
        scene.follow(stage, (&self.air, [east, 0.0, south]), |_| {
            level.is_finite().then_some(level as f32)
        });
        let (fog, density) = scene.fog(stage, &day);
        let rows = bytemuck::cast_slice(&bytemuck::bytes_of(scene)[..offset_of!(Scene, surfaces)]);
        [rows, &with(day.light, 0.0), &with(day.ambient, 0.0), &with(fog, density)].concat()
    }
}

/// The row of four floats at which each field of the scene starts, and the shaders' constants.
#[wasm_bindgen]
pub fn scene_layout() -> JsValue {
    macro_rules! rows {
        ($($field:ident),*) => {
            object_of([$((stringify!($field), (offset_of!(Scene, $field) / 16).js())),*])
        };
    }
    let rows = rows! {
        offset, wind, drift, eyes, look, drape, drape_kind, water, fine, forest, cover, land,
        land_levels, light, sun, zenith, horizon, glow, clouds, surfaces, kinds, impostors
    };
    object! {
        "rows": rows, "rowCount": size_of::<Scene>() / 16, "views": IMPOSTOR_VIEWS,
        "builtInSkins": BUILT_IN_SKINS, "skinGain": SKIN_GAIN, "planes": [4 * CHUNK_TEXELS[0], CHUNK_TEXELS[1]],
    }
}
