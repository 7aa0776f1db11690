//! Finding a person among many: by an identifier, or else by a name that nobody else has.

use std::collections::BTreeSet;

use super::person::{Person, spellings};

/// Kinds of key, from the most certain to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Canvas,
    Participant,
    Label,
    Identifier,
    /// The part of an e-mail address before the `@`, or an LMS's number in a column that does not say so.
    Partial,
    Name,
}

#[derive(Default)]
pub struct Directory(BTreeSet<(Kind, Box<str>, usize)>);

impl Directory {
    pub fn add_label(&mut self, place: usize, label: &str) {
        self.insert(Kind::Label, label, place);
    }

    pub fn add(&mut self, place: usize, person: &Person) {
        self.insert(Kind::Canvas, &person.canvas, place);
        self.insert(Kind::Participant, &person.participant, place);
        for identifier in [&person.id, &person.login, &person.email] {
            self.insert(Kind::Identifier, identifier, place);
            let user = identifier.split_once('@').map_or("", |(user, _)| user);
            self.insert(Kind::Partial, user, place);
        }
        self.insert(Kind::Partial, &person.canvas, place);
        self.insert(Kind::Partial, &person.participant, place);
        for spelling in spellings(&person.name) {
            self.insert(Kind::Name, &spelling, place);
        }
    }

    fn insert(&mut self, kind: Kind, key: &str, place: usize) {
        if !key.is_empty() {
            self.0.insert((kind, key.to_lowercase().into(), place));
        }
    }

    fn with(&self, kind: Kind, key: &str) -> Vec<usize> {
        let key: Box<str> = key.to_lowercase().into();
        let entries = self
            .0
            .range((kind, key.clone(), 0)..=(kind, key, usize::MAX));
        entries.map(|(.., place)| *place).collect()
    }

    /// For a name that an LMS gave, which a student may have chosen: it never counts as a login or an ID.
    pub fn find_account(&self, person: &Person) -> Vec<usize> {
        let name = spellings(&person.name)
            .into_iter()
            .next()
            .unwrap_or_default();
        let found = [
            self.with(Kind::Canvas, &person.canvas),
            self.with(Kind::Participant, &person.participant),
            self.with(Kind::Name, &name),
        ];
        found
            .into_iter()
            .find(|places| !places.is_empty())
            .unwrap_or_default()
    }

    /// Everyone who shares the most certain key that `person` has in common with anyone.
    pub fn find(&self, person: &Person) -> Vec<usize> {
        // A column may hold anything that names a student, whatever its heading.
        let words = [&person.id, &person.email, &person.login, &person.name];
        let mut keys = vec![
            (Kind::Canvas, person.canvas.clone()),
            (Kind::Participant, person.participant.clone()),
        ];
        for kind in [Kind::Label, Kind::Identifier, Kind::Partial] {
            keys.extend(words.map(|word| (kind, word.clone())));
        }
        let user = person.email.split('@').next().unwrap_or_default();
        keys.push((Kind::Label, user.to_owned()));
        for word in [&person.name, &person.login] {
            keys.extend(spellings(word).into_iter().map(|name| (Kind::Name, name)));
        }
        let mut found = keys.iter().map(|(kind, key)| self.with(*kind, key));
        found.find(|places| !places.is_empty()).unwrap_or_default()
    }
}
