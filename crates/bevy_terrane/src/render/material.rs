//! The materials. They differ in their shaders, and all read the same textures and uniform.

use std::marker::PhantomData;

use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey, MeshPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{
    sampler, texture_2d_array, uniform_buffer_sized,
};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::shader::ShaderRef;

use super::gpu::{Gpu, Sheet, Uploads, is_cpu};
use super::layouts;
use super::uniform::Scene;
use crate::vertices;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Rebinders>();
    add::<Ground>(app);
    add::<Volume>(app);
    add::<Caster>(app);
    add::<Water>(app);
    add::<Prop>(app);
    add::<Impostor>(app);
    add::<Cover>(app);
    add::<Sky>(app);
}

fn add<P: Part>(app: &mut App) {
    app.add_plugins(MaterialPlugin::<Painted<P>>::default());
    let ecs = app.world_mut();
    let handles = [false, true].map(|is_plain| {
        ecs.add_asset(Painted::<P> { is_plain, extras: Extras::ALL, part: PhantomData })
    });
    ecs.insert_resource(Paint(handles));
    ecs.resource_mut::<Rebinders>().0.push(set_extras::<P>);
}

/// [`set_extras`] for each part.
#[derive(Resource, Default)]
struct Rebinders(Vec<fn(&mut World, Extras)>);

/// Bevy binds a material again once it has been written to.
fn set_extras<P: Part>(ecs: &mut World, extras: Extras) {
    for handle in ecs.resource::<Paint<P>>().0.clone() {
        if let Some(mut material) = ecs.resource_mut::<Assets<Painted<P>>>().get_mut(&handle) {
            material.extras = extras;
        }
    }
}

type Lamp = Or<(With<PointLight>, With<SpotLight>)>;

/// Code that most scenes never need. A GPU skips it, and would stall to compile it later, so it always has
/// it. A CPU runs it for every pixel, so there it is left out until it is first needed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Extras {
    /// Any but the first directional one.
    lights: bool,
    drape: bool,
    /// Bevy's, which a sky's haze takes the place of.
    fog: bool,
}

impl Extras {
    const ALL: Self = Self { lights: true, drape: true, fog: true };
}

/// Has the materials bound again after a texture was replaced, or when they need other shaders.
pub(super) fn rebind(
    ecs: &mut World,
    suns: &mut QueryState<(), With<DirectionalLight>>,
    lamps: &mut QueryState<(), Lamp>,
    fogs: &mut QueryState<(), With<DistanceFog>>,
    mut known: Local<Option<Extras>>,
) {
    let is_cpu = ecs.get_resource::<RenderAdapterInfo>().is_some_and(is_cpu);
    let mut extras = known.unwrap_or(if is_cpu { default() } else { Extras::ALL });
    extras.lights |= suns.iter(ecs).len() > 1 || lamps.iter(ecs).len() > 0;
    extras.fog |= fogs.iter(ecs).len() > 0 && ecs.resource::<Scene>().sun[3] == 0.0;
    extras.drape |= ecs.resource::<Scene>().drape_kind[0] > 0.0;
    let is_stale = std::mem::take(&mut ecs.resource_mut::<Uploads>().needs_rebinding);
    if known.replace(extras) != Some(extras) || is_stale {
        for rebind in ecs.resource::<Rebinders>().0.clone() {
            rebind(ecs, extras);
        }
    }
}

/// Something that is drawn.
pub(crate) trait Part: TypePath + Clone + Send + Sync + 'static {
    const SHADER: &str;
    /// In the order of their locations.
    const ATTRIBUTES: &[MeshVertexAttribute] = &[Mesh::ATTRIBUTE_POSITION];
    const ALPHA: AlphaMode = AlphaMode::Opaque;
    const IS_TWO_SIDED: bool = true;
    const IS_CUT_OUT: bool = false;
    const IS_VOLUME: bool = false;
    const HAS_PREPASS: bool = true;
    const CASTS_SHADOWS: bool = false;
    /// What its shader reads as `colours` and `details`.
    const SHEETS: [Sheet; 2] = [Sheet::GroundColours, Sheet::GroundDetails];
}

#[derive(TypePath, Clone)]
pub(crate) struct Ground;
#[derive(TypePath, Clone)]
pub(crate) struct Volume;
/// What casts the ground's shadows. It is not seen.
#[derive(TypePath, Clone)]
pub(crate) struct Caster;
#[derive(TypePath, Clone)]
pub(crate) struct Water;
#[derive(TypePath, Clone)]
pub(crate) struct Prop;
#[derive(TypePath, Clone)]
pub(crate) struct Impostor;
#[derive(TypePath, Clone)]
pub(crate) struct Cover;
#[derive(TypePath, Clone)]
pub(crate) struct Sky;

