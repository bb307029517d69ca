//! `demo`, `transitions`, `associate` and `check`.

use std::fmt::Write;

use crate::sandbox::{Sandbox, shared_data};

const COMMANDS: &str =
    "time,command\n2025-03-01 10:01:39,on\n2025-03-01 10:03:19,off\n2025-03-01 10:04:59,on\n";

/// 400 s of a pump that runs from 100 to 200 s and from 300 s on, and draws `amps` 2 s later.
fn pump(amps: f64) -> String {
    let mut text = String::from("time,pump,amps,cabin,spare\n");
    for second in 0..400 {
        let running = |at: i32| at / 100 % 2 == 1;
        let state = if running(second) { "running" } else { "idle" };
        let noise = f64::from(second * second % 17) / 500.0;
        let current = noise + if running(second - 2) { amps } else { 0.0 };
        let time = format!("2025-03-01 10:{:02}:{:02}", second / 60, second % 60);
        writeln!(text, "{time},{state},{current:.3},{:.3},", 21.0 - noise).unwrap();
    }
    text
}

fn sandbox() -> Sandbox {
    let truth = "command,channel,relation\non,amps,direct\non,cabin,direct\non,pump,possible\noff,pump,possible\n";
    Sandbox::with(&[
        ("run.csv", &pump(4.0)),
        ("weak.csv", &pump(1.0)),
        ("log.csv", COMMANDS),
        ("truth.csv", truth),
    ])
}

/// The first `columns` fields of each line.
fn leading(csv: &str, columns: usize) -> Vec<String> {
    csv.lines().map(|line| line.split(',').take(columns).collect::<Vec<_>>().join(",")).collect()
}

#[test]
fn transitions_are_printed_in_the_inputs_own_terms() {
    let lines = leading(&sandbox().stdout("transitions run.csv --format csv"), 5);
    assert_eq!(
        lines[..2],
        ["channel,frame,time,before,after", "pump,100,2025-03-01 10:01:40,idle,running"]
    );
    assert!(
        lines.len() == 7 && lines[4].starts_with("amps,102,2025-03-01 10:01:42,0.0"),
        "{lines:?}"
    );
}

#[test]
fn associate_prints_rules_and_scores_them() {
    let finished =
        sandbox().run("associate run.csv --commands log.csv --truth truth.csv --format csv");
    let expected = [
        "command,channel,firings,responses,lag",
        "off,pump,1,1,1.0",
        "off,amps,1,1,3.0",
        "on,pump,2,2,1.0",
        "on,amps,2,2,3.0",
    ];
    assert_eq!(leading(&finished.stdout, 5), expected);
    assert!(finished.stderr.contains("F1 0.500 (1 found, 1 missed, 1 false)"), "{finished:?}");
}

#[test]
fn the_published_methods_are_there_by_name() {
    let sandbox = sandbox();
    let overlap =
        sandbox.stdout("associate run.csv --commands log.csv --method overlap --format csv");
    assert_eq!(overlap, "command,channel,degree\noff,pump,6\noff,amps,4\non,pump,12\non,amps,8\n");
    // No command fires three times, so no pair is frequent.
    let mined =
        sandbox.stdout("associate run.csv --commands log.csv --method fp-growth --format csv");
    assert_eq!(mined, "command,channel,count,confidence\n");
}

#[test]
fn a_column_can_give_the_commands_or_lead_another() {
    let sandbox = sandbox();
    let rules = sandbox.stdout("associate run.csv --command-columns pump --format csv");
    assert_eq!(leading(&rules, 2), ["command,channel", "pump=idle,amps", "pump=running,amps"]);
    let leads = sandbox.stdout("associate run.csv --channel-pairs --format csv");
    assert_eq!(
        leading(&leads, 5),
        ["leader,follower,transitions,followed,lag", "pump,amps,3,3,2.0"]
    );
}

#[test]
fn check_exits_1_only_with_findings() {
    let sandbox = sandbox();
    sandbox.stdout("associate run.csv --commands log.csv --save model.json");
    let clean = sandbox.stdout("check run.csv --commands log.csv --model model.json --format csv");
    assert_eq!(leading(&clean, 4), ["time,channel,finding,command"]);
    let weak = sandbox.run("check weak.csv --commands log.csv --model model.json --format csv");
    assert_eq!(weak.code, Some(1));
    assert_eq!(leading(&weak.stdout, 4)[1], "2025-03-01 10:01:42,amps,wrong-size,on");
}

#[test]
fn bad_input_is_refused_by_name() {
    let sandbox = sandbox();
    let write = |name: &str, text: &str| std::fs::write(sandbox.path(name), text).unwrap();
    sandbox.stdout("associate run.csv --commands log.csv --save model.json");
    write("cut.json", &std::fs::read_to_string(sandbox.path("model.json")).unwrap()[..200]);
    write("renamed.csv", &pump(4.0).replace("amps", "current"));
    write("later.csv", &COMMANDS.replace("2025", "2026"));
    write("odd.csv", "command,channel,relation\non,amps,maybe\n");

    sandbox.refuses("associate run.csv", &["--commands"]);
    sandbox.refuses("associate none.csv --commands log.csv", &["none.csv"]);
    sandbox.refuses("associate run.csv --commands later.csv", &["later.csv", "2026"]);
    sandbox.refuses("associate run.csv --commands log.csv --truth odd.csv", &["line 2", "maybe"]);
    sandbox.refuses("associate run.csv --command-columns pmp", &["pmp"]);
    sandbox.refuses(
        "associate run.csv --commands log.csv --method overlap --save m.json",
        &["--save"],
    );
    sandbox.refuses("associate run.csv --commands log.csv --save log.csv", &["overwrite"]);
    sandbox.refuses("check run.csv --commands log.csv --model cut.json", &["cut.json"]);
    sandbox.refuses(
        "check renamed.csv --commands log.csv --model model.json",
        &["renamed.csv", "amps"],
    );
    sandbox.refuses("demo --out .", &["truth.csv", "--out"]);
}

