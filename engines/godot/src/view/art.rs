//! Makes a world's textures off the frame, and uploads them.

use std::collections::VecDeque;
use std::sync::Arc;

use godot::classes::image::Format;
use terrane::{Area, World};
use terrane_look::art::{GameTexture, GroundArt, Impostors, KindArt, Layers, Skins, noise};
use terrane_look::live::{Drape, LandLevel, LandUpload, Scene, Stage, Task, collect};

use super::globals::{Globals, Sheet};
use super::texture;

/// What to do to the scene once the textures before it are there.
type Finish = Box<dyn FnOnce(&mut Scene)>;

#[derive(Default)]
pub struct Art {
    noise: Option<Task<Layers>>,
    ground: Option<Task<GroundArt>>,
    drape: Option<Task<Option<Drape>>>,
    skins: Option<Task<Skins>>,
    impostors: Option<Task<Impostors>>,
    /// One is uploaded in each frame.
    waiting: VecDeque<(Sheet, Layers, Option<Finish>)>,
    draped: Option<Area>,
}

impl Art {
    pub fn new(world: &World, stage: &Stage, games: Vec<GameTexture>) -> Self {
        let (quality, spawner, [a, b, c]) =
            (stage.quality, &stage.spawner, [(); 3].map(|()| world.clone()));
        Self {
            noise: Some(spawner.spawn(noise)),
            ground: Some(spawner.spawn(move || GroundArt::new(&a, quality.texture_side, &games))),
            drape: Some(spawner.spawn(move || Drape::of(&b))),
            skins: Some(spawner.spawn(move || Skins::new(&c, quality.skin_side))),
            ..Self::default()
        }
    }

    /// `kinds` is `None` until the models are made.
    pub fn update(
        &mut self,
        (stage, scene, globals): (&mut Stage, &mut Scene, &mut Globals),
        kinds: Option<&Arc<[KindArt]>>,
        origin: [f64; 3],
    ) {
        if let Some(noise) = collect(&mut self.noise) {
            globals.set_sheet(Sheet::Noise, texture::flat(texture::images(&noise).next()));
        }
        if let Some(Some(Drape { size, rgba, area })) = collect(&mut self.drape) {
            let mut image = texture::image(size, Format::RGBA8, &rgba);
            image.iter_mut().for_each(|own| _ = own.generate_mipmaps());
            globals.set_sheet(Sheet::Drape, texture::flat(image));
            self.draped = Some(area);
        }
        if let Some(mut art) = collect(&mut self.ground) {
            let layers = [&mut art.colours, &mut art.details].map(std::mem::take);
            self.queue([Sheet::GroundColours, Sheet::GroundDetails], layers, move |own| {
                own.set_surfaces(&art)
            });
        }
        if let Some((kinds, skins)) =
            kinds.and_then(|own| Some((own.clone(), collect(&mut self.skins)?)))
        {
            let (layers, side) =
                ([skins.colours.clone(), skins.details.clone()], stage.quality.impostor_side);
            self.queue([Sheet::SkinColours, Sheet::SkinDetails], layers, |own| own.forest[2] = 1.0);
            self.impostors =
                Some(stage.spawner.spawn(move || Impostors::bake(&kinds, &skins, side)));
        }
        if let Some(Impostors { shapes, colours, details }) = collect(&mut self.impostors) {
            let sheets = [Sheet::ImpostorColours, Sheet::ImpostorDetails];
            self.queue(sheets, [colours, details], move |own| own.set_impostors(&shapes));
        }
        if let Some((sheet, layers, finish)) =
            self.waiting.pop_front().filter(|own| own.1.count > 0)
        {
            globals.set_sheet(sheet, texture::layered(texture::images(&layers)));
            finish.into_iter().for_each(|finish| finish(scene));
            stage.spawner.discard(layers);
        }
        scene.set_drape(self.draped, true, origin);
        stage.awaits_textures |= self.noise.is_some()
            || self.ground.is_some()
            || self.drape.is_some()
            || self.skins.is_some()
            || self.impostors.is_some()
            || !self.waiting.is_empty();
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
                (Sheet::Light, texture::image([side; 2], Format::RGBA8, &light)),
                (Sheet::Skyline, texture::image([side; 2], Format::RGBAH, &skyline)),
            ];
            for (sheet, image) in images {
                globals
                    .sheet(sheet)
                    .into_iter()
                    .for_each(|own| texture::rewrite(own, level, image.clone()));
            }
        }
    }
}
