//! Undo beside harvests, large edits and edits that change nothing.

use std::collections::BTreeSet;

use terrane::agents::{Claims, Harvest};
use terrane::nav::{AgentSettings, Crowd, NavSettings, Navmesh};
use terrane::{Area, Edit, NewProp, Prop, Recipe, Simd, World};

use crate::edits::{FLAT, WOODS};
use crate::support::{Random, settings_for, world};

/// One plot.
const PLOT: Area = Area { min: [0.0; 2], max: [63.9; 2] };

fn props(world: &World) -> Vec<Prop> {
    world.props(PLOT, None).unwrap()
}

fn add(world: &World, at: [f64; 2]) -> Prop {
    let id = world.apply(Edit::AddProp(NewProp::new("grass", at))).unwrap().prop_added.unwrap();
    world.prop(id).unwrap().unwrap()
}

/// Harvests a prop, which undo leaves out. It is the nearest of its kind to where it stands.
fn harvest(world: &World, claims: &mut Claims, prop: Prop, how: Harvest) {
    let (mut nav, mut crowd) = (Navmesh::new(world, NavSettings::default()).unwrap(), Crowd::new());
    let id = crowd.add(&mut nav, prop.on_map(), AgentSettings::default()).unwrap();
    let kind = &world.prop_kinds()[prop.kind].name;
    claims.claim_nearest(&mut nav, crowd.agent(id).unwrap(), &[kind], 10.0).unwrap();
    assert_eq!(claims.harvest(id, how).unwrap(), Some(prop));
}

fn capped(recipe: &str, undo: usize) -> World {
    let mut settings = settings_for(0, Simd::Auto);
    settings.memory.undo = undo;
    World::from_recipe_with(Recipe::from_toml(recipe).unwrap(), &settings).unwrap()
}

#[test]
fn undo_brings_no_harvested_prop_back_and_removes_no_regrown_one() {
    let world = world(WOODS, 0);
    let (mut claims, all) = (Claims::new(&world), props(&world));
    let [grazed, felled, blasted] = [0, 1, 2].map(|at| all[at]);
    let stand = || [grazed, felled, blasted].map(|prop| world.prop(prop.id).unwrap().is_some());
    harvest(&world, &mut claims, grazed, Harvest::Graze(5.0));
    world.apply(Edit::crater(blasted.on_map(), 1.0)).unwrap();
    harvest(&world, &mut claims, felled, Harvest::Take);
    claims.advance(6.0).unwrap();
    assert_eq!(stand(), [true, false, false]);
    assert!(world.undo().unwrap() && stand() == [true, false, true]);
    harvest(&world, &mut claims, grazed, Harvest::Take);
    assert!(world.redo().unwrap() && stand() == [false; 3]);
}

#[test]
fn undo_and_redo_leave_an_added_prop_harvested_or_regrown() {
    let world = world(FLAT, 0);
    let mut claims = Claims::new(&world);
    let rock = add(&world, [10.0; 2]);
    harvest(&world, &mut claims, rock, Harvest::Take);
    assert!(world.undo().unwrap() && world.redo().unwrap() && props(&world).is_empty());

    let rock = add(&world, [20.0; 2]);
    harvest(&world, &mut claims, rock, Harvest::Graze(1.0));
    claims.advance(2.0).unwrap();
    let regrown = props(&world);
    assert!(world.undo().unwrap() && regrown.len() == 1 && props(&world) == regrown);
}

/// Against a plain model: props are known by their places, and a step is what it really changed.
#[test]
fn undo_reverts_only_its_own_props_in_any_mix_with_harvests() {
    type Places = BTreeSet<[i64; 2]>;
    let place = |prop: &Prop| prop.on_map().map(|c| c as i64);
    // The smaller cap sends most steps to the temporary file.
    for (seed, cap) in [(1, 1 << 20), (2, 1 << 20), (3, 40_000)] {
        let (world, random) = (capped(FLAT, cap), &mut Random(seed));
        let (mut claims, mut free) = (Claims::new(&world), (0..225).map(|at| [at % 15, at / 15]));
        let (mut standing, mut growing) = (Places::new(), Places::new());
        // For undo and for redo: the places that a step adds and those that it removes.
        let mut steps: [Vec<[Places; 2]>; 2] = Default::default();
        for _ in 0..300 {
            let now = props(&world);
            let any = now.get(random.bits() as usize % now.len().max(1)).copied();
            let mut done = |undo: [Places; 2]| {
                steps[0].push(undo);
                steps[1].clear();
            };
            match (random.bits() % 12, any) {
                (0..=2, _) => {
                    let at = free.next().unwrap().map(|line| f64::from(line) * 4.0 + 4.0);
                    let new = Places::from([place(&add(&world, at))]);
                    standing.extend(&new);
                    done([Places::new(), new]);
                }
                (3, Some(prop)) => {
                    // Shallow, so that what stands near can still be walked to.
                    let (at, depth, rim) = (prop.on_map(), Some(0.05), Some(0.0));
                    let crater = Edit::Crater { at, radius: 5.0, depth, rim, scorch: 0.5 };
                    let report = world.apply(crater).unwrap();
                    let gone: Places = report.props_removed.iter().map(place).collect();
                    standing = &standing - &gone;
                    done([gone, Places::new()]);
                }
                (4, Some(prop)) => {
                    harvest(&world, &mut claims, prop, Harvest::Graze(1.0));
                    standing.remove(&place(&prop));
                    growing.insert(place(&prop));
                    // What grows there is another prop.
                    steps.iter_mut().flatten().for_each(|[_, removes]| {
                        removes.remove(&place(&prop));
                    });
                }
                (5, _) => {
                    claims.advance(2.0).unwrap();
                    standing.append(&mut growing);
                }
                (turn, _) => {
                    let from = usize::from(turn > 8);
                    let stepped = [World::undo, World::redo][from](&world).unwrap();
                    assert_eq!(stepped, !steps[from].is_empty());
                    let Some([adds, removes]) = steps[from].pop() else { continue };
                    let removed = &removes & &standing;
                    standing = &(&standing - &removed) | &adds;
                    steps[1 - from].push([removed, adds]);
                }
            }
            let now = props(&world);
            assert_eq!(now.iter().map(place).collect::<Places>(), standing);
            assert_eq!(now.iter().map(|prop| prop.id).collect::<BTreeSet<_>>().len(), now.len());
        }
        let copy = capped(FLAT, 0);
        copy.apply_region(&world.region(PLOT).unwrap()).unwrap();
        assert_eq!(props(&copy), props(&world));
    }
}

