//! Missed and false alarms over seeded splits of a labelled target.
//!
//! ```
//! # #[cfg(feature = "sim")] {
//! use transfer_detect::{CurveDetector, Method, evaluation::Protocol, sim::Simulator};
//!
//! let task = Simulator::new(1).task();
//! let protocol = Protocol::default().with_repeats(3)?;
//! let rates = protocol.evaluate(&task, |task| CurveDetector::new(Method::EnvelopeStrict).fit(task))?;
//! assert!(rates.false_alarm() > 0.9, "noise alone crosses a strict envelope");
//! # }
//! # Ok::<(), transfer_detect::TransferError>(())
//! ```

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::statistics::{deviation, mean};
use crate::{CurveDetector, Domain, Judge, Label, Method, Task, TransferError, ensure, parallel};

/// A split labels at least this many runs of each class.
const LEAST_OF_A_CLASS: usize = 3;

/// The shares of abnormal runs judged normal and of normal runs judged abnormal, from 0 to 1, in
/// each of one or more trials.
#[derive(Debug, Clone, PartialEq)]
pub struct Rates {
    missed: Vec<f64>,
    false_alarm: Vec<f64>,
}

impl Rates {
    /// Judges every run of `test`, as one trial.
    ///
    /// # Errors
    /// If it lacks a class, or a run cannot be judged.
    pub fn measure(judge: &impl Judge, test: &Domain) -> Result<Self, TransferError> {
        Label::BOTH.into_iter().try_for_each(|class| test.expect_runs(class, 1))?;
        let mut wrong = [0.0; 2];
        for (verdict, &truth) in judge.judge_all(test.runs()).into_iter().zip(test.labels()) {
            wrong[truth as usize] += f64::from(verdict?.label() != truth);
        }
        let [false_alarm, missed] =
            Label::BOTH.map(|class| vec![wrong[class as usize] / test.count(class) as f64]);
        Ok(Rates { missed, false_alarm })
    }

    /// The mean missed-alarm rate.
    pub fn missed(&self) -> f64 {
        mean(&self.missed)
    }

    /// The mean false-alarm rate.
    pub fn false_alarm(&self) -> f64 {
        mean(&self.false_alarm)
    }

    /// The mean of the two.
    pub fn error(&self) -> f64 {
        self.missed().midpoint(self.false_alarm())
    }

    /// The standard deviation of the error between trials.
    pub fn error_deviation(&self) -> f64 {
        let trials = self.missed.iter().zip(&self.false_alarm);
        deviation(&trials.map(|(missed, alarm)| missed.midpoint(*alarm)).collect::<Vec<_>>())
    }
}

/// How a method is tried. By default: all source runs and 12 of the target's are labelled, in
/// proportion to the classes and with at least 3 of each; the rest of the target is the test; 30
/// times. Every method meets the same splits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Protocol {
    labelled: usize,
    repeats: usize,
    seed: u64,
    normal_only: bool,
}

impl Default for Protocol {
    fn default() -> Self {
        Protocol { labelled: 12, repeats: 30, seed: 0, normal_only: false }
    }
}

impl Protocol {
    /// Sets how many target runs are labelled.
    ///
    /// # Errors
    /// If they are fewer than 6.
    pub fn with_labelled(self, labelled: usize) -> Result<Self, TransferError> {
        if labelled < 2 * LEAST_OF_A_CLASS {
            let name = "the number of labelled target runs";
            return Err(TransferError::setting(
                name,
                labelled as f64,
                "6 or more, for 3 of each class",
            ));
        }
        Ok(Protocol { labelled, ..self })
    }

    /// Sets the number of splits.
    ///
    /// # Errors
    /// If it is 0 or over 10,000.
    pub fn with_repeats(self, repeats: usize) -> Result<Self, TransferError> {
        Ok(Protocol { repeats: ensure::within("the number of repeats", repeats, 10_000)?, ..self })
    }

