//! The one source of an exercise: `exercises/LESSON/N-name.rs`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, FnArg, Item, ItemFn, Lit, Pat, ReturnType, Visibility};

use super::Exercise;
use super::prose::Prose;
use super::signature::{Parameter, Signature};
use super::stub::{grading_module, stub_and_solution};
use crate::course::Course;
use crate::files::{files_in, plain_text};

/// An exercise with the parts that only its author sees.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    pub exercise: Exercise,
    /// The statement's last block of Rust, which binds each parameter and `expected`.
    pub example: String,
    pub inputs: Vec<Described>,
    pub mistakes: Vec<Described>,
    pub alternatives: Vec<Described>,
}

/// A function of the `grading` module, and its doc comment as one line.
#[derive(Debug, Clone)]
pub struct Described {
    pub function: String,
    pub text: String,
}

impl Source {
    /// The sources of every lesson, withheld or not, in teaching order.
    pub fn all(course: &Course) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for lesson in &course.lessons {
            let mut own = Vec::new();
            for path in files_in(&course.root.join("exercises").join(&lesson.name), "rs")? {
                let (position, id) = identify(&path, &lesson.name).with_context(|| {
                    format!("the name of {} must be a number and then lower-case words, joined by hyphens, like 1-hat-matrix.rs", path.display())
                })?;
                own.push(Self::read(&path, id, &lesson.name, position)?);
            }
            own.sort_by_key(|source| source.exercise.position);
            for source in own {
                let id = &source.exercise.id;
                if let Some(twin) = all.iter().find(|other| other.exercise.id == *id) {
                    bail!(
                        "{} and {} are both called {id}; rename one",
                        twin.path.display(),
                        source.path.display()
                    );
                }
                all.push(source);
            }
        }
        Ok(all)
    }

    /// An instructor's own exercise: `variance.rs` of the assignment `hw1` is `hw1-variance`.
    pub fn own(path: &Path, assignment: &str, position: u32) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        ensure!(
            super::is_id(&name),
            "the name of {} must be lower-case words, joined by hyphens, like hat-matrix.rs",
            path.display()
        );
        let path =
            dunce::canonicalize(path).with_context(|| format!("cannot open {}", path.display()))?;
        Self::read(&path, format!("{assignment}-{name}"), assignment, position)
    }

    /// Those of `all` that `ids` name, each once, in the order of `ids`.
    pub fn chosen(all: &[Self], ids: &[String]) -> Result<Vec<Self>> {
        let exercises = Vec::from_iter(all.iter().map(|source| source.exercise.clone()));
        let mut chosen: Vec<Self> = Vec::new();
        for id in ids {
            let exercise = super::find(&exercises, id)?;
            if chosen.iter().all(|source| source.exercise != *exercise) {
                chosen.extend(
                    all.iter()
                        .find(|source| source.exercise == *exercise)
                        .cloned(),
                );
            }
        }
        Ok(chosen)
    }

    /// Whether it is one of the course's, whose solutions are public.
    pub fn is_bundled(&self, course: &Course) -> bool {
        self.path.starts_with(course.root.join("exercises"))
    }

    fn read(path: &Path, id: String, lesson: &str, position: u32) -> Result<Self> {
        Self::parse(path, id, lesson, position).with_context(|| format!("in {}", path.display()))
    }

    fn parse(path: &Path, id: String, lesson: &str, position: u32) -> Result<Self> {
        let text = plain_text(&fs::read_to_string(path)?);
        let file = syn::parse_file(&text)
            .map_err(|error| anyhow!("line {}: {error}", error.span().start().line))?;
        let prose = Prose::parse(&doc_comment(&file.attrs))?;
        let grading = file
            .items
            .iter()
            .find_map(grading_module)
            .context("there is no `pub mod grading { … }`")?;
        let function = public_functions(&file.items)
            .last()
            .context("there is no `pub fn` for the student to write")?;
        let [inputs, mistakes, alternatives] = roles(grading)?;

        let header = prose.as_comment(&id);
        let (stub, solved) = stub_and_solution(&text, &file, function)?;
        Ok(Self {
            path: path.to_owned(),
            exercise: Exercise {
                id,
                lesson: lesson.to_owned(),
                position,
                title: prose.title,
                points: points(grading)
                    .context("`grading` needs a line like `pub const POINTS: u32 = 2;`")?,
                statement: prose.statement,
                hints: prose.hints,
                signature: signature(&text, function)?,
                stub: format!("{header}{stub}\n"),
                solved: Some(format!("{header}{solved}\n")),
            },
            example: prose.example,
            inputs,
            mistakes,
            alternatives,
        })
    }
}

