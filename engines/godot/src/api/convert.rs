//! Between Godot's values and the library's.

use std::fmt::Display;

use godot::prelude::*;
use terrane::Area;
use terrane::recipe::Colour;

use crate::origin::Origin;
use crate::report::Outcome;

impl Origin {
    /// A rectangle's x and y are x and z.
    pub fn area_of(self, rect: Rect2) -> Area {
        let corner = self.on_map(Vector3::new(rect.position.x, 0.0, rect.position.y));
        Area::new(corner, [corner[0] + f64::from(rect.size.x), corner[1] + f64::from(rect.size.y)])
    }

    /// It is rounded outwards, so that it holds all of the area however far away that is.
    pub fn rect_of(self, area: Area) -> Rect2 {
        let at_least = |exact: f64| match exact as f32 {
            near if f64::from(near) < exact => near.next_up(),
            near => near,
        };
        let [(x, width), (z, depth)] = [0, 1].map(|axis| {
            let least = 0.0 - at_least(self.0[axis] - area.min[axis]);
            (least, at_least(area.max[axis] - self.0[axis] - f64::from(least)))
        });
        Rect2::new(Vector2::new(x, z), Vector2::new(width, depth))
    }

    /// The square around a circle.
    pub fn square_of(self, center: Vector3, radius: f64) -> Outcome<Area> {
        if radius.is_nan() || radius < 0.0 {
            return Err(format!("the radius is {radius}; use 0 or more").into());
        }
        Ok(Area::around(self.on_map(center), radius))
    }

    pub fn line_of(self, points: impl IntoIterator<Item = [f64; 3]>) -> PackedVector3Array {
        points.into_iter().map(|point| self.to_local(point)).collect()
    }

    pub fn outline_of(self, points: &PackedVector3Array) -> Vec<[f64; 2]> {
        points.as_slice().iter().map(|&point| self.on_map(point)).collect()
    }

    pub fn transform_of(self, position: [f64; 3], turn: [f32; 4], scale: [f32; 3]) -> Transform3D {
        let turn = glam::Mat3::from_quat(glam::Quat::from_array(turn).normalize());
        let [x, y, z] =
            [0, 1, 2].map(|axis| Vector3::from_array((turn.col(axis) * scale[axis]).to_array()));
        Transform3D::new(Basis::from_cols(x, y, z), self.to_local(position))
    }
}

pub fn vector(parts: [f64; 3]) -> Vector3 {
    Vector3::from_array(parts.map(|part| part as f32))
}

pub fn parts(vector: Vector3) -> [f64; 3] {
    vector.to_array().map(f64::from)
}

pub fn quaternion(Quaternion { x, y, z, w }: Quaternion) -> [f32; 4] {
    [x, y, z, w]
}

/// Splits a basis into a quaternion and a scale.
pub fn rotation_and_scale(basis: Basis) -> Outcome<([f32; 4], [f32; 3])> {
    let axes = basis.to_cols().map(|axis| glam::Vec3::from_array(axis.to_array()));
    let [x, y, z] = axes.map(glam::Vec3::normalize_or_zero);
    if x.cross(y).dot(z) < 0.9999 {
        return Err("the transform is mirrored, sheared, flat or not finite".into());
    }
    let turn = glam::Quat::from_mat3(&glam::Mat3::from_cols(x, y, z));
    Ok((turn.to_array().map(|part| part + 0.0), axes.map(glam::Vec3::length)))
}

/// From Godot's radians about +Y to the library's degrees, which run the other way.
pub fn clockwise_degrees(angle: f64) -> f64 {
    0.0 - angle.to_degrees()
}

pub fn colour(color: Color) -> Outcome<Colour> {
    let channels = [color.r, color.g, color.b];
    if !channels.iter().all(|own| own.is_finite()) {
        return Err(format!("the colour {color} is not finite").into());
    }
    Ok(Colour(channels.map(|own| (own * 255.0).round() as u8)))
}

/// NAN stands for an argument that was left out.
pub fn given(value: f64) -> Option<f64> {
    (!value.is_nan()).then_some(value)
}

/// And so does an empty string.
pub fn named(name: &GString) -> Option<String> {
    (!name.is_empty()).then(|| name.to_string())
}

/// And so does -1.
pub fn numbered<T: TryFrom<i64>>(what: &str, number: i64) -> Outcome<Option<T>> {
    (number != -1).then(|| whole(what, number)).transpose()
}

/// And so does 0 for the number of a structure or a marker.
pub fn chosen(number: i64) -> Outcome<Option<u64>> {
    (number != 0).then(|| whole("`number`", number)).transpose()
}

pub fn whole<T: TryFrom<i64>>(what: &str, number: i64) -> Outcome<T> {
    T::try_from(number).map_err(|_| format!("{what} is {number}, which is out of range").into())
}

/// An id's string, which is empty if there is none.
pub fn text(id: Option<impl Display>) -> String {
    id.map(|id| id.to_string()).unwrap_or_default()
}

pub fn strings<S: AsRef<str>>(all: impl IntoIterator<Item = S>) -> PackedStringArray {
    all.into_iter().map(|own| GString::from(own.as_ref())).collect()
}

/// Sorts by the distance, as seen from above, from `centre` to the nearest of each one's points.
pub fn nearest_first<T, P: IntoIterator<Item = [f64; 3]>>(
    mut all: Vec<T>,
    centre: [f64; 2],
    points: impl Fn(&T) -> P,
) -> impl Iterator<Item = T> {
    // The bits of floats that are not negative sort as they do.
    let distance = |[x, _, z]: [f64; 3]| (x - centre[0]).hypot(z - centre[1]).to_bits();
    all.sort_by_cached_key(|own| points(own).into_iter().map(distance).min());
    all.into_iter()
}
