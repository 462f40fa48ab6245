//! Builds a tile that has structures, volumes, doors or costs.
//!
//! It finds the walls at which floors end, and widens each into a prism that blocks only its own storey.
//! One triangulation takes the outlines of all storeys, and `layers` stacks polygons on it. There are no
//! voxels, so a walker fits through any door that is wider than it is.

mod layers;
mod lines;
mod pricing;
mod prisms;
mod tally;
mod walls;

use std::sync::Arc;

use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use terrane_base::Result;
use terrane_base::jobs::pause;
use terrane_world::props::Footprint;
use terrane_world::structure::{Marker, Structure};

use self::layers::Layers;
use self::lines::FORWARD;
use self::prisms::{Effect, Heights, Prism, Prisms};
use self::tally::Tally;
use self::walls::Surveyor;
use super::mask::WHOLE;
use super::outlines::{Outlines, ROUNDING};
use super::triangulation::Winding;
use super::{Builder, Traveller};
use crate::costs::Prices;
use crate::floors::{Bounds, Floors, Terrain, Volumes};
use crate::mesh::{Tile, around};
use crate::settings::Walker;

/// Lines between two pauses.
const AT_ONCE: usize = 8;

impl Builder {
    pub(super) async fn build_storeys(
        &self,
        at: I64Vec2,
        traveller: &Traveller,
        (structures, volumes): (&[Structure], &Volumes),
        markers: &[Marker],
    ) -> Result<Tile> {
        let Traveller { walker, prices } = traveller;
        let (layout, rect, reach) = (self.layout, self.layout.rect(at), walker.outreach());
        let (area, margin) = (rect.area(layout.spacing), traveller.margin(&layout));
        let (origin, mut terrain) =
            (DVec2::from(area.min), Terrain::new(rect.grown(margin), rect.min, layout.spacing));
        let mut ground = self.blocked_ground(&rect, margin, walker, Some(&mut terrain)).await?;
        for cell @ [x, z] in volumes.cut_cells(terrain.window) {
            terrain.cut(cell);
            ground.row(z, x..x + 1)[0] = WHOLE;
        }
        let costs = match prices {
            Some(prices) => pricing::factors(&self.world, &terrain, prices, &mut ground).await?,
            None => Vec::new(),
        };
        let mut floors =
            Floors::new(terrain, (structures, volumes), (&area.grown(reach), origin), walker)
                .await?;
        // Near a structure, what blocks the ground may not block a floor, so it is found as walls.
        for [min, max] in floors.buckets.occupied() {
            let take = |[x, z]: [i64; 2]| std::mem::take(&mut ground.row(z, x..x + 1)[0]);
            floors.terrain.mark_near_structure(&[min - reach, max + reach], take);
        }

        let within = |margin: f64| -> Bounds {
            [DVec2::splat(-margin), DVec2::splat(layout.metres() + margin)]
        };
        let mut prisms = wall_prisms(&floors, &within(1.1 * walker.clearance())).await?;
        prisms.extend(
            markers.iter().flat_map(|own| marker_prisms(own, origin, walker, prices.as_deref())),
        );
        let (mut outlines, mut footprints) =
            (Outlines::new(&layout), self.footprints(&area.grown(walker.margin())).await?);
        footprints.retain(|&Footprint { foot, radius, height, .. }| {
            let (centre, radius) = (DVec3::from(foot).xz() - origin, radius + walker.radius);
            let is_near =
                floors.terrain.is_near_structure(&[centre - 1.1 * radius, centre + 1.1 * radius]);
            let heights =
                Heights::GroundOr([foot[1] - walker.height, foot[1] + height - walker.step]);
            prisms.extend(
                is_near.then(|| Prism::widened(&[centre], radius, heights, Effect::Blocks)),
            );
            !is_near
        });
        self.outline_blocked(at, walker, &ground, &footprints, &mut outlines)?;
        let (prisms, scale) = (Prisms::new(prisms, within(0.01))?, layout.units_per_metre());

        let mut outlines = outlines.with_windings(Tally::EDGE, Tally::ONE);
        let first = DVec2::splat(-(margin as f64));
        pricing::trace(&costs, floors.terrain.pitch, |points, dearer| {
            outlines
                .add_chain(points.iter().map(|&own| (own + first) * layout.spacing * scale), dearer)
        });
        for mut piece in prisms.outline(&floors, &within(0.01), 8.0 * ROUNDING / scale).await {
            // Two that coincide must not cancel.
            piece.sort_by(|a, b| a.dot(FORWARD).total_cmp(&b.dot(FORWARD)));
            outlines.add_chain(piece.into_iter().map(|end| end * scale), Tally::EDGE);
        }
        let road = prices.as_ref().and_then(|own| own.road()).unwrap_or(1.0);
        let layers =
            Layers { floors: &floors, prisms: &prisms, road, metres_per_unit: scale.recip() };
        let tile = layers.polygons(&outlines.triangulate().await?).await;
        Ok(Tile { floors: (!floors.faces.is_empty()).then(|| Arc::new(floors)), ..tile })
    }
}

async fn wall_prisms(floors: &Floors, limits: &Bounds) -> Result<Vec<Prism>> {
    let (mut surveyor, walker) = (Surveyor::new(floors), &floors.walker);
    if floors.faces.is_empty() {
        return Ok(Vec::new());
    }
    for lines in lines::find(floors, limits).await?.chunks(AT_ONCE) {
        lines.iter().for_each(|line| surveyor.survey(line));
        pause().await;
    }
    // A floor within the radius of a wall may be this much higher or lower, and still be of its storey.
    let reach =
        (walker.step + walker.clearance() * walker.grade().min(1.0)).max(walker.height / 2.0);
    let prism = |wall: walls::Wall| {
        Prism::widened(
            &wall.ends(),
            walker.clearance(),
            Heights::Around(wall, reach),
            Effect::Blocks,
        )
    };
    Ok(surveyor.walls.into_iter().map(prism).collect())
}

fn marker_prisms(
    marker: &Marker,
    origin: DVec2,
    walker: &Walker,
    prices: Option<&Prices>,
) -> Vec<Prism> {
    let local = |&point: &[f64; 2]| DVec2::from(point) - origin;
    match marker {
        Marker::Door(door) => {
            let heights = [
                door.position[1] - walker.height / 2.0,
                door.position[1] + (door.size[1] - walker.step).max(walker.step),
            ];
            let corners = door.outline().each_ref().map(local);
            vec![Prism::widened(
                &corners,
                walker.radius,
                Heights::Between(heights),
                Effect::Door(marker.id()),
            )]
        }
        Marker::Zone(zone) => {
            let Some(factor) = prices.and_then(|own| own.zone(&zone.name)) else {
                return Vec::new();
            };
            let heights = || Heights::Between(zone.heights.unwrap_or([f64::MIN, f64::MAX]));
            let corners = Vec::from_iter(zone.points.iter().map(local));
            // A walker keeps its whole body out of what it avoids.
            let effect = if factor.is_finite() {
                Effect::Costs(zone.name.clone(), factor)
            } else {
                Effect::Blocks
            };
            let rim = around(&corners).filter(|_| factor > 1.0);
            let widened = |(from, to)| {
                Prism::widened(&[from, to], walker.clearance(), heights(), effect.clone())
            };
            let mut all = Vec::from_iter(rim.map(widened));
            all.push(Prism::polygon(corners, heights(), effect));
            all
        }
        _ => Vec::new(),
    }
}
