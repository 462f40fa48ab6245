//! From a recipe to a map: first the shape of the ground, then its paint, then its pools.

pub(crate) mod from_sprite;
mod noise;
mod paint;
mod read;
pub(crate) mod recipe;
mod sculpt;

use terrane_base::grid::bits::BitTile;
use terrane_base::jobs::Runtime;
use terrane_base::noise::hash::Seed;

use self::noise::Sampler;
use self::paint::Painter;
use self::recipe::Recipe;
use self::sculpt::{Draft, Sculptor};
use crate::ground::{Ground, speckled_colour};
use crate::types::{Phase, rubble_of};

/// A pool that would spread over more tiles has no rim.
const MAX_POOL_TILES: usize = 24;

impl Ground {
    /// The vacant cells of a tile from a row of the map down.
    fn vacant_below(&self, index: usize, row: i32) -> BitTile {
        &self.vacant(index)
            & &BitTile::rectangle([0, i64::from(row - self.origin(index)[1])], [64; 2])
    }

    fn pour_into(&mut self, index: usize, cells: &BitTile, number: u8) {
        let material = &self.materials[usize::from(number)];
        let (colour, is_liquid, origin) =
            (material.rgba(), material.phase == Phase::Liquid, self.origin(index));
        let (tile, materials) = self.open_with_materials(index);
        tile.paint(cells, |[x, y]| {
            if is_liquid {
                colour
            } else {
                speckled_colour(colour, [origin[0] + x as i32, origin[1] + y as i32])
            }
        });
        tile.add(cells, number, materials);
    }

    /// Crumbles the rock that pockets of loose material cut off, which would float once they drain.
    fn crumble_small_pieces(&mut self, smallest: u32) {
        let rigid = |ground: &Self, index| {
            ground.tile(index).map_or(BitTile::EMPTY, |tile| tile.rigid.get().clone())
        };
        for (index, cell) in
            self.components(|index| rigid(self, index)).smaller_than(smallest.into())
        {
            let cells = rigid(self, index).flood(&BitTile::single(cell));
            let (tile, materials) = self.open_with_materials(index);
            if let Some(rubble) =
                tile.pixel(cell).and_then(|pixel| rubble_of(materials, pixel.material))
            {
                tile.remove(&cells);
                tile.add(&cells, rubble, materials);
            }
        }
    }

    /// Fills the hollow over `floor` as deep as its rim allows.
    fn add_pool(&mut self, floor: [i32; 2], deepest: f64, material: u8) {
        let Some(seed) = self.locate(floor).filter(|_| self.is_vacant(floor)) else { return };
        let fits = |depth: f64| {
            let level = floor[1] - (deepest * depth) as i32;
            let body = self.flood(
                vec![(seed.0, BitTile::single(seed.1))],
                |index| self.vacant_below(index, level),
                MAX_POOL_TILES,
            )?;
            let bottom = body
                .iter()
                .filter_map(|(&index, cells)| self.bounds(index, cells))
                .map(|b| b.end()[1])
                .max()?;
            let is_dry = body
                .keys()
                .all(|&index| self.tile(index).is_none_or(|tile| tile.liquid.is_empty()));
            (is_dry && f64::from(bottom) - f64::from(level) <= deepest).then_some(body)
        };
        for (index, cells) in
            [0.9, 0.7, 0.5, 0.35, 0.2].into_iter().find_map(fits).unwrap_or_default()
        {
            self.pour_into(index, &cells, material);
        }
    }
}

/// Fills an empty ground from a valid recipe.
pub(crate) fn generate(ground: &mut Ground, recipe: &Recipe, runtime: &Runtime) {
    let (layout, seed) = (ground.clone(), Seed(recipe.seed));
    let (columns, sculptor) = (layout.tile_counts[0] as usize, Sculptor::new(recipe, seed));
    let mut draft = Draft { layout: &layout, bits: vec![BitTile::EMPTY; layout.tile_count()] };
    runtime.for_each(draft.bits.chunks_mut(columns).enumerate(), |(row, tiles)| {
        let mut sampler = Sampler::new(runtime);
        for (index, bits) in (row * columns..).zip(tiles) {
            *bits = &sculptor.tile(layout.origin(index), &mut sampler) & &layout.inside(index);
        }
    });
    draft.add_spikes(recipe, seed.named("spikes"));
    draft.remove_small_features(recipe.smallest_feature);

    let (painter, mut tiles) =
        (Painter::new(recipe, seed, &layout, &draft.bits), vec![None; layout.tile_count()]);
    runtime.for_each(tiles.chunks_mut(columns).enumerate(), |(row, tiles)| {
        let mut sampler = Sampler::new(runtime);
        (row * columns..)
            .zip(tiles)
            .for_each(|(index, tile)| *tile = painter.tile(index, &mut sampler));
    });
    tiles.into_iter().enumerate().for_each(|(index, tile)| ground.install(index, tile));

    ground.crumble_small_pieces(recipe.smallest_feature);
    if let Some((depth, water)) = recipe.sea_level.zip(recipe.first_liquid()) {
        for index in 0..layout.tile_count() {
            let cells = ground.vacant_below(index, (depth * f64::from(recipe.size[1])) as i32);
            if !cells.is_empty() {
                ground.pour_into(index, &cells, water);
            }
        }
    }
    for (at, pool) in recipe.pools.iter().enumerate() {
        let material = recipe.settings.material(&pool.material).unwrap_or_default();
        let places = draft.places(seed.named("pool").with(at as u64), pool.frequency);
        for floor in places.filter_map(|(_, place)| draft.last_open(place, 1)) {
            ground.add_pool(floor, pool.deepest, material);
        }
    }
    ground.commit();
}
