use std::io::Cursor;

use foml_kit::archive::Archive;
use foml_kit::teach::marks::Options;

use crate::support::*;

const CANVAS: &str = r#"Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (4207),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lovelace, Ada",11,00123,ada,A,,
"Li, Wei",12,00124,wli,A,,
"Li, Wei",13,00125,wli2,B,,
"Moss, Eve",14,00126,eve,B,EX,
"Student, Test",99,,0123456789abcdef0123456789abcdef01234567,A and B,,
"#;

const MOODLE: &str = r#""First name","Last name","ID number",Institution,Department,"Email address","Assignment: Homework 1 (Real)","Last downloaded from this course"
José,Núñez,007,,,jose@example.edu,-,1804000000
Wei,Li,008,,,wli@example.edu,-,1804000000
Wei,Li,009,,,wli2@example.edu,-,1804000000
"#;

const WORKSHEET: &str = "\u{feff}Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum grade\",\"Last modified (submission)\",\"Last modified (grade)\"
\"Participant 22\",\"Wei Li\",wli@example.edu,\"Submitted for grading - 2 hours late\",,100.00,\"Sunday, 14 March 2027, 1:30 AM\",-
\"Participant 23\",\"Wei Li\",wli2@example.edu,\"Submitted for grading - Extension granted until: Monday, 15 March 2027, 12:00 PM\",,100.00,\"Monday, 15 March 2027, 11:00 AM\",\"Tuesday, 16 March 2027, 9:00 AM\"
\"Participant 24\",\"Eve Moss\",eve@example.edu,\"No submission\",,100.00,-,-
";

const MOODLE_HAND_INS: [&str; 2] = [
    "Wei Li_22_assignsubmission_file/a.zip",
    "Wei Li_23_assignsubmission_file/a.zip",
];

#[test]
fn canvas_gets_its_own_column_and_ids_back() {
    let term = Term::of(&[
        "lovelaceada_11_501_a.zip",
        "mosseve_14_503_a.zip",
        "lovelaceada_77_504_a.zip",
    ]);
    term.hand_in("liwei_13_502_hw1-mean.rs", HALF);
    let said = term.grade(term.roster(CANVAS));
    assert_eq!(
        term.output("canvas-import.csv"),
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (4207)\n    Points Possible,,,,,10\n\
         \"Li, Wei\",13,00125,wli2,B,1.5\n\"Lovelace, Ada\",11,00123,ada,A,10\n"
    );
    assert_eq!(
        term.grades(),
        [
            "liwei_13,1.5,0,1.5",
            "lovelaceada_11,3,7,10",
            "lovelaceada_77,3,7,10",
            "mosseve_14,3,7,10",
            "wli,,,"
        ]
    );
    assert_has(&said, "lovelaceada_77: is not on the roster");
    assert_has(&said, "wli: nothing was handed in");
    assert_has(&said, "mosseve_14: is excused");
}

#[test]
fn canvas_s_file_names_are_enough_for_its_import_and_for_handing_back() {
    let term = Term::of(&["lovelaceada_11_501_work.zip"]);
    term.hand_in("lovelaceada_11_502_notes.pdf", "");
    term.hand_in("liwei_13_503_hw1-mean.rs", HALF);
    term.grade(Options {
        column: Some("First homework".into()),
        ..Options::default()
    });
    assert_has(
        &term.output("canvas-import.csv"),
        "Section,First homework\n",
    );
    assert_has(
        &term.output("canvas-import.csv"),
        "\nlovelaceada,11,,,,10\n",
    );

    let returns = term.zipped_output("canvas-feedback.zip");
    assert_eq!(
        Vec::from_iter(returns.keys()),
        [
            "liwei_13_503_feedback.txt",
            "lovelaceada_11_501_feedback.zip"
        ]
    );
    let text = String::from_utf8_lossy(&returns["liwei_13_503_feedback.txt"]);
    assert_has(&text, "Total: 1.5 / 10\n");
    assert_has(&text, "  fails   long vectors\n");
    let mut inner =
        Archive::new(Cursor::new(&returns["lovelaceada_11_501_feedback.zip"]), 1).unwrap();
    assert_eq!(
        inner.read("feedback.html").unwrap(),
        term.output("feedback/lovelaceada_11.html").as_bytes()
    );
}

#[test]
fn moodle_s_gradebook_is_joined_by_name_only_where_the_name_is_one_student_s() {
    let term = Term::of(&[
        MOODLE_HAND_INS[0],
        "Jose\u{301} Nu\u{301}n\u{303}ez_21_assignsubmission_file/a.zip",
    ]);
    let said = term.grade(term.roster(MOODLE));
    assert_eq!(
        term.output("moodle-import.csv"),
        "Full name,ID number,Username,Email address,Homework 1\nJosé Núñez,007,,jose@example.edu,10\n"
    );
    assert_has(&said, "Wei Li_22: fits 2 students on the roster");
}

#[test]
fn two_accounts_of_one_name_keep_their_marks_and_neither_takes_the_roster_s_place() {
    let term = Term::of(&MOODLE_HAND_INS);
    let said = term.grade(term.roster("name,email\nWei Li,wli@example.edu\n"));
    assert_eq!(
        term.grades(),
        ["Wei Li_22,3,7,10", "Wei Li_23,3,7,10", "wli@example.edu,,,"]
    );
    assert_has(&said, "shares a name");
    assert!(!term.path("out/moodle-import.csv").exists());
}

