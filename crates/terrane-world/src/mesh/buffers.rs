//! The memory of chunk meshes, and the pool that recycles it.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;
use terrane_base::jobs::lock;

use super::VERTICES;

/// Free buffers past this many are given back to the system.
const MAX_FREE: usize = 128;
/// Every buffer has room for this many biomes and materials, if the world has them. More make it grow.
const USUAL_WEIGHTS: usize = 8;

#[derive(Zeroable)]
pub(super) struct Vertices {
    pub positions: [[f32; 3]; VERTICES],
    pub normals: [[f32; 3]; VERTICES],
    pub uvs: [[f32; 2]; VERTICES],
    pub colours: [u32; VERTICES],
    pub parent_heights: [f32; VERTICES],
    pub parent_normals: [[f32; 3]; VERTICES],
    pub parent_colours: [u32; VERTICES],
}

pub(super) struct Buffers {
    pub vertices: Box<Vertices>,
    /// Each biome that reaches the chunk, with its weight at each vertex.
    pub biomes: Vec<(u16, [u8; VERTICES])>,
    /// The same for each material, and then its parent's weights.
    pub materials: Vec<(u16, [[u8; VERTICES]; 2])>,
    /// What the pool counts it as.
    counted_bytes: usize,
}

impl Buffers {
    pub fn bytes(&self) -> usize {
        size_of::<Vertices>()
            + self.biomes.capacity() * size_of::<(u16, [u8; VERTICES])>()
            + self.materials.capacity() * size_of::<(u16, [[u8; VERTICES]; 2])>()
    }
}

/// Buffers come back here when the last handle to their mesh is dropped, on whichever thread.
#[derive(Default)]
pub struct MeshPool {
    free: Mutex<Vec<Buffers>>,
    allocations: AtomicUsize,
    bytes: AtomicUsize,
    peak_bytes: AtomicUsize,
}

impl MeshPool {
    pub(super) fn take(&self, biomes: usize, materials: usize) -> Buffers {
        let recycled = lock(&self.free).pop();
        recycled.unwrap_or_else(|| Buffers {
            vertices: bytemuck::zeroed_box(),
            biomes: Vec::with_capacity(biomes.min(USUAL_WEIGHTS)),
            materials: Vec::with_capacity(materials.min(USUAL_WEIGHTS)),
            counted_bytes: 0,
        })
    }

    /// Accounts for a buffer that is new or has grown.
    pub(super) fn count(&self, buffers: &mut Buffers) {
        let grown = buffers.bytes() - buffers.counted_bytes;
        if grown > 0 {
            buffers.counted_bytes += grown;
            self.allocations.fetch_add(1, Relaxed);
            self.peak_bytes.fetch_max(self.bytes.fetch_add(grown, Relaxed) + grown, Relaxed);
        }
    }

    pub(super) fn give_back(&self, buffers: Buffers) {
        let mut free = lock(&self.free);
        if free.len() < MAX_FREE {
            free.push(buffers);
        } else {
            self.bytes.fetch_sub(buffers.counted_bytes, Relaxed);
        }
    }

    pub fn free_buffers(&self) -> usize {
        lock(&self.free).len()
    }

    pub fn allocations(&self) -> usize {
        self.allocations.load(Relaxed)
    }

    /// Of all buffers, free or in use.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub fn peak_bytes(&self) -> usize {
        self.peak_bytes.load(Relaxed)
    }
}
