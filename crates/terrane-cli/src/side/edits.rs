//! The flags that edit a side-view map, in the order given.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::{ArgMatches, Command, FromArgMatches};
use terrane::internals::flags::numbers;
use terrane::side::{Edit, Scorch, Shape, Sprite, Terrain};

use crate::table::read_text;

#[derive(Clone)]
enum Step {
    Carve(Shape),
    Stencil { file: PathBuf, centre: [f64; 2], degrees: f64, scale: f64 },
    Fill { shape: Shape, material: String },
    Crumble(Shape),
    File(PathBuf),
}

#[derive(clap::Args)]
#[command(
    next_help_heading = "Edits, in pixels with y down; each repeats, and they apply in order"
)]
struct Flags {
    /// Remove the pixels that are less than R from X,Y
    #[arg(long, value_name = "X,Y,R", allow_hyphen_values = true, value_parser = |text: &str| circle(text).map(Step::Carve))]
    circle: Vec<Step>,
    /// Remove W × H pixels, of which X,Y is the top left one
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = rectangle)]
    rectangle: Vec<Step>,
    /// Remove the pixels that are less than R from a line
    #[arg(long, value_name = "X0,Y0,X1,Y1,R", allow_hyphen_values = true, value_parser = capsule)]
    capsule: Vec<Step>,
    /// Remove what a picture covers when centred on X,Y; add ,DEGREES and ,SCALE to turn and scale it
    #[arg(long, value_name = "FILE@X,Y", allow_hyphen_values = true, value_parser = stencil)]
    stencil: Vec<Step>,
    /// Add a circle of a material, such as sand or water
    #[arg(long, value_name = "MATERIAL@X,Y,R", value_parser = fill)]
    fill: Vec<Step>,
    /// Turn a circle of rock to sand
    #[arg(long, value_name = "X,Y,R", allow_hyphen_values = true, value_parser = |text: &str| circle(text).map(Step::Crumble))]
    crumble: Vec<Step>,
    /// Apply the library's edits, one JSON value a line
    #[arg(long, value_name = "FILE.jsonl", value_parser = |text: &str| Ok::<_, String>(Step::File(text.into())))]
    edits: Vec<Step>,
}

fn circle(text: &str) -> Result<Shape, String> {
    numbers(text).map(|[x, y, radius]| Shape::circle([x, y], radius))
}

fn rectangle(text: &str) -> Result<Step, String> {
    let [x, y, width, height] = numbers(text)?;
    let centre = [x + (width - 1.0) / 2.0, y + (height - 1.0) / 2.0];
    Ok(Step::Carve(Shape::Rectangle { centre, size: [width, height], angle: 0.0 }))
}

fn capsule(text: &str) -> Result<Step, String> {
    numbers(text)
        .map(|[x0, y0, x1, y1, radius]| Step::Carve(Shape::capsule([x0, y0], [x1, y1], radius)))
}

fn stencil(text: &str) -> Result<Step, String> {
    let (file, place) =
        text.rsplit_once('@').ok_or("write it as FILE@X,Y, such as star.png@120,80")?;
    let [x, y, degrees, scale] = match place.split(',').count() {
        ..=2 => numbers(place).map(|[x, y]| [x, y, 0.0, 1.0]),
        3 => numbers(place).map(|[x, y, degrees]| [x, y, degrees, 1.0]),
        _ => numbers(place),
    }?;
    Ok(Step::Stencil { file: file.into(), centre: [x, y], degrees, scale })
}

fn fill(text: &str) -> Result<Step, String> {
    let (material, place) =
        text.rsplit_once('@').ok_or("write it as MATERIAL@X,Y,R, such as sand@120,80,30")?;
    Ok(Step::Fill { shape: circle(place)?, material: material.into() })
}

/// The edit flags, merged by their places on the command line.
pub struct EditArgs(Vec<Step>);

impl FromArgMatches for EditArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut steps = Vec::new();
        for flag in matches.ids().map(clap::Id::as_str) {
            if let (Ok(Some(values)), Some(places)) =
                (matches.try_get_many::<Step>(flag), matches.indices_of(flag))
            {
                steps.extend(places.zip(values.cloned()));
            }
        }
        steps.sort_by_key(|&(place, _)| place);
        Ok(Self(steps.into_iter().map(|(_, step)| step).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl clap::Args for EditArgs {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}

/// Applies edits and counts what they do.
pub struct Editor<'a> {
    pub terrain: &'a mut Terrain,
    pub scorch: Option<Scorch>,
    pub edits: usize,
    /// Pixels of each material.
    pub removed: Vec<u64>,
}

impl Editor<'_> {
    pub fn run(&mut self, args: &EditArgs) -> Result<()> {
        for step in args.0.iter().cloned() {
            match step {
                Step::Carve(shape) => self.carve(shape)?,
                Step::Stencil { file, centre, degrees, scale } => {
                    let sprite = Sprite::from_file(file)?;
                    self.carve(Shape::Stencil {
                        sprite,
                        centre,
                        angle: degrees.to_radians(),
                        scale,
                    })?;
                }
                Step::Fill { shape, material } => {
                    let settings = self.terrain.settings();
                    let number = settings.material(&material).ok_or_else(|| {
                        let names: Vec<_> =
                            settings.materials.iter().map(|known| &*known.name).collect();
                        anyhow!(
                            "this map has no material `{material}`; use one of: {}",
                            names.join(", ")
                        )
                    })?;
                    self.apply(&Edit::fill(shape, number))?;
                }
                Step::Crumble(shape) => self.apply(&Edit::Crumble { shape, hold: true })?,
                Step::File(path) => {
                    self.apply_file(&path).with_context(|| path.display().to_string())?
                }
            }
        }
        Ok(())
    }

    fn apply(&mut self, edit: &Edit) -> Result<()> {
        let report = self.terrain.apply(edit)?;
        self.removed.iter_mut().zip(report.removed).for_each(|(sum, count)| *sum += count);
        self.edits += 1;
        Ok(())
    }

    /// What comes loose is held, so that nothing falls before `--settle`, now or from a save.
    fn carve(&mut self, shape: Shape) -> Result<()> {
        let cuts = self.terrain.fragment_cuts(&shape, self.scorch)?;
        cuts.iter().try_for_each(|cut| self.apply(cut))?;
        self.apply(&Edit::Carve { shape, scorch: self.scorch, hold: true })
    }

    fn apply_file(&mut self, path: &Path) -> Result<()> {
        for (number, text) in (1..).zip(read_text(path, "list")?.lines().map(str::trim)) {
            if !text.is_empty() {
                let example = r#"{"carve":{"shape":{"circle":{"centre":[90,40],"radius":30}}}}"#;
                let edit = serde_json::from_str(text).map_err(|cause| {
                    anyhow!("line {number}: {cause}; an edit looks like {example}")
                })?;
                self.apply(&edit).with_context(|| format!("line {number}"))?;
            }
        }
        Ok(())
    }
}
