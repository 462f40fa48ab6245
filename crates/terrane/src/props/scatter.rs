//! Places one kind of prop on one plot.
//!
//! Each plot has an endless, seeded sequence of candidates for a kind. The ground at a candidate
//! decides how far along the sequence is let in there, and a candidate stays unless an earlier one
//! is too close. So a plot needs only a narrow apron of its neighbours, and raising a density adds
//! props without moving any.

use std::cell::RefCell;
use std::f64::consts::PI;

use super::id::Origin;
use super::painted::Brush;
use super::rule::Rule;
use super::survey::{Spot, Survey, SurveyScratch};
use super::thin::{Candidate, Crowd};
use super::{PLOT_SIDE, Plot, Prop, PropId, PropKind};
use crate::field::Field;
use crate::field::layers::{Vegetation, Wilds};
use crate::grid::Area;
use crate::noise::hash::Seed;
use crate::recipe::{Recipe, Scatter};

thread_local! {
    static SCRATCH: RefCell<SurveyScratch> = RefCell::default();
}

/// In metres. On a picture larger than this, the default rules are sure to place every kind.
const SMALL_PICTURE: f64 = 512.0;

/// All that places one kind.
pub(super) struct Sower {
    seed: Seed,
    rules: Vec<Rule>,
    brushes: Vec<Brush>,
    /// Stands in a picture's world that is too small for its rules to place any.
    token: Option<Candidate>,
}

impl Sower {
    /// `wilds` are rules for every biome, besides the recipe's.
    pub fn new(recipe: &Recipe, field: &Field, kind: &PropKind, wilds: &[Scatter]) -> Self {
        let seed = Seed(0).with(recipe.seed).named("prop").named(&kind.name);
        let everywhere = recipe.scatter.iter().flatten().chain(wilds).map(|rule| (rule, None));
        let local = recipe.biomes.iter().flat_map(|biome| {
            let number = field.biome_names.binary_search(&biome.name).ok();
            biome.scatter.iter().map(move |rule| (rule, number))
        });
        let own = local.chain(everywhere).filter(|(rule, _)| rule.prop == kind.name);
        let mut rules: Vec<_> =
            own.map(|(rule, biome)| Rule::new(rule, kind, biome, seed)).collect();
        for Vegetation { cover, kinds, density } in &field.rasters.vegetation {
            let channels = (0..3).filter(|&channel| kinds[channel] == kind.name);
            rules.extend(channels.map(|channel| {
                Rule::under(cover, channel, density.map(|all| all[channel]), kind, field.spacing)
            }));
        }
        let marks = field.rasters.marks.iter().enumerate();
        let brushes =
            marks.filter_map(|(layer, marks)| Brush::new(layer, marks, kind, seed)).collect();
        let mut sower = Self { seed, rules, brushes, token: None };
        if wilds
            .iter()
            .any(|rule| rule.prop == kind.name && ["grass", "tree"].contains(&&*rule.prop))
        {
            sower.token = sower.token(field, kind);
        }
        sower
    }

    fn token(&self, field: &Field, kind: &PropKind) -> Option<Candidate> {
        let area = field.extent?.area(field.spacing);
        let is_small = area.size()[0] * area.size()[1] <= SMALL_PICTURE * SMALL_PICTURE;
        let is_bare =
            || Plot::covering(&area).all(|plot| self.sow(field, kind, 0, plot).is_empty());
        let shares = self.seed.unit_pair();
        let point = [0, 1].map(|i| area.min[i] + area.size()[i] * (0.1 + 0.8 * shares[i]));
        let token = Candidate {
            point,
            rank: 0.0,
            spacing: kind.spacing,
            scale: kind.scale,
            seed: self.seed,
        };
        (field.rasters.wilds == Wilds::OnPicture && is_small && is_bare()).then_some(token)
    }

    pub fn is_idle(&self) -> bool {
        self.rules.is_empty() && self.brushes.is_empty()
    }

    /// Per square metre, under the rules that `apply`.
    fn most_candidates(&self, apply: impl Fn(&Rule) -> bool) -> f64 {
        self.rules.iter().filter(|rule| apply(rule)).map(Rule::most_candidates).fold(0.0, f64::max)
    }

