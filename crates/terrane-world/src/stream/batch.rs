//! Props as instance arrays.

use std::fmt;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_gen::props::{PLOT_SIDE, Plot, Prop, PropId};

use crate::world::World;

/// Names a batch of props from when it is added until it is removed. A stream never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BatchId(#[doc(hidden)] pub u64);

/// One prop, laid out for an instance buffer: 36 bytes, with no padding.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PropInstance {
    /// Its foot, in metres from the batch's origin.
    pub position: [f32; 3],
    /// The same along every axis.
    pub scale: f32,
    /// A unit quaternion, as `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// Which of its kind's shapes it has.
    pub variant: u32,
}

/// One kind of prop on a square of `plots` × `plots` plots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct BatchKey {
    pub kind: u16,
    pub plots: u16,
    /// In squares of its own size.
    pub z: i32,
    pub x: i32,
}

impl BatchKey {
    pub fn area(&self) -> Area {
        let side = f64::from(self.plots) * PLOT_SIDE;
        let min = [self.x, self.z].map(|c| f64::from(c) * side);
        Area { min, max: min.map(|c| c + side) }
    }
}

struct Inner {
    key: BatchKey,
    instances: Box<[PropInstance]>,
    ids: Box<[PropId]>,
}

/// The props of one kind on a square of ground. This is a cheap handle.
#[derive(Clone)]
pub struct PropBatch(Arc<Inner>);

impl PropBatch {
    /// Takes only the props within `limits`.
    pub(super) async fn build(world: &World, key: BatchKey, limits: &Area) -> Result<Self> {
        let (area, mut props) = (key.area(), Vec::new());
        let within = area.grown(-1.0).overlap(&limits.grown(1.0));
        let plots = Vec::from_iter(within.iter().flat_map(Plot::covering));
        for plot in plots {
            world.prop_index().props_in_steps(plot, key.kind.into(), &mut props).await?;
        }
        props.retain(|prop| limits.contains(prop.on_map()));
        props.sort_by_key(|prop| prop.variant);
        let instance = |&Prop { position: [x, y, z], scale, rotation, variant, .. }: &Prop| {
            let position = [x - area.min[0], y, z - area.min[1]].map(|c| c as f32);
            PropInstance { position, scale, rotation, variant }
        };
        let ids = props.iter().map(|prop| prop.id).collect();
        Ok(Self(Arc::new(Inner { key, instances: props.iter().map(instance).collect(), ids })))
    }

    /// Its place in [`World::prop_kinds`].
    pub fn kind(&self) -> usize {
        self.0.key.kind.into()
    }

    /// The square that its props stand in.
    pub fn area(&self) -> Area {
        self.0.key.area()
    }

    /// The point of the world that positions are relative to, in metres.
    pub fn origin(&self) -> [f64; 3] {
        let [x, z] = self.area().min;
        [x, 0.0, z]
    }

    /// Its props, sorted by variant.
    pub fn instances(&self) -> &[PropInstance] {
        &self.0.instances
    }

    /// The id of each instance.
    pub fn ids(&self) -> &[PropId] {
        &self.0.ids
    }

    /// Its props in the world's coordinates, to the precision of an instance.
    pub fn props(&self) -> impl Iterator<Item = Prop> {
        let (kind, origin) = (self.kind(), self.origin());
        self.instances().iter().zip(self.ids()).map(move |(instance, &id)| {
            let &PropInstance { position, scale, rotation, variant } = instance;
            let position = [0, 1, 2].map(|axis| origin[axis] + f64::from(position[axis]));
            Prop::from_parts(id, kind, position, scale, rotation, variant)
        })
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.instances()) + size_of_val(self.ids())
    }
}

impl fmt::Debug for PropBatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("PropBatch")
            .field("kind", &self.kind())
            .field("area", &self.area())
            .field("props", &self.ids().len())
            .finish()
    }
}
