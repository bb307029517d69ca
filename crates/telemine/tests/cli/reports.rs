//! Reports, through the binary and through the library.

use std::fmt::Write;

use telemine::report::{AssociationPlots, ColumnPlots, Plot, Report, TransitionPlots};
use telemine::telemetry_prep::{Column, Table, TimeNotation};
use telemine::transfer_detect::sim::{Engine, Simulator};
use telemine::transition_assoc::{Associator, Channel, Clock, CommandLog, Recording};

use crate::sandbox::Sandbox;

const SCRIPT: &str = "<script>$x$&'";
const CHINESE: &str = "母线电压";

/// The pieces of text in some markup, which must be well formed, and run or load nothing.
fn texts(markup: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(markup).unwrap();
    for node in document.descendants() {
        assert!(!["script", "img", "image", "link", "use"].contains(&node.tag_name().name()));
        for attribute in node.attributes().filter(|own| own.name() != "aria-label") {
            let value = attribute.value();
            assert!(attribute.name() != "href" || value.starts_with('#'));
            assert!(!value.contains("NaN") && !value.contains("inf"), "{attribute:?}");
        }
    }
    let texts = document.descendants().filter(|node| node.is_text());
    texts.filter_map(|node| node.text().map(String::from)).collect()
}

/// Runs a command with a report, and checks that each of `words` is text on the page.
#[track_caller]
fn assert_shows(sandbox: &Sandbox, arguments: &str, words: &[&str]) {
    let run = sandbox.run(&format!("{arguments} --report page.html"));
    assert!(matches!(run.code, Some(0 | 1)), "{run:?}");
    assert_eq!(run.stdout, sandbox.run(arguments).stdout);
    let page = std::fs::read_to_string(sandbox.path("page.html")).unwrap();
    assert!(!page.contains("://") && !page.contains("<script"));
    let texts = texts(&page[page.find("<body>").unwrap()..page.find("</html>").unwrap()]);
    for word in words {
        assert!(texts.iter().any(|text| text.contains(word)), "no {word:?} in {texts:?}");
    }
}

/// Twenty minutes at 1 Hz, in which `开` steps the first channel up by `size` every 100 s.
fn run(size: f64) -> String {
    let mut text = format!("time,{SCRIPT},{CHINESE}\n");
    for second in 0..1200 {
        let (noise, steps) =
            (f64::from(second * second % 17) * 0.002, f64::from((second + 48) / 100));
        let (minute, second) = (second / 60, second % 60);
        let _ = writeln!(
            text,
            "31.01.2025 14:{minute:02}:{second:02},{},{noise}",
            size * steps + noise
        );
    }
    text
}

#[test]
fn a_run_is_drawn_in_its_own_names_and_times() {
    let fired =
        (50..1200).step_by(100).map(|s| format!("31.01.2025 14:{:02}:{:02},开\n", s / 60, s % 60));
    let log = format!("time,command\n{}", fired.collect::<String>());
    let sandbox = Sandbox::with(&[
        ("a.csv", &run(4.0)),
        ("b.csv", &run(9.0)),
        ("still.csv", &run(0.0)),
        ("log.csv", &log),
    ]);
    let (rule, tick) = (&*format!("开 → {SCRIPT}"), "31.01.2025 14:10:00");
    let associate = "associate a.csv --commands log.csv";
    assert_shows(
        &sandbox,
        &format!("{associate} --save m.json"),
        &[rule, CHINESE, tick, "12 of 12"],
    );
    assert_shows(&sandbox, &format!("{associate} --method overlap"), &[rule, "response"]);
    assert_shows(&sandbox, &format!("{associate} --method fp-growth"), &[rule, "confidence 0.25"]);
    assert_shows(&sandbox, &format!("{associate} --channel-pairs"), &["nothing to show"]);
    assert_shows(&sandbox, "associate still.csv --commands log.csv", &["No command was found"]);
    let finding = format!("{SCRIPT}: wrong-size at 31.01.2025 14:00:52");
    assert_shows(&sandbox, "check b.csv --commands log.csv --model m.json", &[&finding, tick]);
    assert_shows(&sandbox, "check a.csv --commands log.csv --model m.json", &["There are none"]);
    assert_shows(&sandbox, "transitions a.csv", &[SCRIPT, CHINESE, tick]);
    assert_shows(&sandbox, "inspect a.csv", &[SCRIPT, "1,200 values", tick]);
}

