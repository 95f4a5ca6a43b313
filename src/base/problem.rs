//! The one error type: what is wrong, where, and how to mend it.

use std::fmt;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// Something that kept goldpath from judging. A check that does not hold is not a problem.
///
/// Boxed, so that a `Result` stays small in hot loops.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem(Box<Details>);

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Details {
    pub message: String,
    pub help: Option<String>,
    pub file: Option<String>,
    /// 1-based, as is `column`.
    pub line: Option<u64>,
    pub column: Option<u64>,
    /// The text of `line`, for showing.
    pub excerpt: Option<String>,
    /// The key of the case that is at fault. It gives the position if `file` does not.
    pub key: Option<KeyPath>,
    /// Lines shown as they are, such as the end of a command's standard error.
    pub notes: Vec<String>,
    /// The file is not damaged: a later release wrote it.
    pub needs_upgrade: bool,
    /// The number of the stage that failed, which is the same for every case that needs it.
    pub stage: Option<usize>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: message.into(),
            ..Details::default()
        }))
    }

    /// For a stored file whose format is later than `latest`.
    pub fn from_later_release(
        what: &str,
        format: impl fmt::Display,
        latest: impl fmt::Display,
    ) -> Self {
        let mut problem = Self::new(format!(
            "a newer goldpath wrote the {what}: it has format {format}"
        ));
        problem.0.needs_upgrade = true;
        problem.help(format!(
            "upgrade goldpath; this one reads up to format {latest}"
        ))
    }

    pub fn help(mut self, fix: impl Into<String>) -> Self {
        self.0.help = Some(fix.into());
        self
    }

    pub fn of_stage(mut self, number: usize) -> Self {
        self.0.stage = Some(number);
        self
    }

    pub fn note(mut self, line: impl Into<String>) -> Self {
        self.0.notes.push(line.into());
        self
    }

    /// Names the file, unless an inner layer has named one.
    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.0.file.get_or_insert_with(|| file.into());
        self
    }

    pub fn on_line(mut self, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    pub fn without_line(mut self) -> Self {
        (self.0.line, self.0.column) = (None, None);
        self
    }

    pub fn at_column(mut self, column: u64) -> Self {
        self.0.column.get_or_insert(column);
        self
    }

    pub fn excerpt(mut self, text: impl Into<String>) -> Self {
        self.0.excerpt.get_or_insert_with(|| text.into());
        self
    }

    /// Names the key of the case, unless an inner layer has named one.
    pub fn at_key(mut self, key: &KeyPath) -> Self {
        self.0.key.get_or_insert_with(|| key.clone());
        self
    }

    /// Puts `what: ` before the message.
    pub fn context(mut self, what: impl fmt::Display) -> Self {
        self.0.message = format!("{what}: {}", self.0.message);
        self
    }

    /// `name` is none of `known`: offers the nearest, or else lists them.
    pub fn unknown<S: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        const MAX_LISTED: usize = 24;
        let known: Vec<S> = known.into_iter().collect();
        let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        let problem = Self::new(format!("unknown {what} `{name}`"));
        if let Some(suggestion) = did_you_mean(name, &known) {
            return problem.help(suggestion);
        }
        if known.is_empty() {
            return problem;
        }
        let more = if known.len() > MAX_LISTED {
            ", …"
        } else {
            ""
        };
        let listed = known[..known.len().min(MAX_LISTED)].join(", ");
        problem.help(format!("use one of: {listed}{more}"))
    }
}

/// Offers the one of `known` that is most like `name`, if any is.
pub fn did_you_mean<S: AsRef<str>>(name: &str, known: &[S]) -> Option<String> {
    /// The comparison takes quadratic time.
    const MAX_CHARACTERS: usize = 100;
    /// At most half of the letters need an edit.
    const MIN_LIKENESS: f64 = 0.5;
    /// Lets a part of a name, such as `speed` of `joint_speed`, find the whole.
    const PART_BONUS: f64 = 0.4;
    const MIN_PART_BYTES: usize = 3;
    let name: String = name.to_lowercase().chars().take(MAX_CHARACTERS).collect();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        let is_part = other.contains(&name) && name.len() >= MIN_PART_BYTES;
        let bonus = if is_part { PART_BONUS } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&name, &other) + bonus
    };
    known
        .iter()
        .map(|other| (likeness(other.as_ref()), other.as_ref()))
        .filter(|(likeness, _)| *likeness >= MIN_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, nearest)| format!("did you mean `{nearest}`?"))
}

impl std::ops::Deref for Problem {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl Details {
    /// `file:line:column`, as far as they are known.
    pub fn position(&self) -> Option<String> {
        Some(match (&self.file, self.line, self.column) {
            (Some(file), Some(line), Some(column)) => format!("{file}:{line}:{column}"),
            (Some(file), Some(line), None) => format!("{file}:{line}"),
            (Some(file), None, _) => file.clone(),
            (None, Some(line), _) => format!("line {line}"),
            (None, None, _) => return None,
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = self.position() {
            write!(f, "{position}: ")?;
        }
        f.write_str(&self.message)?;
        for note in &self.notes {
            write!(f, "\n{note}")?;
        }
        match &self.help {
            Some(help) => write!(f, "\nhelp: {help}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Problem {}

/// The way from the top of a case to one value, such as `slice.checks.envelope.min[2]`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub struct KeyPath(pub Vec<Segment>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Segment {
    Key(String),
    Index(usize),
}

impl KeyPath {
    pub fn key(&self, key: &str) -> Self {
        self.with(Segment::Key(key.to_owned()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.with(Segment::Index(index))
    }

    fn with(&self, segment: Segment) -> Self {
        let mut path = self.clone();
        path.0.push(segment);
        path
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Key(key) if position == 0 => f.write_str(key)?,
                Segment::Key(key) => write!(f, ".{key}")?,
                Segment::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}
