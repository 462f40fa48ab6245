//! Ids that the caller chooses, and each player's own undo.

use terrane::{Anchor, Edit, NewProp, NewStructure, StructureId, World};

use crate::attached::attach;
use crate::edits::FLAT;
use crate::structures::everywhere;
use crate::support::{Random, world};

fn tree(at: [f64; 2], number: u32) -> Edit {
    Edit::AddNumberedProp { prop: NewProp::new("tree", at), number }
}

#[test]
fn a_numbered_prop_has_one_id_whatever_came_before() {
    let (folder, [server, client]) = (tempfile::tempdir().unwrap(), [0; 2].map(|_| world(FLAT, 0)));
    let (path, other) =
        (folder.path().join("trees.terrane"), Edit::AddProp(NewProp::new("rock", [7.0; 2])));
    let format = || server.save_as(&path).map(|()| std::fs::read(&path).unwrap()[63]).unwrap();
    let predicted = client.apply(tree([5.0; 2], 77)).unwrap().prop_added;
    let rock = server.apply(&other).unwrap().prop_added;
    assert_eq!(format(), 1);
    assert_eq!(server.apply(tree([5.0; 2], 77)).unwrap().prop_added, predicted);
    assert_eq!((client.apply(&other).unwrap().prop_added, client.hash()), (rock, server.hash()));
    assert!(
        server.apply(tree([9.0; 2], 77)).is_err() && server.apply(tree([9.0; 2], 1 << 29)).is_err()
    );
    assert_eq!(format(), 2);
    assert_eq!(
        World::open(&path).unwrap().prop(predicted.unwrap()).unwrap().unwrap().on_map(),
        [5.0; 2]
    );
}

/// These edits give the same world in any order, so an undo must leave the world that the others make.
#[test]
fn a_players_undo_leaves_the_world_of_everyone_elses_edits() {
    let (shared, mut random) = (world(FLAT, 0), Random(1));
    let mut stacks: [[Vec<Edit>; 2]; 3] = Default::default();
    for step in 0..300 {
        let (player, at @ [x, z]) =
            (random.bits() as usize % 3, [0; 2].map(|_| random.between(20.0, 44.0)));
        let [done, undone] = &mut stacks[player];
        let before = shared.hash();
        match random.bits() % 9 {
            0..=2 => assert_eq!(
                shared.undo_as(player as u32).unwrap().is_some(),
                done.pop().map(|edit| undone.push(edit)).is_some()
            ),
            3 => assert_eq!(
                shared.redo_as(player as u32).unwrap().is_some(),
                undone.pop().map(|edit| done.push(edit)).is_some()
            ),
            choice => {
                let edit = match choice {
                    4 => tree(at, step),
                    5 => Edit::AddStructure(NewStructure::cuboid([x, 0.0, z], [2.0; 3])),
                    6 => attach(Anchor::Ground([f64::from(step), 0.0]), &[7]),
                    _ => Edit::Raise { at, radius: 9.0, height: 2.0 },
                };
                shared.apply_as(player as u32, &edit).unwrap();
                done.push(edit);
                undone.clear();
            }
        }
        // The common undo takes back whichever of those it was, and the player's own history follows.
        if shared.hash() != before && random.one_in(4) {
            assert!(shared.undo().unwrap() && shared.hash() == before && shared.redo().unwrap());
        }
        if step % 10 == 9 {
            let twin = world(FLAT, 0);
            stacks
                .iter()
                .flat_map(|[done, _]| done)
                .for_each(|edit| drop(twin.apply(edit).unwrap()));
            assert_eq!(shared.hash(), twin.hash(), "at step {step}");
        }
    }
}

