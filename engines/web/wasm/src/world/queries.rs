//! What is where in a world.

use serde::Deserialize;
use terrane::map::{Map, MapColours, MapSettings};
use terrane::{Error, Ray};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::given::{self, overlay, point, position, read};
use crate::host::Outcome;
use crate::records::prop;
use crate::value::{Js, list, object, object_of, typed};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct RayOptions {
    hits_props: Option<bool>,
    hits_structures: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MapOptions {
    colours: Option<GivenColours>,
    relief: Option<bool>,
    water: Option<bool>,
    props: Option<bool>,
    seamless: Option<bool>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum GivenColours {
    Natural,
    Biomes,
}

impl From<GivenColours> for MapColours {
    fn from(own: GivenColours) -> Self {
        match own {
            GivenColours::Natural => Self::Natural,
            GivenColours::Biomes => Self::Biomes,
        }
    }
}

#[wasm_bindgen]
impl RawWorld {
    /// Games call it most, so it takes and gives bare numbers.
    pub fn height(&self, x: f64, z: f64) -> Outcome<Option<f64>> {
        Ok(self.0.height([x, z])?)
    }

    pub fn ground(&self, at: &JsValue) -> Outcome {
        let (world, at) = (&self.0, point(at)?);
        let Some(own) = world.ground(at)? else { return Ok(JsValue::NULL) };
        let biomes = own.biomes.iter().map(|&(at, share)| (&*world.biome_names()[at], share.js()));
        let materials =
            own.materials.iter().map(|&(at, share)| (&*world.materials()[at].name, share.js()));
        Ok(object! {
            "height": own.height, "normal": own.normal, "slope": own.slope(),
            "biomes": object_of(biomes), "materials": object_of(materials),
            "waterDepth": own.water_depth, "waterLevel": world.water_level(at)?,
        })
    }

    pub fn water_depth(&self, at: &JsValue) -> Outcome<f64> {
        Ok(self.0.water_depth(point(at)?)?)
    }

    pub fn water_level(&self, at: &JsValue) -> Outcome {
        Ok(self.0.water_level(point(at)?)?.js())
    }

    pub fn flow(&self, at: &JsValue) -> Outcome {
        Ok(self.0.flow(point(at)?)?.js())
    }

    pub fn start(&self) -> Outcome {
        Ok(self.0.start()?.js())
    }

    pub fn is_solid(&self, at: &JsValue) -> Outcome<bool> {
        Ok(self.0.is_solid(position(at)?)?)
    }

    pub fn floor(&self, at: &JsValue) -> Outcome {
        Ok(self.0.floor(position(at)?)?.js())
    }

    pub fn material_at(&self, at: &JsValue) -> Outcome {
        Ok(self.0.material_at(position(at)?)?.map(|own| &own.name).js())
    }

    pub fn raycast(
        &self,
        origin: &JsValue,
        direction: &JsValue,
        length: f64,
        options: &JsValue,
    ) -> Outcome {
        let given: RayOptions = read("the options", options)?;
        let mut ray = Ray::new(position(origin)?, read("the direction", direction)?, length);
        overlay!(ray, given, hits_props, hits_structures);
        Ok(self.0.raycast(&ray)?.js())
    }

    pub fn line_of_sight(&self, from: &JsValue, to: &JsValue) -> Outcome<bool> {
        Ok(self.0.line_of_sight(position(from)?, position(to)?)?)
    }

    pub fn patch(&self, area: &JsValue, step: f64) -> Outcome {
        let own = self.0.patch(given::area(area)?, step)?;
        Ok(object! {
            "area": own.area, "step": own.step, "size": own.size, "heights": typed(&own.heights),
            "normals": typed(&own.normals), "colours": typed(&own.colours), "biomes": typed(&own.biomes),
            "waterDepths": typed(&own.water_depths),
        })
    }

    pub fn map(&self, area: &JsValue, pixels: &JsValue, options: &JsValue) -> Outcome {
        let given: MapOptions = read("the options", options)?;
        let mut settings =
            MapSettings::new(given::area(area)?, read("the number of pixels", pixels)?);
        overlay!(settings, given, colours, relief, water, props, seamless);
        let map = Map::draw(&self.0, settings)?;
        Ok(object! { "area": map.area, "size": map.size, "rgba": typed(&map.rgba) })
    }

    pub fn props(&self, area: &JsValue, kind: Option<String>) -> Outcome {
        let all = self.0.props(given::area(area)?, kind.as_deref())?;
        Ok(list(all.iter().map(|own| prop(&self.0, own))))
    }

    pub fn nearest_prop(&self, at: &JsValue, reach: f64, kind: Option<String>) -> Outcome {
        let found = self.0.nearest_prop(point(at)?, reach, kind.as_deref())?;
        Ok(found.map(|own| prop(&self.0, &own)).js())
    }

    pub fn prop(&self, id: &JsValue) -> Outcome {
        Ok(self.0.prop(read("the prop's id", id)?)?.map(|own| prop(&self.0, &own)).js())
    }

    pub fn features(&self, area: &JsValue) -> Outcome {
        Ok(self.0.features(given::area(area)?)?.js())
    }

    pub fn sites(&self, area: &JsValue, kind: Option<String>) -> Outcome {
        Ok(self.0.sites(given::area(area)?, kind.as_deref())?.js())
    }

    pub fn site(&self, id: &str) -> Outcome {
        Ok(self.0.site(id)?.js())
    }

    pub fn site_roads(&self, area: &JsValue) -> Outcome {
        Ok(self.0.site_roads(given::area(area)?)?.js())
    }

    pub fn nearest_site(&self, at: &JsValue, reach: f64, kind: Option<String>) -> Outcome {
        Ok(self.0.nearest_site(point(at)?, reach, kind.as_deref())?.js())
    }

    pub fn structures(&self, area: &JsValue) -> Outcome {
        Ok(self.0.structures(given::area(area)?)?.js())
    }

    pub fn structure(&self, id: &JsValue) -> Outcome {
        Ok(self.0.structure(read("the structure's id", id)?)?.js())
    }

    pub fn model_names(&self) -> Vec<String> {
        self.0.model_names()
    }

    pub fn marker(&self, id: &JsValue) -> Outcome {
        Ok(self.0.marker(read("the marker's id", id)?).js())
    }

    pub fn markers(&self, area: &JsValue) -> Outcome {
        Ok(self.0.markers(given::area(area)?)?.js())
    }

    pub fn structure_mesh(&self, id: &JsValue) -> Outcome {
        let own = self.0.structure(read("the structure's id", id)?)?;
        let model = own
            .ok_or_else(|| Error::new(terrane::ErrorKind::StaleId, "there is no such structure"))?
            .model;
        Ok(object! {
            "vertices": typed(model.vertices()), "triangles": typed(model.triangles()), "colours": typed(model.colours()),
        })
    }

    pub fn anchors(&self, area: &JsValue) -> Outcome {
        Ok(self.0.anchors(given::area(area)?)?.js())
    }

    pub fn attached(&self, anchor: &JsValue) -> Outcome {
        Ok(self.0.attached(read("the anchor", anchor)?)?.map(|own| typed(&own)).js())
    }
}
