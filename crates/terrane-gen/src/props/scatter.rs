//! Places one kind of prop on one plot.
//!
//! Each plot has an endless, seeded sequence of candidates for a kind. The ground at a candidate
//! decides how far along the sequence is let in there, and a candidate stays unless an earlier one
//! is too close. So a plot needs only a narrow apron of its neighbours, and raising a density adds
//! props without moving any.

use std::f64::consts::PI;

use terrane_base::Result;
use terrane_base::grid::{Area, Rect};
use terrane_base::jobs::{finish, pause};
use terrane_base::noise::hash::Seed;
use terrane_raster::{DefaultProps, Vegetation};
use terrane_recipe::{Recipe, Scatter};

use super::id::Origin;
use super::painted::Painter;
use super::rule::Rule;
use super::survey::{self, Spot};
use super::thin::{Bins, Candidate};
use super::{PLOT_SIDE, Plot, Prop, PropId, PropKind};
use crate::field::Field;
use crate::habitat::{Conditions, Habitat};

/// In metres. On a picture larger than this, the default rules are sure to place every kind.
const SMALL_PICTURE: f64 = 512.0;
/// Props between two pauses.
const POSED_AT_ONCE: usize = 64;

/// A member of a plot's sequence.
struct Proposal {
    point: [f64; 2],
    /// The density of the sequence up to this one, per square metre.
    rank: f64,
    /// From 0 to 1. It decides which of the biomes there is its own.
    draw: f64,
    seed: Seed,
}

/// All that places one kind.
pub(super) struct Scatterer {
    seed: Seed,
    rules: Vec<Rule>,
    painters: Vec<Painter>,
    /// Stands in a picture's world that is too small for its rules to place any.
    token: Option<Candidate>,
}

impl Scatterer {
    /// `default_rules` are rules for every biome, besides the recipe's.
    pub fn new(recipe: &Recipe, field: &Field, kind: &PropKind, default_rules: &[Scatter]) -> Self {
        let seed = Seed(0).with(recipe.seed).named("prop").named(&kind.name);
        let everywhere =
            recipe.scatter.iter().flatten().chain(default_rules).map(|rule| (rule, None));
        let local = recipe.biomes.iter().flat_map(|biome| {
            let number = field.facts.biome_names.binary_search(&biome.name).ok();
            biome.scatter.iter().map(move |rule| (rule, number))
        });
        let own = local.chain(everywhere).filter(|(rule, _)| rule.prop == kind.name);
        let mut rules = Vec::from_iter(own.map(|(settings, biome)| {
            let mut rule = Rule::new(settings, kind, biome, seed);
            rule.conditions = Conditions::new(
                &settings.conditions(),
                &field.facts.biome_names,
                &field.facts.materials,
                &field.game,
            );
            rule
        }));
        for Vegetation { cover, kinds, density } in &field.rasters.vegetation {
            let channels = (0..3).filter(|&channel| kinds[channel] == kind.name);
            rules.extend(channels.map(|channel| {
                Rule::under(cover, channel, density.map(|all| all[channel]), kind, field.spacing)
            }));
        }
        let marks = field.rasters.painted_props.iter().enumerate();
        let painters =
            marks.filter_map(|(layer, marks)| Painter::new(layer, marks, kind, seed)).collect();
        let mut scatterer = Self { seed, rules, painters, token: None };
        if default_rules
            .iter()
            .any(|rule| rule.prop == kind.name && ["grass", "tree"].contains(&&*rule.prop))
        {
            scatterer.token = scatterer.token(field, kind);
        }
        scatterer
    }

    fn token(&self, field: &Field, kind: &PropKind) -> Option<Candidate> {
        let area = field.extent?.area(field.spacing);
        let is_small = area.size()[0] * area.size()[1] <= SMALL_PICTURE * SMALL_PICTURE;
        let is_bare = || {
            Plot::covering(&area).all(|plot| {
                finish(self.place(field, kind, 0, plot)).is_ok_and(|own| own.is_empty())
            })
        };
        let shares = self.seed.unit_pair();
        let point = [0, 1].map(|i| area.min[i] + area.size()[i] * (0.1 + 0.8 * shares[i]));
        let token = Candidate {
            point,
            rank: 0.0,
            spacing: kind.spacing,
            scale: kind.scale,
            seed: self.seed,
        };
        (field.rasters.default_props == DefaultProps::OnPicture && is_small && is_bare())
            .then_some(token)
    }

    pub fn is_idle(&self) -> bool {
        self.rules.is_empty() && self.painters.is_empty()
    }

