//! The props as they are now: the recipe's, on the edited ground, less the removed and with the added.

mod estimate;
mod footprints;

use std::sync::{Arc, Mutex};

use terrane_base::grid::{Area, Rect, check_position, triangle};
use terrane_base::jobs::lock;
use terrane_base::{Error, Result};
use terrane_gen::caves::MOUTH_CLEARING;
use terrane_gen::props::{Added, Habitat, PLOT_SIDE, Plot, Prop, PropId, PropKind, Props};
use terrane_recipe::{Recipe, suggest};

use crate::ground::{EditedCache, Patch, Sampler};
use crate::sparse::Table;
use crate::sparse::kinds::ground::{Reader, SampleEdit};
use crate::sparse::kinds::props::{PropEdits, plot_count};
use crate::volume::VolumeIndex;

pub use self::footprints::Footprint;

/// A square of 32.8 km.
const MAX_PLOTS: f64 = 513.0 * 513.0;
/// 640 MB of results, which are held twice for a moment.
const MAX_PROPS: usize = 8_000_000;
/// In metres.
const MAX_REACH: f64 = 10_000.0;

pub struct PropIndex {
    ground: Arc<Sampler>,
    volumes: Arc<VolumeIndex>,
    unedited: Props,
    footprints: EditedCache<Plot, Arc<[Footprint]>>,
}

impl PropIndex {
    /// It takes the part of `cap_bytes` that the sampler leaves.
    pub(crate) fn new(
        recipe: &Recipe,
        ground: Arc<Sampler>,
        volumes: Arc<VolumeIndex>,
        cap_bytes: usize,
    ) -> Self {
        let footprints = EditedCache::new(cap_bytes / 64 * 11, footprints::invalidate);
        Self { unedited: Props::new(recipe, &ground.field), ground, volumes, footprints }
    }

    pub(crate) fn kinds(&self) -> &[PropKind] {
        &self.unedited.kinds
    }

    pub(crate) fn plots(&self) -> &Table<PropEdits> {
        self.ground.edits.table()
    }

    pub(crate) fn cached_bytes(&self) -> usize {
        self.footprints.bytes()
    }

    /// See `World::props`.
    pub(crate) fn props(&self, area: Area, kind: Option<&str>) -> Result<Vec<Prop>> {
        area.check()?;
        let kinds: Vec<_> =
            self.kinds_named(kind)?.filter(|&kind| self.may_have_props(kind)).collect();
        let Some(area) = self.ground.bounds().map_or(Some(area), |bounds| area.overlap(&bounds))
        else {
            return Ok(Vec::new());
        };
        let too_many = |what| Error::limit(format!("{what}; take a smaller area at a time"));
        if plot_count(&area) > MAX_PLOTS {
            return Err(too_many("the area is past the limit of 32 km square for props"));
        }
        if kinds.is_empty() {
            return Ok(Vec::new());
        }
        let plots = Vec::from_iter(Plot::covering(&area));
        let is_crowded = "the area holds more than the limit of 8 million props";
        if self.is_far_too_crowded(&plots, &area, &kinds, MAX_PROPS)? {
            return Err(too_many(is_crowded));
        }
        let mut plots = Vec::from_iter(plots.into_iter().map(|plot| (plot, Ok(Vec::new()))));
        let found = Mutex::new(0);
        self.ground.runtime.for_each(plots.chunks_mut(8), |plots| {
            for (plot, out) in plots.iter_mut().take_while(|_| *lock(&found) <= MAX_PROPS) {
                let mut props = Vec::new();
                let read = kinds.iter().try_for_each(|&kind| {
                    self.props_where(*plot, kind, |at| area.contains(at), &mut props)
                });
                props.shrink_to_fit();
                *lock(&found) += props.len();
                *out = read.map(|()| props);
            }
        });
        if *lock(&found) > MAX_PROPS {
            return Err(too_many(is_crowded));
        }
        let mut all = Vec::with_capacity(*lock(&found));
        for (_, props) in plots {
            all.extend(props?);
        }
        Ok(all)
    }

