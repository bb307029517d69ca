//! Which command moves which channel.

mod links;
mod response;

use std::collections::{HashMap, HashSet};

use telemetry_prep::{CommandLog, Recording};
use transition_assoc::overlap::DegreeTable;
use transition_assoc::{Association, Direction, Score};

use self::links::{Found, Link};
use super::draw::colour::{INK, RED, blues};
use super::draw::{Canvas, Key, Mark, Pen, Symbol, extent, text};
use super::lanes::{self, Lane, THINNING};
use super::matrix::{self, Grid};
use super::{Plot, Report};
use crate::FrameRule;

const TIME_LINE_CHANNELS: usize = 8;
const MISSED: Mark<'_> = Mark::new(Symbol::Cross, RED, 4.0);
const FALSE: Pen<'_> = Pen::new(RED, 2.5);
const DIRECTIONS: [(Direction, Symbol, &str); 4] = [
    (Direction::Up, Symbol::Up, "up"),
    (Direction::Down, Symbol::Down, "down"),
    (Direction::Alternating, Symbol::UpAndDown, "up and down in turn"),
    (Direction::Mixed, Symbol::Circle, "either way"),
];

/// The plots of the rules that link a run's commands to its channels.
///
/// The recording and the log are the ones that the rules were found in.
#[derive(Debug, Clone)]
pub struct AssociationPlots<'a> {
    recording: &'a Recording,
    log: &'a CommandLog,
    found: Found<'a>,
    links: Vec<Link<'a>>,
    score: Option<&'a Score>,
    limit: usize,
}

impl<'a> AssociationPlots<'a> {
    /// For the rules of the default method.
    pub fn new(recording: &'a Recording, log: &'a CommandLog, found: &'a Association) -> Self {
        Self::of(recording, log, Found::Response(found))
    }

    /// For the rules of paper 1's state-transition method.
    pub fn from_overlap(
        recording: &'a Recording,
        log: &'a CommandLog,
        table: &'a DegreeTable,
    ) -> Self {
        Self::of(recording, log, Found::Overlap(table))
    }

    /// For the rules of [`FrameMining`](crate::FrameMining).
    pub fn from_frame_mining(
        recording: &'a Recording,
        log: &'a CommandLog,
        rules: &'a [FrameRule],
    ) -> Self {
        Self::of(recording, log, Found::Frames(rules))
    }

    fn of(recording: &'a Recording, log: &'a CommandLog, found: Found<'a>) -> Self {
        AssociationPlots { recording, log, found, links: found.links(), score: None, limit: 150 }
    }

    /// Marks the rules that were missed, and those that are false, against a known truth.
    #[must_use]
    pub fn with_score(self, score: &'a Score) -> Self {
        AssociationPlots { score: Some(score), ..self }
    }

    /// Sets how many rules get a plot of their own in the [report](Self::report) (default 150).
    #[must_use]
    pub fn with_limit(self, rules: usize) -> Self {
        AssociationPlots { limit: rules, ..self }
    }

    /// The command × channel matrix.
    pub fn matrix(&self) -> Plot {
        const TITLE: &str = "Which command moves which channel";
        let pairs = |pairs: fn(&Score) -> &[(String, String)]| {
            self.score.map_or(&[][..], pairs).iter().map(|(a, b)| (a.as_str(), b.as_str()))
        };
        let (missed, wrong) = (pairs(Score::missed), pairs(Score::wrong));
        if self.links.is_empty() && missed.len() == 0 {
            return Plot::empty(TITLE, "No command was found to move a channel.");
        }
        let mut canvas = Canvas::default();
        let range = match self.found {
            Found::Overlap(_) => extent(self.links.iter().map(Link::strength).chain([0.0])),
            Found::Response(_) | Found::Frames(_) => (0.0, 1.0),
        };
        let top = canvas.colour_bar(0.0, self.found.quantity(), range, blues);
        let is_used = |way| self.links.iter().any(|link| link.direction() == Some(way));
        let ways = DIRECTIONS.into_iter().filter(|way| is_used(way.0));
        let keys = ways.map(|(_, symbol, name)| (Key::Mark(Mark::new(symbol, INK, 4.0)), name));
        let keys = keys
            .chain(missed.clone().take(1).map(|_| (Key::Mark(MISSED), "true rule, missed")))
            .chain(wrong.clone().take(1).map(|_| (Key::Outline(FALSE), "false rule")));
        let top = canvas.legend(top, keys);

        let commands: Vec<&str> = self.log.names().iter().map(String::as_str).collect();
        let channels: Vec<&str> = self.recording.channels().iter().map(|c| c.name()).collect();
        let filled = self.links.iter().map(|link| (link.command, link.channel));
        let grid =
            Grid::draw(&mut canvas, top, [&commands, &channels], filled.chain(missed.clone()));
        for link in &self.links {
            let Some(cell) = grid.cell(link.command, link.channel) else { continue };
            canvas.with_tip(&format!("{}\n{}", link.name(), link.summary()), |canvas| {
                let colour = matrix::shade(canvas, cell, link.strength(), range);
                let radius = (cell.width() / 3.6).min(5.0);
                match DIRECTIONS.iter().find(|way| Some(way.0) == link.direction()) {
                    Some(way) => canvas.marks([cell.centre()], Mark::new(way.1, colour, radius)),
                    None => matrix::write_value(canvas, cell, link.strength(), colour),
                }
            });
        }
        let cell = |(command, channel)| grid.cell(command, channel);
        canvas.marks(missed.filter_map(cell).map(|cell| cell.centre()), MISSED);
        wrong.filter_map(cell).for_each(|cell| canvas.outline(cell, FALSE));
        let plot = Plot::new(TITLE, canvas, grid.bottom).with_caption(
            "A row is a command and a column is a channel. A filled cell is a rule: the channel \
             follows the command. Rest the pointer on it for the evidence.",
        );
        grid.with_omissions(plot, ["commands", "channels"], "rules")
    }

