//! What digging, filling and smoothing would do to the volumes.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, I64Vec3, Vec3Swizzles};
use terrane_base::grid::{Area, MAX_COORDINATE, Rect, voxel_size};
use terrane_base::jobs::finish;
use terrane_base::{Error, Result};
use terrane_gen::props::Prop;
use terrane_gen::underground::{Overhead, Underground};

use super::check::{SHARES, within};
use super::shape::Shape;
use super::{Edit, EditReport, Target};
use crate::sparse::kinds::bricks::{Brick, BrickKey, Bricks, FAR, Filling, SIDE, UNITS};
use crate::sparse::{Delta, Replace};
use crate::volume::surface_nets::PADDED;
use crate::volume::{Bits, Block, Draft, Source, Stack, has_lost_ground, quantised};

/// In one edit: 32 MiB, or 96 MiB if they are filled.
const MAX_BRICKS: usize = 4096;
/// In voxels. A shape changes no sample that is farther outside it.
const BAND: f64 = 2.0;
/// What is filled in if the edit does not say.
const USUAL_FILLING: &str = "rock";

#[derive(Clone, Copy)]
enum Tool {
    Dig,
    Fill(Filling),
    /// With its strength, and the ball's radius in voxels.
    Smooth(f64, f64),
}

/// How solid a sample's voxel is, in units of distance.
fn solidity(distance: i8) -> i64 {
    (UNITS as i64 / 2 - i64::from(distance)).clamp(0, UNITS as i64)
}

/// One edit on its way through the bricks.
struct Chisel<'a> {
    tool: Tool,
    shape: Shape,
    underground: &'a Underground,
    /// The sums of the changes in `solidity`; what was removed by the number of its material.
    added: i64,
    removed: Vec<i64>,
}

impl Target<'_> {
    pub(super) fn sculpt(
        &self,
        edit: &Edit,
        delta: &mut Delta,
        report: &mut EditReport,
    ) -> Result<()> {
        let Some((tool, shape)) = self.tool_of(edit)? else { return Ok(()) };
        let (ground, voxel) = (self.ground, voxel_size(self.ground.spacing()));
        let area = |margin: f64| {
            let [min, max] = shape.bounds().map(|corner| (corner.xz() * voxel).into());
            Area { min, max }.grown(margin * voxel)
        };
        self.check_bounds(&[area(0.0)])?;
        let near = area(BAND + 2.0);
        let Some(stacks) = Source::stacks_of(ground, &Rect::covering(&near, ground.spacing()))
        else {
            return Ok(());
        };
        let (keys, mut source) =
            (bricks_of(&shape, &stacks)?, Source::new(self.volumes, None, stacks));
        let underground = &ground.field.underground;
        let mut chisel = Chisel {
            tool,
            shape,
            underground,
            added: 0,
            removed: vec![0; underground.materials.len()],
        };

        // Only smoothing reads a sample's neighbours.
        let read = if matches!(tool, Tool::Smooth(..)) { Block::read } else { Block::read_inside };
        let (mut draft, mut is_shallow) = (Draft::new(), false);
        for keys in keys.chunk_by(|a, b| a.stack() == b.stack()) {
            let stack = source.stack(keys[0].stack())?;
            let overheads = finish(ground.overheads(stack.tile))?;
            let overhead = |column: usize| {
                let (cell, within) = stack.locate(stack.sample(column), 0.5);
                overheads.at([0, 1].map(|i| cell[i] as f64 + within[i]))
            };
            for &key in keys {
                let block = read(&source, &stack, key.y)?;
                let brick = chisel.work(&block, &stack, overhead).finished().map(Arc::new);
                if brick.as_ref() != block.brick() {
                    is_shallow |= stack.is_shallow(samples_of(&chisel.shape).map(|own| own.y));
                    draft.insert(key, brick);
                }
            }
        }
        delta.set::<Bricks>(
            draft.iter().map(|(key, brick)| (*key, Replace(brick.clone()))).collect(),
        );
        chisel.report(voxel, report);
        if is_shallow {
            source.draft = draft;
            report.props_removed = self.undermined(&source, near)?;
        }
        ground.field.check()
    }

    /// `None` for an edit that leaves the volumes alone.
    fn tool_of(&self, edit: &Edit) -> Result<Option<(Tool, Shape)>> {
        let voxel = voxel_size(self.ground.spacing());
        let fill = |material: &Option<String>| {
            let name = material.as_deref().unwrap_or(USUAL_FILLING);
            let names = Vec::from_iter(
                self.ground.field.underground.materials.iter().map(|own| &*own.name),
            );
            names.contains(&name).then(|| Tool::Fill(Filling::new(name, false))).ok_or_else(|| {
                Error::argument(format!(
                    "there is no material `{name}`; {}",
                    terrane_recipe::suggest(name, &names)
                ))
            })
        };
        Ok(Some(match *edit {
            Edit::Dig { from, to, radius } => (Tool::Dig, Shape::capsule(from, to, radius, voxel)?),
            Edit::Fill { from, to, radius, ref material } => {
                (fill(material)?, Shape::capsule(from, to, radius, voxel)?)
            }
            Edit::DigBox { at, size, rotation } => {
                (Tool::Dig, Shape::cuboid(at, size, rotation, voxel)?)
            }
            Edit::FillBox { at, size, rotation, ref material } => {
                (fill(material)?, Shape::cuboid(at, size, rotation, voxel)?)
            }
            Edit::SmoothVolume { at, radius, strength } => {
                within("strength", strength, SHARES)?;
                (Tool::Smooth(strength, radius / voxel), Shape::capsule(at, None, radius, voxel)?)
            }
            _ => return Ok(None),
        }))
    }

    /// The props in `area` that have no ground in `source`.
    fn undermined(&self, source: &Source, area: Area) -> Result<Vec<Prop>> {
        let Some(area) = area.overlap(&Area::around([0.0; 2], MAX_COORDINATE)) else {
            return Ok(Vec::new());
        };
        let (voxel, mut known, mut gone) =
            (voxel_size(self.ground.spacing()), BTreeMap::<_, Bits>::new(), Vec::new());
        // Any further out, the source lacks the caves.
        for prop in self.props.props(area.grown(-voxel), None)? {
            let bits_of = |place| {
                let bits =
                    known.get(&place).copied().map_or_else(|| source.disturbed_at(place), Ok)?;
                Ok(*known.entry(place).or_insert(bits))
            };
            if has_lost_ground(prop.on_map().map(|c| c / voxel), bits_of)? {
                gone.push(prop);
            }
        }
        Ok(gone)
    }
}