#[test]
fn an_undo_leaves_what_another_player_has_changed_since() {
    let (world, chest) = (world(FLAT, 0), StructureId::new(1));
    let (empty, on_chest) = (world.hash(), Anchor::Structure(chest));
    let place = || world.structure(chest).unwrap().map(|own| own.position[0]);
    world
        .apply_as(1, Edit::AddStructure(NewStructure::cuboid([0.0; 3], [1.0; 3]).numbered(1)))
        .unwrap();
    world.apply_as(1, attach(on_chest, b"gold")).unwrap();
    world
        .apply_as(2, Edit::MoveStructure { id: chest, position: [500.0, 0.0, 0.0], rotation: None })
        .unwrap();
    world.undo_as(1).unwrap();
    assert_eq!((place(), world.attached(on_chest).unwrap()), (Some(500.0), None));
    world.undo_as(2).and(world.redo_as(1)).unwrap();
    assert_eq!((place(), world.attached(on_chest).unwrap()), (Some(0.0), Some(b"gold".into())));

    world.apply_as(2, attach(on_chest, b"lead")).unwrap();
    assert_eq!(world.undo_as(1).unwrap().unwrap().area, None);
    assert_eq!(world.attached(on_chest).unwrap(), Some(b"lead".into()));
    // The chest takes the other's data with it, and a region of the report brings a client into step.
    let client = crate::support::world(FLAT, 0);
    client.apply_region(&world.region(everywhere()).unwrap()).unwrap();
    let area = world.undo_as(1).unwrap().unwrap().area.unwrap();
    client.apply_region(&world.region(area).unwrap()).unwrap();
    assert_eq!([world.hash(), client.hash()], [empty; 2]);
    world.undo_as(2).unwrap();
    assert_eq!((world.hash(), world.undo_as(2).unwrap()), (empty, None));

    // A prediction that was rolled back is not undone twice.
    world.apply_as(3, Edit::crater([0.0; 2], 5.0)).unwrap();
    assert!(world.undo().unwrap() && world.undo_as(3).unwrap().is_none());
}

#[test]
fn a_redo_leaves_what_took_the_place_of_its_own() {
    let (world, plant) = (world(FLAT, 0), |x| Edit::AddProp(NewProp::new("tree", [x; 2])));
    let first = world.apply_as(1, plant(5.0)).unwrap().prop_added.unwrap();
    world.apply_as(1, attach(Anchor::Prop(first), b"gold")).unwrap();
    world.undo_as(1).and(world.undo_as(1)).unwrap();
    let second = world.apply_as(2, plant(9.0)).unwrap().prop_added.unwrap();
    world.redo_as(1).and(world.redo_as(1)).unwrap();
    let state = |id| {
        (world.prop(id).unwrap().unwrap().on_map()[0], world.attached(Anchor::Prop(id)).unwrap())
    };
    assert_eq!([first, second].map(state), [(5.0, Some(b"gold".into())), (9.0, None)]);

    // A number that has gone to another's prop.
    let numbered = world.apply_as(3, tree([20.0; 2], 7)).unwrap().prop_added.unwrap();
    world.apply(Edit::RemoveProp(numbered)).and(world.apply(tree([30.0; 2], 7))).unwrap();
    world.undo_as(3).unwrap();
    assert_eq!(state(numbered).0, 30.0);

    // Another's chest in the same place does not get the old one's contents, and an undo says what it spills.
    let place = Edit::AddStructure(NewStructure::cuboid([0.0; 3], [1.0; 3]));
    let chest = world.apply(&place).unwrap().structure_added.unwrap();
    let on_chest = Anchor::Structure(chest);
    world
        .apply(attach(on_chest, b"gold"))
        .and(world.apply_as(4, Edit::RemoveStructure(chest)))
        .unwrap();
    world.apply_as(5, &place).and(world.undo_as(4)).unwrap();
    assert_eq!(world.attached(on_chest).unwrap(), None);
    world.apply(attach(on_chest, b"lead")).unwrap();
    assert_eq!(world.undo_as(5).unwrap().unwrap().data_removed, [(on_chest, b"lead".into())]);
}
