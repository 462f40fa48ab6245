//! Keeps a Rapier world in step with a stream's colliders.

use std::collections::BTreeMap;

use rapier3d::parry::shape::{HeightField, HeightFieldCellStatus, HeightFieldFlags};
use rapier3d::prelude::{
    Array2, ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyHandle, SharedShape, Vector,
};
use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::grid::check_position;
use terrane_gen::props::PropId;
use terrane_world::mesh::{Collider, Heightfield};
use terrane_world::stream::{Change, ColliderId};
use terrane_world::structure::{StructureId, StructurePart};
use terrane_world::volume::VolumePart;

struct Tile {
    shape: Collider,
    /// The heightfield, then the props, then the structures, then the volumes.
    handles: Vec<ColliderHandle>,
    /// By the id of each part.
    volumes: FxHashMap<u64, SharedShape>,
}

/// The ground of one [`Stream`](crate::Stream) in one Rapier world.
///
/// Rapier works in `f32`, so its coordinates are kept relative to an origin that you can move.
pub struct RapierGround {
    origin: [f64; 3],
    template: ColliderBuilder,
    tiles: BTreeMap<ColliderId, Tile>,
    props: FxHashMap<ColliderHandle, PropId>,
    structures: FxHashMap<ColliderHandle, StructureId>,
    /// The tile that was removed last and the bodies that touched it, in case a successor follows.
    left_behind: Option<(Tile, Vec<RigidBodyHandle>)>,
}

impl Default for RapierGround {
    fn default() -> Self {
        Self::new(ColliderBuilder::default())
    }
}

impl RapierGround {
    /// Every collider takes its friction, groups and other settings from `template`.
    pub fn new(template: ColliderBuilder) -> Self {
        Self {
            origin: [0.0; 3],
            template,
            tiles: BTreeMap::new(),
            props: FxHashMap::default(),
            structures: FxHashMap::default(),
            left_behind: None,
        }
    }

    /// Acts on a change if it concerns colliders. Bodies wake when their ground changes, and are
    /// lifted if it rises under them.
    pub fn apply(&mut self, change: &Change, physics: &mut PhysicsWorld) {
        match change {
            Change::AddCollider { collider, shape, .. } => self.add(*collider, shape, physics),
            Change::RemoveCollider { collider, .. } => self.remove(*collider, physics),
            _ => {}
        }
    }

    /// The point of the world that is at Rapier's origin.
    pub fn origin(&self) -> [f64; 3] {
        self.origin
    }

    /// From the world's coordinates to Rapier's.
    pub fn to_physics(&self, position: [f64; 3]) -> Vector {
        Vector::from([0, 1, 2].map(|axis| (position[axis] - self.origin[axis]) as f32))
    }

