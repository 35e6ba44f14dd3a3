//! Rewriting the host code that launches a kernel.

use ir::{Axis, Span};

use super::edit::{TextEdit, operand};
use super::kernel::has_word;
use super::tree::{DIVIDE, Term, holds};
use super::{Relaunch, Rewriter};
use crate::syntax::ast::{Body, Expr, ExprKind, Function, Item, LaunchExpr, Stmt, TypeKind};

/// A launch's grid or block.
struct Sizes<'a> {
    /// The argument between `<<<` and `>>>`.
    argument: &'a Expr,
    /// The sizes that are written out, there or where its variable is declared.
    written: Option<&'a [Expr]>,
    is_dim3: Option<bool>,
}

impl<'a> Rewriter<'a> {
    /// The edits that give every `<<<…>>>` of the kernel its new launch. `None` if there is none.
    pub fn relaunch_edits(&self, relaunch: Relaunch) -> Option<Vec<TextEdit>> {
        let mut found: Option<Vec<TextEdit>> = None;
        for (function, body) in functions(self.items) {
            for expr in body.expressions() {
                if let ExprKind::Launch(launch) = &*expr.kind
                    && let ExprKind::Path(kernel) = &*launch.kernel.kind
                    && kernel.last.name == *self.function.name()
                {
                    found
                        .get_or_insert_default()
                        .extend(self.edit_launch(function, body, launch, relaunch));
                }
            }
        }
        let mut edits = found?;
        edits.retain(|edit| self.source.get(edit.range.clone()) != Some(&edit.text));
        Some(edits)
    }

