//! Trees, rocks and grass. Where they stand depends only on the recipe and the unedited field.

mod buildings;
mod changes;
mod default_rules;
mod id;
mod kind;
mod masonry;
mod model;
mod painted;
mod rule;
mod scatter;
mod survey;
mod thin;

use std::sync::{Arc, Mutex};

use terrane_base::grid::Rect;
use terrane_base::jobs::{finish, lock, pause};
use terrane_base::noise::hash::Seed;
use terrane_base::{Cache, Result};
use terrane_recipe::Recipe;

use self::buildings::Buildings;
use self::scatter::Scatterer;
use crate::field::Field;

pub use self::changes::{Added, NewProp, PlotChanges, PlotEdit, kind_bit};
pub use self::id::{PLOT_SIDE, Plot, PropId};
pub use self::kind::PropKind;
pub use self::model::PropMesh;
pub use crate::habitat::Habitat;

/// Memory for the plots that were asked for last.
const CACHE_BYTES: usize = 16 << 20;

/// One tree, rock or tuft.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prop {
    /// Its name for good.
    pub id: PropId,
    /// Its place in `World::prop_kinds`.
    pub kind: usize,
    /// Its foot, on the ground, in metres.
    pub position: [f64; 3],
    /// Multiplies its kind's height and footprint.
    pub scale: f32,
    /// A unit quaternion, as `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// Which of its kind's shapes it has, from 0.
    pub variant: u32,
}

impl Prop {
    #[doc(hidden)]
    pub fn from_parts(
        id: PropId,
        kind: usize,
        position: [f64; 3],
        scale: f32,
        rotation: [f32; 4],
        variant: u32,
    ) -> Self {
        Self { id, kind, position, scale, rotation, variant }
    }

    /// Where it stands, as `[x, z]`.
    pub fn on_map(&self) -> [f64; 2] {
        [self.position[0], self.position[2]]
    }
}

/// By the number of a kind, and a plot.
type PlotCache = Cache<(usize, Plot), Arc<[Prop]>>;

/// The props that a recipe makes.
pub struct Props {
    /// Sorted by name. Kinds are numbered in this order.
    pub kinds: Vec<PropKind>,
    scatterers: Vec<Scatterer>,
    buildings: Buildings,
    cache: Mutex<PlotCache>,
}

impl Props {
    pub fn new(recipe: &Recipe, field: &Field) -> Self {
        let kinds = PropKind::all(recipe, &field.rasters.art);
        let default_rules = default_rules::rules(recipe, field);
        let scatterers =
            kinds.iter().map(|kind| Scatterer::new(recipe, field, kind, &default_rules)).collect();
        let buildings = Buildings::new(recipe, &kinds);
        Self { kinds, scatterers, buildings, cache: Mutex::new(Cache::new(CACHE_BYTES)) }
    }

    /// The number of the kind that an id names.
    pub fn kind_of(&self, id: PropId) -> Option<usize> {
        self.kinds.iter().position(|kind| kind.tag == id.kind)
    }

    /// Whether the recipe may place any of this kind.
    pub fn places(&self, kind: usize) -> bool {
        !self.scatterers[kind].is_idle() || self.buildings.most(kind) > 0
    }

    /// The work of placing a kind on one plot, in samples of the field.
    pub fn cost(&self, field: &Field, kind: usize) -> f64 {
        self.scatterers[kind].cost(field)
    }

    /// About the most props of a kind that the recipe can put on one plot.
    pub fn most_on_a_plot(&self, kind: usize) -> f64 {
        self.scatterers[kind].candidates() + f64::from(self.buildings.most(kind))
    }

    /// The greatest scale that the recipe gives a prop of this kind.
    pub fn largest_scale(&self, kind: usize) -> f64 {
        self.scatterers[kind].rule_scales().fold(self.kinds[kind].scale[1], f64::max)
    }

    /// Whether its rules read more of a habitat than [`Habitat::plain`] gives.
    pub fn has_conditions(&self, kind: usize) -> bool {
        self.scatterers[kind].has_conditions()
    }

    /// Props of a kind per square metre, at a point.
    pub fn density(&self, field: &Field, kind: usize, point: [f64; 2], ground: &Habitat) -> f64 {
        let density = self.scatterers[kind].density(field, point, ground);
        let position = [point[0], ground.height, point[1]];
        if density > 0.0 { density * self.chance(field, kind, position) } else { 0.0 }
    }

    /// That the game's stages let a prop stay.
    fn chance(&self, field: &Field, kind: usize, position: [f64; 3]) -> f64 {
        field.game.score_prop(&self.kinds[kind].name, position).min(1.0).into()
    }

    /// The recipe's props of one kind on one plot, sorted by id, with their feet on the unedited
    /// ground.
    pub fn on_plot(&self, field: &Field, kind: usize, plot: Plot) -> Result<Arc<[Prop]>> {
        finish(self.on_plot_in_steps(field, kind, plot))
    }

    /// The same, but it can pause.
    pub async fn on_plot_in_steps(
        &self,
        field: &Field,
        kind: usize,
        plot: Plot,
    ) -> Result<Arc<[Prop]>> {
        if !self.places(kind) {
            return Ok(Arc::default());
        }
        let known = lock(&self.cache).get(&(kind, plot));
        match known {
            Some(props) => Ok(props),
            // Boxed, so that finding a plot in the cache does not set up the state for placing one.
            None => Box::pin(self.place(field, kind, plot)).await,
        }
    }

    async fn place(&self, field: &Field, kind: usize, plot: Plot) -> Result<Arc<[Prop]>> {
        let near = plot.area().grown(self.scatterers[kind].reach());
        field.plan(&Rect::covering(&near, field.spacing).grown(1)).await;
        let mut props = self.buildings.place(field, &self.kinds[kind], kind, plot).await?;
        if !self.scatterers[kind].is_idle() {
            props.extend(self.scatterers[kind].place(field, &self.kinds[kind], kind, plot).await?);
        }
        props.sort_by_key(|prop| prop.id);
        // Two layers may paint the same dot.
        props.dedup_by_key(|prop| prop.id);
        props.retain(|prop| {
            let (bits, chance) = (prop.id.to_bits(), self.chance(field, kind, prop.position));
            chance == 1.0 || Seed((bits >> 64) as u64).with(bits as u64).unit_pair()[0] < chance
        });
        field.check()?;
        let props: Arc<[Prop]> = props.into();
        lock(&self.cache).put((kind, plot), Arc::clone(&props), size_of_val(&*props));
        pause().await;
        Ok(props)
    }
}
