//! What a server and its players say to each other, over TCP.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;

use anyhow::{Result, bail};
use glam::{DVec2, DVec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use terrane::{Edit, PropId, StructureId};

/// The seconds between two of the server's steps.
pub const TICK: f64 = 0.05;
/// A connection that sends a longer message, in bytes, is closed.
const MAX_MESSAGE: u64 = 64 << 20;

/// What a player asks for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Action {
    /// Its feet are here now.
    Move(DVec3),
    /// Fells a tree, picks a bush or breaks a rock.
    Gather(PropId),
    Dig(DVec3),
    /// Builds a house, with its door towards the player.
    House(DVec3),
    /// Digs a moat around a point, and a channel from the nearest river.
    Moat(DVec2),
    /// Builds a footbridge from the player's feet to there.
    Bridge(DVec3),
    /// Takes down a house or a bridge, for some of its wood.
    Dismantle(StructureId),
}

/// What the server says.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// The first message. A region follows for each edited area, and then the ticks.
    Welcome {
        seed: u64,
        feet: DVec3,
    },
    Region(Vec<u8>),
    /// The edits of one step in their order, and the world's hash after them.
    Tick {
        edits: Vec<Edit>,
        hash: u64,
        view: View,
    },
    /// The player has died, and wakes up here.
    Respawn(DVec3),
    /// Answers each action but a move, with the reason if it was refused.
    Answer(Result<(), String>),
}

/// All that a player sees besides the world.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct View {
    pub hour: f64,
    /// From 0 to 1.
    pub health: f64,
    /// What all the players own together, by name. What was dug is in cubic metres.
    pub stock: BTreeMap<String, f64>,
    /// Everyone else, and where their feet are.
    pub figures: Vec<(Figure, DVec3)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Figure {
    Player,
    Guard,
    Wolf,
}

/// One end of a connection. Two threads do its waiting, so neither call blocks.
pub struct Connection<Out, In> {
    stream: TcpStream,
    outgoing: Sender<Out>,
    incoming: Receiver<In>,
}

impl<Out: Serialize + Send + 'static, In: DeserializeOwned + Send + 'static> Connection<Out, In> {
    pub fn new(stream: TcpStream) -> Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        let (mut writer, mut reader) = (stream.try_clone()?, BufReader::new(stream.try_clone()?));
        let ((outgoing, to_write), (was_read, incoming)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || -> Result<()> {
            for message in to_write {
                writer.write_all(&postcard::to_stdvec_cobs::<Out>(&message)?)?;
            }
            Ok(())
        });
        thread::spawn(move || -> Option<()> {
            loop {
                let mut bytes = Vec::new();
                reader.by_ref().take(MAX_MESSAGE).read_until(0, &mut bytes).ok()?;
                was_read.send(postcard::from_bytes_cobs(&mut bytes).ok()?).ok()?;
            }
        });
        Ok(Self { stream, outgoing, incoming })
    }

    /// If the other end has gone, [`Self::receive`] says so.
    pub fn send(&self, message: Out) {
        _ = self.outgoing.send(message);
    }

    /// The next message, if one has come.
    pub fn receive(&self) -> Result<Option<In>> {
        match self.incoming.try_recv() {
            Err(TryRecvError::Disconnected) => bail!("the connection has closed"),
            received => Ok(received.ok()),
        }
    }

    /// Waits for the next message.
    pub fn wait(&self) -> Result<In> {
        self.incoming.recv().or_else(|_| bail!("the connection has closed"))
    }
}

impl<Out, In> Drop for Connection<Out, In> {
    fn drop(&mut self) {
        _ = self.stream.shutdown(Shutdown::Both);
    }
}
