//! The `--report` option.

use std::path::Path;

use telemine::report::Report;

use crate::output::Output;
use crate::paths::Destination;
use crate::progress;

#[derive(Debug, clap::Args)]
pub(crate) struct Reporting {
    /// Also write the results with plots, as one HTML page
    #[arg(long, value_name = "FILE.html", display_order = 899)]
    report: Option<Destination>,
}

impl Reporting {
    /// The file, if one was asked for.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.report.as_deref()
    }

    /// If a report was asked for, writes the one that `draw` makes. Call it before writing the
    /// results.
    pub(crate) fn write(
        &self,
        output: &Output,
        draw: impl FnOnce() -> anyhow::Result<Report>,
    ) -> anyhow::Result<()> {
        self.path().map_or(Ok(()), |path| write(output, path, draw))
    }
}

/// Writes a report, under the command line that made it.
pub(crate) fn write(
    output: &Output,
    path: &Path,
    draw: impl FnOnce() -> anyhow::Result<Report>,
) -> anyhow::Result<()> {
    let report = progress::during("Drawing the report", draw)?;
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let words = words.map(|word| if word.contains(' ') { format!("\"{word}\"") } else { word });
    let page = report.with_subtitle(format!("telemine {}", words.collect::<Vec<_>>().join(" ")));
    output.file(path, |to| Ok(to.write_all(page.to_html().as_bytes())?))
}
