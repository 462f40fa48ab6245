//! Turning failures and panics into a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use terrane::ErrorKind;

use crate::pointers::c_text;

/// `TERRANE_OK`, or one of the `TERRANE_ERROR` codes. Later releases may add codes.
pub type TerraneStatus = i32;
/// 0 is false, and anything else true.
pub type TerraneBool = u32;

pub const TERRANE_OK: i32 = 0;
/// A pointer that is needed is null.
pub const TERRANE_ERROR_NULL: i32 = 1;
/// A handle or an id names nothing, or something that is gone.
pub const TERRANE_ERROR_STALE: i32 = 2;
/// A value is not finite, or out of range.
pub const TERRANE_ERROR_ARGUMENT: i32 = 3;
/// A recipe is wrong.
pub const TERRANE_ERROR_RECIPE: i32 = 4;
/// The request is past a limit of size.
pub const TERRANE_ERROR_LIMIT: i32 = 5;
/// A file or a message is damaged, or of a kind that cannot be read.
pub const TERRANE_ERROR_FORMAT: i32 = 6;
/// The operating system refused a read, a write or a thread.
pub const TERRANE_ERROR_IO: i32 = 7;
/// Another program has written to the save.
pub const TERRANE_ERROR_CONFLICT: i32 = 8;
/// A fault in the library. The object that it happened in can only be destroyed.
pub const TERRANE_ERROR_INTERNAL: i32 = 9;
/// A stage of yours is missing, has failed, or has broken its rules.
pub const TERRANE_ERROR_STAGE: i32 = 10;

#[derive(Debug)]
pub(crate) struct Failure(pub TerraneStatus, pub String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl From<terrane::Error> for Failure {
    fn from(error: terrane::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Recipe => TERRANE_ERROR_RECIPE,
            ErrorKind::Limit => TERRANE_ERROR_LIMIT,
            ErrorKind::StaleId => TERRANE_ERROR_STALE,
            ErrorKind::Format => TERRANE_ERROR_FORMAT,
            ErrorKind::Io => TERRANE_ERROR_IO,
            ErrorKind::Conflict => TERRANE_ERROR_CONFLICT,
            ErrorKind::Stage => TERRANE_ERROR_STAGE,
            _ => TERRANE_ERROR_ARGUMENT,
        };
        Self(status, error.to_string())
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self(TERRANE_ERROR_FORMAT, format!("the edit cannot be read: {error}"))
    }
}

impl Failure {
    pub fn argument(message: impl Into<String>) -> Self {
        Self(TERRANE_ERROR_ARGUMENT, message.into())
    }

    /// `value` is none of the constants that start with `prefix`.
    pub fn unknown(value: u32, prefix: &str) -> Self {
        Self::argument(format!("{value} is not one of the {prefix} constants"))
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The body of every function of the API.
pub(crate) fn call(body: impl FnOnce() -> Result) -> TerraneStatus {
    let Failure(status, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return TERRANE_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let said = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Failure(
                TERRANE_ERROR_INTERNAL,
                format!("a fault in Terrane; please report it: {}", said.unwrap_or("no message")),
            )
        }
    };
    // A thread that is ending has nowhere to keep the message.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_text(&message)));
    status
}

/// Infinity means no limit.
pub(crate) fn budget(seconds: f64) -> Result<Duration> {
    match seconds >= 0.0 {
        true => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        false => Err(Failure::argument(format!("the budget is {seconds}; use 0 seconds or more"))),
    }
}

/// Why the last call that failed on this thread did. It is never null, and lasts until the next does.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn terrane_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handles::{self, Exclusive};

    #[test]
    fn a_panic_becomes_an_error_and_retires_its_object() {
        let id = handles::add(Exclusive::new(7_u8));
        let status =
            call(|| handles::with(id, "number", |number: &mut u8| panic!("{number} is odd")));
        assert_eq!(status, TERRANE_ERROR_INTERNAL);
        assert!(LAST_ERROR.with_borrow(|last| last.to_string_lossy().ends_with("7 is odd")));
        assert_eq!(
            call(|| handles::with(id, "number", |_: &mut u8| Ok(()))),
            TERRANE_ERROR_INTERNAL
        );
        assert_eq!(call(|| handles::remove::<Exclusive<u8>>(id, "number")), TERRANE_OK);
        assert_eq!(call(|| handles::remove::<Exclusive<u8>>(id, "number")), TERRANE_ERROR_STALE);
    }
}