/// `2-leverage.rs` of the lesson `08-least-squares-geometry` comes second, and is `08-leverage`.
fn identify(path: &Path, lesson: &str) -> Option<(u32, String)> {
    let (position, name) = path.file_stem()?.to_str()?.split_once('-')?;
    let id = format!("{}-{name}", lesson.split('-').next()?);
    super::is_id(&id).then_some((position.parse().ok()?, id))
}

fn doc_comment(attributes: &[Attribute]) -> String {
    let lines = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("doc"));
    lines
        .filter_map(
            |attribute| match literal(&attribute.meta.require_name_value().ok()?.value)? {
                Lit::Str(line) => Some(line.value()),
                _ => None,
            },
        )
        .map(|line| format!("{}\n", line.trim_prefix(' ').trim_end()))
        .collect()
}

fn literal(expression: &Expr) -> Option<&Lit> {
    match expression {
        Expr::Lit(literal) => Some(&literal.lit),
        _ => None,
    }
}

fn public_functions(items: &[Item]) -> impl Iterator<Item = &ItemFn> {
    items.iter().filter_map(|item| match item {
        Item::Fn(function) if matches!(function.vis, Visibility::Public(_)) => Some(function),
        _ => None,
    })
}

fn points(grading: &[Item]) -> Option<u32> {
    grading.iter().find_map(|item| match item {
        Item::Const(constant) if constant.ident == "POINTS" => match literal(&constant.expr)? {
            Lit::Int(points) => points.base10_parse().ok(),
            _ => None,
        },
        _ => None,
    })
}

/// Sorts the public functions of `grading` into inputs, mistakes and alternatives.
fn roles(grading: &[Item]) -> Result<[Vec<Described>; 3]> {
    const PREFIXES: [&str; 3] = ["input_", "mistake_", "alternative_"];
    let mut roles = [const { Vec::new() }; 3];
    for item in public_functions(grading) {
        let function = item.sig.ident.to_string();
        let role = PREFIXES
            .iter()
            .position(|prefix| function.starts_with(prefix))
            .with_context(|| {
                format!(
                    "`{function}` is public, so its name must start with one of {}",
                    PREFIXES.join(", ")
                )
            })?;
        let text = doc_comment(&item.attrs).trim().replace('\n', " ");
        ensure!(!text.is_empty(), "`{function}` needs a `///` comment");
        roles[role].push(Described { function, text });
    }
    ensure!(
        !roles[0].is_empty(),
        "`grading` needs a `pub fn input_…` to generate inputs"
    );
    Ok(roles)
}

fn signature(text: &str, function: &ItemFn) -> Result<Signature> {
    let name = function.sig.ident.to_string();
    let written = |rust_type: &syn::Type| text[rust_type.span().byte_range()].to_owned();
    let parameters = function.sig.inputs.iter().map(|input| match input {
        FnArg::Typed(typed) if let Pat::Ident(pattern) = &*typed.pat => Ok(Parameter {
            name: pattern.ident.to_string(),
            rust_type: written(&typed.ty),
        }),
        _ => bail!("each parameter of `{name}` must be a plain name with a type"),
    });
    let ReturnType::Type(_, returns) = &function.sig.output else {
        bail!("`{name}` must return its answer");
    };
    Ok(Signature {
        parameters: parameters.collect::<Result<_>>()?,
        returns: written(returns),
        name,
    })
}
