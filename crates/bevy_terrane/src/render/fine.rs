//! Keeps the pages of fine shading in an atlas.

use bevy::prelude::*;
use terrane_look::live::{FinePlanes, PageSlots, Pages};

use super::atlas::Atlas;
use super::chunks::ChunkTable;
use super::gpu::{Sheet, Uploads};
use super::stage::Stage;
use super::uniform::Scene;

struct Slots<'a>(&'a mut Atlas, &'a mut Uploads);

impl PageSlots for Slots<'_> {
    fn capacity(&self) -> (usize, bool) {
        (self.0.capacity(), self.0.is_full())
    }

    fn take(&mut self) -> Option<usize> {
        self.0.take(self.1)
    }

    fn write(&mut self, slot: usize, planes: FinePlanes) {
        self.0.write(slot, self.1, || planes.rgba);
    }
}

pub(super) fn update(
    (mut stage, mut table): (ResMut<Stage>, ResMut<ChunkTable>),
    (mut scene, mut uploads): (ResMut<Scene>, ResMut<Uploads>),
    mut own: Local<Option<(Pages, Atlas)>>,
) {
    if let Some((_, mut old)) = own.take_if(|_| stage.is_new) {
        old.clear(&mut uploads);
    }
    let Some(side) = stage.shown.as_ref().map(|_| Pages::side(&stage)) else { return };
    let (pages, atlas) =
        own.get_or_insert_with(|| (default(), Atlas::new(Sheet::Fine, [2 * side, side])));
    let [columns, rows] = atlas.counts();
    scene.fine[..3].copy_from_slice(&[side, columns, rows].map(|own| own as f32));
    pages.update(&mut stage, table.shown_mut(), &mut Slots(atlas, &mut uploads));
}
