//! The surface of the water over a chunk.

use terrane_base::grid::TILE_SIDE;
use terrane_gen::field::{NO_WATER, Samples};

use super::VERTICES;
use super::chunk::ChunkMesh;
use super::stitch::Stitch;
use crate::ground::APRON;

/// Metres a second, for each root of the water's rise over run, and at most.
const SWIFTNESS: f32 = 9.0;
const FASTEST: f32 = 5.0;

/// The level of the water at each vertex of a chunk that has some.
#[derive(PartialEq)]
pub(super) enum Levels {
    /// The open sea, or the middle of a lake, takes no memory.
    Flat(f32),
    Each(Box<[f32]>),
}

/// The water over one chunk. Its normals point up, and it does not morph.
///
/// It runs on a little way under the banks, so the ground itself draws the shoreline.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WaterMesh {
    /// In metres from [`ChunkMesh::origin`].
    pub positions: Vec<[f32; 3]>,
    /// Metres of water under each vertex; negative under a bank.
    pub depths: Vec<f32>,
    /// The current at each vertex, in metres a second along x and z.
    pub flows: Vec<[f32; 2]>,
    /// Three vertex numbers per triangle, counter-clockwise seen from above.
    pub indices: Vec<u16>,
}

impl Levels {
    /// `None` if the chunk is dry. `samples` have the apron, and are `step` metres apart.
    pub fn of(samples: &Samples, pitch: usize, step: f32) -> Option<Self> {
        let (ground, water) = (&*samples.heights, samples.water()?);
        let rows = || {
            (APRON..APRON + TILE_SIDE).map(|row| row * pitch + APRON).map(|at| at..at + TILE_SIDE)
        };
        if !rows().any(|row| {
            water[row.clone()].iter().zip(&ground[row]).any(|(water, ground)| water > ground)
        }) {
            return None;
        }
        let first = water[APRON * pitch + APRON];
        if rows().all(|row| water[row].iter().all(|&level| level == first)) {
            return Some(Self::Flat(first));
        }
        // A dry vertex carries on the level of the water beside it, but stays under the ground.
        let level = |at: usize| {
            if water[at] > ground[at] {
                return water[at];
            }
            let around = [at - pitch, at, at + pitch].into_iter().flat_map(|at| at - 1..=at + 1);
            let beside = around
                .filter(|&at| water[at] > ground[at])
                .map(|at| water[at])
                .fold(NO_WATER, f32::max);
            match beside - water[at] {
                // Its own level is that of the same water, unless it is far lower.
                ..=0.0 => water[at],
                rise if rise < step => water[at],
                _ => beside.min(ground[at] - 0.05 * step),
            }
        };
        Some(Self::Each(rows().flatten().map(level).collect()))
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Flat(_) => 0,
            Self::Each(levels) => size_of_val(&**levels),
        }
    }

    fn at(&self, vertex: usize) -> f32 {
        match self {
            Self::Flat(level) => *level,
            Self::Each(levels) => levels[vertex],
        }
    }
}

impl ChunkMesh {
    /// Whether any of its vertices is under water.
    pub fn has_water(&self) -> bool {
        self.levels().is_some()
    }

    /// The level of the water over or beside a vertex, by its number.
    #[doc(hidden)]
    #[inline]
    pub fn water_level(&self, vertex: usize) -> Option<f32> {
        Some(self.levels()?.at(vertex)).filter(|&level| level > NO_WATER)
    }

    /// Builds the surface of its water, if it has any: the triangles of [`ChunkMesh::triangles`]
    /// that have a wet corner. With the chunk's `stitch`, a river has no crack where levels meet.
    pub fn water(&self, stitch: Stitch) -> Option<WaterMesh> {
        let (levels, ground) = (self.levels()?, &self.grid_positions());
        let depth = |vertex: usize| levels.at(vertex) - ground[vertex][1];
        let is_wet: [bool; VERTICES] = std::array::from_fn(|vertex| depth(vertex) > 0.0);
        // Hosts call this within their budgets for every stitch, so each pass is a plain loop.
        let (all, has_area) = (self.uncut_indices(stitch), self.has_area());
        let mut wet = all.as_chunks::<3>().0.to_vec();
        wet.retain(|corners| {
            corners.iter().any(|&at| is_wet[usize::from(at)]) && has_area(corners)
        });
        let (mut indices, mut numbers) = (wet.into_flattened(), [u16::MAX; VERTICES]);
        let mut used = Vec::with_capacity(VERTICES);
        for index in &mut indices {
            let vertex = usize::from(*index);
            if numbers[vertex] == u16::MAX {
                numbers[vertex] = used.len() as u16;
                used.push(vertex);
            }
            *index = numbers[vertex];
        }
        indices.shrink_to_fit();
        let surface = |&vertex: &usize| match (ground[vertex], levels.at(vertex)) {
            ([x, y, z], level) if level > NO_WATER => ([x, level, z], level - y),
            // A stitch may join a vertex that is not beside any water.
            ([x, y, z], _) => ([x, y - 1.0, z], -1.0),
        };
        let (positions, depths) = used.iter().map(surface).unzip();
        let flows = match levels {
            Levels::Flat(_) => vec![[0.0; 2]; used.len()],
            Levels::Each(_) => {
                used.iter().map(|&vertex| Self::flow(levels, ground, vertex)).collect()
            }
        };
        (!indices.is_empty()).then_some(WaterMesh { positions, depths, flows, indices })
    }

    /// As `positions`, without making the other arrays.
    fn grid_positions(&self) -> Vec<[f32; 3]> {
        let (planes, mut all) = (self.planes(), Vec::with_capacity(VERTICES));
        let xs: [f32; TILE_SIDE] = std::array::from_fn(|column| self.position(column)[0]);
        for row in 0..TILE_SIDE {
            let z = self.position(row * TILE_SIDE)[2];
            all.extend((0..TILE_SIDE).map(|column| [xs[column], planes.height([column, row]), z]));
        }
        all
    }

    /// Down the slope of the water, as far as its wet neighbours show it.
    fn flow(levels: &Levels, ground: &[[f32; 3]], vertex: usize) -> [f32; 2] {
        let falls = [(1, vertex % TILE_SIDE, 0), (TILE_SIDE, vertex / TILE_SIDE, 2)].map(
            |(step, line, axis)| {
                let [from, to] = [
                    vertex - step * usize::from(line > 0),
                    vertex + step * usize::from(line + 1 < TILE_SIDE),
                ]
                .map(|other| if levels.at(other) > ground[other][1] { other } else { vertex });
                (levels.at(from) - levels.at(to))
                    / (ground[to][axis] - ground[from][axis]).max(1e-6)
            },
        );
        current(falls)
    }
}

/// In metres a second, where the water falls this far in a metre along x and z.
pub(crate) fn current(falls: [f32; 2]) -> [f32; 2] {
    let slope = (falls[0] * falls[0] + falls[1] * falls[1]).sqrt().max(1e-12);
    falls
        .map(|fall| fall / slope * (SWIFTNESS * slope.sqrt()).min(FASTEST))
        .map(|c| if c.is_finite() { c } else { 0.0 })
}