#[test]
fn demo_scores_every_method_and_writes_files_that_associate_reads() {
    let sandbox = Sandbox::with(&[]);
    let rows = sandbox.rows("demo");
    let f1 = |row: usize| {
        (rows[row]["method"].as_str().unwrap(), rows[row]["f1"].as_f64().unwrap() >= 0.98)
    };
    assert_eq!([0, 1, 2].map(f1), [("fp-growth", false), ("overlap", true), ("response", true)]);
    let page = std::fs::read_to_string(sandbox.path("telemine-demo/report.html")).unwrap();
    assert_eq!(page.matches("Answers ").count(), 2 * 31, "a cell and a plot for each rule");
    let files = "telemine-demo/telemetry.csv --commands telemine-demo/commands.csv --truth telemine-demo/truth.csv";
    assert!(score(&sandbox, files) >= 0.98);
}

/// The F1 that `associate` notes.
fn score(sandbox: &Sandbox, arguments: &str) -> f64 {
    let finished = sandbox.run(&format!("associate {arguments}"));
    let (_, rest) = finished.stderr.split_once("F1 ").unwrap_or_else(|| panic!("{finished:?}"));
    rest[..5].parse().unwrap()
}

#[test]
#[ignore = "needs TELEMINE_DATA"]
fn real_recordings_give_their_rules() {
    for (name, least) in [("adapt", 0.93), ("lathe", 0.85)] {
        let files = format!(
            "@{name}/telemetry.csv --commands @{name}/commands.csv --truth @{name}/truth.csv"
        );
        let methods = ["response", "overlap", "fp-growth"];
        let scores =
            methods.map(|method| score(&Sandbox::with(&[]), &format!("{files} --method {method}")));
        println!("{name}: F1 {scores:?} by {methods:?}");
        assert!(scores[0] >= least);
    }
}

fn time_of(line: &str) -> f64 {
    line.split(',').next().unwrap().parse().unwrap()
}

/// Each ADAPT run's name and the time of its first fault.
fn adapt_runs() -> Vec<(String, f64)> {
    let faults = std::fs::read_to_string(shared_data("adapt/faults.csv")).unwrap();
    let run = |line: &str| (line.split(',').nth(1).unwrap().to_owned(), time_of(line));
    let mut runs: Vec<_> = faults.lines().skip(1).map(run).collect();
    runs.dedup_by(|later, first| later.0 == first.0);
    runs
}

/// The joined ADAPT runs, with only the rows whose time passes `keep`.
fn adapt_part(keep: impl Fn(f64) -> bool) -> Sandbox {
    let [telemetry, commands] = ["adapt/telemetry.csv", "adapt/commands.csv"].map(|name| {
        let text = std::fs::read_to_string(shared_data(name)).unwrap();
        let kept = text.lines().filter(|line| line.starts_with("time") || keep(time_of(line)));
        kept.collect::<Vec<_>>().join("\n")
    });
    Sandbox::with(&[("run.csv", &telemetry), ("log.csv", &commands)])
}

#[test]
#[ignore = "needs TELEMINE_DATA"]
fn one_adapt_run_is_enough() {
    let alone = |(_, fault): (String, f64)| {
        let sandbox = adapt_part(|time| (time - fault).abs() < 150.0);
        score(&sandbox, "run.csv --commands log.csv --truth @adapt/truth.csv")
    };
    let scores: Vec<f64> = adapt_runs().into_iter().map(alone).collect();
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    println!("ADAPT runs one at a time: F1 {scores:?}, mean {mean:.3}");
    assert!(scores.len() == 6 && mean >= 0.8);
}

#[test]
#[ignore = "needs TELEMINE_DATA"]
fn five_adapt_runs_find_the_fault_in_the_sixth() {
    let (mut flagged, mut early) = (0, 0);
    for (run, fault) in adapt_runs() {
        let sandbox = adapt_part(|time| (time - fault).abs() >= 150.0);
        sandbox.stdout("associate run.csv --commands log.csv --save model.json");
        let files =
            format!("@adapt/runs/{run}_telemetry.csv --commands @adapt/runs/{run}_commands.csv");
        let findings =
            sandbox.run(&format!("check {files} --model model.json --format csv")).stdout;
        let delays: Vec<f64> = findings.lines().skip(1).map(|line| time_of(line) - fault).collect();
        flagged += usize::from(delays.iter().any(|delay| (0.0..=5.0).contains(delay)));
        early += delays.iter().filter(|&&delay| delay < 0.0).count();
    }
    println!("ADAPT faults flagged within 5 s: {flagged} of 6; findings before them: {early}");
    assert!(flagged >= 5 && early <= 12);
}
