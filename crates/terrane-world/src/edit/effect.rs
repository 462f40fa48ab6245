//! What an edit would do to the world as it is.

use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_gen::props::{Prop, PropId};

use super::earthworks::Earthworks;
use super::props::Plots;
use super::{Brush, Edit};
use crate::ground::Sampler;
use crate::props::PropIndex;
use crate::sparse::Delta;
use crate::sparse::kinds::built::Built;
use crate::sparse::kinds::props::PropEdits;
use crate::structure::{Anchor, MarkerId, StructureId, StructureIndex};
use crate::volume::VolumeIndex;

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
}
