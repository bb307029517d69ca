use crate::{Domain, Label, TransferError, ensure};

/// What to learn from: the target's few labelled runs, and any number of source domains.
///
/// The target needs two normal runs. Each source needs a normal run, and the sources together
/// two runs of each class.
#[derive(Debug, Clone, PartialEq)]
pub struct Task {
    target: Domain,
    sources: Vec<Domain>,
    parameter_names: Option<Vec<String>>,
}

impl Task {
    /// A task with no source yet.
    pub fn new(target: Domain) -> Self {
        Task { target, sources: Vec::new(), parameter_names: None }
    }

    /// Picks the target and the sources by name. No source names means every other domain that
    /// has runs.
    ///
    /// # Errors
    /// If a name is unknown, or the target is among the sources.
    pub fn choose(
        domains: &[Domain],
        target: &str,
        sources: &[&str],
    ) -> Result<Self, TransferError> {
        let find = |name: &str| {
            domains.iter().find(|domain| domain.name() == name).ok_or_else(|| {
                let known = domains.iter().map(|domain| domain.name().into()).collect();
                TransferError::UnknownDomain { name: name.into(), known }
            })
        };
        let task = Task::new(find(target)?.clone());
        sources.iter().try_for_each(|name| find(name).map(drop))?;
        if sources.contains(&target) {
            return Err(TransferError::TargetIsSource { name: target.into() });
        }
        let chosen = domains.iter().filter(|domain| match sources {
            [] => domain.name() != target && !domain.runs().is_empty(),
            _ => sources.contains(&domain.name()),
        });
        Ok(chosen.cloned().fold(task, Task::with_source))
    }

    /// Adds a domain to transfer from.
    #[must_use]
    pub fn with_source(mut self, source: Domain) -> Self {
        self.sources.push(source);
        self
    }

    /// Names the parameters, for the model to keep. Otherwise they are `0`, `1` and so on.
    #[must_use]
    pub fn with_parameter_names(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.parameter_names = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// The domain whose runs are to be judged.
    pub fn target(&self) -> &Domain {
        &self.target
    }

    /// The domains to transfer from.
    pub fn sources(&self) -> &[Domain] {
        &self.sources
    }

    /// The target, then the sources.
    pub(crate) fn domains(&self) -> impl Iterator<Item = &Domain> + Clone {
        std::iter::once(&self.target).chain(&self.sources)
    }

    pub(crate) fn with_target(&self, target: Domain) -> Self {
        Task { target, ..self.clone() }
    }

    pub(crate) fn without_sources(&self) -> Self {
        Task { sources: Vec::new(), ..self.clone() }
    }

    pub(crate) fn map_domains(&self, each: impl Fn(&Domain) -> Domain) -> Self {
        let sources = self.sources.iter().map(&each).collect();
        Task { target: each(&self.target), sources, parameter_names: self.parameter_names.clone() }
    }

    /// Checks that there is enough to learn from, and returns the parameters' names.
    pub(crate) fn check(&self) -> Result<Vec<String>, TransferError> {
        let parameters = self.target.check_as_target()?;
        for source in &self.sources {
            source.expect_runs(Label::Normal, 1)?;
            source.runs().iter().try_for_each(|run| run.expect_parameters(parameters))?;
        }
        for class in Label::BOTH {
            let found = self.sources.iter().map(|source| source.count(class)).sum();
            if found < 2 && !self.sources.is_empty() {
                let names: Vec<_> = self.sources.iter().map(Domain::name).collect();
                let place = format!("the source ({})", names.join(", "));
                return Err(TransferError::TooFewRuns { place, class, found, needed: 2 });
            }
        }
        let numbers = || (0..parameters).map(|index| index.to_string()).collect();
        let names = self.parameter_names.clone().unwrap_or_else(numbers);
        ensure::count("parameter names", parameters, names.len())?;
        Ok(names)
    }
}
