//! `itemsets`.

use std::io::Read;
use std::process::Stdio;

use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let flood = (0..40).map(|item| format!("{item} ")).collect::<String>() + "\n";
    Sandbox::with(&[
        ("b.dat", "1 5 9\n1 5 9\n1 5\n\n"),
        ("flood.dat", &flood.repeat(2)),
        ("old.txt", "old"),
    ])
}

#[test]
fn every_miner_and_format_gives_the_same_itemsets() {
    let sandbox = sandbox();
    for miner in ["auto", "fptree", "apriori", "depth-first"] {
        let run = |rest: &str| sandbox.stdout(&format!("itemsets b.dat --miner {miner} {rest}"));
        assert_eq!(run("--min-support 0.5 --count"), "7\n");
        assert_eq!(
            run("--min-count 2 --kind maximal --format csv"),
            "items,count,support\n1 5 9,2,0.5\n"
        );
        assert_eq!(run("--min-count 4 --format csv"), "items,count,support\n");
        assert_eq!(run("--top 3 --format fimi"), "1 (3)\n5 (3)\n1 5 (3)\n");
        assert_eq!(
            run("--top 1 --require 9 --exclude 1 --min-len 2"),
            "items  count  support\n5 9        2      0.5\n"
        );
    }
    assert_eq!(
        sandbox.rows("itemsets b.dat --top 1 --min-len 2")[0]["items"],
        serde_json::json!(["1", "5"])
    );
}

#[test]
fn shards_add_up() {
    let sandbox = sandbox();
    let count =
        |part| sandbox.stdout(&format!("itemsets b.dat --min-count 1 --count --shard {part}/3"));
    assert_eq!((1..=3).map(|part| count(part).trim().parse::<u32>().unwrap()).sum::<u32>(), 7);
}

#[test]
fn bad_input_is_named_and_leaves_the_output_whole() {
    let sandbox = sandbox();
    sandbox.refuses("itemsets none.dat --min-count 1", &["none.dat"]);
    sandbox.refuses("itemsets b.dat", &["--min-support"]);
    sandbox.refuses("itemsets b.dat --min-support 0", &["support 0", "0.05"]);
    sandbox.refuses("itemsets b.dat --min-support 30", &["support 30", "0.05"]);
    sandbox.refuses("itemsets b.dat --min-count 1 --shard 3/2", &["3/2"]);
    sandbox.refuses(
        "itemsets b.dat --min-count 1 --miner fptree --require 7 --output old.txt",
        &["\"7\""],
    );
    assert_eq!(std::fs::read_to_string(sandbox.path("old.txt")).unwrap(), "old");
}

#[test]
fn a_limit_says_that_it_cut_the_list() {
    let finished = sandbox().run("itemsets flood.dat --min-count 2 --limit 5 --format fimi");
    assert_eq!(finished.stdout.lines().count(), 5);
    assert!(finished.stderr.contains("--limit"));
}

#[test]
fn a_closed_pipe_ends_the_search_quietly() {
    let sandbox = sandbox();
    for format in ["fimi", "csv", "json", "table"] {
        let mut command = sandbox
            .command(&format!("itemsets flood.dat --min-count 2 --miner fptree --format {format}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn an_explosive_query_is_refused_and_leaves_the_output_whole() {
    let sandbox = sandbox();
    let lacking =
        |gap| (0..50).filter(|&item| item != gap).map(|item| format!("{item} ")).collect();
    let rows: Vec<String> = (0..50).map(lacking).collect();
    std::fs::write(sandbox.path("gaps.dat"), rows.join("\n")).unwrap();
    for query in [
        "itemsets flood.dat --min-count 2",
        "itemsets gaps.dat --min-count 1 --kind closed --count",
        "rules flood.dat --min-count 2",
        "rules gaps.dat --min-count 1 --kind closed",
    ] {
        sandbox.refuses(&format!("{query} --output old.txt"), &["support", "--no-ceiling"]);
        assert_eq!(std::fs::read_to_string(sandbox.path("old.txt")).unwrap(), "old");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_that_leaves_no_draft() {
    let sandbox = sandbox();
    let capped =
        "ulimit -v 400000; exec \"$0\" itemsets flood.dat --top 9000000 --threads 1 -o old.txt";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", capped, env!("CARGO_BIN_EXE_telemine")]).current_dir(sandbox.path(""));
    let finished = shell.output().unwrap();
    assert_eq!(finished.status.code(), Some(2), "{finished:?}");
    assert!(String::from_utf8(finished.stderr).unwrap().contains("out of memory"));
    assert_eq!(std::fs::read_to_string(sandbox.path("old.txt")).unwrap(), "old");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 3);
}
