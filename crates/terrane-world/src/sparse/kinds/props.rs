//! The props that have been removed and added, as one record for each plot.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::grid::{Area, Rect};
use terrane_gen::props::{PLOT_SIDE, Plot, PlotChanges, PlotEdit, kind_bit};

use crate::sparse::step::Amendment;
use crate::sparse::{
    Changed, Delta, Diff, Effects, Held, Kind, Planned, Records, Subject, Table, encode,
};

pub struct PropEdits;

#[derive(Default)]
pub struct Index {
    /// The largest scale that a prop was ever added at, by the tag of its kind.
    largest: FxHashMap<u32, f32>,
    /// Whether one was ever added with a chosen number, which the first release cannot read.
    pub has_chosen: bool,
}

/// Whether `Plot::covering` gives it.
pub(super) fn is_plot_in(plot: Plot, area: &Area) -> bool {
    let [first, last] = [area.min, area.max].map(Plot::containing);
    (first.x..=last.x).contains(&plot.x) && (first.z..=last.z).contains(&plot.z)
}

/// About how many plots cover an area.
pub(crate) fn plot_count(area: &Area) -> f64 {
    area.size().iter().map(|side| side / PLOT_SIDE + 1.0).product()
}

impl Kind for PropEdits {
    const SHELF: &str = "plot";
    const FORMAT: i64 = 1;
    const PAGES: bool = false;
    const MAX_BYTES: usize = usize::MAX;

    type Key = Plot;
    type Value = PlotChanges;
    /// Not whole plots: those can be large, and harvests change them outside the undo history.
    type Diff = PlotEdit;
    type Bounds = ();
    type Index = Index;

    fn area(plot: Plot, _: f64) -> Area {
        plot.area()
    }

    fn encode(changes: &PlotChanges) -> Vec<u8> {
        encode(changes)
    }

    fn decode(plot: Plot, bytes: &[u8]) -> Option<PlotChanges> {
        Some(Self::read_from_region(plot, bytes)?.0)
    }

    fn bytes(changes: &PlotChanges) -> usize {
        size_of_val(&changes.added[..]) + size_of_val(&changes.removed[..])
    }

    fn write_to_region(changes: &PlotChanges, out: &mut Vec<u8>) {
        out.extend(encode(changes));
    }

    fn read_from_region(plot: Plot, bytes: &[u8]) -> Option<(PlotChanges, &[u8])> {
        postcard::take_from_bytes::<PlotChanges>(bytes)
            .ok()
            .filter(|(changes, _)| changes.is_sound(plot))
    }

    fn is_in(plot: Plot, area: &Area, _: f64) -> bool {
        is_plot_in(plot, area)
    }

    fn keys_in(records: &Records<Self>, area: &Area, _: f64) -> Vec<Plot> {
        match plot_count(area) < records.keys().len() as f64 {
            true => Plot::covering(area).filter(|&plot| records.contains(plot)).collect(),
            false => records.keys().filter(|&plot| is_plot_in(plot, area)).collect(),
        }
    }

    fn plan(
        table: &Table<Self>,
        diffs: &[(Plot, PlotEdit)],
        _: &mut Vec<Changed>,
    ) -> Result<Vec<Planned<Self>>> {
        table.pair_with_records(diffs)
    }
}

impl Diff<PropEdits> for PlotEdit {
    fn between(old: Held<PropEdits>, new: Held<PropEdits>) -> Self {
        Self::between(&old.unwrap_or_default(), &new.unwrap_or_default())
    }

    /// The plot is copied only if a save or a reader still holds it.
    fn apply(
        &self,
        plot: Plot,
        record: &mut Held<PropEdits>,
        effects: Effects<PropEdits>,
    ) -> Option<Self> {
        for added in &self.add {
            effects.index.has_chosen |= added.id.is_chosen();
            let largest = effects.index.largest.entry(added.id.kind).or_default();
            *largest = largest.max(added.scale);
        }
        let (undo, props) = Arc::make_mut(record.get_or_insert_default()).apply(self);
        record.take_if(|changes| **changes == PlotChanges::default());
        if undo == Self::default() {
            return None;
        }
        let kinds = props.iter().fold(0, |kinds, &(_, tag)| kinds | kind_bit(tag));
        let boxes = props.into_iter().map(|(point, _)| Area::around(point, 0.01));
        let area = boxes.reduce(|a, b| a.joined(&b)).unwrap_or(plot.area());
        let rect = Rect::covering(&area, effects.spacing);
        effects.changes.push(Changed { kinds, ..Changed::of(Subject::Ground, rect) });
        Some(undo)
    }

    fn heap_bytes(&self) -> usize {
        self.bytes() - size_of::<Self>()
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.extend(encode(self));
    }

    fn read(_: Plot, bytes: &[u8]) -> Option<(Self, &[u8])> {
        postcard::take_from_bytes(bytes).ok()
    }
}

impl Table<PropEdits> {
    /// Plots never page, so reading one cannot fail.
    pub fn plot(&self, plot: Plot) -> Option<Arc<PlotChanges>> {
        self.get(plot, None).ok()?
    }

    /// The largest scale that a prop of the kind with this tag was ever added at.
    pub fn largest_added(&self, kind: u32) -> Option<f32> {
        self.records().index.largest.get(&kind).copied()
    }
}

/// For each plot whose next serial number an undo has lowered, the highest that it was. Steps may
/// name props below that which are no longer in the world.
#[derive(Clone, Default)]
pub(in crate::sparse) struct Serials(FxHashMap<Plot, u32>);

impl Serials {
    pub fn note(&mut self, inverse: &Delta) {
        for (plot, edit) in inverse.get::<PropEdits>() {
            if let Some([_, before]) = edit.serial.filter(|[now, before]| before > now) {
                let highest = self.0.entry(*plot).or_default();
                *highest = before.max(*highest);
            }
        }
    }

    /// A prop that `delta` adds outside the history may take an id that an undo gave back. Then
    /// the steps must renumber their own.
    pub fn make_way_for(&mut self, delta: &Delta) -> Option<Amendment> {
        let id = delta.get::<PropEdits>().iter().find_map(|(_, edit)| edit.add.first())?.id;
        let highest = self.0.get_mut(&id.plot).filter(|highest| id.serial() < **highest)?;
        *highest = highest.saturating_add(1);
        Some(Arc::new(move |step: &mut Delta| {
            if let Some(at) = step.get::<PropEdits>().iter().position(|(plot, _)| *plot == id.plot)
            {
                let mut edits = step.get::<PropEdits>().to_vec();
                edits[at].1.make_way_for(id);
                step.set::<PropEdits>(edits);
            }
        }))
    }
}
