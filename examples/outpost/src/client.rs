//! One player's copy of the game.

use std::net::TcpStream;

use anyhow::{Result, bail, ensure};
use terrane::World;

use crate::body::Body;
use crate::land;
use crate::protocol::{Action, Connection, Event, View};

pub struct Client {
    pub world: World,
    pub body: Body,
    pub view: View,
    /// To the last action, once it has come.
    pub answer: Option<Result<(), String>>,
    server: Connection<Action, Event>,
}

impl Client {
    /// Waits until it has the server's world, with every edit so far.
    pub fn join(server: TcpStream) -> Result<Self> {
        let server = Connection::new(server)?;
        let Event::Welcome { seed, feet } = server.wait()? else {
            bail!("the server sent no welcome")
        };
        let (world, body) = (land::create(seed)?, Body::at(feet));
        let mut client = Self { world, body, view: View::default(), answer: None, server };
        client.wait_for_tick()?;
        Ok(client)
    }

    pub fn act(&mut self, action: Action) {
        self.answer = None;
        self.server.send(action);
    }

    /// Takes in all that has come.
    pub fn catch_up(&mut self) -> Result<()> {
        while let Some(event) = self.server.receive()? {
            self.follow(event)?;
        }
        Ok(())
    }

    /// Takes in all up to the server's next step.
    pub fn wait_for_tick(&mut self) -> Result<()> {
        while !self.follow(self.server.wait()?)? {}
        Ok(())
    }

    /// Says whether it was a tick.
    fn follow(&mut self, event: Event) -> Result<bool> {
        match event {
            Event::Welcome { .. } => bail!("the server sent a second welcome"),
            Event::Region(bytes) => drop(self.world.apply_region(&bytes)?),
            Event::Respawn(feet) => self.body = Body::at(feet),
            Event::Answer(answer) => self.answer = Some(answer),
            Event::Tick { edits, hash, view } => {
                for edit in edits {
                    self.world.apply(edit)?;
                }
                ensure!(self.world.try_hash()? == hash, "this world differs from the server's");
                self.view = view;
                self.server.send(Action::Move(self.body.feet));
                return Ok(true);
            }
        }
        Ok(false)
    }
}
