//! The game's command line. See docs/guide/outpost.md.

#[cfg(feature = "window")]
mod window;

use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::{Args, Parser};
use outpost::bot::Bot;
use outpost::client::Client;
use outpost::protocol::TICK;
use outpost::server::Server;

/// Only this machine can reach it.
const ADDRESS: &str = "127.0.0.1:7719";

/// A small co-op survival game on Terrane.
#[derive(Parser)]
enum Command {
    /// Runs a server, and plays on it.
    #[cfg(feature = "window")]
    Host {
        #[command(flatten)]
        hosting: Hosting,
        #[command(flatten)]
        display: window::Display,
    },
    /// Plays on a server that is running.
    #[cfg(feature = "window")]
    Join {
        #[arg(default_value = ADDRESS)]
        address: String,
        #[command(flatten)]
        display: window::Display,
    },
    /// Runs a server with no window.
    Serve(Hosting),
    /// Joins a server as a player that mines, and builds a house behind a moat.
    Bot {
        #[arg(default_value = ADDRESS)]
        address: String,
    },
}

#[derive(Args)]
struct Hosting {
    /// It is made if it is missing, and written every ten seconds.
    #[arg(long, default_value = "outpost.terrane")]
    save: PathBuf,
    /// For a new save.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Use 0.0.0.0:7719 to let other machines join. The server trusts whoever does.
    #[arg(long, default_value = ADDRESS)]
    listen: String,
}

impl Hosting {
    fn open(&self) -> Result<Server> {
        let listener = TcpListener::bind(&self.listen)
            .with_context(|| format!("cannot listen on {}", self.listen))?;
        Server::open(&self.save, self.seed, listener)
    }
}

fn serve(mut server: Server, goes_on: impl Fn() -> bool) -> Result<()> {
    println!("Listening on {}", server.address()?);
    while goes_on() {
        let began = Instant::now();
        if let Err(error) = server.tick() {
            return server.close().and(Err(error));
        }
        thread::sleep(Duration::from_secs_f64(TICK).saturating_sub(began.elapsed()));
    }
    server.close()
}

fn join(address: &str) -> Result<Client> {
    Client::join(TcpStream::connect(address).with_context(|| format!("no server is at {address}"))?)
}

fn main() -> Result<()> {
    match Command::parse() {
        #[cfg(feature = "window")]
        Command::Host { hosting, display } => {
            use std::sync::mpsc::{TryRecvError, channel};
            let (server, (playing, over)) = (hosting.open()?, channel::<()>());
            let address = server.address()?.to_string();
            let serving = thread::spawn(move || {
                serve(server, || over.try_recv() == Err(TryRecvError::Empty))
            });
            let played = join(&address).and_then(|client| window::play(client, display));
            drop(playing);
            serving.join().expect("the server does not panic").and(played)
        }
        #[cfg(feature = "window")]
        Command::Join { address, display } => window::play(join(&address)?, display),
        Command::Serve(hosting) => serve(hosting.open()?, || true),
        Command::Bot { address } => {
            let mut bot = Bot::new(join(&address)?, |_| Ok(()))?;
            println!("Its house is at {:.0}", bot.play()?);
            bot.rest(f64::INFINITY)
        }
    }
}
