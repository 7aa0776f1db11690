//! `foml watch`: checks each exercise as it is saved, and moves on when it passes.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use anyhow::{Context, Result};
use console::{Key, Term};

use super::agenda::{exercises_of, first_unsolved, next_unsolved};
use super::check::summary;
use super::checker::Checker;
use super::help::hints;
use super::progress::Standing;
use super::release::Terms;
use super::report::{headline, passing_note};
use super::reset::reset;
use super::saves::{self, Saves};
use super::table;
use super::update::{is_under_way, open};
use crate::course::Course;
use crate::exercise::explain::{BOLD, GOOD};
use crate::exercise::{Exercise, find, store};

/// Network drives and shared folders may send no events, so the files are also looked at this often.
const LOOK_ANYWAY: Duration = Duration::from_secs(1);

const KEYS: [(char, &str); 6] = [
    ('h', "hint"),
    ('n', "next"),
    ('l', "list"),
    ('c', "check all"),
    ('r', "reset"),
    ('q', "quit"),
];

enum Event {
    Change,
    Key(char),
}

struct Session {
    course: Course,
    /// The receipt as it was read, to notice an update.
    receipt: Vec<u8>,
    /// The assignment that `exercises` is limited to, if any.
    assignment: Option<String>,
    exercises: Vec<Exercise>,
    checker: Checker,
    saves: Saves,
    /// The exercise that the student is working on.
    current: Exercise,
    /// The latest results, which stay on show above a hint.
    results: String,
    is_asking_to_reset: bool,
}

/// Starts at the exercise called `id`, or the first unsolved one. An assignment's name keeps to its exercises.
pub fn watch(course: Course, id: Option<&str>) -> Result<()> {
    let (events, inbox) = mpsc::channel();
    let changes = events.clone();
    // Without a watcher, saves are still noticed, only later.
    let _watcher = saves::on_change(&course, move || drop(changes.send(Event::Change))).ok();
    let mut session = Session::start(course, id)?;
    let has_keys = io::stdin().is_terminal() && io::stdout().is_terminal();
    if has_keys {
        let keys = events.clone();
        std::thread::spawn(move || read_keys(&keys));
    }

    let mut news = Some(session.results.clone());
    loop {
        if let Some(text) = news {
            let shown = session.show(&text, has_keys);
            // With no keys there is no `q`: the end comes with the last pass, or the last reader.
            if !has_keys && (shown.is_err() || session.is_finished()?) {
                return Ok(());
            }
        }
        let outcome = match inbox.recv_timeout(LOOK_ANYWAY) {
            Ok(Event::Key('q')) => return Ok(()),
            Ok(Event::Key(key)) => session.press(key),
            Ok(Event::Change) | Err(_) => session.look(),
        };
        news = match outcome {
            Err(error) if has_keys => Some(format!("error: {error:#}")),
            outcome => outcome?,
        };
    }
}

/// Ends at `q`, and so leaves the terminal as it was found. Ctrl-C ends the whole program.
fn read_keys(events: &Sender<Event>) {
    loop {
        let key = match Term::stdout().read_key() {
            Ok(Key::Char(key)) if key != '\u{4}' => key.to_ascii_lowercase(),
            Ok(Key::Char(_) | Key::CtrlC) | Err(_) => 'q',
            Ok(_) => ' ',
        };
        if events.send(Event::Key(key)).is_err() || key == 'q' {
            return;
        }
    }
}

impl Session {
    fn start(course: Course, id: Option<&str>) -> Result<Self> {
        let all = exercises_of(&course)?;
        let own = Terms::exercises_named(&course, &all, id.unwrap_or_default())?;
        let assignment = id.filter(|_| own.is_some()).map(str::to_owned);
        let exercises = own.unwrap_or(all);
        let last = exercises
            .last()
            .context("this course has no exercises yet")?;
        let current = match id.filter(|_| assignment.is_none()) {
            Some(id) => find(&exercises, id)?.clone(),
            None => first_unsolved(&course, &exercises)?.unwrap_or(last.clone()),
        };
        let mut session = Self {
            receipt: fs::read(course.root.join(store::RECEIPT))?,
            checker: Checker::new(&course),
            saves: Saves::from_now(&course, &exercises),
            current,
            assignment,
            results: String::new(),
            is_asking_to_reset: false,
            exercises,
            course,
        };
        // Any long wait comes now, while the student reads the task.
        session.checker.compiler()?;
        session.work_on(session.current.clone())?;
        Ok(session)
    }

