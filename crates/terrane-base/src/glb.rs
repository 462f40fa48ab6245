//! Assembles a binary glTF file.

use std::io::Write;
use std::path::Path;

use bytemuck::Pod;
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::Target;
pub use gltf_json::mesh::Primitive;
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Index};

use crate::{Error, ErrorKind, Result, write_whole};

const VERTICES: Option<Target> = Some(Target::ArrayBuffer);
const INSTANCING: &str = "EXT_mesh_gpu_instancing";

pub type Material = Index<json::Material>;
pub type Node = Index<json::Node>;

/// Where the copies of a mesh stand. All are of one length.
#[derive(Default)]
pub struct Instances {
    pub translations: Vec<[f32; 3]>,
    pub rotations: Vec<[f32; 4]>,
    pub scales: Vec<[f32; 3]>,
}

/// Triangles with their vertices' attributes, all of one length.
#[derive(Default)]
pub struct Surface {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    /// May be empty.
    pub uvs: Vec<[f32; 2]>,
    /// Linear, as glTF wants them. May be empty.
    pub colours: Vec<[u16; 4]>,
    pub indices: Vec<u16>,
}

/// How a texture is sampled between its pixels.
pub enum Filter {
    Linear,
    Nearest,
    /// Linear, and it repeats past its edges.
    Repeating,
}

#[derive(Default)]
pub struct Glb {
    pub root: json::Root,
    binary: Vec<u8>,
}

impl Glb {
    /// A matte material that takes its colour from the vertices.
    pub fn add_material(&mut self, name: &str) -> Material {
        let matte = json::material::PbrMetallicRoughness {
            metallic_factor: json::material::StrengthFactor(0.0),
            ..Default::default()
        };
        self.root.push(json::Material {
            name: Some(name.into()),
            pbr_metallic_roughness: matte,
            ..Default::default()
        })
    }

    /// Makes a material as clear as its alpha says.
    pub fn set_blended(&mut self, material: Material) {
        self.root.materials[material.value()].alpha_mode = Valid(json::material::AlphaMode::Blend);
    }

    /// Makes a material glossy, and as clear as its vertices' alpha says.
    pub fn set_liquid(&mut self, material: Material) {
        self.set_blended(material);
        let material = &mut self.root.materials[material.value()];
        material.pbr_metallic_roughness.roughness_factor = json::material::StrengthFactor(0.12);
    }

    /// Has a material show from both sides, and only where its alpha is over a half.
    pub fn set_cut_out(&mut self, material: Material) {
        let material = &mut self.root.materials[material.value()];
        material.alpha_mode = Valid(json::material::AlphaMode::Mask);
        material.double_sided = true;
    }

    /// Has a material take its colour from a PNG.
    pub fn set_texture(&mut self, material: Material, png: &[u8], filter: Filter) {
        let index = self.add_texture(png, filter);
        self.root.materials[material.value()].pbr_metallic_roughness.base_color_texture =
            Some(json::texture::Info {
                index,
                tex_coord: 0,
                extensions: None,
                extras: Default::default(),
            });
    }

    /// Gives a material a normal map from a PNG, which repeats.
    pub fn set_normal_map(&mut self, material: Material, png: &[u8]) {
        let index = self.add_texture(png, Filter::Repeating);
        self.root.materials[material.value()].normal_texture =
            Some(json::material::NormalTexture {
                index,
                scale: 1.0,
                tex_coord: 0,
                extensions: None,
                extras: Default::default(),
            });
    }

