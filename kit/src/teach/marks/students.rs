//! Everyone who handed in or is on the roster, with the two joined.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::changes::Adjustments;
use super::directory::Directory;
use super::person::Person;
use super::roster::Member;
use super::submission::{Submission, Timing};
use crate::student::stamp::{WHOLE_COURSE, zip_prefix};
use crate::teach::intake::{Owner, without_copy_mark};

pub struct Student<'a> {
    /// Their name in `grades.csv`.
    pub label: String,
    pub hand_in: Option<&'a Submission>,
    /// From the roster, or else from the name of the hand-in.
    pub member: Member,
    pub enrolment: Enrolment,
    pub timing: Timing,
    /// The labels of their earlier hand-ins under other names, which get no row.
    pub superseded: Vec<String>,
    pub adjustments: Adjustments,
}

#[derive(PartialEq)]
pub enum Enrolment {
    NoRoster,
    OnRoster,
    /// Why the hand-in could not be joined to the roster.
    Unmatched(String),
    /// Other hand-ins, named here, belong to the same student.
    Twice(String),
}

pub struct Students<'a> {
    pub all: Vec<Student<'a>>,
    directory: Directory,
}

impl<'a> Student<'a> {
    fn new(
        label: String,
        hand_in: Option<&'a Submission>,
        member: Member,
        enrolment: Enrolment,
    ) -> Self {
        Self {
            label,
            hand_in,
            member,
            enrolment,
            timing: hand_in.map(|it| it.timing.clone()).unwrap_or_default(),
            superseded: Vec::new(),
            adjustments: Adjustments::default(),
        }
    }

    fn handing_in(hand_in: &'a Submission) -> Self {
        let mut person = Person::default();
        match hand_in.owner.clone() {
            Owner::Plain(_) => {}
            // An anonymous ID is not one that Canvas imports by.
            Owner::Canvas { id, .. } if id.starts_with("anon") => {}
            Owner::Canvas { name, id, .. } => (person.name, person.canvas) = (name, id),
            Owner::Moodle { name, participant } => {
                (person.name, person.participant) = (name, participant)
            }
        }
        let member = Member {
            person,
            ..Member::default()
        };
        Self::new(
            hand_in.student.clone(),
            Some(hand_in),
            member,
            Enrolment::NoRoster,
        )
    }

    /// As people know them.
    pub fn name(&self) -> &str {
        match self.member.person.name.as_str() {
            "" => &self.label,
            name => name,
        }
    }

    /// The name of a plain folder or zip, which may be the one that `foml submit` gave it.
    fn plain_name(&self, assignment: &str) -> Option<Person> {
        let Owner::Plain(name) = &self.hand_in?.owner else {
            return None;
        };
        let own = (name.strip_prefix(&zip_prefix(assignment)))
            .or(name.strip_prefix(&zip_prefix(WHOLE_COURSE)));
        Some(Person::named(without_copy_mark(own.unwrap_or(name))))
    }
}

impl<'a> Students<'a> {
    pub fn new(hand_ins: &'a [Submission], roster: Option<Vec<Member>>, assignment: &str) -> Self {
        let mut all = Vec::from_iter(hand_ins.iter().map(Student::handing_in));
        if let Some(members) = roster {
            join(&mut all, members, assignment);
        }
        let mut directory = Directory::default();
        for (place, student) in all.iter().enumerate() {
            directory.add_label(place, &student.label);
            for label in &student.superseded {
                directory.add_label(place, label);
            }
            directory.add(place, &student.member.person);
            if let Some(named) = student.plain_name(assignment) {
                directory.add(place, &named);
            }
        }
        Self { all, directory }
    }

    /// For when nobody more will be looked up.
    pub fn into_all(self) -> Vec<Student<'a>> {
        self.all
    }

    /// The student that a row of the instructor's is about, if there is one.
    pub fn find(&mut self, person: &Person) -> Result<Option<&mut Student<'a>>> {
        let mut places = self.directory.find(person);
        places.retain(|&place| !self.all[place].member.person.differs_from(person));
        match places[..] {
            [] => Ok(None),
            [place] => Ok(Some(&mut self.all[place])),
            [first, second, ..] => bail!(
                "\"{}\" could be {} or {}; write one of those",
                describe(person),
                self.all[first].label,
                self.all[second].label
            ),
        }
    }
}

