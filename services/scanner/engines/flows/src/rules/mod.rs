//! The catalog: which weaknesses there are, and what each library does with data.

macro_rules! catalog {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../catalog/flows/", $name))
    };
}

mod file;
mod hazards;
mod models;
mod operation;
mod pattern;
mod routing;
mod set;
mod topics;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use strum::EnumCount;

use self::file::Contents;
pub(crate) use self::file::{
    Check, EntryModel, Example, Extent, Intent, Label, TemplateModel, TextContext, Vocabulary,
};
pub use self::file::{EntryKind, Rule};
pub(crate) use self::hazards::{Hazards, Proof};
use self::models::Layer;
pub(crate) use self::models::{CALLER, Effect, Lookup, Marks, Match, Models};
pub(crate) use self::operation::Operation;
pub(crate) use self::pattern::{Certainty, LazyRegex, Pattern, Position, Subject, Usage, fits};
pub(crate) use self::routing::{ROUTING, Server};
pub(crate) use self::set::{RuleIndex, RuleSet};
use self::topics::Topic;
use crate::Language;
use crate::program::Program;

/// A custom rule file.
#[derive(Clone, Debug)]
pub struct RuleFile {
    /// What errors call it.
    pub name: String,
    /// Its YAML.
    pub text: String,
}

/// A custom rule file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("the flow rule file `{file}` is invalid: {problem}")]
pub struct RuleError {
    /// The file's name.
    pub file: String,
    /// What is wrong, with the rule or pattern at fault.
    pub problem: String,
}

/// The built-in rules and any custom ones. A language's part is read when it is first needed.
#[derive(Debug, Default)]
pub struct FlowRules {
    custom: Vec<RuleFile>,
    shared: OnceLock<Shared>,
    models: [OnceLock<Models>; Language::COUNT],
}

/// What is the same in every language.
#[derive(Debug)]
pub(crate) struct Shared {
    pub rules: Vec<Rule>,
    pub vocabulary: Vocabulary,
    pub templates: Vec<TemplateModel>,
    /// The servers that custom files say they model.
    pub modelled_servers: Vec<String>,
    terms: BTreeMap<String, String>,
}

impl FlowRules {
    /// The built-in rules.
    pub fn builtin() -> Self {
        Self::default()
    }

    /// The built-in rules, extended by `files`. A rule with a built-in's id takes its place.
    pub fn with_custom(files: &[RuleFile]) -> Result<Self, RuleError> {
        let invalid = |file: &RuleFile, problem| RuleError { file: file.name.clone(), problem };
        if files.is_empty() {
            return Ok(Self::builtin());
        }
        let mut shared = Shared::builtin();
        for file in files {
            let added = parse(&file.text).and_then(|contents| shared.add(contents));
            added.map_err(|problem| invalid(file, problem))?;
        }
        for file in files {
            check_models(&file.text, &shared).map_err(|problem| invalid(file, problem))?;
        }
        Ok(Self { custom: files.to_vec(), shared: shared.into(), ..Self::default() })
    }

    /// Every weakness that can be reported.
    pub fn rules(&self) -> &[Rule] {
        &self.shared().rules
    }

    /// A short text that changes whenever the rules do.
    pub fn digest(&self) -> String {
        let mut texts: Vec<&str> = vec![catalog!("weaknesses.yaml"), catalog!("common.yaml")];
        let languages = <Language as strum::VariantArray>::VARIANTS;
        for &language in languages {
            texts.push(builtin_models(language));
            texts.extend(Topic::all_of(language).iter().map(|topic| topic.text));
        }
        texts.extend(routing::TEXTS);
        texts.extend(self.custom.iter().map(|file| file.text.as_str()));
        smith_finding::Identity::of(&texts).into()
    }

    /// The ids of the built-in rules whose place a custom one has taken.
    pub fn replaced(&self) -> Vec<String> {
        let custom = self.custom.iter().flat_map(|file| checked(parse(&file.text)).rules);
        let mut ids: Vec<String> = custom.map(|rule| rule.id.to_string()).collect();
        if !ids.is_empty() {
            let builtin = Shared::builtin().rules;
            ids.retain(|id| builtin.iter().any(|rule| rule.id.as_str() == id));
        }
        ids
    }

