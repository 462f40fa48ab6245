//! The volumes that the host has for one shown chunk.

use rustc_hash::FxHashMap;

use super::tree::Outbox;
use super::{Change, ChunkId, VolumeId};
use crate::mesh::{Borders, ChunkMesh, VolumeMesh};

struct Shown {
    /// The chunk's mesh, and the coarser neighbours that it was fitted to.
    source: (VolumeMesh, Borders),
    fitted: Option<(VolumeId, VolumeMesh)>,
}

#[derive(Default)]
pub(super) struct ShownVolumes(Vec<Shown>);

impl ShownVolumes {
    pub fn meshes(&self) -> Vec<VolumeMesh> {
        self.0.iter().filter_map(|own| Some(own.fitted.as_ref()?.1.clone())).collect()
    }

    pub fn hide(&mut self, changes: &mut Outbox) {
        changes.extend(self.0.drain(..).filter_map(removal));
    }

    /// Makes them those of `mesh` beside `coarser` neighbours, and sends only what differs.
    pub fn show(
        &mut self,
        (chunk, mesh): (ChunkId, &ChunkMesh),
        coarser: Borders,
        next_id: &mut u64,
        changes: &mut Outbox,
    ) {
        let named = self
            .0
            .iter()
            .enumerate()
            .map(|(at, Shown { source, .. })| ((source.0.address(), source.1), at));
        let places = FxHashMap::from_iter(named);
        let (mut before, mut added) = (Vec::from_iter(self.0.drain(..).map(Some)), Vec::new());
        // It holds the chunk's arrays, if a border comes to need them.
        let arrays = mesh.compact();
        for own in mesh.volumes() {
            let kept =
                places.get(&(own.address(), own.meets(coarser))).and_then(|&at| before[at].take());
            self.0.push(kept.unwrap_or_else(|| {
                *next_id += 1;
                let fitted = own.fitted(&arrays, coarser).map(|mesh| (VolumeId(*next_id), mesh));
                added.extend(fitted.clone().map(|(volume, mesh)| Change::AddVolume {
                    volume,
                    chunk,
                    mesh,
                }));
                Shown { source: (own.clone(), own.meets(coarser)), fitted }
            }));
        }
        changes.extend(before.into_iter().flatten().filter_map(removal).chain(added));
    }
}

fn removal(shown: Shown) -> Option<Change> {
    Some(Change::RemoveVolume { volume: shown.fitted?.0 })
}
