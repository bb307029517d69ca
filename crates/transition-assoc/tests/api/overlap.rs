use transition_assoc::overlap::{Overlap, PaperDetector};
use transition_assoc::{Clock, Transition, TransitionDetector};

use crate::signals::{log, noise, recording, stepped};

#[test]
fn degrees_are_the_dot_products_of_the_dense_matrix() {
    let marks: [&[usize]; 4] =
        [&[1, 40, 44, 150], &[90, 198], &[2, 43, 95, 199], &[41, 47, 49, 146]];
    let channel =
        |frames: &[usize]| (0..200).map(|frame| f64::from(frames.contains(&frame))).collect();
    let ones = |clock: &Clock, values: &[f64]| {
        let marked = (0..values.len()).filter(|&frame| values[frame] > 0.0);
        marked.map(|frame| Transition::new(frame, clock.times()[frame], 0.0, 1.0)).collect()
    };
    let channels = recording([("x", channel(marks[2])), ("y", channel(marks[3]))]);
    let commands = log(&[("a", marks[0]), ("b", marks[1])]);
    let table = Overlap::default().with_detector(ones).degrees(&channels, &commands).unwrap();

    let one =
        |column: usize, frame: usize| marks[column].iter().any(|mark| mark.abs_diff(frame) <= 3);
    for (first, second) in (0..4).flat_map(|first| (0..4).map(move |second| (first, second))) {
        let dot = (0..200).filter(|&frame| one(first, frame) && one(second, frame)).count();
        assert_eq!(table.degree(first, second), dot);
    }
    assert_eq!(table.rules().collect::<Vec<_>>(), [("a", "x", 12), ("a", "y", 13), ("b", "x", 6)]);
    assert_eq!(table.channel_pairs().collect::<Vec<_>>(), [("x", "y", 7)]);
}

#[test]
fn a_degree_equal_to_the_minimum_is_no_rule() {
    let channels = recording([("x", stepped(vec![0.0; 200], [(100, 1.0)]))]);
    let table =
        Overlap::default().degrees(&channels, &log(&[("near", &[96]), ("far", &[95])])).unwrap();
    assert_eq!(table.rules().collect::<Vec<_>>(), [("near", "x", 3)]);
}

#[test]
fn the_papers_detector_passes_over_spikes_and_missing_values() {
    let mut values = stepped(noise(5000, 1), [(3000, 30.0)]);
    (values[1500], values[2000]) = (400.0, f64::NAN);
    let found = PaperDetector::default().detect(&Clock::regular(5000, 1.0).unwrap(), &values);
    assert_eq!(found.iter().map(Transition::frame).collect::<Vec<_>>(), [3000]);
    assert!(PaperDetector::default().with_level(f64::NAN).is_err());
}
