//! Criterion benchmarks of transition-assoc, on simulated runs.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use telemine::transition_assoc::overlap::Overlap;
use telemine::transition_assoc::sim::Scenario;
use telemine::transition_assoc::{Associator, MultiScale, TransitionDetector};

fn scenarios(criterion: &mut Criterion) {
    for (name, scenario) in [("paper", Scenario::paper()), ("field", Scenario::field())] {
        let run = scenario.simulate(0).unwrap();
        let (recording, log) = (run.recording(), run.commands());
        let model = Associator::default().associate(&recording, log).unwrap().model();

        let mut group = criterion.benchmark_group(name);
        group.sample_size(10).throughput(Throughput::Elements(
            (recording.frame_count() * run.channel_count()) as u64,
        ));
        group.bench_function("detect", |timer| {
            timer.iter(|| MultiScale::default().detect_all(&recording))
        });
        group.bench_function("associate", |timer| {
            timer.iter(|| Associator::default().associate(&recording, log).unwrap())
        });
        group.bench_function("overlap", |timer| {
            timer.iter(|| Overlap::default().degrees(&recording, log).unwrap())
        });
        group.bench_function("check", |timer| timer.iter(|| model.check(&recording, log).unwrap()));
    }
}

criterion_group!(benches, scenarios);
criterion_main!(benches);
