use std::fs;

use foml_kit::teach::intake::Class;
use foml_kit::teach::marks::Options;

use crate::support::*;

const MEAN_BY_FUNCTION: &str = "// right\npub fn mean(x: &Vector) -> f64 { x.mean() }\n";

/// The answer to the first exercise in a zip of these files, which must read the same as a folder of them.
#[track_caller]
fn mean_in(term: &Term, files: &[(&str, impl AsRef<[u8]>)]) -> Result<Option<String>, String> {
    fs::remove_dir_all(term.path("one")).ok();
    for (path, content) in files {
        term.write(&format!("one/{path}"), content);
    }
    let [folder, zipped] = [term.path("one"), term.write("one.zip", zip(files))].map(|path| {
        term.read_single(&path)
            .map(|mut work| work.answers.remove(0))
    });
    assert_eq!(folder.as_ref().ok(), zipped.as_ref().ok());
    folder
}

#[test]
fn a_file_is_found_however_it_is_wrapped_or_named() {
    let term = Term::new();
    for path in [
        MEAN,
        "hw1-mean.rs",
        "My work/final/exercises/hw1-mean.rs",
        "src/hw1-mean.rs",
        "HW1-Mean.RS",
        "hw1_mean.rs",
        "hw1-mean.rs.txt",
        "hw1-mean.rs.rs",
        "hw1-mean (1).rs",
        "hw1-mean(2).rs",
        "hw1-mean.rs (1).txt",
        "hw1-mean-1.rs",
        "hw1-mean copy.rs",
        "hw1-mean - Copy.rs",
    ] {
        assert_eq!(
            mean_in(&term, &[(path, RIGHT)]),
            Ok(Some(RIGHT.into())),
            "{path}"
        );
    }
    let nested = zip(&[("inner.ZIP", perfect())]);
    assert_eq!(
        mean_in(&term, &[("work.zip", nested)]),
        Ok(Some(RIGHT.into()))
    );
}

#[test]
fn text_is_the_same_from_every_editor() {
    let term = Term::new();
    let saved = "\u{feff}// σ²\r\nfn f() {}\r\n";
    let little = Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes));
    let big = Vec::from_iter(saved.encode_utf16().flat_map(u16::to_be_bytes));
    for bytes in [saved.into(), little, big] {
        assert_eq!(
            mean_in(&term, &[(MEAN, bytes)]),
            Ok(Some("// σ²\nfn f() {}\n".into()))
        );
    }
}

#[test]
fn what_systems_and_builds_leave_behind_is_not_an_answer() {
    let files = [
        ("hw1-mean.rs", RIGHT),
        ("__MACOSX/hw1-mean.rs", "litter"),
        ("._hw1-mean.rs", "litter"),
        (".ipynb_checkpoints/hw1-mean.rs", "old"),
        ("target/debug/hw1-mean.rs", "built"),
        ("venv/pyvenv.cfg", ""),
        ("venv/lib/hw1-mean.rs", "installed"),
    ];
    assert_eq!(mean_in(&Term::new(), &files), Ok(Some(RIGHT.into())));
}

#[test]
fn a_whole_copy_of_the_course_gives_the_file_that_the_student_worked_on() {
    let term = Term::new();
    let helper = format!("//! # The variance\n{MEAN_BY_FUNCTION}");
    let mut files = vec![
        ("copy/course.toml", Vec::new()),
        ("copy/build.rs", MEAN_BY_FUNCTION.into()),
        ("copy/src/data.rs", MEAN_BY_FUNCTION.into()),
        ("copy/backups/hw1-mean.1.rs", MEAN_BY_FUNCTION.into()),
        ("copy/exercises/01-variance.rs", helper.into()),
        ("copy/exercises/hw1-centre.rs", RIGHT.into()),
        ("copy/submission-ada.zip", perfect()),
    ];
    assert_eq!(mean_in(&term, &files), Ok(None));
    files.push(("copy/exercises/hw1-mean.rs", HALF.into()));
    files.push(("copy/exercises/hw1-mean copy.rs", RIGHT.into()));
    assert_eq!(mean_in(&term, &files), Ok(Some(HALF.into())));
}

#[test]
fn a_misnamed_file_is_known_by_its_function_even_beside_the_stub() {
    let term = Term::new();
    let stub = term.exercises()[0].stub.clone();
    assert_eq!(mean_in(&term, &[(MEAN, &stub)]), Ok(Some(stub.clone())));
    let files = [
        (MEAN, stub.as_str()),
        ("q1.rs", MEAN_BY_FUNCTION),
        ("q2.rs", "pub fn meaning() {}"),
    ];
    assert_eq!(mean_in(&term, &files), Ok(Some(MEAN_BY_FUNCTION.into())));

    term.hand_in("ada/q1.rs", MEAN_BY_FUNCTION);
    let said = term.grade(Options::default());
    assert_eq!(term.grades(), ["ada,3,0,3"]);
    assert_has(&said, "ada: q1.rs was graded as hw1-mean");
    assert_has(&said, "ada: has no file for hw1-centre");
    assert_has(
        &term.output("feedback/ada.html"),
        "No file hw1-centre.rs was handed in.",
    );
}