#[test]
fn an_account_named_after_another_s_login_is_not_them() {
    let term = Term::of(&["ada_25_assignsubmission_file/a.zip"]);
    assert_has(
        &term.grade(term.roster("name,login\nA. Lovelace,ada\n")),
        "ada_25: is not on the roster",
    );
}

#[test]
fn moodle_s_worksheet_tells_namesakes_apart_and_gives_times_and_extensions() {
    let term = Term::of(&MOODLE_HAND_INS).with_late_policy();
    let said = term.grade(term.roster(WORKSHEET));
    assert_eq!(
        term.grades(),
        ["eve@example.edu,,,", "Wei Li_22,3,7,9", "Wei Li_23,3,7,10"]
    );
    assert_eq!(
        term.output("moodle-worksheet-import.csv"),
        "Identifier,Full name,Last modified (grade),Grade\nParticipant 22,Wei Li,\"Sunday, 14 March 2027, 1:30 AM\",9\n\
         Participant 23,Wei Li,\"Tuesday, 16 March 2027, 9:00 AM\",10\n"
    );
    assert_has(
        &said,
        "is out of 100 in the gradebook, but the exercises come to 10",
    );
    let returns = term.zipped_output("moodle-feedback.zip");
    assert_eq!(returns.len(), 2);
    assert_eq!(
        returns["Wei-Li_22_assignsubmission_file_feedback.html"],
        term.output("feedback/wei-li_22.html").as_bytes()
    );
}

#[test]
fn a_group_s_number_is_not_taken_for_a_participant_s() {
    let term = Term::of(&["Group A_22_assignsubmission_file/a.zip"]);
    term.grade(Options::default());
    assert!(!term.path("out/moodle-worksheet-import.csv").exists());
    assert_has(
        &term.grade(term.roster(WORKSHEET)),
        "Group A_22: is not on the roster",
    );
    assert!(!term.path("out/moodle-worksheet-import.csv").exists());
}

#[test]
fn a_plain_hand_in_is_joined_by_id_login_address_or_name() {
    let roster = "Name,ID,Login,E-mail\nAda Lovelace,00123,al1815,ada.l@example.edu\nBob Ray,123,br,bob@example.edu\n";
    for name in [
        "00123",
        "AL1815",
        "ada.l@example.edu",
        "ada.l",
        "Lovelace, Ada",
        "ada_lovelace",
        "submission-ada-lovelace (1)",
        "submission-hw1-ada-lovelace",
    ] {
        let term = Term::of(&[&format!("{name}.zip")]);
        term.grade(term.roster(roster));
        let import = term.output("moodle-import.csv");
        assert_eq!(
            Vec::from_iter(import.lines().skip(1)),
            ["Ada Lovelace,00123,al1815,ada.l@example.edu,10"],
            "{name}"
        );
    }
}

#[test]
fn two_hand_ins_for_one_student_on_the_roster_have_no_mark() {
    let term = Term::of(&["00123.zip", "ada.zip"]);
    assert_has(
        &term.grade(term.roster("id,login\n00123,ada\n")),
        "more than one hand-in: 00123, ada",
    );
    assert_eq!(term.grades(), ["00123,,,", "ada,,,"]);
}

#[test]
fn a_roster_reads_the_same_however_a_spreadsheet_saved_it() {
    let term = Term::of(&["007.zip"]);
    let utf16 = "\u{feff}id\tname\r\n007\tNúñez, José\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    for roster in [
        "id,name\n007,\"Núñez, José\"".into(),
        "id,name\n007.0,\"Núñez,\u{a0}José\"\n,Total\n".into(),
        "\u{feff}ID;Name\r\n007;Núñez, José\r\n;\r\n".into(),
        "Class list,\n\n Student ID , Full name \r=\"007\",\"Nu\u{301}n\u{303}ez, Jose\u{301}\"\r"
            .into(),
        "id, name\n007, \"Núñez, José\"\n007, \"Núñez, José\"\n".into(),
        Vec::from_iter(utf16),
    ] {
        term.grade(term.roster(roster));
        assert_eq!(term.grades(), ["007,3,7,10"]);
        assert_has(
            &term.output("moodle-import.csv"),
            "\n\"Núñez, José\",007,,,10\n",
        );
    }
}

#[test]
fn a_bare_list_is_a_roster() {
    let term = Term::of(&["ada.zip", "wei-li.zip"]);
    term.grade(term.roster("ada@example.edu\nLi, Wei\n0042\n"));
    assert_eq!(term.grades(), ["0042,,,", "ada,3,7,10", "wei-li,3,7,10"]);
    assert_has(&term.output("moodle-import.csv"), ",,,ada@example.edu,10\n");
}

#[test]
fn a_roster_that_cannot_be_trusted_is_refused_with_the_cause() {
    let term = Term::of(&["ada.zip"]);
    for (roster, cause) in [
        (&b"name,id\nJos\xe9,1\n"[..], "CSV UTF-8"),
        (b"name,id\n", "names no student"),
        (b"name,id\nAda,1\n\nBob,1\n", "lines 2 and 4"),
        (b"name,id\nAda,1.23457E+11\n", "has rounded the ID"),
        (b"name,id\nLovelace, Ada,1\n", "line 2 has more cells"),
        (b"name,id\n\"Ada,1\nBob,2\n", "line 2 opens a quote"),
        (b"Ada,1\nBob,2\n", "no row names the columns"),
        (b"name,id,ID\nAda,1,2\n", "two columns are called"),
    ] {
        assert_has(&term.refusal(term.roster(roster)), cause);
    }
}
