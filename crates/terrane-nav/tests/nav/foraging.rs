//! Claims on props, and whole herds.

use std::collections::BTreeSet;
use std::time::Duration;

use terrane::agents::{Claims, ForagerSettings, Foragers, Harvest};
use terrane::nav::{AgentSettings, Crowd, Obstacle};
use terrane::{Anchor, Area, Edit, NewProp, World};

use super::{FLAT, WOODS, distance, navmesh};
use crate::support::world;

fn herd(
    world: &World,
    seed: u64,
    seconds: usize,
    budget: Duration,
    mut each_second: impl FnMut(usize, &Foragers),
) -> Foragers {
    let (mut nav, mut settings) = (navmesh(world), ForagerSettings::default());
    settings.seed = seed;
    let mut herd = Foragers::new(world, settings).unwrap();
    herd.scatter(&mut nav, [0.0; 2], 50.0, 40).unwrap();
    for step in 0..10 * seconds {
        herd.update(&mut nav, 0.1, budget).unwrap();
        if step % 10 == 0 {
            each_second(step / 10, &herd);
        }
    }
    herd
}

#[test]
fn foragers_eat_rest_and_never_share_a_claim() {
    let (world, mut seen) = (world(WOODS, 0), BTreeSet::new());
    let (before, hash) = (world.props(Area::around([0.0; 2], 300.0), None).unwrap(), world.hash());
    let mut herd = herd(&world, 1, 240, Duration::MAX, |_, herd| {
        let claims: Vec<_> = herd
            .foragers()
            .iter()
            .filter_map(|forager| herd.claims().of(forager.id()))
            .map(|claim| claim.prop.id)
            .collect();
        assert_eq!(BTreeSet::from_iter(&claims).len(), claims.len());
        for forager in herd.foragers() {
            assert!(forager.is_alive() && !forager.is_stuck(), "{forager:?}");
            seen.extend(
                forager
                    .goal()
                    .zip(forager.plan().next())
                    .map(|(goal, step)| format!("{goal}: {step}")),
            );
        }
    });
    assert!(
        ["feed: walk to food", "feed: eat", "recover: rest", "roam: stroll"]
            .iter()
            .all(|&doing| seen.contains(doing)),
        "{seen:?}"
    );
    assert!(herd.foragers().iter().all(|forager| forager.meals() >= 2));
    assert!(
        world.props(Area::around([0.0; 2], 300.0), None).unwrap().len() < before.len()
            && world.undo() == Ok(false)
    );
    herd.claims_mut().regrow_all().unwrap();
    assert_eq!(world.hash(), hash);
}

#[test]
fn a_run_is_the_same_at_any_thread_count_even_under_fire() {
    let run = |workers, seed| {
        let world = world(WOODS, workers);
        let shell = |second: usize, herd: &Foragers| {
            let [x, _, z] = herd.foragers()[second % 40].position();
            if second.is_multiple_of(4) {
                world.apply(Edit::crater([x, z], 4.0)).unwrap();
            }
        };
        herd(&world, seed, 60, Duration::MAX, shell).state_hash()
    };
    assert_eq!(run(0, 1), run(3, 1));
    assert_ne!(run(0, 1), run(0, 2));
}

#[test]
fn foragers_live_on_the_smallest_budget() {
    let herd = herd(&world(WOODS, 0), 1, 150, Duration::ZERO, |_, _| {});
    assert!(herd.foragers().iter().all(|forager| forager.is_alive()));
    assert!(herd.foragers().iter().filter(|forager| forager.meals() > 0).count() > 30);
}

#[test]
fn with_no_food_they_search_far_and_starve() {
    let herd = herd(&world(FLAT, 0), 1, 245, Duration::MAX, |_, herd| {
        assert!(herd.foragers().iter().all(|forager| !forager.is_stuck()))
    });
    assert!(
        herd.foragers().iter().all(|forager| !forager.is_alive() && forager.goal().is_none())
            && herd.crowd().agents().is_empty()
    );
    assert!(
        herd.foragers()
            .iter()
            .filter(|forager| distance(super::on_map(forager.position()), [0.0; 2]) > 100.0)
            .count()
            > 20
    );
}

#[test]
fn any_kind_of_prop_can_be_claimed_and_harvested() {
    let world = world(FLAT, 0);
    let (mut nav, mut crowd, mut claims) = (navmesh(&world), Crowd::new(), Claims::new(&world));
    let [_walled_in, near, far] = [3.0, -10.0, 30.0].map(|x| {
        world.apply(Edit::AddProp(NewProp::new("rock", [x, 0.0]))).unwrap().prop_added.unwrap()
    });
    nav.add_obstacle(Obstacle::circle([3.0, 0.0], 2.5)).unwrap();
    let ids =
        [0.0, 1.0, 2.0].map(|z| crowd.add(&mut nav, [-1.0, z], AgentSettings::default()).unwrap());
    let mut claim = |claims: &mut Claims, agent: usize| {
        claims.claim_nearest(&mut nav, crowd.agent(ids[agent]).unwrap(), &["rock"], 50.0).unwrap()
    };
    assert_eq!(
        [0, 1, 2].map(|agent| claim(&mut claims, agent).map(|claim| claim.prop.id)),
        [Some(near), Some(far), None]
    );
    assert!((1.19..1.31).contains(&distance(claims.of(ids[0]).unwrap().stand, [-10.0, 0.0])));

    claims.harvest(ids[0], Harvest::Pick(10.0)).unwrap().unwrap();
    world.apply(Edit::Attach { to: Anchor::Prop(far), data: Some(vec![7]) }).unwrap();
    claims.harvest(ids[1], Harvest::Graze(20.0)).unwrap().unwrap();
    assert!(
        world.prop(near).unwrap().is_some()
            && world.prop(far).unwrap().is_none()
            && claim(&mut claims, 2).is_none()
    );
    claims.advance(10.0).unwrap();
    assert_eq!(claim(&mut claims, 2).unwrap().prop.id, near);
    claims.harvest(ids[2], Harvest::Take).unwrap().unwrap();
    claims.advance(10.0).unwrap();
    let regrown = claim(&mut claims, 0).unwrap().prop;
    assert_eq!(regrown.on_map(), [30.0, 0.0]);
    assert_eq!(world.attached(Anchor::Prop(regrown.id)), Ok(Some(vec![7])));
    world.apply(Edit::RemoveProp(regrown.id)).unwrap();
    assert_eq!(claims.harvest(ids[0], Harvest::Take), Ok(None));
}
