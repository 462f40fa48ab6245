//! What a stream shows, as a glTF scene.

mod ground_texture;
mod props;
mod structures;
mod volume_tiles;
mod volumes;

use std::path::Path;

use terrane_base::colour::{LIGHT, linear};
use terrane_base::glb::{Filter, Glb, Surface};
use terrane_base::grid::{Area, TILE_SIDE};
use terrane_base::{Error, Result};
use terrane_gen::props::Prop;

pub use self::props::{PropLayout, PropModels, add_props};
pub use self::structures::{PLAIN_STRUCTURE, StructureModels, add_structures, standing_bridges};
pub use self::volume_tiles::{VolumeTile, VolumeTiles, dug_tiles, has_volumes};
pub use self::volumes::lit_share;

use self::ground_texture::GroundTexture;
use self::volumes::bake_volumes;
use crate::stream::{PropBatch, ShownChunk, Stream};

/// Past this many metres from the origin, a float no longer holds a centimetre.
const FARTHEST_IN_PLACE: f64 = 100_000.0;
/// In metres from the finest chunk. Farther roads would take long to plan.
const BRIDGE_REACH: f64 = 8192.0;

/// What [`Stream::write_glb`] wrote.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GlbSummary {
    /// Nodes of ground, and of its volumes.
    pub chunks: usize,
    /// Their triangles.
    pub triangles: usize,
    /// Triangles that the same ground has at the finest spacing.
    pub full_triangles: u128,
    /// The point of the world, as `[x, z]`, that is at the file's origin. It is zero unless the
    /// scene is more than 100 km out.
    pub origin: [f64; 2],
}

impl Stream {
    /// Writes the chunks and props that it shows as a binary glTF file, whole or not at all.
    ///
    /// Heights are exact samples. Normals and colours are morphed, so that levels meet unseen. Water
    /// has nodes of its own. Props are instances (`EXT_mesh_gpu_instancing`) of their kinds' meshes.
    /// Each placed structure on that ground is a node, as is each bridge within 8 km of the finest chunk.
    /// A bounded world that pictures colour gets a texture in place of vertex colours.
    pub fn write_glb(&self, path: impl AsRef<Path>) -> Result<GlbSummary> {
        write_glb_with_props(self, &self.each_shown_prop(), PropLayout::Instances, path)
    }

    /// The bytes of that file.
    #[doc(hidden)]
    pub fn to_glb(&self) -> Result<Vec<u8>> {
        Ok(scene(self, &self.each_shown_prop(), PropLayout::Instances)?.0.into_parts()?.concat())
    }

    fn each_shown_prop(&self) -> Vec<Prop> {
        self.shown_props().iter().flat_map(PropBatch::props).collect()
    }
}

/// Like [`Stream::write_glb`], with these props of the stream's world in place of those that it shows.
pub fn write_glb_with_props(
    stream: &Stream,
    props: &[Prop],
    layout: PropLayout,
    path: impl AsRef<Path>,
) -> Result<GlbSummary> {
    let (glb, summary) = scene(stream, props, layout)?;
    glb.write(path.as_ref()).map(|()| summary)
}

fn scene(stream: &Stream, props: &[Prop], layout: PropLayout) -> Result<(Glb, GlbSummary)> {
    let area = stream.shown_area().ok_or_else(|| {
        Error::argument("no ground is within the view range; move the observer or widen the range")
    })?;
    let (shown, spacing) = (stream.shown(), stream.world().spacing());
    let far_out = area.distance_squared([0.0; 2]).sqrt() > FARTHEST_IN_PLACE;
    // The finest chunk is at an observer, where precision matters most.
    let origin = if far_out { shown[0].mesh.sample(0) } else { [0; 2] };
    let mut glb = Glb::default();
    let material = glb.add_material("ground");
    let texture = GroundTexture::new(stream.world(), area)?;
    texture.iter().for_each(|texture| glb.set_texture(material, &texture.png, Filter::Linear));
    let mut summary = GlbSummary {
        chunks: shown.len(),
        triangles: 0,
        full_triangles: 0,
        origin: origin.map(|c| c as f64 * spacing),
    };
    for chunk in &shown {
        let (mut surface, key) = (bake(chunk, origin, spacing), chunk.mesh.key());
        if surface.indices.is_empty() {
            summary.chunks -= 1;
            continue;
        }
        if let Some(texture) = &texture {
            let on_map = |&[x, _, z]: &[f32; 3]| {
                [summary.origin[0] + f64::from(x), summary.origin[1] + f64::from(z)]
            };
            surface.uvs =
                surface.positions.iter().map(|position| texture.uv(on_map(position))).collect();
            surface.colours.clear();
        }
        let [first, last] = [0, TILE_SIDE * TILE_SIDE - 1].map(|vertex| chunk.mesh.sample(vertex));
        summary.triangles += surface.indices.len() / 3;
        summary.full_triangles += 2 * (last[0] - first[0]) as u128 * (last[1] - first[1]) as u128;
        glb.add_surface(format!("chunk_{}_{}_{}", key.level, key.x, key.z), &surface, material);
    }
    let mut rock = None;
    for chunk in &shown {
        for (number, surface) in bake_volumes(chunk, origin, spacing).iter().enumerate() {
            let (key, material) =
                (chunk.mesh.key(), *rock.get_or_insert_with(|| glb.add_material("volume")));
            summary.triangles += surface.indices.len() / 3;
            summary.chunks += 1;
            glb.add_surface(
                format!("chunk_{}_{}_{}_volume_{number}", key.level, key.x, key.z),
                surface,
                material,
            );
        }
    }
    if summary.triangles == 0 {
        return Err(Error::argument(
            "all the ground in view has been cut away; close a hole, or look elsewhere",
        ));
    }
    add_water(&mut glb, &shown, stream.world().water_colour().0, summary.origin);
    let (kinds, mut models) = (stream.world().prop_kinds(), PropModels::default());
    add_props(&mut glb, props, (summary.origin, layout), |glb, kind, variant| {
        let kind = kinds.get(kind).ok_or_else(|| Error::argument("a prop is of another world"))?;
        models.add(glb, kind, variant)
    })?;
    let near = Area::around(shown[0].mesh.area().centre(), BRIDGE_REACH).overlap(&area);
    let bridges = standing_bridges(stream.world(), &near.unwrap_or(area))?;
    let placed = stream.world().placed_structures(&area);
    add_structures(&mut glb, placed.iter().chain(&bridges), summary.origin);
    Ok((glb, summary))
}

