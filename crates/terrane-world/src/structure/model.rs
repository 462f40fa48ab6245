//! The triangle meshes that structures are instances of.

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use terrane_base::grid::DisjointSets;
use terrane_base::{Error, Result};
use terrane_gen::props::PropMesh;
use xxhash_rust::xxh3::xxh3_64;

use super::box_tree::{BoxTree, bounds};
use crate::sparse::encode;

const MAX_TRIANGLES: usize = 100_000;
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// From its origin, in its own units.
const MAX_REACH: f32 = 1e6;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Arrays {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    #[serde(default)]
    colours: Vec<[u8; 3]>,
}

struct Inner {
    arrays: Arrays,
    hash: u64,
    bounds: [Vec3; 2],
    closed: OnceLock<Vec<bool>>,
    tree: OnceLock<BoxTree>,
}

/// A mesh of up to 100,000 triangles, in metres, with Y up. This is a cheap handle.
///
/// Both sides of a triangle block, and either can be walked on. A part with no open edge is solid, if its
/// triangles are counter-clockwise from outside.
#[derive(Clone)]
pub struct Model(Arc<Inner>);

impl Model {
    /// The name of [`Model::cube`], which every world has.
    pub const BOX: &str = "box";

    /// Fails if a number is not finite, a vertex is missing, no triangle has any area, or it is too large.
    pub fn new(vertices: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        Self::checked(Arrays { vertices, triangles, colours: Vec::new() })
    }

    /// The same with an sRGB colour for each triangle, for hosts that draw it as it is.
    pub fn with_colours(&self, colours: Vec<[u8; 3]>) -> Result<Self> {
        let (vertices, triangles) = (self.vertices().into(), self.triangles().into());
        Self::checked(Arrays { vertices, triangles, colours })
    }

    /// A cube of 1 m, with the middle of its base at the origin.
    pub fn cube() -> Self {
        static CUBE: LazyLock<Model> = LazyLock::new(|| {
            let corner = |at: u32| [at & 1, at >> 1 & 1, at >> 2].map(|bit| bit as f32);
            let vertices = (0..8).map(corner).map(|[x, y, z]| [x - 0.5, y, z - 0.5]).collect();
            let triangles = BOX_FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
            Model::unchecked(Arrays { vertices, triangles: triangles.collect(), colours: vec![] })
        });
        CUBE.clone()
    }

    /// One of the built-in meshes, with the corners that coincide joined.
    pub(crate) fn of_facets(mesh: &PropMesh) -> Self {
        let (vertices, numbers) = welded(mesh.triangles.as_flattened());
        let triangles = numbers.as_chunks().0.to_vec();
        Self::unchecked(Arrays { vertices, triangles, colours: mesh.colours.clone() })
    }

    fn unchecked(mut arrays: Arrays) -> Self {
        // Adding 0 turns -0 into 0.
        arrays.vertices.as_flattened_mut().iter_mut().for_each(|c| *c += 0.0);
        let used = arrays.triangles.as_flattened().iter();
        Self(Arc::new(Inner {
            hash: xxh3_64(&encode(&arrays)),
            bounds: bounds(used.map(|&at| arrays.vertices[at as usize].into())),
            closed: OnceLock::new(),
            tree: OnceLock::new(),
            arrays,
        }))
    }

