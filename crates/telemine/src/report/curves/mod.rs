//! Judged curves: their scores, how they lie against the normal band, and why.

mod band;
mod relevance;
mod scores;

use std::collections::BTreeMap;

use telemetry_prep::TimeNotation;
use transfer_detect::{Curve, CurveModel, Label, Run, Task, Verdict};

use self::band::{BAND, Band, STRETCH};
use super::draw::colour::{BLUE, RED};
use super::draw::{Canvas, Key, Pen, text};
use super::{Plot, Report, evenly};

const MOST_CURVES: usize = 8;
const MOST_PARAMETERS: usize = 8;
const MOST_REASONS: usize = 12;
const HOW_TO_READ: &str = "The band is the range of the target's labelled normal runs. On the \
    right its middle is subtracted, which magnifies the departures. A band from a few runs is \
    narrow, so a healthy run strays from it too: look for departures that are large or that last.";

#[derive(Debug, Clone)]
struct Judged<'a> {
    name: &'a str,
    run: &'a Run,
    verdict: &'a Verdict,
    /// What to add to the run's times to get the input's.
    offset: f64,
}

/// The plots of a [`CurveModel`] and the runs that it judged.
#[derive(Debug, Clone)]
pub struct CurvePlots<'a> {
    model: &'a CurveModel,
    judged: Vec<Judged<'a>>,
    task: Option<&'a Task>,
    notation: TimeNotation,
    limit: usize,
}

impl<'a> CurvePlots<'a> {
    /// For each run's name, curves and verdict. There need be none.
    pub fn new(
        model: &'a CurveModel,
        judged: impl IntoIterator<Item = (&'a str, &'a Run, &'a Verdict)>,
    ) -> Self {
        let judged = judged.into_iter().map(|(name, run, verdict)| Judged {
            name,
            run,
            verdict,
            offset: 0.0,
        });
        let notation = TimeNotation::SECONDS;
        CurvePlots { model, judged: judged.collect(), task: None, notation, limit: 30 }
    }

    /// Gives the labelled runs that the model learnt from, which [`relevance`](Self::relevance)
    /// needs.
    #[must_use]
    pub fn with_task(self, task: &'a Task) -> Self {
        CurvePlots { task: Some(task), ..self }
    }

    /// Sets how times are written. `offset` says what to add to the times of the run with a given
    /// name, such as the ignition that it was [aligned to](Run::aligned_to).
    #[must_use]
    pub fn with_times(mut self, notation: TimeNotation, offset: impl Fn(&str) -> f64) -> Self {
        self.judged.iter_mut().for_each(|run| run.offset = offset(run.name));
        CurvePlots { notation, ..self }
    }

    /// Sets how many runs get a plot of their own in the [report](Self::report) (default 30).
    #[must_use]
    pub fn with_limit(self, runs: usize) -> Self {
        CurvePlots { limit: runs, ..self }
    }

    fn band(&self, parameter: usize, zero: Option<f64>) -> Option<Band<'_>> {
        Some(Band {
            limits: self.model.normal_band(parameter)?.collect(),
            parameter: self.model.parameters().get(parameter)?,
            clock: zero.map(|zero| (zero, &self.notation)),
            stretch: None,
        })
    }

    /// A curve on the model's clock, and where that reads 0 on the input's.
    fn framed(&self, run: &Run, offset: f64, parameter: usize) -> Option<(Curve, f64)> {
        let (run, zero) = self.model.frame(run);
        Some((run.curves().get(parameter)?.clone(), zero + offset))
    }

