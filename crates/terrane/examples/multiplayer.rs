//! A server and three clients, on a network that delays, reorders and loses packets. Clients predict their own
//! edits and roll them back, each can undo its own, and one joins late. All end with the same hash.
//!
//!     cargo run --release -p terrane --example multiplayer

use terrane::{Anchor, Edit, NewProp, NewStructure, Result, StructureId, World};

/// What a player asks for.
#[derive(Clone)]
enum Request {
    Edit(Edit),
    Undo,
}

/// What the server did about it.
#[derive(Clone)]
enum Event {
    Edit(Edit),
    /// Only the server has every player's history, so an undo is sent as the region that it changed.
    Region(Vec<u8>),
    Nothing,
}

/// Each side sends all that the other has not confirmed, so a lost packet costs only time.
enum Packet {
    Up { player: usize, first: usize, requests: Vec<Request>, seen: usize },
    Down { player: usize, first: usize, events: Vec<(usize, Event)> },
}

struct Server {
    world: World,
    /// Each with its player.
    log: Vec<(usize, Event)>,
    /// How many of each player's requests it has dealt with.
    handled: [usize; 3],
}

impl Server {
    fn handle(&mut self, player: usize, first: usize, requests: Vec<Request>) -> Result<()> {
        for request in requests.into_iter().skip(self.handled[player] - first) {
            let event = match request {
                // It may fail, as when someone else has felled the tree first.
                Request::Edit(edit) => self
                    .world
                    .apply_as(player as u32, &edit)
                    .map_or(Event::Nothing, |_| Event::Edit(edit)),
                Request::Undo => {
                    match self.world.undo_as(player as u32)?.and_then(|report| report.area) {
                        Some(area) => Event::Region(self.world.region(area)?),
                        None => Event::Nothing,
                    }
                }
            };
            self.log.push((player, event));
            self.handled[player] += 1;
        }
        Ok(())
    }
}

struct Client {
    player: usize,
    world: World,
    /// How many of the server's events it has, and how many of those answer its own requests.
    seen: usize,
    confirmed: usize,
    pending: Vec<Request>,
    /// How many edits it has applied ahead of the server.
    predicted: usize,
}

impl Client {
    fn join(player: usize, server: &Server) -> Result<Self> {
        let world = World::open("highlands")?;
        for area in server.world.edited_areas() {
            world.apply_region(&server.world.region(area)?)?;
        }
        Ok(Self {
            player,
            world,
            seen: server.log.len(),
            confirmed: 0,
            pending: Vec::new(),
            predicted: 0,
        })
    }

    fn ask(&mut self, request: Request) {
        if let Request::Edit(edit) = &request {
            self.predicted += usize::from(self.world.apply(edit).is_ok());
        }
        self.pending.push(request);
    }

    /// Rolls back to what the server has said, goes on from there, and predicts the rest again.
    fn receive(&mut self, first: usize, events: Vec<(usize, Event)>) -> Result<()> {
        if first + events.len() <= self.seen {
            return Ok(());
        }
        for _ in 0..std::mem::take(&mut self.predicted) {
            self.world.undo()?;
        }
        for (player, event) in events.into_iter().skip(self.seen - first) {
            match event {
                Event::Edit(edit) => drop(self.world.apply(edit)?),
                Event::Region(bytes) => drop(self.world.apply_region(&bytes)?),
                Event::Nothing => {}
            }
            if player == self.player {
                self.pending.remove(0);
                self.confirmed += 1;
            }
            self.seen += 1;
        }
        std::mem::take(&mut self.pending).into_iter().for_each(|request| self.ask(request));
        Ok(())
    }

    fn play(&mut self, dice: &mut impl FnMut(u64) -> u64) -> Result<()> {
        let at = [dice(40) as f64, dice(40) as f64];
        // No other player counts this way, so the ids that it predicts are the server's too.
        let number = 3 * (self.confirmed + self.pending.len()) + self.player;
        let edit = match (dice(5), self.world.nearest_prop(at, 30.0, Some("tree"))?) {
            (0, _) => Edit::crater(at, 3.0),
            (1, Some(tree)) => Edit::RemoveProp(tree.id),
            (2, _) => {
                let position = [at[0], self.world.height(at)?.unwrap_or_default(), at[1]];
                let chest = NewStructure::cuboid(position, [1.0, 0.6, 0.6]).numbered(number as u64);
                self.ask(Request::Edit(Edit::AddStructure(chest)));
                Edit::Attach {
                    to: Anchor::Structure(StructureId::new(number as u64)),
                    data: Some("3 apples".into()),
                }
            }
            (3, _) => {
                Edit::AddNumberedProp { prop: NewProp::new("tree", at), number: number as u32 }
            }
            _ => {
                self.ask(Request::Undo);
                return Ok(());
            }
        };
        self.ask(Request::Edit(edit));
        Ok(())
    }
}

fn main() -> Result<()> {
    let mut server = Server { world: World::open("highlands")?, log: Vec::new(), handled: [0; 3] };
    let mut clients = vec![Client::join(0, &server)?, Client::join(1, &server)?];
    let (mut state, mut network) = (1_u64, Vec::<(u64, Packet)>::new());
    let mut dice = |sides: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) % sides
    };
    for tick in 0..400 {
        if tick == 150 {
            clients.push(Client::join(2, &server)?);
        }
        let mut sent = Vec::new();
        for client in &mut clients {
            if tick < 300 && dice(4) == 0 {
                client.play(&mut dice)?;
            }
            let Client { player, seen, confirmed, pending, .. } = client;
            sent.push(Packet::Up {
                player: *player,
                first: *confirmed,
                requests: pending.clone(),
                seen: *seen,
            });
        }
        for (_, packet) in network.extract_if(.., |(due, _)| *due <= tick) {
            match packet {
                Packet::Up { player, first, requests, seen } => {
                    server.handle(player, first, requests)?;
                    sent.push(Packet::Down {
                        player,
                        first: seen,
                        events: server.log[seen..].to_vec(),
                    });
                }
                Packet::Down { player, first, events } => clients[player].receive(first, events)?,
            }
        }
        // A packet takes 2 to 7 ticks, and one in four is lost.
        network.extend(
            sent.into_iter()
                .filter_map(|packet| (dice(4) > 0).then(|| (tick + 2 + dice(6), packet))),
        );
    }
    println!("server:   {:016x} after {} requests", server.world.hash(), server.log.len());
    for client in &clients {
        println!("client {}: {:016x}", client.player, client.world.hash());
        assert_eq!(client.world.hash(), server.world.hash());
    }
    Ok(())
}

#[test]
fn every_machine_ends_with_the_same_hash() {
    main().unwrap();
}
