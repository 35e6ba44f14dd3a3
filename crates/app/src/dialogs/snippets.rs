//! Text that puts an embed into someone else's document.

use figure::escape;

/// The whole product in one file, as Export saves it.
pub const SINGLE_FILE: &str = "warpscope.html";
const DECK_SCRIPT: &str = include_str!("../../../../www/scripts/deck.js");

/// Where the text is to be pasted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Link,
    Iframe,
    Reveal,
    Quarto,
    Jupyter,
}

impl Target {
    pub const ALL: [Self; 5] =
        [Self::Link, Self::Iframe, Self::Reveal, Self::Quarto, Self::Jupyter];

    pub fn label(self) -> &'static str {
        match self {
            Self::Link => "Link",
            Self::Iframe => "iframe",
            Self::Reveal => "reveal.js",
            Self::Quarto => "Quarto",
            Self::Jupyter => "Jupyter",
        }
    }

    /// What to do with the text. `beside` is as in [`snippet`].
    pub fn advice(self, beside: bool) -> &'static str {
        match (self, beside) {
            (Self::Link, _) => "The link opens the whole page at this picture.",
            (Self::Iframe, false) => "Paste it into a web page, or into Marp with HTML enabled.",
            (Self::Iframe, true) => {
                "Paste it into a web page. Export saves warpscope.html: keep it in the page's \
                 folder."
            }
            (Self::Reveal, false) => {
                "Paste it among your slides. The script lets a clicker step through the picture."
            }
            (Self::Reveal, true) => {
                "Paste it among your slides. Export saves warpscope.html: keep it in the deck's \
                 folder."
            }
            (Self::Quarto, false) => {
                "Paste it under a heading. In slides, the script lets a clicker step through the \
                 picture."
            }
            (Self::Quarto, true) => {
                "Paste it under a heading. Export saves warpscope.html: keep it in the document's \
                 folder, even with embed-resources."
            }
            (Self::Jupyter, false) => "Paste it into a code cell, and run the cell.",
            (Self::Jupyter, true) => {
                "Paste it into a code cell, and run the cell. Export saves warpscope.html: keep it \
                 in the notebook's folder."
            }
        }
    }
}

/// The text that shows `link`. `address` is the page's own, without a fragment. With `beside`, an
/// embed shows a copy of the single file next to the document, and needs no network.
pub fn snippet(target: Target, address: &str, link: &str, beside: bool) -> String {
    let page = if beside { SINGLE_FILE } else { address };
    let source = format!("{page}#{link}");
    match target {
        Target::Link => format!("{address}#{link}"),
        Target::Iframe => iframe(&source, r#"width="960" height="540""#),
        Target::Reveal => {
            let frame = iframe(&source, r#"class="r-stretch""#);
            format!("<section>\n{frame}\n<script>\n{DECK_SCRIPT}</script>\n</section>")
        }
        Target::Quarto => quarto(&source, beside),
        Target::Jupyter if beside => jupyter_beside(link),
        Target::Jupyter => jupyter(&source),
    }
}

fn iframe(source: &str, attributes: &str) -> String {
    let source = escape(source);
    format!(r#"<iframe src="{source}" title="Warpscope" {attributes} style="border:0"></iframe>"#)
}

fn quarto(source: &str, beside: bool) -> String {
    // Without `data-external`, `embed-resources` inlines the page and drops the link.
    let mut html = iframe(source, r#"width="100%" height="560" data-external="1""#);
    if beside {
        // A website project copies the files that its pages name, but not one named with a `#`.
        html += &format!("\n<a href=\"{SINGLE_FILE}\" hidden></a>");
    }
    format!("```{{=html}}\n{html}\n<script>\n{DECK_SCRIPT}</script>\n```")
}

fn jupyter(source: &str) -> String {
    let source = without_quotes(source);
    format!(
        r#"from IPython.display import IFrame
IFrame("{source}", width="100%", height=540, extras=['title="Warpscope"'])"#
    )
}

fn jupyter_beside(link: &str) -> String {
    let link = without_quotes(link);
    format!(
        r#"from IPython.display import IFrame
link = "{link}"
# Older JupyterLabs break a local address that has a fragment, so it is added after loading.
add_link = f"if (/{SINGLE_FILE}[^#]*$/.test(this.src)) this.src += '#{{link}}'"
IFrame("{SINGLE_FILE}", width="100%", height=540, extras=['title="Warpscope"', f'onload="{{add_link}}"'])"#
    )
}

/// The same address, fit to stand inside the quotes of Python, HTML and JavaScript at once.
fn without_quotes(address: &str) -> String {
    address.replace('\\', "%5C").replace('"', "%22").replace('\'', "%27")
}

#[cfg(test)]
mod tests {
    use super::*;

    const SITE: &str = "https://example.org/warpscope/";

    #[test]
    fn only_an_embed_can_be_beside_its_document() {
        for target in Target::ALL {
            let is_link = target == Target::Link;
            assert!(snippet(target, SITE, "gpu=1.3", false).contains(&format!("{SITE}#gpu=1.3")));
            let beside = snippet(target, SITE, "gpu=1.3", true);
            assert!(beside.contains("gpu=1.3"));
            assert_eq!(beside.contains(SITE), is_link, "{target:?}");
            assert_eq!(beside.contains(SINGLE_FILE), !is_link, "{target:?}");
            assert_eq!(target.advice(true).contains(SINGLE_FILE), !is_link, "{target:?}");
        }
    }

    #[test]
    fn an_address_stays_inside_its_quotes() {
        let frame = snippet(Target::Iframe, "file:///a\"b/", "x=1&y=2", false);
        assert!(frame.contains(r#"src="file:///a&quot;b/#x=1&amp;y=2""#), "{frame}");
        for beside in [false, true] {
            let cell = snippet(Target::Jupyter, SITE, r#"x='\""#, beside);
            assert!(cell.contains(r#"x=%27%5C%22""#), "{cell}");
        }
    }

    #[test]
    fn the_script_cannot_end_its_element_or_its_block() {
        for closer in ["</script", "<!--", "```", "{{<"] {
            assert!(!DECK_SCRIPT.contains(closer), "{closer}");
        }
    }
}
