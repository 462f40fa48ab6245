//! Trees beyond their meshes.

use terrane_look::art::KindArt;
use terrane_look::live::{Scene, Stage, Tree, Woods};

use crate::stream::Packet;
use crate::value::{object, typed};

pub struct Forest {
    /// The host knows a tile by its number.
    woods: Woods<Vec<[f32; 12]>, u32>,
    numbered: u32,
}

impl Forest {
    pub fn new() -> Self {
        Self { woods: Woods::new(Tree::instances), numbered: 0 }
    }

    pub fn update(&mut self, look: (&mut Stage, &mut Scene), art: &[KindArt], packet: &mut Packet) {
        let gone = self.woods.update(look, (art, false), |key, stand| {
            let [x, z] = key.area().min;
            self.numbered += 1;
            packet.upload(object! {
                "type": "addTrees", "id": self.numbered, "level": key.level, "origin": [x, 0.0, z],
                "bounds": stand.bounds, "instances": typed(&stand.made),
            });
            self.numbered
        });
        gone.into_iter().for_each(|id| packet.commit(object! { "type": "removeTrees", "id": id }));
    }
}
