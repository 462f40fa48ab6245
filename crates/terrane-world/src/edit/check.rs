//! The ranges and the refusals that edits share.

use std::ops::RangeInclusive;

use terrane_base::grid::check_position;
use terrane_base::{Error, ErrorKind, Result};

/// In spacings. The largest crater changes about seven million samples.
pub(super) const MAX_RADIUS: f64 = 1024.0;
pub(super) const HEIGHTS: RangeInclusive<f64> = -100_000.0..=100_000.0;
pub(super) const DEPTHS: RangeInclusive<f64> = 0.0..=100_000.0;
pub(super) const SHARES: RangeInclusive<f64> = 0.0..=1.0;

pub(super) fn within(name: &str, value: f64, range: RangeInclusive<f64>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::argument(format!(
        "the edit's {name} is {value:?}; use {} to {}",
        range.start(),
        range.end()
    )))
}

pub(super) fn above_zero(name: &str, metres: f64) -> Result<()> {
    if metres > 0.0 {
        return Ok(());
    }
    Err(Error::argument(format!("the edit's {name} is {metres}; use a length above 0")))
}

/// A stamp's messages name its size, which is twice its radius.
pub(super) fn check_circle(at: [f64; 2], radius: f64, spacing: f64, is_stamp: bool) -> Result<()> {
    check_position(&at)?;
    let (name, times) = if is_stamp { ("size", 2.0) } else { ("radius", 1.0) };
    above_zero(name, radius * times)?;
    if radius > MAX_RADIUS * spacing {
        return Err(Error::limit(format!(
            "the edit's {name} of {:?} m is past the limit of {} spacings, here {} m; use several smaller edits",
            radius * times,
            MAX_RADIUS * times,
            MAX_RADIUS * times * spacing
        )));
    }
    Ok(())
}

pub(super) fn taken(problem: String) -> Error {
    Error::argument(format!("{problem} already; choose another"))
}

pub(super) fn gone(what: String) -> Error {
    Error::new(ErrorKind::StaleId, format!("{what} was removed, or is not of this world"))
}

pub(super) fn not_a_quaternion(rotation: impl std::fmt::Debug) -> Error {
    Error::argument(format!(
        "the rotation {rotation:?} is not a quaternion; [0, 0, 0, 1] is upright"
    ))
}

/// The quaternion with a length of 1.
pub(crate) fn unit_rotation(rotation: [f32; 4]) -> Result<[f32; 4]> {
    let length = rotation.iter().map(|part| part * part).sum::<f32>().sqrt();
    if !length.is_normal() {
        return Err(not_a_quaternion(rotation));
    }
    Ok(rotation.map(|part| part / length))
}