    pub(crate) fn shared(&self) -> &Shared {
        self.shared.get_or_init(Shared::builtin)
    }

    /// The models of its language, with those of the topics that `program` uses.
    pub(crate) fn models_for(&self, program: &Program) -> Cow<'_, Models> {
        let language = program.language;
        let mut models = Cow::Borrowed(self.models(language));
        let topics = language.with_those_taken_in().flat_map(Topic::all_of);
        for topic in topics.filter(|topic| topic.is_used_by(program)) {
            let file = checked(parse(topic.text));
            checked(models.to_mut().add(file, Layer::Topic, language, self.shared()));
        }
        models
    }

    /// The models that hold for every program in `language`.
    pub(crate) fn models(&self, language: Language) -> &Models {
        self.models[language as usize].get_or_init(|| {
            let mut models = Models::default();
            let custom = self.custom.iter().map(|file| (Layer::Custom, file.text.as_str()));
            let builtin =
                language.with_those_taken_in().map(builtin_models).chain([catalog!("common.yaml")]);
            for (layer, text) in custom.chain(builtin.map(|text| (Layer::Language, text))) {
                let file = checked(parse(text));
                if language.with_those_taken_in().any(|own| file.languages.contains(&own)) {
                    checked(models.add(file, layer, language, self.shared()));
                }
            }
            models
        })
    }

    /// Every example, with the name of its file.
    pub(crate) fn examples(&self) -> Vec<(&str, Example)> {
        let builtin = [
            ("examples/python.yaml", catalog!("examples/python.yaml")),
            ("examples/javascript.yaml", catalog!("examples/javascript.yaml")),
            ("examples/java.yaml", catalog!("examples/java.yaml")),
            ("examples/csharp.yaml", catalog!("examples/csharp.yaml")),
            ("examples/go.yaml", catalog!("examples/go.yaml")),
            ("examples/php.yaml", catalog!("examples/php.yaml")),
            ("examples/ruby.yaml", catalog!("examples/ruby.yaml")),
            ("examples/kotlin.yaml", catalog!("examples/kotlin.yaml")),
            ("examples/rust.yaml", catalog!("examples/rust.yaml")),
        ];
        let languages = <Language as strum::VariantArray>::VARIANTS.iter();
        let topics = languages.flat_map(|language| Topic::all_of(*language));
        let topics = topics.map(|topic| (topic.path, topic.text));
        let custom = self.custom.iter().map(|file| (file.name.as_str(), file.text.as_str()));
        let examples = |(name, text)| {
            checked(parse(text)).examples.into_iter().map(move |example| (name, example))
        };
        builtin.into_iter().chain(topics).chain(custom).flat_map(examples).collect()
    }
}

impl Shared {
    fn builtin() -> Self {
        let Contents { rules, vocabulary, templates, terms, .. } =
            checked(parse(catalog!("weaknesses.yaml")));
        let vocabulary = checked(vocabulary.ok_or_else(|| "no vocabulary".to_owned()));
        Self { rules, vocabulary, templates, terms, modelled_servers: Vec::new() }
    }

    fn add(&mut self, file: Contents) -> Result<(), String> {
        for rule in file.rules {
            let compiled = rule.regexes().try_for_each(|regex| regex.compile().map(drop));
            compiled.map_err(|problem| format!("in the rule `{}`: {problem}", rule.id))?;
            match self.rules.iter().position(|known| known.id == rule.id) {
                Some(index) => self.rules[index] = rule,
                None if self.rules.len() < RuleSet::CAPACITY => self.rules.push(rule),
                None => {
                    return Err(format!(
                        "`{}` is over the limit of {} rules",
                        rule.id,
                        RuleSet::CAPACITY
                    ));
                }
            }
        }
        let in_templates = file.templates.iter().flat_map(TemplateModel::regexes);
        for regex in in_templates.chain(file.vocabulary.iter().flat_map(Vocabulary::regexes)) {
            regex.compile()?;
        }
        self.templates.extend(file.templates);
        self.terms.extend(file.terms);
        self.modelled_servers.extend(file.modelled_servers);
        if let Some(vocabulary) = file.vocabulary {
            self.vocabulary = vocabulary;
        }
        Ok(())
    }

