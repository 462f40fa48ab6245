//! The materials, colours and daylight of a volume's vertices.

use std::sync::Arc;

use glam::{U8Vec4, Vec3, Vec3Swizzles};
use terrane_base::Result;
use terrane_base::grid::triangle::interpolate;
use terrane_base::grid::{TILE_CELLS, TILE_SIDE, round_down, voxel_shift, voxel_size};
use terrane_gen::underground::Underground;

use super::{Borders, Inner, Vertices, VolumeMesh};
use crate::edit::material_of;
use crate::ground::{Overheads, Surface};
use crate::mesh::ChunkMesh;
use crate::sparse::Snapshots;
use crate::sparse::kinds::bricks::SIDE;
use crate::volume::{LIGHT_REACH, Surroundings, TileVolume, Vertex, VolumePart};
use crate::world::World;

/// In metres under the ground: where daylight has gone away from any opening, and where it has halved under one.
const DARK_DEPTH: f32 = 4.0;
const DIM_DEPTH: f32 = 25.0;

/// The vertices of a brick's earlier part, by the cube that each is in. A cube has one at most.
struct Earlier<'a> {
    vertices: &'a [Vertex],
    per_metre: f32,
    numbers: Box<[u16; SIDE * SIDE * SIDE]>,
}

impl<'a> Earlier<'a> {
    fn new(part: &'a VolumePart, voxel: f64) -> Self {
        let (vertices, numbers) = (part.details(), Box::new([0; SIDE * SIDE * SIDE]));
        let mut own = Self { vertices, per_metre: voxel.recip() as f32, numbers };
        for (at, vertex) in vertices.iter().enumerate() {
            own.numbers[own.cube(vertex)] = at as u16;
        }
        own
    }

    /// Cubes on opposite faces of a brick share a number, which costs only a miss.
    #[inline]
    fn cube(&self, vertex: &Vertex) -> usize {
        let place = vertex.point * Vec3::new(1.0, self.per_metre, 1.0) + 0.5 + (1 << 16) as f32;
        let [x, y, z] = place.to_array().map(|own| own as i32 as usize % SIDE);
        (z * SIDE + x) * SIDE + y
    }

    /// The number of one that is all rock, and in the same place.
    #[inline]
    fn find(&self, vertex: &Vertex) -> Option<usize> {
        let at = usize::from(self.numbers[self.cube(vertex)]);
        let old = &self.vertices[at];
        let is_rock = old.ground_share == 0.0 && vertex.ground_share == 0.0;
        (is_rock && old.point == vertex.point && old.filling == vertex.filling).then_some(at)
    }
}

/// For the parts of one tile, in one chunk.
pub(super) struct Shader<'a> {
    chunk: &'a ChunkMesh,
    tile: &'a TileVolume,
    underground: &'a Underground,
    surface: Arc<Surface>,
    overheads: Overheads,
    shift: u32,
    voxel: f64,
}

impl<'a> Shader<'a> {
    pub async fn new(
        world: &'a World,
        chunk: &'a ChunkMesh,
        tile: &'a TileVolume,
        snapshot: Option<&Snapshots>,
    ) -> Result<Self> {
        let (ground, spacing) = (world.sampler(), world.spacing());
        let overheads = ground.overheads(tile.key).await?;
        let (underground, surface) =
            (&world.field().underground, ground.surface_as_of(tile.key, snapshot)?);
        Ok(Self {
            chunk,
            tile,
            underground,
            surface,
            overheads,
            shift: voxel_shift(spacing),
            voxel: voxel_size(spacing),
        })
    }

    /// `None` if none of it is left to draw. `before` showed the same brick on the same ground, and
    /// `is_lit_alike` says that it had the same openings around it.
    pub fn mesh(
        &self,
        part: &VolumePart,
        before: Option<&VolumeMesh>,
        is_lit_alike: bool,
    ) -> Option<VolumeMesh> {
        let (corner, own) = (self.chunk.key().rect().min, self.tile.key.rect().min);
        let offset = [0, 1].map(|i| ((own[i] - corner[i]) << self.shift) as f32);
        let stack = [0, 1].map(|i| (part.key().rect().min[i] - (own[i] << self.shift)) as f32);
        let (openings, all) = (self.tile.openings.around(part.key().stack()), part.details());
        let mut out = self.lay_out(all, offset);
        let openings = (!openings.is_blank()).then_some(&openings);
        // Finding a material is most of the work, and a dig leaves most vertices where they were.
        let earlier = before.map(|old| (&old.0.vertices, Earlier::new(&old.0.part, self.voxel)));
        for (at, vertex) in all.iter().enumerate() {
            let (point, place) = (vertex.point.xz().to_array(), out.places[at]);
            let same = earlier.as_ref().and_then(|(old, all)| Some((old, all.find(vertex)?)));
            (out.materials[at], out.colours[at]) = match same {
                Some((old, at)) => (old.materials[at], old.colours[at]),
                None => self.rock_at(vertex, place),
            };
            if vertex.ground_share != 0.0 {
                self.blend_into_ground(vertex, at, &mut out);
            }
            out.daylight[at] = match same.filter(|_| is_lit_alike) {
                Some((old, at)) => old.daylight[at],
                None => {
                    let in_stack = [0, 1].map(|i| ((point[i] - stack[i] + 0.5) as usize).min(SIDE));
                    self.daylight(vertex, openings, in_stack)
                }
            };
        }
        (out.parent_heights, out.parent_colours) =
            (out.positions.iter().map(|own| own[1]).collect(), out.colours.clone());
        out.parent_normals.clone_from(&out.normals);

        let (part, origin, triangles) =
            (part.clone(), self.chunk.origin(), part.triangles().to_vec());
        let mut mesh =
            Inner { part, origin, borders: Borders::default(), vertices: out, triangles };
        mesh.join(self.chunk);
        (!mesh.triangles.is_empty()).then(|| VolumeMesh(Arc::new(mesh)))
    }

