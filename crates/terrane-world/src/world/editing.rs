//! Applying, undoing and sharing edits.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use terrane_base::grid::{Area, Axes, Rect};
use terrane_base::jobs::{lanes, lock};
use terrane_base::{Error, ErrorKind, Result};
use terrane_gen::field::{Samples, Scratch};
use terrane_gen::props::{Plot, PlotEdit, Prop, PropId};

use super::World;
use crate::edit::{Brush, Changed, Delta, Edit, Mark, Region, Window};

/// In metres. Every prop that goes is listed, so this bounds an edit in a world of wide spacing.
const MAX_BLAST_SIDE: f64 = 4096.0;

/// What an edit did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EditReport {
    /// Holds every triangle and prop that changed; `None` if nothing did.
    pub area: Option<Area>,
    /// Cubic metres of ground that it piled up.
    pub volume_added: f64,
    /// Cubic metres of ground that it dug away.
    pub volume_removed: f64,
    /// The props that it took away, as they stood.
    pub props_removed: Vec<Prop>,
    /// The prop that it added or brought back.
    pub prop_added: Option<PropId>,
}

/// What an edit does to the props of each plot.
type Plots = BTreeMap<Plot, PlotEdit>;

impl World {
    /// Changes the world, loaded or not. Queries see it at once, and streams at their next updates.
    ///
    /// An edit that fails changes nothing. The limit on a radius is 1024 spacings.
    pub fn apply(&self, edit: impl Borrow<Edit>) -> Result<EditReport> {
        self.commit(edit.borrow(), true)
    }

    /// For what happens in the world by itself, which a player should not have to undo.
    #[doc(hidden)]
    pub fn apply_without_undo(&self, edit: Edit) -> Result<EditReport> {
        self.commit(&edit, false)
    }

    fn commit(&self, edit: &Edit, can_be_undone: bool) -> Result<EditReport> {
        let brush = Brush::new(edit, self.spacing())?;
        // Holding the history lets one edit in at a time.
        let mut history = lock(&self.0.history);
        let (mut report, mut plots) = (EditReport::default(), Plots::new());
        let window = match &brush {
            Some(brush) => {
                self.find_blasted(brush, &mut report.props_removed)?;
                self.brush_ground(brush, &mut report)?
            }
            None => self.change_prop(edit, &mut plots, &mut report).map(|()| None)?,
        };
        for prop in &report.props_removed {
            plots.entry(prop.id.plot).or_default().remove.push(prop.id);
        }
        let plots = plots.into_iter().collect();
        let (inverse, changes) =
            self.0.edits.commit(&Delta { tiles: Vec::new(), plots }, window.as_ref())?;
        if can_be_undone {
            history.push(inverse.into());
        } else if let Some(id) = report.prop_added.filter(|id| id.is_added()) {
            history.make_way_for(id);
        }
        Ok(EditReport { area: self.area_of(&changes), ..report })
    }

    /// Takes back the last edit, and says whether there was one to take back.
    ///
    /// It reverts only what that edit did: props that were harvested or grew back since stay so.
    /// An edit that changed nothing is a step like any other, but leaves what can be redone.
    pub fn undo(&self) -> Result<bool> {
        lock(&self.0.history).step(&self.0.edits, false)
    }

    /// Applies again the last edit that was undone, and says whether there was one.
    pub fn redo(&self) -> Result<bool> {
        lock(&self.0.history).step(&self.0.edits, true)
    }

    /// A hash of the recipe, its pictures and all that edits have left. Worlds with the same hash
    /// have the same ground and props, however they came by them. The game's data is no part of it.
    /// The first call reads the files; later ones only the plots whose props have changed since.
    ///
    /// A file that cannot be read counts as empty. [`World::try_hash`] fails instead.
    pub fn hash(&self) -> u64 {
        self.recipe_hash_or_partial() ^ self.0.edits.hash()
    }

    /// [`World::hash`], or an error if a source file of over 64 MiB has changed or gone since the
    /// world was opened. Once it has succeeded, it always does.
    pub fn try_hash(&self) -> Result<u64> {
        Ok(self.recipe_hash()? ^ self.0.edits.hash())
    }

    /// Areas that between them hold every edit, north to south and west to east. Each is at most
    /// 1024 spacings and 64 m across, so their [regions](World::region) serve a late joiner in parts.
    pub fn edited_areas(&self) -> Vec<Area> {
        self.0.edits.edited_areas()
    }

    /// A hash of what [`World::region`] would give, without reading any of it.
    pub fn region_hash(&self, area: Area) -> Result<u64> {
        Ok(Region::new(&self.0.edits, area)?.hash())
    }

    /// The edited state of `area`, widened to whole tiles and plots, as compact bytes for
    /// [`World::apply_region`]. Its size follows the edited ground in it, not the area.
    pub fn region(&self, area: Area) -> Result<Vec<u8>> {
        Region::new(&self.0.edits, area)?.encode(self.identity()?)
    }

    /// Makes a region exactly as it was in the world that gave `bytes`, as one edit that can be
    /// undone. Returns the area that changed.
    ///
    /// Damaged bytes are refused, and change nothing. So are those of a world with another recipe,
    /// seed or source files, unless they are from the first release, which did not say.
    pub fn apply_region(&self, bytes: &[u8]) -> Result<Option<Area>> {
        let mut history = lock(&self.0.history);
        let parts = Region::decode(&self.0.edits, bytes, |other| self.identity()?.check(other))?;
        let (inverse, changes) = history.commit(&self.0.edits, parts)?;
        history.push(inverse);
        Ok(self.area_of(&changes))
    }

