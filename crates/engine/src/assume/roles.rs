//! What a name most likely stands for, and the values that are realistic for it.

use cuda::Parameter;

/// What a scalar, a macro or a template parameter is taken to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A number of elements, rows or columns.
    Size,
    /// A count that is small in real programs: channels, heads, a filter's radius, iterations.
    SmallCount,
    /// The edge of a tile.
    Tile,
    /// Threads in a block.
    Threads,
    Stride,
    Offset,
    Flag,
    /// A number with a fraction.
    Real,
    Type,
    Unknown,
}

/// What an array that decides addresses is taken to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Where each row of a sparse matrix, or each vertex's edges, begin.
    RowStarts,
    Lengths,
    Indices,
}

/// The words that give a role away. The first row that has a word of the name decides.
const TELLTALES: &[(Role, &[&str])] = &[
    (Role::Flag, &["is", "has", "use", "do", "enable", "flag", "transpose", "causal", "training"]),
    (Role::Threads, &["threads", "nthreads", "blocksize", "blockdim", "tpb"]),
    (Role::Tile, &["tile", "bm", "bn", "bk", "br", "bc"]),
    (
        Role::SmallCount,
        &[
            "batch",
            "batches",
            "channels",
            "channel",
            "heads",
            "head",
            "nh",
            "radius",
            "filter",
            "mask",
            "kernel",
            "ksize",
            "groups",
            "pad",
            "padding",
            "halo",
            "iterations",
            "iters",
            "niter",
            "iter",
            "repeat",
            "repeats",
            "reps",
            "steps",
            "unroll",
            "tm",
            "tn",
            "stages",
            "pack",
            "vec",
            "depth",
            "level",
            "levels",
            "degree",
        ],
    ),
    (Role::Stride, &["stride", "step", "inc", "incx", "incy", "s", "dilation", "gap", "spacing"]),
    (
        Role::Offset,
        &["offset", "off", "start", "begin", "base", "shift", "first", "idx", "index", "id"],
    ),
    (
        Role::Size,
        &[
            "n", "m", "k", "w", "h", "b", "t", "c", "d", "v", "nx", "ny", "nz", "size", "isize",
            "sz", "len", "length", "count", "num", "numel", "total", "width", "height", "rows",
            "cols", "columns", "row", "col", "nrows", "ncols", "dim", "dims", "dimx", "dimy",
            "pitch", "ld", "lda", "ldb", "ldc", "elements", "nnz", "end", "max", "ds", "dsize",
            "seqlen", "seq", "tokens", "hidden",
        ],
    ),
];

