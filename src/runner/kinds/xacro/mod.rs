//! Expands xacro. The library that does so reads files by itself and without limits, so it is
//! shown only copies, in which every include, every YAML file and every macro call reports to [`Hooks`].

mod hooks;
mod packages;
mod pitfalls;
mod rewrite;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;
use std::thread;

use xacro_rs::{XacroError, XacroProcessor};

use crate::case::placeholder::substitute;
use crate::case::robot::Robot;
use crate::kinematics::{Tree, Xml, urdf};
use crate::problem::{Problem, Result};
use crate::runner::sources::{Placeholders, Resolved, Sources};
use crate::text::shortened;
use hooks::{Hooks, Reached};

/// Of elements and macro calls together.
const MAX_DEPTH: usize = 200;
const STACK_BYTES: usize = 64 << 20;

pub fn is_xacro(xml: &Xml) -> bool {
    let text = xml.text();
    text.contains("<xacro:") || (text.contains("xmlns:xacro") && text.contains("${"))
}

/// Pins every file that the expansion reads.
pub fn read(
    file: &Resolved,
    keys: &Robot,
    sources: &mut Sources,
    with: &Placeholders,
) -> Result<Tree> {
    let root = sources.root().to_owned();
    let packages = packages::find(&root, keys.packages.as_ref())?;
    let mut args = Vec::new();
    for (name, value) in keys.args.iter().flat_map(|args| &args.value) {
        let value = substitute(value, |name| Ok::<_, Problem>(with.get(name).cloned()))?;
        args.push((name.clone(), value));
    }
    let marker = sources.scratch_file("xacro", b"")?;
    let reached = Reached::new(root.clone(), packages, marker.into());
    let path = root.join(&file.path);
    let expand = move || {
        let hooks = Hooks(Rc::new(RefCell::new(reached)));
        let copy = hooks.0.borrow_mut().copy_xacro(&path)?;
        let processor = XacroProcessor::builder()
            .clear_extensions()
            .with_extension(Box::new(hooks.clone()))
            .with_args(args.into_iter().collect())
            .with_max_depth(MAX_DEPTH)
            .with_compat_all()
            .with_ros_yaml_units();
        let expanded = processor.build().run(copy);
        let mut reached = hooks.0.borrow_mut();
        match expanded {
            Ok(text) => reached
                .scopes
                .check()
                .map(|()| (text, std::mem::take(&mut reached.files))),
            Err(error) => Err(explain(&error, &mut reached)),
        }
    };
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(expand);
    let expanded = worker.ok().and_then(|worker| worker.join().ok());
    let (text, files) = expanded.ok_or_else(|| Problem::new("xacro stopped on this file"))??;
    // The first is the file itself, which may be a command's result.
    for path in files.iter().skip(1) {
        sources.pin(path)?;
    }
    Xml::new(&text)
        .and_then(|xml| urdf::read(&xml))
        .map_err(|problem| {
            // A line of the expansion is no line of any file.
            let line = problem
                .line
                .and_then(|line| text.lines().nth(line as usize - 1));
            let mut placeless = Problem::new(format!("after xacro: {}", problem.message));
            if let Some(line) = line {
                placeless = placeless.note(shortened(line.trim(), 200));
            }
            problem.help.iter().fold(placeless, Problem::help)
        })
}

fn explain(error: &XacroError, reached: &mut Reached) -> Problem {
    let XacroError::WithContext { source, context } = error else {
        return reached.problem.take().unwrap_or_else(|| match error {
            XacroError::MacroRecursionLimit { .. } => Problem::new(format!(
                "macros and elements nest more than {MAX_DEPTH} deep, the limit for xacro"
            )),
            XacroError::Include(cause) if cause.starts_with("Circular") => {
                Problem::new("the file includes itself")
            }
            XacroError::UndefinedMacro(name) => {
                Problem::new(format!("xacro: unknown macro `{name}`"))
            }
            XacroError::UndefinedArgument { name } => {
                Problem::new(format!("xacro: the argument `{name}` has no value"))
                    .help(format!("give the robot `args: {{{name}: …}}`"))
            }
            error => {
                let message = error.to_string();
                Problem::new(format!(
                    "xacro: {}",
                    shortened(message.lines().next().unwrap_or_default(), 300)
                ))
                .help("if ROS's xacro takes this file, use `urdf: {run: [xacro, FILE]}`")
            }
        });
    };
    let mut problem = explain(source, reached);
    let copy = context
        .include_stack
        .last()
        .filter(|_| problem.key.is_none());
    if let Some(name) = copy.and_then(|copy| reached.name_of_copy(copy)) {
        problem = problem.in_file(name);
    }
    match context.macro_stack.last() {
        Some(name) if problem.notes.is_empty() => problem.note(format!("in the macro `{name}`")),
        _ => problem,
    }
}
