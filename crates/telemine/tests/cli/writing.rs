//! Files are written whole or not at all, and never over one that is in use.

use std::collections::BTreeMap;
use std::fs;

use crate::sandbox::Sandbox;

const RULES: &str = "rules b.csv --min-count 2";

fn sandbox() -> Sandbox {
    let baskets = "arc,trip\nice,arc,trip\nice\nwind,trip\narc,trip\n";
    Sandbox::with(&[("b.csv", baskets), ("old.json", "old"), ("old.html", "old")])
}

/// Everything in the folder, hidden drafts included.
fn contents(sandbox: &Sandbox) -> BTreeMap<std::path::PathBuf, Option<Vec<u8>>> {
    let paths = fs::read_dir(sandbox.path("")).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[test]
fn an_output_is_never_an_input_or_another_output() {
    let sandbox = sandbox();
    let before = contents(&sandbox);
    for option in ["--output", "--save", "--network", "--report"] {
        sandbox.refuses(&format!("{RULES} {option} ./b.csv"), &[option, "overwrite", "BASKETS"]);
        sandbox.refuses(&format!("{RULES} {option} ."), &[option, "is a folder"]);
        sandbox.refuses(&format!("{RULES} {option} absent/x"), &["cannot write absent/x"]);
    }
    let mut permissions = fs::metadata(sandbox.path("old.html")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("old.html"), permissions).unwrap();
    sandbox.refuses(&format!("{RULES} --report old.html"), &["old.html", "read-only"]);
    sandbox.refuses("-o b.csv inspect b.csv", &["--output", "overwrite"]);
    sandbox.refuses("apply b.csv --model old.json --report old.json", &["input --model"]);
    sandbox.refuses(&format!("{RULES} --report new -o ./new"), &["the same file"]);
    sandbox.refuses(&format!("{RULES} --report -"), &["both go to standard output"]);
    sandbox.refuses("demo --scenario field --out d --report d/truth.csv", &["two outputs"]);
    sandbox.refuses("associate - --commands -", &["RECORDING", "--commands", "both -"]);
    assert_eq!(contents(&sandbox), before);
}

#[cfg(unix)]
#[test]
fn a_link_or_a_redirection_does_not_hide_an_input() {
    let sandbox = sandbox();
    std::os::unix::fs::symlink("b.csv", sandbox.path("link")).unwrap();
    sandbox.refuses(&format!("{RULES} --report link"), &["overwrite"]);
    if cfg!(target_os = "linux") {
        let input = fs::File::open(sandbox.path("b.csv")).unwrap();
        let run = sandbox.command("inspect - -o b.csv").stdin(input).output().unwrap();
        assert_eq!(run.status.code(), Some(2));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn one_output_on_a_full_disk_cancels_the_others() {
    let sandbox = sandbox();
    let before = contents(&sandbox);
    for outputs in [
        "--save old.json --report old.html --output /dev/full",
        "--save old.json --report /dev/full",
        "--save /dev/full --report old.html",
    ] {
        let run = sandbox.run(&format!("{RULES} {outputs}"));
        assert!(run.stderr.contains("cannot write /dev/full: No space left"), "{run:?}");
        assert_eq!((run.code, run.stdout.as_str()), (Some(2), ""));
    }
    let full = fs::File::create("/dev/full").unwrap();
    let run = sandbox.command(&format!("{RULES} --save old.json")).stdout(full).output().unwrap();
    assert!(String::from_utf8_lossy(&run.stderr).contains("cannot write standard output"));
    assert_eq!(run.status.code(), Some(2));
    assert_eq!(contents(&sandbox), before);
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_size_is_an_error_that_leaves_nothing() {
    let sandbox = sandbox();
    let before = contents(&sandbox);
    for arguments in [&format!("{RULES} --report old.html"), "demo --scenario field --out a/b"] {
        let run = std::process::Command::new("sh")
            .args(["-c", &format!("ulimit -f 2; exec \"$0\" {arguments}")])
            .arg(env!("CARGO_BIN_EXE_telemine"))
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&run.stderr).contains("File too large"), "{run:?}");
        assert_eq!(run.status.code(), Some(2));
    }
    assert_eq!(contents(&sandbox), before);
}
