//! A stage as a game writes it.

use std::fmt;
use std::sync::Arc;

use terrane_base::grid::Area;

type OnHeights = Arc<dyn Fn(&mut HeightGrid) + Send + Sync>;
type OnMaterials = Arc<dyn Fn(&mut MaterialGrid) + Send + Sync>;
type OnPoint = Arc<dyn Fn([f64; 2], u64) -> f32 + Send + Sync>;
pub(super) type Score = Arc<dyn Fn(&Candidate) -> f32 + Send + Sync>;

/// Code of the game's own that takes part in generating a world. Hand it over in
/// `OpenSettings::stages`, and name it in a `[[stage]]` of the recipe.
///
/// Each function is called from any thread, at any time, and any number of times for one place. What
/// it gives for a sample must depend on that sample alone, which `World::check_stages` tests. It
/// must not call into any world.
///
/// If one panics, gives NaN or breaks its bounds, all later work on that world's ground fails with
/// an error that says so.
#[derive(Clone)]
pub struct Stage {
    pub(super) name: String,
    pub(super) version: u32,
    /// In metres: the least and the most that it adds to a height.
    pub(super) moves: [f32; 2],
    pub(super) heights: Option<OnHeights>,
    pub(super) materials: Option<OnMaterials>,
    pub(super) fields: Vec<(String, OnPoint)>,
    pub(super) sites: Option<Score>,
    pub(super) props: Option<Score>,
}

impl Stage {
    /// A stage that does nothing yet. Raise its version whenever its results change. A game may hand
    /// over several versions of one stage, and each world takes the one that its recipe names.
    pub fn new(name: impl Into<String>, version: u32) -> Self {
        Self {
            name: name.into(),
            version,
            moves: [0.0; 2],
            heights: None,
            materials: None,
            fields: Vec::new(),
            sites: None,
            props: None,
        }
    }

    /// Changes heights. `moves` is the least and the most that it adds to any, in metres, such as
    /// `[-20.0, 150.0]`. Rays skip ground by these, so keep them tight.
    #[must_use]
    pub fn heights(
        self,
        moves: [f32; 2],
        change: impl Fn(&mut HeightGrid) + Send + Sync + 'static,
    ) -> Self {
        Self { moves, heights: Some(Arc::new(change)), ..self }
    }

    /// Changes the weights of materials, once the recipe's rules have laid them. Colours follow.
    #[must_use]
    pub fn materials(self, change: impl Fn(&mut MaterialGrid) + Send + Sync + 'static) -> Self {
        Self { materials: Some(Arc::new(change)), ..self }
    }

    /// Adds a field that the recipe's conditions can test. `value` gets `[x, z]` and the world's seed.
    #[must_use]
    pub fn field(
        mut self,
        name: impl Into<String>,
        value: impl Fn([f64; 2], u64) -> f32 + Send + Sync + 'static,
    ) -> Self {
        self.fields.push((name.into(), Arc::new(value)));
        self
    }

    /// Scores each place that suits a site. 0 is a veto, 1 changes nothing, and more draws the site
    /// there from the other places that it could take.
    #[must_use]
    pub fn sites(self, score: impl Fn(&Candidate) -> f32 + Send + Sync + 'static) -> Self {
        Self { sites: Some(Arc::new(score)), ..self }
    }

    /// Gives the chance that each of the recipe's props stays. 0 is a veto, and 1 or more keeps it.
    #[must_use]
    pub fn props(self, score: impl Fn(&Candidate) -> f32 + Send + Sync + 'static) -> Self {
        Self { props: Some(Arc::new(score)), ..self }
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = out.debug_struct("Stage");
        shown.field("name", &self.name).field("version", &self.version).finish_non_exhaustive()
    }
}

/// Where the samples of a grid are: at each crossing of a column and a row, row by row.
///
/// Columns and rows may be any distance apart, and may repeat, so a sample's neighbours mean nothing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Places<'a> {
    /// The x of each column, in metres, from west to east.
    pub xs: &'a [f64],
    /// The z of each row, from north to south.
    pub zs: &'a [f64],
    /// The world's.
    pub seed: u64,
}

impl<'a> Places<'a> {
    /// The `[x, z]` of each sample.
    pub fn points(self) -> impl Iterator<Item = [f64; 2]> + 'a {
        self.zs.iter().flat_map(move |&z| self.xs.iter().map(move |&x| [x, z]))
    }

    /// Around them all, so that a stage can return at once from a grid that it does not touch.
    pub fn area(self) -> Area {
        let [xs, zs] = [self.xs, self.zs];
        Area { min: [xs[0], zs[0]], max: [xs[xs.len() - 1], zs[zs.len() - 1]] }
    }

    pub(super) fn point(self, at: usize) -> [f64; 2] {
        [self.xs[at % self.xs.len()], self.zs[at / self.xs.len()]]
    }
}

/// Heights for a stage to change. Each list has a value for each of the `places`.
#[derive(Debug)]
#[non_exhaustive]
pub struct HeightGrid<'a> {
    /// Where the samples are.
    pub places: Places<'a>,
    /// In metres, as the stages before this one left them.
    pub heights: &'a mut [f32],
    /// In metres from a river, a lake or the sea, up to 500. Before the water's stages it is good to
    /// some tens of metres.
    pub water_distances: &'a [f32],
}

/// Materials for a stage to change.
#[derive(Debug)]
#[non_exhaustive]
pub struct MaterialGrid<'a> {
    /// Where the samples are.
    pub places: Places<'a>,
    /// The finished height of each, in metres.
    pub heights: &'a [f32],
    /// The names of the world's materials, by number.
    pub names: &'a [String],
    /// The first material's weight at each sample, then the second's, and so on. None may be below 0,
    /// and each sample needs some. Afterwards they are scaled to sum to one.
    pub weights: &'a mut [f32],
}

impl MaterialGrid<'_> {
    /// The number of the material with this name.
    pub fn material(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    /// Lays a material over a `share`, from 0 to 1, of what one sample has.
    pub fn paint(&mut self, sample: usize, material: usize, share: f32) {
        let count = self.heights.len();
        self.weights[sample..].iter_mut().step_by(count).for_each(|own| *own *= 1.0 - share);
        self.weights[material * count + sample] += share;
    }
}

/// A site or a prop that the recipe would place.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Candidate<'a> {
    /// The name of its kind.
    pub kind: &'a str,
    /// On the ground, in metres.
    pub position: [f64; 3],
    /// The world's.
    pub seed: u64,
}
