//! Surface nets (Gibson, 1998): a vertex in each cube of samples that the surface passes through, and a quad
//! across each edge that it crosses. The signs of a column are one word, so empty space costs little.

use glam::{IVec4, Vec3, Vec4};

use crate::sparse::kinds::bricks::SIDE;

/// Samples along the side of a brick with its apron, and cubes between those.
pub const PADDED: usize = SIDE + 2;
pub const COLUMNS: usize = PADDED * PADDED;
pub(super) const CUBES: usize = SIDE + 1;
/// A vertex lies on a grid this much finer than the voxels, so adding a brick's place to it is exact.
const FINER: f32 = 256.0;

/// Columns run upwards, and lie row by row. Solid samples are negative.
pub type Distances = [[i8; PADDED]; COLUMNS];

/// Where the heightfield takes the place of the surface.
pub(super) struct Pins {
    /// For each column of cubes, a bit for each cube that has no vertex of its own, and where their one is.
    pub cubes: [u32; CUBES * CUBES],
    pub points: [Vec3; CUBES * CUBES],
    /// For each of the brick's own columns, a bit for each upright edge that gets no quad.
    pub left_out: [u32; SIDE * SIDE],
}

/// The mesh of one brick. It is kept for its buffers.
#[derive(Default)]
pub struct Net {
    /// In voxels from the brick's corner.
    pub positions: Vec<Vec3>,
    /// Of any length; zero for a pinned vertex.
    pub gradients: Vec<Vec3>,
    /// Counter-clockwise seen from the air.
    pub triangles: Vec<[u16; 3]>,
    /// For each vertex, its column of cubes and its cube in that. A pinned one's is `CUBES`.
    pub(super) cubes: Vec<[u16; 2]>,
    /// For each cube, and then the pin, of each column: its vertex, if it has one yet.
    numbers: Vec<[u16; CUBES + 1]>,
}

/// A bit for each solid sample.
#[inline(always)]
pub(super) fn signs(column: &[i8; PADDED]) -> u32 {
    let eight = |first: usize| {
        let word =
            u64::from_le(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&column[first..][..8])));
        ((word & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u32
    };
    eight(0) | eight(8) << 8 | eight(PADDED - 8) << (PADDED - 8)
}

/// Of the four columns of samples around a column of cubes.
#[inline]
pub(super) fn around(columns: &[u32; COLUMNS], [x, z]: [usize; 2]) -> [u32; 4] {
    let columns = &columns[z * PADDED + x..][..PADDED + 2];
    [columns[0], columns[1], columns[PADDED], columns[PADDED + 1]]
}

/// A bit for each cube of a column that has both solid corners and others.
#[inline]
pub(super) fn crossed(signs: &[u32; COLUMNS], place: [usize; 2]) -> u32 {
    let [a, b, c, d] = around(signs, place);
    let (any, all) = (a | b | c | d, a & b & c & d);
    (any | any >> 1) & !(all & all >> 1) & ((1 << CUBES) - 1)
}

/// The lower and the upper corners of a cube: north-west, north-east, south-west, south-east.
#[inline(always)]
fn corners(distances: &Distances, [x, y, z]: [usize; 3]) -> [Vec4; 2] {
    let [a, b, .., c, d] = &distances[z * PADDED + x..][..PADDED + 2] else {
        unreachable!("a row is longer than two")
    };
    let layer = |y: usize| IVec4::new(a[y].into(), b[y].into(), c[y].into(), d[y].into()).as_vec4();
    [layer(y), layer(y + 1)]
}

/// In one order on every processor.
#[inline]
fn sum(values: Vec4) -> f32 {
    let [a, b, c, d] = values.to_array();
    (a + b) + (c + d)
}

/// The weights of the ends of four parallel edges, from the shares of the way across them.
#[inline]
fn weights(first: f32, second: f32) -> Vec4 {
    Vec4::new(1.0 - first, first, 1.0 - first, first)
        * Vec4::new(1.0 - second, 1.0 - second, second, second)
}

/// The distance at a point in a cube, which is in voxels from the brick's corner.
pub(super) fn distance_at(distances: &Distances, cube: [usize; 3], point: Vec3) -> f32 {
    let within = point - Vec3::from(cube.map(|c| c as f32)) + 0.5;
    let [low, high] = corners(distances, cube);
    sum((low + (high - low) * within.y) * weights(within.x, within.z))
}

