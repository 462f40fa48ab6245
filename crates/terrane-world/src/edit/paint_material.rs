//! Covers a circle of ground with a material.

use terrane_base::grid::{Area, Rect};
use terrane_base::{Error, Result};
use terrane_recipe::{kind_tag, suggest};

use super::brush::fade;
use super::check::{SHARES, check_circle, within};
use super::{Edit, Target};
use crate::sparse::Delta;
use crate::sparse::kinds::cover::CoverDraft;

impl Target<'_> {
    pub(super) fn paint_material(&self, edit: &Edit, delta: &mut Delta) -> Result<()> {
        let &Edit::PaintMaterial { at, radius, ref material, strength } = edit else {
            return Ok(());
        };
        let spacing = self.ground.spacing();
        within("strength", strength, SHARES)?;
        check_circle(at, radius, spacing, false)?;
        let tag = material.as_deref().map(|name| self.material_tag(name)).transpose()?;
        let Some(rect) =
            Rect::covering(&Area::around(at, radius), spacing).shared(&self.ground.extent())
        else {
            return Ok(());
        };
        let (mut draft, solid) =
            (CoverDraft::new(&self.ground.edits), (radius - spacing).max(0.6 * radius));
        draft.paint(&rect, tag, |sample| {
            let [x, z] = [0, 1].map(|axis| sample[axis] as f64 * spacing - at[axis]);
            strength * fade(solid, radius, (x * x + z * z).sqrt())
        })?;
        draft.finish(delta)
    }

    /// What a material of the world is stored as.
    pub(super) fn material_tag(&self, name: &str) -> Result<u32> {
        let names = Vec::from_iter(self.ground.field.facts.materials.iter().map(|own| &*own.name));
        if names.contains(&name) {
            return Ok(kind_tag(name));
        }
        let hint = match names.is_empty() {
            true => {
                "this world has none, so give its recipe a [[material]], or `paint` a colour".into()
            }
            false => suggest(name, &names),
        };
        Err(Error::argument(format!("there is no material `{name}`; {hint}")))
    }
}
