//! Where lowering starts: a kernel, an expression in a field, or one that the resolver asks about.

use ir::{Graph, Spills, Value};
use model::Gpu;
use vm::Scalar;

use super::context::{Context, Mode};
use super::frame::Frame;
use crate::diagnostic::{Origin, Result};
use crate::resolve::{Budget, Chosen, Definitions, Evaluated, Resolver, Scope};
use crate::syntax::ast::Expr;
use crate::syntax::{Unit, parse_expression};
use crate::types::Type;

/// Builds a graph, and again for as long as more variables turn out to need memory.
fn build<T>(
    resolver: &Resolver,
    mode: Mode,
    lower: impl Fn(&mut Context) -> Result<T>,
) -> Result<(Graph, T)> {
    let mut spills = Spills::default();
    loop {
        let mut context = Context::new(resolver, mode, spills);
        let outcome = lower(&mut context);
        match context.builder.finish() {
            Ok(graph) => return outcome.map(|outcome| (graph, outcome)),
            Err(more) => spills = more,
        }
    }
}

pub fn kernel(resolver: &Resolver, kernel: &Chosen, gpu: Gpu, keeps_values: bool) -> Result<Graph> {
    let lower = |context: &mut Context| {
        context.builder.span = kernel.definition.path.span;
        context.gpu = Some(gpu);
        context.keeps_values = keeps_values;
        context.kernel_extent = kernel.definition.extent.clone();
        Frame::new(context, kernel.scope.clone()).kernel(&kernel.definition)
    };
    build(resolver, Mode::Kernel, lower).map(|(graph, ())| graph)
}

/// An expression's type and constant value. Nothing that it does is kept.
pub fn evaluate(
    resolver: &Resolver,
    scope: &Scope,
    expr: &Expr,
    wanted: Option<&Type>,
) -> Result<Evaluated> {
    let lower = |context: &mut Context| {
        context.builder.span = expr.span;
        Frame::new(context, scope.clone()).evaluate(expr, wanted)
    };
    build(resolver, Mode::Evaluation, lower).map(|(_, evaluated)| evaluated)
}

/// An index with its guard, or an array's contents.
#[derive(Debug)]
pub struct Formula {
    pub graph: Graph,
    pub scalar: Scalar,
    /// The nodes before this one come from the guard.
    pub guard_end: Value,
}

/// An expression that only the lanes passing a guard reach. Its free names become inputs.
pub fn expression(text: &str, origin: &Origin, guard: Option<&str>) -> Result<Formula> {
    let definitions = Definitions::new(Unit::default());
    let resolver = Resolver::new(&definitions, Budget::default(), evaluate);
    let mode = if matches!(origin, Origin::Data(_)) { Mode::Formula } else { Mode::Index };
    let tree = parse_expression(text).map_err(|error| error.about(origin.clone()))?;
    let (graph, (scalar, guard_end)) = build(&resolver, mode, |context| {
        let mut frame = Frame::new(context, Scope::global());
        // Names count in the order in which they appear, and the index comes first.
        frame.type_of(&tree).map_err(|error| error.about(origin.clone()))?;
        let end = frame.context.builder.new_label();
        if let Some(guard) = guard {
            let condition = parse_expression(guard).and_then(|guard| frame.condition(&guard));
            frame
                .context
                .builder
                .branch_unless(condition.map_err(|error| error.about(Origin::Guard))?, end);
        }
        let guard_end = frame.context.builder.graph().nodes.next_idx();
        let result = frame.value(&tree).map_err(|error| error.about(origin.clone()))?;
        context.builder.span = tree.span;
        context.builder.output(result.value);
        context.builder.place_label(end);
        Ok((result.ty.scalar().unwrap_or(Scalar::I64), guard_end))
    })?;
    Ok(Formula { graph, scalar, guard_end })
}