    /// The work of one plot, in samples of the field.
    pub fn cost(&self, field: &Field) -> f64 {
        let painted: f64 = self.brushes.iter().map(Brush::most_candidates).sum();
        let candidates = self.most_candidates(|_| true) * PLOT_SIDE * PLOT_SIDE + painted;
        Survey::cost(field, PLOT_SIDE, candidates) + 10.0 * candidates + 50.0
    }

    /// The rule that is densest at a point of `biome`, and its density per square metre.
    fn densest(&self, biome: usize, point: [f64; 2], height: f64, up: f64) -> Option<(&Rule, f64)> {
        let rules = self.rules.iter().filter(|rule| rule.biome.is_none_or(|own| own == biome));
        rules.map(|rule| (rule, rule.density(point, height, up))).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Props per square metre, at a point of `biome` where the normal's y is `up`.
    pub fn density(
        &self,
        field: &Field,
        biome: usize,
        point: [f64; 2],
        height: f64,
        up: f64,
    ) -> f64 {
        if field.is_cleared(point.map(|c| c / field.spacing)) {
            return 0.0;
        }
        let scattered = self.densest(biome, point, height, up).filter(|_| is_open(field, point));
        let painted: f64 = self.brushes.iter().map(|brush| brush.density(field, point)).sum();
        painted + scattered.map_or(0.0, |(_, density)| density)
    }

    /// The props of a plot on the unedited ground, sorted by id. `number` is the kind's.
    pub fn sow(&self, field: &Field, kind: &PropKind, number: usize, plot: Plot) -> Vec<Prop> {
        let token = self.token.filter(|token| Plot::containing(token.point) == plot);
        let mut kept = Vec::from_iter(token.map(|token| (Origin::Scattered, token)));
        self.brushes.iter().for_each(|brush| brush.paint(field, plot, &mut kept));
        let reach = self.rules.iter().map(|rule| rule.spacing).fold(0.0, f64::max);
        let area = plot.area().grown(reach);
        let points = self.most_candidates(|_| true) * area.size()[0] * area.size()[1];
        SCRATCH.with_borrow_mut(|scratch| {
            let mut survey = Survey::new(field, &area, points + kept.len() as f64, scratch);
            let candidates = self.admit(field, &area, &mut survey);
            let crowd = Crowd::new(&candidates, area, reach);
            let scattered = candidates.iter().enumerate().filter(|&(index, candidate)| {
                Plot::containing(candidate.point) == plot && !crowd.is_beaten(index, |_| true)
            });
            kept.extend(scattered.map(|(_, &candidate)| (Origin::Scattered, candidate)));
            let mut props = Vec::new();
            for (origin, candidate) in &kept {
                let id = PropId::at(candidate.point, kind.tag, *origin);
                // Only now, so that a road or a river moves no prop that it does not touch.
                let is_cleared = field.is_cleared(candidate.point.map(|c| c / field.spacing));
                let spot =
                    survey.at(candidate.point).filter(|spot| !is_cleared && !spot.is_flooded());
                props.extend(spot.map(|spot| pose(id, kind, number, candidate, &spot)));
            }
            props.sort_by_key(|prop| prop.id);
            // Two layers may paint the same dot.
            props.dedup_by_key(|prop| prop.id);
            props
        })
    }

    /// The candidates in `area` that the ground lets in.
    fn admit(&self, field: &Field, area: &Area, survey: &mut Survey) -> Vec<Candidate> {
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
                let Some(spot) = (area.contains(point) && is_open(field, point))
                    .then(|| survey.at(point))
                    .flatten()
                else {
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

/// Rules keep off no-go areas, and off what was painted to hold props of its own.
fn is_open(field: &Field, point: [f64; 2]) -> bool {
    let (steps, layers) = (point.map(|c| c / field.spacing), &field.rasters);
    !layers.is_no_go(steps)
        && layers.marks.iter().all(|marks| marks.thinned || marks.stencil.at(steps) == 0)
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