    fn add_texture(&mut self, png: &[u8], filter: Filter) -> Index<json::Texture> {
        use json::texture::{MagFilter, MinFilter, WrappingMode};
        let image = json::Image {
            buffer_view: Some(self.add_view(png, None)),
            mime_type: Some(json::image::MimeType("image/png".into())),
            uri: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        };
        let (near, far) = match filter {
            Filter::Linear | Filter::Repeating => {
                (MagFilter::Linear, MinFilter::LinearMipmapLinear)
            }
            Filter::Nearest => (MagFilter::Nearest, MinFilter::Nearest),
        };
        let wrap = match filter {
            Filter::Repeating => WrappingMode::Repeat,
            _ => WrappingMode::ClampToEdge,
        };
        let sampler = json::texture::Sampler {
            mag_filter: Some(Valid(near)),
            min_filter: Some(Valid(far)),
            wrap_s: Valid(wrap),
            wrap_t: Valid(wrap),
            ..Default::default()
        };
        let (source, sampler) = (self.root.push(image), Some(self.root.push(sampler)));
        let texture = json::Texture {
            source,
            sampler,
            name: None,
            extensions: None,
            extras: Default::default(),
        };
        self.root.push(texture)
    }

    /// Adds a mesh of at least one triangle, and a node of the same name that shows it.
    pub fn add_surface(&mut self, name: String, surface: &Surface, material: Material) -> Node {
        let primitive = self.add_primitive(surface, material);
        self.add_mesh(name, vec![primitive])
    }

