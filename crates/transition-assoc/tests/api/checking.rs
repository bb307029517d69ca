use std::assert_matches;

use proptest::prelude::*;
use transition_assoc::{
    AssocError, Associator, Channel, Checker, Clock, CommandLog, Finding, FindingKind, Recording,
    ResponseModel,
};

use crate::detection::{awkward_values, seeded};
use crate::signals::{log, noise, recording, stepped, toggles, uneven};

const FRAMES: usize = 20_000;

fn firings() -> Vec<usize> {
    uneven(500, 1500, 12)
}

fn healthy(seed: u64) -> Vec<f64> {
    stepped(noise(FRAMES, seed), toggles(&firings(), 5, 40.0))
}

fn run(amps: Vec<f64>) -> Recording {
    recording([("amps", amps), ("relay", stepped(vec![0.0; FRAMES], toggles(&firings(), 1, 1.0)))])
}

fn model() -> ResponseModel {
    Associator::default().associate(&run(healthy(1)), &log(&[("go", &firings())])).unwrap().model()
}

fn changed(frames: std::ops::Range<usize>, change: impl Fn(usize, f64) -> f64) -> Vec<f64> {
    let mut values = healthy(2);
    frames.for_each(|frame| values[frame] = change(frame, values[frame]));
    values
}

/// Each kind of fault, with the first and last frame at which it may be reported.
fn faults() -> Vec<(FindingKind, usize, usize, Vec<f64>)> {
    let due = firings()[4] + 5;
    let (quiet, extra) = (due + 200, noise(FRAMES, 3));
    vec![
        (FindingKind::Missing, due, due, stepped(healthy(2), [(due, -40.0)])),
        (FindingKind::Late, due, due, stepped(healthy(2), [(due, -40.0), (due + 30, 40.0)])),
        (FindingKind::WrongSize, due, due, stepped(healthy(2), [(due, -20.0)])),
        (FindingKind::Uncommanded, quiet, quiet, stepped(healthy(2), [(quiet, 10.0)])),
        (
            FindingKind::Drift,
            quiet - 10,
            quiet + 10,
            changed(quiet..FRAMES, |i, x| x + 0.3 * (i - quiet).min(500) as f64),
        ),
        (
            FindingKind::Drift,
            quiet,
            quiet + 4000,
            changed(quiet..FRAMES, |i, x| x + 0.005 * (i - quiet) as f64),
        ),
        (
            FindingKind::Noise,
            quiet,
            quiet + 2,
            changed(quiet..quiet + 500, |i, x| x + 20.0 * extra[i]),
        ),
        (
            FindingKind::Noise,
            quiet - 16,
            quiet + 128,
            changed(quiet..quiet + 500, |i, x| x + 2.5 * extra[i]),
        ),
        (FindingKind::Noise, quiet, quiet, changed(quiet..quiet + 500, |_, _| 40.0)),
        (FindingKind::Dropout, quiet, quiet, changed(quiet..quiet + 500, |_, _| f64::NAN)),
    ]
}

#[test]
fn a_channel_that_never_rests_is_judged_by_its_largest_moves() {
    // An axis makes a small move every 40 frames or so, and a rapid traverse now and then.
    let axis = |seed: u64, crash: f64| {
        let small =
            uneven(50, 40, 490).into_iter().zip(noise(490, seed)).map(|(at, z)| (at, 30.0 * z));
        let large = toggles(&uneven(300 + seed as usize, 2000, 9), 0, 900.0);
        let steps = small.chain(large).chain([(10_011, crash)]);
        recording([("axis", stepped(noise(FRAMES, seed + 9), steps))])
    };
    let none = CommandLog::default();
    let model = Associator::default().associate(&axis(1, 0.0), &none).unwrap().model();
    assert_eq!(model.check(&axis(2, 0.0), &none).unwrap(), []);
    let findings = model.check(&axis(2, 3000.0), &none).unwrap();
    assert_eq!(findings.iter().map(Finding::time).collect::<Vec<_>>(), [10_011.0]);
}

#[test]
fn a_healthy_run_has_no_findings() {
    let model = model();
    for seed in 2..8 {
        assert_eq!(model.check(&run(healthy(seed)), &log(&[("go", &firings())])).unwrap(), []);
    }
}

#[test]
fn each_fault_is_one_finding_of_its_kind() {
    let model = model();
    for (kind, first, last, values) in faults() {
        let findings = model.check(&run(values), &log(&[("go", &firings())])).unwrap();
        let [finding] = &findings[..] else { panic!("{kind}: {findings:#?}") };
        assert_eq!((finding.kind(), finding.channel()), (kind, Some("amps")), "{finding:?}");
        assert!((first as f64..=last as f64).contains(&finding.time()), "{first}: {finding:?}");
    }
}

#[test]
fn a_discrete_channel_with_no_values_does_not_pass() {
    let blank = recording([("amps", healthy(2)), ("relay", vec![f64::NAN; FRAMES])]);
    let findings = model().check(&blank, &log(&[("go", &firings())])).unwrap();
    let [finding] = &findings[..] else { panic!("{findings:#?}") };
    assert_eq!((finding.kind(), finding.channel()), (FindingKind::Dropout, Some("relay")));
}

#[test]
fn what_follows_an_unknown_command_folds_into_it() {
    let values = stepped(healthy(2), [(1403, 25.0), (19_000, 25.0)]);
    let findings =
        model().check(&run(values), &log(&[("go", &firings()), ("new", &[1400])])).unwrap();
    let found: Vec<_> = findings
        .iter()
        .map(|finding| (finding.kind(), finding.time(), finding.moved().len()))
        .collect();
    assert_eq!(
        found,
        [(FindingKind::UnknownCommand, 1400.0, 1), (FindingKind::Uncommanded, 19_000.0, 0)]
    );
}

