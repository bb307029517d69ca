use transfer_detect::Label::{Abnormal, Normal};
use transfer_detect::evaluation::{Protocol, Rates};
use transfer_detect::sim::{Engine, Fault, Simulator};
use transfer_detect::telemetry_prep::{Channel, Clock, Recording};
use transfer_detect::{Curve, CurveDetector, Domain, Judge, Method, Run, Task, Window};

use crate::{assert_close, assert_refused};

/// A small task, and runs of its target to test on.
fn trial(mut simulator: Simulator, target_faults: usize) -> (Task, Domain) {
    let task = Task::new(simulator.domain(Engine::New, 6, target_faults));
    let task = task.with_source(simulator.domain(Engine::Mature, 60, 48));
    (task, simulator.domain(Engine::New, 36, 36))
}

fn error(detector: CurveDetector, task: &Task, test: &Domain) -> f64 {
    Rates::measure(&detector.fit(task).unwrap(), test).unwrap().error()
}

/// The domain with each run's times and values changed by `each`, given the run's position.
fn changed(domain: &Domain, each: impl Fn(usize, &mut Vec<f64>, &mut Vec<f64>)) -> Domain {
    let mut result = Domain::new(domain.name());
    for (index, (run, &label)) in domain.runs().iter().zip(domain.labels()).enumerate() {
        let curve = &run.curves()[0];
        let (mut times, mut values) = (curve.times().to_vec(), curve.values().to_vec());
        each(index, &mut times, &mut values);
        result.push(Curve::new(&times, &values).unwrap(), label);
    }
    result
}

#[test]
fn every_method_but_the_crudest_beats_chance() {
    let (task, test) = trial(Simulator::new(1), 6);
    for &method in Method::ALL {
        assert_eq!(method.name().to_uppercase().parse(), Ok(method));
        let limit = match method {
            Method::Ensemble => 0.06,
            Method::RedLine | Method::EnvelopeStrict => 0.5,
            _ => 0.3,
        };
        let error = error(CurveDetector::new(method), &task, &test);
        assert!(error <= limit, "{method}: {error}");
    }
}

#[test]
fn the_default_copes_with_lengths_rates_and_gaps_and_with_no_fault_in_the_target() {
    for (irregular, faults) in [(true, 6), (false, 0), (true, 0)] {
        let (task, test) = trial(Simulator::new(2).with_irregular_recording(irregular), faults);
        let error = error(CurveDetector::default(), &task, &test);
        assert!(error < 0.1, "{irregular} {faults}: {error}");
    }
}

#[test]
fn normal_runs_alone_are_enough_to_see_a_gross_fault() {
    let mut simulator = Simulator::new(3);
    let model =
        CurveDetector::default().fit(&Task::new(simulator.domain(Engine::New, 20, 0))).unwrap();
    assert!(Rates::measure(&model, &simulator.domain(Engine::New, 36, 36)).unwrap().error() < 0.2);
    assert_eq!(model.influence().unwrap().normal_only, 1.0);
}

#[test]
fn units_and_clocks_do_not_change_the_scores() {
    let (task, test) = trial(Simulator::new(4), 6);
    let change = |index: usize, times: &mut Vec<f64>, values: &mut Vec<f64>| {
        times.iter_mut().for_each(|time| *time += 1.7e9 + 3600.0 * index as f64);
        values.iter_mut().for_each(|value| *value = *value * 1e-3 + 1e9);
    };
    let scores = |task: &Task, test: &Domain| -> Vec<f64> {
        let verdicts = CurveDetector::default().fit(task).unwrap().judge_all(test.runs());
        verdicts.into_iter().map(|verdict| verdict.unwrap().score()).collect()
    };
    let other = Task::new(changed(task.target(), change)).with_source(task.sources()[0].clone());
    assert_close(&scores(&other, &changed(&test, change)), &scores(&task, &test), 0.05);
}

#[test]
fn a_gap_in_a_healthy_run_is_no_alarm_even_if_no_labelled_run_has_one() {
    let (task, test) = trial(Simulator::new(5), 6);
    let gapped = changed(&test, |index, times, values| {
        let gap = index * 5 % 190..index * 5 % 190 + 10;
        times.drain(gap.clone());
        values.drain(gap);
    });
    let rates = Rates::measure(&CurveDetector::default().fit(&task).unwrap(), &gapped).unwrap();
    assert!(rates.false_alarm() < 0.06, "{rates:?}");
}

#[test]
fn a_run_that_is_mostly_missing_is_not_cleared_but_one_that_starts_late_is() {
    let (task, test) = trial(Simulator::new(5), 6);
    let model = CurveDetector::default().fit(&task).unwrap();
    let healthy = &test.runs()[0].curves()[0];
    let judge = |kept: std::ops::Range<usize>| {
        let part = Curve::new(&healthy.times()[kept.clone()], &healthy.values()[kept]);
        model.judge(&part.unwrap().into()).unwrap()
    };
    assert_eq!([judge(0..170).label(), judge(60..201).label()], [Normal; 2]);
    let aborted = judge(0..51);
    let reason = &aborted.reasons()[0];
    assert_eq!(
        (aborted.label(), reason.feature(), reason.stretch()),
        (Abnormal, "no data", 1.0..4.0)
    );
}

