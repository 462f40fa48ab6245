//! Types, bounds and generics as source text.

use anyhow::{Context, Result, bail};
use rustdoc_types::{
    AssocItemConstraintKind, Crate, GenericArg, GenericArgs, GenericBound, GenericParamDefKind,
    Generics, Path, PreciseCapturingArg, Term, TraitBoundModifier, Type, WherePredicate,
};

use super::paths::PublicPaths;

pub struct Syntax<'a> {
    pub docs: &'a Crate,
    pub paths: &'a PublicPaths,
}

pub fn join(parts: impl IntoIterator<Item = Result<String>>, separator: &str) -> Result<String> {
    Ok(parts.into_iter().collect::<Result<Vec<_>>>()?.join(separator))
}

/// `text` between `open` and `close`, or nothing if it is empty.
pub fn wrap(open: &str, text: &str, close: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{open}{text}{close}") }
}

impl Syntax<'_> {
    pub fn path(&self, path: &Path) -> Result<String> {
        self.path_with(path, Vec::new())
    }

    /// `constraints` go after its own arguments, such as `Item = u8`.
    pub fn path_with(&self, path: &Path, constraints: Vec<String>) -> Result<String> {
        let name = self.docs.paths.get(&path.id).and_then(|own| self.paths.get(&own.path));
        let name = name.with_context(|| format!("{} has no public path", path.path))?;
        let mut parts = Vec::new();
        match path.args.as_deref() {
            Some(GenericArgs::Parenthesized { inputs, output }) => {
                return Ok(format!("{name}({}){}", self.types(inputs)?, self.output(output)?));
            }
            Some(GenericArgs::AngleBracketed { args, constraints }) => {
                for argument in args {
                    parts.push(match argument {
                        GenericArg::Lifetime(lifetime) => lifetime.clone(),
                        GenericArg::Type(own) => self.ty(own)?,
                        GenericArg::Const(constant) => constant.expr.clone(),
                        GenericArg::Infer => "_".into(),
                    });
                }
                for constraint in constraints {
                    parts.push(match &constraint.binding {
                        AssocItemConstraintKind::Equality(Term::Type(own)) => {
                            format!("{} = {}", constraint.name, self.ty(own)?)
                        }
                        other => bail!("cannot write {other:?}"),
                    });
                }
            }
            _ => {}
        }
        parts.extend(constraints);
        Ok(name + &wrap("<", &parts.join(", "), ">"))
    }

    pub fn types<'t>(&self, types: impl IntoIterator<Item = &'t Type>) -> Result<String> {
        join(types.into_iter().map(|own| self.ty(own)), ", ")
    }

    pub fn output(&self, output: &Option<Type>) -> Result<String> {
        Ok(wrap(" -> ", &self.types(output)?, ""))
    }

    pub fn ty(&self, ty: &Type) -> Result<String> {
        Ok(match ty {
            Type::ResolvedPath(path) => self.path(path)?,
            Type::Generic(name) | Type::Primitive(name) => name.clone(),
            Type::Tuple(parts) if parts.len() == 1 => format!("({},)", self.types(parts)?),
            Type::Tuple(parts) => format!("({})", self.types(parts)?),
            Type::Slice(item) => format!("[{}]", self.ty(item)?),
            Type::Array { type_, len } => format!("[{}; {len}]", self.ty(type_)?),
            Type::ImplTrait(bounds) => format!("impl {}", self.bounds(bounds)?),
            Type::DynTrait(own) => {
                let traits = own.traits.iter().map(|own| self.path(&own.trait_));
                format!("(dyn {})", join(traits.chain(own.lifetime.clone().map(Ok)), " + ")?)
            }
            Type::BorrowedRef { lifetime, is_mutable, type_ } => {
                let lifetime = wrap("", lifetime.as_deref().unwrap_or_default(), " ");
                format!("&{lifetime}{}{}", if *is_mutable { "mut " } else { "" }, self.ty(type_)?)
            }
            Type::FunctionPointer(own) => {
                let inputs = self.types(own.sig.inputs.iter().map(|(_, own)| own))?;
                format!("fn({inputs}){}", self.output(&own.sig.output)?)
            }
            Type::QualifiedPath { name, self_type, trait_, .. } => {
                match trait_.as_ref().filter(|own| !own.path.is_empty()) {
                    Some(own) => {
                        format!("<{} as {}>::{name}", self.ty(self_type)?, self.path(own)?)
                    }
                    None => format!("{}::{name}", self.ty(self_type)?),
                }
            }
            other => bail!("cannot write {other:?}"),
        })
    }

    pub fn bounds(&self, bounds: &[GenericBound]) -> Result<String> {
        let bound = |bound: &GenericBound| match bound {
            GenericBound::TraitBound { trait_, modifier, .. } => {
                let is_maybe = *modifier == TraitBoundModifier::Maybe;
                Ok(format!("{}{}", if is_maybe { "?" } else { "" }, self.path(trait_)?))
            }
            GenericBound::Outlives(lifetime) => Ok(lifetime.clone()),
            GenericBound::Use(captured) => {
                let names = captured.iter().map(|own| {
                    let (PreciseCapturingArg::Lifetime(name) | PreciseCapturingArg::Param(name)) =
                        own;
                    Ok(name.clone())
                });
                Ok(format!("use<{}>", join(names, ", ")?))
            }
        };
        join(bounds.iter().map(bound), " + ")
    }

    /// The parameters of all of `generics` in angle brackets, and their `where` clause.
    pub fn generics(&self, generics: &[&Generics]) -> Result<(String, String)> {
        let (mut lifetimes, mut others, mut clauses) = (Vec::new(), Vec::new(), Vec::new());
        for parameter in generics.iter().flat_map(|own| &own.params) {
            let name = &parameter.name;
            match &parameter.kind {
                GenericParamDefKind::Lifetime { outlives } => {
                    lifetimes.push(format!("{name}{}", wrap(": ", &outlives.join(" + "), "")));
                }
                GenericParamDefKind::Type { is_synthetic: true, .. } => {}
                GenericParamDefKind::Type { bounds, .. } => {
                    others.push(format!("{name}{}", wrap(": ", &self.bounds(bounds)?, "")));
                }
                GenericParamDefKind::Const { type_, .. } => {
                    others.push(format!("const {name}: {}", self.ty(type_)?));
                }
            }
        }
        for predicate in generics.iter().flat_map(|own| &own.where_predicates) {
            let WherePredicate::BoundPredicate { type_, bounds, .. } = predicate else {
                bail!("cannot write {predicate:?}");
            };
            clauses.push(format!("{}: {}", self.ty(type_)?, self.bounds(bounds)?));
        }
        lifetimes.append(&mut others);
        Ok((wrap("<", &lifetimes.join(", "), ">"), wrap(" where ", &clauses.join(", "), "")))
    }
}

/// The names of the parameters, as the arguments of a type or a call.
pub fn arguments(generics: &Generics, with_lifetimes: bool) -> String {
    let named = generics.params.iter().filter(|own| match own.kind {
        GenericParamDefKind::Lifetime { .. } => with_lifetimes,
        GenericParamDefKind::Type { is_synthetic, .. } => !is_synthetic,
        GenericParamDefKind::Const { .. } => true,
    });
    Vec::from_iter(named.map(|own| own.name.as_str())).join(", ")
}
