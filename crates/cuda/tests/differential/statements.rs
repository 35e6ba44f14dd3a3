//! A random kernel. Every loop ends within a few iterations.

use crate::expressions::Generator;

/// The largest prime under 2^32. A remainder by it depends on every bit, and stays inside `out`.
const MODULUS: u64 = 4_294_967_291;

impl Generator {
    pub fn kernel(&mut self) -> String {
        let given =
            ["blockDim.x", "gridDim.x", "wide", "n", "blockIdx.x", "threadIdx.y", "threadIdx.x"];
        self.values.extend(given.map(String::from));
        let mut body = self.variable();
        body += &self.show("threadIdx.x");
        body += &self.statements(6, 2, false);
        for variable in self.variables.clone() {
            body += &self.show(&variable.replace('@', "1"));
        }
        format!("__global__ void k(char* out, int n, long long wide) {{\n{body}}}\n")
    }

    fn show(&self, value: &str) -> String {
        format!("TOUCH(out[(unsigned long long){value} % {MODULUS}]);\n")
    }

    fn variable(&mut self) -> String {
        let name = self.fresh("v");
        let value = self.expression(3);
        let ty = if self.rng.u8(..4) == 0 { "auto".into() } else { self.integer_type() };
        self.values.push(name.clone());
        self.variables.push(name.clone());
        format!("{ty} {name} = {value};\n")
    }

    /// It goes to local memory, unless every subscript is a constant.
    fn array(&mut self) -> String {
        let name = self.fresh("list");
        let ty = self.pick(&["int", "unsigned char", "short", "long long"]);
        let values = self.with_arguments(&format!("({ty})@, ({ty})@, ({ty})@"), 1);
        self.calls.push(format!("{name}[@ & 3]"));
        self.variables.push(format!("{name}[@ & 3]"));
        format!("{ty} {name}[4] = {{{values}}};\n")
    }

    fn lambda(&mut self) -> String {
        let name = self.fresh("f");
        let capture = self.pick(&["=", "&"]);
        let ty = if self.rng.bool() { "auto".into() } else { self.integer_type() };
        let body = self.scoped(|this| {
            this.values.push("x".into());
            this.expression(2)
        });
        self.calls.push(format!("{name}(@)"));
        format!("auto {name} = [{capture}]({ty} x) {{ return x ^ {body}; }};\n")
    }

    fn target(&mut self) -> String {
        let variable = self.rng.choice(&self.variables).unwrap().clone();
        self.with_arguments(&variable, 1)
    }

    fn assignment(&mut self) -> String {
        let target = self.target();
        let pattern = match self.rng.u8(..8) {
            0 => format!("{target} {} (@ & 15) + 1;\n", self.pick(&["/=", "%=", "<<=", ">>="])),
            1 => format!("{{ auto& same = {target}; same += @; }}\n"),
            2 => format!("{{ auto* to = &{target}; *to = @; }}\n"),
            _ => format!("{target} {} @;\n", self.pick(&["=", "+=", "-=", "*=", "^=", "|="])),
        };
        self.with_arguments(&pattern, 2)
    }

    fn block(&mut self, depth: u32, in_loop: bool) -> String {
        let count = self.rng.usize(1..4);
        format!("{{\n{}}}\n", self.scoped(|this| this.statements(count, depth - 1, in_loop)))
    }

    fn counted_loop(&mut self, depth: u32) -> String {
        let counter = self.fresh("i");
        let count =
            if self.rng.bool() { "3".into() } else { self.with_arguments("(int)(@ & 3)", 1) };
        self.scoped(|this| {
            this.values.push(counter.clone());
            let body = this.block(depth, true);
            match this.rng.u8(..4) {
                0 => format!("int {counter} = {count};\nwhile ({counter}-- > 0) {body}"),
                1 => format!("int {counter} = 0;\ndo {body}while (++{counter} < {count});\n"),
                _ => format!("for (int {counter} = 0; {counter} < {count}; {counter}++) {body}"),
            }
        })
    }

    fn statements(&mut self, count: usize, depth: u32, in_loop: bool) -> String {
        (0..count).map(|_| self.statement(depth, in_loop)).collect()
    }

    fn statement(&mut self, depth: u32, in_loop: bool) -> String {
        let condition = self.with_arguments("(@ + threadIdx.x) % 3", 1);
        match self.rng.u8(..20) {
            0..3 => self.variable(),
            3..6 => self.assignment(),
            6 => self.array(),
            7 => self.lambda(),
            8 if depth > 0 => format!("if ({condition}) {}", self.block(depth, in_loop)),
            9 if depth > 0 => {
                let [then, otherwise] = [(); 2].map(|()| self.block(depth, in_loop));
                format!("if {} {then}else {otherwise}", self.with_arguments("(@)", 2))
            }
            10 | 11 if depth > 0 => self.counted_loop(depth),
            12 if depth > 0 => {
                let [first, second, rest] = [(); 3].map(|()| self.block(depth, in_loop));
                format!(
                    "switch ({condition}) {{\ncase 0: {first}\
                     case 2: {second}break;\ndefault: {rest}}}\n"
                )
            }
            13 | 14 if in_loop => {
                format!("if ({condition} == 0) {};\n", self.pick(&["break", "continue", "return"]))
            }
            15..18 if !self.places.is_empty() => {
                let place = self.rng.choice(&self.places).unwrap().clone();
                // The brackets keep a template's commas from splitting the macro's argument.
                format!("TOUCH(({}));\n", self.with_arguments(&place, 1))
            }
            // A compiler takes subscripts apart to find neighbours, so these go in as they are.
            18 => {
                let ty = self.pick(&["int", "unsigned", "long", "unsigned long"]);
                let [up, down] = [self.rng.u32(50..1 << 30), self.rng.u32(..50)];
                let index = format!("({ty})(@ & 0xffff) - {down} + ({ty})(@ & 255) * 3 + {up}");
                self.with_arguments(&format!("TOUCH(((short*)out + (@ & 7))[{index}]);\n"), 1)
            }
            // The large constants cancel, but only in 32 bits.
            19 if self.rng.bool() => {
                let ty = self.pick(&["int", "unsigned"]);
                let high = self.rng.u32(1..=u16::MAX.into()) << 16;
                let index = format!("({ty})(((unsigned)(@ & 0xffff) | {high}u) - {high}u)");
                self.with_arguments(&format!("TOUCH(((short*)out + (@ & 7))[{index}]);\n"), 1)
            }
            _ => {
                let value = self.expression(3);
                self.show(&format!("({value})"))
            }
        }
    }
}
