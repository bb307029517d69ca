use crate::{Curve, Label, Run, TransferError};

/// The labelled runs of one engine type or operating condition.
#[derive(Debug, Clone, PartialEq)]
pub struct Domain {
    name: String,
    runs: Vec<Run>,
    labels: Vec<Label>,
}

impl Domain {
    /// A domain with no runs yet.
    pub fn new(name: impl Into<String>) -> Self {
        Domain { name: name.into(), runs: Vec::new(), labels: Vec::new() }
    }

    /// Adds a labelled run.
    pub fn push(&mut self, run: impl Into<Run>, label: Label) {
        self.runs.push(run.into());
        self.labels.push(label);
    }

    /// The name that errors use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The runs, in the order they were added.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The label of each run.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// How many runs have this label.
    pub fn count(&self, class: Label) -> usize {
        self.labels.iter().filter(|&&label| label == class).count()
    }

    pub(crate) fn normal_curves(&self, parameter: usize) -> Vec<&Curve> {
        let normal = Label::Normal.positions(&self.labels);
        normal.into_iter().map(|index| &self.runs[index].curves()[parameter]).collect()
    }

    pub(crate) fn select(&self, positions: &[usize]) -> Self {
        let runs = positions.iter().map(|&index| self.runs[index].clone()).collect();
        let labels = positions.iter().map(|&index| self.labels[index]).collect();
        Domain { name: self.name.clone(), runs, labels }
    }

    pub(crate) fn map_runs(&self, each: impl Fn(&Run) -> Run) -> Self {
        let runs = self.runs.iter().map(each).collect();
        Domain { name: self.name.clone(), runs, labels: self.labels.clone() }
    }

    pub(crate) fn expect_runs(&self, class: Label, needed: usize) -> Result<(), TransferError> {
        let found = self.count(class);
        if found < needed {
            let place = format!("domain {:?}", self.name);
            return Err(TransferError::TooFewRuns { place, class, found, needed });
        }
        Ok(())
    }

    /// Checks that the domain can be a target, and returns its number of parameters.
    pub(crate) fn check_as_target(&self) -> Result<usize, TransferError> {
        self.expect_runs(Label::Normal, 2)?;
        let parameters = self.runs[0].curves().len();
        self.runs.iter().try_for_each(|run| run.expect_parameters(parameters))?;
        Ok(parameters)
    }
}

impl<R: Into<Run>> Extend<(R, Label)> for Domain {
    fn extend<I: IntoIterator<Item = (R, Label)>>(&mut self, runs: I) {
        runs.into_iter().for_each(|(run, label)| self.push(run, label));
    }
}
