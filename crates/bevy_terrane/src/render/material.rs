//! The materials of ground and water, as the shaders see them.

use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use crate::view::vertices;

/// As many as a recipe may have materials.
pub const MAX_SURFACES: usize = 64;

/// The bits of [`GroundParameters::flags`], which `ground.wgsl` repeats.
pub mod flags {
    pub const TEXTURED: u32 = 1;
    /// The world has no materials. Surface 0 is then level ground, and 1 is cliff.
    pub const BY_SLOPE: u32 = 2;
    pub const DRAPED: u32 = 4;
    /// The drape is the world's own, so vertices that differ from it have been painted.
    pub const DRAPE_YIELDS: u32 = 8;
    pub const WIREFRAME: u32 = 16;
}

/// One of each, so that all chunks are drawn in one batch.
#[derive(Resource)]
pub struct Materials {
    pub ground: Handle<GroundMaterial>,
    pub water: Handle<WaterMaterial>,
}

impl FromWorld for Materials {
    fn from_world(ecs: &mut World) -> Self {
        let ground = ecs.add_asset(GroundMaterial::default());
        Self { ground, water: ecs.add_asset(WaterMaterial::default()) }
    }
}

/// How one material is textured. Colours are linear.
#[derive(ShaderType, Clone, Copy, Debug, Default)]
pub struct Surface {
    /// Multiplies its texture.
    pub gain: Vec3,
    /// Repeats in a metre.
    pub frequency: f32,
    /// The vertex colour at which its texture shows unchanged.
    pub reference: Vec3,
    pub roughness: f32,
    /// Its texture's average, which is all that shows from afar.
    pub mean: Vec3,
    pub layer: u32,
}

#[derive(ShaderType, Clone, Debug)]
pub struct GroundParameters {
    pub surfaces: [Surface; MAX_SURFACES],
    /// Added to positions, so that textures stay put when the origin shifts.
    pub offset: Vec3,
    pub detail: f32,
    /// The drape's north-west corner, then the inverse of its size.
    pub drape: Vec4,
    pub flags: u32,
}

impl Default for GroundParameters {
    fn default() -> Self {
        let surfaces = [Surface::default(); MAX_SURFACES];
        Self { surfaces, offset: Vec3::ZERO, detail: 1.0, drape: Vec4::ZERO, flags: 0 }
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Debug, Default)]
pub struct GroundMaterial {
    #[uniform(0)]
    pub parameters: GroundParameters,
    #[texture(1, dimension = "2d_array")]
    #[sampler(2)]
    pub colours: Option<Handle<Image>>,
    #[texture(3, dimension = "2d_array")]
    pub normals: Option<Handle<Image>>,
    #[texture(4)]
    #[sampler(5)]
    pub drape: Option<Handle<Image>>,
}

impl Material for GroundMaterial {
    fn vertex_shader() -> ShaderRef {
        "embedded://bevy_terrane/render/ground.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    /// Shadows are drawn with this too.
    fn prepass_vertex_shader() -> ShaderRef {
        "embedded://bevy_terrane/render/prepass.wgsl".into()
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let attributes = [
            Mesh::ATTRIBUTE_POSITION,
            Mesh::ATTRIBUTE_NORMAL,
            vertices::COLOUR,
            vertices::PARENT_HEIGHT,
            vertices::PARENT_NORMAL,
            vertices::PARENT_COLOUR,
            vertices::WEIGHTS,
            vertices::CHUNK,
        ];
        bind_in_order(&attributes, descriptor, layout)
    }
}

#[derive(ShaderType, Clone, Debug, Default)]
pub struct WaterParameters {
    pub colour: Vec3,
    /// The layer of `normals` that ripples are made from.
    pub layer: u32,
    pub sky: Vec3,
    /// Their strength: 0 until `normals` is there.
    pub ripples: f32,
    pub offset: Vec2,
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Debug, Default)]
pub struct WaterMaterial {
    #[uniform(0)]
    pub parameters: WaterParameters,
    #[texture(1, dimension = "2d_array")]
    #[sampler(2)]
    pub normals: Option<Handle<Image>>,
}

impl Material for WaterMaterial {
    fn vertex_shader() -> ShaderRef {
        "embedded://bevy_terrane/render/water.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // So that a swimmer sees it from below.
        descriptor.primitive.cull_mode = None;
        bind_in_order(&[Mesh::ATTRIBUTE_POSITION, vertices::WATER], descriptor, layout)
    }
}

fn bind_in_order(
    attributes: &[MeshVertexAttribute],
    descriptor: &mut RenderPipelineDescriptor,
    layout: &MeshVertexBufferLayoutRef,
) -> Result<(), SpecializedMeshPipelineError> {
    let located: Vec<_> =
        attributes.iter().zip(0..).map(|(own, at)| own.at_shader_location(at)).collect();
    descriptor.vertex.buffers = vec![layout.0.get_layout(&located)?];
    Ok(())
}
