//! A glTF file that is safe to read from: what props' and structures' models share.

use glam::Mat4;
use gltf::json::Root;
use gltf::json::validation::Checked;
use gltf::{Document, Gltf, Node, Primitive};
use terrane_base::{Error, Result};

use crate::decode::errors::unreadable;

const MAX_NODES: usize = 10_000;
/// Each instance of a primitive counts.
const MAX_PRIMITIVES: usize = 100_000;

pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"glTF")
}

fn explain(cause: gltf::Error) -> Error {
    unreadable(format!("its glTF cannot be read: {cause}"))
}

/// The unchecked JSON of a `.glb` or a `.gltf`, and the binary chunk, which may be empty. It may require
/// only harmless extensions.
pub(crate) fn parse(bytes: &[u8], is_harmless: fn(&str) -> bool) -> Result<(Root, Vec<u8>)> {
    let length = bytes.as_chunks().0.get(2).map_or(0, |word| u32::from_le_bytes(*word) as usize);
    if is_binary(bytes) && !(20..=bytes.len()).contains(&length) {
        return Err(unreadable("the file is cut short; export it again"));
    }
    let file = Gltf::from_slice_without_validation(bytes).map_err(explain)?;
    if let Some(name) = file.extensions_required().find(|name| !is_harmless(name)) {
        return Err(unreadable(format!(
            "it needs {name}; export it without that extension, and uncompressed"
        )));
    }
    let mut root = file.document.into_json();
    root.extensions_required.clear();
    Ok((root, file.blob.unwrap_or_default()))
}

pub(crate) struct GltfFile {
    pub document: Document,
    /// The contents of each buffer. One that was not read is empty.
    buffers: Vec<Vec<u8>>,
}

impl GltfFile {
    pub fn new(mut root: Root, buffers: Vec<Vec<u8>>) -> Result<Self> {
        for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            // A tool's own attributes are not read.
            primitive.attributes.retain(|meaning, _| *meaning != Checked::Invalid);
            // The reader's own check would index with these.
            if primitive.attributes.values().any(|own| own.value() >= root.accessors.len()) {
                return Err(unreadable("a mesh names data that the file lacks"));
            }
        }
        Ok(Self { document: Document::from_json(root).map_err(explain)?, buffers })
    }

    /// Calls `each` with every primitive of the scene, and its transform.
    pub fn visit(&self, mut each: impl FnMut(&Primitive, Mat4) -> Result<()>) -> Result<()> {
        let past =
            |most, what| Error::limit(format!("it has more than the limit of {most} {what}"));
        let scene = self.document.default_scene().or_else(|| self.document.scenes().next());
        let roots = scene.iter().flat_map(|scene| scene.nodes());
        let mut waiting: Vec<(Node, Mat4)> = roots.map(|node| (node, Mat4::IDENTITY)).collect();
        let (mut nodes, mut primitives) = (0, 0);
        while let Some((node, parent)) = waiting.pop() {
            // The limit also ends a cycle of nodes.
            nodes += 1;
            if nodes + waiting.len() > MAX_NODES {
                return Err(past(MAX_NODES, "nodes, or a node that is its own ancestor"));
            }
            let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
                primitives += 1;
                if primitives > MAX_PRIMITIVES {
                    return Err(past(MAX_PRIMITIVES, "parts"));
                }
                each(&primitive, transform)?;
            }
            waiting.extend(node.children().map(|child| (child, transform)));
        }
        Ok(())
    }

    /// The glTF reader takes these on trust.
    pub fn check_layout(&self, primitive: &Primitive) -> Result<()> {
        use gltf::Semantic;
        use gltf::accessor::DataType::{F32, U8, U16, U32};
        use gltf::accessor::Dimensions::{Scalar, Vec2, Vec3, Vec4};
        let attributes =
            primitive.attributes().map(|(meaning, accessor)| (Some(meaning), accessor));
        for (meaning, accessor) in attributes.chain(primitive.indices().map(|own| (None, own))) {
            let is_known = match (meaning, accessor.data_type(), accessor.dimensions()) {
                (None, U8 | U16 | U32, Scalar)
                | (Some(Semantic::Positions | Semantic::Normals), F32, Vec3)
                | (Some(Semantic::TexCoords(_)), U8 | U16 | F32, Vec2)
                | (Some(Semantic::Colors(_)), U8 | U16 | F32, Vec3 | Vec4) => true,
                (Some(Semantic::Tangents | Semantic::Joints(_) | Semantic::Weights(_)), ..) => {
                    continue;
                }
                _ => false,
            };
            let fits = accessor.view().is_some_and(|view| {
                let (size, count) = (accessor.size() as u128, accessor.count() as u128);
                let stride = view.stride().map_or(size, |stride| stride as u128);
                let length = self.bytes_of(&view).map_or(0, <[u8]>::len) as u128;
                count > 0
                    && stride >= size
                    && accessor.offset() as u128 + stride * (count - 1) + size <= length
            });
            if !is_known || !fits || accessor.sparse().is_some() {
                return Err(unreadable(
                    "its vertices are damaged, sparse or in another file; export it again as one .glb",
                ));
            }
        }
        Ok(())
    }

    /// The indices of a primitive that has this many `vertices`, and whose layout has been checked.
    pub fn indices(&self, primitive: &Primitive, vertices: usize) -> Result<Vec<u32>> {
        let listed = primitive.reader(|buffer| self.buffer(&buffer)).read_indices();
        let indices: Vec<u32> =
            listed.map_or_else(|| (0..vertices as u32).collect(), |own| own.into_u32().collect());
        if indices.iter().any(|&index| index as usize >= vertices) {
            return Err(unreadable("a triangle names a vertex that the mesh lacks"));
        }
        Ok(indices)
    }

    pub fn buffer(&self, buffer: &gltf::Buffer) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(Vec::as_slice)
    }

    pub fn bytes_of(&self, view: &gltf::buffer::View) -> Option<&[u8]> {
        self.buffer(&view.buffer())?.get(view.offset()..)?.get(..view.length())
    }
}
