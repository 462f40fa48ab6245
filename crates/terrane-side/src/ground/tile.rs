//! The pixels of one 64 × 64 tile.

use std::sync::OnceLock;

use terrane_base::grid::bits::{BIT_SIDE, BitTile, Bits, runs};

use super::pieces::Part;
use crate::types::{Material, Phase, Pixel};

pub(crate) type ColourRows = [[[u8; 4]; BIT_SIDE]; BIT_SIDE];

/// Colours mean nothing where the tile has no material.
#[derive(Clone)]
pub(crate) enum Colours {
    Same([u8; 4]),
    Varied(Box<ColourRows>),
}

impl Default for Colours {
    fn default() -> Self {
        Self::Same([0; 4])
    }
}

impl Colours {
    #[inline]
    pub fn get(&self, [x, y]: [usize; 2]) -> [u8; 4] {
        match self {
            Self::Same(colour) => *colour,
            Self::Varied(rows) => rows[y][x],
        }
    }

    #[inline]
    pub fn rows_mut(&mut self) -> &mut ColourRows {
        if let Self::Same(colour) = *self {
            *self = Self::Varied(Box::new([[colour; BIT_SIDE]; BIT_SIDE]));
        }
        match self {
            Self::Varied(rows) => rows,
            Self::Same(_) => unreachable!("just made varied"),
        }
    }

    /// The one colour that all of `cells` have, if there is one.
    pub fn shared_by(&self, cells: &BitTile) -> Option<[u8; 4]> {
        let first = cells.cells().next().map_or([0; 4], |cell| self.get(cell));
        let Self::Varied(rows) = self else { return Some(first) };
        let is_same = |(row, &cells): (&[[u8; 4]; BIT_SIDE], &u64)| {
            runs(cells).all(|run| row[run].iter().all(|&colour| colour == first))
        };
        rows.iter().zip(&cells.0).all(is_same).then_some(first)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Tile {
    pub rigid: Bits,
    pub powder: Bits,
    pub liquid: Bits,
    /// The pixels of each material that is present, by rising number.
    pub by_material: Vec<(u8, Bits)>,
    /// Rigid pixels that were cut loose or merged. A piece made only of these is ready to fall.
    pub unsupported: Bits,
    /// Liquid that has moved in the step that is running.
    pub falling: Bits,
    pub colours: Colours,
    /// The connected parts of `rigid`, found when first needed.
    pub parts: OnceLock<Box<[Part]>>,
    pub hash: OnceLock<u64>,
    /// Whether it is being changed, and is in `Ground::opened`.
    pub is_open: bool,
}

impl Tile {
    #[inline]
    pub fn solid(&self) -> BitTile {
        self.rigid.get() | self.powder.get()
    }

    #[inline]
    pub fn solid_row(&self, y: usize) -> u64 {
        self.rigid.get().0[y] | self.powder.get().0[y]
    }

    pub fn solid_edge(&self, side: usize) -> u64 {
        let edge = |bits: &Bits| match bits {
            Bits::Empty => 0,
            Bits::Full => u64::MAX,
            Bits::Mixed(bits) => bits.edge(side),
        };
        edge(&self.rigid) | edge(&self.powder)
    }

    pub fn loose(&self) -> BitTile {
        self.powder.get() | self.liquid.get()
    }

    pub fn has_loose(&self) -> bool {
        !self.powder.is_empty() || !self.liquid.is_empty()
    }

    #[inline]
    pub fn occupied(&self) -> BitTile {
        BitTile::from_rows(|y| self.occupied_row(y))
    }

    #[inline]
    pub fn occupied_row(&self, y: usize) -> u64 {
        self.solid_row(y) | self.liquid.get().0[y]
    }

    pub fn indestructible(&self, materials: &[Material]) -> BitTile {
        let present =
            self.by_material.iter().filter(|(n, _)| materials[usize::from(*n)].indestructible);
        present.fold(BitTile::EMPTY, |all, (_, bits)| &all | bits.get())
    }

    pub fn pixel(&self, cell: [usize; 2]) -> Option<Pixel> {
        let (material, _) = self.by_material.iter().find(|(_, bits)| bits.get().get(cell))?;
        Some(Pixel { material: *material, colour: self.colours.get(cell) })
    }

    /// The bits of a material, and those of its phase.
    fn planes(&mut self, material: u8, materials: &[Material]) -> [&mut Bits; 2] {
        let place = self.by_material.partition_point(|(number, _)| *number < material);
        if self.by_material.get(place).is_none_or(|(number, _)| *number != material) {
            self.by_material.insert(place, (material, Bits::Empty));
        }
        let phase = match materials[usize::from(material)].phase {
            Phase::Rigid => &mut self.rigid,
            Phase::Powder => &mut self.powder,
            Phase::Liquid => &mut self.liquid,
        };
        [&mut self.by_material[place].1, phase]
    }

    /// Gives empty `cells` a material, leaving their colours to the caller.
    pub fn add(&mut self, cells: &BitTile, material: u8, materials: &[Material]) {
        self.planes(material, materials).into_iter().for_each(|bits| bits.add(cells));
    }

    /// Colours `cells`, which are about to be given a material.
    pub fn paint(&mut self, cells: &BitTile, colour: impl Fn([usize; 2]) -> [u8; 4]) {
        if let Some(first) = cells.cells().next().filter(|_| self.by_material.is_empty()) {
            self.colours = Colours::Same(colour(first));
        }
        for [x, y] in cells.cells() {
            let colour = colour([x, y]);
            if self.colours.get([x, y]) != colour {
                self.colours.rows_mut()[y][x] = colour;
            }
        }
    }

    pub fn remove(&mut self, cells: &BitTile) {
        self.all_bits().for_each(|bits| bits.remove(cells));
    }

    /// The cell must be empty.
    pub fn put(&mut self, [x, y]: [usize; 2], pixel: Pixel, materials: &[Material]) {
        if self.by_material.is_empty() {
            self.colours = Colours::Same(pixel.colour);
        } else if self.colours.get([x, y]) != pixel.colour {
            self.colours.rows_mut()[y][x] = pixel.colour;
        }
        for bits in self.planes(pixel.material, materials) {
            bits.get_mut().0[y] |= 1 << x;
        }
    }

    pub fn take(&mut self, [x, y]: [usize; 2]) -> Option<Pixel> {
        let pixel = self.pixel([x, y])?;
        for bits in self.all_bits().filter(|bits| bits.get().get([x, y])) {
            bits.get_mut().0[y] &= !(1 << x);
        }
        Some(pixel)
    }

    fn all_bits(&mut self) -> impl Iterator<Item = &mut Bits> {
        let phases = [&mut self.rigid, &mut self.powder, &mut self.liquid, &mut self.unsupported];
        phases.into_iter().chain(self.by_material.iter_mut().map(|(_, bits)| bits))
    }

    /// Frees what has become uniform. Afterwards a tile with no `by_material` is empty.
    pub fn compact(&mut self) {
        self.all_bits().for_each(Bits::compact);
        self.by_material.retain(|(_, bits)| !bits.is_empty());
        self.falling = Bits::Empty;
    }

    /// Like `compact`, for a tile that was just built.
    pub fn finished(mut self) -> Option<Box<Self>> {
        self.compact();
        if let Some(colour) = self.colours.shared_by(&self.occupied()) {
            self.colours = Colours::Same(colour);
        }
        (!self.by_material.is_empty()).then(|| Box::new(self))
    }
}
