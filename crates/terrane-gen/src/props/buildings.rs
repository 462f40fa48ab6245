//! The props that stand on sites.

use terrane_base::Result;
use terrane_base::grid::Rect;
use terrane_recipe::Recipe;

use super::id::Origin;
use super::scatter::rotation;
use super::{Plot, Prop, PropId, PropKind, survey};
use crate::field::Field;
use crate::gen2::{Lot, Need};

/// For each kind of site, by its name.
pub(super) struct Buildings(Vec<(String, Vec<Need>)>);

impl Buildings {
    pub fn new(recipe: &Recipe, kinds: &[PropKind]) -> Self {
        let each = recipe.sites.iter().map(|site| {
            let mut needs = Vec::from_iter(kinds.iter().enumerate().filter_map(|(prop, kind)| {
                let radius = (0.5 * kind.spacing).max(kind.footprint * kind.scale[1]) as f32;
                Some(Need {
                    prop,
                    count: *site.props.get(&kind.name)?,
                    radius,
                    is_fronting: kind.footprint >= 1.0,
                })
            }));
            // The rarest building gets the best place.
            needs.sort_by_key(|need| (!need.is_fronting, need.count));
            (site.name.clone(), needs)
        });
        Self(each.collect())
    }

    /// The most props of a kind that one site has.
    pub fn most(&self, kind: usize) -> u32 {
        let needs = self.0.iter().flat_map(|(_, needs)| needs).filter(|need| need.prop == kind);
        needs.map(|need| need.count).max().unwrap_or(0)
    }

    /// Those of one kind on one plot. `number` is the kind's.
    pub async fn place(
        &self,
        field: &Field,
        kind: &PropKind,
        number: usize,
        plot: Plot,
    ) -> Result<Vec<Prop>> {
        let Some(settled) = field.settled().filter(|_| self.most(number) > 0) else {
            return Ok(Vec::new());
        };
        let mut needs = Vec::from_iter(self.0.iter().map(|(name, needs)| (&**name, &**needs)));
        needs.retain(|(_, needs)| needs.iter().any(|need| need.prop == number));
        let metres = |lot: &Lot| lot.point.map(|c| c * field.spacing);
        let mut lots = settled.lots(&Rect::covering(&plot.area(), field.spacing), &needs).await;
        lots.retain(|lot| lot.prop == number && Plot::containing(metres(lot)) == plot);
        let probes = Vec::from_iter(lots.iter().map(|lot| (metres(lot), 0.0)));
        let spots = survey::survey(field, &probes, false).await?;
        let standing = lots.iter().zip(spots).filter_map(|(lot, spot)| {
            let (height, [x, z]) = (spot.filter(|own| !own.is_flooded)?.ground.height, metres(lot));
            let ([size, variant], [least, most]) = (lot.seed.with(0).unit_pair(), kind.scale);
            Some(Prop {
                id: PropId::at([x, z], kind.tag, Origin::Dot),
                kind: number,
                position: [x, height, z],
                scale: (least + (most - least) * size) as f32,
                // A model's front is +Z, as in glTF.
                rotation: rotation([0.0, 1.0, 0.0], libm::atan2(lot.facing[0], lot.facing[1])),
                variant: (variant * f64::from(kind.variants)) as u32,
            })
        });
        Ok(standing.collect())
    }
}
