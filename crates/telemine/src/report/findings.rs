//! What a check found, on the time line of the run.

use std::collections::{HashMap, HashSet};

use telemetry_prep::{CommandLog, Recording};
use transition_assoc::{Finding, FindingKind};

use super::draw::colour::{BLUE, GREEN, INK, ORANGE, PURPLE, RED, SKY, SLATE};
use super::draw::{
    Area, Canvas, Font, Key, Mark, Path, Pen, Symbol, TimeAxis, Trace, ValueAxis, WIDTH, extent,
    text,
};
use super::lanes::{self, Event, FIRING, Lane, THINNING, with_unit};
use super::{Plot, Report};

const MOST_LANES: usize = 30;
const QUIET_LANES: usize = 8;

fn mark(kind: FindingKind) -> Mark<'static> {
    let (symbol, colour) = match kind {
        FindingKind::Missing => (Symbol::Cross, RED),
        FindingKind::Late => (Symbol::Down, PURPLE),
        FindingKind::WrongSize => (Symbol::Diamond, BLUE),
        FindingKind::Uncommanded => (Symbol::Circle, RED),
        FindingKind::Drift => (Symbol::Up, GREEN),
        FindingKind::Noise => (Symbol::UpAndDown, SKY),
        FindingKind::Dropout => (Symbol::Square, INK),
        _ => (Symbol::Square, ORANGE),
    };
    Mark::new(symbol, colour, 5.5)
}

/// A finding in a sentence.
fn describe(finding: &Finding) -> String {
    let [observed, expected] = [finding.observed(), finding.expected()]
        .map(|value| text::number(value.unwrap_or(f64::NAN)));
    let command = finding.command().unwrap_or("a command");
    let what = match finding.kind() {
        FindingKind::Missing => format!("No response to {command}; a change of {expected} was due"),
        FindingKind::Late => format!("Answered {command} after {observed} s, not {expected} s"),
        FindingKind::WrongSize => format!("Answered {command} with {observed}, not {expected}"),
        FindingKind::Uncommanded => format!("Moved by {observed} with no command to explain it"),
        FindingKind::Drift => format!("Drifted by {observed} with no command to explain it"),
        FindingKind::Noise => format!("Changes by {observed} between samples, not {expected}"),
        FindingKind::Dropout => "Stopped giving values".into(),
        FindingKind::UnknownCommand => format!("The model has never seen {command}"),
        other => other.to_string(),
    };
    match finding.moved() {
        [] => what,
        moved => format!("{what}; with it moved {}", moved.join(", ")),
    }
}

/// The plots of what [`ResponseModel::check`](transition_assoc::ResponseModel::check) found.
#[derive(Debug, Clone)]
pub struct FindingPlots<'a> {
    recording: &'a Recording,
    log: &'a CommandLog,
    findings: &'a [Finding],
    limit: usize,
}

impl<'a> FindingPlots<'a> {
    /// For the findings in this run.
    pub fn new(recording: &'a Recording, log: &'a CommandLog, findings: &'a [Finding]) -> Self {
        FindingPlots { recording, log, findings, limit: 50 }
    }

    /// Sets how many findings get a close-up in the [report](Self::report) (default 50).
    #[must_use]
    pub fn with_limit(self, findings: usize) -> Self {
        FindingPlots { limit: findings, ..self }
    }

