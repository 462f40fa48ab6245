//! A view's chunks, their fine shading and the cover that grows on them.

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{Change, ChunkId, VolumeId};
use terrane_look::live::{
    COVER_LEVELS, Lawn, Meadow, Pages, Scene, Stage, Task, collect, water_level,
};

use super::canvas::{Handle, Instance};
use super::chunk::{Chunk, Kit};
use super::mesh::MeshData;
use super::pages::PageTextures;

/// Fields are dropped in order, so each comes before what it draws with.
pub struct Ground {
    /// Each square has its level.
    meadow: Meadow<(Instance, usize)>,
    /// Hidden squares of each level. Giving an instance another mesh is slow.
    spares: [Vec<Instance>; COVER_LEVELS],
    chunks: FxHashMap<ChunkId, Chunk>,
    /// The stream has removed them, and cover may still have their materials.
    removed: Vec<Chunk>,
    /// The chunk of each volume.
    owners: FxHashMap<VolumeId, ChunkId>,
    /// Rises when a chunk is added, shown or hidden.
    revision: u64,
    pages: (Pages, PageTextures),
    blades: Vec<Handle>,
    making_blades: Option<Task<[MeshData; COVER_LEVELS]>>,
    kit: Kit,
}

impl Ground {
    pub fn new(kit: Kit, stage: &Stage) -> Self {
        let count = stage.quality.blades;
        let making =
            stage.spawner.spawn(move || std::array::from_fn(|level| MeshData::cover(count, level)));
        let (meadow, spares, chunks, removed, owners, revision, pages, blades) = Default::default();
        Self {
            meadow,
            spares,
            chunks,
            removed,
            owners,
            revision,
            pages,
            blades,
            making_blades: Some(making),
            kit,
        }
    }

    /// Acts on a change if it concerns chunks.
    pub fn apply(&mut self, change: &Change) -> Option<()> {
        let (chunks, kit) = (&mut self.chunks, &self.kit);
        self.revision += u64::from(matches!(
            change,
            Change::AddChunk { .. } | Change::ShowChunk { .. } | Change::HideChunk { .. }
        ));
        match change {
            Change::AddChunk { chunk, mesh, .. } => {
                chunks.insert(*chunk, Chunk::new(mesh, self.revision, kit));
            }
            Change::ShowChunk { chunk, indices, morph, .. } => {
                let own = chunks.get_mut(chunk)?;
                own.show(Some(indices.clone()), kit);
                own.live.set_morph(*morph);
            }
            Change::Restitch { chunk, indices, .. } => {
                chunks.get_mut(chunk)?.show(Some(indices.clone()), kit)
            }
            Change::HideChunk { chunk, .. } => chunks.get_mut(chunk)?.show(None, kit),
            Change::Morph { chunk, morph, .. } => chunks.get_mut(chunk)?.live.set_morph(*morph),
            Change::RemoveChunk { chunk, .. } => self.removed.extend(chunks.remove(chunk)),
            Change::UpdateWater { chunk, mesh, .. } => chunks.get_mut(chunk)?.soak(mesh, kit),
            Change::AddVolume { volume, chunk, mesh, .. } => {
                chunks.get_mut(chunk)?.add_volume(*volume, mesh, kit);
                self.owners.insert(*volume, *chunk);
            }
            Change::RemoveVolume { volume, .. } => {
                chunks.get_mut(&self.owners.remove(volume)?)?.remove_volume(*volume);
            }
            _ => {}
        }
        Some(())
    }

    pub fn water_level(&self, eye: [f64; 3]) -> Option<f32> {
        water_level(self.chunks.values().filter(|own| own.is_shown).map(|own| &own.live), eye)
    }

    pub fn follow_origin(&mut self) {
        self.chunks.values_mut().for_each(Chunk::forget_sent);
    }

    pub fn update(&mut self, (stage, scene): (&mut Stage, &mut Scene), has_cover: bool) {
        self.grow((stage, scene), has_cover);
        self.removed.clear();
        let (pages, textures) = &mut self.pages;
        let shown = self.chunks.values_mut().filter(|own| own.is_shown);
        pages.update(stage, shown.map(|own| &mut own.live), textures);
        scene.fine[0] = Pages::side(stage) as f32;
        for chunk in self.chunks.values_mut().filter(|own| own.is_shown) {
            chunk.send(&self.pages.1, &self.kit);
        }
        let shown = self.chunks.values_mut().filter(|own| own.is_shown);
        shown.take_while(|_| stage.may_upload()).for_each(|own| own.stitch_water(&self.kit));
    }

    fn grow(&mut self, (stage, scene): (&mut Stage, &mut Scene), has_cover: bool) {
        self.blades.extend(collect(&mut self.making_blades).iter().flatten().map(MeshData::upload));
        stage.awaits_textures |= self.making_blades.is_some();
        let is_wanted = has_cover && !self.blades.is_empty();
        if is_wanted {
            let near = f64::from(stage.quality.cover) + 2.0;
            let is_near =
                |own: &&mut Chunk| own.is_shown && stage.distance_to(&own.live.area) < near;
            self.chunks.values_mut().filter(is_near).for_each(|own| own.prepare_cover(&self.kit));
        }
        let shown = self.chunks.values().filter(|own| own.is_shown);
        let chunks = shown.filter_map(|own| Some((own.cover_material()?, &own.live)));
        let mut gone = Vec::new();
        let draw = |lawn: Lawn<Rid>, known: Option<(Instance, usize)>| {
            gone.extend(known);
            let instance = self.spares[lawn.level].pop().unwrap_or_else(|| {
                let instance = self.kit.canvas.add(lawn.corner, Basis::IDENTITY);
                instance.draw(self.blades[lawn.level].0).cast(ShadowCastingSetting::OFF);
                instance
            });
            instance.place(lawn.corner, Basis::from_scale(Vector3::splat(lawn.side)));
            instance.paint(lawn.chunk).bound(lawn.bounds).show(true);
            (instance, lawn.level)
        };
        let left = self.meadow.update((stage, scene), (chunks, self.revision), is_wanted, draw);
        for (instance, level) in gone.into_iter().chain(left) {
            instance.show(false).paint(Rid::Invalid);
            self.spares[level].push(instance);
        }
    }
}