    /// The firings of the commands, above the eight channels that have the most rules.
    pub fn time_line(&self) -> Plot {
        let mut rules: HashMap<&str, usize> = HashMap::new();
        self.links.iter().for_each(|link| *rules.entry(link.channel).or_default() += 1);
        let mut channels: Vec<_> = self.recording.channels().iter().collect();
        channels.sort_by_key(|channel| std::cmp::Reverse(rules.get(channel.name()).copied()));
        let clock = self.recording.clock();
        let shown = channels.iter().take(TIME_LINE_CHANNELS);
        let shown: Vec<_> = shown.map(|channel| Lane::of(clock, channel, Vec::new())).collect();
        let mut canvas = Canvas::default();
        let height = lanes::draw(&mut canvas, 0.0, (clock, None), self.log, &shown);
        Plot::new("The run", canvas, height)
            .with_omission(shown.len(), channels.len(), "channels, those with the most rules")
            .with_caption(format!("An orange tick is a firing of a command. {THINNING}"))
    }

    /// A rule's channel with the command's firings, the transitions and the responses, and beside
    /// it the responses laid over each other. `None` if there is no such rule.
    pub fn rule(&self, command: &str, channel: &str) -> Option<Plot> {
        let link =
            self.links.iter().find(|link| (link.command, link.channel) == (command, channel));
        self.draw(link?)
    }

    fn draw(&self, link: &Link<'_>) -> Option<Plot> {
        let channel = self.recording.channel(link.channel)?;
        let firings = self.log.iter().filter(|firing| firing.1 == link.command);
        let firings: Vec<f64> = firings.map(|firing| firing.0).collect();
        let plot = response::plot(self.found, link, (self.recording.clock(), channel), &firings);
        let is_it = |pair: &(String, String)| (&*pair.0, &*pair.1) == (link.command, link.channel);
        Some(match self.score.is_some_and(|score| score.wrong().iter().any(is_it)) {
            true => plot.with_remark("This rule is false, by the known truth."),
            false => plot,
        })
    }

    /// The positions of up to `limit` links: each command's strongest, then its next, and so on.
    fn chosen(&self) -> HashSet<usize> {
        let mut order: Vec<usize> = (0..self.links.len()).collect();
        order.sort_by(|&a, &b| self.links[b].strength().total_cmp(&self.links[a].strength()));
        let mut places: HashMap<&str, usize> = HashMap::new();
        let place = |at: usize| {
            (*places.entry(self.links[at].command).and_modify(|place| *place += 1).or_default(), at)
        };
        let mut placed: Vec<_> = order.into_iter().map(place).collect();
        placed.sort_by_key(|&(place, _)| place);
        placed.into_iter().take(self.limit).map(|(_, at)| at).collect()
    }

    /// The matrix, the run, a section for each command's rules, and the evidence as a table.
    pub fn report(&self) -> Report {
        let mut report = Report::new("Commands and channels")
            .with_fact("frames", text::count(self.recording.frame_count()))
            .with_fact("channels", text::count(self.recording.channels().len()))
            .with_fact("commands", text::count(self.log.names().len()))
            .with_fact("firings", text::count(self.log.len()))
            .with_fact("rules", text::count(self.links.len()));
        if let Some(score) = self.score {
            report = report
                .with_fact("missed", text::count(score.missed().len()))
                .with_fact("false", text::count(score.wrong().len()))
                .with_fact("F1", format!("{:.3}", score.f1()));
        }
        report = report.with_heading("Overview").with_plots([self.matrix(), self.time_line()]);
        if self.links.is_empty() {
            return report;
        }
        let chosen = self.chosen();
        report = report.with_omission(
            chosen.len(),
            self.links.len(),
            "rules below: each command's strongest",
        );
        let drawn = self.links.iter().enumerate().filter(|(at, _)| chosen.contains(at));
        let drawn: Vec<&Link<'_>> = drawn.map(|(_, link)| link).collect();
        let report = drawn.chunk_by(|a, b| a.command == b.command).fold(report, |report, links| {
            let plots = links.iter().filter_map(|link| self.draw(link));
            report.with_heading(links[0].command).with_plots(plots)
        });
        report
            .with_heading("Evidence")
            .with_table(self.found.columns(), self.links.iter().map(Link::cells))
    }
}
