//! Checking a run chunk by chunk.

use std::borrow::Cow;
use std::collections::HashMap;

use telemetry_prep::{Channel, CommandLog, Recording};

use super::history::History;
use super::model::Learned;
use super::watch::Watch;
use super::{Finding, FindingKind, ResponseModel};
use crate::{AssocError, parallel};

/// Checks a run that arrives in chunks, with the same findings as [`ResponseModel::check`].
///
/// It holds at most 384 samples of each channel. A finding is returned within 256 samples of being
/// certain, or by [`finish`](Self::finish), so findings from different calls are not in order of
/// time.
///
/// ```
/// use transition_assoc::{Associator, Channel, Checker, Clock, CommandLog, FindingKind, Recording};
///
/// let chunk = |frames: std::ops::Range<i32>, on: std::ops::Range<i32>| {
///     let relay = frames.clone().map(|frame| f64::from(on.contains(&frame))).collect();
///     Recording::new(Clock::new(frames.map(f64::from).collect())?, vec![Channel::new("relay", relay)])
/// };
/// let log = CommandLog::new([(99.5, "close")])?;
/// let model = Associator::default().associate(&chunk(0..1000, 100..1000)?, &log)?.model();
///
/// let mut checker = Checker::new(&model);
/// let mut findings = checker.push(&chunk(0..500, 100..700)?, &log)?;
/// findings.extend(checker.push(&chunk(500..1000, 100..700)?, &CommandLog::default())?);
/// findings.extend(checker.finish());
/// assert_eq!(findings.len(), 1);
/// assert_eq!((findings[0].time(), findings[0].kind()), (700.0, FindingKind::Uncommanded));
/// # Ok::<(), transition_assoc::AssocError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Checker<'a> {
    model: &'a Learned,
    watches: Vec<Watch<'a>>,
    /// For each channel of named states, the labels by code. New ones join at the end.
    states: Vec<Option<Vec<String>>>,
    /// The first and latest frame's time.
    span: Option<(f64, f64)>,
    /// The unknown commands whose consequences are still being gathered.
    unknown: Vec<Finding>,
    /// The transitions that other channels may yet prove to share.
    stray: Vec<Finding>,
    history: History,
}

impl<'a> Checker<'a> {
    /// A checker that has seen no frames.
    pub fn new(model: &'a ResponseModel) -> Self {
        let model = &model.0;
        let watches = model.channels.iter().map(|channel| Watch::new(model, channel)).collect();
        let states = model.channels.iter().map(|channel| channel.states.clone()).collect();
        let (unknown, stray, history) =
            (Vec::new(), Vec::new(), History::new(model.period, &model.reaches));
        Checker { model, watches, states, span: None, unknown, stray, history }
    }

    /// Takes the next frames, and returns the findings that have become certain. Each firing is
    /// pushed once, with the chunk that covers its time or with an earlier one. Channels that the
    /// model does not know are ignored.
    ///
    /// # Errors
    /// If the chunk lacks one of the model's channels, or it or a firing is earlier than frames
    /// already pushed. The checker is then unchanged.
    pub fn push(
        &mut self,
        chunk: &Recording,
        firings: &CommandLog,
    ) -> Result<Vec<Finding>, AssocError> {
        let latest = self.span.map(|span| span.1);
        for (what, first) in
            [("a frame", chunk.times().first()), ("a command", firings.times().first())]
        {
            if let (Some(&time), Some(latest)) = (first, latest)
                && time < latest
            {
                return Err(AssocError::OutOfOrder { what, time, latest });
            }
        }
        let by_name: HashMap<&str, &Channel> =
            chunk.channels().iter().map(|channel| (channel.name(), channel)).collect();
        let find = |name: &String| {
            by_name.get(&**name).ok_or_else(|| AssocError::NoSuchChannel { name: name.clone() })
        };
        let channels: Vec<_> = self
            .model
            .channels
            .iter()
            .map(|channel| find(&channel.name))
            .collect::<Result<_, _>>()?;

        for (time, name) in firings.iter() {
            self.fire(time, name);
        }
        let longest = self.model.longest_interval;
        parallel::map(
            self.watches.iter_mut().zip(&mut self.states).zip(channels),
            |((watch, states), channel)| {
                let mut previous = latest;
                for (&time, &value) in chunk.times().iter().zip(&*recoded(channel, states)) {
                    if previous.replace(time).is_some_and(|previous| time - previous > longest) {
                        watch.end_run(&self.history);
                    }
                    watch.push(time, value, &self.history);
                }
            },
        );
        if let Some((first, last)) = chunk.clock().span() {
            self.span = Some((self.span.map_or(first, |span| span.0), last));
        }
        let judged = self.watches.iter().map(|watch| watch.judged);
        let judged = judged.fold(self.span.map_or(f64::NEG_INFINITY, |span| span.1), f64::min);
        self.history.forget(judged);
        Ok(self.gather(judged))
    }