    /// From Rapier's coordinates to the world's.
    pub fn to_world(&self, position: Vector) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.origin[axis] + f64::from(position[axis]))
    }

    /// Puts Rapier's origin at another point of the world. Every rigid body and collider in
    /// `physics` is moved, so that it stays where it is in the world. Call it between steps.
    pub fn shift_origin(&mut self, origin: [f64; 3], physics: &mut PhysicsWorld) -> Result<()> {
        check_position(&origin)?;
        let before = std::mem::replace(&mut self.origin, origin);
        let shifted =
            |at: Vector| self.to_physics([0, 1, 2].map(|axis| before[axis] + f64::from(at[axis])));
        for (_, body) in physics.bodies.iter_mut() {
            let next = shifted(body.next_position().translation);
            body.set_translation(shifted(body.translation()), false);
            body.set_next_kinematic_translation(next);
        }
        for (_, collider) in
            physics.colliders.iter_mut().filter(|(_, collider)| collider.parent().is_none())
        {
            collider.set_translation(shifted(collider.translation()));
        }
        // Ours are placed afresh, so that rounding never adds up into a gap.
        for tile in self.tiles.values() {
            for (&handle, centre) in tile.handles.iter().zip(centres(&tile.shape)) {
                if let Some(collider) = physics.colliders.get_mut(handle) {
                    collider.set_translation(self.to_physics(centre));
                }
            }
        }
        Ok(())
    }

    /// The prop that one of Rapier's colliders stands for.
    pub fn prop(&self, handle: ColliderHandle) -> Option<PropId> {
        self.props.get(&handle).copied().or_else(|| self.structure(handle)?.prop())
    }

    /// The structure that one of Rapier's colliders is a part of.
    pub fn structure(&self, handle: ColliderHandle) -> Option<StructureId> {
        self.structures.get(&handle).copied()
    }

    fn add(&mut self, id: ColliderId, shape: &Collider, physics: &mut PhysicsWorld) {
        let left_behind =
            self.left_behind.take().filter(|(before, _)| before.shape.area() == shape.area());
        let volume = |part: &VolumePart| {
            let kept = left_behind.as_ref().and_then(|own| own.0.volumes.get(&part.id()));
            let triangles = || part.triangles().iter().map(|own| own.map(u32::from)).collect();
            (
                part.id(),
                kept.cloned().unwrap_or_else(|| triangle_mesh(part.vertices(), triangles())),
            )
        };
        let volumes = FxHashMap::from_iter(shape.volumes().iter().map(volume));
        let structure = |part: &StructurePart| {
            triangle_mesh(part.vertices.iter().copied(), part.triangles.clone())
        };
        let cylinders = shape
            .footprints()
            .iter()
            .map(|prop| SharedShape::cylinder(prop.height as f32 / 2.0, prop.radius as f32));
        let place = |(shape, centre)| {
            let builder = ColliderBuilder { shape, ..self.template.clone() };
            physics.insert_collider(builder.translation(self.to_physics(centre)), None)
        };
        let handles: Vec<_> = [heightfield(shape)]
            .into_iter()
            .chain(cylinders)
            .chain(shape.structures().iter().map(structure))
            .chain(shape.volumes().iter().map(|part| volumes[&part.id()].clone()))
            .zip(centres(shape))
            .map(place)
            .collect();
        self.props.extend(
            handles[1..]
                .iter()
                .copied()
                .zip(shape.footprints().iter().map(|footprint| footprint.prop)),
        );
        let parts = handles[1 + shape.footprints().len()..].iter().zip(shape.structures());
        self.structures.extend(parts.map(|(&handle, part)| (handle, part.structure)));
        self.tiles.insert(id, Tile { shape: shape.clone(), handles, volumes });

        // Ground has no inside, so a body that it rose over would fall for ever.
        let Some((Tile { shape: before, .. }, bodies)) = left_behind else { return };
        for handle in bodies {
            let Some(body) = physics.bodies.get_mut(handle).filter(|body| body.is_dynamic()) else {
                continue;
            };
            let rise = shape.rise_from(&before, self.to_world(body.translation()));
            if rise > 0.0 {
                body.set_translation(body.translation() + Vector::Y * rise as f32, true);
            }
        }
    }

    fn remove(&mut self, id: ColliderId, physics: &mut PhysicsWorld) {
        let Some(tile) = self.tiles.remove(&id) else { return };
        let pairs = tile.handles.iter().flat_map(|&handle| physics.contact_pairs_with(handle));
        let touching = pairs.flat_map(|pair| [pair.collider1, pair.collider2]);
        let mut bodies: Vec<_> =
            touching.filter_map(|handle| physics.colliders.get(handle)?.parent()).collect();
        bodies.sort_unstable_by_key(|handle| handle.into_raw_parts());
        bodies.dedup();
        bodies.iter().for_each(|&body| physics.wake_up(body, true));
        for &handle in &tile.handles {
            physics.remove_collider(handle);
            self.props.remove(&handle);
            self.structures.remove(&handle);
        }
        self.left_behind = Some((tile, bodies));
    }
}

impl std::fmt::Debug for RapierGround {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("RapierGround")
            .field("origin", &self.origin)
            .field("tiles", &self.tiles.len())
            .finish()
    }
}

/// Where in the world the middles of a tile's heightfield and props are, and the origin of its meshes.
fn centres(shape: &Collider) -> impl Iterator<Item = [f64; 3]> {
    let props = shape
        .footprints()
        .iter()
        .map(|prop| [prop.foot[0], prop.foot[1] + prop.height / 2.0, prop.foot[2]]);
    [shape.heightfield_centre()].into_iter().chain(props).chain(std::iter::repeat_n(
        shape.origin(),
        shape.structures().len() + shape.volumes().len(),
    ))
}

fn triangle_mesh(
    vertices: impl Iterator<Item = [f32; 3]>,
    triangles: Vec<[u32; 3]>,
) -> SharedShape {
    SharedShape::trimesh(vertices.map(Vector::from).collect(), triangles)
        .expect("a part has a triangle")
}

fn heightfield(shape: &Collider) -> SharedShape {
    let Heightfield { cells: [columns, rows], size: [width, depth], heights, lacking } =
        shape.heightfield();
    let mut field = HeightField::with_flags(
        Array2::from_fn(rows + 1, columns + 1, |row, column| heights[column * (rows + 1) + row]),
        Vector::new(width, 1.0, depth),
        HeightFieldFlags::FIX_INTERNAL_EDGES,
    );
    for [column, row] in lacking {
        field.set_cell_status(row, column, HeightFieldCellStatus::CELL_REMOVED);
    }
    SharedShape::new(field)
}