#[test]
fn two_different_answers_to_one_exercise_are_not_chosen_between() {
    let term = Term::new();
    let other = format!("{MEAN_BY_FUNCTION}// again\n");
    for (first, second) in [
        ("a.rs", "b.rs"),
        ("hw1-mean.rs", "hw1-mean (1).rs"),
        ("old/exercises/hw1-mean.rs", "new/exercises/hw1-mean.rs"),
    ] {
        let why = mean_in(&term, &[(first, MEAN_BY_FUNCTION), (second, &other)]).unwrap_err();
        assert!(why.contains(first) && why.contains(second), "{why}");
        assert_eq!(
            mean_in(&term, &[(first, &other), (second, &other)]),
            Ok(Some(other.clone()))
        );
    }
    let beside_a_zip = [("work.zip", perfect()), ("hw1-mean.rs", HALF.into())];
    assert_has(
        &mean_in(&term, &beside_a_zip).unwrap_err(),
        "more than one answer",
    );
}

fn encrypted() -> Vec<u8> {
    let mut bytes = zip(&[(MEAN, RIGHT)]);
    let directory = bytes
        .windows(4)
        .position(|four| four == b"PK\x01\x02")
        .unwrap();
    // The lowest bit of the flags, in the file's header and in the directory.
    bytes[6] |= 1;
    bytes[directory + 8] |= 1;
    bytes
}

#[test]
fn what_cannot_be_graded_is_listed_with_an_empty_mark() {
    let term = Term::of(&["ada.zip", "twice.zip", "Twice (1).zip", "unpacked.zip"]);
    let deep = (0..12).fold(perfect(), |inner, _| zip(&[("again.zip", inner)]));
    term.hand_in("bomb.zip", zip(&[(MEAN, vec![b' '; 2 << 20])]));
    term.hand_in("cut.zip", &perfect()[..100]);
    term.hand_in("deep.zip", deep);
    term.hand_in("escape.zip", zip(&[("../ada/hw1-mean.rs", RIGHT)]));
    term.hand_in("essay/answers.pdf", "");
    term.hand_in("locked.zip", encrypted());
    term.hand_in(
        "other.zip",
        zip(&[
            ("submission.json", stamp("O", "hw2").as_str()),
            (MEAN, RIGHT),
        ]),
    );
    term.hand_in("packed.tar.gz", "");
    term.hand_in("partly/hw1-mean.rs", RIGHT);
    term.hand_in("partly/rest.7z", "");
    term.hand_in("unpacked/hw1-mean.rs", RIGHT);
    term.hand_in("notes.txt", "");

    let said = term.grade(Options::default());
    let mut expected = vec!["ada,3,7,10".to_owned()];
    for (student, why) in [
        ("bomb", "larger than 1 MB"),
        ("cut", "not a zip, or is damaged"),
        ("deep", "more than 10 zips"),
        ("escape", "leads outside"),
        ("essay", "none of the files"),
        ("locked", "assword"),
        ("other", "another assignment"),
        ("packed", "is not a zip"),
        ("partly", "rest.7z is not a zip"),
        ("twice", "more than one hand-in"),
        ("unpacked", "more than one hand-in"),
    ] {
        expected.push(format!("{student},,,"));
        for list in [&said, &term.output("attention.csv")] {
            let line = list.lines().find(|line| line.trim().starts_with(student));
            assert_has(line.unwrap_or_default(), why);
        }
    }
    assert_eq!(term.grades(), expected);
    assert_has(&said, "notes.txt: is not a folder");
}

#[cfg(unix)]
#[test]
fn a_link_is_never_followed() {
    use std::os::unix::fs::symlink;
    let term = Term::new();
    term.hand_in(&format!("ada/{MEAN}"), RIGHT);
    for (link, target) in [
        ("file/hw1-mean.rs", "ada/exercises/hw1-mean.rs"),
        ("folder/exercises", "ada/exercises"),
        ("whole", "ada"),
    ] {
        let link = term.submissions.join(link);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(term.submissions.join(target), link).unwrap();
    }
    let said = term.grade(Options::default());
    assert_eq!(
        term.grades(),
        ["ada,3,0,3", "file,,,", "folder,,,", "whole,,,"]
    );
    assert_eq!(said.matches("is a link").count(), 3, "{said}");
}

/// Grades these files as a folder, as a zip, and as a zip of that folder.
fn assert_class(files: &[(&str, Vec<u8>)], expected: &[&str]) {
    let mut term = Term::new().with_late_policy();
    for (name, content) in files {
        term.hand_in(name, content);
    }
    let paths = Vec::from_iter(files.iter().map(|(name, _)| format!("class/{name}")));
    let enclosed = Vec::from_iter(
        paths
            .iter()
            .zip(files)
            .map(|(path, file)| (path.as_str(), &file.1)),
    );
    for submissions in [
        term.path("in"),
        term.write("all.zip", zip(files)),
        term.write("folder.zip", zip(&enclosed)),
    ] {
        term.submissions = submissions;
        fs::remove_dir_all(term.path("out")).ok();
        term.grade(assume_on_time());
        assert_eq!(term.grades(), expected);
    }
}

