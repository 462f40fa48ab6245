//! Puts a fragment back into the map.
//!
//! It is turned by three shears, which give every pixel a pixel of its own, so none is lost or
//! doubled (Paeth, "A Fast Algorithm for General Raster Rotation", 1986).

use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::grid::bits::BitTile;

use crate::terrain::stale;
use crate::water::Body;
use crate::{Anchoring, EditReport, Fragment, FragmentId, Pixel, Placement, Terrain};

/// Simplified outlines leave a body up to this many pixels above the ground that it rests on.
const MAX_GAP: i32 = 2;

/// A turn that maps pixels to pixels, one to one. Pixels count from the corner turned about.
#[derive(Clone, Copy)]
pub(super) struct Shears {
    quarters: u16,
    across: f64,
    down: f64,
}

impl Shears {
    pub fn new(turn: u16) -> Self {
        let quarters = turn.wrapping_add(1 << 13) >> 14;
        let rest =
            f64::from(turn.wrapping_sub(quarters << 14) as i16) * std::f64::consts::TAU / 65_536.0;
        Self { quarters, across: libm::tan(rest / 2.0), down: -libm::sin(rest) }
    }

    #[inline]
    pub fn apply(self, pixel: [i32; 2]) -> [i32; 2] {
        let [mut x, mut y] = (0..self.quarters).fold(pixel, |[x, y], _| [y, -1 - x]);
        let shift = |slope: f64, line: i32| (slope * (f64::from(line) + 0.5) + 0.5).floor() as i32;
        x += shift(self.across, y);
        y += shift(self.down, x);
        x += shift(self.across, y);
        [x, y]
    }
}

impl Fragment {
    /// Its pixels, counted from its origin.
    fn pixels(&self) -> impl Iterator<Item = ([i32; 2], Pixel)> + '_ {
        let [left, top] = self.frame.origin.map(|part| part as i32);
        self.ground.tiles().flat_map(move |(index, tile)| {
            let [first_x, first_y] = self.ground.origin(index);
            tile.layers.iter().flat_map(move |&(material, ref bits)| {
                bits.get().cells().map(move |[x, y]| {
                    let at = [first_x + x as i32 - left, first_y + y as i32 - top];
                    (at, Pixel { material, colour: tile.colours.get([x, y]) })
                })
            })
        })
    }
}

impl Terrain {
    pub(super) fn merge(
        &mut self,
        id: FragmentId,
        placement: Placement,
        report: &mut EditReport,
    ) -> Result<()> {
        let fragment = self.fragments.remove(&id).ok_or_else(|| stale(id))?;
        let shears = Shears::new(placement.turn);
        let placed = |drop: i32| {
            fragment.pixels().map(move |(at, pixel)| {
                let ([x, y], [left, top]) = (shears.apply(at), placement.pixel);
                ([x.saturating_add(left), (y + drop).saturating_add(top)], pixel)
            })
        };
        let floor = self.size()[1] as i32;
        let rests = |&drop: &i32| {
            placed(drop + 1).any(|(at, _)| at[1] == floor || self.ground.is_solid(at))
        };
        let drop = (0..=MAX_GAP).find(rests).unwrap_or(0);
        let may_fall_again = self.settings.anchoring != Anchoring::Everything;
        let (mut touched, mut displaced) = (Body::new(), Vec::new());
        for (at, pixel) in placed(drop) {
            let Some((index, [x, y])) =
                self.ground.locate(at).filter(|_| !self.ground.is_solid(at))
            else {
                self.shed(at, pixel, report);
                continue;
            };
            if let Some(liquid) = self.ground.take(at) {
                displaced.push((self.flow.grains.flying.len(), at));
                self.flow.launch(&self.ground, at, liquid, [0.0; 2]);
            }
            self.ground.put(at, pixel);
            touched.entry(index).or_insert(BitTile::EMPTY).0[y] |= 1 << x;
        }
        self.raise_displaced(displaced, placed(drop).map(|(at, _)| at));
        for (&index, cells) in &touched {
            report.cover(self.ground.bounds(index, cells));
            if may_fall_again {
                let tile = self.ground.open(index);
                tile.unmoored.add(&(cells & tile.rigid.get()));
            }
        }
        // Shears can break pixels off a thin edge.
        for piece in self.ground.adrift(touched.into_keys()) {
            if self.is_speck(&piece) {
                self.detach(&piece, report);
            }
        }
        Ok(())
    }

    /// Liquid would find no way out from deep inside a merged fragment, so it starts from the top.
    /// `displaced` has the number and the pixel of each grain.
    fn raise_displaced(
        &mut self,
        mut displaced: Vec<(usize, [i32; 2])>,
        fragment: impl Iterator<Item = [i32; 2]>,
    ) {
        displaced.retain(|&(_, at)| self.ground.is_deep_in_rock(at));
        if displaced.is_empty() {
            return;
        }
        let mut tops = FxHashMap::<i32, i32>::default();
        for [x, y] in fragment {
            tops.entry(x).and_modify(|top| *top = y.min(*top)).or_insert(y);
        }
        for (grain, [x, _]) in displaced {
            self.flow.grains.flying[grain].raise_to(tops[&x]);
        }
    }
}
