//! Uploads a world's textures, and the light on its land.

use std::collections::VecDeque;
use std::sync::Arc;

use godot::classes::image::Format;
use terrane::{Area, World};
use terrane_look::art::{GameTexture, Impostors, KindArt, Layers};
use terrane_look::live::{Drape, LandLevel, LandUpload, Scene, Stage, TextureUpload, Textures};

use super::globals::{Globals, Sheet};
use super::texture;
use crate::image;

/// What to do to the scene once the textures before it are there.
type Finish = Box<dyn FnOnce(&mut Scene)>;

pub struct Art {
    textures: Textures,
    /// One is uploaded in each frame.
    waiting: VecDeque<(Sheet, Layers, Option<Finish>)>,
    draped: Option<Area>,
}

impl Art {
    pub fn new(world: &World, stage: &Stage, games: Vec<GameTexture>) -> Self {
        Self {
            textures: Textures::new(world, stage, games),
            waiting: VecDeque::new(),
            draped: None,
        }
    }

    /// `kinds` is `None` until the models are made.
    pub fn update(
        &mut self,
        (stage, scene, globals): (&mut Stage, &mut Scene, &mut Globals),
        kinds: Option<&Arc<[KindArt]>>,
        origin: [f64; 3],
    ) {
        for made in self.textures.poll(stage, kinds) {
            self.accept(made, globals);
        }
        if let Some((sheet, layers, finish)) =
            self.waiting.pop_front().filter(|own| own.1.count > 0)
        {
            globals.set_sheet(sheet, texture::layered(texture::images(&layers)));
            if let Some(finish) = finish {
                finish(scene);
            }
            stage.spawner.discard(layers);
        }
        scene.set_drape(self.draped, true, origin);
        stage.awaits_textures |=
            self.textures.is_painting() || self.textures.is_baking() || !self.waiting.is_empty();
    }

    /// Uploads a flat texture now, and queues those with layers.
    fn accept(&mut self, made: TextureUpload, globals: &mut Globals) {
        match made {
            TextureUpload::Noise(noise) => {
                globals.set_sheet(Sheet::Noise, texture::flat(texture::images(&noise).next()));
            }
            TextureUpload::Drape(Drape { size, rgba, area }) => {
                let mut image = image::from_texels(size, Format::RGBA8, &rgba);
                image.iter_mut().for_each(|own| _ = own.generate_mipmaps());
                globals.set_sheet(Sheet::Drape, texture::flat(image));
                self.draped = Some(area);
            }
            TextureUpload::Ground(mut art) => {
                let layers = [&mut art.colours, &mut art.details].map(std::mem::take);
                let sheets = [Sheet::GroundColours, Sheet::GroundDetails];
                self.queue(sheets, layers, move |own| own.set_surfaces(&art));
            }
            TextureUpload::Skins(skins) => {
                let layers = [skins.colours.clone(), skins.details.clone()];
                let sheets = [Sheet::SkinColours, Sheet::SkinDetails];
                self.queue(sheets, layers, |own| own.forest[2] = 1.0);
            }
            TextureUpload::Impostors(Impostors { shapes, colours, details }) => {
                let sheets = [Sheet::ImpostorColours, Sheet::ImpostorDetails];
                self.queue(sheets, [colours, details], move |own| own.set_impostors(&shapes));
            }
        }
    }

    fn queue(
        &mut self,
        sheets: [Sheet; 2],
        [colours, details]: [Layers; 2],
        finish: impl FnOnce(&mut Scene) + 'static,
    ) {
        self.waiting.push_back((sheets[0], colours, None));
        self.waiting.push_back((sheets[1], details, Some(Box::new(finish))));
    }
}

pub fn upload_land(globals: &mut Globals, upload: LandUpload) {
    match upload {
        LandUpload::Resize { side, layers } => {
            for (sheet, format) in [(Sheet::Light, Format::RGBA8), (Sheet::Skyline, Format::RGBAH)]
            {
                let blank =
                    godot::classes::Image::create_empty(side as i32, side as i32, false, format);
                globals.set_sheet(sheet, texture::layered(blank.into_iter().cycle().take(layers)));
            }
        }
        LandUpload::Write { side, level: LandLevel { level, light, skyline, .. } } => {
            let images = [
                (Sheet::Light, image::from_texels([side; 2], Format::RGBA8, &light)),
                (Sheet::Skyline, image::from_texels([side; 2], Format::RGBAH, &skyline)),
            ];
            for (sheet, image) in images {
                if let Some(known) = globals.sheet(sheet) {
                    texture::rewrite(known, level, image);
                }
            }
        }
    }
}
