//! The cylinders with which props block bodies, rays and paths.

use std::sync::Arc;

use terrane_base::grid::{Area, Rect, TileKey};
use terrane_base::jobs::is_sliced;
use terrane_base::{Cache, Result};
use terrane_gen::props::{PLOT_SIDE, Plot, PropId, PropKind, kind_bit};

use super::PropIndex;
use crate::sparse::{Changed, Subject};

/// The upright cylinder with which a prop blocks bodies and rays. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// Whose it is.
    pub prop: PropId,
    /// The middle of its base, on the ground.
    pub foot: [f64; 3],
    /// Above 0.
    pub radius: f64,
    /// From its base to its top.
    pub height: f64,
}

fn has_cylinder(kind: &PropKind) -> bool {
    kind.footprint > 0.0 && !kind.is_structure()
}

/// Drops the plots that a change reaches.
pub(super) fn invalidate(
    cache: &mut Cache<Plot, Arc<[Footprint]>>,
    changed: &Changed,
    spacing: f64,
) {
    /// Past this many plots, finding them costs more than starting afresh.
    const MOST_PLOTS: f64 = 4096.0;
    if !matches!(changed.subject, Subject::Ground | Subject::Volume(_)) {
        return;
    }
    let area = changed.rect.grown(1).area(spacing);
    if area.size().iter().map(|side| side / PLOT_SIDE).product::<f64>() > MOST_PLOTS {
        cache.clear();
    } else {
        Plot::covering(&area).for_each(|plot| cache.remove(&plot));
    }
}

impl PropIndex {
    /// The footprints of the props that stand on a plot.
    pub fn footprints_on(&self, plot: Plot) -> Result<Arc<[Footprint]>> {
        if let Some(footprints) = self.footprints.get(&self.ground.edits, &plot) {
            return Ok(footprints);
        }
        let (revision, kinds, mut props) = (self.ground.edits.revision(), self.kinds(), Vec::new());
        for kind in (0..kinds.len()).filter(|&kind| has_cylinder(&kinds[kind])) {
            self.props_on(plot, kind, &mut props)?;
        }
        let footprints: Arc<[Footprint]> = props
            .iter()
            .map(|prop| {
                let (kind, scale) = (&kinds[prop.kind], f64::from(prop.scale));
                Footprint {
                    prop: prop.id,
                    foot: prop.position,
                    radius: kind.footprint * scale,
                    height: kind.height * scale,
                }
            })
            .collect();
        let source = (revision, Rect::covering(&plot.area(), self.ground.spacing()));
        self.footprints.put(
            &self.ground.edits,
            source,
            plot,
            Arc::clone(&footprints),
            size_of_val(&*footprints),
        );
        Ok(footprints)
    }

    /// In work that can pause, places the props that have footprints on the plots of an area, so that
    /// `footprints_on` then takes little time.
    pub async fn plan_footprints(&self, area: &Area) -> Result<()> {
        if !is_sliced() || !self.places_solid_props() {
            return Ok(());
        }
        for plot in Vec::from_iter(Plot::covering(area)) {
            if self.footprints.get(&self.ground.edits, &plot).is_none() {
                for (number, kind) in self.kinds().iter().enumerate() {
                    if has_cylinder(kind) {
                        self.unedited.on_plot_in_steps(&self.ground.field, number, plot).await?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The footprints that stand on a finest tile. Each prop belongs to exactly one.
    pub(crate) fn footprints_of(&self, key: TileKey, area: &Area) -> Result<Vec<Footprint>> {
        let mut found = Vec::new();
        if self.largest_footprint().is_none() {
            return Ok(found);
        }
        let (extent, spacing) = (self.ground.extent(), self.ground.spacing());
        // A plot that only touches the tile's far edge holds its props only at the world's edge.
        let inner = [0, 1].map(|i| {
            if key.rect().max[i] >= extent.max[i] { area.max[i] } else { area.max[i].next_down() }
        });
        for plot in Plot::covering(&Area { min: area.min, max: inner }) {
            let stands_here = |footprint: &&Footprint| {
                let cell = extent.locate([footprint.foot[0], footprint.foot[2]], spacing);
                cell.is_some_and(|(cell, _)| TileKey::containing(cell, 0) == key)
            };
            found.extend(self.footprints_on(plot)?.iter().filter(stands_here));
        }
        Ok(found)
    }

    /// The greatest radius and height that a footprint can have; `None` if there can be none.
    pub fn largest_footprint(&self) -> Option<[f64; 2]> {
        let solid = self.kinds().iter().enumerate().filter(|(_, kind)| has_cylinder(kind));
        let sizes = solid.filter_map(|(number, kind)| {
            let scale = self.largest_scale(number)?;
            Some([kind.footprint, kind.height].map(|length| length * scale))
        });
        sizes.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])])
    }

    /// No prop of a kind is larger; `None` if there can be none.
    pub(crate) fn largest_scale(&self, kind: usize) -> Option<f64> {
        let placed = self.unedited.places(kind).then(|| self.unedited.largest_scale(kind).max(1.0));
        let added = self.plots().largest_added(self.kinds()[kind].tag).map(f64::from);
        // The margin covers the rounding of a scale to `f32`.
        Some(placed.into_iter().chain(added).reduce(f64::max)? * 1.001)
    }

    /// Like `plan_footprints`, for the buildings that are structures.
    pub(crate) async fn plan_buildings(&self, area: &Area) -> Result<()> {
        let near = area.overlap(&self.ground.reachable.area(self.ground.spacing()));
        for plot in Vec::from_iter(near.iter().filter(|_| is_sliced()).flat_map(Plot::covering)) {
            for number in 0..self.kinds().len() {
                if self.kinds()[number].is_structure() {
                    self.unedited.on_plot_in_steps(&self.ground.field, number, plot).await?;
                }
            }
        }
        Ok(())
    }

    /// Whether the recipe places any prop that has a footprint.
    pub fn places_solid_props(&self) -> bool {
        self.kinds()
            .iter()
            .enumerate()
            .any(|(number, kind)| kind.footprint > 0.0 && self.unedited.places(number))
    }

    /// The kinds that have a footprint, as in `Changed::kinds`.
    pub fn solid_kinds(&self) -> u128 {
        let solid = self.kinds().iter().filter(|kind| kind.footprint > 0.0);
        solid.fold(0, |kinds, kind| kinds | kind_bit(kind.tag))
    }
}
