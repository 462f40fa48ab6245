//! A game engine in miniature. It knows only the changes that it was sent, and checks that what it
//! would draw is watertight.

use std::collections::{BTreeMap, HashMap};

use terrane::{Area, Change, ChunkId, ChunkMesh, Collider, ColliderId, Indices, Stitch};

pub struct Drawn {
    pub mesh: ChunkMesh,
    pub shown: Option<(Stitch, [f32; 4])>,
}

#[derive(Default)]
pub struct Host {
    pub chunks: BTreeMap<ChunkId, Drawn>,
    pub colliders: BTreeMap<ColliderId, Collider>,
}

/// A vertex as a shader would place and light it.
#[derive(Clone, Copy, Debug)]
struct Vertex {
    /// In whole spacings.
    place: [i64; 2],
    own_height: f32,
    height: f32,
    normal: [f32; 3],
    colour: [f32; 3],
}

impl Host {
    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change>) {
        for change in changes {
            match change {
                Change::AddChunk { chunk, mesh, .. } => {
                    assert!(self.chunks.insert(chunk, Drawn { mesh, shown: None }).is_none());
                }
                Change::ShowChunk { chunk, indices, morph, .. } => {
                    let stitch = self.stitch_of(chunk, &indices);
                    assert!(self.state(chunk).replace((stitch, morph)).is_none());
                }
                Change::HideChunk { chunk, .. } => assert!(self.state(chunk).take().is_some()),
                Change::RemoveChunk { chunk, .. } => {
                    assert!(self.chunks.remove(&chunk).unwrap().shown.is_none())
                }
                Change::Restitch { chunk, indices, .. } => {
                    let stitch = self.stitch_of(chunk, &indices);
                    self.state(chunk).as_mut().unwrap().0 = stitch;
                }
                Change::Morph { chunk, morph, .. } => self.state(chunk).as_mut().unwrap().1 = morph,
                Change::AddCollider { collider, shape, .. } => {
                    assert!(self.colliders.values().all(|other| other.area() != shape.area()));
                    assert!(self.colliders.insert(collider, shape).is_none());
                }
                Change::RemoveCollider { collider, .. } => {
                    drop(self.colliders.remove(&collider).unwrap())
                }
                Change::Failed { error, .. } => panic!("{error}"),
                _ => {}
            }
        }
    }

    fn stitch_of(&self, chunk: ChunkId, indices: &Indices) -> Stitch {
        let with_holes =
            || Stitch::all().find(|&stitch| self.chunks[&chunk].mesh.indices(stitch) == *indices);
        indices.shared().or_else(with_holes).unwrap()
    }

    fn state(&mut self, chunk: ChunkId) -> &mut Option<(Stitch, [f32; 4])> {
        &mut self.chunks.get_mut(&chunk).unwrap().shown
    }

    pub fn shown(&self) -> impl Iterator<Item = (&ChunkMesh, Stitch, [f32; 4])> {
        self.chunks
            .values()
            .filter_map(|chunk| chunk.shown.map(|(stitch, morph)| (&chunk.mesh, stitch, morph)))
    }

    pub fn covers(&self, point: [f64; 2]) -> bool {
        self.shown().any(|(mesh, ..)| mesh.area().contains(point))
    }

    /// Panics on an overlap, a jump of two levels, or a border edge that is not met by its twin.
    /// Only edges on the outline of the roots, which are `root_side` metres wide, may be open.
    pub fn assert_watertight(&self, spacing: f64, root_side: f64, bounds: Option<Area>) {
        let shown: Vec<_> = self.shown().collect();
        let areas: Vec<_> = shown.iter().map(|(mesh, ..)| (mesh.area(), mesh.level())).collect();
        for (index, (a, a_level)) in areas.iter().enumerate() {
            for (b, b_level) in &areas[..index] {
                let shared = [0, 1].map(|i| a.max[i].min(b.max[i]) - a.min[i].max(b.min[i]));
                assert!(shared[0] <= 0.0 || shared[1] <= 0.0, "{a:?} overlaps {b:?}");
                assert!(
                    shared[0] < 0.0 || shared[1] < 0.0 || a_level.abs_diff(*b_level) <= 1,
                    "{a:?} touches {b:?}"
                );
            }
        }
        let mut open: HashMap<[[i64; 2]; 2], [Vertex; 2]> = HashMap::new();
        for &(mesh, stitch, morph) in &shown {
            for edge in outline(stitch) {
                let [from, to] = edge.map(|vertex| shade(mesh, vertex.into(), morph, spacing));
                if from.place == to.place {
                    continue;
                }
                match open.remove(&[to.place, from.place]) {
                    Some([twin_to, twin_from]) => {
                        assert_same(from, twin_from);
                        assert_same(to, twin_to);
                    }
                    None => assert!(open.insert([from.place, to.place], [from, to]).is_none()),
                }
            }
        }
        for [from, to] in open.into_keys() {
            // Outlines run counter-clockwise from above, so the outside is on the right.
            let outward =
                [from[1] - to[1], to[0] - from[0]].map(|step| step.signum() as f64 * 0.25);
            let outside = [0, 1].map(|i| ((from[i] + to[i]) as f64 / 2.0 + outward[i]) * spacing);
            if bounds.is_none_or(|bounds| bounds.contains(outside)) {
                let root = outside.map(|c| (c / root_side).floor());
                let in_root = |area: &Area| area.centre().map(|c| (c / root_side).floor()) == root;
                assert!(
                    !areas.iter().any(|(area, _)| in_root(area)),
                    "a crack or hole at {outside:?}"
                );
            }
        }
    }
}

/// The edges that only one triangle of a table has.
fn outline(stitch: Stitch) -> &'static [[u16; 2]] {
    static OUTLINES: std::sync::OnceLock<Vec<Vec<[u16; 2]>>> = std::sync::OnceLock::new();
    let find = |stitch: Stitch| {
        let edges =
            stitch.indices().chunks(3).flat_map(|t| [[t[0], t[1]], [t[1], t[2]], [t[2], t[0]]]);
        let edges: std::collections::HashSet<_> = edges.collect();
        edges.iter().copied().filter(|&[a, b]| !edges.contains(&[b, a])).collect()
    };
    &OUTLINES.get_or_init(|| Stitch::all().map(find).collect())[stitch.number()]
}

fn shade(mesh: &ChunkMesh, vertex: usize, morph: [f32; 4], spacing: f64) -> Vertex {
    let (position, share) = (mesh.positions()[vertex], mesh.morph_at(vertex, morph));
    let mix = |own: f32, parent: f32| own + (parent - own) * share;
    Vertex {
        place: [0, 2]
            .map(|i| ((mesh.origin()[i] + f64::from(position[i])) / spacing).round() as i64),
        own_height: position[1],
        height: mix(position[1], mesh.parent_heights()[vertex]),
        normal: [0, 1, 2].map(|i| mix(mesh.normals()[vertex][i], mesh.parent_normals()[vertex][i])),
        colour: [0, 1, 2].map(|i| {
            mix(mesh.colours()[vertex][i].into(), mesh.parent_colours()[vertex][i].into())
        }),
    }
}

fn assert_same(a: Vertex, b: Vertex) {
    let close =
        |a: [f32; 3], b: [f32; 3], within: f32| (0..3).all(|i| (a[i] - b[i]).abs() <= within);
    let same = a.own_height == b.own_height
        && (a.height - b.height).abs() < 1e-4
        && close(a.normal, b.normal, 1e-5)
        && close(a.colour, b.colour, 1.0);
    assert!(same, "a seam between {a:?} and {b:?}");
}
