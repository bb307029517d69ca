//! Channels one above another on one time line, under the commands.

use telemetry_prep::{Channel, Clock, CommandLog};

use super::draw::colour::{GRID, INK, ORANGE, SLATE, WASH};
use super::draw::{Area, Canvas, Font, Mark, Pen, TimeAxis, Trace, ValueAxis, WIDTH, text};

/// More commands than this share one row.
const COMMAND_ROWS: usize = 12;
/// A reader should not have to scroll to reach the time axis.
pub(super) const LANES_PER_PLOT: usize = 10;
const COMMAND_HEIGHT: f64 = 16.0;
const LANE_HEIGHT: f64 = 52.0;
pub(super) const FIRING: Pen<'_> = Pen::new(ORANGE, 1.5);

pub(super) const THINNING: &str = "Each column of pixels shows the least and the greatest value \
    in it, so no spike is lost; a break in a line is a gap in the data.";

/// Something that happened on a lane.
pub(super) struct Event {
    pub(super) time: f64,
    /// `None` puts it in the middle of the lane.
    pub(super) value: Option<f64>,
    pub(super) mark: Mark<'static>,
}

pub(super) struct Lane<'a> {
    pub(super) name: String,
    pub(super) trace: Option<Trace<'a>>,
    pub(super) events: Vec<Event>,
}

/// A name, and its unit if it has one.
pub(super) fn with_unit(name: &str, unit: Option<&str>) -> String {
    unit.map_or(name.into(), |unit| format!("{name} ({unit})"))
}

impl<'a> Lane<'a> {
    pub(super) fn of(clock: &'a Clock, channel: &'a Channel, events: Vec<Event>) -> Self {
        let name = with_unit(channel.name(), channel.unit());
        Lane { name, trace: Some(Trace::of(clock, channel)), events }
    }
}

/// Draws the commands' firings and the lanes from `top` down, and returns where they end.
/// `axis_name` replaces the usual name of the time axis.
pub(super) fn draw(
    canvas: &mut Canvas,
    top: f64,
    (clock, axis_name): (&Clock, Option<&str>),
    log: &CommandLog,
    lanes: &[Lane<'_>],
) -> f64 {
    let commands: Vec<(String, Vec<f64>)> = match log.names().len() {
        ..=COMMAND_ROWS => log.names().iter().cloned().zip(log.firings()).collect(),
        all => vec![(text::counted(all, "command"), log.times().to_vec())],
    };
    let first = top + COMMAND_HEIGHT * commands.len() as f64 + 8.0;
    let lane_top = |at: usize| first + (LANE_HEIGHT + 6.0) * at as f64;
    let axis = |(at, lane): (usize, &Lane<'_>)| {
        let (trace, top) = (lane.trace?, lane_top(at));
        Some(ValueAxis::new(trace.extent(), trace.states, top, top + LANE_HEIGHT))
    };
    let axes: Vec<Option<ValueAxis>> = lanes.iter().enumerate().map(axis).collect();
    let room = text::widest(lanes.iter().map(|lane| &lane.name), Font::LABEL.size).min(200.0);
    let left = room + 10.0 + axes.iter().flatten().map(ValueAxis::width).fold(0.0, f64::max);
    let named = text::widest(commands.iter().map(|command| &command.0), Font::LABEL.size);
    let left = left.max(named.min(240.0) + 10.0).ceil();
    let all =
        Area { left, top: top + 4.0, right: WIDTH - 6.0, bottom: lane_top(lanes.len()) - 4.0 };
    let x = TimeAxis::of(clock, all);

    for (at, (name, times)) in commands.iter().enumerate() {
        let top = all.top + COMMAND_HEIGHT * at as f64;
        let row = Area { top: top + 3.0, bottom: top + COMMAND_HEIGHT - 3.0, ..all };
        let y = row.centre().1;
        canvas.text((0.0, y), name, Font::LABEL.in_colour(SLATE).within(left - 10.0));
        canvas.line((left, y), (all.right, y), Pen::new(GRID, 1.0));
        canvas.uprights(row, times.iter().filter_map(|&time| x.at(time)), FIRING);
    }
    let areas = || (0..).map(|at| Area::new(left, lane_top(at), all.width(), LANE_HEIGHT));
    for ((lane, y), area) in lanes.iter().zip(&axes).zip(areas()) {
        canvas.rectangle(area, WASH);
        canvas.text((0.0, area.centre().1), &lane.name, Font::LABEL.in_colour(INK).within(room));
        if let Some((trace, y)) = lane.trace.zip(y.as_ref()) {
            y.draw(canvas, area);
            canvas.stroke(&trace.path(x.pieces(), |v| y.scale.at(v)), Pen::new(SLATE, 1.0));
        }
    }
    x.draw_cuts(canvas, all);
    for ((lane, y), area) in lanes.iter().zip(&axes).zip(areas()) {
        let place = |event: &Event| {
            let on_line = event.value.zip(y.as_ref()).map(|(value, y)| y.scale.at(value));
            (
                x.near(event.time),
                on_line.map_or(area.centre().1, |y| y.clamp(area.top, area.bottom)),
            )
        };
        let mut drawn = Vec::new();
        for Event { mark, .. } in &lane.events {
            if !drawn.contains(mark) {
                drawn.push(*mark);
                canvas.marks(lane.events.iter().filter(|e| e.mark == *mark).map(place), *mark);
            }
        }
    }
    match axis_name {
        Some(name) => canvas.bottom_axis(all, &x.ticks(), name),
        None => x.draw(canvas, all),
    }
}

/// A title for a plot that is one of several.
pub(super) fn title(lanes: &[Lane<'_>]) -> String {
    match lanes {
        [] => "No channels".into(),
        [only] => only.name.clone(),
        [first, last] => format!("{} and {}", first.name, last.name),
        [first, .., last] => format!("{} … {}", first.name, last.name),
    }
}
