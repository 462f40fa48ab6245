//! A list of edits as people write it: the library's JSON, with files, angles and text allowed too.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use terrane::internals::suggest;
use terrane::{Edit, Model, NewStructure, Stamp, World};

use crate::table::read_text;
use crate::walker_args::group_bit;

const HOUSE: &str = "house";
const FOOTBRIDGE: &str = "footbridge";
/// In metres.
const FOOTBRIDGE_LENGTH: f32 = 12.0;
/// In bytes: the longest name that a model can have.
const MAX_NAME: usize = 256;

/// One line of a list.
pub enum Line {
    Plain(Edit),
    Structure {
        new: NewStructure,
        /// If its name is that of a file.
        model: Option<Model>,
        /// Whether it was given no height.
        is_on_ground: bool,
    },
}

impl Line {
    /// What it comes to in a world as that is now.
    pub fn edits(&self, world: &World) -> Result<Vec<Edit>> {
        let (mut new, given, is_on_ground) = match self {
            Self::Plain(edit) => return Ok(vec![edit.clone()]),
            Self::Structure { new, model, is_on_ground } => (new.clone(), model, *is_on_ground),
        };
        if is_on_ground {
            let [x, _, z] = new.position;
            let problem = || format!("there is no ground at {x}, {z}; give [x, y, z]");
            new.position[1] = world.height([x, z])?.with_context(problem)?;
        }
        let (name, held) = (new.model.clone(), world.model(&new.model));
        let model = match (given.clone().or(held.clone()), name.as_str()) {
            (Some(model), _) => model,
            (None, HOUSE) => Model::house(),
            (None, FOOTBRIDGE) => Model::footbridge(FOOTBRIDGE_LENGTH),
            (None, _) => {
                let held = world.model_names();
                let mut names = Vec::from_iter(held.iter().map(String::as_str));
                names.extend([HOUSE, FOOTBRIDGE].iter().filter(|own| world.model(own).is_none()));
                // A sample's name would be a poor hint for a missing file.
                let hint = match Path::new(&name).extension() {
                    Some(_) => "give its path from the list's folder".into(),
                    None => suggest(&name, &names),
                };
                bail!("`{name}` is neither a file nor a model that the world has; {hint}")
            }
        };
        let addition = (held.as_ref() != Some(&model)).then_some(Edit::AddModel { name, model });
        Ok(addition.into_iter().chain([Edit::AddStructure(new)]).collect())
    }
}

/// Each line that is not blank, with the words that name it.
pub fn read(file: &Path) -> Result<Vec<(String, Line)>> {
    let text = read_text(file, "list")?;
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let mut reader = Reader { folder: file.parent().unwrap_or(file), models: HashMap::new() };
    let read = |(line, number): (&str, usize)| {
        let edit = reader.parse(line).with_context(|| format!("line {number}"))?;
        Ok((format!("{}: line {number}", file.display()), edit))
    };
    lines.map(read).collect()
}

fn explain(cause: serde_json::Error) -> anyhow::Error {
    let problem = cause.to_string().replace(" at line 1 column", " at column");
    anyhow!(
        r#"{problem}; write one edit to a line, like {{"crater": {{"at": [0, 0], "radius": 6}}}}"#
    )
}

/// An error names the field.
fn typed<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|cause| match cause.path().iter().next_back() {
        Some(_) => anyhow!("in `{}`: {}", cause.path(), cause.inner()),
        None => explain(cause.into_inner()),
    })
}

type Fields = Map<String, Value>;

struct Reader<'a> {
    /// Files are named from here.
    folder: &'a Path,
    /// Each file is read once.
    models: HashMap<String, Model>,
}