#[test]
fn rules_come_with_their_weights_scatter_and_network() {
    let baskets = format!("{SCRIPT},跳闸\nice,{SCRIPT},跳闸\nice,wind\nwind,跳闸\nice,wind\n");
    let table = format!("region,cause\n北,{SCRIPT}\n北,ice\n南,ice\n");
    let sandbox = Sandbox::with(&[("b.csv", &baskets), ("t.csv", &table)]);
    let (rules, edge) =
        ("rules b.csv --min-count 2 --min-confidence 0.6", &*format!("{SCRIPT} → 跳闸: 1"));
    let plots = ["What the score is made of", "Confidence against support", "weight 0.", edge];
    assert_shows(&sandbox, &format!("{rules} --all --save m.json"), &plots);
    assert_shows(&sandbox, &format!("{rules} --centrality degree"), &["centrality", edge]);
    assert_shows(&sandbox, "rules b.csv --min-count 5", &["There are no rules"]);
    assert_shows(&sandbox, "apply b.csv --model m.json", &["saved confidence", edge]);
    assert_shows(
        &sandbox,
        "apply t.csv --dimensions region --model m.json",
        &["no rules to place"],
    );
    assert_shows(&sandbox, "itemsets b.csv --min-count 2", &[SCRIPT, "0.6"]);
    assert_shows(&sandbox, "cube t.csv --dimensions region,cause", &["北, ice: 1", SCRIPT]);
    assert_shows(&sandbox, "transactions table t.csv", &["region=北", "0.667"]);
}

#[test]
fn curves_are_drawn_against_the_band_with_labels_or_a_saved_model() {
    let (mut curves, mut labels) =
        (format!("run,time,{SCRIPT}\n"), "run,domain,label\n".to_owned());
    let mut simulator = Simulator::new(1);
    for (name, engine) in [("old", Engine::Mature), ("新", Engine::New)] {
        let domain = simulator.domain(engine, 12, 12);
        for (at, (run, label)) in domain.runs().iter().zip(domain.labels()).enumerate() {
            let label = if name == "新" && at % 3 == 0 { "" } else { label.name() };
            let _ = writeln!(labels, "{name}{at},{name},{label}");
            for (time, value) in run.curves()[0].times().iter().zip(run.curves()[0].values()) {
                let _ = writeln!(curves, "{name}{at},{time:.2},{value}");
            }
        }
    }
    let sandbox = Sandbox::with(&[("c.csv", &curves), ("l.csv", &labels)]);
    let (task, band) =
        ("c.csv --labels l.csv --target 新", &*format!("{SCRIPT} against the normal band"));
    let detect = format!("detect {task} --save m.json");
    assert_shows(&sandbox, &detect, &[band, "importance in 新", ": abnormal, score"]);
    assert_shows(&sandbox, "detect c.csv --model m.json", &[band, "What the alarms rest on"]);
    let evaluate = format!("evaluate {task} --labelled 8 --repeats 2 --method envelope,knn-target");
    assert_shows(&sandbox, &evaluate, &["Alarm rates by method", "knn-target", band]);
}

