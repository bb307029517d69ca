//! The rules commands.

use crate::sandbox::Sandbox;

const FAULTS: &str = "1 2 6\n1 2 6\n1 6\n1 6\n2\n3\n";
const OUTAGES: &str = "region,month,cause\nnorth,1,ice\nnorth,2,ice\nnorth,2,ice\nnorth,7,storm\n\
                       south,7,storm\nsouth,8,storm\nsouth,1,attack\nnorth,1,\n";
const SEASONS: &str = "--level month:season:winter=12,1,2;summer=6,7,8";

fn sandbox() -> Sandbox {
    Sandbox::with(&[("faults.dat", FAULTS), ("outages.csv", OUTAGES), ("new.dat", "6 1\n1\n3\n")])
}

/// The first `columns` of each CSV row, without the header.
fn leading(csv: &str, columns: usize) -> Vec<String> {
    csv.lines()
        .skip(1)
        .map(|line| line.split(',').take(columns).collect::<Vec<_>>().join(","))
        .collect()
}

#[test]
fn the_default_is_short_and_says_what_it_left_out() {
    let finished =
        sandbox().run("rules faults.dat --min-count 2 --min-confidence 0.6 --format csv");
    let header = "antecedent,consequent,count,support,confidence,lift,cosine,score\n";
    assert!(finished.stdout.starts_with(header), "{finished:?}");
    assert_eq!(leading(&finished.stdout, 3), ["1,6,4"]);
    for words in ["kept 1 of 7", "3 no better", "2 adding too little", "1 restating", "weights"] {
        assert!(finished.stderr.contains(words), "{finished:?}");
    }
}

#[test]
fn all_and_count_prune_nothing() {
    let (sandbox, rules) = (sandbox(), "rules faults.dat --min-count 2 --min-confidence 0.5");
    assert_eq!(sandbox.stdout(&format!("{rules} --count")), "12\n");
    assert_eq!(sandbox.stdout(&format!("{rules} --count --max-consequent 1")), "9\n");
    assert_eq!(sandbox.stdout(&format!("{rules} --count --kind closed")), "8\n");
    let rows = sandbox.rows(&format!("{rules} --all"));
    let scores: Vec<f64> = rows.iter().map(|row| row["score"].as_f64().unwrap()).collect();
    assert!(scores.len() == 12 && scores.is_sorted_by(|better, worse| better >= worse));
    assert_eq!(sandbox.rows(&format!("{rules} --all --top 3")), rows[..3]);
}

#[test]
fn constraints_measures_and_other_rankings() {
    let (sandbox, rules) = (sandbox(), "rules faults.dat --min-count 2 --min-confidence 0.6 --all");
    let csv =
        |options: &str| leading(&sandbox.stdout(&format!("{rules} {options} --format csv")), 2);
    assert_eq!(csv("--consequent 6 --rank-by confidence"), ["1,6", "1 2,6", "2,6"]);
    assert_eq!(csv("--consequent 6 --min-improvement 0.1"), ["1,6"]);
    assert_eq!(csv("--antecedent-with 2 --consequent-without 1 --threshold lift=1.2"), ["1 2,6"]);
    assert_eq!(csv("--significance 0.1 --correction none"), ["1,6", "6,1"]);
    assert!(csv("--significance 0.1").is_empty());
    assert_eq!(csv("--centrality degree --top 2"), ["1,6", "6,1"]);
    assert_eq!(sandbox.rows(&format!("{rules} --measures conviction"))[0]["conviction"], "inf");
}

#[test]
fn saved_rules_apply_to_new_baskets() {
    let sandbox = sandbox();
    sandbox.stdout("rules faults.dat --min-count 3 --consequent 6 --save r.json --network r.dot");
    assert!(std::fs::read_to_string(sandbox.path("r.dot")).unwrap().contains("n0 -> n1"));
    let show = |what: &str| {
        sandbox.stdout(&format!("apply new.dat --model r.json --show {what} --format csv"))
    };
    let scores = &sandbox.rows("apply new.dat --model r.json")[0];
    assert_eq!([&scores["confidence"], &scores["saved_confidence"]], [0.5, 1.0]);
    assert_eq!(leading(&show("supporting"), 3), ["1,1,6"]);
    assert_eq!(leading(&show("violating"), 3), ["2,1,6"]);
    assert_eq!(leading(&show("recommendations"), 4), ["2,6,1.0,1"]);
    sandbox.refuses("apply new.dat --model faults.dat", &["faults.dat", "--save"]);
}

