//! The models, skins and impostors of all of a world's kinds of prop.

use glam::{Vec3, Vec3Swizzles};
use terrane_gen::props::PropKind;
use terrane_raster::art::OwnSkin;
use terrane_recipe::PropModel;
use terrane_world::world::World;

use super::builder::Builder;
use super::skins::{BUILT_IN_SKINS, SKIN_GAIN, Skin};
use super::texture::{Content, Painted, bleed, details_of};
use super::trees::{BEECH, BIRCH, BUSH, FIR, LARCH, MAPLE, OAK, POPLAR, SCOTS_PINE, SPRUCE};
use super::{IMPOSTOR_VIEWS, Impostor, Layers, Model, plants, rocks, trees};

/// Kinds past this many layers get none, and are drawn as meshes to their draw distance.
pub const MAX_IMPOSTORS: usize = 64;
/// A kind's variants repeat after this many.
const MAX_SHAPES: u32 = 8;
/// In metres. A mesh that is lower is not drawn beyond its draw distance.
const LOWEST_TREE: f32 = 3.0;

/// Whether a kind is drawn to the horizon, and shades the ground under it.
pub fn is_tree(kind: &PropKind) -> bool {
    match &kind.own_model {
        Some(own) => {
            own.height() >= LOWEST_TREE
                && !kind.model.is_building()
                && kind.model != PropModel::Rock
        }
        None => matches!(
            kind.model,
            PropModel::Tree | PropModel::Pine | PropModel::Palm | PropModel::Cactus
        ),
    }
}

impl Model {
    /// A kind whose name holds that of a species is all of that species. Any other is a mixed wood.
    pub fn built_in(kind: &PropKind, variant: u32) -> Self {
        let (mut builder, name) = (Builder::new(kind, variant), kind.name.to_lowercase());
        let species = |all: &[&str], mixed: &[usize]| {
            all.iter()
                .position(|own| name.contains(own))
                .unwrap_or(mixed[variant as usize % mixed.len()])
        };
        match kind.model {
            PropModel::Bush => trees::crowned(&mut builder, &BUSH),
            PropModel::Grass => plants::tuft(&mut builder),
            PropModel::Reed => plants::reeds(&mut builder),
            PropModel::Cactus => plants::cactus(&mut builder),
            PropModel::Palm => trees::palm(&mut builder),
            PropModel::Rock => rocks::boulders(&mut builder),
            PropModel::Pine => {
                match species(&["spruce", "fir", "larch", "scots"], &[0, 1, 0, 3, 2]) {
                    3 => trees::crowned(&mut builder, &SCOTS_PINE),
                    other => trees::conical(&mut builder, &[SPRUCE, FIR, LARCH][other]),
                }
            }
            model if model.is_building() => {
                return Self::of_masonry(&kind.mesh(variant), model == PropModel::Tower);
            }
            _ => {
                let at =
                    species(&["oak", "beech", "birch", "maple", "poplar"], &[0, 1, 2, 3, 0, 4]);
                trees::crowned(&mut builder, &[OAK, BEECH, BIRCH, MAPLE, POPLAR][at]);
            }
        }
        builder.model
    }
}

/// The textures of props.
pub struct Skins {
    pub colours: Layers,
    pub details: Layers,
}

impl Skins {
    /// The built-in ones, of `built_in_side` texels, and then those of the world's own meshes.
    pub fn new(world: &World, built_in_side: usize) -> Self {
        static PAINTED: Painted<Skin> = Painted::new();
        let models = world.prop_kinds().iter().filter_map(|kind| kind.own_model.as_deref());
        let owns = Vec::from_iter(models.flat_map(|own| &own.skins));
        let side = owns
            .iter()
            .map(|skin| skin.colours.side)
            .fold(built_in_side, usize::max)
            .min(2 * built_in_side);
        let mut skins = Self { colours: Layers::square(side), details: Layers::square(side) };
        for skin in Skin::ALL {
            let texture = PAINTED.get(skin, built_in_side, Skin::paint);
            skins.colours.push_square(&texture.colours, Content::CutOut);
            skins.details.push_square(&texture.details, Content::Numbers);
        }
        owns.into_iter().for_each(|skin| skins.add(skin));
        skins
    }

