//! Puts the shaders together. They are in the library, so that no path or export filter can lose them.

use godot::classes::Shader;
use godot::classes::rendering_device::DeviceType;
use godot::prelude::*;
use terrane_look::art::{BUILT_IN_SKINS, IMPOSTOR_VIEWS, SKIN_GAIN};

use super::canvas::server;
use super::globals::declarations;

macro_rules! sources {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!("../../../shaders/", $name, ".gdshaderinc"))),*)
    };
}

#[derive(Clone, Copy, PartialEq)]
pub struct Features {
    /// Whether the haze is the terrain's own, and not the project's fog.
    pub has_sky: bool,
    pub has_drape: bool,
}

pub struct Shaders {
    pub features: Features,
    /// With textures, and without.
    pub ground: [Gd<Shader>; 2],
    pub volume: Gd<Shader>,
    pub caster: Gd<Shader>,
    pub water: Gd<Shader>,
    pub prop: Gd<Shader>,
    pub impostor: Gd<Shader>,
    pub cover: Gd<Shader>,
    pub sky: Gd<Shader>,
}

pub fn is_compatibility() -> bool {
    server().get_current_rendering_method() == "gl_compatibility"
}

/// An anisotropic filter would take a CPU seconds for each frame.
pub fn is_cpu() -> bool {
    server().get_video_adapter_type() == DeviceType::CPU
        || server().get_video_adapter_name().contains("llvmpipe")
}

impl Shaders {
    pub fn new(features: Features) -> Self {
        let [columns, rows] = IMPOSTOR_VIEWS;
        let flags = [
            (is_compatibility(), "COMPATIBILITY"),
            (features.has_sky, "SKY"),
            (features.has_drape, "DRAPE"),
            (is_cpu(), "FILTER filter_linear_mipmap"),
            (!is_cpu(), "FILTER filter_linear_mipmap_anisotropic"),
        ];
        let shared = format!(
            "const vec2 VIEWS = vec2({columns}.0, {rows}.0);\nconst float BUILT_IN_SKINS = {BUILT_IN_SKINS}.0;\n\
             const float SKIN_GAIN = {SKIN_GAIN:?};\n{}{}",
            declarations(),
            sources!("scene", "air"),
        );
        let make = |head: &str, defines: &[&str], body: &str| {
            let defines = flags.iter().filter(|own| own.0).map(|own| &own.1).chain(defines);
            let defines = String::from_iter(defines.map(|own| format!("#define {own}\n")));
            let mut shader = Shader::new_gd();
            shader.set_code(&format!("shader_type {head};\n{defines}{shared}{body}"));
            shader
        };
        let lit = |modes: &str, defines: &[&str], body: &str| {
            let head = format!("spatial; render_mode skip_vertex_transform, {modes}");
            make(
                &head,
                defines,
                &[sources!("land"), body, include_str!("light.gdshaderinc")].concat(),
            )
        };
        let ground = sources!("planes", "surfaces", "ground_vertex", "ground");
        // The library's triangles are counter-clockwise, which Godot takes for their backs.
        Self {
            features,
            ground: [&["NEARBY"][..], &[]].map(|defines| lit("cull_front", defines, ground)),
            volume: lit("cull_front", &["NEARBY", "VOLUME"], ground),
            caster: make(
                "spatial; render_mode unshaded, cull_disabled",
                &[],
                sources!("planes", "caster"),
            ),
            water: lit("cull_disabled", &["BLENDS"], sources!("water")),
            prop: lit("cull_disabled", &["IS_CUT_OUT"], sources!("prop")),
            impostor: lit("cull_disabled", &["IS_CUT_OUT"], sources!("impostor")),
            cover: lit("cull_disabled", &[], sources!("planes", "cover")),
            sky: make("sky", &[], sources!("sky")),
        }
    }
}
