//! Random declarations. Names are reused on purpose, so that a wrong look-up changes a value.

use crate::expressions::{Generator, NARROW_TYPES, WIDE_TYPES};

impl Generator {
    pub fn declarations(&mut self) -> String {
        let kinds: [fn(&mut Self) -> String; 7] = [
            Self::namespaces,
            Self::function_template,
            Self::class_template,
            Self::overloads,
            Self::enumeration,
            Self::records,
            Self::class_with_methods,
        ];
        // A few at a time keep a failing case short.
        (0..self.rng.usize(..4)).map(|_| kinds[self.rng.usize(..kinds.len())](self)).collect()
    }

    /// The body of a function that can read these names.
    fn body(&mut self, names: &[&str]) -> String {
        self.scoped(|this| {
            this.values.extend(names.iter().map(|name| name.to_string()));
            format!("{{ return {} + {}; }}", this.expression(2), names[0])
        })
    }

    fn constant(&mut self, name: &str) -> String {
        format!("constexpr {} {name} = {};", self.integer_type(), self.literal())
    }

    /// `K`, `word` and `at`, each different from its namesakes in other namespaces.
    fn namespace_members(&mut self) -> String {
        let constant = self.constant("K");
        let ty = self.integer_type();
        let body = self.body(&["x", "K"]);
        format!("  {constant}\n  using word = {ty};\n  __device__ word at(word x) {body}\n")
    }

    fn namespaces(&mut self) -> String {
        let [first, second, alias] = [(); 3].map(|()| self.fresh("space"));
        let [outer, inner, other] = [(); 3].map(|()| self.namespace_members());
        let text = format!(
            "namespace {first} {{\n{outer}  namespace inner {{\n{inner}  }}\n}}\n\
             namespace {second} {{\n{other}}}\n\
             namespace {first} {{ __device__ long again(int x) {{ return at(x) + inner::K; }} }}\n\
             namespace {second}::deep {{ __device__ long near(int x) {{ return at(x) - K; }} }}\n\
             namespace {first}_user {{\n  using namespace {first}::inner;\n  \
             __device__ long both(int x) {{ using {second}::at; return at(x) ^ K; }}\n}}\n\
             namespace {first}_user {{ using namespace {second}; }}\n\
             namespace {second} {{\n  __device__ long hidden(int x) {{ \
             using namespace {first}::inner; return at(x) + K; }}\n}}\n\
             namespace {first} {{\n  namespace late {{\n    using namespace inner;\n    \
             constexpr int K = 77;\n    __device__ long kept(int x) {{ return x - K; }}\n  }}\n}}\n\
             namespace {alias} = {first}::inner;\n"
        );
        for path in [&first, &format!("{first}::inner"), &second, &alias] {
            self.values.push(format!("{path}::K"));
            self.types.push(format!("{path}::word"));
            self.calls.push(format!("{path}::at(@)"));
        }
        self.calls.push(format!("{first}::again(@)"));
        self.calls.push(format!("{second}::deep::near(@)"));
        self.calls.push(format!("{first}_user::both(@)"));
        self.calls.push(format!("{second}::hidden(@)"));
        self.calls.push(format!("{first}::late::kept(@)"));
        text
    }

    fn function_template(&mut self) -> String {
        let name = self.fresh("scale");
        let general = self.body(&["x", "N", "sizeof(T)"]);
        let special = self.body(&["x"]);
        let default = self.rng.u8(..4);
        let text = format!(
            "template <int N = {default}, class T> __device__ auto {name}(T x) {general}\n\
             template <> __device__ auto {name}<2, int>(int x) {special}\n\
             template <int N> __device__ unsigned {name}_all(unsigned x) {{\n  \
             if constexpr (N == 0) return x; else return {name}<N>(x) + {name}_all<N - 1>(x);\n}}\n"
        );
        let ty = self.integer_type();
        for arguments in ["", "<2>", "<(1 << 23)>", "<1 + 1, int>", &format!("<-7, {ty}>")] {
            self.calls.push(format!("{name}{arguments}(@)"));
        }
        self.calls.push(format!("{name}_all<3>(@)"));
        text
    }

    fn class_template(&mut self) -> String {
        let name = self.fresh("Traits");
        let heads = [
            format!("template <class T, int N = 4> struct {name}"),
            format!("template <class T> struct {name}<T, 0>"),
            format!("template <class T, int N> struct {name}<T*, N>"),
            format!("template <> struct {name}<short, 4>"),
        ];
        let mut text = String::new();
        for head in heads {
            let constant = self.constant("value");
            let ty = self.integer_type();
            let body = self.body(&["x", "value"]);
            text += &format!(
                "{head} {{\n  static {constant}\n  typedef {ty} type;\n  \
                 static __device__ type at(long x) {body}\n}};\n"
            );
        }
        text += &format!(
            "template <class S> __device__ long {name}_use(int x) {{\n  \
             typename S::type y = x;\n  return S::at(y) - S::value;\n}}\n"
        );
        for arguments in ["int", "short", "short, 2 + 2", "short, 3", "long, 0", "char*, 1"] {
            self.values.push(format!("{name}<{arguments}>::value"));
            self.types.push(format!("{name}<{arguments}>::type"));
            self.calls.push(format!("{name}_use<{name}<{arguments}>>(@)"));
        }
        text
    }

