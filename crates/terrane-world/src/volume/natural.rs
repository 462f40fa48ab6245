//! Caches of the parts of a block that digging does not change.

use std::sync::{Arc, Mutex};

use terrane_base::Cache;
use terrane_base::jobs::lock;
use terrane_gen::caves::{Hollow, Voxels, carve};

use super::surface_nets::{COLUMNS, Distances, PADDED};
use super::{Stack, quantised};
use crate::ground::{Sampler, Surface};
use crate::sparse::kinds::bricks::BrickKey;

pub(super) struct Natural {
    caves: Mutex<Cache<BrickKey, Arc<Distances>>>,
    stacks: Mutex<Cache<[i64; 2], Arc<Stack>>>,
}

impl Natural {
    pub fn new(cap_bytes: usize) -> Self {
        Self {
            caves: Mutex::new(Cache::new(cap_bytes / 4 * 3)),
            stacks: Mutex::new(Cache::new(cap_bytes / 4)),
        }
    }

    pub fn bytes(&self) -> usize {
        // One lock at a time.
        let caves = lock(&self.caves).bytes;
        caves + lock(&self.stacks).bytes
    }

    /// How far each sample of a block is inside a cave; `None` if none reaches it. `hollows` has all that do.
    pub fn caves(&self, key: BrickKey, hollows: &[Hollow], voxel: f64) -> Option<Arc<Distances>> {
        let first = key.first().map(|c| c - 1);
        let [start, end] = [0, PADDED as i64].map(|step| first.map(|c| (c + step) as f64 * voxel));
        let reaches = |Hollow { bounds: [min, max], .. }: &&Hollow| {
            (0..3).all(|i| min[i] <= end[i] && start[i] <= max[i])
        };
        let mut near = hollows.iter().filter(reaches).peekable();
        near.peek()?;
        let known = lock(&self.caves).get(&key);
        known.or_else(|| {
            let (mut inside, mut distances) =
                (vec![-2.0; COLUMNS * PADDED], [[0; PADDED]; COLUMNS]);
            carve(
                &Vec::from_iter(near.cloned()),
                Voxels { first, size: [PADDED; 3], voxel },
                &mut inside,
            );
            distances
                .as_flattened_mut()
                .iter_mut()
                .zip(inside)
                .for_each(|(out, own)| *out = quantised(own));
            let distances = Arc::new(distances);
            lock(&self.caves).put(key, Arc::clone(&distances), size_of::<Distances>());
            Some(distances)
        })
    }

    /// `surface` is that of its tile.
    pub fn stack(&self, ground: &Sampler, place: [i64; 2], surface: Arc<Surface>) -> Arc<Stack> {
        /// In bytes. A stack may be the last to hold its surface.
        const SURFACE: usize = 48 << 10;

        let known =
            lock(&self.stacks).get(&place).filter(|own| Arc::ptr_eq(&own.surface, &surface));
        known.unwrap_or_else(|| {
            let stack = Arc::new(Stack::new(place, surface, ground.spacing(), ground.extent()));
            lock(&self.stacks).put(place, Arc::clone(&stack), size_of::<Stack>() + SURFACE);
            stack
        })
    }
}
