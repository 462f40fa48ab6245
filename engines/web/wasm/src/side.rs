//! Side-view ground.

use serde::Deserialize;
use terrane::recipe::Colour;
use terrane::side::{
    Anchoring, Change, Cursor, Edit, EditReport, Fragment, FragmentId, Hit, Layer, Mesh,
    OpenSettings, Outline, Pose, Region, Terrain, TileId,
};
use terrane::{Error, Result};
use wasm_bindgen::prelude::*;

use crate::given::{self, overlay, point, read};
use crate::host::Outcome;
use crate::value::{Js, hash_text, list, object, typed};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Settings {
    pixels_per_unit: Option<f64>,
    pivot: Option<[f64; 2]>,
    anchoring: Option<Anchoring>,
    alpha_threshold: Option<u8>,
    key: Option<Colour>,
    materials: Option<std::path::PathBuf>,
    seed: Option<u64>,
    size: Option<[u32; 2]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GivenRegion {
    min: [u32; 2],
    size: [u32; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GivenPose {
    position: [f64; 2],
    angle: f64,
}

fn pose(value: &JsValue) -> Result<Pose> {
    read("the pose", value).map(|GivenPose { position, angle }| Pose { position, angle })
}

fn tile(value: &JsValue) -> Result<TileId> {
    read("the tile", value).map(|[column, row]: [u32; 2]| TileId { column, row })
}

crate::records::records! {
    Region: |own| object! { "min": own.min, "size": own.size };
    Pose: |own| object! { "position": own.position, "angle": own.angle };
    Hit: |own| object! {
        "distance": own.distance, "point": own.point, "normal": own.normal, "pixel": own.pixel, "material": own.material,
    };
    Mesh: |own| object! { "positions": typed(&own.positions), "uvs": typed(&own.uvs), "indices": typed(&own.indices) };
    EditReport: |own| object! {
        "removed": own.removed, "added": own.added, "region": own.region,
        "fragments": list(own.fragments.iter().map(|id| id.0)),
    };
    Edit: |own| js_sys::JSON::parse(&serde_json::to_string(own).unwrap_or_default()).unwrap_or_default();
}

fn fragment(own: &Fragment) -> JsValue {
    /// In pixels. It turns staircases into slopes.
    const TOLERANCE: f64 = 1.0;
    let (mut rgba, mut mesh, mass) = (Vec::new(), Mesh::default(), own.mass());
    let size = own.draw(&mut rgba);
    own.mesh(&mut mesh);
    object! {
        "id": own.id().0, "parent": own.parent().map(|id| id.0), "pose": own.pose(), "size": size,
        "rgba": typed(&rgba), "mesh": mesh, "mass": mass.mass, "centreOfMass": mass.centre, "inertia": mass.inertia,
        "convexParts": list(own.convex_parts(TOLERANCE).iter().map(|part| typed(part))),
    }
}

#[wasm_bindgen]
pub struct RawSide(Terrain);

#[wasm_bindgen]
#[derive(Default)]
pub struct RawCursor(Cursor);

#[wasm_bindgen]
impl RawSide {
    /// `name` is a preset's, or that of one of `files`.
    #[wasm_bindgen(constructor)]
    pub fn open(name: &str, files: &js_sys::Map, settings: &JsValue) -> Outcome<Self> {
        let given: Settings = read("the options", settings)?;
        let mut settings = OpenSettings::default();
        overlay! {
            settings, given, pixels_per_unit, pivot, anchoring, alpha_threshold, key, materials, seed, size
        }
        settings.files = Some(given::files(files));
        Ok(Self(Terrain::open_with(name, &settings)?))
    }

    pub fn facts(&self) -> JsValue {
        let names = list(self.0.materials().iter().map(|own| &own.name));
        object! { "size": self.0.size(), "pixelsPerUnit": self.0.settings().pixels_per_unit, "materials": names }
    }

    pub fn to_pixels(&self, at: &JsValue) -> Outcome {
        Ok(self.0.to_pixels(point(at)?).js())
    }

    pub fn to_world(&self, at: &JsValue) -> Outcome {
        Ok(self.0.to_world(point(at)?).js())
    }

    pub fn apply(&mut self, edit: &JsValue) -> Outcome {
        Ok(self.0.apply(given::edit::<Edit>(edit)?)?.js())
    }

    pub fn fragment_cuts(&self, shape: &JsValue, scorch: &JsValue) -> Outcome {
        Ok(self.0.fragment_cuts(&read("the shape", shape)?, read("the scorch", scorch)?)?.js())
    }

    pub fn settle(&mut self) -> Outcome {
        Ok(self.0.settle()?.js())
    }

    pub fn is_at_rest(&self) -> bool {
        self.0.is_at_rest()
    }

    pub fn cursor(&self) -> RawCursor {
        RawCursor::default()
    }

    pub fn changes(&self, cursor: &mut RawCursor) -> JsValue {
        let record = |change| match change {
            Change::Reset => Some(object! { "type": "reset" }),
            Change::Tile { tile, pixels, mesh, outline, .. } => Some(object! {
                "type": "tile", "tile": [tile.column, tile.row], "region": self.0.tile_region(tile),
                "pixels": pixels, "mesh": mesh, "outline": outline,
            }),
            Change::AddFragment { fragment, .. } => {
                Some(object! { "type": "addFragment", "fragment": fragment.0 })
            }
            Change::ReshapeFragment { fragment, .. } => {
                Some(object! { "type": "reshapeFragment", "fragment": fragment.0 })
            }
            Change::MoveFragment { fragment, pose, .. } => {
                Some(object! { "type": "moveFragment", "fragment": fragment.0, "pose": pose })
            }
            Change::RemoveFragment { fragment, .. } => {
                Some(object! { "type": "removeFragment", "fragment": fragment.0 })
            }
            _ => None,
        };
        list(self.0.changes(&mut cursor.0).into_iter().filter_map(record))
    }

    pub fn draw(&self, region: &JsValue, layer: &str) -> Outcome {
        let (GivenRegion { min, size }, mut rgba) = (read("the region", region)?, Vec::new());
        let layer = match layer {
            "solid" => Layer::Solid,
            "liquid" => Layer::Liquid,
            "all" => Layer::All,
            _ => {
                return Err(Error::argument(format!(
                    "the layer is `{layer}`; use solid, liquid or all"
                ))
                .into());
            }
        };
        self.0.draw(Region { min, size }, layer, &mut rgba)?;
        Ok(typed(&rgba))
    }

    pub fn mesh(&self, at: &JsValue) -> Outcome {
        let mut mesh = Mesh::default();
        self.0.mesh(tile(at)?, &mut mesh);
        Ok(mesh.js())
    }

    pub fn outline(&self, at: &JsValue, tolerance: f64) -> Outcome {
        let mut outline = Outline::default();
        self.0.outline(tile(at)?, tolerance, &mut outline);
        Ok(list(outline.polylines().map(typed)))
    }

    pub fn grains(&self) -> JsValue {
        let (positions, colours): (Vec<_>, Vec<_>) =
            self.0.grains().map(|(at, own)| (at, own.colour)).unzip();
        object! { "positions": typed(&positions), "colours": typed(&colours) }
    }

    pub fn fragment(&self, id: f64) -> Outcome {
        Ok(fragment(self.0.fragment(FragmentId(given::id(id)?))?))
    }

    pub fn move_fragment(&mut self, id: f64, to: &JsValue) -> Outcome<()> {
        Ok(self.0.move_fragment(FragmentId(given::id(id)?), pose(to)?)?)
    }

    pub fn placement(&self, of: &JsValue) -> Outcome {
        let own = self.0.placement(pose(of)?);
        Ok(object! { "pixel": own.pixel, "turn": own.turn })
    }

    pub fn pixel(&self, at: &JsValue) -> Outcome {
        let found = self.0.pixel(read("the pixel", at)?);
        Ok(found.map(|own| object! { "material": own.material, "colour": own.colour }).js())
    }

    pub fn material_counts(&self) -> JsValue {
        self.0.material_counts().js()
    }

    pub fn is_solid(&self, at: &JsValue) -> Outcome<bool> {
        Ok(self.0.is_solid(point(at)?))
    }

    pub fn overlaps_circle(&self, centre: &JsValue, radius: f64) -> Outcome<bool> {
        Ok(self.0.overlaps_circle(point(centre)?, radius)?)
    }

    pub fn raycast(&self, start: &JsValue, direction: &JsValue, length: f64) -> Outcome {
        Ok(self.0.raycast(point(start)?, read("the direction", direction)?, length)?.js())
    }

    pub fn sweep_circle(
        &self,
        start: &JsValue,
        radius: f64,
        direction: &JsValue,
        length: f64,
    ) -> Outcome {
        Ok(self
            .0
            .sweep_circle(point(start)?, radius, read("the direction", direction)?, length)?
            .js())
    }

    pub fn normal(&self, at: &JsValue, radius: f64) -> Outcome {
        Ok(self.0.normal(point(at)?, radius)?.js())
    }

    pub fn nearest_free(&self, at: &JsValue, radius: f64, reach: f64) -> Outcome {
        Ok(self.0.nearest_free(point(at)?, radius, reach)?.js())
    }

    pub fn hash(&self) -> String {
        hash_text(self.0.hash())
    }

    pub fn snapshot(&self) -> Vec<u8> {
        self.0.snapshot()
    }

    pub fn restore(&mut self, bytes: &[u8]) -> Outcome<()> {
        Ok(self.0.restore(bytes)?)
    }

    pub fn save_bytes(&self) -> Outcome<Vec<u8>> {
        Ok(self.0.save_bytes()?)
    }

    pub fn set_data(&mut self, key: &str, value: Option<Vec<u8>>) -> Outcome<()> {
        Ok(self.0.set_data(key, value.as_deref())?)
    }

    pub fn data(&self, key: &str) -> Option<Vec<u8>> {
        self.0.data(key)
    }

    pub fn data_keys(&self) -> Vec<String> {
        self.0.data_keys()
    }
}
