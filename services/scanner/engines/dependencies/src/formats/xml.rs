//! An XML file as a tree of elements that know where they start.
//!
//! Namespaces are ignored. Of a document type, only the entities that stand for plain text are
//! read, so nothing outside the file is ever fetched.

use std::collections::HashMap;

use quick_xml::Reader;
use quick_xml::escape::{resolve_xml_entity, unescape_with};
use quick_xml::events::{BytesStart, Event};

/// Readers walk up from each element, which a deeper document would make quadratic.
const MAX_DEPTH: usize = 256;

/// What is wrong with a file, and at which byte.
pub(super) struct XmlError {
    pub(super) offset: usize,
    pub(super) problem: String,
}

/// The elements in document order. The first is the root, which every tree has.
pub(super) struct XmlTree(Vec<ElementData>);

struct ElementData {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    offset: usize,
    parent: Option<usize>,
    children: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Element<'t> {
    tree: &'t XmlTree,
    index: usize,
}

impl XmlTree {
    pub(super) fn parse(text: &str) -> Result<Self, XmlError> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut builder = Builder { max_entity_bytes: text.len(), ..Builder::default() };
        loop {
            let offset = reader.buffer_position() as usize;
            let outcome = match reader.read_event() {
                Ok(Event::Eof) => {
                    return builder.finish().map_err(|problem| XmlError { offset, problem });
                }
                Ok(event) => builder.add(event, offset),
                Err(error) => Err(error.to_string()),
            };
            outcome.map_err(|problem| XmlError { offset, problem })?;
        }
    }

    pub(super) fn root(&self) -> Element<'_> {
        Element { tree: self, index: 0 }
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = Element<'_>> {
        (0..self.0.len()).map(|index| Element { tree: self, index })
    }
}

impl<'t> Element<'t> {
    fn data(self) -> &'t ElementData {
        &self.tree.0[self.index]
    }

    /// Its name, without a namespace prefix.
    pub(super) fn name(self) -> &'t str {
        &self.data().name
    }

    /// Where it starts in the file.
    pub(super) fn offset(self) -> usize {
        self.data().offset
    }

    /// Its own text, without comments and outer space.
    pub(super) fn text(self) -> String {
        self.data().text.trim().to_owned()
    }

    pub(super) fn attribute(self, name: &str) -> Option<&'t str> {
        let (_, value) = self.data().attributes.iter().find(|(own, _)| own == name)?;
        Some(value)
    }

    /// The attribute or child element called `name`, in any letter case.
    pub(super) fn field(self, name: &'static str) -> Option<String> {
        match self.data().attributes.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
            Some((_, value)) => Some(value.trim().to_owned()),
            None => self.children_named(name).next().map(Self::text),
        }
    }

    pub(super) fn parent(self) -> Option<Self> {
        Some(Self { index: self.data().parent?, ..self })
    }

    /// This element, then each one around it.
    pub(super) fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |element| element.parent())
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.data().children.iter().map(move |&index| Self { index, ..self })
    }

    /// The children called `name`, in any letter case.
    pub(super) fn children_named(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name().eq_ignore_ascii_case(name))
    }
}

#[derive(Default)]
struct Builder {
    elements: Vec<ElementData>,
    /// The elements that have not ended yet, outermost first.
    open: Vec<usize>,
    entities: HashMap<String, String>,
    /// Keeps entities that are made of each other from growing exponentially.
    max_entity_bytes: usize,
}

impl Builder {
    fn add(&mut self, event: Event<'_>, offset: usize) -> Result<(), String> {
        match event {
            Event::Start(tag) => return self.start(&tag, offset),
            Event::End(_) => _ = self.open.pop(),
            Event::Text(text) => return self.add_text(&text.into_inner()),
            Event::CData(text) => return self.add_text(&text.into_inner()),
            Event::GeneralRef(name) => {
                let text = self.unescape(&format!("&{};", name.into_inner()))?;
                return self.add_text(&text);
            }
            Event::DocType(definition) => self.define_entities(&definition.into_inner()),
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: &BytesStart<'_>, offset: usize) -> Result<(), String> {
        if self.open.len() == MAX_DEPTH {
            return Err(format!("elements are nested more than {MAX_DEPTH} deep"));
        }
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let name = attribute.key.local_name().into_inner().to_owned();
            attributes.push((name, self.unescape(&attribute.value)?));
        }
        let index = self.elements.len();
        let parent = self.open.last().copied();
        match parent {
            Some(parent) => self.elements[parent].children.push(index),
            None if index > 0 => return Err("a second root element".into()),
            None => {}
        }
        self.elements.push(ElementData {
            name: tag.local_name().into_inner().to_owned(),
            attributes,
            text: String::new(),
            offset,
            parent,
            children: Vec::new(),
        });
        self.open.push(index);
        Ok(())
    }

    fn add_text(&mut self, text: &str) -> Result<(), String> {
        match self.open.last() {
            Some(&index) => self.elements[index].text.push_str(text),
            None if text.trim().is_empty() => {}
            None => return Err("text outside the root element".into()),
        }
        Ok(())
    }

    fn unescape(&self, text: &str) -> Result<String, String> {
        let unescaped = unescape_with(text, |name| {
            resolve_xml_entity(name).or_else(|| self.entities.get(name).map(String::as_str))
        });
        // The parser's own message quotes the text, which may be part of a credential.
        unescaped.map(Into::into).map_err(|_| "an unknown entity".into())
    }

    /// Reads each `<!ENTITY name "text">`. Any other kind stays unknown, so that its use is an error.
    fn define_entities(&mut self, document_type: &str) {
        for declaration in document_type.split("<!ENTITY").skip(1) {
            if let Some((name, rest)) = declaration.trim_start().split_once(char::is_whitespace)
                && let Some((quote @ ("\"" | "'"), rest)) = rest.trim_start().split_at_checked(1)
                && let Some((value, _)) = rest.split_once(quote)
                && !value.contains('<')
                && let Ok(value) = self.unescape(value)
                && value.len() <= self.max_entity_bytes
            {
                self.entities.entry(name.to_owned()).or_insert(value);
            }
        }
    }

    fn finish(self) -> Result<XmlTree, String> {
        if self.elements.is_empty() {
            return Err("no root element".into());
        }
        if !self.open.is_empty() {
            return Err("the root element is not closed".into());
        }
        Ok(XmlTree(self.elements))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entities_and_character_data_are_part_of_the_text() {
        let text = "<?xml version='1.0'?><!DOCTYPE p [<!ENTITY major '1'><!ENTITY v '&major;.2'>]>\n\
                    <x:p id='a&amp;b'><v> &v;<!-- c --><![CDATA[.3]]>&#45;rc </v><e/></x:p>";
        let tree = XmlTree::parse(text).ok().unwrap();
        assert_eq!(tree.root().name(), "p");
        assert_eq!(tree.root().field("ID").unwrap(), "a&b");
        assert_eq!(tree.root().field("v").unwrap(), "1.2.3-rc");
        assert_eq!(tree.elements().last().unwrap().offset(), text.find("<e/>").unwrap());
    }

    #[test]
    fn a_broken_file_is_an_error_and_not_a_smaller_tree() {
        let deep = "<a>".repeat(MAX_DEPTH + 1) + &"</a>".repeat(MAX_DEPTH + 1);
        let with_markup = "<!DOCTYPE a [<!ENTITY e '<b/>'>]><a>&e;</a>";
        for text in ["", "words", "<a>", "<a></b>", "<a/><b/>", "<a>&e;</a>", with_markup, &deep] {
            assert!(XmlTree::parse(text).is_err(), "{text}");
        }
    }
}
