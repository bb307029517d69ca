//! `telemine detect`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use telemine::report::CurvePlots;
use telemine::transfer_detect::{CurveModel, Domain, Judge, Label, Method, Run, Task, Verdict};

use super::curves::{Curves, some_of};
use super::labels::Labels;
use super::{Learning, method_names};
use crate::model;
use crate::output::{Cell, Output};
use crate::paths::Destination;
use crate::progress::{self, Step};

#[derive(Debug, clap::Args)]
pub(crate) struct Detect {
    /// Table with the columns run, domain and label: normal, abnormal, or empty to have it judged
    #[arg(long, value_name = "FILE", required_unless_present = "model")]
    labels: Option<PathBuf>,
    /// Domain whose runs are judged
    #[arg(long, value_name = "DOMAIN", required_unless_present = "model", requires = "labels")]
    target: Option<String>,
    /// How to judge
    #[arg(long, default_value = "ensemble", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(method_names()).try_map(|name| name.parse::<Method>()))]
    method: Method,
    /// Write the fitted model to this file
    #[arg(long, value_name = "MODEL")]
    save: Option<Destination>,
    /// Judge with a saved model: every run, or with --labels the target's unlabelled ones
    #[arg(long, value_name = "MODEL")]
    #[arg(conflicts_with_all = ["method", "source", "parameters", "window"])]
    model: Option<PathBuf>,
    /// First adapt the saved model to the target's labelled runs; its source is not needed
    #[arg(long, requires_all = ["model", "target"])]
    adapt: bool,
    #[command(flatten)]
    learning: Learning,
}

impl Detect {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        let Learning { input, curves, parameters, missed_alarm_cost, .. } = &self.learning;
        let detector = self.learning.detector(self.method)?;
        let load = |path: &PathBuf| model::load::<CurveModel>(path, "detection model");
        let saved = self.model.as_ref().map(load).transpose()?;
        let labels = self.labels.as_ref().map(|path| Labels::read(input, path)).transpose()?;
        let wanted = saved.as_ref().map_or(&parameters[..], CurveModel::parameters);
        let mut curves = Curves::read(input, curves, wanted)?;
        labels.iter().for_each(|labels| curves.respell(labels.runs()));

        let (model, task) = match (saved, &labels, &self.target) {
            (Some(saved), Some(labels), Some(target)) => {
                self.retarget(saved, &curves, labels, target)?
            }
            (Some(saved), ..) => (saved, None),
            (None, Some(labels), Some(target)) => {
                let task = self.learning.task(&mut curves, labels, target)?;
                let model = progress::during("Learning", || detector.fit(&task))?;
                note_training(&model, &task);
                (model, Some(task))
            }
            (None, ..) => anyhow::bail!("give --labels and --target, or --model"),
        };
        let model =
            missed_alarm_cost.iter().try_fold(model, |m, &cost| m.with_missed_alarm_cost(cost))?;
        let names = match &labels {
            Some(labels) => labels.unlabelled(labels.domain(model.target())?),
            None => curves.names().collect(),
        };

        self.save.iter().try_for_each(|path| output.save(path, &model))?;
        let runs = curves.runs(&names)?;
        let verdicts = judge(&model, &names, &runs)?;
        self.learning.report.write(output, || {
            let judged = (0..runs.len()).map(|at| (names[at], &runs[at], &verdicts[at]));
            let plots = CurvePlots::new(&model, judged)
                .with_times(curves.notation(), |run| curves.offset(run));
            Ok(task.iter().fold(plots, CurvePlots::with_task).report())
        })?;
        print(output, &model, &curves, &names, &verdicts)
    }

    /// The saved model as it applies to `target`, and what it was adapted to.
    fn retarget(
        &self,
        saved: CurveModel,
        curves: &Curves,
        labels: &Labels,
        target: &str,
    ) -> anyhow::Result<(CurveModel, Option<Task>)> {
        let target = labels.domain(target)?;
        if !self.adapt {
            ensure!(
                labels.domain(saved.target()).is_ok_and(|own| own == target),
                "the model was fitted for domain {:?}; add --adapt to use it on {target:?}",
                saved.target()
            );
            return Ok((saved, None));
        }
        let domains =
            labels.domains(curves, &labels.labelled(curves, |domain| domain == target)?)?;
        let task = Task::choose(&domains, target, &[])?;
        let model = progress::during("Adapting", || saved.adapted_to(task.target()))?;
        note_training(&model, &task);
        Ok((model, Some(task)))
    }
}

fn note_training(model: &CurveModel, task: &Task) {
    let Some(say) = model.influence() else { return };
    let count = |domain: &Domain| {
        let [normal, abnormal] = [Label::Normal, Label::Abnormal].map(|class| domain.count(class));
        format!("{} ({normal} normal, {abnormal} abnormal)", domain.name())
    };
    let domains: Vec<String> =
        std::iter::once(task.target()).chain(task.sources()).map(count).collect();
    note!("learnt from {} runs of {}", say.runs, domains.join(", "));
    let [transfer, alone, normal] =
        [say.transfer, say.target_alone, say.normal_only].map(|s| 100.0 * s);
    note!(
        "the vote: transfer {transfer:.0}%, target alone {alone:.0}%, distance from normal {normal:.0}%"
    );
}

fn judge(model: &CurveModel, names: &[&str], runs: &[Run]) -> anyhow::Result<Vec<Verdict>> {
    const BATCH: usize = 64;
    let step = Step::counted("Judging", runs.len().div_ceil(BATCH));
    let verdicts = runs.chunks(BATCH).map(|runs| model.judge_all(runs)).inspect(|_| step.advance());
    let verdicts = names.iter().zip(verdicts.flatten());
    let verdicts = verdicts.map(|(name, verdict)| verdict.with_context(|| format!("run {name:?}")));
    let verdicts = verdicts.collect::<Result<Vec<_>, _>>()?;
    let odd = names.iter().zip(runs).filter(|(_, run)| model.has_unusual_length(run));
    let odd: Vec<&str> = odd.map(|(name, _)| *name).collect();
    if !odd.is_empty() {
        note!("note: much shorter or longer than any labelled run: runs {}", some_of(&odd));
    }
    if names.is_empty() {
        note!(
            "note: nothing to judge; leave the label empty for the runs of {:?} to be judged",
            model.target()
        );
    }
    Ok(verdicts)
}

fn print(
    output: &Output,
    model: &CurveModel,
    curves: &Curves,
    names: &[&str],
    verdicts: &[Verdict],
) -> anyhow::Result<()> {
    let columns = ["run", "label", "score", "parameter", "feature", "from", "to", "deviation"];
    output.rows(&columns, |rows| {
        for (&name, verdict) in names.iter().zip(verdicts) {
            let mut cells =
                vec![name.into(), verdict.label().name().into(), verdict.score().into()];
            if let (Label::Abnormal, [reason, ..]) = (verdict.label(), verdict.reasons()) {
                cells.extend([
                    model.parameters()[reason.parameter()].as_str().into(),
                    reason.feature().into(),
                    curves.show_time(name, reason.stretch().start),
                    curves.show_time(name, reason.stretch().end),
                    reason.deviation().into(),
                ]);
            }
            cells.resize(columns.len(), Cell::Empty);
            rows.push(&cells)?;
        }
        Ok(())
    })
}
