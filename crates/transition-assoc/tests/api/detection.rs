use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use transition_assoc::{Clock, MultiScale, Shape, Transition, TransitionDetector};

use crate::signals::{noise, recording, stepped};

fn detect(values: &[f64]) -> Vec<Transition> {
    MultiScale::default().detect(&Clock::regular(values.len(), 1.0).unwrap(), values)
}

fn frames(values: &[f64]) -> Vec<usize> {
    detect(values).iter().map(Transition::frame).collect()
}

#[test]
fn seven_zeros_and_five_threes_change_at_seven() {
    let found = detect(&stepped(vec![0.0; 12], [(7, 3.0)]));
    assert_eq!(found, [Transition::new(7, 7.0, 0.0, 3.0)]);
}

#[test]
fn units_and_offset_do_not_matter() {
    let smooth = stepped(noise(20_000, 1), [(3000, 40.0), (9000, -5.0), (15_000, 2.0)]);
    let counts: Vec<f64> = smooth.iter().map(|value| value.round()).collect();
    for values in [smooth, counts] {
        let plain = frames(&values);
        assert_eq!(plain.len(), 3);
        for (scale, offset) in [(1000.0, 0.0), (1.0, 1e9), (0.01, 1e9), (-1e-12, 0.0)] {
            let moved: Vec<f64> = values.iter().map(|value| value * scale + offset).collect();
            assert_eq!(frames(&moved), plain, "× {scale} + {offset}");
        }
    }
}

#[test]
fn constant_and_empty_channels_do_not_stop_the_others() {
    let step = stepped(vec![0.0; 50], [(20, 1.0)]);
    let channels =
        recording([("flat", vec![5.0; 50]), ("empty", vec![f64::NAN; 50]), ("step", step)]);
    let found = MultiScale::default().detect_all(&channels);
    assert_eq!(found.iter().map(Vec::len).collect::<Vec<_>>(), [0, 0, 1]);
}

#[test]
fn noise_of_any_kind_is_not_a_transition() {
    let white = noise(30_000, 2);
    let filter = |values: &[f64], keep: f64| -> Vec<f64> {
        values
            .iter()
            .scan(0.0, |state, value| {
                *state = keep * *state + value;
                Some(*state)
            })
            .collect()
    };
    let map = |change: &dyn Fn(usize) -> f64| (0..white.len()).map(change).collect::<Vec<f64>>();
    let kinds = [
        ("coloured", filter(&white, 0.95)),
        ("smooth", filter(&filter(&white, 0.7), 0.7)),
        ("random walk", filter(&white, 1.0)),
        ("flicker", map(&|i| (0.3 * white[i]).round())),
        ("held", map(&|i| white[i / 10])),
        ("under load", map(&|i| white[i] * if i / 5000 == 3 { 8.0 } else { 1.0 })),
        ("spiky", map(&|i| white[i] + if i % 501 == 0 { (i % 40) as f64 } else { 0.0 })),
        ("hum", map(&|i| white[i] + 20.0 * (i as f64 * 0.9).sin())),
        ("sparse", map(&|i| if i % 7 == 0 { white[i] } else { f64::NAN })),
    ];
    for (kind, values) in kinds {
        assert_eq!(frames(&values), [0; 0], "{kind}");
    }
    assert_eq!(frames(&[5.0, 5.0, 5.0, 50.0, 5.0, 5.0, 5.0]), [0; 0]);
}