    /// The findings on their channels, under the commands. The first to have one is on top.
    pub fn time_line(&self) -> Plot {
        let clock = self.recording.clock();
        let (mut lanes, mut places, mut kinds) = (Vec::new(), HashMap::new(), Vec::new());
        for finding in self.findings {
            let next = places.len();
            let at = *places.entry(finding.channel()).or_insert(next);
            if at == lanes.len() && at < MOST_LANES {
                let name = finding.channel().unwrap_or("(no channel)").to_owned();
                lanes.push(match finding.channel().and_then(|name| self.recording.channel(name)) {
                    Some(channel) => Lane::of(clock, channel, Vec::new()),
                    None => Lane { name, trace: None, events: Vec::new() },
                });
            }
            let Some(lane) = lanes.get_mut(at) else { continue };
            let (time, kind) = (finding.time(), finding.kind());
            let value = lane.trace.and_then(|trace| trace.near(time));
            lane.events.push(Event { time, value, mark: mark(kind) });
            kinds.extend((!kinds.contains(&kind)).then_some(kind));
        }
        let channels = self.recording.channels();
        let quiet = channels.iter().take(QUIET_LANES).filter(|_| self.findings.is_empty());
        lanes.extend(quiet.map(|channel| Lane::of(clock, channel, Vec::new())));

        let mut canvas = Canvas::default();
        let keys = kinds.into_iter().map(|kind| (Key::Mark(mark(kind)), kind.to_string()));
        let top =
            canvas.legend(0.0, keys.chain([(Key::Tick(FIRING), "firing of a command".into())]));
        let height = lanes::draw(&mut canvas, top, (clock, None), self.log, &lanes);
        let plot = Plot::new("Findings on the time line", canvas, height).with_caption(format!(
            "Channels are in the order of their first finding, so a cause tends to stand above \
             its effects. {THINNING}"
        ));
        match self.findings {
            [] => plot
                .with_remark("There are none: the run behaves as the model expects.")
                .with_omission(lanes.len(), channels.len(), "channels, the first"),
            _ => plot.with_omission(
                lanes.len(),
                places.len(),
                "channels with findings, the earliest",
            ),
        }
    }

    /// A finding's channel at about its time, with the commands that fired. `None` if the finding
    /// has no channel in the recording.
    pub fn close_up(&self, finding: &Finding) -> Option<Plot> {
        let name = finding.channel().or(finding.moved().first().map(String::as_str))?;
        let (clock, channel) = (self.recording.clock(), self.recording.channel(name)?);
        let (trace, time) = (Trace::of(clock, channel), finding.time());
        let reach = match finding.kind() {
            FindingKind::Drift | FindingKind::Noise | FindingKind::Dropout => 400.0,
            _ => 60.0,
        } * clock.period();
        let own =
            self.log.iter().filter(|&(at, name)| at <= time && Some(name) == finding.command());
        let reach = own.last().map_or(reach, |(fired, _)| reach.max(3.0 * (time - fired)));
        let run = clock.run_at(time).map(|run| &clock.times()[clock.runs()[run].clone()]);
        let (first, last) = run.map_or(clock.span()?, |run| (run[0], run[run.len() - 1]));
        let span = ((time - reach).max(first).min(time), (time + reach).min(last).max(time));

        let mut canvas = Canvas::default();
        let sized = matches!(finding.kind(), FindingKind::Missing | FindingKind::WrongSize);
        let before = trace.between(span.0, time - clock.period() / 2.0).last();
        let due = before.zip(finding.expected()).filter(|_| sized && trace.states.is_none());
        let due = due.map(|(before, size)| [before, before + size]);
        let range = extent(trace.between(span.0, span.1).chain(due.into_iter().flatten()));
        let y = ValueAxis::new(range, trace.states, 34.0, 150.0);
        let area = Area { left: y.width().max(44.0), top: 34.0, right: WIDTH - 6.0, bottom: 150.0 };
        let x = TimeAxis::over(span, clock.notation(), area);
        y.draw(&mut canvas, area);
        self.draw_firings(&mut canvas, area, &x, finding.command());
        let line = trace.path(x.pieces(), |value| y.scale.at(value));
        canvas.clipped(area, |canvas| canvas.stroke(&line, Pen::new(SLATE, 1.4)));
        if let Some([from, to]) = due.map(|levels| levels.map(|level| y.scale.at(level))) {
            let x = (x.near(time) + 16.0).min(area.right - 90.0);
            let beam = [
                (x - 4.0, from),
                (x + 4.0, from),
                (x, from),
                (x, to),
                (x - 4.0, to),
                (x + 4.0, to),
            ];
            canvas.stroke(&Path::through(beam), Pen::new(GREEN, 1.5));
            canvas.text((x + 7.0, from.midpoint(to)), "size expected", Font::SMALL);
        }
        let level = trace.near(time).map_or(area.centre().1, |value| y.scale.at(value));
        let place = (x.near(time), level.clamp(area.top, area.bottom));
        canvas.marks([place], mark(finding.kind()));
        let height = x.draw(&mut canvas, area);
        let name = with_unit(name, channel.unit());
        let title = format!("{name}: {} at {}", finding.kind(), clock.format(time));
        Some(Plot::new(title, canvas, height).with_remark(describe(finding)).with_caption(
            "The mark is where the finding began or, for a missing or late response, where that \
             was due. Orange lines are firings, named where there is room.",
        ))
    }