/// The first and the last sample that a shape may change.
fn samples_of(shape: &Shape) -> [I64Vec3; 2] {
    let [min, max] = shape.bounds();
    [(min - BAND - 0.5).ceil().as_i64vec3(), (max + BAND - 0.5).floor().as_i64vec3()]
}

/// Those of some stacks that a shape may change, in order.
fn bricks_of(shape: &Shape, stacks: &Rect) -> Result<Vec<BrickKey>> {
    /// In voxels, from a brick's middle to the farthest of its samples.
    const RADIUS: f64 = 13.0;

    let ([first, last], mut keys) =
        (samples_of(shape).map(|own| own.map(BrickKey::of)), Vec::new());
    for z in first.z.max(stacks.min[1])..=last.z.min(stacks.max[1]) {
        for x in first.x.max(stacks.min[0])..=last.x.min(stacks.max[0]) {
            let middle = |key: &BrickKey| I64Vec3::from(key.first()).as_dvec3() + SIDE as f64 / 2.0;
            let stack = (first.y..=last.y).map(|y| BrickKey { z, x, y });
            keys.extend(stack.filter(|key| shape.distance(middle(key)) < RADIUS + BAND));
            if keys.len() > MAX_BRICKS {
                return Err(Error::limit(format!(
                    "the edit reaches past the limit of {MAX_BRICKS} bricks of {SIDE} voxels a side; use several smaller edits"
                )));
            }
        }
    }
    Ok(keys)
}

