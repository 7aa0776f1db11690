//! `foml check` and the grader give one answer the same points.

use crate::office::{MEAN, Office, success};

/// Returns `x.mean()` once the process has used `SECONDS` of processor time on `THREADS` threads.
/// The program reads the clock that the limit applies to, so the machine's load does not matter.
const USE_PROCESSOR: &str = r#"
    unsafe extern "C" { safe fn clock_gettime(clock: i32, time: &mut [i64; 2]) -> i32; }
    const CLOCK_PROCESS_CPUTIME_ID: i32 = 2;
    let spin = || {
        let mut time = [0, 0];
        while time[0] < SECONDS { clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &mut time); }
    };
    std::thread::scope(|scope| for _ in 0..THREADS { scope.spawn(spin); });"#;

fn use_processor(seconds: u32, thread_count: u32) -> String {
    let code = USE_PROCESSOR.replace("SECONDS", &seconds.to_string());
    code.replace("THREADS", &thread_count.to_string())
}

#[test]
fn check_and_grader_agree_on_answers_that_reach_a_limit() {
    // The first group starts with 3 numbers, and the second with 10.
    let run_in_groups = |first: &str, second: &str| {
        format!("if x.len() == 3 {{ {first} }} if x.len() == 10 {{ {second} }} x.mean()")
    };
    let (slow, too_slow) = (use_processor(2, 1), use_processor(6, 4));
    let start_threads = "for _ in 0..300 { std::thread::Builder::new().stack_size(1 << 16).spawn(|| loop { std::thread::park() }).unwrap(); }
        std::thread::sleep(std::time::Duration::from_secs(2));";
    let answers = [
        ("timeout-first", run_in_groups(&too_slow, &slow)),
        ("timeout-second", run_in_groups(&slow, &too_slow)),
        ("threads", run_in_groups(start_threads, "")),
    ];
    let office = Office::new(&[MEAN]);
    success(&mut office.foml(&["teach", "release", "hw", "--out", "hw.zip"]));
    office.create_student_copy("hw.zip");
    for (student, body) in &answers {
        office.hand_in(student, MEAN, body);
        office.write("copy/exercises/hw-mean.rs", MEAN.answer(body));
        let mut check = office.foml(&["check", "hw-mean"]);
        let output = check.current_dir(office.path("copy")).output().unwrap();
        let report = String::from_utf8(output.stdout).unwrap();
        assert!(report.contains("1 of 2 points"), "{student}: {report}");
    }

    success(&mut office.grade("5"));
    let expected = answers.map(|(student, _)| (student.to_owned(), Some(1.0)));
    assert_eq!(office.marks("total"), expected.into());
    for student in ["timeout-first", "timeout-second"] {
        let page = office.read(&format!("out/feedback/{student}.html"));
        assert!(page.contains("still running after 5 seconds"), "{page}");
    }
}