impl Part for Ground {
    const SHADER: &str = "embedded://bevy_terrane/render/shaders/ground.wgsl";
    const IS_TWO_SIDED: bool = false;
}

impl Part for Volume {
    const SHADER: &str = Ground::SHADER;
    const ATTRIBUTES: &[MeshVertexAttribute] = &layouts::VOLUME;
    const IS_TWO_SIDED: bool = false;
    const IS_VOLUME: bool = true;
    const CASTS_SHADOWS: bool = true;
}

impl Part for Caster {
    const SHADER: &str = "embedded://bevy_terrane/render/shaders/caster.wgsl";
    const HAS_PREPASS: bool = false;
    const CASTS_SHADOWS: bool = true;
}

impl Part for Water {
    const SHADER: &str = "embedded://bevy_terrane/render/shaders/water.wgsl";
    const ATTRIBUTES: &[MeshVertexAttribute] = &[Mesh::ATTRIBUTE_POSITION, vertices::WATER];
    const ALPHA: AlphaMode = AlphaMode::Blend;
    const HAS_PREPASS: bool = false;
}

impl Part for Prop {
    const SHADER: &str = "embedded://bevy_terrane/render/shaders/prop.wgsl";
    const ATTRIBUTES: &[MeshVertexAttribute] = &layouts::PROP;
    const ALPHA: AlphaMode = AlphaMode::Mask(0.5);
    const IS_CUT_OUT: bool = true;
    const CASTS_SHADOWS: bool = true;
    const SHEETS: [Sheet; 2] = [Sheet::SkinColours, Sheet::SkinDetails];
}

impl Part for Impostor {
    const SHADER: &str = "embedded://bevy_terrane/render/shaders/impostor.wgsl";
    const ATTRIBUTES: &[MeshVertexAttribute] = &layouts::IMPOSTOR;
    const ALPHA: AlphaMode = AlphaMode::Mask(0.5);
    const IS_CUT_OUT: bool = true;
    const CASTS_SHADOWS: bool = true;
    const SHEETS: [Sheet; 2] = [Sheet::ImpostorColours, Sheet::ImpostorDetails];
}

impl Part for Cover {
    const SHADER: &str = "embedded://bevy_terrane/render/shaders/cover.wgsl";
    const ATTRIBUTES: &[MeshVertexAttribute] = &[Mesh::ATTRIBUTE_POSITION, layouts::CORNER];
}

impl Part for Sky {
    const SHADER: &str = "embedded://bevy_terrane/render/shaders/sky.wgsl";
    /// So that it is drawn after the ground, and only where that leaves it.
    const ALPHA: AlphaMode = AlphaMode::Mask(0.5);
    const HAS_PREPASS: bool = false;
}

#[derive(Asset, TypePath, Clone)]
pub(crate) struct Painted<P: Part> {
    /// Whether it leaves out what shows only from nearby.
    is_plain: bool,
    extras: Extras,
    part: PhantomData<P>,
}

/// A part's materials: in full, and plain.
#[derive(Resource)]
pub(crate) struct Paint<P: Part>([Handle<Painted<P>>; 2]);

impl<P: Part> Paint<P> {
    pub fn full(&self) -> MeshMaterial3d<Painted<P>> {
        self.get(false)
    }

    pub fn get(&self, is_plain: bool) -> MeshMaterial3d<Painted<P>> {
        MeshMaterial3d(self.0[usize::from(is_plain)].clone())
    }
}

/// The textures in the order of their bindings in `scene.wgsl`, after the uniform and the samplers. Each
/// is given only to the stages that read it, since WebGL2 allows a stage 16.
fn sheets<P: Part>() -> impl Iterator<Item = (u32, (Sheet, ShaderStages))> {
    let (vertex, fragment, both) =
        (ShaderStages::VERTEX, ShaderStages::FRAGMENT, ShaderStages::VERTEX_FRAGMENT);
    (3..).zip([
        (Sheet::Planes, vertex),
        (Sheet::Table, vertex),
        (Sheet::Fine, fragment),
        (Sheet::Light, both),
        (Sheet::Skyline, fragment),
        (Sheet::Noise, both),
        (Sheet::Drape, both),
        (P::SHEETS[0], fragment),
        (P::SHEETS[1], fragment),
    ])
}

