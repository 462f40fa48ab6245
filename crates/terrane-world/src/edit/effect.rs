//! What an edit would do to the world as it is.

use std::collections::BTreeMap;

use terrane_base::grid::Area;
use terrane_base::{Error, ErrorKind, Result};
use terrane_gen::props::{Added, NewProp, Plot, PlotEdit, Prop, PropId};

use super::build::taken;
use super::earthworks::Earthworks;
use super::{Brush, Edit};
use crate::ground::Sampler;
use crate::props::PropIndex;
use crate::sparse::Delta;
use crate::sparse::kinds::built::Built;
use crate::sparse::kinds::props::PropEdits;
use crate::structure::{Anchor, MarkerId, StructureId, StructureIndex};
use crate::volume::VolumeIndex;

/// In metres. Every prop that goes is listed, so this bounds an edit in a world of wide spacing.
const MAX_BLAST_SIDE: f64 = 4096.0;

/// What an edit did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EditReport {
    /// Holds every triangle, prop, structure, marker and datum that changed; `None` if nothing did.
    pub area: Option<Area>,
    /// Cubic metres of ground that it piled up.
    pub volume_added: f64,
    /// Cubic metres of ground that it dug away.
    pub volume_removed: f64,
    /// The props that it took away, as they stood.
    pub props_removed: Vec<Prop>,
    /// The prop that it added or brought back.
    pub prop_added: Option<PropId>,
    /// The structure that it added.
    pub structure_added: Option<StructureId>,
    /// The link, the door or the zone that it added.
    pub marker_added: Option<MarkerId>,
    /// The data that went with the props and structures that it removed, such as a chest's contents.
    pub data_removed: Vec<(Anchor, Vec<u8>)>,
    /// `volume_removed` by the name of each material, sorted by name.
    pub removed: Vec<(String, f64)>,
}

/// What an edit does to the props of each plot.
type Plots = BTreeMap<Plot, PlotEdit>;

/// The world that an edit is made to. No other edit may come while it is in use.
pub(crate) struct Target<'a> {
    pub ground: &'a Sampler,
    pub props: &'a PropIndex,
    pub structures: &'a StructureIndex,
    pub volumes: &'a VolumeIndex,
}

impl Target<'_> {
    /// The diffs of an edit, and its report without the area.
    pub fn effect_of(&self, edit: &Edit) -> Result<(Delta, EditReport)> {
        let (mut delta, mut report, mut plots) = <(Delta, EditReport, Plots)>::default();
        match Brush::new(edit, self.ground.spacing())? {
            Some(brush) => {
                self.find_blasted(&brush, &mut report.props_removed)?;
                if let Some(rect) = brush.rect().shared(&self.ground.extent()) {
                    let mut works = Earthworks::new(self.ground, brush.manner(&rect));
                    works.reshape(rect, |window, field| brush.apply(window, field))?;
                    works.finish(&mut delta, &mut report)?;
                }
            }
            None => {
                self.sculpt(edit, &mut delta, &mut report)?;
                self.move_water(edit, &mut delta)?;
                self.level(edit, &mut delta, &mut report)?;
                self.paint_material(edit, &mut delta)?;
                self.change_prop(edit, &mut plots, &mut report)?;
                delta.set::<Built>(self.change_built(edit, &mut report)?);
            }
        }
        for prop in &report.props_removed {
            plots.entry(prop.id.plot).or_default().remove.push(prop.id);
        }
        delta.set::<PropEdits>(plots.into_iter().collect());
        report.data_removed = self.change_data(edit, &mut delta)?;
        Ok((delta, report))
    }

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
        let limit = Area::around([0.0; 2], terrane_base::grid::MAX_COORDINATE);
        area.overlap(&limit).map_or(Ok(Vec::new()), |area| self.props.props(area, None))
    }

    fn find_blasted(&self, brush: &Brush, removed: &mut Vec<Prop>) -> Result<()> {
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

    fn change_prop(&self, edit: &Edit, plots: &mut Plots, report: &mut EditReport) -> Result<()> {
        let stale = |problem: String| Error::new(ErrorKind::StaleId, problem);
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
                let gone = || stale(format!("the prop {id} was removed, or is not of this world"));
                report.props_removed.push(self.props.prop(id)?.ok_or_else(gone)?);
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

    /// A new prop whose values are in range. Its id has no serial number yet.
    fn check_new_prop(&self, new: &NewProp) -> Result<Added> {
        let &NewProp { at: point, scale, rotation, variant, .. } = new;
        let kind = &self.props.kinds()[self.props.kind_named(&new.kind)?];
        let length = rotation.iter().map(|part| part * part).sum::<f32>().sqrt();
        let problem = if self.props.footing(point)?.is_none() {
            format!("there is no ground at {point:?} to stand a prop on")
        } else if !(0.01..=20.0).contains(&scale) {
            format!("the prop's scale is {scale}; use 0.01 to 20")
        } else if !length.is_normal() {
            format!("the rotation {rotation:?} is not a quaternion; [0, 0, 0, 1] is upright")
        } else if variant >= kind.variants {
            format!("the variant is {variant}; `{}` has 0 to {}", kind.name, kind.variants - 1)
        } else {
            let (plot, rotation) = (Plot::containing(point), rotation.map(|part| part / length));
            return Ok(Added {
                id: PropId::added(plot, kind.tag, 0),
                point,
                scale,
                rotation,
                variant,
            });
        };
        Err(Error::argument(problem))
    }
}
