//! The game's data on props, structures and ground.

use terrane::{Anchor, Area, Edit, ErrorKind, NewProp, NewStructure, OpenSettings, Recipe, World};

use crate::edits::FLAT;
use crate::structures::{build, everywhere};
use crate::support::{Random, world};

pub fn attach(to: Anchor, data: &[u8]) -> Edit {
    Edit::Attach { to, data: Some(data.into()) }
}

#[test]
fn data_goes_where_its_owner_goes() {
    let world = world(&format!("scatter = [{{ prop = 'tree', density = 50 }}]\n{FLAT}"), 0);
    let tree = world.nearest_prop([200.0; 2], 50.0, None).unwrap().unwrap();
    let rock =
        world.apply(Edit::AddProp(NewProp::new("rock", [5.0; 2]))).unwrap().prop_added.unwrap();
    let chest = build(&world, NewStructure::cuboid([9.0, 0.0, 9.0], [1.0; 3]));
    let (bare, anchors) = (
        world.hash(),
        [
            Anchor::Prop(tree.id),
            Anchor::Prop(rock),
            Anchor::Structure(chest),
            Anchor::Ground([-3.0, 2.0]),
        ],
    );
    (0..).zip(anchors).for_each(|(byte, to)| drop(world.apply(attach(to, &[byte])).unwrap()));
    let (full, read) =
        (world.hash(), || anchors.map(|own| world.attached(own).unwrap().map(|data| data[0])));
    assert!(full != bare && read() == [0, 1, 2, 3].map(Some));
    assert_eq!(world.attached(Anchor::Ground([-2.01, 2.99])).unwrap(), Some(vec![3]));
    assert_eq!(world.anchors(Area::new([-2.5, 0.0], [6.0; 2])).unwrap().len(), 2);

    world
        .apply(Edit::MoveStructure { id: chest, position: [900.0, 0.0, 9.0], rotation: None })
        .unwrap();
    assert_eq!(world.anchors(Area::around([900.0, 9.0], 1.0)).unwrap(), [anchors[2]]);
    let removals =
        [Edit::crater(tree.on_map(), 1.0), Edit::RemoveProp(rock), Edit::RemoveStructure(chest)];
    for (byte, edit) in (0..).zip(removals) {
        assert_eq!(
            world.apply(edit).unwrap().data_removed,
            [(anchors[usize::from(byte)], vec![byte])]
        );
    }
    assert_eq!(read(), [None, None, None, Some(3)]);
    assert_eq!(world.apply(attach(anchors[1], &[])).unwrap_err().kind(), ErrorKind::StaleId);
    assert_eq!(world.apply(attach(anchors[3], &[0; 65_537])).unwrap_err().kind(), ErrorKind::Limit);
    (0..4).for_each(|_| assert!(world.undo().unwrap()));
    assert!(world.hash() == full && read() == [0, 1, 2, 3].map(Some));
}

fn pages(count: u64, side: f64, cap: usize) {
    let (folder, mut settings, mut random) =
        (tempfile::tempdir().unwrap(), OpenSettings::default(), Random(2));
    (settings.memory.data, settings.memory.undo) = (cap, 0);
    let open = || World::from_recipe_with(Recipe::from_toml(FLAT).unwrap(), &settings).unwrap();
    let (world, joiner, path) = (open(), open(), folder.path().join("data.terrane"));
    let record = |at: u64| {
        let anchor = Anchor::Ground([at as f64 % side - 99.0, (at as f64 / side).floor() - 9.0]);
        (anchor, at.to_le_bytes().repeat(1 + at as usize % 5))
    };
    for at in 0..count {
        world.apply(attach(record(at).0, &record(at).1)).unwrap();
        assert!(world.stats().data_bytes <= cap);
        if at == count / 2 {
            world.save_as(&path).unwrap();
        }
    }
    world.save().and(joiner.apply_region(&world.region(everywhere()).unwrap())).unwrap();
    for twin in [&World::open_with(&path, &settings).unwrap(), &joiner, &world] {
        for (anchor, data) in (0..500).map(|_| record(random.bits() % count)) {
            assert_eq!(twin.attached(anchor).unwrap(), Some(data));
        }
        assert!(twin.hash() == world.hash() && twin.stats().data_bytes <= cap);
        assert_eq!(twin.anchors(everywhere()).unwrap().len() as u64, count);
    }
}

#[test]
fn data_pages_under_its_cap_and_is_saved_and_sent() {
    pages(20_000, 140.0, 300_000);
}

#[test]
#[ignore = "takes about half a minute"]
fn a_million_records_keep_to_the_cap() {
    pages(1_000_000, 1000.0, 4 << 20);
}
