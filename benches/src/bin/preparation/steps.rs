//! Each preparation step, on made-up data of a given size.

use std::fmt::Write;
use std::hint::black_box;
use std::rc::Rc;

use telemine::telemetry_prep::align::{Resampler, merge};
use telemine::telemetry_prep::baskets::Itemiser;
use telemine::telemetry_prep::clean::{Fill, PaperSpikes, Spikes};
use telemine::telemetry_prep::discretise::{Clusters, Discretiser, EqualFrequency, EqualWidth};
use telemine::telemetry_prep::events::{EventLog, Grouping, Period};
use telemine::telemetry_prep::read::{EventColumns, Reader, Source};
use telemine::telemetry_prep::select::Selector;
use telemine::telemetry_prep::{Recording, TimeNotation};

pub(crate) type Step = (&'static str, Box<dyn Fn()>);

/// A number from 0 to 1 that looks random.
fn scatter(row: usize, column: usize) -> f64 {
    let mixed = (row as u64 * 31 + column as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 11) as f64 / 2_f64.powi(53)
}

fn text(header: &str, rows: usize, line: impl Fn(usize) -> String) -> Source {
    let mut text = format!("{header}\n");
    (0..rows).for_each(|row| writeln!(text, "{}", line(row)).unwrap());
    Source::bytes("made up", text)
}

fn step<I: 'static, T>(
    name: &'static str,
    input: &Rc<I>,
    work: impl Fn(&I) -> T + 'static,
) -> Step {
    let input = input.clone();
    (name, Box::new(move || drop(black_box(work(&input)))))
}

fn recording(source: &Source) -> Recording {
    Reader::default().recording(source.clone()).unwrap().into_inner()
}

fn events(source: &Source) -> EventLog {
    Reader::default()
        .events(source.clone(), &EventColumns::default(), EventLog::default())
        .unwrap()
        .into_inner()
}

pub(crate) fn steps(rows: usize) -> Vec<Step> {
    let date = |row: usize| TimeNotation::calendar().format(1.7e9 + 60.0 * row as f64);
    let cell = |row, column| {
        if scatter(row, column + 9) < 0.01 {
            String::new()
        } else {
            format!("{:.6}", scatter(row, column))
        }
    };
    let cells = |row| (0..4).map(|column| cell(row, column)).collect::<Vec<_>>().join(",");
    let pick = |row, column, choices: usize| (scatter(row, column) * choices as f64) as usize;
    let wide = Rc::new(text("time,a,b,c,d", rows, |row| format!("{row},{}", cells(row))));
    let shuffled = Rc::new(text("time,a,b,c,d", rows, |row| {
        format!("{},{}", date(pick(row, 7, rows)), cells(row))
    }));
    let long = Rc::new(text("tag,time,value", rows, |row| {
        format!("tag{},{},{}", row % 8, row / 8, cell(row, 0))
    }));
    let kind = |row| {
        if row % 20 == 0 { "maintenance".into() } else { format!("fault{}", pick(row, 1, 50)) }
    };
    let faults = Rc::new(text("time,asset,fault", rows, |row| {
        format!("{},unit{},{}", date(row), pick(row, 0, 20), kind(row))
    }));
    let lists = Rc::new(text("item0", rows, |row| {
        (0..=row % 5).map(|at| format!("part{}", pick(row, at, 500))).collect::<Vec<_>>().join(",")
    }));

    let (frames, log) = (Rc::new(recording(&wide)), Rc::new(events(&faults)));
    let pair = Rc::new([recording(&wide), recording(&long)]);
    let table = Rc::new(recording(&wide).into_table());
    let values = Rc::new(frames.channels()[0].values().to_vec());
    vec![
        step("read wide", &wide, recording),
        step("read dated, shuffled", &shuffled, recording),
        step("read long", &long, recording),
        step("read fault log", &faults, events),
        step("read basket lists", &lists, |lists| {
            Reader::default().baskets(lists.clone()).unwrap()
        }),
        step("merge", &pair, |pair| merge(pair).unwrap()),
        step("resample", &frames, |frames| Resampler::new(2.5).unwrap().resample(frames).unwrap()),
        step("sample", &table, |table| table.sample(table.row_count() / 2, 1)),
        step("interpolate", &values, |values| Fill::interpolate().apply(&mut values.clone())),
        step("robust spikes", &values, |values| Spikes::default().find(values)),
        step("paper's spikes", &values, |values| PaperSpikes::default().find(values)),
        step("select", &table, |table| Selector::default().review(table)),
        step("equal width", &values, |values| EqualWidth::new(5).unwrap().fit(values)),
        step("equal frequency", &values, |values| EqualFrequency::default().fit(values)),
        step("clusters", &values, |values| Clusters::new(5).unwrap().fit(values)),
        step("table to baskets", &table, |table| {
            Itemiser::default().fit(table).unwrap().apply(table).unwrap()
        }),
        step("cycles", &log, |log| Grouping::cycles().apply(log).unwrap()),
        step("days", &log, |log| Grouping::calendar(Period::Day).apply(log).unwrap()),
        step("sliding windows", &log, |log| {
            Grouping::windows(86_400.0, 21_600.0).unwrap().apply(log).unwrap()
        }),
        step("quiet gaps", &log, |log| Grouping::quiet_gap(3600.0).unwrap().apply(log).unwrap()),
    ]
}
