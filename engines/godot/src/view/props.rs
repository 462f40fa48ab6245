//! Batches of props as multimeshes: one for each model and level of detail.

use std::collections::{BTreeMap, VecDeque};

use glam::{Affine3A, DVec3, Quat, Vec3};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{BatchId, Change, PropBatch, PropInstance};
use terrane_look::live::{MIN_RESORT, Stage, enclosing, instance_rows, resort_distance};

use super::canvas::{Canvas, Handle, Instance};
use super::kinds::{Kind, Kinds};
use super::mesh::multimesh;
use super::scenes::{Placement, Scenes};

/// A batch is sorted again when the eyes have moved as far as they now do in this many frames.
const RESORT_FRAMES: f64 = 10.0;

/// A model, and its level of detail or its part.
type GroupKey = (usize, usize);

struct Group {
    members: Vec<u32>,
    _drawn: (Instance, Handle),
}

struct Batch {
    props: PropBatch,
    groups: BTreeMap<GroupKey, Group>,
    /// It needs no sorting until the eyes have travelled this far. It is infinite while it waits for one.
    valid_until: f64,
    is_drawn: bool,
}

#[derive(Default)]
pub struct Props {
    batches: FxHashMap<BatchId, Batch>,
    /// Removed in this update. Each stays on screen until its successor is drawn, if it has one.
    leaving: Vec<Batch>,
    waiting: VecDeque<BatchId>,
    eyes: Vec<[f64; 3]>,
    /// In metres: the sum over all frames of the most that an eye moved.
    travelled: f64,
}

impl Props {
    /// Acts on a change if it concerns props.
    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::AddProps { batch, props, .. } => {
                let is_same = |old: &Batch| {
                    (old.props.kind(), old.props.area()) == (props.kind(), props.area())
                };
                let old = self.leaving.iter().find(|own| is_same(own));
                match old {
                    Some(_) => self.waiting.push_front(*batch),
                    None => self.waiting.push_back(*batch),
                }
                let (props, groups) = (props.clone(), BTreeMap::new());
                self.batches.insert(
                    *batch,
                    Batch { props, groups, valid_until: f64::INFINITY, is_drawn: false },
                );
            }
            Change::RemoveProps { batch, .. } => self.leaving.extend(self.batches.remove(batch)),
            _ => {}
        }
    }

    pub fn is_complete(&self) -> bool {
        self.batches.values().all(|own| own.is_drawn)
    }

    pub fn count(&self) -> usize {
        self.batches.values().map(|own| own.props.ids().len()).sum()
    }

    pub fn update(
        &mut self,
        stage: &Stage,
        kinds: &Kinds,
        (canvas, scenes): (&Canvas, &mut Scenes),
    ) {
        let steps =
            self.eyes.iter().zip(&stage.eyes).map(|(&a, &b)| DVec3::from(a).distance(b.into()));
        let step =
            if self.eyes.len() == stage.eyes.len() { steps.fold(0.0, f64::max) } else { 1e6 };
        let resort = resort_distance(step, RESORT_FRAMES);
        self.travelled += step;
        self.eyes.clone_from(&stage.eyes);
        for (&id, batch) in self.batches.iter_mut().filter(|own| own.1.valid_until < self.travelled)
        {
            batch.valid_until = f64::INFINITY;
            self.waiting.push_back(id);
        }
        // One is sorted in any case, so that an edit shows soon on any budget.
        while let Some(id) = self.waiting.pop_front() {
            if let Some(batch) = self.batches.get_mut(&id) {
                batch.valid_until =
                    self.travelled + batch.draw((stage, resort), kinds, (canvas, scenes));
                batch.is_drawn = true;
                if !stage.may_upload() {
                    break;
                }
            }
        }
        let is_awaited = |old: &Batch| {
            let place = |own: &Batch| (own.props.kind(), own.props.area());
            self.batches.values().any(|own| !own.is_drawn && place(own) == place(old))
        };
        for gone in self.leaving.extract_if(.., |old| !is_awaited(old)) {
            if gone.is_drawn && matches!(kinds.all[gone.props.kind()], Kind::Nodes(_)) {
                gone.props.ids().iter().for_each(|id| scenes.release(&id.to_string()));
            }
        }
    }
}

fn transform(own: &PropInstance) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        Vec3::splat(own.scale),
        Quat::from_array(own.rotation),
        own.position.into(),
    )
}

