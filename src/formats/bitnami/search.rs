//! Finds the chart's `provisioning` section in a values file, a parent chart's values or a release's resource.

use crate::base::source::Span;
use crate::formats::problems::UNREAD_CREATION;
use crate::formats::{Output, nodes, template};
use crate::syntax::tree::Node;

pub const SECTION: &str = "provisioning";

/// The values that one instance of the chart is given.
pub struct Values {
    /// The keys that lead to them.
    pub path: Vec<String>,
    pub node: Node,
}

pub fn find(document: &Node, source: &str, output: &mut Output) -> Vec<Values> {
    let mut search = Search { source, output, path: Vec::new(), found: Vec::new() };
    search.within(document, true);
    search.found
}

/// Whether a text that may not parse has the section, with a list of topics after it.
pub fn is_marked(text: &str) -> bool {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or(line).trim()).filter(|line| !line.is_empty());
    let after = lines.skip_while(|line| *line != "provisioning:");
    after.clone().zip(after.skip(1)).any(|(line, next)| line == "topics:" && next.starts_with(['-', '{', '%']))
}

struct Search<'a> {
    source: &'a str,
    output: &'a mut Output,
    path: Vec<String>,
    found: Vec<Values>,
}

impl Search<'_> {
    fn within(&mut self, node: &Node, opens_strings: bool) {
        if node.get(SECTION).is_some_and(Node::is_map) {
            return self.found.push(Values { path: self.path.clone(), node: node.clone() });
        }
        let mut under = |key: String, child: &Node| {
            self.path.push(key);
            self.within(child, opens_strings);
            self.path.pop();
        };
        for entry in node.entries() {
            under(entry.key.to_string(), &entry.value);
        }
        for (index, item) in node.items().iter().enumerate() {
            under(index.to_string(), item);
        }
        if opens_strings && is_marked(nodes::text_or_source(node, self.source)) {
            self.within_string(node.span);
        }
    }

    /// Argo CD and others keep values as a block of text, which is parsed where it stands.
    fn within_string(&mut self, span: Span) {
        let written = self.source.get(span.range()).filter(|text| text.starts_with('|'));
        let block = written.and_then(|text| Some(text.split_once('\n')?.1));
        let start = span.end as usize - block.map_or(0, str::len);
        let parsed = block.map(|block| template::parse(span.file, block).0).filter(|own| own.problems.is_empty());
        let Some(parsed) = parsed else {
            let finding =
                UNREAD_CREATION.finding("the chart's provisioning job creates topics, which were not checked");
            return self.output.findings.push(finding.at(span).help("keep the values in a file of their own"));
        };
        let shifted = |own: Span| Span::new(span.file, start + own.start as usize..start + own.end as usize);
        for document in &parsed.documents {
            self.within(&nodes::relocated(document, &shifted), false);
        }
    }
}
