//! A world's textures.

use terrane_look::art::{Impostors, Layers};
use terrane_look::live::{Drape, Scene, TextureUpload};
use wasm_bindgen::JsValue;

use crate::stream::Packet;
use crate::value::{list, object, typed};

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
    for (name, layers) in sheets.iter().filter(|own| own.1.count > 0) {
        packet.upload(sheet(name, layers));
    }
}

pub fn upload(made: TextureUpload, scene: &mut Scene, packet: &mut Packet) {
    match made {
        TextureUpload::Noise(noise) => send(packet, &[("noise", &noise)]),
        TextureUpload::Drape(Drape { size, rgba, area }) => packet
            .upload(object! { "type": "drape", "size": size, "rgba": typed(&rgba), "area": area }),
        TextureUpload::Ground(art) => {
            send(packet, &[("ground_colours", &art.colours), ("ground_details", &art.details)]);
            scene.set_surfaces(&art);
        }
        TextureUpload::Skins(skins) => {
            send(packet, &[("skin_colours", &skins.colours), ("skin_details", &skins.details)]);
            scene.forest[2] = 1.0;
        }
        TextureUpload::Impostors(Impostors { shapes, colours, details }) => {
            send(packet, &[("impostor_colours", &colours), ("impostor_details", &details)]);
            scene.set_impostors(&shapes);
        }
    }
}
