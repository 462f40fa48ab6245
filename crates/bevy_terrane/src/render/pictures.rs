//! Reads the images that a game gives the ground.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use image::{DynamicImage, ImageBuffer};

use crate::terrain::TerrainFailed;

#[derive(SystemParam)]
pub(super) struct Pictures<'w, 's> {
    images: Res<'w, Assets<Image>>,
    server: Res<'w, AssetServer>,
    events: MessageReader<'w, 's, AssetEvent<Image>>,
    failures: MessageWriter<'w, TerrainFailed>,
}

impl Pictures<'_, '_> {
    /// Since the last call.
    pub fn modified(&mut self) -> Vec<AssetId<Image>> {
        let id = |event: &AssetEvent<Image>| match *event {
            AssetEvent::Modified { id } => Some(id),
            _ => None,
        };
        self.events.read().filter_map(id).collect()
    }

    pub fn is_loading(&self, id: AssetId<Image>) -> bool {
        !self.images.contains(id) && self.server.load_state(id).is_loading()
    }

    /// Reports one that cannot be read, as `what`.
    pub fn read(&mut self, image: &Handle<Image>, what: &str) -> Option<DynamicImage> {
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
