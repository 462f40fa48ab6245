//! The textures and the uniform that every material reads, and the changes that are on their way to them.
//!
//! Changes go to the render world with the frame that made them, so what is drawn never mixes two frames.

use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use bevy::render::{ExtractSchedule, MainWorld, Render, RenderApp, RenderStartup, RenderSystems};
use terrane_look::art::Layers;

use super::uniform::Uniform;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Uploads>();
    let Some(render) = app.get_sub_app_mut(RenderApp) else {
        app.add_systems(Last, |mut uploads: ResMut<Uploads>| uploads.waiting.clear());
        return;
    };
    let apply = apply.after(RenderSystems::ExtractCommands).before(RenderSystems::PrepareAssets);
    render
        .add_systems(RenderStartup, start)
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, apply);
}

/// Each is an array of layers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sheet {
    Planes,
    Table,
    Fine,
    Light,
    Skyline,
    Noise,
    Drape,
    GroundColours,
    GroundDetails,
    SkinColours,
    SkinDetails,
    ImpostorColours,
    ImpostorDetails,
}

const SHEETS: usize = Sheet::ImpostorDetails as usize + 1;

impl Sheet {
    const ALL: [Self; SHEETS] = {
        use Sheet::*;
        [
            Planes,
            Table,
            Fine,
            Light,
            Skyline,
            Noise,
            Drape,
            GroundColours,
            GroundDetails,
            SkinColours,
            SkinDetails,
            ImpostorColours,
            ImpostorDetails,
        ]
    };

    pub fn format(self) -> TextureFormat {
        match self {
            Self::Planes | Self::Table => TextureFormat::Rgba32Uint,
            Self::Skyline => TextureFormat::Rgba16Float,
            Self::Drape | Self::GroundColours | Self::SkinColours | Self::ImpostorColours => {
                TextureFormat::Rgba8UnormSrgb
            }
            _ => TextureFormat::Rgba8Unorm,
        }
    }

    fn texel_bytes(self) -> usize {
        self.format().block_copy_size(None).unwrap_or_default() as usize
    }
}

/// A width, a height, and a count of layers.
pub(super) type Size = [usize; 3];
type Bytes = Box<dyn FnOnce(&mut dyn FnMut(&[u8])) + Send + Sync>;

enum Upload {
    Resize { sheet: Sheet, size: Size, mips: u32, keeps: bool },
    Write { sheet: Sheet, corner: Size, size: [usize; 2], bytes: Bytes },
    Fill(Sheet, Layers),
    Uniform(Box<Uniform>),
}

#[derive(Resource, Default)]
pub(super) struct Uploads {
    waiting: Vec<Upload>,
    bytes: [usize; SHEETS],
    /// Whether a texture has been replaced since the materials were bound.
    pub needs_rebinding: bool,
}

impl Uploads {
    /// Of all the textures.
    pub fn bytes(&self) -> usize {
        self.bytes.iter().sum()
    }

    /// With `keeps`, the layers that it had stay as they were.
    pub fn resize(&mut self, sheet: Sheet, size: Size, keeps: bool) {
        self.bytes[sheet as usize] = size.iter().product::<usize>() * sheet.texel_bytes();
        self.waiting.push(Upload::Resize { sheet, size, mips: 1, keeps });
        self.needs_rebinding = true;
    }

    /// `texels` is called on the render thread.
    pub fn write<T: bytemuck::Pod>(
        &mut self,
        sheet: Sheet,
        corner: Size,
        size: [usize; 2],
        texels: impl FnOnce() -> Vec<T> + Send + Sync + 'static,
    ) {
        let bytes: Bytes = Box::new(|take| take(bytemuck::cast_slice(&texels())));
        self.waiting.push(Upload::Write { sheet, corner, size, bytes });
    }

    /// Replaces all of it.
    pub fn fill(&mut self, sheet: Sheet, layers: Layers) {
        let Layers { size: [width, height], count, mips, .. } = layers;
        self.bytes[sheet as usize] = size_of_val(&*layers.rgba);
        self.waiting.push(Upload::Resize {
            sheet,
            size: [width, height, count],
            mips,
            keeps: false,
        });
        self.waiting.push(Upload::Fill(sheet, layers));
        self.needs_rebinding = true;
    }

    /// Frees all but a texel of it.
    pub fn clear(&mut self, sheet: Sheet) {
        self.resize(sheet, [1; 3], false);
    }

    pub fn set_uniform(&mut self, uniform: &Uniform) {
        self.waiting.push(Upload::Uniform(Box::new(*uniform)));
    }
}

#[derive(Resource)]
pub(crate) struct Gpu {
    waiting: Vec<Upload>,
    sheets: [Texture; SHEETS],
    is_gl: bool,
    pub(super) uniform: Buffer,
    pub(super) repeating: Sampler,
    pub(super) clamping: Sampler,
}

