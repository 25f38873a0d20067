//! Hides the Secret values that a transcript holds outside any object: in a command, in its output, or in a fragment.

use super::command::{self, is_complaint, is_prompt};
use super::line::{self, Line};
use crate::model::pattern::pattern;
use crate::read::Reading;

/// How many lines are hidden on either side of a `kind: Secret` whose object could not be told from the text around.
const LINES_AROUND_KIND: usize = 200;

/// What a command prints of a Secret.
#[derive(PartialEq, Eq)]
enum Exposure {
    None,
    /// What a pipe has left of its YAML or JSON. That may still be an object.
    Filtered,
    /// Values, in a form of the user's choosing.
    Values,
}

fn exposure(command: &str) -> Exposure {
    let prints_credentials = pattern!(
        r"base64 +(-\w*[dD]|--decode)|@base64d|base64decode|FromBase64String|view[-_]secret|",
        r"\bcreate +token\b|\bconfig +view\b.*--(raw|flatten)|\bwhoami +(-t|--show-token)|\bextract\b.*\bsecrets?\b"
    );
    let gets_secret = pattern!(r#"(?i)\bget\b.*[ ,'"/]secrets?\b"#).is_match(command);
    let picks_fields =
        pattern!(r#"(-o|--output)[ =]*['"]?(jsonpath|(go-)?template|custom-columns)|--template"#).is_match(command);
    let prints_fields = pattern!(r#"(-o|--output)[ =]*['"]?(k?yaml|json)|--raw"#).is_match(command);
    if prints_credentials.is_match(command) || (gets_secret && picks_fields) {
        Exposure::Values
    } else if gets_secret && prints_fields && command.contains('|') {
        Exposure::Filtered
    } else {
        Exposure::None
    }
}

/// Whether a value is written in the command itself.
fn spells_value(command: &str) -> bool {
    let spelling = pattern!(
        r"\bsecret\b.*--(from-literal|docker-password)|\bpatch +secrets?\b|\b(echo|printf)\b[^|]*\| *base64\b|base64\b.*<<<"
    );
    spelling.is_match(command)
}

/// Hides what the command on the first line gives away. Where its output is nothing but values, no reader may see
/// that, and the result is the length of the command and its output in lines.
pub fn hide(lines: &[Line], reading: &mut Reading) -> Option<usize> {
    let is_continued = |line: &Line| line.content().ends_with(['\\', '|']);
    // A later prompt is a command of its own, and is judged when its turn comes.
    let continuations = lines.windows(2).take_while(|pair| is_continued(&pair[0]) && !is_prompt(pair[1].content()));
    let (command_lines, below) = lines.split_at_checked(1 + continuations.count())?;
    let command = itertools::join(command_lines.iter().map(Line::content), " ");
    let command_range = command_lines.first()?.range.start..command_lines.last()?.range.end;
    let exposure = exposure(&command);
    if spells_value(&command) {
        reading.hide(command_range.clone());
    }
    if exposure == Exposure::None {
        return None;
    }
    let output = output_in(below);
    // A value has no line break after it, so the next prompt is printed on the same line.
    let next_prompt = below.get(output.len()).filter(|line| !line.is_fence());
    let glued_end = next_prompt.map(|line| line.offset_of(command::prompt_length(&line.text)));
    let end = glued_end.or(output.last().map(|line| line.range.end));
    let has_refusal_alone = matches!(output, [only] if is_complaint(only.content()));
    match (below.first(), end) {
        _ if has_refusal_alone => return None,
        (Some(first), Some(end)) if end > first.range.start => reading.hide(first.range.start..end),
        // Where line breaks were lost, the output is on the command's own line.
        _ => reading.hide(command_range.clone()),
    }
    if exposure == Exposure::Filtered {
        return None;
    }
    let cause = "This command prints a Secret's values, so its output is hidden and is not read.";
    reading.note(Some(command_range.start), cause);
    Some(command_lines.len() + output.len())
}

/// The lines up to the next prompt or the closing fence.
fn output_in<'s, 'a>(below: &'s [Line<'a>]) -> &'s [Line<'a>] {
    // A ticket may give the command and its output a fenced block each.
    let before_text = line::until(below, |line| !line.is_blank()).len();
    let text = line::until(&below[before_text..], |line| line.is_fence() || is_prompt(line.content()));
    &below[..before_text + text.len()]
}

/// Hides what belongs to a line that no reader took, where it looks like a part of a Secret. Gives the number of
/// lines, from this one on, that were found to be values.
pub fn hide_fragment(lines: &[Line], at: usize, reading: &mut Reading) -> usize {
    let Some((line, below)) = lines[at..].split_first() else { return 0 };
    let content = line.content();
    if pattern!(r#"^[-#\s\[{]*"?(data|stringData)"?\s*:"#).is_match(content) {
        let is_comment = |line: &Line| line.content().starts_with('#') && !is_prompt(line.content());
        let values = line::until(below, |below| !below.is_under(line.indent()) && !is_comment(below));
        reading.hide(line.range.start..values.last().unwrap_or(line).range.end);
        return 1 + values.len();
    }
    if content.contains("kind") && content.contains("Secret") {
        let start = lines[at.saturating_sub(LINES_AROUND_KIND)].range.start;
        let end = lines.get(at + LINES_AROUND_KIND).map_or(u64::MAX, |line| line.range.start);
        reading.hide(start..end);
    } else if is_exposing_command(content) {
        let output = line::until(below, |line| line.is_blank() || is_prompt(line.content()));
        reading.hide(line.range.start..output.last().unwrap_or(line).range.end);
        return 1 + output.len();
    }
    0
}

/// For a command that was pasted without its prompt.
fn is_exposing_command(line: &str) -> bool {
    let command_start = pattern!(r#"^(sudo |export |\w+=[$("`]*)*(kubectl|oc|echo|printf) "#);
    command_start.is_match(line) && (exposure(line) != Exposure::None || spells_value(line))
}
