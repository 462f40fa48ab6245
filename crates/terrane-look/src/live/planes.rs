//! A chunk as texels for one shared grid, and planes that shade it more finely than its vertices.

use glam::Vec3;
use terrane_base::Result;
use terrane_base::colour::srgb_byte;
use terrane_base::grid::{TILE_CELLS, TILE_SIDE};
use terrane_world::ground::Square;
use terrane_world::mesh::{ChunkMesh, MaterialPlanes, Stitch};
use terrane_world::sparse::kinds::ground::SampleEdit;
use terrane_world::world::World;

use crate::art::{Style, byte};
use crate::light::{decode, smooth_step};

/// The most materials that one chunk blends. Those that cover least of it give no texture.
const SLOTS: usize = 8;
/// Linear.
const SOIL: Vec3 = Vec3::new(0.14, 0.085, 0.045);

/// Texels of four words, of the size [`CHUNK_TEXELS`]: two side by side for each vertex, and one more row.
///
/// | Word | First texel | Second texel |
/// |---|---|---|
/// | 0 | Height | The weights of slots 0 to 3 |
/// | 1 | The parent's height | The weights of slots 4 to 7 |
/// | 2 | sRGB, and how thickly blades grow | The parent's sRGB, and how craggy it is |
/// | 3 | A normal's x and z, and the water's depth in 256ths of a metre | The parent's normal, how bare edits left it, and how much of it is turf |
///
/// Heights are the bits of floats. Bytes run from the lowest, and a normal's have 128 added. A depth has
/// 16 bits with a sign, and the lowest means no water.
///
/// The last row starts with a texel of each slot's material, the metres across a cell, and the chunk's level.
/// Then come the heights of a grid of 17 × 17 that is nowhere above the ground, to cast shadows with.
pub struct ChunkTexels(pub Vec<[u32; 4]>);

impl ChunkTexels {
    /// The material of each slot.
    pub fn materials(&self) -> [[u8; 4]; 2] {
        let [first, last, ..] = self.0[CHUNK_TEXELS[0] * (CHUNK_TEXELS[1] - 1)];
        [first, last].map(u32::to_le_bytes)
    }
}

pub const CHUNK_TEXELS: [usize; 2] = [2 * TILE_SIDE, TILE_SIDE + 1];
/// Cells of a chunk along one of the grid that casts its shadows.
pub const SHADOW_STRIDE: usize = 4;

/// Two squares side by side, as one picture. The first is sRGB, and how much water shows. The second is a
/// normal's x and z, and how much sky the sample sees, each around a half.
pub struct FinePlanes {
    pub side: usize,
    pub rgba: Vec<[u8; 4]>,
}

/// Packs the chunks of one world.
pub struct Packer {
    world: World,
    styles: Vec<Style>,
}

/// From 0 to 1: whether plants could be this colour.
fn greenness(colour: [u8; 4]) -> f32 {
    let [red, green, blue, _] = colour.map(f32::from);
    smooth_step(0.8, 0.95, green / (red + 1.0)) * smooth_step(1.08, 1.3, green / (blue + 1.0))
}

/// How bare an edit leaves the ground, from 0 to 1, and its colour then. Digging turns turf to soil, and
/// paint that is not green covers it. `known` is the share of it, out of 255, whose materials already say
/// what digging left.
fn disturbed(edit: Option<&SampleEdit>, known: u8, colour: [u8; 4]) -> (f32, [u8; 4]) {
    let Some(&SampleEdit { offset, paint, .. }) =
        edit.filter(|own| own.offset < 0 || own.paint[3] > 0)
    else {
        return (0.0, colour);
    };
    let (painted, is_lawn) = (f32::from(paint[3]) / 255.0, greenness(paint));
    let dug = smooth_step(0.1, 0.5, -SampleEdit::metres(offset) as f32)
        * (1.0 - painted * is_lawn)
        * (f32::from(!known) / 255.0);
    let (burnt, is_green) = ((2.5 * painted).min(1.0) * (1.0 - is_lawn), greenness(colour));
    let soil = decode(colour).lerp(SOIL * (1.0 - 0.7 * painted), dug.max(burnt) * is_green);
    let [red, green, blue] = soil.to_array().map(srgb_byte);
    ((dug * is_green).max(burnt), [red, green, blue, colour[3]])
}

fn normal_bytes([x, _, z]: [f32; 3]) -> [u8; 2] {
    [(x * 127.0 + 128.5) as u8, (z * 127.0 + 128.5) as u8]
}

impl Packer {
    pub fn new(world: &World) -> Self {
        Self { world: world.clone(), styles: Style::all_of(world) }
    }

    pub(super) fn world(&self) -> &World {
        &self.world
    }

