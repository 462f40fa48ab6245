//! The shapes of edits.

use serde::{Deserialize, Serialize};
use terrane_base::{Error, Result};

use super::frame::{Rotation, add, subtract};
use super::sprite::Sprite;

/// The largest coordinate or length in an edit, in pixels.
const MAX_PIXELS: f64 = 1e9;
const MAX_POLYGON_POINTS: usize = 4096;

/// An area of the map, in pixels: x to the right, y down, with whole numbers at pixels' centres.
/// It covers the pixels whose centres lie inside it. Angles are in radians, anticlockwise as drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Shape {
    /// The pixels that are less than `radius` from `centre`.
    Circle {
        /// Its middle.
        centre: [f64; 2],
        /// 0 covers nothing.
        radius: f64,
    },
    /// A rectangle. Pixels exactly on its left or top edge are inside.
    Rectangle {
        /// Its middle.
        centre: [f64; 2],
        /// Its width and height before turning.
        size: [f64; 2],
        /// Its turn about the middle.
        angle: f64,
    },
    /// A tunnel: the pixels that are less than `radius` from a line.
    Capsule {
        /// One end of the line.
        from: [f64; 2],
        /// The other.
        to: [f64; 2],
        /// Half the tunnel's width.
        radius: f64,
    },
    /// Any polygon of 3 to 4096 points, filled by the even-odd rule.
    Polygon {
        /// Its corners, in either order.
        points: Vec<[f64; 2]>,
    },
    /// The pixels of a picture whose alpha is above zero.
    Stencil {
        /// The picture.
        sprite: Sprite,
        /// Where its pixel (width / 2, height / 2) goes, with those halves rounded down.
        centre: [f64; 2],
        /// Its turn about that pixel.
        angle: f64,
        /// Pixels of the map for one of its own, from 0.001 to 10,000.
        scale: f64,
    },
}

pub(crate) fn check_range(name: &str, value: f64, low: f64, high: f64) -> Result<()> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    Err(Error::argument(format!("the {name} is {value:?}; use a number from {low} to {high}")))
}

pub(crate) fn check_point(name: &str, point: [f64; 2]) -> Result<()> {
    point.into_iter().try_for_each(|part| check_range(name, part, -MAX_PIXELS, MAX_PIXELS))
}

pub(crate) fn check_length(name: &str, length: f64) -> Result<()> {
    check_range(name, length, 0.0, MAX_PIXELS)
}

impl Shape {
    /// See [`Shape::Circle`].
    pub fn circle(centre: [f64; 2], radius: f64) -> Self {
        Self::Circle { centre, radius }
    }

    /// Exactly `size` pixels, of which `min` is the top left one.
    pub fn block(min: [i32; 2], size: [u32; 2]) -> Self {
        let size = size.map(f64::from);
        let centre = [0, 1].map(|axis| f64::from(min[axis]) + (size[axis] - 1.0) / 2.0);
        Self::Rectangle { centre, size, angle: 0.0 }
    }

    /// See [`Shape::Capsule`].
    pub fn capsule(from: [f64; 2], to: [f64; 2], radius: f64) -> Self {
        Self::Capsule { from, to, radius }
    }

    /// A [`Shape::Stencil`] that is neither turned nor scaled.
    pub fn stencil(sprite: Sprite, centre: [f64; 2]) -> Self {
        Self::Stencil { sprite, centre, angle: 0.0, scale: 1.0 }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let check_angle = |angle| check_range("angle", angle, -MAX_PIXELS, MAX_PIXELS);
        match *self {
            Self::Circle { centre, radius } => {
                check_point("circle's centre", centre)?;
                check_length("circle's radius", radius)
            }
            Self::Rectangle { centre, size, angle } => {
                check_point("rectangle's centre", centre)?;
                size.into_iter().try_for_each(|side| check_length("rectangle's size", side))?;
                check_angle(angle)
            }
            Self::Capsule { from, to, radius } => {
                [from, to].into_iter().try_for_each(|end| check_point("capsule's end", end))?;
                check_length("capsule's radius", radius)
            }
            Self::Polygon { ref points } => {
                let count = points.len() as f64;
                check_range("polygon's count of points", count, 3.0, MAX_POLYGON_POINTS as f64)?;
                points.iter().try_for_each(|&point| check_point("polygon's point", point))
            }
            Self::Stencil { centre, angle, scale, .. } => {
                check_point("stencil's centre", centre)?;
                check_range("stencil's scale", scale, 0.001, 10_000.0)?;
                check_angle(angle)
            }
        }
    }

    /// The same shape turned by `turn` about `from`, which then moves to `to`.
    pub(crate) fn moved(&self, from: [f64; 2], turn: f64, to: [f64; 2]) -> Self {
        let rotation = Rotation::new(turn);
        let carry = |point: &mut [f64; 2]| *point = add(rotation.apply(subtract(*point, from)), to);
        let mut shape = self.clone();
        match &mut shape {
            Self::Circle { centre, .. } => carry(centre),
            Self::Rectangle { centre, angle, .. } | Self::Stencil { centre, angle, .. } => {
                carry(centre);
                *angle += turn;
            }
            Self::Capsule { from, to, .. } => [from, to].into_iter().for_each(carry),
            Self::Polygon { points } => points.iter_mut().for_each(carry),
        }
        shape
    }
}