#[test]
fn what_xml_forbids_is_replaced_and_the_rest_is_kept() {
    let name = "a\u{0}\u{1b}\u{ffff}\u{202e}\"]]></svg>&amp;";
    let shown = "a\u{fffd}\u{fffd}\u{fffd}\u{fffd}\"]]></svg>&amp;".to_owned();
    let plot = Plot::bars(name, [name], [(name, [1.0])]).with_caption(name);
    assert_eq!(texts(&plot.to_svg()).iter().filter(|text| **text == shown).count(), 4);
    let page = Report::new(name).with_fact(name, name).with_table(&[name], [[name]]).to_html();
    assert!(!page.contains(['\u{0}', '\u{1b}']) && !page.contains("</svg>"));
}

/// The least and the greatest height that the longest path of a plot reaches.
fn reach(plot: &Plot) -> (f64, f64) {
    let svg = plot.to_svg();
    let data = svg.split(" d=\"").skip(1).filter_map(|rest| rest.split('"').next());
    let data = data.max_by_key(|data| data.len()).unwrap();
    let (mut y, mut reach) = (0.0, (f64::MAX, f64::MIN));
    let steps = data.split(char::is_alphabetic).skip(1);
    for (command, numbers) in data.matches(char::is_alphabetic).zip(steps) {
        let last: f64 = numbers.rsplit(' ').next().unwrap().parse().unwrap();
        y = match command {
            "M" => last,
            "h" => y,
            _ => y + last,
        };
        reach = (reach.0.min(y), reach.1.max(y));
    }
    reach
}

#[test]
fn one_frame_in_a_million_reaches_the_top_of_its_lane() {
    let mut values: Vec<f64> = (0..1_000_000u64).map(|n| (n * n % 101) as f64).collect();
    (values[123_457], values[765_431]) = (1e4, -1e4);
    let clock = Clock::regular(values.len(), 0.001).unwrap();
    let recording = Recording::new(clock, vec![Channel::new("spiky", values)]).unwrap();
    let plot = TransitionPlots::new(&recording, &[Vec::new()]).channels(["spiky"]).unwrap();
    let (top, bottom) = reach(&plot);
    // A lane has 38 pixels between its extremes, and the noise takes up a fifth of one.
    assert!((bottom - top - 38.0).abs() < 0.3, "{top} to {bottom}");
    assert!(plot.to_svg().len() < 30_000);
}

#[test]
fn thousands_of_channels_give_a_small_page_that_says_what_it_leaves_out() {
    let relay = |n: usize| {
        Channel::new(format!("relay {n}"), (0..200).map(|f| f64::from(f > 100)).collect())
    };
    let recording =
        Recording::new(Clock::regular(200, 1.0).unwrap(), (0..2500).map(relay).collect()).unwrap();
    let log = CommandLog::new([(100.0, "on")]).unwrap();
    let found = Associator::default().associate(&recording, &log).unwrap();
    let page = AssociationPlots::new(&recording, &log, &found).report().to_html();
    for words in ["150 of 2,500 channels", "150 of 2,500 rules", "500 of 2,500 rows"] {
        assert!(page.contains(words), "no {words:?}");
    }
    assert!(page.len() < 1_500_000, "{}", page.len());
}

#[test]
fn any_numbers_can_be_drawn() {
    let odd = [
        0.0,
        -0.0,
        5e-324,
        1e-300,
        1.0,
        1.0 + f64::EPSILON,
        1e15,
        f64::MAX,
        f64::MIN,
        f64::NAN,
        f64::INFINITY,
    ];
    for (a, b) in odd.iter().flat_map(|&a| odd.map(|b| (a, b))) {
        let mut plots = vec![
            Plot::bars("", ["", ""], [("", [a, b])]),
            Plot::matrix("", "", [("", "a", a), ("", "b", b)]),
        ];
        for notation in [TimeNotation::SECONDS, TimeNotation::calendar()] {
            let columns = vec![
                Column::from_times("t", vec![a, b], notation),
                Column::from_numbers("x", vec![b, a]),
            ];
            plots.extend(ColumnPlots::new(&Table::new(columns).unwrap()).report().plots().cloned());
        }
        assert!(plots.iter().all(|plot| !texts(&plot.to_svg()).is_empty()));
    }
}
