//! JavaScript's values as the library's.

use std::time::Duration;

use js_sys::{Array, ArrayBuffer, Object, Uint8Array};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use terrane::{Area, Error, Files, Result};
use wasm_bindgen::prelude::*;

/// Nothing that is read is nested deeper, so a value that is must refer to itself.
const MAX_DEPTH: usize = 12;
/// Past this, a number no longer holds every integer.
const MAX_INTEGER: f64 = 9_007_199_254_740_991.0;

/// Reads `value` as serde reads JSON. `what` names it in an error.
pub fn read<T: DeserializeOwned>(what: &str, value: &JsValue) -> Result<T> {
    read_as(what, value, false)
}

/// Edits are sent as JSON, so it refuses one that `JSON.stringify` would spoil.
pub fn edit<T: DeserializeOwned>(value: &JsValue) -> Result<T> {
    read_as("the edit", value, true)
}

fn read_as<T: DeserializeOwned>(what: &str, value: &JsValue, is_strict: bool) -> Result<T> {
    let refuse = |path: &str, problem: &str| {
        let path = path.trim_start_matches('.');
        let place = if path.is_empty() { String::new() } else { format!(" at `{path}`") };
        Error::argument(format!("{what} cannot be read{place}: {problem}"))
    };
    let json = to_json(value, 0, is_strict).map_err(|(path, problem)| refuse(&path, &problem))?;
    serde_path_to_error::deserialize(json)
        .map_err(|cause| refuse(&cause.path().to_string(), &cause.inner().to_string()))
}

/// Unlike `JSON.stringify`, it never turns a NaN into a null, and takes big integers and typed arrays unless
/// it `is_strict`. An error has the path to its cause.
fn to_json(value: &JsValue, depth: usize, is_strict: bool) -> Result<Value, (String, String)> {
    let refuse = |problem: String| Err((String::new(), problem));
    let inner = |step: &dyn Fn() -> String, value: JsValue| {
        to_json(&value, depth + 1, is_strict).map_err(|(path, problem)| (step() + &path, problem))
    };
    if let Some(number) = value.as_f64() {
        match number {
            _ if !number.is_finite() => refuse(format!("it is {number}; use a finite number")),
            _ if number.fract() == 0.0 && number.abs() <= MAX_INTEGER => Ok((number as i64).into()),
            _ => Ok(number.into()),
        }
    } else if value.is_null_or_undefined() {
        Ok(Value::Null)
    } else if let Some(plain) =
        value.as_bool().map(Value::from).or_else(|| Some(value.as_string()?.into()))
    {
        Ok(plain)
    } else if is_strict && value.is_bigint() {
        refuse("JSON cannot hold a bigint; use a number".into())
    } else if is_strict && ArrayBuffer::is_view(value) {
        refuse("JSON cannot hold a typed array; use `[...array]`".into())
    } else if value.is_bigint() {
        u64::try_from(value.clone()).map(Value::from).or(refuse("use 0 to 2⁶⁴ − 1".into()))
    } else if depth > MAX_DEPTH || !value.is_object() {
        refuse("it is not plain data".into())
    } else if Array::is_array(value) || ArrayBuffer::is_view(value) {
        let items = Array::from(value);
        items.iter().enumerate().map(|(at, own)| inner(&|| format!("[{at}]"), own)).collect()
    } else {
        let entries = Object::entries(value.unchecked_ref::<Object>());
        let entries = entries.iter().map(|own| own.unchecked_into::<Array>());
        let entry = |own: Array| {
            let key = own.get(0).as_string().unwrap_or_default();
            Ok((key.clone(), inner(&|| format!(".{key}"), own.get(1))?))
        };
        entries.filter(|own| !own.get(1).is_undefined()).map(entry).collect()
    }
}

/// A cast alone would make 1.9 the id of something else.
pub fn id(number: f64) -> Result<u64> {
    if number.fract() == 0.0 && (0.0..=MAX_INTEGER).contains(&number) {
        return Ok(number as u64);
    }
    Err(Error::argument(format!("the id is {number}; use the whole number that you were given")))
}

pub fn point(value: &JsValue) -> Result<[f64; 2]> {
    read("the point", value)
}

pub fn position(value: &JsValue) -> Result<[f64; 3]> {
    read("the position", value)
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GivenArea {
    min: [f64; 2],
    max: [f64; 2],
}

impl From<GivenArea> for Area {
    fn from(GivenArea { min, max }: GivenArea) -> Self {
        Self { min, max }
    }
}

pub fn area(value: &JsValue) -> Result<Area> {
    read::<GivenArea>("the area", value).map(Into::into)
}

/// A point on the map, or a position that chooses a storey.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "use [x, z] or [x, y, z]")]
pub enum Place {
    Point([f64; 2]),
    Position([f64; 3]),
}

impl Place {
    pub fn read(value: &JsValue) -> Result<Self> {
        read("the place", value)
    }

    pub fn split(self) -> ([f64; 2], Option<f64>) {
        match self {
            Self::Point(point) => (point, None),
            Self::Position([x, y, z]) => ([x, z], Some(y)),
        }
    }
}

/// From milliseconds. Infinity is no limit.
pub fn budget(length: f64) -> Result<Duration> {
    if length >= 0.0 {
        return Ok(Duration::try_from_secs_f64(length / 1000.0).unwrap_or(Duration::MAX));
    }
    Err(Error::argument(format!("the budget is {length}; use 0 or more milliseconds")))
}

/// From a `Map` of names to bytes.
pub fn files(all: &js_sys::Map) -> Files {
    let mut files = Files::new();
    all.for_each(&mut |bytes, name| {
        let bytes = bytes.unchecked_into::<Uint8Array>().to_vec();
        files.insert(name.as_string().unwrap_or_default().into(), bytes.into());
    });
    files
}

/// Sets each named field of `$settings` whose twin in `$given` has a value.
macro_rules! overlay {
    ($settings:expr, $given:expr, $($field:ident),*) => {
        $(if let Some(value) = $given.$field {
            $settings.$field = value.into();
        })*
    };
}
pub(crate) use overlay;
