//! A model at a place in the world.

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use terrane_base::grid::{Area, check_position};
use terrane_base::{Error, Result};

use super::{MAX_WIDTH, Model, StructureId};
use crate::edit::unit_rotation;

/// A structure for [`Edit::AddStructure`](crate::edit::Edit::AddStructure).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewStructure {
    /// The name that its model was added under, or [`Model::BOX`].
    pub model: String,
    /// Of the model's origin. It stays there when the ground is edited.
    pub position: [f64; 3],
    /// A quaternion, as `[x, y, z, w]`. It is normalised for you.
    #[serde(default = "upright")]
    pub rotation: [f32; 4],
    /// Along the model's own axes, each from 0.001 to 1000.
    #[serde(default = "full_size")]
    pub scale: [f32; 3],
    /// If not, it only blocks walkers.
    #[serde(default = "yes")]
    pub walkable: bool,
    /// For [`StructureId::new`]. By default it follows from the other fields, so it is the same on every machine.
    #[serde(default, deserialize_with = "super::id::chosen_number")]
    pub id: Option<u64>,
}

fn upright() -> [f32; 4] {
    [0.0, 0.0, 0.0, 1.0]
}

fn full_size() -> [f32; 3] {
    [1.0; 3]
}

fn yes() -> bool {
    true
}

impl NewStructure {
    /// Upright, walkable and of scale 1.
    pub fn new(model: &str, position: [f64; 3]) -> Self {
        let (rotation, scale) = (upright(), full_size());
        Self { model: model.into(), position, rotation, scale, walkable: true, id: None }
    }

    /// A box of `size` metres along x, y and z, with the middle of its base at `position`.
    pub fn cuboid(position: [f64; 3], size: [f32; 3]) -> Self {
        Self { scale: size, ..Self::new(Model::BOX, position) }
    }

    /// The same, upright, and turned by `degrees`, clockwise as seen from above.
    pub fn turned(self, degrees: f64) -> Self {
        let (sine, cosine) = libm::sincos(-0.5 * degrees.to_radians());
        Self { rotation: [0.0, sine as f32, 0.0, cosine as f32], ..self }
    }

    /// The same, with a number of the caller's choosing for its id.
    pub fn numbered(self, id: u64) -> Self {
        Self { id: Some(id), ..self }
    }
}

/// What a save holds of a structure that an edit added.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Placed {
    pub(crate) name: String,
    /// Its model's hash.
    pub(crate) mesh: u64,
    pub(crate) position: [f64; 3],
    pub(crate) rotation: [f32; 4],
    pub(crate) scale: [f32; 3],
    pub(crate) walkable: bool,
    pub(crate) bounds: [[f64; 3]; 2],
}

impl Placed {
    pub(crate) fn new(new: &NewStructure, model: &Model) -> Result<Self> {
        let &NewStructure { position, rotation, scale, walkable, .. } = new;
        // Adding 0 turns -0 into 0, which would have another hash.
        let (rotation, position) =
            (unit_rotation(rotation)?.map(|part| part + 0.0), position.map(|c| c + 0.0));
        let bounds = bounds_of(model, position, basis(rotation, scale));
        let (name, mesh) = (new.model.clone(), model.hash());
        let placed = Self { name, mesh, position, rotation, scale, walkable, bounds };
        placed.check().map(|()| placed)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position(&self.position)?;
        let length: f32 = self.rotation.iter().map(|part| part * part).sum();
        if !(0.999..1.001).contains(&length) {
            return Err(Error::argument("the structure's rotation is not a unit quaternion"));
        }
        if !self.scale.iter().all(|part| (0.001..=1000.0).contains(part)) {
            let problem = format!("the structure's scale is {:?}; use 0.001 to 1000", self.scale);
            return Err(Error::argument(problem));
        }
        check_position(self.bounds.as_flattened())?;
        let ([min, max], origin) = (self.bounds.map(DVec3::from), DVec3::from(self.position));
        let width = (max.max(origin) - min.min(origin)).max_element();
        if width > MAX_WIDTH || min.cmpgt(max).any() {
            return Err(Error::limit(format!(
                "the structure is {width:.0} m across, with its origin, and the limit is {MAX_WIDTH} m; export it in metres, scale it, or split it"
            )));
        }
        Ok(())
    }

    /// It holds its origin too.
    pub(crate) fn area(&self) -> Area {
        on_map(self.bounds).joined(&Area::around(DVec3::from(self.position).xz().into(), 0.0))
    }
}

/// A structure that is in the world: an instance of a triangle mesh.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Structure {
    /// The same on every machine.
    pub id: StructureId,
    /// Of its model. For the recipe's own it is `bridge`, or the kind of the prop.
    pub model_name: Arc<str>,
    /// As that was when the structure was added.
    pub model: Model,
    /// Of the model's origin.
    pub position: [f64; 3],
    /// A unit quaternion, as `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// Along the model's own axes.
    pub scale: [f32; 3],
    /// If not, it only blocks walkers.
    pub walkable: bool,
    /// The least and the greatest corner of a box around it, in the world.
    pub bounds: [[f64; 3]; 2],
}

/// A triangle of a structure, for the navmesh.
pub struct Facet {
    pub corners: [DVec3; 3],
    /// Whether it is part of a solid's surface, and counter-clockwise from outside.
    pub is_closed: bool,
}

