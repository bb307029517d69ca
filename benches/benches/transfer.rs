//! Criterion benchmarks of transfer-detect, on simulated start-ups.

use criterion::{Criterion, criterion_group, criterion_main};
use telemine::transfer_detect::classify::{Classifier, Knn, Scorer, Standardised, Svm};
use telemine::transfer_detect::features::PaperFeatures;
use telemine::transfer_detect::sim::{Engine, Simulator};
use telemine::transfer_detect::{CurveDetector, Judge};

fn classifiers(criterion: &mut Criterion) {
    for count in [400, 10_000] {
        let domain = Simulator::new(0).domain(Engine::Mature, count * 3 / 4, count / 4);
        let samples = domain.samples(&PaperFeatures::Expert).unwrap();
        for (name, svm) in [("linear", Svm::linear()), ("rbf", Svm::rbf())] {
            let svm = Standardised::new(svm);
            criterion.bench_function(&format!("svm/{name}/{count}"), |timer| {
                timer.iter(|| svm.fit(&samples).unwrap());
            });
        }
        let knn = Standardised::new(Knn::default()).fit(&samples).unwrap();
        criterion.bench_function(&format!("knn/{count}"), |timer| {
            timer.iter(|| knn.scores(samples.features()).unwrap());
        });
    }
}

fn ensemble(criterion: &mut Criterion) {
    for parameters in [1, 25] {
        let task = Simulator::new(0).with_parameters(parameters).unwrap().task();
        let model = CurveDetector::default().fit(&task).unwrap();
        criterion.bench_function(&format!("ensemble/fit/{parameters}"), |timer| {
            timer.iter(|| CurveDetector::default().fit(&task).unwrap());
        });
        criterion.bench_function(&format!("ensemble/judge/{parameters}"), |timer| {
            timer.iter(|| model.judge(&task.target().runs()[0]).unwrap());
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = classifiers, ensemble
}
criterion_main!(benches);
