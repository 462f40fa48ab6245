//! What the ground is made of under its surface.

mod bodies;
mod tones;
mod waves;

use terrane_base::noise::hash::Seed;
use terrane_recipe::{Colour, Recipe, Soil};

use self::bodies::{Beds, Lodes};
use self::tones::Tones;
use self::waves::{Fixed, bent, fixed, hash, shifted, signed, swell};
use crate::generator::{Facts, Material};

/// What a recipe need not define.
pub(crate) const BUILT_IN: [(&str, Colour); 2] =
    [("dirt", Colour([0x6b, 0x52, 0x3a])), ("rock", Colour([0x7a, 0x75, 0x6e]))];
/// In metres. Ground that was dug down to the floor is within this of it, whatever the rounding.
const ON_FLOOR: f64 = 0.1;
/// The most that a boundary rises and falls, as a share of its depth, so that thin soil never vanishes.
const MAX_STRAY: f32 = 0.3;
/// In metres: the thickest slice of a column that is taken to be of one material.
const SLICE: f64 = 1.5;

/// The unedited ground over a place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overhead {
    /// In metres.
    pub height: f32,
    /// The strongest.
    pub biome: usize,
}

/// Where a material may lie, and the shape that it has there.
struct Rule<Shape> {
    material: usize,
    depths: [f32; 2],
    heights: [f32; 2],
    /// Whether it lies under each. Empty if it does under all.
    biomes: Vec<bool>,
    shape: Shape,
}

impl<Shape> Rule<Shape> {
    #[inline(always)]
    fn admits(&self, depth: f32, height: f32, biome: usize) -> bool {
        (self.depths[0] <= depth && depth < self.depths[1])
            && (self.heights[0] <= height && height < self.heights[1])
            && self.biomes.get(biome) != Some(&false)
    }
}

/// What all depths under a point share.
struct Column {
    overhead: Overhead,
    place: Fixed,
    swell: f32,
    soil: usize,
    soil_depth: f64,
}

/// Every result depends only on its arguments.
pub struct Underground {
    /// The field's materials at their own numbers, and then `dirt` and `rock` if those lack them.
    pub materials: Vec<Material>,
    /// Whether the recipe has `[underground]`. Only then do pits show it.
    pub is_in_recipe: bool,
    /// Moves the waves, so that each seed has its own.
    origin: Fixed,
    undulation: f32,
    /// Each with its depth. These three lists start with the rule that wins.
    soils: Vec<Rule<f32>>,
    strata: Vec<Rule<Beds>>,
    veins: Vec<Rule<Lodes>>,
    rock: usize,
    floor_depth: Option<f64>,
    floor_height: Option<f64>,
    floor_material: Option<usize>,
    tones: Vec<Tones>,
}

/// Turns a recipe's names into numbers.
struct Names<'a> {
    materials: &'a [Material],
    biomes: &'a [String],
}

impl Names<'_> {
    fn material(&self, name: &str) -> usize {
        self.materials.iter().position(|own| own.name == name).unwrap_or_default()
    }

    fn rule<Shape>(
        &self,
        material: &str,
        ranges: [Option<[f64; 2]>; 2],
        biomes: &[String],
        shape: Shape,
    ) -> Rule<Shape> {
        let [depths, heights] =
            ranges.map(|own| own.map_or([f32::MIN, f32::MAX], |ends| ends.map(|end| end as f32)));
        let all = self.biomes.iter().filter(|_| !biomes.is_empty());
        let biomes = all.map(|name| biomes.contains(name)).collect();
        Rule { material: self.material(material), depths, heights, biomes, shape }
    }
}

impl Underground {
    pub(crate) fn new(recipe: &Recipe, facts: &Facts) -> Self {
        let mut materials = facts.materials.clone();
        for (name, colour) in BUILT_IN {
            if materials.iter().all(|own| own.name != name) {
                materials.push(Material { name: name.into(), colour, roughness: 0.9 });
            }
        }
        let (own, seed) = (
            recipe.underground.clone().unwrap_or_default(),
            Seed(recipe.seed).named("underground"),
        );
        let (names, usual) =
            (Names { materials: &materials, biomes: &facts.biome_names }, Soil::default());
        let soils = (own.soil.iter().rev().chain([&usual])).map(|it| {
            names.rule(&it.material, [None, it.heights], &it.biomes, it.thickness as f32)
        });
        // Seeds count namesakes, so that adding a rule moves no other material.
        let strata =
            own.strata.iter().enumerate().rev().filter(|(_, it)| it.share > 0.0).map(|(at, it)| {
                let earlier = own.strata[..at].iter().filter(|other| other.material == it.material);
                let seed = seed.named("stratum").named(&it.material).with(earlier.count() as u64);
                names.rule(&it.material, [it.depths, it.heights], &it.biomes, Beds::new(it, seed))
            });
        let veins =
            own.veins.iter().enumerate().rev().filter(|(_, it)| it.share > 0.0).map(|(at, it)| {
                let earlier = own.veins[..at].iter().filter(|other| other.material == it.material);
                let seed = seed.named("vein").named(&it.material).with(earlier.count() as u64);
                names.rule(&it.material, [it.depths, it.heights], &it.biomes, Lodes::new(it, seed))
            });
        Self {
            is_in_recipe: recipe.underground.is_some(),
            origin: [0, 1, 2].map(|axis| (seed.with(axis).0 >> 36) as i64),
            undulation: own.undulation as f32,
            soils: soils.collect(),
            strata: strata.collect(),
            veins: veins.collect(),
            rock: names.material(&own.rock),
            floor_depth: own.floor_depth,
            floor_height: own.floor_height,
            floor_material: own.floor_material.as_deref().map(|name| names.material(name)),
            tones: materials.iter().map(|material| Tones::new(recipe, material, seed)).collect(),
            materials,
        }
    }

