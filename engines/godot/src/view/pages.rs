//! A texture for each page of fine shading, since Godot cannot write part of one.

use godot::classes::image::Format;
use godot::prelude::*;
use terrane_look::live::{FinePlanes, PageSlots};

use super::canvas::Handle;
use super::texture;
use crate::image;

#[derive(Default)]
pub struct PageTextures(Vec<Option<Handle>>);

impl PageTextures {
    pub fn rid(&self, slot: usize) -> Rid {
        self.0[slot].as_ref().map_or(Rid::Invalid, |own| own.0)
    }
}

impl PageSlots for PageTextures {
    fn capacity(&self) -> (usize, bool) {
        (self.0.len(), true)
    }

    fn take(&mut self) -> Option<usize> {
        self.0.push(None);
        Some(self.0.len() - 1)
    }

    fn write(&mut self, slot: usize, FinePlanes { side, rgba }: FinePlanes) {
        let image = image::from_texels([2 * side, side], Format::RGBA8, &rgba);
        match &mut self.0[slot] {
            Some(known) => texture::rewrite(known, 0, image),
            empty => *empty = Some(texture::flat(image)),
        }
    }
}
