//! Craters and rays in `highlands`, on one thread.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rapier3d::parry::query::{Ray as PeerRay, RayCast};
use rapier3d::parry::shape::HeightField;
use rapier3d::prelude::{Array2, Vector};
use terrane::{
    Area, Change, Edit, Observer, ObserverId, Ray, Recipe, Stream, StreamSettings, World,
};

use super::chunk::PlainMesher;
use super::{Outcome, Setup};
use crate::timing::{Times, compare};

/// Craters are dug at the inner corners of a square of this many chunks a side.
const SITE_CHUNKS: usize = 9;

/// Evenly spread numbers from 0 to 1, a different series for each `series`.
pub(super) fn spread(index: usize, series: usize) -> f64 {
    (index as f64 * [2.0_f64, 3.0, 5.0, 7.0, 11.0][series].sqrt()).fract()
}

/// A camera and a body that walk from one crater to the next.
struct Digger {
    world: World,
    stream: Stream,
    observers: [ObserverId; 2],
}

impl Digger {
    /// The earlier edits are all over the site.
    fn new(setup: &Setup, earlier_edits: usize) -> Result<Self> {
        let world = setup.world(Recipe::preset("highlands")?, 1)?;
        for index in 0..earlier_edits {
            let (at, radius) = (
                [0, 1].map(|axis| spread(index, axis) * 64.0 * SITE_CHUNKS as f64),
                1.0 + 3.0 * spread(index, 2),
            );
            world.apply(match index % 20 {
                0 => Edit::crater(at, radius),
                odd if odd % 2 == 1 => Edit::Raise { at, radius, height: 0.2 },
                _ => Edit::Lower { at, radius, depth: 0.2 },
            })?;
        }
        let mut stream = Stream::new(&world, StreamSettings::default())?;
        let observers = [
            stream.add_observer(Observer::camera([0.0; 3]))?,
            stream.add_observer(Observer::body([0.0; 3]))?,
        ];
        Ok(Self { world, stream, observers })
    }

    /// From the edit until the host has every new mesh and collider. No corner is dug twice.
    fn dig(&mut self, corner: [i64; 2]) -> Result<Duration> {
        let [x, z] = corner.map(|c| c as f64 * 64.0);
        let eye = [x, self.world.height([x, z])?.unwrap_or_default() + 2.0, z];
        self.observers.iter().try_for_each(|&observer| self.stream.move_observer(observer, eye))?;
        self.stream.load().for_each(drop);

        let (started, mut arrived) = (Instant::now(), 0);
        self.world.apply(Edit::crater([x, z], 8.0))?;
        let is_new = |change: &Change| {
            matches!(change, Change::ShowChunk { .. } | Change::AddCollider { .. })
        };
        let mut changes = self.stream.load().filter(is_new);
        changes.by_ref().take(8).for_each(|_| arrived += 1);
        let took = started.elapsed();
        ensure!(
            arrived + changes.count() == 8,
            "the crater did not change four meshes and four colliders"
        );
        Ok(took)
    }
}

/// The medians of two jobs, run in turn at each corner.
fn at_each_corner(
    mut ours: impl FnMut([i64; 2]) -> Result<Duration>,
    mut peer: impl FnMut([i64; 2]) -> Result<Duration>,
) -> Result<Times> {
    let mut times = [Vec::new(), Vec::new()];
    for corner in (1..SITE_CHUNKS as i64).flat_map(|z| (1..SITE_CHUNKS as i64).map(move |x| [x, z]))
    {
        times[0].push(ours(corner)?);
        times[1].push(peer(corner)?);
    }
    let [ours, peer] = times.map(|mut times| {
        times.sort_unstable();
        times[times.len() / 2].as_secs_f64()
    });
    Ok(Times { ours, peer })
}

