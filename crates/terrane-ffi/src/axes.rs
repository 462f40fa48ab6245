//! Between Terrane's axes and the host's.

use bytemuck::{Pod, Zeroable};
use terrane::Area;

use crate::call::{Failure, Result};

/// X east, Y up, Z south, with front faces counter-clockwise: glTF, Godot, Bevy. Nothing is converted.
pub const TERRANE_AXES_RIGHT_HANDED: u32 = 0;
/// X east, Y up, Z north, with front faces clockwise: Unity.
pub const TERRANE_AXES_LEFT_HANDED: u32 = 1;
/// X east, Y south, Z up, with front faces counter-clockwise as seen: Unreal, but in metres.
pub const TERRANE_AXES_LEFT_HANDED_Z_UP: u32 = 2;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneVec2 {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A rectangle on the map, edges included.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TerraneArea {
    pub min: TerraneVec2,
    pub max: TerraneVec2,
}

impl From<[f64; 2]> for TerraneVec2 {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<[f64; 3]> for TerraneVec3 {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<TerraneVec2> for [f64; 2] {
    fn from(TerraneVec2 { x, y }: TerraneVec2) -> Self {
        [x, y]
    }
}

/// The host's axes. `import` converts from them to Terrane's, and `export` back. Each is a mirror or
/// the identity, so one `flip` serves both ways.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Axes {
    Own,
    ZNorth,
    ZUp,
}

impl Axes {
    pub fn new(setting: u32) -> Result<Self> {
        match setting {
            TERRANE_AXES_RIGHT_HANDED => Ok(Self::Own),
            TERRANE_AXES_LEFT_HANDED => Ok(Self::ZNorth),
            TERRANE_AXES_LEFT_HANDED_Z_UP => Ok(Self::ZUp),
            _ => Err(Failure::unknown(setting, "TERRANE_AXES")),
        }
    }

    #[inline]
    pub fn flip<T: std::ops::Neg<Output = T>>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        match self {
            Self::Own => [x, y, z],
            Self::ZNorth => [x, y, -z],
            Self::ZUp => [x, z, y],
        }
    }

    pub fn flip_on_map<T: std::ops::Neg<Output = T>>(self, [x, z]: [T; 2]) -> [T; 2] {
        if self == Self::ZNorth { [x, -z] } else { [x, z] }
    }

    /// A mirror also turns rotations the other way.
    pub fn flip_rotation(self, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        let [x, y, z] =
            self.flip([x, y, z]).map(|part| if self == Self::Own { part } else { -part });
        [x, y, z, w]
    }

    /// Sizes and scales have no direction, so they only change places.
    pub fn flip_size<T>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        if self == Self::ZUp { [x, z, y] } else { [x, y, z] }
    }

    /// The host sees the same picture whatever its axes, so only its winding convention matters.
    pub fn is_clockwise(self) -> bool {
        self == Self::ZNorth
    }

    pub fn import(self, TerraneVec3 { x, y, z }: TerraneVec3) -> [f64; 3] {
        self.flip([x, y, z])
    }

    pub fn export(self, own: [f64; 3]) -> TerraneVec3 {
        let [x, y, z] = self.flip(own);
        TerraneVec3 { x, y, z }
    }

    pub fn import_point(self, point: TerraneVec2) -> [f64; 2] {
        self.flip_on_map(point.into())
    }

    pub fn export_point(self, own: [f64; 2]) -> TerraneVec2 {
        self.flip_on_map(own).into()
    }

    /// For a value that an edit stores. A mirror turns 0 into -0, which has another hash; adding 0 turns it back.
    pub fn import_stored(self, position: TerraneVec3) -> [f64; 3] {
        self.import(position).map(|part| part + 0.0)
    }

    /// See `import_stored`.
    pub fn import_stored_point(self, point: TerraneVec2) -> [f64; 2] {
        self.import_point(point).map(|part| part + 0.0)
    }

    /// See `import_stored`.
    pub fn import_stored_rotation(self, TerraneQuat { x, y, z, w }: TerraneQuat) -> [f32; 4] {
        self.flip_rotation([x, y, z, w]).map(|part| part + 0.0)
    }

    pub fn export_rotation(self, own: [f32; 4]) -> TerraneQuat {
        let [x, y, z, w] = self.flip_rotation(own);
        TerraneQuat { x, y, z, w }
    }

    /// The least and the greatest corner of a box.
    pub fn export_box(self, own: [[f64; 3]; 2]) -> [TerraneVec3; 2] {
        let [a, b] = own.map(|corner| self.flip(corner));
        [f64::min, f64::max].map(|pick| [0, 1, 2].map(|axis| pick(a[axis], b[axis])).into())
    }

    pub fn import_area(self, area: TerraneArea) -> Area {
        Area::new(self.import_point(area.min), self.import_point(area.max))
    }

    pub fn export_area(self, own: Area) -> TerraneArea {
        let Area { min, max } = Area::new(self.flip_on_map(own.min), self.flip_on_map(own.max));
        TerraneArea { min: min.into(), max: max.into() }
    }
}

/// Turns each triangle over.
pub(crate) fn reverse_winding<T>(indices: &mut [T]) {
    indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
}
