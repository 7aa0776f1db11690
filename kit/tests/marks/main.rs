//! Both ends of grading a class: reading hand-ins, and writing marks. No student's code is run.

mod adjusting;
mod hand_ins;
mod latecomers;
mod lateness;
mod moodle;
mod outputs;
mod rosters;
mod support;