#[test]
fn the_cube_rolls_up_slices_and_sums() {
    let csv = |options: &str| sandbox().stdout(&format!("cube outages.csv {options} --format csv"));
    assert_eq!(csv("--dimensions cause"), "cause,count\nattack,1\nice,3\nstorm,3\n,1\n");
    assert_eq!(
        csv(&format!(
            "--dimensions region,month {SEASONS} --roll-up season --slice region=south --sums"
        )),
        "region,season,count\nsouth,winter,1\nsouth,summer,2\nsouth,SUM,3\n\
         SUM,winter,1\nSUM,summer,2\nSUM,SUM,3\n"
    );
}

#[test]
fn a_cube_gives_the_rules_of_its_table() {
    let (sandbox, rules) =
        (sandbox(), "rules outages.csv --dimensions region,month,cause --min-count 2");
    let found = sandbox.stdout(&format!("{rules} {SEASONS} --all --format csv"));
    // The fourth northern winter outage has no known cause, so it is no counterexample.
    assert!(
        found.contains("region=north season=winter,cause=ice,3,0.42857142857142855,1.0,"),
        "{found}"
    );
    assert!(!found.lines().any(|line| line.contains("month=") && line.contains("season=")));

    let sorted = |arguments: &str| {
        let rows = sandbox.rows(arguments).into_iter();
        let line = |mut row: std::collections::BTreeMap<String, serde_json::Value>| {
            row.remove("score");
            for side in ["antecedent", "consequent"] {
                row.get_mut(side).unwrap().as_array_mut().unwrap().sort_by_key(ToString::to_string);
            }
            format!("{row:?}")
        };
        rows.map(line).collect::<std::collections::BTreeSet<_>>()
    };
    let plain = sorted("rules outages.csv --text month --min-count 2 --all");
    assert!(plain.len() > 5);
    assert_eq!(sorted(&format!("{rules} --all")), plain);
}

#[test]
fn bad_options_name_the_value() {
    let (sandbox, rules) = (sandbox(), "rules faults.dat --min-count 2");
    sandbox.refuses(&format!("{rules} --min-confidence 80"), &["80", "fraction"]);
    sandbox.refuses("rules faults.dat --min-support 30", &["30"]);
    sandbox.refuses(&format!("{rules} --consequent 9"), &["\"9\""]);
    sandbox.refuses(&format!("{rules} --max-consequent 0"), &["at most 0"]);
    sandbox.refuses(&format!("{rules} --rank-by luft"), &["luft", "lift"]);
    sandbox.refuses("rules absent.dat --min-count 2", &["absent.dat"]);
    sandbox.refuses("cube outages.csv", &["--dimensions"]);
    sandbox.refuses("cube outages.csv --dimensions year", &["year", "region, month, cause"]);
    sandbox.refuses("cube outages.csv --dimensions month --level month:half:a=1,2", &["7, 8"]);
    sandbox.refuses("cube outages.csv --dimensions cause --sums=ice", &["--sums=NAME"]);
}

#[test]
fn the_manual_states_every_measure_as_the_code_does() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/measures.md");
    let manual = std::fs::read_to_string(path).unwrap();
    for row in sandbox().rows("measures") {
        let [name, formula, range, edges] =
            ["measure", "formula", "range", "edges"].map(|column| row[column].as_str().unwrap());
        let stated =
            |line: &str| [name, formula, range, edges].iter().all(|part| line.contains(part));
        assert!(manual.lines().any(stated), "{name}");
    }
}

#[test]
#[ignore = "needs TELEMINE_DATA"]
fn chess_has_the_known_number_of_rules() {
    let (sandbox, rules) =
        (sandbox(), "rules @fimi/chess.dat --min-count 2400 --min-confidence 0.8");
    assert_eq!(sandbox.stdout(&format!("{rules} --count")), "2152419\n");
    let listed = sandbox.stdout(&format!("{rules} --max-consequent 1 --all --format csv"));
    assert_eq!(listed.lines().count(), 1 + 123_435);
}