#[test]
fn states_are_matched_by_name_and_a_closed_relay_need_not_close_again() {
    let states = |sequence: &[&str]| {
        let values = sequence.iter().flat_map(|&state| [Some(state); 100]);
        let channel = Channel::from_states("relay", values);
        Recording::new(Clock::regular(100 * sequence.len(), 1.0).unwrap(), vec![channel]).unwrap()
    };
    let taught = log(&[("close", &[99, 299, 499]), ("open", &[199, 399, 599])]);
    let cycles = states(&["open", "shut", "open", "shut", "open", "shut", "open"]);
    let model = Associator::default().associate(&cycles, &taught).unwrap().model();
    let findings = model
        .check(&states(&["open", "shut", "shut", "ajar"]), &log(&[("close", &[99, 199])]))
        .unwrap();
    assert_eq!(findings.iter().map(Finding::time).collect::<Vec<_>>(), [300.0]);
}

fn in_chunks(
    model: &ResponseModel,
    whole: &Recording,
    commands: &CommandLog,
    size: usize,
) -> Vec<Finding> {
    let (mut checker, mut findings) = (Checker::new(model), Vec::new());
    for start in (0..whole.frame_count()).step_by(size) {
        let frames = start..(start + size).min(whole.frame_count());
        let part = |channel: &Channel| {
            Channel::new(channel.name(), channel.values()[frames.clone()].into())
        };
        let clock = Clock::new(whole.times()[frames.clone()].into()).unwrap();
        let chunk = Recording::new(clock, whole.channels().iter().map(part).collect()).unwrap();
        let fired =
            CommandLog::new(commands.iter().filter(|firing| frames.contains(&(firing.0 as usize))));
        findings.extend(checker.push(&chunk, &fired.unwrap()).unwrap());
    }
    findings.extend(checker.finish());
    let key = |finding: &Finding| {
        (
            finding.time().to_bits(),
            finding.channel().map(str::to_owned),
            finding.command().map(str::to_owned),
            finding.kind(),
        )
    };
    findings.sort_by_key(key);
    findings
}

#[test]
fn chunks_of_any_size_give_the_same_findings() {
    let (model, commands) = (model(), log(&[("go", &firings()), ("new", &[1400])]));
    for ((.., values), size) in faults().into_iter().zip([7, 127, 1000, 256].into_iter().cycle()) {
        let whole = run(stepped(values, [(1403, 25.0)]));
        assert_eq!(
            in_chunks(&model, &whole, &commands, size),
            model.check(&whole, &commands).unwrap()
        );
    }
}

#[test]
fn a_run_that_does_not_fit_the_model_is_an_error() {
    let (model, none) = (model(), CommandLog::default());
    let error = model.check(&recording([("amps", vec![0.0; 10])]), &none).unwrap_err();
    assert_matches!(error, AssocError::NoSuchChannel { name } if name == "relay");
    let in_milliseconds =
        Recording::new(Clock::regular(FRAMES, 1000.0).unwrap(), run(healthy(2)).into_parts().1);
    assert_matches!(
        model.check(&in_milliseconds.unwrap(), &none),
        Err(AssocError::OtherPeriod { .. })
    );
    let mut checker = Checker::new(&model);
    checker.push(&run(healthy(2)), &none).unwrap();
    assert_matches!(checker.push(&run(healthy(2)), &none), Err(AssocError::OutOfOrder { .. }));
}

#[cfg(feature = "serde")]
#[test]
fn a_model_survives_saving_and_damage_is_refused() {
    let (model, load) = (model(), serde_json::from_str::<ResponseModel>);
    let text = serde_json::to_string(&model).unwrap();
    assert_eq!(load(&text).unwrap(), model);
    let damage = [
        ("\"format_version\":1", "\"format_version\":2", "version 2"),
        ("\"command\":0", "\"command\":7", "amps"),
        ("\"hold\":1", "\"hold\":0", "amps"),
        ("\"period\":1.0", "\"period\":-1.0", "period"),
    ];
    for (good, bad, named) in damage {
        let damaged = text.replacen(good, bad, 1);
        let error = serde_json::from_str::<ResponseModel>(&damaged).unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_run_can_be_learned_and_checked_whole_or_in_chunks(
        taught in awkward_values(),
        checked in awkward_values(),
        fired in prop::collection::vec(0..400usize, 0..12),
        size in 1..300usize,
    ) {
        let commands = |frames: usize, names: [&str; 3]| {
            let firings = fired.iter().filter(|&&frame| frame < frames);
            CommandLog::new(firings.map(|&frame| (frame as f64, names[frame % 3]))).unwrap()
        };
        let commands = [commands(taught.len(), ["a", "b", "b"]), commands(checked.len(), ["a", "b", "c"])];
        let model = Associator::default().associate(&recording([("x", taught)]), &commands[0]).unwrap().model();
        #[cfg(feature = "serde")]
        prop_assert_eq!(&serde_json::from_str::<ResponseModel>(&serde_json::to_string(&model).unwrap()).unwrap(), &model);
        let whole = recording([("x", checked)]);
        prop_assert_eq!(in_chunks(&model, &whole, &commands[1], size), model.check(&whole, &commands[1]).unwrap());
    }
}