    fn add(&mut self, skin: &OwnSkin) {
        let mut colours = skin.colours.clone();
        let shows = Vec::from_iter(colours.rgba.iter().map(|texel| texel[3] > 0));
        bleed(&mut colours.rgba, &shows, colours.side);
        self.colours.push_square(&colours, Content::CutOut);
        self.details.push_square(&details_of(skin.normals.clone()), Content::Numbers);
    }

    /// What a layer's colours are multiplied by.
    pub(super) fn gain(layer: u8) -> f32 {
        if usize::from(layer) < BUILT_IN_SKINS { SKIN_GAIN } else { 1.0 }
    }
}

/// The models of one kind.
#[derive(Clone, Debug)]
pub struct KindArt {
    /// Variant `i` has model `i % models.len()`.
    pub models: Vec<Model>,
    /// The layer of the first model's impostor. The others follow it.
    pub first_impostor: Option<usize>,
    /// In metres: its top, and how far it reaches to the side.
    pub height: f32,
    pub radius: f32,
}

impl KindArt {
    /// At scale 1, with room for its roots, its far leaves and the wind.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let reach = self.radius + 0.2 * self.height;
        [[-reach; 3], [reach, 1.1 * self.height, reach]]
    }

    /// One for each of a world's kinds. Trees get impostors if `is_wanted` picks their number.
    pub fn all(world: &World, is_wanted: impl Fn(usize) -> bool) -> Vec<Self> {
        let (mut layers, mut impostors) = (BUILT_IN_SKINS, 0);
        let art = |(number, kind): (usize, &PropKind)| {
            let models = match &kind.own_model {
                Some(own) => {
                    let is_rigid = matches!(kind.model, PropModel::Rock | PropModel::Cactus)
                        || kind.model.is_building();
                    // A bush is what a kind is by default, so that alone does not make it a plant.
                    let is_leafy = own.skins.iter().any(|skin| skin.is_cut_out)
                        || kind.model != PropModel::Bush;
                    let first_layer = layers;
                    layers += own.skins.len();
                    vec![Model::of_own(
                        own,
                        first_layer,
                        if is_leafy && !is_rigid { 0.5 } else { 0.0 },
                    )]
                }
                None => (0..kind.variants.min(MAX_SHAPES))
                    .map(|variant| Model::built_in(kind, variant))
                    .collect(),
            };
            let has_impostors =
                is_tree(kind) && is_wanted(number) && impostors + models.len() <= MAX_IMPOSTORS;
            let first_impostor = has_impostors.then_some(impostors);
            impostors += if has_impostors { models.len() } else { 0 };
            let points = || {
                models.iter().flat_map(|model| &model.vertices).map(|own| Vec3::from(own.position))
            };
            let height = points().map(|own| own.y).fold(0.01, f32::max);
            let radius = points().map(|own| own.xz().length()).fold(0.01, f32::max);
            Self { models, first_impostor, height, radius }
        };
        world.prop_kinds().iter().enumerate().map(art).collect()
    }
}

/// The impostors of all kinds, each a layer of the two arrays.
pub struct Impostors {
    pub shapes: Vec<Impostor>,
    pub colours: Layers,
    /// Normals in the model's own space, and how much of the sky each texel sees.
    pub details: Layers,
}

impl Impostors {
    /// `side` is that of one view in texels, and a multiple of 16.
    pub fn bake(kinds: &[KindArt], skins: &Skins, side: usize) -> Self {
        // Smaller levels would mix one view with the next.
        let [mut colours, mut details] =
            [(); 2].map(|()| Layers::new(IMPOSTOR_VIEWS.map(|count| count * side), 5));
        let models =
            kinds.iter().filter(|own| own.first_impostor.is_some()).flat_map(|own| &own.models);
        let shapes = models
            .map(|model| Impostor::bake(model, skins, [&mut colours, &mut details]))
            .collect();
        Self { shapes, colours, details }
    }
}
