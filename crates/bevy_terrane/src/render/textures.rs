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
use super::layers::{Layers, stack};
use super::{Drape, GroundTexture, TerrainLook};
use crate::TerrainFailed;

/// The textures that are on the GPU, and those that are being made.
#[derive(Default)]
pub(super) struct Wardrobe {
    /// What the latest stack was begun for; `None` if it is out of date.
    ordered: Option<Vec<GroundTexture>>,
    stacking: Option<Task<(Layers, Vec<GroundTexture>)>>,
    pub stacked: Option<Stacked>,
    baking: Option<Task<Option<(Image, Area)>>>,
    pub baked: Option<Drape>,
    /// The game's drape that the latest copy was begun for; `None` if it is out of date.
    copied: Option<AssetId<Image>>,
    copying: Option<Task<Image>>,
    /// With the mip levels that Bevy does not make.
    pub copy: Option<Handle<Image>>,
}

pub(super) struct Stacked {
    pub colours: Handle<Image>,
    pub normals: Handle<Image>,
    pub means: Vec<Vec3>,
    /// The game's textures that it holds.
    pub own: Vec<GroundTexture>,
}

#[derive(SystemParam)]
pub(super) struct Pictures<'w, 's> {
    images: ResMut<'w, Assets<Image>>,
    server: Res<'w, AssetServer>,
    adapter: Res<'w, RenderAdapterInfo>,
    events: MessageReader<'w, 's, AssetEvent<Image>>,
    failures: MessageWriter<'w, TerrainFailed>,
}

impl Pictures<'_, '_> {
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

impl Wardrobe {
    /// Begins the drape of a new world's own pictures.
    pub fn enter(&mut self, world: terrane::World) {
        self.baking = Some(AsyncComputeTaskPool::get().spawn(async move { bake(&world) }));
    }

    /// Says whether the textures have changed.
    pub fn restock(&mut self, look: &TerrainLook, pictures: &mut Pictures) -> bool {
        let modified = |event: &AssetEvent<Image>| match *event {
            AssetEvent::Modified { id } => Some(id),
            _ => None,
        };
        let modified: Vec<_> = pictures.events.read().filter_map(modified).collect();
        self.restack(&look.textures, &modified, pictures)
            | self.redrape(look.drape.as_ref(), &modified, pictures)
    }

    pub fn is_ready_for(&self, look: &TerrainLook) -> bool {
        self.ordered.is_some()
            && self.copied.is_some() == look.drape.is_some()
            && self.stacking.is_none()
            && self.baking.is_none()
            && self.copying.is_none()
    }

    fn restack(
        &mut self,
        wanted: &[GroundTexture],
        modified: &[AssetId<Image>],
        pictures: &mut Pictures,
    ) -> bool {
        let images = || wanted.iter().flat_map(GroundTexture::images);
        if images().any(|id| modified.contains(&id)) || self.ordered.as_deref() != Some(wanted) {
            self.ordered = None;
        }
        if self.ordered.is_none() && !images().any(|id| pictures.is_loading(id)) {
            let read = |texture: &GroundTexture| {
                let what = format!("a texture of `{}`", texture.material);
                let colours = pictures.read(&texture.colours, &what)?;
                let normals = texture.normals.as_ref().and_then(|own| pictures.read(own, &what));
                Some(((colours, normals), texture.clone()))
            };
            let (pictures, own) = wanted.iter().filter_map(read).unzip();
            self.ordered = Some(wanted.to_vec());
            self.stacking =
                Some(AsyncComputeTaskPool::get().spawn(async move { (stack(pictures), own) }));
        }
        let Some((layers, own)) = self.stacking.as_mut().and_then(check_ready) else {
            return false;
        };
        let [colours, normals] = [layers.colours, layers.normals].map(|image| pictures.add(image));
        self.stacked = Some(Stacked { colours, normals, means: layers.means, own });
        self.stacking = None;
        true
    }

    fn redrape(
        &mut self,
        wanted: Option<&Drape>,
        modified: &[AssetId<Image>],
        pictures: &mut Pictures,
    ) -> bool {
        let (id, mut has_changed) = (wanted.map(|drape| drape.image.id()), false);
        self.copied = self.copied.filter(|own| id == Some(*own) && !modified.contains(own));
        if let Some(copy) = self.copying.as_mut().and_then(check_ready) {
            (self.copy, self.copying, has_changed) = (Some(pictures.add(copy)), None, true);
        }
        match wanted {
            None => (self.copy, self.copying) = (None, None),
            // One at a time, so that a picture that changes in every frame still shows.
            Some(_) if self.copied.is_some() || self.copying.is_some() => {}
            Some(drape) if pictures.is_loading(drape.image.id()) => {}
            Some(drape) => {
                let copy = |picture| AsyncComputeTaskPool::get().spawn(async { shrink(picture) });
                self.copying = pictures.read(&drape.image, "the drape").map(copy);
                self.copied = id;
                has_changed |= self.copy.take_if(|_| self.copying.is_none()).is_some();
            }
        }
        if let Some(baked) = self.baking.as_mut().and_then(check_ready) {
            self.baked = baked.map(|(image, area)| Drape { image: pictures.add(image), area });
            (self.baking, has_changed) = (None, true);
        }
        has_changed
    }
}
