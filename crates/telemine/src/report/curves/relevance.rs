//! Which features tell normal runs from abnormal ones.

use transfer_detect::classify::Samples;
use transfer_detect::features::{FeatureExtractor, PaperFeatures};
use transfer_detect::ndarray::Array2;
use transfer_detect::relevance::Pls;
use transfer_detect::{CurveModel, Domain, Label, Task};

use crate::report::{Plot, evenly};

const SHOWN: usize = 12;
const MOST_RUNS_OF_A_CLASS: usize = 200;

/// The importance of each feature of each parameter, if the domain has both classes.
fn importance(model: &CurveModel, domain: &Domain, width: usize) -> Option<Vec<f64>> {
    let (mut features, mut labels) = (Vec::new(), Vec::new());
    for class in [Label::Normal, Label::Abnormal] {
        let runs = domain.runs().iter().zip(domain.labels()).filter(|run| *run.1 == class);
        for (run, _) in evenly(&runs.collect::<Vec<_>>(), MOST_RUNS_OF_A_CLASS) {
            let (run, _) = model.frame(run);
            features.extend(run.curves().iter().flat_map(|own| PaperFeatures::All.extract(own)));
            labels.push(class);
        }
    }
    let features = Array2::from_shape_vec((labels.len(), width), features).ok()?;
    let fit = Pls::fit(&Samples::new(features.view(), &labels).ok()?, 2).ok()?;
    Some(fit.importance().to_vec())
}

pub(super) fn plot(model: &CurveModel, task: &Task) -> Plot {
    const TITLE: &str = "Which features tell normal from abnormal";
    let (parameters, features) = (model.parameters(), PaperFeatures::All.names());
    let width = features.len() * parameters.len();
    let of = |domain: &Domain| importance(model, domain, width);
    let sources: Vec<Vec<f64>> = task.sources().iter().filter_map(of).collect();
    let mean = |at: usize| sources.iter().map(|own| own[at]).sum::<f64>() / sources.len() as f64;
    let source = (!sources.is_empty()).then(|| (0..width).map(mean).collect::<Vec<f64>>());
    let name = |at: usize| match parameters {
        [_] => features[at].clone(),
        _ => format!("{}: {}", parameters[at / features.len()], features[at % features.len()]),
    };
    let best = |by: &[f64]| {
        let mut order: Vec<usize> = (0..width).collect();
        order.sort_by(|&a, &b| by[b].total_cmp(&by[a]));
        order.into_iter().take(SHOWN)
    };
    let own = &*format!("importance in {}, the target", task.target().name());
    let others = "importance in the sources";
    let plot = match (of(task.target()), source) {
        (Some(a), Some(b)) => {
            Plot::bars(TITLE, [own, others], best(&a).map(|i| (name(i), [a[i], b[i]])))
        }
        (Some(a), None) => Plot::bars(TITLE, [own], best(&a).map(|i| (name(i), [a[i]]))),
        (None, Some(b)) => Plot::bars(TITLE, [others], best(&b).map(|i| (name(i), [b[i]]))),
        (None, None) => return Plot::empty(TITLE, "No domain has labelled runs of both classes."),
    };
    plot.with_omission(SHOWN, width, "features, the most important").with_caption(
        "Variable importance in a partial least squares fit of the labels to ten features of each \
         curve, on up to 200 runs of each class in each domain. Above 1 is above average. Where \
         target and sources agree, transfer has something to work with. This describes the data, \
         whichever method judges it.",
    )
}