/// The mean of the points at which the surface crosses a cube's edges, from its middle, and the gradient there.
#[inline]
fn place_vertex([low, high]: [Vec4; 2]) -> [Vec3; 2] {
    const FIRST: Vec4 = Vec4::new(0.0, 1.0, 0.0, 1.0);
    const SECOND: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);

    let along_x =
        [Vec4::new(low.x, low.z, high.x, high.z), Vec4::new(low.y, low.w, high.y, high.w)];
    let along_z =
        [Vec4::new(low.x, low.y, high.x, high.y), Vec4::new(low.z, low.w, high.z, high.w)];
    let cross = |[from, to]: [Vec4; 2]| {
        let is_crossed = from.cmplt(Vec4::ZERO) ^ to.cmplt(Vec4::ZERO);
        [
            Vec4::select(is_crossed, Vec4::ONE, Vec4::ZERO),
            Vec4::select(is_crossed, from / (from - to), Vec4::ZERO),
        ]
    };
    let [[xs, x], [ys, y], [zs, z]] = [cross(along_x), cross([low, high]), cross(along_z)];
    let total = Vec3::new(
        sum(x + (ys + zs) * FIRST),
        sum(y + (xs + zs) * SECOND),
        sum(z + xs * FIRST + ys * SECOND),
    );
    let mean = total / sum(xs + ys + zs);
    let gradient = Vec3::new(
        sum((along_x[1] - along_x[0]) * weights(mean.z, mean.y)),
        sum((high - low) * weights(mean.x, mean.z)),
        sum((along_z[1] - along_z[0]) * weights(mean.x, mean.y)),
    );
    // It stays inside its cube, so that its place tells which that is.
    let fine = ((mean - 0.5) * FINER).clamp(Vec3::splat(-127.0), Vec3::splat(127.0));
    let rounder = terrane_base::noise::ROUNDER;
    [((fine + rounder) - rounder) / FINER, gradient]
}

impl Net {
    /// Meshes the edges that end at the brick's own samples.
    pub fn build(&mut self, distances: &Distances) {
        self.build_pinned(distances, None);
    }

    pub(super) fn build_pinned(&mut self, distances: &Distances, pins: Option<&Pins>) {
        self.numbers.resize(CUBES * CUBES, [u16::MAX; CUBES + 1]);
        for [column, cube] in self.cubes.drain(..) {
            self.numbers[usize::from(column)][usize::from(cube)] = u16::MAX;
        }
        self.positions.clear();
        self.gradients.clear();
        self.triangles.clear();

        let signs = distances.each_ref().map(signs);
        for own in 0..SIDE * SIDE {
            let [x, z] = [own % SIDE, own / SIDE];
            let [_, north, west, below] = around(&signs, [x, z]);
            let (north, west, here) = (north >> 1, west >> 1, below >> 1);
            let upright = (here ^ below) & !pins.map_or(0, |pins| pins.left_out[own]);
            self.add_quads::<0>((distances, pins), [x, z], here ^ west, here);
            self.add_quads::<1>((distances, pins), [x, z], upright, here);
            self.add_quads::<2>((distances, pins), [x, z], here ^ north, here);
        }
    }

    /// Across the `edges` along one axis that end at a column. `solid` has a bit for each of its solid samples.
    #[inline(always)]
    fn add_quads<const AXIS: usize>(
        &mut self,
        (distances, pins): (&Distances, Option<&Pins>),
        [x, z]: [usize; 2],
        edges: u32,
        solid: u32,
    ) {
        /// The cubes around an edge, counter-clockwise seen from its far end.
        const AROUND: [[[usize; 3]; 4]; 3] = [
            [[0, 0, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1]],
            [[1, 0, 0], [0, 0, 0], [0, 0, 1], [1, 0, 1]],
            [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]],
        ];

        let mut edges = edges & ((1 << SIDE) - 1);
        while edges != 0 {
            let (y, mut quad) = (edges.trailing_zeros() as usize, [0; 4]);
            edges &= edges - 1;
            for (out, [east, up, south]) in quad.iter_mut().zip(&AROUND[AXIS]) {
                *out = self.vertex(distances, pins, [x + east, y + up, z + south]);
            }
            self.add_quad(quad, solid >> y & 1 == 1);
        }
    }

    #[inline(always)]
    fn vertex(&mut self, distances: &Distances, pins: Option<&Pins>, [x, y, z]: [usize; 3]) -> u16 {
        let column = z * CUBES + x;
        let pin = pins.filter(|own| own.cubes[column] >> y & 1 == 1);
        let cube = if pin.is_some() { CUBES } else { y };
        if self.numbers[column][cube] == u16::MAX {
            let [position, gradient] = pin.map_or_else(
                || {
                    let [offset, gradient] = place_vertex(corners(distances, [x, y, z]));
                    [Vec3::new(x as f32, y as f32, z as f32) + offset, gradient]
                },
                |own| [own.points[column], Vec3::ZERO],
            );
            self.numbers[column][cube] = self.positions.len() as u16;
            self.positions.push(position);
            self.gradients.push(gradient);
            self.cubes.push([column as u16, cube as u16]);
        }
        self.numbers[column][cube]
    }

    /// Cuts it along its shorter diagonal. A piece of the heightfield keeps its own, from `a` to `c`.
    #[inline(always)]
    fn add_quad(&mut self, [a, b, c, d]: [u16; 4], is_reversed: bool) {
        let length = |from: u16, to: u16| {
            self.positions[usize::from(from)].distance_squared(self.positions[usize::from(to)])
        };
        let is_pinned = |own: &u16| usize::from(self.cubes[usize::from(*own)][1]) == CUBES;
        let is_turned =
            !(is_pinned(&a) && [b, c, d].iter().all(is_pinned)) & (length(b, d) < length(a, c));
        let [b, d] = if is_reversed { [d, b] } else { [b, d] };
        self.triangles.extend(if is_turned {
            [[a, b, d], [b, c, d]]
        } else {
            [[a, b, c], [a, c, d]]
        });
    }
}
