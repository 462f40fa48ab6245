//! From the model, in which a country has the same size at any scale, to the world.

use terrane_base::grid::Rect;

use super::warp::FURTHEST;
use crate::stages::sea::Sea;

/// The side of the coarsest cell of the network, in model metres. Each level halves it.
pub(super) const TOP_CELL: f64 = 4096.0;
/// In metres: about how far apart the nodes of the relief are, whatever the scale.
const RELIEF_CELL: f64 = 32.0;
/// In steps. The default view is 8192 of them deep, so this bounds its plans.
const FINEST_RELIEF_CELL: f64 = 16.0;
/// In metres. Half of it would give tighter switchbacks, at four times the work.
const ROAD_CELL: f64 = 32.0;
/// Summits are rounded off above this share of the ceiling.
const SHOULDER: f32 = 0.84;

#[derive(Clone, Copy)]
pub(super) struct Units {
    /// The level of the network that the ground is made from. Its cells are two of the relief's.
    pub finest: u8,
    /// Steps between the nodes of the relief.
    pub cell: i64,
    /// The most that the warp moves a node, in the finest network's cells.
    pub drift: usize,
    /// Metres to a step.
    pub spacing: f64,
    /// Metres to a model metre.
    pub scale: f32,
    /// In model metres above the sea. No ground reaches it.
    pub ceiling: f32,
    pub sea: Sea,
}

impl Units {
    /// Widths are scaled to within 3%, so that a cell is a whole number of steps.
    pub fn of_country(scale: f64, ceiling: f64, spacing: f64, sea: Sea) -> Self {
        let wanted = RELIEF_CELL.max(FINEST_RELIEF_CELL * spacing);
        let cell = |level: u8| TOP_CELL * scale / f64::from(2_u32 << level);
        let finest = (2..16).find(|&level| cell(level) < 1.42 * wanted).unwrap_or(16);
        let cell = (cell(finest) / spacing).round() as i64;
        let drift = (f64::from(FURTHEST) * f64::from(1_u32 << finest) / TOP_CELL).ceil() as usize;
        Self { finest, cell, drift, spacing, scale: scale as f32, ceiling: ceiling as f32, sea }
    }

    /// For elevation data, whose pixels are `pixel` steps apart.
    pub fn of_survey(extent: &Rect, pixel: f64, spacing: f64, sea: Sea) -> Self {
        /// Along the longer side. The network then takes about 30 MB.
        const MOST_CELLS: f64 = 1536.0;
        /// In metres.
        const FINEST_CELL: f64 = 24.0;
        let longest = extent.cells()[0].max(extent.cells()[1]) as f64;
        let steps =
            (longest / MOST_CELLS).max(FINEST_CELL / spacing).max(pixel.min(100.0 / spacing));
        let cell = ((steps / 2.0).ceil() as i64).max(4);
        Self { finest: 0, cell, drift: 0, spacing, scale: 1.0, ceiling: 1e9, sea }
    }

    /// In steps: how far a river may lie outside the tile that its piece starts in.
    pub fn stray(&self) -> i64 {
        /// In cells: a link, and a meander.
        const REACH: i64 = 5;
        2 * (REACH + self.drift as i64) * self.cell
    }

    /// In metres from the water's edge: how far a bank or a shore is sure to hold it.
    pub fn bank_width(&self) -> f32 {
        1.0 + 1.5 * self.spacing as f32
    }

    /// In metres from the water's edge: how far a river and a lake are measured.
    pub fn river_reach(&self) -> f32 {
        self.bank_width() + self.cell_metres().max(24.0)
    }

    pub fn shore_reach(&self) -> f32 {
        1.1 * self.cell_metres()
    }

    /// Enough steps to span a length.
    pub fn steps(&self, metres: f32) -> i64 {
        (f64::from(metres) / self.spacing) as i64 + 1
    }

    /// In steps: between the nodes that roads are routed over.
    pub fn road_cell(&self) -> i64 {
        ((ROAD_CELL / self.spacing).round() as i64).max(6)
    }

    /// In steps: the side of the tiles that sites and roads are looked up in.
    pub fn index_side(&self) -> i64 {
        32 * self.road_cell()
    }

    /// The steps of one of those.
    pub fn index_rect(&self, tile: [i64; 2]) -> Rect {
        let min = tile.map(|c| c * self.index_side());
        Rect { min, max: min.map(|c| c + self.index_side() - 1) }
    }

    /// Between the nodes of the relief.
    pub fn cell_metres(&self) -> f32 {
        (self.cell as f64 * self.spacing) as f32
    }

    /// Metres to a model metre on the map.
    pub fn map_scale(&self) -> f64 {
        self.cell as f64 * self.spacing * f64::from(2_u32 << self.finest) / TOP_CELL
    }

    /// It never turns a rise into a fall, so drainage survives it.
    #[inline]
    pub fn height(&self, model: f32) -> f32 {
        let (start, room) = (SHOULDER * self.ceiling, (1.0 - SHOULDER) * self.ceiling);
        let over = (model - start) / room;
        let eased = if over > 0.0 { start + room * over / (1.0 + over) } else { model };
        self.sea.level + self.scale * eased
    }

    /// The level of water that the network has at this height.
    pub fn water_level(&self, model: f32) -> f32 {
        self.sea.ease(self.height(model.max(0.0))).max(self.sea.level)
    }
}
