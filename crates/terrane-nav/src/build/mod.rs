//! From the ground to a tile: outline what blocks, widen it by the walker's radius, and cut what is
//! left into convex polygons.

mod complexity;
mod convex;
mod mask;
pub(crate) mod obstacle;
mod outlines;
mod storeys;
pub(crate) mod topology;
mod triangulation;

use std::sync::{Arc, Mutex};

use glam::{DVec2, I64Vec2};
use terrane_base::grid::{Area, Rect, TileKey};
use terrane_base::jobs::{lock, pause};
use terrane_base::{Error, Result};
use terrane_gen::field::NoGo;
use terrane_gen::props::Plot;
use terrane_world::ground::{APRON, Surface};
use terrane_world::props::Footprint;
use terrane_world::structure::Marker;
use terrane_world::world::World;

use self::mask::{Mask, NORTH_WEST, SOUTH_EAST, WHOLE};
use self::obstacle::Obstacles;
use self::outlines::Outlines;
use crate::costs::Prices;
use crate::floors::{Terrain, Volumes};
use crate::mesh::{Layout, Tile, TileRect};
use crate::settings::Walker;

/// In one tile. Only a world of very wide spacing comes near it.
const MAX_FOOTPRINTS: usize = 50_000;
/// Of a no-go picture, in one tile.
const MAX_PIXELS: i64 = 1 << 24;

/// A walker, with its costs.
#[derive(Clone)]
pub(crate) struct Traveller {
    pub walker: Walker,
    pub prices: Option<Arc<Prices>>,
}

impl Traveller {
    /// The tiles that a change within `area` can alter.
    pub fn touched_by(&self, layout: &Layout, area: &Area) -> TileRect {
        // The borders between costs are simplified across the samples around a tile.
        let samples = if self.prices.is_some() {
            (self.margin(layout) + 1) as f64 * layout.spacing
        } else {
            0.0
        };
        layout.covering(&area.grown(self.walker.margin().max(self.walker.outreach()) + samples))
    }

    /// The cells around a tile with structures or costs that it is made from.
    fn margin(&self, layout: &Layout) -> i64 {
        ((self.walker.outreach() / layout.spacing).ceil() as i64).max(2)
    }
}

/// All that a tile is made from.
pub(crate) struct Builder {
    pub world: World,
    pub layout: Layout,
    pub obstacles: Mutex<Obstacles>,
}

impl Builder {
    /// With every door open.
    pub async fn build(&self, at: I64Vec2, traveller: &Traveller) -> Result<Tile> {
        let (rect, walker) = (self.layout.rect(at), &traveller.walker);
        if rect.overlap(&self.world.reachable()).is_none() {
            return Ok(Tile::default());
        }
        let (area, index) = (rect.area(self.layout.spacing), self.world.structure_index());
        let structures =
            index.within_in_steps(self.world.prop_index(), &area.grown(walker.outreach())).await?;
        let markers = index.markers(&area.grown(walker.link_reach()));
        let has_doors = markers.iter().any(|own| matches!(own, Marker::Door(_)));
        let volumes = Volumes::around(&self.world, area.grown(walker.outreach())).await?;
        let mut tile = match structures.is_empty()
            && volumes.is_empty()
            && !has_doors
            && traveller.prices.is_none()
        {
            true => self.build_plain(at, walker).await?,
            false => {
                Box::pin(self.build_storeys(at, traveller, (&structures, &volumes), &markers))
                    .await?
            }
        };
        tile.links.extend(markers.into_iter().filter_map(|marker| match marker {
            Marker::Link(link) if link.open_to & walker.groups != 0 => Some(link),
            _ => None,
        }));
        Ok(topology::finish(tile))
    }

    /// Of one storey, and one cost.
    async fn build_plain(&self, at: I64Vec2, walker: &Walker) -> Result<Tile> {
        let (layout, rect) = (self.layout, self.layout.rect(at));
        let margin = (1.1 * walker.radius / layout.spacing).ceil() as i64;
        let ground = self.blocked_ground(&rect, margin, walker, None).await?;
        if ground.is_full() {
            return Ok(Tile::default());
        }
        let footprints = self.footprints(&rect.area(layout.spacing).grown(walker.margin())).await?;
        let mut outlines = Outlines::new(&layout);
        self.outline_blocked(at, walker, &ground, &footprints, &mut outlines)?;
        pause().await;
        outlines.free_ground().await
    }

    /// Adds the blocked ground and the footprints, and the no-go pixels and obstacles near the tile.
    fn outline_blocked(
        &self,
        at: I64Vec2,
        walker: &Walker,
        ground: &Mask,
        footprints: &[Footprint],
        outlines: &mut Outlines,
    ) -> Result<()> {
        let (layout, radius) = (self.layout, walker.radius);
        let near = layout.rect(at).area(layout.spacing).grown(walker.margin());
        ground.trace(|ring| {
            outlines.add_ring(
                ring.iter().map(|corner| layout.steps_to_units(at, corner.as_dvec2())),
                radius,
            )
        });
        for no_go in self.world.field().no_go(near) {
            let to_steps = |corner: DVec2| DVec2::from(no_go.to_steps(corner.into()));
            Self::no_go_mask(&no_go)?.trace(|ring| {
                outlines.add_ring(
                    ring.iter()
                        .map(|corner| layout.steps_to_units(at, to_steps(corner.as_dvec2()))),
                    radius,
                );
            });
        }
        for &Footprint { foot: [x, _, z], radius: own, .. } in footprints {
            outlines.add_disc(layout.to_units(at, DVec2::new(x, z)), own + radius);
        }
        let obstacles = lock(&self.obstacles).within(&near, &layout);
        for obstacle in obstacles {
            match obstacle.corners[..] {
                [centre] => {
                    outlines.add_disc(layout.to_units(at, centre), obstacle.radius + radius)
                }
                _ => outlines.add_ring(
                    obstacle.corners.iter().map(|&corner| layout.to_units(at, corner)),
                    radius,
                ),
            }
        }
        Ok(())
    }

