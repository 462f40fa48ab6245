//! The terrain as a whole: making one, and reading its pixels. The work is done in the other
//! folders.

pub(crate) mod changes;
mod edits;
mod output;
mod queries;
pub(crate) mod save_state;
mod snapshot;

use std::collections::BTreeMap;
use std::path::PathBuf;

use terrane_base::jobs::Runtime;
use terrane_base::{Error, ErrorKind, Result};
use terrane_recipe::check::{Fault, Scope};

use self::changes::Identity;
use self::save_state::SaveState;
use crate::flow::Flow;
use crate::fragments::Fragment;
use crate::generate::from_sprite::convert_tile;
use crate::generate::generate;
use crate::generate::recipe::Recipe;
use crate::ground::{Colours, Ground, Leaf, Tile};
use crate::types::{
    FragmentId, Frame, Material, Pixel, Region, Settings, Shape, Sprite, add, check_size,
};

/// Which pixels to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// Rigid materials and powders: what meshes and outlines cover.
    Solid,
    /// Liquids.
    Liquid,
    /// Both.
    All,
}

/// The bytes that a terrain's map holds, without its fragments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Memory {
    /// The quadtree and the bits that say which pixels are solid.
    pub solidity: usize,
    /// The pixels' colours.
    pub colours: usize,
    /// Materials, liquids and each tile's bookkeeping.
    pub other: usize,
}

/// A side-view map with its fragments and loose material. A clone is a separate copy, with no save.
#[derive(Clone)]
pub struct Terrain {
    pub(crate) settings: Settings,
    pub(crate) ground: Ground,
    pub(crate) flow: Flow,
    pub(crate) fragments: BTreeMap<FragmentId, Fragment>,
    pub(crate) next_fragment: u64,
    pub(crate) identity: Identity,
    pub(crate) save: SaveState,
}

fn check_settings(settings: &Settings) -> Result<()> {
    settings.check(&Scope::top()).map_err(|Fault { problem, .. }| Error::argument(problem))
}

impl Terrain {
    /// A map with nothing in it, `[width, height]` pixels large.
    pub fn empty(size: [u32; 2], settings: Settings) -> Result<Self> {
        check_size(size)?;
        check_settings(&settings)?;
        Ok(Self {
            ground: Ground::new(size, settings.materials.as_slice().into()),
            settings,
            flow: Flow::default(),
            fragments: BTreeMap::new(),
            next_fragment: 1,
            identity: Identity::new(),
            save: SaveState::default(),
        })
    }

    /// Ground of the first material wherever the sprite's alpha is above the threshold.
    pub fn from_sprite(sprite: &Sprite, settings: Settings) -> Result<Self> {
        Self::convert(sprite, None, settings)
    }

    /// Like [`Terrain::from_sprite`], with a second picture of the same size that gives each pixel
    /// the material whose [key](crate::Material::key) is nearest. Where that picture is clear or
    /// near no key, the material is the first.
    pub fn from_sprites(sprite: &Sprite, materials: &Sprite, settings: Settings) -> Result<Self> {
        let ([width, height], [wide, high]) = (sprite.size(), materials.size());
        if [width, height] != [wide, high] {
            return Err(Error::argument(format!(
                "the material picture is {wide} × {high}; make it {width} × {height} like the sprite"
            )));
        }
        Self::convert(sprite, Some(materials), settings)
    }

    fn convert(sprite: &Sprite, key_picture: Option<&Sprite>, settings: Settings) -> Result<Self> {
        let mut terrain = Self::empty(sprite.size(), settings)?;
        for index in 0..terrain.ground.tile_count() {
            let origin = terrain.ground.origin(index).map(|part| part as usize);
            terrain
                .ground
                .install(index, convert_tile(sprite, key_picture, origin, &terrain.settings));
        }
        terrain.flow.wake_all(&terrain.ground);
        Ok(terrain)
    }

    /// The map of a recipe, made on the default [`Runtime`].
    pub fn from_recipe(recipe: &Recipe) -> Result<Self> {
        Self::from_recipe_with(recipe, &Runtime::default())
    }

    /// Like [`Terrain::from_recipe`]. The threads and the SIMD level change no pixel.
    pub fn from_recipe_with(recipe: &Recipe, runtime: &Runtime) -> Result<Self> {
        recipe.check().map_err(|fault| Error::new(ErrorKind::Recipe, fault.problem))?;
        let mut terrain = Self::empty(recipe.size, recipe.settings.clone())?;
        generate(&mut terrain.ground, recipe, runtime);

        terrain.flow.wake_all(&terrain.ground);
        Ok(terrain)
    }

    /// Width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.ground.size
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What it can be made of. Edits and pixels refer to a material by its index in this list.
    pub fn materials(&self) -> &[Material] {
        &self.settings.materials
    }

    /// Changes [`Settings::pixels_per_unit`] and [`Settings::pivot`]. Cursors start afresh.
    pub fn rescale(&mut self, pixels_per_unit: f64, pivot: [f64; 2]) -> Result<()> {
        let settings = Settings { pixels_per_unit, pivot, ..self.settings.clone() };
        check_settings(&settings)?;
        if settings == self.settings {
            return Ok(());
        }
        let before = self.frame();
        (self.settings, self.identity) = (settings, Identity::new());
        let after = self.frame();
        for fragment in self.fragments.values_mut() {
            fragment.pose.position = after.to_world(before.to_corners(fragment.pose.position));
            fragment.frame.pixels_per_unit = pixels_per_unit;
        }
        Ok(())
    }

