//! Runs Studio on a virtual screen of its own, and works it with xdotool.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(180);

/// A process that ends with the test.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    _server: Owned,
    display: String,
    folder: tempfile::TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "900x600x24", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Owned)
            .expect("these tests need Xvfb, xdotool and a Vulkan driver; see .ci/run");
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self {
            _server: server,
            display: format!(":{}", number.trim()),
            folder: tempfile::tempdir().unwrap(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_terrane-studio"));
        command.current_dir(self.folder.path()).env("DISPLAY", &self.display);
        command.env("WINIT_X11_SCALE_FACTOR", "1").args(["--recovery", "recovery"]).args(args);
        command
    }

    pub fn start(&self, args: &[&str]) -> Studio<'_> {
        std::fs::remove_file(self.path("status.json")).ok();
        let mut command =
            self.command(&["--status", "status.json", "--size", "860,520", "--quality", "low"]);
        let mut studio =
            Studio { desktop: self, process: Owned(command.args(args).spawn().unwrap()) };
        studio.frames(1);
        self.xdotool(&[
            "search",
            "--name",
            "^Terrane Studio$",
            "windowmove",
            "0",
            "0",
            "windowfocus",
        ]);
        studio
    }

    fn xdotool(&self, args: &[&str]) {
        let status =
            Command::new("xdotool").env("DISPLAY", &self.display).args(args).status().unwrap();
        assert!(status.success(), "xdotool {args:?}");
    }

    pub fn unsaved_work(&self) -> usize {
        let is_save = |path: &Path| path.extension().is_some_and(|own| own == "terrane");
        let files = std::fs::read_dir(self.path("recovery")).into_iter().flatten();
        files.filter(|file| is_save(&file.as_ref().unwrap().path())).count()
    }
}

/// Dropping it kills the process, as a crash would.
pub struct Studio<'a> {
    desktop: &'a Desktop,
    process: Owned,
}

impl Studio<'_> {
    pub fn status(&self) -> Value {
        let text = std::fs::read_to_string(self.desktop.path("status.json"));
        text.map(|text| text.parse().unwrap()).unwrap_or_default()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let started = Instant::now();
        loop {
            let status = self.status();
            if holds(&status) {
                return status;
            }
            assert!(self.process.0.try_wait().unwrap().is_none(), "Studio ended before {what}");
            assert!(started.elapsed() < PATIENCE, "still waiting for {what}: {status}");
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    pub fn frames(&mut self, count: u64) {
        let first = self.status()["frame"].as_u64().unwrap_or_default();
        self.until("a frame", |status| status["frame"].as_u64() >= Some(first + count));
    }

    /// Waits for a whole view of a world whose hash is not `before`, and gives its hash.
    #[track_caller]
    pub fn changed_from(&mut self, before: u64) -> u64 {
        let is_new = |status: &Value| {
            status["complete"] == true && hash(status).is_some_and(|own| own != before)
        };
        hash(&self.until("a change", is_new)).unwrap()
    }

    #[track_caller]
    pub fn shows(&mut self, name: &str, wanted: u64) {
        self.until(name, |own| {
            own["name"] == name && own["complete"] == true && hash(own) == Some(wanted)
        });
    }

    /// Clicks a widget, at shares of its width and height.
    #[track_caller]
    pub fn click_at(&mut self, widget: &str, shares: [f64; 2]) {
        self.until(widget, |status| status["widgets"][widget].is_array());
        // A panel's first layout may not be its last.
        self.frames(2);
        let rect: [f64; 4] =
            serde_json::from_value(self.status()["widgets"][widget].clone()).unwrap();
        let [x, y] =
            [0, 1].map(|axis| format!("{:.0}", rect[axis] + shares[axis] * rect[2 + axis]));
        for step in [&["mousemove", &x, &y][..], &["mousedown", "1"], &["mouseup", "1"]] {
            self.desktop.xdotool(step);
            let is_slider = ["Amplitude", "Peak height", "Sunk by"].contains(&widget);
            self.frames(if step[0] == "mousedown" && !is_slider { 0 } else { 2 });
        }
    }

    #[track_caller]
    pub fn click(&mut self, widget: &str) {
        self.click_at(widget, [0.5; 2]);
    }

    /// Clicks Write, and waits for the file to change, which may be some frames later.
    #[track_caller]
    pub fn write_recipe(&mut self, name: &str) {
        let path = self.desktop.path(name);
        let before = std::fs::read(&path).unwrap();
        self.click("Write");
        self.until("the recipe to be written", |_| std::fs::read(&path).unwrap() != before);
    }

    pub fn key(&mut self, key: &str) {
        self.desktop.xdotool(&["key", key]);
        self.frames(2);
    }

    /// Types a name into the file dialog, over what it suggests.
    #[track_caller]
    pub fn answer(&mut self, name: &str) {
        self.until("the dialog", |status| status["widgets"]["File name"].is_array());
        self.desktop.xdotool(&["type", name]);
        self.key("Return");
    }

    pub fn quit(mut self) -> ExitStatus {
        self.desktop.xdotool(&["key", "ctrl+q"]);
        let started = Instant::now();
        loop {
            if let Some(status) = self.process.0.try_wait().unwrap() {
                return status;
            }
            assert!(started.elapsed() < PATIENCE, "Studio did not quit");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

fn hash(status: &Value) -> Option<u64> {
    u64::from_str_radix(status["hash"].as_str()?, 16).ok()
}
