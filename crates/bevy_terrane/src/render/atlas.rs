//! Equal slots in a texture array, which gains a layer whenever they run out.

use super::gpu::{Sheet, Size, Uploads};

/// In texels. WebGL2 promises a side of 2048, and a lower layer grows in smaller steps.
const LAYER: [usize; 2] = [2048, 1040];
/// WebGL2 promises 256.
const MAX_LAYERS: usize = 255;

pub(super) struct Atlas {
    sheet: Sheet,
    slot: [usize; 2],
    layers: usize,
    /// The lowest is last.
    free: Vec<usize>,
}

impl Atlas {
    pub fn new(sheet: Sheet, slot: [usize; 2]) -> Self {
        Self { sheet, slot, layers: 0, free: Vec::new() }
    }

    /// Slots across a layer, and down it.
    pub fn counts(&self) -> [usize; 2] {
        [0, 1].map(|axis| LAYER[axis] / self.slot[axis])
    }

    pub fn capacity(&self) -> usize {
        self.layers * self.counts()[0] * self.counts()[1]
    }

    pub fn is_full(&self) -> bool {
        self.free.is_empty()
    }

    /// `None` if it can grow no more.
    pub fn take(&mut self, uploads: &mut Uploads) -> Option<usize> {
        if self.is_full() && self.layers < MAX_LAYERS {
            let (known, [columns, rows]) = (self.capacity(), self.counts());
            self.layers += 1;
            uploads.resize(
                self.sheet,
                [columns * self.slot[0], rows * self.slot[1], self.layers],
                known > 0,
            );
            self.free.extend((known..self.capacity()).rev());
        }
        self.free.pop()
    }

    pub fn give_back(&mut self, slot: usize) {
        self.free.push(slot);
    }

    /// Frees every slot, and the texture.
    pub fn clear(&mut self, uploads: &mut Uploads) {
        if std::mem::take(&mut self.layers) > 0 {
            self.free.clear();
            uploads.clear(self.sheet);
        }
    }

    /// `texels` is called on the render thread.
    pub fn write<T: bytemuck::Pod>(
        &self,
        slot: usize,
        uploads: &mut Uploads,
        texels: impl FnOnce() -> Vec<T> + Send + Sync + 'static,
    ) {
        let [columns, rows] = self.counts();
        let corner: Size = [
            slot % columns * self.slot[0],
            slot / columns % rows * self.slot[1],
            slot / (columns * rows),
        ];
        uploads.write(self.sheet, corner, self.slot, texels);
    }
}