impl Reader<'_> {
    fn parse(&mut self, line: &str) -> Result<Line> {
        // Names and data would be saved with this in place of their letters.
        ensure!(!line.contains(char::REPLACEMENT_CHARACTER), "it is not UTF-8; save it as that");
        let mut value: Value = serde_json::from_str(line).map_err(explain)?;
        let only = value.as_object_mut().filter(|own| own.len() == 1);
        match only.and_then(|own| own.iter_mut().next()).map(|(kind, body)| (&**kind, body)) {
            Some(("add_structure", Value::Object(fields))) => return self.structure(fields),
            Some(("add_model", Value::Object(fields))) => {
                if let (Some(Value::String(name)), Some(Value::String(file)), 2) =
                    (fields.get("name"), fields.get("model"), fields.len())
                {
                    let model = self.model(file)?;
                    return Ok(Line::Plain(Edit::AddModel { name: name.clone(), model }));
                }
            }
            Some(("move_structure" | "dig_box" | "fill_box", Value::Object(fields))) => {
                turn(fields)?
            }
            Some(("stamp", Value::Object(fields))) => {
                if let Some(Value::String(name)) = fields.get("picture") {
                    fields["picture"] = json!(Stamp::from_file(self.folder.join(name))?);
                }
            }
            Some(("add_link" | "add_door" | "add_zone" | "set_open", Value::Object(fields))) => {
                fields.get_mut("open_to").map_or(Ok(()), groups_to_bits)?;
            }
            Some(("attach", Value::Object(fields))) => match fields.get("data") {
                Some(Value::String(text)) => fields["data"] = json!(text.as_bytes()),
                Some(object @ Value::Object(_)) => {
                    fields["data"] = json!(object.to_string().as_bytes());
                }
                Some(_) => {}
                None => bail!("it has no `data`; give some, or null to remove what is there"),
            },
            _ => {}
        }
        typed(value).map(Line::Plain)
    }

    fn model(&mut self, file: &str) -> Result<Model> {
        let file = file.replace('\\', "/");
        if !self.models.contains_key(&file) {
            self.models.insert(file.clone(), Model::from_file(self.folder.join(&file))?);
        }
        Ok(self.models[&file].clone())
    }

    fn structure(&mut self, fields: &mut Fields) -> Result<Line> {
        turn(fields)?;
        if let Some(factor) = fields.get_mut("scale").filter(|own| own.is_number()) {
            *factor = json!([factor, factor, factor]);
        }
        let position = fields.get_mut("position").and_then(Value::as_array_mut);
        let point = position.filter(|own| own.len() == 2);
        let is_on_ground = point.map(|own| own.insert(1, json!(0))).is_some();
        let length = fields.remove("length");
        let mut new: NewStructure = typed(std::mem::take(fields).into())?;
        new.model = new.model.replace('\\', "/");
        let mut model = None;
        if let Some(length) = length {
            ensure!(new.model == FOOTBRIDGE, "only `{FOOTBRIDGE}` takes a `length`; use `scale`");
            let metres = length.as_f64().filter(|own| (4.0..=200.0).contains(own));
            let metres = metres.with_context(|| format!("the length is {length}; use 4 to 200"))?;
            new.model = format!("{FOOTBRIDGE}_{metres}m");
            model = Some(Model::footbridge(metres as f32));
        } else if new.model != Model::BOX && self.folder.join(&new.model).is_file() {
            model = Some(self.model(&new.model)?);
            // Where this machine keeps the file is no part of the world.
            let path = Path::new(&new.model);
            if path.is_absolute() || new.model.len() > MAX_NAME {
                new.model = path.file_name().unwrap_or_default().to_string_lossy().into();
            }
        }
        Ok(Line::Structure { new, model, is_on_ground })
    }
}

/// Makes a `rotation` of an `angle`.
fn turn(fields: &mut Fields) -> Result<()> {
    let Some(angle) = fields.remove("angle") else { return Ok(()) };
    let degrees = angle.as_f64().filter(|own| own.abs() <= 1e6);
    let degrees = degrees.with_context(|| format!("the angle is {angle}; use degrees"))?;
    // Adding 0 leaves no -0, so that an angle of 0 is the same as none.
    let rotation = NewStructure::new("", [0.0; 3]).turned(degrees).rotation.map(|own| own + 0.0);
    let earlier = fields.insert("rotation".into(), json!(rotation));
    ensure!(earlier.is_none(), "it has both an `angle` and a `rotation`; leave one out");
    Ok(())
}

/// From true, false or a list of groups.
fn groups_to_bits(open_to: &mut Value) -> Result<()> {
    let bits = match &*open_to {
        Value::Bool(is_open) => u32::MAX * u32::from(*is_open),
        Value::Array(groups) => groups.iter().try_fold(0, |bits, group| {
            group_bit(&group.to_string()).map(|bit| bits | bit).map_err(anyhow::Error::msg)
        })?,
        _ => return Ok(()),
    };
    *open_to = bits.into();
    Ok(())
}
