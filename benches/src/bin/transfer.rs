//! Our side of `benches/peers/transfer.py`. Reads a job as JSON from the file named, and prints the
//! best time in seconds and the labels given, as JSON.

use std::error::Error;

use serde_json::{Value, from_value, json};
use telemine::transfer_detect::classify::{Classifier, Knn, Samples, Scorer, Svm};
use telemine::transfer_detect::ndarray::Array2;
use telemine::transfer_detect::sim::{Engine, Fault, Simulator};
use telemine::transfer_detect::{Curve, CurveDetector, Domain, Judge, Label, Run, Task};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn best_time<T>(work: impl FnMut() -> Outcome<T>) -> Outcome<(f64, T)> {
    let (seconds, result) = telemine_benches::best_time(work);
    Ok((seconds, result?))
}

fn matrix(rows: &Value) -> Outcome<Array2<f64>> {
    let rows: Vec<Vec<f64>> = from_value(rows.clone())?;
    Ok(Array2::from_shape_vec((rows.len(), rows[0].len()), rows.concat())?)
}

fn classifier(job: &Value) -> Outcome<(f64, Vec<Label>)> {
    let labels: Vec<Label> = from_value(job["labels"].clone())?;
    let (train, test) = (matrix(&job["train"])?, matrix(&job["test"])?);
    if job["work"] == "knn" {
        let model = Knn::default().fit(&Samples::new(train.view(), &labels)?)?;
        return best_time(|| Ok(model.predict(test.view())?));
    }
    let svm = if job["work"] == "linear" { Svm::linear() } else { Svm::rbf() };
    let (seconds, model) = best_time(|| Ok(svm.fit(&Samples::new(train.view(), &labels)?)?))?;
    Ok((seconds, model.predict(test.view())?))
}

/// From arrays of values to verdicts, as the peer's time is.
fn ensemble(job: &Value) -> Outcome<(f64, Vec<Label>)> {
    type Values = Vec<Vec<Vec<f64>>>;
    let (train, test): (Values, Values) = from_value(json!([job["train"], job["test"]]))?;
    let (labels, names): (Vec<Label>, Vec<String>) =
        from_value(json!([job["labels"], job["domains"]]))?;
    let run = |curves: &Vec<Vec<f64>>| {
        Run::new(
            curves
                .iter()
                .map(|values| Curve::sampled(1.0, values))
                .collect::<Result<Vec<_>, _>>()?,
        )
    };
    best_time(|| {
        let mut domains = std::collections::BTreeMap::new();
        for ((curves, &label), name) in train.iter().zip(&labels).zip(&names) {
            domains.entry(name).or_insert_with(|| Domain::new(name)).push(run(curves)?, label);
        }
        let domains: Vec<Domain> = domains.into_values().collect();
        let target = job["target"].as_str().unwrap_or_default();
        let model = CurveDetector::default().fit(&Task::choose(&domains, target, &[])?)?;
        test.iter().map(|curves| Ok(model.judge(&run(curves)?)?.label())).collect()
    })
}

/// Judges a healthy run and a faulty one, of many parameters. The time is for one.
fn engine(job: &Value) -> Outcome<(f64, Vec<Label>)> {
    let parameters = from_value(job["parameters"].clone())?;
    let mut simulator = Simulator::new(0).with_parameters(parameters)?;
    let task = Task::new(simulator.domain(Engine::New, 12, 12));
    let model = CurveDetector::default().fit(&task.with_source(simulator.domain(
        Engine::Mature,
        24,
        12,
    )))?;
    let healthy = simulator.run(Engine::New, None);
    let faulty = simulator.run(Engine::New, Some((Fault::Dip, parameters / 2)));
    let (seconds, verdict) = best_time(|| Ok(model.judge(&faulty)?))?;
    Ok((seconds, vec![model.judge(&healthy)?.label(), verdict.label()]))
}

fn main() -> Outcome<()> {
    let path = std::env::args_os().nth(1).ok_or("name a job file")?;
    let job: Value = serde_json::from_slice(&std::fs::read(path)?)?;
    let (seconds, labels) = match job["work"].as_str() {
        Some("ensemble") => ensemble(&job),
        Some("engine") => engine(&job),
        _ => classifier(&job),
    }?;
    println!("{}", json!({ "seconds": seconds, "labels": labels }));
    Ok(())
}
