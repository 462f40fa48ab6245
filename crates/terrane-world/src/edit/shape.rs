//! The shapes that are dug and filled, as signed distances.

use glam::{DMat3, DQuat, DVec3, Quat};
use terrane_base::grid::check_position;
use terrane_base::{Error, Result};

use super::check::{HEIGHTS, above_zero, not_a_quaternion, within};

/// In voxels.
const MAX_RADIUS: f64 = 64.0;
const MAX_LENGTH: f64 = 1024.0;

/// Lengths are in voxels.
pub(super) struct Shape {
    /// Points are measured from here, so that far places lose no precision.
    anchor: DVec3,
    form: Form,
}

enum Form {
    Capsule { along: DVec3, radius: f64 },
    Box { turn: DMat3, half: DVec3 },
}

fn position(position: [f64; 3], voxel: f64) -> Result<DVec3> {
    check_position(&position)?;
    within("height", position[1], HEIGHTS)?;
    Ok(DVec3::from(position) / voxel)
}

/// In voxels, of which there may be `most`.
fn length(name: &str, metres: f64, most: f64, voxel: f64) -> Result<f64> {
    if metres > most * voxel {
        return Err(Error::limit(format!(
            "the edit's {name} of {metres:?} m is past the limit of {most} voxels, here {} m; use several smaller edits",
            most * voxel
        )));
    }
    Ok(metres / voxel)
}

fn size(name: &str, metres: f64, most: f64, voxel: f64) -> Result<f64> {
    above_zero(name, metres)?;
    length(name, metres, most, voxel)
}

impl Shape {
    /// From metres, for voxels of `voxel` metres.
    pub fn capsule(from: [f64; 3], to: Option<[f64; 3]>, radius: f64, voxel: f64) -> Result<Self> {
        let anchor = position(from, voxel)?;
        let along = position(to.unwrap_or(from), voxel)? - anchor;
        length("length", along.length() * voxel, MAX_LENGTH, voxel)?;
        Ok(Self {
            anchor,
            form: Form::Capsule { along, radius: size("radius", radius, MAX_RADIUS, voxel)? },
        })
    }

    /// Likewise.
    pub fn cuboid(
        at: [f64; 3],
        sides: [f64; 3],
        rotation: Option<[f32; 4]>,
        voxel: f64,
    ) -> Result<Self> {
        let [x, y, z] = sides.map(|side| size("size", side, MAX_LENGTH, voxel));
        let turn: DQuat = rotation.map_or(Quat::IDENTITY, Quat::from_array).as_dquat();
        if !turn.length().is_normal() {
            return Err(not_a_quaternion(turn.to_array()));
        }
        let (turn, half) =
            (DMat3::from_quat(turn.normalize()).transpose(), DVec3::new(x?, y?, z?) / 2.0);
        Ok(Self { anchor: position(at, voxel)?, form: Form::Box { turn, half } })
    }

    /// Its least and its greatest corner.
    pub fn bounds(&self) -> [DVec3; 2] {
        match self.form {
            Form::Capsule { along, radius } => {
                [along.min(DVec3::ZERO) - radius, along.max(DVec3::ZERO) + radius]
            }
            Form::Box { turn, half } => {
                [-1.0, 1.0].map(|way| way * (turn.transpose().abs() * half))
            }
        }
        .map(|corner| self.anchor + corner)
    }

    /// Negative inside it.
    #[inline]
    pub fn distance(&self, point: DVec3) -> f64 {
        let point = point - self.anchor;
        match self.form {
            Form::Capsule { along, radius } => {
                let share = (point.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
                (point - along * share).length() - radius
            }
            Form::Box { turn, half } => {
                let beyond = (turn * point).abs() - half;
                beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
            }
        }
    }
}