/// The words of a C name, in lower case: `m.rowPitch` has "row" and "pitch".
fn words_of(name: &str) -> Vec<String> {
    let field = name.rsplit('.').next().unwrap_or(name);
    let mut words = vec![String::new()];
    let mut after_lower_case = false;
    for letter in field.chars() {
        if !letter.is_ascii_alphabetic() || letter.is_ascii_uppercase() && after_lower_case {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_ascii_alphabetic()) {
            word.push(letter.to_ascii_lowercase());
        }
        after_lower_case = letter.is_ascii_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

impl Role {
    /// The role of a whole number with this name.
    pub(super) fn of_number(name: &str) -> Self {
        const EXTENTS: [&str; 6] = ["width", "height", "len", "length", "size", "count"];
        let mut words = words_of(name);
        let is_extent = words.last().is_some_and(|last| EXTENTS.contains(&last.as_str()));
        // BLOCK_SIZE and blockSize are one word here.
        words.push(words.concat());
        let gives_away =
            |telltales: &[&str]| words.iter().any(|it| telltales.contains(&it.as_str()));
        let found = TELLTALES.iter().find(|(_, telltales)| gives_away(telltales));
        match found {
            // As in `baseWidth` or `index_count`, which an offset's 0 would leave without work.
            Some((Self::Offset, _)) if is_extent => Self::Size,
            Some(&(role, _)) => role,
            None => Self::Unknown,
        }
    }

    pub(super) fn of_parameter(parameter: &Parameter) -> Self {
        if parameter.is_bool {
            Self::Flag
        } else if parameter.whole {
            Self::of_number(&parameter.name)
        } else {
            Self::Real
        }
    }

    /// The role of a name that nothing declares, if it looks like a macro or a type from a missing
    /// header. Any other is more likely a slip, which the user should be told of.
    pub(super) fn of_undeclared(name: &str) -> Option<Self> {
        const TYPE_WORDS: [&str; 7] =
            ["t", "type", "dtype", "real", "scalar", "float", "precision"];
        let is_identifier = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let words = words_of(name);
        if !is_identifier || name == "t" {
            None
        } else if words.iter().any(|word| TYPE_WORDS.contains(&word.as_str())) {
            Some(Self::Type)
        } else {
            (name == name.to_ascii_uppercase()).then(|| Self::of_number(name))
        }
    }

    /// The value to try first, where sizes are `size`.
    pub(super) fn usual(self, size: u32) -> String {
        match self {
            Self::Size => size.to_string(),
            Self::SmallCount => "4".into(),
            Self::Tile | Self::Unknown => "32".into(),
            Self::Threads => "256".into(),
            Self::Stride | Self::Flag | Self::Real => "1".into(),
            Self::Offset => "0".into(),
            Self::Type => "float".into(),
        }
    }

    /// Other plausible values, chosen to bring out any difference that the value makes.
    pub(super) fn others(self, chosen: &str) -> Vec<String> {
        let others: &[&str] = match self {
            // A row that fills no whole number of sectors.
            Self::Size => {
                let shorter = chosen.parse::<u64>().ok().filter(|&size| size > 1);
                return shorter.iter().map(|size| (size - 1).to_string()).collect();
            }
            Self::SmallCount => &["1", "3"],
            Self::Tile => &["16", "32"],
            Self::Threads => &[],
            Self::Stride | Self::Unknown | Self::Real => &["1", "32"],
            Self::Offset | Self::Flag => &["0", "1"],
            Self::Type => &["double"],
        };
        others.iter().filter(|other| **other != chosen).map(|other| other.to_string()).collect()
    }
}

impl Contents {
    pub(super) fn of(name: &str) -> Self {
        let words = words_of(name);
        let ends_in =
            |ends: &[&str]| words.iter().any(|it| ends.iter().any(|end| it.ends_with(end)));
        if ends_in(&["ptr", "ptrs", "offset", "offsets", "start", "starts", "delimiters"]) {
            Self::RowStarts
        } else if ends_in(&["len", "lens", "length", "lengths", "count", "counts", "sizes"]) {
            Self::Lengths
        } else {
            Self::Indices
        }
    }

    /// Contents to try in turn, from the most realistic to the least likely to run out of bounds.
    pub(super) fn candidates(self) -> [&'static str; 3] {
        match self {
            Self::RowStarts => ["i * 8", "i", "0"],
            Self::Lengths => ["8", "8", "1"],
            Self::Indices => ["shuffled", "(i * 7 + 3) % 16", "0"],
        }
    }

    pub(super) fn others(self) -> Vec<String> {
        match self {
            Self::RowStarts => vec!["i * 32".into()],
            Self::Lengths => Vec::new(),
            Self::Indices => vec!["identity".into()],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_by_its_words() {
        let names =
            ["numElements", "m.row_pitch", "BLOCK_SIZE", "TILE_DIM", "num_heads", "useBias"];
        let roles =
            [Role::Size, Role::Size, Role::Threads, Role::Tile, Role::SmallCount, Role::Flag];
        assert_eq!(names.map(Role::of_number), roles);
        assert_eq!(["baseWidth", "row_base"].map(Role::of_number), [Role::Size, Role::Offset]);
        assert_eq!(["sigma", "", "_2"].map(Role::of_number), [Role::Unknown; 3]);
        assert_eq!(
            ["rowptr", "seqLens", "col"].map(Contents::of),
            [Contents::RowStarts, Contents::Lengths, Contents::Indices]
        );
    }
}