    /// Checks whatever was saved. Returns what to show, if anything has changed.
    fn look(&mut self) -> Result<Option<String>> {
        let root = &self.course.root;
        if is_under_way(root) || fs::read(root.join(store::RECEIPT))? != self.receipt {
            let course = open(root)?;
            let exercises = exercises_of(&course)?;
            let still_there = find(&exercises, &self.current.id).ok();
            let id = still_there.map(|exercise| exercise.id.as_str());
            *self = Self::start(course, self.assignment.as_deref().or(id))?;
            return Ok(Some(format!("The course was updated.\n\n{}", self.results)));
        }
        let saved = self.saves.look().into_iter();
        let mut saved: Vec<_> = saved.map(|index| self.exercises[index].clone()).collect();
        // After "save all", the exercise in hand is the one to stay with.
        saved.sort_by_key(|exercise| exercise.id == self.current.id);
        let Some(last) = saved.pop() else {
            return Ok(None);
        };
        self.is_asking_to_reset = false;
        let others = self.checker.check_all(&saved)?;
        let others: String = (saved.iter().zip(others))
            .map(|(exercise, checked)| headline(exercise, checked.score) + "\n")
            .collect();
        self.work_on(last)?;
        Ok(Some(others + &self.results))
    }

    /// Checks `exercise`, and goes on from there to the first that does not pass.
    fn work_on(&mut self, exercise: Exercise) -> Result<()> {
        self.current = exercise;
        self.results.clear();
        loop {
            passing_note(&format!("Checking {}", self.current.id));
            let checked = self.checker.check(&self.current);
            passing_note("");
            let checked = checked?;
            self.results += &checked.in_full(&self.current);
            if !checked.has_passed() {
                return Ok(());
            }
            let Some(next) = next_unsolved(&self.course, &self.exercises, &self.current)? else {
                self.results += &format!(
                    "\n\n{GOOD}Every exercise has passed.{GOOD:#} `foml submit` packs your work to hand in."
                );
                return Ok(());
            };
            self.results += &format!("\n\nNext: {}\n\n", next.title);
            self.current = next.clone();
        }
    }

    fn press(&mut self, key: char) -> Result<Option<String>> {
        let (course, all) = (&self.course, &self.exercises);
        let was_asking = std::mem::take(&mut self.is_asking_to_reset);
        let note = match key {
            'l' => return Ok(Some(table::by_lesson(course, all)?)),
            'c' => return Ok(Some(summary(course, all, &self.checker.check_all(all)?)?)),
            'h' => hints(course, &self.current, "Press h")?,
            'n' => {
                if let Some(next) = next_unsolved(course, all, &self.current)? {
                    self.work_on(next.clone())?;
                }
                String::new()
            }
            'r' => {
                self.is_asking_to_reset = true;
                format!(
                    "Start {} afresh? Your version is kept. Press y if so.",
                    self.current.path()
                )
            }
            'y' if was_asking => {
                let note = reset(course, &self.current)?;
                self.look()?;
                note
            }
            _ => String::new(),
        };
        Ok(Some(format!("{}\n\n{note}", self.results)))
    }

    fn is_finished(&self) -> Result<bool> {
        Ok(next_unsolved(&self.course, &self.exercises, &self.current)?.is_none())
    }

    /// At a terminal the text takes the screen. Elsewhere it follows what came before.
    fn show(&self, text: &str, has_keys: bool) -> io::Result<()> {
        let progress = match Standing::of_each(&self.course, &self.exercises) {
            Ok(standings) => table::bar(&standings),
            Err(error) => format!("error: {error:#}"),
        };
        let mut last_line = String::new();
        if has_keys {
            Term::stdout().clear_screen()?;
            let keys = KEYS.map(|(key, does)| format!("{BOLD}{key}{BOLD:#} {does}"));
            last_line = keys.join("   ");
        }
        let screen = format!(
            "{}\n\n{progress}\nWatching {BOLD}{}{BOLD:#}: {}\n{last_line}\n",
            text.trim_end(),
            self.current.path(),
            self.current.title
        );
        anstream::stdout().write_all(screen.as_bytes())
    }
}
