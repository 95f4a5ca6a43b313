//! What differs between two trees. Members pair off by their keys, and lists are aligned.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::tree::{Label, Tree, Type, path};
use crate::base::align::{Effort, Lists, Side, Sketch, Step, align};
use crate::kinds::output::allowance::Allowance;
use crate::kinds::output::numbers::Pair;
use crate::kinds::output::tally::{Edit, Replacements, Tally, can_say};

/// More than a gist may say.
const MAX_WRITTEN_BYTES: usize = 200;

#[derive(Clone, Copy)]
pub struct Trees<'a> {
    pub old: &'a Tree,
    pub new: &'a Tree,
    /// For each side. The first decides.
    pub allowances: &'a [Allowance; 2],
}

impl Trees<'_> {
    /// The verdict: both have the same values at the same paths.
    pub fn are_same(self) -> bool {
        let (mut old, mut new) = (self.old.leaves(), self.new.leaves());
        self.old.values == self.new.values
            && std::iter::from_fn(|| {
                let (a, b) = old.advance().zip(new.advance())?;
                let kept = old.kept.min(new.kept);
                Some(old.labels[kept..] == new.labels[kept..] && self.is_same_value(a, b))
            })
            .all(|is_same| is_same)
    }

    /// With the gist, if there is one.
    pub fn tally(self) -> (Tally, Option<String>) {
        let mut walk = Walk {
            trees: self,
            tally: Tally::default(),
            replacements: Replacements::new(),
            effort: Effort::default(),
        };
        walk.pair(0, 0, 0);
        let gist = walk.replacements.gist(|it, count| self.phrase(it, count));
        (walk.tally, gist)
    }

    /// Strings are compared exactly, digits and all.
    fn is_same_value(self, old: usize, new: usize) -> bool {
        let are_numbers = [self.old.type_of(old), self.new.type_of(new)] == [Type::Number; 2];
        let (approved, new) = (&*self.old.value(old), &*self.new.value(new));
        approved == new
            || are_numbers
                && Pair { approved, new }
                    .excess(self.allowances[0].of_node(old))
                    .is_none()
    }

    fn is_same(self, old: usize, new: usize) -> bool {
        let is_object = self.old.type_of(old) == Type::Object;
        self.old.span(old).len() == self.new.span(new).len()
            && self.is_same_value(old, new)
            && (self.old.children(old).zip(self.new.children(new))).all(|(old, new)| {
                (!is_object || self.old.key(old) == self.new.key(new)) && self.is_same(old, new)
            })
    }

    /// Inside a list, only a change to every value of a field can be said without its place.
    fn phrase(self, replacement: &Replacement, count: usize) -> Option<String> {
        let Replacement {
            field,
            node,
            values,
        } = replacement;
        let tree = if values[0].is_some() {
            self.old
        } else {
            self.new
        };
        let labels = tree.labels(node.0);
        let is_in_list = labels.iter().any(|it| matches!(it, Label::Index(_)));
        let path = Some(path(&labels, false)).filter(|it| can_say(it))?;
        let uses = |tree| uses_of(tree, 0, 0, *field);
        let every = if is_in_list { "every " } else { "" };
        match (values, [uses(self.old), uses(self.new)]) {
            ([Some(old), Some(new)], uses) if uses == [count; 2] => {
                Some(format!("{every}`{path}`: {old} → {new}"))
            }
            ([Some(old), None], uses) if uses == [count, 0] => {
                Some(format!("{every}`{path}`, which was {old}, is lost"))
            }
            ([None, Some(new)], [0, 1]) if !is_in_list => Some(format!("`{path}` is added: {new}")),
            _ => None,
        }
    }
}

/// Names a path less its indices. `key` is `None` for a list's item.
fn field_of(parent: u64, key: Option<&str>) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one((parent, key))
}

/// How many nodes have the field `wanted`, from `node`, which has `field`, down.
fn uses_of(tree: &Tree, node: usize, field: u64, wanted: u64) -> usize {
    let in_child = |child| {
        let key = (tree.type_of(node) == Type::Object).then(|| tree.key(child));
        uses_of(tree, child, field_of(field, key.as_deref()), wanted)
    };
    usize::from(field == wanted) + tree.children(node).map(in_child).sum::<usize>()
}

#[derive(PartialEq)]
struct Replacement {
    field: u64,
    node: Example,
    values: [Option<String>; 2],
}

/// One of the nodes that a replacement was made at. Which one makes no difference.
struct Example(usize);

impl PartialEq for Example {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

struct Walk<'a> {
    trees: Trees<'a>,
    tally: Tally,
    replacements: Replacements<Replacement>,
    effort: Effort,
}

