//! `telemine evaluate`.

use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PossibleValue, PossibleValuesParser};
use telemine::report::{CurvePlots, Plot, Report};
use telemine::transfer_detect::evaluation::{Experiment, Protocol, Rates};
use telemine::transfer_detect::{Method, Task, TransferError};

use super::curves::Curves;
use super::labels::Labels;
use super::{Learning, method_names};
use crate::output::{Cell, Output};
use crate::progress::{self, Step};

/// The default, the same without transfer, and the paper's methods.
const USUAL: &[Method] = &[
    Method::Ensemble,
    Method::EnsembleTarget,
    Method::Envelope,
    Method::KnnTarget,
    Method::SvmTarget,
    Method::KnnInstance,
    Method::SvmInstance,
    Method::KnnModel,
    Method::SvmModel,
];

#[derive(Debug, clap::Args)]
pub(crate) struct Evaluate {
    /// Table with the columns run, domain and label: normal, abnormal, or empty to leave it out
    #[arg(long, value_name = "FILE")]
    labels: PathBuf,
    /// Domain whose labelled runs are split into a few to learn from and the rest to test
    #[arg(long, value_name = "DOMAIN")]
    target: String,
    /// Methods to compare [default: the ensemble, with and without transfer, and the paper's]
    #[arg(long, value_name = "METHODS", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(method_names().chain([PossibleValue::new("all")])))]
    method: Vec<String>,
    /// Run the paper's six experiments instead
    #[arg(long, conflicts_with_all = ["method", "window", "missed_alarm_cost", "normal_only"])]
    experiments: bool,
    /// Target runs to learn from in each split, at least 3 of each class
    #[arg(long, value_name = "N", default_value_t = 12)]
    labelled: usize,
    /// Number of splits
    #[arg(long, value_name = "N", default_value_t = 30)]
    repeats: usize,
    /// Seed of the splits
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Withhold the target's abnormal runs from learning, as for an engine that has not yet failed
    #[arg(long)]
    normal_only: bool,
    #[command(flatten)]
    learning: Learning,
}

impl Evaluate {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        let protocol =
            Protocol::default().with_labelled(self.labelled)?.with_repeats(self.repeats)?;
        let protocol = protocol.with_seed(self.seed).with_normal_only(self.normal_only);
        let Learning { input, curves, parameters, .. } = &self.learning;
        let labels = Labels::read(input, &self.labels)?;
        let mut curves = Curves::read(input, curves, parameters)?;
        curves.respell(labels.runs());
        let task = self.learning.task(&mut curves, &labels, &self.target)?;
        let notation = curves.notation();
        drop(curves);

        let mut columns = vec!["method", "missed", "false_alarm", "error", "error_sd"];
        let (plot, table): (Plot, Vec<Vec<Cell<'_>>>) = if self.experiments {
            columns.extend(["experiment", "setting"]);
            let all = progress::during("Experimenting", || protocol.six_experiments(&task))?;
            let name = |e: &Experiment| format!("{}. {}: {}", e.number, e.setting, e.method);
            let cells = |e: &Experiment| {
                [row(e.method, &e.rates), vec![e.number.into(), e.setting.into()]].concat()
            };
            (
                Plot::alarm_rates(all.iter().map(|e| (name(e), &e.rates))),
                all.iter().map(cells).collect(),
            )
        } else {
            let all = self.compare(&protocol, &task)?;
            let plot = Plot::alarm_rates(all.iter().map(|(method, rates)| (method.name(), rates)));
            (plot, all.iter().map(|(method, rates)| row(*method, rates)).collect())
        };
        self.learning.report.write(output, || {
            // Any method's model has the normal band, and this one is the quickest to fit.
            let model = self.learning.detector(Method::Envelope)?.fit(&task)?;
            let data = CurvePlots::new(&model, []).with_task(&task).with_times(notation, |_| 0.0);
            Ok(Report::new("Detection methods compared")
                .with_fact("splits", self.repeats)
                .with_fact("target runs learnt from", self.labelled)
                .with_heading("Alarm rates")
                .with_plot(plot)
                .with_report(data.report()))
        })?;
        output.table(&columns, table)
    }

    fn compare(&self, protocol: &Protocol, task: &Task) -> anyhow::Result<Vec<(Method, Rates)>> {
        let (methods, named) = if self.method.is_empty() {
            (USUAL.to_vec(), false)
        } else if self.method.iter().any(|name| name.eq_ignore_ascii_case("all")) {
            (Method::ALL.to_vec(), false)
        } else {
            (self.method.iter().map(|name| name.parse()).collect::<Result<_, _>>()?, true)
        };
        let mut table = Vec::new();
        for (number, &method) in (1..).zip(&methods) {
            let step = Step::counted(
                format!("Trying {method}, {number} of {}", methods.len()),
                self.repeats,
            );
            let detector = self.learning.detector(method)?;
            match protocol.evaluate(task, |task| detector.fit(task).inspect(|_| step.advance())) {
                Ok(rates) => table.push((method, rates)),
                // The first method takes any task, so what stops a later one is its own limit.
                Err(error) if !named && !table.is_empty() => {
                    note!("note: {method} is left out: {error}")
                }
                Err(error @ (TransferError::NoSource | TransferError::OneClass { .. })) => {
                    Err(error).context(method)?
                }
                Err(error) => Err(error)?,
            }
        }
        Ok(table)
    }
}

fn row(method: Method, rates: &Rates) -> Vec<Cell<'static>> {
    let rates = [rates.missed(), rates.false_alarm(), rates.error(), rates.error_deviation()];
    std::iter::once(method.name().into()).chain(rates.map(Cell::from)).collect()
}
