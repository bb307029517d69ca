use serde_json::{Value, json};
use transfer_detect::classify::{Classifier, Svm, SvmModel};
use transfer_detect::features::PaperFeatures;
use transfer_detect::sim::{Engine, Simulator};
use transfer_detect::{CurveDetector, CurveModel, Judge, Method, Task, TransferError};

use crate::assert_refused;

fn task() -> Task {
    let mut simulator = Simulator::new(0).with_irregular_recording(true);
    Task::new(simulator.domain(Engine::New, 4, 4)).with_source(simulator.domain(
        Engine::Mature,
        8,
        8,
    ))
}

#[test]
fn every_model_is_identical_after_saving_and_loading() {
    let task = task().with_parameter_names(["温度, T"]);
    for &method in Method::ALL {
        let model = CurveDetector::new(method).fit(&task).unwrap();
        let loaded: CurveModel =
            serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();
        assert!(loaded == model, "{method}");
    }
    let svm = Svm::rbf().fit(&task.target().samples(&PaperFeatures::All).unwrap()).unwrap();
    let text = serde_json::to_string(&svm).unwrap();
    assert_eq!(serde_json::from_str::<SvmModel>(&text).unwrap(), svm);
    let newer = text.replace("\"format_version\":1", "\"format_version\":2");
    assert_refused(serde_json::from_str::<SvmModel>(&newer), "format version 2");
}

/// The path of every value, looking only at the first element of an array.
fn paths(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(k, v)| paths(v, format!("{path}/{k}"), all))
        }
        Value::Array(items) if !items.is_empty() => paths(&items[0], format!("{path}/0"), all),
        _ => {}
    }
    all.push(path);
}

#[test]
fn a_damaged_model_is_refused_or_usable_but_never_panics() {
    let (task, mut unscored) = (task(), 0);
    for method in [Method::Ensemble, Method::Envelope, Method::KnnInstance, Method::SvmAdapted] {
        let saved = serde_json::to_value(CurveDetector::new(method).fit(&task).unwrap()).unwrap();
        let (mut all, mut refused) = (Vec::new(), 0);
        paths(&saved, String::new(), &mut all);
        for path in all {
            let damages = match saved.pointer(&path).unwrap() {
                Value::Array(items) if !items.is_empty() => vec![json!([]), json!(items[1..])],
                Value::Number(_) => vec![json!(0), json!(u64::MAX), json!(-1e300), json!(5e-324)],
                _ => Vec::new(),
            };
            for damage in damages {
                let mut damaged = saved.clone();
                *damaged.pointer_mut(&path).unwrap() = damage;
                match serde_json::from_value::<CurveModel>(damaged) {
                    Ok(model) => match model.judge(&task.target().runs()[0]) {
                        Ok(verdict) => assert!(!verdict.score().is_nan(), "{method}: {path}"),
                        Err(error) => {
                            unscored += usize::from(matches!(error, TransferError::NoScore))
                        }
                    },
                    Err(_) => refused += 1,
                }
            }
        }
        assert!(refused >= 10, "{method}: {refused}");
    }
    assert!(unscored > 0);
}
