//! Makes the ground's textures off the frame, and again whenever their pictures change.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use image::{DynamicImage, ImageBuffer};
use terrane::Area;

use super::drape::{bake, shrink};
use super::look::{Drape, GroundTexture, TerrainLook};
use super::texture_array::{TextureArrays, stack};
use crate::terrain::TerrainFailed;

/// The textures that are on the GPU, and those that are being made.
#[derive(Default)]
pub(super) struct Textures {
    /// What the latest stack was started for; `None` if it is out of date.
    arrays_for: Option<Vec<GroundTexture>>,
    arrays_task: Option<Task<(TextureArrays, Vec<GroundTexture>)>>,
    pub arrays: Option<LoadedArrays>,
    bake_task: Option<Task<Option<(Image, Area)>>>,
    pub baked: Option<Drape>,
    /// The game's drape that the latest copy was started for; `None` if it is out of date.
    copy_for: Option<AssetId<Image>>,
    copy_task: Option<Task<Image>>,
    /// With the mip levels that Bevy does not make.
    pub copy: Option<Handle<Image>>,
}

pub(super) struct LoadedArrays {
    pub colours: Handle<Image>,
    pub normals: Handle<Image>,
    pub means: Vec<Vec3>,
    /// The game's textures that it holds.
    pub own: Vec<GroundTexture>,
}

#[derive(SystemParam)]
pub(super) struct ImageAssets<'w, 's> {
    images: ResMut<'w, Assets<Image>>,
    server: Res<'w, AssetServer>,
    adapter: Res<'w, RenderAdapterInfo>,
    events: MessageReader<'w, 's, AssetEvent<Image>>,
    failures: MessageWriter<'w, TerrainFailed>,
}

impl ImageAssets<'_, '_> {
    fn add(&mut self, mut image: Image) -> Handle<Image> {
        // It keeps ground sharp at a glancing angle, but would take a CPU seconds for each frame.
        if self.adapter.device_type != wgpu::DeviceType::Cpu {
            image.sampler.get_or_init_descriptor().set_anisotropic_filter(8);
        }
        self.images.add(image)
    }

    fn is_loading(&self, id: AssetId<Image>) -> bool {
        !self.images.contains(id) && self.server.load_state(id).is_loading()
    }

    fn read(&mut self, image: &Handle<Image>, what: &str) -> Option<DynamicImage> {
        let picture = self.images.get(image).cloned().and_then(decode);
        if picture.is_none() {
            self.failures.write(TerrainFailed::logged(format!(
                "{what} is missing or cannot be read; use a PNG or JPEG"
            )));
        }
        picture
    }
}

fn decode(mut image: Image) -> Option<DynamicImage> {
    let (width, height) = (image.width(), image.height());
    match &mut image.texture_descriptor.format {
        TextureFormat::Rgba16Unorm => {
            let samples = bytemuck::pod_collect_to_vec(image.data.as_deref()?);
            return ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba16);
        }
        // A normal map is loaded as linear, which Bevy will not convert.
        format @ TextureFormat::Rgba8Unorm => *format = TextureFormat::Rgba8UnormSrgb,
        _ => {}
    }
    image.try_into_dynamic().ok()
}

impl Textures {
    /// Starts to bake the drape of a new world's own pictures.
    pub fn set_world(&mut self, world: terrane::World) {
        self.bake_task = Some(AsyncComputeTaskPool::get().spawn(async move { bake(&world) }));
    }

    /// Says whether the textures have changed.
    pub fn update(&mut self, look: &TerrainLook, pictures: &mut ImageAssets) -> bool {
        let modified = |event: &AssetEvent<Image>| match *event {
            AssetEvent::Modified { id } => Some(id),
            _ => None,
        };
        let modified: Vec<_> = pictures.events.read().filter_map(modified).collect();
        self.update_arrays(&look.textures, &modified, pictures)
            | self.update_drape(look.drape.as_ref(), &modified, pictures)
    }

    pub fn is_ready_for(&self, look: &TerrainLook) -> bool {
        self.arrays_for.is_some()
            && self.copy_for.is_some() == look.drape.is_some()
            && self.arrays_task.is_none()
            && self.bake_task.is_none()
            && self.copy_task.is_none()
    }

    fn update_arrays(
        &mut self,
        wanted: &[GroundTexture],
        modified: &[AssetId<Image>],
        pictures: &mut ImageAssets,
    ) -> bool {
        let images = || wanted.iter().flat_map(GroundTexture::images);
        if images().any(|id| modified.contains(&id)) || self.arrays_for.as_deref() != Some(wanted) {
            self.arrays_for = None;
        }
        if self.arrays_for.is_none() && !images().any(|id| pictures.is_loading(id)) {
            let read = |texture: &GroundTexture| {
                let what = format!("a texture of `{}`", texture.material);
                let colours = pictures.read(&texture.colours, &what)?;
                let normals = texture.normals.as_ref().and_then(|own| pictures.read(own, &what));
                Some(((colours, normals), texture.clone()))
            };
            let (pictures, own) = wanted.iter().filter_map(read).unzip();
            self.arrays_for = Some(wanted.to_vec());
            self.arrays_task =
                Some(AsyncComputeTaskPool::get().spawn(async move { (stack(pictures), own) }));
        }
        let Some((layers, own)) = self.arrays_task.as_mut().and_then(check_ready) else {
            return false;
        };
        let [colours, normals] = [layers.colours, layers.normals].map(|image| pictures.add(image));
        self.arrays = Some(LoadedArrays { colours, normals, means: layers.means, own });
        self.arrays_task = None;
        true
    }

    fn update_drape(
        &mut self,
        wanted: Option<&Drape>,
        modified: &[AssetId<Image>],
        pictures: &mut ImageAssets,
    ) -> bool {
        let (id, mut has_changed) = (wanted.map(|drape| drape.image.id()), false);
        self.copy_for = self.copy_for.filter(|own| id == Some(*own) && !modified.contains(own));
        if let Some(copy) = self.copy_task.as_mut().and_then(check_ready) {
            (self.copy, self.copy_task, has_changed) = (Some(pictures.add(copy)), None, true);
        }
        match wanted {
            None => (self.copy, self.copy_task) = (None, None),
            // One at a time, so that a picture that changes in every frame still shows.
            Some(_) if self.copy_for.is_some() || self.copy_task.is_some() => {}
            Some(drape) if pictures.is_loading(drape.image.id()) => {}
            Some(drape) => {
                let copy = |picture| AsyncComputeTaskPool::get().spawn(async { shrink(picture) });
                self.copy_task = pictures.read(&drape.image, "the drape").map(copy);
                self.copy_for = id;
                has_changed |= self.copy.take_if(|_| self.copy_task.is_none()).is_some();
            }
        }
        if let Some(baked) = self.bake_task.as_mut().and_then(check_ready) {
            self.baked = baked.map(|(image, area)| Drape { image: pictures.add(image), area });
            (self.bake_task, has_changed) = (None, true);
        }
        has_changed
    }
}
