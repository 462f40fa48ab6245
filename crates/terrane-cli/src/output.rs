//! Reports, notes, progress and files.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, Result};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use terrane::internals::write_whole;

/// A command's result, for scripts and for people.
pub struct Report {
    pub json: serde_json::Value,
    pub text: String,
}

impl Report {
    pub fn print(&self, as_json: bool) -> Result<()> {
        let text = if as_json { &self.json.to_string() } else { self.text.trim_end() };
        match writeln!(std::io::stdout().lock(), "{text}") {
            // The reader, such as `head`, has all that it wants.
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome.context("cannot write to standard output"),
        }
    }
}

/// A line on standard error, which unlike `eprintln!` cannot panic.
pub fn note(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Such as `1 edit` or `2 edits`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A progress line, drawn only on a terminal. With no `total`, it just spins.
pub fn progress(task: &'static str, total: Option<u64>) -> ProgressBar {
    let template =
        if total.is_some() { "{prefix} {wide_bar} {percent}%" } else { "{spinner} {prefix} {msg}" };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
    let bar = bar.with_style(style).with_prefix(task).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// Runs `work`, with a progress line once it has begun to count.
pub fn with_progress<T>(
    task: &'static str,
    count: &terrane::Progress,
    work: impl FnOnce() -> T,
) -> T {
    let (running, ended) = channel::<()>();
    std::thread::scope(|scope| {
        let watch = move || {
            let mut bar = None;
            while ended.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                if count.fraction() > 0.0 {
                    bar.get_or_insert_with(|| progress(task, Some(1000)))
                        .set_position((1000.0 * count.fraction()) as u64);
                }
            }
        };
        // Without a thread to spare, there is just no line.
        let _ = std::thread::Builder::new().spawn_scoped(scope, watch);
        let _running = running;
        work()
    })
}

/// Makes a folder and those above it, unless they are there.
pub fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))
}

/// Makes the folder that a file is to be in.
pub fn make_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), make_folder)
}

/// In any letter case.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// `pixels` has three or four bytes for each pixel, row by row.
pub fn write_png(path: &Path, [width, height]: [u32; 2], pixels: &[u8]) -> Result<()> {
    let has_alpha = pixels.len() == 4 * width as usize * height as usize;
    let layout = if has_alpha { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes).write_image(pixels, width, height, layout)?;
    Ok(write_whole(path, |file| file.write_all(&bytes))?)
}

/// Leaves the alpha out.
pub fn write_opaque_png(path: &Path, size: [u32; 2], rgba: &[u8]) -> Result<()> {
    let rgb =
        Vec::from_iter(rgba.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]));
    write_png(path, size, rgb.as_flattened())
}
