//! Worlds from files that are held in memory.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat};
use terrane::{OpenSettings, Recipe, World};

pub fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn settings_with(files: &[(&str, &[u8])]) -> OpenSettings {
    let mut settings = OpenSettings::default();
    settings.files = Some(files.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect());
    settings
}

pub fn open_recipe(text: &str, files: &[(&str, &[u8])]) -> terrane::Result<World> {
    World::from_recipe_with(Recipe::from_toml(text)?, &settings_with(files))
}

pub fn open_file(
    name: &str,
    bytes: &[u8],
    change: impl FnOnce(&mut OpenSettings),
) -> terrane::Result<World> {
    let mut settings = settings_with(&[(name, bytes)]);
    change(&mut settings);
    World::open_with(name, &settings)
}
