use std::assert_matches;

use transition_assoc::{
    AssocError, Association, Associator, Basis, Channel, Clock, Coincidence, CommandLog, Direction,
    Recording, Transition, take_commands,
};

use crate::signals::{log, noise, recording, stepped, toggles, uneven};

const FRAMES: usize = 30_000;

fn associate(recording: &Recording, log: &CommandLog) -> Association {
    Associator::default().associate(recording, log).unwrap()
}

fn pairs(found: &Association) -> Vec<(&str, &str)> {
    found.pairs().collect()
}

#[test]
fn the_two_rates_differ() {
    let found = Coincidence::count(&[10.0, 20.0, 30.0, 40.0], &[11.0, 12.0, 22.0, 35.0], 0.0..=2.0);
    assert_eq!((found.answered(), found.explained()), (0.5, 0.75));
}

#[test]
fn evidence_describes_each_response() {
    let firings = uneven(500, 2000, 10);
    let falls = firings.iter().skip(1).map(|frame| (frame + 300, -20.0));
    let channels = recording([
        ("toggled", stepped(noise(FRAMES, 1), toggles(&firings, 3, 50.0))),
        ("slow", stepped(noise(FRAMES, 2), falls)),
        ("idle", noise(FRAMES, 3)),
    ]);
    let found = associate(&channels, &log(&[("go", &firings)]));
    let evidence = found.rules().iter().map(|rule| {
        assert!(rule.probability() > 0.999 && rule.lag_spread() == Some(0.0), "{rule:?}");
        (
            rule.channel(),
            rule.firings(),
            rule.responses(),
            rule.lag(),
            rule.direction(),
            rule.size().round(),
        )
    });
    let expected = [
        ("toggled", 10, 10, 3.0, Direction::Alternating, 50.0),
        ("slow", 10, 9, 300.0, Direction::Down, 20.0),
    ];
    assert_eq!(evidence.collect::<Vec<_>>(), expected);
}

#[test]
fn a_rule_describes_its_first_stage_unless_a_later_one_dwarfs_it() {
    let firings = uneven(500, 2000, 10);
    for (later, lag) in [(100.0, 3.0), (5000.0, 40.0)] {
        let steps = [toggles(&firings, 3, 20.0), toggles(&firings, 40, later)].concat();
        let channels = recording([("volts", stepped(noise(FRAMES, 1), steps))]);
        let found = associate(&channels, &log(&[("go", &firings)]));
        assert_eq!(found.rules().iter().map(|rule| rule.lag()).collect::<Vec<_>>(), [lag]);
    }
}

#[test]
fn a_shadow_is_named_and_twins_are_both_reported() {
    let firings = uneven(500, 2500, 10);
    let shadow: Vec<usize> = firings[2..8].iter().map(|frame| frame - 2).collect();
    for (size, basis) in [(30.0, Basis::Transitions), (0.6, Basis::MeanShift)] {
        let channels = recording([("x", stepped(noise(FRAMES, 1), toggles(&firings, 4, size)))]);
        let found =
            associate(&channels, &log(&[("a", &firings), ("b", &firings), ("idle", &shadow)]));
        assert_eq!(pairs(&found), [("a", "x"), ("b", "x")]);
        let rule = &found.rules()[0];
        assert_eq!((rule.basis(), rule.indistinguishable()), (basis, &["b".to_owned()][..]));
        assert_eq!(rule.look_alikes(), ["idle"]);
    }
}

#[test]
fn a_command_that_the_transition_sets_off_is_not_its_cause() {
    let firings = uneven(500, 700, 40);
    let reactions: Vec<usize> = firings.iter().map(|frame| frame + 12).collect();
    for size in [30.0, 0.7] {
        let channels = recording([("x", stepped(noise(FRAMES, 1), toggles(&firings, 0, size)))]);
        assert_eq!(associate(&channels, &log(&[("alarm", &reactions)])).rules(), []);
    }
}