    /// The triangles within `margin` cells of `rect` that are too steep, too deep, holes, or outside the
    /// world. The ground there is copied to `terrain`.
    async fn blocked_ground(
        &self,
        rect: &Rect,
        margin: i64,
        walker: &Walker,
        mut terrain: Option<&mut Terrain>,
    ) -> Result<Mask> {
        const APRON_CELLS: i64 = APRON as i64;
        let (spacing, extent) = (self.layout.spacing, self.world.reachable());
        let window = rect.grown(margin);
        let mut mask = Mask::filled(window, WHOLE);
        let rise = walker.grade() * spacing;
        let sampled = rect.grown((margin - APRON_CELLS).max(0)).overlap(&extent).unwrap_or(*rect);
        for key in Vec::from_iter(TileKey::covering(&sampled, 0)) {
            let cells = key
                .rect()
                .grown(APRON_CELLS)
                .overlap(&window)
                .and_then(|cells| cells.overlap(&extent));
            if let Some(cells) = cells {
                let surface = self.world.sampler().surface_in_steps(key).await?;
                pause().await;
                if let Some(terrain) = &mut terrain {
                    terrain.copy(&surface, key.rect().min, &cells);
                }
                classify(
                    &surface,
                    key.rect().min,
                    &cells,
                    [(rise * rise) as f32, walker.max_depth as f32],
                    &mut mask,
                );
            }
        }
        Ok(mask)
    }

    /// With a corner at each pixel's north-west.
    fn no_go_mask(no_go: &NoGo) -> Result<Mask> {
        let window = no_go.window;
        if window.cells().iter().product::<i64>() > MAX_PIXELS {
            return Err(Error::limit(
                "a no-go picture has over 16 million pixels in one tile of the navmesh; make it smaller",
            ));
        }
        let mut mask = Mask::filled(window, 0);
        for row in window.min[1]..window.max[1] {
            for (column, cell) in (window.min[0]..).zip(mask.row(row, window.min[0]..window.max[0]))
            {
                *cell = if no_go.is_blocked([column, row]) { WHOLE } else { 0 };
            }
        }
        Ok(mask)
    }

    /// Of each prop that blocks a part of `area`.
    async fn footprints(&self, area: &Area) -> Result<Vec<Footprint>> {
        let mut found = Vec::new();
        let Some([widest, _]) = self.world.prop_index().largest_footprint() else {
            return Ok(found);
        };
        let near =
            area.grown(1.1 * widest).overlap(&self.world.reachable().area(self.layout.spacing));
        let Some(near) = near else { return Ok(found) };
        self.world.prop_index().plan_footprints(&near).await?;
        for plot in Plot::covering(&near) {
            for footprint in self.world.prop_index().footprints_on(plot)?.iter() {
                let (centre, reach) =
                    ([footprint.foot[0], footprint.foot[2]], 1.1 * footprint.radius);
                if area.distance_squared(centre) < reach * reach {
                    found.push(*footprint);
                }
            }
            if found.len() > MAX_FOOTPRINTS {
                return Err(Error::limit(format!(
                    "one tile of the navmesh holds over {MAX_FOOTPRINTS} props with footprints; use a finer spacing or fewer props"
                )));
            }
        }
        Ok(found)
    }
}

/// Marks `cells` from the surface whose first sample is `origin`. The limits are on the square of a
/// triangle's rise over one cell, and on depth.
fn classify(
    surface: &Surface,
    origin: [i64; 2],
    cells: &Rect,
    [steepest, deepest]: [f32; 2],
    mask: &mut Mask,
) {
    let west = cells.min[0] - origin[0];
    for z in cells.min[1]..cells.max[1] {
        let (row, flags) = (z - origin[1], mask.row(z, cells.min[0]..cells.max[0]));
        let [north, south] = [row, row + 1].map(|row| surface.heights_from([west, row]));
        let corners = north.iter().zip(&north[1..]).zip(south.iter().zip(&south[1..]));
        for (flag, ((nw, ne), (sw, se))) in flags.iter_mut().zip(corners) {
            let is_steep = |east: f32, south: f32| u8::from(east * east + south * south > steepest);
            *flag =
                is_steep(ne - nw, sw - nw) * NORTH_WEST + is_steep(se - sw, se - ne) * SOUTH_EAST;
        }
        if surface.has_water() {
            for (column, flag) in (west..).zip(&mut *flags) {
                let [nw, ne, sw, se] = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[east, south]| {
                    u8::from(surface.water_depth([column + east, row + south]) > deepest)
                });
                *flag |= (nw | ne | sw) * NORTH_WEST + (ne | sw | se) * SOUTH_EAST;
            }
        }
        if surface.has_holes() {
            (west..)
                .zip(&mut *flags)
                .filter(|&(column, _)| surface.is_hole([column, row]))
                .for_each(|(_, flag)| *flag = WHOLE);
        }
    }
}