    fn edit_launch(
        &self,
        function: &'a Function,
        body: &'a Stmt,
        launch: &'a LaunchExpr,
        relaunch: Relaunch,
    ) -> Vec<TextEdit> {
        let [grid, block] =
            [0, 1].map(|place| self.sizes(function, body, &launch.configuration[place]));
        // A variable may change where it is declared only if nothing else depends on it.
        let grid_value = grid.written.unwrap_or_default();
        let is_private = |sizes: &Sizes| {
            let mut uses = body.expressions();
            uses.retain(|expr| sizes.argument.name().is_some_and(|name| expr.is_name(name)));
            uses.iter().all(|used| {
                used.span == sizes.argument.span
                    || grid_value.iter().any(|size| holds(size.span, used.span))
            })
        };
        let is_sole = is_private(&grid) && is_private(&block);
        let declared = is_sole.then(|| self.new_sizes(&grid, &block, relaunch, true)).flatten();
        match declared {
            Some([new_grid, new_block]) => {
                vec![grid.declared_as(&new_grid), block.declared_as(&new_block)]
            }
            None => {
                let Some([new_grid, new_block]) = self.new_sizes(&grid, &block, relaunch, false)
                else {
                    return Vec::new();
                };
                let is_changed = |sizes: &Sizes<'a>, new: &[String; 3]| {
                    self.texts(sizes, false).as_ref() != Some(new)
                };
                [(&grid, new_grid), (&block, new_block)]
                    .into_iter()
                    .filter(|(sizes, new)| is_changed(sizes, new))
                    .map(|(sizes, new)| TextEdit::replace(sizes.argument.span, as_argument(&new)))
                    .collect()
            }
        }
    }

    fn sizes(&self, function: &'a Function, body: &'a Stmt, argument: &'a Expr) -> Sizes<'a> {
        let Some(name) = argument.name() else {
            let listed = listed(argument);
            let is_number = matches!(*argument.kind, ExprKind::Literal(_) | ExprKind::Chain(..));
            let written = listed.or(is_number.then_some(std::slice::from_ref(argument)));
            return Sizes { argument, written, is_dim3: written.map(|_| listed.is_some()) };
        };
        let locals = body.variables();
        let local =
            locals.into_iter().rfind(|it| &*it.name == name && it.span.start < argument.span.start);
        let mut outer = function
            .parameters
            .iter()
            .map(|it| &**it)
            .chain(self.items.iter().filter_map(Item::variable));
        let variable = local.or_else(|| outer.find(|it| &*it.name == name));
        let is_dim3 = variable.and_then(|variable| match variable.ty.unqualified() {
            TypeKind::Primitive(_) => Some(false),
            ty => self.type_name(ty).map(|name| name == "dim3"),
        });
        let value = local
            .filter(|_| !body.changed_names().contains(&name))
            .and_then(|it| it.value.as_ref());
        let written = match is_dim3 {
            Some(true) => value.and_then(listed),
            Some(false) => value.map(std::slice::from_ref),
            None => None,
        };
        Sizes { argument, written, is_dim3 }
    }

    /// Each axis as an expression, for use where the sizes are declared or else in the launch.
    fn texts(&self, sizes: &Sizes<'a>, as_declared: bool) -> Option<[String; 3]> {
        let whole = self.text(sizes.argument.span);
        let is_inline = sizes.argument.name().is_none();
        let written = if as_declared { Some(sizes.written?) } else { sizes.written };
        Some(Axis::ALL.map(|axis| match (written.map(|it| it.get(axis.index())), sizes.is_dim3) {
            (Some(None), _) => "1".to_owned(),
            (Some(Some(size)), _) if as_declared || is_inline => self.text(size.span).to_owned(),
            (_, Some(true)) => format!("{whole}.{}", axis.name()),
            (_, Some(false)) if axis == Axis::X => whole.to_owned(),
            (_, Some(false)) => "1".to_owned(),
            (_, None) => format!("dim3({whole}).{}", axis.name()),
        }))
    }

    /// The new grid and block. `None` if they cannot be written where they are declared.
    fn new_sizes(
        &self,
        grid: &Sizes<'a>,
        block: &Sizes<'a>,
        relaunch: Relaunch,
        as_declared: bool,
    ) -> Option<[[String; 3]; 2]> {
        let mut blocks = self.texts(grid, as_declared)?;
        let threads = self.texts(block, as_declared)?;
        let (new_block, span) = match relaunch {
            Relaunch::Same => return None,
            Relaunch::Blocks(count) => {
                blocks[0] = count.to_string();
                return Some([blocks, threads]);
            }
            Relaunch::Regroup { block, span, .. } => (block, span),
        };
        let turned = |sizes: &[String; 3]| {
            std::array::from_fn(|axis| sizes[relaunch.other_axis(axis)].clone())
        };
        let block_name = block.argument.name().filter(|_| as_declared);
        let follows_block = |text: &str| block_name.is_some_and(|name| has_word(text, name));
        let is_only_turned = (0..3)
            .all(|axis| span[axis] == self.shape.block[relaunch.other_axis(axis)])
            && span == new_block;
        if is_only_turned {
            let is_square = threads[0] == threads[1];
            let is_safe = is_square || !blocks.iter().any(|text| follows_block(text));
            return is_safe.then(|| [turned(&blocks), turned(&threads)]);
        }

        let keeps_block =
            new_block == self.shape.block && threads.iter().all(|it| it.parse::<u32>().is_ok());
        let mut new_grid = turned(&blocks);
        for (axis, count) in new_grid.iter_mut().enumerate() {
            let old = relaunch.other_axis(axis);
            let in_use = grid.written.filter(|_| as_declared || grid.argument.name().is_none());
            let divisors = [threads[old].clone(), self.texts(block, false)?[old].clone()];
            let size = in_use.and_then(|it| self.rounded_up(it.get(old)?, &divisors));
            // A count that is worked out from the block's size needs no change of its own.
            let follows = follows_block(count) || threads[old] == span[axis].to_string();
            *count = match size {
                Some(_) if follows && axis == old && new_block[axis] == span[axis] => continue,
                Some(size) => format!("({size} + {}) / {}", span[axis] - 1, span[axis]),
                None if follows_block(count) && !keeps_block => return None,
                None => regrouped(count, &threads[old], span[axis]),
            };
        }
        let new_block = new_block.map(|size| size.to_string());
        // A variable that is one number cannot take two.
        let fits = |sizes: &Sizes, new: &[String; 3]| {
            sizes.is_dim3 == Some(true) || new[1..] == ["1", "1"]
        };
        (!as_declared || fits(grid, &new_grid) && fits(block, &new_block))
            .then_some([new_grid, new_block])
    }

    /// The `n` of `(n + threads - 1) / threads`, or of a call such as `ceil_div(n, threads)`.
    fn rounded_up(&self, count: &Expr, threads: &[String]) -> Option<String> {
        let is_threads = |text: &str| threads.iter().any(|it| it == text.trim());
        // This is read as text, since it is as often a macro as a function.
        if let Some((name, arguments)) = self.text(count.span).split_once('(')
            && ["ceil", "div"].iter().any(|word| name.to_ascii_lowercase().contains(word))
            && operand(name) == name
        {
            let (size, divisor) = arguments.strip_suffix(')')?.rsplit_once(',')?;
            return is_threads(divisor).then(|| operand(size.trim()));
        }
        let (sum, divisor) = count.binary(DIVIDE).filter(|(sum, _)| sum.is_sum())?;
        let terms = sum.terms();
        let is_one = |term: &Term| term.is_negative && self.text(term.span) == "1";
        let size = match &terms[..] {
            [size @ .., more, one]
                if is_one(one) && !more.is_negative && is_threads(self.text(more.span)) =>
            {
                size
            }
            [size @ .., more]
                if more.alone()?.literal()? == divisor.literal()?.checked_sub(1)? =>
            {
                size
            }
            _ => return None,
        };
        let size = size.first()?.span.to(size.last()?.span);
        is_threads(self.text(divisor.span)).then(|| self.text(size).to_owned())
    }
}

