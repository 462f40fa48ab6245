//! The terrain as a whole: making one, and reading its pixels.

use std::collections::BTreeMap;

use terrane_base::grid::bits::{BIT_SIDE, BitTile};
use terrane_base::{Error, ErrorKind, Result};
use terrane_recipe::check::{Fault, Scope};

use crate::changes::Identity;
use crate::flow::Flow;
use crate::frame::{Frame, add};
use crate::ground::Ground;
use crate::material::keyed_by;
use crate::save_state::SaveState;
use crate::shape::check_point;
use crate::tile::{Colours, Tile};
use crate::{
    Fragment, FragmentId, Leaf, Material, Pixel, Placement, Pose, Region, Settings, Shape, Sprite,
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
    pub(super) settings: Settings,
    pub(super) ground: Ground,
    pub(super) flow: Flow,
    pub(super) fragments: BTreeMap<FragmentId, Fragment>,
    pub(super) next_fragment: u64,
    pub(super) identity: Identity,
    pub(crate) save: SaveState,
}

pub(super) fn check_settings(settings: &Settings) -> Result<()> {
    settings.check(&Scope::top()).map_err(|Fault { problem, .. }| Error::argument(problem))
}

impl Terrain {
    /// A map with nothing in it, `[width, height]` pixels large.
    pub fn empty(size: [u32; 2], settings: Settings) -> Result<Self> {
        crate::sprite::check_size(size)?;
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
    /// the material whose [key](super::Material::key) is nearest. Where that picture is clear or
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

    fn convert(sprite: &Sprite, keys: Option<&Sprite>, settings: Settings) -> Result<Self> {
        let mut terrain = Self::empty(sprite.size(), settings)?;
        for index in 0..terrain.ground.tile_count() {
            let origin = terrain.ground.origin(index).map(|part| part as usize);
            terrain.ground.install(index, convert_tile(sprite, keys, origin, &terrain.settings));
        }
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

    /// What it can be made of. Edits and pixels refer to a material by its place in this list.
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

    pub(super) fn frame(&self) -> Frame {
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
        let mut areas = self.ground.census(|index| self.ground.solid(index)).areas();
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
            other: size_of_val(&ground.stamps[..]),
        };
        for (_, tile) in ground.tiles() {
            memory.solidity += tile.rigid.heap_bytes() + tile.powder.heap_bytes();
            if let Colours::Varied(rows) = &tile.colours {
                memory.colours += size_of_val(&**rows);
            }
            let planes =
                tile.layers.iter().map(|(_, bits)| bits).chain([&tile.liquid, &tile.unmoored]);
            memory.other += size_of::<Tile>()
                + size_of_val(&tile.layers[..])
                + tile.parts.get().map_or(0, |parts| size_of_val(&parts[..]))
                + planes.map(|bits| bits.heap_bytes()).sum::<usize>();
        }
        memory
    }

    /// The pieces that are loose, oldest first.
    pub fn fragments(&self) -> impl ExactSizeIterator<Item = &Fragment> {
        self.fragments.values()
    }

    /// Fails once the fragment has been merged, discarded or carved away.
    pub fn fragment(&self, id: FragmentId) -> Result<&Fragment> {
        self.fragments.get(&id).ok_or_else(|| stale(id))
    }

    /// Records where the host's physics has moved a fragment. This is not an edit, and is no part
    /// of the hash.
    pub fn move_fragment(&mut self, id: FragmentId, pose: Pose) -> Result<()> {
        check_point("fragment's position", pose.position)?;
        check_point("fragment's angle", [pose.angle; 2])?;
        self.fragments.get_mut(&id).ok_or_else(|| stale(id))?.pose = pose;
        Ok(())
    }

    /// A pose, rounded for an edit.
    pub fn placement(&self, pose: Pose) -> Placement {
        self.frame().placement(pose)
    }
}

impl std::fmt::Debug for Terrain {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut out = out.debug_struct("Terrain");
        out.field("size", &self.size()).field("fragments", &self.fragments.len());
        out.finish_non_exhaustive()
    }
}

pub(super) fn stale(id: FragmentId) -> Error {
    let message = format!("fragment {} is gone: it was merged, discarded or carved away", id.0);
    Error::new(ErrorKind::StaleId, message)
}

fn convert_tile(
    sprite: &Sprite,
    keys: Option<&Sprite>,
    [left, top]: [usize; 2],
    settings: &Settings,
) -> Option<Box<Tile>> {
    let is_ground = |pixel: &[u8; 4]| u64::from(pixel[3] > settings.alpha_threshold);
    let cells = BitTile::from_rows(|y| {
        sprite
            .tile_row([left, top + y])
            .iter()
            .rev()
            .fold(0, |row, pixel| row << 1 | is_ground(pixel))
    });
    if cells.is_empty() {
        return None;
    }
    let mut tile = Tile::default();
    for (y, row) in tile.colours.rows_mut().iter_mut().enumerate() {
        let source = sprite.tile_row([left, top + y]);
        row[..source.len()].copy_from_slice(source);
    }
    let Some(keys) = keys else {
        tile.add(&cells, 0, &settings.materials);
        return tile.finished();
    };
    let mut layers = BTreeMap::<u8, BitTile>::new();
    for y in 0..BIT_SIDE {
        let mut x = 0;
        for run in keys.tile_row([left, top + y]).chunk_by(|a, b| a == b) {
            let layer =
                layers.entry(keyed_by(&settings.materials, run[0])).or_insert(BitTile::EMPTY);
            layer.0[y] |= cells.0[y] & terrane_base::grid::bits::span(x, x + run.len() as i64);
            x += run.len() as i64;
        }
    }
    layers.iter().for_each(|(&material, cells)| tile.add(cells, material, &settings.materials));
    tile.finished()
}