#[test]
fn a_large_edit_can_be_undone_and_keeps_the_history_before_it() {
    const CAP: usize = 600_000;
    let world = capped(WOODS, CAP);
    let mut hashes = vec![world.hash()];
    // The large ones replace first no tiles, and then over a hundred of 12 KB each.
    for radius in [3.0, 4.0, 150.0, 5.0, 170.0, 6.0] {
        world.apply(Edit::crater([16.0; 2], radius)).unwrap();
        hashes.push(world.hash());
    }
    for _ in 0..2 {
        let reaches = |hash: u64| world.hash() == hash && world.stats().undo_bytes <= CAP;
        assert!(hashes.iter().rev().skip(1).all(|&hash| world.undo().unwrap() && reaches(hash)));
        assert!(hashes.iter().skip(1).all(|&hash| world.redo().unwrap() && reaches(hash)));
    }
    assert_eq!((world.stats().undo_steps, world.stats().redo_steps), (6, 0));
}

#[test]
fn a_cap_of_zero_turns_undo_off() {
    let world = capped(FLAT, 0);
    world.apply(Edit::crater([0.0; 2], 9.0)).unwrap();
    assert!(!world.undo().unwrap() && world.stats().undo_bytes == 0);
}

#[test]
fn an_edit_that_changes_nothing_keeps_redo() {
    let world = world(FLAT, 0);
    let before = world.hash();
    world.apply(Edit::crater([0.0; 2], 9.0)).unwrap();
    let after = world.hash();
    world.undo().unwrap();
    assert_eq!(world.apply(Edit::CloseHole { at: [0.0; 2], radius: 5.0 }).unwrap().area, None);
    assert_eq!(world.apply(Edit::crater([0.5; 2], 0.1)).unwrap().area, None);
    assert_eq!(world.apply_region(&world.region(PLOT).unwrap()), Ok(None));
    assert!(world.redo().unwrap() && world.hash() == after);
    assert!(world.undo().unwrap() && world.hash() == before);
    // Each is still a step, for editors that count the edits of a stroke.
    assert_eq!(std::iter::from_fn(|| world.undo().unwrap().then_some(())).count(), 3);
}

#[test]
fn adding_a_prop_to_a_crowded_plot_remembers_that_prop_alone() {
    let (world, random) = (world(FLAT, 0), &mut Random(9));
    let (untouched, mut ids, mut costs) = (world.hash(), Vec::new(), BTreeSet::new());
    for _ in 0..20_000 {
        let (at, before) = ([(); 2].map(|()| random.between(0.0, 63.0)), world.stats().undo_bytes);
        ids.extend(world.apply(Edit::AddProp(NewProp::new("rock", at))).unwrap().prop_added);
        costs.insert(world.stats().undo_bytes - before);
        assert_eq!(costs.len(), 1);
    }
    let full = world.hash();
    ids.iter().step_by(7).for_each(|&id| drop(world.apply(Edit::RemoveProp(id)).unwrap()));
    let kept = ids.iter().enumerate().filter(|(at, _)| at % 7 != 0).map(|(_, &id)| id);
    assert!(props(&world).iter().map(|prop| prop.id).eq(kept));
    assert!(ids.iter().step_by(7).all(|_| world.undo().unwrap()) && world.hash() == full);
    assert!(ids.iter().all(|_| world.undo().unwrap()) && world.hash() == untouched);
}

#[test]
fn large_edits_that_each_fit_push_out_no_small_ones() {
    let mut settings = terrane::OpenSettings::default();
    settings.memory.undo = 4 << 20;
    let world = World::from_recipe_with(terrane::Recipe::default(), &settings).unwrap();
    let untouched = world.hash();
    for step in 0..16 {
        let radius = if step < 10 { 3.0 } else { 190.0 };
        world.apply(Edit::Raise { at: [0.0; 2], radius, height: 5.0 }).unwrap();
    }
    assert!(world.stats().undo_bytes <= 4 << 20);
    assert!((0..16).all(|_| world.undo().unwrap()) && world.hash() == untouched);
}
