//! Sizes, rectangles and path data, in CSS pixels.

/// The room for a figure. Without a height it takes what it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: Option<f32>,
}

impl Size {
    pub fn new(width: f32, height: f32) -> Self {
        Self { width, height: Some(height) }
    }

    pub fn wide(width: f32) -> Self {
        Self { width, height: None }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { width: self.width * factor, height: self.height.map(|height| height * factor) }
    }

    /// The smallest enlargement that is at least this big. A figure laid out there is shrunk to
    /// fit when shown.
    pub fn at_least(self, width: f32, height: f32) -> Self {
        // A box that is not laid out yet has no size.
        let size = Self { width: self.width.max(1.0), height: self.height.map(|h| h.max(1.0)) };
        let for_height = size.height.map_or(1.0, |available| height / available);
        size.scaled((width / size.width).max(for_height).max(1.0))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

pub type Point = (f32, f32);

pub const fn rect(x: f32, y: f32, w: f32, h: f32) -> Rect {
    Rect { x, y, w, h }
}

impl Rect {
    pub fn around((x, y): Point, w: f32, h: f32) -> Self {
        rect(x - w / 2.0, y - h / 2.0, w, h)
    }

    pub fn right(&self) -> f32 {
        self.x + self.w
    }

    pub fn bottom(&self) -> f32 {
        self.y + self.h
    }

    pub fn centre(&self) -> Point {
        (self.x + self.w / 2.0, self.y + self.h / 2.0)
    }

    /// Smaller by `x` at each side and by `y` at top and bottom.
    pub fn inset(&self, x: f32, y: f32) -> Self {
        rect(self.x + x, self.y + y, self.w - 2.0 * x, self.h - 2.0 * y)
    }

    pub fn shifted(&self, x: f32, y: f32) -> Self {
        rect(self.x + x, self.y + y, self.w, self.h)
    }

    /// Grown around its centre to at least this width and height.
    pub fn at_least(&self, (w, h): (f32, f32)) -> Self {
        Self::around(self.centre(), self.w.max(w), self.h.max(h))
    }

    /// The smallest rectangle that holds both.
    pub fn union(&self, other: &Self) -> Self {
        let x = self.x.min(other.x);
        let y = self.y.min(other.y);
        rect(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    /// The upright slice from `start` for `length`, both out of `whole`.
    pub fn slice(&self, start: f32, length: f32, whole: f32) -> Self {
        rect(self.x + self.w * start / whole, self.y, self.w * length / whole, self.h)
    }

    /// Cuts a strip off the top, and returns it.
    pub fn take_top(&mut self, height: f32) -> Self {
        let strip = Self { h: height, ..*self };
        self.y += height;
        self.h -= height;
        strip
    }

    /// Cuts a strip off the bottom, and returns it.
    pub fn take_bottom(&mut self, height: f32) -> Self {
        self.h -= height;
        Self { y: self.bottom(), h: height, ..*self }
    }

    pub fn contains(&self, (x, y): Point) -> bool {
        (self.x..=self.right()).contains(&x) && (self.y..=self.bottom()).contains(&y)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }
}

/// Appends a length to a tenth of a pixel. A redraw writes thousands, and the float formatter
/// would take most of its time.
pub(crate) fn push_length(out: &mut String, value: f32) {
    let tenths = (value * 10.0).round() as i32;
    if tenths < 0 {
        out.push('-');
    }
    let digit = |value: u32| char::from(b'0' + (value % 10) as u8);
    let whole = tenths.unsigned_abs() / 10;
    let mut place = 10u32.pow(whole.checked_ilog10().unwrap_or(0));
    while place > 0 {
        out.push(digit(whole / place));
        place /= 10;
    }
    if tenths % 10 != 0 {
        out.push('.');
        out.push(digit(tenths.unsigned_abs()));
    }
}

/// A box with a side shorter than this keeps square corners. A picture has hundreds of them, and
/// their corners cost the browser more than they show.
const LEAST_ROUNDED_SIDE: f32 = 9.0;
/// Up to this radius a parabola passes for an arc, and is cheaper to draw.
const LARGEST_PARABOLIC_RADIUS: f32 = 6.0;

/// SVG path data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(String);

impl Path {
    fn command(mut self, letter: char, lengths: &[f32]) -> Self {
        self.0.push(letter);
        for (at, &length) in lengths.iter().enumerate() {
            if at > 0 {
                self.0.push(' ');
            }
            push_length(&mut self.0, length);
        }
        self
    }

    pub fn data(&self) -> &str {
        &self.0
    }

    pub fn append(&mut self, other: &Self) {
        self.0 += &other.0;
    }

    pub fn start((x, y): Point) -> Self {
        Self(String::with_capacity(64)).command('M', &[x, y])
    }

    pub fn line_to(self, (x, y): Point) -> Self {
        self.command('L', &[x, y])
    }

    /// A cubic Bézier curve by its two control points and its end.
    pub fn curve_to(self, first: Point, second: Point, (x, y): Point) -> Self {
        self.command('C', &[first.0, first.1, second.0, second.1, x, y])
    }

    pub fn close(self) -> Self {
        self.command('z', &[])
    }

    pub fn through(points: &[Point]) -> Self {
        let Some((&first, rest)) = points.split_first() else { return Self::default() };
        rest.iter().fold(Self::start(first), |path, &point| path.line_to(point))
    }

    pub fn polygon(points: &[Point]) -> Self {
        Self::through(points).close()
    }

    /// A rectangle with round corners; a pill or a circle if the radius is half its shorter side.
    /// It is written in relative moves, so that boxes of one size repeat, and compress.
    pub fn rect(Rect { x, y, w, h }: Rect, radius: f32) -> Self {
        // Rounded as it is written, or the sides and the corners would not add up.
        let r = (radius.min(w / 2.0).min(h / 2.0) * 10.0).floor() / 10.0;
        let circle = radius >= w.max(h) / 2.0;
        if r < 1.0 || (!circle && w.min(h) < LEAST_ROUNDED_SIDE) {
            let path = Self::start((x, y)).command('h', &[w]).command('v', &[h]);
            return path.command('h', &[-w]).close();
        }
        let corner = |path: Self, tip: Point, (x, y): Point| {
            if circle || r > LARGEST_PARABOLIC_RADIUS {
                path.command('a', &[r, r, 0.0, 0.0, 1.0, x, y])
            } else {
                path.command('q', &[tip.0, tip.1, x, y])
            }
        };
        let (across, down) = (w - 2.0 * r, h - 2.0 * r);
        let path = Self::start((x + r, y));
        let path = corner(path.command('h', &[across]), (r, 0.0), (r, r));
        let path = corner(path.command('v', &[down]), (0.0, r), (-r, r));
        let path = corner(path.command('h', &[-across]), (-r, 0.0), (-r, -r));
        corner(path.command('v', &[-down]), (0.0, -r), (r, -r)).close()
    }

    pub fn circle(centre: Point, radius: f32) -> Self {
        Self::rect(Rect::around(centre, 2.0 * radius, 2.0 * radius), radius)
    }

    /// A curve that leaves downwards and arrives from above.
    pub fn wire(from: Point, to: Point) -> Self {
        let middle = (from.1 + to.1) / 2.0;
        Self::start(from).curve_to((from.0, middle), (to.0, middle), to)
    }

    /// A tick that fits a square of this side.
    pub fn tick((x, y): Point, side: f32) -> Self {
        let half = side / 2.0;
        let foot = (x - 0.3 * half, y + 0.7 * half);
        Self::through(&[(x - half, y), foot, (x + half, y - 0.7 * half)])
    }

    /// A cross that fits a square of this side.
    pub fn cross((x, y): Point, side: f32) -> Self {
        let half = side / 2.0;
        let mut path = Self::through(&[(x - half, y - half), (x + half, y + half)]);
        path.append(&Self::through(&[(x - half, y + half), (x + half, y - half)]));
        path
    }
}