    /// For [`disturbed`], at each sample of a square. Pits show an underground, and a painted material is
    /// what it says.
    fn known_shares(&self, square: Square) -> impl Fn(usize) -> u8 + use<> {
        let all = if self.world.field().underground.is_in_recipe { 255 } else { 0 };
        let painted = self.world.sampler().painted_shares(square).unwrap_or_default();
        move |at| painted.get(at).map_or(all, |&own| own.max(all))
    }

    /// `colours` stand in for the chunk's own and its parent's, if there are any.
    pub fn chunk(&self, mesh: &ChunkMesh, colours: Option<&[[u8; 4]]>) -> ChunkTexels {
        // The stream reports a save that cannot be read.
        let edits = self.world.sampler().edits_on(mesh).unwrap_or_default();
        let ([west, _, north], stride) = (mesh.origin(), 1 << mesh.level());
        let first = [west, north].map(|own| (own / self.world.spacing()).round() as i64);
        let known = self.known_shares(Square { first, stride, side: TILE_SIDE });
        let mut slots = Vec::from_iter(mesh.material_planes());
        if slots.len() > SLOTS {
            let total = |own: &MaterialPlanes| {
                own.weights.iter().map(|&weight| u32::from(weight)).sum::<u32>()
            };
            slots.sort_by_cached_key(|own| std::cmp::Reverse(total(own)));
            slots.truncate(SLOTS);
        }
        let mut materials = [0, 1, 0, 0, 0, 0, 0, 0];
        materials.iter_mut().zip(&slots).for_each(|(number, own)| *number = own.material as u8);
        let styles = materials.map(|own| {
            self.styles
                .get(usize::from(own))
                .map_or([0.0; 2], |own| [own.cover(), own.cragginess()])
        });
        let (planes, holes) = (mesh.planes(), holes(mesh));
        // The arrays go back to their pool with this handle.
        let mesh = &mesh.compact();
        let (parent_heights, parent_normals, parent_colours) =
            (mesh.parent_heights(), mesh.parent_normals(), mesh.parent_colours());
        let mut texels = Vec::with_capacity(CHUNK_TEXELS[0] * CHUNK_TEXELS[1]);
        for (at, (&[_, height, _], &normal)) in
            mesh.positions().iter().zip(mesh.normals()).enumerate()
        {
            let mut weights = [0; SLOTS];
            weights.iter_mut().zip(&slots).for_each(|(weight, own)| *weight = own.weights[at]);
            if slots.is_empty() {
                weights[0] = byte(smooth_step(0.72, 0.85, normal[1]));
                weights[1] = !weights[0];
            }
            let (mut turf, mut crags) = (0.0, 0.0);
            for (&weight, [cover, cragginess]) in
                weights.iter().zip(styles).take(slots.len().max(2))
            {
                turf += f32::from(weight) * cover;
                crags += f32::from(weight) * cragginess;
            }
            let (bare, own) = disturbed(edits.get(at), known(at), planes.colours[at]);
            let (_, parent) = disturbed(edits.get(at), known(at), parent_colours[at]);
            let [own, parent] = colours.map_or([own, parent], |given| [given[at]; 2]);
            // Where nothing names the ground, only its colour says what it is.
            let turf = if slots.is_empty() { turf * greenness(own) } else { turf } * (1.0 - bare);
            let depth = mesh.water_level(at).map_or(f32::MIN, |level| level - height);
            let grows = smooth_step(0.66, 0.8, normal[1])
                * f32::from(depth < 0.0 && holes.get(at) != Some(&true));
            let ([x, z], [low, high]) =
                (normal_bytes(normal), ((depth * 256.0) as i16).to_le_bytes());
            let [parent_x, parent_z] = normal_bytes(parent_normals[at]);
            let [first, last]: [u32; 2] = bytemuck::cast(weights);
            let word = u32::from_le_bytes;
            texels.push([
                height.to_bits(),
                parent_heights[at].to_bits(),
                word([own[0], own[1], own[2], (turf * grows) as u8]),
                word([x, z, low, high]),
            ]);
            texels.push([
                first,
                last,
                word([parent[0], parent[1], parent[2], crags.max(80.0 * bare) as u8]),
                word([parent_x, parent_z, byte(bare), turf as u8]),
            ]);
        }
        let [first, last]: [u32; 2] = bytemuck::cast(materials);
        texels.push([
            first,
            last,
            ((mesh.side() / TILE_CELLS as f64) as f32).to_bits(),
            mesh.level().into(),
        ]);
        let lowest = Vec::from_iter(
            mesh.positions().iter().zip(parent_heights).map(|(own, parent)| own[1].min(*parent)),
        );
        texels.extend(
            sunken_grid(&lowest)
                .chunks(4)
                .map(|four| std::array::from_fn(|at| four.get(at).map_or(0, |own| own.to_bits()))),
        );
        texels.resize(CHUNK_TEXELS[0] * CHUNK_TEXELS[1], [0; 4]);
        ChunkTexels(texels)
    }

