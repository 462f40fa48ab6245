//! Makes all of a world's textures off the frame, for a host that keeps them as long as it shows that world.

use std::sync::Arc;

use terrane_world::world::World;

use super::{Drape, Stage, Task, collect};
use crate::art::{GameTexture, GroundArt, Impostors, KindArt, Layers, Skins, noise};

pub enum TextureUpload {
    Noise(Layers),
    Drape(Drape),
    Ground(GroundArt),
    /// They are shared with the task that bakes the impostors.
    Skins(Arc<Skins>),
    Impostors(Impostors),
}

pub struct Textures {
    noise: Option<Task<Layers>>,
    drape: Option<Task<Option<Drape>>>,
    ground: Option<Task<GroundArt>>,
    skins: Option<Task<Skins>>,
    impostors: Option<Task<Impostors>>,
}

impl Textures {
    pub fn new(world: &World, stage: &Stage, games: Vec<GameTexture>) -> Self {
        let (quality, spawner) = (stage.quality, &stage.spawner);
        let [a, b, c] = [(); 3].map(|()| world.clone());
        Self {
            noise: Some(spawner.spawn(noise)),
            drape: Some(spawner.spawn(move || Drape::of(&a))),
            ground: Some(spawner.spawn(move || GroundArt::new(&b, quality.texture_side, &games))),
            skins: Some(spawner.spawn(move || Skins::new(&c, quality.skin_side))),
            impostors: None,
        }
    }

    /// Gives those that have been made since the last call. `kinds` is `None` until the models are made.
    pub fn poll(&mut self, stage: &Stage, kinds: Option<&Arc<[KindArt]>>) -> Vec<TextureUpload> {
        let mut made = Vec::new();
        made.extend(collect(&mut self.noise).map(TextureUpload::Noise));
        made.extend(collect(&mut self.drape).flatten().map(TextureUpload::Drape));
        made.extend(collect(&mut self.ground).map(TextureUpload::Ground));
        if let Some(kinds) = kinds
            && let Some(skins) = collect(&mut self.skins).map(Arc::new)
        {
            made.push(TextureUpload::Skins(Arc::clone(&skins)));
            let (kinds, side) = (Arc::clone(kinds), stage.quality.impostor_side);
            self.impostors =
                Some(stage.spawner.spawn(move || Impostors::bake(&kinds, &skins, side)));
        }
        made.extend(collect(&mut self.impostors).map(TextureUpload::Impostors));
        made
    }

    /// Whether any but the impostors is still to come.
    pub fn is_painting(&self) -> bool {
        self.noise.is_some()
            || self.drape.is_some()
            || self.ground.is_some()
            || self.skins.is_some()
    }

    /// Whether the impostors are under way.
    pub fn is_baking(&self) -> bool {
        self.impostors.is_some()
    }
}