    fn checked(arrays: Arrays) -> Result<Self> {
        let Arrays { vertices, triangles, colours } = &arrays;
        for (what, count, most) in [
            ("triangles", triangles.len(), MAX_TRIANGLES),
            ("vertices", vertices.len(), MAX_VERTICES),
        ] {
            if count > most {
                return Err(Error::limit(format!(
                    "the mesh's {count} {what} are past the limit of {most}; use a simpler one for collision"
                )));
            }
        }
        let is_astray = |vertex: &&[f32; 3]| !vertex.iter().all(|c| c.abs() <= MAX_REACH);
        let is_missing = |at: &&u32| **at as usize >= vertices.len();
        let has_area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|at| Vec3::from(vertices[at as usize]).as_dvec3());
            (b - a).cross(c - a) != DVec3::ZERO
        };
        let problem = if let Some(vertex) = vertices.iter().find(is_astray) {
            format!("has the vertex {vertex:?}; use finite ones within {MAX_REACH:e} of its origin")
        } else if let Some(at) = triangles.as_flattened().iter().find(is_missing) {
            format!("names vertex {at}, counting from 0, and has only {}", vertices.len())
        } else if !triangles.iter().any(has_area) {
            "has no triangle with any area".into()
        } else if !colours.is_empty() && colours.len() != triangles.len() {
            format!("has {} colours for {} triangles", colours.len(), triangles.len())
        } else {
            return Ok(Self::unchecked(arrays));
        };
        Err(Error::argument(format!("the mesh {problem}")))
    }

    /// In metres from its origin.
    pub fn vertices(&self) -> &[[f32; 3]] {
        &self.0.arrays.vertices
    }

    /// The numbers of each one's vertices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.arrays.triangles
    }

    /// In sRGB, one for each triangle; empty if it has none.
    pub fn colours(&self) -> &[[u8; 3]] {
        &self.0.arrays.colours
    }

    /// Its triangles one by one. Those with no colour are that of plaster.
    #[doc(hidden)]
    pub fn facets(&self) -> PropMesh {
        let corners = |triangle: &[u32; 3]| triangle.map(|at| self.vertices()[at as usize]);
        let mut facets = PropMesh::default();
        facets.triangles = self.triangles().iter().map(corners).collect();
        facets.colours = self.colours().to_vec();
        facets.colours.resize(facets.triangles.len(), [0xc2, 0xb8, 0xa6]);
        facets
    }

    /// The least and the greatest corner of the box around its triangles.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.0.bounds.map(Into::into)
    }

    /// Of its arrays, and so the same on every machine. A host can key its own meshes by it.
    pub fn hash(&self) -> u64 {
        self.0.hash
    }

    /// With what rays and the navmesh work out from it.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.vertices()) + 80 * self.triangles().len()
    }

    pub(super) fn tree(&self) -> &BoxTree {
        let corners = |own: &[u32; 3]| own.map(|at| self.vertices()[at as usize].into());
        self.0.tree.get_or_init(|| BoxTree::new(self.triangles().iter().map(corners).collect()))
    }

    /// For each triangle, whether its connected part bounds a solid: every edge is run once each way, and
    /// the volume is positive. A room that faces inwards does not.
    pub(super) fn closed(&self) -> &[bool] {
        self.0.closed.get_or_init(|| {
            let (points, numbers) = welded(self.vertices());
            let mut parts = DisjointSets::new(points.len());
            let mut balances = FxHashMap::<[usize; 2], i32>::default();
            let number = |at: u32| numbers[at as usize] as usize;
            for [a, b, c] in self.triangles().iter().map(|own| own.map(number)) {
                for [from, to] in [[a, b], [b, c], [c, a]] {
                    parts.join(from, to);
                    *balances.entry([from.min(to), from.max(to)]).or_default() +=
                        from.cmp(&to) as i32;
                }
            }
            let mut volumes = vec![0.0; points.len()];
            for corners in self.triangles().iter().map(|own| own.map(number)) {
                let [a, b, c] = corners.map(|at| Vec3::from(points[at]).as_dvec3());
                volumes[parts.root(corners[0])] += a.dot(b.cross(c));
            }
            let mut is_closed = Vec::from_iter(volumes.into_iter().map(|volume| volume > 1e-9));
            for ([end, _], balance) in balances {
                is_closed[parts.root(end)] &= balance == 0;
            }
            self.triangles().iter().map(|own| is_closed[parts.root(number(own[0]))]).collect()
        })
    }
}

/// Counter-clockwise from outside. A corner's bits are its side along x, y and z.
pub(super) const BOX_FACES: [[u32; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// The distinct points, and the number of each given one among them.
fn welded(given: &[[f32; 3]]) -> (Vec<[f32; 3]>, Vec<u32>) {
    let (mut points, mut known) = (Vec::new(), FxHashMap::default());
    let numbers = Vec::from_iter(given.iter().map(|point| {
        *known.entry(point.map(|c| (c + 0.0).to_bits())).or_insert_with(|| {
            points.push(*point);
            points.len() as u32 - 1
        })
    }));
    (points, numbers)
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Model")
            .field("triangles", &self.triangles().len())
            .finish_non_exhaustive()
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.arrays.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::checked(Arrays::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
