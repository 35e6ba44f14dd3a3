//! The loads and stores as the user wrote them.

mod assumption;

use std::collections::BTreeMap;
use std::ops::Range;

use ir::{Access, AccessId, ArraySet, Graph, SitePart, Slope, Span};
use model::{Form, Op, Space};

pub use self::assumption::{Assumption, Earlier};
use crate::files::SourceMap;

/// The most characters of a site's text, and assumptions about it, that are kept.
const LONGEST_TEXT: usize = 120;
const MOST_ASSUMPTIONS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// Its bytes in the source or, if it is in a header, those of the `#include`.
    pub span: Range<usize>,
    /// The header that it is in.
    pub file: Option<String>,
    /// In its own file, from 1.
    pub line: usize,
    pub text: String,
    pub array: String,
    /// Its array's place in [`Program::arrays`](crate::Program::arrays). A call that is not
    /// counted has no array, and this is then past the end.
    pub array_id: usize,
    pub space: Space,
    pub op: Op,
    /// Whether any instruction is left of it.
    pub issued: bool,
    pub assumptions: Vec<Assumption>,
    pub element_name: String,
    pub element_size: u64,
    /// The most instructions that it takes at a time.
    pub parts: u8,
    /// How its address changes with `threadIdx.x`.
    pub slope: Slope,
    /// The array that its index is loaded from.
    pub indexed_by: Option<String>,
    /// Whether it is a WMMA load or store.
    pub moves_fragment: bool,
}

/// What makes two accesses one site. Sites are numbered in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    span: Span,
    op: u8,
    arrays: ArraySet,
    /// One call may make both, and they are counted apart.
    is_copy: bool,
}

impl Key {
    fn of(access: &Access) -> Self {
        // `a[i] += 1` is a load and then a store.
        let op = match access.op {
            Op::Load => 0,
            Op::Store => 1,
            Op::Reduction => 2,
            _ => 3,
        };
        let is_copy = access.form == Form::Copy;
        Self { span: access.span, op, arrays: access.extent.arrays, is_copy }
    }
}

pub(crate) struct Sites {
    list: Vec<Site>,
    /// One for each access.
    parts: Vec<SitePart>,
}

impl Site {
    fn new(span: Span, sources: &SourceMap, space: Space, op: Op) -> Self {
        let is_gap = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{fffd}');
        let written = sources.text(span.file).get(span.range()).unwrap_or_default();
        let words: Vec<&str> =
            written.split(is_gap).filter(|word| !word.is_empty()).take(LONGEST_TEXT).collect();
        Self {
            span: sources.range_in_source(span),
            file: sources.path(span.file).map(str::to_owned),
            line: sources.line(span),
            text: words.join(" ").chars().take(LONGEST_TEXT).collect(),
            array: String::new(),
            array_id: usize::MAX,
            space,
            op,
            issued: false,
            assumptions: Vec::new(),
            element_name: String::new(),
            element_size: 1,
            parts: 0,
            slope: Slope::Flat,
            indexed_by: None,
            moves_fragment: false,
        }
    }
}

impl Sites {
    pub fn of(graph: &Graph, sources: &SourceMap) -> Self {
        let slopes = ir::slopes(graph);
        let mut by_key = BTreeMap::new();
        for access in &graph.accesses {
            by_key.entry(Key::of(access)).or_insert_with(|| {
                let array = graph.array_of(access);
                let slope = slopes[access.base].clone();
                Site {
                    array: graph.arrays[array].name.clone(),
                    array_id: array.index(),
                    element_name: graph.arrays[array].element.name.clone(),
                    element_size: graph.arrays[array].element.size.max(1),
                    indexed_by: if let Slope::Loaded(from) = slope {
                        Some(graph.arrays[from].name.clone())
                    } else {
                        None
                    },
                    slope,
                    moves_fragment: graph.fragments.contains(&access.span),
                    ..Site::new(access.span, sources, access.space, access.op)
                }
            });
        }
        for call in &graph.uncounted {
            let span = graph[call.node].span;
            by_key
                .entry(Key { span, op: 0, arrays: ArraySet::EMPTY, is_copy: false })
                .or_insert_with(|| Site {
                    assumptions: vec![Assumption::NotCounted],
                    ..Site::new(span, sources, call.space, Op::Load)
                });
        }
        let (keys, list): (Vec<Key>, Vec<Site>) = by_key.into_iter().unzip();
        let number_of = |access: &Access| keys.partition_point(|key| *key < Key::of(access));

        let mut sites = Self { list, parts: Vec::new() };
        for group in graph.accesses.raw.chunk_by(|a, b| a.group == b.group) {
            sites.add_group(graph, group, &number_of);
        }
        sites
    }

    /// Takes in the accesses of one value, such as a struct.
    fn add_group(&mut self, graph: &Graph, group: &[Access], number_of: &dyn Fn(&Access) -> usize) {
        let number = number_of(&group[0]);
        let mut part = 0_u8;
        for access in group {
            self.parts.push(SitePart { site: number as u32, part });
            part = part.saturating_add(access.is_issued().into());
        }
        let earlier = |id: AccessId| match number_of(&graph.accesses[id]) {
            same if same == number => Earlier::Iteration,
            other => {
                Earlier::Site { text: self.list[other].text.clone(), line: self.list[other].line }
            }
        };
        let assumptions = assumption::of_group(graph, group, &earlier);
        let site = &mut self.list[number];
        site.issued |= part > 0;
        site.parts = site.parts.max(part);
        for assumption in assumptions {
            if site.assumptions.len() < MOST_ASSUMPTIONS && !site.assumptions.contains(&assumption)
            {
                site.assumptions.push(assumption);
            }
        }
    }

    pub fn part_of(&self, access: AccessId) -> SitePart {
        self.parts[access.index()]
    }

    pub fn into_list(self) -> Vec<Site> {
        self.list
    }
}