#[test]
fn the_head_of_a_sequence_does_not_collect_later_commands_responses() {
    // Three runs. Power comes on, and about 30 frames later a different load in each.
    let (power, loads) = ([20, 120, 220], [50, 151, 250]);
    let relay = |frame: usize| stepped(vec![0.0; 300], [(frame + 1, 1.0)]);
    let channels = recording([
        ("bus", stepped(noise(300, 1), power.map(|frame| (frame + 1, 100.0)))),
        ("amps", stepped(noise(300, 2), loads.map(|frame| (frame + 1, 60.0)))),
        ("a", relay(loads[0])),
        ("b", relay(loads[1])),
        ("c", relay(loads[2])),
    ]);
    let commands =
        log(&[("power", &power), ("A", &loads[..1]), ("B", &loads[1..2]), ("C", &loads[2..])]);
    let expected = [
        ("A", "amps"),
        ("A", "a"),
        ("B", "amps"),
        ("B", "b"),
        ("C", "amps"),
        ("C", "c"),
        ("power", "bus"),
    ];
    assert_eq!(pairs(&associate(&channels, &commands)), expected);
}

#[test]
fn firings_that_a_channel_did_not_observe_are_not_misses() {
    let firings = uneven(500, 2500, 10);
    let mut values = stepped(noise(FRAMES, 1), toggles(&firings, 2, 30.0));
    values[..firings[7] - 100].fill(f64::NAN);
    let found = associate(&recording([("x", values)]), &log(&[("go", &firings)]));
    assert_eq!((found.rules()[0].firings(), found.rules()[0].responses()), (3, 3));
}

#[test]
fn leads_say_who_moves_first() {
    let moves = uneven(500, 2000, 12);
    let channels = recording([
        ("pressure", stepped(noise(FRAMES, 1), toggles(&moves, 7, 30.0))),
        ("valve", stepped(vec![0.0; FRAMES], toggles(&moves, 0, 1.0))),
        ("other", stepped(noise(FRAMES, 2), toggles(&uneven(900, 1700, 14), 0, 30.0))),
    ]);
    let leads = associate(&channels, &CommandLog::default()).leads();
    let found: Vec<_> = leads
        .iter()
        .map(|lead| (lead.leader(), lead.follower(), lead.followed(), lead.lag()))
        .collect();
    assert_eq!(found, [("valve", "pressure", 12, 7.0)]);

    let (rest, commands) =
        take_commands(channels.clone(), &["valve"], &CommandLog::default()).unwrap();
    assert_eq!(
        pairs(&associate(&rest, &commands)),
        [("valve=0", "pressure"), ("valve=1", "pressure")]
    );
    let analogue = take_commands(channels, &["other"], &commands);
    assert_matches!(analogue, Err(AssocError::NotDiscrete { .. }));
}

#[test]
fn a_custom_detector_supplies_the_transitions() {
    let firings = uneven(500, 2000, 10);
    let onsets = firings.clone();
    let detector = move |_: &Clock, _: &[f64]| {
        onsets
            .iter()
            .rev()
            .map(|frame| Transition::new(frame + 5, (frame + 5) as f64, 0.0, 1.0))
            .collect()
    };
    let associator = Associator::default().with_detector(detector);
    let found = associator
        .associate(&recording([("x", vec![0.0; FRAMES])]), &log(&[("go", &firings)]))
        .unwrap();
    assert_eq!(found.rules()[0].lag(), 5.0);
}

#[test]
fn bad_input_is_a_typed_error() {
    let (associator, channels) = (Associator::default(), recording([("x", vec![0.0; 10])]));
    assert_matches!(
        associator.associate(&channels, &log(&[("go", &[99])])),
        Err(AssocError::Prep(_))
    );
    let short = |_| Ok::<_, AssocError>(Channel::new("x", vec![0.0]));
    let error = associator.associate_streamed(channels.clock(), &log(&[]), 1, short).unwrap_err();
    assert!(error.to_string().contains("\"x\""), "{error}");
    assert!(associator.clone().with_false_discovery_rate(0.0).is_err());
    assert!(associator.with_min_response_rate(f64::NAN).is_err());
}