#[test]
fn canvas_s_download_is_one_row_for_each_account() {
    let files = [
        ("lovelaceada_11_501_submission-ada-1.zip", perfect()),
        ("liwei_12_502_hw1-mean-2.rs", HALF.into()),
        ("liwei_12_503_hw1-centre.rs", RIGHT.into()),
        ("liwei_13_504_hw_1_2_final.zip", perfect()),
        ("nuñezjosé_LATE_14_505_work.zip", perfect()),
        ("twice_15_506_hw1-mean.rs", HALF.into()),
        ("twice_15_507_hw1-mean-1.rs", RIGHT.into()),
        ("typed_16_text.html", Vec::new()),
        (
            "wily_17_508_Ada_11_assignsubmission_file_hw1-mean.rs",
            MEAN_BY_FUNCTION.into(),
        ),
        ("zed_18_1_x_LATE_18_509_work.zip", perfect()),
    ];
    let expected = [
        "liwei_12,1.5,7,8.5",
        "liwei_13,3,7,10",
        "lovelaceada_11,3,7,10",
        "nuñezjosé_14,3,7,",
        "twice_15,,,",
        "typed_16,,,",
        "wily_17,3,0,3",
        "zed_18,3,7,",
    ];
    assert_class(&files, &expected);
}

#[test]
fn moodle_s_download_is_one_row_for_each_participant() {
    let files = [
        (".dot_20_assignsubmission_file/work.zip", perfect()),
        ("Ada Lovelace_21_assignsubmission_file/work.zip", perfect()),
        (
            "Ada Lovelace_21_assignsubmission_onlinetext/onlinetext.html",
            Vec::new(),
        ),
        (
            "Jose\u{301} Ruiz_22_assignsubmission_file_/hw1-mean.rs",
            RIGHT.into(),
        ),
        ("Li Wei_23_assignsubmission_file_hw1-mean.rs", HALF.into()),
        ("Li Wei_23_assignsubmission_file_hw1-centre.rs", HALF.into()),
        ("wily_24_assignsubmission_file_ada_21_1_work.zip", perfect()),
    ];
    let expected = [
        ".dot_20,3,7,10",
        "Ada Lovelace_21,3,7,10",
        "José Ruiz_22,3,0,3",
        "Li Wei_23,1.5,3.5,5",
        "wily_24,3,7,10",
    ];
    assert_class(&files, &expected);
}

#[test]
fn a_plain_student_is_named_without_the_extension_and_an_empty_folder_is_listed() {
    let files = [
        ("007.zip", perfect()),
        ("a.lovelace/hw1-mean.rs", RIGHT.into()),
        ("j.r.ruiz.ZIP", perfect()),
    ];
    assert_class(
        &files,
        &["007,3,7,10", "a.lovelace,3,0,3", "j.r.ruiz,3,7,10"],
    );

    let mut term = Term::new();
    term.submissions = term.write(
        "all.zip",
        zip(&[("ada.zip", perfect()), ("bob/", Vec::new())]),
    );
    term.grade(Options::default());
    assert_eq!(term.grades(), ["ada,3,7,10", "bob,,,"]);
}

#[test]
fn signing_with_another_s_name_changes_nobody_s_mark() {
    let term = Term::new();
    let signed = stamp("Ada Lovelace", "hw1");
    term.hand_in(
        "ada.zip",
        zip(&[("submission.json", signed.as_str()), (MEAN, RIGHT)]),
    );
    term.hand_in(
        "eve.zip",
        zip(&[("submission.json", signed.as_str()), (MEAN, HALF)]),
    );
    let said = term.grade(term.roster("name,login\nAda Lovelace,ada\nEve Moss,eve\n"));
    assert_eq!(term.grades(), ["ada,3,0,3", "eve,1.5,0,1.5"]);
    assert_has(&said, "eve: is signed \"Ada Lovelace\", and so is ada");
}

#[test]
fn one_student_s_zip_or_an_empty_folder_is_not_taken_for_a_class() {
    let term = Term::new();
    let refusal = |path| format!("{:#}", Class::scan(path, &term.path("out")).err().unwrap());
    let one = term.write("ada.zip", zip(&[("submission.json", "{}"), (MEAN, RIGHT)]));
    assert_has(&refusal(&one), "one student's work");
    term.hand_in(".DS_Store", "");
    assert_has(&refusal(&term.submissions), "holds no submissions");
}

#[test]
fn the_marks_may_be_written_among_the_submissions() {
    let term = Term::of(&["ada.zip"]);
    term.hand_in("marks/grades.csv", "");
    assert!(Class::scan(&term.submissions, &term.submissions).is_err());
    let class = Class::scan(&term.submissions, &term.path("in/marks")).unwrap();
    assert_eq!(
        Vec::from_iter(class.hand_ins.iter().map(|hand_in| &hand_in.student)),
        ["ada"]
    );
}