impl Sizes<'_> {
    fn declared_as(&self, new: &[String; 3]) -> TextEdit {
        match self.written {
            Some(written @ [first, ..]) if self.argument.name().is_some() => {
                let span: Span = written.iter().fold(first.span, |span, size| span.to(size.span));
                TextEdit::replace(span, new[..written.len().max(axes_used(new))].join(", "))
            }
            _ => TextEdit::replace(self.argument.span, as_argument(new)),
        }
    }
}

/// The blocks of `span` threads that cover `count` blocks of `threads`.
fn regrouped(count: &str, threads: &str, span: u32) -> String {
    let span = u64::from(span);
    let count_operand = operand(count);
    match (count.parse::<u32>().map(u64::from), threads.parse::<u32>().map(u64::from)) {
        (Ok(count), Ok(threads)) => (count * threads).div_ceil(span).to_string(),
        (_, Ok(threads)) if threads == span => count.to_owned(),
        (_, Ok(threads)) if threads.is_multiple_of(span) => {
            format!("{count_operand} * {}", threads / span)
        }
        (_, Ok(threads)) if span.is_multiple_of(threads) => {
            format!("({count_operand} + {}) / {}", span / threads - 1, span / threads)
        }
        _ if span == 1 => format!("{count_operand} * {}", operand(threads)),
        _ => format!("({count_operand} * {} + {}) / {span}", operand(threads), span - 1),
    }
}

fn axes_used(sizes: &[String; 3]) -> usize {
    sizes.iter().rposition(|size| size != "1").unwrap_or(0) + 1
}

fn as_argument(sizes: &[String; 3]) -> String {
    match axes_used(sizes) {
        1 => sizes[0].clone(),
        count => format!("dim3({})", sizes[..count].join(", ")),
    }
}

/// The sizes of `dim3(x, y)`, or of the `(x, y)` that a `dim3` is declared with.
fn listed(expr: &Expr) -> Option<&[Expr]> {
    let sizes = match &*expr.kind {
        ExprKind::List(list) => &list.items,
        ExprKind::Cast(_, inner) => listed(inner)?,
        _ => expr.call().filter(|(name, _)| *name == "dim3")?.1,
    };
    (1..=3).contains(&sizes.len()).then_some(sizes)
}

fn functions(items: &[Item]) -> Vec<(&Function, &Stmt)> {
    let mut found = Vec::new();
    for item in items {
        match item {
            Item::Function(function) if !function.launched.is_empty() => {
                if let Body::Defined(body) = &function.body {
                    found.push((&**function, body));
                }
            }
            Item::Namespace { items, .. } => found.extend(functions(items)),
            Item::Record(record) => found.extend(functions(&record.items)),
            _ => {}
        }
    }
    found
}
