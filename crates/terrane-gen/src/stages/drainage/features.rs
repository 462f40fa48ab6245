//! A bounded world's rivers as reaches, and its lakes as outlines.

use rustc_hash::FxHashMap;
use terrane_base::grid::Rect;

use super::Drainage;
use crate::features::{Features, Lake, Reach, ReachEnd};
use crate::kernels::corridor::Node;
use crate::pipeline::Pipeline;

impl Drainage {
    /// Every reach, and the lakes near `rect`.
    pub fn features(&self, rect: &Rect, ground: &Pipeline, spacing: f64) -> Features {
        let near = self
            .lakes
            .extents
            .iter()
            .enumerate()
            .filter(|(_, (_, own))| own.shared(rect).is_some());
        let lakes = near.filter_map(|(number, (level, own))| {
            Lake::trace(format!("l{number}"), *level, ground, own, spacing)
        });
        Features { rivers: self.reaches(spacing), lakes: lakes.collect(), ..Features::default() }
    }

    fn reaches(&self, spacing: f64) -> Vec<Reach> {
        let segments = self.rivers.as_ref().map_or(&[][..], |rivers| rivers.corridor.segments());
        // By place: the segment that leaves it, and how many arrive.
        let (key, mut joints) = (
            |node: &Node| node.at.map(f64::to_bits),
            FxHashMap::<_, (Option<usize>, u8)>::default(),
        );
        for (number, [from, to]) in segments.iter().enumerate() {
            joints.entry(key(from)).or_default().0 = Some(number);
            joints.entry(key(to)).or_default().1 += 1;
        }
        let reach = |first: usize| {
            let mut nodes = segments[first].to_vec();
            while let (Some(next), 1) = joints[&key(&nodes[nodes.len() - 1])] {
                nodes.push(segments[next][1]);
            }
            let last = nodes[nodes.len() - 1];
            let (ends, into) = match joints[&key(&last)].0 {
                Some(next) => (ReachEnd::River, Some(format!("r{next}"))),
                None if self.lakes.holds(last.at) => (ReachEnd::Lake, None),
                None if last.level <= self.sea => (ReachEnd::Sea, None),
                None => (ReachEnd::Edge, None),
            };
            Reach::new(format!("r{first}"), &nodes, spacing, ends, into)
        };
        (0..segments.len())
            .filter(|&first| joints[&key(&segments[first][0])].1 != 1)
            .map(reach)
            .collect()
    }

    /// See `Generator::fall`.
    pub fn fall(&self, point: [f64; 2]) -> [f32; 2] {
        self.rivers.as_ref().map_or([0.0; 2], |rivers| rivers.corridor.fall_at(point))
    }
}
