//! A team's own textures and meshes. They change how a world looks, and nothing else.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Recipe;
use crate::check::{Checked, Scope};

/// The pictures of one material, which repeat without a seam.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TextureSet {
    /// Its colours, in sRGB.
    pub colour: PathBuf,
    /// A normal map, with green up.
    pub normal: Option<PathBuf>,
    /// Black is a mirror, and white is matte.
    pub roughness: Option<PathBuf>,
    /// White is high. Where materials meet, the higher shows. By default the brightness of `colour`.
    pub height: Option<PathBuf>,
    /// The metres over which it repeats.
    pub size: f64,
    /// Whether to shift it about, which hides its repeats. Turn this off for paving.
    pub shuffle: bool,
}

impl Default for TextureSet {
    fn default() -> Self {
        let colour = PathBuf::new();
        Self { colour, normal: None, roughness: None, height: None, size: 4.0, shuffle: true }
    }
}

impl TextureSet {
    pub(crate) fn check(&self, scope: &Scope) -> Checked {
        scope.require("colour", !self.colour.as_os_str().is_empty(), || {
            "a texture needs a `colour`: the name of its picture".into()
        })?;
        scope.within("size", self.size, 0.05..=1000.0)
    }

    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let others = [&mut self.normal, &mut self.roughness, &mut self.height];
        std::iter::once(&mut self.colour).chain(others.into_iter().flatten())
    }
}

impl Recipe {
    /// Whether it names any texture or mesh.
    pub(crate) fn has_art(&self) -> bool {
        self.props.iter().any(|kind| kind.mesh.is_some())
            || self.materials.iter().any(|rule| rule.texture.is_some())
    }

    /// What hashes are taken of, so that a server needs none of the art.
    #[doc(hidden)]
    #[must_use]
    pub fn without_art(&self) -> Self {
        let mut bare = self.clone();
        bare.props.iter_mut().for_each(|kind| kind.mesh = None);
        bare.materials.iter_mut().for_each(|rule| rule.texture = None);
        bare
    }
}