/// Keeps only the vertices that are drawn, each once. Positions come from lattice coordinates, so
/// a vertex that two chunks share has the same bits in both.
fn bake(chunk: &ShownChunk, origin: [i64; 2], spacing: f64) -> Surface {
    let (mesh, mut surface) = (chunk.mesh.compact(), Surface::default());
    // A border makes some columns or rows repeat the one before.
    let [columns, rows] = [(1, 0), (TILE_SIDE, 1)].map(|(step, axis)| {
        let lines: [i64; TILE_SIDE] = std::array::from_fn(|at| mesh.sample(at * step)[axis]);
        lines.map(|line| lines.partition_point(|&own| own < line))
    });
    let mut numbers = vec![None; TILE_SIDE * TILE_SIDE];
    let (positions, uvs) = (mesh.positions(), mesh.uvs());
    let (normals, colours) =
        ([mesh.normals(), mesh.parent_normals()], [mesh.colours(), mesh.parent_colours()]);
    surface.indices.reserve(6 * numbers.len());
    for vertex in mesh.triangles(chunk.stitch).flatten().map(usize::from) {
        let first = rows[vertex / TILE_SIDE] * TILE_SIDE + columns[vertex % TILE_SIDE];
        let number = numbers[first].get_or_insert_with(|| {
            let sample = mesh.sample(vertex);
            let [x, z] = [0, 1].map(|axis| ((sample[axis] - origin[axis]) as f64 * spacing) as f32);
            let share = mesh.morph_at(vertex, chunk.morph);
            let mix = |own: f32, parent: f32| own * (1.0 - share) + parent * share;
            let normal = [0, 1, 2].map(|i| mix(normals[0][vertex][i], normals[1][vertex][i]));
            let length = normal.iter().map(|part| part * part).sum::<f32>().sqrt();
            let light = |level: usize, i: usize| LIGHT[usize::from(colours[level][vertex][i])];
            let channel = |i: usize| (mix(light(0, i), light(1, i)) * 65_535.0 + 0.5) as u16;
            surface.positions.push([x, positions[vertex][1], z]);
            surface.normals.push(normal.map(|part| part / length));
            surface.uvs.push(uvs[vertex]);
            surface.colours.push([channel(0), channel(1), channel(2), channel(3)]);
            surface.positions.len() as u16 - 1
        });
        surface.indices.push(*number);
    }
    surface
}

/// Linear, with the alpha of water that is `depth` metres deep.
pub fn water_tint(colour: [u8; 3], depth: f32) -> [u16; 4] {
    /// In metres: the depth at which half of the bed shows.
    const HALF_CLEAR: f32 = 0.8;
    let [red, green, blue] = colour.map(|byte| (linear(f64::from(byte) / 255.0) * 65_535.0) as u16);
    [red, green, blue, (65_535.0 * (1.0 - HALF_CLEAR / (HALF_CLEAR + depth.max(0.0)))) as u16]
}

/// One node for each chunk that has water, which is clearer where it is shallow.
fn add_water(glb: &mut Glb, shown: &[ShownChunk], colour: [u8; 3], origin: [f64; 2]) {
    let mut material = None;
    for chunk in shown {
        let Some(water) = chunk.mesh.water(chunk.stitch) else { continue };
        let (corner, key) = (chunk.mesh.origin(), chunk.mesh.key());
        let place = |&[x, y, z]: &[f32; 3]| {
            [
                (corner[0] - origin[0] + f64::from(x)) as f32,
                y,
                (corner[2] - origin[1] + f64::from(z)) as f32,
            ]
        };
        let surface = Surface {
            positions: water.positions.iter().map(place).collect(),
            normals: vec![[0.0, 1.0, 0.0]; water.positions.len()],
            uvs: Vec::new(),
            colours: water.depths.iter().map(|&depth| water_tint(colour, depth)).collect(),
            indices: water.indices,
        };
        let material = *material.get_or_insert_with(|| glb.add_material("water"));
        glb.set_liquid(material);
        glb.add_surface(format!("water_{}_{}_{}", key.level, key.x, key.z), &surface, material);
    }
}