#[test]
fn detected_ignition_aligns_recordings_that_begin_at_any_moment() {
    let (task, test) = trial(Simulator::new(6), 6);
    let delay = |index: usize, times: &mut Vec<f64>, values: &mut Vec<f64>| {
        values.splice(..0, (0..10 + index * 37 % 150).map(|i| 80.0 * ((i * i) as f64).sin()));
        *times = (0..values.len()).map(|i| i as f64 * 0.02).collect();
    };
    let task =
        Task::new(changed(task.target(), delay)).with_source(changed(&task.sources()[0], delay));
    let error = |window| {
        error(
            CurveDetector::new(Method::SvmWeighted).with_window(window),
            &task,
            &changed(&test, delay),
        )
    };
    assert!(error(Window::Ignition) < 0.12 && error(Window::Ignition) < error(Window::Whole));
}

#[test]
fn a_misleading_source_loses_its_say() {
    // The fault is a raised level in the target, and a lowered one in the misleading source.
    let mut simulator = Simulator::new(7);
    let mut raised = |engine, count: usize, by: f64| {
        let (healthy, mut domain) = (simulator.domain(engine, count, 0), Domain::new("raised"));
        let shifted = changed(&healthy, |index, _, values| {
            values.iter_mut().for_each(|value| *value *= 1.0 + by * (index % 2) as f64);
        });
        for (run, label) in shifted.runs().iter().zip([Normal, Abnormal].into_iter().cycle()) {
            domain.push(run.clone(), label);
        }
        domain
    };
    let (target, test) = (Task::new(raised(Engine::New, 12, 0.06)), raised(Engine::New, 60, 0.06));
    let helped = target.clone().with_source(raised(Engine::Mature, 100, 0.06));
    let misled = target.clone().with_source(raised(Engine::Mature, 100, -0.06));
    let say = |task| CurveDetector::default().fit(task).unwrap().influence().unwrap().transfer;
    assert!(say(&misled) < say(&helped) - 0.05, "{} {}", say(&misled), say(&helped));
    let [alone, misled] =
        [&target, &misled].map(|task| error(CurveDetector::default(), task, &test));
    assert!(misled <= alone + 0.05, "{misled} against {alone}");
}

#[test]
fn a_verdict_names_the_parameter_and_the_time_among_many() {
    let mut simulator = Simulator::new(8).with_parameters(40).unwrap();
    let model = CurveDetector::default().fit(&trial(simulator.clone(), 6).0).unwrap();
    simulator = Simulator::new(9).with_parameters(40).unwrap();
    assert_eq!(model.judge(&simulator.run(Engine::New, None)).unwrap().label(), Normal);
    for parameter in [0, 17, 39] {
        let verdict =
            model.judge(&simulator.run(Engine::New, Some((Fault::Dip, parameter)))).unwrap();
        let reason = &verdict.reasons()[0];
        assert_eq!((verdict.label(), reason.parameter()), (Abnormal, parameter));
        assert!(reason.stretch().start >= 2.0 && reason.stretch().end <= 3.01, "{reason:?}");
    }
}

#[test]
fn a_gross_fault_of_a_kind_never_labelled_is_an_alarm() {
    let (task, test) = trial(Simulator::new(10), 6);
    let model = CurveDetector::default().fit(&task).unwrap();
    for factor in [0.0, 1.5, -1.0, 1e30] {
        let scaled = changed(&test, |_, _, values| values.iter_mut().for_each(|v| *v *= factor));
        assert_eq!(model.judge(&scaled.runs()[0]).unwrap().label(), Abnormal, "{factor}");
    }
}

#[test]
fn a_dearer_missed_alarm_trades_misses_for_false_alarms() {
    let (task, test) = trial(Simulator::new(11), 6);
    let [cheap, dear] = [0.05, 20.0].map(|cost| {
        let detector = CurveDetector::default().with_missed_alarm_cost(cost).unwrap();
        Rates::measure(&detector.fit(&task).unwrap(), &test).unwrap()
    });
    assert!(dear.missed() < cheap.missed() && dear.false_alarm() > cheap.false_alarm());
    assert_refused(CurveDetector::default().with_missed_alarm_cost(-1.0), "above 0");
}

