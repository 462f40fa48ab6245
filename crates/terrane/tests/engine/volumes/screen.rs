//! A host that keeps the triangles which it would draw, volumes among them.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, Vec3Swizzles};
use terrane::{Area, Change, ChunkId, ChunkMesh, Indices, VolumeId, VolumeMesh};

/// A corner of a triangle, in metres from the screen's origin, and its height when morphed.
type Corner = (DVec3, f32);

/// With its morph factors.
type Shown = Option<(Indices, [f32; 4])>;

#[derive(Default)]
pub struct Screen {
    pub origin: DVec3,
    pub chunks: BTreeMap<ChunkId, (ChunkMesh, Shown)>,
    pub volumes: BTreeMap<VolumeId, (ChunkId, VolumeMesh)>,
}

impl Screen {
    pub fn at(origin: [f64; 2]) -> Self {
        Self { origin: DVec3::new(origin[0], 0.0, origin[1]), ..Self::default() }
    }

    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change>) {
        for change in changes {
            match change {
                Change::AddChunk { chunk, mesh, .. } => {
                    drop(self.chunks.insert(chunk, (mesh, None)))
                }
                Change::ShowChunk { chunk, indices, morph, .. } => {
                    *self.state(chunk) = Some((indices, morph))
                }
                Change::HideChunk { chunk, .. } => {
                    assert!(self.volumes.values().all(|own| own.0 != chunk));
                    *self.state(chunk) = None;
                }
                Change::RemoveChunk { chunk, .. } => drop(self.chunks.remove(&chunk).unwrap()),
                Change::Restitch { chunk, indices, .. } => {
                    self.state(chunk).as_mut().unwrap().0 = indices
                }
                Change::Morph { chunk, morph, .. } => self.state(chunk).as_mut().unwrap().1 = morph,
                Change::AddVolume { volume, chunk, mesh, .. } => {
                    assert!(self.state(chunk).is_some());
                    assert!(self.volumes.insert(volume, (chunk, mesh)).is_none());
                }
                Change::RemoveVolume { volume, .. } => drop(self.volumes.remove(&volume).unwrap()),
                Change::UpdateWater { chunk, mesh, .. } => {
                    self.chunks.get_mut(&chunk).unwrap().0 = mesh
                }
                Change::Failed { error, .. } => panic!("{error}"),
                _ => {}
            }
        }
    }

    fn state(&mut self, chunk: ChunkId) -> &mut Shown {
        &mut self.chunks.get_mut(&chunk).unwrap().1
    }

    /// Those with a corner in `area`, which is in the world's coordinates.
    pub fn triangles(&self, area: Area) -> Vec<[Corner; 3]> {
        let mut all = Vec::new();
        let mut add = |chunk: ChunkId, positions: &[[f32; 3]], parents: &[f32], indices: &[u16]| {
            let (mesh, shown) = &self.chunks[&chunk];
            let (offset, morph) =
                (DVec3::from(mesh.origin()) - self.origin, shown.as_ref().unwrap().1);
            let corner = |(&own, parent): (&[f32; 3], &f32)| {
                let height = own[1] + (parent - own[1]) * mesh.morph_over(own, morph);
                (offset + DVec3::from(own.map(f64::from)), height)
            };
            let corners = Vec::from_iter(positions.iter().zip(parents).map(corner));
            let is_in = |own: &Corner| area.contains((own.0 + self.origin).xz().into());
            let triangles =
                indices.as_chunks::<3>().0.iter().map(|own| own.map(|at| corners[usize::from(at)]));
            all.extend(triangles.filter(|own| own.iter().any(is_in)));
        };
        for (&chunk, (mesh, shown)) in
            self.chunks.iter().filter(|own| own.1.0.area().overlap(&area).is_some())
        {
            shown
                .iter()
                .for_each(|own| add(chunk, mesh.positions(), mesh.parent_heights(), &own.0));
        }
        for (chunk, mesh) in self.volumes.values() {
            add(*chunk, mesh.positions(), mesh.parent_heights(), mesh.triangles().as_flattened());
        }
        all
    }

    /// Panics unless each edge within `area` is run along as often one way as the other, morphed or not.
    pub fn assert_watertight(&self, area: Area) {
        let (mut edges, mut heights) = (HashMap::<_, i32>::new(), HashMap::new());
        let key = |own: DVec3| {
            [
                (own.x * 1024.0 + 0.3).floor() as i64,
                (own.z * 1024.0 + 0.3).floor() as i64,
                (own.y as f32).to_bits().into(),
            ]
        };
        let is_in = |own: DVec3| area.contains((own + self.origin).xz().into());
        for corners in self.triangles(area) {
            for at in 0..3 {
                let [(from, height), (to, _)] = [corners[at], corners[(at + 1) % 3]];
                if is_in(from) && is_in(to) && key(from) != key(to) {
                    let known = *heights.entry(key(from)).or_insert(height);
                    assert!(
                        (known - height).abs() < 1e-3,
                        "{from} morphs to {known} and to {height}"
                    );
                    let way = if key(from) < key(to) { 1 } else { -1 };
                    *edges.entry([key(from).min(key(to)), key(from).max(key(to))]).or_default() +=
                        way;
                }
            }
        }
        assert!(!edges.is_empty());
        let metres = |own: [i64; 3]| {
            [own[0] as f32 / 1024.0, f32::from_bits(own[2] as u32), own[1] as f32 / 1024.0]
        };
        let mut open = Vec::from_iter(edges.iter().filter(|own| *own.1 != 0).map(|own| *own.0));
        open.sort_unstable();
        assert!(
            open.is_empty(),
            "{} open edges: {:?}",
            open.len(),
            Vec::from_iter(open.iter().take(6).map(|own| own.map(metres)))
        );
    }
}

/// The distance to the first of some triangles, by trying them all.
pub fn first_hit(
    triangles: &[[Corner; 3]],
    origin: DVec3,
    direction: DVec3,
    length: f64,
) -> Option<f64> {
    let hit = |corners: &[Corner; 3]| {
        let [a, b, c] = corners.map(|own| own.0 - origin);
        let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|own| own.dot(direction));
        let normal = (b - a).cross(c - a);
        let is_inside = sides.iter().all(|&own| own >= 0.0) || sides.iter().all(|&own| own <= 0.0);
        is_inside
            .then(|| normal.dot(a) / normal.dot(direction))
            .filter(|own| (0.0..=length).contains(own))
    };
    triangles.iter().filter_map(hit).min_by(f64::total_cmp)
}