    /// Every argument has an exact match or a promotion, so no call is ambiguous.
    fn overloads(&mut self) -> String {
        let name = self.fresh("which");
        let mut types = WIDE_TYPES.to_vec();
        types.extend(NARROW_TYPES.iter().filter(|_| self.rng.bool()));
        self.rng.shuffle(&mut types);
        let overload = |(number, ty)| {
            format!("__device__ int {name}({ty} x) {{ return x * 16 + {number}; }}\n")
        };
        let mut text: String = types.into_iter().enumerate().map(overload).collect();
        if self.rng.bool() {
            text += &format!("template <class T> __device__ int {name}(T x) {{ return -x; }}\n");
        }
        self.calls.push(format!("{name}(@)"));
        text
    }

    fn enumeration(&mut self) -> String {
        let name = self.fresh("Kind");
        let start = self.rng.i32(-9..1 << 24);
        self.values.push(format!("(+{name}_next)"));
        self.values.push(format!("((int){name}::last)"));
        format!(
            "enum {{ {name}_first = {start}, {name}_next }};\n\
             enum class {name} : unsigned char {{ first = {}, last }};\n",
            self.rng.u8(..200)
        )
    }

    /// A struct or union of numbers and arrays, and the path to each member.
    fn record(&mut self, head: &str, stem: &str) -> (String, Vec<String>) {
        let mut members = String::new();
        let mut paths = Vec::new();
        for _ in 0..self.rng.usize(1..5) {
            let name = self.fresh(stem);
            let ty = self.pick(&["char", "char", "short", "int", "float", "double", "long long"]);
            let (extent, subscript) = match self.rng.u8(..5) {
                0 => ("[3]", "[@ & 1]"),
                1 => ("[2][5]", "[@ & 1][@ & 3]"),
                _ => ("", ""),
            };
            members += &format!(" {ty} {name}{extent};");
            paths.push(format!("{name}{subscript}"));
        }
        (format!("{head} {{{members}"), paths)
    }

    fn records(&mut self) -> String {
        let [base, inner, outer] = [(); 3].map(|()| self.fresh("Record"));
        let key = self.pick(&["struct", "struct", "union", "struct alignas(16)"]);
        let (base_text, inherited) = self.record(&format!("struct {base}"), "b");
        let (inner_text, nested) = self.record(&format!("{key} {inner}"), "i");
        let (outer_text, mut paths) = self.record(&format!("struct {outer} : {base}"), "o");
        paths.extend(inherited);
        paths.extend(nested.iter().map(|path| format!("part[@ & 1].{path}")));
        for path in paths {
            self.places.push(format!("(({outer}*)out)[@ & 1023].{path}"));
            self.places.push(format!("(({outer}*)out + 9 - (@ & 7))->{path}"));
        }
        self.values.push(format!("sizeof({outer})"));
        self.values.push(format!("alignof({inner})"));
        let mut text = format!("{base_text} }};\n");
        if self.rng.u8(..3) == 0 {
            text =
                format!("#pragma pack(push, {})\n{text}#pragma pack(pop)\n", 1 << self.rng.u8(..3));
        }
        format!("{text}{inner_text} }};\n{outer_text} {inner} part[2]; }};\n")
    }

    fn class_with_methods(&mut self) -> String {
        let name = self.fresh("Layout");
        let [first, second] = [(); 2].map(|()| self.integer_type());
        let get = self.body(&["pitch", "x"]);
        let call = self.body(&["skew", "pitch", "x", "this->get(x)"]);
        self.calls.push(format!("{name}(@, @)(@)"));
        self.calls.push(format!("({name}(@) += @).get(@)"));
        self.calls.push(format!("({name}(@) + {name}(@, @)).skew"));
        format!(
            "struct {name}Base {{\n  {first} pitch;\n  \
             __device__ long get(int x) const {get}\n}};\n\
             struct {name} : {name}Base {{\n  {second} skew;\n  \
             __device__ {name}(long p, long s = 3) : skew(s) {{ pitch = p; }}\n  \
             __device__ long operator()(unsigned x) const {call}\n  \
             __device__ {name}& operator+=(int x) {{ pitch += 2 * x; return *this; }}\n}};\n\
             __device__ {name} operator+({name} a, const {name}& b) {{\n  \
             a.skew ^= b.pitch;\n  return a;\n}}\n"
        )
    }
}