    #[inline(always)]
    fn place(&self, position: [f64; 3]) -> Fixed {
        let place = fixed(position);
        [0, 1, 2].map(|axis| place[axis].wrapping_add(self.origin[axis]))
    }

    /// The number of the material at `[x, y, z]`, in metres. Over the unedited ground it is the topmost.
    pub fn material(&self, position: [f64; 3], overhead: Overhead) -> usize {
        let [x, y, z] = position;
        let y = y.min(overhead.height.into());
        if let Some(material) = self.floor_material
            && self.floor(overhead.height).is_some_and(|floor| y <= floor + ON_FLOOR)
        {
            return material;
        }
        let column = self.column([x, z], overhead);
        let depth = f64::from(overhead.height) - y;
        if depth < column.soil_depth { column.soil } else { self.bedrock(&column, depth) }
    }

    /// Gives the metres of each material between two depths under `[x, z]`, the lesser first. Soil is
    /// measured exactly, and the rock under it is tested in slices of a metre or so, but at most `slices`.
    /// Over the unedited ground all is soil, and the floor's own material is left out.
    #[inline]
    pub fn weigh_column(
        &self,
        point: [f64; 2],
        overhead: Overhead,
        [from, to]: [f64; 2],
        slices: usize,
        mut add: impl FnMut(usize, f64),
    ) {
        let column = self.column(point, overhead);
        let rockhead = column.soil_depth.max(from).min(to);
        add(column.soil, rockhead - from);
        if rockhead == to || self.strata.is_empty() && self.veins.is_empty() {
            return add(self.rock, to - rockhead);
        }
        let count = (((to - rockhead) / SLICE) as usize + 1).min(slices);
        // Each column is tested at other depths, so that between them they miss no thin bed.
        let dice = hash(0, column.place.map(|c| c as u64));
        let (step, shift) =
            ((to - rockhead) / count as f64, 0.5 + 0.5 * f64::from(signed(dice, 7)));
        for slice in 0..count {
            add(self.bedrock(&column, rockhead + (slice as f64 + shift) * step), step);
        }
    }

    #[inline(always)]
    fn column(&self, [x, z]: [f64; 2], overhead: Overhead) -> Column {
        let place = self.place([x, 0.0, z]);
        let swell = swell(place);
        let found =
            self.soils.iter().find(|rule| rule.admits(0.0, overhead.height, overhead.biome));
        let (soil, depth) = found.map_or((self.rock, 0.0), |rule| (rule.material, rule.shape));
        let soil_depth = (depth + swell * self.undulation.min(MAX_STRAY * depth)).into();
        Column { overhead, place, swell, soil, soil_depth }
    }

    /// The material at a depth that is under the soil.
    #[inline]
    fn bedrock(&self, column: &Column, depth: f64) -> usize {
        let &Column { overhead: Overhead { height: top, biome }, place: [x, _, z], swell, .. } =
            column;
        let (y, rise, depth) = (f64::from(top) - depth, swell * self.undulation, depth as f32);
        let (level, height) = (self.place([0.0, y, 0.0])[1], y as f32 + rise);
        let depth = depth - swell * self.undulation.min(MAX_STRAY * depth);
        let mut within = None;
        for vein in self.veins.iter().filter(|rule| rule.admits(depth, height, biome)) {
            if vein.shape.hold(*within.get_or_insert_with(|| bent([x, level, z]))) {
                return vein.material;
            }
        }
        let bed = shifted(level, rise);
        let holds = |rule: &&Rule<Beds>| rule.admits(depth, height, biome) && rule.shape.hold(bed);
        self.strata.iter().find(holds).map_or(self.rock, |rule| rule.material)
    }

    /// The sRGB colour of a material there, with its bands and patches.
    pub fn colour(&self, material: usize, position: [f64; 3]) -> [u8; 3] {
        self.blurred_colour(material, position, 0.0)
    }

    /// Likewise for samples that are `blur` metres apart. Patterns fade before they are too fine for those.
    pub fn blurred_colour(&self, material: usize, position: [f64; 3], blur: f32) -> [u8; 3] {
        let place = self.place(position);
        let bed = shifted(place[1], swell(place) * self.undulation);
        self.tones[material].at(place, bed, (1.5 - 0.4 * blur).clamp(0.0, 1.0))
    }

    /// Whether there is a floor that cannot be dug.
    pub fn has_floor(&self) -> bool {
        self.floor_depth.is_some() || self.floor_height.is_some()
    }

    /// Its height under unedited ground of this height, and never over that.
    #[inline]
    pub fn floor(&self, unedited_height: f32) -> Option<f64> {
        let top = f64::from(unedited_height);
        let floors = [self.floor_depth.map(|depth| top - depth), self.floor_height];
        floors.into_iter().flatten().reduce(f64::max).map(|floor| floor.min(top))
    }
}
