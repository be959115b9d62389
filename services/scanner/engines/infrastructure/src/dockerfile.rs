//! Dockerfiles.

use std::collections::HashMap;
use std::sync::Arc;

use parse_dockerfile::{Command, Dockerfile, Instruction, RunInstruction, Source};

use crate::node::{Field, Node, UNKNOWN_PART};
use crate::place::File;
use crate::reader::{ParseError, ReadContext};
use crate::subject::Subject;

/// What a stage passes on to those that are built from it.
#[derive(Clone)]
struct Image {
    base: Field,
    user: Option<Field>,
}

pub(crate) fn read(reader: &ReadContext<'_>, file: &Arc<File>) {
    // A fragment that another file includes has no stage, and builds nothing by itself.

    if !file.text.lines().any(is_from) {
        return;
    }
    // Docker takes `ENTRYPOINT []` and the parser does not. A word of the same length keeps the offsets.
    let text = file.text.replace(" []", " sh");
    let parsed = parse_dockerfile::parse(&text).map_err(|error| ParseError::Syntax(error.line()));
    let Some(dockerfile) = reader.parsed(file, parsed) else { return };
    for instruction in &dockerfile.instructions {
        let fields = match instruction {
            Instruction::Run(run) => commands(file, run),
            Instruction::Add(add)
                if add.options.iter().all(|flag| flag.name.value != "checksum") =>
            {
                let sources = add.src.iter().filter_map(|source| match source {
                    Source::Path(path) => {
                        let place = file.place(add.add.span.start..path.span.end);
                        Some(Field::text("unchecked_add", &place, &path.value))
                    }
                    _ => None,
                });
                sources.collect()
            }
            _ => continue,
        };
        reader.judge(Subject::unnamed("dockerfile instruction", Node::map(fields, &file.whole())));
    }
    if let Some(Image { base, user }) = last_image(file, &dockerfile) {
        let place = base.place.clone();
        reader.judge(Subject::unnamed(
            "dockerfile image",
            Node::map([base].into_iter().chain(user), &place),
        ));
    }
}

fn is_from(line: &str) -> bool {
    line.trim_start().get(..4).is_some_and(|word| word.eq_ignore_ascii_case("from"))
}

/// A `RUN` instruction's command and each of its here-documents, without comment lines.
fn commands(file: &Arc<File>, run: &RunInstruction<'_>) -> Vec<Field> {
    let own = match &run.arguments {
        Command::Shell(command) => Some(command.span.clone()),
        Command::Exec(words) => Some(words.span.clone()),
        _ => None,
    };
    let spans = own.into_iter().chain(run.here_docs.iter().map(|document| document.span.clone()));
    let mut commands = Vec::new();
    for span in spans {
        let place = file.place(span);
        let lines: Vec<_> =
            place.text().lines().filter(|line| !line.trim_start().starts_with('#')).collect();
        commands.push(Field::text("run", &place, &lines.join("\n")));
    }
    commands
}

/// The image that a plain build gives.
fn last_image(file: &Arc<File>, dockerfile: &Dockerfile<'_>) -> Option<Image> {
    let mut variables: HashMap<&str, &str> = HashMap::new();
    let mut stages: HashMap<String, Image> = HashMap::new();
    let (mut image, mut stage_name) = (None::<Image>, None);
    for instruction in &dockerfile.instructions {
        match instruction {
            Instruction::Arg(arg) => variables.extend(assignments(&arg.arguments.value)),
            Instruction::Env(env) => variables.extend(assignments(&env.arguments.value)),
            Instruction::From(from) => {
                stages.extend(stage_name.take().zip(image.take()));
                let name = expanded(&from.image.value, &variables);
                let base = Field::text(
                    "base",
                    &file.place(from.from.span.start..from.image.span.end),
                    name,
                );
                image = Some(match stages.get(&name.to_lowercase()) {
                    Some(earlier) => Image {
                        base: base.with(earlier.base.node.clone()),
                        user: earlier.user.clone(),
                    },
                    None => Image { base, user: None },
                });
                stage_name = from.as_.as_ref().map(|(_, name)| name.value.to_lowercase());
            }
            Instruction::User(user) => {
                let name = user.arguments.value.split(':').next().unwrap_or_default();
                let place = file.place(user.user.span.start..user.arguments.span.end);
                image.as_mut()?.user =
                    Some(Field::text("user", &place, expanded(name, &variables)));
            }
            _ => {}
        }
    }
    image
}

fn assignments(arguments: &str) -> impl Iterator<Item = (&str, &str)> {
    arguments.split_whitespace().filter_map(|word| word.split_once('='))
}

/// `word`, or the value of the variable that it names.
fn expanded<'t>(word: &'t str, variables: &HashMap<&str, &'t str>) -> &'t str {
    const QUOTES: [char; 2] = ['"', '\''];
    let word = word.trim().trim_matches(QUOTES);
    let Some(name) = word.strip_prefix('$') else { return word };
    variables
        .get(name.trim_matches(['{', '}']))
        .map_or(UNKNOWN_PART, |value| value.trim_matches(QUOTES))
}
