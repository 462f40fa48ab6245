//! Textures, models and impostors, all made by code.

mod builder;
mod canvas;
mod dice;
mod facets;
mod field;
mod foliage;
mod ground;
mod impostor;
mod model;
mod noise;
mod plants;
mod props;
mod rocks;
mod skins;
mod stone;
mod structure;
mod surfaces;
mod texture;
mod trees;

pub(crate) use self::canvas::byte;
pub(crate) use self::dice::Dice;
pub use self::facets::{Facet, Shading};
pub use self::ground::Style;
pub use self::impostor::{IMPOSTOR_VIEWS, Impostor};
pub use self::model::{Model, Vertex};
pub use self::noise::noise;
pub use self::props::{Impostors, KindArt, MAX_IMPOSTORS, Skins, is_tree};
pub use self::skins::{BUILT_IN_SKINS, SKIN_GAIN, Skin};
pub use self::surfaces::{GameTexture, GroundArt, Surface};
pub use self::texture::{Layers, Texture};
pub use terrane_raster::art::Texels;