impl Walk<'_> {
    fn pair(&mut self, old: usize, new: usize, field: u64) {
        let (trees, edit) = (self.trees, Edit::replaced(old, new));
        match (trees.old.type_of(old), trees.new.type_of(new)) {
            (Type::Object, Type::Object) => return self.members(old, new, field),
            (Type::List, Type::List) => return self.items(old, new, field_of(field, None)),
            (a, b) if a != b => {
                let values = trees.old.values_in(old).max(trees.new.values_in(new));
                self.tally.retyped(edit, values);
            }
            (kind, _) => {
                let (approved, new) = (&*trees.old.value(old), &*trees.new.value(new));
                let (pair, at) = (Pair { approved, new }, (edit, None));
                if approved == new {
                    return;
                } else if kind != Type::Number {
                    self.tally.text([approved, new], edit, None);
                } else if !self.tally.number(
                    pair,
                    trees.allowances[0].of_node(old),
                    at,
                    Some(field),
                ) {
                    return;
                }
            }
        }
        self.replace(edit, field);
    }

    fn members(&mut self, old: usize, new: usize, field: u64) {
        let Trees {
            old: before,
            new: now,
            ..
        } = self.trees;
        let mut olds = before
            .children(old)
            .map(|it| (before.key(it), it))
            .peekable();
        for (key, new) in now.children(new).map(|it| (now.key(it), it)) {
            while let Some((key, old)) = olds.next_if(|it| it.0 < key) {
                self.member(Edit::lost(old), field_of(field, Some(&key)));
            }
            let field = field_of(field, Some(&key));
            match olds.next_if(|it| it.0 == key) {
                Some((_, old)) => self.pair(old, new, field),
                None => self.member(Edit::added(new), field),
            }
        }
        olds.for_each(|(key, old)| self.member(Edit::lost(old), field_of(field, Some(&key))));
    }

    fn member(&mut self, edit: Edit, field: u64) {
        self.count(edit);
        self.replace(edit, field);
    }

    fn items(&mut self, old: usize, new: usize, field: u64) {
        let trees = self.trees;
        let nodes = [(trees.old, old), (trees.new, new)]
            .map(|(tree, list)| Vec::from_iter(tree.children(list).map(|it| it as u32)));
        let items = Items { trees, nodes };
        let (old, new) = (
            |it| items.node(Side::Old, it),
            |it| items.node(Side::New, it),
        );
        for step in align(&items, &mut self.effort).steps() {
            self.count(match step {
                Step::Paired { old: a, new: b } => {
                    self.pair(old(a), new(b), field);
                    continue;
                }
                Step::Moved { old: a, new: b } => Edit::moved(old(a), new(b)),
                Step::Lost(item) => Edit::lost(old(item)),
                Step::Added(item) => Edit::added(new(item)),
            });
            self.replacements.add(|| None);
        }
    }

    fn count(&mut self, edit: Edit) {
        let (tree, node) = match edit.new {
            Some(node) => (self.trees.new, node),
            None => (self.trees.old, edit.old.unwrap_or_default()),
        };
        (self.tally).item(edit, tree.values_in(node), tree.span(node).len());
    }

    fn replace(&mut self, edit: Edit, field: u64) {
        let Trees { old, new, .. } = self.trees;
        self.replacements.add(|| {
            let values = [(old, edit.old), (new, edit.new)].map(|(tree, node)| {
                let mut text = String::new();
                tree.write(node?, MAX_WRITTEN_BYTES, &mut text);
                Some(text)
            });
            let is_short = values.iter().flatten().all(|it| can_say(it));
            let node = Example(edit.old.or(edit.new)?);
            is_short.then_some(Replacement {
                field,
                node,
                values,
            })
        });
    }
}

/// The items of two lists.
struct Items<'a> {
    trees: Trees<'a>,
    nodes: [Vec<u32>; 2],
}

impl Items<'_> {
    fn tree(&self, side: Side) -> &Tree {
        [self.trees.old, self.trees.new][side as usize]
    }

    fn node(&self, side: Side, item: usize) -> usize {
        self.nodes[side as usize][item] as usize
    }
}

impl Lists for Items<'_> {
    fn len(&self, side: Side) -> usize {
        self.nodes[side as usize].len()
    }

    fn same(&self, old: usize, new: usize) -> bool {
        (self.trees).is_same(self.node(Side::Old, old), self.node(Side::New, new))
    }

    fn sketch(&self, side: Side, item: usize) -> Sketch {
        let (tree, allowance) = (self.tree(side), &self.trees.allowances[side as usize]);
        let mut sketch = Sketch::default();
        for node in tree.span(self.node(side, item)) {
            match tree.type_of(node) {
                Type::Object => tree
                    .children(node)
                    .for_each(|it| sketch.mark(&tree.key(it))),
                Type::List => {}
                Type::Number => {
                    let value = tree.value(node).parse().unwrap_or(f64::NAN);
                    let tolerance = allowance.of_node(node);
                    sketch.number(value, tolerance.absolute(), tolerance.relative());
                }
                _ => sketch.word(&tree.value(node)),
            }
        }
        sketch
    }

    fn may_be_tuples(&self) -> bool {
        let mut items = self.nodes[0].iter();
        items.all(|&it| self.trees.old.type_of(it as usize) == Type::Number)
    }
}