    /// The least and greatest height among a square of a chunk's vertices, unless no blade can grow there.
    pub fn turf_heights(&self, mesh: &ChunkMesh, [low, high]: [[usize; 2]; 2]) -> Option<[f32; 2]> {
        let rows =
            || (low[1]..=high[1]).map(|row| row * TILE_SIDE + low[0]..=row * TILE_SIDE + high[0]);
        let has_turf = |own: MaterialPlanes| {
            self.styles[own.material].cover() > 0.0
                && rows().any(|row| own.weights[row].iter().any(|&weight| weight > 0))
        };
        let planes = mesh.planes();
        let heights = rows().flatten().map(|at| planes.height([at % TILE_SIDE, at / TILE_SIDE]));
        (self.world.materials().is_empty() || mesh.material_planes().any(has_turf)).then(|| {
            heights.fold([f32::MAX, f32::MIN], |[least, most], own| [least.min(own), most.max(own)])
        })
    }

    /// The square of a chunk, sampled `2^finer` times as closely. `finer` is at most its level.
    pub fn fine(&self, origin: [f64; 2], level: u8, finer: u8) -> Result<FinePlanes> {
        let (side, stride, spacing) =
            ((TILE_CELLS << finer) + 1, 1 << (level - finer), self.world.spacing());
        // With a border, for the hollows.
        let (wide, first) = (side + 2, origin.map(|own| (own / spacing).round() as i64 - stride));
        let step = (stride as f64 * spacing) as f32;
        let (mut rgba, mut heights) = (vec![[0; 4]; 2 * side * side], vec![0.0; wide * wide]);
        let square = Square { first, stride, side: wide };
        let known = self.known_shares(square);
        self.world.sampler().survey(square, |sample| {
            heights[sample.index] = sample.height();
            let [column, row] =
                [sample.index % wide, sample.index / wide].map(|own| own.wrapping_sub(1));
            if column < side && row < side {
                let (_, [red, green, blue, _]) =
                    disturbed(sample.edit(), known(sample.index), sample.colour());
                let [x, z] = normal_bytes(sample.normal());
                rgba[2 * row * side + column] =
                    [red, green, blue, byte((sample.depth() / 0.4).clamp(0.0, 1.0))];
                rgba[(2 * row + 1) * side + column] = [x, z, 0, 0];
            }
        })?;
        for (row, line) in rgba.chunks_exact_mut(2 * side).enumerate() {
            for (texel, at) in line[side..].iter_mut().zip((row + 1) * wide + 1..) {
                let around =
                    (heights[at - 1] + heights[at + 1] + heights[at - wide] + heights[at + wide])
                        / 4.0;
                texel[2] = byte(0.5 + (heights[at] - around) / step);
            }
        }
        Ok(FinePlanes { side, rgba })
    }
}

/// Every few of a chunk's heights, each lowered by as much as any cell around it would stand above the ground.
fn sunken_grid(heights: &[f32]) -> Vec<f32> {
    const SIDE: usize = TILE_CELLS / SHADOW_STRIDE + 1;
    let own = |at: usize| heights[SHADOW_STRIDE * (at / SIDE * TILE_SIDE + at % SIDE)];
    let mut sunken = Vec::from_iter((0..SIDE * SIDE).map(own));
    for cell in (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE != SIDE - 1) {
        let corners = [cell, cell + 1, cell + SIDE, cell + SIDE + 1];
        let ([nw, ne, sw, se], mut excess) = (corners.map(own), 0.0_f32);
        for row in 0..=SHADOW_STRIDE {
            let line = &heights[(SHADOW_STRIDE * (cell / SIDE) + row) * TILE_SIDE
                + SHADOW_STRIDE * (cell % SIDE)..];
            for (column, ground) in line[..=SHADOW_STRIDE].iter().enumerate() {
                let (x, z) =
                    (column as f32 / SHADOW_STRIDE as f32, row as f32 / SHADOW_STRIDE as f32);
                let coarse = if x + z <= 1.0 {
                    nw + (ne - nw) * x + (sw - nw) * z
                } else {
                    se + (sw - se) * (1.0 - x) + (ne - se) * (1.0 - z)
                };
                excess = excess.max(coarse - ground);
            }
        }
        corners.into_iter().for_each(|at| sunken[at] = sunken[at].min(own(at) - excess));
    }
    sunken
}

/// Whether each vertex is at or beside a hole; empty if the chunk has none.
fn holes(mesh: &ChunkMesh) -> Vec<bool> {
    let indices = mesh.indices(Stitch::default());
    if indices.shared().is_some() {
        return Vec::new();
    }
    let mut missing = vec![0_i8; TILE_SIDE * TILE_SIDE];
    Stitch::default().indices().iter().for_each(|&at| missing[usize::from(at)] += 1);
    indices.iter().for_each(|&at| missing[usize::from(at)] -= 1);
    missing.into_iter().map(|count| count > 0).collect()
}
