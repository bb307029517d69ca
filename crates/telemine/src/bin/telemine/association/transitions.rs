//! `telemine transitions`: each channel's steps, ramps and pulses.

use std::path::PathBuf;

use telemine::report::TransitionPlots;
use telemine::transition_assoc::overlap::PaperDetector;
use telemine::transition_assoc::{Channel, Clock, MultiScale, TransitionDetector};

use super::method::seconds;
use crate::output::{Cell, Output};
use crate::preparation::input::Input;
use crate::progress::Step;
use crate::report::Reporting;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Method {
    /// Compares windows of 1 to 128 samples with the channel's own noise
    MultiScale,
    /// Paper 1's test of each large first difference
    Overlap,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Transitions {
    /// A time column and one column per channel, or - for standard input
    recording: PathBuf,
    /// How to detect
    #[arg(long, value_enum, default_value = "multi-scale")]
    method: Method,
    #[command(flatten)]
    report: Reporting,
    #[command(flatten)]
    input: Input,
}

impl Transitions {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        let recording = self.input.recording(&self.recording)?;
        let detector: &dyn TransitionDetector = match self.method {
            Method::MultiScale => &MultiScale::default(),
            Method::Overlap => &PaperDetector::default(),
        };
        let step = Step::counted("Detecting", recording.channels().len());
        let counting = |clock: &Clock, values: &[f64]| {
            let found = detector.detect(clock, values);
            step.advance();
            found
        };
        let found = counting.detect_all(&recording);
        drop(step);
        self.report.write(output, || Ok(TransitionPlots::new(&recording, &found).report()))?;
        let clock = recording.clock();
        let rows = recording.channels().iter().zip(&found).flat_map(|(channel, found)| {
            found.iter().map(move |found| {
                [
                    channel.name().into(),
                    found.frame().into(),
                    clock.format(found.time()).into(),
                    level(channel, found.before()),
                    level(channel, found.after()),
                    found.shape().to_string().into(),
                    level(channel, found.peak()),
                    seconds(found.settling()),
                    found.strength().into(),
                ]
            })
        });
        let columns = [
            "channel", "frame", "time", "before", "after", "shape", "peak", "settling", "strength",
        ];
        output.table(&columns, rows)
    }
}

fn level(channel: &Channel, value: f64) -> Cell<'_> {
    channel.label(value).map_or(value.into(), Cell::from)
}
