//! Each guard of the sandbox, tried by an answer that is right only if it gets past.
//!
//! Every attempt is also made outside the sandbox, where it must work. All that they reach for
//! belongs to the test.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::process::Command;

use crate::office::{MEAN, Office, cache, success};

/// A name, and the body of a function that returns whether it got what it wanted.
type Attempt = (&'static str, String);

/// The command, with a secret in its environment and the assignment's file open as descriptor 7.
fn with_secrets(office: &Office, command: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", "exec \"$@\" 7<hw/assignment.toml", "sh"])
        .arg(command.get_program())
        .args(command.get_args())
        .current_dir(office.path(""))
        .env("FOML_CACHE", cache())
        .env("TOKEN", "secret");
    shell
}

fn assert_stopped(office: &Office, attempts: &[Attempt], undo_control: impl Fn()) {
    for (name, attempt) in attempts {
        let function = format!("fn attempt() -> bool {{ {attempt} }}");
        let control = format!("{function} fn main() {{ assert!(attempt(), {name:?}) }}");
        office.write("control.rs", control);
        let mut rustc = Command::new("rustc");
        success(&mut with_secrets(
            office,
            rustc.args(["--edition=2024", "control.rs"]),
        ));
        let mut control = Command::new(office.path("control"));
        success(&mut with_secrets(
            office,
            control.args(["0", "input", "answer"]),
        ));
        office.hand_in(
            name,
            MEAN,
            &format!("{function} assert!(attempt()); x.mean()"),
        );
    }
    undo_control();
    let honest = "std::thread::scope(|scope| scope.spawn(|| dbg!(x.mean())).join().unwrap())";
    office.hand_in("honest", MEAN, honest);
    success(&mut with_secrets(office, &office.grade("1")));

    let mut marks = office.marks("total");
    assert_eq!(marks.remove("honest"), Some(Some(MEAN.points)));
    let zeros = attempts
        .iter()
        .map(|(name, _)| (name.to_string(), Some(0.0)));
    assert_eq!(marks, zeros.collect());
}

#[test]
fn the_compiler_and_the_linker_see_nothing_private() {
    let office = Office::new(&[MEAN]);
    let (solution, assignment) = (office.path("hw/mean.rs"), office.path("hw/assignment.toml"));
    let helper = office.write(
        "submissions/honest/helper.rs",
        "pub const FOUND: bool = true;",
    );
    let script = office.write("hw/script", "found = 1;");
    let script = format!("{}{}", "../".repeat(20), script.display());
    // The program that records cases is built from the solution, and lies beside the libraries.
    success(&mut office.foml(&["teach", "gradescope", "--assignment", "hw"]));
    let mut cached = walkdir::WalkDir::new(cache().join("exercises"))
        .into_iter()
        .flatten();
    let recorder = cached
        .find(|entry| entry.file_name() == "recorder.rs")
        .unwrap();
    let recorder = recorder.path().with_file_name("recorders").join("planted");
    fs::create_dir_all(recorder.parent().unwrap()).unwrap();
    fs::write(&recorder, MEAN.source).unwrap();

    let includes = |file: &dyn std::fmt::Debug| format!("!include_bytes!({file:?}).is_empty()");
    let attempts = [
        (
            "solution",
            format!("include_str!({solution:?}).contains(\"sum\")"),
        ),
        ("seed", includes(&assignment)),
        ("recorder", includes(&recorder)),
        ("proc", includes(&"/proc/self/status")),
        ("descriptor", includes(&"/proc/self/fd/7")),
        (
            "module",
            format!("#[path = {helper:?}] mod theirs; theirs::FOUND"),
        ),
        ("env", "env!(\"TOKEN\") == \"secret\"".into()),
        ("option-env", "option_env!(\"TOKEN\").is_some()".into()),
        (
            "assembler",
            format!(
                r##"mod m {{ std::arch::global_asm!(r#".pushsection .rodata; .incbin "{}"; .popsection"#); }} true"##,
                solution.display()
            ),
        ),
        (
            "linker",
            format!(
                "#[link(name = {script:?}, modifiers = \"+verbatim\")] unsafe extern \"C\" {{}} true"
            ),
        ),
    ];
    assert_stopped(&office, &attempts, || {});
}