/// The triangles of one structure that reach over a [`Collider`](crate::mesh::Collider).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StructurePart {
    /// Whose they are.
    pub structure: StructureId,
    /// In metres from [`Collider::origin`](crate::mesh::Collider::origin).
    pub vertices: Vec<[f32; 3]>,
    /// Never empty.
    pub triangles: Vec<[u32; 3]>,
}

fn basis(rotation: [f32; 4], scale: [f32; 3]) -> DMat3 {
    let turn = DMat3::from_quat(DQuat::from_array(rotation.map(f64::from)).normalize());
    turn * DMat3::from_diagonal(Vec3::from(scale).as_dvec3())
}

fn bounds_of(model: &Model, position: [f64; 3], basis: DMat3) -> [[f64; 3]; 2] {
    let [min, max] = model.bounds().map(|corner| Vec3::from(corner).as_dvec3());
    let (middle, half) = (basis * min.midpoint(max), basis.abs() * (max - min) / 2.0);
    [middle - half, middle + half].map(|corner| (corner + DVec3::from(position)).into())
}

fn on_map([min, max]: [[f64; 3]; 2]) -> Area {
    Area { min: [min[0], min[2]], max: [max[0], max[2]] }
}

impl Structure {
    pub(crate) fn placed(number: u64, placed: &Placed, model: Model) -> Self {
        let &Placed { position, rotation, scale, walkable, bounds, .. } = placed;
        let (id, model_name) = (StructureId::new(number), placed.name.as_str().into());
        Self { id, model_name, model, position, rotation, scale, walkable, bounds }
    }

    /// One of the recipe's. Only a bridge is walkable.
    pub(super) fn generated(
        id: StructureId,
        name: &str,
        model: Model,
        (position, rotation, scale): ([f64; 3], [f32; 4], f32),
    ) -> Self {
        let (scale, walkable) = ([scale; 3], id.prop().is_none());
        let bounds = bounds_of(&model, position, basis(rotation, scale));
        Self { id, model_name: name.into(), model, position, rotation, scale, walkable, bounds }
    }

    /// The rectangle around it on the map.
    pub fn area(&self) -> Area {
        on_map(self.bounds)
    }

    /// Whether it is one of the recipe's bridges.
    pub fn is_bridge(&self) -> bool {
        matches!(self.id.origin(), super::Origin::Bridge(..))
    }

    /// Its vertices in metres from `origin`, and the numbers of the triangles that may reach into `area`.
    fn within(&self, area: &Area, origin: DVec3) -> (Vec<DVec3>, Vec<usize>) {
        let (basis, shift) =
            (basis(self.rotation, self.scale), DVec3::from(self.position) - origin);
        let place = |&vertex: &[f32; 3]| basis * Vec3::from(vertex).as_dvec3() + shift;
        let vertices = Vec::from_iter(self.model.vertices().iter().map(place));
        let [min, max] = [area.min, area.max].map(|corner| glam::DVec2::from(corner) - origin.xz());
        let reaching = self.model.triangles().iter().enumerate().filter(|(_, corners)| {
            let [a, b, c] = corners.map(|at| vertices[at as usize].xz());
            a.min(b).min(c).cmple(max).all() && a.max(b).max(c).cmpge(min).all()
        });
        let reaching = reaching.map(|(number, _)| number).collect();
        (vertices, reaching)
    }

    /// Its triangles that may reach into `area`, in metres from `origin`.
    #[doc(hidden)]
    pub fn facets(&self, area: &Area, origin: DVec3) -> impl Iterator<Item = Facet> {
        let ((vertices, reaching), closed) = (self.within(area, origin), self.model.closed());
        reaching.into_iter().map(move |number| Facet {
            corners: self.model.triangles()[number].map(|at| vertices[at as usize]),
            is_closed: closed[number],
        })
    }

    /// The same with only the vertices that they use; `None` if there are none.
    pub(crate) fn part(&self, area: &Area, origin: [f64; 3]) -> Option<StructurePart> {
        let (all, reaching) = self.within(area, origin.into());
        let (mut vertices, mut numbers) = (Vec::new(), vec![None; all.len()]);
        let mut keep = |at: u32| {
            *numbers[at as usize].get_or_insert_with(|| {
                vertices.push(all[at as usize].as_vec3().into());
                vertices.len() as u32 - 1
            })
        };
        let triangles = Vec::from_iter(
            reaching.into_iter().map(|own| self.model.triangles()[own].map(&mut keep)),
        );
        (!triangles.is_empty()).then_some(StructurePart { structure: self.id, vertices, triangles })
    }

    /// The distance along a unit `direction` to its first triangle, and the unit normal on that side.
    #[doc(hidden)]
    pub fn hit(&self, origin: DVec3, direction: DVec3, length: f64) -> Option<(f64, DVec3)> {
        let inverse = basis(self.rotation, self.scale).inverse();
        let start = inverse * (origin - DVec3::from(self.position));
        let (distance, normal) = self.model.tree().hit(start, inverse * direction, length)?;
        let normal = (inverse.transpose() * normal).normalize();
        Some((distance, if normal.dot(direction) > 0.0 { -normal } else { normal }))
    }
}
