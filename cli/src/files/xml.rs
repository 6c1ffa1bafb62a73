//! What GPX, KML and Garmin's flight plans share.

use anyhow::{Result, anyhow, bail};
use roxmltree::{Document, Node};

use super::{Format, Text, fpl, gpx, kml};
use crate::input::Input;
use crate::markup::quoted;

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
/// The deepest that elements may nest, which is also serde_json's limit for JSON.
const MOST_DEPTH: usize = 128;

/// Reads whichever format the root element names.
pub fn read(text: &Text) -> Result<(Format, Input)> {
    let document = Document::parse(text).map_err(|error| match error {
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
            text.fault(text.len(), "broken XML: the file ends too soon")
        }
        roxmltree::Error::DtdDetected => anyhow!("a DOCTYPE is refused, since its entities could expand without end"),
        _ => anyhow!("line {}: broken XML: {error}", error.pos().row),
    })?;
    if let Some(node) = document.descendants().find(|node| node.ancestors().nth(MOST_DEPTH + 1).is_some()) {
        return Err(text.fault(node.range().start, format!("the nesting is past the limit of {MOST_DEPTH}")));
    }
    let root = document.root_element();
    Ok(match root.tag_name().name().to_lowercase().as_str() {
        "gpx" => (Format::Gpx, gpx::read(text, root)?),
        "kml" => (Format::Kml, kml::read(text, root)?),
        "flight-plan" => (Format::Fpl, fpl::read(text, root)?),
        other => bail!("the root element <{other}> is not that of GPX, KML or a Garmin flight plan"),
    })
}

/// Whether `node` is the element `name`, in any namespace.
pub fn is(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

pub fn children<'a, 'input>(node: Node<'a, 'input>, name: &'static str) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(move |&child| is(child, name))
}

/// The text of the first child called `name`, unless it has none.
pub fn child_text<'a>(node: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    children(node, name)
        .next()?
        .children()
        .filter(Node::is_text)
        .filter_map(|part| part.text())
        .map(str::trim)
        .find(|part| !part.is_empty())
}

/// The number that `node` gives as `what`.
pub fn number(text: &Text, node: Node, what: &str, value: Option<&str>) -> Result<f64> {
    let refuse = |why: String| text.fault(node.range().start, why);
    let value = value.ok_or_else(|| refuse(format!("<{}> has no {what}", node.tag_name().name())))?;
    value.trim().parse().map_err(|_| refuse(format!("the {what} {} is not a number", quoted(value))))
}