    /// Ends the run, and returns the remaining findings.
    pub fn finish(mut self) -> Vec<Finding> {
        parallel::map(&mut self.watches, |watch| watch.end_run(&self.history));
        let end = self.span.map_or(f64::NEG_INFINITY, |span| span.1);
        let mut findings = self.gather(f64::INFINITY);
        findings
            .retain(|finding| finding.kind != FindingKind::UnknownCommand || finding.time <= end);
        findings
    }

    fn fire(&mut self, time: f64, name: &str) {
        let known = self.model.commands.binary_search_by(|known| known.as_str().cmp(name));
        self.history.fire(time, known.is_ok());
        if let Ok(command) = known {
            return self
                .watches
                .iter_mut()
                .for_each(|watch| watch.expectations.fire(time, command));
        }
        let finding = Finding {
            command: Some(name.into()),
            ..Finding::new(time, FindingKind::UnknownCommand)
        };
        self.unknown.insert(self.unknown.partition_point(|other| other.time <= time), finding);
    }

    /// Takes the channels' findings, as far as they are complete now that all have reached `time`.
    fn gather(&mut self, time: f64) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (watch, channel) in self.watches.iter_mut().zip(&self.model.channels) {
            self.stray.extend(watch.findings.extract_if(.., |finding| finding.strength.is_some()));
            findings.append(&mut watch.findings);
            for fired in watch.folded.drain(..) {
                let first = self.unknown.partition_point(|finding| finding.time < fired);
                let causes =
                    self.unknown[first..].iter_mut().take_while(|finding| finding.time == fired);
                causes.for_each(|finding| finding.moved.push(channel.name.clone()));
            }
        }
        let start = self.span.map_or(f64::INFINITY, |span| span.0);
        let complete = self.unknown.drain(
            ..self.unknown.partition_point(|finding| finding.time + self.history.reach < time),
        );
        for mut finding in complete.filter(|finding| finding.time >= start) {
            finding.moved.sort_unstable();
            finding.moved.dedup();
            findings.push(finding);
        }
        Finding::sort(&mut self.stray);
        let complete: Vec<_> =
            self.stray.drain(..self.stray.partition_point(|finding| finding.time < time)).collect();
        findings.extend(complete.chunk_by(|a, b| a.time == b.time).flat_map(Finding::grouped));
        Finding::sort(&mut findings);
        findings
    }
}

/// The channel's values. Each file numbers named states in its own way, so they are given the codes
/// that they have in `known`.
fn recoded<'c>(channel: &'c Channel, known: &mut Option<Vec<String>>) -> Cow<'c, [f64]> {
    let (Some(states), Some(known)) = (channel.states(), known) else {
        return channel.values().into();
    };
    let mut codes = vec![None; states.len()];
    let mut code = |index: usize| {
        *codes[index].get_or_insert_with(|| {
            known.iter().position(|label| *label == states[index]).unwrap_or_else(|| {
                known.push(states[index].clone());
                known.len() - 1
            })
        })
    };
    let recode = |&value: &f64| match channel.label(value) {
        Some(_) => code(value as usize) as f64,
        None => f64::NAN,
    };
    channel.values().iter().map(recode).collect()
}
