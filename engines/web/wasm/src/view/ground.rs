//! Chunks, with their water, their volumes, their fine shading and the cover that grows on them.

use rustc_hash::FxHashMap;
use terrane::{Change, ChunkId, ChunkMesh, Indices, Stitch, World};
use terrane_look::live::{
    COVER_LEVELS, FinePlanes, Grid, Lawn, LiveChunk, Meadow, Packer, Page, PageSlots, Pages, Scene,
    Stage, Walls, enclosing, textured_cell, volume_bounds, water_level,
};
use wasm_bindgen::JsValue;

use super::geometry;
use crate::stream::Packet;
use crate::value::{Js, object, typed};

/// A chunk's id, its four morph factors and its fade. Then for each of its two pages: its slot or -1, and the
/// chunk's corner in it and share of it.
type State = [f64; 14];
/// Its chunk, its level, its corner's x and z, its side, and its least and greatest height.
type Square = [f64; 7];

struct Chunk {
    live: LiveChunk,
    is_shown: bool,
    /// That of the water that the host has, unless that is out of date.
    water: Option<Stitch>,
    stitch: Stitch,
    sent: Option<State>,
}

pub struct Ground {
    chunks: FxHashMap<ChunkId, Chunk>,
    /// Rises when a chunk is added, shown or hidden.
    revision: u64,
    packer: Packer,
    walls: Walls,
    textured_cell: f64,
    /// With how many slots have been taken.
    pages: Option<(Pages, usize)>,
    meadow: Option<Meadow<Square>>,
    has_sent_blades: bool,
}

struct Slots<'a>(&'a mut usize, &'a mut Packet);

impl PageSlots for Slots<'_> {
    fn capacity(&self) -> (usize, bool) {
        (*self.0, true)
    }

    fn take(&mut self) -> Option<usize> {
        *self.0 += 1;
        Some(*self.0 - 1)
    }

    fn write(&mut self, slot: usize, FinePlanes { side, rgba }: FinePlanes) {
        self.1.upload(object! { "type": "page", "slot": slot, "side": side, "rgba": typed(&rgba) });
    }
}

impl Ground {
    pub fn new(world: &World, has_cover: bool, has_pages: bool) -> Self {
        Self {
            chunks: FxHashMap::default(),
            revision: 0,
            packer: Packer::new(world),
            walls: Walls::new(world),
            textured_cell: textured_cell(world, false),
            pages: has_pages.then(Default::default),
            meadow: has_cover.then(Meadow::default),
            has_sent_blades: false,
        }
    }

    /// Acts on a change if it concerns chunks.
    pub fn apply(&mut self, change: &Change, packet: &mut Packet) -> Option<()> {
        self.revision += u64::from(matches!(
            change,
            Change::AddChunk { .. } | Change::ShowChunk { .. } | Change::HideChunk { .. }
        ));
        match change {
            Change::AddChunk { chunk, mesh, .. } => self.add(*chunk, mesh, packet),
            Change::ShowChunk { chunk, indices, morph, .. } => {
                let own = self.chunks.get_mut(chunk)?;
                own.is_shown = true;
                own.live.set_morph(*morph);
                own.show(*chunk, indices, packet);
            }
            Change::Restitch { chunk, indices, .. } => {
                self.chunks.get_mut(chunk)?.show(*chunk, indices, packet)
            }
            Change::HideChunk { chunk, .. } => {
                self.chunks.get_mut(chunk)?.is_shown = false;
                packet.commit(object! { "type": "hideChunk", "chunk": chunk.0 });
            }
            Change::Morph { chunk, morph, .. } => {
                self.chunks.get_mut(chunk)?.live.set_morph(*morph)
            }
            Change::RemoveChunk { chunk, .. } => {
                self.chunks.remove(chunk);
                packet.commit(object! { "type": "removeChunk", "chunk": chunk.0 });
            }
            Change::UpdateWater { chunk, mesh, .. } => {
                let own = self.chunks.get_mut(chunk)?;
                (own.live.mesh, own.water) = (mesh.compact(), None);
                // The planes say how wet the ground is.
                let texels = self.packer.chunk(mesh, None).0;
                packet.upload(
                    object! { "type": "soak", "chunk": chunk.0, "planes": as_bytes(&texels) },
                );
            }
            Change::AddVolume { volume, chunk, mesh, .. } => {
                packet.commit(object! {
                    "type": "addVolume", "volume": volume.0, "chunk": chunk.0,
                    "geometry": geometry::volume(mesh, &self.walls), "bounds": volume_bounds(mesh),
                });
            }
            Change::RemoveVolume { volume, .. } => {
                packet.commit(object! { "type": "removeVolume", "volume": volume.0 })
            }
            _ => {}
        }
        Some(())
    }

