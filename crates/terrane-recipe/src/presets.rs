//! The built-in recipes: each one's name and text.

/// Of 3D worlds.
pub const WORLDS: &[(&str, &str)] = &[
    ("highlands", include_str!("../presets/highlands.toml")),
    ("alpine", include_str!("../presets/alpine.toml")),
    ("canyon", include_str!("../presets/canyon.toml")),
    ("dunes", include_str!("../presets/dunes.toml")),
    ("archipelago", include_str!("../presets/archipelago.toml")),
    ("valley", include_str!("../presets/valley.toml")),
];

/// Of side views.
pub const SIDE_VIEWS: &[(&str, &str)] = &[
    ("caves", include_str!("../presets/caves.toml")),
    ("islands", include_str!("../presets/islands.toml")),
];
