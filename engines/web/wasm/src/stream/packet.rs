//! The changes of one step.

use wasm_bindgen::JsValue;

use crate::value::{Js, object};

#[derive(Default)]
pub struct Packet {
    uploads: Vec<JsValue>,
    commit: Vec<JsValue>,
    failure: Option<JsValue>,
}

impl Packet {
    /// A change that shows nothing yet, so the host may spread such over frames.
    pub fn upload(&mut self, change: JsValue) {
        self.uploads.push(change);
    }

    /// These follow the uploads, all in one frame, or the ground would have cracks.
    pub fn commit(&mut self, change: JsValue) {
        self.commit.push(change);
    }

    pub fn fail(&mut self, error: &terrane::Error) {
        self.failure = Some(error.js());
    }

    /// `is_complete` says that all is there to show, and `is_final` that nothing finer is to come.
    pub fn finish(self, is_complete: bool, is_final: bool, status: JsValue) -> JsValue {
        object! {
            "isComplete": is_complete, "isFinal": is_final, "status": status,
            "uploads": self.uploads, "commit": self.commit, "failure": self.failure,
        }
    }
}
