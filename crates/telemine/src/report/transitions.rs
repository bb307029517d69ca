//! Each channel's steps, ramps and pulses.

use telemetry_prep::{Channel, CommandLog, Recording};
use transition_assoc::{Shape, Transition};

use super::draw::colour::{BLUE, GREEN, RED};
use super::draw::{Canvas, Key, Mark, Symbol, text};
use super::lanes::{self, Event, LANES_PER_PLOT, Lane, THINNING};
use super::{Plot, Report};

const SHAPES: [(Shape, Mark<'_>); 3] = [
    (Shape::Step, Mark::new(Symbol::Circle, BLUE, 3.5)),
    (Shape::Ramp, Mark::new(Symbol::Square, GREEN, 3.5)),
    (Shape::Pulse, Mark::new(Symbol::Up, RED, 4.0)),
];

/// A ramp reaches its level only later, where a mark at its onset would be off the line.
pub(super) fn marked_level(found: &Transition) -> f64 {
    found.before() + if found.shape() == Shape::Ramp { 0.0 } else { found.size() }
}

/// The plots of a recording's channels with their transitions.
#[derive(Debug, Clone)]
pub struct TransitionPlots<'a> {
    recording: &'a Recording,
    found: &'a [Vec<Transition>],
    limit: usize,
}

impl<'a> TransitionPlots<'a> {
    /// For each channel's transitions, as a detector's `detect_all` returns them.
    pub fn new(recording: &'a Recording, found: &'a [Vec<Transition>]) -> Self {
        TransitionPlots { recording, found, limit: 200 }
    }

    /// Sets how many channels the [report](Self::report) draws (default 200).
    #[must_use]
    pub fn with_limit(self, channels: usize) -> Self {
        TransitionPlots { limit: channels, ..self }
    }

    fn all(&self) -> impl Iterator<Item = (&'a Channel, &'a [Transition])> {
        self.recording.channels().iter().zip(self.found.iter().map(Vec::as_slice))
    }

    /// These channels, one above another. `None` if the recording lacks one of them.
    pub fn channels(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Option<Plot> {
        let find = |name: &str| self.all().find(|(channel, _)| channel.name() == name);
        let chosen: Option<Vec<_>> = names.into_iter().map(|name| find(name.as_ref())).collect();
        Some(self.draw(&chosen?))
    }

    fn draw(&self, channels: &[(&Channel, &[Transition])]) -> Plot {
        let clock = self.recording.clock();
        let event = |found: &Transition| Event {
            time: found.time(),
            value: Some(marked_level(found)),
            mark: SHAPES.iter().find(|shape| shape.0 == found.shape()).unwrap_or(&SHAPES[0]).1,
        };
        let lanes = channels
            .iter()
            .map(|(channel, found)| Lane::of(clock, channel, found.iter().map(event).collect()));
        let mut canvas = Canvas::default();
        let keys = SHAPES.map(|(shape, mark)| (Key::Mark(mark), shape.to_string()));
        let (top, lanes) = (canvas.legend(0.0, keys), lanes.collect::<Vec<_>>());
        let height = lanes::draw(&mut canvas, top, (clock, None), &CommandLog::default(), &lanes);
        Plot::new(lanes::title(&lanes), canvas, height)
            .with_caption(format!("A mark is where a transition begins. {THINNING}"))
    }

    /// The channels that have transitions, and then those that have none.
    pub fn report(&self) -> Report {
        let (moving, still): (Vec<_>, Vec<_>) = self.all().partition(|own| !own.1.is_empty());
        let report = Report::new("Transitions")
            .with_fact("frames", text::count(self.recording.clock().len()))
            .with_fact("channels", text::count(self.recording.channels().len()))
            .with_fact("channels that move", text::count(moving.len()))
            .with_fact("transitions", text::count(self.found.iter().map(Vec::len).sum::<usize>()));
        let mut room = self.limit;
        let groups = [("Channels with transitions", moving), ("Channels with none", still)];
        let groups = groups.iter().filter(|(_, channels)| !channels.is_empty());
        groups.fold(report, |report, (heading, channels)| {
            let shown = &channels[..room.min(channels.len())];
            room -= shown.len();
            report
                .with_heading(*heading)
                .with_omission(shown.len(), channels.len(), "channels, the first")
                .with_plots(shown.chunks(LANES_PER_PLOT).map(|channels| self.draw(channels)))
        })
    }
}
