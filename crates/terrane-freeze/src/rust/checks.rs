//! One statement for each thing that a game can do with an item.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use rustdoc_types::{
    Attribute, Enum, Function, Generics, Id, Impl, Item, ItemEnum, StructKind, Trait, Type,
    VariantKind,
};

use super::paths::exports;
use super::syntax::{Syntax, arguments, join, wrap};

/// Traits that stable Rust cannot name, and `Drop`, which no caller depends on.
const UNNAMED: [&str; 5] = ["Drop", "Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"];
const NO_GENERICS: &Generics = &Generics { params: Vec::new(), where_predicates: Vec::new() };

/// rustdoc leaves out the members of an item from another crate, so those come from `inner`.
pub fn of(syntax: &Syntax, inner: &[Syntax]) -> Result<Vec<String>> {
    let (mut checks, docs) = (Checks { syntax, lines: Vec::new() }, syntax.docs);
    for (path, id) in exports(docs) {
        let main_path = docs.paths.get(&id).and_then(|own| syntax.paths.get(&own.path));
        match (docs.index.get(&id), main_path) {
            (Some(item), Some(main)) if main == path => checks.item(&path, item)?,
            (_, Some(main)) if main != path => checks.lines.push(format!("same!({path}, {main});")),
            (Some(_), _) => checks.lines.push(format!("{{ use {path}; }}")),
            (None, _) => {
                let defined = docs.paths.get(&id).map(|own| (&own.path, own.kind));
                let found = inner.iter().find_map(|syntax| {
                    let mut paths = syntax.docs.paths.iter();
                    let (id, _) = paths.find(|(_, own)| {
                        own.crate_id == 0 && Some((&own.path, own.kind)) == defined
                    })?;
                    Some((syntax, syntax.docs.index.get(id)?))
                });
                let Some((syntax, item)) = found else { bail!("no file documents {path}") };
                let mut own = Checks { syntax, lines: Vec::new() };
                own.item(&path, item)?;
                checks.lines.extend(own.lines);
            }
        }
    }
    Ok(checks.lines)
}

struct Checks<'a> {
    syntax: &'a Syntax<'a>,
    lines: Vec<String>,
}

/// A struct or an enum.
struct Owner<'a> {
    ty: String,
    generics: &'a Generics,
}

fn is_exhaustive(item: &Item) -> bool {
    !item.attrs.contains(&Attribute::NonExhaustive)
}