    /// The judged runs of one parameter against its normal band, or the target's labelled runs if
    /// none was judged. `None` if the model has no such parameter.
    pub fn parameter(&self, name: &str) -> Option<Plot> {
        let parameter = self.model.parameters().iter().position(|own| own == name)?;
        let mut runs: Vec<_> =
            self.judged.iter().map(|j| (j.run, j.offset, j.verdict.label())).collect();
        let how = if runs.is_empty() { "labelled" } else { "judged" };
        if let Some(target) = self.task.map(Task::target).filter(|_| runs.is_empty()) {
            runs.extend(target.runs().iter().zip(target.labels()).map(|(run, &l)| (run, 0.0, l)));
        }
        let (mut curves, mut zeros) = (Vec::new(), Vec::new());
        let mut keys = vec![(Key::Patch(BAND), "normal band".to_owned())];
        // Normal runs lie on the band, so more than a few would hide it.
        for (class, colour, most) in [(Label::Normal, BLUE, 3), (Label::Abnormal, RED, MOST_CURVES)]
        {
            let own: Vec<_> = runs.iter().filter(|run| run.2 == class).collect();
            let shown = evenly(&own, most).filter_map(|r| self.framed(r.0, r.1, parameter));
            for (curve, zero) in shown {
                curves.push((curve, Pen::new(colour, 0.9).faded(0.65)));
                zeros.push(zero);
            }
            let name = match own.len() {
                0 => continue,
                all if all <= most => format!("{how} {class} ({all})"),
                all => format!("{how} {class} ({most} of {})", text::count(all)),
            };
            keys.push((Key::Line(Pen::new(colour, 1.5)), name));
        }
        let shared = zeros.first().filter(|&first| zeros.iter().all(|zero| zero == first));
        let band = self.band(parameter, shared.copied())?;
        let mut canvas = Canvas::default();
        let top = canvas.legend(0.0, keys) + 4.0;
        let height = band.draw(&mut canvas, (top, 230.0), &curves);
        let title = format!("{name} against the normal band");
        Some(Plot::new(title, canvas, height).with_caption(HOW_TO_READ))
    }

    /// One judged run against the normal band, in the parameter that speaks most for abnormal.
    /// `None` if no run has this name.
    pub fn run(&self, name: &str) -> Option<Plot> {
        self.draw(self.judged.iter().find(|run| run.name == name)?)
    }

    fn draw(&self, judged: &Judged<'_>) -> Option<Plot> {
        let (label, reason) = (judged.verdict.label(), judged.verdict.reasons().first());
        let parameter = reason.map_or(0, |reason| reason.parameter());
        let (curve, zero) = self.framed(judged.run, judged.offset, parameter)?;
        let framed = |time: f64| time + judged.offset - zero;
        let stretch =
            reason.map(|reason| framed(reason.stretch().start)..framed(reason.stretch().end));
        let band = Band { stretch, ..self.band(parameter, Some(zero))? };
        let pen = Pen::new(if label == Label::Abnormal { RED } else { BLUE }, 1.4);
        let keys = [(Key::Patch(BAND), "normal band"), (Key::Line(pen), "this run")];
        let stretch = reason.map(|_| (Key::Patch(STRETCH), "stretch furthest from normal"));
        let mut canvas = Canvas::default();
        let top = canvas.legend(0.0, keys.into_iter().chain(stretch)) + 4.0;
        let height = band.draw(&mut canvas, (top, 160.0), &[(curve, pen)]);
        let score = text::number(judged.verdict.score());
        let plot =
            Plot::new(format!("Run {}: {label}, score {score}", judged.name), canvas, height);
        Some(self.why(judged).into_iter().fold(plot, Plot::with_remark).with_caption(HOW_TO_READ))
    }

    /// The strongest reason, in words.
    fn why(&self, judged: &Judged<'_>) -> Option<String> {
        let reason = judged.verdict.reasons().first()?;
        let parameter = self.model.parameters().get(reason.parameter())?;
        let [from, to] = [reason.stretch().start, reason.stretch().end]
            .map(|time| self.notation.format(time + judged.offset));
        let when = if from == to { format!("at {from}") } else { format!("from {from} to {to}") };
        let side = if reason.deviation() < 0.0 { "low" } else { "high" };
        Some(match reason.deviation() {
            far if far.is_nan() => format!("{parameter}: {} {when}", reason.feature()),
            far => {
                let (feature, far) = (reason.feature(), text::number(far));
                format!("{parameter}: {feature} is {side} {when} (deviation {far})")
            }
        })
    }