    fn add(&mut self, id: ChunkId, mesh: &ChunkMesh, packet: &mut Packet) {
        let (texels, live) = (self.packer.chunk(mesh, None), LiveChunk::new(mesh, self.revision));
        packet.upload(object! {
            "type": "addChunk", "chunk": id.0, "level": mesh.level(), "origin": mesh.origin(), "side": mesh.side(),
            "heights": mesh.height_range(), "planes": as_bytes(&texels.0),
            "isPlain": [0, 1].map(|up| live.is_plain_at(up, self.textured_cell)),
            "materials": texels.materials(),
        });
        let stitch = Stitch::default();
        let water = (!mesh.has_water()).then_some(stitch);
        self.chunks.insert(id, Chunk { live, is_shown: false, water, stitch, sent: None });
    }

    fn shown(&self) -> impl Iterator<Item = (ChunkId, &LiveChunk)> {
        self.chunks.iter().filter(|own| own.1.is_shown).map(|(&id, own)| (id, &own.live))
    }

    pub fn water_level(&self, eye: [f64; 3]) -> Option<f32> {
        water_level(self.shown().map(|own| own.1), eye)
    }

    pub fn update(&mut self, (stage, scene): (&mut Stage, &mut Scene), packet: &mut Packet) {
        if let Some((pages, taken)) = &mut self.pages {
            let shown = self.chunks.values_mut().filter(|own| own.is_shown);
            pages.update(stage, shown.map(|own| &mut own.live), &mut Slots(taken, packet));
        }
        scene.fine[0] = Pages::side(stage) as f32;
        let mut states = Vec::new();
        for (&id, chunk) in self.chunks.iter_mut().filter(|own| own.1.is_shown) {
            chunk.send_water(id, packet);
            let state = chunk.state(id);
            states.extend((chunk.sent.replace(state) != Some(state)).then_some(state));
        }
        if !states.is_empty() {
            packet.commit(object! { "type": "states", "states": typed(&states) });
        }
        self.grow((stage, scene), packet);
    }

    fn grow(&mut self, (stage, scene): (&Stage, &mut Scene), packet: &mut Packet) {
        let Some(mut meadow) = self.meadow.take() else { return };
        if !std::mem::replace(&mut self.has_sent_blades, true) {
            for level in 0..COVER_LEVELS {
                let blades = geometry::cover(stage.quality.blades, level);
                packet.upload(object! { "type": "blades", "level": level, "geometry": blades });
            }
        }
        let mut has_grown = false;
        let draw = |lawn: Lawn<ChunkId>, _| {
            has_grown = true;
            let ([x, _, z], [low, high]) =
                (lawn.corner, lawn.bounds.map(|own| f64::from(own[1] * lawn.side)));
            [lawn.chunk.0 as f64, lawn.level as f64, x, z, lawn.side.into(), low, high]
        };
        let gone = meadow.update((stage, scene), (self.shown(), self.revision), true, draw);
        if has_grown || !gone.is_empty() {
            packet.commit(object! { "type": "lawns", "squares": typed(&Vec::from_iter(meadow.drawn().copied())) });
        }
        self.meadow = Some(meadow);
    }
}

fn as_bytes(texels: &[[u32; 4]]) -> JsValue {
    typed(bytemuck::cast_slice::<_, u8>(texels))
}

impl Chunk {
    fn show(&mut self, id: ChunkId, indices: &Indices, packet: &mut Packet) {
        self.stitch = indices.stitch();
        let grid = Grid::of(&self.live.mesh, indices)
            .map_or_else(|own| geometry::grid(&own), |own| own.number().js());
        packet.commit(object! { "type": "showChunk", "chunk": id.0, "grid": grid });
    }

    fn send_water(&mut self, id: ChunkId, packet: &mut Packet) {
        let known = self.water.replace(self.stitch);
        if known.is_none_or(|own| own != self.stitch && self.live.mesh.has_water()) {
            let water = self.live.mesh.water(self.stitch).filter(|own| !own.indices.is_empty());
            packet.commit(object! {
                "type": "water", "chunk": id.0, "geometry": water.as_ref().map(geometry::water),
                "bounds": water.map(|own| enclosing(own.positions.into_iter())),
            });
        }
    }

    fn state(&self, id: ChunkId) -> State {
        let page = |own: Option<Page>| {
            own.map_or([-1.0, 0.0, 0.0, 0.0], |own| {
                let [x, z, side] = own.square().map(f64::from);
                [own.slot as f64, x, z, side]
            })
        };
        let (mut state, LiveChunk { morph, pages, fade, .. }) = ([id.0 as f64; 14], &self.live);
        state[1..5].copy_from_slice(&morph.map(|own| f64::from(own) / 255.0));
        state[5] = f64::from(*fade) / 255.0;
        state[6..].copy_from_slice(pages.map(page).as_flattened());
        state
    }
}
