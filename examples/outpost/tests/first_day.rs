//! A whole game over real connections, as fast as it can be played.

use std::cell::RefCell;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::thread;
use std::time::Duration;

use glam::{DVec2, DVec3, Vec3Swizzles};
use outpost::bot::Bot;
use outpost::client::Client;
use outpost::protocol::Figure;
use outpost::server::Server;
use terrane::Area;

fn open(save: &Path, seed: u64) -> Server {
    Server::open(save, seed, TcpListener::bind("127.0.0.1:0").unwrap()).unwrap()
}

fn join(server: &mut Server) -> Client {
    let stream = TcpStream::connect(server.address().unwrap()).unwrap();
    let joining = thread::spawn(|| Client::join(stream));
    while !joining.is_finished() {
        server.tick().unwrap();
        thread::sleep(Duration::from_millis(20));
    }
    joining.join().unwrap().unwrap()
}

fn feet_of(client: &Client, wanted: Figure) -> impl Iterator<Item = DVec3> {
    client.view.figures.iter().filter(move |own| own.0 == wanted).map(|own| own.1)
}

#[test]
fn a_bot_builds_behind_a_moat_and_a_late_joiner_and_a_save_have_its_world() {
    let folder = tempfile::tempdir().unwrap();
    let save = folder.path().join("outpost.terrane");
    let seed = std::env::var("OUTPOST_SEED").map_or(1, |own| own.parse().unwrap());
    let mut server = open(&save, seed);
    let client = join(&mut server);
    let (server, guards) = (RefCell::new(server), RefCell::new(Vec::new()));
    let mut bot = Bot::new(client, |client| {
        guards.borrow_mut().extend(feet_of(client, Figure::Guard).take(1));
        server.borrow_mut().tick()
    })
    .unwrap();

    let house = bot.play().unwrap();
    let world = bot.client.world.clone();
    assert!((bot.client.body.feet.y - house.y - 3.2).abs() < 0.1, "it is upstairs");
    println!("The house is at {house}, by {:.1} o'clock", bot.client.view.hour);

    // It joins while the moat is filling. Each tick checks its hash against the server's.
    let mut joiner = join(&mut server.borrow_mut());
    assert!(feet_of(&joiner, Figure::Player).any(|feet| feet.distance(bot.client.body.feet) < 5.0));
    bot.rest(120.0).unwrap();
    for step in 0..24 {
        let point = house.xz() + DVec2::from_angle(f64::from(step * 15).to_radians()) * 17.0;
        assert!(world.water_depth(point.into()).unwrap() > 0.6, "the moat is dry at {point}");
    }
    for _ in 0..2400 {
        joiner.wait_for_tick().unwrap();
    }
    drop(joiner);

    // The bot has left its bridge standing, so a wolf finds the way over it and up the stairs.
    while feet_of(&bot.client, Figure::Wolf).all(|wolf| wolf.distance(bot.client.body.feet) > 1.5) {
        assert!(bot.client.view.hour > 6.0 || bot.client.view.hour < 4.0, "no wolf has come");
        bot.rest(1.0).unwrap();
    }

    let stock = bot.client.view.stock.clone();
    drop(bot);
    let guards = Vec::from_iter(guards.into_inner().into_iter().step_by(20));
    let road = world.materials().iter().position(|own| own.name == "road").unwrap();
    let is_on_road = |feet: &&DVec3| {
        let near = Area::around(feet.xz().into(), 2.0);
        let is_on_bridge = !world.structures(near).unwrap().is_empty();
        let materials = world.ground(feet.xz().into()).unwrap().unwrap().materials;
        is_on_bridge || materials.iter().any(|&(own, weight)| own == road && weight > 0.3)
    };
    assert!(guards.iter().filter(is_on_road).count() * 10 > guards.len() * 9);
    assert!(guards.iter().any(|feet| feet.distance(guards[0]) > 300.0));

    let server = server.into_inner();
    let hash = server.world().hash();
    server.close().unwrap();
    let mut server = open(&save, 99);
    assert_eq!(server.world().hash(), hash);
    let back = join(&mut server);
    assert!(back.body.feet.distance(house) < 8.0, "it wakes up at the door");
    assert_eq!(back.view.stock["iron_ore"], stock["iron_ore"]);
    assert_eq!(feet_of(&back, Figure::Guard).count(), 4);
}

#[test]
fn a_body_is_lifted_by_ground_that_rises_over_it() {
    let world = terrane::World::open("highlands").unwrap();
    let ground = || world.height([0.0; 2]).unwrap().unwrap();
    let mut body = outpost::body::Body::at(DVec3::Y * ground());
    world.apply(terrane::Edit::Raise { at: [0.0; 2], radius: 20.0, height: 3.0 }).unwrap();
    body.walk(&world, DVec2::ZERO, 0.05).unwrap();
    assert!((body.feet.y - ground()).abs() < 0.01, "{}", body.feet);
}
