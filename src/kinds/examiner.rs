//! A case of any kind, at work. It sets up once and reads each output once, whatever it is asked.

use std::fmt::Debug;
use std::rc::Rc;

use super::kind::Kind;
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::findings::{Difference, Draw, Findings};
use crate::sources::Sources;

/// A [`Kind`] with its types hidden.
pub trait AnyKind: Debug + Send + Sync {
    fn validate(&self, key: &KeyPath) -> Result<()>;

    fn check_names(&self) -> Vec<&'static str>;

    fn examiner<'a>(&'a self, sources: Sources<'a>) -> Box<dyn Examiner + 'a>;
}

pub trait Examiner {
    /// Runs the checks. Also gives the bytes that become the golden.
    fn examine(&mut self, draw: Draw) -> Result<(Findings, Input)>;

    fn summarize(&mut self, output: &Input) -> Result<Vec<String>>;

    /// `None` within the case's tolerance.
    fn compare(&mut self, before: &Input, after: &Input, draw: Draw) -> Result<Option<Difference>>;

    /// What has differed in comparisons, and did not count.
    fn passed_over(&self) -> &[String];

    fn sources(&self) -> &Sources<'_>;
}

impl<K: Kind> AnyKind for K {
    fn validate(&self, key: &KeyPath) -> Result<()> {
        Kind::validate(self, key)
    }

    fn check_names(&self) -> Vec<&'static str> {
        Kind::check_names(self)
    }

    fn examiner<'a>(&'a self, sources: Sources<'a>) -> Box<dyn Examiner + 'a> {
        Box::new(Loaded {
            kind: self,
            sources,
            setup: None,
            outputs: Vec::new(),
            passed_over: Vec::new(),
        })
    }
}

struct Loaded<'a, K: Kind> {
    kind: &'a K,
    sources: Sources<'a>,
    setup: Option<Rc<K::Setup>>,
    outputs: Vec<(Input, Rc<K::Output>)>,
    passed_over: Vec<String>,
}

impl<K: Kind> Loaded<'_, K> {
    fn setup(&mut self) -> Result<Rc<K::Setup>> {
        match &self.setup {
            Some(setup) => Ok(setup.clone()),
            None => {
                let setup = Rc::new(self.kind.set_up(&mut self.sources)?);
                Ok(self.setup.insert(setup).clone())
            }
        }
    }

    fn output(&mut self, input: &Input) -> Result<Rc<K::Output>> {
        if let Some((_, output)) = self.outputs.iter().find(|(known, _)| known.is(input)) {
            return Ok(output.clone());
        }
        let output = Rc::new(self.kind.read(&*self.setup()?, input)?);
        self.outputs.push((input.clone(), output.clone()));
        Ok(output)
    }
}

impl<K: Kind> Examiner for Loaded<'_, K> {
    fn examine(&mut self, draw: Draw) -> Result<(Findings, Input)> {
        let setup = self.setup()?;
        let mut done = self.kind.examine(&setup, &mut self.sources, draw)?;
        self.sources.demand_unaltered()?;
        let (findings, xacro) = (&mut done.findings, &self.sources.xacro);
        debug_assert!(
            (findings.checks.iter()).all(|it| Kind::check_names(self.kind).contains(&it.name)),
            "`check_names` lacks a check"
        );
        findings.warnings.extend(xacro.warnings());
        findings.warnings.extend(self.sources.warnings.clone());
        findings.not_verified.extend(xacro.not_verified());
        findings
            .warnings
            .extend(self.sources.meshes.warnings.clone());
        findings
            .not_verified
            .extend(self.sources.meshes.not_verified());
        self.outputs.push((done.golden.clone(), done.output.into()));
        Ok((done.findings, done.golden))
    }

    fn summarize(&mut self, output: &Input) -> Result<Vec<String>> {
        self.kind.summarize(&*self.setup()?, &*self.output(output)?)
    }

    fn compare(&mut self, before: &Input, after: &Input, draw: Draw) -> Result<Option<Difference>> {
        let (setup, before, after) = (self.setup()?, self.output(before)?, self.output(after)?);
        self.kind.compare(
            &setup,
            [&before, &after],
            &mut self.sources,
            draw,
            &mut self.passed_over,
        )
    }

    fn passed_over(&self) -> &[String] {
        &self.passed_over
    }

    fn sources(&self) -> &Sources<'_> {
        &self.sources
    }
}