    fn area_of(&self, changes: &[Changed]) -> Option<Area> {
        // A sample that moves takes the triangles around it along.
        let rects =
            changes.iter().map(|changed| changed.rect.grown(changed.top_level.map_or(0, |_| 1)));
        let all = rects.reduce(|a, b| a.joined(&b))?;
        Some(all.shared(&self.extent()).unwrap_or(all).area(self.spacing()))
    }

    /// The marks under a brush as they will be; `None` if it misses the world.
    fn brush_ground(&self, brush: &Brush, report: &mut EditReport) -> Result<Option<Window>> {
        let (Some(rect), extent) = (brush.rect().shared(&self.extent()), self.extent()) else {
            return Ok(None);
        };
        let mut window = self.0.edits.window(rect)?;
        let before: Vec<i32> = window.marks.iter().map(|mark| mark.offset).collect();
        brush.apply(
            &mut window,
            &if brush.reads_heights() { self.unedited_heights(&rect) } else { Vec::new() },
        );
        // In sixths of a cell: each triangle at a sample gains a third of its own area.
        let (mut added, mut removed) = (0_i64, 0_i64);
        for ((sample, mark), before) in window.samples().zip(&window.marks).zip(before) {
            let [west, north] = [0, 1].map(|axis| i64::from(sample[axis] > extent.min[axis]));
            let [east, south] = [0, 1].map(|axis| i64::from(sample[axis] < extent.max[axis]));
            let triangles = west * north + east * south + 2 * (east * north + west * south);
            let moved = i64::from(mark.offset - before) * triangles;
            (added, removed) = (added + moved.max(0), removed - moved.min(0));
        }
        let unit = Mark::metres(1) * self.spacing() * self.spacing() / 6.0;
        (report.volume_added, report.volume_removed) = (added as f64 * unit, removed as f64 * unit);
        Ok(Some(window))
    }

    /// Row by row.
    pub(super) fn unedited_heights(&self, rect: &Rect) -> Vec<f32> {
        const BAND_ROWS: usize = 32;
        let (field, [width, rows]) = (self.field(), rect.cells().map(|cells| cells as usize + 1));
        let mut heights = vec![0.0; width * rows];
        self.runtime().for_each(
            heights.chunks_mut(BAND_ROWS * width).enumerate(),
            |(band, heights)| {
                let (mut axes, mut samples) = (Axes::default(), Samples::default());
                let first = [rect.min[0], rect.min[1] + (band * BAND_ROWS) as i64];
                axes.lay_out(first, 1, [width, heights.len() / width], rect, lanes(field.simd));
                field.fill(axes.grid(), &mut Scratch::default(), &mut samples);
                for (to, from) in heights
                    .chunks_exact_mut(width)
                    .zip(samples.heights.chunks_exact(axes.grid().pitch()))
                {
                    to.copy_from_slice(&from[..width]);
                }
            },
        );
        heights
    }

    fn find_blasted(&self, brush: &Brush, removed: &mut Vec<Prop>) -> Result<()> {
        let any_props = (0..self.prop_kinds().len()).any(|kind| self.may_have_props(kind));
        let area =
            brush.blast().and_then(|blast| blast.overlap(&self.reachable().area(self.spacing())));
        let Some(area) = area.filter(|_| any_props) else { return Ok(()) };
        if area.size().iter().product::<f64>() > MAX_BLAST_SIDE * MAX_BLAST_SIDE {
            return Err(Error::limit(format!(
                "the edit would clear props from more than the limit of {MAX_BLAST_SIDE} m square; use several smaller edits"
            )));
        }
        let limit = Area::around([0.0; 2], terrane_base::grid::MAX_COORDINATE);
        *removed = area.overlap(&limit).map_or(Ok(Vec::new()), |area| self.props(area, None))?;
        removed.retain(|prop| {
            self.extent()
                .locate(prop.on_map(), self.spacing())
                .is_some_and(|(cell, _)| brush.removes(prop.on_map(), cell))
        });
        Ok(())
    }

    fn change_prop(&self, edit: &Edit, plots: &mut Plots, report: &mut EditReport) -> Result<()> {
        let stale = |problem: String| Error::new(ErrorKind::StaleId, problem);
        let changes_of = |id: PropId| self.0.edits.plot(id.plot).unwrap_or_default();
        match *edit {
            Edit::AddProp(ref new) => {
                let mut added = self.check_new_prop(new)?;
                added.id = changes_of(added.id).next_id(added.id.plot, added.id.kind)?;
                let serial = Some([added.id.serial(), added.id.serial() + 1]);
                plots.insert(
                    added.id.plot,
                    PlotEdit { add: vec![added], serial, ..Default::default() },
                );
                report.prop_added = Some(added.id);
            }
            Edit::RemoveProp(id) => {
                let gone = || stale(format!("the prop {id} was removed, or is not of this world"));
                report.props_removed.push(self.prop(id)?.ok_or_else(gone)?);
            }
            Edit::RestoreProp(id) if changes_of(id).is_removed(id) => {
                plots.entry(id.plot).or_default().restore.push(id);
                report.prop_added = Some(id);
            }
            Edit::RestoreProp(id) => {
                return Err(stale(format!(
                    "the prop {id} is not one of the recipe's that was removed"
                )));
            }
            _ => {}
        }
        Ok(())
    }
}
