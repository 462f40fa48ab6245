//! The library's arrays as Bevy's meshes. Ground is made this way only where the plugin does not draw it.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{
    Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat,
};
use bevy::prelude::*;
use terrane::{ChunkMesh, Model, PropMesh, Stitch, VolumeMesh};

use crate::terrain::Tint;

/// The most materials that one chunk blends. Those that cover least of it give no texture.
const SLOTS: usize = 8;

pub const fn attribute(
    name: &'static str,
    number: u64,
    format: VertexFormat,
) -> MeshVertexAttribute {
    MeshVertexAttribute::new(name, 0x7465_7272_616e_6500 + number, format)
}

pub const COLOUR: MeshVertexAttribute = attribute("Colour", 0, VertexFormat::Unorm8x4);
pub const PARENT_HEIGHT: MeshVertexAttribute = attribute("ParentHeight", 1, VertexFormat::Float32);
pub const PARENT_NORMAL: MeshVertexAttribute =
    attribute("ParentNormal", 2, VertexFormat::Float32x3);
pub const PARENT_COLOUR: MeshVertexAttribute = attribute("ParentColour", 3, VertexFormat::Unorm8x4);
/// A byte for each slot, then the same for the parent.
pub const WEIGHTS: MeshVertexAttribute = attribute("Weights", 4, VertexFormat::Uint32x4);
/// The same at every vertex: a byte for each slot's material, then the bits of the chunk's side.
pub const CHUNK: MeshVertexAttribute = attribute("Chunk", 5, VertexFormat::Uint32x3);
/// The depth of water, then its flow along x and z.
pub const WATER: MeshVertexAttribute = attribute("Water", 6, VertexFormat::Float32x3);
/// Of a volume's vertex: its share of the open ground, and its daylight.
pub const VOLUME: MeshVertexAttribute = attribute("Volume", 7, VertexFormat::Unorm8x4);

pub fn with_indices(indices: Vec<u16>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_indices(Indices::U16(indices))
}

pub fn ground(mesh: &ChunkMesh, indices: &[u16], tint: Tint) -> Mesh {
    // The arrays go back to their pool with this handle.
    let mesh = &mesh.compact();
    let count = mesh.positions().len();
    let natural = || [mesh.colours().to_vec(), mesh.parent_colours().to_vec()];
    let [colours, parent_colours] =
        tinted(mesh, tint).map_or_else(natural, |own| [own.clone(), own]);
    let (materials, weights) = material_slots(mesh);
    with_indices(indices.to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions().to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals().to_vec())
        .with_inserted_attribute(COLOUR, VertexAttributeValues::Unorm8x4(colours))
        .with_inserted_attribute(PARENT_HEIGHT, mesh.parent_heights().to_vec())
        .with_inserted_attribute(PARENT_NORMAL, mesh.parent_normals().to_vec())
        .with_inserted_attribute(PARENT_COLOUR, VertexAttributeValues::Unorm8x4(parent_colours))
        .with_inserted_attribute(WEIGHTS, VertexAttributeValues::Uint32x4(weights))
        .with_inserted_attribute(CHUNK, vec![chunk_value(materials, mesh); count])
}

/// With every attribute of its chunk's mesh, so that one material serves both.
pub fn volume(mesh: &VolumeMesh, chunk: &ChunkMesh, tint: Tint) -> Mesh {
    let line = |metres: f32| ((f64::from(metres) / chunk.side() * 64.0).round() as usize).min(64);
    let nearest = Vec::from_iter(mesh.positions().iter().map(|&[x, _, z]| line(z) * 65 + line(x)));
    let natural = || [mesh.colours().to_vec(), mesh.parent_colours().to_vec()];
    let [colours, parent_colours] = tinted(&chunk.compact(), tint)
        .map_or_else(natural, |all| [(); 2].map(|()| nearest.iter().map(|&at| all[at]).collect()));

    let (mut slots, mut weights) = (Vec::new(), vec![[0_u32; 4]; nearest.len()]);
    let vertices: &mut [[u8; 2 * SLOTS]] = bytemuck::cast_slice_mut(&mut weights);
    let planes = Vec::from_iter(chunk.material_planes());
    for (at, vertex) in vertices.iter_mut().enumerate() {
        let share = mesh.ground_shares()[at];
        let scaled = |weight: u8| (u16::from(weight) * u16::from(share) / 255) as u8;
        let ground =
            planes.iter().map(|own| (own.material as u8, scaled(own.weights[nearest[at]])));
        for (material, weight) in ground.chain([(mesh.materials()[at], !share)]) {
            if weight > 0 && slots.len() < SLOTS && !slots.contains(&material) {
                slots.push(material);
            }
            if let Some(slot) = slots.iter().position(|&own| own == material) {
                vertex[slot] = vertex[slot].saturating_add(weight);
                vertex[SLOTS + slot] = vertex[slot];
            }
        }
    }
    let materials: [u8; SLOTS] = std::array::from_fn(|at| slots.get(at).copied().unwrap_or(0));
    let traits = mesh.ground_shares().iter().zip(mesh.daylight());
    let traits = traits.map(|(&share, &light)| [share, light, 0, 0]).collect();
    with_indices(mesh.triangles().as_flattened().to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions().to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals().to_vec())
        .with_inserted_attribute(COLOUR, VertexAttributeValues::Unorm8x4(colours))
        .with_inserted_attribute(PARENT_HEIGHT, mesh.parent_heights().to_vec())
        .with_inserted_attribute(PARENT_NORMAL, mesh.parent_normals().to_vec())
        .with_inserted_attribute(PARENT_COLOUR, VertexAttributeValues::Unorm8x4(parent_colours))
        .with_inserted_attribute(WEIGHTS, VertexAttributeValues::Uint32x4(weights))
        .with_inserted_attribute(CHUNK, vec![chunk_value(materials, chunk); nearest.len()])
        .with_inserted_attribute(VOLUME, VertexAttributeValues::Unorm8x4(traits))
}