pub fn crater(setup: &Setup) -> Result<Outcome> {
    let (mut digger, mut peer) = (Digger::new(setup, 0)?, PlainMesher::new());
    let afresh = |[x, z]: [i64; 2]| {
        let started = Instant::now();
        (0..4).for_each(|at| peer.build([x - at % 2, z - at / 2]));
        Ok(started.elapsed())
    };
    Ok(at_each_corner(|corner| digger.dig(corner), afresh)?.into())
}

pub fn history(setup: &Setup) -> Result<Outcome> {
    let (mut old, mut young) = (Digger::new(setup, 100_000)?, Digger::new(setup, 10)?);
    Ok(at_each_corner(|corner| old.dig(corner), |corner| young.dig(corner))?.into())
}

/// In equal numbers: shots of 200 m from eye height, picks from 100 m up, and rays straight down.
/// The peer has no props, so ours pass through them.
pub fn raycast(setup: &Setup) -> Result<Outcome> {
    const SIDE: usize = 1024;
    let (world, area) =
        (setup.world(Recipe::preset("highlands")?, 1)?, Area::new([0.0; 2], [SIDE as f64; 2]));
    let heights = world.patch(area, 1.0)?.heights;
    let peer = HeightField::new(
        Array2::from_fn(SIDE + 1, SIDE + 1, |z, x| heights[z * (SIDE + 1) + x]),
        Vector::new(SIDE as f32, 1.0, SIDE as f32),
    );
    let mut kinds: [Vec<(Ray, PeerRay)>; 3] = Default::default();
    for index in 0..3000 {
        let ([x, z], (south, east)) = (
            [0, 1].map(|axis| 212.0 + 600.0 * spread(index, axis)),
            (spread(index, 2) * std::f64::consts::TAU).sin_cos(),
        );
        let (above, pitch) = [
            (1.7, 0.2 * spread(index, 3) - 0.15),
            (100.0, -0.6 - 0.6 * spread(index, 3)),
            (2.0, -std::f64::consts::FRAC_PI_2),
        ][index % 3];
        let (y, direction) = (
            world.height([x, z])?.unwrap_or_default() + above,
            [east * pitch.cos(), pitch.sin(), south * pitch.cos()],
        );
        let mut ray = Ray::new([x, y, z], direction, 200.0);
        ray.hits_props = false;
        let centred = [x - area.centre()[0], y, z - area.centre()[1]];
        kinds[index % 3].push((
            ray,
            PeerRay::new(centred.map(|c| c as f32).into(), direction.map(|c| c as f32).into()),
        ));
    }
    for [x, z] in (0..256).map(|tile| [tile % 16, tile / 16].map(|at| f64::from(at) * 64.0 + 32.0))
    {
        world.raycast(&Ray::new([x, 5000.0, z], [0.0, -1.0, 0.0], 1e4))?;
    }
    let cast = |ray: &Ray| world.raycast(ray).ok().flatten().map(|hit| hit.distance);
    let cast_peer = |ray: &PeerRay| {
        peer.cast_local_ray_and_get_normal(ray, 200.0, true)
            .map(|hit| f64::from(hit.time_of_impact))
    };
    let agree = kinds.iter().flatten().filter(|(ours, peer)| {
        (cast(ours).unwrap_or(-1.0) - cast_peer(peer).unwrap_or(-1.0)).abs() < 0.1
    });
    ensure!(agree.count() > 2950, "the two disagree on what the rays hit");
    let [shots, picks, drops] = kinds.each_ref().map(|rays| {
        compare(
            |_| rays.iter().filter_map(|(ray, _)| cast(ray)).sum::<f64>(),
            |_| rays.iter().filter_map(|(_, ray)| cast_peer(ray)).sum::<f64>(),
        )
    });
    let per_ray =
        |side: fn(&Times) -> f64| [shots, picks, drops].iter().map(side).sum::<f64>() / 3000.0;
    let details = vec![
        ("speedup_shots", shots.speedup()),
        ("speedup_picks", picks.speedup()),
        ("speedup_straight_down", drops.speedup()),
    ];
    Ok(Outcome {
        times: Times { ours: per_ray(|times| times.ours), peer: per_ray(|times| times.peer) },
        details,
    })
}