impl Gpu {
    pub(super) fn view(&self, sheet: Sheet) -> TextureView {
        let dimension = Some(TextureViewDimension::D2Array);
        self.sheets[sheet as usize].create_view(&TextureViewDescriptor { dimension, ..default() })
    }
}

fn extent([width, height, layers]: Size) -> Extent3d {
    Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: layers as u32 }
}

fn create(
    device: &RenderDevice,
    is_gl: bool,
    sheet: Sheet,
    [width, height, layers]: Size,
    mips: u32,
) -> Texture {
    // OpenGL takes one layer for a plain texture, and a multiple of six for cubes.
    let is_mistaken = is_gl && (layers == 1 || layers % 6 == 0);
    device.create_texture(&TextureDescriptor {
        label: Some("terrane"),
        size: extent([width, height, layers.max(1) + usize::from(is_mistaken)]),
        mip_level_count: mips,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: sheet.format(),
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC,
        view_formats: &[],
    })
}

pub(super) fn is_cpu(adapter: &RenderAdapterInfo) -> bool {
    adapter.device_type == wgpu::DeviceType::Cpu
}

fn start(device: Res<RenderDevice>, adapter: Res<RenderAdapterInfo>, mut commands: Commands) {
    // It keeps ground sharp at a glancing angle, but would take a CPU seconds for each frame.
    let anisotropy = if is_cpu(&adapter) { 1 } else { 8 };
    let sampler = |mode, anisotropy_clamp| {
        device.create_sampler(&SamplerDescriptor {
            address_mode_u: mode,
            address_mode_v: mode,
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            mipmap_filter: MipmapFilterMode::Linear,
            anisotropy_clamp,
            ..default()
        })
    };
    let is_gl = adapter.backend == wgpu::Backend::Gl;
    commands.insert_resource(Gpu {
        is_gl,
        waiting: Vec::new(),
        sheets: Sheet::ALL.map(|sheet| create(&device, is_gl, sheet, [1; 3], 1)),
        uniform: device.create_buffer(&BufferDescriptor {
            label: Some("terrane"),
            size: size_of::<Uniform>() as u64,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        }),
        repeating: sampler(AddressMode::Repeat, anisotropy),
        clamping: sampler(AddressMode::ClampToEdge, 1),
    });
}

fn extract(mut main: ResMut<MainWorld>, mut gpu: ResMut<Gpu>) {
    gpu.waiting.append(&mut main.resource_mut::<Uploads>().waiting);
}

fn apply(mut gpu: ResMut<Gpu>, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    let write = |texture: &Texture,
                 sheet: Sheet,
                 mip_level,
                 [x, y, z]: Size,
                 [width, height]: [usize; 2],
                 bytes: &[u8]| {
        let origin = Origin3d { x: x as u32, y: y as u32, z: z as u32 };
        let layout = TexelCopyBufferLayout {
            bytes_per_row: Some((width * sheet.texel_bytes()) as u32),
            ..default()
        };
        let target = TexelCopyTextureInfo { origin, mip_level, ..texture.as_image_copy() };
        queue.write_texture(target, bytes, layout, extent([width, height, 1]));
    };
    let is_gl = gpu.is_gl;
    for upload in std::mem::take(&mut gpu.waiting) {
        match upload {
            Upload::Resize { sheet, size, mips, keeps } => {
                let old = std::mem::replace(
                    &mut gpu.sheets[sheet as usize],
                    create(&device, is_gl, sheet, size, mips),
                );
                if keeps {
                    let mut encoder = device.create_command_encoder(&default());
                    encoder.copy_texture_to_texture(
                        old.as_image_copy(),
                        gpu.sheets[sheet as usize].as_image_copy(),
                        old.size(),
                    );
                    queue.submit([encoder.finish()]);
                }
            }
            Upload::Write { sheet, corner, size, bytes } => {
                bytes(&mut |bytes| {
                    write(&gpu.sheets[sheet as usize], sheet, 0, corner, size, bytes)
                });
            }
            Upload::Fill(sheet, layers) => {
                let mut rest = &*layers.rgba;
                for (layer, mip) in (0..layers.count)
                    .flat_map(|layer| (0..layers.mips).map(move |mip| (layer, mip)))
                {
                    let size = layers.size.map(|side| (side >> mip).max(1));
                    let (own, after) = rest.split_at(size[0] * size[1]);
                    write(
                        &gpu.sheets[sheet as usize],
                        sheet,
                        mip,
                        [0, 0, layer],
                        size,
                        own.as_flattened(),
                    );
                    rest = after;
                }
            }
            Upload::Uniform(uniform) => {
                queue.write_buffer(&gpu.uniform, 0, bytemuck::bytes_of(&*uniform))
            }
        }
    }
}