    /// Names go in two rows, those of the finding's `own` command first.
    fn draw_firings(&self, canvas: &mut Canvas, area: Area, x: &TimeAxis<'_>, own: Option<&str>) {
        let fired = self.log.iter().filter_map(|(time, name)| Some((x.at(time)?, name)));
        let mut fired: Vec<(f64, &str)> = fired.collect();
        canvas.uprights(area, fired.iter().map(|firing| firing.0), Pen::new(ORANGE, 1.0));
        fired.sort_by_key(|&(_, name)| Some(name) != own);
        let mut taken: Vec<Area> = Vec::new();
        for (x, name) in fired {
            let width = (1.06 * text::width(name, Font::SMALL.size)).min(220.0) + 8.0;
            let left = if x + width > WIDTH { x - width } else { x };
            let high = Area { left: left - 2.0, top: 3.0, right: left + width, bottom: 17.0 };
            let low = Area { top: 18.0, bottom: 32.0, ..high };
            // A name in the upper row also needs the place where its line passes the lower.
            let stem = Area { left: x - 2.0, right: x + 2.0, ..low };
            let is_free = |place: &Area| !taken.iter().any(|other| other.overlaps(place));
            let Some(place) = [high, low].into_iter().find(is_free).filter(|_| is_free(&stem))
            else {
                continue;
            };
            let font = if Some(name) == own { Font::SMALL.bold() } else { Font::SMALL };
            canvas.line((x, place.top + 2.0), (x, area.top), Pen::new(ORANGE, 1.0));
            canvas.text((left + 4.0, place.centre().1), name, font.within(width - 8.0));
            taken.extend([place, stem]);
        }
    }

    /// The time line, the findings as a table, and a close-up of each.
    pub fn report(&self) -> Report {
        let clock = self.recording.clock();
        let channels: HashSet<&str> = self.findings.iter().filter_map(Finding::channel).collect();
        let all = text::count(self.recording.channels().len());
        let report = Report::new("Check of a run")
            .with_fact("findings", text::count(self.findings.len()))
            .with_fact(
                "channels with findings",
                format!("{} of {all}", text::count(channels.len())),
            )
            .with_fact("frames", text::count(clock.len()))
            .with_fact("firings", text::count(self.log.len()))
            .with_heading("Overview")
            .with_plot(self.time_line());
        let Some(first) = self.findings.first() else { return report };
        let row = |finding: &Finding| {
            let channel = finding.channel().unwrap_or_default().to_owned();
            [clock.format(finding.time()), channel, finding.kind().to_string(), describe(finding)]
        };
        let shown = &self.findings[..self.limit.min(self.findings.len())];
        report
            .with_fact("first finding", clock.format(first.time()))
            .with_heading("Findings")
            .with_table(
                &["time", "channel", "finding", "what happened"],
                self.findings.iter().map(row),
            )
            .with_heading("Close-ups")
            .with_omission(shown.len(), self.findings.len(), "findings, the earliest")
            .with_plots(shown.iter().filter_map(|finding| self.close_up(finding)))
    }
}
