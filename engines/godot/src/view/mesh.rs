//! The library's arrays as Godot's vertex buffers. They can be laid out on any thread.

use bytemuck::{Pod, cast_slice};
use godot::classes::rendering_server::{
    ArrayCustomFormat as Custom, ArrayFormat, MultimeshTransformFormat, PrimitiveType,
};
use godot::prelude::*;
use terrane::{VolumeMesh, WaterMesh};
use terrane_look::art::Model;
use terrane_look::live::{Grid, WallVertices, Walls, cover_mesh, enclosing, volume_bounds};

use super::canvas::{Handle, aabb, server};

pub struct MeshData {
    positions: Vec<[f32; 3]>,
    /// Interleaved, in the order of the format's bits.
    attributes: Vec<u8>,
    format: u64,
    indices: Vec<u32>,
    bounds: [[f32; 3]; 2],
}

/// The bits of a format that has the first few custom attributes. They are all floats, since the Compatibility
/// renderer reads only the first of four bytes.
fn customs(all: &[Custom]) -> u64 {
    let bits = |(at, own): (u64, &Custom)| {
        let shift = ArrayFormat::CUSTOM_BASE.ord() + at * ArrayFormat::CUSTOM_BITS.ord();
        ArrayFormat::CUSTOM0.ord() << at | (own.ord() as u64) << shift
    };
    (0..).zip(all).map(bits).sum()
}

fn shares(bytes: [u8; 4]) -> [f32; 4] {
    bytes.map(|own| f32::from(own) / 255.0)
}

/// The words of a vertex that has a colour and then floats.
fn coloured<const WORDS: usize>(colour: [u8; 4], floats: &[f32]) -> [u32; WORDS] {
    std::array::from_fn(|at| {
        at.checked_sub(1).map_or(u32::from_ne_bytes(colour), |at| floats[at].to_bits())
    })
}

impl MeshData {
    pub fn new(positions: Vec<[f32; 3]>, indices: &[impl Copy + Into<u32>]) -> Self {
        let (bounds, indices) = (enclosing(positions.iter().copied()), indices.iter());
        let indices = indices.map(|&at| at.into()).collect();
        Self { positions, attributes: Vec::new(), format: 0, indices, bounds }
    }

    fn with<T: Pod>(self, format: u64, attributes: impl Iterator<Item = T>) -> Self {
        Self { format, attributes: cast_slice(&Vec::from_iter(attributes)).to_vec(), ..self }
    }

    pub fn grid(Grid { places, indices }: Grid) -> Self {
        Self::new(places, &indices)
    }

    pub fn water(WaterMesh { positions, depths, flows, indices, .. }: WaterMesh) -> Self {
        let states = depths.iter().zip(&flows).map(|(&depth, &[x, z])| [depth, x, z]);
        Self::new(positions, &indices).with(customs(&[Custom::RGB_FLOAT]), states)
    }

    /// The custom attributes are its normal with its parent's height, its slots' surfaces, their weights, and its
    /// traits.
    pub fn volume(mesh: &VolumeMesh, walls: &Walls) -> Self {
        let WallVertices { surfaces, weights, traits } = walls.vertices(mesh);
        let vertices = (0..weights.len()).map(|at| {
            let ([x, y, z], parent) = (mesh.normals()[at], mesh.parent_heights()[at]);
            let customs = [
                [x, y, z, parent],
                surfaces.map(f32::from),
                shares(weights[at]),
                shares(traits[at]),
            ];
            coloured::<17>(mesh.colours()[at], customs.as_flattened())
        });
        let format = ArrayFormat::COLOR.ord() | customs(&[Custom::RGBA_FLOAT; 4]);
        let data = Self::new(mesh.positions().to_vec(), mesh.triangles().as_flattened());
        Self { bounds: volume_bounds(mesh), ..data.with(format, vertices) }
    }

    /// The custom attributes are its far position, its normal and its traits.
    pub fn prop(model: &Model, triangles: &[[u32; 3]]) -> Self {
        let (vertices, indices) = model.part(triangles);
        let attributes = vertices.iter().map(|own| {
            let ([u, v], [x, y, z], traits) = (own.uv, own.far_position, shares(own.traits));
            let [east, up, south, _] = own.normal.map(|own| f32::from(own) / 127.0);
            coloured::<13>(own.colour, [[u, v, x, y], [z, east, up, south], traits].as_flattened())
        });
        let customs = customs(&[Custom::RGB_FLOAT, Custom::RGB_FLOAT, Custom::RGBA_FLOAT]);
        let format = (ArrayFormat::COLOR | ArrayFormat::TEX_UV).ord() | customs;
        Self::new(vertices.iter().map(|own| own.position).collect(), &indices)
            .with(format, attributes)
    }

    pub fn cover(blades: usize, level: usize) -> Self {
        let (vertices, indices) = cover_mesh(blades, level);
        let places = vertices.iter().map(|&[x, z, rank, _]| [x, rank, z]).collect();
        Self::new(places, &indices)
            .with(customs(&[Custom::R_FLOAT]), vertices.iter().map(|own| own[3]))
    }

    pub fn upload(&self) -> Handle {
        let mesh = Handle(server().mesh_create());
        self.write(&mesh);
        mesh
    }

    /// Into an empty mesh.
    pub fn write(&self, mesh: &Handle) {
        if self.indices.is_empty() {
            return;
        }
        // Godot takes short indices whenever they are enough.
        let indices = match self.positions.len() {
            ..=65_536 => bytes(&Vec::from_iter(self.indices.iter().map(|&at| at as u16))),
            _ => bytes(&self.indices),
        };
        let always = ArrayFormat::VERTEX | ArrayFormat::INDEX | ArrayFormat::FLAG_FORMAT_VERSION_2;
        let mut surface = vdict! {
            "format" => (self.format | always.ord()) as i64,
            "primitive" => PrimitiveType::TRIANGLES.ord(),
            "vertex_data" => &bytes(&self.positions),
            "vertex_count" => self.positions.len() as i64,
            "index_data" => &indices,
            "index_count" => self.indices.len() as i64,
            "aabb" => aabb(self.bounds),
        };
        if !self.attributes.is_empty() {
            surface.set("attribute_data", &bytes(&self.attributes));
        }
        server().mesh_add_surface(mesh.0, &surface);
    }
}

pub fn bytes(all: &[impl Pod]) -> PackedByteArray {
    cast_slice::<_, u8>(all).into()
}

/// Each instance is the three rows of its transform.
pub fn multimesh(mesh: Rid, instances: &[[f32; 12]], bounds: [[f32; 3]; 2]) -> Handle {
    let (mut server, count) = (server(), instances.len() as i32);
    let own = Handle(server.multimesh_create());
    server.multimesh_allocate_data(own.0, count, MultimeshTransformFormat::TRANSFORM_3D);
    // With bounds of its own, Godot does not measure every instance.
    server.multimesh_set_custom_aabb(own.0, aabb(bounds));
    server.multimesh_set_mesh(own.0, mesh);
    server.multimesh_set_buffer(own.0, &instances.as_flattened().into());
    own
}