pub fn describe(person: &Person) -> &str {
    person.identifiers().next().unwrap_or(&person.name)
}

fn join(all: &mut Vec<Student>, members: Vec<Member>, assignment: &str) {
    let mut directory = Directory::default();
    for (place, member) in members.iter().enumerate() {
        directory.add(place, &member.person);
    }
    let mut claims = vec![Vec::new(); members.len()];
    for (place, student) in all.iter_mut().enumerate() {
        let own = &student.member.person;
        let mut found = match student.plain_name(assignment) {
            Some(named) => directory.find(&named),
            None => directory.find_account(own),
        };
        found.retain(|&member| !members[member].person.differs_from(own));
        match found[..] {
            [member] => claims[member].push(place),
            [] => student.enrolment = Enrolment::Unmatched("is not on the roster".to_owned()),
            _ => {
                student.enrolment =
                    Enrolment::Unmatched(format!("fits {} students on the roster", found.len()))
            }
        }
    }

    let mut labels = BTreeSet::from_iter(all.iter().map(|student| student.label.to_lowercase()));
    for (mut member, mut claims) in members.into_iter().zip(claims) {
        resolve_resubmission(all, &mut claims);
        if let [place] = claims[..] {
            let student = &mut all[place];
            let (own, known) = (&student.member.person, &mut member.person);
            if known.canvas.is_empty() {
                known.canvas.clone_from(&own.canvas);
            }
            if known.participant.is_empty() {
                known.participant.clone_from(&own.participant);
            }
            (student.member, student.enrolment) = (member, Enrolment::OnRoster);
            continue;
        }
        let rivals =
            Vec::from_iter(claims.iter().map(|&place| all[place].label.as_str())).join(", ");
        // An LMS's accounts are different people, even if the roster has only one of that name.
        let are_namesakes = claims
            .iter()
            .all(|&place| all[place].plain_name(assignment).is_none());
        for &place in &claims {
            all[place].enrolment = if are_namesakes {
                Enrolment::Unmatched(format!("shares a name with another hand-in ({rivals})"))
            } else {
                Enrolment::Twice(rivals.clone())
            };
        }
        if are_namesakes {
            let label = unused_label(&member.person, &mut labels);
            all.push(Student::new(label, None, member, Enrolment::OnRoster));
        }
    }
    let superseded = BTreeSet::from_iter(all.iter().flat_map(|it| it.superseded.clone()));
    all.retain(|student| !superseded.contains(&student.label));
    all.sort_by_cached_key(|student| student.label.to_lowercase());
}

/// `claims` has the indices of the hand-ins that fit one member of the roster. If one of them
/// supersedes the others, only its index is kept.
fn resolve_resubmission(all: &mut [Student], claims: &mut Vec<usize>) {
    let submissions = claims
        .iter()
        .filter_map(|&index| Some((index, all[index].hand_in?)));
    let submissions = Vec::from_iter(submissions);
    let accounts = submissions
        .iter()
        .filter(|(_, it)| !matches!(it.owner, Owner::Plain(_)));
    let latest = submissions.iter().find(|(index, own)| {
        let mut others = submissions.iter().filter(|(other, _)| other != index);
        others.all(|(_, other)| own.supersedes(other))
    });
    // Two accounts in an LMS are two people.
    let Some(&(index, latest)) = latest.filter(|_| accounts.count() <= 1) else {
        return;
    };
    *claims = vec![index];
    let student = &mut all[index];
    for (_, earlier) in submissions.into_iter().filter(|(other, _)| *other != index) {
        student.superseded.push(earlier.student.clone());
        if let (Some(old), Some(new)) = (earlier.get_answers(), latest.get_answers())
            && !old.matches(new, false)
        {
            student.timing.inherit(&earlier.timing);
        }
    }
}

fn unused_label(person: &Person, taken: &mut BTreeSet<String>) -> String {
    let own = person
        .identifiers()
        .chain([person.name.as_str()])
        .map(str::to_owned);
    let numbered = (2..).map(|number| format!("{} {number}", describe(person)));
    own.chain(numbered)
        .find(|label| !label.is_empty() && taken.insert(label.to_lowercase()))
        .expect("the numbers do not run out")
}
