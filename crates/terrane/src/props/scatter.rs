//! Places one kind of prop on one plot.
//!
//! Each plot has an endless, seeded sequence of candidates for a kind. The ground at a candidate
//! decides how far along the sequence is let in there, and a candidate stays unless an earlier one
//! is too close. So a plot needs only a narrow apron of its neighbours, and raising a density adds
//! props without moving any.

use std::cell::RefCell;
use std::f64::consts::PI;

use super::id::Origin;
use super::rule::Rule;
use super::survey::{Spot, Survey, SurveyScratch};
use super::thin::{Candidate, Crowd};
use super::{PLOT_SIDE, Plot, Prop, PropId, PropKind};
use crate::field::Field;
use crate::grid::Area;
use crate::noise::hash::Seed;
use crate::recipe::Recipe;

thread_local! {
    static SCRATCH: RefCell<SurveyScratch> = RefCell::default();
}

/// All that places one kind.
pub(super) struct Sower {
    seed: Seed,
    rules: Vec<Rule>,
}

impl Sower {
    pub fn new(recipe: &Recipe, field: &Field, kind: &PropKind) -> Self {
        let seed = Seed(0).with(recipe.seed).named("prop").named(&kind.name);
        let everywhere = recipe.scatter.iter().flatten().map(|rule| (rule, None));
        let local = recipe.biomes.iter().flat_map(|biome| {
            let number = field.biome_names.binary_search(&biome.name).ok();
            biome.scatter.iter().map(move |rule| (rule, number))
        });
        let own = local.chain(everywhere).filter(|(rule, _)| rule.prop == kind.name);
        Self { seed, rules: own.map(|(rule, biome)| Rule::new(rule, kind, biome, seed)).collect() }
    }

    pub fn is_idle(&self) -> bool {
        self.rules.is_empty()
    }

    /// Per square metre, under the rules that `apply`.
    fn most_candidates(&self, apply: impl Fn(&Rule) -> bool) -> f64 {
        self.rules.iter().filter(|rule| apply(rule)).map(Rule::most_candidates).fold(0.0, f64::max)
    }

    /// The work of one plot, in samples of the field.
    pub fn cost(&self, field: &Field) -> f64 {
        let candidates = self.most_candidates(|_| true) * PLOT_SIDE * PLOT_SIDE;
        Survey::cost(field, PLOT_SIDE, candidates) + 10.0 * candidates + 50.0
    }

    /// The rule that is densest at a point of `biome`, and its density per square metre.
    pub fn densest(
        &self,
        biome: usize,
        point: [f64; 2],
        height: f64,
        up: f64,
    ) -> Option<(&Rule, f64)> {
        let rules = self.rules.iter().filter(|rule| rule.biome.is_none_or(|own| own == biome));
        rules.map(|rule| (rule, rule.density(point, height, up))).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The props of a plot on the unedited ground, sorted by id. `number` is the kind's.
    pub fn sow(&self, field: &Field, kind: &PropKind, number: usize, plot: Plot) -> Vec<Prop> {
        let reach = self.rules.iter().map(|rule| rule.spacing).fold(0.0, f64::max);
        let area = plot.area().grown(reach);
        let points = self.most_candidates(|_| true) * area.size()[0] * area.size()[1];
        SCRATCH.with_borrow_mut(|scratch| {
            let mut survey = Survey::new(field, &area, points, scratch);
            let candidates = self.admit(&area, &mut survey);
            let crowd = Crowd::new(&candidates, area, reach);
            let kept = candidates.iter().enumerate().filter(|&(index, candidate)| {
                Plot::containing(candidate.point) == plot && !crowd.is_beaten(index, |_| true)
            });
            let mut props = Vec::new();
            for (_, candidate) in kept {
                let id = PropId::at(candidate.point, kind.tag, Origin::Scattered);
                let spot = survey.at(candidate.point);
                props.extend(spot.map(|spot| pose(id, kind, number, candidate, &spot)));
            }
            props.sort_unstable_by_key(|prop| prop.id);
            props
        })
    }

    /// The candidates in `area` that the ground lets in.
    fn admit(&self, area: &Area, survey: &mut Survey) -> Vec<Candidate> {
        let most = self.most_candidates(|rule| rule.biome.is_none_or(|own| survey.may_hold(own)));
        let mut candidates = Vec::new();
        for plot in Plot::covering(area) {
            let sequence = self.seed.with(plot.x as u64).with(plot.z as u64);
            let (corner, [head_start, _]) = (plot.area().min, sequence.unit_pair());
            // A rank is the density of the candidates up to that one.
            let ranks = (0_u32..).map(|i| (f64::from(i) + head_start) / (PLOT_SIDE * PLOT_SIDE));
            for (index, rank) in ranks.take_while(|&rank| rank < most).enumerate() {
                let seed = sequence.with(index as u64);
                let [east, south] = seed.unit_pair();
                let point = [corner[0] + east * PLOT_SIDE, corner[1] + south * PLOT_SIDE];
                let Some(spot) = area.contains(point).then(|| survey.at(point)).flatten() else {
                    continue;
                };
                let biome = draw_biome(&spot, seed.with(0));
                if let Some((rule, density)) =
                    self.densest(biome, point, spot.height, spot.normal[1])
                    && rank < rule.candidates_for(density).min(rule.most_candidates())
                {
                    let (spacing, scale) = (rule.spacing, rule.scale);
                    candidates.push(Candidate { point, rank, spacing, scale, seed });
                }
            }
        }
        candidates
    }
}

/// One of the biomes at a spot, each as likely as its weight, so that their props mingle.
fn draw_biome(spot: &Spot, seed: Seed) -> usize {
    let (mut left, mut drawn) = (seed.unit_pair()[0], 0);
    for (biome, weight) in spot.biomes() {
        if weight > 0.0 && left >= 0.0 {
            (left, drawn) = (left - weight, biome);
        }
    }
    drawn
}

/// Gives a prop its size, variant and rotation.
fn pose(id: PropId, kind: &PropKind, number: usize, candidate: &Candidate, spot: &Spot) -> Prop {
    let [[size, turn], [tip, bearing], [variant, _]] =
        [1, 2, 3].map(|draw| candidate.seed.with(draw).unit_pair());
    let [least, most] = candidate.scale;
    let (tip, (south, east)) =
        (libm::tan((kind.tilt * tip).to_radians()), libm::sincos(2.0 * PI * bearing));
    let [x, y, z] = spot.normal.map(|part| part * kind.lean);
    let up = [x + tip * east, y + 1.0 - kind.lean, z + tip * south];
    Prop {
        id,
        kind: number,
        position: [candidate.point[0], spot.height, candidate.point[1]],
        // Small ones are commoner than large ones.
        scale: (least + (most - least) * size * (0.5 + 0.5 * size)) as f32,
        rotation: rotation(up, 2.0 * PI * turn),
        variant: (variant * f64::from(kind.variants)) as u32,
    }
}

/// Turns by `yaw` radians about Y, then takes Y the shortest way to `up`.
fn rotation([x, y, z]: [f64; 3], yaw: f64) -> [f32; 4] {
    let (w, (sin, cos)) = (y + (x * x + y * y + z * z).sqrt(), libm::sincos(yaw / 2.0));
    let length = (x * x + z * z + w * w).sqrt();
    [z * cos + x * sin, w * sin, z * sin - x * cos, w * cos].map(|part| (part / length) as f32)
}
