//! Mutated kernels must give requests or an error, never a panic. `FUZZ_CASES` sets how many are
//! tried.

use fastrand::Rng;
use model::{Shape, each_lane};
use serde_json::Value;
use warpscope_cuda::{Environment, Header, Source, highlight};

use crate::TARGET;

const WORDS: &str = "( ) { } [ ] < > <<< >>> ; , . -> :: * & - ~ ! ? : = += ++ / % << && # ## \\ \" ' /* // 0 1 -1 2147483647 \
    0xffffffffffffffff 1e40 0.5f if else for while do switch case default break continue return goto struct union enum \
    typedef template auto void bool char double half float3 uchar4 const volatile __shared__ __device__ __global__ sizeof \
    this operator threadIdx __syncthreads() atomicAdd __ldg #define #if #endif é \u{feff} \u{fffd}";

fn seeds() -> Vec<String> {
    let read = |file| {
        std::fs::read_to_string(format!("{}/../../tests/cases/{file}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    let cases =
        read("h100-kernels.jsonl") + &read("h100-more-kernels.jsonl") + &read("h100-tensor.jsonl");
    let source = |line| {
        serde_json::from_str::<Value>(line).unwrap()["scenario"]["source"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    // The other tests' kernels and host code bring in namespaces, templates, lambdas and launches.
    let tests = [include_str!("names.rs"), include_str!("host.rs"), include_str!("built_ins.rs")];
    let strings: Vec<&str> =
        tests.iter().flat_map(|test| test.split('"').skip(1).step_by(2)).collect();
    let kernels = strings.windows(2).filter(|pair| pair[1].contains(';')).map(|pair| {
        let launch = "int main(int argc, char** argv) { int* a;";
        format!(
            "{} {launch} {} k<<<1, s>>>(a, a, 0); }}",
            crate::kernel(pair[0], pair[1]).text,
            pair[1]
        )
    });
    cases.lines().map(source).chain(kernels).collect()
}

/// A text cut into words and single symbols.
fn pieces(text: &str) -> Vec<&str> {
    let word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    text.as_bytes()
        .chunk_by(|a, b| word(a) && word(b))
        .map(|piece| str::from_utf8(piece).unwrap())
        .collect()
}

fn mutate(rng: &mut Rng, seeds: &[String]) -> String {
    let (mut text, other) =
        (pieces(&seeds[rng.usize(..seeds.len())]), pieces(&seeds[rng.usize(..seeds.len())]));
    let words: Vec<&str> = WORDS.split(' ').collect();
    for _ in 0..rng.usize(1..4) {
        let (at, from) = (rng.usize(..text.len()), rng.usize(..other.len()));
        let alike = |piece: &&str| {
            piece.starts_with(char::is_alphanumeric) == text[at].starts_with(char::is_alphanumeric)
        };
        match rng.u8(..6) {
            0 => text[at] = "",
            1 => text[at] = words[rng.usize(..words.len())],
            2 => drop(text.splice(at..at, [" ", words[rng.usize(..words.len())], " "])),
            3 => drop(text.splice(at..at, other[from..].iter().copied().take(rng.usize(..40)))),
            _ => {
                text[at] =
                    text.iter().copied().skip(rng.usize(..text.len())).find(alike).unwrap_or("")
            }
        }
    }
    text.concat()
}

/// Moves the start of some texts into a header, which may be cut off anywhere and include itself.
fn with_header(rng: &mut Rng, text: &str) -> (String, Vec<Header>) {
    if rng.u8(..4) > 0 {
        return (text.to_owned(), Vec::new());
    }
    let pieces = pieces(text);
    let (head, tail) = pieces.split_at(rng.usize(..=pieces.len()));
    let first_lines =
        ["", "#pragma once", "#include \"a.h\"", "#include <helper_math.h>", "#ifndef A"];
    let first_line = first_lines[rng.usize(..first_lines.len())];
    let header = Header { path: "a.h".into(), text: format!("{first_line}\n{}", head.concat()) };
    (format!("#include \"a.h\"\n{}", tail.concat()), vec![header])
}

/// Takes a text as far as it goes, and says whether it came to a request.
fn exercise(text: &str, headers: Vec<Header>) -> bool {
    highlight(text);
    let source =
        Source::read(text, TARGET.capability, Environment { files: &headers, defines: &[] });
    let mut issued = false;
    let mut attempt = || {
        let kernel = source.kernel(None)?;
        let program =
            source.compile(kernel, &vec!["8".to_owned(); kernel.template.len()], TARGET)?;
        let args: Vec<_> =
            program.parameters.iter().map(|it| (it.name.clone(), "40".to_owned())).collect();
        let data: Vec<_> =
            program.deciding.iter().map(|name| (name.clone(), "i % 7".to_owned())).collect();
        let mut run = program.start(Shape { grid: [2, 1, 1], block: [16, 3, 1] }, &args, &data)?;
        run.advance(5000, &mut |_, request| {
            let width = u64::from(request.instruction.width);
            assert!(
                request.active != 0
                    && each_lane(request.active).all(|lane| request.addresses[lane] % width == 0)
            );
            issued = true;
        })
    };
    for error in attempt()
        .err()
        .iter()
        .chain(&source.errors)
        .filter(|error| error.origin == Default::default())
    {
        assert!(text.get(error.span.clone()).is_some(), "{error:?} points outside the text");
    }
    issued
}

#[test]
fn mutated_kernels_never_panic() {
    let cases = std::env::var("FUZZ_CASES").map_or(2000, |cases| cases.parse().unwrap());
    let (seeds, mut ran) = (seeds(), 0);
    for seed in 0..cases {
        let mut rng = Rng::with_seed(seed);
        let whole = mutate(&mut rng, &seeds);
        let (text, headers) = with_header(&mut rng, &whole);
        ran += u64::from(
            std::panic::catch_unwind(|| exercise(&text, headers))
                .unwrap_or_else(|_| panic!("seed {seed}:\n{whole}")),
        );
    }
    assert!(ran * 20 > cases, "only {ran} of {cases} came to a request");
}
