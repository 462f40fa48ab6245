//! Trees to draw as impostors. Near tiles have the world's own. Farther ones have fewer and larger
//! stand-ins, as dense as the same rules would make them.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_base::noise::hash::Seed;
use terrane_gen::props::Plot;
use terrane_world::ground::Square;
use terrane_world::world::World;

use crate::art::{Dice, KindArt};

/// Each reaches twice as far as the one before.
pub const FOREST_LEVELS: u8 = 5;
/// In one tile. A denser wood is thinned.
const MAX_TREES: usize = 16_000;
/// Samples of the ground along a tile of stand-ins.
const CELLS: f64 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ForestTile {
    /// 0 has the true trees.
    pub level: u8,
    pub place: [i64; 2],
}

impl ForestTile {
    /// In metres.
    pub fn side(level: u8) -> f64 {
        if level == 0 { 256.0 } else { f64::from(512 << level) }
    }

    pub fn area(&self) -> Area {
        let side = Self::side(self.level);
        let min = self.place.map(|own| own as f64 * side);
        Area { min, max: min.map(|own| own + side) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tree {
    /// In metres from its tile's north-west corner.
    pub foot: [f32; 3],
    /// Of its width and of its height.
    pub scale: [f32; 2],
    /// The x and z of its own x axis, and of its own y axis.
    pub heading: [f32; 2],
    pub lean: [f32; 2],
    pub impostor: u8,
    /// Its place in the world's kinds.
    pub kind: usize,
}

impl Tree {
    /// Each as the three rows of a transform, with its numbers in place of the basis. `impostor.gdshaderinc` reads them.
    pub fn instances(all: &[Self]) -> Vec<[f32; 12]> {
        let rows = |&Self { foot: [x, y, z], scale, heading, lean, impostor, kind }| {
            let (layer, kind, turn) =
                (impostor.into(), kind as f32 + 1.0, (0.37 * (x + z)).fract());
            [
                scale[0], heading[0], lean[0], x, scale[1], heading[1], lean[1], y, layer, kind,
                turn, z,
            ]
        };
        all.iter().map(rows).collect()
    }
}

struct Kind {
    number: usize,
    first_impostor: usize,
    shapes: usize,
}

/// The kinds of one world that have impostors.
pub struct Forest {
    world: World,
    kinds: Vec<Kind>,
    limits: Area,
}

impl Forest {
    /// It has no tree outside `limits`.
    pub fn new(world: &World, art: &[KindArt], limits: Area) -> Self {
        let kinds = art.iter().enumerate().filter_map(|(number, own)| {
            Some(Kind { number, first_impostor: own.first_impostor?, shapes: own.models.len() })
        });
        Self { world: world.clone(), kinds: kinds.collect(), limits }
    }

    /// The tiles of a level that have ground from `near` to `far` metres away, as seen from above.
    pub fn tiles(&self, level: u8, eye: [f64; 2], [near, far]: [f64; 2]) -> Vec<ForestTile> {
        let has_trees =
            self.kinds.iter().any(|kind| self.world.prop_index().may_have_props(kind.number));
        let Some(area) = Area::around(eye, far).overlap(&self.limits).filter(|_| has_trees) else {
            return Vec::new();
        };
        let [low, high] = [area.min, area.max]
            .map(|own| own.map(|own| (own / ForestTile::side(level)).floor() as i64));
        let all = (low[1]..=high[1])
            .flat_map(|z| (low[0]..=high[0]).map(move |x| ForestTile { level, place: [x, z] }));
        let is_in_ring = |tile: &ForestTile| {
            let area = tile.area();
            let [x, z] = [0, 1].map(|i| (eye[i] - area.min[i]).max(area.max[i] - eye[i]));
            area.distance_squared(eye) <= far * far && x * x + z * z >= near * near
        };
        all.filter(is_in_ring).collect()
    }

    pub fn trees(&self, tile: ForestTile) -> Result<Vec<Tree>> {
        let Some(within) = tile.area().overlap(&self.limits) else { return Ok(Vec::new()) };
        let mut trees = if tile.level == 0 {
            self.true_trees(tile, within)?
        } else {
            self.stand_ins(tile, within)?
        };
        let (every, mut count) = (trees.len().div_ceil(MAX_TREES), 0_usize);
        trees.retain(|_| {
            count += 1;
            count.is_multiple_of(every)
        });
        Ok(trees)
    }

    fn true_trees(&self, tile: ForestTile, within: Area) -> Result<Vec<Tree>> {
        let (area, mut trees, mut props) = (tile.area(), Vec::new(), Vec::new());
        let plots =
            Plot::covering(&area.grown(-1.0)).filter(|plot| plot.area().overlap(&within).is_some());
        for plot in plots {
            for kind in &self.kinds {
                self.world.prop_index().props_on(plot, kind.number, &mut props)?;
                trees.extend(props.drain(..).filter(|prop| within.contains(prop.on_map())).map(
                    |prop| {
                        let ([x, y, z], rotation) =
                            (prop.position, Quat::from_array(prop.rotation));
                        Tree {
                            foot: [x - area.min[0], y, z - area.min[1]].map(|own| own as f32),
                            scale: [prop.scale; 2],
                            heading: (rotation * Vec3::X).xz().normalize_or(Vec2::X).into(),
                            lean: (rotation * Vec3::Y).xz().into(),
                            impostor: (kind.first_impostor + prop.variant as usize % kind.shapes)
                                as u8,
                            kind: kind.number,
                        }
                    },
                ));
            }
        }
        Ok(trees)
    }

    fn stand_ins(&self, tile: ForestTile, within: Area) -> Result<Vec<Tree>> {
        let (area, spacing, index) = (tile.area(), self.world.spacing(), self.world.prop_index());
        let stride = (ForestTile::side(tile.level) / CELLS / spacing).round().max(1.0);
        let step = stride * spacing;
        let first = within.min.map(|own| (own / step).floor());
        let side =
            (0..2).map(|i| (within.max[i] / step - first[i]).ceil() as usize).fold(0, usize::max)
                + 1;
        let point = |at: [f64; 2]| [0, 1].map(|i| (first[i] + at[i]) * step);
        let cell = |at: usize| [(at % side) as f64, (at / side) as f64];
        let (mut heights, mut densities) =
            (vec![0.0; side * side], vec![0.0; side * side * self.kinds.len()]);
        let square =
            Square { first: first.map(|own| (own * stride) as i64), stride: stride as i64, side };
        self.world.sampler().survey(square, |sample| {
            let (at, habitat) = (sample.index, sample.habitat());
            heights[at] = sample.height();
            for (kind, density) in self.kinds.iter().zip(&mut densities[at * self.kinds.len()..]) {
                *density = index.density_at(kind.number, point(cell(at)), &habitat) as f32;
            }
        })?;

        // Those that are kept are wider, to cover as much, and hardly taller, to keep the skyline.
        let kept = 0.8 / 2.8_f32.powi(i32::from(tile.level) - 1);
        let (growth, mut trees) = ([kept.powf(-0.45), kept.powf(-0.2)], Vec::new());
        for at in (0..side * (side - 1)).filter(|at| at % side != side - 1) {
            let corners = [at, at + 1, at + side, at + side + 1];
            let seed = Seed(tile.level.into()).with((first[0] + cell(at)[0]) as i64 as u64);
            let mut dice = Dice(seed.with((first[1] + cell(at)[1]) as i64 as u64));
            for (number, kind) in self.kinds.iter().enumerate() {
                let dense = corners.map(|at| densities[at * self.kinds.len() + number]);
                let most = dense.into_iter().fold(0.0, f32::max);
                for _ in 0..((most * kept * (step * step) as f32 + dice.unit()) as usize)
                    .min(MAX_TREES / 64)
                {
                    let offset = dice.point();
                    let blend = |[a, b, c, d]: [f32; 4]| {
                        Vec2::new(a, c)
                            .lerp(Vec2::new(b, d), offset.x)
                            .dot(Vec2::new(1.0 - offset.y, offset.y))
                    };
                    let place = point([0, 1].map(|i| cell(at)[i] + f64::from(offset[i])));
                    if dice.unit() * most < blend(dense) && within.contains(place) {
                        let [x, z] = [0, 1].map(|i| (place[i] - area.min[i]) as f32);
                        let size = dice.between(0.68, 1.22);
                        trees.push(Tree {
                            foot: [x, blend(corners.map(|at| heights[at])), z],
                            scale: growth.map(|own| own * size),
                            heading: dice.heading().into(),
                            lean: [0.0; 2],
                            impostor: (kind.first_impostor
                                + (dice.unit() * kind.shapes as f32) as usize)
                                as u8,
                            kind: kind.number,
                        });
                    }
                }
            }
        }
        Ok(trees)
    }
}
