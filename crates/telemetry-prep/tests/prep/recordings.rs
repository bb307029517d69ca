//! Clocks, command logs, and several sources on one clock.

use telemetry_prep::align::{Resampler, Resampling, merge};
use telemetry_prep::read::Reader;
use telemetry_prep::{Channel, Clock, Recording};

use crate::{NAN, assert_refused, assert_same, file};

fn read(text: &str) -> Recording {
    Reader::default().recording(file(text)).unwrap().into_inner()
}

fn recording(name: &str, times: &[f64], values: &[f64]) -> Recording {
    Recording::new(Clock::new(times.into()).unwrap(), vec![Channel::new(name, values.into())])
        .unwrap()
}

#[test]
fn rows_are_sorted_and_repeats_kept() {
    let shuffled = read("a,time\n3,2\n1,0\n2,1\n4,2\n");
    assert_eq!(
        (shuffled.times(), shuffled.channels()[0].values()),
        (&[0.0, 1.0, 2.0, 2.0][..], &[1.0, 2.0, 3.0, 4.0][..])
    );
    assert_eq!(read("time,a\n2,4\n2,3\n1,2\n0,1\n").channels()[0].values(), [1.0, 2.0, 3.0, 4.0]);
    let hosts = "time,host,a,b\n0,x,1,2\n0,y,3,4\n1,x,5,6\n1,y,7,8\n";
    assert_refused(Reader::default().recording(file(hosts)), &["line 3", "--tag-column"]);
    let apart = Reader::default().with_tag_columns(["host"]).recording(file(hosts)).unwrap();
    assert_eq!(apart.channel("y b").unwrap().values(), [4.0, 8.0]);
    assert_refused(
        Reader::default().recording(file("run,time,a\n1,0,5\n1,1,5\n2,0,6\n2,1,6\n")),
        &["line 4", "--tag-column"],
    );
}

#[test]
fn the_clock_is_found_wherever_it_is() {
    assert_eq!(read("T,Time (ms)\n20,0\n19,250\n").times(), [0.0, 0.25]);
    assert_eq!(read("12,5\n25,4\n37,6\n").times(), [12.0, 25.0, 37.0]);
    assert_eq!(read("a,b\n3,5\n1,4\n2,6\n").times(), [0.0, 1.0, 2.0]);
    assert_eq!(read("time,a\n23:59:59,1\n00:00:01,2\n").times(), [86_399.0, 86_401.0]);
    let split = read("Date;Time;a\n31.01.2025;23:59:59;1\n01.02.2025;00:00:01;2\n");
    assert_eq!(
        (split.channels().len(), &*split.clock().format(split.times()[1])),
        (1, "01.02.2025 00:00:01")
    );
}

#[test]
fn a_silence_of_a_logger_that_writes_on_change_is_not_a_gap() {
    let steps = [0.1, 1.0, 0.3, 0.05, 0.7, 40.0, 0.2, 0.3, 3600.0, 0.4, 0.1];
    let times = steps.iter().scan(0.0, |time, step| Some(std::mem::replace(time, *time + step)));
    assert_eq!(Clock::new(times.collect()).unwrap().runs(), [0..9, 9..11]);
    assert_refused(Clock::new(vec![1.0, 0.0]), &["frame 1"]);
}

#[test]
fn commands_take_what_they_leave_out_from_the_recording() {
    let offsets = |recording: &str, log: &str| {
        let recording = read(recording);
        let log = Reader::default().commands(file(log), recording.clock()).unwrap();
        log.iter()
            .map(|(time, name)| format!("{} {name}", time - recording.times()[0]))
            .collect::<Vec<_>>()
    };
    let zoned = "time,a\n2025-02-03T08:00:00+01:00,1\n2025-02-03T08:00:09+01:00,1\n";
    assert_eq!(offsets(zoned, "time,command\n2025-02-03T07:00:02Z,on\n"), ["2 on"]);
    assert_eq!(offsets(zoned, "time,command\n2025-02-03 08:00:02,on\n"), ["2 on"]);
    assert_eq!(offsets(zoned, "Command;Time;Operator\non;08:00:02;Li\n"), ["2 on"]);
    let dated = "time,a\n03/02/2025 08:00,1\n13/02/2025 08:00,1\n";
    assert_eq!(
        offsets(dated, "time,command\n03/02/2025 08:01,007\n03/02/2025 08:00,7\n"),
        ["0 7", "60 007"]
    );
    assert_eq!(offsets("time_ms,a\n0,1\n900,1\n", "500,on\n"), ["0.5 on"]);
    assert_eq!(
        offsets("time,a\n0,1\n9,1\n", "time,command\n1,Pump on\n2,PUMP  ON.\n3,Pump on\n")[1],
        "2 Pump on"
    );
    assert!(offsets(dated, "time,command\n").is_empty());
    assert_eq!(
        offsets(&crate::exports::measurement(), "time,command\n2025-01-31 08:00:01,on\n"),
        ["1 on"]
    );
}

