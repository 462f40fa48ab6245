//! Changing a world, saving it, and keeping its copies in workers in step.

use terrane::{Area, Edit};
use terrane_world::sparse::Changes;
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::given::{self, read};
use crate::host::Outcome;
use crate::records::report;
use crate::value::{Js, hash_text, typed};

/// Past this many changed areas, one region of all of them is cheaper.
const MAX_REGIONS: usize = 32;

fn player(value: &JsValue) -> terrane::Result<u32> {
    read("the player", value)
}

#[wasm_bindgen]
impl RawWorld {
    pub fn apply(&self, edit: &JsValue) -> Outcome {
        Ok(report(&self.0, &self.0.apply(given::edit::<Edit>(edit)?)?))
    }

    pub fn undo(&self) -> Outcome<bool> {
        Ok(self.0.undo()?)
    }

    pub fn redo(&self) -> Outcome<bool> {
        Ok(self.0.redo()?)
    }

    pub fn apply_as(&self, by: &JsValue, edit: &JsValue) -> Outcome {
        Ok(report(&self.0, &self.0.apply_as(player(by)?, given::edit::<Edit>(edit)?)?))
    }

    pub fn undo_as(&self, by: &JsValue) -> Outcome {
        Ok(self.0.undo_as(player(by)?)?.map(|own| report(&self.0, &own)).js())
    }

    pub fn redo_as(&self, by: &JsValue) -> Outcome {
        Ok(self.0.redo_as(player(by)?)?.map(|own| report(&self.0, &own)).js())
    }

    pub fn hash(&self) -> Outcome<String> {
        Ok(hash_text(self.0.try_hash()?))
    }

    pub fn edited_areas(&self) -> JsValue {
        self.0.edited_areas().js()
    }

    pub fn region(&self, area: &JsValue) -> Outcome<Vec<u8>> {
        Ok(self.0.region(given::area(area)?)?)
    }

    pub fn region_hash(&self, area: &JsValue) -> Outcome<String> {
        Ok(hash_text(self.0.region_hash(given::area(area)?)?))
    }

    pub fn apply_region(&self, bytes: &[u8]) -> Outcome {
        Ok(self.0.apply_region(bytes)?.js())
    }

    pub fn revision(&self) -> f64 {
        self.0.edits().revision() as f64
    }

    /// Regions that bring a copy from revision `since` to this one. Unlike edits, they carry undos and harvests.
    pub fn regions_since(&self, since: f64) -> Outcome {
        let (world, spacing) = (&self.0, self.0.spacing());
        let changed = match world.edits().poll(&mut (since as u64)) {
            None => Vec::new(),
            Some(Changes::Known(all)) => {
                all.iter().map(|own| own.rect.grown(1).area(spacing)).collect()
            }
            Some(Changes::Unknown) => vec![world.reachable().area(spacing)],
        };
        let region = |area: Area| {
            let within =
                area.overlap(&Area::around([0.0; 2], terrane::MAX_COORDINATE)).unwrap_or(area);
            Ok(typed(&world.region(within)?))
        };
        Ok(merged(changed).into_iter().map(region).collect::<Outcome<Vec<_>>>()?.js())
    }

    pub fn take_over_from(&self, packed: &[u8]) -> Outcome<()> {
        Ok(self.0.take_over_from_packed(packed)?)
    }

    pub fn pack(&self) -> Outcome<Vec<u8>> {
        Ok(self.0.pack()?)
    }

    pub fn set_data(&self, key: &str, value: Option<Vec<u8>>) -> Outcome<()> {
        Ok(self.0.set_data(key, value.as_deref())?)
    }

    pub fn data(&self, key: &str) -> Option<Vec<u8>> {
        self.0.data(key)
    }

    pub fn data_keys(&self) -> Vec<String> {
        self.0.data_keys()
    }
}

/// Joins those that overlap, since a stroke changes the same tiles many times.
fn merged(areas: Vec<Area>) -> Vec<Area> {
    let mut apart = Vec::<Area>::new();
    for area in areas {
        let is_full = apart.len() == MAX_REGIONS;
        let met = apart.extract_if(.., |own| is_full || own.overlap(&area).is_some());
        let joined = met.fold(area, |all, own| all.joined(&own));
        apart.push(joined);
    }
    apart
}
