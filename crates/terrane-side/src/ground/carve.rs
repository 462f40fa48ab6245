//! Removing, adding and recolouring the pixels under a brush.

use terrane_base::grid::bits::{BIT_SIDE, BitTile};
use terrane_base::noise::hash::Seed;

use super::Ground;
use super::brush::Brush;
use super::rings::rings;
use super::tile::Tile;
use crate::types::{EditReport, Phase, Scorch, rubble_of};

/// The tiles that lost rigid pixels, each with the rigid pixels that it had, by rising index.
pub(crate) type Cuts = Vec<(usize, BitTile)>;

impl Ground {
    /// The pixels of a tile that the brush covers, out of those that `pick` gives.
    pub fn under(
        &self,
        brush: &Brush,
        index: usize,
        pick: impl Fn(&Tile) -> BitTile,
    ) -> Option<BitTile> {
        let offered = Some(pick(self.tile(index)?)).filter(|cells| !cells.is_empty())?;
        Some(&offered & &brush.mask(self.origin(index))).filter(|cells| !cells.is_empty())
    }

    /// Removes and reports some pixels, and notes the cut if any is rigid.
    fn erase(&mut self, index: usize, cells: &BitTile, report: &mut EditReport, cuts: &mut Cuts) {
        report.cover(self.bounds(index, cells));
        let tile = self.open(index);
        if tile.rigid.get().meets(cells) {
            cuts.push((index, tile.rigid.get().clone()));
        }
        for (material, bits) in &tile.by_material {
            report.removed[usize::from(*material)] += u64::from((bits.get() & cells).count());
        }
        tile.remove(cells);
    }

    pub fn carve(
        &mut self,
        brush: &Brush,
        scorch: Option<Scorch>,
        report: &mut EditReport,
    ) -> Cuts {
        let mut cuts = Cuts::with_capacity(4);
        for index in self.tiles_within(brush.bounds(0.0)) {
            let soft = |tile: &Tile| tile.solid().without(&tile.indestructible(&self.materials));
            if let Some(cells) = self.under(brush, index, soft) {
                self.erase(index, &cells, report, &mut cuts);
            }
        }
        if let Some(scorch) = scorch {
            self.scorch(brush, scorch);
        }
        cuts
    }

    pub fn drain(&mut self, brush: &Brush, report: &mut EditReport) {
        for index in self.tiles_within(brush.bounds(0.0)) {
            if let Some(cells) = self.under(brush, index, |tile| tile.liquid.get().clone()) {
                self.erase(index, &cells, report, &mut Cuts::new());
            }
        }
    }

    pub fn crumble(&mut self, brush: &Brush, report: &mut EditReport) -> Cuts {
        let mut cuts = Cuts::new();
        for index in self.tiles_within(brush.bounds(0.0)) {
            let soft =
                |tile: &Tile| tile.rigid.get().without(&tile.indestructible(&self.materials));
            let Some(cells) = self.under(brush, index, soft) else { continue };
            let present = self.tile(index).map_or(&[][..], |tile| &tile.by_material);
            let rubble: Vec<_> = present
                .iter()
                .filter_map(|(n, bits)| {
                    Some((rubble_of(&self.materials, *n)?, bits.get() & &cells))
                })
                .collect();
            self.erase(index, &cells, report, &mut cuts);
            let (tile, materials) = self.open_with_materials(index);
            for (material, cells) in rubble {
                report.added[usize::from(material)] += u64::from(cells.count());
                tile.add(&cells, material, materials);
            }
        }
        cuts
    }

    pub fn fill(
        &mut self,
        brush: &Brush,
        number: u8,
        colour: Option<[u8; 4]>,
        report: &mut EditReport,
    ) {
        let material = &self.materials[usize::from(number)];
        let (phase, usual) = (material.phase, material.rgba());
        for index in self.tiles_within(brush.bounds(0.0)) {
            let room = match phase {
                Phase::Liquid => self.vacant(index),
                _ => self.inside(index).without(&self.solid(index)),
            };
            let origin = self.origin(index);
            let cells = &room & &brush.mask(origin);
            if cells.is_empty() {
                continue;
            }
            self.erase(index, &cells, report, &mut Cuts::new());
            report.added[usize::from(number)] += u64::from(cells.count());
            let (tile, materials) = self.open_with_materials(index);
            tile.paint(&cells, |[x, y]| {
                let at = [origin[0] + x as i32, origin[1] + y as i32];
                let chosen = colour.or_else(|| brush.colour(at.map(f64::from)));
                chosen.unwrap_or_else(|| {
                    if phase == Phase::Powder { speckled_colour(usual, at) } else { usual }
                })
            });
            tile.add(&cells, number, materials);
        }
    }

    fn scorch(&mut self, brush: &Brush, Scorch { width, colour }: Scorch) {
        // The share of soot right at the edge, in 256ths.
        const DEEPEST: i32 = 216;
        for index in self.tiles_within(brush.bounds(width.into())) {
            let (solid, origin) = (self.solid(index), self.origin(index));
            if solid.is_empty() {
                continue;
            }
            let area = |step: [i32; 2]| {
                brush.mask([0, 1].map(|axis| origin[axis] + step[axis] * BIT_SIDE as i32))
            };
            for (ring, left) in rings(area, width.into()).zip((1..=i32::from(width)).rev()) {
                let soot = DEEPEST * left / i32::from(width);
                for [x, y] in (&ring & &solid).cells() {
                    let pixel = &mut self.open(index).colours.rows_mut()[y][x];
                    for (channel, target) in pixel.iter_mut().zip(colour.0) {
                        let own = i32::from(*channel);
                        *channel = (own + (i32::from(target) - own) * soot / 256) as u8;
                    }
                }
            }
        }
    }
}

/// A little lighter or darker, so that powder is seen to move.
pub(crate) fn speckled_colour([red, green, blue, alpha]: [u8; 4], [x, y]: [i32; 2]) -> [u8; 4] {
    let gain = 236 + (Seed(x as u64).with(y as u64).0 & 31) as u32;
    let [red, green, blue] = [red, green, blue].map(|c| (u32::from(c) * gain / 256).min(255) as u8);
    [red, green, blue, alpha]
}