#[test]
fn a_log_of_another_run_is_refused() {
    let recording = read("time,a\n0,1\n1,1\n2,1\n");
    let commands = |text: &str| Reader::default().commands(file(text), recording.clock());
    assert_refused(commands("time,command\n50,on\n60,off\n"), &["rig.csv", "50 to 60", "0 to 2"]);
    assert_refused(commands("time,command\n1,on\n2,\n"), &["line 3", "not a command"]);
    assert_refused(commands("time,command\n1,on\nsoon,off\n2,on\n"), &["line 3", "soon"]);
    assert!(
        commands("time,command\n1,on\n60,off\n").unwrap().notes()[0].contains("1 of 2 commands")
    );
}

#[test]
fn merging_loses_no_sample() {
    let (one, other) =
        (recording("a", &[0.0, 2.0], &[1.0, 2.0]), recording("a", &[1.0, 2.0], &[5.0, 6.0]));
    let merged = merge([&one, &other]).unwrap();
    assert_eq!(merged.times(), [0.0, 1.0, 2.0]);
    assert_same(merged.channel("a_2").unwrap().values(), &[NAN, 5.0, 6.0]);
    assert_refused(
        merge([&one, &recording("b", &[90.0, 91.0], &[0.0, 0.0])]),
        &["0 to 2", "90 to 91"],
    );
}

#[test]
fn each_way_of_resampling_gives_the_value_worked_out_by_hand() {
    let source = recording("a", &[0.0, 0.5, 1.5, 3.5], &[1.0, 7.0, 3.0, 11.0]);
    let at = |method| {
        Resampler::new(1.0).unwrap().with_method(method).resample(&source).unwrap().channels()[0]
            .values()
            .to_vec()
    };
    assert_eq!(at(Resampling::Mean), [4.0, 3.0, 3.0, 11.0]);
    assert_eq!(at(Resampling::Rms), [5.0, 3.0, 3.0, 11.0]);
    assert_eq!(at(Resampling::Hold), [1.0, 7.0, 3.0, 3.0]);
    assert_eq!(at(Resampling::Linear), [1.0, 5.0, 5.0, 9.0]);
    assert_refused(Resampler::new(1e-12).unwrap().resample(&source), &["longer period"]);
}

#[test]
fn resampling_does_not_bridge_a_gap() {
    let gapped = recording("a", &[0.0, 1.0, 2.0, 100.0, 101.0], &[1.0, 2.0, 3.0, NAN, 5.0]);
    let resampled = Resampler::new(1.0).unwrap().resample(&gapped).unwrap();
    assert_eq!(resampled.times(), gapped.times());
    assert_same(resampled.channels()[0].values(), gapped.channels()[0].values());
}

#[test]
fn labview_merges_with_a_dated_log_by_its_start() {
    let slow =
        read("time,oil\n2025-01-31 08:00:00,61\n2025-01-31 08:00:01,62\n2025-01-31 08:00:02,63\n");
    let merged =
        Resampler::new(1.0).unwrap().merge([&read(&crate::exports::measurement()), &slow]).unwrap();
    assert_eq!(merged.clock().format(merged.times()[2]), "2025-01-31 08:00:02");
    assert_eq!(merged.channel("hum").unwrap().values(), [2.0, 2.5, 3.5]);
}