impl Batch {
    /// Gives how far the eyes may travel before it must be drawn again, in metres. That is at least `resort`.
    fn draw(
        &mut self,
        (stage, resort): (&Stage, f64),
        kinds: &Kinds,
        (canvas, scenes): (&Canvas, &mut Scenes),
    ) -> f64 {
        let (props, art) = (self.props.clone(), &kinds.art[self.props.kind()]);
        let mut sorted = BTreeMap::<GroupKey, Vec<u32>>::new();
        match &kinds.all[props.kind()] {
            Kind::Nodes(all) => {
                for prop in props.props().filter(|_| !all.is_empty()) {
                    let (scene, scale) =
                        (all[prop.variant as usize % all.len()].clone(), [prop.scale; 3]);
                    scenes.hold(
                        prop.id.to_string(),
                        scene,
                        Placement::new(prop.position, prop.rotation, scale),
                    );
                }
                f64::INFINITY
            }
            Kind::Meshes(all) => {
                for (at, own) in (0..).zip(props.instances()).filter(|_| !all.is_empty()) {
                    let model = own.variant as usize % all.len();
                    (0..all[model].len())
                        .for_each(|part| sorted.entry((model, part)).or_default().push(at));
                }
                self.regroup(sorted, canvas, |(model, part)| {
                    let (mesh, place) = &all[model][part];
                    let reach = (mesh.get_aabb().position.abs() + mesh.get_aabb().size).to_array();
                    let reach = (place.matrix3.abs() * Vec3::from(reach)).length()
                        + place.translation.length();
                    (mesh.get_rid(), Rid::Invalid, *place, reach)
                });
                f64::INFINITY
            }
            Kind::BuiltIn { material, meshes, ranges } => {
                // A prop has a mesh farther out than the shader needs it, since a sort may come late.
                let [near, end] = ranges.map(|own| f64::from(own) + 2.0 * resort + MIN_RESORT);
                // What has no impostor goes by the map, as the stream does.
                let axes = DVec3::ONE.with_y(art.first_impostor.is_some().into());
                let eyes = Vec::from_iter(
                    stage.eyes.iter().map(|&own| DVec3::from(own) - DVec3::from(props.origin())),
                );
                let mut slack = f64::INFINITY;
                for (at, own) in (0..).zip(props.instances()) {
                    let to = |eye: &DVec3| {
                        ((eye - Vec3::from(own.position).as_dvec3()) * axes).length_squared()
                    };
                    let distance = eyes.iter().map(to).fold(f64::MAX, f64::min).sqrt();
                    let is_drawn = distance < end || art.first_impostor.is_none();
                    slack = slack.min((distance - if is_drawn { near } else { end }).abs());
                    if is_drawn {
                        if art.first_impostor.is_some() {
                            slack = slack.min(end - distance);
                        }
                        let key =
                            (own.variant as usize % meshes.len(), usize::from(distance > near));
                        sorted.entry(key).or_default().push(at);
                    }
                }
                let reach = Vec3::from(art.bounds()[1]).length();
                self.regroup(sorted, canvas, |(model, detail)| {
                    let (data, mesh) = &meshes[model][detail];
                    (
                        mesh.get_or_init(|| data.upload()).0,
                        material.rid(),
                        Affine3A::IDENTITY,
                        reach,
                    )
                });
                slack.max(resort)
            }
        }
    }

    /// Makes the groups that have other members now. `look` gives one's mesh, its material, the mesh's place in
    /// a prop, and how far that reaches from the foot.
    fn regroup(
        &mut self,
        sorted: BTreeMap<GroupKey, Vec<u32>>,
        canvas: &Canvas,
        look: impl Fn(GroupKey) -> (Rid, Rid, Affine3A, f32),
    ) {
        self.groups.retain(|key, group| sorted.get(key) == Some(&group.members));
        for (key, members) in sorted {
            self.groups.entry(key).or_insert_with(|| {
                let (mesh, material, place, reach) = look(key);
                let each = || members.iter().map(|&at| &self.props.instances()[at as usize]);
                let rows = Vec::from_iter(each().map(|own| instance_rows(transform(own) * place)));
                let corners = |own: &PropInstance| {
                    [-reach, reach].map(|by| own.position.map(|c| c + by * own.scale))
                };
                let instances = multimesh(mesh, &rows, enclosing(each().flat_map(corners)));
                let instance = canvas.add(self.props.origin(), Basis::IDENTITY);
                instance.draw(instances.0).paint(material);
                Group { members, _drawn: (instance, instances) }
            });
        }
    }
}
