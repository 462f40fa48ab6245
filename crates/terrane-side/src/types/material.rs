//! What pixels are made of.

use serde::{Deserialize, Serialize};
use terrane_recipe::Colour;

/// What one pixel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Pixel {
    /// A place in [`Settings::materials`](crate::Settings::materials).
    pub material: u8,
    /// In sRGB, with straight alpha.
    pub colour: [u8; 4],
}

/// How a material behaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Phase {
    /// Solid, and holds together. It falls only as a fragment.
    #[default]
    Rigid,
    /// Solid, and falls pixel by pixel into heaps.
    Powder,
    /// Not solid. It flows until it is level.
    Liquid,
}

/// One entry of [`Settings::materials`](crate::Settings::materials). Its place there is its number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Material {
    /// Unique within a terrain.
    pub name: String,
    /// Whether it stays, heaps up or flows.
    pub phase: Phase,
    /// Of pixels that are filled or generated. A sprite's keep their own.
    pub colour: Colour,
    /// The colour that stands for it in a material picture. By default, `colour`.
    pub key: Option<Colour>,
    /// No edit removes it, and a piece that holds any never falls. Only for rigid materials.
    pub indestructible: bool,
    /// Mass per square world unit.
    pub density: f64,
    /// The loose material that it crumbles to. By default, the first powder.
    pub crumbles_to: Option<String>,
}

impl Default for Material {
    fn default() -> Self {
        Self::new("ground", Phase::Rigid, Colour([0x8a, 0x68, 0x44]))
    }
}

impl Material {
    /// A destructible material of density 1.
    pub fn new(name: &str, phase: Phase, colour: Colour) -> Self {
        let name = name.into();
        Self {
            name,
            phase,
            colour,
            key: None,
            indestructible: false,
            density: 1.0,
            crumbles_to: None,
        }
    }

    pub(crate) fn standard() -> Vec<Self> {
        let keyed = |name, phase, colour, key| Self {
            key: Some(Colour(key)),
            ..Self::new(name, phase, Colour(colour))
        };
        let bedrock = keyed("bedrock", Phase::Rigid, [0x35, 0x32, 0x3d], [255, 0, 0]);
        vec![
            Self { key: Some(Colour([255; 3])), ..Self::default() },
            Self { indestructible: true, ..bedrock },
            keyed("sand", Phase::Powder, [0xdf, 0xc1, 0x7c], [255, 255, 0]),
            keyed("water", Phase::Liquid, [0x2f, 0x86, 0xc9], [0, 0, 255]),
        ]
    }

    /// The colour of a new pixel. Liquids are see-through.
    pub(crate) fn rgba(&self) -> [u8; 4] {
        let [red, green, blue] = self.colour.0;
        [red, green, blue, if self.phase == Phase::Liquid { 190 } else { 255 }]
    }
}

/// The number of the material that `number` crumbles to, if the table has one.
pub(crate) fn rubble_of(materials: &[Material], number: u8) -> Option<u8> {
    let wanted = &materials[usize::from(number)].crumbles_to;
    let fits = |material: &Material| match wanted {
        Some(name) => material.name == *name,
        None => material.phase == Phase::Powder,
    };
    materials.iter().position(fits).map(|found| found as u8)
}

/// The material whose key is nearest to a pixel of a material picture; the first if none is near.
pub(crate) fn keyed_by(materials: &[Material], pixel: [u8; 4]) -> u8 {
    const NEAR: u32 = 96;
    let distances = materials.iter().map(|material| {
        let key = material.key.unwrap_or(material.colour).0;
        (0..3).map(|i| u32::from(key[i].abs_diff(pixel[i])).pow(2)).sum::<u32>()
    });
    let nearest = distances.zip(0..=u8::MAX).min();
    nearest
        .filter(|&(distance, _)| pixel[3] >= 128 && distance <= NEAR * NEAR)
        .map_or(0, |(_, n)| n)
}
