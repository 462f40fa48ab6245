//! What must hold of every river and lake of generator 2, checked against the ground's own queries.

use std::collections::{BTreeMap, BTreeSet};

use terrane::{Area, Features, Reach, ReachEnd, RiverPoint, World};

pub fn on_map(point: &RiverPoint) -> [f64; 2] {
    [point.position[0], point.position[2]]
}

pub fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

#[track_caller]
pub fn assert_drains(world: &World, area: Area) {
    let (faults, checked) = faults(world, area);
    assert!(faults.is_empty() && checked > 100, "{faults:?} among {checked}");
}

/// Each fault by its kind, with where it is, and how many points were checked.
pub fn faults(world: &World, area: Area) -> (BTreeMap<&'static str, Vec<[f64; 2]>>, usize) {
    let Features { rivers, lakes, .. } = world.features(area).unwrap();
    let (mut faults, mut checked) = (BTreeMap::<_, Vec<_>>::new(), 0);
    let mut require = |holds: bool, kind, at: [f64; 2]| {
        faults.entry(kind).or_default().extend((!holds).then_some(at))
    };
    let is_inside =
        |at: [f64; 2]| world.bounds().is_none_or(|bounds| bounds.grown(-60.0).contains(at));
    let level = |at: [f64; 2]| world.water_level(at).unwrap();
    let sea = world.recipe().water.as_ref().and_then(|water| water.sea_level).unwrap_or(0.0);
    for Reach { points, ends, into, .. } in &rivers {
        for two in points.windows(2).filter(|two| is_inside(on_map(&two[0]))) {
            let ([from, to], at) = ([two[0], two[1]], on_map(&two[0]));
            let (run, fall) = (distance(at, on_map(&to)), from.position[1] - to.position[1]);
            require(run <= 50.0, "points are far apart", at);
            require(fall >= 0.0, "it runs uphill", at);
            require(to.width >= from.width - 1e-4, "it narrows", at);
            require(level(at).is_some(), "its bed is dry", at);
            // Where it is steep or meets another, a metre along is some height.
            let is_near = |found: f64| {
                (found - from.position[1]).abs() < 0.5 + from.width * fall / run.max(1.0)
            };
            // A lake's shore may reach past where its outflow starts to fall.
            let source = points[0].position[1];
            let is_on_lip = |found: f64| {
                (from.position[1]..=source).contains(&found)
                    && distance(at, on_map(&points[0])) < 80.0
                    && (world.features(Area::around(at, 80.0)).unwrap().lakes.iter())
                        .any(|lake| lake.level == source)
            };
            let is_near = |found| is_near(found) || is_on_lip(found);
            require(level(at).is_none_or(is_near), "its water is not at its height", at);
            let heading = [0, 1].map(|axis| (on_map(&to)[axis] - at[axis]) / run.max(1e-6));
            let middle = [0, 1].map(|axis| at[axis] + 0.5 * run * heading[axis]);
            let flow = world.flow(middle).unwrap();
            let is_joining = [points[0], points[points.len() - 1]]
                .iter()
                .any(|end| distance(on_map(end), at) < 60.0 + 3.0 * from.width);
            require(
                is_joining || flow[0] * heading[0] + flow[1] * heading[1] > 0.0,
                "it does not flow downstream",
                at,
            );
            // Across it, water must never stand beside lower ground that is dry, or lower water.
            for side in [-1.0, 1.0] {
                let across = |metres: f64| {
                    [at[0] - side * metres * heading[1], at[1] + side * metres * heading[0]]
                };
                let steps = (0..(0.5 * from.width / world.spacing()) as usize + 6)
                    .map(|step| across(step as f64 * world.spacing()));
                require(
                    is_held(world, 2.0 * fall / run.max(1.0), steps.filter(|&at| is_inside(at))),
                    "it stands above its banks",
                    at,
                );
            }
            checked += 1;
        }
        let last = &points[points.len() - 1];
        let (at, height) = (on_map(last), last.position[1]);
        if !is_inside(at) {
            continue;
        }
        let there = world.features(Area::around(at, 15.0 + last.width)).unwrap();
        let is_well = match ends {
            ReachEnd::River => there.rivers.iter().any(|next| {
                let first = &next.points[0];
                Some(&next.id) == into.as_ref()
                    && distance(on_map(first), at) < 0.01
                    && first.position[1] == height
                    && first.width >= last.width - 1e-4
            }),
            ReachEnd::Lake => {
                there.lakes.iter().any(|lake| lake.level == height)
                    && level(at).is_some_and(|own| (own - height).abs() < 0.01)
            }
            ReachEnd::Sea => {
                height == sea
                    && level(at).is_some_and(|own| own < sea + 0.1)
                    && reaches_open_water(world, at)
            }
            _ => false,
        };
        require(
            is_well && into.is_some() == (*ends == ReachEnd::River),
            [
                "it ends badly in a river",
                "it ends badly in a lake",
                "it ends badly in the sea",
                "it ends at no edge",
            ][*ends as usize],
            at,
        );
    }
    for lake in lakes.iter().filter(|lake| lake.outline.iter().all(|&at| is_inside(at))) {
        let bounds = lake
            .outline
            .iter()
            .map(|&at| Area::around(at, 80.0))
            .reduce(|a, b| a.joined(&b))
            .unwrap();
        let leaves = |reach: &Reach| {
            reach.points[0].position[1] == lake.level && bounds.contains(on_map(&reach.points[0]))
        };
        require(
            world.features(bounds).unwrap().rivers.iter().any(leaves),
            "a lake has no outflow",
            lake.outline[0],
        );
        for &[x, z] in lake.outline.iter().step_by(5) {
            let line = (-12..=12).map(|step| [x + f64::from(step) * world.spacing(), z]);
            require(
                is_held(world, 0.0, line.clone()) && is_held(world, 0.0, line.rev()),
                "a lake stands above its shore",
                [x, z],
            );
            checked += 1;
        }
    }
    faults.retain(|_, places| !places.is_empty());
    (faults, checked)
}

/// Whether no water along a line of points stands well above the surface at the next. `slope` is how
/// steeply it may fall anyway.
fn is_held(world: &World, slope: f64, line: impl Iterator<Item = [f64; 2]>) -> bool {
    let surface = |at| (world.water_level(at).unwrap(), world.height(at).unwrap().unwrap());
    Vec::from_iter(line.map(surface)).windows(2).all(|two| match (two[0].0, two[1]) {
        (None, _) => true,
        (Some(level), (None, ground)) => ground > level - (0.4 + slope) * world.spacing(),
        // It may be another stream that joins.
        (Some(level), (Some(next), _)) => next > level - (2.5 + slope) * world.spacing(),
    })
}

/// Whether the water at a point is joined to 3000 m² of it that is no higher.
fn reaches_open_water(world: &World, from: [f64; 2]) -> bool {
    let (level, step) = (world.water_level(from).unwrap(), 1.5 * world.spacing());
    let (mut seen, mut queue) = (BTreeSet::from([[0_i32; 2]]), vec![[0; 2]]);
    while let Some([x, z]) = queue.pop() {
        for next in (0..9).map(|way| [x + way % 3 - 1, z + way / 3 - 1]) {
            let at = [0, 1].map(|axis| from[axis] + step * f64::from(next[axis]));
            if !seen.contains(&next)
                && world.water_level(at).unwrap().is_some_and(|own| own <= level.unwrap())
            {
                seen.insert(next);
                queue.push(next);
            }
        }
        if seen.len() as f64 * step * step > 3000.0 {
            return true;
        }
    }
    false
}