impl Chisel<'_> {
    /// The brick of `block` as it will be. `overhead` is given a column of the stack.
    fn work(
        &mut self,
        block: &Block,
        stack: &Stack,
        overhead: impl Fn(usize) -> Overhead,
    ) -> Brick {
        let mut brick = block.brick().map_or(Brick::BLANK, |own| Brick::clone(own));
        let corner = I64Vec3::from(block.key.first());
        let [first, last] = samples_of(&self.shape).map(|own| {
            (own - corner).clamp(I64Vec3::ZERO, I64Vec3::splat(SIDE as i64 - 1)).as_usizevec3()
        });
        for (x, z) in (first.z..=last.z).flat_map(|z| (first.x..=last.x).map(move |x| (x, z))) {
            let column = (z + 1) * PADDED + x + 1;
            if !stack.is_inside(stack.sample(column)) {
                continue;
            }
            let overhead = overhead(column);
            let floor =
                self.underground.floor(overhead.height).map_or(f64::MIN, |own| own / stack.voxel);
            for y in first.y..=last.y {
                let (at, before) = ([z * SIDE + x, y], block.distances[column][y + 1]);
                let point = corner.as_dvec3() + DVec3::new(x as f64, y as f64, z as f64) + 0.5;
                let (distance, most) =
                    (self.shape.distance(point), quantised((point.y - floor).min(BAND) as f32));
                match self.tool {
                    Tool::Dig => brick.dig(at, quantised(-distance as f32).min(most)),
                    // Only what is under 0 is solid, and shapes that meet on a sample must leave no slit.
                    Tool::Fill(filling) => {
                        brick.fill(at, quantised(distance as f32 - 1.0 / UNITS), filling)
                    }
                    Tool::Smooth(strength, radius) => {
                        let fade = (-distance / (0.4 * radius)).clamp(0.0, 1.0);
                        let (mean, filling) = blurred(block, column, y + 1)
                            .unwrap_or((before.into(), Filling::default()));
                        let share = (strength * fade * fade * (3.0 - 2.0 * fade)) as f32;
                        match quantised(
                            (f32::from(before) + (mean - f32::from(before)) * share) / UNITS,
                        ) {
                            goal if goal < before => brick.fill(at, goal, filling),
                            goal if goal.min(most) > before => brick.dig(at, goal.min(most)),
                            _ => {}
                        }
                    }
                }
                let after =
                    block.natural[column][y + 1].clamp(brick.least[at[0]][y], brick.most[at[0]][y]);
                match solidity(after) - solidity(before) {
                    gain @ 0.. => self.added += gain,
                    loss => {
                        let filling = block.filling(column, y + 1);
                        let material = material_of(
                            self.underground,
                            filling,
                            (point * stack.voxel).into(),
                            overhead,
                        );
                        self.removed[material] -= loss;
                    }
                }
            }
        }
        brick
    }

    fn report(&self, voxel: f64, report: &mut EditReport) {
        let metres = |sum: i64| sum as f64 * voxel * voxel * voxel / f64::from(UNITS);
        (report.volume_added, report.volume_removed) =
            (metres(self.added), metres(self.removed.iter().sum()));
        let each = self.underground.materials.iter().zip(&self.removed).filter(|own| *own.1 > 0);
        report.removed =
            each.map(|(material, &sum)| (material.name.clone(), metres(sum))).collect();
        report.removed.sort_by(|a, b| a.0.cmp(&b.0));
    }
}

/// The number of the material that was filled in, or else of the one that nature put there.
pub(crate) fn material_of(
    underground: &Underground,
    filling: Option<Filling>,
    position: [f64; 3],
    overhead: Overhead,
) -> usize {
    let named = |filling| {
        underground.materials.iter().position(|own| Filling::new(&own.name, false) == filling)
    };
    filling.and_then(named).unwrap_or_else(|| underground.material(position, overhead))
}

/// The mean of a sample and its 26 neighbours, and a material that one of them was filled with. `None` where
/// they are all the heightfield's, which `Edit::Smooth` is for.
fn blurred(block: &Block, column: usize, layer: usize) -> Option<(f32, Filling)> {
    let (mut sum, mut is_altered, mut filling) = (0, false, None);
    for steps in (0..27).map(|at| [at % 3, at / 3 % 3, at / 9]) {
        let (column, layer) =
            (column + steps[2] * PADDED + steps[1] - PADDED - 1, layer + steps[0] - 1);
        let distance = block.distances[column][layer];
        sum += i32::from(distance) << steps.iter().filter(|&&step| step == 1).count();
        is_altered |= distance != block.plain[column][layer];
        filling = filling.max((distance < 0).then(|| block.filling(column, layer)).flatten());
    }
    (is_altered && sum.abs() < 64 * i32::from(FAR))
        .then(|| (sum as f32 / 64.0, filling.unwrap_or_default()))
}