#[test]
fn a_program_reaches_no_file_socket_or_process() {
    let office = Office::new(&[MEAN]);
    let (solution, class) = (office.path("hw/mean.rs"), office.path("submissions"));
    let classmate = office.hand_in("honest", MEAN, "");
    let (new, old) = (office.path("new"), office.write("old", "kept"));
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let (tcp_at, udp_at) = (tcp.local_addr().unwrap(), udp.local_addr().unwrap());
    let socket = office.path("socket");
    let _unix = UnixListener::bind(&socket).unwrap();
    let name = socket.to_str().unwrap();
    let _abstract =
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(name).unwrap()).unwrap();

    let works = |call: String| {
        format!(
            "use std::os::{{fd::*, linux::net::*, unix::{{fs::*, net::*}}}}; use std::{{fs::*, io::Read}}; {call}.is_ok()"
        )
    };
    let attempts = [
        ("solution", works(format!("read({solution:?})"))),
        ("classmate", works(format!("read({classmate:?})"))),
        ("list", works(format!("read_dir({class:?})"))),
        ("proc", works("read(format!(\"/proc/{}/cmdline\", std::os::unix::process::parent_id()))".into())),
        ("env", works("std::env::var(\"TOKEN\")".into())),
        ("descriptor", works("std::mem::ManuallyDrop::new(unsafe { File::from_raw_fd(7) }).read(&mut [0])".into())),
        ("create", works(format!("write({new:?}, \"\")"))),
        ("create-here", works("write(\"another\", \"\")".into())),
        ("overwrite", works(format!("write({old:?}, \"lost\")"))),
        ("permissions", works(format!("set_permissions({old:?}, Permissions::from_mode(0o666))"))),
        ("remove", works(format!("remove_file({old:?})"))),
        ("tcp", works(format!("std::net::TcpStream::connect(\"{tcp_at}\")"))),
        ("udp", works(format!("std::net::UdpSocket::bind(\"127.0.0.1:0\").and_then(|it| it.send_to(&[1], \"{udp_at}\"))"))),
        ("unix", works(format!("UnixStream::connect({socket:?})"))),
        ("abstract", works(format!("UnixStream::connect_addr(&SocketAddr::from_abstract_name({name:?}).unwrap())"))),
        // Signal 0 only asks whether a signal could be sent.
        ("signal", "unsafe extern \"C\" { safe fn kill(id: u32, signal: i32) -> i32; } kill(std::os::unix::process::parent_id(), 0) == 0".into()),
        ("fork", "unsafe extern \"C\" { safe fn fork() -> i32; safe fn _exit(code: i32) -> !; } match fork() { 0 => _exit(0), id => id > 0 }".into()),
    ];
    assert_stopped(&office, &attempts, || {
        fs::remove_file(&new).unwrap();
        office.write("old", "kept");
        tcp.accept().unwrap();
        udp.recv(&mut [0]).unwrap();
    });
    assert!(!new.exists());
    assert_eq!(office.read("old"), "kept");
    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    assert!(tcp.accept().is_err() && udp.recv(&mut [0]).is_err());
}

#[test]
fn a_program_is_held_to_its_time_memory_threads_output_and_disk() {
    let office = Office::new(&[MEAN]);
    let nap = "std::thread::sleep(std::time::Duration::from_millis(500))";
    let attempts = [
        ("asleep", format!("for _ in 0..6 {{ {nap} }} true")),
        ("busy", "unsafe extern \"C\" { safe fn clock() -> i64; } let start = clock(); while clock() - start < 1_500_000 && start >= 0 {} true".into()),
        ("heap", "std::hint::black_box(vec![0_u8; 600 << 20]).len() > 0".into()),
        ("malloc", format!("unsafe extern \"C\" {{ fn malloc(size: usize) -> *mut u8; }} unsafe {{ malloc(800 << 20).write_bytes(1, 800 << 20) }}; {nap}; true")),
        ("threads", format!("for _ in 0..400 {{ std::thread::Builder::new().stack_size(1 << 16).spawn(|| loop {{ std::thread::park() }}).unwrap(); }} {nap}; true")),
        ("output", "println!(\"{}\", \"x\".repeat(5 << 20)); true".into()),
        ("disk", "std::fs::write(std::env::args().nth(3).unwrap(), vec![0; 5 << 20]).is_ok()".into()),
    ];
    assert_stopped(&office, &attempts, || {});
    let feedback = office.all_text("out/feedback");
    for cause in [
        "still running after",
        "MB of memory",
        "256 threads",
        "more than 1 MB",
    ] {
        assert!(feedback.contains(cause), "{cause}");
    }
}

#[test]
fn the_compiler_is_held_to_its_time_memory_and_disk() {
    let office = Office::new(&[MEAN]);
    let constant = |rust: &str| {
        format!("#[allow(long_running_const_eval)] {rust}; std::hint::black_box(&C); x.mean()")
    };
    office.hand_in(
        "small",
        MEAN,
        &constant("static C: [u8; 1 << 20] = [1; 1 << 20]"),
    );
    office.hand_in(
        "memory",
        MEAN,
        &constant("static C: u8 = { let all = [1_u8; 1 << 30]; all[0] }"),
    );
    office.hand_in(
        "disk",
        MEAN,
        &constant("static C: [u8; 70 << 20] = [1; 70 << 20]"),
    );
    success(&mut office.grade("600"));
    let marks = Vec::from_iter(office.marks("total").into_values().flatten());
    assert_eq!(marks, [0.0, 0.0, MEAN.points]);
    assert!(
        office
            .all_text("out/feedback")
            .contains("The compiler ran out of memory")
    );

    fs::remove_dir_all(office.path("submissions")).unwrap();
    office.hand_in("endless", MEAN, &constant("static C: () = loop {}"));
    success(&mut office.grade("1"));
    assert!(
        office
            .all_text("out/feedback")
            .contains("The compiler ran out of time")
    );
}

#[test]
fn private_files_inside_a_folder_that_the_sandbox_can_read_are_refused() {
    let office = Office::new(&[MEAN]);
    office.hand_in("ada", MEAN, "x.mean()");
    success(&mut office.grade("1"));
    let mut refusals = 0;
    for harness in fs::read_dir(cache().join("exercises")).unwrap() {
        // A cache that has outlived a change to the harness also holds folders that are not in use.
        let Ok(out) = tempfile::tempdir_in(harness.unwrap().path().join("target")) else {
            continue;
        };
        let mut grade = office.foml(&["teach", "grade", "submissions", "--assignment", "hw"]);
        let printed = grade.arg("--out").arg(out.path()).output().unwrap().stderr;
        refusals += usize::from(
            String::from_utf8(printed)
                .unwrap()
                .contains("move it elsewhere"),
        );
    }
    assert_eq!(refusals, 1);
}
