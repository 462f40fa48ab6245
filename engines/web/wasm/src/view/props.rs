//! The props that are near enough for meshes, as one list of transforms and a few draws from it.
//!
//! A draw costs three.js far more than it costs the GPU, so batches are not drawn one by one.

use std::collections::BTreeMap;

use glam::{Affine3A, DVec3, Quat, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use terrane::{BatchId, Change, PropBatch, StreamSettings, World};
use terrane_look::art::KindArt;
use terrane_look::live::{Limits, MIN_RESORT, Scene, enclosing, instance_rows, resort_distance};

use super::geometry;
use crate::stream::Packet;
use crate::value::{object, typed};

/// They are sorted again when the eye has moved as far as it now does in this many steps.
const RESORT_STEPS: f64 = 12.0;
/// In steps: how long a batch that came or went may wait while the eye moves, or more are on their way.
const PATIENCE: u32 = 12;

struct Kind {
    /// In metres: where its far model takes over, and where that ends.
    ranges: [f64; 2],
    /// The number of its first mesh. Each model has a near one and a far one.
    first_mesh: usize,
    models: usize,
    has_impostor: bool,
    /// In metres from its foot, at a scale of 1.
    reach: f32,
}

#[derive(Default)]
pub struct Props {
    batches: FxHashMap<BatchId, PropBatch>,
    /// Empty until the models are made.
    kinds: Vec<Kind>,
    /// The eye of the last step and of the last sort, and how far it may move from that one, in metres.
    eye: DVec3,
    sorted_for: Option<DVec3>,
    resort: f64,
    /// Steps since a batch that has meshes came or went, if one has since the last sort.
    stale_for: Option<u32>,
}

impl Props {
    pub fn count(&self) -> usize {
        self.batches.values().map(|own| own.ids().len()).sum()
    }

    /// Acts on a change if it concerns props.
    pub fn apply(&mut self, change: &Change) {
        let changed = match change {
            Change::AddProps { batch, props, .. } => {
                Some(self.batches.entry(*batch).or_insert(props.clone()).clone())
            }
            Change::RemoveProps { batch, .. } => self.batches.remove(batch),
            _ => None,
        };
        if changed.zip(self.sorted_for).is_some_and(|(own, eye)| self.has_meshes(&own, eye)) {
            self.stale_for.get_or_insert(0);
        }
    }

    /// Whether the host has every batch that has meshes.
    pub fn is_sorted(&self) -> bool {
        self.stale_for.is_none()
    }

    /// In metres. A prop has a mesh this much farther out than the shader needs it, since a sort may come late.
    fn margin(&self) -> f64 {
        2.0 * self.resort + MIN_RESORT
    }

    fn has_meshes(&self, batch: &PropBatch, eye: DVec3) -> bool {
        let kind = &self.kinds[batch.kind()];
        kind.models > 0
            && batch.area().distance_squared(eye.xz().into()).sqrt()
                < kind.ranges[1] + self.margin()
    }

    /// Sends the models.
    pub fn dress(
        &mut self,
        (world, art): (&World, &[KindArt]),
        (stream, limits): (&StreamSettings, Limits),
        scene: &mut Scene,
        packet: &mut Packet,
    ) {
        let ranges = Vec::from_iter(
            world.prop_kinds().iter().zip(art).map(|own| limits.model_ranges(own, stream, 1.0)),
        );
        scene.set_kinds(art, &ranges);
        let mut meshes = 0;
        for (tag, (own, ranges)) in (1..).zip(art.iter().zip(ranges)) {
            self.kinds.push(Kind {
                ranges: ranges.map(f64::from),
                first_mesh: meshes,
                models: own.models.len(),
                has_impostor: own.first_impostor.is_some(),
                reach: Vec3::from(own.bounds()[1]).length(),
            });
            for (model, part) in
                own.models.iter().flat_map(|own| [(own, &own.near), (own, &own.far)])
            {
                packet.upload(object! { "type": "propMesh", "mesh": meshes, "kind": tag, "geometry": geometry::prop(model, part) });
                meshes += 1;
            }
        }
    }

    pub fn update(&mut self, eye: [f64; 3], is_streamed: bool, packet: &mut Packet) {
        let eye = DVec3::from(eye);
        self.stale_for = self.stale_for.map(|own| own + 1);
        let step = std::mem::replace(&mut self.eye, eye).distance(eye);
        let is_stale =
            self.stale_for.is_some_and(|own| is_streamed && step == 0.0 || own > PATIENCE);
        let is_near = self.sorted_for.is_some_and(|own| own.distance(eye) < self.resort);
        if self.kinds.is_empty() || is_near && !is_stale {
            return;
        }
        self.resort = resort_distance(step, RESORT_STEPS);
        (self.sorted_for, self.stale_for) = (Some(eye), None);
        let (origin, mut instances, mut draws) = (eye.round().with_y(0.0), Vec::new(), Vec::new());
        for ((mesh, _), (reach, members)) in self.sort(eye, origin) {
            let corners = |own: &Affine3A| {
                let reach = reach * own.matrix3.y_axis.length();
                [own.translation - reach, own.translation + reach].map(Into::into)
            };
            let bounds = enclosing(members.iter().flat_map(corners));
            draws.extend([mesh, instances.len(), members.len()].map(|own| own as f32));
            draws.extend(bounds.as_flattened());
            instances.extend(members.into_iter().map(instance_rows));
        }
        packet.upload(object! {
            "type": "props", "origin": origin.to_array(), "instances": typed(&instances), "draws": typed(&draws),
        });
    }

    /// By mesh, and by quarter around the eye, so that what is behind a camera can be culled. Each group has its reach.
    fn sort(&self, eye: DVec3, origin: DVec3) -> BTreeMap<(usize, u32), (f32, Vec<Affine3A>)> {
        let mut groups = BTreeMap::new();
        for batch in self.batches.values().filter(|own| self.has_meshes(own, eye)) {
            let (kind, corner) = (&self.kinds[batch.kind()], DVec3::from(batch.origin()));
            let [near, end] = kind.ranges.map(|own| own + self.margin());
            // What has no impostor goes by the map, as the stream does.
            let axes = DVec3::ONE.with_y(kind.has_impostor.into());
            for own in batch.instances() {
                let place = corner + Vec3::from(own.position).as_dvec3();
                let distance = ((place - eye) * axes).length();
                if distance < end {
                    let is_far = (place - eye).length() > near;
                    let mesh = kind.first_mesh
                        + 2 * (own.variant as usize % kind.models)
                        + usize::from(is_far);
                    let quarter = if is_far { (place - eye).xz().is_negative_bitmask() } else { 0 };
                    let transform = Affine3A::from_scale_rotation_translation(
                        Vec3::splat(own.scale),
                        Quat::from_array(own.rotation),
                        (place - origin).as_vec3(),
                    );
                    groups
                        .entry((mesh, quarter))
                        .or_insert((kind.reach, Vec::new()))
                        .1
                        .push(transform);
                }
            }
        }
        groups
    }
}
