//! TeX for the maths of doc comments, which is written in Unicode so that it reads in an editor.
//!
//! KaTeX itself knows Greek letters, accents, and raised and lowered characters such as `xₙ²`.

use crate::text::among;

/// Longer runs of lower-case letters are names too; shorter ones are products.
const SHORT_NAMES: &str = "ln St Tr";

const SYMBOLS: [(&str, &str); 9] = [
    ("ᵀ", r"^{\mathsf{T}}"),
    (" | ", r"\mid "),
    ("N(", r"\mathcal{N}("),
    ("½", r"\tfrac12 "),
    ("‖", r"\Vert "),
    ("−", "-"),
    ("′", "'"),
    ("{", r"\{"),
    ("}", r"\}"),
];

/// A formula with a backslash in it is taken to be TeX already.
pub fn to_tex(formula: &str) -> String {
    if formula.contains('\\') {
        return formula.to_owned();
    }
    let formula = formula.replace('\n', " ");
    let mut rest = formula.as_str();
    let mut tex = String::new();
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let (word, after_word) = letters(rest);
        if let Some((symbol, command)) = SYMBOLS.iter().find(|(s, _)| rest.starts_with(s)) {
            tex += command;
            rest = &rest[symbol.len()..];
        } else if "_^√".contains(first) {
            let (inside, after) = argument(after);
            let command = first.to_string().replace('√', r"\sqrt");
            tex += &format!("{command}{{{}}}", to_tex(inside));
            rest = after;
        } else if among(SHORT_NAMES, word) || word.len() > 2 && is_spelt_as_a_name(word) {
            tex += &format!(r"\operatorname{{{word}}}");
            rest = after_word;
        } else {
            tex.push(first);
            rest = after;
        }
    }
    tex
}

fn is_spelt_as_a_name(word: &str) -> bool {
    word[1..].bytes().all(|letter| letter.is_ascii_lowercase())
}

fn letters(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count())
}

/// What is in the brackets that start `text`, else its first word or character; and what follows.
fn argument(text: &str) -> (&str, &str) {
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        match character {
            '(' | '{' => depth += 1,
            ')' | '}' if depth == 1 => return (&text[1..at], &text[at + 1..]),
            _ if depth == 0 => break,
            ')' | '}' => depth -= 1,
            _ => {}
        }
    }
    match letters(text) {
        ("", _) => text.split_at(text.ceil_char_boundary(1)),
        word => word,
    }
}

#[cfg(test)]
mod tests {
    use super::to_tex;

    #[test]
    fn each_convention_has_its_tex() {
        for (written, tex) in [
            ("ln N(x | μ)", r"\operatorname{ln} \mathcal{N}(x\mid μ)"),
            ("|Σ|^(−(ν + 1)/2)", "|Σ|^{-(ν + 1)/2}"),
            ("Σ_ab + Σ_ε", "Σ_{ab} + Σ_{ε}"),
            ("σ_max", r"σ_{\operatorname{max}}"),
            ("∑_{i>M} exp{a}", r"∑_{i>M} \operatorname{exp}\{a\}"),
            ("√(1/N) + √k", r"\sqrt{1/N} + \sqrt{k}"),
            ("½‖Uz‖²", r"\tfrac12 \Vert Uz\Vert ²"),
            (r"\frac{abc}{2}", r"\frac{abc}{2}"),
        ] {
            assert_eq!(to_tex(written), tex);
        }
    }
}
