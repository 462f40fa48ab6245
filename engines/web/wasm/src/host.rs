//! What the TypeScript gives each instance, and errors on their way to it.

use terrane::{Error, ErrorKind};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// Makes an exception.
    fn error(kind: &str, message: &str) -> JsValue;
    #[wasm_bindgen(js_name = progress)]
    fn report_progress(fraction: f32);
}

pub fn progress() -> terrane::Progress {
    terrane::Progress::calling(report_progress)
}

#[wasm_bindgen(start)]
fn start() {
    // Without it, a panic would be a trap with no message.
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_val(error("internal", &format!("a fault in Terrane: {panic}")));
    }));
}

pub struct Thrown(Error);

pub type Outcome<T = JsValue> = Result<T, Thrown>;

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

pub fn kind_name(error: &Error) -> &'static str {
    match error.kind() {
        ErrorKind::Recipe => "recipe",
        ErrorKind::Argument => "argument",
        ErrorKind::Limit => "limit",
        ErrorKind::StaleId => "staleId",
        ErrorKind::Format => "format",
        ErrorKind::Io => "io",
        ErrorKind::Conflict => "conflict",
        ErrorKind::Stage => "stage",
        _ => "internal",
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(own): Thrown) -> Self {
        error(kind_name(&own), &own.to_string())
    }
}