    pub(crate) fn frame(&self) -> Frame {
        let ([width, height], [x, y]) = (self.size().map(f64::from), self.settings.pivot);
        let origin = [width * x, height * (1.0 - y)];
        Frame { origin, pixels_per_unit: self.settings.pixels_per_unit }
    }

    /// From world units to the pixels of edits, in which whole numbers are pixels' centres.
    pub fn to_pixels(&self, point: [f64; 2]) -> [f64; 2] {
        add(self.frame().to_corners(point), [-0.5; 2])
    }

    /// The inverse of [`Terrain::to_pixels`].
    pub fn to_world(&self, pixel: [f64; 2]) -> [f64; 2] {
        self.frame().to_world(add(pixel, [0.5; 2]))
    }

    /// The shape for an edit, of a circle that is given in world units, as a hit's point is.
    pub fn world_circle(&self, centre: [f64; 2], radius: f64) -> Shape {
        Shape::circle(self.to_pixels(centre), radius * self.settings.pixels_per_unit)
    }

    /// The bottom left and top right corners of a region, in world units.
    pub fn world_bounds(&self, region: Region) -> [[f64; 2]; 2] {
        let ([left, top], [right, bottom]) = (region.min, region.end());
        [[left, bottom], [right, top]].map(|corner| self.frame().to_world(corner.map(f64::from)))
    }

    /// The whole map.
    pub fn region(&self) -> Region {
        Region { min: [0; 2], size: self.size() }
    }

    /// What a pixel of the map holds, liquid included.
    pub fn pixel(&self, at: [i32; 2]) -> Option<Pixel> {
        self.ground.pixel(at)
    }

    /// Replaces `out` with a region's colours, row by row, as a texture takes them. Pixels that
    /// are not in the layer are all zeros. The region must lie within the map.
    pub fn draw(&self, region: Region, layer: Layer, out: &mut Vec<[u8; 4]>) -> Result<()> {
        if self.region().union(region) != self.region() {
            let [width, height] = self.size();
            return Err(Error::argument(format!("{region:?} is not within {width} × {height}")));
        }
        let shown: fn(&Tile, usize) -> u64 = match layer {
            Layer::Solid => Tile::solid_row,
            Layer::Liquid => |tile, y| tile.liquid.get().0[y],
            Layer::All => Tile::occupied_row,
        };
        self.ground.draw(region, shown, out);
        Ok(())
    }

    /// The pixels of the map for each material, by its number. Fragments and grains are left out.
    pub fn material_counts(&self) -> Vec<u64> {
        self.ground.material_counts()
    }

    /// The solid pixels of the map.
    pub fn solid_count(&self) -> u64 {
        self.ground.tiles().map(|(_, tile)| u64::from(tile.solid().count())).sum()
    }

    /// The pixels in each 4-connected piece of solid ground, largest first. This reads the whole
    /// map.
    pub fn piece_sizes(&self) -> Vec<u64> {
        let mut areas = self.ground.components(|index| self.ground.solid(index)).areas();
        areas.retain(|&area| area > 0);
        areas.sort_unstable_by(|a, b| b.cmp(a));
        areas
    }

    /// The leaves of the quadtree, which together cover the map.
    pub fn leaves(&self) -> impl Iterator<Item = Leaf> + '_ {
        self.ground.leaves()
    }

    /// How much memory the map takes.
    pub fn memory(&self) -> Memory {
        let ground = &self.ground;
        let mut memory = Memory {
            solidity: ground.tree.bytes() + ground.tile_count() * size_of::<usize>(),
            colours: 0,
            other: size_of_val(&ground.revisions[..]),
        };
        for (_, tile) in ground.tiles() {
            memory.solidity += tile.rigid.heap_bytes() + tile.powder.heap_bytes();
            if let Colours::Varied(rows) = &tile.colours {
                memory.colours += size_of_val(&**rows);
            }
            let planes = tile
                .by_material
                .iter()
                .map(|(_, bits)| bits)
                .chain([&tile.liquid, &tile.unsupported]);
            memory.other += size_of::<Tile>()
                + size_of_val(&tile.by_material[..])
                + tile.parts.get().map_or(0, |parts| size_of_val(&parts[..]))
                + planes.map(|bits| bits.heap_bytes()).sum::<usize>();
        }
        memory
    }

    /// Stores the game's own bytes, to be saved in the same transaction as the ground. `None`
    /// removes the key. A key may have 1024 bytes, and a value 256 MiB.
    pub fn set_data(&mut self, key: &str, value: Option<&[u8]>) -> Result<()> {
        self.save.slot.set_data(key, value)
    }

    /// The game's bytes under `key`.
    pub fn data(&self, key: &str) -> Option<Vec<u8>> {
        self.save.slot.data(key)
    }

    /// The keys that have data, sorted.
    pub fn data_keys(&self) -> Vec<String> {
        self.save.slot.data_keys()
    }

    /// The save that it was opened from, or last saved as.
    pub fn save_path(&self) -> Option<PathBuf> {
        self.save.slot.path()
    }
}

impl std::fmt::Debug for Terrain {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut out = out.debug_struct("Terrain");
        out.field("size", &self.size()).field("fragments", &self.fragments.len());
        out.finish_non_exhaustive()
    }
}
