//! The built-in recipes, by generator.

/// A preset's name and text.
pub type Preset = (&'static str, &'static str);

macro_rules! presets {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../presets/", $folder, "/", $name, ".toml")))),*]
    };
}

pub const GEN_1: &[Preset] =
    presets!("gen1": "highlands", "alpine", "canyon", "dunes", "archipelago", "valley");

pub const GEN_2: &[Preset] = presets!("gen2": "riverlands", "sierra", "badlands", "fjords");

/// Of side views.
pub const SIDE_1: &[Preset] = presets!("side1": "caves", "islands");