    /// The importance of paper 4's features in the target and in the sources. `None` without the
    /// [task](Self::with_task).
    pub fn relevance(&self) -> Option<Plot> {
        Some(relevance::plot(self.model, self.task?))
    }

    /// Each parameter and feature with its summed share in the alarms, the greatest first.
    fn shares(&self) -> Vec<((usize, &str), f64)> {
        let alarms = self.judged.iter().filter(|run| run.verdict.label() == Label::Abnormal);
        let mut shares: BTreeMap<(usize, &str), f64> = BTreeMap::new();
        for reason in alarms.flat_map(|run| run.verdict.reasons()) {
            *shares.entry((reason.parameter(), reason.feature())).or_default() += reason.share();
        }
        let known = shares.into_iter().filter(|((at, _), _)| *at < self.model.parameters().len());
        let mut shares: Vec<_> = known.collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }

    /// The parameters and features that the alarms rest on. It needs no labels.
    pub fn reasons(&self) -> Plot {
        const TITLE: &str = "What the alarms rest on";
        let (shares, names) = (self.shares(), self.model.parameters());
        if shares.is_empty() {
            return Plot::empty(TITLE, "No alarm has been raised with a reason.");
        }
        let rows =
            shares.iter().map(|&((at, feature), sum)| (format!("{}: {feature}", names[at]), [sum]));
        Plot::bars(TITLE, ["alarms"], rows.take(MOST_REASONS))
            .with_omission(MOST_REASONS, shares.len(), "reasons, the commonest")
            .with_caption(
                "Each alarm is shared among the parameters that speak for it, and counted under \
                 the feature in which each is furthest from normal.",
            )
    }

    /// The scores, the parameters against their bands, the features, and the runs that score
    /// highest.
    pub fn report(&self) -> Report {
        let names = self.model.parameters();
        let mut report =
            Report::new("Normal and abnormal runs").with_fact("target", self.model.target());
        report = report.with_fact("parameters", text::count(names.len()));
        let mut ranked: Vec<&Judged<'_>> = self.judged.iter().collect();
        ranked.sort_by(|a, b| b.verdict.score().total_cmp(&a.verdict.score()));
        let alarms = ranked.iter().filter(|run| run.verdict.label() == Label::Abnormal).count();
        if !ranked.is_empty() {
            let row = |run: &&Judged<'_>| {
                let (label, score) = (run.verdict.label(), run.verdict.score());
                let why = self.why(run).filter(|_| label == Label::Abnormal).unwrap_or_default();
                [run.name.into(), label.to_string(), text::aligned(score), why]
            };
            report = report
                .with_fact("runs judged", text::count(ranked.len()))
                .with_fact("abnormal", text::count(alarms))
                .with_heading("Verdicts")
                .with_plot(self.scores())
                .with_table(
                    &["run", "verdict", "score", "strongest reason"],
                    ranked.iter().map(row),
                );
        }

        let mut shown: Vec<usize> = Vec::new();
        for at in self.shares().iter().map(|((at, _), _)| *at).chain(0..names.len()) {
            shown.extend((shown.len() < MOST_PARAMETERS && !shown.contains(&at)).then_some(at));
        }
        report = report
            .with_heading("Curves")
            .with_omission(shown.len(), names.len(), "parameters, those behind alarms first")
            .with_plots(shown.iter().filter_map(|&at| self.parameter(&names[at])))
            .with_heading("Features")
            .with_plots(self.relevance());
        if ranked.is_empty() {
            return report;
        }
        // With no alarm, the run that came closest is still worth a look.
        let shown = &ranked[..alarms.max(1).min(self.limit)];
        report
            .with_plot(self.reasons())
            .with_heading(if alarms == 0 { "The run nearest to an alarm" } else { "Abnormal runs" })
            .with_omission(shown.len(), alarms, "abnormal runs, those that score highest")
            .with_plots(shown.iter().filter_map(|run| self.draw(run)))
    }
}
