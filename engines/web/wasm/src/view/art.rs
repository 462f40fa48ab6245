//! A world's textures.

use std::sync::Arc;

use terrane::World;
use terrane_look::art::{GroundArt, Impostors, KindArt, Layers, Skins, noise};
use terrane_look::live::{Drape, Scene, Stage, Task, collect};
use wasm_bindgen::JsValue;

use crate::stream::Packet;
use crate::value::{list, object, typed};

pub struct Art {
    noise: Option<Task<Layers>>,
    drape: Option<Task<Option<Drape>>>,
    ground: Option<Task<GroundArt>>,
    skins: Option<Task<Skins>>,
    impostors: Option<Task<Impostors>>,
}

/// WebGL takes each mip level of all the layers together.
fn sheet(name: &str, layers: &Layers) -> JsValue {
    let ([width, height], mut start) = (layers.size, 0);
    let mip = |level: u32| {
        let size = [width, height].map(|side| (side >> level).max(1));
        let texels = start..start + size[0] * size[1];
        start = texels.end;
        let each = layers
            .rgba
            .chunks_exact(layers.rgba.len() / layers.count)
            .map(|own| &own[texels.clone()]);
        object! { "width": size[0], "height": size[1], "data": typed(&Vec::from_iter(each).concat()) }
    };
    object! { "type": "sheet", "name": name, "layers": layers.count, "mips": list((0..layers.mips).map(mip)) }
}

fn send(packet: &mut Packet, sheets: &[(&str, &Layers)]) {
    sheets
        .iter()
        .filter(|own| own.1.count > 0)
        .for_each(|(name, own)| packet.upload(sheet(name, own)));
}

impl Art {
    pub fn new(world: &World, stage: &Stage) -> Self {
        let (quality, spawner, [a, b, c]) =
            (stage.quality, &stage.spawner, [(); 3].map(|()| world.clone()));
        Self {
            noise: Some(spawner.spawn(noise)),
            drape: Some(spawner.spawn(move || Drape::of(&a))),
            ground: Some(spawner.spawn(move || GroundArt::new(&b, quality.texture_side, &[]))),
            skins: Some(spawner.spawn(move || Skins::new(&c, quality.skin_side))),
            impostors: None,
        }
    }

    /// `kinds` is `None` until the models are made.
    pub fn update(
        &mut self,
        (stage, scene): (&mut Stage, &mut Scene),
        kinds: Option<&Arc<[KindArt]>>,
        packet: &mut Packet,
    ) {
        if let Some(noise) = collect(&mut self.noise) {
            send(packet, &[("noise", &noise)]);
        }
        if let Some(Some(Drape { size, rgba, area })) = collect(&mut self.drape) {
            packet.upload(
                object! { "type": "drape", "size": size, "rgba": typed(&rgba), "area": area },
            );
        }
        if let Some(art) = collect(&mut self.ground) {
            send(packet, &[("ground_colours", &art.colours), ("ground_details", &art.details)]);
            scene.set_surfaces(&art);
        }
        if let Some((kinds, skins)) =
            kinds.and_then(|own| Some((own.clone(), collect(&mut self.skins)?)))
        {
            send(packet, &[("skin_colours", &skins.colours), ("skin_details", &skins.details)]);
            scene.forest[2] = 1.0;
            let side = stage.quality.impostor_side;
            self.impostors =
                Some(stage.spawner.spawn(move || Impostors::bake(&kinds, &skins, side)));
        }
        if let Some(Impostors { shapes, colours, details }) = collect(&mut self.impostors) {
            send(packet, &[("impostor_colours", &colours), ("impostor_details", &details)]);
            scene.set_impostors(&shapes);
        }
        stage.awaits_textures |= self.skins.is_some();
        stage.is_refining |= self.impostors.is_some();
    }
}
