//! Tests as input text and expected text. `UPDATE_EXPECT=1` rewrites the expectations.
//!
//! They take the product's own path: a file is read, one kernel is chosen, compiled and run with
//! its launch. As there, a mistake elsewhere in the file stops nothing.

mod built_ins;
mod fuzz;
mod headers;
mod host;
mod language;
mod limits;
mod listings;
mod mistakes;
mod names;
mod sites;
mod tensor;

use expect_test::Expect;
use model::{ARRAY_SPAN, CacheMode, Capability, Op, Request, Shape, Space, each_lane};
use warpscope_cuda::{Diagnostic, Environment, Header, Issued, Origin, Program, Source, Target};

const TARGET: Target = Target { capability: Capability(9, 0), cache: CacheMode::Default };

type Pairs = Vec<(String, String)>;

fn pairs(list: &[(&str, &str)]) -> Pairs {
    list.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// A file, and what the user has typed beside it.
#[derive(Clone, Default)]
struct Case {
    text: String,
    headers: Vec<Header>,
    defines: Pairs,
    kernel: Option<&'static str>,
    template: Vec<String>,
    args: Pairs,
    data: Pairs,
}

/// A whole file.
fn file(text: &str) -> Case {
    Case { text: text.to_owned(), ..Case::default() }
}

/// Some declarations, and the body of a kernel in which `t` is the thread.
fn kernel(items: &str, body: &str) -> Case {
    file(&format!(
        "{items}\n__global__ void k(int* out, int* a, float4* v) {{ int t = threadIdx.x; {body} }}"
    ))
}

impl Case {
    fn source(&self) -> Source {
        Source::read(
            &self.text,
            TARGET.capability,
            Environment { files: &self.headers, defines: &self.defines },
        )
    }

    /// The kernel, launched as its host code says, or else as one warp.
    fn compile(&self) -> Result<(Program, Shape), Diagnostic> {
        let source = self.source();
        let mut kernel = source.kernel(self.kernel)?.clone();
        let number =
            kernel.launches.iter().position(|launch| Some(launch) == kernel.launch.as_ref());
        kernel.launch = number.and_then(|number| source.launch(&kernel, number, &self.args));
        let launch = kernel.launch.clone().unwrap_or_default();
        let shape = Shape {
            grid: launch.grid.unwrap_or([1; 3]),
            block: launch.block.unwrap_or([32, 1, 1]),
        };
        Ok((source.compile(&kernel, &self.template, TARGET)?, shape))
    }

    fn run(&self, sink: &mut dyn FnMut(Issued, &Request)) -> Result<Program, Diagnostic> {
        let (program, shape) = self.compile()?;
        let mut run = program.start(shape, &self.args, &self.data)?;
        while !run.advance(1000, sink)? {}
        Ok(program)
    }

    /// An error as the text that it marks, its message and its hint.
    fn show(&self, error: &Diagnostic) -> String {
        let place = match &error.origin {
            Origin::Source => {
                let line = warpscope_cuda::line_of(&self.text, error.span.start);
                format!("{line}: `{}`", &self.text[error.span.clone()])
            }
            other => format!("{other:?}"),
        };
        let hint = error.hint.as_ref().map(|hint| format!(" ({hint})")).unwrap_or_default();
        format!("{place}: {error}{hint}")
    }
}

/// What a test looks at.
#[derive(Clone, Copy)]
enum View {
    /// The 4-byte words of global memory that threads 0 to 3 store to, request by request.
    Stores,
    /// Each request, as L, S or A and a width.
    Requests,
    Sites,
    Launches,
    /// The mistakes in the whole file.
    Errors,
    Graph,
    Code,
}

impl View {
    fn of(self, case: &Case) -> Result<String, Diagnostic> {
        let mut words = Vec::new();
        let mut lines = Vec::new();
        match self {
            Self::Stores => drop(case.run(&mut |_, request| words.extend(stored_words(request)))?),
            Self::Requests => drop(case.run(&mut |_, request| words.push(abbreviated(request)))?),
            Self::Sites => {
                let sites = case.compile()?.0.sites.clone();
                let file = |site: &warpscope_cuda::Site| {
                    site.file.clone().map(|file| file + ":").unwrap_or_default()
                };
                lines.extend(sites.iter().map(|it| {
                    format!("{}{} {:?} {} {:?}", file(it), it.line, it.op, it.text, it.assumptions)
                }));
            }
            Self::Launches => {
                let source = case.source();
                let kernel = source.kernel(case.kernel)?;
                let launches = (0..kernel.launches.len())
                    .filter_map(|at| source.launch(kernel, at, &case.args));
                lines.extend(launches.map(|launch| host::describe(&launch)));
            }
            Self::Errors => lines.extend(case.source().errors.iter().map(|error| case.show(error))),
            Self::Graph => return Ok(case.compile()?.0.graph_listing()),
            Self::Code => return Ok(case.compile()?.0.code_listing()),
        }
        Ok(words.join(" ") + &lines.join("\n"))
    }
}

fn stored_words(request: &Request) -> Option<String> {
    const FIRST_FOUR: u32 = 0b1111;
    let words: Vec<u64> = each_lane(request.active & FIRST_FOUR)
        .map(|lane| request.addresses[lane] % ARRAY_SPAN / 4)
        .collect();
    let is_global_store =
        request.instruction.op == Op::Store && request.instruction.space == Space::Global;
    (is_global_store && !words.is_empty()).then(|| format!("{words:?}"))
}

fn abbreviated(request: &Request) -> String {
    let letter = match request.instruction.op {
        Op::Load => 'L',
        Op::Store => 'S',
        _ => 'A',
    };
    format!("{letter}{}", request.instruction.width)
}

#[track_caller]
fn check(view: View, case: Case, expected: Expect) {
    expected.assert_eq(&view.of(&case).unwrap_or_else(|error| case.show(&error)));
}
