//! The library's `Scene` as global uniforms, since Godot's materials can share no others.

use std::sync::Once;

use godot::classes::image::Format;
use godot::classes::rendering_server::GlobalShaderParameterType as Type;
use godot::prelude::*;
use terrane_look::live::Scene;

use super::canvas::{Handle, server};
use super::texture;
use crate::image;

type Four = [f32; 4];

/// What Godot's own lights give, which a shader cannot read outside its `light` function.
#[derive(Clone, Copy, Default)]
pub struct Lights {
    /// With the distance at which its shadow maps end.
    pub sun: Four,
    /// With whether the Compatibility renderer maps tones before it adds lights up.
    pub ambient: Four,
}

fn vectors(scene: &Scene, lights: &Lights) -> [(&'static str, Four); 24] {
    [
        ("offset", scene.offset),
        ("wind", scene.wind),
        ("drift", scene.drift),
        ("eye_0", scene.eyes[0]),
        ("eye_1", scene.eyes[1]),
        ("eye_2", scene.eyes[2]),
        ("eye_3", scene.eyes[3]),
        ("look", scene.look),
        ("drape", scene.drape),
        ("drape_kind", scene.drape_kind),
        ("water", scene.water),
        ("fine", scene.fine),
        ("forest", scene.forest),
        ("cover", scene.cover),
        ("land", scene.land),
        ("light", scene.light),
        ("sun", scene.sun),
        ("zenith", scene.zenith),
        ("horizon_0", scene.horizon[0]),
        ("horizon_1", scene.horizon[1]),
        ("glow", scene.glow),
        ("clouds", scene.clouds),
        ("sunlight", lights.sun),
        ("ambient", lights.ambient),
    ]
}

/// A global cannot be an array, so these follow one another in a texture.
fn tables(scene: &Scene) -> [(&'static str, &[Four]); 4] {
    [
        ("LAND_LEVELS", &scene.land_levels),
        ("SURFACES", scene.surfaces.as_flattened()),
        ("KINDS", &scene.kinds),
        ("IMPOSTORS", &scene.impostors),
    ]
}

#[derive(Clone, Copy)]
pub enum Sheet {
    Tables,
    Noise,
    Drape,
    Light,
    Skyline,
    GroundColours,
    GroundDetails,
    SkinColours,
    SkinDetails,
    ImpostorColours,
    ImpostorDetails,
}

/// In the order of `Sheet`.
const SHEETS: [(&str, Type); 11] = [
    ("terrane_tables", Type::SAMPLER2D),
    ("terrane_noise", Type::SAMPLER2D),
    ("terrane_drape_picture", Type::SAMPLER2D),
    ("terrane_land_light", Type::SAMPLER2DARRAY),
    ("terrane_skyline", Type::SAMPLER2DARRAY),
    ("terrane_ground_colours", Type::SAMPLER2DARRAY),
    ("terrane_ground_details", Type::SAMPLER2DARRAY),
    ("terrane_skin_colours", Type::SAMPLER2DARRAY),
    ("terrane_skin_details", Type::SAMPLER2DARRAY),
    ("terrane_impostor_colours", Type::SAMPLER2DARRAY),
    ("terrane_impostor_details", Type::SAMPLER2DARRAY),
];

/// The lines that a shader starts with. Godot must know a global before it compiles one.
pub fn declarations() -> String {
    static ADDED: Once = Once::new();
    let scene = bytemuck::zeroed_box::<Scene>();
    let names = vectors(&scene, &Lights::default()).map(|own| format!("terrane_{}", own.0));
    ADDED.call_once(|| {
        let (zero, none) = (Vector4::ZERO.to_variant(), Rid::Invalid.to_variant());
        names.iter().for_each(|name| server().global_shader_parameter_add(name, Type::VEC4, &zero));
        SHEETS
            .iter()
            .for_each(|&(name, kind)| server().global_shader_parameter_add(name, kind, &none));
    });
    let mut lines = Vec::from(names.map(|name| format!("global uniform vec4 {name};\n")));
    let mut start = 0;
    for (name, table) in tables(&scene) {
        lines.push(format!("const int {name} = {start};\n"));
        start += table.len();
    }
    lines.concat()
}

/// Those of one view. Only the view that is on screen sends them.
#[derive(Default)]
pub struct Globals {
    sheets: [Option<Handle>; SHEETS.len()],
    /// As Godot has them; empty until they are sent.
    sent: Vec<(StringName, Option<Four>)>,
    tables: Vec<Four>,
}

impl Globals {
    pub fn sheet(&self, sheet: Sheet) -> Option<&Handle> {
        self.sheets[sheet as usize].as_ref()
    }

    pub fn set_sheet(&mut self, sheet: Sheet, texture: Handle) {
        let _old = self.sheets[sheet as usize].replace(texture);
        if !self.sent.is_empty() {
            self.send_sheet(sheet as usize);
        }
    }

    fn send_sheet(&self, at: usize) {
        let rid = self.sheets[at].as_ref().map_or(Rid::Invalid, |own| own.0);
        server().global_shader_parameter_set(SHEETS[at].0, &rid.to_variant());
    }

    pub fn send(&mut self, scene: &Scene, lights: &Lights) {
        let vectors = vectors(scene, lights);
        if self.sent.is_empty() {
            self.sent =
                vectors.map(|own| (StringName::from(&format!("terrane_{}", own.0)), None)).into();
            (0..SHEETS.len()).for_each(|at| self.send_sheet(at));
        }
        for ((name, known), (_, value)) in self.sent.iter_mut().zip(vectors) {
            if known.replace(value) != Some(value) {
                server()
                    .global_shader_parameter_set(&*name, &Vector4::from_array(value).to_variant());
            }
        }
        let tables = tables(scene).map(|own| own.1).concat();
        if tables != self.tables {
            let image = image::from_texels([tables.len(), 1], Format::RGBAF, &tables);
            match self.sheet(Sheet::Tables) {
                Some(known) => texture::rewrite(known, 0, image),
                None => self.set_sheet(Sheet::Tables, texture::flat(image)),
            }
            self.tables = tables;
        }
    }
}

impl Drop for Globals {
    fn drop(&mut self) {
        let _textures = std::mem::take(&mut self.sheets);
        (0..SHEETS.len()).filter(|_| !self.sent.is_empty()).for_each(|at| self.send_sheet(at));
    }
}
