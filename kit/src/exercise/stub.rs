//! Cuts a source down to the file that a student starts from, and the same file solved.

use anyhow::{Result, ensure};
use syn::spanned::Spanned;
use syn::{File, ImplItem, Item, ItemFn, ItemImpl, Type, Visibility};

/// The code between the opening comment and `grading`. The stub loses the body of `function`, and
/// the private items, which are parts of the solution.
pub fn stub_and_solution(text: &str, file: &File, function: &ItemFn) -> Result<(String, String)> {
    let (mut stub, mut solved) = (String::new(), String::new());
    let mut start = file
        .attrs
        .last()
        .map_or(0, |comment| comment.span().byte_range().end);
    for (index, item) in file.items.iter().enumerate() {
        // An item takes the blank lines and comments above it, and a comment on its last line.
        let last = item.span().byte_range().end;
        let next = file.items.get(index + 1);
        let next = next.map_or(text.len(), |next| next.span().byte_range().start);
        let end = text[last..next].find('\n').map_or(next, |rest| last + rest);
        let whole = &text[start..end];
        match item {
            Item::Fn(own) if own.sig.ident == function.sig.ident => {
                stub += &text[start..own.block.span().byte_range().start];
                stub += "{\n    todo!()\n}";
            }
            _ if is_given(item, file)? => stub += whole,
            _ => {}
        }
        if grading_module(item).is_none() {
            solved += whole;
        }
        start = end;
    }
    Ok((stub, solved))
}

fn is_given(item: &Item, file: &File) -> Result<bool> {
    Ok(match item {
        Item::Use(_) | Item::Type(_) | Item::ExternCrate(_) => true,
        Item::Fn(item) => is_public(&item.vis),
        Item::Const(item) => is_public(&item.vis),
        Item::Static(item) => is_public(&item.vis),
        Item::Struct(item) => is_public(&item.vis),
        Item::Enum(item) => is_public(&item.vis),
        Item::Trait(item) => is_public(&item.vis),
        Item::Mod(module) => is_public(&module.vis) && grading_module(item).is_none(),
        Item::Impl(block) => is_impl_given(block, file)?,
        _ => false,
    })
}

/// An `impl` goes where its type and its trait go.
fn is_impl_given(block: &ItemImpl, file: &File) -> Result<bool> {
    let declared = |path: &syn::Path| {
        let name = &path.segments.last()?.ident;
        file.items.iter().find_map(|item| match item {
            Item::Struct(item) if item.ident == *name => Some(is_public(&item.vis)),
            Item::Enum(item) if item.ident == *name => Some(is_public(&item.vis)),
            Item::Trait(item) if item.ident == *name => Some(is_public(&item.vis)),
            _ => None,
        })
    };
    let of_type = match &*block.self_ty {
        Type::Path(named) => declared(&named.path),
        _ => None,
    };
    let of_trait = block.trait_.as_ref().and_then(|(path, _)| declared(path));
    let is_given = of_type.or(of_trait) == Some(true) && of_trait != Some(false);
    let is_private = |item: &ImplItem| match item {
        ImplItem::Fn(item) => !is_public(&item.vis),
        ImplItem::Const(item) => !is_public(&item.vis),
        _ => true,
    };
    ensure!(
        !(is_given && block.trait_.is_none() && block.items.iter().any(is_private)),
        "line {}: students get the whole `impl` of a `pub` type, so make its items `pub`, or move them out",
        block.span().start().line
    );
    Ok(is_given)
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

pub fn grading_module(item: &Item) -> Option<&[Item]> {
    match item {
        Item::Mod(module) if module.ident == "grading" => Some(&module.content.as_ref()?.1),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stub_of(others: &str) -> Result<String> {
        let text = format!("pub fn f() -> u64 {{ SECRET }} {others}");
        let file = syn::parse_file(&text)?;
        let function = syn::parse_str("pub fn f() {}")?;
        Ok(stub_and_solution(&text, &file, &function)?.0)
    }

    #[test]
    fn no_kind_of_private_item_reaches_the_stub() {
        let stub = stub_of(
            "use std::fmt; fn SECRET() {}
            // SECRET
            pub(crate) fn g() {} // SECRET
            const SECRET: u64 = 1; static SECRET: u64 = 1;
            struct SECRET; impl SECRET { pub fn h() {} }
            trait SECRET {} impl SECRET for Given {} impl SECRET for f64 {}
            mod helpers { pub fn SECRET() {} }
            macro_rules! SECRET { () => {} }
            pub struct Given; impl Given { pub fn given() {} }
            pub mod grading { pub fn SECRET() {} }
            // SECRET",
        )
        .unwrap();
        assert!(!stub.contains("SECRET"), "{stub}");
        assert!(stub.contains("use std::fmt;") && stub.contains("pub fn given()"));
    }

    #[test]
    fn a_private_method_of_a_given_type_is_refused() {
        assert!(stub_of("pub struct Given; impl Given { fn secret() {} }").is_err());
    }
}