    /// In cells from the tile's corner.
    fn in_cells(&self, vertex: &Vertex) -> [f64; 2] {
        (vertex.point.xz().as_dvec2() / f64::from(1 << self.shift)).into()
    }

    /// Its material and the colour of that.
    fn rock_at(&self, vertex: &Vertex, [x, z]: [f32; 2]) -> (u8, [u8; 4]) {
        let (metres, origin) = (|c: f32| f64::from(c) * self.voxel, self.chunk.origin());
        let position = [origin[0] + metres(x), vertex.point.y.into(), origin[2] + metres(z)];
        let overhead = self.overheads.at(self.in_cells(vertex));
        let material = material_of(self.underground, vertex.filling, position, overhead);
        let [red, green, blue] = self.underground.colour(material, position);
        (material as u8, [red, green, blue, u8::MAX])
    }

    /// What needs no shading. `offset` is from the chunk's corner to the tile's, in voxels.
    fn lay_out(&self, all: &[Vertex], offset: [f32; 2]) -> Vertices {
        let places = Vec::from_iter(
            all.iter().map(|own| [own.point.x + offset[0], own.point.z + offset[1]]),
        );
        let metres = |voxels: f32| (f64::from(voxels) * self.voxel) as f32;
        let positions =
            all.iter().zip(&places).map(|(own, &[x, z])| [metres(x), own.point.y, metres(z)]);
        Vertices {
            positions: positions.collect(),
            places,
            is_rim: all.iter().map(|own| own.is_rim).collect(),
            normals: all.iter().map(|own| own.normal.into()).collect(),
            colours: vec![[0; 4]; all.len()],
            materials: vec![0; all.len()],
            ground_shares: vec![0; all.len()],
            daylight: vec![0; all.len()],
            ..Vertices::default()
        }
    }

    fn blend_into_ground(&self, vertex: &Vertex, at: usize, out: &mut Vertices) {
        let ([up, green], share) = (self.ground_at(out.places[at]), vertex.ground_share);
        let colour = U8Vec4::from(out.colours[at]).as_vec4().lerp(green.extend(255.0), share) + 0.5;
        out.normals[at] = vertex.normal.lerp(up, share).normalize_or(up).into();
        out.colours[at] = colour.as_u8vec4().into();
        out.ground_shares[at] = (share * 255.0 + 0.5) as u8;
    }

    /// The chunk's normal and colour.
    fn ground_at(&self, place: [f32; 2]) -> [Vec3; 2] {
        let cells = place
            .map(|c| f64::from(c) / f64::from(1 << (self.shift + u32::from(self.chunk.level()))));
        let cell = cells.map(|c| (c as usize).min(TILE_CELLS - 1));
        let within = [0, 1].map(|i| (cells[i] - cell[i] as f64).clamp(0.0, 1.0));
        let corners =
            [0, 1, TILE_SIDE, TILE_SIDE + 1].map(|step| cell[1] * TILE_SIDE + cell[0] + step);
        let blend = |read: &dyn Fn(usize, usize) -> f32| {
            Vec3::from([0, 1, 2].map(|i| interpolate(corners.map(|at| read(at, i)), within) as f32))
        };
        let (normals, colours) = (self.chunk.normals(), self.chunk.colours());
        [blend(&|at, i| normals[at][i]), blend(&|at, i| colours[at][i].into())]
    }

    /// Light fades with depth, but far more slowly under an opening or beside one.
    fn daylight(&self, vertex: &Vertex, openings: Option<&Surroundings>, corner: [usize; 2]) -> u8 {
        let point = self.in_cells(vertex);
        let cell = point.map(round_down);
        let ground = interpolate(
            self.surface.heights_around(cell),
            [0, 1].map(|i| point[i] - cell[i] as f64),
        );
        let depth = (ground as f32 - vertex.point.y).max(0.0);
        let open = openings.map_or(0.0, |own| {
            let [near, far] =
                [3, LIGHT_REACH as usize].map(|reach| own.share_within(corner, reach));
            (0.6 * near + 3.0 * far).min(1.0)
        });
        let light =
            (1.0 - depth / DARK_DEPTH).max(open / (1.0 + depth * depth / (DIM_DEPTH * DIM_DEPTH)));
        (light.max(vertex.ground_share) * 255.0 + 0.5) as u8
    }
}
