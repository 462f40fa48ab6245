//! Between a key's value in TOML and that of its property.

use godot::prelude::*;
use terrane::recipe::Colour;
use toml::{Table, Value};

use super::keys::{Key, Kind};

impl Key {
    pub fn variant_type(&self) -> VariantType {
        match self.kind {
            Kind::Switch | Kind::Flag => VariantType::BOOL,
            Kind::Whole => VariantType::INT,
            Kind::Number => VariantType::FLOAT,
            Kind::Word | Kind::Choice(_) | Kind::Text => VariantType::STRING,
            Kind::Colour => VariantType::COLOR,
            Kind::Pair => VariantType::VECTOR2,
            Kind::Wholes(2) => VariantType::VECTOR2I,
            Kind::Wholes(_) => VariantType::VECTOR4I,
        }
    }

    /// Whether its property may be null.
    pub fn is_nullable(&self) -> bool {
        self.is_optional && !matches!(self.kind, Kind::Switch | Kind::Text)
    }

    /// Its value in a recipe, or its default if the recipe lacks its table.
    pub fn value_in<'a>(&'a self, recipe: &'a Table) -> Option<&'a Value> {
        let mut steps = self.path.iter();
        let top = recipe.get(steps.next()?);
        top.and_then(|top| steps.try_fold(top, |own, step| own.get(step))).or(self.default.as_ref())
    }

    /// Gives it a value in a recipe, or takes it out.
    pub fn put(&self, recipe: &mut Table, value: Option<Value>) {
        let Some((last, outer)) = self.path.split_last() else { return };
        let table = outer.iter().try_fold(recipe, |own, step| {
            own.entry(step).or_insert_with(|| Table::new().into()).as_table_mut()
        });
        match (table, value) {
            (Some(table), Some(value)) => drop(table.insert(last.clone(), value)),
            (Some(table), None) => drop(table.remove(last)),
            (None, _) => {}
        }
    }

    pub fn to_property(&self, value: Option<&Value>) -> Variant {
        let number = |own: &Value| own.as_float().or(own.as_integer().map(|own| own as f64));
        let part = |at: usize| value.and_then(|own| number(own.get(at)?)).unwrap_or_default();
        let whole = |at| part(at) as i32;
        match (&self.kind, value) {
            (Kind::Switch, _) => value.is_some().to_variant(),
            (Kind::Text, _) => self.write(value).to_variant(),
            (_, None) => Variant::nil(),
            (Kind::Pair, _) => Vector2::new(part(0) as f32, part(1) as f32).to_variant(),
            (Kind::Wholes(2), _) => Vector2i::new(whole(0), whole(1)).to_variant(),
            (Kind::Wholes(_), _) => {
                Vector4i::new(whole(0), whole(1), whole(2), whole(3)).to_variant()
            }
            (Kind::Colour, Some(Value::String(text))) => {
                let Colour([red, green, blue]) = text.parse().unwrap_or(Colour([0; 3]));
                Color::from_rgba8(red, green, blue, 255).to_variant()
            }
            (Kind::Whole, Some(Value::Integer(own))) => own.to_variant(),
            (_, Some(Value::Boolean(own))) => own.to_variant(),
            (_, Some(Value::String(own))) => own.to_variant(),
            (_, Some(own)) => number(own).unwrap_or_default().to_variant(),
        }
    }

    /// `None` leaves the key out.
    pub fn to_value(&self, property: &Variant) -> Result<Option<Value>, String> {
        if property.is_nil() && self.is_nullable() {
            return Ok(None);
        }
        let refuse = |_| {
            let kind = godot::global::type_string(self.variant_type().ord().into());
            format!("`{}` takes a value of type {kind}, not {property}", self.name)
        };
        let text =
            || property.try_to_relaxed::<GString>().map(|own| own.to_string()).map_err(refuse);
        let flag = || property.try_to::<bool>().map_err(refuse);
        // By way of its shortest digits, so that 0.1 stays 0.1.
        let widen = |own: f32| own.to_string().parse().unwrap_or(f64::NAN);
        Ok(Some(match self.kind {
            Kind::Switch => return Ok(flag()?.then(|| Table::new().into())),
            Kind::Text => return self.read(&text()?),
            Kind::Flag => flag()?.into(),
            Kind::Whole => property.try_to_relaxed::<i64>().map_err(refuse)?.into(),
            Kind::Number => property.try_to_relaxed::<f64>().map_err(refuse)?.into(),
            Kind::Word | Kind::Choice(_) => text()?.into(),
            Kind::Colour => {
                let own = property.try_to_relaxed::<Color>().map_err(refuse)?;
                Colour([own.r8(), own.g8(), own.b8()]).to_string().into()
            }
            Kind::Pair => {
                let own = property.try_to_relaxed::<Vector2>().map_err(refuse)?;
                Vec::from(own.to_array().map(widen)).into()
            }
            Kind::Wholes(2) => {
                Vec::from(property.try_to_relaxed::<Vector2i>().map_err(refuse)?.to_array()).into()
            }
            Kind::Wholes(_) => {
                Vec::from(property.try_to_relaxed::<Vector4i>().map_err(refuse)?.to_array()).into()
            }
        }))
    }

    /// A list as it is in a recipe file. An empty one has no text, unless that means its default.
    fn write(&self, list: Option<&Value>) -> String {
        let is_empty = |own: &Value| own.as_array().is_some_and(Vec::is_empty) && !self.is_optional;
        let mut recipe = Table::new();
        if let Some(list) = list.filter(|own| !is_empty(own)) {
            self.put(&mut recipe, Some(list.clone()));
        }
        // Keys are sorted, but a name should head its table.
        let text = recipe.to_string();
        let mut lines = Vec::from_iter(text.split_inclusive('\n'));
        for table in lines.split_mut(|line| line.starts_with('[')) {
            table.sort_by_key(|line| !line.starts_with("name = ") && !line.starts_with("prop = "));
        }
        lines.concat()
    }

    fn read(&self, text: &str) -> Result<Option<Value>, String> {
        let in_key = |problem| format!("in `{}`: {problem}", self.name);
        let mut value = Value::Table(text.parse().map_err(|error| in_key(format!("{error}")))?);
        for step in &self.path {
            let mut table = value.as_table().cloned().unwrap_or_default().into_iter();
            value = match (table.next(), table.next()) {
                (Some((own, inner)), None) if own.eq_ignore_ascii_case(step) => inner,
                (None, _) if value.is_table() => return Ok(None),
                _ => return Err(in_key(format!("write only `{}` here", self.path.join(".")))),
            };
        }
        Ok(Some(value))
    }
}