    /// A part of a mesh, of at least one triangle.
    pub fn add_primitive(&mut self, surface: &Surface, material: Material) -> Primitive {
        use json::mesh::Semantic;
        let floats = ComponentType::F32;
        let positions = self.add_array(&surface.positions, floats, Type::Vec3, VERTICES);
        let corner = |pick: fn(f32, f32) -> f32| {
            let corner = surface
                .positions
                .iter()
                .copied()
                .reduce(|a, b| [0, 1, 2].map(|i| pick(a[i], b[i])));
            corner.map(|corner| json::Value::from(corner.to_vec()))
        };
        let accessor = &mut self.root.accessors[positions.value()];
        (accessor.min, accessor.max) = (corner(f32::min), corner(f32::max));
        let mut attributes = vec![
            (Semantic::Positions, positions),
            (Semantic::Normals, self.add_array(&surface.normals, floats, Type::Vec3, VERTICES)),
        ];
        if !surface.colours.is_empty() {
            let colours =
                self.add_array(&surface.colours, ComponentType::U16, Type::Vec4, VERTICES);
            self.root.accessors[colours.value()].normalized = true;
            attributes.push((Semantic::Colors(0), colours));
        }
        if !surface.uvs.is_empty() {
            let uvs = self.add_array(&surface.uvs, floats, Type::Vec2, VERTICES);
            attributes.push((Semantic::TexCoords(0), uvs));
        }
        let indices = self.add_array(
            &surface.indices,
            ComponentType::U16,
            Type::Scalar,
            Some(Target::ElementArrayBuffer),
        );
        Primitive {
            attributes: attributes
                .into_iter()
                .map(|(semantic, array)| (Valid(semantic), array))
                .collect(),
            indices: Some(indices),
            material: Some(material),
            mode: Valid(json::mesh::Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        }
    }

    /// Gives a part a tangent for each vertex, which its normal map needs.
    pub fn add_tangents(&mut self, primitive: &mut Primitive, tangents: &[[f32; 4]]) {
        let array = self.add_array(tangents, ComponentType::F32, Type::Vec4, VERTICES);
        primitive.attributes.insert(Valid(json::mesh::Semantic::Tangents), array);
    }

    /// Adds a mesh of at least one part, and a node of the same name that shows it.
    pub fn add_mesh(&mut self, name: String, primitives: Vec<Primitive>) -> Node {
        let mesh = self.root.push(json::Mesh {
            name: Some(name.clone()),
            primitives,
            weights: None,
            extensions: None,
            extras: Default::default(),
        });
        self.root.push(json::Node { name: Some(name), mesh: Some(mesh), ..Default::default() })
    }

    /// Has a node show its mesh once for each of at least one instance.
    pub fn repeat(&mut self, node: Node, instances: &Instances) {
        let floats = ComponentType::F32;
        let attributes = [
            ("TRANSLATION", self.add_array(&instances.translations, floats, Type::Vec3, None)),
            ("ROTATION", self.add_array(&instances.rotations, floats, Type::Vec4, None)),
            ("SCALE", self.add_array(&instances.scales, floats, Type::Vec3, None)),
        ];
        let attributes =
            json::Value::from_iter(attributes.map(|(name, array)| (name, array.value())));
        let extensions = self.root.nodes[node.value()].extensions.get_or_insert_default();
        extensions
            .others
            .insert(INSTANCING.into(), [("attributes", attributes)].into_iter().collect());
        self.root.extensions_used = vec![INSTANCING.into()];
    }

    /// Moves a node's mesh to a child for each of at least one instance, which every importer reads.
    pub fn repeat_as_nodes(&mut self, node: Node, instances: &Instances, names: Vec<String>) {
        let mesh = self.root.nodes[node.value()].mesh.take();
        let children = names.into_iter().enumerate().map(|(at, name)| {
            self.root.push(json::Node {
                name: Some(name),
                mesh,
                translation: Some(instances.translations[at]),
                rotation: Some(json::scene::UnitQuaternion(instances.rotations[at])),
                scale: Some(instances.scales[at]),
                ..Default::default()
            })
        });
        let children = children.collect();
        self.root.nodes[node.value()].children = Some(children);
    }

    fn add_view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<json::buffer::View> {
        let view = self.root.push(json::buffer::View {
            buffer: Index::new(0),
            byte_offset: Some(self.binary.len().into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: Default::default(),
        });
        self.binary.extend_from_slice(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        view
    }

    fn add_array<T: Pod>(
        &mut self,
        items: &[T],
        component: ComponentType,
        shape: Type,
        target: Option<Target>,
    ) -> Index<json::Accessor> {
        let view = self.add_view(bytemuck::cast_slice(items), target);
        self.root.push(json::Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: items.len().into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    /// Writes one scene that holds every node. The format's limit is 4 GiB.
    pub fn write(self, path: &Path) -> Result<()> {
        let parts = self.into_parts().map_err(|error| error.in_file(path))?;
        write_whole(path, |file: &mut dyn Write| {
            parts.iter().try_for_each(|own| file.write_all(own))
        })
    }

    /// That file, in pieces that follow one another.
    pub fn into_parts(mut self) -> Result<Vec<Vec<u8>>> {
        self.root.asset.generator = Some("Terrane".into());
        // The format allows neither an empty buffer nor an empty scene.
        if !self.root.nodes.is_empty() {
            self.root.push(json::Buffer {
                byte_length: self.binary.len().into(),
                uri: None,
                name: None,
                extensions: None,
                extras: Default::default(),
            });
            let mut is_root = vec![true; self.root.nodes.len()];
            let children = self.root.nodes.iter().flat_map(|own| own.children.iter().flatten());
            children.for_each(|child| is_root[child.value()] = false);
            let roots = (0..).zip(is_root).filter(|&(_, is_root)| is_root);
            let nodes = roots.map(|(at, _)| Index::new(at)).collect();
            let scene =
                json::Scene { nodes, name: None, extensions: None, extras: Default::default() };
            self.root.scene = Some(self.root.push(scene));
        }
        let mut text =
            self.root.to_vec().map_err(|cause| Error::new(ErrorKind::Format, cause.to_string()))?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let mut parts = vec![Vec::new()];
        for (tag, body) in [(b"JSON", text), (b"BIN\0", self.binary)] {
            if !body.is_empty() {
                parts.extend([[(body.len() as u32).to_le_bytes(), *tag].concat(), body]);
            }
        }
        let total =
            u32::try_from(12 + parts.iter().map(Vec::len).sum::<usize>()).map_err(|_| {
                Error::limit("the scene is past the GLB limit of 4 GiB; lower the detail")
            })?;
        parts[0] = [*b"glTF", 2u32.to_le_bytes(), total.to_le_bytes()].concat();
        Ok(parts)
    }
}