impl<'a> Checks<'a> {
    fn items(&self, ids: &[Id]) -> Vec<&'a Item> {
        ids.iter().map(|id| &self.syntax.docs.index[id]).collect()
    }

    /// Adds a function that is never called. `rest` runs from its arguments to its result.
    fn define(&mut self, generics: &[&Generics], rest: &str, body: &str) -> Result<()> {
        let (parameters, clause) = self.syntax.generics(generics)?;
        self.lines.push(format!("{{ fn f{parameters}{rest}{clause} {{ {body} }} }}"));
        Ok(())
    }

    fn item(&mut self, path: &str, item: &'a Item) -> Result<()> {
        let owner = |generics| Owner {
            ty: format!("{path}{}", wrap("<", &arguments(generics, true), ">")),
            generics,
        };
        match &item.inner {
            ItemEnum::Module(_) => self.lines.push(format!("{{ use {path}; }}")),
            ItemEnum::Constant { type_, .. } => self.constant(path, type_, "")?,
            ItemEnum::Function(function) => self.function(path, function, "", NO_GENERICS)?,
            ItemEnum::TypeAlias(alias) => {
                let (from, to) = (owner(&alias.generics).ty, self.syntax.ty(&alias.type_)?);
                self.define(&[&alias.generics], &format!("(v: {from}) -> {to}"), "v")?;
            }
            ItemEnum::Struct(own) => {
                let (fields, is_whole) = match &own.kind {
                    StructKind::Unit => (Vec::new(), true),
                    StructKind::Tuple(fields) => {
                        (fields.iter().flatten().copied().collect(), !fields.contains(&None))
                    }
                    StructKind::Plain { fields, has_stripped_fields } => {
                        (fields.clone(), !has_stripped_fields)
                    }
                };
                let (owner, is_named) =
                    (owner(&own.generics), matches!(own.kind, StructKind::Plain { .. }));
                self.fields(&owner, path, &fields, is_whole && is_exhaustive(item), is_named)?;
                self.impls(&own.impls)?;
            }
            ItemEnum::Enum(own) => {
                self.variants(&owner(&own.generics), path, own, is_exhaustive(item))?;
                self.impls(&own.impls)?;
            }
            ItemEnum::Trait(own) => self.declared_trait(path, own)?,
            other => bail!("cannot check {path}, which is {other:?}"),
        }
        Ok(())
    }

    fn constant(&mut self, path: &str, ty: &Type, owner: &str) -> Result<()> {
        let ty = self.syntax.ty(ty)?.replace("Self", owner);
        self.lines.push(format!("const _: {ty} = {path};"));
        Ok(())
    }

    /// Builds the value if a game can, so that a new field fails. Otherwise it reads each field.
    fn fields(
        &mut self,
        owner: &Owner,
        path: &str,
        fields: &[Id],
        can_build: bool,
        is_named: bool,
    ) -> Result<()> {
        let mut typed = Vec::new();
        for field in self.items(fields) {
            let (Some(name), ItemEnum::StructField(ty)) = (&field.name, &field.inner) else {
                bail!("{path} has a field that is not one");
            };
            let variable = if is_named { name.clone() } else { format!("f{name}") };
            typed.push((name, variable, self.syntax.ty(ty)?.replace("Self", &owner.ty)));
        }
        if can_build {
            let inputs = join(typed.iter().map(|(_, own, ty)| Ok(format!("{own}: {ty}"))), ", ")?;
            let values = join(typed.iter().map(|(_, own, _)| Ok(own.clone())), ", ")?;
            let values =
                if is_named { format!(" {{ {values} }}") } else { wrap("(", &values, ")") };
            let rest = format!("({inputs}) -> {}", owner.ty);
            return self.define(&[owner.generics], &rest, &format!("{path}{values}"));
        }
        typed.iter().try_for_each(|(name, _, ty)| {
            let body = match owner.ty.split('<').next() == Some(path) {
                true => format!("&raw const v.{name}"),
                false => {
                    format!("let {path} {{ {name}: x, .. }} = v else {{ loop {{}} }}; &raw const x")
                }
            };
            self.define(&[owner.generics], &format!("(v: {}) -> *const {ty}", owner.ty), &body)
        })
    }

    fn variants(&mut self, owner: &Owner, path: &str, own: &Enum, is_closed: bool) -> Result<()> {
        let (mut patterns, mut numbers) = (Vec::new(), Vec::new());
        for item in self.items(&own.variants) {
            let (Some(name), ItemEnum::Variant(variant)) = (&item.name, &item.inner) else {
                bail!("{path} has a variant that is not one");
            };
            let (path, can_build) = (format!("{path}::{name}"), is_exhaustive(item));
            match &variant.kind {
                VariantKind::Plain if can_build => {
                    let next = numbers.last().map_or(0, |(_, last)| last + 1);
                    let given = variant.discriminant.as_ref().map(|own| own.value.parse::<i128>());
                    numbers.push((path.clone(), given.unwrap_or(Ok(next))?));
                }
                VariantKind::Plain => {}
                VariantKind::Tuple(fields) => {
                    let fields = Vec::from_iter(fields.iter().flatten().copied());
                    self.fields(owner, &path, &fields, can_build, false)?;
                }
                VariantKind::Struct { fields, .. } => {
                    self.fields(owner, &path, fields, can_build, true)?
                }
            }
            patterns.push(format!("{path} {{ .. }}"));
        }
        // An enum with no fields can be cast, so its numbers are public.
        let can_cast = numbers.len() == patterns.len();
        for (path, number) in numbers {
            match can_cast {
                true => {
                    self.lines.push(format!("const _: () = assert!({path} as i128 == {number});"))
                }
                false => self.fields(owner, &path, &[], true, false)?,
            }
        }
        let arms =
            format!("{} => (){}", patterns.join(" | "), if is_closed { "" } else { ", _ => ()" });
        if is_closed || !can_cast {
            self.define(
                &[owner.generics],
                &format!("(v: {})", owner.ty),
                &format!("match v {{ {arms} }}"),
            )?;
        }
        Ok(())
    }

    /// The arguments' types and the result of a function, with `Self` and its lifetime spelled out.
    fn signature(&self, function: &Function, owner: &str) -> Result<(Vec<String>, String, bool)> {
        let inputs = function.sig.inputs.iter().map(|(_, ty)| self.syntax.ty(ty));
        let mut inputs = inputs.collect::<Result<Vec<_>>>()?;
        let mut output = self.syntax.output(&function.sig.output)?;
        let borrows_self = matches!(function.sig.inputs.first(),
            Some((name, Type::BorrowedRef { lifetime: None, .. })) if name == "self");
        let named = output.replace("'_", "'s").replace('&', "&'s ").replace("&'s '", "&'");
        let is_tied = borrows_self && named != output;
        if is_tied {
            (inputs[0], output) = (inputs[0].replacen('&', "&'s ", 1), named);
        }
        inputs.iter_mut().for_each(|input| *input = input.replace("Self", owner));
        Ok((inputs, output.replace("Self", owner), is_tied))
    }

    /// A plain function must fit a pointer of its exact type. Any other is called.
    fn function(
        &mut self,
        path: &str,
        function: &Function,
        owner: &str,
        outer: &Generics,
    ) -> Result<()> {
        let (inputs, output, is_tied) = self.signature(function, owner)?;
        let is_generic = !(outer.params.is_empty() && function.generics.params.is_empty());
        if !(is_generic
            || output.contains("impl ")
            || owner.contains("'_")
            || function.header.is_const)
        {
            let binder = if is_tied { "for<'s> " } else { "" };
            self.lines.push(format!("let _: {binder}fn({}){output} = {path};", inputs.join(", ")));
            return Ok(());
        }
        let (mut parameters, clause) = self.syntax.generics(&[outer, &function.generics])?;
        if is_tied {
            parameters = format!(
                "<'s{}>",
                wrap(", ", parameters.get(1..parameters.len().max(1) - 1).unwrap_or_default(), "")
            );
        }
        let names = Vec::from_iter((0..inputs.len()).map(|at| format!("a{at}")));
        let inputs =
            join(names.iter().zip(&inputs).map(|(name, ty)| Ok(format!("{name}: {ty}"))), ", ")?;
        let explicit = wrap("::<", &arguments(&function.generics, false), ">");
        let (start, names) =
            (if function.header.is_const { "const fn" } else { "fn" }, names.join(", "));
        self.lines.push(format!(
            "{{ {start} f{parameters}({inputs}){output}{clause} {{ {path}{explicit}({names}) }} }}"
        ));
        Ok(())
    }

    fn impls(&mut self, impls: &[Id]) -> Result<()> {
        // The traits of one type under the same generics share a line.
        let mut traits: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for item in self.items(impls) {
            let ItemEnum::Impl(own) = &item.inner else { continue };
            // Inner crates implement their own traits for public types, and no game can name those.
            let defined = own.trait_.as_ref().and_then(|own| self.syntax.docs.paths.get(&own.id));
            let is_unnamed = defined.is_some_and(|own| self.syntax.paths.get(&own.path).is_none());
            if own.is_negative || own.blanket_impl.is_some() || is_unnamed {
                continue;
            }
            let ty = self.syntax.ty(&own.for_)?;
            if own.trait_.is_none() {
                self.members(&ty, own)?;
            } else if let Some(bound) = self.bound(own)? {
                // A derive may bound its impl by private types, which no game can repeat.
                let Ok((parameters, clause)) = self.syntax.generics(&[&own.generics]) else {
                    eprintln!("left out: {ty}: {bound}");
                    continue;
                };
                // With no parameters, a clause is always true.
                let clause =
                    if parameters.is_empty() { "".into() } else { clause.replace("Self", &ty) };
                let bounds = traits.entry(((parameters, clause), ty.clone()));
                bounds.or_default().push(bound.replace("Self", &ty));
            }
        }
        for (((parameters, clause), ty), mut bounds) in traits {
            bounds.sort();
            let bounds = bounds.join(" + ");
            self.lines
                .push(format!("{{ fn f{parameters}(v: {ty}) -> impl {bounds}{clause} {{ v }} }}"));
        }
        Ok(())
    }

    /// The trait of an impl, with those of its associated types that a game can name.
    fn bound(&self, own: &Impl) -> Result<Option<String>> {
        let is_named =
            |path: &&rustdoc_types::Path| !UNNAMED.iter().any(|own| path.path.ends_with(own));
        let Some(path) = own.trait_.as_ref().filter(is_named) else { return Ok(None) };
        let constraints = self.items(&own.items).into_iter().filter_map(|item| match &item.inner {
            ItemEnum::AssocType { generics, type_: Some(ty), .. } if generics.params.is_empty() => {
                Some(format!("{} = {}", item.name.as_ref()?, self.syntax.ty(ty).ok()?))
            }
            _ => None,
        });
        self.syntax.path_with(path, constraints.collect()).map(Some)
    }

    fn members(&mut self, ty: &str, own: &Impl) -> Result<()> {
        let owner = if ty.contains('<') { format!("<{ty}>") } else { ty.into() };
        for member in self.items(&own.items) {
            let path = format!("{owner}::{}", member.name.as_deref().unwrap_or_default());
            match &member.inner {
                ItemEnum::Function(function) => {
                    self.function(&path, function, ty, &own.generics)?
                }
                ItemEnum::AssocConst { type_, .. } => self.constant(&path, type_, ty)?,
                other => bail!("cannot check {path}, which is {other:?}"),
            }
        }
        Ok(())
    }

    /// Implements it as a game would, so that a new required method fails, and checks its impls.
    fn declared_trait(&mut self, path: &str, own: &Trait) -> Result<()> {
        let mut methods = Vec::new();
        for member in self.items(&own.items) {
            let (Some(name), ItemEnum::Function(function)) = (&member.name, &member.inner) else {
                bail!("cannot check {path}, which has more than methods");
            };
            let (parameters, clause) = self.syntax.generics(&[&function.generics])?;
            let inputs = function
                .sig
                .inputs
                .iter()
                .map(|(name, ty)| Ok(format!("{name}: {}", self.syntax.ty(ty)?)));
            let (inputs, output) = (join(inputs, ", ")?, self.syntax.output(&function.sig.output)?);
            methods.push((
                function.has_body,
                format!("fn {name}{parameters}({inputs}){output}{clause} {{ loop {{}} }}"),
            ));
        }
        for with_provided in [false, true] {
            let chosen = methods.iter().filter(|(is_provided, _)| with_provided || !is_provided);
            let chosen = join(chosen.map(|(_, method)| Ok(method.clone())), " ")?;
            self.lines.push(format!("{{ struct Own; impl {path} for Own {{ {chosen} }} }}"));
        }
        if own.is_dyn_compatible {
            self.lines.push(format!("let _: &dyn {path};"));
        }
        self.impls(&own.implementations)
    }
}
