//! Typesetting one formula with KaTeX, provided that JupyterLab's MathJax would show the same.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use anyhow::{Context, Result, anyhow, bail, ensure};
use katex::{KatexContext, Settings, StrictMode, StrictSetting};
use regex::Regex;

use crate::text::{among, excerpt, pattern};

/// The commands that KaTeX 0.19 knows and MathJax 3.2, with JupyterLab's packages, does not.
const KATEX_ONLY: &str = include_str!("katex-only.txt");
const MACROS: &str = "def gdef edef xdef let newcommand renewcommand providecommand \
    newenvironment DeclareMathOperator require";
/// Environments that number their own lines, or that only one of the two typesetters has.
const FORBIDDEN_ENVIRONMENTS: &str =
    "align alignat darray eqnarray equation flalign gather multline";

const SWITCHES: &str =
    "atop bf cal choose color it large Large over rm scriptstyle small textstyle";

/// A command and its argument if that is simple, or a comment.
static COMMAND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\\([a-zA-Z]+)(?:\s*\{([^{}\\]*)\})?|\\(?s:.)|%"));
static ANNOTATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<annotation.*?</annotation>"));
static MATHML: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<math.*</math>"));
static STACKED: LazyLock<Regex> = LazyLock::new(|| pattern(r"<m(frac|table|sqrt|root|under)"));
static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"<[^>]*>|[\u{2061}-\u{2064}]"));

#[derive(Debug, Clone)]
pub struct Formula {
    /// As written, with its dollar signs.
    pub source: String,
    /// KaTeX's HTML and MathML.
    pub html: String,
    /// Its symbols in a row, or an ellipsis where a row would mislead.
    pub plain: String,
    pub display: bool,
    /// The argument of its `\tag`, which the page sets beside it.
    pub tag: Option<String>,
}

impl Formula {
    /// Most formulas recur, within a build and from one save to the next.
    pub fn typeset(source: &str) -> Result<Self> {
        static KNOWN: LazyLock<Mutex<HashMap<String, Formula>>> = LazyLock::new(Mutex::default);
        let known = || {
            KNOWN
                .lock()
                .expect("nothing panics with the formulas locked")
        };
        if let Some(formula) = known().get(source) {
            return Ok(formula.clone());
        }
        let formula = Self::typeset_afresh(source)?;
        known().insert(source.to_owned(), formula.clone());
        Ok(formula)
    }

    fn typeset_afresh(source: &str) -> Result<Self> {
        let display = source.starts_with("$$");
        let delimiter = if display { 2 } else { 1 };
        let typeset = || {
            let (tex, tag) = checked(&source[delimiter..source.len() - delimiter])?;
            ensure!(display || tag.is_none(), "\\tag needs $$…$$");
            let parts = if display {
                side_by_side(&tex)
            } else {
                vec![tex.as_str()]
            };
            let parts = parts.into_iter().map(|part| katex(part, display));
            let html = parts.collect::<Result<String>>()?;
            Ok(Self {
                source: source.to_owned(),
                plain: plain(&html, display),
                html,
                display,
                tag,
            })
        };
        typeset().with_context(|| format!("in `{}`", excerpt(source)))
    }
}

/// Refuses what the two typesetters disagree on, and separates the formula from its tag.
fn checked(tex: &str) -> Result<(String, Option<String>)> {
    let mut untagged = tex.to_owned();
    let mut tag = None;
    let mut environments = 0;
    for command in COMMAND.captures_iter(tex) {
        let name = command.get(1).map_or(&command[0], |name| name.as_str());
        let argument = command.get(2).map(|argument| argument.as_str().trim());
        match name {
            "begin" => {
                let environment = argument.unwrap_or_default();
                ensure!(
                    !among(FORBIDDEN_ENVIRONMENTS, environment.trim_end_matches('*')),
                    "{environment} is not allowed; use aligned or gathered, with a \\tag after it"
                );
                environments += 1;
            }
            "end" => environments -= 1,
            "tag" => {
                ensure!(
                    environments == 0,
                    "JupyterLab refuses \\tag inside an environment; put it after the \\end"
                );
                ensure!(tag.is_none(), "a formula has one \\tag at most");
                tag = Some(argument.context("write a tag as \\tag{8.3}")?.to_owned());
                untagged.replace_range(command.get_match().range(), " ");
            }
            r"\\" if environments == 0 && !tex.contains(r"\substack") => {
                bail!("JupyterLab ignores \\\\ outside an environment; use aligned")
            }
            "%" => bail!("% would hide the rest of the line; write \\%"),
            "label" | "ref" | "eqref" => {
                bail!("\\{name} is not allowed; write \\tag{{8.3}}, and (8.3) in the text")
            }
            "bm" => bail!("\\bm is not allowed; use \\boldsymbol"),
            "href" => bail!("\\href is not allowed; put the link in the text"),
            _ if among(MACROS, name) => bail!("\\{name} is not allowed; write macros out in full"),
            _ if among(KATEX_ONLY, name) => {
                bail!("JupyterLab does not know \\{name}; use standard LaTeX")
            }
            _ => {}
        }
    }
    Ok((untagged, tag))
}

/// The statements that a `\qquad` sets side by side, which a narrow page can then stack.
fn side_by_side(tex: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\[a-zA-Z]+|\\.|[{}]"));
    let mut parts = Vec::new();
    let (mut start, mut depth) = (0, 0);
    for token in TOKEN.find_iter(tex) {
        match token.as_str() {
            "{" | r"\left" | r"\begin" => depth += 1,
            "}" | r"\right" | r"\end" => depth -= 1,
            // These act on all that follows them, or on both sides.
            switch if depth == 0 && among(SWITCHES, &switch[1..]) => return vec![tex],
            r"\qquad" if depth == 0 => {
                parts.push(&tex[start..token.start()]);
                start = token.end();
            }
            _ => {}
        }
    }
    parts.push(&tex[start..]);
    parts
}

fn katex(tex: &str, display: bool) -> Result<String> {
    static KATEX: LazyLock<KatexContext> = LazyLock::new(KatexContext::default);
    let settings = Settings::builder()
        .display_mode(display)
        .throw_on_error(true)
        .strict(StrictSetting::Mode(StrictMode::Ignore))
        .build();
    let html = katex::render_to_string(&KATEX, tex, &settings)
        .map_err(|error| anyhow!("{}", error.kind))?;
    // The annotation repeats the TeX, which would turn up wherever the page's text is copied.
    Ok(ANNOTATION.replace(&html, "").into_owned())
}

fn plain(html: &str, display: bool) -> String {
    match MATHML.find(html).map(|mathml| mathml.as_str()) {
        Some(mathml) if !display && !STACKED.is_match(mathml) => {
            html_escape::decode_html_entities(&MARKUP.replace_all(mathml, "")).into_owned()
        }
        _ => "…".to_owned(),
    }
}