#[test]
fn a_transient_is_one_transition_with_its_shape() {
    type Response = fn(f64) -> f64;
    let cases: [(Response, Shape, f64, std::ops::Range<f64>); 5] = [
        (|_| 1.0, Shape::Step, 100.0, 0.0..1.0),
        (|age| 1.0 - (-age / 12.0).exp(), Shape::Ramp, 100.0, 28.0..42.0),
        (|age| (age / 80.0).min(1.0), Shape::Ramp, 100.0, 70.0..80.0),
        (|age| if age < 3.0 { 1.6 } else { 1.0 }, Shape::Step, 100.0, 2.0..3.0),
        (|age| f64::from(age < 3.0), Shape::Pulse, 0.0, 2.0..3.0),
    ];
    for (response, shape, after, settling) in cases {
        let mut values = noise(3000, 3);
        (1000..3000).for_each(|frame| values[frame] += 100.0 * response((frame - 999) as f64));
        let [found] = detect(&values)[..] else { panic!("{shape}: {:?}", detect(&values)) };
        assert!(found.frame().abs_diff(1000) <= 1 && found.shape() == shape, "{found:?}");
        assert!(found.before().abs() < 1.5 && (found.after() - after).abs() < 2.0, "{found:?}");
        assert!(settling.contains(&found.settling()) && found.strength() > 60.0, "{found:?}");
    }
}

#[test]
fn plateaus_of_two_samples_keep_steps_apart() {
    let values = stepped(noise(120, 4), [(60, 50.0), (62, 60.0), (64, 20.0), (67, 40.0)]);
    assert_eq!(frames(&values), [60, 62, 64, 67]);
}

#[test]
fn a_turn_of_a_ramp_is_found_where_it_turns() {
    let heat =
        |frame: usize| if frame < 60 { -(frame as f64) } else { 4.0 * (frame - 59) as f64 - 59.0 };
    let values: Vec<f64> =
        noise(120, 5).iter().enumerate().map(|(i, noise)| 0.2 * noise + heat(i)).collect();
    assert!(matches!(frames(&values)[..], [59..=61]), "{:?}", frames(&values));
}

#[test]
fn a_change_across_a_gap_or_a_long_dropout_is_no_step() {
    let values = stepped(noise(2000, 6), [(500, 50.0), (1000, 50.0), (1500, 50.0)]);
    let times = (0..2000).map(|frame| f64::from(frame) + if frame < 1000 { 0.0 } else { 3600.0 });
    let mut patchy = values.clone();
    patchy[498..503].fill(f64::NAN);
    patchy[1400..1600].fill(f64::NAN);
    let found = MultiScale::default().detect(&Clock::new(times.collect()).unwrap(), &patchy);
    assert_eq!(found.iter().map(Transition::frame).collect::<Vec<_>>(), [503]);
}

#[test]
fn a_switch_logged_on_change_may_move_in_every_row() {
    let clock = Clock::new(vec![0.0, 0.1, 9.0, 11.0, 70.0, 70.5, 200.0]).unwrap();
    let found = MultiScale::default().detect(&clock, &[0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0]);
    assert_eq!(found.iter().map(Transition::time).collect::<Vec<_>>(), clock.times()[1..]);
}

#[test]
fn a_loggers_overflow_marker_does_not_blind_the_rest() {
    let mut values = stepped(noise(5000, 7), [(4000, 10.0)]);
    values[1000..1003].fill(9.9e37);
    assert_eq!(frames(&values), [1000, 4000]);
}

pub(crate) fn awkward_values() -> impl Strategy<Value = Vec<f64>> {
    let odd = prop::sample::select(vec![f64::NAN, f64::INFINITY, f64::MAX, 1e90, 5e-324, 0.0]);
    let level = prop_oneof![1 => odd, 4 => (-3..3).prop_map(f64::from), 4 => -100.0..100.0];
    let piece = (level, 1..40usize, prop::sample::select(vec![0.0, 0.0, 0.1, -3.0]), 0..2u64);
    prop::collection::vec(piece, 0..25).prop_map(|pieces| {
        let piece = |(level, length, slope, rough): (f64, usize, f64, u64)| {
            let noise = noise(length, length as u64).into_iter().enumerate();
            noise.map(move |(age, noise)| level + slope * age as f64 + 0.05 * rough as f64 * noise)
        };
        pieces.into_iter().flat_map(piece).collect()
    })
}

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_values_give_ordered_finite_transitions(values in awkward_values()) {
        let found = detect(&values);
        prop_assert!(found.is_sorted_by(|a, b| a.frame() < b.frame()));
        prop_assert!(found.iter().all(|found| found.size().is_finite() && values[found.frame()].is_finite()));
    }
}