/// See [`CHUNK`].
fn chunk_value(materials: [u8; SLOTS], chunk: &ChunkMesh) -> [u32; 3] {
    let [low, high]: [u32; 2] = bytemuck::cast(materials);
    [low, high, (chunk.side() as f32).to_bits()]
}

fn material_slots(mesh: &ChunkMesh) -> ([u8; SLOTS], Vec<[u32; 4]>) {
    let mut planes: Vec<_> = mesh.material_weights().zip(mesh.parent_material_weights()).collect();
    if planes.len() > SLOTS {
        planes.sort_by_cached_key(|((_, weights), _)| {
            std::cmp::Reverse(weights.iter().map(|&weight| u32::from(weight)).sum::<u32>())
        });
    }
    let (mut materials, mut packed) = ([0; SLOTS], vec![[0_u32; 4]; mesh.positions().len()]);
    let vertices: &mut [[u8; 2 * SLOTS]] = bytemuck::cast_slice_mut(&mut packed);
    for (slot, ((material, own), (_, parent))) in planes.into_iter().take(SLOTS).enumerate() {
        materials[slot] = material as u8;
        for ((vertex, &own), &parent) in vertices.iter_mut().zip(own).zip(parent) {
            (vertex[slot], vertex[SLOTS + slot]) = (own, parent);
        }
    }
    (materials, packed)
}

/// The colour of each vertex, unless it is the world's own.
pub fn tinted(mesh: &ChunkMesh, tint: Tint) -> Option<Vec<[u8; 4]>> {
    match tint {
        Tint::Natural => None,
        Tint::Levels => {
            Some(vec![Tint::colour(mesh.level().into()).to_u8_array(); mesh.colours().len()])
        }
        Tint::Biomes => Some(biome_colours(mesh)),
    }
}

fn biome_colours(mesh: &ChunkMesh) -> Vec<[u8; 4]> {
    let mut colours = vec![[0, 0, 0, 255_u8]; mesh.colours().len()];
    for (biome, weights) in mesh.biome_weights() {
        let own = Tint::colour(biome).to_u8_array_no_alpha();
        for (colour, &weight) in colours.iter_mut().zip(weights) {
            for (channel, own) in colour.iter_mut().zip(own) {
                *channel = channel.saturating_add((u16::from(own) * u16::from(weight) / 255) as u8);
            }
        }
    }
    colours
}

pub fn water(mesh: &ChunkMesh, stitch: Stitch) -> Option<Mesh> {
    let water = mesh.water(stitch).filter(|water| !water.indices.is_empty())?;
    let states: Vec<[f32; 3]> =
        water.depths.iter().zip(&water.flows).map(|(&depth, &[x, z])| [depth, x, z]).collect();
    let mesh = with_indices(water.indices)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, water.positions)
        .with_inserted_attribute(WATER, states);
    Some(mesh)
}

pub fn flat_shaded(model: &PropMesh) -> Mesh {
    let linear = |&[red, green, blue]: &[u8; 3]| {
        [LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_f32_array(); 3]
    };
    let colours: Vec<[f32; 4]> = model.colours.iter().flat_map(linear).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, model.triangles.as_flattened().to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_computed_flat_normals()
}

/// A structure's model as a flat-shaded mesh with vertex colours, for a preview or a material of your own.
pub fn mesh_of_model(model: &Model) -> Mesh {
    flat_shaded(&model.facets())
}