    /// See `World::nearest_prop`.
    pub(crate) fn nearest_prop(
        &self,
        point: [f64; 2],
        reach: f64,
        kind: Option<&str>,
    ) -> Result<Option<Prop>> {
        check_position(&point)?;
        if !(0.0..=MAX_REACH).contains(&reach) {
            return Err(Error::argument(format!("the reach is {reach}; use 0 to {MAX_REACH} m")));
        }
        let (kinds, home) = (self.kinds_named(kind)?, Plot::containing(point));
        let (mut best, mut least, mut props) = (None, reach * reach, Vec::new());
        // Rings of plots, outwards, until none can hold a nearer prop.
        for ring in 0..=(reach / PLOT_SIDE) as i32 + 1 {
            if f64::from(ring - 1) * PLOT_SIDE > least.sqrt() {
                break;
            }
            for south in -ring..=ring {
                let step = if south.abs() == ring { 1 } else { 2 * ring as usize };
                for east in (-ring..=ring).step_by(step) {
                    let plot = Plot { x: home.x + east, z: home.z + south };
                    if plot.area().distance_squared(point) <= least {
                        let is_near = |at| Area::around(at, 0.0).distance_squared(point) <= least;
                        kinds.clone().try_for_each(|kind| {
                            self.props_where(plot, kind, is_near, &mut props)
                        })?;
                    }
                    for prop in props.drain(..) {
                        let squared = Area::around(prop.on_map(), 0.0).distance_squared(point);
                        if squared <= least {
                            (best, least) = (Some(prop), squared);
                        }
                    }
                }
            }
        }
        Ok(best)
    }

    /// See `World::prop`.
    pub(crate) fn prop(&self, id: PropId) -> Result<Option<Prop>> {
        let mut props = Vec::new();
        if let (Some(kind), Ok(())) =
            (self.unedited.kind_of(id), check_position(&id.plot.area().min))
        {
            if id.is_added() {
                let added = self.plots().plot(id.plot).and_then(|plot| plot.find(id).copied());
                return added.map_or(Ok(None), |added| self.stand(&added, kind));
            }
            self.props_on(id.plot, kind, &mut props)?;
        }
        Ok(props.into_iter().find(|prop| prop.id == id))
    }

    /// About how many props of a kind the recipe puts on a square metre, at each sample of `patch`.
    ///
    /// It places none, so it suits maps and far ground, where they are too many to list.
    pub fn prop_density(&self, patch: &Patch, kind: &str) -> Result<Vec<f32>> {
        let (kind, width) = (self.kind_named(kind)?, patch.size[0].max(1));
        let mut densities = vec![0.0; patch.heights.len()];
        if self.unedited.has_conditions(kind) {
            let at = |point, ground: &Habitat| {
                self.unedited.density(&self.ground.field, kind, point, ground)
            };
            self.ground.map_habitats(patch, &mut densities, at)?;
        } else if self.unedited.places(kind) {
            self.ground.runtime.for_each(densities.chunks_mut(width).enumerate(), |(row, line)| {
                for (column, density) in line.iter_mut().enumerate() {
                    let (at, steps) = (row * width + column, [column as f64, row as f64]);
                    let point = [0, 1].map(|i| patch.area.min[i] + steps[i] * patch.step);
                    let (height, up) = (patch.heights[at].into(), patch.normals[at][1].into());
                    if patch.water_depths.get(at).is_some_and(|&depth| depth > 0.0) {
                        continue;
                    }
                    let ground = Habitat::plain(patch.biomes[at].into(), height, up);
                    *density =
                        self.unedited.density(&self.ground.field, kind, point, &ground) as f32;
                }
            });
        }
        self.ground.field.check().map(|()| densities)
    }

    /// The same at one point.
    pub fn density_at(&self, kind: usize, point: [f64; 2], ground: &Habitat) -> f64 {
        self.unedited.density(&self.ground.field, kind, point, ground)
    }

    /// Appends the props of one kind on one plot, as they now are.
    pub fn props_on(&self, plot: Plot, kind: usize, out: &mut Vec<Prop>) -> Result<()> {
        self.props_where(plot, kind, |_| true, out)
    }

    /// The same, but it can pause.
    pub(crate) async fn props_in_steps(
        &self,
        plot: Plot,
        kind: usize,
        out: &mut Vec<Prop>,
    ) -> Result<()> {
        self.unedited.on_plot_in_steps(&self.ground.field, kind, plot).await?;
        self.ground.field.plan_caves(&plot.area()).await;
        self.props_on(plot, kind, out)
    }