    /// `pattern`, with each `<<name>>` replaced by the term of that name.
    fn expand(&self, pattern: &str) -> Result<String, String> {
        let mut pieces = pattern.split("<<");
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.try_fold(start, |expanded, piece| {
            let (name, rest) = piece.split_once(">>").ok_or("a `>>` is missing")?;
            let term = self.terms.get(name).ok_or_else(|| format!("no term is called `{name}`"))?;
            Ok(format!("{expanded}(?:{term}){rest}"))
        })
    }

    /// The index of a built-in rule that the engine raises by itself.
    pub(crate) fn index_of(&self, id: &str) -> RuleIndex {
        let index = self.rules.iter().position(|rule| rule.id.as_str() == id);
        checked(index.ok_or_else(|| format!("no rule has the id `{id}`")))
    }
}

fn builtin_models(language: Language) -> &'static str {
    match language {
        Language::Python => catalog!("python.yaml"),
        Language::JavaScript => catalog!("javascript.yaml"),
        Language::Java => catalog!("java.yaml"),
        Language::CSharp => catalog!("csharp.yaml"),
        Language::Go => catalog!("go.yaml"),
        Language::Php => catalog!("php.yaml"),
        Language::Ruby => catalog!("ruby.yaml"),
        Language::Kotlin => catalog!("kotlin.yaml"),
        Language::Rust => catalog!("rust.yaml"),
    }
}

fn parse(text: &str) -> Result<Contents, String> {
    let contents: Option<Contents> =
        serde_saphyr::from_str(text).map_err(|error| error.to_string())?;
    Ok(contents.unwrap_or_default())
}

fn check_models(text: &str, shared: &Shared) -> Result<(), String> {
    let file = parse(text)?;
    let language = file.languages.first().copied();
    let mut models = Models::checked();
    models.add(file, Layer::Custom, language.unwrap_or(Language::Python), shared)?;
    if language.is_none() && !models.is_empty() {
        return Err("it has patterns but no `languages`, such as `languages: [python]`".to_owned());
    }
    Ok(())
}

/// Unwraps what cannot fail: tests load the built-in files, and `with_custom` the others.
fn checked<T>(loaded: Result<T, String>) -> T {
    loaded.unwrap_or_else(|problem| panic!("a checked flow rule file is invalid: {problem}"))
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn every_builtin_pattern_and_regex_is_valid() {
        let mut shared = Shared::builtin();
        shared.add(parse(catalog!("weaknesses.yaml")).unwrap()).unwrap();
        for text in
            Language::VARIANTS.iter().copied().map(builtin_models).chain([catalog!("common.yaml")])
        {
            check_models(text, &shared).unwrap();
        }
    }

    #[test]
    fn no_builtin_rule_decides_by_the_words_near_a_value() {
        let shared = Shared::builtin();
        assert!(shared.rules.iter().all(|rule| rule.unless.is_none()));
        for &language in Language::VARIANTS {
            let topics = Topic::all_of(language).iter().map(|topic| topic.text);
            let mut models = Models::default();
            for text in topics.chain([builtin_models(language), catalog!("common.yaml")]) {
                models.add(parse(text).unwrap(), Layer::Language, language, &shared).unwrap();
            }
            assert!(!models.read_words_nearby(), "{language}");
        }
    }

    #[test]
    fn every_topic_is_valid_and_has_a_true_and_a_false_example() {
        let shared = Shared::builtin();
        for topic in Language::VARIANTS.iter().flat_map(|language| Topic::all_of(*language)) {
            assert_eq!(check_models(topic.text, &shared), Ok(()), "{}", topic.path);
            let file = parse(topic.text).unwrap();
            let is_shared =
                !file.rules.is_empty() || !file.templates.is_empty() || !file.terms.is_empty();
            assert!(!is_shared, "{} holds what is only read from weaknesses.yaml", topic.path);
            for mark in ["finding:", "clean:"] {
                assert!(topic.text.contains(mark), "{} has no `{mark}`", topic.path);
            }
        }
    }
}