    /// Draws other splits.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Protocol { seed, ..self }
    }

    /// Withholds the abnormal runs among the labelled ones, as for an engine that has not yet
    /// failed. The tests stay the same.
    #[must_use]
    pub fn with_normal_only(self, normal_only: bool) -> Self {
        Protocol { normal_only, ..self }
    }

    /// The labelled part and the test part of `target`, for each repeat.
    ///
    /// # Errors
    /// If the target is too small to leave a run of each class to test.
    pub fn splits(&self, target: &Domain) -> Result<Vec<(Domain, Domain)>, TransferError> {
        Label::BOTH.into_iter().try_for_each(|c| target.expect_runs(c, LEAST_OF_A_CLASS + 1))?;
        let [mut normal, mut abnormal] = Label::BOTH.map(|class| class.positions(target.labels()));
        let (labelled, total) = (self.labelled, target.runs().len());
        if labelled > total - 2 {
            let expected = format!("at most {}, to leave some of {total} runs to test", total - 2);
            return Err(TransferError::setting(
                "the number of labelled target runs",
                labelled as f64,
                expected,
            ));
        }
        let share = (labelled * abnormal.len() + total / 2) / total;
        let least = LEAST_OF_A_CLASS.max(labelled.saturating_sub(normal.len() - 1));
        let faults = share.clamp(least, (labelled - LEAST_OF_A_CLASS).min(abnormal.len() - 1));
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let split = |_| {
            normal.shuffle(&mut random);
            abnormal.shuffle(&mut random);
            let (normal, abnormal) =
                (normal.split_at(labelled - faults), abnormal.split_at(faults));
            let known = [normal.0, if self.normal_only { &[] } else { abnormal.0 }].concat();
            (target.select(&known), target.select(&[normal.1, abnormal.1].concat()))
        };
        Ok((0..self.repeats).map(split).collect())
    }

    /// Tries whatever `fit` returns on each split. `fit` never sees a test run.
    ///
    /// # Errors
    /// As [`splits`](Self::splits), and any error of `fit` or of judging.
    pub fn evaluate<J: Judge>(
        &self,
        task: &Task,
        fit: impl Fn(&Task) -> Result<J, TransferError> + Sync,
    ) -> Result<Rates, TransferError> {
        let trials = parallel::try_map(&self.splits(task.target())?, |(labelled, test)| {
            Rates::measure(&fit(&task.with_target(labelled.clone()))?, test)
        })?;
        let (missed, false_alarm) = trials.iter().map(|t| (t.missed(), t.false_alarm())).unzip();
        Ok(Rates { missed, false_alarm })
    }

    /// The paper's six experiments: the envelope (1) and the classifiers (2) within the first
    /// source, half of which is labelled; the same within the target (3, 4); then instance
    /// transfer (5) and model transfer (6). Envelopes run both strict and with a margin.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate), and if the task has no source.
    pub fn six_experiments(&self, task: &Task) -> Result<Vec<Experiment>, TransferError> {
        let source = Task::new(task.sources().first().ok_or(TransferError::NoSource)?.clone());
        let halves = self.with_labelled(source.target().runs().len() / 2)?;
        let envelopes = [Method::EnvelopeStrict, Method::Envelope];
        let classifiers = [Method::KnnTarget, Method::SvmTarget];
        let plan = [
            ("source alone", &halves, &source, envelopes),
            ("source alone", &halves, &source, classifiers),
            ("target alone", self, task, envelopes),
            ("target alone", self, task, classifiers),
            ("instance transfer", self, task, [Method::KnnInstance, Method::SvmInstance]),
            ("model transfer", self, task, [Method::KnnModel, Method::SvmModel]),
        ];
        let mut experiments = Vec::new();
        for (number, (setting, protocol, task, methods)) in (1..).zip(plan) {
            for method in methods {
                let rates = protocol.evaluate(task, |task| CurveDetector::new(method).fit(task))?;
                experiments.push(Experiment { number, setting, method, rates });
            }
        }
        Ok(experiments)
    }
}

/// One method's result in one of [the paper's experiments](Protocol::six_experiments).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Experiment {
    /// From 1 to 6.
    pub number: usize,
    /// What is learnt from, in words.
    pub setting: &'static str,
    /// The method. In experiments 1 and 2 its target is the source.
    pub method: Method,
    /// The result.
    pub rates: Rates,
}