    /// Those of them whose `[x, z]` is wanted. The others cost next to nothing.
    ///
    /// Every prop that the world gives out gets the height of its foot here, or in `stand`.
    fn props_where(
        &self,
        plot: Plot,
        kind: usize,
        is_wanted: impl Fn([f64; 2]) -> bool,
        out: &mut Vec<Prop>,
    ) -> Result<()> {
        let unedited = self.unedited.on_plot(&self.ground.field, kind, plot)?;
        let (changes, first) = (self.plots().plot(plot).unwrap_or_default(), out.len());
        out.extend(
            unedited.iter().filter(|prop| is_wanted(prop.on_map()) && !changes.is_removed(prop.id)),
        );
        if out.len() > first
            && self
                .ground
                .tiles()
                .offset_bounds(&Rect::covering(&plot.area(), self.ground.spacing()))
                .is_some()
        {
            let (mut reader, mut kept) = (Reader::new(&self.ground.edits, None), first);
            for at in first..out.len() {
                let mut prop = out[at];
                let Some((cell, within)) =
                    self.ground.extent().locate(prop.on_map(), self.ground.spacing())
                else {
                    continue;
                };
                let edits = reader.corners(cell)?;
                prop.position[1] += triangle::interpolate(
                    edits.map(|edit| SampleEdit::metres(edit.offset) as f32),
                    within,
                );
                out[kept] = prop;
                kept += usize::from(!edits[0].hole);
            }
            out.truncate(kept);
        }
        if out.len() > first {
            for [x, z] in self.ground.field.cave_mouths(&plot.area()) {
                let is_in_the_way = |prop: &mut Prop| {
                    let footprint = self.kinds()[kind].footprint * f64::from(prop.scale);
                    let reach = (MOUTH_CLEARING + footprint).min(20.0);
                    Area::around([x, z], 0.0).distance_squared(prop.on_map()) < reach * reach
                };
                out.extract_if(first.., is_in_the_way).for_each(drop);
            }
        }
        if out.len() > first && self.volumes.may_open(&plot.area()) {
            for prop in out.split_off(first) {
                out.extend((!self.volumes.has_lost_ground(prop.on_map())?).then_some(prop));
            }
        }
        let tag = self.kinds()[kind].tag;
        for added in
            changes.added.iter().filter(|added| added.id.kind == tag && is_wanted(added.point))
        {
            out.extend(self.stand(added, kind)?);
        }
        Ok(())
    }

    /// An added prop on the ground as it now is, if that is there.
    fn stand(&self, added: &Added, kind: usize) -> Result<Option<Prop>> {
        let &Added { id, point: [x, z], scale, rotation, variant } = added;
        let variant = variant % self.kinds()[kind].variants;
        let stand = |y| Prop::from_parts(id, kind, [x, y, z], scale, rotation, variant);
        Ok(self.footing([x, z])?.map(stand))
    }

    /// The height of the ground that a prop would stand on; `None` over a hole, or where a volume has taken it.
    pub(crate) fn footing(&self, point: [f64; 2]) -> Result<Option<f64>> {
        let Some(height) = self.ground.height(point)? else { return Ok(None) };
        let is_lost = self.volumes.may_open(&Area::around(point, 0.0))
            && self.volumes.has_lost_ground(point)?;
        Ok((!is_lost).then_some(height))
    }

    /// The work of placing a kind on one plot, in samples of the field.
    pub(crate) fn prop_cost(&self, kind: usize) -> f64 {
        self.unedited.cost(&self.ground.field, kind)
    }

    /// Whether there may be any prop of this kind.
    pub fn may_have_props(&self, kind: usize) -> bool {
        self.unedited.places(kind) || self.plots().largest_added(self.kinds()[kind].tag).is_some()
    }

    pub fn kind_named(&self, name: &str) -> Result<usize> {
        Ok(self.kinds_named(Some(name))?.start)
    }

    /// The numbers of one kind, or of all.
    fn kinds_named(&self, name: Option<&str>) -> Result<std::ops::Range<usize>> {
        let (kinds, Some(name)) = (self.kinds(), name) else {
            return Ok(0..self.kinds().len());
        };
        let found = kinds.iter().position(|kind| kind.name == name);
        found.map(|kind| kind..kind + 1).ok_or_else(|| {
            let names: Vec<&str> = kinds.iter().map(|kind| kind.name.as_str()).collect();
            Error::argument(format!("there is no prop `{name}`; {}", suggest(name, &names)))
        })
    }
}
