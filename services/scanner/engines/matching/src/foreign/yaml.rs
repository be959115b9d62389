//! The parts of a YAML file that a comment can apply to, told by indentation alone.

use std::ops::RangeInclusive;

/// A line that holds more than a comment, with the lines that are nested under it.
struct Node<'t> {
    lines: RangeInclusive<u32>,
    /// An item counts as deeper than its dash, which may stand right under its key.
    depth: usize,
    code: &'t str,
    parent: Option<usize>,
}

impl Node<'_> {
    fn is_item(&self) -> bool {
        self.code == "-" || self.code.starts_with("- ")
    }

    fn opens_block_scalar(&self) -> bool {
        let last_word = self.code.rsplit(' ').next().unwrap_or_default();
        matches!(last_word.trim_end_matches(['+', '-']), "|" | ">")
    }

    /// The column of its key, which for an item comes after the dash.
    fn key_depth(&self) -> usize {
        self.depth + if self.is_item() { 3 } else { 0 }
    }
}

pub(super) struct Yaml<'t> {
    lines: Vec<&'t str>,
    nodes: Vec<Node<'t>>,
    /// The lines that start a document.
    separators: Vec<u32>,
}

/// Twice the indentation of `line`, which leaves room for an item between a key and its fields.
fn depth_of(line: &str) -> usize {
    2 * (line.len() - line.trim_start().len())
}

impl<'t> Yaml<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        let lines: Vec<_> = text.lines().collect();
        let (mut nodes, mut separators) = (Vec::<Node<'t>>::new(), Vec::new());
        let mut open: Vec<usize> = Vec::new();
        for (number, line) in (1..).zip(&lines) {
            let code = line.trim().split(" #").next().unwrap_or_default().trim_end();
            if code.is_empty() || code.starts_with('#') {
                continue;
            }
            if line.starts_with("---") {
                separators.push(number);
            }
            let mut node =
                Node { lines: number..=number, depth: depth_of(line), code, parent: None };
            node.depth += usize::from(node.is_item());
            while open.pop_if(|outer| nodes[*outer].depth >= node.depth).is_some() {}
            for &outer in &open {
                nodes[outer].lines = *nodes[outer].lines.start()..=number;
            }
            node.parent = open.last().copied();
            open.push(nodes.len());
            nodes.push(node);
        }
        Self { lines, nodes, separators }
    }

    /// The step or key that a comment on `line` is in. `None` if it is in a block of text, where YAML
    /// has no comments.
    pub(super) fn node_at(&self, line: u32) -> Option<RangeInclusive<u32>> {
        let around = self.around(line);
        let depth = depth_of(self.lines.get(line as usize - 1)?);
        let is_in_block_scalar = around.iter().any(|node| {
            node.opens_block_scalar() && *node.lines.start() < line && node.key_depth() < depth
        });
        if is_in_block_scalar {
            return None;
        }
        let own = around.first()?;
        let item = around.iter().find(|node| node.is_item());
        let has_fields = own.lines.start() < own.lines.end();
        let key = if has_fields { own } else { around.get(1).unwrap_or(own) };
        Some(item.unwrap_or(key).lines.clone())
    }

    /// The CloudFormation resource, the job's step, or else the whole document that `line` is in.
    pub(super) fn resource_at(&self, line: u32) -> Option<RangeInclusive<u32>> {
        match self.around(line)[..] {
            [.., resource, top] if top.code == "Resources:" => Some(resource.lines.clone()),
            [.., top] if top.code == "jobs:" || top.is_item() => self.node_at(line),
            _ => {
                let next = self.separators.partition_point(|&separator| separator <= line);
                let first = next.checked_sub(1).map_or(1, |own| self.separators[own]);
                Some(first..=self.separators.get(next).copied().unwrap_or(u32::MAX))
            }
        }
    }

    /// The node of `line`, and then those around it. A comment that stands alone goes with the next
    /// node, unless it is indented further than that.
    fn around(&self, line: u32) -> Vec<&Node<'t>> {
        let next = self.nodes.partition_point(|node| *node.lines.start() < line);
        let depth = self.lines.get(line as usize - 1).map_or(0, |line| depth_of(line));
        let is_its_own = self.nodes.get(next).is_some_and(|node| node.depth >= depth);
        let own = if is_its_own { Some(next) } else { next.checked_sub(1) };
        let indices = std::iter::successors(own, |&index| self.nodes[index].parent);
        indices.map(|index| &self.nodes[index]).collect()
    }
}
