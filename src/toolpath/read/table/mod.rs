//! Tables as toolpaths: each row is a pose, and the move to it.

mod rows;

use std::sync::Arc;

pub use self::rows::Switch;
use self::rows::{Kind, Row, Rows};
use super::lines::Lines;
use super::{Format, Interpreter, Language, Layered, Notes, Reader, SourceLine};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::table::{self, Layout};
use crate::base::text::number;
use crate::toolpath::layering::Layers;
use crate::toolpath::line::Line;
use crate::toolpath::posture::{NO_AXES, Setup, Way};
use crate::toolpath::route::{Route, Trail};

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub layout: Layout,
    pub deposition: Option<Switch>,
}

impl Language for Options {
    fn format(&self) -> Format {
        Format::Table
    }

    fn open(&self, input: &Input) -> Result<Box<dyn Reader>> {
        let layout = rows::layout(&self.layout, self.deposition.as_ref())?;
        let rows = table::read(input, &layout, |table| {
            Rows::of(table, self.deposition.as_ref())
        })?;
        let unpaced = Setup {
            pace: "no stated speed".to_owned(),
            ..Setup::default()
        };
        let walk = Walk {
            layers: if rows.has_layers {
                Layers::by_marks()
            } else {
                Layers::by_height(0)
            },
            rows,
            next: 0,
            trail: Trail::default(),
            setups: [unpaced, Setup::default()].map(Arc::new),
        };
        Ok(Box::new(Layered::new(input, walk)))
    }

    fn lines_around(&self, input: &Input, line: u64, radius: u64) -> Result<Vec<SourceLine>> {
        let lines = match Line::from(line) {
            Line::Of { number, .. } => Lines::of_text(input)?.around(number, radius)?,
            Line::Row(_) => Vec::new(),
        };
        Ok(lines
            .into_iter()
            .map(|(number, text)| SourceLine { number, text })
            .collect())
    }
}

struct Walk {
    rows: Rows,
    next: usize,
    layers: Layers,
    trail: Trail,
    /// Without a speed, and with one.
    setups: [Arc<Setup>; 2],
}

impl Interpreter for Walk {
    fn layers(&mut self) -> &mut Layers {
        &mut self.layers
    }

    fn read_on(&mut self) -> Result<bool> {
        let Some(row) = self.rows.get(self.next) else {
            return Ok(false);
        };
        let line = Line::from(row.line);
        self.go(row).map(|()| true).map_err(|problem| match line {
            Line::Of { number, .. } => problem.on_line(number),
            Line::Row(_) => problem.context(line),
        })
    }

    fn notes(&self) -> Notes {
        let tells_deposition = self.rows.tells_deposition();
        let open = [
            (!self.rows.tells_speeds())
                .then_some("the table's speeds (no column `speed` or `feed`)"),
            (!tells_deposition).then_some("which moves deposit (no `deposition`)"),
        ];
        Notes {
            detected: vec![("format".to_owned(), Format::Table.name().to_owned())],
            warnings: self.rows.warnings.clone(),
            not_verified: open.into_iter().flatten().map(str::to_owned).collect(),
            tells_deposition,
            ..Notes::default()
        }
    }
}

impl Walk {
    fn go(&mut self, first: Row) -> Result<()> {
        if self.rows.has_layers && first.starts_layer {
            self.layers.mark();
        }
        self.next += 1;
        let (route, row) = match first.kind {
            Kind::Joint => {
                let step = self
                    .trail
                    .leave(first.line, NO_AXES, NO_AXES, &self.setups[0]);
                self.layers.push(step);
                return Ok(());
            }
            Kind::Via
                if let Some(end) = self.rows.get(self.next).filter(|it| it.kind == Kind::Arc) =>
            {
                self.next += 1;
                (Route::Arc(first.station, None), end)
            }
            Kind::Via | Kind::Arc => {
                return Err(Problem::new(
                    "an arc takes two rows: a `via` with a point on it, and then an `arc` with its end",
                ));
            }
            Kind::Linear => (Route::Line(Way::Path), first),
            Kind::Ptp => (Route::Line(Way::Ptp), first),
            Kind::Unstated => {
                let is_travel = self.trail.here.is_none()
                    || first.starts_list
                    || self.rows.tells_deposition() && !first.is_on;
                (
                    Route::Line(if is_travel { Way::Open } else { Way::Path }),
                    first,
                )
            }
            Kind::Rapid => (Route::Line(Way::Open), first),
        };
        // A list of points is a line through them, and says nothing of the way to its first.
        let is_own = !(first.starts_list && first.kind == Kind::Unstated);
        let feed_mm_min =
            Some(row.feed_mm_s * 60.0).filter(|it| *it > 0.0 && is_own && row.kind != Kind::Ptp);
        let setup = match row.kind == Kind::Ptp && row.feed_mm_s > 0.0 {
            true => &Arc::new(Setup {
                pace: format!("{} mm/s", number(row.feed_mm_s)),
                ..Setup::default()
            }),
            false => &self.setups[usize::from(feed_mm_min.is_some())],
        };
        let step = self.trail.go(
            row.line,
            route,
            row.station,
            feed_mm_min.unwrap_or(0.0),
            row.is_on && is_own,
            setup,
        )?;
        self.layers.push(step);
        Ok(())
    }
}
