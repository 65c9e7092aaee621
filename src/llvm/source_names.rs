//! The names that the source gives to the pointers inside parameters, such as `view.data`.
//!
//! They come from the types of debug info. ptxas does not optimize code that has those, so the names
//! move into attributes of the parameters, and the types go.

use std::collections::HashMap;

use super::debug_info::{Node, tag};
use super::{Function, Location, Module, Place};

/// On a parameter: a line `OFFSET NAME` for each part that can hold an address.
const NAMES: &str = "ptx-source-names";
/// No more parts of one parameter are looked at. A kernel's parameters have at most 4,096 pointers.
const MAX_PARTS: usize = 16_384;
const MAX_DEPTH: usize = 64;

/// What one parameter holds.
#[derive(Default)]
struct Parts {
    /// Pointers and 64-bit numbers: the offset, whether it is a number, and a path such as `.rows[1]`.
    words: Vec<(u64, bool, String)>,
    /// Where the outermost lambda is written.
    lambda: Option<Location>,
    visited: usize,
}

fn is_lambda(ty: &Node) -> bool {
    ty.tag() == tag::CLASS && ty.name().is_empty()
}

impl Parts {
    fn of(parameter: &Node) -> Parts {
        let mut parts = Parts::default();
        parts.add(parameter.ty(), 0, "", 0);
        // In a union, a pointer names the place.
        parts
            .words
            .sort_by_key(|&(offset, is_number, _)| (offset, is_number));
        parts.words.dedup_by_key(|word| word.0);
        parts
    }

    fn add(&mut self, ty: Option<Node>, offset: u64, path: &str, depth: usize) {
        self.visited += 1;
        let Some(ty) = ty.filter(|_| self.visited <= MAX_PARTS && depth <= MAX_DEPTH) else {
            return;
        };
        match ty.tag() {
            tag::POINTER | tag::REFERENCE => self.words.push((offset, false, path.into())),
            tag::NUMBER if ty.size() == 8 => self.words.push((offset, true, path.into())),
            tag::ARRAY => self.add_elements(&ty, offset, path, depth),
            tag::STRUCT | tag::CLASS | tag::UNION => {
                if is_lambda(&ty) && self.lambda.is_none() {
                    self.lambda = ty.location();
                }
                for member in ty.children().iter().filter(|member| !member.is_static()) {
                    let path = match (member.tag(), member.name().as_str()) {
                        (tag::BASE_CLASS, _) | (tag::MEMBER, "") => path.to_owned(),
                        (tag::MEMBER, "__this") => format!("{path}.this"),
                        (tag::MEMBER, name) => format!("{path}.{name}"),
                        _ => continue,
                    };
                    self.add(member.ty(), offset + member.offset(), &path, depth + 1);
                }
            }
            _ => {}
        }
    }

    fn add_elements(&mut self, array: &Node, offset: u64, path: &str, depth: usize) {
        let lengths = Vec::from_iter(array.children().iter().map(Node::number));
        let count = lengths.iter().copied().fold(1, u64::saturating_mul);
        let size = array.size().checked_div(count).filter(|&size| size >= 8);
        let Some(size) = size else { return };
        for element in 0..count {
            let (mut indices, mut rest) = (String::new(), element);
            for length in lengths.iter().rev() {
                indices.insert_str(0, &format!("[{}]", rest % length));
                rest /= length;
            }
            let (start, path) = (offset + element * size, format!("{path}{indices}"));
            self.add(array.ty(), start, &path, depth + 1);
            if self.visited > MAX_PARTS {
                return;
            }
        }
    }
}

/// The source's variable for each parameter that is sure to stand for one.
fn variables(function: Function) -> Vec<(usize, Node)> {
    let mut all = Node::of(function).map_or(Vec::new(), |source| source.children());
    all.retain(|variable| variable.number() > 0);
    all.sort_by_key(Node::number);
    let parameters = function.parameters();
    // A pass or the calling convention may have dropped, split or added parameters.
    let is_intact = all.len() == parameters.len()
        && (parameters.iter().zip(&all))
            .all(|(own, it)| own.name().starts_with(&it.name()) || own.name().is_empty());
    if is_intact {
        return all.into_iter().enumerate().collect();
    }
    let by_name = |variable: Node| {
        let name = Some(variable.name()).filter(|name| !name.is_empty())?;
        Some((
            parameters.iter().position(|own| own.name() == name)?,
            variable,
        ))
    };
    all.into_iter().filter_map(by_name).collect()
}

/// Returns where the first lambda among the parameters is written.
fn name_parameters(function: Function) -> Option<Location> {
    let variables = variables(function);
    let names = Vec::from_iter(variables.iter().map(|(_, variable)| variable.name()));
    let takes_lambda = |variable: &Node| variable.ty().is_some_and(|ty| is_lambda(&ty));
    let lambdas = variables.iter().filter(|(_, it)| takes_lambda(it)).count();
    let mut lambda = None;
    for (position, (index, variable)) in variables.iter().enumerate() {
        let namesakes =
            |among: &[String]| among.iter().filter(|&it| *it == names[position]).count();
        let name = match names[position].as_str() {
            "" => format!("argument {index}"),
            pack if namesakes(&names) > 1 => {
                format!("{pack}...[{}]", namesakes(&names[..position]))
            }
            name => name.to_owned(),
        };
        let parts = Parts::of(variable);
        let line = |(offset, _, path): &(u64, bool, String)| {
            // A lambda's body calls a capture by its own name.
            let capture = path.split(['.', '[']).nth(1).unwrap_or_default();
            match takes_lambda(variable) && lambdas == 1 && !names.iter().any(|it| it == capture) {
                true => format!("{offset} {}\n", path.trim_start_matches('.')),
                false => format!("{offset} {name}{path}\n"),
            }
        };
        let lines: String = parts.words.iter().map(line).collect();
        if !lines.is_empty() {
            function.set_attribute_text(Place::Parameter(*index), NAMES, &lines);
        }
        lambda = lambda.or(parts.lambda);
    }
    lambda
}

/// Where a function is written, and the lambda that it takes.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    pub location: Option<Location>,
    pub lambda: Option<Location>,
}

#[doc(hidden)]
impl Module {
    /// Trades the debug info for what remarks need of it: places, and the names of pointers.
    /// The result is by symbol.
    pub fn keep_source_names(self) -> HashMap<String, Definition> {
        let define = |function: Function| {
            let definition = Definition {
                location: Node::of(function)?.location(),
                lambda: name_parameters(function),
            };
            Some((function.name(), definition))
        };
        let defined = self.functions().filter(|each| !each.is_declaration());
        let definitions = defined.filter_map(define).collect();
        self.keep_only_locations();
        definitions
    }
}

impl Function {
    /// For a pointer parameter that debug info does not name.
    #[doc(hidden)]
    pub fn set_source_name(self, index: usize, name: &str) {
        self.set_attribute_text(Place::Parameter(index), NAMES, &format!("0 {name}\n"));
    }

    /// What the source calls the word at this offset of a parameter, if that was kept.
    pub(crate) fn source_name(self, index: usize, offset: u64) -> Option<String> {
        let (lines, start) = (
            self.attribute_text(Place::Parameter(index), NAMES)?,
            format!("{offset} "),
        );
        lines
            .lines()
            .find_map(|line| line.strip_prefix(&start))
            .map(str::to_owned)
    }
}