#[test]
fn a_model_is_adapted_without_its_source() {
    let (task, test) = trial(Simulator::new(12), 6);
    let source = Task::new(task.sources()[0].clone());
    for method in [Method::Ensemble, Method::SvmTarget] {
        let old = CurveDetector::new(method).fit(&source).unwrap();
        let new = old.adapted_to(task.target()).unwrap();
        assert!(Rates::measure(&old, &test).unwrap().error() > 0.3);
        assert!(Rates::measure(&new, &test).unwrap().error() < 0.12, "{method}");
        assert_eq!(new.target(), "new");
    }
}

#[test]
fn flat_and_tiny_curves_give_finite_scores() {
    for length in [2, 3, 20] {
        let run = |level: f64| Run::from(Curve::sampled(1.0, &vec![level; length]).unwrap());
        let mut domain = Domain::new("flat");
        for (level, label) in [(5.0, Normal), (6.0, Abnormal)].repeat(3) {
            domain.push(run(level), label);
        }
        let task = Task::new(domain.clone()).with_source(domain);
        for &method in Method::ALL {
            let model = CurveDetector::new(method).fit(&task).unwrap();
            let [low, high] = [5.0, 6.0].map(|level| model.judge(&run(level)).unwrap().score());
            assert!(low <= 0.0 && high > 0.0 && high.is_finite(), "{method}: {low} {high}");
        }
    }
}

#[test]
fn too_little_to_learn_from_is_refused() {
    let mut simulator = Simulator::new(13);
    let mut domain = |engine, normal, abnormal| simulator.domain(engine, normal, abnormal);
    let fit = |task: Task| CurveDetector::default().fit(&task);
    assert_refused(fit(Task::new(domain(Engine::New, 1, 5))), "\"new\" has 1 labelled normal");
    let domains = [domain(Engine::New, 3, 3), domain(Engine::Mature, 9, 0)];
    let choose = |target, sources| Task::choose(&domains, target, sources);
    assert_refused(fit(choose("new", &[]).unwrap()), "source (mature) has 0 labelled abnormal");
    assert_refused(choose("nwe", &[]), "choose from: new, mature");
    assert_refused(choose("new", &["new"]), "cannot be a source");
    let wide = Simulator::new(0).with_parameters(2).unwrap().run(Engine::New, None);
    assert_refused(
        fit(Task::new(domains[0].clone())).unwrap().judge(&wide),
        "expected 1 parameters",
    );
}

#[test]
fn splits_are_stratified_seeded_and_keep_the_test_apart() {
    for (normal, abnormal, labelled_faults) in [(30, 15, 4), (60, 4, 3), (5, 40, 9), (7, 7, 6)] {
        let target = Simulator::new(14).domain(Engine::New, normal, abnormal);
        let splits = Protocol::default().splits(&target).unwrap();
        assert_eq!(splits.len(), 30);
        assert_eq!(splits, Protocol::default().splits(&target).unwrap());
        assert_ne!(splits, Protocol::default().with_seed(1).splits(&target).unwrap());
        for (known, test) in splits {
            assert_eq!((known.runs().len(), known.count(Abnormal)), (12, labelled_faults));
            assert_eq!(test.runs().len(), normal + abnormal - 12);
            assert!(known.runs().iter().all(|run| !test.runs().contains(run)));
        }
    }
    let small = Simulator::new(14).domain(Engine::New, 6, 6);
    assert_refused(Protocol::default().splits(&small), "at most 10");
}

#[test]
fn in_the_six_experiments_transfer_beats_the_target_alone() {
    let protocol = Protocol::default().with_repeats(8).unwrap();
    let experiments = protocol.six_experiments(&Simulator::new(0).task()).unwrap();
    let error = |number| -> f64 {
        experiments.iter().filter(|each| each.number == number).map(|each| each.rates.error()).sum()
    };
    assert_eq!(experiments.len(), 12);
    assert!(error(2) < error(1) && error(5) < error(4) && error(6) < error(4), "{experiments:?}");
}

#[test]
fn the_normal_band_holds_every_normal_sample_and_no_fault() {
    let spiked = |level: f64| {
        let values = (0..2001).map(|at| if at == 1003 { 9.0 * level } else { level }).collect();
        let clock = Clock::new((0..2001).map(|at| 50.0 + f64::from(at)).collect()).unwrap();
        Run::try_from(&Recording::new(clock, vec![Channel::new("speed", values)]).unwrap()).unwrap()
    };
    let mut engine = Domain::new("engine");
    engine.extend([(spiked(1.0), Normal), (spiked(2.0), Normal), (spiked(7.0), Abnormal)]);
    let model = CurveDetector::new(Method::RedLine).fit(&Task::new(engine)).unwrap();
    let band: Vec<_> = model.normal_band(0).unwrap().collect();
    assert_eq!((band.len(), band[0], band[199].0.round()), (200, (0.0, 1.0, 2.0), 2000.0));
    assert_eq!((band[100].2, band[101].2), (18.0, 2.0));
    assert_eq!(model.frame(&spiked(1.0)).1, 50.0);
    assert!(model.normal_band(1).is_none());
}