impl<P: Part> AsBindGroup for Painted<P> {
    type Data = (bool, Extras);
    type Param = SRes<Gpu>;

    fn label() -> &'static str {
        "terrane"
    }

    fn bind_group_data(&self) -> Self::Data {
        (self.is_plain, self.extras)
    }

    fn unprepared_bind_group(
        &self,
        _: &BindGroupLayout,
        _: &RenderDevice,
        gpu: &mut SystemParamItem<'_, '_, Self::Param>,
        _: bool,
    ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
        let filter = |own: &Sampler| {
            OwnedBindingResource::Sampler(SamplerBindingType::Filtering, own.clone())
        };
        let mut bindings = vec![
            (0, OwnedBindingResource::Buffer(gpu.uniform.clone())),
            (1, filter(&gpu.repeating)),
            (2, filter(&gpu.clamping)),
        ];
        let view = |sheet| {
            OwnedBindingResource::TextureView(TextureViewDimension::D2Array, gpu.view(sheet))
        };
        bindings.extend(sheets::<P>().map(|(at, (sheet, _))| (at, view(sheet))));
        Ok(UnpreparedBindGroup { bindings: BindingResources(bindings) })
    }

    fn bind_group_layout_entries(_: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        let (both, filter) =
            (ShaderStages::VERTEX_FRAGMENT, sampler(SamplerBindingType::Filtering));
        let first = [
            uniform_buffer_sized(false, None).build(0, both),
            filter.build(1, both),
            filter.build(2, both),
        ];
        let textures = sheets::<P>().map(|(at, (sheet, stages))| {
            let samples = match sheet.format() {
                TextureFormat::Rgba32Uint => TextureSampleType::Uint,
                _ => TextureSampleType::Float { filterable: true },
            };
            texture_2d_array(samples).build(at, stages)
        });
        first.into_iter().chain(textures).collect()
    }
}

impl<P: Part> Material for Painted<P> {
    fn vertex_shader() -> ShaderRef {
        P::SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        P::SHADER.into()
    }

    /// Shadows are drawn with these too.
    fn prepass_vertex_shader() -> ShaderRef {
        P::SHADER.into()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        P::SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        // Masks are drawn after what is opaque, so near ground then hides far ground before that is shaded.
        let is_late = self.is_plain && P::ALPHA == AlphaMode::Opaque && !P::CASTS_SHADOWS;
        if is_late { AlphaMode::Mask(0.5) } else { P::ALPHA }
    }

    fn enable_prepass() -> bool {
        P::HAS_PREPASS
    }

    fn enable_shadows() -> bool {
        P::CASTS_SHADOWS
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let located = Vec::from_iter(
            P::ATTRIBUTES.iter().zip(0..).map(|(own, at)| own.at_shader_location(at)),
        );
        descriptor.vertex.buffers = vec![layout.0.get_layout(&located)?];
        descriptor.primitive.cull_mode = (!P::IS_TWO_SIDED).then_some(Face::Back);
        // A prepass has drawn hard edges already, which soft ones would not match.
        let prepasses = MeshPipelineKey::DEPTH_PREPASS
            | MeshPipelineKey::NORMAL_PREPASS
            | MeshPipelineKey::MOTION_VECTOR_PREPASS;
        let is_soft = P::IS_CUT_OUT
            && descriptor.multisample.count > 1
            && !key.mesh_key.intersects(prepasses);
        descriptor.multisample.alpha_to_coverage_enabled = is_soft;
        let (is_plain, extras) = key.bind_group_data;
        let flags = [
            ("NEARBY", !is_plain),
            ("VOLUME", P::IS_VOLUME),
            ("MANY_LIGHTS", extras.lights),
            ("DRAPE", extras.drape),
            ("SOFT_EDGES", is_soft),
        ];
        let flags = flags.into_iter().filter(|own| own.1).map(|own| own.0.into());
        descriptor.vertex.shader_defs.extend(flags.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(flags);
            fragment.shader_defs.retain(|own| extras.fog || *own != "DISTANCE_FOG".into());
            if is_soft {
                // Soft edges leave the picture as opaque as it was.
                let blend =
                    BlendState { color: BlendComponent::REPLACE, alpha: BlendComponent::OVER };
                fragment.targets.iter_mut().flatten().for_each(|target| target.blend = Some(blend));
            }
        }
        Ok(())
    }
}