    /// In metres: how far beyond a plot its candidates lie.
    pub fn reach(&self) -> f64 {
        self.rules.iter().map(|rule| rule.spacing).fold(0.0, f64::max)
    }

    /// The greatest scale of each rule.
    pub fn rule_scales(&self) -> impl Iterator<Item = f64> {
        self.rules.iter().map(|rule| rule.scale[1])
    }

    /// The most that one plot has.
    pub fn candidates(&self) -> f64 {
        let painted: f64 = self.painters.iter().map(Painter::most_candidates).sum();
        most_candidates(&self.rules) * PLOT_SIDE * PLOT_SIDE + painted
    }

    /// The work of one plot, in samples of the field.
    pub fn cost(&self, field: &Field) -> f64 {
        let candidates = self.candidates();
        survey::cost(field, PLOT_SIDE, candidates) + 10.0 * candidates + 50.0
    }

    pub fn has_conditions(&self) -> bool {
        self.rules.iter().any(|rule| !rule.conditions.is_empty())
    }

    /// The rule that is densest at a point, and its density per square metre.
    fn densest(&self, point: [f64; 2], ground: &Habitat) -> Option<(&Rule, f64)> {
        let rules =
            self.rules.iter().filter(|rule| rule.biome.is_none_or(|own| own == ground.biome));
        rules.map(|rule| (rule, rule.density(point, ground))).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether a rule lets a prop stand in the water here.
    fn wades(&self, point: [f64; 2], ground: &Habitat) -> bool {
        let is_own = |rule: &&Rule| {
            rule.conditions.wades && rule.biome.is_none_or(|own| own == ground.biome)
        };
        self.rules.iter().filter(is_own).any(|rule| rule.density(point, ground) > 0.0)
    }

    /// Props per square metre at a point.
    pub fn density(&self, field: &Field, point: [f64; 2], ground: &Habitat) -> f64 {
        let is_flooded = ground.depth > 0.0 && !self.wades(point, ground);
        if is_flooded {
            return 0.0;
        }
        let scattered = self.densest(point, ground).filter(|_| is_open(field, point));
        let painted: f64 = self.painters.iter().map(|painter| painter.density(field, point)).sum();
        let density = painted + scattered.map_or(0.0, |(_, density)| density);
        if density > 0.0 && field.is_cleared(point.map(|c| c / field.spacing)) {
            0.0
        } else {
            density
        }
    }

    /// The props of a plot on the unedited ground. `number` is the kind's.
    pub async fn place(
        &self,
        field: &Field,
        kind: &PropKind,
        number: usize,
        plot: Plot,
    ) -> Result<Vec<Prop>> {
        let token = self.token.filter(|token| Plot::containing(token.point) == plot);
        let mut placed = Vec::from_iter(token.map(|token| (Origin::Scattered, token)));
        self.painters.iter().for_each(|painter| painter.paint(field, plot, &mut placed));
        let reach = self.reach();
        let area = plot.area().grown(reach);
        let proposals = self.propose(field, &area);

        let mut probes = Vec::from_iter(placed.iter().map(|(_, candidate)| (candidate.point, 0.0)));
        probes.extend(proposals.iter().map(|own| (own.point, own.draw)));
        pause().await;
        let reads_materials = self.rules.iter().any(|rule| !rule.conditions.materials.is_empty());
        let spots = survey::survey(field, &probes, reads_materials).await?;
        pause().await;
        let (under_placed, under_proposals) = spots.split_at(placed.len());
        let admitted = proposals
            .iter()
            .zip(under_proposals)
            .filter_map(|(proposal, &spot)| Some((self.admit(proposal, &spot?)?, spot)));
        let (candidates, under_candidates): (Vec<_>, Vec<_>) = admitted.unzip();

        pause().await;
        let bins = Bins::new(&candidates, area, reach);
        let mut kept = Vec::from_iter(placed.into_iter().zip(under_placed.iter().copied()));
        for (at, &candidate) in candidates.iter().enumerate() {
            if Plot::containing(candidate.point) == plot && !bins.is_beaten(at, |_| true) {
                kept.push(((Origin::Scattered, candidate), under_candidates[at]));
            }
        }
        let may_be_cleared = !kept.is_empty()
            && field.may_be_cleared(&Rect::covering(&plot.area(), field.spacing).grown(1));
        let mut props = Vec::with_capacity(kept.len());
        for some in kept.chunks(POSED_AT_ONCE) {
            pause().await;
            props.extend(some.iter().filter_map(|&((origin, candidate), spot)| {
                // Only now, so that a road or a river moves no prop that it does not touch.
                let is_cleared =
                    may_be_cleared && field.is_cleared(candidate.point.map(|c| c / field.spacing));
                let spot = spot.filter(|spot| {
                    !is_cleared && (!spot.is_flooded || self.wades(candidate.point, &spot.ground))
                })?;
                let id = PropId::at(candidate.point, kind.tag, origin);
                Some(pose(id, kind, number, &candidate, &spot))
            }));
        }
        Ok(props)
    }

    /// The places in `area` that some ground would let in. The ground is the costly part, so all
    /// that can be ruled out without it is.
    fn propose(&self, field: &Field, area: &Area) -> Vec<Proposal> {
        let is_local = self
            .rules
            .iter()
            .any(|rule| rule.biome.is_some() || !rule.conditions.biomes.is_empty());
        let biomes = if is_local { survey::biomes_in(field, area) } else { Vec::new() };
        // Each rule that may hold here, with the draws that may give its biome.
        let rules = Vec::from_iter(self.rules.iter().filter_map(|rule| {
            let draws =
                |own: usize| biomes.iter().find(|near| near.biome == own).map(|near| near.draws);
            let named = &rule.conditions.biomes;
            let is_near = named.is_empty() || named.iter().any(|&own| draws(own).is_some());
            Some((rule, rule.biome.map_or(Some([0.0, 1.0]), draws).filter(|_| is_near)?))
        }));
        let (most, mut proposals) = (most_candidates(rules.iter().map(|own| own.0)), Vec::new());
        for plot in Plot::covering(area) {
            let sequence = self.seed.with(plot.x as u64).with(plot.z as u64);
            let (corner, [head_start, _]) = (plot.area().min, sequence.unit_pair());
            let ranks = (0_u32..).map(|i| (f64::from(i) + head_start) / (PLOT_SIDE * PLOT_SIDE));
            for (index, rank) in ranks.take_while(|&rank| rank < most).enumerate() {
                let seed = sequence.with(index as u64);
                let [east, south] = seed.unit_pair();
                let point = [corner[0] + east * PLOT_SIDE, corner[1] + south * PLOT_SIDE];
                if !area.contains(point) {
                    continue;
                }
                let draw = seed.with(0).unit_pair()[0];
                let may_admit = |&(rule, [least, most]): &(&Rule, [f64; 2])| {
                    (least..=most).contains(&draw) && rule.may_admit(point, rank)
                };
                if rules.iter().any(may_admit) && is_open(field, point) {
                    proposals.push(Proposal { point, rank, draw, seed });
                }
            }
        }
        proposals
    }

    fn admit(
        &self,
        &Proposal { point, rank, seed, .. }: &Proposal,
        spot: &Spot,
    ) -> Option<Candidate> {
        let (rule, density) = self.densest(point, &spot.ground)?;
        (rank < rule.most_candidates && rule.lets_in(rank, density)).then_some(Candidate {
            point,
            rank,
            spacing: rule.spacing,
            scale: rule.scale,
            seed,
        })
    }
}

/// Per square metre.
fn most_candidates<'a>(rules: impl IntoIterator<Item = &'a Rule>) -> f64 {
    rules.into_iter().map(|rule| rule.most_candidates).fold(0.0, f64::max)
}

/// Rules keep off no-go areas, and off what was painted to hold props of its own.
fn is_open(field: &Field, point: [f64; 2]) -> bool {
    let (steps, layers) = (point.map(|c| c / field.spacing), &field.rasters);
    !layers.is_no_go(steps)
        && layers.painted_props.iter().all(|marks| marks.thinned || marks.stencil.at(steps) == 0)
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
        position: [candidate.point[0], spot.ground.height, candidate.point[1]],
        // Small ones are commoner than large ones.
        scale: (least + (most - least) * size * (0.5 + 0.5 * size)) as f32,
        rotation: rotation(up, 2.0 * PI * turn),
        variant: (variant * f64::from(kind.variants)) as u32,
    }
}

/// Turns by `yaw` radians about Y, then takes Y the shortest way to `up`.
pub(super) fn rotation([x, y, z]: [f64; 3], yaw: f64) -> [f32; 4] {
    let (w, (sin, cos)) = (y + (x * x + y * y + z * z).sqrt(), libm::sincos(yaw / 2.0));
    let length = (x * x + z * z + w * w).sqrt();
    [z * cos + x * sin, w * sin, z * sin - x * cos, w * cos].map(|part| (part / length) as f32)
}
