//! What edits would do to props: add them, remove them, bring them back or blast them away.

use std::collections::BTreeMap;

use terrane_base::grid::{Area, MAX_COORDINATE};
use terrane_base::{Error, ErrorKind, Result};
use terrane_gen::props::{Added, NewProp, Plot, PlotEdit, Prop, PropId};

use super::check::{gone, taken, unit_rotation};
use super::{Brush, Edit, EditReport, Target};

/// In metres. Every prop that goes is listed, so this bounds an edit in a world of wide spacing.
const MAX_BLAST_SIDE: f64 = 4096.0;

/// What an edit does to the props of each plot.
pub(super) type Plots = BTreeMap<Plot, PlotEdit>;

impl Target<'_> {
    pub(super) fn has_props(&self) -> bool {
        (0..self.props.kinds().len()).any(|kind| self.props.may_have_props(kind))
    }

    /// Refuses to clear the props from too many square metres.
    pub(super) fn check_blast(area: f64) -> Result<()> {
        if area > MAX_BLAST_SIDE * MAX_BLAST_SIDE {
            return Err(Error::limit(format!(
                "the edit would clear props from more than the limit of {MAX_BLAST_SIDE} m square; use several smaller edits"
            )));
        }
        Ok(())
    }

    /// `area` may reach past the limit on coordinates.
    pub(super) fn props_in(&self, area: Area) -> Result<Vec<Prop>> {
        let limit = Area::around([0.0; 2], MAX_COORDINATE);
        area.overlap(&limit).map_or(Ok(Vec::new()), |area| self.props.props(area, None))
    }

    pub(super) fn find_blasted(&self, brush: &Brush, removed: &mut Vec<Prop>) -> Result<()> {
        let area = brush
            .blast()
            .and_then(|blast| blast.overlap(&self.ground.reachable.area(self.ground.spacing())));
        let Some(area) = area.filter(|_| self.has_props()) else { return Ok(()) };
        Self::check_blast(area.size().iter().product())?;
        *removed = self.props_in(area)?;
        removed.retain(|prop| {
            self.ground
                .extent()
                .locate(prop.on_map(), self.ground.spacing())
                .is_some_and(|(cell, _)| brush.removes(prop.on_map(), cell))
        });
        Ok(())
    }

    pub(super) fn change_prop(
        &self,
        edit: &Edit,
        plots: &mut Plots,
        report: &mut EditReport,
    ) -> Result<()> {
        let changes_of = |id: PropId| self.props.plots().plot(id.plot).unwrap_or_default();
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
            Edit::AddNumberedProp { ref prop, number } => {
                let (mut added, most) = (self.check_new_prop(prop)?, PropId::FIRST_CHOSEN - 1);
                if number > most {
                    return Err(Error::argument(format!(
                        "the prop's number is {number}; use 0 to {most}"
                    )));
                }
                added.id =
                    PropId::added(added.id.plot, added.id.kind, PropId::FIRST_CHOSEN + number);
                let serial = |own: &Added| own.id.serial();
                if changes_of(added.id).added.binary_search_by_key(&serial(&added), serial).is_ok()
                {
                    return Err(taken(format!(
                        "a prop near {:?} has the number {number}",
                        prop.at
                    )));
                }
                plots.entry(added.id.plot).or_default().add.push(added);
                report.prop_added = Some(added.id);
            }
            Edit::RemoveProp(id) => {
                let prop = self.props.prop(id)?.ok_or_else(|| gone(format!("the prop {id}")))?;
                report.props_removed.push(prop);
            }
            Edit::RestoreProp(id) if changes_of(id).is_removed(id) => {
                plots.entry(id.plot).or_default().restore.push(id);
                report.prop_added = Some(id);
            }
            Edit::RestoreProp(id) => {
                let problem = format!("the prop {id} is not one of the recipe's that was removed");
                return Err(Error::new(ErrorKind::StaleId, problem));
            }
            _ => {}
        }
        Ok(())
    }

    /// A new prop whose values are in range. Its id has no serial number yet.
    fn check_new_prop(&self, new: &NewProp) -> Result<Added> {
        let &NewProp { at: point, scale, rotation, variant, .. } = new;
        let kind = &self.props.kinds()[self.props.kind_named(&new.kind)?];
        let refuse = |problem: String| Err(Error::argument(problem));
        if self.props.footing(point)?.is_none() {
            return refuse(format!("there is no ground at {point:?} to stand a prop on"));
        }
        if !(0.01..=20.0).contains(&scale) {
            return refuse(format!("the prop's scale is {scale}; use 0.01 to 20"));
        }
        let rotation = unit_rotation(rotation)?;
        if variant >= kind.variants {
            let (name, last) = (&kind.name, kind.variants - 1);
            return refuse(format!("the variant is {variant}; `{name}` has 0 to {last}"));
        }
        let id = PropId::added(Plot::containing(point), kind.tag, 0);
        Ok(Added { id, point, scale, rotation, variant })
    }
}
