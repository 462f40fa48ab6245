//! The textures of the models' materials, as PNGs.

use std::collections::BTreeMap;

use terrane_base::Result;
use terrane_look::art::{SKIN_GAIN, Skin, Texels};
use terrane_raster::art::OwnSkin;
use terrane_world::world::World;

use super::{Material, Source};
use crate::Export;
use crate::pictures::encode;
use crate::textures::{self, tinted, whole_normal};

/// In texels. Smaller skins have no leaves that can be told apart.
const LEAST_SIDE: usize = 64;

/// By the names of their files.
#[derive(Default)]
pub(crate) struct Pictures(pub(super) BTreeMap<String, Vec<u8>>);

/// In the order of their layers.
pub(super) fn own_skins(world: &World) -> Vec<&OwnSkin> {
    let models = world.prop_kinds().iter().filter_map(|kind| kind.own_model.as_deref());
    models.flat_map(|own| &own.skins).collect()
}

impl Material {
    pub(super) fn texture(&self) -> Option<String> {
        match self.source {
            Source::None => None,
            Source::BuiltIn(_) => Some(format!("{}.png", self.name)),
            Source::Own(number) => Some(format!("own_skin{number}.png")),
        }
    }

    pub(super) fn normal_map(&self) -> Option<String> {
        match self.source {
            Source::BuiltIn(skin) if self.has_normals => {
                Some(format!("skin{}_normal.png", skin as u8))
            }
            Source::Own(number) if self.has_normals => Some(format!("own_skin{number}_normal.png")),
            _ => None,
        }
    }
}

impl Pictures {
    /// The built-in ones are half as wide as the ground's textures.
    pub fn paint(export: &Export) -> Result<Self> {
        let (materials, owns) = (&export.models.materials, own_skins(export.world()));
        let side = (textures::side(export.world(), &export.settings) / 2).max(LEAST_SIDE);
        let sources =
            Skin::ALL.map(Source::BuiltIn).into_iter().chain((0..owns.len()).map(Source::Own));
        let users = sources
            .map(|source| Vec::from_iter(materials.iter().filter(|own| own.source == source)));
        let normal_map = |Texels { side, rgba }: &Texels| {
            encode([*side; 2], &Vec::from_iter(rgba.iter().copied().map(whole_normal)))
        };
        let files =
            export.in_parallel(users.filter(|users| !users.is_empty()).collect(), |users| {
                let mut files = Vec::new();
                let mut add = |name: Option<String>, png: &dyn Fn() -> Result<Vec<u8>>| {
                    name.into_iter().try_for_each(|name| png().map(|png| files.push((name, png))))
                };
                match users[0].source {
                    Source::BuiltIn(skin) => {
                        let texture = skin.paint(side);
                        add(users[0].normal_map(), &|| normal_map(&texture.details))?;
                        for own in users {
                            let gain = own.colour * SKIN_GAIN;
                            add(own.texture(), &|| {
                                encode([side; 2], &tinted(&texture.colours, gain))
                            })?;
                        }
                    }
                    Source::Own(number) => {
                        let OwnSkin { colours, normals, .. } = owns[number];
                        add(users[0].texture(), &|| encode([colours.side; 2], &colours.rgba))?;
                        normals
                            .iter()
                            .try_for_each(|own| add(users[0].normal_map(), &|| normal_map(own)))?;
                    }
                    Source::None => {}
                }
                Ok(files)
            })?;
        Ok(Self(files.into_iter().flatten().collect()))
    }
}
